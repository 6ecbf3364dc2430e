<?php

// A 3 × 3 Gaussian blur of a picture: blur.php IN OUT, where OUT ends in .png, .jpg or .webp.

declare(strict_types=1);

// One work-item for each byte of RGBA. It reads a buffer because a CPU driver takes several times as long over images.
const BLUR = <<<'CL'
    uint across(global const uchar *row, int x, int length)
    {
        return row[x < 4 ? x : x - 4] + 2 * row[x] + row[x + 4 < length ? x + 4 : x];
    }

    kernel void blur(global const uchar *in, global uchar *out)
    {
        int x = get_global_id(0), y = get_global_id(1), length = get_global_size(0), height = get_global_size(1);
        size_t above = max(y - 1, 0), here = y, below = min(y + 1, height - 1);
        uint sum = across(in + above * length, x, length) + 2 * across(in + here * length, x, length)
            + across(in + below * length, x, length);
        out[here * length + x] = (sum + 8) / 16;
    }
    CL;

function blur(GdImage $picture): GdImage
{
    $gpu = OpenCL\Context::default();
    $image = $gpu->image($picture);
    $region = [$image->width, $image->height];
    $in = $gpu->buffer($image->width * $image->height, 'uchar4');
    $out = $gpu->buffer(count($in), 'uchar4');

    cl_enqueue_copy_image_to_buffer($gpu, $image, $in, [0, 0], $region);
    $gpu->build(BLUR)->kernel('blur')->run([$in, $out], global: [4 * $image->width, $image->height]);
    cl_enqueue_copy_buffer_to_image($gpu, $out, $image, 0, [0, 0], $region);
    return $image->toGd();
}

// The benchmark includes this file for blur() alone.
if (get_included_files()[0] === __FILE__) {
    require __DIR__ . '/lib/command.php';
    require __DIR__ . '/lib/picture.php';

    [, $inPath, $outPath] = count($argv) === 3 ? $argv : throw new RuntimeException('Usage: blur.php IN OUT');
    $save = match (strtolower(pathinfo($outPath, PATHINFO_EXTENSION))) {
        'png' => 'imagepng',
        'jpg', 'jpeg' => 'imagejpeg',
        'webp' => 'imagewebp',
        default => throw new RuntimeException("$outPath must end in .png, .jpg or .webp"),
    };
    // With the GD that PHP bundles, a photograph and its blurred copy count against this limit.
    ini_set('memory_limit', '-1');
    $picture = read_picture($inPath);
    @$save(blur($picture), $outPath) || throw new RuntimeException("Cannot write $outPath");
    printf("Wrote %s, %d × %d pixels.\n", $outPath, imagesx($picture), imagesy($picture));
}

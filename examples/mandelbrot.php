<?php

// Draws the Mandelbrot set with the cl_* functions: mandelbrot.php [OUT.png [WIDTH HEIGHT]]

declare(strict_types=1);

const SOURCE = <<<'CL'
    kernel void mandelbrot(global uchar *rgb, float2 centre, float step, int limit)
    {
        int x = get_global_id(0), y = get_global_id(1);
        int width = get_global_size(0), height = get_global_size(1);
        float2 c = centre + step * (float2)(x - 0.5f * (width - 1), 0.5f * (height - 1) - y);
        float2 z = 0;
        int turns = 0;
        for (; turns < limit && dot(z, z) < 256; turns++)
            z = (float2)(z.x * z.x - z.y * z.y, 2 * z.x * z.y) + c;

        float3 colour = 0;
        if (turns < limit) {
            // How far the point overshot smooths the bands between whole turns.
            float depth = sqrt(max(turns + 3 - log2(log2(dot(z, z))), 0.0f));
            colour = 0.5f + 0.5f * cos(0.7f * depth + (float3)(2.0f, 2.6f, 3.3f));
        }
        vstore3(convert_uchar3_sat(255 * colour), (size_t)y * width + x, rgb);
    }
    CL;

/** A zlib stream. Where PHP lacks zlib, its blocks are stored uncompressed. */
function deflate(string $data): string
{
    if (function_exists('gzcompress')) {
        return gzcompress($data);
    }
    $stream = "\x78\x01";
    foreach ([...str_split($data, 0xffff), ''] as $block) {
        $stream .= pack('Cvv', $block === '', strlen($block), ~strlen($block)) . $block;
    }
    return $stream . hash('adler32', $data, true);
}

function png(string $rgb, int $width, int $height): string
{
    $chunk = fn (string $type, string $data): string
        => pack('N', strlen($data)) . $type . $data . pack('N', crc32($type . $data));
    // Each row starts with its filter, and 0 is none.
    $rows = "\0" . implode("\0", str_split($rgb, 3 * $width));
    return "\x89PNG\r\n\x1a\n"
        . $chunk('IHDR', pack('NNC5', $width, $height, 8, 2, 0, 0, 0))
        . $chunk('IDAT', deflate($rows))
        . $chunk('IEND', '');
}

// A failed cl_* call warns and returns false. This script stops at the first.
set_error_handler(function (int $level, string $message): never {
    fwrite(STDERR, "$message\n");
    exit(1);
}, E_WARNING);

$path = $argv[1] ?? 'mandelbrot.png';
[$width, $height] = [(int) ($argv[2] ?? 1200), (int) ($argv[3] ?? 900)];
if ($width < 1 || $height < 1) {
    fwrite(STDERR, "Usage: mandelbrot.php [OUT.png [WIDTH HEIGHT]]\n");
    exit(2);
}

$device = OpenCL\Context::default()->device;
$context = cl_create_context($device);
$queue = cl_create_command_queue($context);
$program = cl_create_program_with_source($context, SOURCE);
cl_build_program($program);
$kernel = cl_create_kernel($program, 'mandelbrot');
$pixels = cl_create_buffer($context, CL_MEM_WRITE_ONLY, 3 * $width * $height);

cl_set_kernel_arg($kernel, 0, $pixels);
cl_set_kernel_arg($kernel, 1, [-0.7, 0]);
cl_set_kernel_arg($kernel, 2, max(3.2 / $width, 2.4 / $height));
cl_set_kernel_arg($kernel, 3, 500);
cl_enqueue_nd_range_kernel($queue, $kernel, [$width, $height]);

file_put_contents($path, png(cl_enqueue_read_buffer($queue, $pixels), $width, $height));
echo "Wrote $path, $width x $height, on $device->name\n";

<?php

// Small images of four bytes a pixel, of each of the six types.

require_once __DIR__ . '/functions.inc';

const RGBA_BYTES = ['image_channel_order' => CL_RGBA, 'image_channel_data_type' => CL_UNSIGNED_INT8];

/** Each type's constant, its pixels along the axes of an origin, and the fields that give the last two. */
const IMAGE_TYPES = [
    'image1d_t' => [CL_MEM_OBJECT_IMAGE1D, [5, 1, 1], []],
    'image1d_buffer_t' => [CL_MEM_OBJECT_IMAGE1D_BUFFER, [5, 1, 1], []],
    'image1d_array_t' => [CL_MEM_OBJECT_IMAGE1D_ARRAY, [5, 4, 1], ['image_array_size' => 4]],
    'image2d_t' => [CL_MEM_OBJECT_IMAGE2D, [5, 4, 1], ['image_height' => 4]],
    'image2d_array_t' => [CL_MEM_OBJECT_IMAGE2D_ARRAY, [5, 4, 3], ['image_height' => 4, 'image_array_size' => 3]],
    'image3d_t' => [CL_MEM_OBJECT_IMAGE3D, [5, 4, 3], ['image_height' => 4, 'image_depth' => 3]],
];

final class SampleImage
{
    /** @var resource */
    public readonly mixed $handle;
    /** What the image holds at first. */
    public readonly string $bytes;
    public readonly array $extent;
    /** The origin and region of a part that touches no first row, column or slice, where the type has several. */
    public readonly array $origin;
    public readonly array $region;

    public function __construct(mixed $context, string $type, bool $blank = false)
    {
        [$constant, $this->extent, $fields] = IMAGE_TYPES[$type];
        $size = 4 * array_product($this->extent);
        $this->bytes = $blank ? str_repeat("\0", $size) : sample_bytes($size);
        $this->origin = array_map(fn (int $length): int => min($length - 1, 1), $this->extent);
        $this->region = array_map(fn (int $length): int => min($length, 2), $this->extent);
        $data = $blank ? null : $this->bytes;
        if ($constant === CL_MEM_OBJECT_IMAGE1D_BUFFER) {
            [$fields['buffer'], $data] = [cl_create_buffer($context, CL_MEM_READ_WRITE, $size, $data), null];
        }
        $description = ['image_type' => $constant, 'image_width' => $this->extent[0]] + $fields;
        $this->handle = cl_create_image($context, CL_MEM_READ_WRITE, RGBA_BYTES, $description, $data);
    }

    /** The part's bytes, row after row. */
    public function part(): string
    {
        [$inImage, $alone, $region] = $this->places();
        return copy_rectangle($this->bytes, $inImage, str_repeat('?', array_product($region)), $alone, $region);
    }

    /** The image's bytes with the part replaced. */
    public function withPart(string $part): string
    {
        [$inImage, $alone, $region] = $this->places();
        return copy_rectangle($part, $alone, $this->bytes, $inImage, $region);
    }

    private function places(): array
    {
        [[$x, $y, $z], [$width, $height], [$columns, $rows, $slices]] = [$this->origin, $this->extent, $this->region];
        return [
            [4 * $x, $y, $z, 4 * $width, 4 * $width * $height],
            [0, 0, 0, 4 * $columns, 4 * $columns * $rows],
            [4 * $columns, $rows, $slices],
        ];
    }
}

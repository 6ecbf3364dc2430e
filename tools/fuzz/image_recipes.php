<?php

// Images and samplers.

namespace OpenCL\Fuzz;

/** @return array<string, array{int|string, callable}> */
function image_recipes(Pool $pool): array
{
    $image = fn (): mixed => $pool->take('image');
    $offset = fn (): int => 16 * mt_rand(0, 2);
    return [
        'cl_create_image' => [20, fn () => chance(6) ? image_of_image($pool) : new_image($pool)],
        'Context::image' => [3, fn () => [$pool->take('context', 'is_object'), null, mt_rand(1, 16), mt_rand(1, 16)]],
        'Image::toBytes' => [2, fn () => [$pool->take('image', 'is_object')]],
        'cl_get_supported_image_formats' => [1, fn () => [$pool->take('context'), memory_flags(), image_type()]],
        'cl_get_image_info' => [4, fn () => [$image(), query('CL_IMAGE_')]],
        'cl_enqueue_read_image' => [16, function () use ($pool, $image): array {
            [$origin, $region] = block_of(extent_of($source = $image()));
            return [$pool->queue(), $source, $origin, $region, ...pitches_in($source, $region)[0]];
        }],
        'cl_enqueue_write_image' => [12, function () use ($pool, $image): array {
            [$origin, $region] = block_of(extent_of($target = $image()));
            [$pitches, $size] = pitches_in($target, $region);
            return [$pool->queue(), $target, own_bytes($size), $origin, $region, ...$pitches];
        }],
        'cl_enqueue_fill_image' => [8, fn () => [
            $pool->queue(), $target = $image(), [0, 0, 0, 0], ...block_of(extent_of($target)),
        ]],
        'cl_enqueue_copy_image' => [10, function () use ($pool, $image): array {
            $format = cl_get_image_info($source = $image(), CL_IMAGE_FORMAT);
            $isAlike = fn (mixed $one): bool => cl_get_image_info($one, CL_IMAGE_FORMAT) === $format;
            $target = $pool->take('image', $isAlike);
            [$origin, $region] = block_of(array_map('min', extent_of($source), extent_of($target)));
            $place = fn (int $length, int $used): int => mt_rand(0, $length - $used);
            return [$pool->queue(), $source, $target, $origin, array_map($place, extent_of($target), $region), $region];
        }],
        'cl_enqueue_copy_image_to_buffer' => [8, fn () => [
            $pool->queue(), $source = $image(), $pool->take('buffer'), ...block_of(extent_of($source)), $offset(),
        ]],
        'cl_enqueue_copy_buffer_to_image' => [8, fn () => [
            $pool->queue(), $pool->take('buffer'), $target = $image(), $offset(), ...block_of(extent_of($target)),
        ]],
        'cl_enqueue_map_image' => [10, fn () => [
            $pool->queue(), $source = $image(), map_flags(), ...block_of(extent_of($source)),
        ]],
        'cl_create_sampler' => [4, fn () => [
            $pool->take('context'),
            chance(70),
            mt_rand(CL_ADDRESS_NONE, CL_ADDRESS_MIRRORED_REPEAT),
            mt_rand(CL_FILTER_NEAREST, CL_FILTER_LINEAR),
        ]],
        'cl_get_sampler_info' => [2, fn () => [$pool->take('sampler'), query('CL_SAMPLER_')]],
    ];
}

function image_type(): int
{
    return chance(25) ? CL_MEM_OBJECT_IMAGE2D : mt_rand(CL_MEM_OBJECT_IMAGE2D, CL_MEM_OBJECT_IMAGE1D_BUFFER);
}

/** @return list<mixed> */
function new_image(Pool $pool): array
{
    [$context, $type] = [$pool->take('context'), image_type()];
    $formats = chance(50) ? cl_get_supported_image_formats($context, CL_MEM_READ_WRITE, $type) : [];
    $format = $formats ? one_of($formats) : [CL_RGBA, CL_UNSIGNED_INT8];
    $desc = ['image_type' => $type, 'image_width' => mt_rand(1, 17), 'image_height' => mt_rand(1, 6)]
        + ['image_depth' => mt_rand(1, 4), 'image_array_size' => mt_rand(1, 4)];
    if (chance(25)) {
        $desc['image_row_pitch'] = 16 * mt_rand(17, 20);
        $desc['image_slice_pitch'] = has_slices($type) ? $desc['image_row_pitch'] * mt_rand(6, 7) : 0;
    }
    if ($type === CL_MEM_OBJECT_IMAGE1D_BUFFER || ($type === CL_MEM_OBJECT_IMAGE2D && chance(15))) {
        return [$context, chance(70) ? 0 : memory_flags(), $format, $desc + ['buffer' => $pool->take('buffer')]];
    }
    $withData = !$formats && !isset($desc['image_row_pitch']) && $type === CL_MEM_OBJECT_IMAGE2D;
    $data = $withData ? own_bytes(4 * $desc['image_width'] * $desc['image_height']) : null;
    return [$context, memory_flags() | host_pointer_flags(), $format, $desc, $data];
}

/** @return list<mixed> another view of a 2D image's pixels, perhaps in a channel order of the same size */
function image_of_image(Pool $pool): array
{
    $is2d = fn (mixed $image): bool => cl_get_mem_object_info($image, CL_MEM_TYPE) === CL_MEM_OBJECT_IMAGE2D;
    $info = cl_get_image_info($parent = $pool->take('image', $is2d));
    [$order, $dataType] = array_values($info['format']);
    $desc = ['image_type' => CL_MEM_OBJECT_IMAGE2D, 'image_width' => $info['width'], 'image_height' => $info['height']];
    $format = [$order === CL_RGBA ? one_of([CL_RGBA, CL_sRGBA]) : $order, $dataType];
    return [$pool->take('context'), 0, $format, $desc + ['mem_object' => $parent]];
}

function has_slices(int $type): bool
{
    return in_array($type, [CL_MEM_OBJECT_IMAGE1D_ARRAY, CL_MEM_OBJECT_IMAGE2D_ARRAY, CL_MEM_OBJECT_IMAGE3D], true);
}

/** @return list<int> */
function extent_of(mixed $image): array
{
    $info = cl_get_image_info($image);
    return match (cl_get_mem_object_info($image, CL_MEM_TYPE)) {
        CL_MEM_OBJECT_IMAGE1D_ARRAY => [$info['width'], $info['array_size'], 1],
        CL_MEM_OBJECT_IMAGE2D => [$info['width'], $info['height'], 1],
        CL_MEM_OBJECT_IMAGE2D_ARRAY => [$info['width'], $info['height'], $info['array_size']],
        CL_MEM_OBJECT_IMAGE3D => [$info['width'], $info['height'], $info['depth']],
        default => [$info['width'], 1, 1],
    };
}

/**
 * @param list<int> $extent
 * @return array{list<int>, list<int>} an origin and a region
 */
function block_of(array $extent): array
{
    return array_map(null, ...array_map(part_of(...), $extent));
}

/**
 * @param list<int> $region
 * @return array{list<int>, int} the host's two pitches, and its bytes
 */
function pitches_in(mixed $image, array $region): array
{
    $type = cl_get_mem_object_info($image, CL_MEM_TYPE);
    $row = cl_get_image_info($image, CL_IMAGE_ELEMENT_SIZE) * ($region[0] + ($padding = mt_rand(0, 1) * mt_rand(1, 3)));
    $slice = $type === CL_MEM_OBJECT_IMAGE1D_ARRAY ? $row : $row * ($region[1] + $padding);
    $size = $row * (($region[1] + $padding) * ($region[2] - 1) + $region[1]);
    return [$padding ? [$row, has_slices($type) ? $slice : 0] : [0, 0], $size];
}

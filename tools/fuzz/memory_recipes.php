<?php

// Buffers, pipes, mappings and shared virtual memory.

namespace OpenCL\Fuzz;

function memory_flags(): int
{
    return one_of([0, CL_MEM_READ_WRITE, CL_MEM_READ_WRITE, CL_MEM_READ_ONLY, CL_MEM_WRITE_ONLY])
        | (chance(90) ? 0 : one_of([CL_MEM_HOST_NO_ACCESS, CL_MEM_HOST_READ_ONLY, CL_MEM_HOST_WRITE_ONLY]));
}

function host_pointer_flags(): int
{
    return one_of([0, 0, CL_MEM_USE_HOST_PTR, CL_MEM_COPY_HOST_PTR, CL_MEM_ALLOC_HOST_PTR]);
}

function map_flags(): int
{
    return one_of([CL_MAP_READ, CL_MAP_WRITE, CL_MAP_READ | CL_MAP_WRITE, CL_MAP_WRITE_INVALIDATE_REGION]);
}

function size_of(mixed $memory): int
{
    return $memory instanceof \OpenCL\SharedMemory ? $memory->size : cl_get_mem_object_info($memory, CL_MEM_SIZE);
}

function some_size(): int
{
    return chance(4) ? one_of([0, 300_001, 300_001, 300_001]) : one_of([mt_rand(1, 5000), 1024, 4096, 16384]);
}

/** @return array{string, int, int} a pattern, an offset and a size */
function fill_of(mixed $memory): array
{
    $pattern = own_bytes(1 << mt_rand(0, 7));
    return [$pattern, ...part_of(size_of($memory), strlen($pattern))];
}

/**
 * @param list<int> $region
 * @return array{list<int>, int, int, int} an origin, two pitches, and the bytes that hold them
 */
function place(array $region): array
{
    $origin = chance(40) ? [0, 0, 0] : [mt_rand(0, 9), mt_rand(0, 2), mt_rand(0, 1)];
    $row = $region[0] + (chance(50) ? 0 : mt_rand(1, 9));
    $slice = $row * ($region[1] + mt_rand(0, 2));
    $end = ($origin[2] + $region[2] - 1) * $slice + ($origin[1] + $region[1] - 1) * $row + $origin[0] + $region[0];
    return [$origin, $row, $slice, $end];
}

/** @return array{list<mixed>, int} a rectangle's origins, region and pitches, and the bytes of its second side */
function rectangle(): array
{
    $region = [mt_rand(1, 24), mt_rand(1, 4), mt_rand(1, 3)];
    [$a, $b] = [place($region), place($region)];
    return [[$a[0], $b[0], $region, $a[1], $a[2], $b[1], $b[2]], $b[3]];
}

/** @return array<string, array{int|string, callable}> */
function buffer_recipes(Pool $pool): array
{
    $buffer = fn (): mixed => $pool->take('buffer');
    $memory = fn (): mixed => $pool->take(one_of(['buffer', 'buffer', 'image', 'pipe']));
    return [
        'cl_create_buffer' => [25, fn () => [
            $pool->take('context'),
            memory_flags() | host_pointer_flags(),
            $size = some_size(),
            chance(50) ? null : own_bytes($size),
        ]],
        'Context::buffer' => [8, fn () => [
            $pool->take('context', 'is_object'),
            chance(50) ? some_size() : own_bytes(some_size()),
            'uchar',
        ]],
        'Buffer::toBytes' => [3, fn () => [$pool->take('buffer', 'is_object')]],
        'cl_create_sub_buffer' => [10, function () use ($buffer): array {
            $origin = part_of(size_of($parent = $buffer()), one_of([512, 512, 512, 512, 128, 16, 1]))[0];
            return [$parent, chance(70) ? 0 : memory_flags(), $origin, mt_rand(1, size_of($parent) - $origin)];
        }],
        'cl_create_pipe' => [2, fn () => [$pool->take('context'), 0, mt_rand(1, 16), mt_rand(1, 64)]],
        'cl_get_pipe_info' => [1, fn () => [$pool->takeOrNull('pipe') ?? $buffer(), query('CL_PIPE_')]],
        'cl_get_mem_object_info' => [6, fn () => [$memory(), query('CL_MEM_')]],
        'cl_set_mem_object_destructor_callback' => [5, fn () => [$memory()]],
        'cl_enqueue_read_buffer' => [30, fn () => [
            $pool->queue(), $source = $buffer(), ...array_reverse(part_of(size_of($source))),
        ]],
        'cl_enqueue_write_buffer' => [20, function () use ($pool, $buffer): array {
            [$offset, $size] = part_of(size_of($target = $buffer()));
            return [$pool->queue(), $target, own_bytes($size), $offset];
        }],
        'cl_enqueue_read_buffer_rect' => [12, fn () => [$pool->queue(), $buffer(), ...rectangle()[0]]],
        'cl_enqueue_write_buffer_rect' => [12, function () use ($pool, $buffer): array {
            [$rectangle, $size] = rectangle();
            return [$pool->queue(), $buffer(), own_bytes($size), ...$rectangle];
        }],
        'cl_enqueue_copy_buffer_rect' => [12, fn () => [$pool->queue(), $buffer(), $buffer(), ...rectangle()[0]]],
        'cl_enqueue_fill_buffer' => [12, fn () => [$pool->queue(), $target = $buffer(), ...fill_of($target)]],
        'cl_enqueue_copy_buffer' => [12, fn () => [$pool->queue(), ...copy_between($buffer(), $buffer())]],
        'cl_enqueue_migrate_mem_objects' => [8, fn () => [$pool->queue(), [$memory(), $buffer()], mt_rand(0, 3)]],
        'cl_enqueue_map_buffer' => [14, fn () => [
            $pool->queue(), $source = $buffer(), map_flags(), ...part_of(size_of($source)),
        ]],
        'cl_enqueue_unmap_mem_object' => [14, function () use ($pool): array {
            $mapping = $pool->take('mapping');
            return [$pool->queue(), $pool->mapped[$mapping] ?? null, $mapping];
        }],
        ...host_access_recipes('MappedMemory', fn (): object => $pool->take('mapping')),
    ];
}

/** @return array<string, array{int|string, callable}> */
function svm_recipes(Pool $pool): array
{
    $svm = fn (): object => $pool->take('svm');
    $grain = fn (): int => chance(50) ? 0 : CL_MEM_SVM_FINE_GRAIN_BUFFER | one_of([0, CL_MEM_SVM_ATOMICS]);
    return [
        'cl_svm_alloc' => [10, fn () => [$pool->take('context'), $grain(), some_size(), one_of([0, 0, 1, 16, 128])]],
        'cl_svm_free' => [2, fn () => [$pool->take('context'), $svm()]],
        'cl_enqueue_svm_free' => [2, fn () => [$pool->queue(), [$svm(), $svm()]]],
        'cl_enqueue_svm_map' => [8, fn () => [$pool->queue(), $one = $svm(), map_flags(), ...part_of($one->size)]],
        'cl_enqueue_svm_unmap' => [4, fn () => [$pool->queue(), $svm()]],
        'cl_enqueue_svm_memcpy' => [6, fn () => [$pool->queue(), ...copy_between($svm(), $svm())]],
        'cl_enqueue_svm_mem_fill' => [6, fn () => [$pool->queue(), $one = $svm(), ...fill_of($one)]],
        'cl_enqueue_svm_migrate_mem' => [3, fn () => [$pool->queue(), [$svm(), $svm()], mt_rand(0, 3)]],
        ...host_access_recipes('SharedMemory', $svm),
    ];
}

/** @return list<mixed> both, an offset in each, and a size */
function copy_between(mixed $first, mixed $second): array
{
    $size = chance(2) ? 0 : mt_rand(1, min(size_of($first), size_of($second)));
    return [$first, $second, mt_rand(0, size_of($first) - $size), mt_rand(0, size_of($second) - $size), $size];
}

/**
 * @param callable(): object $take
 * @return array<string, array{int, callable}>
 */
function host_access_recipes(string $class, callable $take): array
{
    return [
        "$class::read" => [10, fn () => [$memory = $take(), ...array_reverse(part_of($memory->size))]],
        "$class::write" => [8, function () use ($take): array {
            [$offset, $size] = part_of(($memory = $take())->size);
            return [$memory, own_bytes($size), $offset];
        }],
    ];
}

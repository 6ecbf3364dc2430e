<?php

// Programs and kernels.

namespace OpenCL\Fuzz;

use OpenCL\Type;

// Harmless with any arguments that the extension accepts: a buffer has at least one byte, and a pointer may be null.
const KERNELS = <<<'CL'
    typedef float real;
    struct pair { int a; float4 b; };
    kernel void touch(global uchar *p, uchar on) { if (p && get_global_id(0) == 0) p[0] = on ? 'Z' : 0; }
    kernel void values(ulong a, float b, int3 c, real d, struct pair e) {}
    kernel void scratch(local uchar *l, constant uchar *c, global uchar *p)
    {
        l[0] = 'Z';
        barrier(CLK_LOCAL_MEM_FENCE);
        if (p) p[0] = c ? c[0] : l[0];
    }
    #ifdef __IMAGE_SUPPORT__
    kernel void look(read_only image2d_t i, sampler_t s, global uchar *p) { if (p && get_image_width(i)) p[0] = 'Z'; }
    #endif
    CL;

const SOURCES = [
    'kernel void idle(void) {}',
    'kernel void touch(global uchar *p) { if (p) p[0] = 0; }',
    'int helper(int x) { return x + 1; }',
    'int helper(int x); kernel void linked(int x) { helper(x); }',
    "#include \"header.h\"\nkernel void including(void) {}",
    'kernel void broken(',
    // C programs often count the NUL in a source's length.
    "kernel void ended(void) {}\0",
];

const OPTIONS = [
    '', '-D N=1 -w', '-cl-std=CL1.2 -cl-fast-relaxed-math', '-cl-std=CL2.0', '-cl-opt-disable', '-I "/no such/folder"',
    '-cl-std=CL9.9', '-cl-no-such-option', '-create-library', '-D',
    '-U NAME', '-Wall', '-cl-ext=-all', "-DC='a'", '-x spir', '-include /dev/null',
];

// SPIR-V for `kernel void idle(void) {}`, with an unused 32-bit specialization constant 1.
const IDLE_SPIRV = [
    0x07230203, 0x10000, 0, 7, 0, 0x20011, 4, 0x20011, 6, 0x3000e, 2, 2, 0x5000f, 6, 3, 0x656c6469, 0, 0x40047, 5, 1, 1,
    0x20013, 1, 0x40015, 6, 32, 0, 0x40032, 6, 5, 7, 0x30021, 2, 1, 0x50036, 1, 3, 0, 2, 0x200f8, 4, 0x100fd, 0x10038,
];

/** @return array<string, array{int|string, callable}> */
function program_recipes(Pool $pool): array
{
    $context = fn (): mixed => $pool->take('context');
    $kinds = ['program', 'program', 'compiled program', 'built program'];
    $program = fn (): mixed => $pool->takeOrNull(one_of($kinds)) ?? $pool->take('program');
    $devices = fn (): ?array => chance(60) ? null : [$pool->device()];
    $options = fn (): ?string => chance(50) ? null : one_of(OPTIONS);
    $compiled = function () use ($pool, $context): mixed {
        $fresh = cl_create_program_with_source($context(), one_of(SOURCES));
        return $pool->takeOrNull('compiled program') ?? (cl_compile_program($fresh) ? $fresh : throw new NothingFits());
    };
    return [
        'cl_create_program_with_source' => [4, fn () => [$context(), one_of([...SOURCES, [SOURCES[2], SOURCES[3]]])]],
        'cl_create_program_with_binary' => ['costly', fn () => [
            $context(), null, cl_get_program_info($pool->take(one_of(array_slice($kinds, 2))), CL_PROGRAM_BINARIES),
        ]],
        'cl_create_program_with_il' => ['costly', fn () => [$context(), pack('V*', ...IDLE_SPIRV)]],
        // Only names that no driver has: a built-in kernel is not harmless with any arguments.
        'cl_create_program_with_built_in_kernels' => [1, fn () => [$context(), $devices(), one_of(['none', 'a;b'])]],
        'cl_build_program' => ['costly', fn () => [$program(), $devices(), $options()]],
        'cl_compile_program' => ['costly', fn () => [
            $program(),
            $devices(),
            $options(),
            chance(70) ? [] : ['header.h' => $pool->take('program'), 'other.h' => $program()],
        ]],
        'cl_link_program' => ['costly', fn () => [
            $context(),
            chance(60) ? [$compiled()] : [$compiled(), $program()],
            $devices(),
            one_of([null, '-create-library']),
        ]],
        'cl_get_program_info' => [3, fn () => [$program(), query('CL_PROGRAM_')]],
        'cl_get_program_build_info' => [3, fn () => [$program(), $devices()[0] ?? null, query('CL_PROGRAM_')]],
        'cl_set_program_specialization_constant' => [1, fn () => [$program(), 1, 5, CL_C_TYPE_INT]],
        'cl_set_program_release_callback' => [1, fn () => [$program()]],
    ];
}

/** @return array<string, array{int|string, callable}> */
function kernel_recipes(Pool $pool): array
{
    $kernel = fn (): mixed => $pool->take('kernel');
    $index = fn (mixed $kernel): int => mt_rand(0, max(0, cl_get_kernel_info($kernel, CL_KERNEL_NUM_ARGS) - 1));
    $named = fn (mixed $program): array => [
        $program, one_of(explode(';', cl_get_program_info($program, CL_PROGRAM_KERNEL_NAMES) ?? '')),
    ];
    return [
        'cl_create_kernel' => [4, fn () => $named($pool->take('built program'))],
        'Program::kernel' => [3, fn () => $named($pool->take('built program', 'is_object'))],
        'cl_create_kernels_in_program' => [1, fn () => [$pool->take('built program')]],
        'cl_clone_kernel' => [2, fn () => [$kernel()]],
        'cl_get_kernel_info' => [3, fn () => [$kernel(), query('CL_KERNEL_')]],
        'cl_get_kernel_arg_info' => [3, fn () => [$one = $kernel(), $index($one), query('CL_KERNEL_ARG_')]],
        'cl_get_kernel_work_group_info' => [3, fn () => [$kernel(), $pool->device(), query('CL_KERNEL_')]],
        'cl_get_kernel_sub_group_info' => [2, fn () => [$kernel(), $pool->device(), query('CL_KERNEL_'), [2]]],
        'cl_set_kernel_arg' => [110, fn () => [
            $one = $kernel(), $at = $index($one), ...argument_for($pool, $one, $at),
        ]],
        'cl_set_kernel_arg_svm_pointer' => [6, fn () => [
            $one = $kernel(), $index($one), $svm = $pool->take('svm'), part_of($svm->size)[0],
        ]],
        'cl_set_kernel_exec_info' => [3, fn () => chance(70)
            ? [$kernel(), CL_KERNEL_EXEC_INFO_SVM_PTRS, [$pool->take('svm')]]
            : [$kernel(), CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM, chance(50)]],
        'cl_enqueue_nd_range_kernel' => ['launches', fn () => [$pool->queue(), $kernel(), ...work_items($pool)]],
        'cl_enqueue_task' => ['launches', fn () => [$pool->queue(), $kernel()]],
        'Kernel::run' => ['launches', function () use ($pool): array {
            $kernel = $pool->take('kernel', 'is_object');
            $value = fn (int $index): mixed => argument_for($pool, $kernel, $index)[0];
            return [$kernel, array_map($value, array_keys(array_values($kernel->parameters))), ...work_items($pool)];
        }],
    ];
}

/** @return array{0: mixed, 1?: int|Type} a value, and its type where the driver does not give it */
function argument_for(Pool $pool, mixed $kernel, int $index): array
{
    $info = cl_get_kernel_arg_info($kernel, $index);
    if ($info['address_qualifier'] === CL_KERNEL_ARG_ADDRESS_LOCAL) {
        return [one_of([1, 64, 1000])];
    }
    $is2d = fn (mixed $image): bool => cl_get_mem_object_info($image, CL_MEM_TYPE) === CL_MEM_OBJECT_IMAGE2D;
    return match ($info['type_name']) {
        'uchar*' => [$pool->takeOrNull(one_of(['buffer', 'buffer', 'buffer', 'svm', 'nothing']))],
        'image2d_t' => [$pool->take('image', $is2d)],
        'sampler_t' => [$pool->take('sampler')],
        'int3' => [[1, 2, 3]],
        'real' => [0.5, CL_C_TYPE_FLOAT],
        'struct pair' => [['a' => 1, 'b' => [1, 2, 3, 4]], Type::struct('pair', ['a' => 'int', 'b' => 'float4'])],
        default => [mt_rand(0, 100)],
    };
}

/** @return list<?list<int>> a global size, a local size and an offset */
function work_items(Pool $pool): array
{
    $local = array_map(fn (): int => 1 << mt_rand(0, 1), range(1, mt_rand(1, 3)));
    if (chance(8)) {
        // A group as large as the device allows, which may be more than the driver recommends for the kernel.
        $local = array_fill(0, count($local), 1);
        $most = cl_get_device_info($pool->device(), CL_DEVICE_MAX_WORK_GROUP_SIZE);
        $local[mt_rand(0, count($local) - 1)] = max(1, $most >> one_of([0, 0, 1, 2]));
    }
    $global = array_map(fn (int $size): int => chance(1) ? 0 : $size * mt_rand(1, 2), $local);
    return [$global, chance(50) ? $local : null, chance(25) ? array_map(fn (): int => mt_rand(0, 3), $local) : null];
}

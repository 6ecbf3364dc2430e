<?php

// Counts each byte value in a file of any size: histogram.php [--check] FILE
// Prints "value count" for each value that occurs. --check also counts with count_chars(), and compares.

declare(strict_types=1);

const CHUNK_SIZE = 16 << 20;
const GROUPS = 1024;

// Each group counts in local memory first, so that few additions meet in global memory.
const SOURCE = <<<'CL'
    kernel void histogram(global const uchar *bytes, uint length, global uint *counts)
    {
        local uint own[256];
        for (uint value = get_local_id(0); value < 256; value += get_local_size(0))
            own[value] = 0;
        barrier(CLK_LOCAL_MEM_FENCE);

        uint share = (length + get_num_groups(0) - 1) / get_num_groups(0);
        uint start = get_group_id(0) * share, end = min(start + share, length);
        for (uint i = start + get_local_id(0); i < end; i += get_local_size(0))
            atomic_inc(&own[bytes[i]]);
        barrier(CLK_LOCAL_MEM_FENCE);

        for (uint value = get_local_id(0); value < 256; value += get_local_size(0))
            atomic_add(&counts[value], own[value]);
    }
    CL;

/**
 * @param list<int> $totals
 * @param list<int> $counts
 * @return list<int>
 */
function add(array $totals, array $counts): array
{
    return array_map(fn (int $total, int $count): int => $total + $count, $totals, $counts);
}

// A failed cl_* call warns and returns false, as fopen() does. This script stops at the first.
set_error_handler(function (int $level, string $message): never {
    fwrite(STDERR, "$message\n");
    exit(1);
}, E_WARNING | E_NOTICE);

$check = in_array('--check', $argv, true);
$paths = array_diff(array_slice($argv, 1), ['--check']);
if (count($paths) !== 1) {
    fwrite(STDERR, "Usage: histogram.php [--check] FILE\n");
    exit(2);
}
$file = fopen(reset($paths), 'rb');

$device = OpenCL\Context::default()->device;
$context = cl_create_context($device);
$queue = cl_create_command_queue($context);
$program = cl_create_program_with_source($context, SOURCE);
cl_build_program($program);
$kernel = cl_create_kernel($program, 'histogram');
$groupSize = min(256, cl_get_kernel_work_group_info($kernel, name: CL_KERNEL_WORK_GROUP_SIZE));

$bytes = cl_create_buffer($context, CL_MEM_READ_ONLY, CHUNK_SIZE);
$counts = cl_create_buffer($context, CL_MEM_READ_WRITE, 256 * 4);
cl_set_kernel_arg($kernel, 0, $bytes);
cl_set_kernel_arg($kernel, 2, $counts);

// The device counts one chunk in 32 bits, and PHP keeps the totals in 64.
$totals = $expected = array_fill(0, 256, 0);
while (($chunk = fread($file, CHUNK_SIZE)) !== '') {
    cl_enqueue_write_buffer($queue, $bytes, $chunk, blocking: false);
    cl_enqueue_fill_buffer($queue, $counts, cl_pack(CL_C_TYPE_UINT, [0]));
    cl_set_kernel_arg($kernel, 1, strlen($chunk));
    cl_enqueue_nd_range_kernel($queue, $kernel, GROUPS * $groupSize, $groupSize);
    $totals = add($totals, cl_unpack(CL_C_TYPE_UINT, cl_enqueue_read_buffer($queue, $counts)));
    if ($check) {
        $expected = add($expected, count_chars($chunk));
    }
}

foreach (array_filter($totals) as $value => $count) {
    echo "$value $count\n";
}
if ($check) {
    $verdict = $totals === $expected ? 'match' : 'DIFFER from';
    printf("The counts of %d bytes on %s %s count_chars()\n", array_sum($expected), $device->name, $verdict);
    exit($totals === $expected ? 0 : 1);
}

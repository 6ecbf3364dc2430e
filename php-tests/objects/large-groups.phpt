--TEST--
A work-group or a local array that the driver runs is not refused for the figure that it reports
--CAPTURE_STDIO--
STDOUT
--FILE--
<?php
require __DIR__ . '/objects.inc';
$gpu = OpenCL\Context::default();

$count = $gpu->build('kernel void count(global int *out, local int *ones) {
    ones[get_local_id(0)] = 1;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_local_id(0) == 0) for (int i = 0; i < get_local_size(0); i++) out[get_group_id(0)] += ones[i];
}')->kernel('count');
$most = $gpu->device->info(CL_DEVICE_MAX_WORK_GROUP_SIZE);
$sizes = array_values(array_filter([128, 512, 1024], fn ($size) => $size <= $most));
$counted = function (int $size) use ($gpu, $count) {
    $count->run([$out = $gpu->buffer(3, 'int'), new OpenCL\LocalMemory($size)], 3 * $size, $size);
    return $out->toArray();
};
check('large groups', array_map($counted, $sizes), array_map(fn ($size) => [$size, $size, $size], $sizes));
check_failure('too large for the device', fn () => $count->run([null, 4], 2 * $most, 2 * $most), "allows $most work-items");

// Of the drivers that report less, these run 96 KB from C.
$runsMore = $gpu->device->platformName === 'NVIDIA CUDA' || str_starts_with($gpu->device->name, 'llvmpipe');
$length = intdiv($runsMore ? 96 << 10 : min(96 << 10, $gpu->device->info(CL_DEVICE_LOCAL_MEM_SIZE)), 4);
$gpu->build('kernel void sum(global int *out) {
    local int all[N];
    for (int i = get_local_id(0); i < N; i += 16) all[i] = get_group_id(0);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_local_id(0) == 0) for (int i = 0; i < N; i++) out[get_group_id(0)] += all[i];
}', defines: ['N' => $length])->kernel('sum')->run([$out = $gpu->buffer(8, 'int')], 8 * 16, 16);
check('a large local array', $out->toArray(), range(0, 7 * $length, $length));
?>
--EXPECT--
large groups: ok
too large for the device: ok
a large local array: ok

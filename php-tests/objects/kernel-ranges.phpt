--TEST--
run() passes on its global size, local size and offset
--FILE--
<?php
require __DIR__ . '/objects.inc';
$gpu = OpenCL\Context::default();
$kernel = $gpu->build('kernel void ids(global int4 *out) {
    size_t x = get_global_id(0) - get_global_offset(0), y = get_global_id(1) - get_global_offset(1);
    out[y * get_global_size(0) + x] = (int4)(get_global_id(0), get_global_id(1), get_local_id(0), get_work_dim());
}')->kernel('ids');
$out = $gpu->buffer(4, 'int4');
$kernel->run([$out], global: 4, local: 2, offset: [0]);
check('one axis', $out->toArray(), [[0, 0, 0, 1], [1, 0, 1, 1], [2, 0, 0, 1], [3, 0, 1, 1]]);
$kernel->run(offset: [10, 20], local: [1, 2], global: [2, 2], args: [$out]);
$expected = [[10, 20, 0, 2], [11, 20, 0, 2], [10, 21, 0, 2], [11, 21, 0, 2]];
check('two axes', $out->toArray(), $expected);
$kernel->run([$out], 0)->wait();
check('no work-items', $out->toArray(), $expected);
show_failure(fn () => $kernel->run([$out], -1));
show_failure(fn () => $kernel->run([$out], []));
show_failure(fn () => $kernel->run([$out], [2, 2], 2));
show_failure(fn () => $kernel->run([$out], 4, 0));
show_failure(fn () => $kernel->run([$out], 1 << 32));
?>
--EXPECT--
one axis: ok
two axes: ok
no work-items: ok
ValueError: OpenCL\Kernel::run(): Argument #2 ($global) must be greater than or equal to 0, -1 given
ValueError: OpenCL\Kernel::run(): Argument #2 ($global) must have 1 to 3 dimensions, 0 given
ValueError: OpenCL\Kernel::run(): Argument #3 ($local) must have 2 dimensions as $global has, 1 given
ValueError: OpenCL\Kernel::run(): Argument #3 ($local) must be greater than 0 in each dimension, [0] given
ValueError: OpenCL\Kernel::run(): Argument #2 ($global) must hold at most 4294967295 work-items, [4294967296] given

--TEST--
The compiler says what an alias stands for, so a wrong type is refused and a right one needs no naming
--CAPTURE_STDIO--
STDOUT
--FILE--
<?php
require __DIR__ . '/objects.inc';
$gpu = OpenCL\Context::default();

$source = 'typedef long real; typedef float4 colour; typedef uint index_t; typedef half stored; typedef real deeper;
    enum Mode { SLOW, FAST }; typedef enum { DOWN = -1, UP = 1 } Way; struct Pair { int a, b; };
    kernel void scalars(global real *out, deeper a, colour c, enum Mode mode, Way way) { *out = a + c.w + 10 * mode + 100 * way; }
    kernel void pointers(global index_t *i, global const stored *h, global size_t *s, global colour *c)
    { *i = vload_half(0, h); *s = 1; c->y = 2; }
    kernel void pair(global int *out, struct Pair p, enum Mode mode) { *out = p.a - p.b + mode; }';
$scalars = $gpu->build($source)->kernel('scalars');
$rest = [1 << 10, [0, 0, 0, 2], 1, -1];
$scalars->run([$out = $gpu->buffer(1, 'long'), ...$rest], 1);
check('no types', $out->toArray(), [1024 + 2 + 10 - 100]);
check_failure('a float buffer', fn () => $scalars->run([$gpu->buffer(2), ...$rest], 1), 'where real is long, not float');
check_failure('an array of floats', fn () => $gpu->build($source)->kernel('pointers')
    ->run([null, OpenCL\NDArray::from([1.0], OpenCL\DType::Float32), null, null], 1), 'where stored is half, not float');
check_failure('a fraction', fn () => $scalars->run([$out, 0.5, ...array_slice($rest, 1)], 1), 'whole number');
check_failure('stated wrongly', fn () => $gpu->build($source, types: ['real' => 'float']), '($types) ["real"] must agree with the source, where real is long, not float');
check_failure('too few lanes', fn () => $gpu->build($source, types: ['colour' => 'float2']), 'colour is float4, not float2');
check_failure('as a sampler', fn () => $gpu->build($source, types: ['deeper' => 'sampler_t']), 'deeper is long');
check_failure('stated wrongly to a function', fn () => cl_set_kernel_arg($scalars, 1, 1.0, CL_C_TYPE_DOUBLE), '($type) must agree with the source, where deeper is long, not double');
check('a function needs no type', cl_set_kernel_arg($scalars, 2, [1, 2, 3, 4]), true);

$buffers = [$gpu->buffer(1, 'int'), $gpu->buffer([3], 'half'), $gpu->buffer(8, 'uchar'), $gpu->buffer(4)];
$gpu->build($source)->kernel('pointers')->run($buffers, 1);
check('signs, bytes and lanes do not matter', array_map(fn ($buffer) => array_sum($buffer->toArray()), $buffers), [3, 3.0, 1, 2.0]);

$pair = OpenCL\Type::struct('Pair', ['a' => 'int', 'b' => 'int']);
$results = [];
foreach ([['Pair' => $pair, 'Mode' => 'int'], ['struct Pair' => $pair, 'enum Mode' => 'uint']] as $types) {
    $gpu->build($source, types: $types)->kernel('pair')->run([$out = $gpu->buffer(1, 'int'), ['a' => 5, 'b' => 3], 1], 1);
    $results[] = $out->toArray()[0];
}
check('with and without the tag', $results, [3, 3]);
check('one build serves all', builds_during(fn () => $gpu->build($source, types: ['real' => 'long', 'unused' => 'int'])), 0);
?>
--EXPECT--
no types: ok
a float buffer: ok
an array of floats: ok
a fraction: ok
stated wrongly: ok
too few lanes: ok
as a sampler: ok
stated wrongly to a function: ok
a function needs no type: ok
signs, bytes and lanes do not matter: ok
with and without the tag: ok
one build serves all: ok

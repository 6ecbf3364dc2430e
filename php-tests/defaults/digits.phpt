--TEST--
IDs, timestamps and money keep their digits, as in PHP
--SKIPIF--
<?php
require __DIR__ . '/../common.inc';
skip_unless_device_has(CL_DEVICE_DOUBLE_FP_CONFIG, 'doubles');
?>
--FILE--
<?php
use OpenCL\{Context, DType, NDArray};
require __DIR__ . '/../arrays/arrays.inc';
check('an ID beside a price', NDArray::from([[100000001, 9.99]])->toArray(), [[100000001.0, 9.99]]);
check('cents', (NDArray::from([123456789]) / 100)->item(), 123456789 / 100);
check('the mean of timestamps', NDArray::from([1700000000, 1700000020])->mean()->item(), 1700000010.0);
check('and their median', NDArray::from([1700000000, 1700000021])->median()->item(), 1700000010.5);
check('linspace', NDArray::linspace(1700000000, 1700000060, 3)->toArray(), [1700000000.0, 1700000030.0, 1700000060.0]);
check('the edges of bins', NDArray::from([1700000000, 1700000060])->histogram(2)[1]->toArray(), [1700000000.0, 1700000030.0, 1700000060.0]);
check('an ID with a gap', json_encode(NDArray::from([2 ** 53, null, '100000001'])), '[9007199254740992,null,100000001]');
check_failure('a longer ID', fn () => NDArray::from([[2 ** 53 + 1, 9.99]]), 'holds 9007199254740993, which would be rounded');
$rows = function () {
    yield from array_fill(0, 3, [2 ** 53 + 1]);
    yield [null];
};
check_failure('long before the gap', fn () => NDArray::from($rows()), 'holds 9007199254740993, which would be rounded');
check_failure('as text', fn () => NDArray::from(['18446744073709551615']), '18446744073709551615');
check('unless that is asked for', NDArray::from([2 ** 53 + 1, 0.5], DType::Float64)->toArray(), [2.0 ** 53, 0.5]);
check('a float literal among doubles', NDArray::map('max(x, 0.1f)', ['x' => NDArray::from([0.0, 0.3])])->toArray(), [0.1, 0.3]);

$gpu = Context::default();
$copy = $gpu->build('typedef float real;
    kernel void copy(global const float *a, global const real *b, global float *out) { *out = *a + *b; }')->kernel('copy');
$tenth = NDArray::from([0.1]);
$copy->run([$tenth, $tenth, $out = $gpu->buffer(1)], 1);
check('converted for a kernel', $out->toArray(), [2 * unpack('f', pack('f', 0.1))[1]]);
check('once', growth('kernels_launched', fn () => $copy->run([$tenth, $tenth, $out], 1)), 1);
check_failure('as a PHP float is', fn () => $copy->run([NDArray::from([1e39]), $tenth, $out], 1), 'for float, 1e39 given');
?>
--EXPECT--
an ID beside a price: ok
cents: ok
the mean of timestamps: ok
and their median: ok
linspace: ok
the edges of bins: ok
an ID with a gap: ok
a longer ID: ok
long before the gap: ok
as text: ok
unless that is asked for: ok
a float literal among doubles: ok
converted for a kernel: ok
once: ok
as a PHP float is: ok

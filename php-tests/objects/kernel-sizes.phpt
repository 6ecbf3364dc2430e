--TEST--
Sizes may be whole floats, round up to groups, and default to the required group
--CAPTURE_STDIO--
STDOUT
--FILE--
<?php
declare(strict_types=1);
require __DIR__ . '/objects.inc';
$gpu = OpenCL\Context::default();

$program = $gpu->build('#define BODY { *out = (int4)(get_global_size(0), get_global_size(1), get_local_size(0), get_local_size(1)); }
    kernel void free(global int4 *out) BODY
    kernel __attribute__((reqd_work_group_size(4, 2, 1))) void fixed(global int4 *out) BODY');
$sizes = function (string $name, ...$range) use ($gpu, $program) {
    $program->kernel($name)->run([$out = $gpu->buffer(1, 'int4')], ...$range);
    return $out->toArray()[0];
};
check('rounded up', $sizes('free', global: 1000, local: 16, roundUp: true), [1008, 1, 16, 1]);
check('whole already', $sizes('free', global: [8, 3], local: [4, 2], roundUp: true), [8, 4, 4, 2]);
check('no group to round to', $sizes('free', global: 7, roundUp: true)[0], 7);
check('floats', $sizes('free', global: ceil(10 / 4), local: 1.0, offset: 0.0), [3, 1, 1, 1]);
check('floats in a list', $sizes('free', global: [ceil(7 / 2), 2], local: [2.0, 1]), [4, 2, 2, 1]);
check('the required group', $sizes('fixed', global: [8, 8]), [8, 8, 4, 2]);
check('rounded to it', $sizes('fixed', global: [5, 5], roundUp: true), [8, 6, 4, 2]);
check_failure('uneven', fn () => $sizes('free', global: 1000, local: 16), 'roundUp: true');
check_failure('another group', fn () => $sizes('fixed', global: [8, 8], local: [2, 2]), 'requires groups of [4, 2, 1], [2, 2] given');
check_failure('too few dimensions for it', fn () => $sizes('fixed', global: 8), 'requires groups of [4, 2, 1]');
check_failure('a fraction', fn () => $sizes('free', global: 10 / 4), '($global) must be a whole number, 2.5 given');
check_failure('not a number', fn () => $sizes('free', global: [1, NAN]), '($global) [1] must be a whole number, NaN given');
check_failure('rounded past the limit', fn () => $sizes('free', global: 2 ** 32 - 1, local: 2, roundUp: true), 'at most 4294967295');
?>
--EXPECT--
rounded up: ok
whole already: ok
no group to round to: ok
floats: ok
floats in a list: ok
the required group: ok
rounded to it: ok
uneven: ok
another group: ok
too few dimensions for it: ok
a fraction: ok
not a number: ok
rounded past the limit: ok

--TEST--
A worker that sees 10^4 shapes compiles a few kernels, in flat memory
--INI--
opencl.array_backend=device
--FILE--
<?php
use OpenCL\{Context, DType, NDArray};
require __DIR__ . '/arrays.inc';
$ones = NDArray::ones([200 * 200])->eval();
for ($turn = 0, $wrong = 0; $turn < 10_000; $turn++) {
    [$rows, $columns] = [1 + $turn * 37 % 101, 1 + $turn * 59 % 199];
    $x = $ones[':' . $rows * $columns]->reshape([$rows, $columns]);
    $shares = ($x / $x->sum(1, keepdims: true))->eval();
    $wrong += $turn % 50 === 0 && !(abs($shares['-1, -1']->item() * $columns - 1) <= 1e-6);
    if ($turn === 5_000) {
        [$resident, $stats] = [resident_kilobytes(), cl_stats()];
    }
}
check('values', $wrong, 0);
check('programs', cl_stats()['programs_built'] <= 12, true);
check('none of them late', cl_stats()['programs_built'], $stats['programs_built']);
check('device memory', cl_stats()['device_bytes'] - $stats['device_bytes'] < 1 << 20, true);
check('resident memory', resident_kilobytes() - $resident < 8192, true);

$before = cl_stats()['device_bytes'];
$sums = array_map(fn ($value) => NDArray::full([1 << 20], $value, DType::Int32)->eval()->max(), range(1, 100));
check('pending results let go of their inputs', cl_stats()['device_bytes'] - $before < 20 << 22, true);
check('and are right', NDArray::stack($sums)->toArray(), range(1, 100));
?>
--EXPECT--
values: ok
programs: ok
none of them late: ok
device memory: ok
resident memory: ok
pending results let go of their inputs: ok
and are right: ok

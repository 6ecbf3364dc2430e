--TEST--
Arrays on the host obey the limits on memory and time
--EXTENSIONS--
posix
--INI--
opencl.array_backend=host
--FILE--
<?php
use OpenCL\{Context, Device, DType, FFT, Linalg, NDArray, NN};
require __DIR__ . '/host.inc';
$before = cl_stats()['host_bytes'];
$x = NDArray::arange(1 << 20)->eval();
check('counted', intdiv(cl_stats()['host_bytes'] - $before, 1 << 20), 8);
ini_set('opencl.memory_limit', '20M');
check_failure('past the limit', fn () => ($x->reshape([-1, 1]) + [1, 2])->eval(), 'opencl.memory_limit is 20971520');
check_failure('in a sort', fn () => $x->argsort()->eval(), 'opencl.memory_limit');
check('free blocks make room', array_map(fn ($count) => ($x[":$count"] + 1)->eval()->size, [1 << 20, 900_000, 700_000]), [1 << 20, 900_000, 700_000]);
check('nothing is lost', $x[-1]->item(), (1 << 20) - 1);
ini_set('opencl.memory_limit', '-1');
check_failure('past the machine', fn () => NDArray::zeros([1 << 22, 1 << 22])->exp()->eval(), 'the machine has');

$script = 'posix_setrlimit(POSIX_RLIMIT_AS, 1 << 30, 1 << 30);
    try { for ($all = []; true; $all[] = NDArray::arange(1 << 22)->eval()); } catch (OpenCL\Exception $error) { $all = []; }
    echo str_contains($error->getMessage(), "RLIMIT_AS") ? NDArray::arange(1 << 22)->eval()->size : $error->getMessage();';
check('past a ulimit', output_of($script, [], 'opencl.array_backend=host'), '4194304');

$isStopped = function (string $work): bool {
    $output = output_of('set_time_limit(1); $x = NDArray::arange(1_000_000, dtype: DType::Float32); ' . "{$work}->eval();", [], 'opencl.array_backend=host');
    return str_contains($output, 'Maximum execution time of 1 second exceeded') || exit($output);
};
check('all pairs', $isStopped('($x->reshape([-1, 1]) - $x)->sin()->sum(1)'), true);
check('one long sum', $isStopped('($x->reshape([-1, 1]) - $x)->sin()->sum()'), true);
check('a product', $isStopped('$x->broadcastTo([3000, 1_000_000])->matmul($x->reshape([-1, 1])->broadcastTo([1_000_000, 3000]))'), true);
?>
--EXPECT--
counted: ok
past the limit: ok
in a sort: ok
free blocks make room: ok
nothing is lost: ok
past the machine: ok
past a ulimit: ok
all pairs: ok
one long sum: ok
a product: ok

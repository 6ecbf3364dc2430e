--TEST--
Threads start for large work, take no signals, and change no bit
--INI--
opencl.array_backend=host
--FILE--
<?php
use OpenCL\{Context, Device, DType, FFT, Linalg, NDArray, NN};
require __DIR__ . '/host.inc';
$script = <<<'PHP'
    $x = NDArray::normal([3000, 700], seed: 1, dtype: DType::Float32);
    $results = [$x->sum(), $x->var(0), $x->transpose()->matmul($x), $x->flatten()->sort(), $x->sumBy(NDArray::arange(3000) % 7)];
    echo md5(implode(array_map(fn ($result) => $result->toBytes(), $results))), ' ', thread_count();
    PHP;
[$bits, $threads] = explode(' ', output_of($script, [], 'opencl.array_backend=host'));
$onOneCore = 'exec("taskset -p -c " . (int) explode(":", exec("taskset -p -c " . getmypid()))[1] . " " . getmypid());';
check('on one core', output_of($onOneCore . $script, [], 'opencl.array_backend=host'), "$bits 1");
check('on all', $threads > 1 && $threads <= (int) exec('nproc') || exec('nproc') === '1', true);

NDArray::arange(1 << 22)->sqrt()->eval();
$unblocked = [];
foreach (glob('/proc/self/task/*') as $task) {
    preg_match('/SigBlk:\s*\w{8}(\w+)/', file_get_contents("$task/status"), $mask);
    $isOurs = file_get_contents("$task/comm") === "opencl-host\n";
    // SIGINT, SIGUSR1, SIGALRM, SIGTERM, SIGCHLD and SIGPROF
    $unblocked = [...$unblocked, ...array_filter($isOurs ? [2, 10, 14, 15, 17, 27] : [], fn ($signal) => !(hexdec($mask[1]) >> $signal - 1 & 1))];
}
check('signals', $unblocked, []);
?>
--EXPECT--
on one core: ok
on all: ok
signals: ok

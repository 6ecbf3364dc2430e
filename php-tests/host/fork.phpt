--TEST--
A script that has stayed on the host can fork, and a child of one that has not goes on there
--EXTENSIONS--
pcntl
--INI--
opencl.array_backend=auto
--FILE--
<?php
use OpenCL\{Context, Device, DType, FFT, Linalg, NDArray, NN};
require __DIR__ . '/host.inc';
function in_child(string $label, callable $work, mixed $expected): void
{
    if (($child = pcntl_fork()) === 0) {
        check($label, $work(), $expected);
        exit(0);
    }
    pcntl_waitpid($child, $status);
    check('its end', $status, 0);
}

$x = NDArray::arange(1 << 22)->eval();
$large = fn () => ($x * 2)->sum()->item();
$total = (1 << 22) * ((1 << 22) - 1);
check('the parent', $large(), $total);
in_child('large work', fn () => [$large(), thread_count() > 1 || exec('nproc') === '1'], [$total, true]);
in_child('a device of its own', fn () => NDArray::from([1, 2], context: Context::default())->sum()->item(), 3);
NDArray::from([1, 2], context: Context::default())->sum()->item();
in_child('after the parent has used one', fn () => [$large(), $x['-3:']->sort()->eval()->size], [$total, 3]);
check('the parent again', $large(), $total);
?>
--EXPECT--
the parent: ok
large work: ok
its end: ok
a device of its own: ok
its end: ok
after the parent has used one: ok
its end: ok
the parent again: ok

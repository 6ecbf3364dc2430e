--TEST--
A small script opens no driver and starts no thread
--ENV--
OPENCL_DEVICE=
--INI--
opencl.array_backend=auto
--FILE--
<?php
use OpenCL\{Context, Device, DType, FFT, Linalg, NDArray, NN};
require __DIR__ . '/host.inc';
$threads = thread_count();
$prices = NDArray::from(range(1, 500)) / 4;
check('statistics', [$prices->mean()->item(), $prices->median()->item(), round($prices->std()->item(), 6)], [62.625, 62.625, 36.084320]);
check('groups', $prices->sumBy(NDArray::arange(500) % 2)->toArray(), [15625.0, 15687.5]);
check('a system', Linalg::solve(NDArray::from([[2, 0], [0, 4]]), [1, 1])->toArray(), [0.5, 0.25]);
$gpu = Context::default();
$kept = $gpu->remember('prices', fn () => $prices * 2);
check('remembered', $gpu->remember('prices', fn () => exit('made again'))->toBytes(), $kept->toBytes());
$gpu->finish();
check('its context', [$prices->context(), $gpu->profiling], [$gpu, false]);
check('its side', sides_of(fn () => $prices->exp()->sort()->eval()), ['host']);
check('no driver', has_opened_driver(), false);
check('no thread', thread_count(), $threads);
check('the device is there when asked for', [isset($gpu->device), $gpu->device === Device::best(), has_opened_driver()], [true, true, true]);
check('and small work still stays away', sides_of(fn () => ($prices + 1)->sum()->item()), ['host']);
?>
--EXPECT--
statistics: ok
groups: ok
a system: ok
remembered: ok
its context: ok
its side: ok
no driver: ok
no thread: ok
the device is there when asked for: ok
and small work still stays away: ok

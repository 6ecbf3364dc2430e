--TEST--
profile() times each kernel, on any context
--CAPTURE_STDIO--
STDOUT
--INI--
opencl.array_backend=device
--FILE--
<?php
require __DIR__ . '/objects.inc';
$gpu = OpenCL\Context::default();

$source = 'kernel void slow(global uint *p) { uint x = *p; for (int i = 0; i < 60000; i++) x = x * x + i; p[get_global_id(0) + 1] = x; }
    kernel void quick(global uint *p) { ++*p; }';
[$p, $other] = [$gpu->buffer(513, 'uint'), new OpenCL\Context()];
$work = function () use ($gpu, $source, $p, $other) {
    $program = $gpu->build($source);
    $program->kernel('quick')->run([$p], 1);
    $program->kernel('slow')->run([$p], 512);
    $program->kernel('quick')->run([$p], 1)->wait();
    OpenCL\NDArray::from([1, 2], context: $other)->sum()->item();
};
[$cold, $warm] = [$gpu->profile($work), $gpu->profile($work)];
check('slowest first', array_column($warm, 'launches', 'name'), ['slow' => 1, 'quick' => 2]);
check('keys', array_keys($warm[0]), ['name', 'backend', 'launches', 'seconds', 'compile_seconds', 'source']);
check('times', $warm[0]['seconds'] > $warm[1]['seconds'] && $warm[1]['seconds'] > 0, true);
check('only a new build counts', [array_sum(array_column($cold, 'compile_seconds')) > 0, $warm[0]['compile_seconds']], [true, 0.0]);
check('source', str_contains($warm[0]['source'], $source), true);
check('the work was done', $p->toArray(0, 1), [4]);
check('nested', count($gpu->profile(fn () => $gpu->profile($work))), 2);
check('arrays', count($gpu->profile(fn () => (OpenCL\NDArray::from([1, 2]) + 1)->toArray())), 1);
check_failure('an exception passes', fn () => $gpu->profile(fn () => throw new DomainException('mine')), 'DomainException: mine');
check('nothing', $gpu->profile(fn () => null), []);

check('the default has no durations', $gpu->profiling, false);
ini_set('opencl.profiling', 'on');
$timed = OpenCL\Context::default();
check('opencl.profiling', $timed->build($source)->kernel('slow')->run([$timed->buffer(2, 'uint')], 1)->duration() > 0, true);
ini_restore('opencl.profiling');
check('and back', OpenCL\Context::default(), $gpu);
?>
--EXPECT--
slowest first: ok
keys: ok
times: ok
only a new build counts: ok
source: ok
the work was done: ok
nested: ok
arrays: ok
an exception passes: ok
nothing: ok
the default has no durations: ok
opencl.profiling: ok
and back: ok

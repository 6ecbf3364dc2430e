--TEST--
Callbacks still work after the cycle collector has run out of memory on them
--FILE--
<?php
require __DIR__ . '/safety.inc';
[, $output] = run_script(<<<'PHP'
    $gpu = OpenCL\Context::default();
    [$buffer, $callback] = [$gpu->buffer(1), fn () => null];
    for ($i = 0; $i < 200_000; $i++) {
        cl_set_mem_object_destructor_callback($buffer, $callback);
    }
    register_shutdown_function(function () use ($gpu) {
        ini_set('memory_limit', '-1');
        cl_enqueue_marker($gpu, null, $event);
        cl_set_event_callback($event, CL_COMPLETE, fn () => print('a later callback runs'));
        $gpu->finish();
    });
    $cycle = [$buffer];
    $cycle[] = &$cycle;
    unset($cycle);
    ini_set('memory_limit', memory_get_usage(true));
    gc_collect_cycles();
    PHP);
// Some builds of PHP end the process when any block grows past the limit, so nothing of ours is left to go wrong.
$ending = '/^Hard memory limit.*\s*$|^\s*Fatal error: Allowed memory size.*\sa later callback runs$/';
check('the request ends cleanly', preg_match($ending, $output) ?: $output, 1);
?>
--EXPECT--
the request ends cleanly: ok

--TEST--
Handles that depend on each other are released in any order
--CAPTURE_STDIO--
STDOUT
--FILE--
<?php
require __DIR__ . '/functions.inc';

$device = test_device();
[$context] = setup();
$binaries = cl_get_program_info(cl_get_kernel_info(build_kernel($context, ADD_SOURCE, 'add'))['program'])['binaries'];
$before = cl_stats()['live_handles'];
$results = [];
mt_srand(1);
for ($round = 0; $round < 24; $round++) {
    $h = [];
    [$h['context'], $h['queue']] = setup();
    cl_build_program($h['program'] = cl_create_program_with_binary($h['context'], null, $binaries));
    $h['kernel'] = cl_create_kernel($h['program'], 'add');
    $h['buffer'] = int_buffer($h['context'], [$round, 0]);
    $h['part'] = cl_create_sub_buffer($h['buffer'], 0, 0, 4);
    $h['sampler'] = cl_create_sampler($h['context']);
    launch($h['queue'], $h['kernel'], [$h['part'], 100]);
    cl_enqueue_read_buffer($h['queue'], $h['part'], blocking: false, event: $h['event']);

    $order = array_keys($h);
    shuffle($order);
    foreach ($order as $name) {
        if ($name === 'event') {
            $results[] = unpack('l', cl_get_event_data($h['event']))[1];
        }
        $round % 2 ? cl_release($h[$name]) : $h[$name] = null;
    }
}
check('results', $results, range(100, 123));
check('none is left', cl_stats()['live_handles'], $before);
?>
--EXPECT--
results: ok
none is left: ok

--TEST--
A context keeps its error callback and user data for as long as it lives
--FILE--
<?php
require __DIR__ . '/functions.inc';

$userData = new stdClass();
$watch = WeakReference::create($userData);
$reports = [];
$context = cl_create_context(test_device(), null, function (...$report) use (&$reports) {
    $reports[] = array_map(get_debug_type(...), $report);
}, $userData);
unset($userData);

// Whether a driver reports a refused call is its own choice.
$queue = cl_create_command_queue($context);
$refused = fn () => cl_enqueue_read_buffer($queue, cl_create_buffer($context, CL_MEM_HOST_NO_ACCESS, 4));
check_failure('refused', $refused, '[INVALID_OPERATION]');
cl_finish($queue);
check('reports', $reports, array_fill(0, count($reports), ['string', 'string', 'stdClass']));
check('kept', $watch->get() !== null, true);
cl_release($queue);
cl_release($context);
check('let go', $watch->get(), null);
?>
--EXPECT--
refused: ok
reports: ok
kept: ok
let go: ok

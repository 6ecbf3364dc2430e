--TEST--
The fuzzer's replay in C tells its verdicts apart, and wants a reason for each refusal that C runs correctly
--FILE--
<?php
use OpenCL\Fuzz\{Refusals, Sample};

require __DIR__ . '/safety.inc';
$tools = __DIR__ . '/../../tools';
array_map(fn (string $file) => require $file, [...glob("$tools/fuzz/*.php"), ...glob("$tools/replay/*.php")]);

function replayed(array $samples, string $reasons): array
{
    $file = temporary_folder('reasons', ['safety.md' => $reasons]) . '/safety.md';
    ob_start();
    $status = OpenCL\Fuzz\replay($samples, [], trace: true, reasonsFile: $file);
    return [$status, ob_get_clean()];
}

// The refusals are made up, so that the test does not depend on which guards there are.
[$context, $queue, $device] = setup();
$refusals = new Refusals(2, cl_get_device_info($device, CL_DEVICE_NAME));
$read = ['command_queue' => $queue, 'buffer' => cl_create_buffer($context, 0, 64)];
$refusals->note('cl_enqueue_read_buffer', $read + ['size' => 8], 'a needless guard of 8 bytes');
$refusals->note('cl_enqueue_read_buffer', $read + ['size' => 9], 'a needless guard of 9 bytes');
$refusals->note('cl_enqueue_read_buffer', $read + ['size' => 10], 'a needless guard of 10 bytes');
$refusals->note('cl_enqueue_read_buffer', $read + ['size' => 65], 'past the end');
$refusals->note('cl_enqueue_read_buffer', ['command_queue' => setup()[1]] + $read, 'two contexts');
$refusals->note('cl_enqueue_read_buffer', ['buffer' => $queue] + $read, 'no buffer');
$refusals->note('cl_create_buffer', ['context' => $context, 'flags' => 0, 'size' => 64, 'data' => 'Z'], 'short data');
$refusals->note('cl_wait_for_events', ['events' => [cl_create_user_event($context)]], 'it would wait for ever');
check('a handle of another kind is skipped', array_sum($refusals->skipped), 1);

// No driver can be relied on to corrupt, so these two do it themselves.
$valid = $refusals->samples()[1];
$spoiled = fn (string $kind, string $statement) => new Sample($kind, '', '', [...$valid->statements, $statement]);
$samples = [
    ...$refusals->samples(),
    $spoiled('stray write on the host', '((char *)host(8))[-1] = 0;'),
    $spoiled('stray write on the device', 'clEnqueueWriteBuffer(command_queue_2, mem_3, 1, 9, 1, "Z", 0, 0, 0);'),
];
$table = "## Refused although C would run it\n\n| Refusal | Why |\n| --- | --- |\n";
[$status, $output] = replayed($samples, "$table| `other` | A `needless guard` |\n\n## Next\n\n| `needless guard` | |\n");
preg_match_all('/^case_\d+, (.* = (C refuses too|crashes|hangs|corrupts|runs correctly|not rebuilt))/m', $output, $lines);
echo implode("\n", $lines[1]), "\n";
check('no reason', [$status, trim(strrchr(rtrim($output), "\n"))], [1, $valid->kind]);
check('a reason', replayed([$valid], "$table| `other`, `needless guard` | Because. |\n")[0], 0);

// So few calls that the exit status is left to longer runs.
$output = run_php(["$tools/fuzz.php", '--calls=120', '--costly=0', '--launches=0', '--replay=1'])[1];
check('the fuzzer replays', preg_match('/ [1-9]\d* C refuses too\n.* 0 not rebuilt\n/s', $output) ?: $output, 1);
?>
--EXPECT--
a handle of another kind is skipped: ok
cl_create_buffer: short data = crashes
cl_enqueue_read_buffer: a needless guard of N bytes = runs correctly
cl_enqueue_read_buffer: a needless guard of N bytes = runs correctly
cl_enqueue_read_buffer: past the end = C refuses too
cl_enqueue_read_buffer: two contexts = C refuses too
cl_wait_for_events: it would wait for ever = hangs
stray write on the host = corrupts
stray write on the device = corrupts
no reason: ok
a reason: ok
the fuzzer replays: ok

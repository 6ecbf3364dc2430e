<?php

// Whole programs as a user would first write them, beside their twins in PyTorch, which also check the results.

declare(strict_types=1);

namespace Programs;

use OpenCL\Context;
use Throwable;

require __DIR__ . '/lib/measure.php';
require __DIR__ . '/programs/harness/Draw.php';
require __DIR__ . '/programs/harness/Program.php';
require __DIR__ . '/programs/harness/Peer.php';
require __DIR__ . '/programs/harness/Report.php';

const USAGE = <<<'TEXT'
    programs.php [OPTION...]
      --only=REGEX         just the programs whose field/name matches
      --seed=N             draws the sizes and the values; 0 by default
      --tiny               small sizes, for a quick check
      --profile            print each program's six slowest kernels
      --peer=NAME          none, eager (the default on a CPU), or compile (on a GPU), which times eager too
      --compile-limit=S    seconds that torch.compile may take for one program; 120 by default
      --save=FILE          write the peer's times as JSON
      --peer-times=FILE    reuse those times: Python does not run, so no result is checked

    TEXT;

function refuse(string $message): never
{
    fwrite(STDERR, $message);
    exit(2);
}

/** @return array<string, string> */
function options(string ...$arguments): array
{
    $options = ['only' => '', 'seed' => '0', 'compile-limit' => '120'];
    $valid = '/^--((seed|compile-limit)=\d{1,9}|(only|save|peer-times)=.+|peer=(none|eager|compile)|tiny|profile)$/';
    foreach ($arguments as $argument) {
        preg_match($valid, $argument) || refuse(USAGE);
        [$name, $value] = explode('=', substr($argument, 2), 2) + [1 => ''];
        $options[$name] = $value;
    }
    if (isset($options['peer-times']) && (isset($options['peer']) || isset($options['save']))) {
        refuse("--peer-times goes with neither --peer nor --save.\n");
    }
    if (isset($options['save']) && (($options['peer'] ?? '') === 'none' || !is_writable(dirname($options['save'])))) {
        refuse("--save needs a peer, and a folder that can be written.\n");
    }
    return $options;
}

/** @return array<string, Program> those whose field/name matches, by name */
function chosen_programs(string $pattern): array
{
    $chosen = [];
    foreach (glob(__DIR__ . '/programs/*.php') ?: [] as $file) {
        require $file;
    }
    foreach (Program::all() as $program) {
        if (@preg_match("~$pattern~", "$program->field/$program->name")) {
            $chosen[$program->name] = $program;
        }
    }
    return $chosen ?: refuse("No program matches \"$pattern\".\n");
}

/**
 * Calls $work for each program. One that throws is reported and left out, and the others go on.
 *
 * @param array<string, Program> $programs
 * @param callable(Program): mixed $work
 * @return array<string, Program>
 */
function survivors(array $programs, Report $report, callable $work): array
{
    foreach ($programs as $name => $program) {
        try {
            $work($program);
        } catch (Throwable $error) {
            $report->failure($name, $error->getMessage());
            unset($programs[$name]);
        }
    }
    return $programs;
}

$options = options(...array_slice($argv, 1));
$programs = chosen_programs($options['only']);
$device = Context::default()->device;
$onGpu = $device->kind !== 'cpu';
$draw = new Draw((int) $options['seed'], isset($options['tiny']) ? 'tiny' : ($onGpu ? 'gpu' : 'cpu'));
$peerKind = $options['peer'] ?? ($onGpu ? 'compile' : 'eager');
$report = new Report(isset($options['profile']));

// Saved times hold only for the sizes and the device that they were taken with.
$setting = ['device' => $device->name, 'seed' => $draw->seed, 'scale' => $draw->scale];
$saved = [];
if (isset($options['peer-times'])) {
    $saved = json_decode((string) @file_get_contents($options['peer-times']), true);
    isset($saved['times']) || refuse("{$options['peer-times']} is not a file that --save wrote.\n");
    if ([$saved['seed'], $saved['scale']] !== [$draw->seed, $draw->scale]) {
        refuse("Those times are for seed $saved[seed] and $saved[scale] sizes.\n");
    }
    $peerKind = 'none';
}
echo "$device->name, seed $draw->seed, $draw->scale sizes\n";
echo $saved ? "The peer's times were saved beside $saved[device]. No result is checked.\n" : '';

if ($peerKind === 'none') {
    $report->heading();
    survivors($programs, $report, function (Program $program) use ($draw, $report, $saved): void {
        $report->line($program->name, $program->measure($draw), $saved['times'][$program->name] ?? null);
    });
    exit($report->summary());
}

// Both sides compile at once. Nothing is timed until they have finished, and then one program at a time.
$peer = new Peer($onGpu ? 'cuda' : 'cpu');
$programs = survivors($programs, $report, fn (Program $p) => $peer->giveInputs($p, $p->inputs($draw)));
if ($peerKind === 'compile') {
    $peer->startCompiling(array_keys($programs), (int) $options['compile-limit']);
}
$programs = survivors($programs, $report, fn (Program $p) => $peer->giveResults($p, $p->run($peer->inputsOf($p))));
$peer->finishCompiling();

$report->heading();
$times = [];
survivors($programs, $report, function (Program $program) use ($draw, $report, $peer, $options, $setting, &$times) {
    $ours = $program->measure($draw);
    [$times[$program->name], $wrong] = $peer->measure($program);
    if (isset($options['save'])) {
        // Written after each program, so that a run that is cut short keeps what it has measured.
        file_put_contents($options['save'], json_encode($setting + ['times' => $times], JSON_PRETTY_PRINT) . "\n");
    }
    verify($wrong === null, (string) $wrong);
    $report->line($program->name, $ours, $times[$program->name]);
});
exit($report->summary());

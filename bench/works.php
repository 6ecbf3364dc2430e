<?php

// Seeded array work of many kinds, beside eager PyTorch on a GPU and NumPy on a CPU. Results are checked first.

declare(strict_types=1);

require __DIR__ . '/lib/measure.php';
require __DIR__ . '/lib/array_peers.php';
require __DIR__ . '/works/peer.php';
require __DIR__ . '/works/trial.php';
require __DIR__ . '/works/report.php';

const USAGE = <<<'TEXT'
    works.php [OPTION...]
      --suite=NAME         arrays (the default), products, convolutions, sets,
                           or the fixed works of table, algebra or attention
      --seed=S --count=N   N works from number S on; by default one of each family
      --family=NAME,...    pass over the works of other families
      --only=SEED,...      just these works
      --verbose            print each work as it ends
      --budget=SECONDS     start no work after this time
      --peer=NAME          numpy, torch (on CUDA) or torch-cpu

    TEXT;

function refuse(string $message): never
{
    fwrite(STDERR, $message);
    exit(2);
}

/** @return array<string, string> */
function options(string ...$arguments): array
{
    $options = ['suite' => 'arrays', 'seed' => '0', 'budget' => '1e9'];
    $valid = '/^--((seed|count|budget)=\d+|only=\d+(,\d+)*|family=[\w,]+|peer=(numpy|torch|torch-cpu)|verbose'
        . '|suite=(arrays|products|convolutions|sets|table|algebra|attention))$/';
    foreach ($arguments as $argument) {
        preg_match($valid, $argument) || refuse(USAGE);
        [$name, $value] = explode('=', substr($argument, 2) . '=');
        $options[$name] = $value;
    }
    return $options;
}

/**
 * @param array<string, string> $options
 * @param list<string> $families which seeds take in turn
 * @return list<int>
 */
function seeds(array $options, array $families): array
{
    if (isset($options['only'])) {
        return array_map(intval(...), explode(',', $options['only']));
    }
    $wanted = isset($options['family']) ? explode(',', $options['family']) : $families;
    if (array_diff($wanted, $families)) {
        refuse('The families are: ' . implode(', ', array_unique($families)) . "\n");
    }
    $count = $options['count'] ?? count($families);
    for ($seeds = [], $seed = (int) $options['seed']; count($seeds) < $count; $seed++) {
        if (in_array($families[$seed % count($families)], $wanted, true)) {
            $seeds[] = $seed;
        }
    }
    return $seeds;
}

$started = microtime(true);
$options = options(...array_slice($argv, 1));
$device = OpenCL\Context::default()->device;
$onGpu = ($device->kind ?? 'cpu') !== 'cpu';
$numpyLacksIt = in_array($options['suite'], ['convolutions', 'attention'], true);
$usual = $onGpu ? 'torch' : ($numpyLacksIt ? 'torch-cpu' : 'numpy');
$peer = start_peer($options['peer'] ?? $usual, $onGpu, $options['suite']);
['name' => $peerName, 'families' => $families] = $peer('about');
echo $device->name ?? 'No device', " beside $peerName\n";

[$results, $brief, $failed] = [[], 0, 0];
foreach (seeds($options, $families) as $seed) {
    if (microtime(true) - $started > (float) $options['budget']) {
        break;
    }
    $result = ['seed' => $seed, 'family' => $families[$seed % count($families)], 'description' => ''];
    try {
        $work = $peer('describe', $seed);
        $result['description'] = "$work[operands]  " . preg_replace('/return \[(.*)\];$/', '$1', $work['steps']);
        $result += run_trial($work, $peer, $onGpu ? 0.003 : 0.01);
    } catch (Throwable $error) {
        echo " FAILED  seed $seed  $result[family]  {$error->getMessage()}  $result[description]\n";
        $failed++;
        continue;
    }
    // A CPU driver takes tens of microseconds to wake its threads, which is not what is measured here.
    $counts = $onGpu || $result['theirs'] >= 1e-3;
    $counts ? $results[] = $result : $brief++;
    if (isset($options['verbose'])) {
        echo result_line($result), $counts ? '' : '  (not counted)', "\n";
    }
}

$seconds = round(microtime(true) - $started);
echo "\n", count($results), " works counted, $brief too brief to count, $failed failed, in $seconds s\n";
print_summary($results);
exit($failed || count($results) + $brief === 0 ? 1 : 0);

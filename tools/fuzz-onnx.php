<?php

// Loads and runs damaged ONNX models: fuzz-onnx.php SEED COUNT
// Each must run, or be refused with an exception. Half have changed attributes or inputs, and the others changed bytes.

declare(strict_types=1);

use OpenCL\NDArray;
use OpenCL\OnnxModel;

require __DIR__ . '/../php-tests/onnx/onnx.inc';

/** Larger results are not computed, since a damaged shape may well be valid. */
const MAX_ELEMENTS = 100_000;

/**
 * Gives "ran", "refused", or the message of a fault.
 *
 * @param array<string, mixed> $inputs
 */
function outcome(string $path, array $inputs): string
{
    try {
        foreach (OnnxModel::load($path)->run($inputs) as $output) {
            if ($output instanceof NDArray && $output->size < MAX_ELEMENTS) {
                $output->toBytes();
            }
        }
        return 'ran';
    } catch (OpenCL\Exception | ValueError | TypeError) {
        return 'refused';
    } catch (Error $error) {
        return $error->getMessage();
    }
}

[$seed, $count] = [$argv[1] ?? '1', $argv[2] ?? '5000'];
mt_srand((int) $seed);
$counts = ['ran' => 0, 'refused' => 0, 'faults' => 0];
foreach (cases_in(write_models('mutants', $seed, $count)) as $name => $case) {
    $bytes = file_get_contents($case['path']);
    for ($change = mt_rand(1, 3); $change > 0; $change--) {
        $bytes[mt_rand(0, strlen($bytes) - 1)] = chr(mt_rand(0, 1) ? mt_rand(0, 255) : mt_rand(0, 12));
    }
    file_put_contents("{$case['path']}.damaged", $bytes);
    foreach ([$case['path'], "{$case['path']}.damaged"] as $path) {
        if (getenv('VERBOSE')) {
            echo basename($path), "\n";
        }
        $outcome = outcome($path, array_map(decoded(...), $case['runs'][0][0]));
        if (!isset($counts[$outcome])) {
            echo "$name: $outcome\n";
        }
        $counts[isset($counts[$outcome]) ? $outcome : 'faults']++;
    }
}
echo "{$counts['ran']} ran, {$counts['refused']} were refused, {$counts['faults']} faults\n";
exit($counts['faults'] === 0 && $counts['ran'] > 0 ? 0 : 1);

<?php

// Exported models through OnnxModel: beside onnxruntime on a CPU, and beside eager PyTorch on a GPU. A time runs from
// inputs on the device to outputs on the host. The outputs are first checked against onnxruntime's.
//
//   pip install -r bench/onnx/requirements.txt
//   python3 bench/onnx/export.py FOLDER
//   php bench/onnx.php --folder=FOLDER
//
// For a machine that has only PyTorch and NumPy, bench/onnx/shrink.py makes a small copy of the folder.

declare(strict_types=1);

use OpenCL\Context;
use OpenCL\NDArray;
use OpenCL\OnnxModel;

require __DIR__ . '/lib/measure.php';

const USAGE = <<<'TEXT'
    onnx.php [OPTION...]
      --folder=DIR      what bench/onnx/export.py wrote; by default onnx-models in the temporary folder
      --only=NAME,...   just these models, and those named NAME-something
      --keep-peer       use the peer's times from an earlier run on this device, where there are any
      --profile         print each model's kernels

    TEXT;

/** How far a value may be from onnxruntime's, as a share of its output's largest value. */
const BOUND = 1e-4;
/** A quantized model rounds between its layers, which makes small differences large. */
const QUANTIZED_BOUND = 1e-1;

final class OnnxBench
{
    /** @var array<string, float> each model's time over its peer's */
    public array $ratios = [];
    private readonly bool $onGpu;
    private readonly string $deviceName;
    /** @var resource|null */
    private $peer = null;
    /** @var array<resource> */
    private array $pipes = [];

    public function __construct(private readonly bool $keepsPeer, private readonly bool $profiles)
    {
        $device = Context::default()->device;
        [$this->onGpu, $this->deviceName] = [$device->kind !== 'cpu', $device->name];
    }

    /** Prints the model's row, and tells whether its outputs were right. */
    public function measure(string $folder): bool
    {
        [$name, $inputs, $answers] = [basename($folder), load_values("$folder/inputs"), load_values("$folder/outputs")];
        $model = OnnxModel::load("$folder/model.onnx");
        $error = largest_error($model->run($inputs), $answers);

        $run = function () use ($model, $inputs): void {
            foreach ($model->run($inputs) as $output) {
                $output instanceof NDArray && $output->toBytes();
            }
        };
        settle_on_device($run);
        $run();
        $launched = cl_stats()['kernels_launched'];
        $once = timed($run);
        $launches = cl_stats()['kernels_launched'] - $launched;
        $repeats = max(3, (int) (($this->onGpu ? 0.3 : 1.0) / $once));
        $ours = medians([fn (): float => timed($run)], $repeats, warmUps: 0)[0];

        // Work that has been repeated may take another path than its first run did.
        $error = max($error, largest_error($model->run($inputs), $answers));
        $right = $error <= (str_contains($name, 'quantized') ? QUANTIZED_BOUND : BOUND);
        $theirs = $this->peerTime($folder);
        if ($theirs !== null) {
            $this->ratios[$name] = $ours / $theirs;
        }
        row(
            $name,
            show_time($ours) . ", $launches launches",
            $theirs === null ? '' : ($this->onGpu ? 'PyTorch ' : 'onnxruntime ') . show_time($theirs),
            ($theirs === null ? '' : sprintf('%.2f × the time, ', $ours / $theirs))
                . sprintf('%serror %.1e', $right ? '' : 'WRONG: ', $error),
        );
        foreach ($this->profiles ? Context::default()->profile($run) : [] as $kernel) {
            printf("    %9.3f ms %5d × %s\n", $kernel['seconds'] * 1e3, $kernel['launches'], $kernel['name']);
        }
        return $right;
    }

    /** Null where there is no peer: PyTorch has no forests, for example. */
    private function peerTime(string $folder): ?float
    {
        if ($this->onGpu && !is_file("$folder/torch.json")) {
            return null;
        }
        $kept = read_json("$folder/peer.json");
        if ($this->keepsPeer && isset($kept[$this->deviceName])) {
            return $kept[$this->deviceName];
        }
        $python = getenv('OPENCL_TEST_PYTHON') ?: 'python3';
        $command = [$python, '-B', __DIR__ . '/onnx/time_peer.py', $this->onGpu ? 'cuda' : 'cpu'];
        $this->peer ??= proc_open($command, [['pipe', 'r'], ['pipe', 'w']], $this->pipes)
            ?: throw new RuntimeException("$python does not start. OPENCL_TEST_PYTHON chooses the Python.");
        @fwrite($this->pipes[0], "$folder\n");
        $answer = trim((string) fgets($this->pipes[1])) ?: 'Python has ended';
        if (!is_numeric($answer)) {
            fwrite(STDERR, basename($folder) . ", peer: $answer. OPENCL_TEST_PYTHON chooses the Python.\n");
            return null;
        }
        file_put_contents("$folder/peer.json", json_encode([$this->deviceName => (float) $answer] + $kept));
        return (float) $answer;
    }
}

/** @return array<mixed> empty if there is no such file */
function read_json(string $path): array
{
    return is_file($path) ? json_decode(file_get_contents($path), true, flags: JSON_THROW_ON_ERROR) : [];
}

/** @return array<string, NDArray|array<mixed>> */
function load_values(string $stem): array
{
    return (is_file("$stem.npz") ? NDArray::loadAll("$stem.npz") : []) + read_json("$stem.json");
}

/**
 * The shape, or the nested keys, and then the values in order.
 *
 * @param NDArray|array<mixed> $output
 * @return array{list<int|string>, list<mixed>}
 */
function layout_and_values(NDArray|array $output): array
{
    if ($output instanceof NDArray) {
        return [[$output->dtype->name, ...$output->shape], $output->flatten()->toArray()];
    }
    [$keys, $values] = [[], []];
    array_walk_recursive($output, function (mixed $value, int|string $key) use (&$keys, &$values): void {
        $values[] = $value;
        $keys[] = $key;
    });
    return [$keys, $values];
}

/**
 * The largest difference, as a share of its output's largest value. A wrong label, or a NaN, makes it 1.
 *
 * @param array<string, NDArray|array<mixed>> $outputs
 * @param array<string, NDArray|array<mixed>> $answers
 */
function largest_error(array $outputs, array $answers): float
{
    $largest = 0.0;
    foreach ($answers as $name => $answer) {
        verify(isset($outputs[$name]), "there is no output $name");
        [[$layout, $values], [$wantedLayout, $wanted]] = array_map(layout_and_values(...), [$outputs[$name], $answer]);
        $start = fn (array $layout): string => json_encode(array_slice($layout, 0, 6));
        verify($layout === $wantedLayout, "$name is laid out as {$start($layout)}, not {$start($wantedLayout)}");
        if (!is_float($wanted[0] ?? null)) {
            $largest = max($largest, $values === $wanted ? 0.0 : 1.0);
            continue;
        }
        $scale = max(max($wanted), -min($wanted)) ?: 1.0;
        foreach ($wanted as $i => $value) {
            $error = abs($values[$i] - $value) / $scale;
            $largest = max($largest, is_nan($error) ? 1.0 : $error);
        }
    }
    return $largest;
}

function refuse(string $message): never
{
    fwrite(STDERR, $message);
    exit(2);
}

$options = [];
foreach (array_slice($argv, 1) as $argument) {
    preg_match('/^--(?|(only|folder)=(.+)|(profile|keep-peer)())$/', $argument, $found) || refuse(USAGE);
    $options[$found[1]] = $found[2];
}
ini_set('memory_limit', '-1');

$root = $options['folder'] ?? sys_get_temp_dir() . '/onnx-models';
$known = array_map(fn (string $path): string => basename(dirname($path)), glob("$root/*/model.onnx"));
$known || refuse("There are no models in $root. This makes them: python3 bench/onnx/export.py $root\n");
sort($known);
$names = isset($options['only']) ? [] : $known;
foreach (isset($options['only']) ? explode(',', $options['only']) : [] as $name) {
    $named = array_filter($known, fn (string $model): bool => str_starts_with("$model-", "$name-"));
    array_push($names, ...$named ?: refuse('The models are: ' . implode(', ', $known) . "\n"));
}

$bench = new OnnxBench(isset($options['keep-peer']), isset($options['profile']));
$failed = false;
foreach (array_unique($names) as $name) {
    try {
        $failed = !$bench->measure("$root/$name") || $failed;
    } catch (Throwable $error) {
        row($name, "FAILED: {$error->getMessage()}", '', '');
        $failed = true;
    }
}
if ($ratios = $bench->ratios) {
    row('mean of ' . count($ratios), '', '', sprintf('%.2f × the time', array_sum($ratios) / count($ratios)));
    row('worst: ' . array_search(max($ratios), $ratios, true), '', '', sprintf('%.2f × the time', max($ratios)));
}
exit($failed ? 1 : 0);

<?php

// Three models, with random weights of the real shapes, beside PyTorch and onnxruntime. A time runs from
// inputs on the device to a result on the host. Each result is first checked against PyTorch's.

declare(strict_types=1);

use OpenCL\Context;
use OpenCL\DType;
use OpenCL\NDArray;

require __DIR__ . '/lib/measure.php';
require __DIR__ . '/models/minilm.php';
require __DIR__ . '/../examples/models/Gpt2.php';
require __DIR__ . '/../examples/models/ResNet.php';

const USAGE = <<<'TEXT'
    models.php [OPTION...]
      --only=NAME,...   just these rows, or all of minilm or resnet
      --onnx=PATH       all-MiniLM-L6-v2 as ONNX, to time onnxruntime on the CPU too
      --profile         print each row's kernels

    TEXT;

/** Each row's label, model, size and type. */
const ROWS = [
    'minilm-1x13' => ['MiniLM, 1 × 13 tokens', 'minilm', [1, 13], DType::Float32],
    'minilm-32x32' => ['MiniLM, 32 × 32 tokens', 'minilm', [32, 32], DType::Float32],
    'minilm-256x128' => ['MiniLM, 256 × 128 tokens', 'minilm', [256, 128], DType::Float32],
    'minilm-256x128-half' => ['MiniLM, 256 × 128 tokens in Float16', 'minilm', [256, 128], DType::Float16],
    'resnet-1' => ['ResNet-18, 1 image', 'resnet', [1], DType::Float32],
    'resnet-32' => ['ResNet-18, 32 images', 'resnet', [32], DType::Float32],
    'gpt2' => ['distilgpt2, 64 tokens after a prompt of 8', 'gpt2', [8, 64], DType::Float32],
    'start' => ['MiniLM, a second process to its first result', 'minilm', [1, 13], DType::Float32],
];
/** A CPU runs these only when they are named. */
const LARGE_ROWS = ['minilm-256x128', 'minilm-256x128-half'];

final class ModelBench
{
    private readonly string $folder;
    private readonly string $python;
    /** @var resource */
    private $peer;
    /** @var array<resource> */
    private array $pipes = [];

    public function __construct(
        private readonly bool $onGpu,
        private readonly string $onnx,
        private readonly bool $profiles,
    ) {
        mkdir($this->folder = sys_get_temp_dir() . '/opencl-models-' . bin2hex(random_bytes(6)), 0700);
        $this->python = getenv('OPENCL_TEST_PYTHON') ?: 'python3';
        $command = [$this->python, '-B', __DIR__ . '/models/server.py', $onGpu ? 'cuda' : 'cpu', $this->folder, $onnx];
        $this->peer = proc_open($command, [['pipe', 'r'], ['pipe', 'w']], $this->pipes);
    }

    public function __destruct()
    {
        proc_close($this->peer);
        array_map(unlink(...), glob("$this->folder/*"));
        rmdir($this->folder);
    }

    /** Calls a method of the Server in server.py. */
    public function ask(mixed ...$request): mixed
    {
        @fwrite($this->pipes[0], json_encode($request) . "\n");
        $answer = json_decode((string) fgets($this->pipes[1]), true) ?? ['error' => 'Python has ended'];
        return isset($answer['error']) ? throw new RuntimeException("peer: $answer[error]") : $answer['result'];
    }

    /** @param list<int> $size */
    public function measure(string $label, string $model, array $size, DType $dtype): void
    {
        $config = $this->ask('prepare', $model, $size, strtolower($dtype->name));
        $case = NDArray::loadAll("$this->folder/case.npz");
        $work = self::work($model, $config, NDArray::loadAll("$this->folder/$model.safetensors"), $dtype, $case);

        $bound = $model === 'gpt2' ? 0 : ($dtype === DType::Float16 ? 2e-2 : 1e-4);
        $flat = fn (array $rows): array => array_merge(...$rows);
        [$result, $answer] = [$work(), $case['answer']->toArray()];
        [$result, $answer] = $model === 'gpt2' ? [$result, $answer] : [$flat($result->toArray()), $flat($answer)];
        $allowed = $bound * max(array_map(abs(...), $answer));
        $agree = array_filter(array_map(fn ($ours, $theirs) => abs($ours - $theirs) <= $allowed, $result, $answer));
        verify(count($agree) === count($answer), count($answer) - count($agree) . " values are not PyTorch's");

        $run = $model === 'gpt2' ? $work : fn (): string => $work()->toBytes();
        settle_on_device($run);
        $this->settle();
        $launched = cl_stats()['kernels_launched'];
        $once = timed($run);
        $launches = cl_stats()['kernels_launched'] - $launched;
        $budget = $this->onGpu ? 0.3 : 1.5;
        $ours = medians([fn (): float => timed($run)], max(3, (int) ($budget / $once)), warmUps: 0)[0];

        $tokens = $model === 'gpt2' ? $size[1] : null;
        $show = fn (float $time): string => $tokens ? round($tokens / $time) . ' tokens/s' : show_time($time);
        $times = [];
        foreach ($this->peers($model) as $peer) {
            try {
                $times[$peer] = $this->ask('time', $peer, $budget);
            } catch (RuntimeException $error) {
                fwrite(STDERR, "$label, $peer: {$error->getMessage()}\n");
            }
        }
        row(
            $label,
            $show($ours) . ', ' . ($tokens ? round($launches / $tokens) . ' launches each' : "$launches launches"),
            implode('; ', array_map(fn ($peer, $time) => "$peer {$show($time)}", array_keys($times), $times)),
            implode('; ', array_map(fn ($time) => sprintf('%.2f ×', $ours / $time), $times)) . ' the time',
        );
        foreach ($this->profiles ? Context::default()->profile($run) : [] as $kernel) {
            printf("    %9.3f ms %5d × %s\n", $kernel['seconds'] * 1e3, $kernel['launches'], $kernel['name']);
        }
    }

    /** @param list<int> $size */
    public function measureStart(string $label, string $model, array $size): void
    {
        $config = json_encode($this->ask('prepare', $model, $size, 'float32'));
        $extension = getenv('OPENCL_TEST_EXTENSION');
        $php = [PHP_BINARY, ...$extension ? ['-n', '-d', "extension=$extension"] : []];
        $commands = [[...$php, __DIR__ . '/models/first_result.php', $config, "$this->folder/$model.safetensors"]];
        if ($this->onnx) {
            $commands[] = [$this->python, '-B', __DIR__ . '/models/first_result.py', $this->onnx];
        }
        $start = fn (array $command): Closure => fn (): float => timed(
            fn (): int => proc_close(proc_open($command, [], $pipes)),
            fn (int $status): bool => $status === 0,
        );
        $this->settle();
        $times = medians(array_map($start, $commands), $this->onGpu ? 1 : 5);
        $this->onnx
            ? row_time_ratio($label, $times[0], 'onnxruntime', $times[1])
            : row($label, show_time($times[0]), '', '');
    }

    /**
     * @param array<string, mixed> $config
     * @param array<string, NDArray> $weights
     * @param array<string, NDArray> $case
     * @return Closure(): (NDArray|list<int>)
     */
    private static function work(string $model, array $config, array $weights, DType $dtype, array $case): Closure
    {
        if ($model === 'minilm') {
            $embed = minilm($config, $weights, $dtype);
            return fn (): NDArray => $embed($case['ids'], $case['mask']);
        }
        if ($model === 'resnet') {
            $resnet = new Models\ResNet($config, $weights);
            return fn (): NDArray => $resnet->forward($case['images']);
        }
        [$gpt, $prompt] = [new Models\Gpt2($config, $weights), $case['prompt']->toArray()];
        return fn (): array => [...$gpt->generate($prompt, count($case['answer']))];
    }

    /** @return list<string> */
    private function peers(string $model): array
    {
        return match (true) {
            $model === 'minilm' && $this->onGpu => ['PyTorch', 'as a CUDA graph'],
            $model === 'minilm' && $this->onnx !== '' => ['onnxruntime', 'PyTorch'],
            default => ['PyTorch'],
        };
    }

    /** The threads of OpenMP go on spinning for a while, on the cores that are timed next. */
    private function settle(): void
    {
        usleep($this->onGpu ? 0 : 300_000);
    }
}

function refuse(string $message): never
{
    fwrite(STDERR, $message);
    exit(2);
}

$options = [];
foreach (array_slice($argv, 1) as $argument) {
    preg_match('/^--(?|(only|onnx)=(.+)|(profile)())$/', $argument, $found) || refuse(USAGE);
    $options[$found[1]] = $found[2];
}

$device = Context::default()->device;
$usual = array_diff(array_keys(ROWS), $device->kind === 'cpu' ? LARGE_ROWS : []);
$names = isset($options['only']) ? [] : $usual;
foreach (isset($options['only']) ? explode(',', $options['only']) : [] as $name) {
    $named = isset(ROWS[$name]) ? [$name] : array_filter($usual, fn ($row) => str_starts_with($row, "$name-"));
    array_push($names, ...$named ?: refuse('The rows are: ' . implode(', ', array_keys(ROWS)) . "\n"));
}

$bench = new ModelBench($device->kind !== 'cpu', $options['onnx'] ?? '', isset($options['profile']));
try {
    fwrite(STDERR, "$device->name beside {$bench->ask('about')}, with random weights\n");
} catch (RuntimeException) {
    refuse("models.php needs PyTorch and NumPy. OPENCL_TEST_PYTHON chooses the Python.\n");
}
$failed = false;
foreach ($names as $name) {
    try {
        $name === 'start' ? $bench->measureStart(...array_slice(ROWS[$name], 0, 3)) : $bench->measure(...ROWS[$name]);
    } catch (Throwable $error) {
        row(ROWS[$name][0], "FAILED: {$error->getMessage()}", '', '');
        $failed = true;
    }
}
exit($failed ? 1 : 0);

<?php

// Greedy tokens a second from a model of Llama 3.2 1B's shape, with random BFloat16 weights, beside transformers.
// Each side's figure is its best of three replies, and includes reading the prompt.

declare(strict_types=1);

use OpenCL\Context;
use OpenCL\DType;
use OpenCL\ML\Decoder\Writer;
use OpenCL\ML\Hub\ModelFiles;

require __DIR__ . '/lib/measure.php';
require __DIR__ . '/../packages/ml/autoload.php';

$device = Context::default()->device;
mkdir($folder = sys_get_temp_dir() . '/opencl-chat-' . bin2hex(random_bytes(6)), 0700);
register_shutdown_function(fn (): bool => array_map(unlink(...), glob("$folder/*")) && rmdir($folder));

$python = getenv('OPENCL_TEST_PYTHON') ?: 'python3';
// A long prompt would take a processor minutes.
$deviceAndLengths = $device?->kind === 'gpu' ? ['cuda', '32', '4096'] : ['cpu', '32'];
$command = [$python, __DIR__ . '/models/chat.py', $folder, ...$deviceAndLengths];
$answer = shell_exec(implode(' ', array_map(escapeshellarg(...), $command)));
$replies = json_decode((string) $answer, true) ?? throw new RuntimeException('This needs PyTorch and transformers');

echo $device->name ?? 'The host', "\n";
foreach (['default' => null, 'BFloat16' => DType::BFloat16] as $type => $dtype) {
    foreach ($replies as $peer) {
        $seconds = [];
        for ($turn = 0; $turn < 3; $turn++) {
            // A new writer has an empty cache.
            $writer = Writer::load(ModelFiles::open($folder), $dtype);
            $start = hrtime(true);
            $count = iterator_count($writer->write($peer['prompt'], $peer['tokens']));
            $seconds[] = (hrtime(true) - $start) / 1e9;
        }
        $ours = $count / min($seconds);
        $theirs = $peer['tokens'] / $peer['seconds'];
        row(
            sprintf('chat, %s, after %d tokens', $type, count($peer['prompt'])),
            sprintf('%.0f tokens/s; the first reply took %.1f s', $ours, $seconds[0]),
            sprintf('transformers %.0f tokens/s', $theirs),
            sprintf('%.2f ×', $ours / $theirs),
        );
    }
}

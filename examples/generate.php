<?php

// Continues a text with distilgpt2, always with the likeliest token: generate.php PROMPT [TOKENS [MODEL]]
// MODEL is a folder, or a name on Hugging Face.

declare(strict_types=1);

use Models\Gpt2;
use OpenCL\ML\Decoder\TextStream;
use OpenCL\ML\Hub\ModelFiles;
use OpenCL\Tokenizer;

require __DIR__ . '/lib/command.php';
require __DIR__ . '/models/Gpt2.php';

in_array($argc, [2, 3, 4]) || throw new RuntimeException('Usage: generate.php PROMPT [TOKENS [MODEL]]');
[, $prompt, $count, $model] = $argv + [2 => '40', 'distilbert/distilgpt2'];
$count = filter_var($count, FILTER_VALIDATE_INT, ['options' => ['min_range' => 1]])
    ?: throw new RuntimeException("TOKENS must be a whole number from 1 on, \"$count\" given");

$tokenizer = Tokenizer::load(ModelFiles::open($model)->path('tokenizer.json'));
$ids = Gpt2::load($model)->generate($tokenizer->encode($prompt), $count);
echo $prompt;
foreach ((new TextStream($tokenizer->decode(...)))->pieces($ids) as $piece) {
    echo $piece;
}
echo "\n";

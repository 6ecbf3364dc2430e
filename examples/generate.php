<?php

// Continues a text with distilgpt2, always with the likeliest token: generate.php PROMPT [TOKENS [MODEL]]
// MODEL is a folder, or a name on Hugging Face.

declare(strict_types=1);

use Models\BytePairs;
use Models\Gpt2;

require __DIR__ . '/lib/command.php';
require __DIR__ . '/models/BytePairs.php';
require __DIR__ . '/models/Gpt2.php';

in_array($argc, [2, 3, 4]) || throw new RuntimeException('Usage: generate.php PROMPT [TOKENS [MODEL]]');
[, $prompt, $count, $model] = $argv + [2 => '40', 'distilbert/distilgpt2'];
$count = filter_var($count, FILTER_VALIDATE_INT, ['options' => ['min_range' => 1]])
    ?: throw new RuntimeException("TOKENS must be a whole number from 1 on, \"$count\" given");

[$gpt, $tokenizer] = [Gpt2::load($model), BytePairs::load($model)];
echo $prompt;
foreach ($gpt->generate($tokenizer->encode($prompt), $count) as $id) {
    echo $tokenizer->decode([$id]);
}
echo "\n";

<?php

// Chats with a model, which answers each line of the standard input: chat.php [MODEL]
// MODEL is a folder, or a name on Hugging Face.

declare(strict_types=1);

use OpenCL\ML\Chat;

require __DIR__ . '/lib/command.php';
require __DIR__ . '/../packages/ml/autoload.php';

$argc <= 2 || throw new RuntimeException('Usage: chat.php [MODEL]');
$chat = Chat::load($argv[1] ?? 'HuggingFaceTB/SmolLM2-135M-Instruct');
$prompt = stream_isatty(STDIN) ? '> ' : '';
$messages = [];

echo $prompt;
while (($line = fgets(STDIN)) !== false) {
    $messages[] = ['role' => 'user', 'content' => trim($line)];
    $reply = '';
    foreach ($chat->stream($messages) as $piece) {
        echo $piece;
        $reply .= $piece;
    }
    $messages[] = ['role' => 'assistant', 'content' => $reply];
    echo "\n", $prompt;
}

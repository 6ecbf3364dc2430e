<?php

// Indexes the text and Markdown files of a folder, for ask.php and page.php.
// A later run embeds only what has changed.
// MODEL is a folder, or a name on Hugging Face. The e5 models do best with the prefixes "passage: " and "query: ".

declare(strict_types=1);

use Search\Passage;
use Search\SearchIndex;

require __DIR__ . '/../lib/command.php';
require __DIR__ . '/SearchIndex.php';

const USAGE = 'Usage: index.php FOLDER INDEX [MODEL [PASSAGE_PREFIX QUESTION_PREFIX]]';
const MODEL = 'sentence-transformers/all-MiniLM-L6-v2';
const RERANKER = 'cross-encoder/ms-marco-MiniLM-L6-v2';
const BAR_WIDTH = 40;

extension_loaded('mbstring') || throw new RuntimeException('This example needs the mbstring extension (php-mbstring).');
in_array($argc, [3, 4, 6]) || throw new RuntimeException(USAGE);
[, $folder, $path, $model, $passagePrefix, $questionPrefix] = $argv + [3 => MODEL, '', ''];
is_writable(dirname($path)) || throw new RuntimeException('Cannot write to the folder ' . dirname($path));

$total = iterator_count(Passage::allIn($folder))
    ?: throw new RuntimeException("$folder has no .txt, .md or .markdown file with text in it");
$progress = function (int $more) use ($total): void {
    static $done = 0;
    $done += $more;
    $bar = str_pad(str_repeat('#', intdiv(BAR_WIDTH * $done, $total)), BAR_WIDTH, '.');
    fwrite(STDERR, "\r[$bar] $done of $total passages" . ($done === $total ? "\n" : ''));
};

// The default reranker reads only English, so it goes with the default model alone.
$reranker = getenv('RERANKER') ?: ($model === MODEL ? RERANKER : null);
$settings = [
    'model' => is_dir($model) ? realpath($model) : $model,
    'reranker' => $reranker !== null && is_dir($reranker) ? realpath($reranker) : $reranker,
    'passage_prefix' => $passagePrefix,
    'question_prefix' => $questionPrefix,
];

fwrite(STDERR, "Loading $model\n");
$embedded = SearchIndex::update($path, Passage::allIn($folder), $settings, $progress);
echo "Wrote $path, and embedded $embedded of its $total passages\n";

<?php

// Indexes the text and Markdown files of a folder, for ask.php and page.php.
// MODEL is a folder, or a name on Hugging Face. The e5 models do best with the prefixes "passage: " and "query: ".

declare(strict_types=1);

use Search\Passage;
use Search\SearchIndex;

require __DIR__ . '/../lib/command.php';
require __DIR__ . '/SearchIndex.php';

const USAGE = 'Usage: index.php FOLDER INDEX.safetensors [MODEL [PASSAGE_PREFIX QUESTION_PREFIX]]';
const BAR_WIDTH = 40;

extension_loaded('mbstring') || throw new RuntimeException('This example needs the mbstring extension (php-mbstring).');
in_array($argc, [3, 4, 6]) && str_ends_with($argv[2], '.safetensors') || throw new RuntimeException(USAGE);
[, $folder, $path, $model, $passagePrefix, $questionPrefix] = $argv
    + [3 => 'sentence-transformers/all-MiniLM-L6-v2', '', ''];
is_writable(dirname($path)) || throw new RuntimeException('Cannot write to the folder ' . dirname($path));

$total = iterator_count(Passage::allIn($folder))
    ?: throw new RuntimeException("$folder has no .txt, .md or .markdown file with text in it");
$progress = function (int $more) use ($total): void {
    static $done = 0;
    $done += $more;
    $bar = str_pad(str_repeat('#', intdiv(BAR_WIDTH * $done, $total)), BAR_WIDTH, '.');
    fwrite(STDERR, "\r[$bar] $done of $total passages" . ($done === $total ? "\n" : ''));
};

fwrite(STDERR, "Loading $model\n");
SearchIndex::build(Passage::allIn($folder), $model, $passagePrefix, $questionPrefix, $progress)->save($path);
echo "Wrote $path\n";

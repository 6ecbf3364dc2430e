<?php

// Learns to tell which of several files a text is from, and tests that on every fifth text: topics.php FILE FILE...
// A line with only % parts the texts of a file. Try computers, food, law and sports in /usr/share/games/fortunes, from
// Debian's package fortunes, whose maintainers sorted them by topic. This downloads a model of 91 MB.

declare(strict_types=1);

use OpenCL\ML\Embedder;
use OpenCL\ML\MlpClassifier;

require __DIR__ . '/../packages/ml/autoload.php';
require __DIR__ . '/lib/command.php';

const MOST_TEXTS = 200;

count($argv) >= 3 || throw new RuntimeException('Usage: topics.php FILE FILE...');
[$texts, $topics] = [[], []];
foreach (array_slice($argv, 1) as $path) {
    $contents = @file_get_contents($path) ?: throw new RuntimeException("Cannot read any text from $path");
    $found = array_filter(array_map(trim(...), preg_split('/^%\r?$/m', $contents)));
    foreach (array_slice($found, 0, MOST_TEXTS) as $text) {
        $texts[] = $text;
        $topics[] = basename($path);
    }
}
$isTested = fn (int $row): bool => $row % 5 === 0;
$tested = array_filter($topics, $isTested, ARRAY_FILTER_USE_KEY);
$trained = array_diff_key($topics, $tested);

$embedder = Embedder::load('sentence-transformers/all-MiniLM-L6-v2');
$vectors = $embedder->embed($texts);
$model = (new MlpClassifier(seed: 1))->fit($vectors[array_keys($trained)], $trained);

$predicted = $model->predict($vectors[array_keys($tested)]);
$right = array_intersect_assoc($predicted, array_values($tested));
printf("%.1f%% of %d held-out texts are right\n", 100 * count($right) / count($tested), count($tested));

$news = ['The judge dismissed the appeal.', 'Fry the onions in butter.', 'My program will not compile.'];
foreach ($model->proba($embedder->embed($news)) as $row => $chances) {
    printf("%-32s %s (%.0f%%)\n", $news[$row], array_key_first($chances), 100 * reset($chances));
}

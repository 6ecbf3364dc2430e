<?php

// Names what a picture shows, with ResNet-18: classify.php IMAGE [MODEL [LABELS]]
// MODEL and LABELS are folders, or names on Hugging Face. timm's models do not name ImageNet's classes, so the names
// come from the config.json of LABELS.

declare(strict_types=1);

use Models\Hub;
use Models\ResNet;

require __DIR__ . '/lib/command.php';
require __DIR__ . '/models/ResNet.php';

extension_loaded('gd') || throw new RuntimeException('This example needs the gd extension (php-gd).');
in_array($argc, [2, 3, 4]) || throw new RuntimeException('Usage: classify.php IMAGE [MODEL [LABELS]]');
[, $path, $model, $labels] = $argv + [2 => 'timm/resnet18.a1_in1k', 'microsoft/resnet-50'];

$bytes = is_file($path) ? file_get_contents($path) : throw new RuntimeException("$path is not a file");
$image = @imagecreatefromstring($bytes) ?: throw new RuntimeException("$path is not a picture that GD can read");
$names = Hub::json(Hub::folder($labels, ['config.json']) . '/config.json')['id2label']
    ?? throw new RuntimeException("The config.json of $labels has no id2label");

[$chances, $classes] = ResNet::load($model)->classify($image)->topk(5);
foreach (array_combine($classes->toArray(), $chances->toArray()) as $class => $chance) {
    printf("%5.1f%%  %s\n", 100 * $chance, $names[$class] ?? "class $class");
}

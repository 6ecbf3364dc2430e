<?php

// Names what a picture shows, with ResNet-18: classify.php IMAGE [MODEL [LABELS]]
// MODEL and LABELS are folders, or names on Hugging Face. timm's models do not name ImageNet's classes, so the names
// come from the config.json of LABELS.

declare(strict_types=1);

use Models\ResNet;
use OpenCL\ML\Hub\ModelFiles;

require __DIR__ . '/lib/command.php';
require __DIR__ . '/lib/picture.php';
require __DIR__ . '/models/ResNet.php';

in_array($argc, [2, 3, 4]) || throw new RuntimeException('Usage: classify.php IMAGE [MODEL [LABELS]]');
[, $path, $model, $labels] = $argv + [2 => 'timm/resnet18.a1_in1k', 'microsoft/resnet-50'];

$image = read_picture($path);
$names = ModelFiles::open($labels)->json('config.json')['id2label']
    ?? throw new RuntimeException("The config.json of $labels has no id2label");

[$chances, $classes] = ResNet::load($model)->classify($image)->topk(5);
foreach (array_combine($classes->toArray(), $chances->toArray()) as $class => $chance) {
    printf("%5.1f%%  %s\n", 100 * $chance, $names[$class] ?? "class $class");
}

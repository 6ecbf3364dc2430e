<?php

// Prints docs/onnx.md with its last section written anew. `./dev docs` runs it with the extension.

declare(strict_types=1);

const MARK = '<!-- `./dev docs` writes the rest of this page. -->';

/** @return array<string, string> What the test of the onnx package's cases expects, by its labels. */
function case_counts(): array
{
    $test = file_get_contents(__DIR__ . '/../php-tests/onnx/standard.phpt');
    preg_match_all('/^([a-z ]+): (\d+)$/m', $test, $lines);
    return array_combine($lines[1], array_map(fn (string $count): string => number_format((int) $count), $lines[2]));
}

$start = strstr(file_get_contents(__DIR__ . '/../docs/onnx.md'), MARK, before_needle: true)
    ?: throw new RuntimeException('docs/onnx.md lacks the line ' . MARK);
$counts = case_counts();
$names = array_map(fn (string $name): string => "`$name`", OpenCL\OnnxModel::operators());

echo $start, MARK, "\n\n", <<<TEXT
    | cases of the `onnx` package | all | passed |
    | --- | --- | --- |
    | of any types | {$counts['all']} | {$counts['passed']} |
    | of the types that `NDArray` has | {$counts['with our types']} | {$counts['passed with our types']} |

    TEXT;
echo "\n", wordwrap('`OnnxModel::operators()` lists these ' . count($names) . ': ' . implode(', ', $names), 120), ".\n";

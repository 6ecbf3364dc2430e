<?php

// Checks the gradients of random programs: check-gradients.php SEED COUNT [torch]
// The answer comes from finite differences, or from PyTorch in the Python that OPENCL_TEST_PYTHON names. Half of the
// programs for PyTorch have ties.

declare(strict_types=1);

use OpenCL\NDArray;

use function OpenCL\grad;

require __DIR__ . '/../php-tests/gradients/programs.inc';

[$firstSeed, $count] = [(int) ($argv[1] ?? 1), (int) ($argv[2] ?? 1000)];
if (($argv[3] ?? '') !== 'torch') {
    check_by_differences($firstSeed, $count);
    exit;
}

$command = [getenv('OPENCL_TEST_PYTHON') ?: 'python3', '-B', __DIR__ . '/../php-tests/gradients/twins.py'];
$python = proc_open($command, [['pipe', 'r']], $pipes);
$encode = fn (NDArray $array): array => [$array->dtype->name, $array->shape, base64_encode($array->toBytes())];
for ($seed = $firstSeed; $seed < $firstSeed + $count; $seed++) {
    $program = new RandomProgram($seed, hasTies: $seed % 2 === 1);
    $line = json_encode([
        'label' => "seed $seed: $program",
        'steps' => $program->steps,
        'isSecondOrder' => $program->isSecondOrder,
        'hasTies' => $program->hasTies,
        'inputs' => array_map($encode, $program->inputs),
        'constants' => array_map($encode, $program->constants),
        'gradients' => array_map($encode, grad($program)($program->inputs)),
    ], JSON_THROW_ON_ERROR);
    fwrite($pipes[0], "$line\n");
}
fclose($pipes[0]);
exit(proc_close($python));

<?php

// Runs random cases of the Array API standard and its additions against NumPy: check-standard.php SEED COUNT [FAMILY]
// COUNT is for each family. FAMILY may also be one function, as in linalg.qr. A wrong case prints the arguments that
// repeat it. php -d opencl.array_kernels=gpu checks the GPU's kernels on any device.
// It needs a python3 that has NumPy 2, or the copy that ./dev test installs: PYTHONPATH=target/python.

declare(strict_types=1);

require __DIR__ . '/../php-tests/standard/standard.inc';

echo OpenCL\Context::default()->device->name ?? 'no device', "\n";
exit(check_standard(...array_slice($argv, 1) + ['0', '100']) ? 0 : 1);

<?php

// Runs random products and convolutions of every type against NumPy's float64: check-products.php SEED COUNT [LARGEST]
// It needs a python3 that has NumPy 2, or the copy that ./dev test installs: PYTHONPATH=target/python.

declare(strict_types=1);

use OpenCL\DType;

require __DIR__ . '/../php-tests/arrays/products.inc';

ini_set('memory_limit', '-1');
[$seed, $count, $largest] = array_map(intval(...), array_slice($argv, 1)) + [0, 100, 1100];
$floats = [DType::Float32, DType::Float32, DType::Float16, DType::Float64];
$others = [DType::BFloat16, DType::Int8, DType::UInt8, DType::Int16, DType::Int32, DType::Int64];
echo OpenCL\Context::default()->device->name ?? 'no device', ': ';
$cases = random_product_cases($seed, $count, [...$floats, ...$others], $largest)
    + random_convolution_cases($seed, intdiv($count, 2), [...$floats, DType::Int32]);
exit(compare_products($cases) ? 0 : 1);

--TEST--
Products and convolutions of awkward sizes, layouts and types are NumPy's, in GPU-shaped kernels
--INI--
opencl.array_backend=device
opencl.array_kernels=gpu
--FILE--
<?php
use OpenCL\{Context, DType, NDArray, NN};
require __DIR__ . '/products.inc';
$dtypes = [DType::Float32, DType::Float16, DType::BFloat16, DType::Int8, DType::Int64];
$dtypes = [...$dtypes, DType::Float64];
compare_products(tile_cases() + convolution_cases() + random_product_cases(1, 8, $dtypes));
compare_products(random_convolution_cases(1, 5, [DType::Float32, DType::Float16]));
?>
--EXPECT--
all right
all right

--TEST--
No join, layer or draw changes a value in silence
--FILE--
<?php
use OpenCL\{DType, NDArray, NN};
require __DIR__ . '/../arrays/arrays.inc';
$f = NDArray::from(...);
check('keys that happen to be in order', $f([array_count_values([1, 1, 0]), array_count_values([0, 1, 1])])->toArray(), [[2, 1], [2, 1]]);
$table = $f([[2, 1.5], [null, 2.5], [0, 4.0]]);
check('groups from a table', $table['::2, 1']->sumBy($table['::2, 0'])->toArray(), [4.0, 0.0, 1.5]);
check_failure('a NULL among them', fn () => $table[':, 1']->medianBy($table[':, 0']), 'must hold whole numbers, NaN given');
check_failure('null for a number', fn () => $table->with(0, null), 'null given');
$pages = array_reduce([[], [], [1234567890123456789]], fn ($all, $page) => NDArray::concat([$all, $f($page)]), $f([]));
check('empty pages of IDs', $pages->toArray(), [1234567890123456789]);
[$large, $weights] = [$f([[131072, 2]], DType::Float32), $f([[2 ** -10, 1]], DType::Float16)];
$image = NN::conv2d($large->reshape([1, 1, 2]), $weights->reshape([1, 1, 1, 2]));
check('an input past Float16', [NN::linear($large, $weights)->item(), $image->item(), $image->dtype], [130.0, 130.0, DType::Float16]);
$huge = NDArray::full([1, 12, 12], 2.0 ** 127, DType::Float32);
check('an average of large values', [NN::avgPool2d($huge, 2)->min()->item(), NN::avgPool2d($huge, 12)->item()], [2.0 ** 127, 2.0 ** 127]);
$angle = 2 ** -12;
$cosine = $f([[3, 0]], DType::Float32)->cdist($f([[7, 0], [1, $angle]], DType::Float32), 'cosine')->toArray()[0];
check('near directions', [$cosine[0], abs($cosine[1] / ($angle ** 2 / 2) - 1) < 1e-5], [0.0, true]);
?>
--EXPECT--
keys that happen to be in order: ok
groups from a table: ok
a NULL among them: ok
null for a number: ok
empty pages of IDs: ok
an input past Float16: ok
an average of large values: ok
near directions: ok

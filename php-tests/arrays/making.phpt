--TEST--
Ranges, constants and text
--FILE--
<?php
use OpenCL\{Context, DType, NDArray};
require __DIR__ . '/arrays.inc';
$expected = json_decode(numpy("import json; np.seterr(all=\"ignore\"); print(json.dumps([np.asarray(a).tolist() for a in [
    np.arange(5), np.arange(7, -3, -4), np.arange(3, 3), np.arange(0, 2, 0.25), np.linspace(-1, 1, 9), np.linspace(0, 4, 4, False),
    np.linspace(2, 3, 1), np.eye(2, 4, 1), np.full((2, 1), 7), np.ones(()), np.clip([1, 5, 9], 2, 7), np.round([0.5, 1.5, -2.5]),
    np.array([7, -7, 7]) // [2, 2, 0], np.array([7, -7, 7]) % [-2, 2, 0], np.array([-1, 5]) < np.array([2**63, 3], \"uint64\"),
    abs(np.array([-32768, -3], \"int16\")).astype(\"int32\"),
]]))"));
check("as NumPy", array_map(fn ($a) => $a->toArray(), [
    NDArray::arange(5), NDArray::arange(7, -3, -4), NDArray::arange(3, 3), NDArray::arange(0, 2, 0.25),
    NDArray::linspace(-1, 1, 9), NDArray::linspace(0, 4, 4, false), NDArray::linspace(2, 3, 1), NDArray::eye(2, 4, 1),
    NDArray::full([2, 1], 7), NDArray::ones([]), NDArray::from([1, 5, 9])->clip(2, 7), NDArray::from([0.5, 1.5, -2.5])->round(),
    NDArray::from([7, -7, 7])->floorDiv([2, 2, 0]), NDArray::from([7, -7, 7]) % [-2, 2, 0],
    NDArray::from([-1, 5])->lt(NDArray::from([PHP_INT_MIN, 3], DType::UInt64)),
    NDArray::from([-32768, -3], DType::Int16)->abs()->astype(DType::Int32),
]), $expected);
echo NDArray::from([[1.5, -20], [0.1, NAN]]), "\n", NDArray::arange(2000)->reshape([40, 50]), "\n";
echo NDArray::from([true]), " ", NDArray::full([], 3), " ", NDArray::zeros([0]), "\n";
?>
--EXPECT--
as NumPy: ok
[[  1.5 -20. ]
 [  0.1 nan  ]]
[[   0    1    2 ...   47   48   49]
 [  50   51   52 ...   97   98   99]
 [ 100  101  102 ...  147  148  149]
 ...
 [1850 1851 1852 ... 1897 1898 1899]
 [1900 1901 1902 ... 1947 1948 1949]
 [1950 1951 1952 ... 1997 1998 1999]]
[true] 3 []

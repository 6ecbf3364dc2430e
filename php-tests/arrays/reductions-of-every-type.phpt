--TEST--
min and max start from the right end of every real type
--FILE--
<?php
use OpenCL\{Context, DType, NDArray};
require __DIR__ . '/arrays.inc';
$wrong = [];
foreach (DType::cases() as $dtype) {
    if ($dtype->name[0] !== "C") {
        $ends = $dtype === DType::Bool ? [1, 1] : [5, 7];
        $negative = preg_match("/^Int|Float/", $dtype->name);
        $least = NDArray::from($ends, $dtype)->min()->item();
        $most = NDArray::from($negative ? [-7, -5] : [0, 0], $dtype)->max()->item();
        $wrong[$dtype->name] = $least != $ends[0] || $most != ($negative ? -5 : 0);
    }
}
check("wrong types", array_keys(array_filter($wrong)), []);
?>
--EXPECT--
wrong types: ok

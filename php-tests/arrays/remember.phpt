--TEST--
remember() keeps arrays within opencl.persistent_memory, least recently used first out
--INI--
opencl.persistent_memory=10K
--FILE--
<?php
use OpenCL\{Context, DType, NDArray};
require __DIR__ . '/arrays.inc';
[$gpu, $made] = [Context::default(), ""];
$get = function (string $key, int $size = 1024) use ($gpu, &$made) {
    return $gpu->remember($key, function () use ($key, $size, &$made) {
        $made .= $key;
        return NDArray::full([$size], ord($key), DType::Int32);
    })[-1]->item();
};
check("values", array_map($get, str_split("abacab")), [97, 98, 97, 99, 97, 98]);
check("made", $made, "abcb");
check("too large to keep, and it evicts nothing", [$get("h", 5000), $get("h", 5000), $get("a"), $made], [104, 104, 97, "abcbhh"]);
check("forget", [$gpu->forget("a"), $gpu->forget("a"), $get("a"), $made], [true, false, 97, "abcbhha"]);
show_failure(fn () => $gpu->remember("x", fn () => [1]));
show_failure(fn () => $gpu->remember("x", fn () => throw new LogicException("no data")));
show_failure(fn () => $gpu->remember("x", fn () => NDArray::ones([1], context: new Context())));
check("a bad limit", ini_set("opencl.persistent_memory", "lots"), false);
?>
--EXPECT--
values: ok
made: ok
too large to keep, and it evicts nothing: ok
forget: ok
TypeError: OpenCL\Context::remember(): Argument #2 ($make) returns an array whose [0] must be of type OpenCL\NDArray, int given
LogicException: no data
ValueError: OpenCL\Context::remember(): Argument #2 ($make) returns a value that must be an array of this context
a bad limit: ok

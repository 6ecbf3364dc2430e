--TEST--
Casts, dumps, JSON, serialize() and clone give the values
--FILE--
<?php
use OpenCL\{Context, DType, NDArray};
require __DIR__ . '/../arrays/arrays.inc';
$a = NDArray::from([[1.5, 2], [3, 4]]);
check('casts', [(float) $a->sum(), (int) $a->sum(), (int) $a['0:1, 1'], sprintf('%.1f %d', $a->max(), $a->argmax())], [10.5, 10, 2, '4.0 3']);
check('UInt64', (float) NDArray::from([-1], DType::UInt64), 2.0 ** 64);
check('one number compares', [$a->sum() > 10, $a->min() <=> $a->max(), $a->max() == '4', NDArray::full([], 0.1) == 0.1, NDArray::full([], NAN) >= 0], [true, -1, true, true, false]);
check('numeric strings', [($a[0] * '2')->toArray(), ('1e1' - $a[0])->toArray(), (NDArray::from([3]) << '2')->toArray()], [[3.0, 4.0], [8.5, 8.0], [12]]);
foreach ([fn () => (float) $a, fn () => (int) $a[':0'], fn () => (int) ($a->sum() / 0), fn () => $a->sum() % null, fn () => $a * '2 m'] as $call) {
    show_failure($call);
}
echo json_encode(['a' => $a, 'odd' => NDArray::from([NAN, -INF, 1]), 'one' => $a->sum(), 'none' => $a[':, :0'], 'bools' => $a[0]->gt(1.5)]), "\n";
print_r(NDArray::from([7])->astype(DType::Int8)->toArray() === ((array) NDArray::from([7]))['values'] ? "cast\n" : "no cast\n");
ob_start();
var_dump(NDArray::from([1.5]), NDArray::arange(5000));
check('var_dump', [str_contains($dump = ob_get_clean(), 'float(1.5)'), str_contains($dump, '2 ... 4997')], [true, true]);
check('clone', [($copy = clone $a) !== $a, $copy->toArray()], [true, $a->toArray()]);
$facts = fn (NDArray $array) => [$array->dtype, $array->shape, $array->toBytes()];
$isReal = fn (DType $dtype) => !str_starts_with($dtype->name, 'Complex');
foreach (array_filter(DType::cases(), $isReal) as $dtype) {
    foreach ([$a->transpose(), $a[':0'], $a[0][0]] as $array) {
        $wanted[] = array_fill(0, 2, $facts($array = $array->astype($dtype)));
        $found[] = [$facts(unserialize(serialize($array))), $facts(eval('return ' . var_export($array, true) . ';'))];
    }
}
check('serialize() and var_export()', $found, $wanted);
$odd = NDArray::fromBytes(pack('V*', 0x7fc00123, 0x80000000, 1), DType::Float32, [3]);
check('exact bits', unserialize(serialize($odd))->toBytes(), $odd->toBytes());
echo $text = serialize(NDArray::from([1, 2], DType::Int16)), "\n";
foreach ([['n";i:1', 'n";i:2'], ['Int16', 'Int17'], ['i:0;i:2', 'i:0;i:3'], ['i:0;i:2', 'i:0;i:-2'], ['AQ', '!Q'], ['shape', 'shade']] as [$from, $to]) {
    echo strstr(failure_of(fn () => unserialize(str_replace($from, $to, $text))), 'Int17') ? "unknown type\n"
        : failure_of(fn () => unserialize(str_replace($from, $to, $text))) . "\n";
}
check('equals', [$a->equals($a + 0), $a->equals([[1.5, 2], [3, 5]]), $a[0]->equals([[1.5, 2]]), ($a * NAN)->equals($a * NAN)], [true, false, false, false]);
check('allclose', [$a->allclose($a + 1e-6), $a->allclose($a + 1e-3), $a->allclose($a + 1e-3, atol: 0.01), ($a / 0)->allclose(INF), $a->allclose(INF)], [true, false, true, true, false]);
check('DType::of', [DType::of('float32'), DType::of('BFloat16')], [DType::Float32, DType::BFloat16]);
check_failure('no such type', fn () => DType::of('float'), 'must be one of bool, int8,');
check('to', [$a->to(Context::default())->toArray(), ($a->to($other = new Context()) + NDArray::ones([2], context: $other))->toArray()], [$a->toArray(), [[2.5, 3.0], [4.0, 5.0]]]);
$doubles = [0.1 + 0.2, 1700000010.123, 0.1, 5e-324];
check('digits', array_map(fn ($x) => (float) (string) NDArray::full([], $x, DType::Float64), $doubles), $doubles);
?>
--EXPECT--
casts: ok
UInt64: ok
one number compares: ok
numeric strings: ok
ValueError: An OpenCL\NDArray must have one element to be cast to float, but its shape is [2, 2]
ValueError: An OpenCL\NDArray must have one element to be cast to int, but its shape is [0, 2]
ValueError: inf is out of range for int
TypeError: Unsupported operand types: OpenCL\NDArray % null
TypeError: Unsupported operand types: OpenCL\NDArray * string
{"a":[[1.5,2],[3,4]],"odd":[null,null,1],"one":10.5,"none":[[],[]],"bools":[false,true]}
cast
var_dump: ok
clone: ok
serialize() and var_export(): ok
exact bits: ok
O:14:"OpenCL\NDArray":4:{s:7:"version";i:1;s:5:"dtype";s:5:"Int16";s:5:"shape";a:1:{i:0;i:2;}s:5:"bytes";s:8:"AQACAA==";}
OpenCL\Exception: Invalid serialization data for OpenCL\NDArray object: its format has version 2, and this release reads 1
unknown type
OpenCL\Exception: Invalid serialization data for OpenCL\NDArray object: its bytes must have 6 bytes for [3] Int16, 4 given
OpenCL\Exception: Invalid serialization data for OpenCL\NDArray object: its shape [0] must be greater than or equal to 0, -2 given
OpenCL\Exception: Invalid serialization data for OpenCL\NDArray object: its bytes are not in Base64
OpenCL\Exception: Invalid serialization data for OpenCL\NDArray object: its shape is missing
equals: ok
allclose: ok
DType::of: ok
no such type: ok
to: ok
digits: ok

--TEST--
The device's compiler gives 300 random structs the same size, alignment and offsets
--CAPTURE_STDIO--
STDOUT
--FILE--
<?php
require __DIR__ . '/random-types.inc';

$gpu = OpenCL\Context::default();
$scalars = ['char', 'uchar', 'short', 'ushort', 'int', 'uint', 'long', 'ulong', 'half', 'float'];
$scalars = $gpu->device->supports('cl_khr_fp64') ? [...$scalars, 'double'] : $scalars;
mt_srand(2012);
$source = '';
$expected = [];
for ($count = 0; $count < 300; $count++) {
    $sample = RandomType::struct($scalars, depth: 4);
    $name = $sample->type->name;
    $source .= $sample->type->declaration();
    $expected["__alignof__($name)"] = $sample->type->alignment;
    foreach ($sample->members() as $path => [$offset, $size]) {
        $expected["sizeof((*(global $name *)0)$path)"] = $size;
        if ($path !== '') {
            $expected["__builtin_offsetof($name, " . substr($path, 1) . ')'] = $offset;
        }
    }
}
$source .= 'constant uint facts[] = {' . implode(",\n", array_keys($expected)) . '};
    kernel void tell(global uint *out) { out[get_global_id(0)] = facts[get_global_id(0)]; }';
$facts = $gpu->buffer(count($expected), 'uint');
$gpu->build($source)->kernel('tell')->run([$facts], count($expected));
check('many facts', count($expected) > 3000, true);
check('different', array_diff_assoc(array_combine(array_keys($expected), $facts->toArray()), $expected), []);
?>
--EXPECT--
many facts: ok
different: ok

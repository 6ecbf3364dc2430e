--TEST--
NumPy and the safetensors package read our sets of arrays, and we read theirs
--FILE--
<?php
use OpenCL\{Context, DType, NDArray};
require __DIR__ . '/../arrays/arrays.inc';
chdir(scratch_folder());
$make = 'import json, safetensors.numpy as st
arrays = {t: (np.arange(6) - 2).reshape(2, 3).astype(t) for t in "bool int8 uint16 int32 int64 uint64 float16 float32".split()}
arrays |= {"0": np.array(7, "i2"), "a/é b": np.zeros((0, 2), "f4")}
';
$wanted = json_decode(numpy($make . 'np.savez("plain", **arrays); np.savez_compressed("packed", **arrays)
st.save_file(arrays, "set.bin", {"format": "np"})
print(json.dumps({name: [str(a.dtype), a.shape, a.tobytes().hex()] for name, a in arrays.items()}))'), true);
ksort($wanted, SORT_STRING);
$describe = fn (NDArray $a) => [strtolower($a->dtype->name), $a->shape, bin2hex($a->toBytes())];
foreach (['plain.npz', 'packed.npz', 'set.bin'] as $file) {
    file_put_contents("$file.gz", gzencode(file_get_contents($file)));
    foreach ([$file, "compress.zlib://$file.gz"] as $path) {
        $found = array_map($describe, $arrays = NDArray::loadAll($path));
        ksort($found, SORT_STRING);
        check($path, $found, $wanted);
    }
}
foreach (['ours.npz', 'ours.safetensors', 'compress.zlib://ours.gz.npz'] as $path) {
    NDArray::saveAll($path, array_reverse($arrays, true));
    check("$path keeps the order", array_keys(NDArray::loadAll($path)), array_reverse(array_keys($arrays)));
}
echo numpy($make . 'for ours in dict(np.load("ours.npz")), st.load_file("ours.safetensors"):
    print(ours.keys() == arrays.keys() and all(np.array_equal(a, ours[n]) and a.dtype == ours[n].dtype for n, a in arrays.items()))');
NDArray::saveAll('b.safetensors', $list = [NDArray::from([1.5, 2], DType::BFloat16)]);
check('BFloat16', array_map($describe, NDArray::loadAll('b.safetensors')), array_map($describe, $list));
NDArray::saveAll('none.npz', []);
NDArray::saveAll('none.safetensors', []);
check('none', [NDArray::loadAll('none.npz'), NDArray::loadAll('none.safetensors')], [[], []]);

$makeSet = fn () => ['w' => NDArray::ones([2]), 3 => NDArray::arange(2)];
Context::default()->remember('set', $makeSet);
check('remembered', json_encode(Context::default()->remember('set', fn () => exit('made again'))), '{"w":[1,1],"3":[0,1]}');
check('forgotten as one', [Context::default()->forget('set'), Context::default()->remember('set', fn () => [])], [true, []]);
show_failure(fn () => Context::default()->remember('bad', fn () => ['w' => [1]]));

foreach (["'<f4'" => '(2L,)', "'=f4'" => '(2,)', '"f4"' => '(1L, 2L)', "'|f4'" => '(2, )', "'float32'" => '(2,)', "'?'" => '(8,)', "'>i'" => '(2,)'] as $type => $shape) {
    $header = "{'descr': $type, 'fortran_order': False, 'shape': $shape}\n";
    file_put_contents('a.npy', "\x93NUMPY\1\0" . pack('v', strlen($header)) . $header . "\0\1\1\1\0\0\1\0");
    $read = numpy('import json, warnings; warnings.simplefilter("ignore"); print(json.dumps(np.load("a.npy").tolist()))');
    check("$type $shape", NDArray::load('a.npy')->toArray(), json_decode($read));
}
?>
--EXPECT--
plain.npz: ok
compress.zlib://plain.npz.gz: ok
packed.npz: ok
compress.zlib://packed.npz.gz: ok
set.bin: ok
compress.zlib://set.bin.gz: ok
ours.npz keeps the order: ok
ours.safetensors keeps the order: ok
compress.zlib://ours.gz.npz keeps the order: ok
True
True
BFloat16: ok
none: ok
remembered: ok
forgotten as one: ok
TypeError: OpenCL\Context::remember(): Argument #2 ($make) returns an array whose ["w"] must be of type OpenCL\NDArray, array given
'<f4' (2L,): ok
'=f4' (2,): ok
"f4" (1L, 2L): ok
'|f4' (2, ): ok
'float32' (2,): ok
'?' (8,): ok
'>i' (2,): ok

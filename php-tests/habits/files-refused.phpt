--TEST--
A set of arrays that is cut, overlapping or false is refused by name, and a failed save loses nothing
--FILE--
<?php
use OpenCL\{Context, DType, NDArray};
require __DIR__ . '/../arrays/arrays.inc';
chdir($folder = scratch_folder());
$set = ['a' => NDArray::arange(4), 'b' => NDArray::ones([4], DType::Float32)];
NDArray::saveAll('good.npz', $set);
NDArray::saveAll('good.safetensors', $set);
$set['a']->save('good.npy');
[$zip, $tensors] = array_map(file_get_contents(...), ['good.npz', 'good.safetensors']);
$header = fn (string $json) => pack('P', strlen($json)) . $json . str_repeat("\0", 16);
$entry = fn (string $type, string $shape, string $span) => "{\"dtype\":\"$type\",\"shape\":[$shape],\"data_offsets\":[$span]}";
$pair = $entry('F32', '2', '0,8');
foreach ([
    '', "some text, and no arrays", file_get_contents('good.npy'), substr($tensors, 0, -1), substr($tensors, 0, 30), pack('P', 1 << 30) . '{',
    $header("{\"a\":$pair,\"b\":{$entry('F32', '2', '4,12')}}"), $header("{\"a\":{$entry('F32', '2', '8,16')}}"),
    $header("{\"a\":{$entry('F32', '3', '0,8')}}"), $header("{\"a\":{$entry('F8_E5M2', '8', '0,8')}}"),
    $header("{\"a\":{$entry('U8', '4294967296,4294967296', '0,0')}}"), $header('{"a":' . str_repeat('[', 100_000)), $header('{"a":1}'),
    substr($zip, 0, -30), substr_replace($zip, "\7", strpos($zip, "NUMPY") + 130, 1),
    // The second entry of the directory leads to the first file.
    substr_replace($zip, pack('V', 0), strrpos($zip, "PK\1\2") + 42, 4), str_replace('(4, )', '(9, )', $zip),
] as $bytes) {
    file_put_contents('f', $bytes);
    echo preg_replace('/ at line .*| \(.*\)$/', '', failure_of(fn () => NDArray::loadAll('f'))), "\n";
}
show_failure(fn () => NDArray::load('good.safetensors'));
foreach ([['x.bin', $set], ['good.npz', ['../a' => $set['a']]], ['good.npz', ['a' => 1]], ['good.npz', [NDArray::ones([1], DType::BFloat16)]],
    ['good.safetensors', ['__metadata__' => $set['a']]], ['good.safetensors', ["\xff" => $set['a']]]] as [$path, $arrays]) {
    echo str_replace("\u{FFFD}", '?', failure_of(fn () => NDArray::saveAll($path, $arrays))), "\n";
}
symlink('/dev/full', 'full.npz');
show_failure(fn () => NDArray::saveAll('full.npz', [NDArray::ones([100_000])]));
check('whole', array_map(file_get_contents(...), ['good.npz', 'good.safetensors']), [$zip, $tensors]);
unlink('full.npz');
ini_set('open_basedir', $folder);
show_failure(fn () => NDArray::loadAll('/etc/passwd'));
show_failure(fn () => NDArray::saveAll('../outside.npz', $set));
?>
--EXPECT--
OpenCL\Exception: Cannot load f: the file is cut within its header
OpenCL\Exception: Cannot load f: it is neither a .npz nor a safetensors file
OpenCL\Exception: Cannot load f: it is a .npy file; use load()
OpenCL\Exception: Cannot load f: array "b": the file is cut: its header claims 48 bytes of data, and it holds 47
OpenCL\Exception: Cannot load f: the file is cut within its header
OpenCL\Exception: Cannot load f: its header claims 1073741824 bytes, and the limit is 16777216
OpenCL\Exception: Cannot load f: its arrays "a" and "b" overlap
OpenCL\Exception: Cannot load f: it has a gap before its array "a"
OpenCL\Exception: Cannot load f: array "a": its shape needs 12 bytes, and it lies from 0 to 8
OpenCL\Exception: Cannot load f: array "a": its type "F8_E5M2" is none of DType's; pass names: to load only the other arrays
OpenCL\Exception: Cannot load f: array "a": its header claims an impossible shape
OpenCL\Exception: Cannot load f: its header is damaged: recursion limit exceeded
OpenCL\Exception: Cannot load f: array "a": its header has no valid "dtype"
OpenCL\Exception: Cannot load f: the archive is cut or damaged
OpenCL\Exception: Cannot load f: array "a": Invalid checksum
OpenCL\Exception: Cannot load f: its entries "b.npy" and "a.npy" overlap
OpenCL\Exception: Cannot load f: array "a": the file is cut: its header claims 72 bytes of data, and it holds 32
OpenCL\Exception: Cannot load good.safetensors: it is not a .npy file; for safetensors use loadAll()
ValueError: OpenCL\NDArray::saveAll(): Argument #1 ($path) must end in .npz or .safetensors, "x.bin" given
ValueError: OpenCL\NDArray::saveAll(): Argument #2 ($arrays) ["../a"] must have a key of at most 1024 bytes, with no null byte, leading slash or "..", since it becomes a path in the archive
TypeError: OpenCL\NDArray::saveAll(): Argument #2 ($arrays) ["a"] must be of type OpenCL\NDArray, int given
TypeError: OpenCL\NDArray::saveAll(): Argument #2 ($arrays) [0] the .npy format is not defined for BFloat16; use safetensors, or astype(DType::Float32)
ValueError: OpenCL\NDArray::saveAll(): Argument #2 ($arrays) ["__metadata__"] must have another key, since safetensors keeps this one for itself
ValueError: OpenCL\NDArray::saveAll(): Argument #2 ($arrays) ["?"] must have a key in UTF-8
OpenCL\Exception: Cannot save full.npz: No space left on device (os error 28)
whole: ok
OpenCL\Exception: Cannot load /etc/passwd: open_basedir restriction in effect
OpenCL\Exception: Cannot save ../outside.npz: open_basedir restriction in effect

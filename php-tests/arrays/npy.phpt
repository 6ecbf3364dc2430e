--TEST--
NumPy's files load, and NumPy loads ours
--FILE--
<?php
use OpenCL\{Context, DType, NDArray};
require __DIR__ . '/arrays.inc';
$folder = scratch_folder();
$names = array_column(array_filter(DType::cases(), fn ($dtype) => $dtype !== DType::BFloat16), "name");
$each = "folder = sys.argv[1]\nfor n, name in enumerate(sys.argv[2:]):\n a = (np.arange(24) % 7).reshape(2, 3, 4).astype(name.lower())\n";
numpy($each . " b = a.astype(a.dtype.newbyteorder(\"<>\"[n % 2]), order=\"CF\"[name in (\"Int16\", \"Float32\")])
 np.lib.format.write_array(open(f\"{folder}/{name}.npy\", \"wb\"), b, (n % 3 + 1, 0))", $folder, ...$names);
$expected = array_chunk(array_chunk(array_map(fn ($i) => $i % 7, range(0, 23)), 4), 3);
foreach ($names as $name) {
    $a = NDArray::load("$folder/$name.npy");
    $wrong[$name] = $a->dtype->name !== $name || (str_starts_with($name, "Complex") ? $a->real() : $a)->toArray() != $expected;
    $a->save("$folder/$name.npy");
}
check("loaded", array_keys(array_filter($wrong)), []);
echo numpy($each . " b = np.load(f\"{folder}/{name}.npy\")\n assert b.dtype == a.dtype and (a == b).all()\nprint(\"saved: ok\")", $folder, ...$names);
foreach ([NDArray::full([], 2.5), NDArray::zeros([0, 3]), NDArray::from([[1, 2], [3, 4]])[1]] as $a) {
    $a->save("$folder/odd.npy");
    echo numpy("a = np.load(sys.argv[1]); print(a.shape, a.tolist())", "$folder/odd.npy");
}
ini_set("memory_limit", "8M");
NDArray::arange(5_000_000)->save("$folder/large.npy");
check("larger than memory_limit", NDArray::load("php://filter/read=string.rot13|string.rot13/resource=$folder/large.npy")->sum()->item(), 4_999_999 * 2_500_000);
?>
--EXPECT--
loaded: ok
saved: ok
() 2.5
(0, 3) []
(2,) [3, 4]
larger than memory_limit: ok

--TEST--
A file that is cut, pickled or false is refused by name
--FILE--
<?php
use OpenCL\{Context, DType, NDArray};
require __DIR__ . '/arrays.inc';
chdir($folder = scratch_folder());
numpy("np.save(\"objects\", np.array([{}, 1], object)); np.save(\"words\", [\"ab\"]); np.savez(\"zipped\", a=[1])
np.save(\"records\", np.zeros(2, \"i4,f4\")); np.save(\"good\", np.arange(10))");
$good = file_get_contents("good.npy");
$withShape = fn (string $shape) => substr_replace($good, str_pad("$shape}", 50), strpos($good, "(10,)"), 50);
$files = [
    "cut" => substr($good, 0, -1), "cut-header" => substr($good, 0, 40), "empty" => "", "text" => "1,2,3\n4,5,6\n",
    "claims" => $withShape("(1000000000000,)"), "overflows" => $withShape("(4294967296, 4294967296, 4)"),
    "negative" => $withShape("(-1,)"), "long-header" => "\x93NUMPY\2\0\xff\xff\xff\xff", "nested" => $withShape(str_repeat("(", 40)),
];
array_walk($files, fn ($bytes, $name) => file_put_contents("$name.npy", $bytes));
foreach ([...array_keys($files), "objects", "words", "records", "absent"] as $name) {
    show_failure(fn () => NDArray::load("$name.npy"));
}
show_failure(fn () => NDArray::load("zipped.npz"));
show_failure(fn () => NDArray::load("php://filter/read=string.rot13|string.rot13/resource=cut.npy"));
show_failure(fn () => NDArray::load("good.npy\0"));
ini_set("open_basedir", $folder);
check("inside open_basedir", NDArray::load("good.npy")->shape, [10]);
show_failure(fn () => NDArray::load("/etc/passwd"));
show_failure(fn () => NDArray::ones([1])->save("../outside.npy"));
?>
--EXPECT--
OpenCL\Exception: Cannot load cut.npy: the file is cut: its header claims 80 bytes of data, and it holds 79
OpenCL\Exception: Cannot load cut-header.npy: the file is cut within its header
OpenCL\Exception: Cannot load empty.npy: the file is cut within its header
OpenCL\Exception: Cannot load text.npy: it is not a .npy file
OpenCL\Exception: Cannot load claims.npy: the file is cut: its header claims 8000000000000 bytes of data, and it holds 80
OpenCL\Exception: Cannot load overflows.npy: its header claims an impossible shape
OpenCL\Exception: Cannot load negative.npy: its header claims an impossible shape
OpenCL\Exception: Cannot load long-header.npy: its header claims 4294967295 bytes, and the limit is 10000
OpenCL\Exception: Cannot load nested.npy: it holds records, dates or nested values, and only plain numbers can be loaded
OpenCL\Exception: Cannot load objects.npy: it holds pickled Python objects, and only plain numbers can be loaded
OpenCL\Exception: Cannot load words.npy: its type '<U2' is none of DType's
OpenCL\Exception: Cannot load records.npy: it holds records, dates or nested values, and only plain numbers can be loaded
OpenCL\Exception: Cannot load absent.npy: No such file or directory (os error 2)
OpenCL\Exception: Cannot load zipped.npz: it is a zip archive, such as .npz; use loadAll()
OpenCL\Exception: Cannot load php://filter/read=string.rot13|string.rot13/resource=cut.npy: the file is cut: its header claims 80 bytes of data, and it holds 79
ValueError: OpenCL\NDArray::load(): Argument #1 ($path) must not contain any null bytes
inside open_basedir: ok
OpenCL\Exception: Cannot load /etc/passwd: open_basedir restriction in effect
OpenCL\Exception: Cannot save ../outside.npy: open_basedir restriction in effect

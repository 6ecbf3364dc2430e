--TEST--
A failed save() leaves the old file whole
--FILE--
<?php
use OpenCL\{Context, DType, NDArray};
require __DIR__ . '/arrays.inc';
$folder = scratch_folder();
NDArray::from([1, 2, 3])->save($path = "$folder/kept.npy");
chmod($path, 0640);
$state = fn () => [NDArray::load($path)->toArray(), array_slice(scandir($folder), 2), fileperms($path) & 0777];
// The shell limits a file to a megabyte or less.
$save = "try { OpenCL\NDArray::fromBytes(str_repeat(\"x\", 4 << 20), OpenCL\DType::UInt8, [4 << 20])->save(\$argv[1]); }
    catch (OpenCL\Exception \$error) { echo strrchr(\$error->getMessage(), \":\"); }";
$command = array_map("escapeshellarg", [getenv("TEST_PHP_EXECUTABLE") ?: PHP_BINARY, "-r", $save, $path]);
echo shell_exec("trap \"\" XFSZ; ulimit -f 1024; " . implode(" ", $command)), "\n";
check("after a full disk", $state(), [[1, 2, 3], ["kept.npy"], 0640]);

class Flaky
{
    public static int $room = 1000;
    public static bool $flushes = true;
    public $context;
    private $file;

    public function stream_open($url, $mode) { return (bool) ($this->file = fopen(substr($url, 8), $mode)); }
    public function stream_write($bytes) { return strlen($bytes) <= self::$room ? fwrite($this->file, $bytes) : throw new LogicException("no room"); }
    public function stream_flush() { return self::$flushes; }
    public function url_stat($url) { return @stat(substr($url, 8)); }
    public function rename($from, $to) { return rename(substr($from, 8), substr($to, 8)); }
    public function unlink($url) { return unlink(substr($url, 8)); }
}
stream_wrapper_register("flaky", Flaky::class);
show_failure(fn () => NDArray::zeros([5000])->save("flaky://$path"));
Flaky::$flushes = false;
try {
    NDArray::zeros([5])->save("flaky://$path");
} catch (OpenCL\Exception $error) {
    echo strrchr($error->getMessage(), ":"), "\n";
}
Flaky::$flushes = true;
check("after a wrapper fails", $state(), [[1, 2, 3], ["kept.npy"], 0640]);
NDArray::from([4])->save($path);
check("replaced, with its mode", $state(), [[4], ["kept.npy"], 0640]);
NDArray::from([5])->save("flaky://$path");
check("replaced through the wrapper", array_slice($state(), 0, 2), [[5], ["kept.npy"]]);
?>
--EXPECT--
: File too large (os error 27)
after a full disk: ok
LogicException: no room
: fflush() failed
after a wrapper fails: ok
replaced, with its mode: ok
replaced through the wrapper: ok

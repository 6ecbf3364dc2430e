--TEST--
A stream wrapper runs as it does for PHP's own functions
--FILE--
<?php
use OpenCL\{Context, DType, NDArray};
require __DIR__ . '/arrays.inc';
class Lenient
{
    public static string $saved = "";
    public $context;

    public function stream_open() { return !@file_get_contents("/no/such/file"); }
    public function stream_write($bytes) { self::$saved .= $bytes; return strlen($bytes); }
    public function url_stat($url) { return $url === "lenient://exit" ? exit("left") : @stat("/no/such/file"); }
}
stream_wrapper_register("lenient", Lenient::class);
NDArray::from([1, 2])->save("lenient://a");
check("silenced warnings stay silent", NDArray::load("data://;base64," . base64_encode(Lenient::$saved))->toArray(), [1, 2]);
NDArray::from([1, 2])->save("lenient://exit");
echo "went on after exit";
?>
--EXPECT--
silenced warnings stay silent: ok
left

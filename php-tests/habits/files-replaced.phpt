--TEST--
However a save fails, the old file stays whole and no draft stays for long
--FILE--
<?php
use OpenCL\{NDArray};
require __DIR__ . '/../arrays/arrays.inc';
$folder = scratch_folder();
$files = fn () => array_slice(scandir($folder), 2);
$old = [1, 2, 3];
NDArray::from($old)->save($path = "$folder/kept.npy");

class WithoutRename
{
    public static int $savesLeft = 0;
    public $context;
    private $file;

    public function stream_open($url, $mode) { return (bool) ($this->file = @fopen(strstr($url, '/'), $mode)); }
    public function stream_read($size) { return fread($this->file, $size); }
    public function stream_eof() { return feof($this->file); }
    public function stream_write($bytes) { return strlen($bytes) < 1000 || self::$savesLeft-- > 0 ? fwrite($this->file, $bytes) : throw new LogicException('no room'); }
    public function url_stat($url) { return @stat(strstr($url, '/')); }
    public function unlink($url) { return unlink(strstr($url, '/')); }
}
class WithoutStat extends WithoutRename
{
    public function url_stat($url) { return false; }
}
class Renaming extends WithoutRename
{
    public static bool $renames = false;
    private array $entries;

    public function rename($from, $to) { return self::$renames && rename(strstr($from, '/'), strstr($to, '/')); }
    public function dir_opendir($url) { return (bool) ($this->entries = scandir(strstr($url, '/'))); }
    public function dir_readdir() { return array_shift($this->entries) ?? false; }
}
array_map(stream_wrapper_register(...), ['plain', 'blind', 'renaming'], [WithoutRename::class, WithoutStat::class, Renaming::class]);
$after = function (string $url, int $saves, string $text) use ($path, $files) {
    WithoutRename::$savesLeft = $saves;
    return [str_contains(failure_of(fn () => NDArray::arange(500)->save($url)), $text), NDArray::load($path)->toArray(), $files()];
};
$whole = [true, $old, ['kept.npy']];
check('a rename that fails', $after("renaming://$path", 9, 'its wrapper failed to rename'), $whole);
check('no rename, and no room the second time', $after("plain://$path", 1, 'no room'), $whole);
check('a wrapper that sees no file', $after("blind://$path", 0, 'no room'), $whole);
NDArray::from([4])->save("plain://$path");
check('no rename, and room', [NDArray::load($path)->toArray(), $files()], [[4], ['kept.npy']]);
touch("$path.0123456789abcdef.draft");
Renaming::$renames = true;
NDArray::from($old)->save("renaming://$path");
check('a killed save through a wrapper', $files(), ['kept.npy']);

// The shell limits a file to a megabyte or less. The process dies of that, unless it ignores the signal.
$saveTooMuch = function (string $url, string $trap) {
    $script = '$bytes = OpenCL\NDArray::fromBytes(random_bytes(4 << 20), OpenCL\DType::UInt8, [4 << 20]); @$bytes->save($argv[1]);';
    $command = array_map(escapeshellarg(...), [getenv('TEST_PHP_EXECUTABLE') ?: PHP_BINARY, '-r', $script, $url]);
    shell_exec("exec 2>&1; $trap ulimit -c 0; ulimit -f 1024; " . implode(' ', $command));
};
$saveTooMuch($path, '');
check('a killed save', [NDArray::load($path)->toArray(), $files()], [$old, ['.kept.npy.0.draft', 'kept.npy']]);
flock($live = fopen("$folder/.kept.npy.1.draft", 'x'), LOCK_EX);
NDArray::from($old)->save($path);
check('the next removes its draft, but not that of a live one', $files(), ['.kept.npy.1.draft', 'kept.npy']);
fclose($live);
$filters = ['php://filter/write=string.rot13/read=string.rot13/resource=', ...extension_loaded('zlib') ? ['compress.zlib://'] : []];
check('through a filter', array_map(function (string $filter) use ($old, $path, $saveTooMuch, $files) {
    NDArray::from($old)->save($filter . $path);
    $saveTooMuch($filter . $path, 'trap "" XFSZ;');
    return [NDArray::load($filter . $path)->toArray(), $files()];
}, $filters), array_fill(0, count($filters), [$old, ['kept.npy']]));
// PHP's own filters hide a failed write.
$saveTooMuch("php://filter/write=convert.base64-encode/resource=$path", 'trap "" XFSZ;');
check('one that holds bytes back', file_get_contents($filters[count($filters) - 1] . $path, length: 6), "\x93NUMPY");
NDArray::from($old)->save($path);

class Magic
{
    public $context;
    private Renaming $inner;

    public function __call($name, $arguments) { return $name === 'stream_flush' || $name === 'stream_close' ?: ($this->inner ??= new Renaming())->$name(...$arguments); }
}
stream_wrapper_register('magic', Magic::class);
Renaming::$renames = false;
check('a wrapper of __call()', $after("magic://$path", 9, 'its wrapper failed to rename'), $whole);
NDArray::arange(400)->save($path);
WithoutRename::$savesLeft = 1;
failure_of(fn () => NDArray::arange(500)->save("plain://$path"));
[$draft] = glob("$path.*.draft");
check('no room to put the old file back', NDArray::load($draft)->shape, [500]);
unlink($draft);

// An access list lets user 4321 write, and not the file's group.
$list = 'import os, struct; name = "system.posix_acl_access"; ';
numpy($list . 'entries = [(1, 6, -1), (2, 6, 4321), (4, 0, -1), (16, 6, -1), (32, 0, -1)]
try: os.setxattr(sys.argv[1], name, struct.pack("<I", 2) + b"".join(struct.pack("<HHi", *e) for e in entries))
except OSError: pass', $path);
$lists = fn () => numpy($list . 'print([os.getxattr(sys.argv[1], n) for n in os.listxattr(sys.argv[1]) if n == name])', $path);
$before = $lists();
NDArray::from([5])->save($path);
check('its access list', $lists(), $before);

// Only root can give the file to someone else first.
@chown($path, 4321);
@chgrp($path, 4322);
$owner = fn () => (clearstatcache() ?? [fileowner($path), filegroup($path)]);
$before = $owner();
NDArray::from([5])->save($path);
check('its owner', $owner(), $before);
?>
--EXPECT--
a rename that fails: ok
no rename, and no room the second time: ok
a wrapper that sees no file: ok
no rename, and room: ok
a killed save through a wrapper: ok
a killed save: ok
the next removes its draft, but not that of a live one: ok
through a filter: ok
one that holds bytes back: ok
a wrapper of __call(): ok
no room to put the old file back: ok
its access list: ok
its owner: ok

--TEST--
Past memory_limit or a limit of the process, a script gets an error that it can catch
--EXTENSIONS--
posix
--FILE--
<?php
use OpenCL\{Context, NDArray};
require __DIR__ . '/../common.inc';
ini_set('memory_limit', '128M');
check_failure('unstack()', fn () => NDArray::zeros([2 ** 20])->unstack(), 'memory_limit has room for only');
check_failure('split()', fn () => NDArray::zeros([2 ** 20])->split(2 ** 20), 'memory_limit has room for only');
check('fewer fit', count(NDArray::zeros([2 ** 16])->unstack()), 2 ** 16);

// The limit is set once the driver is up, a gigabyte above what the process then has.
$fill = fn (string $limit, string $field) => run_php(['-r', '
    $part = fn () => OpenCL\NDArray::arange(2 ** 23)->eval();
    $part()->max()->item();
    preg_match("/$argv[2]:\s*(\d+)/", file_get_contents("/proc/self/status"), $used);
    posix_setrlimit(constant($argv[1]), $bytes = $used[1] * 1024 + 2 ** 30, $bytes);
    try {
        for ($parts = []; count($parts) < 24; $parts[] = $part());
    } catch (OpenCL\Exception $error) {
        echo str_contains($error->getMessage(), substr($argv[1], 6)) ? "refused, " : $error->getMessage();
    }
    echo count($parts) > 8 ? $parts[0]->max() : "too few";', $limit, $field]);
[$status, $output] = $fill('POSIX_RLIMIT_DATA', 'VmData');
// The limit does not count what has moved to a GPU's own memory.
$mayFit = Context::default()->device->kind !== 'cpu' && $output === (string) (2 ** 23 - 1);
check('RLIMIT_DATA', [$status, $mayFit ? "refused, $output" : $output], [0, 'refused, ' . (2 ** 23 - 1)]);
check('a factorization on the host', run_php(['-r', '
    $matrix = OpenCL\NDArray::uniform([2500, 2500]);
    $matrix->max()->item();
    preg_match("/VmData:\s*(\d+)/", file_get_contents("/proc/self/status"), $used);
    posix_setrlimit(POSIX_RLIMIT_DATA, $bytes = $used[1] * 1024 + 2 ** 28, $bytes);
    try {
        OpenCL\Linalg::eig($matrix);
    } catch (ValueError $error) {
        echo strstr($error->getMessage(), "too large");
    }']), [0, "too large for the host's memory"]);
?>
--EXPECT--
unstack(): ok
split(): ok
fewer fit: ok
RLIMIT_DATA: ok
a factorization on the host: ok

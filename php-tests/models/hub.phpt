--TEST--
Hub downloads a model once, whole or not at all, and only into its cache
--FILE--
<?php
use Models\Hub;
require __DIR__ . '/models.inc';
require EXAMPLES . '/models/Hub.php';

$scratch = scratch_tree();
putenv('HF_ENDPOINT=' . serve(__DIR__ . '/mock-hub.inc', ['REQUESTS' => "$scratch/requests"], "$scratch/log") . '/');
putenv("MODEL_CACHE=$scratch/cache");
$folder = "$scratch/cache/owner/model";
$requests = function () use ($scratch): array {
    $paths = @file("$scratch/requests", FILE_IGNORE_NEW_LINES) ?: [];
    file_put_contents("$scratch/requests", '');
    return $paths;
};
$kept = fn () => array_values(preg_grep('/^\./', scandir($folder), PREG_GREP_INVERT));
$areWhole = fn (string ...$files) => array_map(fn ($file) => file_get_contents("$folder/$file"), $files)
    === array_map(fn ($file) => str_repeat($file, 1000), $files);

foreach (['cut', 'cut-chunked', 'moved-cut'] as $file) {
    check_failure($file, fn () => Hub::folder('owner/model', ['plain', $file]), "$file was cut short");
}
check_failure('absent', fn () => Hub::folder('owner/model', ['plain', 'absent']), '404 Not Found');
check('nothing is kept', $kept(), []);

touch("$scratch/requests.mended");
$files = ['cut', 'cut-chunked', 'moved-cut', 'plain'];
check('another try', [Hub::folder('owner/model', $files), $kept(), $areWhole(...$files)], [$folder, $files, true]);
$requests();
check('a second run', [Hub::folder('owner/model', $files), $requests()], [$folder, []]);

$code = 'require $argv[1]; exit(filesize(Models\Hub::folder("owner/model", ["slow"]) . "/slow") === 4000 ? 0 : 1);';
$start = fn () => proc_open([PHP_BINARY, '-n', '-r', $code, EXAMPLES . '/models/Hub.php'], [], $pipes, null, getenv());
check('two at once', array_map(proc_close(...), [$start(), $start()]), [0, 0]);
check('make one request', [$requests(), $areWhole('slow')], [['/owner/model/resolve/main/slow'], true]);

check('a subfolder', filesize(Hub::folder('owner/model', ['onnx/plain']) . '/onnx/plain'), 5000);
$requests();
check('a folder', Hub::folder($folder, ['plain']), $folder);
check_failure('a folder that lacks files', fn () => Hub::folder($folder, ['a', 'plain', 'b']), 'lacks a, b');
foreach (['', 'model', '../model', 'owner/..', 'owner/a/b', '/owner/model', "owner/model\n", 'owner/a?b', 'owner/a b', "a/b\0"] as $name) {
    $failure = failure_of(fn () => Hub::folder($name, ['plain']));
    echo str_contains($failure, 'neither a folder nor') ? '' : "$name: $failure\n";
}
check('bad names make no request', $requests(), []);
putenv("MODEL_CACHE=$scratch/log");
check_failure('no cache', fn () => Hub::folder('owner/model', ['plain']), 'Cannot write to the cache');
?>
--EXPECT--
cut: ok
cut-chunked: ok
moved-cut: ok
absent: ok
nothing is kept: ok
another try: ok
a second run: ok
two at once: ok
make one request: ok
a subfolder: ok
a folder: ok
a folder that lacks files: ok
bad names make no request: ok
no cache: ok

--TEST--
buildFile() and includes respect open_basedir, whatever is cached
--CAPTURE_STDIO--
STDOUT
--FILE--
<?php
require __DIR__ . '/objects.inc';
$gpu = OpenCL\Context::default();
$folder = folder_with([
    'in/value.h' => '#define VALUE 1',
    'in/good.cl' => "#include \"value.h\"\n" . STORE_VALUE,
    'in/up.cl' => "#include \"../out/value.h\"\n" . STORE_VALUE,
    'in/computed.cl' => "#include HEADER\n" . STORE_VALUE,
    'out/value.h' => '#define VALUE 2',
    'out/main.cl' => "#include \"value.h\"\n" . STORE_VALUE,
]);
symlink("$folder/out/main.cl", "$folder/in/link.cl");
$computed = fn () => $gpu->buildFile("$folder/in/computed.cl", defines: ['HEADER' => "\"$folder/out/value.h\""]);
$up = fn () => $gpu->buildFile("$folder/in/up.cl");
$searched = fn () => $gpu->build("#include <value.h>\n" . STORE_VALUE, ['-I', "$folder/out"]);
check('unrestricted', array_map(fn ($build) => value_of($build()), [$computed, $up, $searched]), [2, 2, 2]);

ini_set('open_basedir', "$folder/in");
check('inside', value_of($gpu->buildFile("$folder/in/good.cl")), 1);
show_failure(fn () => $gpu->buildFile("$folder/out/main.cl"));
show_failure(fn () => $gpu->buildFile("$folder/in/link.cl"));
foreach (compact('computed', 'up', 'searched') as $name => $build) {
    check($name, str_contains(failed_log($build), 'open_basedir'), true);
}
?>
--EXPECTF--
unrestricted: ok
inside: ok
OpenCL\Exception: %s/out/main.cl: open_basedir restriction in effect
OpenCL\Exception: %s/in/link.cl: open_basedir restriction in effect
computed: ok
up: ok
searched: ok

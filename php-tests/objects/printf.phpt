--TEST--
A kernel's printf() reaches the process's standard output by the next wait
--CAPTURE_STDIO--
STDOUT
--FILE--
<?php
require __DIR__ . '/objects.inc';

[$status, $output] = run_php(['-r', '$gpu = OpenCL\Context::default();
    ob_start(fn () => "");
    $gpu->build(\'kernel void say(int n) { printf("%d %.1f %s\n", n, 0.5f, "words"); }\')->kernel("say")->run([7], 1);
    $gpu->finish();']);
check('past the output buffer', [$status, $output], [0, "7 0.5 words\n"]);
?>
--EXPECT--
past the output buffer: ok

--TEST--
Images work without GD, and a script's own GdImage class is not taken for one
--FILE--
<?php
require __DIR__ . '/objects.inc';
$script = <<<'PHP'
    $gpu = OpenCL\Context::default();
    $image = $gpu->image('RGBA', 1, 1);
    echo $image->toBytes(), "\n";
    try { $image->toGd(); } catch (Error $error) { echo $error->getMessage(), "\n"; }
    final class GdImage {}
    try { $gpu->image(new GdImage()); } catch (TypeError $error) { echo $error::class, "\n"; }
    function_exists('imagecreatetruecolor') or eval('function imagecreatetruecolor() { return new GdImage(); }');
    try { $image->toGd(); } catch (Throwable) { echo "refused\n"; }
    PHP;
echo run_php(['-n', '-d', 'extension=' . getenv('OPENCL_TEST_EXTENSION'), '-r', $script])[1];
?>
--EXPECT--
RGBA
The gd extension is not loaded; toBytes() works without it
TypeError
refused

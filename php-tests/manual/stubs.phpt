--TEST--
The stubs declare exactly what Reflection finds in the extension
--FILE--
<?php
require __DIR__ . '/../common.inc';
require __DIR__ . '/surface.inc';

$extension = new ReflectionExtension('opencl');
$real = describe_surface($extension->getFunctions(), $extension->getClasses(), $extension->getConstants());
$stubbed = without_extension('describe_surface(...load_stubs())');

foreach (array_diff($real, $stubbed) as $line) {
    echo "only in the extension: $line\n";
}
foreach (array_diff($stubbed, $real) as $line) {
    echo "only in the stubs:     $line\n";
}
check('as many of each', count($stubbed), count($real));
?>
--EXPECT--
as many of each: ok

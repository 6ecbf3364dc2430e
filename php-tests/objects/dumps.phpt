--TEST--
Objects dump what they are
--FILE--
<?php
require __DIR__ . '/objects.inc';
$gpu = OpenCL\Context::default();
$program = $gpu->build(SAXPY);
foreach ([$gpu, $program, $program->kernel('saxpy'), $gpu->buffer(3, 'int3'), $gpu->image(null, 4, 2)] as $object) {
    echo preg_replace('/\s+/', ' ', print_r($object, true)), "\n";
}
?>
--EXPECTF--
OpenCL\Context Object ( [device] => OpenCL\Device Object ( [name] => %s [kind] => %s [platformName] => %s ) [profiling] => ) 
OpenCL\Program Object ( [kernelNames] => Array ( [0] => saxpy ) [log] =>%s) 
OpenCL\Kernel Object ( [name] => saxpy [parameters] => Array ( [a] => float [x] => global const float * [y] => global float * ) ) 
OpenCL\Buffer Object ( [type] => OpenCL\Type Object ( [name] => int3 [size] => 16 [alignment] => 16 ) [length] => 3 ) 
OpenCL\Image Object ( [width] => 4 [height] => 2 )

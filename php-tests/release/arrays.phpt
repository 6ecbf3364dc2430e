--TEST--
A .npy file that a release saved loads with its type, its shape and every bit
--CAPTURE_STDIO--
STDOUT
--FILE--
<?php
require __DIR__ . '/records.inc';

foreach (recorded('arrays') as $file => $stored) {
    $array = OpenCL\NDArray::load(__DIR__ . "/$file");
    $loaded = ['dtype' => $array->dtype->name, 'shape' => $array->shape, 'bytes' => bin2hex($array->toBytes())];
    expect_same($file, $loaded, $stored);
}
echo "done\n";
?>
--EXPECT--
done

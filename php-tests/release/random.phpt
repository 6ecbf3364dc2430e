--TEST--
A seed gives the numbers that it gave in each release, to the bit on every device
--CAPTURE_STDIO--
STDOUT
--FILE--
<?php
require __DIR__ . '/records.inc';

foreach (recorded('random') as $name => $stored) {
    if (device_has_dtype($stored['dtype'])) {
        $dtype = constant("OpenCL\\DType::$stored[dtype]");
        $drawn = OpenCL\NDArray::{$stored['method']}(...$stored['arguments'], dtype: $dtype);
        expect_same($name, bin2hex($drawn->toBytes()), $stored['bytes']);
    }
}
echo "done\n";
?>
--EXPECT--
done

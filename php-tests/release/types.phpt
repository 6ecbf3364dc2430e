--TEST--
A Type that a release serialized opens with the same layout, and reads the bytes that were packed with it
--FILE--
<?php
require __DIR__ . '/records.inc';

foreach (recorded('types') as $file => $stored) {
    $type = unserialize(file_get_contents(__DIR__ . "/$file"));
    foreach (['name', 'size', 'alignment'] as $property) {
        expect_same("$file, $property", $type->$property, $stored[$property]);
    }
    expect_same("$file, values", cl_unpack($type, hex2bin($stored['bytes'])), $stored['values']);
    expect_same("$file, bytes", bin2hex(cl_pack($type, $stored['values'])), $stored['bytes']);
    expect_same("$file, stored again", unserialize(serialize($type)) == $type, true);
}
echo "done\n";
?>
--EXPECT--
done

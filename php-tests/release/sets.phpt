--TEST--
Arrays that a release serialized, exported, or saved as .npz or safetensors open with their types, shapes and every bit
--CAPTURE_STDIO--
STDOUT
--FILE--
<?php
use OpenCL\NDArray;
require __DIR__ . '/records.inc';

function open_set(string $path): array
{
    $arrays = match (pathinfo($path, PATHINFO_EXTENSION)) {
        'ser' => unserialize(file_get_contents($path)),
        'export' => eval('return ' . file_get_contents($path) . ';'),
        'npz', 'safetensors' => NDArray::loadAll($path),
    };
    $facts = fn (NDArray $array) => ['dtype' => $array->dtype->name, 'shape' => $array->shape, 'bytes' => bin2hex($array->toBytes())];
    return array_map($facts, $arrays);
}

foreach (recorded('sets') as $file => $stored) {
    $opened = open_set(__DIR__ . "/$file");
    expect_same("$file, names", array_keys($opened), array_keys($stored));
    foreach ($opened as $name => $facts) {
        expect_same("$file, $name", $facts, $stored[$name]);
    }
}
echo "done\n";
?>
--EXPECT--
done

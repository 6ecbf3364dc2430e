--TEST--
Every function, class, constant and setting of each release still serves the scripts written for it
--FILE--
<?php
require __DIR__ . '/records.inc';
require __DIR__ . '/surface.inc';
require __DIR__ . '/compatibility.inc';

$current = surface_for_old_calls();
foreach (releases() as $release) {
    foreach (surface_breaks(read_index($release, 'surface'), $current) as $break) {
        echo "since $release, $break\n";
    }
}
echo "done\n";
?>
--EXPECT--
done

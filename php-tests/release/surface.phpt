--TEST--
Every function, class, constant and setting of each release still serves the scripts written for it
--FILE--
<?php
require __DIR__ . '/records.inc';
require __DIR__ . '/surface.inc';
require __DIR__ . '/compatibility.inc';

// A result may have a new type where only a call that used to throw can give it.
const NEW_RESULTS = [
    'OpenCL\Context::remember()' => ['OpenCL\NDArray|array', 'OpenCL\NDArray'], // when $make returns an array
];

$current = reflect_surface();
foreach (NEW_RESULTS as $name => [$now, $otherwise]) {
    $current[$name]['returns'] = $current[$name]['returns'] === $now ? $otherwise : $current[$name]['returns'];
}
foreach (releases() as $release) {
    foreach (surface_breaks(read_index($release, 'surface'), $current) as $break) {
        echo "since $release, $break\n";
    }
}
echo "done\n";
?>
--EXPECT--
done

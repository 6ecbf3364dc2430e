--TEST--
A row of a mapped file that was overwritten throws, though its neighbour was read before
--FILE--
<?php
use OpenCL\NDArray;
require __DIR__ . '/arrays.inc';
$path = scratch_folder() . '/table.npy';
numpy('np.save(sys.argv[1], np.arange(100_000).reshape(-1, 10))', $path);
$before = cl_stats()['device_bytes'];
$table = NDArray::load($path, map: true);
// A device with memory of its own has a copy, which keeps the old values.
$isMapped = cl_stats()['device_bytes'] === $before;
$table[1]->toArray();
file_put_contents($path, str_repeat("\0", filesize($path) + 1));
check('the next row', str_contains(failure_of(fn () => $table[2]->toArray()), 'was changed in place'), $isMapped);
?>
--EXPECT--
the next row: ok

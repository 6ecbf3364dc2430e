--TEST--
sharded-search.php gives every device a share, and merges their best rows into NumPy's
--ENV--
POCL_DEVICES=pthread pthread pthread
--FILE--
<?php
require __DIR__ . '/../arrays/arrays.inc';

$path = scratch_folder() . '/catalog.npy';
foreach ([[5003, 4000, 10], [4, 3, 9]] as [$count, $row, $k]) {
    $expected = numpy('
count, row, k = map(int, sys.argv[2:])
a = np.random.default_rng(1).integers(-99, 99, (count, 48)).astype("f4")
np.save(sys.argv[1], a)
scores = a @ a[row]
for i in np.argsort(-scores, kind="stable")[:k]: print(f"row {i}: {scores[i]:.4f}")', $path, "$count", "$row", "$k");
    [$status, $output] = run_php([__DIR__ . '/../../examples/sharded-search.php', $path, "$row", "$k"]);
    check('best rows', [$status, strstr($output, "\nrow ")], [0, "\n$expected"]);
    check('shards', substr_count($output, ' rows from '), min(count(OpenCL\Device::all()), $count > 4 ? $count : 2));
}
?>
--EXPECT--
best rows: ok
shards: ok
best rows: ok
shards: ok

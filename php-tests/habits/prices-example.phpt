--TEST--
The example goes from SQLite to JSON, with the fit that NumPy finds, and keeps its model
--EXTENSIONS--
pdo_sqlite
--FILE--
<?php
use OpenCL\{Context, DType, NDArray};
require __DIR__ . '/../arrays/arrays.inc';
$path = scratch_folder() . '/flats.sqlite';
$run = fn (string ...$flat) => json_decode(run_php([__DIR__ . '/../../examples/prices.php', $path, ...$flat])[1], true);
[$first, $second] = [$run('80', '3', '10'), $run('80', '3', '10')];
check('kept', [$first['fitted_now'], $second], [true, ['fitted_now' => false] + $first]);
$wanted = numpy('import sqlite3
t = np.array(sqlite3.connect(sys.argv[1]).execute("SELECT area, rooms, age, price FROM flats WHERE price NOT NULL").fetchall(), float)
x = np.c_[np.where(np.isnan(t), np.nanmean(t, 0), t)[:, :3], np.ones(len(t))]
print(np.linalg.lstsq(x, t[:, 3])[0] @ [80, 3, 10, 1])', $path);
check('price', abs($first['price'] / $wanted - 1) < 1e-4, true);
check('with only an area', is_numeric($run('80')['price']), true);
echo $run('large')['error'], "\n";
(new PDO("sqlite:$path"))->exec("DELETE FROM models; UPDATE flats SET age = 'new' WHERE street = 'Street 2'");
echo $run('80')['error'], "\n";
?>
--EXPECT--
kept: ok
price: ok
with only an area: ok
["area"] must be a number, "large" given
[1]["age"] must be a number, "new" given

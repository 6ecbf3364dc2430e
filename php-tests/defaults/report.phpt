--TEST--
A report from a table of IDs, timestamps, money and NULLs equals SQL's answers to the cent, with no type named
--EXTENSIONS--
pdo_sqlite
--SKIPIF--
<?php
require __DIR__ . '/../common.inc';
skip_unless_device_has(CL_DEVICE_DOUBLE_FP_CONFIG, 'doubles');
?>
--FILE--
<?php
use OpenCL\{NDArray};
require __DIR__ . '/../arrays/arrays.inc';
$db = new PDO('sqlite::memory:');
$db->exec('CREATE TABLE orders (id INTEGER PRIMARY KEY, customer INTEGER, placed INTEGER, amount REAL, discount REAL)');
$insert = $db->prepare('INSERT INTO orders VALUES (?, ?, ?, ?, ?)');
$start = gmmktime(0, 0, 0, 1, 1, 2024);
mt_srand(1);
$db->beginTransaction();
for ($id = 5_000_000_000; $id < 5_000_100_000; $id++) {
    // A guest has no number, an open order no amount, and most have no discount.
    $customer = mt_rand(0, 49) ? 100_000_000 + mt_rand(0, 1999) : null;
    $amount = mt_rand(0, 99) ? mt_rand(1, 9_999_999) / 100 : null;
    $insert->execute([$id, $customer, $start + mt_rand(0, 731 * 86400 - 1), $amount, mt_rand(0, 3) ? null : mt_rand(1, 999) / 100]);
}
$db->commit();
$cents = fn (iterable $values) => array_map(fn ($value) => $value === null || is_nan($value) ? null : round($value, 2), [...$values]);
$sql = fn (string $query) => $cents($db->query($query)->fetchAll(PDO::FETCH_COLUMN));

[$id, $customer, $placed, $amount, $discount] = NDArray::from($db->query('SELECT * FROM orders'))->unstack(1);
$net = $amount - $discount->nanToNum();
$month = NDArray::from(array_map(fn ($n) => gmmktime(0, 0, 0, $n, 1, 2024), range(1, 24)))->searchsorted($placed, 'right') - 1;
$byMonth = "FROM orders GROUP BY strftime('%Y-%m', placed, 'unixepoch') ORDER BY MIN(placed)";
check('monthly totals', $cents($net->sumBy($month, skipNan: true)->toArray()), $sql("SELECT SUM(amount - IFNULL(discount, 0)) $byMonth"));
check('monthly means', $cents($amount->meanBy($month, skipNan: true)->toArray()), $sql("SELECT AVG(amount) $byMonth"));
check('each month\'s last order', $cents($placed->maxBy($month)->toArray()), $sql("SELECT MAX(placed) $byMonth"));
check('the running total', $cents($amount->sumBy($month, skipNan: true)->cumsum()->toArray()), $sql("SELECT SUM(SUM(amount)) OVER (ORDER BY MIN(placed)) $byMonth"));

[$customers, $group] = $customer->uniqueInverse(equalNan: true);
$byCustomer = 'FROM orders GROUP BY customer ORDER BY customer NULLS LAST';
check('customers', $cents($customers->toArray()), $sql("SELECT customer $byCustomer"));
check('their orders', $cents($group->bincount()->toArray()), $sql("SELECT COUNT(*) $byCustomer"));
check('their totals', $cents($amount->sumBy($group, skipNan: true)->toArray()), $sql("SELECT SUM(amount) $byCustomer"));
check('twice their medians', $cents((2 * $amount->medianBy($group, skipNan: true))->toArray()), $sql('SELECT 2 * AVG(amount) FROM (
    SELECT *, ROW_NUMBER() OVER (PARTITION BY customer ORDER BY amount) AS place, COUNT(*) OVER (PARTITION BY customer) AS size
    FROM orders WHERE amount NOT NULL) WHERE place IN ((size + 1) / 2, size / 2 + 1) GROUP BY customer ORDER BY customer NULLS LAST'));
check('the ten largest orders', $cents($id[$amount->topk(10, skipNan: true)[1]]->toArray()), $sql('SELECT id FROM orders ORDER BY amount DESC, id LIMIT 10'));
check('one customer\'s share', $cents([$amount[$customer->eq(100_000_001)]->sum(skipNan: true)->item()]), $sql('SELECT SUM(amount) FROM orders WHERE customer = 100000001'));
?>
--EXPECT--
monthly totals: ok
monthly means: ok
each month's last order: ok
the running total: ok
customers: ok
their orders: ok
their totals: ok
twice their medians: ok
the ten largest orders: ok
one customer's share: ok

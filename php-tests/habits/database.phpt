--TEST--
A PDO cursor is streamed, with each column once in every fetch mode
--EXTENSIONS--
pdo_sqlite
sqlite3
--FILE--
<?php
use OpenCL\{Context, DType, NDArray};
require __DIR__ . '/../arrays/arrays.inc';
$db = new PDO('sqlite::memory:');
$db->exec("CREATE TABLE t (name TEXT, x REAL, y INTEGER); INSERT INTO t VALUES ('a', 1.5, 2), ('b', NULL, 4)");
foreach (['BOTH', 'ASSOC', 'NUM', 'OBJ'] as $name) {
    $mode = constant("PDO::FETCH_$name");
    $both = [NDArray::from($db->query('SELECT x, y FROM t', $mode)), NDArray::from($db->query('SELECT x, y FROM t')->fetchAll($mode))];
    check($name, json_encode($both), '[[[1.5,2],[null,4]],[[1.5,2],[null,4]]]');
}
$json = fn (string $select, ...$more) => json_encode(NDArray::from($db->query("SELECT $select FROM t"), ...$more));
check('columns', $json('*', columns: ['y', 'x']), '[[2,1.5],[4,null]]');
check('one column', $json('y'), '[[2],[4]]');
check('one name twice', $json('y AS n, y * 2 AS n, 7 AS m'), '[[2,4,7],[4,8,7]]');
check('numbers for names', [$json('1, y'), $json('y, 1'), $json('y AS "2025", 9 AS "2026"')], ['[[1,2],[1,4]]', '[[2,1],[4,1]]', '[[2,9],[4,9]]']);
check('a constant column', [$json('y, y - 1 AS z, 1'), $json('y, 0')], ['[[2,1,1],[4,3,1]]', '[[2,0],[4,0]]']);
check('one row', NDArray::from($db->query('SELECT x, y FROM t')->fetch())->toArray(), [1.5, 2.0]);
check('number before name', NDArray::from([(new SQLite3(':memory:'))->query('SELECT 5 AS a, 6 AS b')->fetchArray()])->toArray(), [[5, 6]]);
show_failure(fn () => $json('y, name'));
$db->setAttribute(PDO::ATTR_STRINGIFY_FETCHES, true);
check('as strings', $json('x, y'), '[[1.5,2],[null,4]]');

ini_set('memory_limit', '4M');
$cells = implode(', ', array_map(fn ($column) => "i + $column AS c$column", range(0, 49)));
$table = NDArray::from($db->query("WITH RECURSIVE n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n LIMIT 50000) SELECT $cells FROM n"));
check('larger than the limit', $table->equals(NDArray::arange(50_000)[':, None'] + NDArray::arange(50)), true);
?>
--EXPECT--
BOTH: ok
ASSOC: ok
NUM: ok
OBJ: ok
columns: ok
one column: ok
one name twice: ok
numbers for names: ok
a constant column: ok
one row: ok
number before name: ok
TypeError: OpenCL\NDArray::from(): Argument #1 ($values) [0]["name"] must be a number, "a" given
as strings: ok
larger than the limit: ok

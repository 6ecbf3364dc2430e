--TEST--
Rows are matched by key, and a bad cell is named
--FILE--
<?php
use OpenCL\{Context, DType, NDArray};
require __DIR__ . '/../arrays/arrays.inc';
$list = fn (iterable $rows, ...$more) => NDArray::from($rows, ...$more)->toArray();
$stream = fn (array $rows) => (fn () => yield from $rows)();
foreach (['lists' => fn ($rows) => $rows, 'streamed' => $stream] as $how => $as) {
    echo "$how\n";
    check('by key', $list($as([['x' => 1, 'y' => 2], ['y' => 4, 'x' => 3], ['x' => 5, 'y' => 6]])), [[1, 2], [3, 4], [5, 6]]);
    check('a list counts in order', $list($as([['x' => 1, 'y' => 2], [5, 6]])), [[1, 2], [5, 6]]);
    check('integer keys', $list($as([[10 => 1, 20 => 2], [20 => 4, 10 => 3]])), [[1, 2], [3, 4]]);
    check('the keys of a list', $list($as([[1, 2], [1 => 4, 0 => 3]])), [[1, 2], [3, 4]]);
    check('deeper', $list($as([[['a' => 1, 'b' => 2]], [['b' => 4, 'a' => 3]]])), [[[1, 2]], [[3, 4]]]);
    check('columns', $list($as([['t' => 'a', 'x' => 1, 7 => 2], [7 => 4, 'x' => 3]]), columns: ['7', 'x', 'x']), [[2, 1, 1], [4, 3, 3]]);
    check('no rows', NDArray::from($as([]), columns: ['a', 'b'])->shape, [0, 2]);
    check('strings', [$list($as(['1', ' 2 '])), $list($as(['1', '2.5', '1e2']))], [[1, 2], [1.0, 2.5, 100.0]]);
    check('null', json_encode([NDArray::from($as([[1, null], [3, 4.5]])), NDArray::from($as([null]))]), '[[[1,null],[3,4.5]],[null]]');
    check('null among ints', json_encode(NDArray::from($as([[1, 2], [3, null]]))), '[[1,2],[3,null]]');
    check('raised late', $list($as([[true], [2], [2.5]])), [[1.0], [2.0], [2.5]]);
    check('objects', $list($as([(object) ['x' => 1, 'y' => 2], new ArrayObject(['y' => 4, 'x' => 3]), SplFixedArray::fromArray([5, 6])])), [[1, 2], [3, 4], [5, 6]]);
    $a = NDArray::from([1.5, 2.5]);
    check('arrays', [$list($as([$a, [3, 4], $a * 2])), $list($as([[$a->sum(), 1]]))], [[[1.5, 2.5], [3.0, 4.0], [3.0, 5.0]], [[4.0, 1.0]]]);
    foreach ([
        [['x' => 1, 'y' => 2], ['y' => 3, 'z' => 4]], [['x' => 1, 'y' => 2], ['x' => 3]], [['x' => 1], ['x' => 3, 'y' => 'b']],
        [[1, 2], [null]], [['x', 'y'], [1, 2]], [['age' => 1], ['age' => 'n/a']], [[1.5, '']], [[1, new DateTime()]],
        [[1, 2], $a[':1']], [[1, 2], 3], [['x' => 1, 'y' => 2], ['x' => 3, 'z' => 4]], [[2023 => 1, 2024 => 2], [2024 => 3, 2025 => 4]],
        [[1, 2], array_filter([0, 3, 4])], [[1, 2], ['a' => 3, 'b' => 4]],
    ] as $rows) {
        $failures[$how][] = substr(strstr(failure_of(fn () => NDArray::from($as($rows))), '($values)'), 10);
    }
    $failures[$how][] = strstr(failure_of(fn () => NDArray::from($as([['a' => 1, 'b' => 2], ['a' => 1]]), columns: ['b'])), '[');
    $failures[$how][] = strstr(failure_of(fn () => NDArray::from($as([1, 2]), columns: ['b'])), '[');
    $failures[$how][] = strstr(failure_of(fn () => NDArray::from($as([null]), DType::Int32)), '[');
}
echo implode("\n", $failures['lists']), "\n";
check('the same when streamed', $failures['streamed'], $failures['lists']);
$decoded = json_decode($json = '[{"area":1.5,"rooms":2},{"rooms":3,"area":4.5}]', true);
check('keys made at run time are left whole', [$list($decoded), $list($decoded), json_encode($decoded)], [[[1.5, 2.0], [4.5, 3.0]], [[1.5, 2.0], [4.5, 3.0]], $json]);
check('no database rows', [$list(array_count_values([5, 0, 7, 1])), $list(['none' => 3, 0 => 3, 1 => 8, 2 => 5])], [[1, 1, 1, 1], [3, 3, 8, 5]]);
check('integer keys of an object', $list([new ArrayObject([1 => 10, 2 => 20, 3 => new DateTime()])], columns: [1, 2]), [[10, 20]]);
check('properties', $list([new class { public $a = 1; public $b = 2; }], columns: ['b']), [[2]]);
check('decimals', $list(['9007199254740993.00'], DType::Int64), [9007199254740993]);
check('doubles in a later row', $list([[0.1], NDArray::from([0.1], DType::Float64)])[0], [0.1]);
check_failure('no script runs within an operator', fn () => $a + [new ArrayObject([1, 2])], 'must be of type array or OpenCL\NDArray, ArrayObject given');
check('all of UInt64', NDArray::from(['18446744073709551615'], DType::UInt64)->toBytes(), str_repeat("\xff", 8));
check('many blocks', NDArray::from((function () {
    for ($row = 0; $row < 30_000; $row++) yield array_fill(0, 100, $row === 29_999 ? 0.5 : $row);
})())[':, 99']->toArray(), [...range(0.0, 29_998.0), 0.5]);
show_failure(fn () => NDArray::from((function () { yield 1; throw new LogicException('its own'); })()));
$circle = new stdClass();
$circle->self = $circle;
show_failure(fn () => NDArray::from([$circle]));
// A script that runs in the middle may change what has not been read yet.
$later = [3, 4];
check('changed meanwhile', $list([(function () use (&$later) { $later = 'gone'; yield from [1, 2]; })(), &$later]), [[1, 2], [3, 4]]);
?>
--EXPECT--
lists
by key: ok
a list counts in order: ok
integer keys: ok
the keys of a list: ok
deeper: ok
columns: ok
no rows: ok
strings: ok
null: ok
null among ints: ok
raised late: ok
objects: ok
arrays: ok
streamed
by key: ok
a list counts in order: ok
integer keys: ok
the keys of a list: ok
deeper: ok
columns: ok
no rows: ok
strings: ok
null: ok
null among ints: ok
raised late: ok
objects: ok
arrays: ok
[1] has ["z"] where the first row has ["x"]; give the rows the same keys, pick some with $columns, or make lists with array_values()
[1] has 1 elements where 2 were expected (it lacks ["y"]): the rows must all have one shape
[1] has 2 elements where 1 were expected (["y"] holds "b"): the rows must all have one shape
[1] has 1 elements where 2 were expected (it ends at [0] with null): the rows must all have one shape
[0][0] must be a number, "x" given
[1]["age"] must be a number, "n/a" given
[0][1] must be a number, "" given
[0][1] must be a number, DateTime given; $columns picks an object's properties
[1] has the shape [1] where [2] was expected: the rows must all have one shape
[1] is 3, and no list: the rows must all have one shape
[1] has ["z"] where the first row has ["y"]; give the rows the same keys, pick some with $columns, or make lists with array_values()
[1] has [2025] where the first row has [2023]; give the rows the same keys, pick some with $columns, or make lists with array_values()
[1] has [2] where the first row has [0]; give the rows the same keys, pick some with $columns, or make lists with array_values()
[1] has ["a"] where the first row has [0]; give the rows the same keys, pick some with $columns, or make lists with array_values()
[1] has no column ["b"]; it has ["a"]
[0] must be a row to pick $columns from, 1 given
[0] is null, which an integer cannot be; with a float $dtype it is NaN
the same when streamed: ok
keys made at run time are left whole: ok
no database rows: ok
integer keys of an object: ok
properties: ok
decimals: ok
doubles in a later row: ok
no script runs within an operator: ok
all of UInt64: ok
many blocks: ok
LogicException: its own
ValueError: OpenCL\NDArray::from(): Argument #1 ($values) must nest at most 16 levels deep
changed meanwhile: ok

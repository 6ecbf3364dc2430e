--TEST--
Valid work is not refused, and no cached kernel stands in for another
--FILE--
<?php
use OpenCL\{DType, NDArray};
require __DIR__ . '/../arrays/arrays.inc';
check('a name that holds a keyword', NDArray::map('plasma * 2', ['plasma' => NDArray::from([1, 2])])->toArray(), [2, 4]);
[$none, $table] = [NDArray::from([]), NDArray::zeros([2, 0])];
check('a mask from no rows', [$none[~$none & $none->gt(0)]->shape, ($none->gt(0) | [])->dtype, $table[[[], []]]->shape, $table->with([[], []], 1)->shape], [[0], DType::Bool, [0], [2, 0]]);
check('nothing to add', NDArray::from([1, 2])->addAt([], [])->toArray(), [1, 2]);
$ones = fn (DType $type) => NDArray::ones([3], $type);
check('Bool, and then UInt8', [$ones(DType::Bool)->scanWith('a + b')->toArray(), $ones(DType::UInt8)->scanWith('a + b')->toArray()], [[true, true, true], [1, 2, 3]]);
check('a sum, and then one\'s own', [$ones(DType::Bool)->cumsum()->toArray(), $ones(DType::UInt8)->reduceWith('a + b')->item(), $ones(DType::Bool)->reduceWith('a + b')->item()], [[1, 2, 3], 3, true]);
check('an iterable under a numbered property', NDArray::from([(object) ['7' => new ArrayIterator([1, 2])]], columns: [7])->toArray(), [[[1, 2]]]);
?>
--EXPECT--
a name that holds a keyword: ok
a mask from no rows: ok
nothing to add: ok
Bool, and then UInt8: ok
a sum, and then one's own: ok
an iterable under a numbered property: ok

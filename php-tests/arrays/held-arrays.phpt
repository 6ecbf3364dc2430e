--TEST--
An array that the script holds keeps its values, whatever is computed from it and however tight the memory
--INI--
opencl.array_backend=device
opencl.memory_limit=39M
--CAPTURE_STDIO--
STDOUT
--FILE--
<?php
use OpenCL\{DType, NDArray};
require __DIR__ . '/arrays.inc';
$scores = NDArray::arange(10_000, dtype: DType::Float32)->eval();
$masked = $scores->with(-1, -1);
check('old values at positions from the new', $scores->take($masked->argmax(keepdims: true))->toArray(), [9998.0]);

$matrix = NDArray::from(array_chunk(range(1, 16), 4), DType::Float32)->exp()->log()->sqrt()->square();
$diagonals = array_map(fn () => NDArray::einsum('ii->i', [$matrix])->round()->toArray(), [1, 2, 3]);
check('its diagonal is read', [$diagonals[2], $matrix->round()->flatten()->toArray()], [[1.0, 6.0, 11.0, 16.0], range(1.0, 16.0)]);

// The update runs out of memory, and makes room by computing the pending sums. One of those waits for the update.
$table = NDArray::ones([64, 32768], DType::Float32)->eval();
$large = NDArray::ones([30 << 18], DType::Float32)->eval()->sum();
$updated = $table->addAt(range(0, 9), NDArray::ones([10, 32768], DType::Float32));
$total = $updated->sum();
$updated->eval();
check('a retry', [$table['0, 0']->item(), $updated['0, 0']->item(), $total->item()], [1.0, 2.0, 74.0 * 32768]);
?>
--EXPECT--
old values at positions from the new: ok
its diagonal is read: ok
a retry: ok

--TEST--
Sums of 10^8 float32 stay within 1e-6
--FILE--
<?php
use OpenCL\{Context, DType, NDArray};
require __DIR__ . '/arrays.inc';
$tenth = NDArray::full([10 ** 8], 0.1);
$exact = unpack("g", pack("g", 0.1))[1] * 1e8;
check("all alike", abs($tenth->sum()->item() / $exact - 1) < 1e-6, true);
check("down columns", abs($tenth->reshape([-1, 2])->transpose()->sum(1)[0]->item() / $exact * 2 - 1) < 1e-6, true);
check("mean", abs($tenth->mean()->item() / $exact * 1e8 - 1) < 1e-6, true);
// 0 to 1023 over and over, in quarters: the sum is known.
$varied = NDArray::arange(10 ** 8)->bitwiseAnd(1023)->astype(DType::Float32) * 0.25;
[$rounds, $rest] = [intdiv(10 ** 8, 1024), 10 ** 8 % 1024];
check("varied", abs($varied->sum()->item() / (($rounds * 1023 * 512 + $rest * ($rest - 1) / 2) / 4) - 1) < 1e-6, true);
?>
--EXPECT--
all alike: ok
down columns: ok
mean: ok
varied: ok

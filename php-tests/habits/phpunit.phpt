--TEST--
PHPUnit tells arrays apart by their values
--EXTENSIONS--
dom
mbstring
--FILE--
<?php
use OpenCL\{Context, DType, NDArray};
require __DIR__ . '/../arrays/arrays.inc';
require 'PHPUnit/Autoload.php';
use PHPUnit\Framework\{Assert, ExpectationFailedException};
$verdict = function (NDArray $a, NDArray $b, ?float $delta = null): string {
    try {
        $delta ? Assert::assertEqualsWithDelta($a, $b, $delta) : Assert::assertEquals($a, $b);
        return 'equal';
    } catch (ExpectationFailedException $failure) {
        return implode(' ', preg_replace('/\s+/', ' ', preg_grep('/^[-+] /', explode("\n", $failure->getComparisonFailure()->getDiff()))));
    }
};
[$a, $large] = [NDArray::from([[1.5, 2], [3, 4]]), NDArray::arange(3_000_000)];
echo $verdict($a, $a + 0), "\n", $verdict($a, $a->with('1, 0', 7.5)), "\n", $verdict($a, $a + 0.001, 0.01), "\n", $verdict($large, $large + 0), "\n";
check('in the middle of a large one', str_contains($verdict($large, $large->with(1_000_000, 0)), 'checksum'), true);
check('of a thousand and more', str_contains($verdict($large[':2000'], $large[':2000']->with(1000, -5)), '-5'), true);
?>
--EXPECT--
equal
- 0 => 3.0 + 0 => 7.5
equal
equal
in the middle of a large one: ok
of a thousand and more: ok

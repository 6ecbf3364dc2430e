--TEST--
$defines and $options reach the compiler
--CAPTURE_STDIO--
STDOUT
--FILE--
<?php
require __DIR__ . '/objects.inc';
$gpu = OpenCL\Context::default();
$value = fn (array $defines, array $options = []) => value_of($gpu->build(STORE_VALUE, $options, $defines));
check('a negative int', $value(['N' => -2, 'VALUE' => '5-N']), 7);
check('a whole float stays a float', $value(['F' => 2.0, 'VALUE' => '10 * (1 / F)']), 5);
check('bools', $value(['YES' => true, 'NO' => false, 'VALUE' => 'YES * 10 + NO']), 10);
check('the ends of the range', $value(['A' => -INF, 'B' => NAN, 'C' => PHP_INT_MIN, 'VALUE' => 'isinf(A) + isnan(B) + (C < 0)']), 3);
check('quotes', $value(['VALUE' => "sizeof(\"a b\") + ' '"]), 36);
check('with parameters', $value(['SQUARE(x)' => '((x) * (x))', 'LAST(a, ...)' => '(__VA_ARGS__)', 'VALUE' => 'SQUARE(LAST(1, 2 + 1))']), 9);
check('an option with spaces', $value([], ['-D', 'VALUE=1 + 2', '-cl-mad-enable']), 3);
show_failure(fn () => $value(['VALUE']));
show_failure(fn () => $value(['1A' => 1]));
show_failure(fn () => $value(['VALUE' => "1\n2"]));
show_failure(fn () => $value(['VALUE' => [1]]));
show_failure(fn () => $value([], ['-D']));
show_failure(fn () => $value([], [1]));
show_failure(fn () => $gpu->build("kernel\0 void"));
?>
--EXPECT--
a negative int: ok
a whole float stays a float: ok
bools: ok
the ends of the range: ok
quotes: ok
with parameters: ok
an option with spaces: ok
ValueError: OpenCL\Context::build(): Argument #3 ($defines) [0] must have a name for its key
ValueError: OpenCL\Context::build(): Argument #3 ($defines) ["1A"] key must be a C identifier of at most 255 bytes, "1A" given
ValueError: OpenCL\Context::build(): Argument #3 ($defines) ["VALUE"] must be one line of text, with no "/*" or closing backslash, "1
2" given
TypeError: OpenCL\Context::build(): Argument #3 ($defines) ["VALUE"] must be of type string|int|float|bool, array given
ValueError: OpenCL\Context::build(): Argument #2 ($options) must give "-D" a value
TypeError: OpenCL\Context::build(): Argument #2 ($options) [0] must be of type string, int given
ValueError: OpenCL\Context::build(): Argument #1 ($source) must not contain any null bytes

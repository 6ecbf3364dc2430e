--TEST--
Arguments are coerced and refused as by PHP's own functions, in weak and strict mode
--CAPTURE_STDIO--
STDOUT
--FILE--
<?php
require __DIR__ . '/functions.inc';

$strict = eval('declare(strict_types=1); return fn ($function, $arguments) => $function(...$arguments);');
$weak = fn ($function, $arguments) => $function(...$arguments);
$text = new class {
    public function __toString(): string
    {
        return '1';
    }
};
$values = [1, 1.0, 1.5, 1e30, '1', ' 1', '1.0', '1x', 'x', '', true, false, null, [], new stdClass(), $text, STDOUT];
[$context, $queue] = setup();
$buffer = cl_create_buffer($context, 0, 2, 'ab');

// For each type: a function of ours and one of PHP's, each with its other arguments, and a map between their results.
$twins = [
    'int' => [['cl_error_name', []], ['decbin', []], fn ($bits) => $bits === '0' ? 'SUCCESS' : 'UNKNOWN'],
    'string' => [['cl_unpack', [CL_C_TYPE_UCHAR]], ['unpack', ['C*']], array_values(...)],
    'bool' => [
        ['cl_enqueue_read_buffer', [$queue, $buffer, 2, 0]],
        ['md5', ['']],
        fn ($hash) => strlen($hash) === 16 ? 'ab' : true,
    ],
];
foreach (['weak' => $weak, 'strict' => $strict] as $mode => $call) {
    $outcome = function (array $twin, mixed $value, callable $map) use ($call): array {
        $failure = failure_of(function () use ($call, $twin, $value, $map, &$result) {
            $result = $map($call($twin[0], [...$twin[1], $value]));
        });
        return [$result, preg_replace('/\w+\(\)|#\d \(\$\w+\)/', '', $failure)];
    };
    foreach ($twins as $type => [$ours, $theirs, $map]) {
        check(
            "$mode $type",
            array_map(fn ($value) => $outcome($ours, $value, fn ($result) => $result), $values),
            array_map(fn ($value) => $outcome($theirs, $value, $map), $values),
        );
    }
}
show_failure(fn () => cl_create_buffer($context));
show_failure(fn () => cl_create_buffer($context, size: 4));
show_failure(fn () => cl_create_buffer($context, 0, -4));
show_failure(fn () => cl_create_buffer($queue, 0, 4));
show_failure(fn () => cl_create_buffer(STDOUT, 0, 4));
show_failure(fn () => cl_finish(1));
show_failure(fn () => cl_enqueue_marker($queue, [$queue]));
show_failure(fn () => cl_enqueue_marker($queue, ['x']));
show_failure(fn () => cl_build_program(cl_create_program_with_source($context, ' '), 1));
show_failure(fn () => cl_create_context(test_device(), callback: 'absent'));
?>
--EXPECT--
weak int: ok
weak string: ok
weak bool: ok
strict int: ok
strict string: ok
strict bool: ok
ArgumentCountError: cl_create_buffer() expects at least 3 arguments, 1 given
ArgumentCountError: cl_create_buffer(): Argument #2 ($flags) not passed
ValueError: cl_create_buffer(): Argument #3 ($size) must be greater than or equal to 0, -4 given
TypeError: cl_create_buffer(): supplied resource is not a valid cl_context resource
TypeError: cl_create_buffer(): supplied resource is not a valid cl_context resource
TypeError: cl_finish(): Argument #1 ($command_queue) must be of type resource, int given
TypeError: cl_enqueue_marker(): supplied resource is not a valid cl_event resource
TypeError: cl_enqueue_marker(): Argument #2 ($wait_for) [0] must be of type resource, string given
TypeError: cl_build_program(): Argument #2 ($devices) must be of type resource|array|null, int given
TypeError: cl_create_context(): Argument #3 ($callback) must be a valid callback or null, function "absent" not found or invalid function name

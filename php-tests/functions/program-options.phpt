--TEST--
Macros mean what they do in C, and the driver decides about other options
--CAPTURE_STDIO--
STDOUT
--FILE--
<?php
require __DIR__ . '/functions.inc';
[$context, $queue, $device] = setup();

$value = function (string $options, string $expression = 'C', string $end = '') use ($context, $queue) {
    $kernel = build_kernel($context, "kernel void k(global int *out) { *out = $expression; }$end", 'k', $options);
    launch($queue, $kernel, [$out = int_buffer($context, [0])]);
    return read_ints($queue, $out)[0];
};
check('characters', $value("-DA='a' -D B=' ' -DC='\\n' -DD='\"' -DE='\\''", 'A + B + C + D + E'), 97 + 32 + 10 + 34 + 39);
check('strings', $value('-DA=\"abc\" -DB=\'"a b c"\' -DC="\"x y\""', 'sizeof(A) * 100 + sizeof(B) * 10 + sizeof(C)'), 464);
check('quotes that group', $value('-DA="1 + 2" -D \'B=(8 / 2)\' -DT=\'int\'', '(T) (A) * B'), 12);
check('with parameters', $value('-DF(x)=x*2 -D "G(a, b)=(a - b)"', 'F(4) + G(3, 1)'), 10);
check('in order', $value('-DC=1 -U C -DC=2 -UC -DC=3'), 3);
check('long and many', $value('-DC=0' . str_repeat('+1', 900) . implode(array_map(fn ($i) => " -DM$i=$i", range(1, 600))), 'C + M600'), 1500);
file_put_contents($header = tempnam(sys_get_temp_dir(), 'two words '), '#define C (D + 1)');
check('-include', $value("-include '$header' -DD='a'"), 98);
unlink($header);
check('a closing NUL', $value('-DC=4', end: "\0"), 4);

$program = cl_create_program_with_source($context, "\nkernel void k(global int *out) { *out = nonsense; }");
@cl_build_program($program, null, "-DA='a' -UB");
check('lines keep their numbers', preg_match('/:2:\d+:.*nonsense/', cl_get_program_build_info($program, null, CL_PROGRAM_BUILD_LOG)), 1);

// A failure with a log, even an empty one, is the driver's: it gets as far as the callback.
$reached = [];
foreach ($others = ['-Wall', '-x spir', '-x cl', '-cl-ext=-all', '-ze-opt-large-register-file', '-cl-nv-verbose'] as $options) {
    $program = cl_create_program_with_source($context, ADD_SOURCE);
    @cl_build_program($program, null, $options, function () use (&$reached, $options) {
        $reached[] = $options;
    });
}
check('other options reach the driver', $reached, $others);
?>
--EXPECT--
characters: ok
strings: ok
quotes that group: ok
with parameters: ok
in order: ok
long and many: ok
-include: ok
a closing NUL: ok
lines keep their numbers: ok
other options reach the driver: ok

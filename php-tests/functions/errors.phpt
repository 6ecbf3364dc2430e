--TEST--
A driver's failure warns and returns false, unless $errcode takes it; cl_last_error() has it either way
--FILE--
<?php
require __DIR__ . '/functions.inc';

[$context] = setup();
show_failure(fn () => var_dump(cl_create_buffer($context, 0, 0)));
check('last error', [cl_error_name(cl_last_error()), cl_last_error()], ['INVALID_BUFFER_SIZE', -61]);
cl_create_buffer($context, 0, 4);
check('success clears it', cl_last_error(), CL_SUCCESS);
check('silenced', [cl_create_buffer($context, 0, 0, errcode: $code), $code, cl_last_error()], [false, -61, -61]);
$codes = [0, -30, 1, -2 ** 32 - 30];
check('names', array_map(cl_error_name(...), $codes), ['SUCCESS', 'INVALID_VALUE', 'UNKNOWN', 'UNKNOWN']);

$odd = [];
foreach (all_functions() as $name => $function) {
    $ending = ['create' => 'errcode', 'enqueue' => 'wait_for event'][explode('_', $name)[1]] ?? '';
    str_ends_with(implode(' ', array_column($function->getParameters(), 'name')), $ending) or $odd[] = $name;
}
// As in C, this one has no event.
check('every create and enqueue ends alike', $odd, ['cl_enqueue_wait_for_events']);
?>
--EXPECT--
Warning: cl_create_buffer(): clCreateBuffer() failed [INVALID_BUFFER_SIZE]: the size must be greater than 0
bool(false)
last error: ok
success clears it: ok
silenced: ok
names: ok
every create and enqueue ends alike: ok

--TEST--
A driver's failure warns and returns false, unless $errcode takes it; cl_last_error() has it either way
--FILE--
<?php
require __DIR__ . '/functions.inc';

[$context] = setup();
show_failure(fn () => var_dump(cl_create_buffer($context, 0, 0)));
check('last error', [cl_last_error(), cl_error_name(cl_last_error()), cl_last_error()], [-61, 'INVALID_BUFFER_SIZE', -61]);
cl_create_buffer($context, 0, 4);
check('success clears it', cl_last_error(), CL_SUCCESS);
check('silenced', [cl_create_buffer($context, 0, 0, errcode: $code), $code, cl_last_error()], [false, -61, -61]);
check('names', array_map(cl_error_name(...), [0, -30, 1, -2 ** 32 - 30]), ['SUCCESS', 'INVALID_VALUE', 'UNKNOWN', 'UNKNOWN']);

$untold = array_filter(all_functions(), fn ($function, $name) => match (true) {
    str_starts_with($name, 'cl_create_') => !str_ends_with(implode(',', array_column($function->getParameters(), 'name')), 'errcode'),
    str_starts_with($name, 'cl_enqueue_') => array_column(array_slice($function->getParameters(), -2), 'name') !== ['wait_for', 'event'],
    default => false,
}, ARRAY_FILTER_USE_BOTH);
check('every create and enqueue ends alike', array_keys($untold), ['cl_enqueue_wait_for_events']);
?>
--EXPECT--
Warning: cl_create_buffer(): clCreateBuffer() failed [INVALID_BUFFER_SIZE]: the size must be greater than 0
bool(false)
last error: ok
success clears it: ok
silenced: ok
names: ok
every create and enqueue ends alike: ok

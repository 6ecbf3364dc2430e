--TEST--
Destructor callbacks run once nothing uses the handle, last set first
--FILE--
<?php
require __DIR__ . '/functions.inc';

$say = fn (string $text) => print("$text\n");
[, $otherQueue, $device] = setup();
$context = cl_create_context($device);
$buffer = cl_create_buffer($context, 0, 4);
$program = cl_create_program_with_source($context, ADD_SOURCE);
cl_set_context_destructor_callback($context, $say, 'context');
cl_set_mem_object_destructor_callback($buffer, $say, 'buffer, set first');
cl_set_mem_object_destructor_callback($buffer, $say, 'buffer, set second');
cl_set_program_release_callback($program, $say, 'program');

cl_release($context);
echo "the context is still in use\n";
unset($buffer);
cl_finish($otherQueue);
echo "the program is left\n";
cl_release($program);
echo "done\n";
?>
--EXPECT--
the context is still in use
buffer, set second
buffer, set first
the program is left
program
context
done

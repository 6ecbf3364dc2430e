--TEST--
The cl_* functions take objects for resources, and run() takes resources
--FILE--
<?php
require __DIR__ . '/objects.inc';
$gpu = OpenCL\Context::default();
$program = $gpu->build(SAXPY);
[$saxpy, $y, $image] = [$program->kernel('saxpy'), $gpu->buffer(2), $gpu->image(null, 3, 2)];
check('Device', cl_get_device_info($gpu->device, CL_DEVICE_NAME), $gpu->device->name);
check('Device in a list', cl_get_context_info(cl_create_context([$gpu->device]), CL_CONTEXT_DEVICES), [test_device()]);
check('Program', cl_get_program_info($program, CL_PROGRAM_NUM_KERNELS), 1);
check('Image', cl_get_image_info($image, CL_IMAGE_WIDTH), 3);
check('Buffer', cl_get_mem_object_info($y, CL_MEM_SIZE), 8);

$x = cl_create_buffer($gpu, CL_MEM_READ_ONLY, 8, pack('g*', 1, 2));
$event = $saxpy->run([1, $x, $y], 2);
check('Event', cl_wait_for_events([$event]), true);
cl_set_kernel_arg($saxpy, 0, 10);
cl_set_kernel_arg($saxpy, 2, $y);
cl_enqueue_nd_range_kernel($gpu, $saxpy, 2, wait_for: [$event]);
check('Kernel, and Context as a queue', cl_enqueue_read_buffer($gpu, $y), pack('g*', 11, 22));
$saxpy->run([1, $x, $y], 2);
check('run() sets its arguments again', $y->toArray(), [12.0, 24.0]);

show_failure(fn () => cl_get_kernel_info($program));
show_failure(fn () => cl_set_kernel_arg($saxpy, 1, $gpu->buffer(1, 'int')));
show_failure(fn () => cl_build_program($program, null, '-DCHANGED'));
cl_release($y);
show_failure(fn () => $y->toArray());
show_failure(fn () => cl_enqueue_read_buffer($gpu, $y));
show_failure(fn () => $saxpy->run([1, $x, $y], 2));
?>
--EXPECT--
Device: ok
Device in a list: ok
Program: ok
Image: ok
Buffer: ok
Event: ok
Kernel, and Context as a queue: ok
run() sets its arguments again: ok
TypeError: cl_get_kernel_info(): Argument #1 ($kernel) must be of type resource, OpenCL\Program given
TypeError: cl_set_kernel_arg(): Argument #3 ($value) for parameter 1 (global const float *x) of saxpy() must hold float values, but it holds int values
Warning: cl_build_program(): clBuildProgram() failed [INVALID_OPERATION]: Context::build() shares this program, so it cannot be changed
Error: This OpenCL\Buffer has been released, or was never initialized
Error: This OpenCL\Buffer has been released, or was never initialized
Error: This OpenCL\Buffer has been released, or was never initialized

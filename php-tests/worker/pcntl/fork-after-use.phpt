--TEST--
A child forked after first use gets a clear error from every call, and the parent goes on
--FILE--
<?php
require __DIR__ . '/../worker.inc';
$gpu = OpenCL\Context::default();
$program = $gpu->build($source = fresh_source());
[$kernel, $values] = [$program->kernel('triple'), $gpu->buffer([1, 2, 3], 'int')];
$event = $kernel->run([$values], 3);
$calls = [
    fn () => OpenCL\Context::default()->buffer(1),
    fn () => new OpenCL\Context(),
    fn () => $gpu->build($source),
    fn () => $program->kernel('triple'),
    fn () => $kernel->run([$values], 3),
    fn () => $values->toArray(),
    fn () => $values->fill(0),
    fn () => $event->wait(),
    fn () => $event->isComplete(),
    fn () => cl_create_context($gpu->device),
    fn () => cl_create_buffer($gpu, CL_MEM_READ_WRITE, 4),
    fn () => cl_enqueue_nd_range_kernel($gpu, $kernel, 3),
    fn () => cl_enqueue_read_buffer($gpu, $values),
    fn () => cl_finish($gpu),
];
if (pcntl_fork() === 0) {
    pcntl_alarm(60);
    foreach ($calls as $index => $call) {
        ob_start();
        show_failure($call);
        $said = ob_get_clean();
        echo str_contains($said, 'fork before the first OpenCL call') ? '' : "call $index: $said";
    }
    exit(7);
}
pcntl_wait($status);
check('the child ended by itself', [pcntl_wifexited($status), pcntl_wexitstatus($status)], [true, 7]);
check('the parent', [$values->toArray(), triple('functions')], [[3, 6, 9], '[3,6,9]']);
?>
--EXPECT--
the child ended by itself: ok
the parent: ok

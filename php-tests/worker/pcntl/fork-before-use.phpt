--TEST--
Children forked before first use each get a driver of their own
--FILE--
<?php
require __DIR__ . '/../worker.inc';
at_both_levels('
    OpenCL\Type::of("float3")->declaration() . cl_pack(CL_C_TYPE_INT, [1]) . count(cl_stats());
    for ($i = 0; $i < 2; $i++) {
        if (pcntl_fork() === 0) {
            exit(triple($level) . "\n");
        }
    }
    while (pcntl_wait($status) > 0) {
        $status === 0 or print("a child ended with $status\n");
    }
    echo triple($level);');
?>
--EXPECT--
functions:
[3,6,9]
[3,6,9]
[3,6,9]
exit status 0
objects:
[3,6,9]
[3,6,9]
[3,6,9]
exit status 0

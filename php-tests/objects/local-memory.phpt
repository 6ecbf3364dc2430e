--TEST--
LocalMemory counts elements of the parameter's type
--CAPTURE_STDIO--
STDOUT
--FILE--
<?php
require __DIR__ . '/objects.inc';
$gpu = OpenCL\Context::default();

use OpenCL\LocalMemory;

$program = $gpu->build('typedef struct { float4 a; int b; } Wide; typedef short2 pair;
    #define FILL(p, value) for (int i = 0; i < 300; i++) p[i] = value
    kernel void fill(global int *out, local float4 *a, local Wide *b, local pair *c, local int *d) {
        Wide wide = {0, 2};
        FILL(a, 1); FILL(b, wide); FILL(c, 3); FILL(d, 4);
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int i = 0; i < 300; i++) *out += a[i].w + b[i].b + c[i].y + d[i];
    }
    kernel void untyped(local void *p) {}');
$memory = new LocalMemory(ceil(299.5));
$program->kernel('fill')->run([$out = $gpu->buffer(1, 'int'), $memory, $memory, $memory, 1200], 1, 1);
check('none overlaps another', [$out->toArray(), $memory->length], [[3000], 300]);
$huge = new LocalMemory(1 << 30);
check_failure('a vector', fn () => cl_set_kernel_arg($program->kernel('fill'), 1, $huge), (16 << 30) . ' given');
check_failure('a struct', fn () => cl_set_kernel_arg($program->kernel('fill'), 2, $huge), (32 << 30) . ' given');
check_failure('an alias', fn () => cl_set_kernel_arg($program->kernel('fill'), 3, $huge), (4 << 30) . ' given');
check_failure('void', fn () => $program->kernel('untyped')->run([$memory], 1), 'must be a size in bytes');
check_failure('for a global pointer', fn () => cl_set_kernel_arg($program->kernel('fill'), 0, $memory), 'OpenCL\LocalMemory given');
check_failure('empty', fn () => new LocalMemory(0), '($length) must be greater than 0');
?>
--EXPECT--
none overlaps another: ok
a vector: ok
a struct: ok
an alias: ok
void: ok
for a global pointer: ok
empty: ok

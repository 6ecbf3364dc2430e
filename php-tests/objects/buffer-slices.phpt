--TEST--
A slice or a view shares its memory, wherever it starts
--CAPTURE_STDIO--
STDOUT
--FILE--
<?php
require __DIR__ . '/objects.inc';
$gpu = OpenCL\Context::default();

$all = $gpu->buffer($expected = range(0, 999), 'int');
check('a part of the values', [$all->toArray(997), $all->toArray(3, 2), $all->toArray(1000)], [[997, 998, 999], [3, 4], []]);
check('a part of the bytes', $all->toBytes(length: 1, offset: 5), pack('l', 5));
check('a slice of a slice', $all->slice(10, 20)->slice(18)->toArray(), [28, 29]);
check('a view', $all->slice(1, 4)->view('int2')->toArray(), [[1, 2], [3, 4]]);
check('as an array', OpenCL\NDArray::fromBuffer($all->slice(7, 2))->toArray(), [7, 8]);

$program = $gpu->build('kernel void add(global const int *in, global int *out) { out[get_global_id(0)] += in[get_global_id(0)]; }
    kernel void both(global int *a, global int *b) { a[get_global_id(0)] += 1; b[get_global_id(0)] *= 2; }');
$add = $program->kernel('add');
mt_srand(3);
for ($turn = 0, $kept = []; $turn < 150; $turn++) {
    $place = fn () => mt_rand(0, 1) ? 128 * mt_rand(0, 2) : mt_rand(0, 300);
    [$from, $to, $length] = [$place(), $place() + 512, mt_rand(1, 180)];
    [$from, $to] = mt_rand(0, 1) ? [$from, $to] : [$to, $from];
    $kept[$turn % 5] = $slice = $all->slice($to, $length);
    $values = match ($turn % 4) {
        0 => [$slice->fill($turn), array_fill(0, $length, $turn)],
        1 => [$slice->write($new = range($turn, $turn + $length - 1)), $new],
        default => [
            $add->run([$all->slice($from, $length), $slice], $length, 1),
            array_map(fn ($i) => $expected[$from + $i] + $expected[$to + $i], range(0, $length - 1)),
        ],
    };
    array_splice($expected, $to, $length, $values[1]);
}
check('fills, writes and launches', $all->toArray(), $expected);

$small = $gpu->buffer([1, 2, 3, 4, 5, 6], 'int');
$program->kernel('both')->run([$small->slice(1, 2), $small->slice(1, 2)], 2);
check('one slice twice', $small->toArray(), [1, 6, 8, 4, 5, 6]);
check_failure('overlapping writes', fn () => $program->kernel('both')->run([$small->slice(1), $small], 1), 'overlapping slices');
check_failure('a read of what is written', fn () => $add->run([$small, $small->slice(1)], 1), 'overlapping slices');
[$large, $before] = [$gpu->buffer(1 << 20, 'int'), cl_stats()['device_bytes']];
for ($turn = 0; $turn < 50; $turn++) {
    $add->run([$small, $large->slice(1)], 1);
}
check('copies are used again', cl_stats()['device_bytes'] - $before < 12 << 20, true);
$add->run([$small, $large->slice(1)], 1)->wait();
check('the event covers the copy', cl_enqueue_read_buffer(cl_create_command_queue($gpu), $large, 4, 4), pack('l', 51));
ini_set('opencl.memory_limit', '40M');
for ($turn = 0; $turn < 3; $turn++) {
    $add->run([$small, $gpu->buffer(6 << 20, 'int')], 1);
}
check('a kernel gives up its last buffer', $turn, 3);
$small->slice(1, 4)->view('int4')->fill([7, 8, 9, 10]);
$small->slice(6)->fill(0);
check('a fill at an odd place', $small->toArray(), [1, 7, 8, 9, 10, 6]);
$outliving = $gpu->buffer([1.0, 2.0])->view('uint')->slice(1);
check('outlives its buffer', $outliving->toArray(), [0x40000000]);

check('for a function', cl_enqueue_read_buffer($gpu, $gpu->buffer(range(0, 299), 'int')->slice(256, 1)), pack('l', 256));
check_failure('for a function, at an odd place', fn () => cl_enqueue_read_buffer($gpu, $small->slice(1)), 'must be a multiple of');
check_failure('past the end', fn () => $small->slice(7), '($offset) must be between 0 and 6, 7 given');
check_failure('too long', fn () => $small->toArray(2, 5), '($length) must fit the 4 elements that follow offset 2 of 6, 5 given');
check_failure('a write past the slice', fn () => $small->slice(1, 2)->write([1, 2, 3]), "must fit the buffer's 2 elements");
check_failure('a view with a rest', fn () => $small->view('int4'), "must divide the buffer's 24 bytes");
?>
--EXPECT--
a part of the values: ok
a part of the bytes: ok
a slice of a slice: ok
a view: ok
as an array: ok
fills, writes and launches: ok
one slice twice: ok
overlapping writes: ok
a read of what is written: ok
copies are used again: ok
the event covers the copy: ok
a kernel gives up its last buffer: ok
a fill at an odd place: ok
outlives its buffer: ok
for a function: ok
for a function, at an odd place: ok
past the end: ok
too long: ok
a write past the slice: ok
a view with a rest: ok

--TEST--
A kernel reads and writes nested and packed structs, and takes one by value
--CAPTURE_STDIO--
STDOUT
--FILE--
<?php
use OpenCL\Type;

require __DIR__ . '/../common.inc';

$tag = Type::struct('Tag', ['kind' => 'char', 'count' => 'int'], packed: true);
$item = Type::struct('Item', [
    'flag' => 'uchar',
    'tags' => Type::array(Type::array($tag, 2), 1),
    'at' => 'float3',
    'weight' => 'half',
]);
$step = Type::struct('Step', ['count' => 'short', 'by' => 'float3']);
$make = fn ($count, $at, $weight) => [
    'flag' => 1,
    'tags' => [[['kind' => 2, 'count' => 3], ['kind' => -4, 'count' => $count]]],
    'at' => $at,
    'weight' => $weight,
];
[$context, $queue] = setup();
$kernel = build_kernel($context, $item->declaration() . $step->declaration() . '
    kernel void change(global Item *items, Step step) {
        items[1].tags[0][1].count = items[0].tags[0][1].kind * step.count;
        items[1].at += step.by;
        vstore_half(2 * vload_half(0, (global half *)&items[0].weight), 0, (global half *)&items[1].weight);
    }', 'change');
$first = $make(5, [1.0, 2.0, 3.0], 0.75);
$items = cl_create_buffer($context, CL_MEM_READ_WRITE, 2 * $item->size, cl_pack($item, [$first, $first]));
cl_set_kernel_arg($kernel, 0, $items);
cl_set_kernel_arg($kernel, 1, ['count' => 1000, 'by' => [10, 20, 30]], $step);
cl_enqueue_task($queue, $kernel);
$second = $make(-4000, [11.0, 22.0, 33.0], 1.5);
check('items', cl_unpack($item, cl_enqueue_read_buffer($queue, $items)), [$first, $second]);
?>
--EXPECT--
items: ok

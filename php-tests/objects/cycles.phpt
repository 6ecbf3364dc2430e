--TEST--
A destructor callback that captures its own object is collected
--FILE--
<?php
require __DIR__ . '/objects.inc';
OpenCL\Context::default()->queue();
$makers = [
    'Buffer' => [fn () => OpenCL\Context::default()->buffer(100), 'cl_set_mem_object_destructor_callback'],
    'Image' => [fn () => OpenCL\Context::default()->image(null, 2, 2), 'cl_set_mem_object_destructor_callback'],
    'Context' => [fn () => new OpenCL\Context(), 'cl_set_context_destructor_callback'],
];
foreach ($makers as $name => [$make, $watch]) {
    $before = cl_stats()['live_handles'];
    $object = $make();
    $watch($object, function () use ($object, $name) {
        echo "$name is gone\n";
    });
    $weak = WeakReference::create($object);
    gc_collect_cycles();
    check('kept while in use', $weak->get() === $object && cl_stats()['live_handles'] > $before, true);
    unset($object);
    gc_collect_cycles();
    OpenCL\Context::default()->finish();
    gc_collect_cycles();
    check('collected', [$weak->get(), cl_stats()['live_handles']], [null, $before]);
}
?>
--EXPECT--
kept while in use: ok
Buffer is gone
collected: ok
kept while in use: ok
Image is gone
collected: ok
kept while in use: ok
Context is gone
collected: ok

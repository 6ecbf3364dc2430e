--TEST--
Objects refuse to be cloned, serialized, changed, or made in any other way
--FILE--
<?php
require __DIR__ . '/objects.inc';
$gpu = OpenCL\Context::default();
$program = $gpu->build(SAXPY);
[$kernel, $buffer] = [$program->kernel('saxpy'), $gpu->buffer(1)];
$event = $kernel->run([1, $buffer, $buffer], 1);
foreach ([$gpu->device, $gpu, $program, $kernel, $buffer, $gpu->image(null, 1, 1), $event] as $object) {
    $class = $object::class;
    $attempts = [
        'clone' => fn () => clone $object,
        'serialize' => fn () => serialize($object),
        'unserialize' => fn () => unserialize(sprintf('O:%d:"%s":0:{}', strlen($class), $class)),
        'reflection' => fn () => (new ReflectionClass($class))->newInstanceWithoutConstructor(),
        'a new property' => fn () => $object->extra = 1,
    ];
    foreach (array_keys(get_object_vars($object)) as $name) {
        $attempts["set $name"] = fn () => $object->$name = $object->$name;
        $attempts["unset $name"] = function () use ($object, $name) {
            unset($object->$name);
        };
    }
    foreach ($attempts as $what => $attempt) {
        try {
            $attempt();
            echo "$class allows $what\n";
        } catch (Error | Exception) {
        }
    }
    $object === $gpu || show_failure(fn () => new $class());
}
?>
--EXPECT--
Error: Cannot directly construct OpenCL\Device, use OpenCL\Device::all() or best() instead
Error: Cannot directly construct OpenCL\Program, use OpenCL\Context::build() instead
Error: Cannot directly construct OpenCL\Kernel, use OpenCL\Program::kernel() instead
Error: Cannot directly construct OpenCL\Buffer, use OpenCL\Context::buffer() instead
Error: Cannot directly construct OpenCL\Image, use OpenCL\Context::image() instead
Error: Cannot directly construct OpenCL\Event, use OpenCL\Kernel::run() instead

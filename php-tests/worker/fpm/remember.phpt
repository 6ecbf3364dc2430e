--TEST--
remember() serves later requests from the device, and leaves nothing else behind
--SKIPIF--
<?php require __DIR__ . '/../../common.inc'; skip_without('php-fpm'); ?>
--FILE--
<?php
require __DIR__ . '/../worker.inc';
$page = 'ini_set("opencl.array_backend", "device");
    $before = cl_stats();
    $table = OpenCL\Context::default()->remember("table", function () {
        echo "made ";
        return OpenCL\NDArray::arange(1000) * 2;
    });
    echo ($table + 1)->sum()->item(), " ", cl_stats()["programs_built"] > $before["programs_built"] ? "built" : "kept";
    echo " ", $before["device_bytes"];';
$fpm = new Worker\Fpm(['page' => $page, 'dies' => "$page (\$table * 3)->eval(); missing();"]);
echo $fpm->get('page'), "\n", $fpm->get('page'), "\n";
$fpm->get('dies');
echo $fpm->get('page'), "\n";
?>
--EXPECT--
made 1000000 built 0
1000000 kept 8320
1000000 kept 8320

--TEST--
An OpenCL 1.1 driver is never chosen before a usable one, and extensions' queries are decoded
--CAPTURE_STDIO--
STDOUT
--FILE--
<?php
require __DIR__ . '/objects.inc';

$library = folder_with(['empty' => '']) . '/drivers.so';
proc_close(proc_open(['cc', '-shared', '-fPIC', '-o', $library, __DIR__ . '/other-drivers.c'], [], $pipes));
$ask = fn (string $expression) => json_decode(run_php(
    ['-r', "[\$old, \$new] = OpenCL\\Device::all(); echo json_encode($expression);"],
    ['OPENCL_DYLIB_PATH' => $library],
)[1], true);
check('the best', $ask('OpenCL\Device::best()->name'), 'gfx1032');
check('for the functions', $ask('cl_get_device_info(cl_get_device_ids()[0], CL_DEVICE_NAME)'), 'gfx1032');

// Each of these drivers refuses a context with a code of its own.
$chosen = function (string $wish) use ($library) {
    $script = 'try { OpenCL\Context::default(); } catch (OpenCL\Exception $error) { echo $error->getCode(); }';
    return run_php(['-r', $script], ['OPENCL_DYLIB_PATH' => $library, 'OPENCL_DEVICE' => $wish])[1];
};
check('by kind, board, vendor or platform', array_map($chosen, ['gpu', 'radeon rx', 'micro devices', 'accelerated']), ['-5', '-5', '-5', '-5']);
check('when only it matches', array_map($chosen, ['clover', 'navi23']), ['-2', '-2']);

$queries = '[CL_DEVICE_UUID_KHR, CL_DEVICE_PCI_BUS_INFO_KHR, CL_DEVICE_BOARD_NAME_AMD, CL_DEVICE_TOPOLOGY_AMD]';
$address = ['pci_bus' => 2, 'pci_device' => 3, 'pci_function' => 4];
$decoded = ['00010203-0405-0607-0809-0a0b0c0d0eff', ['pci_domain' => 1] + $address, 'AMD Radeon RX 6600', $address];
check('decoded', $ask("array_map(\$new->info(...), $queries)"), $decoded);
check('among all', $ask('$new->info()["board_name_amd"]'), 'AMD Radeon RX 6600');
check('without the extension', $ask("array_map(\$old->info(...), $queries)"), [null, null, null, null]);
?>
--EXPECT--
the best: ok
for the functions: ok
by kind, board, vendor or platform: ok
when only it matches: ok
decoded: ok
among all: ok
without the extension: ok

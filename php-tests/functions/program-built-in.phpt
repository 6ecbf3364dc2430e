--TEST--
A built-in kernel runs
--SKIPIF--
<?php
require __DIR__ . '/functions.inc';
$offered = fn () => cl_get_device_info(test_device(), CL_DEVICE_BUILT_IN_KERNELS);
skip_unless(fn () => str_contains($offered(), 'pocl.add.i8'), 'built-in kernel pocl.add.i8');
?>
--CAPTURE_STDIO--
STDOUT
--FILE--
<?php
require __DIR__ . '/functions.inc';

// PoCL builds these from a file near its library, which packages leave out. So the driver is loaded through a
// link in a folder that has such a file.
test_device();
preg_match('~/\S+/libpocl\.so\S*~', file_get_contents('/proc/self/maps'), $match);
[$library, $folder] = [$match[0], dirname($match[0])];
$root = sys_get_temp_dir() . '/built-in-' . getmypid();
mkdir("$root/lib/arch", recursive: true);
mkdir("$root/share/pocl", recursive: true);
$links = ['lib/share' => "$root/share", 'lib/arch/pocl' => "$folder/pocl", 'lib/arch/libpocl.so' => $library];
foreach (glob("$folder/{..,../..}/share/pocl/*", GLOB_BRACE) as $file) {
    $links['share/pocl/' . basename($file)] = $file;
}
unset($links['share/pocl/common_builtin_kernels.cl']);
array_map(fn ($name, $target) => symlink($target, "$root/$name"), array_keys($links), $links);
file_put_contents("$root/pocl.icd", "$root/lib/arch/libpocl.so");
file_put_contents("$root/share/pocl/common_builtin_kernels.cl", '
    kernel void pocl_add_i8(global const char *a, global const char *b, global char *c)
    { size_t i = get_global_id(0); c[i] = a[i] + b[i]; }');

$script = 'require $argv[1];
    [$context, $queue, $device] = setup();
    $program = cl_create_program_with_built_in_kernels($context, $device, "pocl.add.i8");
    $bytes = fn ($data) => cl_create_buffer($context, CL_MEM_READ_WRITE, 2, $data);
    launch($queue, cl_create_kernel($program, "pocl.add.i8"), [$bytes("ab"), $bytes("\1\2"), $sums = $bytes("??")], 2);
    echo cl_enqueue_read_buffer($queue, $sums);';
$environment = ['OCL_ICD_VENDORS' => $root, 'LD_LIBRARY_PATH' => $folder, 'POCL_CACHE_DIR' => "$root/cache"];
check('sums', run_php(['-r', $script, __DIR__ . '/functions.inc'], $environment), [0, 'bd']);
exec('rm -r ' . escapeshellarg($root));
?>
--EXPECT--
sums: ok

--TEST--
With no loader or no driver the extension loads, and says what to install
--FILE--
<?php
require __DIR__ . '/safety.inc';
$script = 'echo count(OpenCL\Device::all()), " devices\n";
    outcome("platforms", cl_get_platform_ids(...), getenv("PACKAGE"));
    outcome("devices", cl_get_device_ids(...), getenv("PACKAGE"));
    outcome("context", cl_create_context_from_type(...), getenv("PACKAGE"));
    outcome("default", OpenCL\Context::default()->queue(...), getenv("PACKAGE"));
    check("the rest works", cl_unpack(CL_C_TYPE_UCHAR, "a"), [97]);';
$unloadable = temporary_folder('', ['libOpenCL.so' => 'no library', 'libOpenCL.so.1' => 'no library']);
$path = rtrim("$unloadable:" . getenv('LD_LIBRARY_PATH'), ':');
echo run_script($script, ['LD_LIBRARY_PATH' => $path, 'OPENCL_DYLIB_PATH' => null, 'PACKAGE' => 'ocl-icd-libopencl1'])[1];
$nowhere = ['OCL_ICD_VENDORS' => temporary_folder(''), 'OCL_ICD_FILENAMES' => null];
echo run_script($script, $nowhere + ['PACKAGE' => 'pocl-opencl-icd'])[1];
?>
--EXPECT--
0 devices
platforms: LOADER_NOT_FOUND
devices: LOADER_NOT_FOUND
context: LOADER_NOT_FOUND
default: OpenCL\Exception
the rest works: ok
0 devices
platforms: PLATFORM_NOT_FOUND_KHR
devices: PLATFORM_NOT_FOUND_KHR
context: PLATFORM_NOT_FOUND_KHR
default: OpenCL\Exception
the rest works: ok

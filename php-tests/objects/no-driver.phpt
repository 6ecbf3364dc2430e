--TEST--
With no driver Device::all() is empty, and the rest says what to install
--FILE--
<?php
require __DIR__ . '/objects.inc';
$script = 'echo json_encode(OpenCL\Device::all()), "\n";
    foreach ([OpenCL\Device::best(...), OpenCL\Context::default()->queue(...), fn () => new OpenCL\Context()] as $call) {
        try { $call(); } catch (OpenCL\Exception $e) { echo (int) (stripos($e->getMessage(), "install") > 0); }
    }';
$nowhere = ['OCL_ICD_VENDORS' => folder_with(['empty' => '']), 'OCL_ICD_FILENAMES' => null];
echo run_php(['-r', $script], $nowhere)[1];
?>
--EXPECT--
[]
111

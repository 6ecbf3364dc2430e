--TEST--
A platform with no device is passed over, and every other has a default device
--FILE--
<?php
require __DIR__ . '/safety.inc';
foreach (cl_get_platform_ids() as $platform) {
    $all = @cl_get_device_ids($platform, CL_DEVICE_TYPE_ALL) ?: [];
    if (count(@cl_get_device_ids($platform) ?: []) !== min(1, count($all))) {
        echo cl_get_platform_info($platform, CL_PLATFORM_NAME), " has no single default device\n";
    }
}
check('default device', count(cl_get_device_ids()), 1);

// These settings leave PoCL and rusticl without a device. Another driver keeps its own.
echo run_script('
    $offers = fn ($platform) => count(@cl_get_device_ids($platform, CL_DEVICE_TYPE_ALL) ?: []);
    $count = array_sum(array_map($offers, @cl_get_platform_ids() ?: []));
    check("listed", count(OpenCL\Device::all()), $count);
    check("found", (bool) @cl_get_device_ids(), $count > 0);
    check("advice", $count > 0 || str_contains(error_get_last()["message"], "install"), true);
', ['POCL_DEVICES' => 'none', 'RUSTICL_ENABLE' => null])[1];
?>
--EXPECT--
default device: ok
listed: ok
found: ok
advice: ok

<?php

// What the figures were measured on, and the head of their table.

$device = OpenCL\Context::default()->device;
$driver = $device->info(CL_DRIVER_VERSION);
echo "$device->name ($device->platformName, driver $driver), PHP ", PHP_VERSION, "\n\n";
echo "| work | this extension | peer | result |\n| --- | --- | --- | --- |\n";

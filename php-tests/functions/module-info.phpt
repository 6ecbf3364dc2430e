--TEST--
php --ri opencl shows the crate's version, with no driver too
--FILE--
<?php
require __DIR__ . '/functions.inc';

preg_match('/^version = "(.*)"$/m', file_get_contents(__DIR__ . '/../../Cargo.toml'), $version);
[$status, $output] = run_php(['--ri', 'opencl'], ['OCL_ICD_VENDORS' => __DIR__]);
check('shown', [$status, str_contains($output, "Version => $version[1]\n")], [0, true]);
check('phpversion', phpversion('opencl'), $version[1]);
?>
--EXPECT--
shown: ok
phpversion: ok

--TEST--
A driver's error report reaches the callback of its own context, with the user data
--SKIPIF--
<?php require __DIR__ . '/../common.inc'; skip_without('Oclgrind'); ?>
--FILE--
<?php
require __DIR__ . '/functions.inc';

// What a driver reports is its own choice, and Oclgrind reports each failed call.
$code = <<<'PHP'
    $device = cl_get_device_ids(cl_get_platform_ids()[0], CL_DEVICE_TYPE_ALL)[0];
    $print = function (string $text, string $private, string $name): void {
        printf("%s: %s, %d private bytes\n", $name, strstr(trim($text), 'CL_BUILD'), strlen($private));
    };
    $first = cl_create_context($device, null, $print, 'first');
    $second = cl_create_context($device, null, $print, 'second');
    foreach ([$second, $first] as $context) {
        @cl_build_program(cl_create_program_with_source($context, 'kernel void broken('));
        cl_finish(cl_create_command_queue($context));
    }
    PHP;
[$status, $output] = run_php(['-r', $code], ['OCL_ICD_VENDORS' => OCLGRIND_DRIVER]);
echo implode("\n", preg_grep('/ generated\.$/', explode("\n", $output), PREG_GREP_INVERT)), "status $status\n";
?>
--EXPECT--
second: CL_BUILD_PROGRAM_FAILURE, 0 private bytes
first: CL_BUILD_PROGRAM_FAILURE, 0 private bytes
status 0

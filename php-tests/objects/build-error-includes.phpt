--TEST--
Line numbers hold in, after and around includes
--CAPTURE_STDIO--
STDOUT
--FILE--
<?php
require __DIR__ . '/objects.inc';
$folder = folder_with([
    'good.h' => "#pragma once\n#define GOOD \\\n    1\n/* no newline ends this file */",
    'bad.h' => "#include \"good.h\"\n\nint f(void) { return nonsense; }\n",
    'inside.cl' => "\n\n\n\n#include \"bad.h\"\n",
    'after.cl' => "#include \"good.h\"\r\n#include \"good.h\"\r\n\r\nint f(void) { return nonsense; }\r\n",
    'skipped.cl' => "#if 0\n#include \"good.h\"\n#include \"absent.h\"\n#else\nint f(void) { return nonsense; }\n#endif\n",
    'missing.cl' => "\n#include \"absent.h\"\n",
    'mac.cl' => "// old line ends\r#include \"good.h\"\rint f(void) { return nonsense; }\r",
]);
foreach (['inside', 'after', 'skipped', 'mac', 'missing'] as $name) {
    $log = failed_log(fn () => OpenCL\Context::default()->buildFile("$folder/$name.cl", defines: ['A' => 1]));
    echo first_error_place($log), "\n";
}
check('the missing file is named', str_contains($log, "'absent.h' file not found"), true);
?>
--EXPECT--
bad.h:3
after.cl:4
skipped.cl:5
mac.cl:3
missing.cl:2
the missing file is named: ok

--TEST--
Builds go on when the driver's cache folder is removed, or cannot be written
--EXTENSIONS--
posix
--FILE--
<?php
require __DIR__ . '/../common.inc';
$top = sys_get_temp_dir() . '/opencl-cache-' . bin2hex(random_bytes(6));
mkdir($top);
register_shutdown_function(fn () => shell_exec('chmod -R u+w ' . escapeshellarg($top) . '; rm -rf ' . escapeshellarg($top)));
$work = '$gpu = OpenCL\Context::default();
    $kernel = fn (int $value) => $gpu->build("kernel void set(global int *out) { out[get_global_id(0)] = $value; }")->kernel("set");
    $run = function (OpenCL\Kernel $kernel, int $size) use ($gpu) {
        $kernel->run([$out = $gpu->buffer($size, "int")], $size);
        echo $out->toArray()[0];
    };
    $run($first = $kernel(1), 1);';
$remove = 'shell_exec("rm -rf " . escapeshellarg($argv[1]) . "/*");';
$removed = fn (array $variables) => run_php(['-r', "$work $remove \$run(\$kernel(2), 1); $remove \$run(\$first, 7);", $top], $variables);
check('removed', $removed(['POCL_CACHE_DIR' => "$top/named"]), [0, '121']);
check('the temporary one removed', $removed(['POCL_CACHE_DIR' => null, 'HOME' => null, 'XDG_CACHE_HOME' => null, 'TMPDIR' => $top]), [0, '121']);

// Root writes whatever a folder's mode says, so it becomes another user first.
// Mesa's cache is off, since Mesa prints a line of its own when it cannot write there.
$variables = ['POCL_CACHE_DIR' => "$top/warm", 'TMPDIR' => $top, 'MESA_SHADER_CACHE_DISABLE' => 'true'];
run_php(['-r', $work], $variables);
shell_exec('chmod -R a+rX,a-w ' . escapeshellarg("$top/warm") . ' 2>&1');
chmod($top, 0777);
$unprivileged = fn () => run_php(['-r', "posix_getuid() || posix_setuid(65534); $work \$run(\$kernel(2), 1);"], $variables);
check('warm, but read-only', $unprivileged(), [0, '12']);
@chmod("$top/warm", 0777);
check('or only its folders', $unprivileged(), [0, '12']);
?>
--EXPECT--
removed: ok
the temporary one removed: ok
warm, but read-only: ok
or only its folders: ok

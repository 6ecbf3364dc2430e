--TEST--
doctor.php survives a damaged or unwritable PoCL cache, and names the cause and the cure
--SKIPIF--
<?php require __DIR__ . '/../common.inc'; skip_without('PoCL'); ?>
--FILE--
<?php
require __DIR__ . '/../common.inc';

$home = sys_get_temp_dir() . '/opencl doctor ' . bin2hex(random_bytes(6));
$cache = "$home/.cache/pocl/kcache";
mkdir($home);
register_shutdown_function(fn () => exec(sprintf('chmod -R u+rwx %1$s; rm -r %1$s', escapeshellarg($home))));
$isRoot = fileowner($home) === 0;
array_map(putenv(...), ['OCL_ICD_FILENAMES', 'OPENCL_DEVICE', 'POCL_CACHE_DIR', 'POCL_KERNEL_CACHE', 'XDG_CACHE_HOME']);
array_map(putenv(...), ['OCL_ICD_VENDORS=pocl.icd', "HOME=$home", "TMPDIR=$home"]);

// $before is the start of the shell's command.
$run = function (string $before, string $option = '') use ($isRoot): array {
    // Without its capabilities root is bound by permissions like any user, and can still read this checkout.
    $user = $isRoot ? 'setpriv --bounding-set=-all --inh-caps=-all' : '';
    $php = escapeshellarg(getenv('TEST_PHP_EXECUTABLE') ?: PHP_BINARY) . ' -d opencl.device=';
    $script = escapeshellarg(__DIR__ . '/../../examples/doctor.php');
    exec("ulimit -c 0; $before $user $php $script $option 2>&1", $lines, $status);
    return [$status, implode("\n", $lines) . "\n"];
};
// Prints the status, what became of the trial, and the findings.
$doctor = function (string $label, string $before = '') use ($run, $home): string {
    [$status, $output] = $run($before);
    preg_match('/runs a kernel|FAILS/', $output, $trial);
    preg_match("/^PoCL's cache\n((  .*\n)+)/m", $output, $findings);
    echo "$label: status $status, ", $trial[0] ?? 'no device', "\n";
    echo preg_replace('~/[A-P]{2}\b(/[A-P]{20,})?~', '/ENTRY', str_replace($home, '~', $findings[1] ?? $output));
    return $output;
};
$applyCure = fn (string $output) => preg_match('/: (rm -rf .*)/', $output, $cure) && exec($cure[1]);

$doctor('sound');
[$trialBitcode] = glob("$cache/*/*/program.bc");
[$trialLibrary] = glob("$cache/*/*/square/*/square.so");
[$bitcode, $library] = [file_get_contents($trialBitcode), file_get_contents($trialLibrary)];
$half = fn (string $bytes): string => substr($bytes, 0, intdiv(strlen($bytes), 8) * 4);

// Entries of other programs, which the trial never opens.
mkdir("$cache/AA/cut", recursive: true);
mkdir("$cache/AA/empty");
mkdir("$cache/AA/garbage");
foreach (['program.bc' => $bitcode, 'mine.so' => $library] as $name => $bytes) {
    file_put_contents("$cache/AA/cut/$name", $half($bytes));
    file_put_contents("$cache/AA/empty/$name", '');
    file_put_contents("$cache/AA/garbage/$name", ~$bytes);
}
$doctor("other programs' entries");
array_map(unlink(...), glob("$cache/AA/*/*"));

file_put_contents($trialLibrary, $half($library));
$doctor('a cut library');
file_put_contents($trialLibrary, $library);

// As after one run with sudo.
mkdir("$cache/AA/closed", $isRoot ? 0700 : 0500);
$isRoot && chown("$cache/AA/closed", 65534);
$doctor("another user's folder");
rmdir("$cache/AA/closed");

// This damage leaves the file's outline whole, so only the second trial shows it.
file_put_contents($trialBitcode, substr_replace($bitcode, str_repeat("\xff", 4096), 64, 4096));
touch("$cache/notes");
$applyCure($doctor('damage within a file'));
$doctor('cured');
check('other files stay', file_exists("$cache/notes"), true);

$in = fn (string $folder): string => 'POCL_CACHE_DIR=' . escapeshellarg($folder);
mkdir("$home/read-only", 0500);
$doctor('read-only', $in("$home/read-only"));
$doctor('a file', $in("$cache/notes"));
$doctor('impossible', $in("$cache/notes/cache"));
$doctor('no name', $in(''));
$output = $doctor('nowhere to write', 'TMPDIR=/proc ' . $in("$home/read-only"));
check('the build says so too', str_contains($output, 'PoCL cannot write to'), true);
$doctor('no room', "trap '' XFSZ; ulimit -f 8; " . $in("$home/full"));
$doctor('no writable home', 'HOME=' . escapeshellarg("$home/read-only"));
$doctor('another cause', 'POCL_EXTRA_BUILD_FLAGS=-Dsquare=,');

// Opening a pipe that nothing writes to waits for ever.
unlink($trialLibrary);
exec('mkfifo ' . escapeshellarg($trialLibrary));
[$status, $output] = $run('', '--patience=1');
check('a hang', [$status, str_contains($output, 'FAILS: it hangs: no answer in 1 s')], [1, true]);
check('no temporary cache is left', glob("$home/opencl-doctor-*"), []);
?>
--EXPECTF--
sound: status 0, runs a kernel
  ~/.cache/pocl/kcache
  no fault found
other programs' entries: status 1, runs a kernel
  ~/.cache/pocl/kcache
  FAULT: ~/.cache/pocl/kcache/ENTRY/cut/mine.so is cut short or overwritten
  FAULT: ~/.cache/pocl/kcache/ENTRY/cut/program.bc is cut short or overwritten
  FAULT: ~/.cache/pocl/kcache/ENTRY/empty/mine.so is cut short or overwritten
  and so for 3 more
  CURE: empty the cache, and PoCL compiles each kernel again: rm -rf '~/.cache/pocl/kcache'/[A-P][A-P]
a cut library: status 1, FAILS
  ~/.cache/pocl/kcache
  FAULT: ~/.cache/pocl/kcache/ENTRY/square/%s/square.so is cut short or overwritten
  CURE: empty the cache, and PoCL compiles each kernel again: rm -rf '~/.cache/pocl/kcache'/[A-P][A-P]
another user's folder: status 1, runs a kernel
  ~/.cache/pocl/kcache
  FAULT: this user may not write to ~/.cache/pocl/kcache/ENTRY/closed (owner %s, mode %d)
  CURE: empty the cache, and PoCL compiles each kernel again: sudo rm -rf '~/.cache/pocl/kcache'/[A-P][A-P]
damage within a file: status 1, FAILS
  ~/.cache/pocl/kcache
  FAULT: it is damaged, since PoCL works with an empty one
  CURE: empty the cache, and PoCL compiles each kernel again: rm -rf '~/.cache/pocl/kcache'/[A-P][A-P]
cured: status 0, runs a kernel
  ~/.cache/pocl/kcache
  no fault found
other files stay: ok
read-only: status 0, runs a kernel
  ~/php-opencl-%d
  no fault found
a file: status 0, runs a kernel
  ~/php-opencl-%d
  no fault found
impossible: status 0, runs a kernel
  ~/php-opencl-%d
  no fault found
no name: status 0, runs a kernel
  ~/php-opencl-%d
  no fault found
nowhere to write: status 1, FAILS
  ~/read-only
  FAULT: this user may not write to the folder (owner %s, mode 500)
  CURE: put that right, or set POCL_CACHE_DIR to a folder that only this user writes
the build says so too: ok
no room: status 1, FAILS
  ~/full
  FAULT: there is no room in the folder: its disk is full, or this user is at a limit
  CURE: put that right, or set POCL_CACHE_DIR to a folder that only this user writes
no writable home: status 0, runs a kernel
  ~/php-opencl-%d
  no fault found
another cause: status 1, FAILS
  ~/.cache/pocl/kcache
  no fault found, and the device fails with an empty cache too
a hang: ok
no temporary cache is left: ok

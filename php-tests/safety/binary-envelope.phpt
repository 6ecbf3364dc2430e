--TEST--
A program binary comes in a version 1 envelope, and is refused when cut, changed or foreign
--CAPTURE_STDIO--
STDOUT
--FILE--
<?php
require __DIR__ . '/safety.inc';
[$context, $queue] = setup();
$program = cl_get_kernel_info(build_kernel($context, 'kernel void k(global int *p) { *p = 7; }', 'k'), CL_KERNEL_PROGRAM);
[$sealed] = cl_get_program_info($program, CL_PROGRAM_BINARIES);
$load = fn (string $binary, bool $raw = false) => cl_create_program_with_binary($context, null, $binary, $raw);

// The format as docs/safety.md gives it.
function seal(array $parts, int $version = 1): string
{
    $body = pack('V', CL_PROGRAM_BINARY_TYPE_EXECUTABLE) . implode(array_map(fn ($p) => pack('P', strlen($p)) . $p, $parts));
    return 'PHPCLBIN' . pack('VV', $version, crc32($body)) . $body;
}
for ($parts = [], $at = 20; $at < strlen($sealed); $at += 8 + $length) {
    $parts[] = substr($sealed, $at + 8, $length = unpack('P', $sealed, $at)[1]);
}
[$tag, $signatures, $raw] = $parts;
check('format', seal($parts) === $sealed, true);
check('signatures', $signatures, "k\tp\tint*\t4507\t4515\t0\n");

$kernel = cl_build_program($loaded = $load(seal($parts))) ? cl_create_kernel($loaded, 'k') : null;
cl_set_kernel_arg($kernel, 0, $out = cl_create_buffer($context, 0, 4));
cl_enqueue_task($queue, $kernel);
check('runs', read_ints($queue, $out), [7]);

$accepted = [];
foreach ([...range(8, 40), ...range(41, strlen($sealed) - 1, intdiv(strlen($sealed), 50)), strlen($sealed) - 1] as $at) {
    foreach ([substr($sealed, 0, $at), substr_replace($sealed, ~$sealed[$at], $at, 1)] as $damaged) {
        if (@$load($damaged, true) !== false || cl_last_error() !== CL_INVALID_BINARY) {
            $accepted[] = $at;
        }
    }
}
check('every cut and change is refused', $accepted, []);
outcome('another device', fn () => $load(seal(['Other GPU', $signatures, $raw])), 'is for Other GPU');
outcome('a later format', fn () => $load(seal($parts, 2)), 'version 2');
outcome('raw', fn () => $load($raw), '$allow_raw');
outcome('raw, allowed', fn () => $load($raw, true));
?>
--EXPECT--
format: ok
signatures: ok
runs: ok
every cut and change is refused: ok
another device: INVALID_BINARY
a later format: INVALID_BINARY
raw: INVALID_BINARY
raw, allowed: accepted

--TEST--
A program binary that a release wrote runs on its own device, and its envelope is understood on every other
--CAPTURE_STDIO--
STDOUT
--FILE--
<?php
require __DIR__ . '/records.inc';
require __DIR__ . '/envelope.inc';

[$context, $queue, $device] = setup();
$tag = device_tag($device);
// Arguments without a stated type, and the parameters' names, both rest on the envelope's signatures.
$expectToRun = function (string $label, string $binary, array $stored) use ($context, $queue): void {
    $program = cl_create_program_with_binary($context, null, $binary);
    cl_build_program($program);
    $kernel = cl_create_kernel($program, $stored['kernel']);
    $bytes = cl_pack(CL_C_TYPE_INT, $stored['input']);
    cl_enqueue_write_buffer($queue, $values = cl_create_buffer($context, CL_MEM_READ_WRITE, strlen($bytes)), $bytes);
    foreach ([$values, ...$stored['scalars']] as $position => $argument) {
        cl_set_kernel_arg($kernel, $position, $argument);
        $name = cl_get_kernel_arg_info($kernel, $position, CL_KERNEL_ARG_NAME);
        expect_same("$label, parameter $position", $name, $stored['parameters'][$position]);
    }
    cl_enqueue_nd_range_kernel($queue, $kernel, count($stored['input']));
    expect_same($label, cl_unpack(CL_C_TYPE_INT, cl_enqueue_read_buffer($queue, $values)), $stored['output']);
};

foreach (recorded('programs') as $file => $stored) {
    $bytes = file_get_contents(__DIR__ . "/$file");
    $envelope = read_envelope($bytes);
    expect_same("$file has the documented format", write_envelope(...$envelope) === $bytes, true);

    if ($envelope['tag'] === $tag) {
        $expectToRun($file, $bytes, $stored);
    } else {
        // The device is compared last, so this refusal shows that the magic, version, checksum and layout were read.
        error_clear_last();
        $outcome = [@cl_create_program_with_binary($context, null, $bytes), cl_last_error()];
        expect_same("$file is refused", $outcome, [false, CL_INVALID_BINARY]);
        $reason = strstr(error_get_last()['message'] ?? '', 'the binary is for');
        expect_same("$file, the reason", $reason, "the binary is for $envelope[tag], not $tag");
    }

    // As near as any device can come: what the release would have written here.
    cl_build_program($fresh = cl_create_program_with_source($context, $stored['source']));
    $driverBinary = read_envelope(cl_get_program_info($fresh, CL_PROGRAM_BINARIES)[0])['binary'];
    $moved = write_envelope($envelope['type'], $tag, $envelope['signatures'], $driverBinary);
    $expectToRun("$file around this driver's binary", $moved, $stored);
}
echo "done\n";
?>
--EXPECT--
done

<?php

require __DIR__ . '/../common.inc';

/** Prints how a call ends: "accepted", the class of what it throws, or the OpenCL error that it warns of. */
function outcome(string $label, callable $call, string $mustMention = ''): void
{
    [$kind, $message] = ['accepted', ''];
    set_error_handler(function (int $level, string $text) use (&$kind, &$message): void {
        [$kind, $message] = [preg_match('/\[([A-Z_]+)\]/', $text, $match) ? $match[1] : 'warning', $text];
    });
    try {
        $call();
    } catch (Throwable $error) {
        [$kind, $message] = [$error::class, $error->getMessage()];
    } finally {
        restore_error_handler();
    }
    $isClear = str_contains($message, $mustMention) && !str_contains($message, 'Internal error');
    echo "$label: $kind", $isClear ? '' : " ($message)", "\n";
}

/** @return list<int> */
function read_ints(mixed $queue, mixed $buffer): array
{
    return cl_unpack(CL_C_TYPE_INT, cl_enqueue_read_buffer($queue, $buffer));
}

/** @return resource an RGBA image with a byte for each channel */
function byte_image(mixed $context, int $type, array $desc, int $flags = 0, ?string $data = null)
{
    return cl_create_image($context, $flags, [CL_RGBA, CL_UNSIGNED_INT8], ['image_type' => $type] + $desc, $data);
}

/** Bytes that differ from their neighbours, so that a shifted copy shows. */
function counting_bytes(int $length): string
{
    return implode(array_map(fn (int $index): string => chr($index % 251), range(0, $length - 1)));
}

/** Runs statements in a new process, after this file: [exit status, output]. */
function run_script(string $statements, array $environment = []): array
{
    return run_php(['-r', 'require ' . var_export(__FILE__, true) . "; $statements"], $environment);
}

/** A new folder that is removed, with its files, at the end. */
function temporary_folder(string $name, array $files = []): string
{
    $folder = sys_get_temp_dir() . '/opencl-' . bin2hex(random_bytes(6)) . $name;
    mkdir($folder);
    array_map(fn (string $file) => file_put_contents("$folder/$file", $files[$file]), array_keys($files));
    register_shutdown_function(function () use ($folder, $files): void {
        array_map(fn (string $file) => unlink("$folder/$file"), array_keys($files));
        rmdir($folder);
    });
    return $folder;
}

/** Keeps a device busy for some milliseconds. No loop passes the 65,535 turns at which rusticl cuts it. */
const BUSY_KERNEL = 'kernel void busy(global uint *p)
    { uint x = p[get_global_id(0)]; for (int i = 0; i < 20000; i++) x = x * x + i; p[get_global_id(0)] = x; }';

function keep_busy(mixed $context, mixed $queue): void
{
    static $kernels = [];
    $kernel = $kernels[(int) $context] ??= build_kernel($context, BUSY_KERNEL, 'busy');
    cl_set_kernel_arg($kernel, 0, cl_create_buffer($context, 0, 4 * 4096));
    cl_enqueue_nd_range_kernel($queue, $kernel, 4096);
}

<?php

// Version 1 of the envelope around a program binary, from docs/safety.md and without the extension's help.

declare(strict_types=1);

/** @return array{type: int, tag: string, signatures: string, binary: string} */
function read_envelope(string $bytes): array
{
    $envelope = unpack('Vtype', $bytes, 16);
    $offset = 20;
    foreach (['tag', 'signatures', 'binary'] as $part) {
        $length = unpack('P', $bytes, $offset)[1];
        $envelope[$part] = substr($bytes, $offset + 8, $length);
        $offset += 8 + $length;
    }
    return $envelope;
}

function write_envelope(int $type, string $tag, string $signatures, string $binary): string
{
    $body = pack('V', $type);
    foreach ([$tag, $signatures, $binary] as $part) {
        $body .= pack('P', strlen($part)) . $part;
    }
    return 'PHPCLBIN' . pack('VV', 1, crc32($body)) . $body;
}

/** @param resource $device */
function device_tag($device): string
{
    $info = cl_get_device_info($device);
    return cl_get_platform_info($info['platform'], CL_PLATFORM_NAME) . " / $info[name] / $info[driver_version]";
}

<?php

declare(strict_types=1);

namespace Bench;

use FFI;
use FFI\CData;

/** A buffer of floats as PHP has it without this extension: FFI, pack() and unpack(). */
final class FfiBuffer
{
    private const HEADER = <<<'C'
        typedef void *handle;
        int clGetPlatformIDs(unsigned, handle *, unsigned *);
        int clGetDeviceIDs(handle, uint64_t, unsigned, handle *, unsigned *);
        int clGetDeviceInfo(handle, unsigned, size_t, void *, size_t *);
        handle clCreateContext(void *, unsigned, handle *, void *, void *, int *);
        handle clCreateCommandQueue(handle, handle, uint64_t, int *);
        handle clCreateBuffer(handle, uint64_t, size_t, void *, int *);
        int clEnqueueWriteBuffer(handle, handle, unsigned, size_t, size_t, const void *, unsigned, void *, void *);
        int clEnqueueReadBuffer(handle, handle, unsigned, size_t, size_t, void *, unsigned, void *, void *);
        C;

    private FFI $cl;
    private CData $queue;
    private CData $buffer;
    private CData $staging;

    public function __construct(string $deviceName, private int $size)
    {
        $this->cl = FFI::cdef(self::HEADER, 'libOpenCL.so.1');
        $devices = $this->findDevice($deviceName);
        $context = $this->cl->clCreateContext(null, 1, $devices, null, null, null);
        $this->queue = $this->cl->clCreateCommandQueue($context, $devices[0], 0, null);
        $this->buffer = $this->cl->clCreateBuffer($context, CL_MEM_READ_WRITE, $size, null, null);
        $this->staging = $this->cl->new("char[$size]");
    }

    /** @param list<float> $values */
    public function write(array $values): void
    {
        $bytes = pack('f*', ...$values);
        $this->cl->clEnqueueWriteBuffer($this->queue, $this->buffer, 1, 0, $this->size, $bytes, 0, null, null);
    }

    /** @return array<int, float> keyed from 1, as unpack() leaves it; renumbering would cost this peer more */
    public function read(): array
    {
        $this->cl->clEnqueueReadBuffer($this->queue, $this->buffer, 1, 0, $this->size, $this->staging, 0, null, null);
        return unpack('f*', FFI::string($this->staging, $this->size));
    }

    /** A C array that starts with the device. */
    private function findDevice(string $wanted): CData
    {
        [$platforms, $name] = [$this->cl->new('handle[16]'), $this->cl->new('char[1024]')];
        $this->cl->clGetPlatformIDs(count($platforms), $platforms, null);
        for ($p = 0; $p < count($platforms) && $platforms[$p] !== null; $p++) {
            $devices = $this->cl->new('handle[16]');
            $this->cl->clGetDeviceIDs($platforms[$p], CL_DEVICE_TYPE_ALL, count($devices), $devices, null);
            for ($d = 0; $d < count($devices) && $devices[$d] !== null; $d++) {
                $this->cl->clGetDeviceInfo($devices[$d], CL_DEVICE_NAME, count($name), $name, null);
                if (str_contains(FFI::string($name), $wanted)) {
                    $devices[0] = $devices[$d];
                    return $devices;
                }
            }
        }
        throw new \RuntimeException("FFI finds no device named $wanted");
    }
}

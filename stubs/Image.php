<?php

namespace OpenCL;

/** A 2D image in device memory, from `Context::image()`. */
final class Image
{
    /** In pixels. */
    public readonly int $width;

    /** In pixels. */
    public readonly int $height;

    /**
     * Waits for earlier work, and reads the pixels row by row.
     *
     * @throws Exception
     */
    public function toBytes(): string
    {
    }

    /**
     * Waits for earlier work, and copies an 8-bit `CL_RGBA` image to GD.
     *
     * @throws Exception
     */
    public function toGd(): \GdImage
    {
    }
}

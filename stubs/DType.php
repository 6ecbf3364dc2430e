<?php

namespace OpenCL;

/** The type of an `NDArray`'s elements. */
enum DType
{
    case Bool;
    case Int8;
    case Int16;
    case Int32;
    case Int64;
    case UInt8;
    case UInt16;
    case UInt32;
    case UInt64;
    case Float16;
    case Float32;
    case Float64;
    case BFloat16;

    /** The case of that name, in upper or lower case: `DType::of('float32')`. */
    public static function of(string $name): DType
    {
    }
}

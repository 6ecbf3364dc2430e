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
    case Complex64;
    case Complex128;

    /** The case of that name, in upper or lower case: `DType::of('float32')`. */
    public static function of(string $name): DType
    {
    }

    /**
     * The type of an operation on these types, arrays and numbers.
     *
     * @param list<DType|NDArray|int|float|bool> $arraysAndDtypes
     */
    public static function resultType(array $arraysAndDtypes): DType
    {
    }

    /** Whether NumPy counts the cast as safe. */
    public function canCast(DType $to): bool
    {
    }

    /**
     * Whether this is that type or of that kind, or of any in a list: `"bool"`, `"signed integer"`, `"unsigned
     * integer"`, `"integral"`, `"real floating"`, `"complex floating"` or `"numeric"`.
     *
     * @param DType|list<DType|string>|string $kind
     */
    public function isdtype(DType|array|string $kind): bool
    {
    }

    /**
     * The limits of a float type, or of the parts of a complex one.
     *
     * @return array{bits: int, eps: float, max: float, min: float, smallest_normal: float, dtype: DType}
     */
    public function finfo(): array
    {
    }

    /**
     * The limits of an integer type. That of `UInt64` is a float.
     *
     * @return array{bits: int, max: int|float, min: int, dtype: DType}
     */
    public function iinfo(): array
    {
    }
}

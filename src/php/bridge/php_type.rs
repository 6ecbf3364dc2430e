//! PHP's types, as arginfo declares them and as error messages spell them.

use super::engine::*;
use std::fmt;
use std::ptr::null_mut;

/// A PHP type, which may be a union of built-in types and at most one class.
#[derive(Clone, Copy, PartialEq)]
pub struct PhpType {
    /// The engine's `MAY_BE_*` bits.
    pub(super) mask: u32,
    /// The name of the class, or an empty string if there is none.
    pub(super) class: &'static str,
}

impl PhpType {
    /// The type of a resource. PHP cannot declare one, so this and any union with it have no type in arginfo.
    pub const UNDECLARED: Self = Self::of(1 << IS_RESOURCE);
    /// The type of a parameter by reference, which accepts any value.
    pub const REFERENCE: Self = Self::of(1 << _ZEND_SEND_MODE_SHIFT);
    /// Marks a parameter that takes all remaining arguments.
    pub const VARIADIC: Self = Self::of(_ZEND_IS_VARIADIC_BIT);
    pub const MIXED: Self = Self::of(MAY_BE_ANY);
    pub const VOID: Self = Self::of(1 << IS_VOID);
    pub const NULL: Self = Self::of(1 << IS_NULL);
    pub const FALSE: Self = Self::of(1 << IS_FALSE);
    pub const BOOL: Self = Self::of(MAY_BE_BOOL);
    pub const INT: Self = Self::of(1 << IS_LONG);
    pub const FLOAT: Self = Self::of(1 << IS_DOUBLE);
    pub const STRING: Self = Self::of(1 << IS_STRING);
    pub const ARRAY: Self = Self::of(1 << IS_ARRAY);
    pub const CALLABLE: Self = Self::of(1 << IS_CALLABLE);
    pub const NUMBER: Self = Self::INT.or(Self::FLOAT);
    pub const NUMBER_OR_BOOL: Self = Self::NUMBER.or(Self::BOOL);

    const fn of(mask: u32) -> Self {
        Self { mask, class: "" }
    }

    pub const fn class(class: &'static str) -> Self {
        Self { mask: 0, class }
    }

    /// Returns the union of two types.
    pub const fn or(self, other: Self) -> Self {
        let class = if self.class.is_empty() { other.class } else { self.class };
        Self { mask: self.mask | other.mask, class }
    }

    /// Returns whether the type allows any of the built-in types of `other`.
    fn allows(self, other: Self) -> bool {
        self.mask & other.mask != 0
    }

    /// Converts to the engine's form for arginfo, in which a class is named by a C string.
    pub(super) fn for_arginfo(self) -> zend_type {
        #[cfg(php83)]
        use _ZEND_TYPE_LITERAL_NAME_BIT as NAMED;
        #[cfg(not(php83))]
        use _ZEND_TYPE_NAME_BIT as NAMED;

        if self.allows(Self::UNDECLARED) && self.mask & MAY_BE_ANY != MAY_BE_ANY {
            return zend_type { ptr: null_mut(), type_mask: 0 };
        }
        if self.class.is_empty() {
            return zend_type { ptr: null_mut(), type_mask: self.mask };
        }
        let name = leak_c_string(self.class).cast_mut();
        zend_type { ptr: name.cast(), type_mask: self.mask | NAMED }
    }
}

impl fmt::Display for PhpType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let built_in = [
            (Self::UNDECLARED, "resource"),
            (Self::ARRAY, "array"),
            (Self::STRING, "string"),
            (Self::INT, "int"),
            (Self::FLOAT, "float"),
            (Self::BOOL, "bool"),
        ];
        let mut names = Vec::new();
        if !self.class.is_empty() {
            names.push(self.class);
        }
        for (ty, name) in built_in {
            if self.allows(ty) {
                names.push(name);
            }
        }
        let union = names.join("|");
        if !self.allows(Self::NULL) {
            return f.write_str(&union);
        }
        match names[..] {
            ["resource"] => f.write_str("resource or null"),
            [only] => write!(f, "?{only}"),
            _ => write!(f, "{union}|null"),
        }
    }
}

//! PHP enums whose cases have no backing values.

use super::engine::*;
use super::value::pointer_zval;
use super::{
    Arg, ClassSlot, Failure, FromArg, FunctionDef, IntoValue, PhpType, Result, Startup, Value, ValueRef, function,
};

/// A Rust type whose values are the cases of a PHP enum.
pub trait Enum: Copy + 'static {
    /// The enum's name, with its namespace.
    const NAME: &'static str;
    const CASES: &'static [Self];
    /// Returns the static that holds the enum's class entry.
    fn slot() -> &'static ClassSlot;
    fn case_name(self) -> &'static str;
}

/// A case of an enum, as an argument or a return value.
#[derive(Clone, Copy)]
pub struct EnumCase<T>(pub T);

impl Startup {
    /// Registers an enum with its cases and methods.
    pub fn enumeration<T: Enum>(&self, methods: &[FunctionDef]) {
        let methods = function::entries(methods.iter(), true);
        // SAFETY: the module is starting; the engine copies the names.
        unsafe {
            let class = zend_register_internal_enum(leak_c_string(T::NAME), IS_UNDEF as u8, methods);
            for case in T::CASES {
                zend_enum_add_case(class, permanent_string(case.case_name()), std::ptr::null_mut());
            }
            (*class).ce_flags |= ZEND_ACC_FINAL;
            T::slot().set_entry(class);
        }
    }
}

impl<T: Enum> EnumCase<T> {
    /// Returns the case that `value` holds, or `None` if it holds no case of this enum.
    pub fn of(value: ValueRef) -> Option<Self> {
        let object = value.object_of_class(T::slot().entry())?;
        // SAFETY: the value keeps its object, and a case's first property is its name.
        let first_property = unsafe { ValueRef::new((&raw const (*object).properties_table).cast()) };
        let name = first_property.bytes()?;
        let case = T::CASES.iter().find(|case| case.case_name().as_bytes() == name)?;
        Some(Self(*case))
    }
}

impl<T: Enum> FromArg<'_> for EnumCase<T> {
    const TYPE: PhpType = PhpType::class(T::NAME);

    fn from_arg(arg: Arg) -> Result<Self> {
        Self::of(arg.value()).ok_or(Failure::TypeMismatch)
    }
}

impl<T: Enum> IntoValue for EnumCase<T> {
    const TYPE: PhpType = PhpType::class(T::NAME);

    fn into_value(self) -> Result<Value> {
        let name = self.0.case_name().into_value()?;
        let name = name.as_value_ref().pointer(IS_STRING).ok_or(Failure::TypeMismatch)?;
        // SAFETY: the case exists, and the class keeps its object for the request.
        let case = guard(|| unsafe {
            let object = zend_enum_get_case(T::slot().entry(), name);
            let borrowed = pointer_zval(IS_OBJECT_EX, object);
            ValueRef::new(&*borrowed).to_value().into_raw()
        })?;
        Ok(Value(case))
    }
}

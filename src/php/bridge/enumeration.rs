//! Enums without values.

use super::engine::*;
use super::value::counted;
use super::{Arg, Callable, ClassSlot, Failure, FromArg, IntoValue, PhpType, Result, Startup, Val, Value, function};

pub trait Enum: Copy + 'static {
    const NAME: &'static str;
    const CASES: &'static [Self];
    fn slot() -> &'static ClassSlot;
    fn case_name(self) -> &'static str;
}

/// A case, as an argument or a result.
#[derive(Clone, Copy)]
pub struct Case<T>(pub T);

impl Startup {
    pub fn enumeration<T: Enum>(&self, methods: &[Callable]) {
        let methods = function::entries(methods.iter(), true);
        // SAFETY: the module is starting; the engine copies the names.
        unsafe {
            let class = zend_register_internal_enum(leak_text(T::NAME), IS_UNDEF as u8, methods);
            T::CASES
                .iter()
                .for_each(|case| zend_enum_add_case(class, permanent_string(case.case_name()), std::ptr::null_mut()));
            (*class).ce_flags |= ZEND_ACC_FINAL;
            T::slot().set_entry(class);
        }
    }
}

impl<T: Enum> Case<T> {
    pub fn of(value: Val) -> Option<Self> {
        // SAFETY: the value keeps its object, and a case's first property is its name.
        let name = unsafe {
            let object = value.pointer::<zend_object>(IS_OBJECT).filter(|object| (**object).ce == T::slot().entry())?;
            Val::new((&raw const (*object).properties_table).cast()).bytes()?
        };
        T::CASES.iter().find(|case| case.case_name().as_bytes() == name).map(|case| Self(*case))
    }
}

impl<T: Enum> FromArg<'_> for Case<T> {
    const TYPE: PhpType = PhpType::class(T::NAME);

    fn from_arg(arg: Arg) -> Result<Self> {
        Self::of(arg.val()).ok_or(Failure::Mismatch)
    }
}

impl<T: Enum> IntoValue for Case<T> {
    const TYPE: PhpType = PhpType::class(T::NAME);

    fn into_value(self) -> Result<Value> {
        let name = self.0.case_name().into_value()?;
        let name = name.as_val().pointer(IS_STRING).ok_or(Failure::Mismatch)?;
        // SAFETY: the case exists, and the class keeps its object for the request.
        guard(|| unsafe {
            Val::new(&*counted(IS_OBJECT_EX, zend_enum_get_case(T::slot().entry(), name))).to_value().into_raw()
        })
        .map(Value)
    }
}

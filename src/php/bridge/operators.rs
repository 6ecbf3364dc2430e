//! Operators on objects.

use super::engine::*;
use super::function::catching;
use super::value::{Bare, type_info};
use super::{Failure, Handlers, OnFailure, Result, Val, Value};
use crate::types::{Input, Invalid};
use std::cmp::Ordering;

#[derive(Clone, Copy, PartialEq)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Mod,
    Power,
    And,
    Or,
    Xor,
    Not,
    ShiftLeft,
    ShiftRight,
}

/// An immutable value with arithmetic, whose comparisons and writes must not pass silently.
pub trait Operators {
    const NO_WRITING: &'static str;
    /// `None` if the operands' types do not suit. For `Not`, `right` is null.
    fn operate(operator: Operator, left: Val, right: Val) -> Option<Result<Value>>;
    fn compare(left: Val, right: Val) -> Result<Option<Ordering>>;
}

impl Handlers {
    pub fn operators<T: Operators>(&mut self) {
        self.0.do_operation = Some(operate::<T>);
        self.0.compare = Some(compare::<T>);
        self.0.read_dimension = Some(read_dimension::<T>);
    }
}

pub(super) fn raise(failure: Failure) {
    failure.raise(OnFailure::Throw, "", |_| None);
}

unsafe extern "C" fn operate<T: Operators>(opcode: u8, result: *mut zval, left: *mut zval, right: *mut zval) -> i32 {
    use Operator::*;
    let (operator, symbol) = match opcode {
        1 => (Add, "+"),
        2 => (Subtract, "-"),
        3 => (Multiply, "*"),
        4 => (Divide, "/"),
        5 => (Mod, "%"),
        6 => (ShiftLeft, "<<"),
        7 => (ShiftRight, ">>"),
        9 => (Or, "|"),
        10 => (And, "&"),
        11 => (Xor, "^"),
        12 => (Power, "**"),
        13 => (Not, "~"),
        _ => return -1,
    };
    // SAFETY: the operands are live. In `$a += $b` the result is the left operand's slot, and owns its old value;
    // otherwise it is uninitialized.
    unsafe {
        let operands = (Val::new(left), if right.is_null() { Val::default() } else { Val::new(right) });
        let in_place = result == left || result == operands.0.raw();
        // Left to itself, PHP would cast the object to an int for some operators.
        let unsupported = || {
            let message =
                format!("Unsupported operand types: {} {symbol} {}", operands.0.type_name(), operands.1.type_name());
            Err(Invalid { argument: "", wrong_type: true, message }.into())
        };
        match catching(|| T::operate(operator, operands.0, operands.1).unwrap_or_else(unsupported)) {
            Ok(value) => {
                let (old, new) = (in_place.then(|| Value(result.cast::<Bare>().read())), value.into_raw());
                ((*result).value, (*result).u1.type_info) = (new.value, type_info(&new));
                drop(old);
            }
            Err(failure) => {
                if !in_place {
                    (*result).u1.type_info = IS_UNDEF;
                }
                raise(failure);
            }
        }
        resume_bailout();
    }
    0
}

unsafe extern "C" fn compare<T: Operators>(left: *mut zval, right: *mut zval) -> i32 {
    const UNCOMPARABLE: i32 = 1;
    // SAFETY: the operands are live, and nothing is left to drop at the end.
    unsafe {
        let order = catching(|| T::compare(Val::new(left), Val::new(right))).map_err(raise).ok().flatten();
        resume_bailout();
        order.map_or(UNCOMPARABLE, |order| order as i32)
    }
}

/// `$a[0]++` and `$a[0][1] = 1` would otherwise change a temporary.
unsafe extern "C" fn read_dimension<T: Operators>(
    object: *mut zend_object,
    offset: *mut zval,
    intent: i32,
    out: *mut zval,
) -> *mut zval {
    const READ: i32 = 0;
    const ISSET: i32 = 3;
    if !matches!(intent, READ | ISSET) {
        raise(Failure::Misuse(T::NO_WRITING.into()));
        // SAFETY: nothing here is left to drop.
        unsafe { resume_bailout() };
        return std::ptr::null_mut();
    }
    // SAFETY: the engine's own arguments, passed on.
    unsafe { zend_std_read_dimension(object, offset, intent, out) }
}

//! The object handlers that overload PHP's operators.

use super::call::catch_panic;
use super::engine::*;
use super::value::{RawZval, type_info};
use super::{Failure, Handlers, Result, Value, ValueRef};
use crate::types::{Input, Invalid};
use std::cmp::Ordering;

/// An arithmetic or bitwise operator that an object can overload.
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

impl Operator {
    /// Returns the operator of an opcode, from `ZEND_ADD` to `ZEND_BW_NOT`, and its symbol.
    fn from_opcode(opcode: u8) -> Option<(Self, &'static str)> {
        use Operator::*;
        let operator = match opcode {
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
            _ => return None,
        };
        Some(operator)
    }
}

/// An immutable class with arithmetic. Its comparisons, and writes to its elements, must not pass silently.
pub trait Operators {
    /// The message of the `Error` for a write to an element.
    const IMMUTABLE_MESSAGE: &'static str;

    /// Applies an operator, or returns `None` if it does not support the operands' types. For `Not`, `right` is null.
    fn operate(operator: Operator, left: ValueRef, right: ValueRef) -> Option<Result<Value>>;

    /// Compares two operands, or returns `None` if they are unordered.
    fn compare(left: ValueRef, right: ValueRef) -> Result<Option<Ordering>>;
}

impl Handlers {
    /// Installs the handlers for operators, comparisons and `$object[...]`.
    pub fn operators<T: Operators>(&mut self) {
        self.0.do_operation = Some(operate::<T>);
        self.0.compare = Some(compare::<T>);
        self.0.read_dimension = Some(read_dimension::<T>);
    }
}

/// Applies an operator, and fails with PHP's usual `TypeError` if the operands are not supported.
///
/// Left to itself, PHP would cast the object to an int for some operators.
fn apply<T: Operators>(operator: Operator, symbol: &str, left: ValueRef, right: ValueRef) -> Result<Value> {
    if let Some(result) = T::operate(operator, left, right) {
        return result;
    }
    let message = format!("Unsupported operand types: {} {symbol} {}", left.type_name(), right.type_name());
    Err(Invalid { argument: "", wrong_type: true, message }.into())
}

/// The `do_operation` handler.
unsafe extern "C" fn operate<T: Operators>(opcode: u8, result: *mut zval, op1: *mut zval, op2: *mut zval) -> i32 {
    let Some((operator, symbol)) = Operator::from_opcode(opcode) else { return FAILURE };
    // SAFETY: the operands are live. In `$a += $b` the result is the left operand's slot, and owns its old value;
    // otherwise it is uninitialized.
    unsafe {
        let left = ValueRef::new(op1);
        let right = if op2.is_null() { ValueRef::default() } else { ValueRef::new(op2) };
        let in_place = result == op1 || result == left.raw();
        match catch_panic(|| apply::<T>(operator, symbol, left, right)) {
            Ok(value) => {
                let old = in_place.then(|| Value(result.cast::<RawZval>().read()));
                let new = value.into_raw();
                (*result).value = new.value;
                (*result).u1.type_info = type_info(&new);
                drop(old);
            }
            Err(failure) => {
                if !in_place {
                    (*result).u1.type_info = IS_UNDEF;
                }
                failure.throw();
            }
        }
        resume_bailout();
    }
    SUCCESS
}

/// The `compare` handler.
unsafe extern "C" fn compare<T: Operators>(left: *mut zval, right: *mut zval) -> i32 {
    // SAFETY: the operands are live, and nothing is left to drop at the end.
    unsafe {
        let order = match catch_panic(|| T::compare(ValueRef::new(left), ValueRef::new(right))) {
            Ok(Some(order)) => order as i32,
            Ok(None) => ZEND_UNCOMPARABLE,
            Err(failure) => {
                failure.throw();
                ZEND_UNCOMPARABLE
            }
        };
        resume_bailout();
        order
    }
}

/// The `read_dimension` handler.
///
/// It refuses a fetch for writing, since `$a[0]++` and `$a[0][1] = 1` would otherwise change a temporary.
unsafe extern "C" fn read_dimension<T: Operators>(
    object: *mut zend_object,
    offset: *mut zval,
    fetch_type: i32,
    out: *mut zval,
) -> *mut zval {
    const BP_VAR_R: i32 = 0;
    const BP_VAR_IS: i32 = 3;
    if !matches!(fetch_type, BP_VAR_R | BP_VAR_IS) {
        Failure::PlainError(T::IMMUTABLE_MESSAGE.into()).throw();
        // SAFETY: nothing here is left to drop.
        unsafe { resume_bailout() };
        return std::ptr::null_mut();
    }
    // SAFETY: these are the engine's own arguments.
    unsafe { zend_std_read_dimension(object, offset, fetch_type, out) }
}

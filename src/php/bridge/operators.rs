//! Operators on objects.

use super::engine::*;
use super::function::catching;
use super::value::{Bare, type_info};
use super::{Failure, Handlers, OnFailure, Result, Val, Value};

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
}

/// An immutable value with arithmetic, whose comparisons and writes must not pass silently.
pub trait Operators {
    const NO_COMPARING: &'static str;
    const NO_WRITING: &'static str;
    /// `None` leaves the operands to PHP, which then throws its own `TypeError`. For `Not`, `right` is null.
    fn operate(operator: Operator, left: Val, right: Val) -> Option<Result<Value>>;
}

impl Handlers {
    pub fn operators<T: Operators>(&mut self) {
        self.0.do_operation = Some(operate::<T>);
        self.0.compare = Some(refuse_comparing::<T>);
        self.0.read_dimension = Some(read_dimension::<T>);
    }
}

fn raise(failure: Failure) {
    failure.raise(OnFailure::Throw, "", |_| None);
}

unsafe extern "C" fn operate<T: Operators>(opcode: u8, result: *mut zval, left: *mut zval, right: *mut zval) -> i32 {
    use Operator::*;
    let by_opcode = [
        (1, Add),
        (2, Subtract),
        (3, Multiply),
        (4, Divide),
        (5, Mod),
        (9, Or),
        (10, And),
        (11, Xor),
        (12, Power),
        (13, Not),
    ];
    let Some((_, operator)) = by_opcode.into_iter().find(|(known, _)| *known == opcode) else { return -1 };
    // SAFETY: the operands are live. In `$a += $b` the result is the left operand's slot, and owns its old value;
    // otherwise it is uninitialized.
    unsafe {
        let operands = (Val::new(left), if right.is_null() { Val::default() } else { Val::new(right) });
        let in_place = result == left || result == operands.0.raw();
        match catching(|| T::operate(operator, operands.0, operands.1).transpose()) {
            Ok(None) => return -1,
            Ok(Some(value)) => {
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

unsafe extern "C" fn refuse_comparing<T: Operators>(_: *mut zval, _: *mut zval) -> i32 {
    raise(Failure::Misuse(T::NO_COMPARING.into()));
    // SAFETY: nothing here is left to drop.
    unsafe { resume_bailout() };
    1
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

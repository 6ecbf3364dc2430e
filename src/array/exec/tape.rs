//! The record of what a function does with the arrays that its gradient is taken for.
//!
//! A node forgets its op once it is computed, so a tape notes each step apart from the graph. It notes only the steps on
//! *traced* arrays: those that it watches, and the floats that are made from them. All goes away with the tape.

use crate::array::ir::{
    Array, Composite, ElementwiseOp, Function, Node, Op, Operands, Primitive, ReduceOp, Update, dtype,
};
use crate::cl::{Error, Result};
use smallvec::SmallVec;
use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::rc::{Rc, Weak};

thread_local! {
    /// There are several for the gradient of a gradient, and where fibers are suspended.
    static OPEN_TAPES: RefCell<Vec<Rc<RefCell<Record>>>> = const { RefCell::new(Vec::new()) };
    /// Whether a tape is open, and the running work is not a part of a step or of computing one.
    static IS_RECORDING: Cell<bool> = const { Cell::new(false) };
}

#[derive(Clone)]
pub enum Step {
    Op(Op),
    Update(Update),
    Primitive(Primitive),
    Composite(Composite),
    /// A copy to another context.
    Transfer,
}

pub struct Entry {
    pub step: Step,
    /// An array whose values the gradient does not need is replaced by a constant of its type and shape.
    pub operands: Operands,
    pub results: Operands,
    /// The number of each operand and result that is traced.
    pub operand_numbers: SmallVec<[Option<usize>; 3]>,
    pub result_numbers: SmallVec<[Option<usize>; 3]>,
}

#[derive(Default)]
pub struct Record {
    /// The traced arrays by their addresses, each with its number. The weak reference keeps the address from being reused.
    traced: HashMap<*const Array, (usize, Weak<Array>)>,
    pub entries: Vec<Entry>,
}

/// It records until it is closed or dropped.
pub struct Tape(Rc<RefCell<Record>>);

impl Tape {
    pub fn open() -> Self {
        let record = Rc::<RefCell<Record>>::default();
        OPEN_TAPES.with_borrow_mut(|tapes| tapes.push(record.clone()));
        IS_RECORDING.set(true);
        Self(record)
    }

    pub(in crate::array) fn trace(&self, array: &Rc<Array>) {
        self.0.borrow_mut().trace(array);
    }

    pub(in crate::array) fn close(self) -> Record {
        self.0.take()
    }
}

impl Drop for Tape {
    fn drop(&mut self) {
        OPEN_TAPES.with_borrow_mut(|tapes| {
            tapes.retain(|record| !Rc::ptr_eq(record, &self.0));
            IS_RECORDING.set(!tapes.is_empty());
        });
    }
}

/// Forgets the tapes of fibers that will never be resumed, at the end of a request.
pub fn close_all_tapes() {
    for record in OPEN_TAPES.take() {
        record.take();
    }
    IS_RECORDING.set(false);
}

#[inline]
pub(super) fn is_recording() -> bool {
    IS_RECORDING.get()
}

/// Runs work that no tape is to see. It must not call a script.
pub(in crate::array) fn unrecorded<T>(work: impl FnOnce() -> T) -> T {
    /// Puts the earlier state back, after a panic too.
    struct Restore(bool);
    impl Drop for Restore {
        fn drop(&mut self) {
            IS_RECORDING.set(self.0);
        }
    }
    let _restore = Restore(IS_RECORDING.replace(false));
    work()
}

/// Notes a step of real arrays on each tape that traces one of its operands.
pub(super) fn note(step: &Step, operands: &[Rc<Array>], results: &[Rc<Array>]) {
    if results.iter().any(|result| dtype::is_float(result.dtype)) {
        OPEN_TAPES
            .with_borrow(|tapes| tapes.iter().for_each(|record| record.borrow_mut().note(step, operands, results)));
    }
}

impl Record {
    pub fn len(&self) -> usize {
        self.traced.len()
    }

    pub fn number_of(&self, array: &Array) -> Option<usize> {
        self.traced.get(&std::ptr::from_ref(array)).map(|(number, _)| *number)
    }

    fn trace(&mut self, array: &Rc<Array>) -> usize {
        let number = self.len();
        self.traced.insert(Rc::as_ptr(array), (number, Rc::downgrade(array)));
        number
    }

    fn note(&mut self, step: &Step, operands: &[Rc<Array>], results: &[Rc<Array>]) {
        let operand_numbers: SmallVec<[_; 3]> = operands.iter().map(|operand| self.number_of(operand)).collect();
        // A step that changes nothing gives one of its operands back.
        let is_identity = operands.iter().any(|operand| Rc::ptr_eq(operand, &results[0]));
        if is_identity || operand_numbers.iter().all(Option::is_none) {
            return;
        }
        let kept = |array: &Rc<Array>, is_needed: bool| match is_needed {
            true => array.clone(),
            false => Array::new(&array.session, array.dtype, array.shape.clone(), Node::Const(0)),
        };
        let is_traced = |position: usize| operand_numbers[position].is_some();
        let operands = operands
            .iter()
            .enumerate()
            .map(|(position, operand)| kept(operand, step.needs_operand(position, is_traced)));
        let entry = Entry {
            step: step.clone(),
            operands: operands.collect(),
            results: results.iter().map(|result| kept(result, step.needs_results())).collect(),
            result_numbers: results
                .iter()
                .map(|result| dtype::is_float(result.dtype).then(|| self.trace(result)))
                .collect(),
            operand_numbers,
        };
        self.entries.push(entry);
    }
}

/// What a step's gradient needs. Whatever a tape holds takes memory, and the scheduler may store it.
impl Step {
    fn needs_operand(&self, position: usize, is_traced: impl Fn(usize) -> bool) -> bool {
        use ElementwiseOp::*;
        match self {
            Self::Op(Op::Map(Function::Table(Multiply))) => is_traced(1 - position),
            Self::Op(Op::Matmul { summand, .. }) if summand.is_product() => is_traced(1 - position),
            Self::Op(Op::Map(Function::Table(Divide))) => position == 1,
            Self::Op(Op::Map(Function::Table(Where))) => position == 0,
            Self::Op(Op::Gather { .. }) => position == 1,
            Self::Update(_) => position == 2,
            Self::Op(Op::Map(
                Function::Cast | Function::Table(Add | Subtract | Negative | Exp | Sigmoid | Tanh | Sqrt),
            ))
            | Self::Op(Op::View(_) | Op::Reshape | Op::Window { .. } | Op::Roll { .. } | Op::Concat { .. })
            | Self::Op(Op::Reduce { op: ReduceOp::Sum | ReduceOp::Sums { .. }, .. })
            | Self::Composite(Composite::Relu | Composite::Softmax { .. })
            | Self::Transfer => false,
            _ => true,
        }
    }

    fn needs_results(&self) -> bool {
        use ElementwiseOp::*;
        match self {
            Self::Op(Op::Map(Function::Table(op))) => {
                matches!(op, Divide | Exp | Sigmoid | Tanh | Sqrt | Cbrt | Hypot | Power)
            }
            Self::Op(Op::Reduce { op, .. }) => {
                !matches!(op, ReduceOp::Sum | ReduceOp::Sums { finish: MeanInRange, .. })
            }
            Self::Op(_) | Self::Update(_) | Self::Transfer | Self::Composite(Composite::Conv { .. }) => false,
            Self::Primitive(_) | Self::Composite(_) => true,
        }
    }
}

impl Array {
    /// Whether a gradient is being taken through this array.
    #[inline]
    pub fn is_traced(&self) -> bool {
        is_recording() && self.is_on_a_tape()
    }

    pub(super) fn is_on_a_tape(&self) -> bool {
        if let Some(parts) = self.parts() {
            return parts.iter().any(|part| part.is_on_a_tape());
        }
        OPEN_TAPES.with_borrow(|tapes| tapes.iter().any(|record| record.borrow().number_of(self).is_some()))
    }

    /// Fails for a traced array, whose values `what` would take to where no gradient can follow.
    pub fn refuse_gradient(&self, what: &str) -> Result<()> {
        if self.is_traced() { Err(no_gradient(what)) } else { Ok(()) }
    }

    /// Runs `compute`, which the tapes see as one step from `operands` to its result.
    #[inline]
    pub(in crate::array) fn as_step(
        step: impl FnOnce() -> Step,
        operands: &[&Rc<Self>],
        compute: impl FnOnce() -> Result<Rc<Self>>,
    ) -> Result<Rc<Self>> {
        // Complex arrays are seen as the steps on their parts.
        if !is_recording() || operands.iter().any(|operand| dtype::is_complex(operand.dtype)) {
            return compute();
        }
        let result = unrecorded(compute)?;
        note(&step(), &operands.iter().copied().cloned().collect::<Operands>(), std::slice::from_ref(&result));
        Ok(result)
    }

    /// As `as_step`, for a function of several ops.
    #[inline]
    pub(in crate::array) fn composite(
        composite: Composite,
        operands: &[&Rc<Self>],
        compute: impl FnOnce() -> Result<Rc<Self>>,
    ) -> Result<Rc<Self>> {
        Self::as_step(|| Step::Composite(composite), operands, compute)
    }
}

pub(in crate::array) fn no_gradient(what: &str) -> Error {
    Error::value("", format!("{what} has no gradient; if its input should count as a constant, use stopGradient()"))
}

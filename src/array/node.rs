//! The array itself: a view of values, or an expression that has not been needed yet.

use super::op::Op;
use super::shape::{self, Shape, Strides};
use super::{dtype, ops};
use crate::cl::{Error, Result};
use crate::runtime::{Session, Storage};
use crate::types::{Number, Scalar};
use smallvec::{SmallVec, smallvec};
use std::cell::RefCell;
use std::rc::Rc;

/// Bounds one kernel's size, and with it compile time.
const MAX_STEPS: usize = 64;
/// Past this many leaves an expression is likely a running total, which must not keep every input in memory.
const FEW_LEAVES: usize = 8;
/// OpenCL promises a kernel 1,024 bytes of arguments.
const MAX_ARGUMENT_BYTES: usize = 900;

pub struct Array {
    pub session: Rc<Session>,
    pub dtype: Scalar,
    pub shape: Shape,
    pub(super) state: RefCell<State>,
}

pub(super) enum State {
    View(View),
    Pending(Expression),
}

#[derive(Clone)]
pub(super) struct View {
    pub source: Source,
    pub offset: isize,
    pub strides: Strides,
}

#[derive(Clone)]
pub(super) enum Source {
    Memory(Rc<Storage>),
    /// One value everywhere. See `dtype::constant_bits`.
    Constant(u64),
    /// Each element is its own offset, as a `long`.
    Offsets,
}

pub(super) struct Expression {
    pub op: Op,
    pub operands: SmallVec<[Rc<Array>; 3]>,
    cost: Cost,
}

/// Upper bounds for the kernel that would compute an array, and for the memory that waits on it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Cost {
    steps: usize,
    leaves: usize,
    bytes: usize,
}

impl std::ops::Add for Cost {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { steps: self.steps + other.steps, leaves: self.leaves + other.leaves, bytes: self.bytes + other.bytes }
    }
}

impl Array {
    pub(super) fn of_view(session: &Rc<Session>, dtype: Scalar, shape: Shape, view: View) -> Rc<Self> {
        Rc::new(Self { session: session.clone(), dtype, shape, state: RefCell::new(State::View(view)) })
    }

    /// The start of `storage`, in C order.
    pub fn of_storage(session: &Rc<Session>, dtype: Scalar, shape: &[usize], storage: Rc<Storage>) -> Rc<Self> {
        Self::of_view(session, dtype, shape.into(), View::dense(storage, shape))
    }

    /// New memory for an array. The caller has a kernel or a transfer write all of it.
    pub(super) fn allocate(session: &Rc<Session>, dtype: Scalar, shape: &[usize]) -> Result<(Rc<Self>, Rc<Storage>)> {
        let storage = session.allocate(shape.iter().product::<usize>() * dtype.size())?;
        Ok((Self::of_storage(session, dtype, shape, storage.clone()), storage))
    }

    pub(super) fn constant(session: &Rc<Session>, dtype: Scalar, shape: &[usize], value: Number) -> Result<Rc<Self>> {
        let bits = dtype::constant_bits(dtype, value).ok_or_else(|| out_of_range(dtype, value))?;
        let view = View { source: Source::Constant(bits), offset: 0, strides: smallvec![0; shape.len()] };
        Ok(Self::of_view(session, dtype, shape.into(), view))
    }

    /// Each element is the sum of its indexes times `strides`.
    pub(super) fn offsets(session: &Rc<Session>, shape: &[usize], strides: Strides) -> Rc<Self> {
        Self::of_view(session, Scalar::Long, shape.into(), View { source: Source::Offsets, offset: 0, strides })
    }

    /// A scalar of this array's type, on its device.
    pub(super) fn scalar(&self, value: Number) -> Result<Rc<Self>> {
        Self::constant(&self.session, self.dtype, &[], value)
    }

    /// The pending result of `op`. An operand that would make the expression too large is computed first.
    pub(super) fn apply(op: Op, dtype: Scalar, operands: &[&Rc<Self>]) -> Result<Rc<Self>> {
        let first = operands[0];
        first.session.check_supports(dtype)?;
        let mut shape = first.shape.clone();
        for operand in &operands[1..] {
            first.check_same_context(operand)?;
            if operand.shape != shape {
                shape = shape::broadcast(&shape, &operand.shape)?;
            }
        }
        let cost = loop {
            let cost =
                operands.iter().fold(Cost { steps: 1, leaves: 0, bytes: 0 }, |sum, operand| sum + operand.cost());
            let fits = cost.steps <= MAX_STEPS
                && (cost.leaves + 2) * (shape.len() + 2) * 8 <= MAX_ARGUMENT_BYTES
                && (cost.leaves <= FEW_LEAVES || cost.bytes <= first.session.device().global_memory / 8);
            match operands.iter().filter(|operand| !fits && operand.is_pending()).max_by_key(|operand| operand.cost()) {
                Some(largest) => largest.evaluate()?,
                None => break cost,
            }
        };
        let expression = Expression { op, operands: operands.iter().copied().cloned().collect(), cost };
        Ok(Rc::new(Self { session: first.session.clone(), dtype, shape, state: State::Pending(expression).into() }))
    }

    pub(super) fn check_same_context(&self, other: &Self) -> Result<()> {
        if Rc::ptr_eq(&self.session, &other.session) {
            return Ok(());
        }
        Err(Error::value("", "the arrays belong to different contexts; copy one over with toBytes() and fromBytes()"))
    }

    fn cost(&self) -> Cost {
        match &*self.state.borrow() {
            State::Pending(expression) => expression.cost,
            State::View(View { source: Source::Memory(storage), .. }) => {
                Cost { steps: 1, leaves: 1, bytes: storage.mem.size }
            }
            State::View(_) => Cost { steps: 1, leaves: 1, bytes: 0 },
        }
    }

    fn is_pending(&self) -> bool {
        matches!(*self.state.borrow(), State::Pending(_))
    }

    pub fn size(&self) -> usize {
        self.shape.iter().product()
    }

    pub fn byte_size(&self) -> usize {
        self.size() * self.dtype.size()
    }

    /// Enqueues whatever work puts the values in device memory.
    pub fn evaluate(&self) -> Result<()> {
        if matches!(*self.state.borrow(), State::View(View { source: Source::Memory(_), .. })) {
            return Ok(());
        }
        self.dense().map(drop)
    }

    /// The array as a view, computed if it was pending.
    pub(super) fn view(&self) -> Result<View> {
        if let State::View(view) = &*self.state.borrow() {
            return Ok(view.clone());
        }
        Ok(View::dense(self.dense()?, &self.shape))
    }

    /// For an array of three axes: its memory, with the offset and the strides as a kernel takes them.
    pub(super) fn in_memory(&self) -> Result<(Rc<Storage>, [usize; 4])> {
        self.evaluate()?;
        let View { source: Source::Memory(storage), offset, strides } = self.view()? else {
            unreachable!("it was evaluated")
        };
        Ok((storage, [offset, strides[0], strides[1], strides[2]].map(|step| step as usize)))
    }

    /// The memory and the offset in it, if the values already lie there in C order.
    pub(super) fn in_order(&self) -> Option<(Rc<Storage>, usize)> {
        let State::View(View { source: Source::Memory(storage), offset, strides }) = &*self.state.borrow() else {
            return None;
        };
        let mut axes = self.shape.iter().zip(strides).zip(shape::contiguous(&self.shape));
        axes.all(|((length, own), dense)| *length == 1 || *own == dense).then(|| (storage.clone(), *offset as usize))
    }

    /// Memory that starts with the values, in C order. The array keeps it from now on.
    pub(super) fn dense(&self) -> Result<Rc<Storage>> {
        if let Some((storage, 0)) = self.in_order() {
            return Ok(storage);
        }
        let storage = self.copy()?;
        self.state.replace(State::View(View::dense(storage.clone(), &self.shape)));
        Ok(storage)
    }

    /// New memory with the values, in C order.
    pub(super) fn copy(&self) -> Result<Rc<Storage>> {
        let storage = self.session.allocate(self.byte_size())?;
        ops::store(self, &self.shape, &View::dense(storage.clone(), &self.shape))?;
        Ok(storage)
    }
}

impl View {
    pub fn dense(storage: Rc<Storage>, shape: &[usize]) -> Self {
        Self { source: Source::Memory(storage), offset: 0, strides: shape::contiguous(shape) }
    }
}

pub(super) fn out_of_range(dtype: Scalar, value: Number) -> Error {
    Error::value("", format!("{value} is out of range for {}", dtype::name(dtype)))
}

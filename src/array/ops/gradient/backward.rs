//! Opening a tape on some arrays, and reading it backwards.

use super::composites::of_composite;
use super::elementwise::of_function;
use super::moves::{of_concat, of_gather, of_update, of_view, of_window};
use super::primitives::of_primitive;
use super::reductions::{of_matmul, of_reduction, of_scan};
use super::rule::{Cotangents, Rule, only};
use super::total::Total;
use crate::array::exec::tape::{Entry, Step, Tape, unrecorded};
use crate::array::ir::shape::describe;
use crate::array::ir::{Array, Op, ViewMap, dtype};
use crate::cl::{Error, Result};
use smallvec::smallvec;
use std::rc::Rc;

impl Array {
    /// The same values, which count as a constant in a gradient.
    pub fn stop_gradient(self: &Rc<Self>) -> Result<Rc<Self>> {
        if self.is_traced() { unrecorded(|| self.alias()) } else { Ok(self.clone()) }
    }

    /// Another array with the same values.
    fn alias(self: &Rc<Self>) -> Result<Rc<Self>> {
        let whole = ViewMap::broadcast(&self.shape, self.shape.len());
        Self::record(Op::View(whole), self.dtype, self.shape.clone(), smallvec![self.clone()])
    }
}

impl Tape {
    /// Gives the array to use in the place of `array`, so that its gradient can be taken. Any other use of `array` itself
    /// counts as a constant.
    pub fn watch(&self, array: &Rc<Array>) -> Result<Rc<Array>> {
        if !dtype::is_float(array.dtype) {
            let message =
                format!("must hold real floats to have a gradient, {} given; use astype()", dtype::name(array.dtype));
            return Err(Error::value("", message));
        }
        // Many steps will read it, and none may mistake it for a constant.
        array.evaluate()?;
        let watched = array.alias()?;
        self.trace(&watched);
        Ok(watched)
    }

    /// Gives the cotangent of each watched array. Each of the `seeds` is a result with its own.
    pub fn gradients(self, seeds: Vec<[Rc<Array>; 2]>, watched: &[Rc<Array>]) -> Result<Vec<Rc<Array>>> {
        let mut record = self.close();
        let mut totals = Totals(vec![Total::default(); record.len()]);
        for [result, cotangent] in seeds {
            if !dtype::is_float(result.dtype) {
                let message = format!(
                    "only a result of real floats has a gradient, and this one is {}",
                    dtype::name(result.dtype)
                );
                return Err(Error::value("", message));
            }
            if cotangent.shape != result.shape {
                let shapes = format!("{}, {} given", describe(&result.shape), describe(&cotangent.shape));
                return Err(Error::value("cotangents", format!("must have the shape of its output, {shapes}")));
            }
            result.check_same_context(&cotangent)?;
            totals.add(record.number_of(&result), &result, &cotangent)?;
        }
        while let Some(entry) = record.entries.pop() {
            totals.pass_back(&entry)?;
        }
        let mut gradients = Vec::new();
        for array in watched {
            gradients
                .push(totals.take(record.number_of(array), array)?.map_or_else(|| array.zeros_of(&array.shape), Ok)?);
        }
        Ok(gradients)
    }
}

/// The cotangent so far of each traced array, by its number.
struct Totals(Vec<Total>);

impl Totals {
    fn add(&mut self, number: Option<usize>, array: &Array, cotangent: &Rc<Array>) -> Result<()> {
        let Some(number) = number else { return Ok(()) };
        self.0[number].add(cotangent.summed_to(&array.shape)?.astype(array.dtype)?)
    }

    fn take(&mut self, number: Option<usize>, array: &Array) -> Result<Option<Rc<Array>>> {
        let Some(number) = number.filter(|_| array.size() > 0) else { return Ok(None) };
        std::mem::take(&mut self.0[number]).finish(&array.shape)?.map(|total| total.astype(array.dtype)).transpose()
    }

    /// Turns the cotangent of a step's result into those of its operands.
    fn pass_back(&mut self, entry: &Entry) -> Result<()> {
        // Only a step's first result can have a gradient. A cotangent of any other leads to the step's error.
        let mut of_results =
            entry.result_numbers.iter().zip(&entry.results).map(|(number, result)| self.take(*number, result));
        let Some(cotangent) = of_results.find_map(Result::transpose).transpose()? else { return Ok(()) };
        if let (Step::Op(Op::View(map)), [Some(number)]) = (&entry.step, &entry.operand_numbers[..]) {
            let shape = &entry.operands[0].shape;
            let patch = of_view(&cotangent, map, shape)?;
            return self.0[*number].add_patch(patch, shape);
        }
        let cotangents = apply(&Rule { entry, cotangent: &cotangent })?;
        for ((number, operand), cotangent) in entry.operand_numbers.iter().zip(&entry.operands).zip(cotangents) {
            if let Some(cotangent) = cotangent {
                self.add(*number, operand, &cotangent)?;
            }
        }
        Ok(())
    }
}

fn apply(rule: &Rule) -> Result<Cotangents> {
    let (x, cotangent) = (rule.operand(0), rule.cotangent);
    match &rule.entry.step {
        Step::Op(Op::Map(function)) => of_function(rule, function),
        Step::Op(Op::View(_)) => unreachable!("a view gives a patch"),
        Step::Op(Op::Reshape) => only(cotangent.reshaped(&x.shape)),
        Step::Op(Op::Window { axis, stride, dilation }) => {
            only(of_window(cotangent, *axis, [*stride, *dilation], x.shape[*axis]))
        }
        Step::Op(Op::Gather { axis, is_along }) => {
            only(of_gather(cotangent, rule.operand(1), *axis, *is_along, &x.shape))
        }
        Step::Op(Op::Roll { axis, shift }) => only(cotangent.roll(&[-(*shift as i64)], Some(&[*axis as i64]))),
        Step::Op(Op::Scan { axis, combine }) => only(of_scan(rule, *axis, combine)),
        Step::Op(Op::Concat { axis }) => of_concat(rule, *axis),
        Step::Op(Op::Reduce { op, axes }) => only(of_reduction(rule, *op, *axes)),
        Step::Op(Op::Matmul { axes, summand }) => rule.each(|position| of_matmul(rule, position, *axes, *summand)),
        Step::Update(update) => of_update(rule, update),
        Step::Primitive(primitive) => of_primitive(rule, primitive),
        Step::Composite(composite) => of_composite(rule, composite),
        Step::Transfer => only(cotangent.to(&x.session)),
    }
}

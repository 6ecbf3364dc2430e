//! Opening a tape on some arrays, and reading it backwards.

use super::composites::of_composite;
use super::elementwise::of_function;
use super::moves::{of_concat, of_gather, of_update, of_view, of_window};
use super::primitives::of_primitive;
use super::reductions::{of_matmul, of_reduction, of_scan};
use super::rule::{Cotangents, Rule, only};
use crate::array::exec::tape::{Step, Tape, unrecorded};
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
        let mut totals = Totals(vec![None; record.len()]);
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
            // Only a step's first result can have a gradient. A cotangent of any other leads to the step's error.
            let Some(cotangent) = entry.result_numbers.iter().flatten().find_map(|number| totals.0[*number].take())
            else {
                continue;
            };
            if cotangent.size() == 0 {
                continue;
            }
            let cotangents = apply(&Rule { entry: &entry, cotangent: &cotangent })?;
            for ((number, operand), cotangent) in entry.operand_numbers.iter().zip(&entry.operands).zip(cotangents) {
                if let Some(cotangent) = cotangent {
                    totals.add(*number, operand, &cotangent)?;
                }
            }
        }
        let total_of = |array: &Rc<Array>| record.number_of(array).and_then(|number| totals.0[number].clone());
        watched.iter().map(|array| total_of(array).map_or_else(|| array.zeros_of(&array.shape), Ok)).collect()
    }
}

/// The cotangent so far of each traced array, by its number.
struct Totals(Vec<Option<Rc<Array>>>);

impl Totals {
    fn add(&mut self, number: Option<usize>, array: &Array, cotangent: &Rc<Array>) -> Result<()> {
        let Some(number) = number else { return Ok(()) };
        let share = cotangent.summed_to(&array.shape)?.astype(array.dtype)?;
        self.0[number] = Some(match self.0[number].take() {
            Some(total) => total.plus(&share)?,
            None => share,
        });
        Ok(())
    }
}

fn apply(rule: &Rule) -> Result<Cotangents> {
    let (x, cotangent) = (rule.operand(0), rule.cotangent);
    match &rule.entry.step {
        Step::Op(Op::Map(function)) => of_function(rule, function),
        Step::Op(Op::View(map)) => only(of_view(cotangent, map, &x.shape)),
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

//! Finds attention that an exporter has spelled out, and makes one step of it, which never stores the scores.
//!
//! The pattern is a product of queries and keys, some scaling and masking, a softmax, and a product with the values.
//! Layer norms and GELU need no pattern, since the scheduler fuses their steps as it does those of our own.

use super::function::{self, Inputs};
use super::graph::{Dependence, Graph, Slot, Step};
use super::softmax_axis::SoftmaxAxis;
use super::value::Tensor;
use crate::array::{AttentionOptions, Operand, broadcast_shapes, dtype};
use crate::types::Scalar;
use anyhow::Result;
use std::cell::RefCell;

/// A score that is replaced by at most this might as well have it added.
const BARRING_SCORE: f64 = -1e30;
/// The most steps between the first product and the softmax.
const MAX_ADJUSTMENTS: usize = 4;

/// A step on the way to the softmax. Its further operands are the next inputs of the fused step.
#[derive(Clone, Copy, PartialEq)]
enum Adjustment {
    ScaleQueries,
    ScaleKeys,
    Multiply,
    Divide,
    Add,
    /// The operands are a condition, and what replaces a score for which it is `where_true`.
    Replace {
        where_true: bool,
    },
}

struct Match {
    /// The queries, the transposed keys, the values, and the operands of the adjustments.
    inputs: Vec<Slot>,
    adjustments: Vec<Adjustment>,
    softmax: SoftmaxAxis,
    /// Whether NaN, from a query that sees no key, is replaced by 0.
    drops_nan: bool,
}

/// Replaces the last product of each match. The steps before it are left, and run only if something else needs them.
pub fn fuse_attention(graph: &mut Graph, dependences: &[Dependence]) {
    let mut producers = vec![None; graph.slot_count];
    for step in &graph.steps {
        step.outputs.iter().for_each(|slot| producers[*slot] = Some(step));
    }
    let constants = graph.constants.iter().filter_map(|(slot, value)| Some((*slot, value.tensor().ok()?)));
    let zeros = constants.filter(|(_, tensor)| tensor.constant_value().is_some_and(|number| number.as_f64() == 0.0));
    let mut is_zero = vec![false; graph.slot_count];
    zeros.for_each(|(slot, _)| is_zero[slot] = true);
    let is_static = dependences.iter().map(|dependence| *dependence != Dependence::Data).collect();
    let finder = Finder { producers, is_static, is_zero };
    let matches: Vec<_> = graph.steps.iter().map(|step| finder.attention(step)).collect();

    for (step, found) in graph.steps.iter_mut().zip(matches) {
        let Some(mut found) = found else { continue };
        step.operator = "Attention";
        step.inputs = std::mem::take(&mut found.inputs);
        step.last_run = RefCell::default();
        step.function = function::tensor(move |inputs| found.run(inputs)).expect("it only boxes the function");
    }
}

struct Finder<'a> {
    producers: Vec<Option<&'a Step>>,
    is_static: Vec<bool>,
    is_zero: Vec<bool>,
}

impl Finder<'_> {
    fn made_by(&self, slot: Slot, operator: &str) -> Option<&Step> {
        self.producers[slot].filter(|step| step.operator == operator && step.dependence == Dependence::Data)
    }

    fn attention(&self, product: &Step) -> Option<Match> {
        if product.operator != "MatMul" || product.dependence != Dependence::Data {
            return None;
        }
        let before_nan = self.before_dropping_nan(product.inputs[0]);
        let softmax = self.made_by(before_nan.unwrap_or(product.inputs[0]), "Softmax")?;
        let mut found = self.scores(softmax.inputs[0], MAX_ADJUSTMENTS)?;
        found.inputs[2] = product.inputs[1];
        Some(Match { softmax: softmax.softmax?, drops_nan: before_nan.is_some(), ..found })
    }

    /// Finds `x` in `Where(IsNaN(x), 0, x)`.
    fn before_dropping_nan(&self, slot: Slot) -> Option<Slot> {
        let [condition, zero, x] = self.made_by(slot, "Where")?.inputs[..] else { return None };
        (self.made_by(condition, "IsNaN")?.inputs[0] == x && self.is_zero[zero]).then_some(x)
    }

    /// Follows the scores back to their product, through at most so many steps.
    fn scores(&self, slot: Slot, steps_left: usize) -> Option<Match> {
        let step = self.producers[slot].filter(|step| step.dependence == Dependence::Data)?;
        let through = |scores: Slot, adjustment, operands: &[Slot]| {
            let mut found = self.scores(scores, steps_left.checked_sub(1)?)?;
            found.adjustments.push(adjustment);
            found.inputs.extend(operands);
            Some(found)
        };
        match (step.operator, &step.inputs[..]) {
            ("MatMul", &[queries, keys]) => Some(self.product(queries, keys)),
            ("Mul", &[a, b]) if self.is_static[b] => through(a, Adjustment::Multiply, &[b]),
            ("Mul", &[a, b]) if self.is_static[a] => through(b, Adjustment::Multiply, &[a]),
            ("Div", &[a, b]) if self.is_static[b] => through(a, Adjustment::Divide, &[b]),
            ("Add", &[a, b]) => through(a, Adjustment::Add, &[b]).or_else(|| through(b, Adjustment::Add, &[a])),
            ("Where", &[condition, a, b]) if self.is_static[b] => {
                through(a, Adjustment::Replace { where_true: false }, &[condition, b])
            }
            ("Where", &[condition, a, b]) if self.is_static[a] => {
                through(b, Adjustment::Replace { where_true: true }, &[condition, a])
            }
            _ => None,
        }
    }

    /// Exporters often scale the queries and the keys, and not their product.
    fn product(&self, queries: Slot, keys: Slot) -> Match {
        let mut found = Match {
            inputs: vec![queries, keys, keys],
            adjustments: vec![],
            softmax: SoftmaxAxis::One(-1),
            drops_nan: false,
        };
        for (side, adjustment) in [Adjustment::ScaleQueries, Adjustment::ScaleKeys].into_iter().enumerate() {
            if let Some(scaling) = self.made_by(found.inputs[side], "Mul")
                && self.is_static[scaling.inputs[1]]
            {
                found.inputs[side] = scaling.inputs[0];
                found.inputs.push(scaling.inputs[1]);
                found.adjustments.push(adjustment);
            }
        }
        found
    }
}

impl Match {
    fn run(&self, inputs: &Inputs) -> Result<Tensor> {
        let tensors = inputs.tensors()?;
        match self.fused(&tensors)? {
            Some(result) => Ok(result),
            None => self.step_by_step(&tensors),
        }
    }

    /// Gives `None` where the shapes or the operands turn out not to be those of attention.
    fn fused(&self, tensors: &[Tensor]) -> Result<Option<Tensor>> {
        let (queries, keys, values) = (&tensors[0], &tensors[1], &tensors[2]);
        let rank = queries.shape.len();
        let is_last_axis = [-1, rank as i64 - 1].contains(&self.softmax.number());
        let fits = |other: &Tensor| other.shape.len() == rank && other.shape[..rank - 2] == queries.shape[..rank - 2];
        if rank < 2 || !is_last_axis || !fits(keys) || !fits(values) || !dtype::is_float(queries.dtype) {
            return Ok(None);
        }
        let scores_shape = queries.resized(rank - 1, keys.shape[rank - 1]);
        let number_in = |operand: &Tensor| {
            let is_scalar = operand.size() == 1 && operand.shape.len() <= rank;
            operand.constant_value().filter(|_| is_scalar).map(|number| number.as_f64())
        };

        let mut scale = 1.0;
        let mut mask: Option<Tensor> = None;
        let mut operands = tensors[3..].iter();
        let mut next = || operands.next().expect("each adjustment has its operands");
        for adjustment in &self.adjustments {
            let operand = next();
            let is_last = std::ptr::eq(adjustment, &self.adjustments[self.adjustments.len() - 1]);
            mask = match (*adjustment, mask) {
                (Adjustment::Add, None) => Some(operand.clone()),
                (Adjustment::Add, Some(mask)) => Some(mask.add(operand)?),
                (Adjustment::Replace { where_true }, mask) => {
                    let filler = next();
                    if !number_in(filler).is_some_and(|filler| filler <= BARRING_SCORE) {
                        return Ok(None);
                    }
                    let is_kept = if where_true { operand.equal(0)? } else { operand.astype(Scalar::Bool)? };
                    // Unlike a sum, a mask of bools bars even a score that is NaN.
                    let is_barred = is_last && mask.is_none() && number_in(filler) == Some(f64::NEG_INFINITY);
                    Some(if is_barred {
                        is_kept
                    } else {
                        is_kept.if_else(mask.map_or(0.0.into(), Operand::from), filler)?
                    })
                }
                (_, Some(_)) => return Ok(None),
                (scaling, None) => {
                    let Some(number) = number_in(operand) else { return Ok(None) };
                    scale *= if scaling == Adjustment::Divide { number.recip() } else { number };
                    None
                }
            };
        }
        let is_misshapen =
            |mask: &Tensor| broadcast_shapes(&mask.shape, &scores_shape).ok().as_ref() != Some(&scores_shape);
        if !scale.is_finite() || mask.as_ref().is_some_and(is_misshapen) {
            return Ok(None);
        }
        let options = AttentionOptions { mask, is_causal: false, scale: Some(scale) };
        Ok(Some(queries.attention(&keys.matrix_transpose()?, values, options)?))
    }

    fn step_by_step(&self, tensors: &[Tensor]) -> Result<Tensor> {
        let mut operands = tensors[3..].iter();
        let mut next = || operands.next().expect("each adjustment has its operands");
        let mut scaled = |factor: &Tensor, adjustment| match self.adjustments.contains(&adjustment) {
            true => factor.mul(next()),
            false => Ok(factor.clone()),
        };
        let queries = scaled(&tensors[0], Adjustment::ScaleQueries)?;
        let keys = scaled(&tensors[1], Adjustment::ScaleKeys)?;
        let mut scores = queries.matmul(&keys, None, false)?;
        for adjustment in &self.adjustments {
            scores = match adjustment {
                Adjustment::ScaleQueries | Adjustment::ScaleKeys => scores,
                Adjustment::Multiply => scores.mul(next())?,
                Adjustment::Divide => scores.div(next())?,
                Adjustment::Add => scores.add(next())?,
                Adjustment::Replace { where_true: true } => next().if_else(next(), scores)?,
                Adjustment::Replace { where_true: false } => next().if_else(scores, next())?,
            };
        }
        let mut weights = self.softmax.apply(&scores, |rows, axis| Ok(rows.softmax(axis, false)?))?;
        if self.drops_nan {
            weights = weights.equal(&weights)?.if_else(&weights, 0.0)?;
        }
        Ok(weights.matmul(&tensors[2], None, false)?)
    }
}

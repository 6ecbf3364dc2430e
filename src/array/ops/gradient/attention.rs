//! The gradient of attention. It computes the scores again, for a block of queries at a time, and keeps none.

use super::rule::{Cotangents, Rule};
use crate::array::ir::{Array, dtype};
use crate::array::ops::ReduceOptions;
use crate::cl::Result;
use crate::types::Scalar;
use std::ops::Range;
use std::rc::Rc;

/// The most scores of one block, over all heads, if that leaves it a query.
const MAX_SCORES: usize = 1 << 22;

const QUERIES: usize = 0;
const MASK: usize = 3;

/// The operands and the result with its cotangent, in the type that they are computed in.
struct Attention {
    queries: Rc<Array>,
    /// These two have a head for each of the queries'.
    keys: Rc<Array>,
    values: Rc<Array>,
    mask: Option<Rc<Array>>,
    result: Rc<Array>,
    cotangent: Rc<Array>,
    is_causal: bool,
    scale: f64,
}

pub fn of_attention(rule: &Rule, is_causal: bool, scale: f64) -> Result<Cotangents> {
    let working = dtype::computed_as(rule.result().dtype);
    let heads = rule.result().batch().last().copied().unwrap_or(1);
    // How many heads of the queries share one of these keys or values, unless all do.
    let sharing = |x: &Array| x.batch().last().filter(|own| **own > 1).map_or(1, |own| heads / own);
    let for_each_head = |x: &Rc<Array>| match sharing(x) {
        1 => x.astype(working),
        sharing => x.astype(working)?.repeat_each(sharing, Some(-3)),
    };
    let attention = Attention {
        queries: rule.operand(QUERIES).astype(working)?,
        keys: for_each_head(rule.operand(1))?,
        values: for_each_head(rule.operand(2))?,
        mask: rule.entry.operands.get(MASK).cloned(),
        result: rule.result().astype(working)?,
        cotangent: rule.cotangent.astype(working)?,
        is_causal,
        scale,
    };

    let [query_count, _] = attention.result.matrix_size()?;
    let scores_of_query = attention.result.batch().iter().product::<usize>() * attention.keys.matrix_size()?[0];
    let block = (MAX_SCORES / scores_of_query).clamp(1, query_count);
    // The blocks of what has a row for each query are joined in the end, and the others are added up.
    let mask_has_rows = attention.mask.as_ref().is_some_and(has_rows);
    let mut parts = vec![Vec::<Rc<Array>>::new(); rule.entry.operands.len()];
    for start in (0..query_count).step_by(block) {
        let cotangents = attention.of_block(rule, start..query_count.min(start + block))?;
        for (position, cotangent) in cotangents.into_iter().enumerate() {
            let Some(mut cotangent) = cotangent else { continue };
            let is_joined = position == QUERIES || (position == MASK && mask_has_rows);
            if let Some(earlier) = parts[position].pop_if(|_| !is_joined) {
                cotangent = earlier.plus(&cotangent)?;
            }
            if block < query_count {
                cotangent.evaluate()?;
            }
            parts[position].push(cotangent);
        }
    }
    rule.each(|position| {
        let whole = if let [only] = &parts[position][..] { only.clone() } else { Array::concat(&parts[position], -2)? };
        let sharing = if matches!(position, 1 | 2) { sharing(rule.operand(position)) } else { 1 };
        if sharing == 1 {
            return Ok(whole);
        }
        let heads_axis = whole.shape.len() - 3;
        let grouped = whole.reshaped(
            &[&whole.shape[..heads_axis], &[heads / sharing, sharing], &whole.shape[heads_axis + 1..]].concat(),
        )?;
        grouped.sum(ReduceOptions::along(&[-3]))
    })
}

/// Whether a mask differs between the queries.
fn has_rows(mask: &Rc<Array>) -> bool {
    mask.matrix_size().is_ok_and(|[rows, _]| rows > 1)
}

impl Attention {
    fn of_block(&self, rule: &Rule, rows: Range<usize>) -> Result<Cotangents> {
        let rows_of = |x: &Rc<Array>| x.narrow(-2, rows.start, rows.end);
        let (queries, g) = (rows_of(&self.queries)?, rows_of(&self.cotangent)?);
        let mask =
            self.mask.as_ref().map(|mask| if has_rows(mask) { rows_of(mask) } else { Ok(mask.clone()) }).transpose()?;
        let weights = self.weights(&queries, mask.as_ref(), rows.start)?;
        weights.evaluate()?;
        // The mean of the weights' cotangents, by the weights, is that of the result times the result.
        let mean = g.mul(rows_of(&self.result)?)?.sum_keeping(&[-1])?;
        let of_scores = g.matmul_plain(&self.values.matrix_transpose()?)?.sub(mean)?.mul(&weights)?;
        of_scores.evaluate()?;
        rule.each(|position| match (position, &mask) {
            (QUERIES, _) => of_scores.matmul_plain(&self.keys)?.mul(self.scale),
            (1, _) => of_scores.matrix_transpose()?.matmul_plain(&queries)?.mul(self.scale),
            (MASK, Some(mask)) => of_scores.summed_to(&mask.shape),
            _ => weights.matrix_transpose()?.matmul_plain(&g),
        })
    }

    /// The softmax of the scores of some queries, which start at position `first`.
    fn weights(&self, queries: &Rc<Array>, mask: Option<&Rc<Array>>, first: usize) -> Result<Rc<Array>> {
        let mut scores = queries.matmul_plain(&self.keys.matrix_transpose()?)?.mul(self.scale)?;
        if self.is_causal {
            let ahead = Array::iota(&scores.session, &scores.matrix_size()?, &[-1, 1]);
            scores = ahead.at_most(first as i64)?.if_else(scores, f64::NEG_INFINITY)?;
        }
        let Some(mask) = mask else { return scores.softmax(-1, false) };
        scores = match mask.dtype {
            Scalar::Bool => mask.if_else(scores, f64::NEG_INFINITY)?,
            _ => scores.add(mask.astype(scores.dtype)?)?,
        };
        // A query that sees no key has weights of 0.
        let largest = scores.stop_gradient()?.max(ReduceOptions::along(&[-1]).keepdims())?;
        let exponentials = scores.sub(largest.equal(f64::NEG_INFINITY)?.if_else(0, &largest)?)?.exp()?;
        let totals = exponentials.sum_keeping(&[-1])?;
        exponentials.div(totals.equal(0)?.if_else(1, &totals)?)
    }
}

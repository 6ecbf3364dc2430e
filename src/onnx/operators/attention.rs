//! Attention, and rotary positions.

use super::prelude::*;
use super::shapes::pad_or_cut;
use crate::array::{AttentionOptions, Margin};

pub const OPERATORS: &[Operator] =
    &[Operator("Attention", 3..=7, 4, attention), Operator("RotaryEmbedding", 3..=4, 1, rotary_embedding)];

struct Attention {
    /// The heads of the queries, and of the keys and values, for inputs that have no axis for them.
    heads: [Option<i64>; 2],
    is_causal: bool,
    /// How many positions before and after its own a query sees. A negative number is no limit.
    reach: [i64; 2],
    scale: Option<f64>,
    softcap: f64,
    softmax_type: Option<Scalar>,
    /// Which stage of the scores is the fourth output, if there is one.
    shown_stage: Option<i64>,
}

/// Turns `[batch, tokens, heads × depth]` into `[batch, heads, tokens, depth]`, which other inputs are already.
fn with_heads(x: &Tensor, heads: Option<i64>) -> Result<Tensor> {
    let [batch, tokens, _] = x.shape[..] else { return dims::<4>(x).map(|_| x.clone()) };
    let heads = heads.context("it needs the number of heads for inputs of 3 axes")?;
    Ok(x.reshape(&[batch as i64, tokens as i64, heads, -1])?.transpose(Some(&[0, 2, 1, 3]))?)
}

/// Undoes `with_heads` for a result, if `given` needed it.
fn in_form_of(result: &Tensor, given: &Tensor) -> Result<Tensor> {
    let [batch, heads, tokens, depth] = dims(result)?;
    Ok(match given.shape.len() {
        3 => result.transpose(Some(&[0, 2, 1, 3]))?.reshape_to(&[batch, tokens, heads * depth])?,
        _ => result.clone(),
    })
}

fn attention(node: &Node) -> Result<Function> {
    let stage = node.int("qk_matmul_output_mode", 0)?;
    ensure!((0..4).contains(&stage), "its qk_matmul_output_mode must not be {stage}");
    let attention = Attention {
        heads: [node.optional_int("q_num_heads")?, node.optional_int("kv_num_heads")?],
        is_causal: node.flag("is_causal", false)?,
        reach: [node.int("left_window_size", -1)?, node.int("right_window_size", -1)?],
        scale: node.optional_float("scale")?,
        softcap: node.float("softcap", 0.0)?,
        softmax_type: node.dtype("softmax_precision")?,
        shown_stage: (node.output_count == 4).then_some(stage),
    };
    tensors(move |inputs| attention.run(inputs))
}

impl Attention {
    fn run(&self, inputs: &Inputs) -> Result<Vec<Tensor>> {
        let given = inputs.tensor(0)?;
        let queries = with_heads(given, self.heads[0])?;
        let after_past = |position: usize| -> Result<Tensor> {
            let new = with_heads(inputs.tensor(position)?, self.heads[1])?;
            Ok(match inputs.optional(position + 3)? {
                Some(past) => Array::concat(&[past.clone(), new], 2)?,
                None => new,
            })
        };
        let (keys, values) = (after_past(1)?, after_past(2)?);
        let is_plain = self.softcap <= 0.0 && self.shown_stage.is_none() && self.softmax_type != Some(Scalar::Double);
        // The primitive knows the causal mask of queries that start at the first key.
        let is_causal = is_plain && self.is_causal && inputs.given(4).or(inputs.given(6)).is_none();
        let mask = self.mask(inputs, &queries, keys.shape[2], self.is_causal && !is_causal)?;

        let (result, scores) = if is_plain {
            (queries.attention(&keys, &values, AttentionOptions { mask, is_causal, scale: self.scale })?, None)
        } else {
            self.step_by_step(&queries, &keys, &values, mask)?
        };
        let mut outputs = vec![in_form_of(&result.astype(given.dtype)?, given)?, keys, values];
        outputs.extend(scores.map(|scores| scores.astype(given.dtype)).transpose()?);
        Ok(outputs)
    }

    /// What is added to the scores, if anything.
    fn mask(&self, inputs: &Inputs, queries: &Tensor, key_count: usize, is_causal: bool) -> Result<Option<Tensor>> {
        let zero = queries.widened()?.filled_like(&[], Number::Int(0))?;
        let mut mask = None;
        if let Some(given) = inputs.optional(3)? {
            let added = if given.dtype == Scalar::Bool {
                given.if_else(&zero, f64::NEG_INFINITY)?
            } else {
                given.add(&zero)?
            };
            let lacking = key_count.saturating_sub(given.shape[given.axis(-1)?]) as i64;
            mask = Some(pad_or_cut(&added, -1, [0, lacking], Margin::Constant(Number::Float(f64::NEG_INFINITY)))?);
        }
        let mut allow_only = |is_allowed: Tensor| -> Result<()> {
            mask = Some(is_allowed.if_else(mask.as_ref().unwrap_or(&zero), f64::NEG_INFINITY)?);
            Ok(())
        };

        let key_positions = queries.arange_like(key_count);
        let mut query_positions = queries.arange_like(queries.shape[2]).with_trailing_axes(1)?;
        if let Some(past) = inputs.optional(4)? {
            query_positions = query_positions.add(past.shape[2] as i64)?;
        } else if let Some(key_counts) = inputs.optional(6)? {
            let key_counts = along_axis(key_counts, queries, 0)?;
            query_positions = query_positions.add(key_counts.sub(queries.shape[2] as i64)?)?;
            allow_only(key_positions.less(key_counts)?)?;
        }
        let ahead = key_positions.sub(query_positions)?;
        if self.reach[0] >= 0 {
            allow_only(ahead.at_least(-self.reach[0])?)?;
        }
        if is_causal || self.reach[1] >= 0 {
            allow_only(ahead.at_most(if is_causal { 0 } else { self.reach[1] })?)?;
        }
        Ok(mask)
    }

    /// Gives the result, and the stage of the scores that is shown.
    fn step_by_step(
        &self,
        queries: &Tensor,
        keys: &Tensor,
        values: &Tensor,
        mask: Option<Tensor>,
    ) -> Result<(Tensor, Option<Tensor>)> {
        let repeats = queries.shape[1] / keys.shape[1].max(1);
        let for_each_head = |x: &Tensor| -> Result<Tensor> { Ok(x.widened()?.repeat_each(repeats, Some(1))?) };
        let scale = self.scale.unwrap_or((queries.shape[3] as f64).powf(-0.5));
        let products = queries.widened()?.matmul(&for_each_head(keys)?.matrix_transpose()?, None, false)?.mul(scale)?;
        let capped =
            if self.softcap > 0.0 { products.div(self.softcap)?.tanh()?.mul(self.softcap)? } else { products.clone() };
        let masked = mask.map_or(Ok(capped.clone()), |mask| capped.add(mask))?;

        let precise = masked.astype(dtype::promote(masked.dtype, self.softmax_type.unwrap_or(masked.dtype)))?;
        let sees_nothing = masked.equal(f64::NEG_INFINITY)?.all(ReduceOptions::along(&[-1]).keepdims())?;
        let weights = sees_nothing.if_else(0, precise.softmax(-1, false)?)?.astype(masked.dtype)?;
        let result = weights.matmul(&for_each_head(values)?, None, false)?;
        let stages = [products, capped, masked, weights];
        Ok((result, self.shown_stage.map(|stage| stages[stage as usize].clone())))
    }
}

fn rotary_embedding(node: &Node) -> Result<Function> {
    let is_interleaved = node.flag("interleaved", false)?;
    let heads = node.optional_int("num_heads")?;
    let turned_features = node.int("rotary_embedding_dim", 0)?;
    like_first(move |given, inputs| {
        let x = with_heads(given, heads)?;
        let pairs = if turned_features == 0 { x.shape[3] as i64 / 2 } else { turned_features / 2 };
        let table = |position: usize| -> Result<Tensor> {
            let cache = inputs.tensor(position)?;
            let rows = inputs.optional(3)?.map_or(Ok(cache.clone()), |positions| cache.take(positions, Some(0)))?;
            ensure!(dims::<3>(&rows)?[2] as i64 == pairs, "its caches must have {pairs} columns");
            Ok(rows.expand_dims(&[1])?)
        };
        in_form_of(&x.rotated(&table(1)?, &table(2)?, is_interleaved)?, given)
    })
}

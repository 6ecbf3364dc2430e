//! Scaled dot-product attention.

use crate::array::ir::shape::{self, Shape, describe};
use crate::array::ir::{Array, ArrayType, Primitive, dtype};
use crate::cl::{Error, Result};
use crate::types::{Number, Scalar};
use std::rc::Rc;

pub struct AttentionOptions {
    /// Bools that let a key take part, or numbers that are added to its score.
    pub mask: Option<Rc<Array>>,
    /// Whether a query sees only the keys up to its own position.
    pub is_causal: bool,
    /// The factor of the scores. By default it is one over the root of the depth.
    pub scale: Option<f64>,
}

impl Array {
    /// This array has the queries. See `Primitive::Attention` for the shapes.
    pub fn attention(
        self: &Rc<Self>,
        keys: &Rc<Self>,
        values: &Rc<Self>,
        options: AttentionOptions,
    ) -> Result<Rc<Self>> {
        let batch = check_operands(self, keys, values)?;
        let [query_count, depth] = self.matrix_size()?;
        let [key_count, width] = values.matrix_size()?;
        let result_shape = [&batch[..], &[query_count, width]].concat();
        let scores_shape = [&batch[..], &[query_count, key_count]].concat();
        shape::check("", &result_shape)?;
        shape::check("", &scores_shape)?;

        let dtype = dtype::elementwise_float(&[self.dtype, keys.dtype, values.dtype]);
        if dtype::is_complex(dtype) {
            return Err(dtype::unsupported("attention()", dtype, ""));
        }
        let scale = options.scale.unwrap_or((depth.max(1) as f64).powf(-0.5));
        if !scale.is_finite() {
            return Err(Error::value("scale", format!("must be finite, {scale:?} given")));
        }
        let mut operands = vec![self, keys, values];
        if let Some(mask) = &options.mask {
            self.check_same_context(mask)?;
            check_mask(mask, &scores_shape)?;
            operands.push(mask);
        }
        if key_count == 0 {
            return Self::constant(&self.session, dtype, &result_shape, Number::Int(0));
        }
        let primitive = Primitive::Attention { is_causal: options.is_causal, scale };
        Self::call_one(primitive, &operands, ArrayType::new(dtype, &result_shape))
    }
}

/// Checks that the three fit together, and gives the result's leading axes, of which the last is for the heads.
fn check_operands(q: &Array, k: &Array, v: &Array) -> Result<Shape> {
    for (argument, array) in [("q", q), ("k", k), ("v", v)] {
        q.check_same_context(array)?;
        if array.shape.len() < 2 {
            let message = format!("must have the shape [..., tokens, depth], {} given", describe(&array.shape));
            return Err(Error::value(argument, message));
        }
    }
    let mismatch = |reason: &str| {
        let [q, k, v] = [q, k, v].map(|array| describe(&array.shape));
        Error::value("", format!("queries of {q}, keys of {k} and values of {v} do not fit: {reason}"))
    };
    let [_, query_depth] = q.matrix_size()?;
    let [key_count, key_depth] = k.matrix_size()?;
    let [value_count, _] = v.matrix_size()?;
    if query_depth != key_depth {
        return Err(mismatch("queries and keys must have one depth"));
    }
    if key_count != value_count {
        return Err(mismatch("each key must have a value"));
    }
    let broadcast_error = |_| mismatch("their leading axes do not broadcast");
    let mut key_batch = shape::broadcast(k.batch(), v.batch()).map_err(broadcast_error)?;
    // Several heads of the queries may share one of the keys.
    if let Some(key_heads) = key_batch.last_mut()
        && let Some(&heads) = q.batch().last()
        && heads > 0
        && heads.is_multiple_of(*key_heads)
    {
        *key_heads = heads;
    }
    shape::broadcast(q.batch(), &key_batch).map_err(broadcast_error)
}

fn check_mask(mask: &Array, scores_shape: &[usize]) -> Result<()> {
    if mask.dtype != Scalar::Bool && !dtype::is_float(mask.dtype) {
        let given = dtype::name(mask.dtype);
        return Err(Error::value(
            "mask",
            format!("must hold bools or floats, {given} given; use ne(0) for one of 0 and 1"),
        ));
    }
    if !shape::broadcasts_to(&mask.shape, scores_shape) {
        let given = describe(&mask.shape);
        let message = format!("must broadcast to the scores' shape {}, {given} given", describe(scores_shape));
        return Err(Error::value("mask", message));
    }
    Ok(())
}

//! Looking up categories, which are numbers or strings.

use super::classifier::labels;
use super::prelude::*;
use crate::onnx::value::Labels;
use crate::types::excerpt;
use std::collections::HashMap;

pub const OPERATORS: &[Operator] =
    &[Operator("LabelEncoder", 1..=1, 1, label_encoder), Operator("OneHotEncoder", 1..=1, 1, one_hot_encoder)];

/// A category as the key of a table.
#[derive(PartialEq, Eq, Hash)]
enum Key {
    Int(i64),
    /// The bits of a float that is no integer. All NaNs have the same.
    Fraction(u64),
    String(Vec<u8>),
}

impl Key {
    fn of(number: Number) -> Self {
        match number {
            Number::Int(int) => Self::Int(int),
            other if other.as_f64().is_nan() => Self::Fraction(f64::NAN.to_bits()),
            other if other.as_f64() == other.as_f64() as i64 as f64 => Self::Int(other.as_f64() as i64),
            other => Self::Fraction(other.as_f64().to_bits()),
        }
    }

    /// Reads the elements of a tensor back.
    fn all_of(value: &Value) -> Result<Vec<Self>> {
        Ok(match value {
            Value::Text(text) => {
                text.codes.integers()?.iter().map(|code| Self::String(text.words[*code as usize].clone())).collect()
            }
            other => other.tensor()?.numbers()?.into_iter().map(Self::of).collect(),
        })
    }

    fn describe(&self) -> String {
        match self {
            Self::Int(int) => int.to_string(),
            Self::Fraction(bits) => f64::from_bits(*bits).to_string(),
            Self::String(string) => excerpt(string),
        }
    }
}

struct Categories {
    positions: HashMap<Key, i64>,
    count: usize,
}

impl Categories {
    fn new(list: &Value) -> Result<Self> {
        let keys = Key::all_of(list)?;
        Ok(Self { count: keys.len(), positions: keys.into_iter().zip(0..).collect() })
    }

    /// The position of each element among the categories. An unknown one comes after all, if that is allowed.
    fn find(&self, x: &Value, allows_unknown: bool) -> Result<Tensor> {
        let position_of = |key: &Key| match self.positions.get(key) {
            Some(position) => Ok(*position),
            None if allows_unknown => Ok(self.count as i64),
            None => bail!("it does not know the category {}", key.describe()),
        };
        let positions = Key::all_of(x)?.iter().map(position_of).collect::<Result<Vec<_>>>()?;
        let elements = x.elements()?;
        Ok(list_of(&elements.session, &positions)?.reshape_to(&elements.shape)?)
    }
}

fn one_hot_encoder(node: &Node) -> Result<Function> {
    let categories = Categories::new(&labels(node, "cats_int64s", "cats_strings")?.to_value(node.session())?)?;
    let allows_unknown = node.flag("zeros", true)?;
    tensor(move |inputs| {
        let x = match inputs.value(0)? {
            Value::Tensor(numbers) => numbers.astype(Scalar::Long)?.into(),
            other => other.clone(),
        };
        let positions = categories.find(&x, allows_unknown)?.expand_dims(&[-1])?;
        Ok(positions.equal(positions.arange_like(categories.count))?.astype(Scalar::Float)?)
    })
}

/// Reads the list of keys or of values, from whichever attribute has it.
fn list(node: &Node, side: &str) -> Result<Value> {
    if let Some(floats) = node.floats(&format!("{side}_floats"))? {
        return Ok(list_of(node.session(), floats)?.into());
    }
    match node.tensor(&format!("{side}_tensor"))? {
        Some(tensor) => Ok(tensor),
        None => labels(node, &format!("{side}_int64s"), &format!("{side}_strings"))?.to_value(node.session()),
    }
}

/// The values, followed by the one for unknown keys.
fn values_and_default(node: &Node) -> Result<Value> {
    let default_int = node.int("default_int64", -1)?;
    let default_float = node.float("default_float", -0.0)?;
    let default_string = node.string("default_string")?.unwrap_or(b"_Unused");
    match (list(node, "values")?, node.tensor("default_tensor")?) {
        (Value::Text(text), default) => {
            let mut words = text.words.to_vec();
            words.push(match default {
                Some(Value::Text(default)) => default.words.first().context("its default is empty")?.clone(),
                _ => default_string.to_vec(),
            });
            Labels::Strings(Rc::new(words)).to_value(node.session())
        }
        (values, default) => {
            let values = values.tensor()?;
            let default = match default {
                Some(default) => default.tensor()?.item()?,
                None if dtype::is_float(values.dtype) => Number::Float(default_float),
                None => Number::Int(default_int),
            };
            Value::from(Array::concat(&[values.clone(), values.filled_like(&[1], default)?], 0)?).settled()
        }
    }
}

fn label_encoder(node: &Node) -> Result<Function> {
    let categories = Categories::new(&list(node, "keys")?)?;
    let values = values_and_default(node)?;
    ensure!(values.elements()?.size() == categories.count + 1, "it needs a value for each key");
    value(move |inputs| values.rearranged(|all| Ok(all.take(&categories.find(inputs.value(0)?, true)?, Some(0))?)))
}

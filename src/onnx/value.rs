//! What flows between a model's operators.

use crate::array::{Array, CreateOptions};
use crate::runtime::Session;
use crate::types::Scalar;
use anyhow::{Result, bail};
use bytemuck::Pod;
use indexmap::IndexSet;
use std::any::Any;
use std::rc::{Rc, Weak};

pub type Tensor = Rc<Array>;

#[derive(Clone, Default)]
pub enum Value {
    /// An optional value that is left out.
    #[default]
    Absent,
    Tensor(Tensor),
    Text(Rc<Text>),
    Sequence(Rc<Vec<Value>>),
    /// For each row of a matrix, a map from the labels to its values.
    Maps(Rc<Labels>, Tensor),
}

/// A tensor of strings. Each element is a position in `words`, so whatever moves numbers moves strings too.
pub struct Text {
    pub codes: Tensor,
    pub words: Rc<Vec<Vec<u8>>>,
}

/// The names of a classifier's classes, or of a feature's categories.
pub enum Labels {
    Ints(Vec<i64>),
    Strings(Rc<Vec<Vec<u8>>>),
}

impl Labels {
    pub fn len(&self) -> usize {
        match self {
            Self::Ints(ints) => ints.len(),
            Self::Strings(strings) => strings.len(),
        }
    }

    /// The labels as a list.
    pub fn to_value(&self, session: &Rc<Session>) -> Result<Value> {
        match self {
            Self::Ints(ints) => Ok(list_of(session, ints)?.into()),
            Self::Strings(strings) => Value::strings(session, &[strings.len()], strings.clone()),
        }
    }
}

impl From<Tensor> for Value {
    fn from(tensor: Tensor) -> Self {
        Self::Tensor(tensor)
    }
}

impl Value {
    /// A tensor of strings, which are in C order.
    pub fn strings(session: &Rc<Session>, shape: &[usize], words: Rc<Vec<Vec<u8>>>) -> Result<Self> {
        let codes: Vec<i64> = (0..words.len() as i64).collect();
        let codes = list_of(session, &codes)?.reshape_to(shape)?;
        Ok(Self::Text(Rc::new(Text { codes, words })))
    }

    pub fn tensor(&self) -> Result<&Tensor> {
        match self {
            Self::Tensor(tensor) => Ok(tensor),
            other => bail!("it needs a tensor of numbers, and got {}", other.kind()),
        }
    }

    pub fn sequence(&self) -> Result<&[Value]> {
        match self {
            Self::Sequence(items) => Ok(items),
            other => bail!("it needs a sequence, and got {}", other.kind()),
        }
    }

    /// The tensor, or the codes of a tensor of strings.
    pub fn elements(&self) -> Result<&Tensor> {
        match self {
            Self::Text(text) => Ok(&text.codes),
            other => other.tensor(),
        }
    }

    /// Applies a function that only moves elements, be they numbers or strings.
    pub fn rearranged(&self, arrange: impl FnOnce(&Tensor) -> Result<Tensor>) -> Result<Self> {
        let moved = arrange(self.elements()?)?;
        Ok(match self {
            Self::Text(text) => Self::Text(Rc::new(Text { codes: moved, words: text.words.clone() })),
            _ => moved.into(),
        })
    }

    /// The number of its elements.
    pub fn size(&self) -> usize {
        match self {
            Self::Absent => 0,
            Self::Tensor(tensor) | Self::Maps(_, tensor) => tensor.size(),
            Self::Text(text) => text.codes.size(),
            Self::Sequence(items) => items.iter().map(Self::size).fold(items.len(), usize::saturating_add),
        }
    }

    /// Computes a value that will be used in many runs. A single number becomes a constant, which needs no memory.
    pub fn settled(self) -> Result<Self> {
        match &self {
            Self::Tensor(tensor) if tensor.size() == 1 && tensor.constant_value().is_none() => {
                return Ok(tensor.filled_like(&tensor.shape, tensor.item()?)?.into());
            }
            Self::Tensor(tensor) if tensor.is_pending() => tensor.evaluate()?,
            _ => {}
        }
        Ok(self)
    }

    fn kind(&self) -> &'static str {
        match self {
            Self::Absent => "nothing",
            Self::Tensor(_) => "a tensor",
            Self::Text(_) => "strings",
            Self::Sequence(_) => "a sequence",
            Self::Maps(..) => "maps",
        }
    }
}

/// Tells a value from all others, even equal ones, and does not keep its memory alive.
pub struct Identity(Option<Weak<dyn Any>>);

impl Identity {
    pub fn of(value: &Value) -> Self {
        Self(match value {
            Value::Absent => None,
            Value::Tensor(tensor) | Value::Maps(_, tensor) => Some(Rc::<Array>::downgrade(tensor)),
            Value::Text(text) => Some(Rc::<Text>::downgrade(text)),
            Value::Sequence(items) => Some(Rc::<Vec<Value>>::downgrade(items)),
        })
    }

    pub fn is_of(&self, value: &Value) -> bool {
        let address = |identity: &Self| identity.0.as_ref().map(|weak| weak.as_ptr().addr());
        address(self) == address(&Self::of(value))
    }
}

/// Gives all distinct words of some tensors of strings, and each tensor's codes among those.
pub fn with_common_words(texts: &[Value]) -> Result<(Vec<Vec<u8>>, Vec<Tensor>)> {
    let mut words = IndexSet::new();
    let mut codes = Vec::new();
    for value in texts {
        let Value::Text(text) = value else { bail!("it has both strings and numbers") };
        let positions: Vec<i64> = text.words.iter().map(|word| words.insert_full(word).0 as i64).collect();
        codes.push(list_of(&text.codes.session, &positions)?.take(&text.codes, Some(0))?);
    }
    Ok((words.into_iter().cloned().collect(), codes))
}

/// A Rust number of which lists become tensors.
pub trait Element: Pod {
    const DTYPE: Scalar;
}

impl Element for i64 {
    const DTYPE: Scalar = Scalar::Long;
}

impl Element for f32 {
    const DTYPE: Scalar = Scalar::Float;
}

impl Element for f64 {
    const DTYPE: Scalar = Scalar::Double;
}

pub fn list_of<T: Element>(session: &Rc<Session>, values: &[T]) -> Result<Tensor> {
    let options = CreateOptions { session: session.clone(), dtype: Some(T::DTYPE) };
    Ok(options.of_bytes(&[values.len()], bytemuck::cast_slice(values))?)
}

//! The inputs and the outputs that a model declares.

use super::proto;
use super::tensors::{STRING, dtype_of, unsupported};
use crate::array::{MAX_DIMENSIONS, describe_shape};
use crate::types::Scalar;
use anyhow::{Result, ensure};
use std::fmt;

pub struct Port {
    pub name: String,
    pub value_type: ValueType,
    /// `None` if not even the number of axes is declared.
    pub shape: Option<Vec<Dimension>>,
}

pub enum ValueType {
    Tensor(Scalar),
    Text,
    Map,
    Sequence(Box<ValueType>),
    Optional(Box<ValueType>),
    /// Only an output may leave its type open.
    Undeclared,
}

pub enum Dimension {
    Fixed(usize),
    Named(String),
    Unknown,
}

impl fmt::Debug for Dimension {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Fixed(length) => write!(out, "{length}"),
            Self::Named(name) => write!(out, "{}", name.escape_debug()),
            Self::Unknown => write!(out, "?"),
        }
    }
}

impl Port {
    pub fn of(info: &proto::ValueInfo) -> Result<Self> {
        let tensor = info.value_type.as_ref().and_then(|declared| declared.tensor.as_ref());
        let dimensions = tensor.and_then(|tensor| tensor.shape.as_ref()).map(|shape| &shape.dimensions);
        ensure!(
            dimensions.is_none_or(|all| all.len() <= MAX_DIMENSIONS),
            "a value has more than {MAX_DIMENSIONS} axes"
        );
        let shape = dimensions.map(|all| all.iter().map(Dimension::of).collect());
        Ok(Self { name: info.name.clone(), value_type: ValueType::of(info.value_type.as_deref())?, shape })
    }

    /// If `shape` does not fit the declared one, gives that as text. Axes of one name may still differ in length,
    /// since exporters reuse names freely.
    pub fn misfit(&self, shape: &[usize]) -> Option<String> {
        let declared = self.shape.as_ref()?;
        let fits = |(dimension, length): (&Dimension, &usize)| !matches!(dimension, Dimension::Fixed(fixed) if fixed != length);
        let is_fine = declared.len() == shape.len() && declared.iter().zip(shape).all(fits);
        (!is_fine).then(|| describe_shape(declared))
    }
}

impl ValueType {
    fn of(declared: Option<&proto::Type>) -> Result<Self> {
        let Some(declared) = declared else { return Ok(Self::Undeclared) };
        let element_of = |wrapper: &proto::Wrapper| Self::of(wrapper.element.as_deref()).map(Box::new);
        Ok(match declared {
            proto::Type { tensor: Some(tensor), .. } => match tensor.element_type {
                0 => Self::Undeclared,
                STRING => Self::Text,
                number => Self::Tensor(dtype_of(number.into())?),
            },
            proto::Type { sequence: Some(sequence), .. } => Self::Sequence(element_of(sequence)?),
            proto::Type { optional: Some(optional), .. } => Self::Optional(element_of(optional)?),
            proto::Type { map: Some(_), .. } => Self::Map,
            _ => Self::Undeclared,
        })
    }

    /// Refuses a type that a script could not pass.
    pub fn check_as_input(&self) -> Result<()> {
        match self {
            Self::Tensor(_) | Self::Text => Ok(()),
            Self::Sequence(element) | Self::Optional(element) => element.check_as_input(),
            Self::Map => Err(unsupported("a map as an input")),
            Self::Undeclared => Err(unsupported("an input with no type")),
        }
    }
}

impl Dimension {
    fn of(dimension: &proto::Dimension) -> Self {
        match dimension.length {
            // Some exporters write 0 or -1 for any length.
            Some(length @ 1..) => Self::Fixed(length as usize),
            _ if dimension.name.is_empty() => Self::Unknown,
            _ => Self::Named(dimension.name.clone()),
        }
    }
}

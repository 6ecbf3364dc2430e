//! A node of a model, as an operator sees it while the model loads.
//!
//! It notes which attributes the operator asks for. Any other is reported as unsupported, so none is ever ignored.

use super::function::Inputs;
use super::graph::Graph;
use super::proto::{Attribute, AttributeKind as Kind};
use super::tensors::{TensorReader, dtype_of, lengths, unsupported};
use super::value::Value;
use crate::runtime::Session;
use crate::types::{Scalar, excerpt};
use anyhow::{Context, Result, ensure};
use std::cell::RefCell;
use std::rc::Rc;

pub struct Node<'a> {
    pub operator: &'static str,
    /// The version of the operator's domain.
    pub opset: i64,
    pub input_count: usize,
    pub output_count: usize,
    /// Whether its first output is used only by casts to floats.
    pub is_cast_to_float: bool,
    pub reader: &'a TensorReader<'a>,
    /// The attributes that have not been asked for, by their names.
    pub unread: RefCell<Vec<(&'a str, &'a Attribute)>>,
    pub graphs: RefCell<Vec<(&'a str, Graph)>>,
}

impl<'a> Node<'a> {
    pub fn session(&self) -> &Rc<Session> {
        self.reader.session
    }

    fn take(&self, name: &str, kind: Kind) -> Result<Option<&'a Attribute>> {
        let mut unread = self.unread.borrow_mut();
        let Some(position) = unread.iter().position(|(other, _)| *other == name) else { return Ok(None) };
        let (_, attribute) = unread.remove(position);
        ensure!(attribute.kind == kind as i32, "its attribute {name} must be of the kind {kind:?}");
        Ok(Some(attribute))
    }

    /// Accepts attributes that cannot change the result.
    pub fn allow(&self, names: &[&str]) {
        self.unread.borrow_mut().retain(|(name, _)| !names.contains(name));
    }

    /// The error for a form of this operator that we lack.
    pub fn lacking(&self, form: impl std::fmt::Display) -> anyhow::Error {
        unsupported(format!("{} with {form}", self.operator))
    }

    /// Refuses an attribute that has another value than its default.
    pub fn only_int(&self, name: &str, default: i64) -> Result<()> {
        match self.int(name, default)? {
            other if other != default => Err(self.lacking(format!("{name} = {other}"))),
            _ => Ok(()),
        }
    }

    pub fn optional_int(&self, name: &str) -> Result<Option<i64>> {
        Ok(self.take(name, Kind::Int)?.map(|attribute| attribute.int))
    }

    pub fn int(&self, name: &str, default: i64) -> Result<i64> {
        Ok(self.optional_int(name)?.unwrap_or(default))
    }

    pub fn required_int(&self, name: &str) -> Result<i64> {
        required(name, self.optional_int(name)?)
    }

    /// An integer that is at least 1. Without a default it is required.
    pub fn count(&self, name: &str, default: Option<i64>) -> Result<usize> {
        let count = required(name, self.optional_int(name)?.or(default))?;
        ensure!((1..1 << 31).contains(&count), "its attribute {name} must not be {count}");
        Ok(count as usize)
    }

    pub fn flag(&self, name: &str, default: bool) -> Result<bool> {
        Ok(self.int(name, default.into())? != 0)
    }

    /// An element type. Its number may be 0 for none.
    pub fn dtype(&self, name: &str) -> Result<Option<Scalar>> {
        self.optional_int(name)?.filter(|number| *number != 0).map(dtype_of).transpose()
    }

    pub fn optional_float(&self, name: &str) -> Result<Option<f64>> {
        Ok(self.take(name, Kind::Float)?.map(|attribute| attribute.float.into()))
    }

    pub fn float(&self, name: &str, default: f64) -> Result<f64> {
        Ok(self.optional_float(name)?.unwrap_or(default))
    }

    pub fn ints(&self, name: &str) -> Result<Option<Vec<i64>>> {
        Ok(self.take(name, Kind::Ints)?.map(|attribute| attribute.ints.clone()))
    }

    pub fn lengths(&self, name: &str) -> Result<Option<Vec<usize>>> {
        self.ints(name)?.map(|ints| lengths(&ints).with_context(|| format!("its attribute {name}"))).transpose()
    }

    pub fn floats(&self, name: &str) -> Result<Option<&'a [f32]>> {
        Ok(self.take(name, Kind::Floats)?.map(|attribute| &attribute.floats[..]))
    }

    pub fn string(&self, name: &str) -> Result<Option<&'a [u8]>> {
        Ok(self.take(name, Kind::String)?.map(|attribute| &attribute.string[..]))
    }

    pub fn strings(&self, name: &str) -> Result<Option<&'a [Vec<u8>]>> {
        Ok(self.take(name, Kind::Strings)?.map(|attribute| &attribute.strings[..]))
    }

    /// One of some words. The first is the default.
    pub fn choice<T: Copy>(&self, name: &str, choices: &[(&str, T)]) -> Result<T> {
        match self.string(name)? {
            Some(word) => self.choose(name, word, choices),
            None => Ok(choices[0].1),
        }
    }

    pub fn choose<T: Copy>(&self, name: &str, word: &[u8], choices: &[(&str, T)]) -> Result<T> {
        let found = choices.iter().find(|(choice, _)| choice.as_bytes() == word);
        found.map(|(_, meaning)| *meaning).ok_or_else(|| self.lacking(format!("{name} = {}", excerpt(word))))
    }

    pub fn tensor(&self, name: &str) -> Result<Option<Value>> {
        let Some(attribute) = self.take(name, Kind::Tensor)? else { return Ok(None) };
        self.reader.read(required(name, attribute.tensor.as_ref())?).map(Some)
    }

    pub fn graph(&self, name: &str) -> Result<Graph> {
        self.take(name, Kind::Graph)?;
        let mut graphs = self.graphs.borrow_mut();
        let position = required(name, graphs.iter().position(|(other, _)| *other == name))?;
        Ok(graphs.remove(position).1)
    }

    /// A list that older opsets have as an attribute, and newer ones as the input at `position`.
    pub fn ints_or_input(&self, name: &str, position: usize) -> Result<IntsOrInput> {
        let attribute = self.ints(name)?;
        ensure!(attribute.is_none() || self.input_count <= position, "it has {name} as an attribute and as an input");
        Ok(IntsOrInput { attribute, position })
    }
}

pub struct IntsOrInput {
    attribute: Option<Vec<i64>>,
    position: usize,
}

impl IntsOrInput {
    pub fn optional(&self, inputs: &Inputs) -> Result<Option<Vec<i64>>> {
        if self.attribute.is_some() { Ok(self.attribute.clone()) } else { inputs.optional_ints(self.position) }
    }

    pub fn get(&self, inputs: &Inputs) -> Result<Vec<i64>> {
        self.attribute.clone().map_or_else(|| inputs.ints(self.position), Ok)
    }
}

pub fn required<T>(name: &str, attribute: Option<T>) -> Result<T> {
    attribute.with_context(|| format!("its attribute {name} is missing"))
}

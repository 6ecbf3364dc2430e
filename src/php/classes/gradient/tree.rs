//! Arrays within nested PHP arrays, as a model's parameters are.

use super::super::ndarray::{NDArray, create_options};
use crate::php::bridge::*;
use crate::types::{Input, Invalid, Scalar};
use std::rc::Rc;

/// How deep PHP's arrays may nest, and how many values they may hold.
const MAX_DEPTH: usize = 32;
const MAX_VALUES: usize = 1_000_000;

/// The keys and the nesting, without the arrays.
pub enum Tree {
    Array,
    /// A parameter that is left out, such as a bias.
    Null,
    Nested(Vec<(OwnedKey, Tree)>),
}

impl Tree {
    /// Appends the arrays of a value to `leaves`, each as `convert` gives it. A number counts as a `Float64` array.
    pub fn read(
        value: ValueRef,
        leaves: &mut Vec<Rc<NDArray>>,
        convert: &dyn Fn(Rc<NDArray>) -> Result<Rc<NDArray>>,
    ) -> Result<Self> {
        Reader { leaves, convert, count: 0 }.read(value, 0)
    }

    /// Appends the arrays that `given` has for this tree's, in the order of those. A list is taken in its own order, and
    /// any other PHP array by its keys.
    pub fn read_matching(&self, given: Array, leaves: &mut Vec<Rc<NDArray>>) -> Result<()> {
        let (Self::Nested(entries), false) = (self, given.is_list()) else {
            return given.convert("", |position, value| self.child(position).read_value(value, leaves));
        };
        for (key, tree) in entries {
            let Some(value) = given.find(key.as_key()).filter(|_| given.len() == entries.len()) else {
                return Err(Invalid::value("", "must have the keys of the function's result").into());
            };
            tree.read_value(value, leaves)?;
        }
        Ok(())
    }

    /// The part that an element of a list stands for.
    fn child(&self, position: Key) -> &Self {
        match (self, position) {
            (Self::Nested(entries), Key::Int(position)) => {
                entries.get(position as usize).map_or(&Self::Array, |(_, tree)| tree)
            }
            _ => &Self::Array,
        }
    }

    fn read_value(&self, value: ValueRef, leaves: &mut Vec<Rc<NDArray>>) -> Result<()> {
        match (self, value.array()) {
            (Self::Nested(_), Some(given)) => self.read_matching(given, leaves),
            _ => Self::read(value, leaves, &Ok).map(drop),
        }
    }

    /// Makes a value of this form from the next of the `leaves`.
    pub fn filled(&self, leaves: &mut dyn Iterator<Item = Rc<NDArray>>) -> Result<Value> {
        match self {
            Self::Array => Object(leaves.next().expect("each leaf has an array")).into_value(),
            Self::Null => Ok(Value::NULL),
            Self::Nested(entries) => {
                let filled = entries.iter().map(|(key, tree)| Ok((key.clone(), tree.filled(leaves)?)));
                Value::keyed(filled.collect::<Result<Vec<_>>>()?)
            }
        }
    }
}

struct Reader<'a> {
    leaves: &'a mut Vec<Rc<NDArray>>,
    convert: &'a dyn Fn(Rc<NDArray>) -> Result<Rc<NDArray>>,
    count: usize,
}

impl Reader<'_> {
    fn read(&mut self, value: ValueRef, depth: usize) -> Result<Tree> {
        self.count += 1;
        if depth > MAX_DEPTH || self.count > MAX_VALUES {
            let message = format!("must not nest deeper than {MAX_DEPTH} levels, or pass {MAX_VALUES} values");
            return Err(Invalid::value("", message).into());
        }
        if let Some(entries) = value.array() {
            return entries.convert("", |key, item| Ok((key.into(), self.read(item, depth + 1)?))).map(Tree::Nested);
        }
        let array = match (value.payload::<NDArray>(), value.number()) {
            (Some(array), _) => array?,
            (None, Some(number)) => create_options(Some(EnumCase(Scalar::Double)), None)?.full(&[], number)?,
            (None, None) if value.is_null() => return Ok(Tree::Null),
            (None, None) => return Err(value.type_error("OpenCL\\NDArray|array|float|null")),
        };
        self.leaves.push((self.convert)(array)?);
        Ok(Tree::Array)
    }
}

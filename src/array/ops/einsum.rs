//! Sums of products over labelled axes. Each is a chain of matmuls on views.

use super::reduce::ReduceOptions;
use super::subscripts::{Label, Subscripts, distinct};
use crate::array::ir::shape::{self, Shape, describe};
use crate::array::ir::{Array, AxisMap, MAX_DIMENSIONS, ViewMap, dtype};
use crate::cl::{Error, Result};
use crate::types::Scalar;
use std::collections::BTreeMap;
use std::rc::Rc;

const MAX_OPERANDS: usize = 32;

impl Array {
    pub fn einsum(subscripts: &[u8], arrays: &[Rc<Self>]) -> Result<Rc<Self>> {
        if !(1..=MAX_OPERANDS).contains(&arrays.len()) {
            return Err(Error::value(
                "arrays",
                format!("must hold 1 to {MAX_OPERANDS} arrays, {} given", arrays.len()),
            ));
        }
        let ranks: Vec<usize> = arrays.iter().map(|array| array.shape.len()).collect();
        let Subscripts { inputs, output } = Subscripts::parse(subscripts, &ranks)?;
        let terms = arrays.iter().zip(inputs).map(|(array, labels)| Term { array: array.clone(), labels });
        contract(terms.collect(), &output)
    }

    /// Sums over pairs of axes, one of each array.
    pub fn tensordot(self: &Rc<Self>, other: &Rc<Self>, axes: [&[i64]; 2]) -> Result<Rc<Self>> {
        let max_count = self.shape.len().min(other.shape.len());
        if axes[0].len() > max_count {
            let message = format!("must name at most {max_count} axes of each array, {} given", axes[0].len());
            return Err(Error::value("axes", message));
        }
        let a_axes = self.axes("axes", Some(axes[0]))?;
        let b_axes = other.axes("axes", Some(axes[1]))?;
        let a_lengths = self.lengths_of(&a_axes);
        let b_lengths = other.lengths_of(&b_axes);
        if a_lengths != b_lengths {
            let given = format!("{} and {}", describe(&a_lengths), describe(&b_lengths));
            return Err(Error::value("axes", format!("must name axes of the same lengths, {given} given")));
        }

        // Every axis gets a label of its own, except that each summed one of the other array takes its partner's.
        let a_labels: Vec<Label> = (0..self.shape.len() as Label).collect();
        let mut b_labels: Vec<Label> = (0..other.shape.len()).map(|axis| (MAX_DIMENSIONS + axis) as Label).collect();
        for (a_axis, b_axis) in a_axes.iter().zip(b_axes) {
            b_labels[b_axis] = *a_axis as Label;
        }
        let mut output = [&a_labels[..], &b_labels].concat();
        output.retain(|label| !a_axes.contains(&usize::from(*label)));
        let a = Term { array: self.clone(), labels: a_labels };
        let b = Term { array: other.clone(), labels: b_labels };
        contract(vec![a, b], &output)
    }

    /// The dot products along an axis, with this array conjugated.
    pub fn vecdot(self: &Rc<Self>, other: &Rc<Self>, axis: i64) -> Result<Rc<Self>> {
        let a_length = self.shape[self.axis(axis)?];
        let b_length = other.shape[other.axis(axis)?];
        if a_length != b_length {
            return Err(Error::value(
                "",
                format!("vectors of the lengths {a_length} and {b_length} cannot be multiplied"),
            ));
        }
        let a = self.conj()?.move_axes(&[axis], &[-1])?;
        let b = other.move_axes(&[axis], &[-1])?;
        Self::einsum(b"...i,...i", &[a, b])
    }
}

/// An operand, or the result of some of them, with a label for each axis.
struct Term {
    array: Rc<Array>,
    labels: Vec<Label>,
}

impl Term {
    /// A view with the wanted axes. A label that the term lacks gets a length of 1, and one that it has twice gives a
    /// diagonal.
    fn view_as(&self, wanted: &[Label]) -> Result<Rc<Array>> {
        let mut shape = Shape::new();
        for label in wanted {
            shape.push(position_of(*label, &self.labels).map_or(1, |axis| self.array.shape[axis]));
        }
        shape::check("", &shape)?;
        let mut maps = Vec::new();
        for label in &self.labels {
            maps.push(position_of(*label, wanted).map_or(AxisMap::at(0), AxisMap::all));
        }
        self.array.viewed_through(ViewMap(maps), shape)
    }

    /// Keeps each of the `needed` labels once, and sums over the others.
    fn sum_unneeded(&self, needed: &[Label], dtype: Scalar) -> Result<Self> {
        let (kept, summed): (Vec<_>, Vec<_>) =
            distinct(&self.labels).into_iter().partition(|label| needed.contains(label));
        let mut array = self.view_as(&[&kept[..], &summed].concat())?;
        if !summed.is_empty() {
            let last_axes: Vec<i64> = (-(summed.len() as i64)..0).collect();
            array = array.sum(ReduceOptions { dtype: Some(dtype), ..ReduceOptions::along(&last_axes) })?;
        }
        Ok(Self { array, labels: kept })
    }

    /// Multiplies two terms, and sums over the labels that are not `needed`. Both terms have those.
    fn contract_with(&self, other: &Self, needed: &[Label], dtype: Scalar) -> Result<Self> {
        let labels = distinct(&[&self.labels[..], &other.labels].concat());
        let (mut kept, summed): (Vec<_>, Vec<_>) = labels.into_iter().partition(|label| needed.contains(label));
        // The labels that both terms keep are the matmul's batch, and go first.
        let is_shared = |label: &Label| self.labels.contains(label) && other.labels.contains(label);
        kept.sort_by_key(|label| !is_shared(label));
        let order = [&kept[..], &summed].concat();
        let a = self.view_as(&order)?;
        let b = other.view_as(&order)?;
        // This checks that the number of products is within the limit for an array's size.
        shape::broadcast(&a.shape, &b.shape)?;
        let array = if summed.is_empty() {
            a.astype(dtype)?.times(&b.astype(dtype)?)?
        } else {
            a.dot(&b, summed.len(), dtype, false)?.astype(dtype)?
        };
        Ok(Self { array, labels: kept })
    }
}

fn position_of(label: Label, labels: &[Label]) -> Option<usize> {
    labels.iter().position(|other| *other == label)
}

/// The length of each label's axes.
struct Lengths(BTreeMap<Label, usize>);

impl Lengths {
    /// Checks that the axes of each label agree. A length of 1 broadcasts, but not within one term.
    fn of(terms: &[Term]) -> Result<Self> {
        let mut lengths = BTreeMap::new();
        for term in terms {
            terms[0].array.check_same_context(&term.array)?;
            for (axis, &label) in term.labels.iter().enumerate() {
                let length = term.array.shape[axis];
                let known = *lengths.entry(label).or_insert(length);
                let broadcasts = known == length || known == 1 || length == 1;
                let earlier_axis = position_of(label, &term.labels[..axis]);
                let is_square = earlier_axis.is_none_or(|earlier| term.array.shape[earlier] == length);
                if !broadcasts || !is_square {
                    let name = if label.is_ascii_alphabetic() { char::from(label).to_string() } else { "...".into() };
                    return Err(Error::value(
                        "",
                        format!("the axes labelled {name} have the lengths {known} and {length}"),
                    ));
                }
                if length != 1 {
                    lengths.insert(label, length);
                }
            }
        }
        Ok(Self(lengths))
    }

    /// The product of the lengths of the labels that pass the test.
    fn size_where(&self, is_counted: impl Fn(&Label) -> bool) -> usize {
        let counted = self.0.iter().filter(|(label, _)| is_counted(label));
        counted.map(|(_, length)| *length).fold(1, usize::saturating_mul)
    }
}

/// Multiplies all terms, two at a time, and sums over the labels that the output lacks.
fn contract(mut terms: Vec<Term>, output: &[Label]) -> Result<Rc<Array>> {
    let lengths = Lengths::of(&terms)?;
    let summand_count = lengths.size_where(|label| !output.contains(label));
    let operand_types: Vec<Scalar> = terms.iter().map(|term| term.array.dtype).collect();
    let dtype = dtype::sum_of_products(&operand_types, summand_count);
    for term in &mut terms {
        let shape: Shape = term.labels.iter().map(|label| lengths.0[label]).collect();
        term.array = term.array.broadcast_to(&shape)?;
    }
    while terms.len() > 1 {
        let [first, second] = smallest_pair(&terms, output, &lengths);
        let a = terms[first].sum_unneeded(&needed_without(&terms, &[first], output), dtype)?;
        let b = terms[second].sum_unneeded(&needed_without(&terms, &[second], output), dtype)?;
        terms[first] = a.contract_with(&b, &needed_without(&terms, &[first, second], output), dtype)?;
        terms.remove(second);
    }
    terms[0].sum_unneeded(output, dtype)?.view_as(output)
}

/// The labels that the output has, or any term but the `excluded` ones.
fn needed_without(terms: &[Term], excluded: &[usize], output: &[Label]) -> Vec<Label> {
    let mut needed = output.to_vec();
    for (number, term) in terms.iter().enumerate() {
        if !excluded.contains(&number) {
            needed.extend(&term.labels);
        }
    }
    needed
}

/// The numbers of the two terms whose contraction has the smallest result, in rising order.
fn smallest_pair(terms: &[Term], output: &[Label], lengths: &Lengths) -> [usize; 2] {
    let mut best_pair = [0, 1];
    let mut best_size = usize::MAX;
    for second in 1..terms.len() {
        for first in 0..second {
            let needed = needed_without(terms, &[first, second], output);
            let is_in_pair =
                |label: &Label| terms[first].labels.contains(label) || terms[second].labels.contains(label);
            let size = lengths.size_where(|label| is_in_pair(label) && needed.contains(label));
            if size < best_size {
                best_pair = [first, second];
                best_size = size;
            }
        }
    }
    best_pair
}

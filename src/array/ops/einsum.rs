//! Sums of products over labelled axes. Each is a chain of matrix products on views.

use super::reduce::ReduceOptions;
use crate::array::ir::shape::{self, Shape, describe};
use crate::array::ir::{Array, AxisMap, MAX_DIMENSIONS, ViewMap, dtype};
use crate::cl::{Error, Result};
use crate::types::{Scalar, excerpt};
use std::collections::BTreeMap;
use std::rc::Rc;

const MAX_OPERANDS: usize = 32;

/// A letter's code, or for the axes of `...` their place counted from its end.
type Label = u8;

struct Term {
    array: Rc<Array>,
    labels: Vec<Label>,
}

impl Term {
    /// A view with these axes: a label that it lacks gets a length of 1, and one that it has twice gives a diagonal.
    fn arranged(&self, wanted: &[Label]) -> Result<Rc<Array>> {
        let length = |label| self.labels.iter().position(|own| own == label).map_or(1, |axis| self.array.shape[axis]);
        let pick = |label| wanted.iter().position(|other| other == label).map_or(AxisMap::at(0), AxisMap::all);
        let shape: Shape = wanted.iter().map(length).collect();
        shape::check("", &shape)?;
        self.array.moved(ViewMap(self.labels.iter().map(pick).collect()), shape)
    }

    /// With each label once, and summed over those that are not `needed`.
    fn simplified(&self, dtype: Scalar, needed: impl Fn(&Label) -> bool) -> Result<Self> {
        let (kept, summed): (Vec<_>, Vec<_>) = distinct(&self.labels).into_iter().partition(needed);
        let axes: Vec<_> = (kept.len()..kept.len() + summed.len()).map(|axis| axis as i64).collect();
        let array = self.arranged(&[&kept[..], &summed].concat())?;
        let how = ReduceOptions { axes: Some(&axes), dtype: Some(dtype), ..ReduceOptions::ALL_AXES };
        Ok(Self { array: if axes.is_empty() { array } else { array.sum(how)? }, labels: kept })
    }

    /// A label that is not `needed` is in both.
    fn contracted(&self, other: &Self, dtype: Scalar, needed: impl Fn(&Label) -> bool) -> Result<Self> {
        let is_shared = |label: &Label| self.labels.contains(label) && other.labels.contains(label);
        let (mut kept, summed): (Vec<_>, Vec<_>) =
            distinct(&[&self.labels[..], &other.labels].concat()).into_iter().partition(needed);
        kept.sort_by_key(|label| !is_shared(label));
        let all = [&kept[..], &summed].concat();
        let (a, b) = (self.arranged(&all)?, other.arranged(&all)?);
        shape::broadcast(&a.shape, &b.shape)?;
        let array = if summed.is_empty() {
            a.astype(dtype)?.times(&b.astype(dtype)?)?
        } else {
            a.dot(&b, summed.len(), dtype, false)?.astype(dtype)?
        };
        Ok(Self { array, labels: kept })
    }
}

fn distinct(labels: &[Label]) -> Vec<Label> {
    labels.iter().enumerate().filter(|(at, label)| !labels[..*at].contains(label)).map(|(_, label)| *label).collect()
}

/// `spare` gives the number of axes that `...` stands for, from the number of letters.
fn parse(text: &str, spare: impl FnOnce(usize) -> usize) -> Option<Vec<Label>> {
    let (before, after) = text.split_once("...").map_or((text, None), |(before, after)| (before, Some(after)));
    let letters = |text: &str| text.bytes().all(|byte| byte.is_ascii_alphabetic()).then(|| text.as_bytes().to_vec());
    let (before, rest) = (letters(before)?, letters(after.unwrap_or_default())?);
    let spare = if after.is_some() { spare(before.len() + rest.len()) } else { 0 };
    Some([before, (0..spare as u8).rev().collect(), rest].concat())
}

/// The operands' labels, and the result's.
fn parse_all(subscripts: &[u8], ranks: &[usize]) -> Result<(Vec<Vec<Label>>, Vec<Label>)> {
    let refuse = |rule: &str| Error::value("subscripts", format!("must {rule}, {} given", excerpt(subscripts)));
    let malformed = || refuse("be letters and \"...\" with commas between, and then perhaps \"->\" and the result's");
    let text =
        std::str::from_utf8(subscripts).ok().filter(|text| text.len() <= 1024).ok_or_else(malformed)?.replace(' ', "");
    let (inputs, output) = text.split_once("->").map_or((&text[..], None), |(inputs, output)| (inputs, Some(output)));
    if inputs.split(',').count() != ranks.len() {
        return Err(refuse(&format!("have one part for each array, of which there are {}", ranks.len())));
    }
    let mut all = Vec::new();
    for (number, (text, rank)) in inputs.split(',').zip(ranks).enumerate() {
        all.push(parse(text, |letters| rank.saturating_sub(letters)).ok_or_else(malformed)?);
        if all[number].len() != *rank {
            return Err(refuse(&format!("name the {rank} axes of array {number}")));
        }
    }
    let (mut used, is_spare) = (all.concat(), |label: &Label| usize::from(*label) < MAX_DIMENSIONS);
    used.sort();
    let spare = distinct(&used).into_iter().filter(is_spare).count();
    let once = used.chunk_by(|a, b| a == b).filter(|run| run.len() == 1 && !is_spare(&run[0])).map(|run| run[0]);
    let implied = || Some((0..spare as u8).rev().chain(once).collect());
    let output = output.map_or_else(implied, |text| parse(text, |_| spare)).ok_or_else(malformed)?;
    let keeps_spare = output.iter().copied().filter(is_spare).count() == spare;
    if distinct(&output) != output || !output.iter().all(|label| used.contains(label)) || !keeps_spare {
        return Err(refuse("give the result only the arrays' own labels, each once, and any \"...\""));
    }
    Ok((all, output))
}

fn contract(mut terms: Vec<Term>, output: &[Label]) -> Result<Rc<Array>> {
    let mut lengths = BTreeMap::new();
    for term in &terms {
        terms[0].array.check_same_context(&term.array)?;
        for (axis, (label, &length)) in term.labels.iter().zip(&term.array.shape).enumerate() {
            let known = lengths.entry(*label).or_insert(length);
            let twin = term.labels[..axis].iter().position(|other| other == label).map(|twin| term.array.shape[twin]);
            if *known != length && *known != 1 && length != 1 || twin.is_some_and(|twin| twin != length) {
                let name = if label.is_ascii_alphabetic() { char::from(*label).to_string() } else { "...".into() };
                return Err(Error::value(
                    "",
                    format!("the axes labelled {name} have the lengths {known} and {length}"),
                ));
            }
            *known = if length == 1 { *known } else { length };
        }
    }
    let summed = lengths.iter().filter(|(label, _)| !output.contains(label));
    let count = summed.map(|(_, length)| *length).fold(1, usize::saturating_mul);
    let dtypes: Vec<_> = terms.iter().map(|term| term.array.dtype).collect();
    let dtype = terms[0].array.session.supported(dtype::sum_of_products(&dtypes, count));
    for term in &mut terms {
        let shape: Shape = term.labels.iter().map(|label| lengths[label]).collect();
        term.array = term.array.broadcast_to(&shape)?;
    }
    while let [_, _, ..] = terms[..] {
        let is_needed = |label: &Label, pair: [usize; 2]| {
            output.contains(label)
                || terms.iter().enumerate().any(|(at, term)| !pair.contains(&at) && term.labels.contains(label))
        };
        // The pair with the smallest result goes first.
        let size = |pair: &[usize; 2]| {
            let labels = distinct(&pair.map(|at| &terms[at].labels[..]).concat());
            labels
                .iter()
                .filter(|label| is_needed(label, *pair))
                .map(|label| lengths[label])
                .fold(1, usize::saturating_mul)
        };
        let pairs = (1..terms.len()).flat_map(|second| (0..second).map(move |first| [first, second]));
        let pair @ [first, second] = pairs.min_by_key(size).expect("there are two");
        let [a, b] = pair.map(|at| terms[at].simplified(dtype, |label| is_needed(label, [at; 2])));
        terms[first] = a?.contracted(&b?, dtype, |label| is_needed(label, pair))?;
        terms.remove(second);
    }
    terms[0].simplified(dtype, |label| output.contains(label))?.arranged(output)
}

impl Array {
    pub fn einsum(subscripts: &[u8], arrays: &[Rc<Self>]) -> Result<Rc<Self>> {
        if !(1..=MAX_OPERANDS).contains(&arrays.len()) {
            return Err(Error::value(
                "arrays",
                format!("must hold 1 to {MAX_OPERANDS} arrays, {} given", arrays.len()),
            ));
        }
        let (labels, output) =
            parse_all(subscripts, &arrays.iter().map(|array| array.shape.len()).collect::<Vec<_>>())?;
        contract(arrays.iter().cloned().zip(labels).map(|(array, labels)| Term { array, labels }).collect(), &output)
    }

    /// Sums over pairs of axes, one of each array.
    pub fn tensordot(self: &Rc<Self>, other: &Rc<Self>, axes: [&[i64]; 2]) -> Result<Rc<Self>> {
        let (most, given) = (self.shape.len().min(other.shape.len()), axes[0].len());
        if given > most {
            return Err(Error::value("axes", format!("must name at most {most} axes of each array, {given} given")));
        }
        let (own, others) = (self.axes("axes", Some(axes[0]))?, other.axes("axes", Some(axes[1]))?);
        let lengths = |array: &Self, axes: &Shape| axes.iter().map(|axis| array.shape[*axis]).collect::<Shape>();
        if lengths(self, &own) != lengths(other, &others) {
            let (a, b) = (describe(&lengths(self, &own)), describe(&lengths(other, &others)));
            return Err(Error::value("axes", format!("must name axes of the same lengths, {a} and {b} given")));
        }
        let label = |axis: usize| {
            others.iter().position(|other| *other == axis).map_or(axis + MAX_DIMENSIONS, |at| own[at]) as u8
        };
        let (a, b): (Vec<_>, Vec<_>) =
            ((0..self.shape.len() as u8).collect(), (0..other.shape.len()).map(label).collect());
        let output: Vec<_> = a.iter().chain(&b).copied().filter(|label| !own.contains(&usize::from(*label))).collect();
        contract(vec![Term { array: self.clone(), labels: a }, Term { array: other.clone(), labels: b }], &output)
    }

    /// The dot products along an axis, with this array conjugated.
    pub fn vecdot(self: &Rc<Self>, other: &Rc<Self>, axis: i64) -> Result<Rc<Self>> {
        let (own, others) = (self.shape[self.axis(axis)?], other.shape[other.axis(axis)?]);
        if own != others {
            return Err(Error::value("", format!("vectors of the lengths {own} and {others} cannot be multiplied")));
        }
        Self::einsum(b"...i,...i", &[self.conj()?.move_axes(&[axis], &[-1])?, other.move_axes(&[axis], &[-1])?])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_implied_result_has_the_spare_axes_and_then_the_lone_letters_in_order() {
        let (inputs, output) = parse_all(b"b...j, ja", &[4, 2]).unwrap();
        assert_eq!((inputs, output), (vec![vec![b'b', 1, 0, b'j'], b"ja".to_vec()], vec![1, 0, b'a', b'b']));
        for text in ["ij->k", "ij->ii", "i", "i1", "ij,j", "...i->i", "i..j"] {
            assert!(parse_all(text.as_bytes(), &[2]).is_err(), "{text}");
        }
    }
}

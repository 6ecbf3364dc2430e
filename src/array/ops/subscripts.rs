//! Parsing the subscripts of `einsum()`, such as `ij,jk->ik`.

use crate::array::ir::MAX_DIMENSIONS;
use crate::cl::{Error, Result};
use crate::types::excerpt;

const MAX_LENGTH: usize = 1024;

/// The name of an axis: a letter's code, or for an axis of `...` its place counted from the end of those.
pub type Label = u8;

pub struct Subscripts {
    /// For each operand, the label of each axis.
    pub inputs: Vec<Vec<Label>>,
    pub output: Vec<Label>,
}

impl Subscripts {
    /// `ranks` has each operand's number of axes.
    pub fn parse(subscripts: &[u8], ranks: &[usize]) -> Result<Self> {
        let invalid = |rule: &str| Error::value("subscripts", format!("must {rule}, {} given", excerpt(subscripts)));
        let malformed =
            || invalid("be letters and \"...\" with commas between, and then perhaps \"->\" and the result's");
        let text = match std::str::from_utf8(subscripts) {
            Ok(text) if text.len() <= MAX_LENGTH => text.replace(' ', ""),
            _ => return Err(malformed()),
        };
        let (input_text, output_text) = match text.split_once("->") {
            Some((inputs, output)) => (inputs, Some(output)),
            None => (&text[..], None),
        };
        if input_text.split(',').count() != ranks.len() {
            return Err(invalid(&format!("have one part for each array, of which there are {}", ranks.len())));
        }

        let mut inputs = Vec::new();
        for (number, (text, &rank)) in input_text.split(',').zip(ranks).enumerate() {
            let letters = text.bytes().filter(u8::is_ascii_alphabetic).count();
            let labels = parse_labels(text, rank.saturating_sub(letters)).ok_or_else(malformed)?;
            if labels.len() != rank {
                return Err(invalid(&format!("name the {rank} axes of array {number}")));
            }
            inputs.push(labels);
        }

        let used = inputs.concat();
        let ellipsis_axes = count_ellipsis_axes(&distinct(&used));
        let output = match output_text {
            Some(text) => parse_labels(text, ellipsis_axes).ok_or_else(malformed)?,
            None => implied_output(&used, ellipsis_axes),
        };
        let has_only_used = output.iter().all(|label| used.contains(label));
        if distinct(&output) != output || !has_only_used || count_ellipsis_axes(&output) != ellipsis_axes {
            return Err(invalid("give the result only the arrays' own labels, each once, and any \"...\""));
        }
        Ok(Self { inputs, output })
    }
}

/// Each label once, in the order in which they first occur.
pub fn distinct(labels: &[Label]) -> Vec<Label> {
    let mut found = Vec::new();
    for label in labels {
        if !found.contains(label) {
            found.push(*label);
        }
    }
    found
}

/// The labels of one operand or of the result. A `...` there stands for `ellipsis_axes` axes.
fn parse_labels(text: &str, ellipsis_axes: usize) -> Option<Vec<Label>> {
    let Some((before, after)) = text.split_once("...") else { return parse_letters(text) };
    Some([parse_letters(before)?, ellipsis_labels(ellipsis_axes), parse_letters(after)?].concat())
}

fn parse_letters(text: &str) -> Option<Vec<Label>> {
    let are_letters = text.bytes().all(|byte| byte.is_ascii_alphabetic());
    are_letters.then(|| text.as_bytes().to_vec())
}

fn ellipsis_labels(count: usize) -> Vec<Label> {
    (0..count as Label).rev().collect()
}

fn is_in_ellipsis(label: Label) -> bool {
    usize::from(label) < MAX_DIMENSIONS
}

fn count_ellipsis_axes(labels: &[Label]) -> usize {
    labels.iter().filter(|label| is_in_ellipsis(**label)).count()
}

/// Without `->`, the result has the axes of `...`, and then the letters that occur once, in the order of their codes.
fn implied_output(used: &[Label], ellipsis_axes: usize) -> Vec<Label> {
    let mut sorted = used.to_vec();
    sorted.sort();
    let mut output = ellipsis_labels(ellipsis_axes);
    for run in sorted.chunk_by(|a, b| a == b) {
        if let [label] = *run
            && !is_in_ellipsis(label)
        {
            output.push(label);
        }
    }
    output
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_implied_result_has_the_spare_axes_and_then_the_lone_letters_in_order() {
        let Subscripts { inputs, output } = Subscripts::parse(b"b...j, ja", &[4, 2]).unwrap();
        assert_eq!((inputs, output), (vec![vec![b'b', 1, 0, b'j'], b"ja".to_vec()], vec![1, 0, b'a', b'b']));
        for text in ["ij->k", "ij->ii", "i", "i1", "ij,j", "...i->i", "i..j"] {
            assert!(Subscripts::parse(text.as_bytes(), &[2]).is_err(), "{text}");
        }
    }
}

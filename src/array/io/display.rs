//! An array as text, laid out as NumPy prints it.

use crate::array::ir::{Array, dtype};
use crate::cl::Result;
use crate::types::{Number, Scalar};
use std::rc::Rc;

/// An array with more elements than this shows only the ends of each axis.
const THRESHOLD: usize = 1000;
const EDGE_ITEMS: usize = 3;

impl Array {
    pub fn to_text(self: &Rc<Self>) -> Result<String> {
        if self.size() == 0 {
            return Ok("[]".into());
        }
        let mut shown = self.clone();
        if shown.size() > THRESHOLD {
            shown = shown.ends_of_each_axis(EDGE_ITEMS)?;
        }
        // With many axes even their ends are too many, so fewer are shown.
        if shown.size() > 10 * THRESHOLD {
            shown = shown.ends_of_each_axis(1)?;
        }
        let is_cut: Vec<bool> = shown.shape.iter().zip(&self.shape).map(|(shown, whole)| shown < whole).collect();

        let mut cells = align(&shown.part(0)?.format_each()?);
        if dtype::is_complex(self.dtype) {
            let mut imaginary = shown.part(1)?.format_each()?;
            for text in &mut imaginary {
                let sign = if text.starts_with('-') { "" } else { "+" };
                *text = format!("{sign}{text}j");
            }
            for (cell, imaginary) in cells.iter_mut().zip(align(&imaginary)) {
                *cell += &imaginary;
            }
        }
        Ok(nest(&cells, &shown.shape, &is_cut, 1))
    }

    /// Keeps only the first and the last `count` positions of each axis.
    fn ends_of_each_axis(self: &Rc<Self>, count: usize) -> Result<Rc<Self>> {
        let ends: Vec<i64> = (0..count as i64).chain(-(count as i64)..0).collect();
        let mut shown = self.clone();
        for (axis, &length) in self.shape.iter().enumerate() {
            if length > ends.len() {
                let positions = self.upload(Scalar::Long, &[ends.len()], bytemuck::cast_slice(&ends))?;
                shown = shown.take(&positions, Some(axis as i64))?;
            }
        }
        Ok(shown)
    }

    /// Reads the real values, and gives the text of each.
    fn format_each(&self) -> Result<Vec<String>> {
        Ok(self.numbers()?.into_iter().map(|number| format_number(number, self.dtype)).collect())
    }
}

fn format_number(number: Number, dtype: Scalar) -> String {
    match number {
        Number::Int(bits) if dtype == Scalar::ULong => (bits as u64).to_string(),
        Number::Float(float) if float.is_finite() => {
            let mut text = format!("{:?}", with_fewest_digits(float, dtype));
            // NumPy writes a whole number as `2.`.
            if text.ends_with(".0") {
                text.pop();
            }
            text
        }
        _ => number.to_string().to_lowercase(),
    }
}

/// The number with the fewest decimal digits that still means this value in its own type.
fn with_fewest_digits(float: f64, dtype: Scalar) -> f64 {
    let bits_of = |value| dtype::constant_bits(dtype, Number::Float(value));
    for decimals in 0..17 {
        if let Ok(candidate) = format!("{float:.decimals$e}").parse()
            && bits_of(candidate) == bits_of(float)
        {
            return candidate;
        }
    }
    float
}

/// Pads every cell to one width, with the decimal points in line.
fn align(cells: &[String]) -> Vec<String> {
    let halves: Vec<(&str, &str)> =
        cells.iter().map(|cell| cell.split_at(cell.find('.').unwrap_or(cell.len()))).collect();
    let whole_width = halves.iter().map(|(whole, _)| whole.len()).max().unwrap_or(0);
    let fraction_width = halves.iter().map(|(_, fraction)| fraction.len()).max().unwrap_or(0);
    halves.iter().map(|(whole, fraction)| format!("{whole:>whole_width$}{fraction:<fraction_width$}")).collect()
}

/// Puts the cells into nested brackets. `is_cut` tells which axes lack their middle, and `depth` counts the brackets
/// that are open, this one included.
fn nest(cells: &[String], shape: &[usize], is_cut: &[bool], depth: usize) -> String {
    let [length, inner_shape @ ..] = shape else { return cells[0].clone() };
    let mut parts = Vec::new();
    for part in cells.chunks(cells.len() / length) {
        parts.push(nest(part, inner_shape, &is_cut[1..], depth + 1));
    }
    if is_cut[0] {
        parts.insert(length / 2, "...".into());
    }
    let separator =
        if inner_shape.is_empty() { " ".into() } else { "\n".repeat(inner_shape.len()) + &" ".repeat(depth) };
    format!("[{}]", parts.join(&separator))
}

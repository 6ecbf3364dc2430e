//! An array as text, laid out as NumPy prints it.

use crate::array::ir::{Array, dtype};
use crate::array::ops::CreateOptions;
use crate::cl::Result;
use crate::types::{Number, Scalar};
use std::rc::Rc;

/// A larger array shows only the ends of each axis.
const THRESHOLD: usize = 1000;
const EDGE: usize = 3;

impl Array {
    pub fn to_text(self: &Rc<Self>) -> Result<String> {
        if self.size() == 0 {
            return Ok("[]".into());
        }
        let (mut shown, mut cut) = (self.clone(), vec![false; self.shape.len()]);
        // With many axes even their ends are too many, so fewer are shown.
        for edge in [EDGE, 1] {
            let too_large = shown.size() > if edge == EDGE { THRESHOLD } else { 10 * THRESHOLD };
            for axis in (0..cut.len()).filter(|_| too_large) {
                if shown.shape[axis] > 2 * edge {
                    let ends: Vec<_> = (0..edge as i64).chain(-(edge as i64)..0).collect();
                    let creation = CreateOptions { session: self.session.clone(), dtype: Some(Scalar::Long) };
                    shown = shown
                        .take(&creation.of_bytes(&[ends.len()], bytemuck::cast_slice(&ends))?, Some(axis as i64))?;
                    cut[axis] = true;
                }
            }
        }
        let spelled = |part: usize| {
            let part = shown.part(part)?;
            Ok::<Vec<_>, crate::cl::Error>(
                part.numbers()?.into_iter().map(|number| spell(part.dtype, number)).collect(),
            )
        };
        let mut cells = align(spelled(0)?);
        if dtype::is_complex(self.dtype) {
            let signed = |text: String| format!("{}{text}j", if text.starts_with('-') { "" } else { "+" });
            cells.iter_mut().zip(align(spelled(1)?.into_iter().map(signed).collect())).for_each(|(re, im)| *re += &im);
        }
        Ok(nest(&cells, &shown.shape, &cut, 1))
    }
}

fn spell(dtype: Scalar, number: Number) -> String {
    match number {
        Number::Int(bits) if dtype == Scalar::ULong => (bits as u64).to_string(),
        Number::Float(float) if float.is_finite() => {
            // The fewest digits that still mean this value in its own type.
            let own = |value| dtype::constant_bits(dtype, Number::Float(value));
            let mut candidates = (0..17).filter_map(|digits| format!("{float:.digits$e}").parse::<f64>().ok());
            let short = candidates.clone().find(|short| own(*short) == own(float)).or(candidates.next_back());
            let text = format!("{:?}", short.unwrap_or(float));
            text.strip_suffix(".0").map_or(text.clone(), |whole| format!("{whole}."))
        }
        _ => number.to_string().to_lowercase(),
    }
}

/// Pads every cell to one width, with the decimal points in line.
fn align(cells: Vec<String>) -> Vec<String> {
    let split = |cell: &String| cell.find('.').unwrap_or(cell.len());
    let before = cells.iter().map(split).max().unwrap_or(0);
    let after = cells.iter().map(|cell| cell.len() - split(cell)).max().unwrap_or(0);
    cells.iter().map(|cell| format!("{:>before$}{:<after$}", &cell[..split(cell)], &cell[split(cell)..])).collect()
}

fn nest(cells: &[String], shape: &[usize], cut: &[bool], depth: usize) -> String {
    let [length, inner @ ..] = shape else { return cells[0].clone() };
    let mut parts: Vec<_> =
        cells.chunks(cells.len() / length).map(|part| nest(part, inner, &cut[1..], depth + 1)).collect();
    if cut[0] {
        parts.insert(length / 2, "...".into());
    }
    let gap = if inner.is_empty() { " ".into() } else { "\n".repeat(inner.len()) + &" ".repeat(depth) };
    format!("[{}]", parts.join(&gap))
}

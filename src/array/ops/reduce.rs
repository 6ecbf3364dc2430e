//! Folding an expression along one axis or all, in the kernel that computes it.
//!
//! No work-item adds up more than a few dozen partial results in a row; longer folds take further passes. That
//! keeps a float sum's error near that of pairwise summation.

use super::units_per_item;
use crate::array::Array;
use crate::array::dtype::{self, is_float};
use crate::array::formula::Formula;
use crate::array::launch::{Arguments, GROUP, Style, define};
use crate::cl::Result;
use crate::types::Scalar;
use std::rc::Rc;

#[derive(Clone, Copy, PartialEq, Hash)]
pub(super) enum Fold {
    Sum,
    Product,
    Min,
    Max,
}

impl Fold {
    fn source(self, formula: &Formula, kernel: &str) -> String {
        let dtype = dtype::computed_as(formula.dtype());
        let limit = |end| format!("{}_{end}", dtype.name().to_uppercase().replace("SHORT", "SHRT"));
        let (combine, identity) = match self {
            Self::Sum => ("((a) + (b))", "0".into()),
            Self::Product => ("((a) * (b))", "1".into()),
            Self::Min if is_float(dtype) => ("((a) < (b) || (a) != (a) ? (a) : (b))", "INFINITY".into()),
            Self::Max if is_float(dtype) => ("((a) > (b) || (a) != (a) ? (a) : (b))", "-INFINITY".into()),
            Self::Min => ("min(a, b)", limit("MAX")),
            Self::Max => ("max(a, b)", if dtype::is_signed(dtype) { limit("MIN") } else { "0".into() }),
        };
        let (identity, mask) = (format!("(TYPE){identity}"), dtype::signed(dtype.size()).name());
        formula.source() + &define(&[("COMBINE(a, b)", combine), ("IDENTITY", &identity), ("MASK", mask)]) + kernel
    }
}

impl Array {
    /// The results in C order, in some shape. The array is not empty, and is no half; for a sum or a product
    /// it is a float or a `ulong`.
    pub(super) fn fold(&self, fold: Fold, axis: Option<usize>) -> Result<Rc<Self>> {
        let mut formula = Formula::new(self, &self.shape, None);
        let Some(axis) = axis.filter(|axis| self.shape[*axis] < self.size()) else {
            formula.merge_loops();
            let partial = self.fold_rows(fold, formula, None)?;
            return if partial.size() > 1 { partial.fold(fold, None) } else { Ok(partial) };
        };
        let along_memory = formula.runs_along(axis);
        let folded = formula.remove(axis);
        formula.merge_loops();
        formula.insert(formula.loops.len() - usize::from(!along_memory), folded);
        let partial =
            if along_memory { self.fold_rows(fold, formula, None)? } else { self.fold_columns(fold, formula)? };
        if partial.shape[1] > 1 { partial.fold(fold, Some(1)) } else { Ok(partial) }
    }

    /// Folds each `segment` of the innermost loop, giving `[rows, segments]`.
    pub(super) fn fold_rows(&self, fold: Fold, mut formula: Formula, segment: Option<usize>) -> Result<Rc<Self>> {
        formula.settle(true);
        let (style, length) = (formula.style, formula.inner_length());
        let rows: usize = formula.outer_loops().iter().product();
        let segment = segment.unwrap_or(formula.width * style.pick(GROUP * 32, 128));
        let segments = length.div_ceil(segment);
        // Work-items that share a segment: enough to read whole cache lines, few enough that each has work.
        let vectors_each = if rows * segments < 64 { 1 } else { 8 };
        let shift = style.pick((length.min(segment) / formula.width / vectors_each).clamp(1, GROUP).ilog2(), 0);
        let per_item = units_per_item(style, length.min(segment));
        let (partial, out) = Self::allocate(&self.session, self.dtype, &[rows, segments])?;
        let mut arguments = Arguments::new(formula.wide);
        formula.pass(arguments.memory(&out).indexes([
            rows * segments,
            per_item,
            segments,
            segment,
            length,
            shift as usize,
        ]));
        let source = || fold.source(&formula, include_str!("reduce_rows.cl"));
        arguments.run(
            &self.session,
            "reduce_rows",
            (fold, &formula),
            source,
            (rows * segments).div_ceil(per_item) << shift,
        )?;
        Ok(partial)
    }

    /// Folds parts of the loop before the last, giving `[rows, parts, columns]`.
    fn fold_columns(&self, fold: Fold, mut formula: Formula) -> Result<Rc<Self>> {
        const PART: usize = 128;
        formula.has_mid = true;
        let (columns, depth) = (formula.inner_length(), formula.loops[formula.loops.len() - 2]);
        formula.settle(formula.style == Style::Cpu || columns.is_multiple_of(formula.style.vector_width()));
        let rows: usize = formula.outer_loops().iter().product();
        let (style, strip) = (formula.style, formula.width * formula.style.pick(1, 64));
        let (parts, strips) = (depth.div_ceil(PART), columns.div_ceil(strip));
        let (units, per_item) =
            (rows * parts * strips, units_per_item(style, depth.min(PART) * columns.clamp(16, strip.max(16))));
        let (partial, out) = Self::allocate(&self.session, self.dtype, &[rows, parts, columns])?;
        let mut arguments = Arguments::new(formula.wide);
        formula.pass(arguments.memory(&out).indexes([units, per_item, parts, strips, depth, columns]));
        let source = || {
            format!("#define PART {PART}\n#define STRIP {strip}\n")
                + &fold.source(&formula, include_str!("reduce_columns.cl"))
        };
        arguments.run(&self.session, "reduce_columns", (fold, &formula), source, units.div_ceil(per_item))?;
        Ok(partial)
    }

    /// The type to add or multiply in. Unsigned sums wrap where signed ones would be undefined.
    pub(super) fn accumulator(&self) -> Scalar {
        if is_float(self.dtype) { dtype::computed_as(self.dtype) } else { Scalar::ULong }
    }
}

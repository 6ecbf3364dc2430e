//! Stable sorting, and the largest few. Values become unsigned keys in the same order, and only positions come out.

use crate::array::launch::{Arguments, GROUP, Style};
use crate::array::op::Op;
use crate::array::{Array, Index, Unary, dtype, shape};
use crate::cl::{Error, Result};
use crate::types::Number;
use crate::types::Scalar::*;
use smallvec::smallvec;
use std::rc::Rc;

const DIGITS: usize = 256;

impl Array {
    pub fn argsort(self: &Rc<Self>, axis: i64, descending: bool) -> Result<Rc<Self>> {
        let [positions] = self.by_rows(self.sorted_axis(axis)?, |rows| Ok([rows.order(descending)?]))?;
        Ok(positions)
    }

    pub fn sort(self: &Rc<Self>, axis: i64, descending: bool) -> Result<Rc<Self>> {
        let [values] = self.by_rows(self.sorted_axis(axis)?, |rows| Ok([rows.picked(&*rows.order(descending)?)?]))?;
        Ok(values)
    }

    /// The `k` largest values, largest first, and their positions. NaN counts as the largest.
    pub fn topk(self: &Rc<Self>, k: usize, axis: i64) -> Result<[Rc<Self>; 2]> {
        /// Above this, sorting everything is about as quick.
        const MOST_SELECTED: usize = 32;
        let axis = self.sorted_axis(axis)?;
        if k > self.shape[axis] {
            return Err(Error::value("k", format!("must be between 0 and {}, {k} given", self.shape[axis])));
        }
        self.by_rows(axis, |rows| {
            let selects =
                (1..=MOST_SELECTED).contains(&k) && rows.dtype.size() <= 4 && rows.size() > 0 && rows.shape[1] > DIGITS;
            let positions =
                if selects { rows.select_largest(k)? } else { rows.order(true)?.index(&Index::range(1, 0..k))? };
            Ok([rows.picked(&positions)?, positions])
        })
    }

    fn sorted_axis(&self, axis: i64) -> Result<usize> {
        let axis = shape::axis("axis", axis, self.shape.len())?;
        if self.shape[axis] > i32::MAX as usize {
            return Err(Error::value(
                "axis",
                format!("must be at most {} long, but is {}", i32::MAX, self.shape[axis]),
            ));
        }
        Ok(axis)
    }

    /// Each row's values at that row's `positions`.
    fn picked(self: &Rc<Self>, positions: &Self) -> Result<Rc<Self>> {
        self.with_axis(2)?.gather(positions, positions.shape[1], true)?.reshaped(&positions.shape)
    }

    fn keys(self: &Rc<Self>, descending: bool) -> Result<Rc<Self>> {
        let bits = dtype::unsigned(self.dtype.size());
        let keys = match self.dtype {
            Half | Float => Self::apply(Op::Helper("float_key"), UInt, &[self])?,
            Double => Self::apply(Op::Helper("double_key"), ULong, &[self])?,
            signed if dtype::is_signed(signed) => {
                self.astype(bits)?.step_by(Op::Infix("^"), Number::Int(1 << (8 * bits.size() - 1)))?
            }
            _ => self.astype(bits)?,
        };
        if descending { keys.unary(Unary::Invert) } else { Ok(keys) }
    }

    /// The positions that sort each row.
    fn order(self: &Rc<Self>, descending: bool) -> Result<Rc<Self>> {
        let (style, session, [rows, length]) =
            (Style::of(&self.session), &self.session, [self.shape[0], self.shape[1]]);
        let (positions, out) = Self::allocate(session, Long, &self.shape)?;
        if self.size() == 0 {
            return Ok(positions);
        }
        let keys = self.keys(descending)?;
        let tile = style.pick(GROUP * if keys.dtype == ULong { 8 } else { 16 }, 16 << 10);
        let files = [include_str!("group_scan.cl"), include_str!("sort.cl")];
        let defines = [("KEY", keys.dtype.name()), ("TILE", &tile.to_string())];
        let mut from = keys.dense()?;
        if length <= style.pick(1024, 128) {
            let per_item = super::units_per_item(style, length);
            let mut arguments = Arguments::counting(self.size());
            arguments.memory(&out).memory(&from).indexes([self.size(), per_item, length]);
            return arguments
                .run_template(session, "rank_each", &files, &defines, self.size().div_ceil(per_item))
                .map(|()| positions);
        }
        let tiles = length.div_ceil(tile);
        let (items, passes) = (rows * tiles * style.pick(GROUP, 1), keys.dtype.size());
        let reach = self.size().max(rows * DIGITS * tiles);
        let mut origins = from.clone();
        for pass in 0..passes {
            let (counts, counted) = Self::allocate(session, UInt, &[rows, DIGITS * tiles])?;
            let layout = [length, tiles, pass];
            Arguments::counting(reach).memory(&counted).memory(&from).indexes(layout).run_template(
                session,
                "count_digits",
                &files,
                &defines,
                items,
            )?;
            let ends = counts.scan_rows()?.dense()?;
            // The last pass writes only the result.
            let is_last = pass + 1 == passes;
            let scratch = |bytes| if is_last { Ok(out.clone()) } else { session.allocate(bytes) };
            let (to, moved) = (scratch(keys.byte_size())?, scratch(self.size() * 4)?);
            Arguments::counting(reach)
                .memory(&to)
                .memory(&moved)
                .memory(&from)
                .memory(&origins)
                .memory(&counted)
                .memory(&ends)
                .indexes(layout)
                .run_template(session, "scatter", &files, &defines, items)?;
            (from, origins) = (to, moved);
        }
        Ok(positions)
    }

    /// Each tile keeps its best `k` until one tile is left. A key and its position share one `ulong`, so the
    /// smallest is the largest value, and of equal values the first.
    fn select_largest(self: &Rc<Self>, k: usize) -> Result<Rc<Self>> {
        let (style, session, rows) = (Style::of(&self.session), &self.session, self.shape[0]);
        let tile = style.pick(GROUP * 16, 1024);
        let keys = self.keys(true)?.astype(ULong)?.step_by(Op::Infix("<<"), Number::Int(32))?;
        let mut best =
            keys.step(Op::Infix("|"), &Self::offsets(session, &self.shape, smallvec![0, 1]).astype(ULong)?)?;
        loop {
            let (length, from) = (best.shape[1], best.dense()?);
            let tiles = length.div_ceil(tile);
            let (kept, out) = Self::allocate(session, ULong, &[rows, tiles * k])?;
            let mut arguments = Arguments::counting(best.size());
            arguments.memory(&out).memory(&from).indexes([length, tiles, k]);
            let (file, items) = (include_str!("select.cl"), rows * tiles * style.pick(GROUP, 1));
            arguments.run_template(session, "select_least", &[file], &[("TILE", &tile.to_string())], items)?;
            if tiles == 1 {
                return kept.astype(UInt)?.astype(Long);
            }
            best = kept;
        }
    }
}

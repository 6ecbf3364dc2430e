//! Stable sorting: a bitonic network for rows that fit in fast memory, and a radix sort for longer ones.

use crate::array::engine::{Arguments, GROUP, target_of};
use crate::array::graph::{Array, dtype, shape};
use crate::cl::{Error, Result};
use crate::runtime::Storage;
use crate::types::Scalar::{self, *};
use std::rc::Rc;

const DIGITS: usize = 256;

#[derive(Clone, Copy)]
struct Wanted {
    is_descending: bool,
    /// Or else the values.
    positions: bool,
    /// How many results of each row.
    keep: usize,
}

impl Array {
    pub fn argsort(self: &Rc<Self>, axis: i64, descending: bool) -> Result<Rc<Self>> {
        let [positions] = self.by_rows(self.sorted_axis(axis)?, |rows| Ok([rows.order(descending, rows.shape[1])?]))?;
        Ok(positions)
    }

    pub fn sort(self: &Rc<Self>, axis: i64, is_descending: bool) -> Result<Rc<Self>> {
        let sorted =
            |rows: Rc<Self>| Ok([rows.sort_rows(Wanted { is_descending, positions: false, keep: rows.shape[1] })?]);
        let [values] = self.by_rows(self.sorted_axis(axis)?, sorted)?;
        Ok(values)
    }

    pub(super) fn sorted_axis(&self, axis: i64) -> Result<usize> {
        let axis = shape::axis("axis", axis, self.shape.len())?;
        if self.shape[axis] > i32::MAX as usize {
            return Err(Error::value(
                "axis",
                format!("must be at most {} long, but is {}", i32::MAX, self.shape[axis]),
            ));
        }
        Ok(axis)
    }

    /// The first `keep` of the positions that sort each row of a matrix.
    pub(super) fn order(self: &Rc<Self>, is_descending: bool, keep: usize) -> Result<Rc<Self>> {
        Ok(self.sort_rows(Wanted { is_descending, positions: true, keep })?.within(Some([0, self.shape[1] as i64 - 1])))
    }

    fn sort_rows(self: &Rc<Self>, wanted: Wanted) -> Result<Rc<Self>> {
        let (session, [rows, length]) = (&self.session, [self.shape[0], self.shape[1]]);
        let dtype = if wanted.positions { Long } else { self.dtype };
        if rows == 0 || wanted.keep == 0 {
            return Self::allocate(session, dtype, &[rows, wanted.keep]).map(|(empty, _)| empty);
        }
        let values = self.dense()?;
        Self::adapting(session, || {
            let is_short = length <= self.network_size();
            let (sorted, out) = Self::allocate(session, dtype, &[rows, if is_short { wanted.keep } else { length }])?;
            if is_short { self.by_network(&values, &out, wanted) } else { self.by_radix(&values, &out, wanted) }?;
            sorted.sliced(1, 0..wanted.keep)
        })
    }

    /// What keys.cl needs.
    fn key_defines(&self, key: Scalar, wanted: Wanted) -> Vec<(&'static str, &'static str)> {
        let kind = match self.dtype {
            Half => ("INFINITE", "0x7C00"),
            Float => ("INFINITE", "0x7F800000"),
            Double => ("INFINITE", "0x7FF0000000000000"),
            other => ("IS_SIGNED", if dtype::is_signed(other) { "1" } else { "0" }),
        };
        let positions = ("POSITIONS", if wanted.positions { "1" } else { "0" });
        vec![("BITS", dtype::unsigned(self.dtype.size()).name()), ("KEY", key.name()), kind, positions]
    }

    /// The most keys in the network at once.
    fn network_size(&self) -> usize {
        let target = target_of(&self.session);
        let fitting = target.local_memory * 32 / 33 / (self.dtype.size().max(4) + 2);
        match (target.is_gpu, target.has_vectors) {
            (true, _) => 1 << fitting.clamp(4, 4096).ilog2(),
            (false, true) => 2048,
            (false, false) => 1024,
        }
    }

    fn by_network(&self, values: &Storage, out: &Storage, wanted: Wanted) -> Result<()> {
        let (target, [rows, length], tile) =
            (target_of(&self.session), [self.shape[0], self.shape[1]], self.network_size());
        let (padded, lanes) = (length.next_power_of_two().max(4), if target.has_vectors { 8 } else { 1 });
        let per_group = match target.is_gpu {
            true => (tile.min(4 * target.group) / padded).max(1),
            false => lanes * (1024 / padded).max(1),
        };
        let (tile, lane_count) = (tile.to_string(), lanes.to_string());
        let mut defines: Vec<(&str, &str)> = self.key_defines(dtype::unsigned(self.dtype.size().max(4)), wanted);
        defines.extend([
            ("TILE", &*tile),
            ("LANES", &lane_count),
            ("SUFFIX", if lanes > 1 { &lane_count } else { "" }),
        ]);
        let numbers = [rows, per_group, length, padded.ilog2() as usize, wanted.keep, wanted.is_descending.into()];
        let files = [include_str!("keys.cl"), include_str!("bitonic.cl")];
        let mut arguments = Arguments::counting(self.size());
        arguments.memory(out).memory(values).indexes(numbers).in_groups_of_any_size();
        arguments.run(self, "sort_rows", &files, &defines, rows.div_ceil(per_group) * target.group)
    }

    fn by_radix(&self, values: &Rc<Storage>, out: &Rc<Storage>, wanted: Wanted) -> Result<()> {
        let (target, session, [rows, length]) =
            (target_of(&self.session), &self.session, [self.shape[0], self.shape[1]]);
        let passes = self.dtype.size();
        let tile = target.pick(GROUP * if passes == 8 { 8 } else { 16 }, 16 << 10);
        let files = [include_str!("group_scan.cl"), include_str!("keys.cl"), include_str!("radix.cl")];
        let (tiles, tile) = (length.div_ceil(tile), tile.to_string());
        let mut defines: Vec<(&str, &str)> = self.key_defines(dtype::unsigned(passes), wanted);
        defines.push(("TILE", &tile));
        let (items, reach) = (rows * tiles * target.pick(GROUP, 1), self.size().max(rows * DIGITS * tiles));
        let (mut from, mut origins) = (values.clone(), values.clone());
        for pass in 0..passes {
            let (counts, counted) = Self::allocate(session, UInt, &[rows, DIGITS * tiles])?;
            let layout = [length, tiles, pass, wanted.is_descending.into()];
            Arguments::counting(reach).memory(&counted).memory(&from).indexes(layout).run(
                self,
                "count_digits",
                &files,
                &defines,
                items,
            )?;
            let ends = counts.scan(1, UInt)?.dense()?;
            // The last pass writes only the result.
            let scratch =
                |bytes| if pass + 1 == passes || bytes == 0 { Ok(out.clone()) } else { session.allocate(bytes) };
            let (to, moved) =
                (scratch(self.byte_size())?, scratch(if wanted.positions { self.size() * 4 } else { 0 })?);
            let mut arguments = Arguments::counting(reach);
            [&to, &moved, &from, &origins, &counted, &ends]
                .into_iter()
                .fold(&mut arguments, |all, storage| all.memory(storage));
            arguments.indexes(layout).run(self, "scatter", &files, &defines, items)?;
            drop(arguments);
            (from, origins) = (to, moved);
        }
        Ok(())
    }
}

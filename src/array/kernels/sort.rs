//! Stable sorting: a bitonic network for rows that fit in fast memory, and a radix sort for longer ones.

use crate::array::backend::opencl::{Arguments, GROUP, target_of};
use crate::array::ir::{Array, dtype, shape};
use crate::cl::{Error, Result};
use crate::runtime::Storage;
use crate::types::Number;
use crate::types::Scalar::{self, *};
use std::rc::Rc;

const DIGITS: usize = 256;

#[derive(Clone, Copy)]
pub(super) struct SortOptions<'a> {
    pub is_descending: bool,
    pub values: bool,
    pub positions: bool,
    /// How many results of each row.
    pub keep: usize,
    /// Only these chunks of each row, of that size, and the row's last few that fill none. They must fit the network.
    pub among: Option<(&'a Rc<Array>, usize)>,
}

impl Array {
    pub fn argsort(self: &Rc<Self>, axis: i64, is_descending: bool) -> Result<Rc<Self>> {
        self.sort_whole(axis, is_descending, true)
    }

    pub fn sort(self: &Rc<Self>, axis: i64, is_descending: bool) -> Result<Rc<Self>> {
        self.sort_whole(axis, is_descending, false)
    }

    fn sort_whole(self: &Rc<Self>, axis: i64, is_descending: bool, positions: bool) -> Result<Rc<Self>> {
        if let Some([re, im]) = self.parts() {
            // By the real parts, and equal ones by the imaginary parts.
            let (along, first) = (self.axis(axis)?, im.argsort(axis, is_descending)?);
            let order = first.picked(along, &re.picked(along, &first)?.argsort(axis, is_descending)?)?;
            return if positions { Ok(order) } else { self.picked(along, &order) };
        }
        let [sorted] = self.by_rows(self.sorted_axis(axis)?, |rows| {
            let wanted = SortOptions { is_descending, values: !positions, positions, keep: rows.shape[1], among: None };
            let [values, order] = Self::with_retry(&self.session, || rows.sort_rows(wanted))?;
            Ok([if positions { order } else { values }])
        })?;
        Ok(sorted)
    }

    pub(super) fn sorted_axis(&self, axis: i64) -> Result<usize> {
        let axis = shape::axis("axis", axis, self.shape.len())?;
        if dtype::is_complex(self.dtype) {
            return Err(dtype::unsupported("topk()", self.dtype, "; use abs()"));
        }
        if self.shape[axis] > i32::MAX as usize {
            return Err(Error::value(
                "axis",
                format!("must be at most {} long, but is {}", i32::MAX, self.shape[axis]),
            ));
        }
        Ok(axis)
    }

    /// A matrix's sorted rows and their positions. What is not wanted is empty.
    pub(super) fn sort_rows(self: &Rc<Self>, wanted: SortOptions) -> Result<[Rc<Self>; 2]> {
        let (session, [rows, length]) = (&self.session, [self.shape[0], self.shape[1]]);
        let result = |is_wanted: bool, dtype, length| match is_wanted {
            true => Self::allocate(session, dtype, &[rows, length]).map(|(array, storage)| (array, Some(storage))),
            false => Self::constant(session, dtype, &[0], Number::Int(0)).map(|array| (array, None)),
        };
        let (source, bounds) = (self.dense()?, Some([0, length as i64 - 1]));
        if rows * wanted.keep == 0 || wanted.among.is_some() || length <= self.network_size() {
            let ((values, a), (positions, b)) =
                (result(wanted.values, self.dtype, wanted.keep)?, result(wanted.positions, Long, wanted.keep)?);
            if rows * wanted.keep > 0 {
                let outputs =
                    [a.as_ref().or(b.as_ref()), b.as_ref().or(a.as_ref())].map(|out| &**out.expect("one is wanted"));
                self.by_network(&source, outputs, wanted)?;
            }
            return Ok([values, positions.within(bounds)]);
        }
        let (sorted, out) = Self::allocate(session, if wanted.positions { Long } else { self.dtype }, &self.shape)?;
        self.by_radix(&source, &out, wanted)?;
        let (sorted, (none, _)) = (sorted.sliced(1, 0..wanted.keep)?, result(false, Long, 0)?);
        Ok(match wanted {
            SortOptions { positions: false, .. } => [sorted, none],
            SortOptions { values: false, .. } => [none, sorted.within(bounds)],
            _ => [self.picked(1, &sorted)?, sorted.within(bounds)],
        })
    }

    /// What keys.cl needs.
    pub(super) fn key_defines(&self, key: Scalar, has_positions: bool) -> Vec<(&'static str, &'static str)> {
        let kind = match self.dtype {
            Half => ("INFINITE", "0x7C00"),
            BFloat => ("INFINITE", "0x7F80"),
            Float => ("INFINITE", "0x7F800000"),
            Double => ("INFINITE", "0x7FF0000000000000"),
            other => ("IS_SIGNED", if dtype::is_signed(other) { "1" } else { "0" }),
        };
        let positions = ("POSITIONS", if has_positions { "1" } else { "0" });
        vec![("BITS", dtype::unsigned(self.dtype.size()).name()), ("KEY", key.name()), kind, positions]
    }

    /// The most keys in the network at once.
    pub(super) fn network_size(&self) -> usize {
        let target = target_of(&self.session);
        let fitting = target.local_memory * 32 / 33 / (self.dtype.size().max(4) + 4);
        match (target.is_gpu, target.has_long_loops) {
            (true, _) => 1 << fitting.clamp(4, 4096).ilog2(),
            (false, true) => 2048,
            (false, false) => 1024,
        }
    }

    fn by_network(&self, values: &Storage, [sorted, positions]: [&Storage; 2], wanted: SortOptions) -> Result<()> {
        let (target, [rows, pitch], tile) =
            (target_of(&self.session), [self.shape[0], self.shape[1]], self.network_size());
        let chunks = wanted.among.map(|(chunks, _)| chunks.dense()).transpose()?;
        let (listed, chunk) = wanted.among.map_or((0, 1), |(chunks, size)| (chunks.shape[1], size));
        let length = if listed > 0 { listed * chunk + pitch % chunk } else { pitch };
        let (padded, lanes) = (length.next_power_of_two().max(4), if target.has_vectors { 8 } else { 1 });
        let per_group = match target.is_gpu {
            true => (tile.min(4 * target.group) / padded).max(1),
            false => lanes * (1024 / padded).max(1),
        };
        let (tile, lane_count) = (tile.to_string(), lanes.to_string());
        let mut defines: Vec<(&str, &str)> =
            self.key_defines(dtype::unsigned(self.dtype.size().max(4)), wanted.positions || target.is_gpu);
        defines.extend([
            ("TILE", &*tile),
            ("LANES", &lane_count),
            ("SUFFIX", if lanes > 1 { &lane_count } else { "" }),
        ]);
        let outputs = usize::from(wanted.values) + 2 * usize::from(wanted.positions);
        let [shift, chunk_shift] = [padded, chunk].map(|size| size.ilog2() as usize);
        let numbers = [
            rows,
            per_group,
            pitch,
            length,
            shift,
            listed,
            chunk_shift,
            wanted.keep,
            wanted.is_descending.into(),
            outputs,
        ];
        let files = [include_str!("keys.cl"), include_str!("bitonic.cl")];
        let mut arguments = Arguments::counting(self.size());
        arguments.memory(sorted).memory(positions).memory(values).memory(chunks.as_deref().unwrap_or(values));
        arguments.indexes(numbers).in_groups_of_any_size();
        arguments.run(self, "sort_rows", &files, &defines, rows.div_ceil(per_group) * target.group)
    }

    fn by_radix(&self, values: &Rc<Storage>, out: &Rc<Storage>, wanted: SortOptions) -> Result<()> {
        let (target, session, [rows, length]) =
            (target_of(&self.session), &self.session, [self.shape[0], self.shape[1]]);
        let passes = self.dtype.size();
        let tile = target.pick(GROUP * if passes == 8 { 8 } else { 16 }, 16 << 10);
        let files = [
            include_str!("../backend/opencl/kernels/group_scan.cl"),
            include_str!("keys.cl"),
            include_str!("radix.cl"),
        ];
        let (tiles, tile) = (length.div_ceil(tile), tile.to_string());
        let mut defines: Vec<(&str, &str)> = self.key_defines(dtype::unsigned(passes), wanted.positions);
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
            let ends = counts.running_sum(1, UInt)?.dense()?;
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

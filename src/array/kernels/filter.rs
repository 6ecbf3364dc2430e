//! Small filters and pools, straight from an image that is neither padded nor unfolded.

use crate::array::backend::opencl::{Arguments, target_of};
use crate::array::ir::{Array, dtype};
use crate::cl::Result;
use crate::runtime::Storage;
use crate::types::Scalar::{self, *};
use std::rc::Rc;

/// The kernel is unrolled, which past this many taps would take too long to compile.
const MAX_TAPS: usize = 121;

/// Windows over the last two axes of an array.
pub(super) struct Windows {
    pub size: [usize; 2],
    pub stride: [usize; 2],
    pub dilation: [usize; 2],
    /// The elements that padding adds before and after each axis.
    pub margins: [[usize; 2]; 2],
    /// How many lie along each axis.
    pub counts: [usize; 2],
}

pub(super) enum Filter<'a> {
    Max,
    Average,
    /// The planes take these filters in turn, `each` for one plane.
    Weighted {
        weights: &'a Rc<Array>,
        bias: Option<&'a Rc<Array>>,
        each: usize,
    },
}

impl Array {
    /// A result of `dtype` and `shape`; or `None` for work that the kernel does not suit.
    pub(super) fn filtered(
        self: &Rc<Self>,
        windows: &Windows,
        filter: &Filter,
        dtype: Scalar,
        shape: &[usize],
    ) -> Result<Option<Rc<Self>>> {
        let (target, Windows { size, stride, dilation, margins, counts }) = (target_of(&self.session), windows);
        let is_small = size[0] * size[1] <= MAX_TAPS && dilation.iter().all(|step| *step <= 4) && stride[0] <= 4;
        let is_near = stride[1] <= if target.is_gpu { 4 } else { 2 }
            && margins.as_flattened().iter().all(|margin| *margin < 1 << 16);
        let [height, width] = *self.shape.last_chunk().expect("an image has two axes");
        let is_plain = dtype::is_float(dtype) && self.size() > 0 && !shape.contains(&0) && width < 1 << 30;
        if !(is_small && is_near && is_plain && target.has_vectors && target.has_long_loops) {
            return Ok(None);
        }
        let stored = if dtype == BFloat { Float } else { dtype };
        let in_memory = |array: &Rc<Self>| array.astype(stored)?.dense();
        let (image, sum) = (in_memory(self)?, dtype::computed_as(stored));
        let (weights, bias, filters, each): (_, Option<Rc<Storage>>, _, _) = match *filter {
            Filter::Weighted { weights, bias, each } => {
                (in_memory(weights)?, bias.map(in_memory).transpose()?, weights.size() / (size[0] * size[1]), each)
            }
            _ => (image.clone(), None, 1, 1),
        };
        let (result, out) = Self::allocate(&self.session, stored, shape)?;
        // Rows share loads only where their windows overlap.
        let rows = if size[0] > stride[0] && dilation[0] == 1 && size[0] * size[1] <= 49 { 4 } else { 1 };
        let (lanes, segment) = if target.is_gpu { (1, 1) } else { (16, 1024) };
        let (strips, segments) = (counts[0].div_ceil(rows), counts[1].div_ceil(segment));
        let units = result.size() / (counts[0] * counts[1]) * strips * segments;
        let per_item =
            if target.is_gpu { 1 } else { (8192 / (rows * counts[1].clamp(16, segment))).max(units.div_ceil(60_000)) };
        let flags = [stored == Half, matches!(filter, Filter::Max), matches!(filter, Filter::Weighted { .. })];
        let numbers =
            [size, stride, dilation, &[rows, lanes], &[segment, flags[0].into()], &[flags[1].into(), flags[2].into()]];
        let names =
            "TAPS_Y TAPS_X STRIDE_Y STRIDE_X DILATION_Y DILATION_X ROWS LANES SEGMENT IS_HALF IS_MAX IS_WEIGHTED";
        let numbers: Vec<_> = numbers.into_iter().flatten().map(usize::to_string).collect();
        let sums = if target.is_gpu { sum.name().into() } else { format!("{}16", sum.name()) };
        let types = [
            ("TYPE", stored.name()),
            ("SUM", sum.name()),
            ("SUMS", &sums),
            ("PLACES", if sum == Double { "long16" } else { "int16" }),
        ];
        let defines: Vec<_> = names.split(' ').zip(numbers.iter().map(String::as_str)).chain(types).collect();
        let mut arguments = Arguments::counting(self.size().max(result.size()));
        arguments.memory(&out).memory(&image).memory(&weights).memory(bias.as_ref().unwrap_or(&weights));
        arguments.indexes([
            units,
            per_item,
            self.size(),
            height,
            width,
            counts[0],
            counts[1],
            margins[0][0],
            margins[1][0],
        ]);
        arguments.indexes([strips, segments, filters, each, bias.is_some().into()]).in_groups_of_any_size();
        let run = || arguments.run(self, "filter", &[include_str!("filter.cl")], &defines, units.div_ceil(per_item));
        Self::with_retry(&self.session, run)?;
        result.astype(dtype).map(Some)
    }
}

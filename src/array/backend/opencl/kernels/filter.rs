//! Small depthwise convolutions and pools, straight from an image that is neither padded nor unfolded.

use crate::array::backend::opencl::launch::KernelLaunch;
use crate::array::backend::opencl::spec::{KernelSpec, WorkGroup};
use crate::array::backend::opencl::target::target_of;
use crate::array::ir::{Array, ArrayType, Pool, Windows, dtype};
use crate::array::schedule::Target;
use crate::cl::Result;
use crate::types::Scalar;
use std::rc::Rc;

/// The kernel is unrolled, which past this many taps would take too long to compile.
const MAX_TAPS: usize = 121;

impl Target {
    /// Whether `Primitive::Pool` and `Primitive::DepthwiseConv` have a kernel for this image and a result of `dtype`.
    /// If not, the caller records ordinary ops over a view of the windows, which fuse with their neighbours.
    pub fn supports_filter(&self, image: &Array, windows: &Windows, dtype: Scalar) -> bool {
        let Windows { stride, dilation, padding, .. } = windows;
        let is_small = windows.taps() <= MAX_TAPS && dilation.iter().all(|step| *step <= 4);
        let has_short_strides = stride[0] <= 4 && stride[1] <= if self.is_gpu { 4 } else { 2 };
        let width = image.shape[image.shape.len() - 1];
        let fits_int = width < 1 << 30 && padding.as_flattened().iter().all(|side| *side < 1 << 16);
        let has_floats = dtype::is_float(dtype) && image.size() > 0;
        is_small && has_short_strides && fits_int && has_floats && self.has_vectors && self.has_long_loops
    }
}

/// See `Primitive::Pool`.
pub fn pool(image: &Rc<Array>, pool: Pool, windows: &Windows, result: &ArrayType) -> Result<Rc<Array>> {
    let filter = Filter { weights: None, bias: None, multiplier: 1, is_max: pool == Pool::Max };
    filter.run(image, windows, result)
}

/// See `Primitive::DepthwiseConv`.
pub fn depthwise_conv(
    operands: &[Rc<Array>],
    windows: &Windows,
    multiplier: usize,
    result: &ArrayType,
) -> Result<Rc<Array>> {
    let filter = Filter { weights: Some(&operands[1]), bias: operands.get(2), multiplier, is_max: false };
    filter.run(&operands[0], windows, result)
}

/// What the kernel makes of each window. With no weights it is a pool.
struct Filter<'a> {
    weights: Option<&'a Rc<Array>>,
    bias: Option<&'a Rc<Array>>,
    /// The planes of the result for each plane of the image.
    multiplier: usize,
    is_max: bool,
}

impl Filter<'_> {
    fn run(&self, image: &Rc<Array>, windows: &Windows, result: &ArrayType) -> Result<Rc<Array>> {
        // The kernel neither reads nor writes `BFloat16`.
        let stored = if result.dtype == Scalar::BFloat { Scalar::Float } else { result.dtype };
        let in_memory = |array: &Rc<Array>| array.astype(stored)?.dense();
        let pixels = in_memory(image)?;
        let weights = self.weights.map(in_memory).transpose()?;
        let bias = self.bias.map(in_memory).transpose()?;
        let (filtered, out) = Array::allocate(&image.session, stored, &result.shape)?;

        let target = target_of(&image.session);
        let tiling = Tiling::new(&target, windows, filtered.size());
        let [height, width] = image.matrix_size()?;
        let filters = self.weights.map_or(1, |weights| weights.size() / windows.taps());
        // A parameter that the kernel does not read still needs some memory.
        let weights_or_any = weights.as_ref().unwrap_or(&pixels);
        let bias_or_any = bias.as_ref().unwrap_or(weights_or_any);

        let sum = dtype::computed_as(stored);
        let lanes = if target.is_gpu { 1 } else { 16 };
        let mut spec = KernelSpec::new("filter", WorkGroup::any_size(&target), image.size().max(filtered.size()));
        spec.define_number("TAPS_Y", windows.size[0]);
        spec.define_number("TAPS_X", windows.size[1]);
        spec.define_number("STRIDE_Y", windows.stride[0]);
        spec.define_number("STRIDE_X", windows.stride[1]);
        spec.define_number("DILATION_Y", windows.dilation[0]);
        spec.define_number("DILATION_X", windows.dilation[1]);
        spec.define_number("ROWS", tiling.rows);
        spec.define_number("LANES", lanes);
        spec.define_number("SEGMENT", tiling.segment);
        spec.define_flag("IS_HALF", stored == Scalar::Half);
        spec.define_flag("IS_MAX", self.is_max);
        spec.define_flag("IS_WEIGHTED", weights.is_some());
        spec.define_type("TYPE", stored);
        spec.define_type("SUM", sum);
        spec.define_vector("SUMS", sum, lanes);
        spec.define_vector("PLACES", dtype::signed(sum.size()), 16);
        spec.add_file(include_str!("filter.cl"));

        KernelLaunch::new(&spec)
            .buffer("out", &out)
            .buffer("in", &pixels)
            .buffer("weights", weights_or_any)
            .buffer("bias", bias_or_any)
            .index("units", tiling.units)
            .index("per_item", tiling.units_per_item)
            .index("size", image.size())
            .index("height", height)
            .index("width", width)
            .index("rows", windows.counts[0])
            .index("columns", windows.counts[1])
            .index("top", windows.padding[0][0])
            .index("left", windows.padding[1][0])
            .index("strips", tiling.strips)
            .index("segments", tiling.segments)
            .index("filters", filters)
            .index("each", self.multiplier)
            .index("has_bias", bias.is_some().into())
            .run(image, tiling.units.div_ceil(tiling.units_per_item))?;
        filtered.astype(result.dtype)
    }
}

/// How the results are shared out. A unit of work is one segment of one strip of rows of one plane.
struct Tiling {
    /// The rows in a strip, and the strips in a plane.
    rows: usize,
    strips: usize,
    /// The columns in a segment, and the segments in a strip.
    segment: usize,
    segments: usize,
    units: usize,
    units_per_item: usize,
}

impl Tiling {
    fn new(target: &Target, windows: &Windows, result_size: usize) -> Self {
        let [height, width] = windows.counts;
        // Rows share loads only where their windows overlap.
        let do_rows_overlap = windows.size[0] > windows.stride[0] && windows.dilation[0] == 1;
        let rows = if do_rows_overlap && windows.taps() <= 49 { 4 } else { 1 };
        let segment = if target.is_gpu { 1 } else { 1024 };
        let strips = height.div_ceil(rows);
        let segments = width.div_ceil(segment);
        let planes = result_size / (height * width);
        let units = planes * strips * segments;
        let units_per_item = if target.is_gpu {
            1
        } else {
            let unit_size = rows * width.clamp(16, segment);
            (8192 / unit_size).max(units.div_ceil(60_000))
        };
        Self { rows, strips, segment, segments, units, units_per_item }
    }
}

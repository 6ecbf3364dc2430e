//! The result of tiling, and what follows from it.

use crate::array::schedule::body::Body;
use crate::array::schedule::dimension::{Dimension, MAX_CPU_GROUPS};
use crate::array::schedule::kernel::Form;
use crate::array::schedule::lowering::Reciprocal;
use crate::array::schedule::split::Split;
use crate::array::schedule::target::Target;
use crate::array::schedule::value::Id;

/// The most groups that a GPU's kernel should have.
const MAX_GPU_GROUPS: usize = 1 << 23;
/// To get fewer groups, a CPU's tile grows by at most this factor.
const MAX_CPU_TILE_GROWTH: usize = 8;

/// A CPU's work-item is worth its start if it has this many vectors, and this many elements. No work-item loops more than
/// some ten thousand times, since llvmpipe ends loops after 65,535 iterations.
const CPU_TILE_VECTORS: usize = 512;
const MIN_CPU_TILE_ELEMENTS: usize = 2048;

/// An epilogue gets a kernel of its own only after at least this many rows.
const SEPARATE_EPILOGUE_ROWS: usize = 1024;
/// It must also cost at least this many additions, and at least one for every `ELEMENTS_PER_EPILOGUE_COST` of a row.
const SEPARATE_EPILOGUE_COST: usize = 24;
const ELEMENTS_PER_EPILOGUE_COST: usize = 8;

/// How a body's loops are laid over groups, work-items and lanes. Each group computes one tile, whose sides are the spans
/// of the dimensions.
#[derive(Debug)]
pub struct Tiling {
    pub form: Form,
    /// The innermost dimension, which vectors run along.
    pub x: Dimension,
    pub y: Dimension,
    /// The outermost dimension. Only a CPU's column reduction has loops in it.
    pub z: Dimension,
    /// The number of lanes in a vector.
    pub width: usize,
    /// The number of work-items in a group.
    pub group: usize,
    /// How many of a group's work-items lie side by side along `x`.
    pub group_x: usize,
}

impl Tiling {
    /// Makes a tiling with these loops in `x` and `y`. The caller then sets the spans.
    pub(super) fn new(body: &Body, target: &Target, form: Form, width: usize, x: &[Id], y: &[Id]) -> Self {
        Self {
            form,
            x: Dimension::new(body, x),
            y: Dimension::new(body, y),
            z: Dimension::new(body, &[]),
            width,
            group: target.group,
            group_x: 1,
        }
    }

    pub fn groups(&self) -> usize {
        self.x.tiles() * self.y.tiles() * self.z.tiles()
    }

    /// Returns the values of the parameters that `Kernel::size_names` lists after `first_group`.
    pub fn sizes(&self, is_wide: bool) -> [i64; 13] {
        let by_x = Reciprocal::of(self.x.tiles(), is_wide);
        let by_y = Reciprocal::of(self.y.tiles(), is_wide);
        [
            self.x.length as i64,
            self.y.length as i64,
            self.x.span as i64,
            self.y.span as i64,
            self.x.tiles() as i64,
            by_x.multiplier,
            by_x.shift,
            self.y.tiles() as i64,
            by_y.multiplier,
            by_y.shift,
            self.group_x.ilog2().into(),
            self.z.length as i64,
            self.z.span as i64,
        ]
    }

    /// Returns how to split the body into two kernels, or `None` if one kernel does all of it.
    pub fn split(&self, body: &Body, target: &Target) -> Option<Split> {
        let parts = self.parts();
        let split = if self.form == Form::RowReduce {
            let deferred = self.y.loops.iter().copied().filter(|id| body.reduced.contains(id)).collect();
            Split { parts, outer: self.y.loops.clone(), inner: Vec::new(), deferred }
        } else {
            Split { parts, outer: self.z.loops.clone(), inner: self.x.loops.clone(), deferred: Vec::new() }
        };
        let is_needed = parts > 1 || !split.deferred.is_empty() || self.wants_separate_epilogue(body, target);
        is_needed.then_some(split)
    }

    /// Returns the number of groups that the reduced loop is divided among.
    pub(super) fn parts(&self) -> usize {
        match self.form {
            Form::Elementwise | Form::Matmul => 1,
            Form::RowReduce => self.x.tiles(),
            Form::ColumnReduce => self.y.tiles(),
        }
    }

    /// Whether what follows a reduction should be a kernel of its own. A CPU finishes each row by itself, so after many
    /// short rows a costly function such as a sigmoid would run without vectors.
    fn wants_separate_epilogue(&self, body: &Body, target: &Target) -> bool {
        if self.form != Form::RowReduce || target.is_gpu || self.y.length < SEPARATE_EPILOGUE_ROWS {
            return false;
        }
        let min_cost = (self.x.length / ELEMENTS_PER_EPILOGUE_COST).max(SEPARATE_EPILOGUE_COST);
        body.epilogue_cost() >= min_cost && body.reduction_used_within().is_none()
    }

    /// Returns the number of vectors along `x`.
    pub(super) fn vectors(&self) -> usize {
        self.x.length.div_ceil(self.width)
    }

    /// Returns the number of elements that a CPU's work-item should have.
    pub(super) fn cpu_tile_elements(&self) -> usize {
        (CPU_TILE_VECTORS * self.width).max(MIN_CPU_TILE_ELEMENTS)
    }

    /// Returns the factor by which one of the spans should grow, so that there are not too many groups.
    pub(super) fn growth_for_fewer_groups(&self, target: &Target) -> usize {
        if target.is_gpu {
            return self.groups().div_ceil(MAX_GPU_GROUPS);
        }
        let max_groups = if target.has_long_loops { MAX_CPU_GROUPS } else { MAX_GPU_GROUPS };
        self.groups().div_ceil(max_groups).min(MAX_CPU_TILE_GROWTH)
    }
}

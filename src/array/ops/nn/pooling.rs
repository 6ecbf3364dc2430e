//! The maximum or the average of each window of an image.

use super::sliding::{MemoryFormat, Sliding};
use crate::array::backend::opencl::target_of;
use crate::array::ir::ElementwiseOp::{Divide, Multiply};
use crate::array::ir::shape::describe;
use crate::array::ir::{Array, ArrayType, Composite, Pool, Primitive, ReduceOp, Windows, dtype};
use crate::cl::{Error, Result};
use crate::types::{Number, Scalar};
use std::rc::Rc;

impl Array {
    /// The padding never wins a maximum, and counts as zeros in an average.
    pub fn pool2d(self: &Rc<Self>, pool: Pool, size: [usize; 2], sliding: &Sliding) -> Result<Rc<Self>> {
        self.batch_and_channels()?;
        let padding = sliding.padding_for(size)?;
        let each_side = padding.map(|[before, _]| before);
        if each_side[0] > size[0] / 2 || each_side[1] > size[1] / 2 {
            let message =
                format!("must be at most half of the size {}, {} given", describe(&size), describe(&each_side));
            return Err(Error::value("padding", message));
        }
        self.pool_planes(pool, size, sliding)
    }

    /// Pools the last two axes, with any padding.
    pub(super) fn pool_planes(self: &Rc<Self>, pool: Pool, size: [usize; 2], sliding: &Sliding) -> Result<Rc<Self>> {
        let windows = self.windows(size, sliding.padding_for(size)?, sliding.stride, sliding.dilation)?;
        let dtype = match pool {
            Pool::Max => self.dtype,
            Pool::Average => dtype::elementwise_float(&[self.dtype]),
        };
        Self::composite(Composite::Pool { pool, windows }, &[self], || {
            if !target_of(&self.session).supports_filter(self, &windows, dtype) {
                return self.pool_by_windows(pool, &windows, dtype);
            }
            let shape = [self.batch(), &windows.counts].concat();
            Self::call_one(Primitive::Pool { pool, windows }, &[self], ArrayType::new(dtype, &shape))
        })
    }

    /// Whether the host's loop suits a max pool. It takes whole planes of floats, and looks at every tap of every window.
    pub(in crate::array) fn suits_host_max_pool(&self, windows: &Windows) -> bool {
        const MAX_TAPS: usize = 64;
        const MAX_PLANE: usize = 1 << 18;
        let plane: usize = self.shape.iter().rev().take(2).product();
        let is_dense =
            [0, 1].iter().all(|side| windows.stride[*side] <= windows.size[*side] && windows.dilation[*side] == 1);
        let is_small = windows.taps() <= MAX_TAPS && plane.max(windows.counts[0] * windows.counts[1]) <= MAX_PLANE;
        dtype::is_float(self.dtype) && self.size() > 0 && is_dense && is_small
    }

    /// `Primitive::Pool`, as ordinary ops over a view of the windows.
    pub(in crate::array) fn pool_by_windows(
        self: &Rc<Self>,
        pool: Pool,
        windows: &Windows,
        dtype: Scalar,
    ) -> Result<Rc<Self>> {
        match pool {
            Pool::Max => self.reduce_windows(windows, ReduceOp::Max, least_value(dtype), dtype),
            Pool::Average => self.average_windows(windows, dtype),
        }
    }

    fn average_windows(self: &Rc<Self>, windows: &Windows, dtype: Scalar) -> Result<Rc<Self>> {
        let working = dtype::computed_as(dtype);
        let taps = windows.size[0] as f64 * windows.size[1] as f64;
        let mut scale = 1.0;
        let mut values = self.clone();
        if dtype::is_float(self.dtype) {
            // A power of two keeps the sums of floats in range, and changes none of their digits.
            scale = taps.log2().ceil().exp2().recip();
            values = values.astype(working)?.scalar_op(Multiply, Number::Float(scale))?;
        }
        let sums = values.reduce_windows(windows, ReduceOp::Sum, Number::Int(0), working)?;
        sums.scalar_op(Divide, Number::Float(taps * scale))?.astype(dtype)
    }

    /// Reduces each window in the type `working`: down its columns first, and then across what is left.
    fn reduce_windows(
        self: &Rc<Self>,
        windows: &Windows,
        op: ReduceOp,
        fill: Number,
        working: Scalar,
    ) -> Result<Rc<Self>> {
        let mut reduced = self.clone();
        for other_axis in [1, 0] {
            let Windows { mut size, mut padding, mut stride, dilation, .. } = *windows;
            size[other_axis] = 1;
            padding[other_axis] = [0; 2];
            stride[other_axis] = 1;
            let lines = reduced.windows(size, padding, stride, dilation)?;
            let view = reduced.unfold(&lines, fill, MemoryFormat::ChannelsFirst)?;
            reduced = view.astype(working)?.fold_from(self.shape.len(), op)?;
        }
        Ok(reduced)
    }
}

/// The value of a type that never wins a maximum.
fn least_value(dtype: Scalar) -> Number {
    if dtype::is_float(dtype) {
        Number::Float(f64::NEG_INFINITY)
    } else if dtype::is_signed(dtype) {
        Number::Int(-1 << (8 * dtype.size() - 1))
    } else {
        Number::Int(0)
    }
}

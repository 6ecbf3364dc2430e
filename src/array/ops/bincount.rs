//! Counting each value's occurrences.

use super::Reduction;
use crate::array::elementwise::unsupported;
use crate::array::launch::{Arguments, GROUP, Style};
use crate::array::op::Op;
use crate::array::{Array, Index, dtype, shape};
use crate::cl::{Error, Result};
use crate::types::{Number, Scalar};
use std::rc::Rc;

impl Array {
    pub fn bincount(self: &Rc<Self>, least_length: usize) -> Result<Rc<Self>> {
        if dtype::is_float(self.dtype) && self.size() > 0 {
            return Err(unsupported("bincount()", self.dtype, "; use astype() first"));
        }
        if self.shape.len() != 1 {
            return Err(Error::value(
                "",
                format!("the array must have one axis, but its shape is {}", shape::describe(&self.shape)),
            ));
        }
        shape::check("minlength", &[least_length])?;
        if self.size() == 0 {
            return Self::constant(&self.session, Scalar::Long, &[least_length], Number::Int(0));
        }
        self.evaluate()?;
        let end = |reduction| self.astype(Scalar::Long)?.reduce(reduction, None, false)?.item();
        let (Number::Int(0..), Number::Int(largest)) = (end(Reduction::Min)?, end(Reduction::Max)?) else {
            return Err(Error::value("", "the array must hold no negative value"));
        };
        let bins = least_length.max(largest as usize + 1);
        shape::check("", &[bins])?;
        self.count_into(bins)
    }

    fn count_into(&self, bins: usize) -> Result<Rc<Self>> {
        /// Atomic counters have 32 bits.
        const MOST_AT_ONCE: usize = 1 << 30;
        let size = self.size();
        if size > MOST_AT_ONCE {
            let half = |range| self.index(&Index::range(0, range))?.count_into(bins);
            return half(0..size / 2)?.step(Op::Arithmetic("+"), &half(size / 2..size)?);
        }
        let counts = Self::constant(&self.session, Scalar::UInt, &[bins], Number::Int(0))?.copy()?;
        let (style, values) = (Style::of(&self.session), self.dense()?);
        let per_group = style.pick(GROUP * 64, 32 << 10);
        let defines = [("TYPE", dtype::computed_as(self.dtype).name())];
        let items = size.div_ceil(per_group) * style.pick(GROUP, 1);
        Arguments::counting(bins).memory(&counts).memory(&values).indexes([size, per_group, bins]).run_template(
            &self.session,
            "bincount",
            &[include_str!("bincount.cl")],
            &defines,
            items,
        )?;
        Self::of_storage(&self.session, Scalar::UInt, &[bins], counts).astype(Scalar::Long)
    }
}

//! Checking arrays of integers that number groups or bins.

use super::reduce::ReduceOptions;
use crate::array::ir::shape::{self, describe};
use crate::array::ir::{Array, dtype};
use crate::cl::{Error, Result};
use crate::types::Scalar;
use std::rc::Rc;

impl Array {
    /// Reads the largest of these integers, and gives one more than that. None may be negative.
    pub(in crate::array) fn count_of_labels(self: &Rc<Self>, argument: &'static str) -> Result<usize> {
        if self.size() == 0 {
            return Ok(0);
        }
        // Callers need it dense. Left until then, a second call would find a new layout and compile again.
        self.evaluate_dense()?;
        // Taken as unsigned, a negative value is the largest.
        let unsigned = dtype::unsigned(self.dtype.size());
        let largest = self.astype(unsigned)?.max(ReduceOptions::ALL_AXES)?.only_integer()?;
        let has_sign_bit = largest >> (8 * unsigned.size() - 1) != 0;
        if largest < 0 || dtype::is_signed(self.dtype) && has_sign_bit {
            return Err(label_error(argument, "must hold no negative value"));
        }
        self.bounds.set(Some([0, largest]));
        Ok(largest as usize + 1)
    }

    /// As `count_of_labels()`, for a result with a place for each label. Labels too large for that are probably ids.
    pub(in crate::array) fn count_of_places(self: &Rc<Self>, argument: &'static str) -> Result<usize> {
        let count = self.count_of_labels(argument)?;
        if count > self.session.largest_array() / size_of::<i64>() {
            let problem = format!("holds {}, and the result has a place for each number up to that", count - 1);
            return Err(label_error(argument, &format!("{problem}; number ids from 0 with uniqueInverse()")));
        }
        Ok(count)
    }

    /// How often the most frequent of these labels occurs. It waits for the device, but only the first time.
    pub(in crate::array) fn largest_group(self: &Rc<Self>, count: usize) -> Result<usize> {
        if let Some(known) = self.largest_group.get() {
            return Ok(known);
        }
        let largest = self.count_into(count)?.max(ReduceOptions::ALL_AXES)?.only_integer()? as usize;
        self.largest_group.set(Some(largest));
        Ok(largest)
    }

    /// Converts the numbers of groups to integers. A table's column has them as floats, which must be whole, and so
    /// not NULL.
    pub(in crate::array) fn as_labels(self: &Rc<Self>) -> Result<Rc<Self>> {
        if dtype::is_complex(self.dtype) {
            return Err(dtype::unsupported("a group's number", self.dtype, ""));
        }
        if !dtype::is_float(self.dtype) {
            return Ok(self.clone());
        }
        if let Some(given) = self.first_changed_as(Scalar::Long)? {
            let advice = "number other keys with uniqueInverse(equalNan: true)";
            return Err(Error::value("groups", format!("must hold whole numbers, {given} given; {advice}")));
        }
        self.astype(Scalar::Long)
    }

    /// Checks the integer labels of this array's rows, and gives the number of groups: `count`, if that is given.
    pub(in crate::array) fn count_groups(&self, labels: &Rc<Self>, count: Option<usize>) -> Result<usize> {
        self.need_axes(1)?;
        self.check_same_context(labels)?;
        if labels.shape[..] != self.shape[..1] {
            let given = describe(&labels.shape);
            let message = format!("must be a list of {} numbers, the shape {given} given", self.shape[0]);
            return Err(Error::value("groups", message));
        }
        let Some(count) = count else {
            let needed = labels.count_of_places("groups")?;
            shape::check("", &[needed])?;
            return Ok(needed);
        };
        let is_known_to_fit = labels.bounds.get().is_some_and(|[least, most]| least >= 0 && (most as usize) < count);
        if !is_known_to_fit {
            let needed = labels.count_of_places("groups")?;
            if count < needed {
                return Err(Error::value(
                    "groups",
                    format!("must be less than $count ({count}), {} given", needed - 1),
                ));
            }
        }
        shape::check("count", &[count])?;
        Ok(count)
    }
}

/// An error about an argument, or about the array itself if `argument` is empty.
fn label_error(argument: &'static str, problem: &str) -> Error {
    let subject = if argument.is_empty() { "the array " } else { "" };
    Error::value(argument, format!("{subject}{problem}"))
}

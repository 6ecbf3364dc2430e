//! The forward Fourier transform.

use crate::array::backend::host::memory::{Input, Output};
use crate::array::ir::{Array, ArrayType, dtype};
use crate::cl::Result;
use crate::runtime::{Lru, check_room};
use crate::types::Scalar;
use host_fft::{Plan, Transform};
use host_threads::{for_each_part, items_per_task};
use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

/// The most values that the cached plans may be for, all together. Each plan counts as at least `MIN_PLAN_WEIGHT`.
const MAX_PLANNED_VALUES: usize = 1 << 23;
const MIN_PLAN_WEIGHT: usize = 1 << 14;
/// A plan with its scratch memory may take this many times as much as one line. rustfft aborts where it gets no memory.
const COPIES: usize = 16;

thread_local! {
    static PLANS: RefCell<Lru<Transform, Arc<dyn Plan>>> = RefCell::default();
}

/// See `Primitive::Fft`.
pub fn transform(values: &Rc<Array>, axis: usize, scale: f64, result: &ArrayType) -> Result<Rc<Array>> {
    let last_axis = values.shape.len() - 1;
    let length = values.shape[axis];
    let keep = result.shape[axis];
    let real = dtype::part_of(result.dtype);
    let is_real = !dtype::is_complex(values.dtype);
    let lines = values.astype(if is_real { real } else { result.dtype })?.swapped(axis, last_axis)?;
    let input = Input::of(&lines)?;
    let spectra = ArrayType::new(result.dtype, &lines.resized(last_axis, keep));
    let mut out = Output::new(&spectra)?;

    if length >= MIN_PLAN_WEIGHT {
        check_room(COPIES * length * result.dtype.size())?;
    }
    let plan = plan_of(Transform { length, is_double: real == Scalar::Double, is_real });
    let share = 4 * items_per_task(4 * length);
    let inputs = input.values::<u8>().chunks(share * length * lines.dtype.size());
    let outputs = out.values::<u8>().chunks_mut(share * keep * result.dtype.size());
    for_each_part(inputs.zip(outputs), |_, (input, out)| {
        plan.run(input, out, keep, scale);
        Ok(())
    })?;
    out.into_array(&values.session, &spectra).swapped(axis, last_axis)
}

fn plan_of(transform: Transform) -> Arc<dyn Plan> {
    PLANS.with_borrow_mut(|plans| {
        plans.get(&transform).unwrap_or_else(|| {
            let plan = transform.plan();
            plans.insert(transform, plan.clone(), transform.length.max(MIN_PLAN_WEIGHT), MAX_PLANNED_VALUES);
            plan
        })
    })
}

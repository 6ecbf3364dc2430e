//! The class `OpenCL\FFT`, whose static methods follow `numpy.fft`.

use super::arguments::{ContextArg, IntList, IntOrList, Keyword, axis_list, create_options};
use super::array_like::ArrayLike;
use super::class::{DType, NDArray};
use crate::array::{Norm, RealSide, Transform};
use crate::php::bridge::*;

/// The marker of the class, which has no instances.
pub struct Fft;

impl Class for Fft {
    class!("FFT", made by "its static methods");
}

/// Describes a transform. `real` says whether its input or its output is real, and `norm` is the script's `$norm`.
fn transform(is_inverse: bool, real: RealSide, norm: Keyword) -> Result<Transform> {
    let norms = [("backward", Norm::Backward), ("ortho", Norm::Ortho), ("forward", Norm::Forward)];
    let norm = norm.choose("norm", norms)?;
    Ok(Transform { is_inverse, real, norm })
}

/// Declares a method for each row of the table below.
macro_rules! transforms {
    (
        one_axis { $($one:ident: inverse $one_inverse:literal, real $one_real:ident;)* }
        many_axes { $($many:ident: inverse $many_inverse:literal, real $many_real:ident;)* }
    ) => {
        callables! {
            TRANSFORMS, Throw;

            $(fn $one(
                x: ArrayLike,
                n: Option<usize> = null,
                axis: i64 = (-1),
                norm: Keyword = {"backward"},
            ) -> Object<NDArray> {
                let x = x.to_array("x")?;
                let transform = transform($one_inverse, RealSide::$one_real, norm)?;
                Ok(Object(x.fft(transform, n, axis)?))
            })*

            $(fn $many(
                x: ArrayLike,
                s: Option<IntList> = null,
                axes: Option<IntList> = null,
                norm: Keyword = {"backward"},
            ) -> Object<NDArray> {
                let x = x.to_array("x")?;
                let transform = transform($many_inverse, RealSide::$many_real, norm)?;
                let lengths = s.as_ref().map(IntList::as_slice);
                let axes = axes.as_ref().map(IntList::as_slice);
                Ok(Object(x.fftn(transform, lengths, axes)?))
            })*
        }
    };
}

transforms! {
    one_axis {
        fft: inverse false, real Neither;
        ifft: inverse true, real Neither;
        rfft: inverse false, real Input;
        irfft: inverse true, real Output;
        hfft: inverse false, real Output;
        ihfft: inverse true, real Input;
    }
    many_axes {
        fftn: inverse false, real Neither;
        ifftn: inverse true, real Neither;
        rfftn: inverse false, real Input;
        irfftn: inverse true, real Output;
    }
}

callables! {
    METHODS, Throw;

    fn fftfreq(n: usize, d: f64 = 1.0, dtype: Option<DType> = null, context: ContextArg = null) -> Object<NDArray> {
        let options = create_options(dtype, context)?;
        let is_half_spectrum = false;
        Ok(Object(options.frequencies(n, d, is_half_spectrum)?))
    }

    fn rfftfreq(n: usize, d: f64 = 1.0, dtype: Option<DType> = null, context: ContextArg = null) -> Object<NDArray> {
        let options = create_options(dtype, context)?;
        let is_half_spectrum = true;
        Ok(Object(options.frequencies(n, d, is_half_spectrum)?))
    }

    fn fftshift(x: ArrayLike, axes: Option<IntOrList> = null) -> Object<NDArray> {
        let x = x.to_array("x")?;
        let is_inverse = false;
        Ok(Object(x.shift_frequencies(axis_list(&axes), is_inverse)?))
    }

    fn ifftshift(x: ArrayLike, axes: Option<IntOrList> = null) -> Object<NDArray> {
        let x = x.to_array("x")?;
        let is_inverse = true;
        Ok(Object(x.shift_frequencies(axis_list(&axes), is_inverse)?))
    }
}

//! `OpenCL\FFT`.

use super::arguments::{ArrayLike, Ints, OneOrMore, Word, creation, listed};
use super::{DType, Made};
use crate::array::{Norm, RealSide, Transform};
use crate::php::bridge::*;
use crate::runtime::Session;

pub struct Transforms;

impl Class for Transforms {
    class!("FFT", made by "its static methods");
}

fn transform(is_inverse: bool, real: RealSide, norm: Word) -> Result<Transform> {
    let norm =
        norm.among("norm", [("backward", Norm::Backward), ("ortho", Norm::Ortho), ("forward", Norm::Forward)])?;
    Ok(Transform { is_inverse, real, norm })
}

macro_rules! transforms {
    (
        one { $($one:ident: $one_inverse:literal, $one_real:ident;)* }
        many { $($many:ident: $many_inverse:literal, $many_real:ident;)* }
    ) => {
        callables! {
            TRANSFORMS, Throw;
            $(fn $one(x: ArrayLike, n: Option<usize> = null, axis: i64 = (-1), norm: Word = {"backward"}) -> Made {
                Ok(New(x.alone("x")?.fft(transform($one_inverse, RealSide::$one_real, norm)?, n, axis)?))
            })*
            $(fn $many(x: ArrayLike, s: Option<Ints> = null, axes: Option<Ints> = null, norm: Word = {"backward"}) -> Made {
                let [s, axes] = [&s, &axes].map(|list| list.as_ref().map(|list| &list.0[..]));
                Ok(New(x.alone("x")?.fftn(transform($many_inverse, RealSide::$many_real, norm)?, s, axes)?))
            })*
        }
    };
}

transforms! {
    one { fft: false, Neither; ifft: true, Neither; rfft: false, Input; irfft: true, Output; hfft: false, Output; ihfft: true, Input; }
    many { fftn: false, Neither; ifftn: true, Neither; rfftn: false, Input; irfftn: true, Output; }
}

callables! {
    METHODS, Throw;

    fn fftfreq(n: usize, d: f64 = 1.0, dtype: Option<DType> = null, context: Option<Instance<Session>> = null) -> Made {
        Ok(New(creation(dtype, context)?.frequencies(n, d, false)?))
    }

    fn rfftfreq(n: usize, d: f64 = 1.0, dtype: Option<DType> = null, context: Option<Instance<Session>> = null) -> Made {
        Ok(New(creation(dtype, context)?.frequencies(n, d, true)?))
    }

    fn fftshift(x: ArrayLike, axes: Option<OneOrMore> = null) -> Made {
        Ok(New(x.alone("x")?.shift_frequencies(listed(&axes), false)?))
    }

    fn ifftshift(x: ArrayLike, axes: Option<OneOrMore> = null) -> Made {
        Ok(New(x.alone("x")?.shift_frequencies(listed(&axes), true)?))
    }
}

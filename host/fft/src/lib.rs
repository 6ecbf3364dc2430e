//! Forward Fourier transforms by rustfft, which chooses its vector instructions at run time.
//!
//! This is a crate of its own, with nothing generic in its interface, so that rustfft's code is compiled once.

use bytemuck::{Pod, cast_slice, cast_slice_mut};
use num_complex::Complex;
use realfft::{RealFftPlanner, RealToComplex};
use rustfft::{Fft, FftNum, FftPlanner};
use std::sync::Arc;

/// What a plan is for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Transform {
    pub length: usize,
    pub is_double: bool,
    /// Whether the input is real. The output is always complex.
    pub is_real: bool,
}

/// The tables and the method for one transform. Threads may share it.
pub trait Plan: Send + Sync {
    /// Transforms each line of `input`, and writes its first `keep` values times `scale`.
    fn run(&self, input: &[u8], out: &mut [u8], keep: usize, scale: f64);
}

impl Transform {
    pub fn plan(self) -> Arc<dyn Plan> {
        if self.is_double { self.plan_for::<f64>() } else { self.plan_for::<f32>() }
    }

    fn plan_for<T: FftNum + Pod>(self) -> Arc<dyn Plan> {
        if self.is_real {
            Arc::new(RealPlan::<T>(RealFftPlanner::new().plan_fft_forward(self.length)))
        } else {
            Arc::new(ComplexPlan::<T>(FftPlanner::new().plan_fft_forward(self.length)))
        }
    }
}

struct ComplexPlan<T>(Arc<dyn Fft<T>>);

impl<T: FftNum + Pod> Plan for ComplexPlan<T> {
    fn run(&self, input: &[u8], out: &mut [u8], keep: usize, scale: f64) {
        let length = self.0.len();
        let zero = Complex::new(T::zero(), T::zero());
        let mut scratch = vec![zero; self.0.get_inplace_scratch_len()];
        let mut whole = vec![zero; if keep < length { length } else { 0 }];
        let lines = cast_slice::<u8, Complex<T>>(input).chunks(length);
        for (line, out) in lines.zip(cast_slice_mut(out).chunks_mut(keep)) {
            if keep == length {
                out.copy_from_slice(line);
                self.0.process_with_scratch(out, &mut scratch);
            } else {
                whole.copy_from_slice(line);
                self.0.process_with_scratch(&mut whole, &mut scratch);
                out.copy_from_slice(&whole[..keep]);
            }
            multiply(out, scale);
        }
    }
}

struct RealPlan<T>(Arc<dyn RealToComplex<T>>);

impl<T: FftNum + Pod> Plan for RealPlan<T> {
    fn run(&self, input: &[u8], out: &mut [u8], keep: usize, scale: f64) {
        let length = self.0.len();
        let half = length / 2 + 1;
        // The transform overwrites its input.
        let mut copy = self.0.make_input_vec();
        let mut scratch = self.0.make_scratch_vec();
        let mut whole = if keep < half { self.0.make_output_vec() } else { Vec::new() };
        let lines = cast_slice::<u8, T>(input).chunks(length);
        for (line, out) in lines.zip(cast_slice_mut::<u8, Complex<T>>(out).chunks_mut(keep)) {
            copy.copy_from_slice(line);
            let spectrum = if keep < half { &mut whole[..] } else { &mut out[..half] };
            self.0.process_with_scratch(&mut copy, spectrum, &mut scratch).expect("the lengths are the plan's");
            if keep < half {
                out.copy_from_slice(&whole[..keep]);
            }
            // The second half of a real signal's spectrum mirrors the first.
            for position in half..keep {
                out[position] = out[length - position].conj();
            }
            multiply(out, scale);
        }
    }
}

fn multiply<T: FftNum>(values: &mut [Complex<T>], scale: f64) {
    if scale == 1.0 {
        return;
    }
    let scale = T::from_f64(scale).expect("it is a float");
    for value in values {
        *value = value.scale(scale);
    }
}

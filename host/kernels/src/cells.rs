//! One step of a recurrent layer for one sample, after its matrix product.

use crate::float::Float;
use crate::math::{sigmoid, tanh};
use crate::vectors::vectorized;

/// `shares` are the inputs' parts of the gates, and `sums` those of the hidden state. Each gate is as long as that state.
pub trait Cells: Sized {
    /// The gates are those for the input, the output and forgetting, and then comes the candidate.
    fn lstm(shares: &[Self], sums: &[Self], hidden: &mut [Self], memory: &mut [Self]);
    /// The gates are those for updating and resetting, and then comes the candidate.
    fn gru(shares: &[Self], sums: &[Self], hidden: &mut [Self]);
}

macro_rules! implement_cells {
    ($($T:ty),*) => {$(
        impl Cells for $T {
            fn lstm(shares: &[Self], sums: &[Self], hidden: &mut [Self], memory: &mut [Self]) {
                vectorized!(lstm(shares, sums, hidden, memory))
            }

            fn gru(shares: &[Self], sums: &[Self], hidden: &mut [Self]) {
                vectorized!(gru(shares, sums, hidden))
            }
        }
    )*};
}
implement_cells!(f32, f64);

#[inline(always)]
fn gates<T, const COUNT: usize>(all: &[T], size: usize) -> [&[T]; COUNT] {
    std::array::from_fn(|gate| &all[gate * size..][..size])
}

#[inline(always)]
fn lstm<T: Float>(shares: &[T], sums: &[T], hidden: &mut [T], memory: &mut [T]) {
    let size = hidden.len();
    let (shares, sums) = (gates::<T, 4>(shares, size), gates::<T, 4>(sums, size));
    for (at, (hidden, memory)) in hidden.iter_mut().zip(memory).enumerate() {
        let written = sigmoid(shares[0][at] + sums[0][at]) * tanh(shares[3][at] + sums[3][at]);
        *memory = sigmoid(shares[2][at] + sums[2][at]) * *memory + written;
        *hidden = sigmoid(shares[1][at] + sums[1][at]) * tanh(*memory);
    }
}

#[inline(always)]
fn gru<T: Float>(shares: &[T], sums: &[T], hidden: &mut [T]) {
    let size = hidden.len();
    let (shares, sums) = (gates::<T, 3>(shares, size), gates::<T, 3>(sums, size));
    for (at, hidden) in hidden.iter_mut().enumerate() {
        let candidate = tanh(shares[2][at] + sigmoid(shares[1][at] + sums[1][at]) * sums[2][at]);
        *hidden = (*hidden - candidate) * sigmoid(shares[0][at] + sums[0][at]) + candidate;
    }
}

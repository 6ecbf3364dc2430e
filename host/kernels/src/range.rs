//! Sums of scaled values, which stay in range where plain sums would not. The devices' range.cl explains each step.

use crate::float::{Float, two_to};

#[inline(always)]
fn down<T: Float>() -> T {
    T::either(two_to(-84), two_to(-540))
}

#[inline(always)]
fn up<T: Float>() -> T {
    T::either(two_to(100), two_to(600))
}

#[inline(always)]
fn least<T: Float>() -> T {
    T::either(two_to(-56), two_to(-500))
}

#[inline(always)]
pub fn power_of_two_below<T: Float>(a: T) -> T {
    let power = a.without_fraction();
    if power < T::infinity() { power } else { T::zero() }
}

#[inline(always)]
pub fn shrink<T: Float>(a: T) -> T {
    a.mul_add(down(), least())
}

#[inline(always)]
pub fn grow<T: Float>(a: T) -> T {
    a * up()
}

#[inline(always)]
pub fn shrink_summand<T: Float>(a: T) -> T {
    a * T::of(two_to(-48))
}

pub fn length<T: Float>(plain: T, shrunk: T, grown: T) -> T {
    if plain < least::<T>() * least() * T::of(two_to(16)) {
        grown.sqrt() * up::<T>().recip()
    } else if plain < T::infinity() {
        plain.sqrt()
    } else {
        shrunk.sqrt() * down::<T>().recip()
    }
}

pub fn divisor<T: Float>(plain: T, shrunk: T, grown: T) -> T {
    match length(plain, shrunk, grown) {
        length if length == T::zero() => T::one(),
        length if length == T::infinity() => -shrunk.sqrt(),
        length => length,
    }
}

#[inline(always)]
pub fn over_divisor<T: Float>(a: T, divisor: T) -> T {
    let scale = if divisor < T::zero() { -down::<T>() } else { T::one() };
    a * scale / divisor
}

pub fn inverse_root_mean_square<T: Float>(plain: T, shrunk: T, count: T, eps: T) -> T {
    if plain < T::infinity() { (plain / count + eps).sqrt().recip() } else { down::<T>() / (shrunk / count).sqrt() }
}

pub fn mean<T: Float>(plain: T, shrunk: T, count: T) -> T {
    if plain.abs() < T::infinity() { plain / count } else { shrunk / count * T::of(two_to(48)) }
}

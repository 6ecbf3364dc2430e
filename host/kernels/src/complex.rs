//! Functions of complex numbers, by their parts. The formulas are those of the devices' complex.cl, so that both pick
//! the same side of a branch cut. Each function here has the name of its operation, and gives the kernel for one part.
#![allow(non_snake_case)]

use crate::float::Float;
use crate::{Kernel, Lane};
use std::f64::consts::{LOG2_E, LOG10_E};

/// The real and the imaginary part.
type Pair<T = f64> = [T; 2];

/// Arithmetic, which vectorises.
macro_rules! arithmetic {
    ($($name:ident: |$($part:ident),+| $pair:expr;)*) => {$(
        pub fn $name(lane: Lane, is_imaginary: bool) -> Option<Kernel> {
            for_floats!(lane, T => if is_imaginary {
                kernel!(|$($part: T),+| -> T { $pair[1] })
            } else {
                kernel!(|$($part: T),+| -> T { $pair[0] })
            })
        }
    )*};
}

/// Other functions, which are computed in doubles.
macro_rules! functions {
    ($($name:ident: |$($part:ident),+| $function:ident;)*) => {$(
        pub fn $name(lane: Lane, is_imaginary: bool) -> Option<Kernel> {
            for_floats!(lane, T => if is_imaginary {
                scalar_kernel!(|$($part: T),+| -> T { T::of($function($($part.widened()),+)[1]) })
            } else {
                scalar_kernel!(|$($part: T),+| -> T { T::of($function($($part.widened()),+)[0]) })
            })
        }
    )*};
}

arithmetic! {
    Multiply: |a, b, c, d| [a * c - b * d, a * d + b * c];
    Square: |a, b| [(a - b) * (a + b), 2.0 * a * b];
    Divide: |a, b, c, d| divide([a, b], [c, d]);
    Reciprocal: |a, b| divide([1.0, 0.0], [a, b]);
}

functions! {
    Sign: |a, b| sign;
    Power: |a, b, c, d| power;
    Sqrt: |a, b| sqrt;
    Exp: |a, b| exp;
    Expm1: |a, b| expm1;
    Log: |a, b| log;
    Log1p: |a, b| log1p;
    Log2: |a, b| log2;
    Log10: |a, b| log10;
    Sin: |a, b| sin;
    Cos: |a, b| cos;
    Tan: |a, b| tan;
    Sinh: |a, b| sinh;
    Cosh: |a, b| cosh;
    Tanh: |a, b| tanh;
    Asin: |a, b| asin;
    Acos: |a, b| acos;
    Atan: |a, b| atan;
    Asinh: |a, b| asinh;
    Acosh: |a, b| acosh;
    Atanh: |a, b| atanh;
}

/// Smith's way, which squares nothing.
#[inline(always)]
fn divide<T: Float>([a, b]: Pair<T>, [c, d]: Pair<T>) -> Pair<T> {
    let is_flat = c.abs() >= d.abs();
    let [large, small] = if is_flat { [c, d] } else { [d, c] };
    let ratio = small / large;
    let size = large + small * ratio;
    let [re, im] = if is_flat { [a + b * ratio, b - a * ratio] } else { [a * ratio + b, b * ratio - a] };
    if c.is_zero() & d.is_zero() { [a / c.abs(), b / c.abs()] } else { [re / size, im / size] }
}

/// A product in which a zero stays one, even beside an infinity.
fn times_maybe_zero(large: f64, small: f64) -> f64 {
    if small == 0.0 { small * 1_f64.copysign(large) } else { large * small }
}

/// Turns a hyperbolic function into its circular one, or the other way: -i f(iz).
fn turned(function: fn(f64, f64) -> Pair, a: f64, b: f64) -> Pair {
    let [re, im] = function(-b, a);
    [im, -re]
}

fn sign(a: f64, b: f64) -> Pair {
    let size = a.hypot(b);
    if size == 0.0 { [0.0; 2] } else { [a / size, b / size] }
}

fn exp(a: f64, b: f64) -> Pair {
    let size = a.exp();
    let angle = if size == 0.0 && !b.is_finite() { 0.0 } else { b };
    [size * angle.cos(), times_maybe_zero(size, angle.sin())]
}

fn expm1(a: f64, b: f64) -> Pair {
    let sine = (b / 2.0).sin();
    [a.exp_m1() * b.cos() - 2.0 * sine * sine, times_maybe_zero(a.exp(), b.sin())]
}

fn log(a: f64, b: f64) -> Pair {
    let size = a.hypot(b);
    let [most, least] = if a.abs() > b.abs() { [a.abs(), b] } else { [b.abs(), a] };
    let is_near_one = size > 0.75 && size < 1.5;
    let re = if is_near_one { ((most - 1.0) * (most + 1.0) + least * least).ln_1p() / 2.0 } else { size.ln() };
    [re, b.atan2(a)]
}

fn log1p(a: f64, b: f64) -> Pair {
    let is_near_zero = a.abs() + b.abs() < 0.5;
    let re = if is_near_zero { (a * (a + 2.0) + b * b).ln_1p() / 2.0 } else { (a + 1.0).hypot(b).ln() };
    [re, b.atan2(a + 1.0)]
}

fn log2(a: f64, b: f64) -> Pair {
    log(a, b).map(|part| part * LOG2_E)
}

fn log10(a: f64, b: f64) -> Pair {
    log(a, b).map(|part| part * LOG10_E)
}

fn power(a: f64, b: f64, c: f64, d: f64) -> Pair {
    if c == 0.0 && d == 0.0 {
        return [1.0, 0.0];
    }
    if a == 0.0 && b == 0.0 && c > 0.0 {
        return [0.0; 2];
    }
    let [re, im] = log(a, b);
    exp(re * c - im * d, re * d + im * c)
}

fn sqrt(a: f64, b: f64) -> Pair {
    let large = (a.abs() / 2.0 + (a / 2.0).hypot(b / 2.0)).sqrt();
    let small = if large == 0.0 || b.is_infinite() { large } else { b.abs() / large / 2.0 };
    if a < 0.0 { [small, large.copysign(b)] } else { [large, small.copysign(b)] }
}

fn sinh(a: f64, b: f64) -> Pair {
    [a.sinh() * b.cos(), times_maybe_zero(a.cosh(), b.sin())]
}

fn cosh(a: f64, b: f64) -> Pair {
    [a.cosh() * b.cos(), times_maybe_zero(a.sinh(), b.sin())]
}

fn tanh(a: f64, b: f64) -> Pair {
    let tangent = b.tan();
    let beta = 1.0 + tangent * tangent;
    let sine = a.sinh();
    let divisor = 1.0 + beta * sine * sine;
    let re = if a.abs() > 20.0 { 1_f64.copysign(a) } else { beta * (1.0 + sine * sine).sqrt() * sine / divisor };
    [re, tangent / divisor]
}

fn sin(a: f64, b: f64) -> Pair {
    turned(sinh, a, b)
}

fn cos(a: f64, b: f64) -> Pair {
    cosh(-b, a)
}

fn tan(a: f64, b: f64) -> Pair {
    turned(tanh, a, b)
}

fn asin(a: f64, b: f64) -> Pair {
    let [p_re, p_im] = sqrt(1.0 - a, -b);
    let [q_re, q_im] = sqrt(1.0 + a, b);
    [a.atan2(p_re * q_re - p_im * q_im), libm::asinh(p_re * q_im - p_im * q_re)]
}

fn acos(a: f64, b: f64) -> Pair {
    let [p_re, p_im] = sqrt(1.0 - a, -b);
    let [q_re, q_im] = sqrt(1.0 + a, b);
    [2.0 * p_re.atan2(q_re), libm::asinh(q_re * p_im - q_im * p_re)]
}

fn asinh(a: f64, b: f64) -> Pair {
    turned(asin, a, b)
}

fn acosh(a: f64, b: f64) -> Pair {
    let [p_re, p_im] = sqrt(a - 1.0, b);
    let [q_re, q_im] = sqrt(a + 1.0, b);
    [libm::asinh(p_re * q_re + p_im * q_im), 2.0 * p_im.atan2(q_re)]
}

fn atanh(a: f64, b: f64) -> Pair {
    let size = a.abs();
    let distance = (1.0 - size).hypot(b);
    let re = (4.0 * (size / distance) / distance).ln_1p() / 4.0;
    [re.copysign(a), (2.0 * b).atan2((1.0 - size) * (1.0 + size) - b * b) / 2.0]
}

fn atan(a: f64, b: f64) -> Pair {
    turned(atanh, a, b)
}

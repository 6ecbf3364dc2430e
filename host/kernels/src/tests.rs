//! Seeded comparisons with the standard library, and with the plainest way to get the same answer.

use crate::float::Float;
use crate::index::{Function, Pattern, Rows, Run, add_runs};
use crate::random::splitmix;
use crate::sort::Matrix;
use crate::{Encoding, math, search, select, sort};
use bytemuck::{cast_slice, cast_slice_mut};

/// Returns numbers that depend only on the seed.
fn numbers(seed: u64) -> impl Iterator<Item = u64> {
    (0..).map(move |counter| splitmix(counter, seed))
}

/// Checks a function on values of every magnitude, on moderate ones, and on the special ones.
fn check_function<T: Float + std::fmt::Debug>(name: &str, ours: fn(T) -> T, theirs: fn(f64) -> f64, limit: f64) {
    let any =
        numbers(1).map(|bits| if T::IS_DOUBLE { f64::from_bits(bits) } else { f32::from_bits(bits as u32).into() });
    let moderate = numbers(2).map(|bits| (bits as i64) as f64 / 2_f64.powi(53 + (bits % 14) as i32));
    let special = [0.0, -0.0, 1.0, -1.0, f64::INFINITY, f64::NEG_INFINITY, f64::NAN, 88.7, 709.7, -103.0, -745.0];
    for x in any.take(20_000).chain(moderate.take(100_000)).chain(special).map(T::of) {
        if x.abs().widened() > limit {
            continue;
        }
        let (got, exact) = (ours(x), theirs(x.widened()));
        let wanted = T::of(exact);
        let unit = (wanted.abs().without_fraction() * T::epsilon()).max(T::min_positive_value() * T::epsilon());
        let is_close = wanted.is_finite() && (got.widened() - exact).abs() <= 3.0 * unit.widened();
        let is_right = (got == wanted || is_close) && got.is_sign_negative() == wanted.is_sign_negative();
        assert!(is_right || (got.is_nan() && wanted.is_nan()), "{name}({x:?}) is {got:?}, not {wanted:?}");
    }
}

#[test]
fn functions_are_within_three_units() {
    fn check_all<T: Float + std::fmt::Debug>(largest_angle: f64) {
        check_function::<T>("exp", math::exp, f64::exp, f64::INFINITY);
        check_function::<T>("expm1", math::expm1, f64::exp_m1, f64::INFINITY);
        check_function::<T>("log", math::log, f64::ln, f64::INFINITY);
        check_function::<T>("log1p", math::log1p, f64::ln_1p, f64::INFINITY);
        check_function::<T>("tanh", math::tanh, f64::tanh, f64::INFINITY);
        check_function::<T>("sin", math::sin, f64::sin, largest_angle);
        check_function::<T>("cos", math::cos, f64::cos, largest_angle);
    }
    check_all::<f32>(1e5);
    check_all::<f64>(1e9);
    check_function("erf", math::erf, libm::erf, f64::INFINITY);
}

fn listed(runs: &[Run]) -> Vec<i64> {
    let width = runs.iter().map(|run| run.length).sum();
    let mut indexes = vec![0; width];
    Pattern { rows: Rows::Listed(&[0]), runs, width }.list(&mut indexes);
    indexes
}

#[test]
fn runs_agree_with_lists() {
    for seed in 0..2000 {
        let mut random = numbers(seed);
        let mut below = |limit: u64| (random.next().unwrap() % limit) as i64;
        let mut runs = vec![Run { start: below(60) - 20, step: below(7) - 3, length: 40 }];
        for _ in 0..3 {
            let makers = [Function::Divide, Function::Clamp, Function::Wrap, Function::IsWithin, Function::Position];
            let function = makers[below(5) as usize](1 + below(30));
            let before = listed(&runs);
            let wanted: Vec<_> = before.iter().map(|index| function.of(*index)).collect();
            let mut applied = Vec::new();
            function.apply_to_runs(&runs, &mut applied);
            let mut list = before.clone();
            function.apply_to_list(&mut list);
            assert_eq!((listed(&applied), list), (wanted.clone(), wanted.clone()), "{function:?} of {runs:?}");

            let times = below(9) - 4;
            add_runs(&runs.clone(), &applied, times, &mut runs);
            assert!(listed(&runs).into_iter().eq(before.iter().zip(&wanted).map(|(a, b)| a + b * times)));
        }
    }
}

#[test]
fn orders_agree_with_a_stable_sort() {
    let encoding = Encoding { size: 8, is_signed: true, infinity: Some(f64::INFINITY.to_bits()) };
    let order = |a: f64, b: f64| a.partial_cmp(&b).unwrap_or(a.is_nan().cmp(&b.is_nan()));
    for (seed, length) in [1, 2, 24, 25, 100, 999, 5000, 40_000].into_iter().cycle().take(24).enumerate() {
        let value = |bits: u64| match (seed / 8, bits % 50) {
            (_, 0) => f64::NAN,
            (_, 1) => -0.0,
            (0, _) => (bits >> 58) as f64 - 30.0,
            (1, _) => f64::from_bits(bits),
            _ => (bits as i64) as f64,
        };
        let values: Vec<f64> = numbers(seed as u64).take(length).map(value).collect();
        let matrix = Matrix { bytes: cast_slice(&values), encoding, length };
        let mut rising: Vec<i64> = (0..length as i64).collect();
        let mut falling = rising.clone();
        rising.sort_by(|a, b| order(values[*a as usize], values[*b as usize]));
        falling.sort_by(|a, b| order(values[*b as usize], values[*a as usize]));
        let agrees = |got: &[f64], place: usize| order(got[place], values[rising[place] as usize]).is_eq();

        let mut spare = vec![0_u64; sort::spare_for_argsort(&matrix) / 8];
        let mut positions = vec![0; length];
        sort::argsort(matrix, false, &mut positions, cast_slice_mut(&mut spare)).unwrap();
        assert_eq!(positions, rising);

        let mut sorted = vec![0.0; length];
        sort::sort(matrix, false, cast_slice_mut(&mut sorted), cast_slice_mut(&mut spare[..length])).unwrap();
        assert!((0..length).all(|place| agrees(&sorted, place)));

        search::search_sorted(encoding, cast_slice(&sorted), matrix.bytes, true, &mut positions).unwrap();
        let place_of = |query: &f64| sorted.partition_point(|value| order(*value, *query).is_le()) as i64;
        assert!(positions.iter().copied().eq(values.iter().map(place_of)));

        let k = length.div_ceil(100);
        select::top_k(matrix, k, cast_slice_mut(&mut sorted[..k]), &mut positions[..k]).unwrap();
        assert_eq!(positions[..k], falling[..k]);

        select::partition(matrix, &[length as i64 / 3], cast_slice_mut(&mut sorted)).unwrap();
        assert!([length / 3, (length / 3 + 1).min(length - 1), length - 1].iter().all(|place| agrees(&sorted, *place)));
    }
}

#[test]
fn products_of_shorts_equal_plain_sums() {
    use crate::short_product::{ShortProduct, is_fast};
    for seed in (0..200).filter(|_| is_fast()) {
        let mut random = numbers(seed);
        let [m, n, k] = [20, 40, 30].map(|most| 1 + (random.next().unwrap() % most) as usize);
        let values: Vec<i16> = random.take(m * (k + 1) + (n + 1) * (k + 1)).map(|bits| bits as i16).collect();
        let (a, b) = values.split_at(m * (k + 1));
        let b_strides = if seed % 2 == 0 { [1, n + 1] } else { [k + 1, 1] };
        let b = &b[..=(n - 1) * b_strides[0] + (k - 1) * b_strides[1]];
        let is_added = seed % 3 == 0;
        let mut sums = vec![7; m * (n + 2)];
        ShortProduct { a, a_pitch: k + 1, b, b_strides, pitch: n + 2, size: [m, n, k], is_added }.multiply(&mut sums);
        for (place, sum) in sums.iter().enumerate() {
            let (row, column) = (place / (n + 2), place % (n + 2));
            let product =
                |i: usize| i64::from(a[row * (k + 1) + i]) * i64::from(b[column * b_strides[0] + i * b_strides[1]]);
            let wanted = if column < n { (0..k).map(product).sum::<i64>() + 7 * i64::from(is_added) } else { 7 };
            assert_eq!(*sum, wanted as i32, "seed {seed}, at [{row}, {column}]");
        }
    }
}

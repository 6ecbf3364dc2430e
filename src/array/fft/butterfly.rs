//! Straight-line OpenCL C for the transform of a few values.

use std::f64::consts::TAU;

/// The expressions of a real and an imaginary part.
type Complex = [String; 2];

#[derive(Default)]
struct Writer {
    lines: Vec<String>,
    /// That of a literal of the type.
    suffix: &'static str,
}

impl Writer {
    fn named(&mut self, value: Complex) -> Complex {
        value.map(|text| {
            self.lines.push(format!("    T v{} = {text};", self.lines.len()));
            format!("v{}", self.lines.len() - 1)
        })
    }

    fn combined(&mut self, a: &Complex, sign: char, b: &Complex) -> Complex {
        self.named([0, 1].map(|part| format!("{} {sign} {}", a[part], b[part])))
    }

    /// The cosine and the sine of `turn / whole` of a circle.
    fn angle(&self, turn: usize, whole: usize) -> Complex {
        let (sine, cosine) = (TAU * turn as f64 / whole as f64).sin_cos();
        [cosine, sine].map(|value| format!("{value:e}{}", self.suffix))
    }

    /// Clockwise.
    fn turned(&mut self, value: &Complex, turn: usize, whole: usize) -> Complex {
        let ([re, im], [cosine, sine]) = (value, self.angle(turn, whole));
        match turn {
            0 => value.clone(),
            _ if 4 * turn == whole => self.named([im.clone(), format!("-{re}")]),
            _ => self.named([format!("{re} * {cosine} + {im} * {sine}"), format!("{im} * {cosine} - {re} * {sine}")]),
        }
    }

    fn transform(&mut self, values: &[Complex]) -> Vec<Complex> {
        let length = values.len();
        match (2..length).find(|factor| length.is_multiple_of(*factor)) {
            Some(factor) => self.composite(values, factor),
            None if length == 2 => ['+', '-'].map(|sign| self.combined(&values[0], sign, &values[1])).into(),
            None => self.odd(values),
        }
    }

    /// Cooley and Tukey's step.
    fn composite(&mut self, values: &[Complex], factor: usize) -> Vec<Complex> {
        let (length, mut results) = (values.len(), values.to_vec());
        let parts: Vec<_> = (0..factor)
            .map(|first| self.transform(&values[first..].iter().step_by(factor).cloned().collect::<Vec<_>>()))
            .collect();
        for k in 0..length / factor {
            let turned: Vec<_> =
                parts.iter().enumerate().map(|(part, values)| self.turned(&values[k], part * k, length)).collect();
            results[k..]
                .iter_mut()
                .step_by(length / factor)
                .zip(self.transform(&turned))
                .for_each(|(result, value)| *result = value);
        }
        results
    }

    /// Values at opposite angles share their multiplications.
    fn odd(&mut self, values: &[Complex]) -> Vec<Complex> {
        let (length, half) = (values.len(), 1..=values.len() / 2);
        let [sums, differences]: [Vec<_>; 2] =
            ['+', '-'].map(|sign| half.clone().map(|j| self.combined(&values[j], sign, &values[length - j])).collect());
        let mut results = values.to_vec();
        results[0] = sums.iter().fold(values[0].clone(), |total, sum| self.combined(&total, '+', sum));
        for k in half {
            let weighted = |terms: &[Complex], function: usize, part: usize| {
                let term = |(j, value): (usize, &Complex)| {
                    format!("{} * {}", value[part], self.angle(j * k % length, length)[function])
                };
                (1..).zip(terms).map(term).collect::<Vec<_>>().join(" + ")
            };
            let even = [0, 1].map(|part| format!("{} + {}", values[0][part], weighted(&sums, 0, part)));
            let odd = [weighted(&differences, 1, 1), format!("-({})", weighted(&differences, 1, 0))];
            let (even, odd) = (self.named(even), self.named(odd));
            (results[k], results[length - k]) = (self.combined(&even, '+', &odd), self.combined(&even, '-', &odd));
        }
        results
    }
}

/// `butterfly<radix>(re, im)` transforms two arrays of `T` in place.
pub(super) fn function(radix: usize, is_double: bool) -> String {
    let mut writer = Writer { suffix: if is_double { "" } else { "f" }, ..Default::default() };
    let values: Vec<_> = (0..radix).map(|at| writer.named([format!("re[{at}]"), format!("im[{at}]")])).collect();
    let results = writer.transform(&values);
    let stores: String =
        results.iter().enumerate().map(|(at, [re, im])| format!("    re[{at}] = {re}, im[{at}] = {im};\n")).collect();
    format!(
        "inline __attribute__((always_inline)) void butterfly{radix}(T *re, T *im) {{\n{}\n{stores}}}\n",
        writer.lines.join("\n")
    )
}

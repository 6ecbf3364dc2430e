//! Straight-line OpenCL C for the transform of a few values.

use std::f64::consts::TAU;

/// The source of `butterfly<radix>(re, im)`, which transforms two arrays of `T` in place.
pub fn function(radix: usize, is_double: bool) -> String {
    let mut writer = Writer { lines: Vec::new(), literal_suffix: if is_double { "" } else { "f" } };
    let mut inputs = Vec::new();
    for place in 0..radix {
        inputs.push(writer.declare(format!("re[{place}]"), format!("im[{place}]")));
    }
    let mut stores = String::new();
    for (place, Complex { re, im }) in writer.transform(&inputs).iter().enumerate() {
        stores += &format!("    re[{place}] = {re}, im[{place}] = {im};\n");
    }
    let body = writer.lines.join("\n");
    format!("inline __attribute__((always_inline)) void butterfly{radix}(T *re, T *im) {{\n{body}\n{stores}}}\n")
}

/// The names of the variables that hold a complex value.
#[derive(Clone)]
struct Complex {
    re: String,
    im: String,
}

/// Collects the statements of one function.
struct Writer {
    lines: Vec<String>,
    literal_suffix: &'static str,
}

impl Writer {
    /// Writes two new variables with these expressions.
    fn declare(&mut self, re: String, im: String) -> Complex {
        Complex { re: self.declare_real(re), im: self.declare_real(im) }
    }

    fn declare_real(&mut self, expression: String) -> String {
        let name = format!("v{}", self.lines.len());
        self.lines.push(format!("    T {name} = {expression};"));
        name
    }

    fn add(&mut self, a: &Complex, b: &Complex) -> Complex {
        self.declare(format!("{} + {}", a.re, b.re), format!("{} + {}", a.im, b.im))
    }

    fn subtract(&mut self, a: &Complex, b: &Complex) -> Complex {
        self.declare(format!("{} - {}", a.re, b.re), format!("{} - {}", a.im, b.im))
    }

    /// The literals of the cosine and the sine of `step / order` of a circle.
    fn cosine_and_sine(&self, step: usize, order: usize) -> [String; 2] {
        let (sine, cosine) = (TAU * step as f64 / order as f64).sin_cos();
        [cosine, sine].map(|value| format!("{value:e}{}", self.literal_suffix))
    }

    /// Multiplies by a twiddle factor, which rotates clockwise by `step / order` of a circle.
    fn rotate(&mut self, value: &Complex, step: usize, order: usize) -> Complex {
        let Complex { re, im } = value;
        if step == 0 {
            return value.clone();
        }
        if 4 * step == order {
            return self.declare(im.clone(), format!("-{re}"));
        }
        let [cosine, sine] = self.cosine_and_sine(step, order);
        self.declare(format!("{re} * {cosine} + {im} * {sine}"), format!("{im} * {cosine} - {re} * {sine}"))
    }

    fn transform(&mut self, values: &[Complex]) -> Vec<Complex> {
        let length = values.len();
        match (2..length).find(|factor| length.is_multiple_of(*factor)) {
            Some(factor) => self.transform_composite(values, factor),
            None if length == 2 => vec![self.add(&values[0], &values[1]), self.subtract(&values[0], &values[1])],
            None => self.transform_odd_prime(values),
        }
    }

    /// Cooley and Tukey's step: transforms of every `factor`th value, twiddle factors, and transforms across those.
    fn transform_composite(&mut self, values: &[Complex], factor: usize) -> Vec<Complex> {
        let length = values.len();
        let part_length = length / factor;
        let mut parts = Vec::new();
        for first in 0..factor {
            let decimated: Vec<_> = values[first..].iter().step_by(factor).cloned().collect();
            parts.push(self.transform(&decimated));
        }
        let mut results = values.to_vec();
        for k in 0..part_length {
            let mut rotated = Vec::new();
            for (number, part) in parts.iter().enumerate() {
                rotated.push(self.rotate(&part[k], number * k, length));
            }
            for (number, result) in self.transform(&rotated).into_iter().enumerate() {
                results[k + number * part_length] = result;
            }
        }
        results
    }

    /// The plain sums of a transform, in which values at opposite angles share their multiplications.
    fn transform_odd_prime(&mut self, values: &[Complex]) -> Vec<Complex> {
        let length = values.len();
        let half = 1..=length / 2;
        let sums: Vec<_> = half.clone().map(|j| self.add(&values[j], &values[length - j])).collect();
        let differences: Vec<_> = half.clone().map(|j| self.subtract(&values[j], &values[length - j])).collect();
        let mut results = values.to_vec();
        for sum in &sums {
            results[0] = self.add(&results[0], sum);
        }
        for k in half.clone() {
            // The cosines make what results k and -k have in common, and the sines what sets them apart.
            let mut even_re = vec![values[0].re.clone()];
            let mut even_im = vec![values[0].im.clone()];
            let mut odd_re = Vec::new();
            let mut odd_im = Vec::new();
            for j in half.clone() {
                let [cosine, sine] = self.cosine_and_sine(j * k % length, length);
                even_re.push(format!("{} * {cosine}", sums[j - 1].re));
                even_im.push(format!("{} * {cosine}", sums[j - 1].im));
                odd_re.push(format!("{} * {sine}", differences[j - 1].im));
                odd_im.push(format!("{} * {sine}", differences[j - 1].re));
            }
            let even = self.declare(even_re.join(" + "), even_im.join(" + "));
            let odd = self.declare(odd_re.join(" + "), format!("-({})", odd_im.join(" + ")));
            results[k] = self.add(&even, &odd);
            results[length - k] = self.subtract(&even, &odd);
        }
        results
    }
}

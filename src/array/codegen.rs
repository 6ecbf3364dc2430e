//! A formula as OpenCL C. The kernels in ops/ use it through these macros:
//!
//! - `PARAMETERS` ends the kernel's parameter list.
//! - `LOCATE(row)` finds a row in every leaf.
//! - `VALUE(mid, i, live)` is the `VECTOR(TYPE)` at `i` in that row, of which the first `live` lanes count.
//! - `PUT(i, value, live)` stores one in the target.

use super::dtype::computed_as;
use super::formula::{Formula, Leaf, Spacing, Step};
use super::node::Source;
use super::op::{Op, vector};
use crate::types::Scalar;
use std::collections::BTreeSet;

/// The parts of the source that grow with each leaf.
#[derive(Default)]
struct Parts {
    kernel_parameters: String,
    value_parameters: String,
    value_arguments: String,
    bases: String,
    helpers: BTreeSet<String>,
}

impl Formula {
    pub fn source(&self) -> String {
        let mut parts = Parts::default();
        let outer = self.outer_loops().len();
        let mut locate = String::from("INDEX at0 = (row);");
        for axis in (1..outer).rev() {
            parts.kernel_parameters.insert_str(0, &format!(", INDEX length{axis}"));
            locate += &format!(" INDEX at{axis} = at0 % length{axis}; at0 /= length{axis};");
        }
        let reads: Vec<_> = self.leaves.iter().enumerate().map(|(n, leaf)| self.declare(n, leaf, &mut parts)).collect();
        let mut body = String::new();
        for (number, (step, dtype)) in self.steps.iter().enumerate() {
            let value = match step {
                Step::Leaf(leaf) => reads[*leaf].clone(),
                Step::Apply(op, inputs) => self.apply(number, op, inputs, &mut parts.helpers),
            };
            body += &format!("    {} v{number} = {value};\n", vector(*dtype, self.width));
        }
        let Parts { kernel_parameters, value_parameters, value_arguments, bases, helpers } = parts;
        let helpers: String = helpers.into_iter().collect();
        let random = if helpers.contains("DEFINE_random") { include_str!("ops/random.cl") } else { "" };
        let (width, ty, last) = (self.width, computed_as(self.dtype()).name(), self.steps.len() - 1);
        // Contracting a * b + c would make a fused result differ from one computed step by step.
        format!(
            "#pragma OPENCL FP_CONTRACT OFF\n#define WIDTH {width}\n#define TYPE {ty}\n{}{}{random}{helpers}\
            __attribute__((always_inline)) VECTOR(TYPE) compute(INDEX i, int live{value_parameters}) {{\n\
            {body}    return v{last};\n}}\n\
            #define PARAMETERS {kernel_parameters}\n\
            #define LOCATE(row) {locate}{bases}\n\
            #define VALUE(mid, i, live) compute(i, live{value_arguments})\n\
            #define PUT(i, value, live) {}\n",
            include_str!("vectors.cl"),
            include_str!("scalars.cl"),
            self.target().map(|target| self.put(target)).unwrap_or_default(),
        )
    }

    /// Adds a leaf's parameters, and gives the expression that reads it.
    fn declare(&self, n: usize, leaf: &Leaf, parts: &mut Parts) -> String {
        let is_target = self.has_target && n + 1 == self.leaves.len();
        let (scalar, ty) = (vector(leaf.dtype, 1), vector(leaf.dtype, self.width));
        let stored = if leaf.dtype == Scalar::Half { "half" } else { &scalar };
        let source = match leaf.view.source {
            Source::Constant(_) => Some((scalar.clone(), format!("c{n}"))),
            Source::Memory(_) if is_target => Some((format!("global {stored} *restrict"), format!("p{n}"))),
            Source::Memory(_) => Some((format!("global const {stored} *restrict"), format!("p{n}"))),
            Source::Offsets => None,
        };
        if let Some((ty, name)) = source {
            parts.kernel_parameters += &format!(", {ty} {name}");
            // Oclgrind cannot run what `restrict` leaves behind in an inlined function.
            parts.value_parameters += &format!(", {} {name}", ty.trim_end_matches("restrict"));
            parts.value_arguments += &format!(", {name}");
        }
        if matches!(leaf.view.source, Source::Constant(_)) {
            return format!("({ty})c{n}");
        }
        let (outer, inner) = (self.outer_loops().len(), self.loops.len() - 1);
        parts.kernel_parameters += &format!(", INDEX o{n}");
        parts.kernel_parameters.extend((0..leaf.passed_strides().len()).map(|axis| format!(", INDEX s{n}_{axis}")));
        let terms: String = (0..outer).map(|axis| format!(" + at{axis} * s{n}_{axis}")).collect();
        parts.bases += &format!(" INDEX b{n} = o{n}{terms};");
        let mid = if self.has_mid { format!(" + (mid) * s{n}_{outer}") } else { String::new() };
        let stride = match leaf.spacing() {
            Spacing::Adjacent => "1".into(),
            Spacing::Repeated => "0".into(),
            Spacing::Strided => format!("s{n}_{inner}"),
        };
        parts.value_parameters += &format!(", INDEX b{n}, INDEX s{n}");
        parts.value_arguments += &format!(", b{n}{mid}, {stride}");
        let at = format!("b{n} + i * s{n}");
        match (&leaf.view.source, leaf.spacing()) {
            _ if is_target => String::new(),
            (Source::Offsets, _) if self.width == 1 => at,
            (Source::Offsets, _) => format!("({ty})({at}) + convert_{ty}(LANE_NUMBERS) * ({ty})s{n}"),
            _ if leaf.dtype == Scalar::Half => format!("vload_half({at}, p{n})"),
            (_, spacing) if self.width == 1 || spacing == Spacing::Repeated => format!("({ty})p{n}[{at}]"),
            (_, spacing) => {
                parts.helpers.insert(format!("DEFINE_gather(gather_{scalar}, {scalar})\n"));
                let gather = format!("gather_{scalar}(p{n} + ({at}), s{n}, live)");
                match spacing {
                    Spacing::Adjacent => format!("live == WIDTH ? LOAD({scalar}, p{n} + ({at})) : {gather}"),
                    _ => gather,
                }
            }
        }
    }

    fn apply(&self, number: usize, op: &Op, inputs: &[usize], helpers: &mut BTreeSet<String>) -> String {
        let (from, to) = (self.steps[inputs[inputs.len() - 1]].1, self.steps[number].1);
        let mut define = |helper: &str, name: String, dtype| {
            helpers.insert(format!("DEFINE_{helper}({name}, {})\n", vector(dtype, 1)));
            name
        };
        match (to, op, from) {
            (Scalar::Half, Op::Cast, Scalar::Double) => {
                drop(define("round_to_half", "round_double_to_half".into(), from))
            }
            (Scalar::Half, ..) => drop(define("round_to_half", "round_to_half".into(), to)),
            _ => {}
        }
        let function = match op {
            Op::Helper(helper) => define(helper, format!("{helper}_{}", vector(from, 1)), from),
            Op::Custom(custom) => {
                let name = format!("map{number}");
                helpers.insert(custom.define(&name));
                name
            }
            _ => String::new(),
        };
        let operands: Vec<_> = inputs.iter().map(|input| format!("v{input}")).collect();
        op.source(&operands, from, to, self.width, &function)
    }

    fn put(&self, target: &Leaf) -> String {
        let (n, inner) = (self.leaves.len() - 1, self.loops.len() - 1);
        let stride = if target.spacing() == Spacing::Strided { format!(" * s{n}_{inner}") } else { String::new() };
        match target.dtype {
            Scalar::Half => format!("vstore_half_rte(value, b{n} + (i){stride}, p{n})"),
            _ => format!("STORE_LANES(TYPE, p{n} + (b{n} + (i){stride}), value, live)"),
        }
    }
}

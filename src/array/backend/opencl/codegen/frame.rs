//! What every generated kernel has around its statements: macros, parameters, and the sizes that come in bundles.

use super::library::{Library, PRELUDE, vector};
use super::writer::stored_as;
use crate::array::ir::dtype;
use crate::array::schedule::{Kernel, Parameter};

/// The macros, and the functions of the library that were used.
pub fn heading(kernel: &Kernel, mut library: Library) -> String {
    let (index, signed) = (kernel.index_type(), dtype::signed(kernel.index_type().size()).name());
    let vectors = [1, 2, 4, 8, 16].map(|width| library.expand("#define INDEXES$W $T\n", index, width)).concat();
    let divide = if kernel.is_wide { "((n) / (by))" } else { "(uint)((ulong)(n) * (by) >> (shift))" };
    let macros = format!(
        "#define GROUP {}\n#define WIDTH $N\n#define SPACED {}\n#define INDEX $S\n#define SIGNED {signed}\n{vectors}\
        #define LANE_INDEXES $T\n#define LANES ($T)($each(0x#))\n#define DIVIDE(n, by, shift) {divide}\n",
        kernel.group,
        u8::from(kernel.is_spaced),
    );
    let macros = library.expand(&macros, index, kernel.width);
    // Contracting a * b + c would make a fused result differ from one computed step by step.
    format!("{PRELUDE}#pragma OPENCL FP_CONTRACT OFF\n{macros}{}{}", include_str!("frame.cl"), library.source)
}

fn indexes(kernel: &Kernel) -> impl Iterator<Item = usize> {
    (0..kernel.parameters.len()).filter(|number| kernel.parameters[*number] == Parameter::Index)
}

/// The type and the name of each.
pub fn parameters(kernel: &Kernel) -> Vec<[String; 2]> {
    let bundles = 0..indexes(kernel).count().div_ceil(Kernel::BUNDLE);
    let bundles = bundles.map(|bundle| [vector(kernel.index_type(), Kernel::BUNDLE), format!("n{bundle}")]);
    let others = kernel.parameters.iter().enumerate().filter_map(|(number, parameter)| {
        let ty = match *parameter {
            Parameter::Input(dtype) => format!("global const {} *restrict", vector(stored_as(dtype), 1)),
            Parameter::Output(dtype) => format!("global {} *restrict", vector(stored_as(dtype), 1)),
            Parameter::Scalar(dtype) => vector(dtype, 1),
            Parameter::Index => return None,
        };
        Some([ty, format!("p{number}")])
    });
    bundles.chain(others).collect()
}

pub fn declare(parameters: &[[String; 2]]) -> String {
    parameters.iter().map(|parameter| parameter.join(" ")).collect::<Vec<_>>().join(", ")
}

/// Statements that name each index in the bundles.
pub fn unbundle(kernel: &Kernel) -> Vec<String> {
    let each = |(place, number): (usize, usize)| {
        let name = kernel.sizes().nth(number).map_or(format!("p{number}"), String::from);
        format!("{name} = n{}.s{:x}", place / Kernel::BUNDLE, place % Kernel::BUNDLE)
    };
    let all: Vec<_> = indexes(kernel).enumerate().map(each).collect();
    all.chunks(6).map(|some| format!("const INDEX {};", some.join(", "))).collect()
}

//! What every generated kernel has around its statements: macros, parameters, and the indexes that come in bundles.

use super::library::{Library, PRELUDE, vector};
use super::writer::stored_as;
use crate::array::ir::dtype;
use crate::array::schedule::{Kernel, Parameter};

/// How many indexes one statement of `unbundle` names.
const INDEXES_PER_STATEMENT: usize = 6;

/// One parameter of the OpenCL C function.
pub struct Declaration {
    ty: String,
    pub name: String,
}

/// Returns all that comes before the kernel: the macros, and the functions of the library that it uses.
pub fn heading(kernel: &Kernel, mut library: Library) -> String {
    let index_type = kernel.index_type();
    let mut macros = format!("#define GROUP {}\n", kernel.group);
    macros += "#define WIDTH $N\n";
    macros += &format!("#define SPACED {}\n", u8::from(kernel.is_spaced));
    macros += "#define INDEX $S\n";
    macros += &format!("#define SIGNED {}\n", dtype::signed(index_type.size()).name());
    for width in [1, 2, 4, 8, 16] {
        macros += &library.expand("#define INDEXES$W $T\n", index_type, width);
    }
    macros += "#define LANE_INDEXES $T\n";
    macros += "#define LANES ($T)($each(0x#))\n";
    let quotient = if kernel.is_wide { "((n) / (by))" } else { "(uint)((ulong)(n) * (by) >> (shift))" };
    macros += &format!("#define DIVIDE(n, by, shift) {quotient}\n");
    let macros = library.expand(&macros, index_type, kernel.width);

    // Contracting a * b + c would make a fused result differ from one that is computed op by op.
    let no_contraction = "#pragma OPENCL FP_CONTRACT OFF\n";
    [PRELUDE, no_contraction, &macros, include_str!("frame.cl"), &library.source].concat()
}

/// Returns the function's parameters: first the bundles of indexes, and then all others.
pub fn parameters(kernel: &Kernel) -> Vec<Declaration> {
    let mut declarations = Vec::new();
    for bundle in 0..kernel.bundles() {
        declarations.push(Declaration { ty: vector(kernel.index_type(), Kernel::BUNDLE), name: format!("n{bundle}") });
    }
    for (number, parameter) in kernel.parameters.iter().enumerate() {
        let ty = match *parameter {
            Parameter::Input(dtype) => format!("global const {} *restrict", vector(stored_as(dtype), 1)),
            Parameter::Output(dtype) => format!("global {} *restrict", vector(stored_as(dtype), 1)),
            Parameter::Scalar(dtype) => vector(dtype, 1),
            Parameter::Index => continue,
        };
        declarations.push(Declaration { ty, name: format!("p{number}") });
    }
    declarations
}

/// Returns the text of a parameter list.
pub fn declare(parameters: &[Declaration]) -> String {
    let texts: Vec<_> = parameters.iter().map(|parameter| format!("{} {}", parameter.ty, parameter.name)).collect();
    texts.join(", ")
}

/// Returns statements that give a name to each index in the bundles.
pub fn unbundle(kernel: &Kernel) -> Vec<String> {
    let mut definitions = Vec::new();
    for (number, parameter) in kernel.parameters.iter().enumerate() {
        if *parameter != Parameter::Index {
            continue;
        }
        let name = match kernel.size_names().get(number) {
            Some(name) => name.to_string(),
            None => format!("p{number}"),
        };
        let bundle = definitions.len() / Kernel::BUNDLE;
        let lane = definitions.len() % Kernel::BUNDLE;
        definitions.push(format!("{name} = n{bundle}.s{lane:x}"));
    }
    definitions.chunks(INDEXES_PER_STATEMENT).map(|chunk| format!("const INDEX {};", chunk.join(", "))).collect()
}

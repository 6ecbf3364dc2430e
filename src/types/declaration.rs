//! Types as OpenCL C source.

use super::layout::Struct;
use super::{Scalar, Type};

impl Type {
    /// Source that defines every struct in this type, inner ones first. A type without structs is just its name.
    pub fn declaration(&self) -> String {
        let structs = Self::structs_within([self]).expect("names were checked when the struct was made");
        if structs.is_empty() {
            return self.to_string();
        }
        let uses = |wanted: Scalar| {
            let mut fields = structs.iter().flat_map(|record| &record.fields);
            fields.any(|field| field.ty.is_made_of(&Type::scalar(wanted)))
        };
        let mut source = String::new();
        for (scalar, extension) in [(Scalar::Half, "cl_khr_fp16"), (Scalar::Double, "cl_khr_fp64")] {
            if uses(scalar) {
                source += &format!("#ifdef {extension}\n#pragma OPENCL EXTENSION {extension} : enable\n#endif\n");
            }
        }
        source.extend(structs.into_iter().map(define));
        source
    }
}

fn define(record: &Struct) -> String {
    let attribute = if record.packed { "__attribute__((packed)) " } else { "" };
    let mut source = format!("typedef struct {attribute}{} {{\n", record.name);
    for field in &record.fields {
        // On Arm, Clang aligns no vector to more than 16 bytes, whatever the specification says.
        let aligned = match field.ty.innermost() {
            vector @ Type::Number(..) if vector.alignment() > 16 && !record.packed => {
                format!(" __attribute__((aligned({})))", vector.alignment())
            }
            _ => String::new(),
        };
        let declare = |element: &Type| format!("    {element} {}{}{aligned};\n", field.name, field.ty.dimensions());
        source += &match *field.ty.innermost() {
            // Without the extension `half` cannot be a member; its bits still can, for vload_half().
            ref half @ Type::Number(Scalar::Half, lanes) => {
                let bits = Type::Number(Scalar::UShort, lanes);
                format!("#ifdef cl_khr_fp16\n{}#else\n{}#endif\n", declare(half), declare(&bits))
            }
            ref element => declare(element),
        };
    }
    source + &format!("}} {};\n", record.name)
}

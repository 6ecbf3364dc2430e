//! Writes types as OpenCL C source.

use super::layout::{Field, Struct};
use super::{Scalar, Type};

impl Type {
    /// Returns source that defines every struct in this type, inner ones first. A type without structs gives just its
    /// name.
    pub fn declaration(&self) -> String {
        let structs = Self::structs_within([self]).expect("names were checked when the struct was made");
        if structs.is_empty() {
            return self.to_string();
        }
        let mut source = String::new();
        for (scalar, extension) in [(Scalar::Half, "cl_khr_fp16"), (Scalar::Double, "cl_khr_fp64")] {
            if structs.iter().any(|record| has_field_of(record, scalar)) {
                source += &format!("#ifdef {extension}\n#pragma OPENCL EXTENSION {extension} : enable\n#endif\n");
            }
        }
        for record in structs {
            source += &struct_definition(record);
        }
        source
    }
}

/// Returns whether a field of the struct is this scalar, or a vector or array of it.
fn has_field_of(record: &Struct, scalar: Scalar) -> bool {
    record.fields.iter().any(|field| field.ty.is_made_of(&Type::scalar(scalar)))
}

/// Returns the `typedef` of one struct.
fn struct_definition(record: &Struct) -> String {
    let attribute = if record.packed { "__attribute__((packed)) " } else { "" };
    let mut source = format!("typedef struct {attribute}{} {{\n", record.name);
    for field in &record.fields {
        source += &field_declaration(field, record.packed);
    }
    source + &format!("}} {};\n", record.name)
}

/// Returns the lines that declare one field of a struct.
fn field_declaration(field: &Field, is_packed: bool) -> String {
    let element = field.ty.innermost();
    let mut declarator = format!("{}{}", field.name, field.ty.dimensions());
    // On Arm, Clang aligns no vector to more than 16 bytes, whatever the specification says.
    if matches!(element, Type::Number(..)) && element.alignment() > 16 && !is_packed {
        declarator += &format!(" __attribute__((aligned({})))", element.alignment());
    }
    let line = format!("    {element} {declarator};\n");
    if let Type::Number(Scalar::Half, lanes) = *element {
        // Without the extension `half` cannot be a member; its bits still can, for vload_half().
        let bits = Type::Number(Scalar::UShort, lanes);
        return format!("#ifdef cl_khr_fp16\n{line}#else\n    {bits} {declarator};\n#endif\n");
    }
    line
}

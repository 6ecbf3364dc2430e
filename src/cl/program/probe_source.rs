//! Writes the OpenCL C of a probe, which asks the compiler about a source's types, and interprets its answers.
//! Nothing here uses a device.
//!
//! The questions use Clang's built-ins, which are valid for any type; `vec_step` or arithmetic on a struct would not
//! compile. Every driver that we know compiles with Clang. With another the probe fails, and stated types are believed.

use super::samples::{Field, sampling};
use super::signature::{Parameter, without_tag};
use crate::cl::memory::IMAGE_TYPES;
use crate::types::{Scalar, Type};
use std::collections::HashMap;
use std::sync::LazyLock;

/// The most fields that are compared. Past them only a struct's size is.
const MAX_FIELDS: usize = 1024;
/// The most array dimensions that a probe can look through.
const MAX_DIMENSIONS: usize = 4;

/// What probes have found out about one program.
#[derive(Default)]
pub(in crate::cl) struct ProbeCache {
    /// One parameter for each use of an alias, by value or through a pointer.
    pub uses: Option<Vec<Parameter>>,
    /// The built-in type of each alias that stands for one.
    pub built_ins: Option<HashMap<String, &'static str>>,
    /// The layouts that have been probed, newest first.
    pub layouts: Vec<CachedLayout>,
}

/// The result of comparing an alias with a stated struct.
pub(in crate::cl) struct CachedLayout {
    pub alias: String,
    /// It is `None` if only the size was asked for.
    pub stated: Option<Type>,
    /// It is `None` if the compiler cannot say.
    pub layout: Option<Layout>,
}

/// The size of a source's type, and how it compares with a stated struct.
#[derive(Clone)]
pub(in crate::cl) struct Layout {
    pub size: usize,
    /// The first difference from the stated struct, as words for an error message.
    pub difference: Option<String>,
}

/// A built-in type that a probe can recognize.
struct BuiltIn {
    name: String,
    /// The macro that is defined if the device has the type. It is `None` if every device has it.
    feature_macro: Option<&'static str>,
}

/// All such types. `OPENCL_KIND` answers with an index into this list plus 1, or with 0 for any other type.
static BUILT_INS: LazyLock<Vec<BuiltIn>> = LazyLock::new(|| {
    let mut all = Vec::new();
    for scalar in Scalar::ALL {
        let feature_macro = match scalar {
            Scalar::Half => Some("cl_khr_fp16"),
            Scalar::Double => Some("cl_khr_fp64"),
            _ => None,
        };
        // A pointer to half needs no extension.
        let scalar_macro = if scalar == Scalar::Half { None } else { feature_macro };
        all.push(BuiltIn { name: scalar.name().to_owned(), feature_macro: scalar_macro });
        if scalar != Scalar::Bool {
            for lanes in [2, 3, 4, 8, 16] {
                all.push(BuiltIn { name: Type::Number(scalar, lanes).to_string(), feature_macro });
            }
        }
    }
    let feature_macro = Some("__IMAGE_SUPPORT__");
    all.push(BuiltIn { name: "sampler_t".to_owned(), feature_macro });
    for (_, name) in IMAGE_TYPES {
        all.push(BuiltIn { name: name.to_owned(), feature_macro });
    }
    all
});

/// Returns the built-in type that an answer of `OPENCL_KIND` names.
pub(super) fn built_in(answer: u64) -> Option<&'static str> {
    let index = (answer as usize).checked_sub(1)?;
    Some(&BUILT_INS.get(index)?.name)
}

/// Returns whether the bytes of one scalar can serve as the other's. Signedness is ignored: it is a matter of reading,
/// and an enum may have either.
pub(super) fn are_compatible(a: Scalar, b: Scalar) -> bool {
    use Scalar::*;
    match (a, b) {
        (Half, UShort) | (UShort, Half) => true,
        (Half | Float | Double, _) | (_, Half | Float | Double) => a == b,
        _ => a.size() == b.size(),
    }
}

/// A field of the stated struct that the probe asks about by name.
struct AskedField {
    /// Its name from the outermost struct on, as in `position.x`.
    path: String,
    /// Its offset in the struct that directly holds it.
    offset: usize,
    ty: Type,
    /// The index of its three answers: its offset, its size and its built-in type.
    first_answer: usize,
}

impl AskedField {
    /// Returns how the source's field differs from this one, as words for an error message.
    fn difference(&self, answers: &[u64]) -> Option<String> {
        let Self { path, offset, ty, first_answer } = self;
        let real_offset = answers[*first_answer] as usize;
        let real_size = answers[first_answer + 1] as usize;
        let real_type = built_in(answers[first_answer + 2]).and_then(Type::builtin);
        if real_offset != *offset {
            return Some(format!("has its field {path} at byte {real_offset}, not {offset}"));
        }
        if let Some(real @ Type::Number(scalar, lanes)) = real_type {
            if !ty.has_only(&|stated| are_compatible(stated, scalar)) {
                return Some(format!("has {real} in its field {path}, not {}", ty.innermost()));
            }
            // A float3 may be stated as three floats.
            if lanes == 3 && real_size == ty.size() + scalar.size() {
                return None;
            }
        }
        if real_size != ty.size() {
            return Some(format!("has {real_size} bytes in its field {path}, not {}", ty.size()));
        }
        None
    }
}

/// The questions of one probe. Each is a constant expression, whose value the probe's kernel writes out.
#[derive(Default)]
pub(super) struct ProbeSource {
    /// The `typedef` and `#undef` lines that the expressions need.
    declarations: String,
    expressions: Vec<String>,
    /// The number of typedefs so far, which makes their names unique.
    typedefs: usize,
    fields: Vec<AskedField>,
    /// The fields of the stated struct that are not asked about by name.
    pub other_fields: Vec<Field>,
}

impl ProbeSource {
    /// The name of a probe's kernel.
    pub const KERNEL: &'static str = "opencl_probe";

    /// Returns the number of questions, and so of answers.
    pub fn count(&self) -> usize {
        self.expressions.len()
    }

    /// Adds a question, and returns the index of its answer.
    fn ask(&mut self, expression: String) -> usize {
        self.expressions.push(expression);
        self.count() - 1
    }

    /// Declares a name of our own for a type, and returns it. The macro `undefined` is removed first, so that the
    /// source's macros cannot change what the type means.
    fn typedef(&mut self, ty: &str, undefined: &str) -> String {
        self.typedefs += 1;
        let name = format!("opencl_type_{}", self.typedefs);
        if !undefined.is_empty() {
            self.declarations += &format!("#undef {undefined}\n");
        }
        self.declarations += &format!("typedef {ty} {name};\n");
        name
    }

    /// Returns a name for the type with its array dimensions removed.
    fn innermost(&mut self, mut ty: String) -> String {
        for _ in 0..MAX_DIMENSIONS {
            ty = self.typedef(&format!("OPENCL_ELEMENT({ty})"), "");
        }
        ty
    }

    /// Asks which built-in type an alias stands for, and returns the index of the answer.
    pub fn ask_built_in(&mut self, alias: &str) -> usize {
        self.declarations += &format!("#undef {}\n", without_tag(alias));
        self.ask(format!("OPENCL_KIND({alias})"))
    }

    /// Asks for an alias's size, and about those fields of `stated` that are `is_asked`. Returns the index of the size,
    /// which `layout` takes.
    pub fn ask_layout(&mut self, alias: &str, stated: Option<&Type>, is_asked: &dyn Fn(&str) -> bool) -> usize {
        let whole = self.typedef(alias, without_tag(alias));
        let Some(stated) = stated else { return self.ask(format!("sizeof({whole})")) };
        let element = self.innermost(whole);
        let size_index = self.ask(format!("sizeof({element})"));
        self.add_fields(&element, stated, "", 0, is_asked);
        size_index
    }

    /// Asks about the fields of the source's struct `name`, nested ones included. `prefix` and `start` are that
    /// struct's path and offset in the outermost one.
    fn add_fields(&mut self, name: &str, stated: &Type, prefix: &str, start: usize, is_asked: &dyn Fn(&str) -> bool) {
        let Type::Struct(record) = stated else { return };
        for field in &record.fields {
            if self.fields.len() == MAX_FIELDS {
                return;
            }
            let path = format!("{prefix}{}", field.name);
            let offset = start + field.offset;
            if !is_asked(&field.name) {
                self.other_fields.push(Field { path, offset, ty: field.ty.clone() });
                continue;
            }
            let member = self.typedef(&format!("__typeof__((({name} *)0)->{})", field.name), &field.name);
            let element = self.innermost(member.clone());
            let first_answer = self.ask(format!("__builtin_offsetof({name}, {})", field.name));
            self.ask(format!("sizeof({member})"));
            self.ask(format!("OPENCL_KIND({element})"));
            let inner_prefix = format!("{path}.");
            self.fields.push(AskedField { path, offset: field.offset, ty: field.ty.clone(), first_answer });
            self.add_fields(&element, field.ty.innermost(), &inner_prefix, offset, is_asked);
        }
    }

    /// Interprets the answers to the questions that `ask_layout` added. A field's difference goes before one in size.
    pub fn layout(&self, answers: &[u64], size_index: usize, stated: Option<&Type>) -> Layout {
        let size = answers[size_index] as usize;
        let mut difference = self.fields.iter().find_map(|field| field.difference(answers));
        if difference.is_none()
            && let Some(stated) = stated
            && stated.size() != size
        {
            difference = Some(format!("has {size} bytes, not {}", stated.size()));
        }
        Layout { size, difference }
    }

    /// Returns the source of a different probe, which samples an alias's first `size` bytes, and the number of its
    /// answers. See `samples.rs`.
    pub fn sampling(alias: &str, size: usize) -> (String, usize) {
        let mut probe = Self::default();
        let whole = probe.typedef(alias, without_tag(alias));
        let (kernel, count) = sampling(&whole, size, Self::KERNEL);
        ([include_str!("probe.cl"), &probe.declarations, &kernel].concat(), count)
    }

    /// Returns the probe's text, which follows the program's source. Its kernel writes a `ulong` for each question.
    pub fn source(&self) -> String {
        let mut source = String::from(include_str!("probe.cl"));
        // `OPENCL_KIND(T)` is a chain of conditions, one for each built-in type.
        let mut conditions = String::new();
        for (index, BuiltIn { name, feature_macro }) in BUILT_INS.iter().enumerate() {
            let code = index + 1;
            let condition = feature_macro.map_or("1".into(), |feature| format!("defined({feature})"));
            conditions += &format!("OPENCL_IS_{code}(T) ? {code} : ");
            source += &format!(
                "#undef {name}\n#if {condition}\n#define OPENCL_IS_{code}(T) OPENCL_SAME(T, {name})\n\
                #else\n#define OPENCL_IS_{code}(T) 0\n#endif\n"
            );
        }
        source += &format!("#define OPENCL_KIND(T) ({conditions}0)\n");
        source += &self.declarations;
        source += &format!("__kernel void {}(__global ulong *opencl_answers) {{\n", Self::KERNEL);
        for (index, expression) in self.expressions.iter().enumerate() {
            source += &format!("opencl_answers[{index}] = {expression};\n");
        }
        source + "}\n"
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_layout_names_the_first_field_that_differs() {
        let stated = Type::structure(b"P", vec![(b"id", "int".into()), (b"mass", "float".into())], false).unwrap();
        let mut probe = ProbeSource::default();
        let place = probe.ask_layout("P", Some(&stated), &|_| true);
        let code = |name| BUILT_INS.iter().position(|known| known.name == name).unwrap() as u64 + 1;
        let difference = |answers: [u64; 7]| probe.layout(&answers, place, Some(&stated)).difference;
        assert_eq!(difference([8, 0, 4, code("uint"), 4, 4, code("float")]), None);
        assert_eq!(
            difference([8, 0, 4, code("int"), 4, 4, code("int")]).unwrap(),
            "has int in its field mass, not float"
        );
        assert_eq!(
            difference([8, 4, 4, code("int"), 0, 4, code("float")]).unwrap(),
            "has its field id at byte 4, not 0"
        );
        assert_eq!(difference([12, 0, 4, code("int"), 4, 4, code("float")]).unwrap(), "has 12 bytes, not 8");
    }
}

//! What a probe asks the compiler about a source's types, as OpenCL C, and what the answers mean. No device.
//!
//! The questions use Clang's built-ins, which are valid for any type; `vec_step` or arithmetic on a struct would not
//! compile. Every driver that we know compiles with Clang. With another the probe fails, and stated types are believed.

use super::samples::{Field, sampling};
use super::signature::{Parameter, without_tag};
use crate::cl::memory::IMAGE_TYPES;
use crate::types::{Scalar, Type};
use std::collections::HashMap;

/// Past this many fields only a struct's size is compared.
const MAX_FIELDS: usize = 1024;
/// The array dimensions that are seen through.
const MAX_DIMENSIONS: usize = 4;

/// What the compiler has said of one program.
#[derive(Default)]
pub(in crate::cl) struct Probed {
    /// One parameter for each use of an alias, by value or through a pointer.
    pub uses: Option<Vec<Parameter>>,
    /// The built-in type of each alias that stands for one.
    pub built_ins: Option<HashMap<String, &'static str>>,
    /// By an alias and the struct that it was compared with; `None` where the compiler cannot say.
    pub layouts: Vec<(String, Option<Type>, Option<Layout>)>,
}

#[derive(Clone)]
pub(in crate::cl) struct Layout {
    pub size: usize,
    /// How the source's type first differs from the struct.
    pub difference: Option<String>,
}

/// Each built-in type's name, and the macro that says whether the device has it.
fn built_ins() -> &'static [(String, Option<&'static str>)] {
    static ALL: once_cell::sync::Lazy<Vec<(String, Option<&str>)>> = once_cell::sync::Lazy::new(|| {
        let mut all = Vec::new();
        for scalar in Scalar::ALL {
            let needs = [(Scalar::Half, "cl_khr_fp16"), (Scalar::Double, "cl_khr_fp64")];
            let needs = needs.into_iter().find(|(optional, _)| *optional == scalar).map(|(_, name)| name);
            // A pointer to half needs no extension.
            all.push((scalar.name().to_owned(), needs.filter(|_| scalar != Scalar::Half)));
            let lanes = if scalar == Scalar::Bool { &[][..] } else { &[2, 3, 4, 8, 16] };
            all.extend(lanes.iter().map(|lanes| (Type::Number(scalar, *lanes).to_string(), needs)));
        }
        let handles = ["sampler_t"].into_iter().chain(IMAGE_TYPES.map(|(_, name)| name));
        all.extend(handles.map(|name| (name.to_owned(), Some("__IMAGE_SUPPORT__"))));
        all
    });
    &ALL
}

/// The built-in type that an answer of `OPENCL_KIND` names.
pub(super) fn built_in(answer: u64) -> Option<&'static str> {
    built_ins().get((answer as usize).checked_sub(1)?).map(|(name, _)| name.as_str())
}

/// Whether the bytes of one can serve as the other's. A sign is a matter of reading, and enums have either.
pub(super) fn are_alike(a: Scalar, b: Scalar) -> bool {
    use Scalar::*;
    match (a, b) {
        (Half, UShort) | (UShort, Half) => true,
        (Half | Float | Double, _) | (_, Half | Float | Double) => a == b,
        _ => a.size() == b.size(),
    }
}

/// A field of the stated struct, and where its three answers start.
struct AskedField {
    path: String,
    offset: usize,
    ty: Type,
    first: usize,
}

#[derive(Default)]
pub(super) struct Questions {
    declarations: String,
    expressions: Vec<String>,
    typedefs: usize,
    fields: Vec<AskedField>,
    /// Those of the stated struct that were not asked for by name.
    pub other_fields: Vec<Field>,
}

impl Questions {
    pub const KERNEL: &'static str = "opencl_probe";

    pub fn count(&self) -> usize {
        self.expressions.len()
    }

    /// Gives the answer's place.
    fn ask(&mut self, expression: String) -> usize {
        self.expressions.push(expression);
        self.count() - 1
    }

    /// A name of our own for a type, in which the source's macros have no say.
    fn name(&mut self, ty: &str, undefined: &str) -> String {
        self.typedefs += 1;
        let name = format!("opencl_type_{}", self.typedefs);
        if !undefined.is_empty() {
            self.declarations += &format!("#undef {undefined}\n");
        }
        self.declarations += &format!("typedef {ty} {name};\n");
        name
    }

    fn innermost(&mut self, ty: String) -> String {
        (0..MAX_DIMENSIONS).fold(ty, |ty, _| self.name(&format!("OPENCL_ELEMENT({ty})"), ""))
    }

    /// Asks which built-in type an alias stands for.
    pub fn kind(&mut self, alias: &str) -> usize {
        self.declarations += &format!("#undef {}\n", without_tag(alias));
        self.ask(format!("OPENCL_KIND({alias})"))
    }

    /// Asks for an alias's size, and for the fields of `stated` that `is_asked`. `layout` takes the place given.
    pub fn measure(&mut self, alias: &str, stated: Option<&Type>, is_asked: &dyn Fn(&str) -> bool) -> usize {
        let whole = self.name(alias, without_tag(alias));
        let Some(stated) = stated else { return self.ask(format!("sizeof({whole})")) };
        let element = self.innermost(whole);
        let place = self.ask(format!("sizeof({element})"));
        self.add_fields(&element, stated, "", 0, is_asked);
        place
    }

    fn add_fields(&mut self, name: &str, stated: &Type, path: &str, start: usize, is_asked: &dyn Fn(&str) -> bool) {
        let Type::Struct(record) = stated else { return };
        for field in &record.fields {
            if self.fields.len() == MAX_FIELDS {
                return;
            }
            if !is_asked(&field.name) {
                let (path, offset) = (format!("{path}{}", field.name), start + field.offset);
                self.other_fields.push(Field { path, offset, ty: field.ty.clone() });
                continue;
            }
            let member = self.name(&format!("__typeof__((({name} *)0)->{})", field.name), &field.name);
            let (element, path) = (self.innermost(member.clone()), format!("{path}{}", field.name));
            let first = self.ask(format!("__builtin_offsetof({name}, {})", field.name));
            self.ask(format!("sizeof({member})"));
            self.ask(format!("OPENCL_KIND({element})"));
            self.fields.push(AskedField { path: path.clone(), offset: field.offset, ty: field.ty.clone(), first });
            self.add_fields(&element, field.ty.innermost(), &format!("{path}."), start + field.offset, is_asked);
        }
    }

    pub fn layout(&self, answers: &[u64], place: usize, stated: Option<&Type>) -> Layout {
        let differs = |AskedField { path, offset, ty, first }: &AskedField| {
            let (real_offset, real_size) = (answers[*first] as usize, answers[first + 1] as usize);
            let real = built_in(answers[first + 2]).and_then(Type::builtin);
            match real {
                _ if real_offset != *offset => {
                    Some(format!("has its field {path} at byte {real_offset}, not {offset}"))
                }
                Some(real @ Type::Number(scalar, _)) if !ty.has_only(&|lane| are_alike(lane, scalar)) => {
                    Some(format!("has {real} in its field {path}, not {}", ty.innermost()))
                }
                // A float3 may be stated as three floats.
                Some(Type::Number(scalar, 3)) if real_size == ty.size() + scalar.size() => None,
                _ => (real_size != ty.size())
                    .then(|| format!("has {real_size} bytes in its field {path}, not {}", ty.size())),
            }
        };
        let size = answers[place] as usize;
        let in_size =
            stated.filter(|stated| stated.size() != size).map(|ty| format!("has {size} bytes, not {}", ty.size()));
        Layout { size, difference: self.fields.iter().find_map(differs).or(in_size) }
    }

    /// In the place of `source`: one whose kernel samples an alias's first `size` bytes, and the number of its answers.
    pub fn sampling(alias: &str, size: usize) -> (String, usize) {
        let mut questions = Self::default();
        let whole = questions.name(alias, without_tag(alias));
        let (kernel, count) = sampling(&whole, size, Self::KERNEL);
        ([include_str!("probe.cl"), &questions.declarations, &kernel].concat(), count)
    }

    /// To follow the source. Its kernel writes a `ulong` for each question.
    pub fn source(&self) -> String {
        let mut source = String::from(include_str!("probe.cl"));
        for (index, (name, needs)) in built_ins().iter().enumerate() {
            let (code, condition) = (index + 1, needs.map_or("1".into(), |name| format!("defined({name})")));
            source += &format!(
                "#undef {name}\n#if {condition}\n#define OPENCL_IS_{code}(T) OPENCL_SAME(T, {name})\n\
                #else\n#define OPENCL_IS_{code}(T) 0\n#endif\n"
            );
        }
        let tests: String = (1..=built_ins().len()).map(|code| format!("OPENCL_IS_{code}(T) ? {code} : ")).collect();
        source += &format!("#define OPENCL_KIND(T) ({tests}0)\n{}", self.declarations);
        source += &format!("__kernel void {}(__global ulong *opencl_answers) {{\n", Self::KERNEL);
        source.extend(
            self.expressions.iter().enumerate().map(|(place, value)| format!("opencl_answers[{place}] = {value};\n")),
        );
        source + "}\n"
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_layout_names_the_first_field_that_differs() {
        let stated = Type::structure(b"P", vec![(b"id", "int".into()), (b"mass", "float".into())], false).unwrap();
        let mut questions = Questions::default();
        let place = questions.measure("P", Some(&stated), &|_| true);
        let code = |name| built_ins().iter().position(|(known, _)| known == name).unwrap() as u64 + 1;
        let difference = |answers: [u64; 7]| questions.layout(&answers, place, Some(&stated)).difference;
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

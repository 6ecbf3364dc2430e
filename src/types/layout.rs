//! Sizes, alignments and offsets, as a device compiler computes them.

use super::{Invalid, Scalar, excerpt};
use std::collections::{HashMap, HashSet};
use std::fmt;
use std::rc::Rc;

pub const MAX_DEPTH: usize = 64;
/// Counts a shared member at each use, which bounds every walk over a type.
pub const MAX_MEMBERS: usize = 65_536;
pub const MAX_SIZE: usize = 1 << 40;
const MAX_NAME_LENGTH: usize = 255;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Type {
    /// A scalar (one lane) or a vector.
    Number(Scalar, u8),
    Array(Rc<Array>),
    Struct(Rc<Struct>),
}

#[derive(Debug, PartialEq, Eq)]
pub struct Array {
    pub element: Type,
    pub length: usize,
    measures: Measures,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Struct {
    pub name: String,
    pub fields: Vec<Field>,
    pub packed: bool,
    measures: Measures,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Field {
    pub name: String,
    pub ty: Type,
    pub offset: usize,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
struct Measures {
    size: usize,
    alignment: usize,
    depth: usize,
    members: usize,
}

impl Measures {
    fn checked(self, argument: &'static str) -> Result<Self, Invalid> {
        let excess = if self.depth > MAX_DEPTH {
            format!("nest deeper than {MAX_DEPTH} levels")
        } else if self.members > MAX_MEMBERS {
            format!("have more than {MAX_MEMBERS} members, nested ones included")
        } else if self.size > MAX_SIZE {
            format!("larger than {MAX_SIZE} bytes")
        } else {
            return Ok(self);
        };
        Err(Invalid::value(argument, format!("must not make the type {excess}")))
    }
}

impl Type {
    pub const fn scalar(scalar: Scalar) -> Self {
        Self::Number(scalar, 1)
    }

    /// A built-in scalar or vector, by its name in OpenCL C.
    pub fn builtin(name: &str) -> Option<Self> {
        let (base, digits) = name.split_at(name.find(|c: char| c.is_ascii_digit()).unwrap_or(name.len()));
        let scalar = match base.strip_prefix("unsigned ") {
            Some(signed) => Scalar::ALL.into_iter().find(|scalar| scalar.name().strip_prefix('u') == Some(signed))?,
            None => Scalar::ALL.into_iter().find(|scalar| scalar.name() == base)?,
        };
        match digits {
            "" => Some(Self::scalar(scalar)),
            "2" | "3" | "4" | "8" | "16" if scalar != Scalar::Bool => Some(Self::Number(scalar, digits.parse().ok()?)),
            _ => None,
        }
    }

    pub fn named(name: &[u8]) -> Result<Self, Invalid> {
        std::str::from_utf8(name).ok().and_then(Self::builtin).ok_or_else(|| {
            let allowed = "an OpenCL C scalar or vector type, such as \"float\" or \"uint4\"";
            Invalid::value("name", format!("must name {allowed}, {} given", excerpt(name)))
        })
    }

    pub fn array(element: Type, length: usize) -> Result<Self, Invalid> {
        if length == 0 {
            return Err(Invalid::value("length", "must be greater than 0"));
        }
        let inner = element.measures();
        let nested = Measures { depth: inner.depth + 1, members: inner.members + 1, ..inner }.checked("element")?;
        let measures = Measures { size: inner.size.saturating_mul(length), ..nested }.checked("length")?;
        Ok(Self::Array(Rc::new(Array { element, length, measures })))
    }

    pub fn structure(name: &[u8], members: Vec<(&[u8], Type)>, packed: bool) -> Result<Self, Invalid> {
        let name = check_name("name", name)?;
        if members.is_empty() {
            return Err(Invalid::value("fields", "must not be empty"));
        }
        let mut total = Measures { size: 0, alignment: 1, depth: 1, members: 1 };
        let mut fields = Vec::new();
        let mut seen = HashSet::new();
        for (field_name, ty) in members {
            let name = check_name("fields", field_name).map_err(|error| error.within("key"))?;
            if !seen.insert(field_name) {
                return Err(Invalid::value("fields", format!("must not name \"{name}\" twice")));
            }
            let inner = ty.measures();
            let alignment = if packed { 1 } else { inner.alignment };
            let offset = total.size.next_multiple_of(alignment);
            total = Measures {
                size: offset + inner.size,
                alignment: total.alignment.max(alignment),
                depth: total.depth.max(inner.depth + 1),
                members: total.members + inner.members,
            }
            .checked("fields")?;
            fields.push(Field { name, ty, offset });
        }
        let measures = Measures { size: total.size.next_multiple_of(total.alignment), ..total }.checked("fields")?;
        let whole = Self::Struct(Rc::new(Struct { name, fields, packed, measures }));
        Self::structs_within([&whole]).map_err(|error| error.of("fields"))?;
        Ok(whole)
    }

    /// Every struct that `types` use, once each, and each after those that it needs.
    pub(super) fn structs_within<'a>(types: impl IntoIterator<Item = &'a Type>) -> Result<Vec<&'a Struct>, Invalid> {
        fn visit<'a>(
            ty: &'a Type,
            known: &mut HashMap<&'a str, &'a Struct>,
            ordered: &mut Vec<&'a Struct>,
        ) -> Result<(), Invalid> {
            match ty {
                Type::Number(..) => Ok(()),
                Type::Array(array) => visit(&array.element, known, ordered),
                Type::Struct(record) => match known.insert(&record.name, record) {
                    Some(earlier) if earlier == &**record => Ok(()),
                    Some(_) => {
                        Err(Invalid::value("", format!("must not use two different structs named \"{}\"", record.name)))
                    }
                    None => {
                        record.fields.iter().try_for_each(|field| visit(&field.ty, known, ordered))?;
                        ordered.push(record);
                        Ok(())
                    }
                },
            }
        }
        let (mut known, mut ordered) = (HashMap::new(), Vec::new());
        types.into_iter().try_for_each(|ty| visit(ty, &mut known, &mut ordered))?;
        Ok(ordered)
    }

    #[inline]
    fn measures(&self) -> Measures {
        match self {
            Self::Number(scalar, lanes) => {
                let size = scalar.size() * usize::from(lanes.next_power_of_two());
                Measures { size, alignment: size, depth: 0, members: 1 }
            }
            Self::Array(array) => array.measures,
            Self::Struct(record) => record.measures,
        }
    }

    #[inline]
    pub fn size(&self) -> usize {
        self.measures().size
    }

    pub fn alignment(&self) -> usize {
        self.measures().alignment
    }

    pub fn offset_of(&self, field: &[u8]) -> Result<usize, Invalid> {
        let Self::Struct(record) = self else {
            return Err(Invalid::value("field", format!("must name a field of a struct, but {self} is no struct")));
        };
        record.fields.iter().find(|known| known.name.as_bytes() == field).map(|known| known.offset).ok_or_else(|| {
            let names: Vec<_> = record.fields.iter().map(|known| known.name.as_str()).collect();
            Invalid::value("field", format!("must be one of {}, {} given", names.join(", "), excerpt(field)))
        })
    }

    /// The type with any array dimensions removed.
    pub fn innermost(&self) -> &Type {
        match self {
            Self::Array(array) => array.element.innermost(),
            _ => self,
        }
    }

    /// Whether a pointer to `pointee` may address memory that holds this type: lanes and array lengths aside.
    pub fn is_made_of(&self, pointee: &Type) -> bool {
        match (self.innermost(), pointee.innermost()) {
            (Self::Number(held, _), Self::Number(wanted, _)) => held == wanted,
            (held, wanted) => held == wanted,
        }
    }

    /// Whether every scalar in it passes the test.
    pub fn has_only(&self, test: &dyn Fn(Scalar) -> bool) -> bool {
        match self {
            Self::Number(scalar, _) => test(*scalar),
            Self::Array(array) => array.element.has_only(test),
            Self::Struct(record) => record.fields.iter().all(|field| field.ty.has_only(test)),
        }
    }

    /// The array dimensions, outermost first, as C writes them after a name.
    pub(super) fn dimensions(&self) -> String {
        match self {
            Self::Array(array) => format!("[{}]{}", array.length, array.element.dimensions()),
            _ => String::new(),
        }
    }
}

/// For a default in a declaration.
impl From<&'static str> for Type {
    fn from(name: &'static str) -> Self {
        Self::builtin(name).expect("a default names a built-in type")
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(scalar, 1) => f.write_str(scalar.name()),
            Self::Number(scalar, lanes) => write!(f, "{}{lanes}", scalar.name()),
            Self::Array(_) => write!(f, "{}{}", self.innermost(), self.dimensions()),
            Self::Struct(record) => f.write_str(&record.name),
        }
    }
}

/// Passes only what stays one token in generated source.
pub fn check_identifier(argument: &'static str, name: &[u8]) -> Result<String, Invalid> {
    let well_formed = name.len() <= MAX_NAME_LENGTH
        && name.first().is_some_and(|first| !first.is_ascii_digit())
        && name.iter().all(|byte| byte.is_ascii_alphanumeric() || *byte == b'_');
    if !well_formed {
        let message = format!("must be a C identifier of at most {MAX_NAME_LENGTH} bytes, {} given", excerpt(name));
        return Err(Invalid::value(argument, message));
    }
    Ok(String::from_utf8_lossy(name).into_owned())
}

fn check_name(argument: &'static str, name: &[u8]) -> Result<String, Invalid> {
    const RESERVED: &str = "auto break case const constant continue default do else enum event_t extern false for \
        generic global goto if image1d_array_t image1d_buffer_t image1d_t image2d_array_t image2d_t image3d_t inline \
        intptr_t kernel local pipe private ptrdiff_t read_only read_write register restrict return sampler_t signed \
        size_t sizeof static struct switch true typedef uintptr_t union unsigned vec_step void volatile while \
        write_only NULL _Alignas _Alignof _Atomic _Bool _Complex _Generic _Imaginary _Noreturn _Static_assert";
    let name = check_identifier(argument, name)?;
    if name.starts_with("__") || Type::builtin(&name).is_some() || RESERVED.split(' ').any(|word| word == name) {
        return Err(Invalid::value(argument, format!("must not be a reserved word of OpenCL C, \"{name}\" given")));
    }
    Ok(name)
}

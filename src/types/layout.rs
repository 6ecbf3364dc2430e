//! Sizes, alignments and offsets, as a device compiler computes them.

use super::{Invalid, Scalar, excerpt};
use std::collections::{HashMap, HashSet};
use std::fmt;
use std::rc::Rc;

/// How deeply arrays and structs may nest.
pub const MAX_DEPTH: usize = 64;
/// The most members that a type may have, nested ones included. A shared member counts at each use, so this bounds
/// every walk over a type.
pub const MAX_MEMBERS: usize = 65_536;
/// The largest size of a type, in bytes.
pub const MAX_SIZE: usize = 1 << 40;
const MAX_NAME_LENGTH: usize = 255;

/// A data type of OpenCL C.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Type {
    /// A scalar (one lane) or a vector.
    Number(Scalar, u8),
    Array(Rc<Array>),
    Struct(Rc<Struct>),
}

/// An array type of fixed length.
#[derive(Debug, PartialEq, Eq)]
pub struct Array {
    pub element: Type,
    pub length: usize,
    measures: Measures,
}

/// A struct type.
#[derive(Debug, PartialEq, Eq)]
pub struct Struct {
    pub name: String,
    pub fields: Vec<Field>,
    /// Whether it has `__attribute__((packed))`, and so no padding.
    pub packed: bool,
    measures: Measures,
}

/// A field of a struct.
#[derive(Debug, PartialEq, Eq)]
pub struct Field {
    pub name: String,
    pub ty: Type,
    /// Bytes from the start of the struct.
    pub offset: usize,
}

/// A type's size and alignment, and the counts that its limits apply to. They are computed once, with the type.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
struct Measures {
    size: usize,
    alignment: usize,
    depth: usize,
    members: usize,
}

impl Measures {
    /// Returns `self` if the type is within all limits, and otherwise an error for `argument`.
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

    /// Parses the OpenCL C name of a built-in scalar or vector type, such as `float4` or `unsigned int`.
    pub fn builtin(name: &str) -> Option<Self> {
        let first_digit = name.find(|c: char| c.is_ascii_digit()).unwrap_or(name.len());
        let (base, digits) = name.split_at(first_digit);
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

    /// Parses a name as `builtin` does, and gives an error for a script if it is unknown.
    pub fn named(name: &[u8]) -> Result<Self, Invalid> {
        if let Some(ty) = std::str::from_utf8(name).ok().and_then(Self::builtin) {
            return Ok(ty);
        }
        let allowed = "an OpenCL C scalar or vector type, such as \"float\" or \"uint4\"";
        Err(Invalid::value("name", format!("must name {allowed}, {} given", excerpt(name))))
    }

    /// Creates the type `element[length]`.
    pub fn array(element: Type, length: usize) -> Result<Self, Invalid> {
        if length == 0 {
            return Err(Invalid::value("length", "must be greater than 0"));
        }
        let inner = element.measures();
        let nested = Measures { depth: inner.depth + 1, members: inner.members + 1, ..inner }.checked("element")?;
        let measures = Measures { size: inner.size.saturating_mul(length), ..nested }.checked("length")?;
        Ok(Self::Array(Rc::new(Array { element, length, measures })))
    }

    /// Creates a struct type, and lays out its members in order by C's rules.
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

    /// Returns every struct that `types` use, once each, and each after those that it needs. Fails if two different
    /// structs have the same name.
    pub(super) fn structs_within<'a>(types: impl IntoIterator<Item = &'a Type>) -> Result<Vec<&'a Struct>, Invalid> {
        let mut known = HashMap::new();
        let mut ordered = Vec::new();
        for ty in types {
            ty.collect_structs(&mut known, &mut ordered)?;
        }
        Ok(ordered)
    }

    /// Appends this type's structs to `ordered`, inner ones first, unless they are `known` already.
    fn collect_structs<'a>(
        &'a self,
        known: &mut HashMap<&'a str, &'a Struct>,
        ordered: &mut Vec<&'a Struct>,
    ) -> Result<(), Invalid> {
        let Self::Struct(record) = self.innermost() else { return Ok(()) };
        if let Some(earlier) = known.insert(&record.name, record) {
            if earlier == &**record {
                return Ok(());
            }
            return Err(Invalid::value("", format!("must not use two different structs named \"{}\"", record.name)));
        }
        for field in &record.fields {
            field.ty.collect_structs(known, ordered)?;
        }
        ordered.push(record);
        Ok(())
    }

    #[inline]
    fn measures(&self) -> Measures {
        match self {
            Self::Number(scalar, lanes) => {
                // A vector of three lanes takes the room of four.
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

    /// Returns the offset in bytes of a struct's field.
    pub fn offset_of(&self, field: &[u8]) -> Result<usize, Invalid> {
        let Self::Struct(record) = self else {
            return Err(Invalid::value("field", format!("must name a field of a struct, but {self} is no struct")));
        };
        if let Some(found) = record.fields.iter().find(|known| known.name.as_bytes() == field) {
            return Ok(found.offset);
        }
        let names: Vec<_> = record.fields.iter().map(|known| known.name.as_str()).collect();
        Err(Invalid::value("field", format!("must be one of {}, {} given", names.join(", "), excerpt(field))))
    }

    /// Returns the type with any array dimensions removed.
    pub fn innermost(&self) -> &Type {
        match self {
            Self::Array(array) => array.element.innermost(),
            _ => self,
        }
    }

    /// Returns whether a pointer to `pointee` may address memory that holds this type. Vector widths and array lengths
    /// do not matter.
    pub fn is_made_of(&self, pointee: &Type) -> bool {
        match (self.innermost(), pointee.innermost()) {
            (Self::Number(held, _), Self::Number(wanted, _)) => held == wanted,
            (held, wanted) => held == wanted,
        }
    }

    /// Returns whether every scalar in the type passes `test`.
    pub fn has_only(&self, test: &dyn Fn(Scalar) -> bool) -> bool {
        match self {
            Self::Number(scalar, _) => test(*scalar),
            Self::Array(array) => array.element.has_only(test),
            Self::Struct(record) => record.fields.iter().all(|field| field.ty.has_only(test)),
        }
    }

    /// Returns the array dimensions, outermost first, as C writes them after a name: `[2][3]`.
    pub(super) fn dimensions(&self) -> String {
        match self {
            Self::Array(array) => format!("[{}]{}", array.length, array.element.dimensions()),
            _ => String::new(),
        }
    }
}

/// Lets the declaration of a PHP function give a type's name as a default value.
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

/// Returns `name` if it is a C identifier, so that it stays one token in generated source.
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

/// Returns `name` if it can name a struct or a field: it is an identifier, and not reserved in OpenCL C.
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

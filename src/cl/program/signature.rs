//! A kernel's parameters, as its source declares them.

use crate::cl::driver::{Error, Raw, Result, info, sys::*};
use crate::cl::memory::IMAGE_TYPES;
use crate::types::{Type, check_identifier};
use std::collections::BTreeMap;
use std::fmt;

/// The parameters of each kernel, by the kernel's name.
pub(in crate::cl) type Signatures = BTreeMap<String, Vec<Parameter>>;

/// One parameter of a kernel, as `clGetKernelArgInfo` describes it.
#[derive(Debug, Clone, PartialEq)]
pub struct Parameter {
    /// The name. It is empty, like `type_name`, if the driver gives no argument info.
    pub name: String,
    /// The type as the source spells it, such as `float4*`.
    pub type_name: String,
    /// The `CL_KERNEL_ARG_ADDRESS_*` value.
    pub address: u32,
    /// The `CL_KERNEL_ARG_ACCESS_*` value.
    pub access: u32,
    /// The `CL_KERNEL_ARG_TYPE_*` bits.
    pub qualifiers: u32,
    /// What it takes, as far as the driver's info tells.
    pub role: ParameterKind,
}

/// The kind of argument that a parameter takes.
#[derive(Debug, Clone, PartialEq)]
pub enum ParameterKind {
    /// A scalar, vector or struct, passed by value.
    Value(Type),
    /// A pointer to global or constant memory. The pointee is unknown behind an alias or a struct's name.
    Pointer(Option<Type>),
    /// A pointer to local memory, which takes a size.
    Local,
    /// An image of this `CL_MEM_OBJECT_IMAGE*` type.
    Image(u32),
    Sampler,
    Pipe,
    Queue,
    /// The driver names an alias, a struct, or nothing. The compiler or the caller must say what it is.
    Unknown,
}

/// Returns a type's name without `struct`, `union` or `enum`, since `struct S` and `S` are one name to a caller.
pub fn without_tag(name: &str) -> &str {
    match name.trim().split_once(' ') {
        Some(("struct" | "union" | "enum", untagged)) => untagged.trim(),
        _ => name.trim(),
    }
}

impl ParameterKind {
    /// Returns the role of a parameter of this built-in type, or `None` if the name is not built in.
    pub(super) fn named(type_name: &str) -> Option<Self> {
        Self::of_handle(type_name.as_bytes()).or_else(|| Type::builtin(type_name).map(Self::Value))
    }

    /// Returns the role for `sampler_t`, `queue_t` or an image type, and `None` for any other name.
    pub fn of_handle(type_name: &[u8]) -> Option<Self> {
        match type_name {
            b"sampler_t" => Some(Self::Sampler),
            b"queue_t" => Some(Self::Queue),
            _ => {
                let (kind, _) = IMAGE_TYPES.iter().find(|(_, name)| name.as_bytes() == type_name)?;
                Some(Self::Image(*kind))
            }
        }
    }
}

impl Parameter {
    /// Creates a parameter from the driver's info, and works out its role.
    fn new(name: String, type_name: String, address: u32, access: u32, qualifiers: u32) -> Self {
        let mut parameter = Self { name, type_name, address, access, qualifiers, role: ParameterKind::Unknown };
        parameter.role = parameter.role_with(|_| None);
        parameter
    }

    /// Returns a parameter of which nothing is known.
    pub(in crate::cl) fn unknown() -> Self {
        Self::new(String::new(), String::new(), 0, 0, 0)
    }

    /// Asks the driver about a live kernel's parameter. Returns `None` if it has no argument info.
    pub(in crate::cl) fn query(kernel: Raw, index: u32) -> Option<Self> {
        let getter: info::Getter = info_getter!(clGetKernelArgInfo(kernel, index));
        let name = info::text(getter, CL_KERNEL_ARG_NAME).ok()?;
        let type_name = info::text(getter, CL_KERNEL_ARG_TYPE_NAME).ok()?;
        if type_name.is_empty() {
            return None;
        }
        let address = info::number(getter, CL_KERNEL_ARG_ADDRESS_QUALIFIER).ok()? as u32;
        let access = info::number(getter, CL_KERNEL_ARG_ACCESS_QUALIFIER).ok()? as u32;
        let qualifiers = info::number(getter, CL_KERNEL_ARG_TYPE_QUALIFIER).ok()? as u32;
        Some(Self::new(name, type_name, address, access, qualifiers))
    }

    /// Returns the type's name without its pointer star.
    pub(super) fn base_name(&self) -> &str {
        self.type_name.strip_suffix('*').unwrap_or(&self.type_name).trim()
    }

    /// Returns the name of the parameter's type, or of what it points to, if that is a typedef, struct, union or enum.
    /// Only the compiler knows what such an alias stands for.
    pub fn alias(&self) -> Option<&str> {
        let name = self.base_name();
        let is_known = name == "void" || ParameterKind::named(name).is_some() || self.role == ParameterKind::Pipe;
        if is_known || check_identifier("", without_tag(name).as_bytes()).is_err() {
            return None;
        }
        Some(name)
    }

    /// Works out the role. `alias` resolves a type's name that is not built in.
    pub(super) fn role_with(&self, alias: impl Fn(&str) -> Option<ParameterKind>) -> ParameterKind {
        let named = ParameterKind::named(self.base_name()).or_else(|| alias(self.base_name()));
        let has_star = self.type_name.ends_with('*');
        let in_memory = matches!(self.address, CL_KERNEL_ARG_ADDRESS_GLOBAL | CL_KERNEL_ARG_ADDRESS_CONSTANT);
        if self.qualifiers & CL_KERNEL_ARG_TYPE_PIPE != 0 {
            return ParameterKind::Pipe;
        }
        if self.address == CL_KERNEL_ARG_ADDRESS_LOCAL {
            return ParameterKind::Local;
        }
        match named {
            Some(ParameterKind::Value(pointee)) if has_star && in_memory => ParameterKind::Pointer(Some(pointee)),
            Some(ParameterKind::Value(ty)) if !has_star && self.address == CL_KERNEL_ARG_ADDRESS_PRIVATE => {
                ParameterKind::Value(ty)
            }
            Some(handle @ (ParameterKind::Sampler | ParameterKind::Queue | ParameterKind::Image(_))) if !has_star => {
                handle
            }
            // Only images have an access qualifier, so without one or a star this is a pointer behind an alias.
            _ if in_memory && (has_star || self.access == CL_KERNEL_ARG_ACCESS_NONE) => ParameterKind::Pointer(None),
            _ => ParameterKind::Unknown,
        }
    }

    /// Returns the type as a declaration has it, such as `global const float *`.
    pub fn declared_type(&self) -> String {
        let space = match (&self.role, self.address) {
            (ParameterKind::Pointer(_), CL_KERNEL_ARG_ADDRESS_CONSTANT) => "constant ",
            (ParameterKind::Pointer(_), _) if self.is_const() => "global const ",
            (ParameterKind::Pointer(_), _) => "global ",
            (ParameterKind::Local, _) => "local ",
            (ParameterKind::Pipe, _) => "pipe ",
            _ => "",
        };
        let star = if self.type_name.ends_with('*') { " *" } else { "" };
        format!("{space}{}{star}", self.base_name())
    }

    /// Returns whether the kernel promises not to write through this pointer.
    pub fn is_const(&self) -> bool {
        self.address == CL_KERNEL_ARG_ADDRESS_CONSTANT || self.qualifiers & CL_KERNEL_ARG_TYPE_CONST != 0
    }

    /// Returns the role, given the type that the caller has `stated`. Fails if that contradicts what the driver does
    /// know.
    ///
    /// `is_int` says that the value is an int, which for a pointer can only be a size of local memory.
    pub(super) fn role_stated(&self, stated: ParameterKind, is_int: bool) -> Result<ParameterKind> {
        let private = self.address == CL_KERNEL_ARG_ADDRESS_PRIVATE;
        let is_record = self.type_name.starts_with("struct ") || self.type_name.starts_with("union ");
        let agrees = match (&self.role, &stated) {
            (ParameterKind::Unknown, ParameterKind::Pointer(_)) if self.type_name.is_empty() && is_int => {
                return Ok(ParameterKind::Local);
            }
            (ParameterKind::Unknown, _) if self.type_name.is_empty() => true,
            (ParameterKind::Unknown, ParameterKind::Value(ty)) => {
                private && (!is_record || matches!(ty, Type::Struct(_)))
            }
            (ParameterKind::Unknown, ParameterKind::Sampler) => !is_record,
            (ParameterKind::Unknown, ParameterKind::Image(_)) => !private,
            // For a pointer, a data type can only mean what it points to.
            (ParameterKind::Pointer(_) | ParameterKind::Local, ParameterKind::Pointer(_) | ParameterKind::Value(_)) => {
                return Ok(self.role.clone());
            }
            (known, stated) => known == stated,
        };
        if !agrees {
            return Err(Error::value("type", format!("must agree with the parameter \"{self}\"")));
        }
        Ok(stated)
    }
}

impl fmt::Display for Parameter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let space = if self.type_name.ends_with('*') { "" } else { " " };
        write!(f, "{}{space}{}", self.declared_type(), self.name)
    }
}

/// Writes signatures as text. Each parameter has a line with tabs between its kernel, name, type, and its address,
/// access and type qualifiers.
pub(in crate::cl) fn encode_signatures(signatures: &Signatures) -> String {
    let mut text = String::new();
    for (kernel, parameters) in signatures {
        for Parameter { name, type_name, address, access, qualifiers, .. } in parameters {
            text += &format!("{kernel}\t{name}\t{type_name}\t{address}\t{access}\t{qualifiers}\n");
        }
    }
    text
}

/// Reads what `encode_signatures` wrote, and skips any line that is malformed.
pub(in crate::cl) fn decode_signatures(text: &[u8]) -> Signatures {
    let mut signatures = Signatures::new();
    for line in String::from_utf8_lossy(text).lines() {
        let columns: Vec<_> = line.split('\t').collect();
        if let [kernel, name, type_name, address, access, qualifiers] = columns[..]
            && let Ok(address) = address.parse()
            && let Ok(access) = access.parse()
            && let Ok(qualifiers) = qualifiers.parse()
        {
            let parameter = Parameter::new(name.into(), type_name.into(), address, access, qualifiers);
            signatures.entry(kernel.into()).or_default().push(parameter);
        }
    }
    signatures
}

#[cfg(test)]
mod tests {
    use super::*;

    fn global(type_name: &str) -> Parameter {
        Parameter::new("p".into(), type_name.into(), CL_KERNEL_ARG_ADDRESS_GLOBAL, CL_KERNEL_ARG_ACCESS_NONE, 0)
    }

    #[test]
    fn a_name_that_contains_a_type_is_not_that_type() {
        assert_eq!(global("Point*").role, ParameterKind::Pointer(None));
        assert_eq!(global("int*").role, ParameterKind::Pointer(Type::builtin("int")));
    }

    #[test]
    fn version_1_signatures_decode() {
        let stored = "k\tp\tfloat4*\t4507\t4515\t0\n";
        assert_eq!(decode_signatures(stored.as_bytes())["k"], [global("float4*")]);
        assert_eq!(encode_signatures(&decode_signatures(stored.as_bytes())), stored);
    }
}

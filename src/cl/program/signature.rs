//! A kernel's parameters, as its source declares them.

use crate::cl::driver::{Error, Raw, Result, info, sys::*};
use crate::cl::memory::IMAGE_TYPES;
use crate::types::{Type, check_identifier};
use std::collections::BTreeMap;
use std::fmt;

pub(in crate::cl) type Signatures = BTreeMap<String, Vec<Parameter>>;

#[derive(Debug, Clone, PartialEq)]
pub struct Parameter {
    /// Empty where the driver gives no argument info.
    pub name: String,
    pub type_name: String,
    pub address: u32,
    pub access: u32,
    pub qualifiers: u32,
    pub role: Role,
}

/// What a parameter takes.
#[derive(Debug, Clone, PartialEq)]
pub enum Role {
    Value(Type),
    /// To global or constant memory. The pointee is unknown behind an alias or a struct's name.
    Pointer(Option<Type>),
    Local,
    Image(u32),
    Sampler,
    Pipe,
    Queue,
    /// The driver names an alias, a struct, or nothing: the compiler or the caller must say.
    Unknown,
}

/// `struct S`, `union S`, `enum S` and `S` are one name to a caller.
pub fn without_tag(name: &str) -> &str {
    let tagged = name.trim().split_once(' ').filter(|(tag, _)| matches!(*tag, "struct" | "union" | "enum"));
    tagged.map_or(name, |(_, name)| name).trim()
}

impl Role {
    /// For the name of a built-in type.
    pub(super) fn named(type_name: &str) -> Option<Self> {
        Self::of_handle(type_name.as_bytes()).or_else(|| Type::builtin(type_name).map(Self::Value))
    }

    /// For `sampler_t`, `queue_t` and the image types.
    pub fn of_handle(type_name: &[u8]) -> Option<Self> {
        match type_name {
            b"sampler_t" => Some(Self::Sampler),
            b"queue_t" => Some(Self::Queue),
            _ => IMAGE_TYPES.iter().find(|(_, name)| name.as_bytes() == type_name).map(|(kind, _)| Self::Image(*kind)),
        }
    }
}

impl Parameter {
    fn new(name: String, type_name: String, address: u32, access: u32, qualifiers: u32) -> Self {
        let mut parameter = Self { name, type_name, address, access, qualifiers, role: Role::Unknown };
        parameter.role = parameter.role_with(|_| None);
        parameter
    }

    pub(in crate::cl) fn unknown() -> Self {
        Self::new(String::new(), String::new(), 0, 0, 0)
    }

    /// `None` where the driver has no argument info.
    pub(in crate::cl) fn ask(kernel: Raw, index: u32) -> Option<Self> {
        let ask: info::Ask = ask!(clGetKernelArgInfo(kernel, index));
        let number = |id| info::number(ask, id).ok();
        Some(Self::new(
            info::text(ask, CL_KERNEL_ARG_NAME).ok()?,
            info::text(ask, CL_KERNEL_ARG_TYPE_NAME).ok().filter(|name| !name.is_empty())?,
            number(CL_KERNEL_ARG_ADDRESS_QUALIFIER)? as u32,
            number(CL_KERNEL_ARG_ACCESS_QUALIFIER)? as u32,
            number(CL_KERNEL_ARG_TYPE_QUALIFIER)? as u32,
        ))
    }

    /// The type's name without its pointer star.
    pub(super) fn base_name(&self) -> &str {
        self.type_name.strip_suffix('*').unwrap_or(&self.type_name).trim()
    }

    /// The name of its type, or of what it points to, if only the compiler knows what that stands for.
    pub fn alias(&self) -> Option<&str> {
        let name = self.base_name();
        let is_known = name == "void" || Role::named(name).is_some() || self.role == Role::Pipe;
        (!is_known && check_identifier("", without_tag(name).as_bytes()).is_ok()).then_some(name)
    }

    /// The role, with `alias` resolving the names that are not built in.
    pub(super) fn role_with(&self, alias: impl Fn(&str) -> Option<Role>) -> Role {
        let named = Role::named(self.base_name()).or_else(|| alias(self.base_name()));
        let starred = self.type_name.ends_with('*');
        let in_memory = matches!(self.address, CL_KERNEL_ARG_ADDRESS_GLOBAL | CL_KERNEL_ARG_ADDRESS_CONSTANT);
        match named {
            _ if self.qualifiers & CL_KERNEL_ARG_TYPE_PIPE != 0 => Role::Pipe,
            _ if self.address == CL_KERNEL_ARG_ADDRESS_LOCAL => Role::Local,
            Some(Role::Value(pointee)) if starred && in_memory => Role::Pointer(Some(pointee)),
            Some(Role::Value(ty)) if !starred && self.address == CL_KERNEL_ARG_ADDRESS_PRIVATE => Role::Value(ty),
            Some(handle @ (Role::Sampler | Role::Queue | Role::Image(_))) if !starred => handle,
            // Only images have an access qualifier, so without one or a star this is a pointer behind an alias.
            _ if in_memory && (starred || self.access == CL_KERNEL_ARG_ACCESS_NONE) => Role::Pointer(None),
            _ => Role::Unknown,
        }
    }

    /// `global const float *`.
    pub fn declared_type(&self) -> String {
        let space = match (&self.role, self.address) {
            (Role::Pointer(_), CL_KERNEL_ARG_ADDRESS_CONSTANT) => "constant ",
            (Role::Pointer(_), _) if self.is_const() => "global const ",
            (Role::Pointer(_), _) => "global ",
            (Role::Local, _) => "local ",
            (Role::Pipe, _) => "pipe ",
            _ => "",
        };
        format!("{space}{}{}", self.base_name(), if self.type_name.ends_with('*') { " *" } else { "" })
    }

    /// Whether the kernel promises not to write through this pointer.
    pub fn is_const(&self) -> bool {
        self.address == CL_KERNEL_ARG_ADDRESS_CONSTANT || self.qualifiers & CL_KERNEL_ARG_TYPE_CONST != 0
    }

    /// The role, given what the caller says of the type. Whatever the driver does know must agree.
    /// `sized` says that the value is an int, which for a pointer can only be a size of local memory.
    pub(super) fn role_stated(&self, stated: Role, sized: bool) -> Result<Role> {
        let private = self.address == CL_KERNEL_ARG_ADDRESS_PRIVATE;
        let is_record = self.type_name.starts_with("struct ") || self.type_name.starts_with("union ");
        let agrees = match (&self.role, &stated) {
            (Role::Unknown, Role::Pointer(_)) if self.type_name.is_empty() && sized => return Ok(Role::Local),
            (Role::Unknown, _) if self.type_name.is_empty() => true,
            (Role::Unknown, Role::Value(ty)) => private && (!is_record || matches!(ty, Type::Struct(_))),
            (Role::Unknown, Role::Sampler) => !is_record,
            (Role::Unknown, Role::Image(_)) => !private,
            // For a pointer, a data type can only mean what it points to.
            (Role::Pointer(_) | Role::Local, Role::Pointer(_) | Role::Value(_)) => return Ok(self.role.clone()),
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
        write!(f, "{}{}{}", self.declared_type(), if self.type_name.ends_with('*') { "" } else { " " }, self.name)
    }
}

/// A line for each parameter, with tabs between: kernel, name, type, address, access and type qualifiers.
pub(in crate::cl) fn encode_signatures(signatures: &Signatures) -> String {
    let lines = signatures.iter().flat_map(|(kernel, parameters)| {
        parameters.iter().map(move |Parameter { name, type_name, address, access, qualifiers, .. }| {
            format!("{kernel}\t{name}\t{type_name}\t{address}\t{access}\t{qualifiers}\n")
        })
    });
    lines.collect()
}

pub(in crate::cl) fn decode_signatures(text: &[u8]) -> Signatures {
    let mut signatures = Signatures::new();
    for line in String::from_utf8_lossy(text).lines() {
        if let [kernel, name, type_name, address, access, qualifiers] = line.split('\t').collect::<Vec<_>>()[..]
            && let (Ok(address), Ok(access), Ok(qualifiers)) = (address.parse(), access.parse(), qualifiers.parse())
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
        assert_eq!(global("Point*").role, Role::Pointer(None));
        assert_eq!(global("int*").role, Role::Pointer(Type::builtin("int")));
    }

    #[test]
    fn version_1_signatures_decode() {
        let stored = "k\tp\tfloat4*\t4507\t4515\t0\n";
        assert_eq!(decode_signatures(stored.as_bytes())["k"], [global("float4*")]);
        assert_eq!(encode_signatures(&decode_signatures(stored.as_bytes())), stored);
    }
}

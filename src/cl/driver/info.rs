//! The one mechanism behind every `clGet*Info` query.

use super::error::Result;
use super::host::refuse_after_fork;
use super::sys::*;
use std::any::Any;
use std::rc::Rc;

/// The result of an info query, in a form that maps directly to a PHP value.
#[derive(Clone)]
pub enum Info {
    Null,
    Int(i64),
    Text(Vec<u8>),
    List(Vec<Info>),
    Map(Vec<(String, Info)>),
    /// A platform, device, context, queue, memory object or program.
    Handle(Rc<dyn Any>),
}

impl Info {
    /// Creates a list of integers.
    pub(in crate::cl) fn numbers(numbers: impl IntoIterator<Item = i64>) -> Self {
        Self::List(numbers.into_iter().map(Self::Int).collect())
    }

    /// Creates a map with these keys, in this order.
    pub fn map<const N: usize>(entries: [(&str, Info); N]) -> Self {
        Self::Map(entries.into_iter().map(|(key, value)| (key.into(), value)).collect())
    }
}

/// A `clGet*Info` function that is bound to its object; see `info_getter!`. It takes a query's id and a slice to fill,
/// and returns the full size of the result.
pub(in crate::cl) type Getter<'a> = &'a dyn Fn(u32, &mut [u8]) -> Result<usize>;

/// How the bytes of a query's result are decoded.
#[derive(Clone, Copy)]
pub(in crate::cl) enum ValueType {
    /// An integer of up to 64 bits.
    Number,
    /// A C string.
    Text,
    /// A list of 64-bit items: sizes, or a property list.
    Numbers,
    /// A list of `cl_name_version`.
    NameVersions,
    /// Bytes, shown in hexadecimal. Sixteen of them are grouped as a UUID.
    Identifier,
    /// A `cl_device_pci_bus_info_khr`.
    PciBusInfo,
    /// A `cl_device_topology_amd`.
    AmdTopology,
    /// The driver is not asked; the result comes from our own records. That holds for every handle, so that no driver's
    /// pointer is ever wrapped twice.
    Own,
}

/// One query of a `clGet*Info` function.
pub(in crate::cl) struct Query {
    /// The name of its constant, such as `CL_DEVICE_NAME`.
    pub name: &'static str,
    pub id: u32,
    pub value_type: ValueType,
    /// The extension that defines it. It is empty for the core specification.
    pub extension: &'static str,
}

/// All the queries of one `clGet*Info` function.
pub(in crate::cl) struct Table {
    /// The start of the queries' names that their keys leave out, such as `CL_DEVICE_`.
    pub prefix: &'static str,
    pub queries: &'static [Query],
}

impl Table {
    /// Returns the extension that defines a query, or `None` if it is in the core specification.
    pub fn extension_of(&self, id: u32) -> Option<&'static str> {
        let query = self.queries.iter().find(|query| query.id == id)?;
        if query.extension.is_empty() { None } else { Some(query.extension) }
    }

    /// Returns the result of the query `name`. Without a name, returns a map of all results, with `address` as its
    /// `id`.
    ///
    /// `known` is asked before the driver, and may answer from our own records. A query that is unknown, or that the
    /// driver refuses, gives `Info::Null`.
    pub fn query(
        &self,
        name: Option<i64>,
        address: *const std::ffi::c_void,
        getter: Getter,
        known: impl Fn(u32) -> Option<Info>,
    ) -> Result<Info> {
        refuse_after_fork("clGetInfo")?;
        let result_of = |query: &Query| match known(query.id) {
            Some(info) => info,
            None => decode(query, getter).unwrap_or(Info::Null),
        };
        if let Some(name) = name {
            let query = self.queries.iter().find(|query| i64::from(query.id) == name);
            return Ok(query.map_or(Info::Null, result_of));
        }
        let mut entries = Vec::with_capacity(1 + self.queries.len());
        entries.push(("id".to_owned(), Info::Text(format!("{address:p}").into())));
        for query in self.queries {
            let key = query.name.strip_prefix(self.prefix).unwrap_or(&query.name["CL_".len()..]);
            entries.push((key.to_ascii_lowercase(), result_of(query)));
        }
        Ok(Info::Map(entries))
    }
}

/// Runs one query, and decodes its result.
fn decode(query: &Query, getter: Getter) -> Result<Info> {
    Ok(match query.value_type {
        ValueType::Own => Info::Null,
        ValueType::Number => Info::Int(number(getter, query.id)? as i64),
        ValueType::Text => {
            let bytes = bytes(getter, query.id)?;
            Info::Text(until_nul(&bytes).into())
        }
        ValueType::Numbers => {
            let numbers = numbers(getter, query.id)?;
            Info::numbers(numbers.into_iter().map(|number| number as i64))
        }
        ValueType::NameVersions => {
            let bytes = bytes(getter, query.id)?;
            let entries = bytes.chunks_exact(size_of::<cl_name_version>());
            Info::List(entries.map(name_version).collect())
        }
        ValueType::Identifier => identifier(&bytes(getter, query.id)?),
        ValueType::PciBusInfo => pci_bus_info(&bytes(getter, query.id)?),
        ValueType::AmdTopology => amd_topology(&bytes(getter, query.id)?),
    })
}

/// Decodes a `cl_device_pci_bus_info_khr`.
fn pci_bus_info(bytes: &[u8]) -> Info {
    let Ok(address) = bytemuck::try_pod_read_unaligned::<[u32; 4]>(bytes) else { return Info::Null };
    let [domain, bus, device, function] = address.map(|number| Info::Int(number.into()));
    Info::map([("pci_domain", domain), ("pci_bus", bus), ("pci_device", device), ("pci_function", function)])
}

/// Decodes a `cl_device_topology_amd`, which starts with a type and has the address in its last three bytes.
fn amd_topology(bytes: &[u8]) -> Info {
    const PCI_EXPRESS: u8 = 1;
    let [PCI_EXPRESS, .., bus, device, function] = *bytes else { return Info::Null };
    let [bus, device, function] = [bus, device, function].map(|number| Info::Int(number.into()));
    Info::map([("pci_bus", bus), ("pci_device", device), ("pci_function", function)])
}

/// Writes a UUID or a LUID in hexadecimal.
fn identifier(bytes: &[u8]) -> Info {
    let is_uuid = bytes.len() == CL_UUID_SIZE_KHR;
    let mut text = String::new();
    for (index, byte) in bytes.iter().enumerate() {
        if is_uuid && matches!(index, 4 | 6 | 8 | 10) {
            text.push('-');
        }
        text += &format!("{byte:02x}");
    }
    Info::Text(text.into())
}

/// Decodes one `cl_name_version`.
fn name_version(entry: &[u8]) -> Info {
    let (version, name) = entry.split_at(entry.len() - CL_NAME_VERSION_MAX_NAME_SIZE);
    let version = i64::from(bytemuck::pod_read_unaligned::<u32>(version));
    Info::map([
        ("name", Info::Text(until_nul(name).into())),
        ("version", Info::Int(version)),
        ("major", Info::Int(version >> 22)),
        ("minor", Info::Int((version >> 12) & 0x3ff)),
        ("patch", Info::Int(version & 0xfff)),
    ])
}

/// Returns the bytes before the first NUL.
fn until_nul(bytes: &[u8]) -> &[u8] {
    bytes.split(|byte| *byte == 0).next().unwrap_or_default()
}

/// Returns the raw result of a query. The first call gets the size, and the second the bytes.
pub(in crate::cl) fn bytes(getter: Getter, id: u32) -> Result<Vec<u8>> {
    let size = getter(id, &mut [])?;
    let mut value = vec![0; size];
    if !value.is_empty() {
        getter(id, &mut value)?;
    }
    Ok(value)
}

/// Returns the result of a query for an unsigned integer of any width up to 64 bits.
pub(in crate::cl) fn number(getter: Getter, id: u32) -> Result<u64> {
    let bytes = bytes(getter, id)?;
    let width = bytes.len().min(8);
    let mut padded = [0; 8];
    padded[..width].copy_from_slice(&bytes[..width]);
    Ok(u64::from_le_bytes(padded))
}

/// Returns the result of a query for a list of `size_t` or of pointers.
pub(in crate::cl) fn numbers(getter: Getter, id: u32) -> Result<Vec<usize>> {
    let bytes = bytes(getter, id)?;
    Ok(bytes.chunks_exact(size_of::<usize>()).map(bytemuck::pod_read_unaligned).collect())
}

/// Returns the result of a query for a string.
pub(in crate::cl) fn text(getter: Getter, id: u32) -> Result<String> {
    let bytes = bytes(getter, id)?;
    Ok(String::from_utf8_lossy(until_nul(&bytes)).into_owned())
}

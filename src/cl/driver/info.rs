//! The one mechanism behind every `clGet*Info` query.

use super::error::Result;
use super::host::refuse_after_fork;
use super::sys::*;
use std::any::Any;
use std::rc::Rc;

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
    pub(in crate::cl) fn numbers(numbers: impl IntoIterator<Item = i64>) -> Self {
        Self::List(numbers.into_iter().map(Self::Int).collect())
    }

    pub fn map<const N: usize>(entries: [(&str, Info); N]) -> Self {
        Self::Map(entries.into_iter().map(|(key, value)| (key.into(), value)).collect())
    }
}

/// Asks a driver one query: fills the slice, and returns the answer's full size.
pub(in crate::cl) type Ask<'a> = &'a dyn Fn(u32, &mut [u8]) -> Result<usize>;

#[derive(Clone, Copy)]
pub(in crate::cl) enum Form {
    Number,
    Text,
    /// 64-bit items: sizes or a property list.
    Numbers,
    NameVersions,
    /// Bytes in hexadecimal; sixteen of them in a UUID's groups.
    Identifier,
    PciBusInfo,
    AmdTopology,
    /// Answered from our own records alone, as every handle is: a driver's pointer is never wrapped twice.
    Own,
}

pub(in crate::cl) struct Query {
    pub name: &'static str,
    pub id: u32,
    pub form: Form,
    /// The extension that defines it; empty for the core.
    pub extension: &'static str,
}

pub(in crate::cl) struct Table {
    pub prefix: &'static str,
    pub queries: &'static [Query],
}

impl Table {
    /// The extension that defines a query, if it is not of the core.
    pub fn extension_of(&self, id: u32) -> Option<&'static str> {
        self.queries.iter().find(|query| query.id == id).map(|query| query.extension).filter(|name| !name.is_empty())
    }

    /// The answer to `name`, or all answers under their keys. `known` goes before the driver.
    pub fn answer(
        &self,
        name: Option<i64>,
        address: *const std::ffi::c_void,
        ask: Ask,
        known: impl Fn(u32) -> Option<Info>,
    ) -> Result<Info> {
        refuse_after_fork("clGetInfo")?;
        let value = |query: &Query| known(query.id).unwrap_or_else(|| decode(query, ask).unwrap_or(Info::Null));
        if let Some(name) = name {
            return Ok(self.queries.iter().find(|query| i64::from(query.id) == name).map_or(Info::Null, value));
        }
        let id = ("id".to_owned(), Info::Text(format!("{address:p}").into()));
        let answers = self.queries.iter().map(|query| {
            let key = query.name.strip_prefix(self.prefix).unwrap_or(&query.name["CL_".len()..]);
            (key.to_ascii_lowercase(), value(query))
        });
        Ok(Info::Map(std::iter::once(id).chain(answers).collect()))
    }
}

fn decode(query: &Query, ask: Ask) -> Result<Info> {
    Ok(match query.form {
        Form::Own => Info::Null,
        Form::Number => Info::Int(number(ask, query.id)? as i64),
        Form::Text => Info::Text(until_nul(&bytes(ask, query.id)?).into()),
        Form::Numbers => Info::numbers(numbers(ask, query.id)?.into_iter().map(|number| number as i64)),
        Form::NameVersions => {
            Info::List(bytes(ask, query.id)?.chunks_exact(size_of::<cl_name_version>()).map(name_version).collect())
        }
        Form::Identifier => Info::Text(identifier(&bytes(ask, query.id)?).into()),
        Form::PciBusInfo => {
            bytemuck::try_pod_read_unaligned::<[u32; 4]>(&bytes(ask, query.id)?).map_or(Info::Null, |address| {
                let [domain, bus, device, function] = address.map(|number| Info::Int(number.into()));
                Info::map([
                    ("pci_domain", domain),
                    ("pci_bus", bus),
                    ("pci_device", device),
                    ("pci_function", function),
                ])
            })
        }
        // A type, of which 1 is PCI Express, and the address in the last three bytes.
        Form::AmdTopology => match bytes(ask, query.id)?[..] {
            [1, .., bus, device, function] => {
                let [bus, device, function] = [bus, device, function].map(|number| Info::Int(number.into()));
                Info::map([("pci_bus", bus), ("pci_device", device), ("pci_function", function)])
            }
            _ => Info::Null,
        },
    })
}

fn identifier(bytes: &[u8]) -> String {
    let dash = |index| if bytes.len() == CL_UUID_SIZE_KHR && [4, 6, 8, 10].contains(&index) { "-" } else { "" };
    bytes.iter().enumerate().map(|(index, byte)| format!("{}{byte:02x}", dash(index))).collect()
}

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

fn until_nul(bytes: &[u8]) -> &[u8] {
    bytes.split(|byte| *byte == 0).next().unwrap_or_default()
}

pub(in crate::cl) fn bytes(ask: Ask, id: u32) -> Result<Vec<u8>> {
    let mut value = vec![0; ask(id, &mut [])?];
    if !value.is_empty() {
        ask(id, &mut value)?;
    }
    Ok(value)
}

/// An unsigned answer of any width up to 64 bits.
pub(in crate::cl) fn number(ask: Ask, id: u32) -> Result<u64> {
    Ok(bytes(ask, id)?.iter().take(8).rev().fold(0, |number, byte| number << 8 | u64::from(*byte)))
}

pub(in crate::cl) fn numbers(ask: Ask, id: u32) -> Result<Vec<usize>> {
    Ok(bytes(ask, id)?.chunks_exact(size_of::<usize>()).map(bytemuck::pod_read_unaligned).collect())
}

pub(in crate::cl) fn text(ask: Ask, id: u32) -> Result<String> {
    Ok(String::from_utf8_lossy(until_nul(&bytes(ask, id)?)).into_owned())
}

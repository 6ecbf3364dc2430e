//! Refuses a file that would take far more memory than its own size. Two bytes can stand for a message of hundreds.

use super::proto;
use anyhow::{Result, ensure};
use prost::encoding::{DecodeContext, WireType, decode_key, decode_varint, skip_field};

/// The messages and the strings of a file may take so many times its size, and this much more.
const MAX_GROWTH: usize = 8;
const ALLOWANCE: usize = 128 << 20;
/// The decoder refuses deeper nesting itself.
const MAX_DEPTH: usize = 100;

/// What a field with a length holds.
#[derive(Clone, Copy)]
enum Kind {
    Model,
    Function,
    Graph,
    Node,
    Attribute,
    Tensor,
    /// The type of a value, or any message within it.
    Type,
    /// A string, a packed list, or a small message with no lists.
    Plain,
}

impl Kind {
    /// The tags are those of `proto.rs`.
    fn of_field(self, tag: u32) -> Self {
        match (self, tag) {
            (Self::Model, 7) | (Self::Attribute, 6) => Self::Graph,
            (Self::Model, 25) => Self::Function,
            (Self::Graph, 1) | (Self::Function, 7) => Self::Node,
            (Self::Node, 5) | (Self::Function, 11) => Self::Attribute,
            (Self::Graph, 5) | (Self::Attribute, 5) => Self::Tensor,
            (Self::Graph, 11 | 12) | (Self::Type, _) => Self::Type,
            _ => Self::Plain,
        }
    }

    fn size(self) -> usize {
        match self {
            Self::Model | Self::Function => size_of::<proto::Function>(),
            Self::Graph => size_of::<proto::Graph>(),
            Self::Node => size_of::<proto::Node>(),
            Self::Attribute => size_of::<proto::Attribute>(),
            Self::Tensor => size_of::<proto::Tensor>(),
            Self::Type | Self::Plain => size_of::<proto::Entry>(),
        }
    }
}

pub fn check_decoded_size(file: &[u8]) -> Result<()> {
    let mut size = 0;
    add_sizes(file, Kind::Model, 0, &mut size);
    ensure!(size <= MAX_GROWTH * file.len() + ALLOWANCE, "it has far too many parts for a file of its size");
    Ok(())
}

/// Stops at the first damage, which the decoder will name.
fn add_sizes(mut message: &[u8], kind: Kind, depth: usize, size: &mut usize) -> Option<()> {
    while !message.is_empty() && depth <= MAX_DEPTH {
        let (tag, wire_type) = decode_key(&mut message).ok()?;
        if wire_type != WireType::LengthDelimited {
            skip_field(wire_type, tag, &mut message, DecodeContext::default()).ok()?;
            continue;
        }
        let length = decode_varint(&mut message).ok()?;
        let field = message.split_off(..usize::try_from(length).ok()?)?;
        let field_kind = kind.of_field(tag);
        *size += field_kind.size();
        if !matches!(field_kind, Kind::Plain) {
            add_sizes(field, field_kind, depth + 1, size);
        }
    }
    Some(())
}

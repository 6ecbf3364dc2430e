//! OpenCL's property lists, such as `cl_context_properties`, as arguments.

use crate::php::bridge::*;
use crate::types::Invalid;

/// Reads a property list into pairs of a name and a value.
///
/// The array is either keyed by the names, or is written as in C: names and values in turn, and perhaps a closing zero.
pub fn property_list(list: Array<'_>) -> Result<Vec<(i64, ValueRef<'_>)>> {
    if !list.is_list() {
        return list.convert("properties", |key, value| match key {
            Key::Int(name) => Ok((name, value)),
            Key::Text(_) => Err(Invalid::value("", "must have a CL_* constant for its key").into()),
        });
    }
    let items: Vec<_> = list.values().collect();
    let mut properties = Vec::new();
    for pair in items.chunks(2) {
        match (pair[0].int(), pair.get(1)) {
            (Some(0), None) => break,
            (Some(name), Some(value)) if name != 0 => properties.push((name, *value)),
            _ => return Err(Invalid::value("properties", "must hold CL_* names, each followed by its value").into()),
        }
    }
    Ok(properties)
}

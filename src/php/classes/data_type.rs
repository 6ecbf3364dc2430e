//! `OpenCL\Type`, and its serialized form.

use crate::php::bridge::*;
use crate::php::convert::expect_type;
use crate::types::{Input, Invalid, MAX_DEPTH, MAX_MEMBERS, Number, Type};
use std::rc::Rc;

const FORMAT_VERSION: i64 = 1;

impl Class for Type {
    class!("Type", made by "OpenCL\\Type::of(), array() or struct()");

    fn properties(&self) -> Result<Vec<Value>> {
        Ok(vec![self.to_string().into_value()?, self.size().into_value()?, self.alignment().into_value()?])
    }

    fn equals(&self, other: &Self) -> bool {
        self == other
    }
}

pub fn register(startup: &Startup) {
    let properties = &[("name", PhpType::STRING), ("size", PhpType::INT), ("alignment", PhpType::INT)];
    startup.class::<Type>(&[METHODS], properties, &[]);
}

fn structure<'a>(
    name: &[u8],
    fields: Array<'a>,
    packed: bool,
    mut member: impl FnMut(Val<'a>) -> Result<Type>,
) -> Result<Type> {
    if fields.len() > MAX_MEMBERS {
        return Err(Invalid::value("fields", format!("must not have more than {MAX_MEMBERS} members")).into());
    }
    let fields = fields.convert("fields", |key, value| match key {
        Key::Text(name) => Ok((name, member(value)?)),
        Key::Int(_) => Err(Invalid::value("", "must have the field's name, a C identifier, for its key").into()),
    })?;
    Ok(Type::structure(name, fields, packed)?)
}

/// A built-in type is its name; the others are arrays of what made them.
fn store(ty: &Type) -> Result<Value> {
    match ty {
        Type::Number(..) => ty.to_string().into_value(),
        Type::Array(array) => Value::map([("element", store(&array.element)?), ("length", array.length.into_value()?)]),
        Type::Struct(record) => {
            let fields: Result<Vec<_>> =
                record.fields.iter().map(|field| Ok((&field.name, store(&field.ty)?))).collect();
            let (name, packed) = (record.name.as_str().into_value()?, record.packed.into_value()?);
            Value::map([("name", name), ("fields", Value::map(fields?)?), ("packed", packed)])
        }
    }
}

/// References can make stored arrays circular or shared many times over, so both depth and total are counted.
fn restore(stored: Val, depth: usize, members: &mut usize) -> Result<Type> {
    *members += 1;
    if depth > MAX_DEPTH || *members > MAX_MEMBERS {
        return Err(Failure::Misuse(format!(
            "it nests deeper than {MAX_DEPTH} levels or has more than {MAX_MEMBERS} members"
        )));
    }
    let Some(parts) = stored.array() else { return Ok(Type::named(stored.expect_bytes()?)?) };
    match ["element", "length", "name", "fields", "packed"].map(|key| parts.get(key)) {
        [Some(element), Some(length), ..] if parts.len() == 2 => {
            Ok(Type::array(restore(element, depth + 1, members)?, length.expect_size()?)?)
        }
        [.., Some(name), Some(fields), Some(packed)] if parts.len() == 3 => {
            let Some(Number::Bool(packed)) = packed.number() else { return Err(packed.not_a("bool")) };
            structure(name.expect_bytes()?, fields.expect_array()?, packed, |field| restore(field, depth + 1, members))
        }
        _ => Err(Failure::Misuse("a part is neither an array nor a struct".into())),
    }
}

fn restore_whole(data: Array) -> Result<Type> {
    let restored = match (data.get("version").and_then(Val::int), data.get("type")) {
        (Some(FORMAT_VERSION), Some(stored)) => restore(stored, 0, &mut 0),
        (Some(FORMAT_VERSION) | None, _) => Err(Failure::Misuse("its version or its type is missing".into())),
        (Some(other), _) => {
            Err(Failure::Misuse(format!("it has format version {other}, and this release reads {FORMAT_VERSION}")))
        }
    };
    restored.map_err(|failure| {
        let cause = match failure {
            Failure::Misuse(cause) => cause,
            Failure::Core(invalid) => format!("a part {invalid}"),
            other => return other,
        };
        Failure::Exception(format!("Invalid serialization data for OpenCL\\Type object: {cause}"))
    })
}

callables! {
    METHODS, Throw;

    fn of(name: &[u8]) -> New<Type> {
        Ok(New::of(Type::named(name)?))
    }

    fn array(element: Type, length: usize) -> New<Type> {
        Ok(New::of(Type::array(element, length)?))
    }

    fn r#struct(name: &[u8], fields: Array, packed: bool = false) -> New<Type> {
        structure(name, fields, packed, expect_type).map(New::of)
    }

    fn offsetOf[this: Rc<Type>](field: &[u8]) -> usize {
        Ok(this.offset_of(field)?)
    }

    fn declaration[this: Rc<Type>]() -> String {
        Ok(this.declaration())
    }

    fn __serialize[this: Rc<Type>]() -> ArrayValue {
        Value::map([("version", FORMAT_VERSION.into_value()?), ("type", store(&this)?)]).map(ArrayValue)
    }

    fn __unserialize[this: Blank<Type>](data: Array) -> () {
        this.fill(Rc::new(restore_whole(data)?))
    }
}

//! The class `OpenCL\Type`: an OpenCL C type with its layout. This file also has its serialized form.

use crate::php::bridge::*;
use crate::php::convert::expect_type;
use crate::types::{Input, Invalid, MAX_DEPTH, MAX_MEMBERS, Number, Type};
use std::rc::Rc;

/// The version of the serialized form.
const FORMAT_VERSION: i64 = 1;

impl Class for Type {
    class!("Type", made by "OpenCL\\Type::of(), array() or struct()");

    fn properties(&self) -> Result<Vec<Value>> {
        let name = self.to_string().into_value()?;
        let size = self.size().into_value()?;
        let alignment = self.alignment().into_value()?;
        Ok(vec![name, size, alignment])
    }

    fn equals(&self, other: &Self) -> bool {
        self == other
    }
}

pub fn register(startup: &Startup) {
    let properties = &[("name", PhpType::STRING), ("size", PhpType::INT), ("alignment", PhpType::INT)];
    startup.class::<Type>(&[METHODS], properties, &[]);
}

/// Builds a struct type from an array of its fields by name. `field_type` reads the type of each.
fn struct_type<'a>(
    name: &[u8],
    fields: Array<'a>,
    packed: bool,
    mut field_type: impl FnMut(ValueRef<'a>) -> Result<Type>,
) -> Result<Type> {
    if fields.len() > MAX_MEMBERS {
        return Err(Invalid::value("fields", format!("must not have more than {MAX_MEMBERS} members")).into());
    }
    let fields = fields.convert("fields", |key, value| match key {
        Key::Text(name) => Ok((name, field_type(value)?)),
        Key::Int(_) => Err(Invalid::value("", "must have the field's name, a C identifier, for its key").into()),
    })?;
    Ok(Type::structure(name, fields, packed)?)
}

/// Returns the serialized form of a type.
///
/// That of a built-in type is its name, and that of any other is an array of the arguments that made it.
fn serialize_type(ty: &Type) -> Result<Value> {
    match ty {
        Type::Number(..) => ty.to_string().into_value(),
        Type::Array(array) => {
            let element = serialize_type(&array.element)?;
            let length = array.length.into_value()?;
            Value::map([("element", element), ("length", length)])
        }
        Type::Struct(record) => {
            let mut fields = Vec::new();
            for field in &record.fields {
                fields.push((&field.name, serialize_type(&field.ty)?));
            }
            let name = record.name.as_str().into_value()?;
            let fields = Value::map(fields)?;
            let packed = record.packed.into_value()?;
            Value::map([("name", name), ("fields", fields), ("packed", packed)])
        }
    }
}

/// Rebuilds a type from its serialized form.
///
/// References can make the stored arrays circular, or shared many times over. So both the depth and the total number of
/// members are limited.
fn unserialize_type(stored: ValueRef, depth: usize, members: &mut usize) -> Result<Type> {
    *members += 1;
    if depth > MAX_DEPTH || *members > MAX_MEMBERS {
        let cause = format!("it nests deeper than {MAX_DEPTH} levels or has more than {MAX_MEMBERS} members");
        return Err(Failure::PlainError(cause));
    }
    let Some(parts) = stored.array() else {
        let name = stored.expect_bytes()?;
        return Ok(Type::named(name)?);
    };
    if parts.len() == 2
        && let Some(element) = parts.get("element")
        && let Some(length) = parts.get("length")
    {
        let element = unserialize_type(element, depth + 1, members)?;
        return Ok(Type::array(element, length.expect_size()?)?);
    }
    if parts.len() == 3
        && let Some(name) = parts.get("name")
        && let Some(fields) = parts.get("fields")
        && let Some(packed) = parts.get("packed")
    {
        let Some(Number::Bool(packed)) = packed.number() else { return Err(packed.type_error("bool")) };
        let name = name.expect_bytes()?;
        let fields = fields.expect_array()?;
        return struct_type(name, fields, packed, |field| unserialize_type(field, depth + 1, members));
    }
    Err(Failure::PlainError("a part is neither an array nor a struct".into()))
}

/// Checks the version of the data that `__unserialize()` receives, and rebuilds the type in it.
fn unserialize(data: Array) -> Result<Type> {
    let version = data.get("version").and_then(ValueRef::int);
    match (version, data.get("type")) {
        (Some(FORMAT_VERSION), Some(stored)) => unserialize_type(stored, 0, &mut 0),
        (Some(FORMAT_VERSION) | None, _) => Err(Failure::PlainError("its version or its type is missing".into())),
        (Some(other), _) => {
            Err(Failure::PlainError(format!("it has format version {other}, and this release reads {FORMAT_VERSION}")))
        }
    }
}

/// Rewords a failure of `unserialize` as PHP's own classes word theirs.
fn invalid_serialization_data(failure: Failure) -> Failure {
    let cause = match failure {
        Failure::PlainError(cause) => cause,
        Failure::Core(invalid) => format!("a part {invalid}"),
        other => return other,
    };
    Failure::Exception(format!("Invalid serialization data for OpenCL\\Type object: {cause}"))
}

callables! {
    METHODS, Throw;

    fn of(name: &[u8]) -> Object<Type> {
        Ok(Object::of(Type::named(name)?))
    }

    fn array(element: Type, length: usize) -> Object<Type> {
        Ok(Object::of(Type::array(element, length)?))
    }

    fn r#struct(name: &[u8], fields: Array, packed: bool = false) -> Object<Type> {
        struct_type(name, fields, packed, expect_type).map(Object::of)
    }

    fn offsetOf[this: Rc<Type>](field: &[u8]) -> usize {
        Ok(this.offset_of(field)?)
    }

    fn declaration[this: Rc<Type>]() -> String {
        Ok(this.declaration())
    }

    fn __serialize[this: Rc<Type>]() -> ArrayValue {
        let version = FORMAT_VERSION.into_value()?;
        let ty = serialize_type(&this)?;
        Value::map([("version", version), ("type", ty)]).map(ArrayValue)
    }

    fn __unserialize[this: Uninitialized<Type>](data: Array) -> () {
        let ty = unserialize(data).map_err(invalid_serialization_data)?;
        this.initialize(Rc::new(ty))
    }
}

//! The methods and the properties of `OpenCL\OnnxModel`.

use super::super::ndarray::{ContextArg, create_options};
use super::files;
use super::values::{self, failure};
use crate::array::describe_shape;
use crate::onnx::{self, Dimension, Model, Port, ValueType};
use crate::php::bridge::*;
use crate::types::{Invalid, excerpt};
use std::rc::Rc;

impl Class for Model {
    class!("OnnxModel", made by "OpenCL\\OnnxModel::load()");

    fn properties(&self) -> Result<Vec<Value>> {
        let metadata = self.metadata.iter().map(|(key, value)| (OwnedKey::parse(key.as_bytes()), &value[..]));
        Ok(vec![describe_ports(&self.inputs)?, describe_ports(&self.outputs)?, Value::keyed(metadata)?])
    }
}

pub fn register(startup: &Startup) {
    let properties = ["inputs", "outputs", "metadata"].map(|name| (name, PhpType::ARRAY));
    startup.class::<Model>(&[METHODS], &properties, &[]);
}

fn key_of(port: &Port) -> OwnedKey {
    OwnedKey::parse(port.name.as_bytes())
}

fn names_of(ports: &[Port]) -> String {
    ports.iter().map(|port| excerpt(&port.name)).collect::<Vec<_>>().join(", ")
}

fn describe_ports(ports: &[Port]) -> Result<Value> {
    let described = ports.iter().map(|port| Ok((key_of(port), describe_port(port)?)));
    Value::keyed(described.collect::<Result<Vec<_>>>()?)
}

fn describe_port(port: &Port) -> Result<Value> {
    let dtype = match port.value_type {
        ValueType::Tensor(dtype) => EnumCase(dtype).into_value()?,
        ValueType::Text => "string".into_value()?,
        ValueType::Map => "map".into_value()?,
        ValueType::Sequence(_) => "sequence".into_value()?,
        ValueType::Optional(_) => "optional".into_value()?,
        ValueType::Undeclared => Value::NULL,
    };
    let length = |dimension: &Dimension| match dimension {
        Dimension::Fixed(length) => length.into_value(),
        Dimension::Named(name) => name.as_str().into_value(),
        Dimension::Unknown => Ok(Value::NULL),
    };
    let shape = match &port.shape {
        Some(dimensions) => Value::list(dimensions.iter().map(length).collect::<Result<Vec<_>>>()?)?,
        None => Value::NULL,
    };
    Value::map([("dtype", dtype), ("shape", shape)])
}

/// Converts a script's inputs, and puts them in the model's order.
fn checked_inputs(model: &Model, given: Array) -> Result<Vec<onnx::Value>> {
    let mut inputs = vec![None; model.inputs.len()];
    let keys: Vec<_> = model.inputs.iter().map(key_of).collect();
    given.convert::<(), ()>("inputs", |key, value| {
        let Some(position) = keys.iter().position(|known| known.as_key() == key) else {
            return Err(
                Invalid::value("", format!("is none of the model's inputs: {}", names_of(&model.inputs))).into()
            );
        };
        let port = &model.inputs[position];
        let input = values::input(&model.session, &port.value_type, value)?;
        if let Ok(tensor) = input.elements()
            && let Some(declared) = port.misfit(&tensor.shape)
        {
            let message = format!("must have the shape {declared}, {} given", describe_shape(&tensor.shape));
            return Err(Invalid::value("", message).into());
        }
        inputs[position] = Some(input);
        Ok(())
    })?;
    let is_required = |port: &Port| !matches!(port.value_type, ValueType::Optional(_));
    let missing = model.inputs.iter().zip(&inputs).filter(|(port, input)| input.is_none() && is_required(port));
    let missing: Vec<String> = missing.map(|(port, _)| excerpt(&port.name)).collect();
    if !missing.is_empty() {
        return Err(Invalid::value("inputs", format!("must have a value for {}", missing.join(", "))).into());
    }
    Ok(inputs.into_iter().map(Option::unwrap_or_default).collect())
}

/// The positions of the outputs that a script names.
fn wanted_outputs(model: &Model, names: Option<Array>) -> Result<Vec<usize>> {
    let Some(names) = names else { return Ok((0..model.outputs.len()).collect()) };
    names.convert("outputs", |_, name| {
        let key = name.to_key().ok_or_else(|| name.type_error("string"))?;
        let position = model.outputs.iter().position(|port| key_of(port).as_key() == key.as_key());
        let message = || format!("is none of the model's outputs: {}", names_of(&model.outputs));
        Ok(position.ok_or_else(|| Invalid::value("", message()))?)
    })
}

callables! {
    METHODS, Throw;

    fn load(path: &[u8], context: ContextArg = null) -> Object<Model> {
        let local_path = stream::local_path(path).ok_or_else(|| Invalid::value("path", "must name a local file"))?;
        let session = create_options(None, context)?.session;
        let action = format!("load {}", String::from_utf8_lossy(path));
        Ok(Object(files::load(&session, local_path).map_err(|error| failure(&action, error))?))
    }

    fn operators() -> Vec<String> {
        Ok(onnx::operator_names())
    }

    fn run[this: Rc<Model>](inputs: Array, outputs: Option<Array> = null) -> ArrayValue {
        let wanted = wanted_outputs(&this, outputs)?;
        let inputs = checked_inputs(&this, inputs)?;
        let results = this.run(inputs, &wanted).map_err(|error| failure("run the model", error))?;
        let mut entries = Vec::new();
        for (position, result) in wanted.into_iter().zip(&results) {
            entries.push((key_of(&this.outputs[position]), values::output(result)?));
        }
        Value::keyed(entries).map(ArrayValue)
    }
}

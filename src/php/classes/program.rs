//! The class `OpenCL\Program`: a program that has been built.

use super::kernel::Kernel;
use crate::cl::{self, Definition, Options, ParameterKind, StatedTypes, without_tag};
use crate::php::bridge::*;
use crate::php::convert::expect_type;
use crate::runtime::{DeviceSession, Source};
use crate::types::{Input, Invalid};
use std::rc::Rc;

/// The payload of an `OpenCL\Program`.
pub struct Program {
    pub program: Rc<cl::Program>,
    session: Rc<DeviceSession>,
    /// What the script's `$types` says of the type names in the source.
    types: StatedTypes,
}

/// The arguments that `Context::build()` and `Context::buildFile()` take beside the source.
pub struct BuildArguments<'a> {
    pub options: Array<'a>,
    pub defines: Array<'a>,
    pub types: Array<'a>,
}

/// Returns the name in a key of `$defines` or `$types`.
fn name_of(key: Key<'_>) -> Result<&[u8]> {
    match key {
        Key::Text(name) => Ok(name),
        Key::Int(_) => Err(Invalid::value("", "must have a name for its key").into()),
    }
}

/// Converts one entry of `$defines` to a macro definition.
fn parse_definition(key: Key, value: ValueRef) -> Result<Definition> {
    if let Some(number) = value.number() {
        return Ok(Definition::number(name_of(key)?, number)?);
    }
    if let Some(text) = value.bytes() {
        return Ok(Definition::text(name_of(key)?, text)?);
    }
    Err(value.type_error("string|int|float|bool"))
}

/// Converts one entry of `$types` to a type's name in the source, and what a parameter of that type takes.
fn parse_stated_type(key: Key, value: ValueRef) -> Result<(String, ParameterKind)> {
    let role = match value.bytes().and_then(ParameterKind::of_handle) {
        Some(handle_role) => handle_role,
        None => ParameterKind::Value(expect_type(value)?),
    };
    let name = String::from_utf8_lossy(name_of(key)?);
    Ok((without_tag(&name).to_owned(), role))
}

impl Program {
    /// Builds a program. `load_source` is given the compiler's options once the arguments have been checked.
    pub fn build(
        session: Rc<DeviceSession>,
        arguments: BuildArguments,
        load_source: impl FnOnce(Options) -> cl::Result<Source>,
    ) -> Result<Self> {
        let option_items: Vec<_> = arguments.options.convert("options", |_, value| value.expect_bytes())?;
        let definitions: Vec<_> = arguments.defines.convert("defines", parse_definition)?;
        let types = arguments.types.convert("types", parse_stated_type)?;
        let mut options = Options::from_items(&option_items)?;
        for definition in &definitions {
            options.define(definition);
        }
        let source = load_source(options)?;
        let program = session.build(source)?;
        program.check_stated_types(&types)?;
        Ok(Self { program, session, types })
    }
}

impl Class for Program {
    class!("Program", made by "OpenCL\\Context::build()");

    fn properties(&self) -> Result<Vec<Value>> {
        let kernel_names = self.program.kernel_names().into_value()?;
        let log = self.program.log().into_value()?;
        Ok(vec![kernel_names, log])
    }

    fn customize(handlers: &mut Handlers) {
        handlers.enable_cycle_collection();
    }
}

pub fn register(startup: &Startup) {
    startup.class::<Program>(&[METHODS], &[("kernelNames", PhpType::ARRAY), ("log", PhpType::STRING)], &[]);
}

callables! {
    METHODS, Throw;

    fn kernel[this: Rc<Program>](name: &[u8]) -> Object<Kernel> {
        let kernel = cl::Kernel::new(&this.program, name)?;
        let mut roles = Vec::new();
        for index in 0..kernel.parameters.len() {
            roles.push(kernel.role(index, &this.types)?);
        }
        this.session.register_kernel(&kernel);
        Ok(Object::of(Kernel { kernel, roles, session: this.session.clone() }))
    }
}

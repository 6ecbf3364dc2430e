//! `OpenCL\Program`.

use super::Kernel;
use crate::cl::{self, Options, Role};
use crate::php::bridge::*;
use crate::php::convert::expect_type;
use crate::runtime::{Definition, Session, Source};
use crate::types::{Input, Invalid};
use std::collections::HashMap;
use std::rc::Rc;

pub struct Program {
    pub program: Rc<cl::Program>,
    log: String,
    session: Rc<Session>,
    aliases: HashMap<Vec<u8>, Role>,
}

/// What `build()` and `buildFile()` take beside the source.
pub struct Recipe {
    pub options: Options,
    pub definitions: Vec<Definition>,
    aliases: HashMap<Vec<u8>, Role>,
}

fn name_of(key: Key<'_>) -> Result<&[u8]> {
    match key {
        Key::Text(name) => Ok(name),
        Key::Int(_) => Err(Invalid::value("", "must have a name for its key").into()),
    }
}

impl Recipe {
    pub fn new(options: Array, defines: Array, types: Array) -> Result<Self> {
        let options: Vec<_> = options.convert("options", |_, value| value.expect_bytes())?;
        let definitions = defines.convert("defines", |key, value| match (value.number(), value.bytes()) {
            (Some(number), _) => Ok(Definition::number(name_of(key)?, number)?),
            (_, Some(text)) => Ok(Definition::text(name_of(key)?, text)?),
            _ => Err(value.not_a("string|int|float|bool")),
        })?;
        let aliases = types.convert("types", |key, value| {
            let role =
                value.bytes().and_then(Role::of_handle).map_or_else(|| expect_type(value).map(Role::Value), Ok)?;
            Ok((name_of(key)?.to_vec(), role))
        })?;
        Ok(Self { options: Options::from_items(&options)?, definitions, aliases })
    }

    pub fn build(self, session: Rc<Session>, source: Source) -> Result<New<Program>> {
        let (program, log) = session.build(source, self.options)?;
        Ok(New::of(Program { program, log, session, aliases: self.aliases }))
    }
}

impl Class for Program {
    class!("Program", made by "OpenCL\\Context::build()");

    fn properties(&self) -> Result<Vec<Value>> {
        Ok(vec![self.program.kernel_names().into_value()?, self.log.as_str().into_value()?])
    }

    fn customize(handlers: &mut Handlers) {
        handlers.collectable();
    }
}

pub fn register(startup: &Startup) {
    startup.class::<Program>(&[METHODS], &[("kernelNames", PhpType::ARRAY), ("log", PhpType::STRING)], &[]);
}

callables! {
    METHODS, Throw;

    fn kernel[this: Rc<Program>](name: &[u8]) -> New<Kernel> {
        let kernel = cl::Kernel::new(&this.program, name)?;
        let alias = |name: &str| this.aliases.get(name.as_bytes()).cloned();
        let roles = kernel.parameters.iter().map(|parameter| parameter.role_with(alias)).collect();
        Ok(New::of(Kernel { kernel, roles, session: this.session.clone() }))
    }
}

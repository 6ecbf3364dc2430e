//! `OpenCL\Program`.

use super::Kernel;
use crate::cl::{self, Definition, Options, Role, StatedTypes, without_tag};
use crate::php::bridge::*;
use crate::php::convert::expect_type;
use crate::runtime::{Session, Source};
use crate::types::{Input, Invalid};
use std::rc::Rc;

pub struct Program {
    pub program: Rc<cl::Program>,
    session: Rc<Session>,
    types: StatedTypes,
}

fn name_of(key: Key<'_>) -> Result<&[u8]> {
    match key {
        Key::Text(name) => Ok(name),
        Key::Int(_) => Err(Invalid::value("", "must have a name for its key").into()),
    }
}

impl Program {
    /// The arrays are what `build()` and `buildFile()` take beside the source.
    pub fn build(
        session: Rc<Session>,
        [options, defines, types]: [Array; 3],
        source: impl FnOnce(Options) -> cl::Result<Source>,
    ) -> Result<Self> {
        let options: Vec<_> = options.convert("options", |_, value| value.expect_bytes())?;
        let definitions: Vec<_> = defines.convert("defines", |key, value| match (value.number(), value.bytes()) {
            (Some(number), _) => Ok(Definition::number(name_of(key)?, number)?),
            (_, Some(text)) => Ok(Definition::text(name_of(key)?, text)?),
            _ => Err(value.not_a("string|int|float|bool")),
        })?;
        let types = types.convert("types", |key, value| {
            let role =
                value.bytes().and_then(Role::of_handle).map_or_else(|| expect_type(value).map(Role::Value), Ok)?;
            Ok((without_tag(&String::from_utf8_lossy(name_of(key)?)).to_owned(), role))
        })?;
        let mut options = Options::from_items(&options)?;
        definitions.iter().for_each(|definition| options.define(definition));
        let program = session.build(source(options)?)?;
        program.check_stated_types(&types)?;
        Ok(Self { program, session, types })
    }
}

impl Class for Program {
    class!("Program", made by "OpenCL\\Context::build()");

    fn properties(&self) -> Result<Vec<Value>> {
        Ok(vec![self.program.kernel_names().into_value()?, self.program.log().into_value()?])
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
        let roles = (0..kernel.parameters.len()).map(|index| kernel.role(index, &this.types)).collect::<cl::Result<_>>()?;
        this.session.adopt(&kernel);
        Ok(New::of(Kernel { kernel, roles, session: this.session.clone() }))
    }
}

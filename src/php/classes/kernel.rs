//! `OpenCL\Kernel`.

use crate::cl::{self, Event, Order, Role};
use crate::php::bridge::*;
use crate::php::convert::{Sizes, range};
use crate::php::kernel_arguments;
use crate::runtime::Session;
use crate::types::Invalid;
use smallvec::{SmallVec, smallvec};
use std::rc::Rc;

pub struct Kernel {
    pub kernel: Rc<cl::Kernel>,
    /// Each parameter's role, with the program's aliases resolved.
    pub roles: Vec<Role>,
    pub session: Rc<Session>,
}

impl Class for Kernel {
    class!("Kernel", made by "OpenCL\\Program::kernel()");

    fn properties(&self) -> Result<Vec<Value>> {
        let parameters = &self.kernel.parameters;
        let parameters = match parameters.iter().any(|parameter| parameter.name.is_empty()) {
            true => Value::list(parameters.iter().map(cl::Parameter::declared_type)),
            false => Value::map(parameters.iter().map(|parameter| (&parameter.name, parameter.declared_type()))),
        };
        Ok(vec![self.kernel.name.as_str().into_value()?, parameters?])
    }
}

pub fn register(startup: &Startup) {
    startup.class::<Kernel>(&[METHODS], &[("name", PhpType::STRING), ("parameters", PhpType::ARRAY)], &[]);
}

impl Kernel {
    /// Sets every argument. None is left from an earlier run.
    #[inline]
    fn bind(&self, args: Array) -> Result<()> {
        let (kernel, parameters) = (&self.kernel, &self.kernel.parameters);
        let mut values: SmallVec<[Option<Val>; 8]> = smallvec![None; parameters.len()];
        for (key, value) in args.entries() {
            let index = match key {
                Key::Int(index) => usize::try_from(index).ok().filter(|index| *index < parameters.len()),
                Key::Text(name) => parameters.iter().position(|parameter| parameter.name.as_bytes() == name),
            };
            let index = index.ok_or_else(|| self.no_such_parameter(key))?;
            if values[index].replace(value).is_some() {
                return Err(Invalid::value("args", format!("must not give {} twice", kernel.describe(index))).into());
            }
        }
        for (index, (value, role)) in values.into_iter().zip(&self.roles).enumerate() {
            let value = value.ok_or_else(|| Invalid::value("args", format!("must give {}", kernel.describe(index))))?;
            kernel_arguments::set(kernel, index, role, value, "name it in build()'s $types")
                .map_err(|failure| failure.map_invalid(|invalid| invalid.of("args")))?;
        }
        Ok(())
    }

    #[cold]
    fn no_such_parameter(&self, key: Key) -> Invalid {
        let parameters: Vec<_> = self.kernel.parameters.iter().map(ToString::to_string).collect();
        Invalid::value("args", format!("{key} matches no parameter of {}({})", self.kernel.name, parameters.join(", ")))
    }
}

callables! {
    METHODS, Throw;

    fn run[this: Rc<Kernel>](
        args: Array, global: Sizes, local: Option<Sizes> = null, offset: Option<Sizes> = null,
    ) -> Option<New<Event>> {
        let range = range(["global", "local", "offset"], global, local, offset)?;
        this.bind(args)?;
        // A driver's event is not free, and most launches never look at theirs.
        let order = Order { wants_event: result_is_used(), ..Order::default() };
        Ok(this.session.queue.launch(&this.kernel, &range, order)?.map(New))
    }
}

//! `OpenCL\Kernel`.

use super::buffer::Buffer;
use crate::cl::{self, Event, Order, Role};
use crate::php::bridge::*;
use crate::php::convert::{WorkSizes, range};
use crate::php::kernel_arguments;
use crate::runtime::{Relay, Session};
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
    fn bind(&self, args: Array, relay: &mut Relay) -> Result<()> {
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
        for (index, (value, role)) in values.iter().zip(&self.roles).enumerate() {
            let value = value.ok_or_else(|| Invalid::value("args", format!("must give {}", kernel.describe(index))))?;
            kernel_arguments::set(kernel, index, role, value, Some((relay, &self.session)))
                .map_err(|failure| failure.map_invalid(|invalid| invalid.of("args")))?;
        }
        if !relay.is_empty() {
            for (value, parameter) in values.iter().flatten().zip(parameters) {
                if let Some(buffer) = value.payload::<Buffer>() {
                    relay.check_apart(&buffer?.region, !parameter.is_const())?;
                }
            }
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
        args: Array, global: WorkSizes, local: Option<WorkSizes> = null, offset: Option<WorkSizes> = null,
        roundUp: bool = false,
    ) -> Option<New<Event>> {
        const NAMES: [&str; 3] = ["global", "local", "offset"];
        let (kernel, queue, mut relay) = (&this.kernel, &this.session.queue, Relay::default());
        let mut range = range(NAMES, global, local, offset)?;
        if roundUp {
            range = range.rounded_up(NAMES, kernel)?;
        }
        this.bind(args, &mut relay)?;
        // A driver's event is not free, and most launches never look at theirs.
        let order = Order { wants_event: result_is_used(), ..Order::default() };
        let event = queue.launch(kernel, &range, order).map_err(suggest_rounding)?;
        if !relay.is_empty() {
            relay.write_back(queue)?;
            // The event is the launch's, and must not end before the copies do.
            if event.is_some() {
                queue.wait_until_idle()?;
            }
        }
        Ok(event.map(New))
    }
}

#[cold]
fn suggest_rounding(error: cl::Error) -> cl::Error {
    error.amend(|failure| {
        if failure.detail.contains("must divide") {
            failure.detail += "; pass roundUp: true, and let the kernel skip the ids past its data";
        }
    })
}

//! The class `OpenCL\Kernel`, whose `run()` sets all arguments and launches.

use super::buffer::Buffer;
use super::kernel_arguments;
use crate::cl::{self, EnqueueOptions, Event, ParameterKind};
use crate::php::bridge::*;
use crate::php::convert::{WorkSizes, nd_range};
use crate::runtime::{DeviceSession, TemporaryCopies};
use crate::types::Invalid;
use smallvec::{SmallVec, smallvec};
use std::rc::Rc;

/// The payload of an `OpenCL\Kernel`.
pub struct Kernel {
    pub kernel: Rc<cl::Kernel>,
    /// What each parameter takes, with the program's type aliases resolved.
    pub roles: Vec<ParameterKind>,
    pub session: Rc<DeviceSession>,
}

impl Class for Kernel {
    class!("Kernel", made by "OpenCL\\Program::kernel()");

    fn properties(&self) -> Result<Vec<Value>> {
        let parameters = &self.kernel.parameters;
        // Parameters are keyed by name, unless the driver does not report their names.
        let lacks_names = parameters.iter().any(|parameter| parameter.name.is_empty());
        let types = if lacks_names {
            Value::list(parameters.iter().map(cl::Parameter::declared_type))?
        } else {
            Value::map(parameters.iter().map(|parameter| (&parameter.name, parameter.declared_type())))?
        };
        let name = self.kernel.name.as_str().into_value()?;
        Ok(vec![name, types])
    }
}

pub fn register(startup: &Startup) {
    startup.class::<Kernel>(&[METHODS], &[("name", PhpType::STRING), ("parameters", PhpType::ARRAY)], &[]);
}

impl Kernel {
    /// Sets every argument of the kernel from `$args`, so that none is left from an earlier run.
    #[inline]
    fn bind(&self, args: Array, copies: &mut TemporaryCopies) -> Result<()> {
        let kernel = &self.kernel;
        let mut values: SmallVec<[Option<ValueRef>; 8]> = smallvec![None; kernel.parameters.len()];
        for (key, value) in args.entries() {
            let index = self.parameter_index(key).ok_or_else(|| self.no_such_parameter(key))?;
            if values[index].is_some() {
                return Err(Invalid::value("args", format!("must not give {} twice", kernel.describe(index))).into());
            }
            values[index] = Some(value);
        }
        for (index, (value, role)) in values.iter().zip(&self.roles).enumerate() {
            let Some(value) = *value else {
                return Err(Invalid::value("args", format!("must give {}", kernel.describe(index))).into());
            };
            kernel_arguments::set(kernel, index, role, value, Some((copies, &self.session)))
                .map_err(|failure| failure.for_argument("args"))?;
        }
        if !copies.is_empty() {
            self.check_no_overlap(&values, copies)?;
        }
        Ok(())
    }

    /// Returns the index of the parameter that a key of `$args` names, by position or by name.
    #[inline]
    fn parameter_index(&self, key: Key) -> Option<usize> {
        let parameters = &self.kernel.parameters;
        match key {
            Key::Int(index) => usize::try_from(index).ok().filter(|index| *index < parameters.len()),
            Key::Text(name) => parameters.iter().position(|parameter| parameter.name.as_bytes() == name),
        }
    }

    /// Fails if a buffer among the arguments clashes with a slice that has been replaced by a copy.
    fn check_no_overlap(&self, values: &[Option<ValueRef>], copies: &TemporaryCopies) -> Result<()> {
        for (value, parameter) in values.iter().flatten().zip(&self.kernel.parameters) {
            if let Some(buffer) = value.payload::<Buffer>() {
                let is_written = !parameter.is_const();
                copies.check_no_overlap(&buffer?.region, is_written)?;
            }
        }
        Ok(())
    }

    /// Returns the error for a key of `$args` that names no parameter. It shows the kernel's signature.
    #[cold]
    fn no_such_parameter(&self, key: Key) -> Invalid {
        let parameters: Vec<_> = self.kernel.parameters.iter().map(ToString::to_string).collect();
        let signature = format!("{}({})", self.kernel.name, parameters.join(", "));
        Invalid::value("args", format!("{key} matches no parameter of {signature}"))
    }
}

callables! {
    METHODS, Throw;

    fn run[this: Rc<Kernel>](
        args: Array,
        global: WorkSizes,
        local: Option<WorkSizes> = null,
        offset: Option<WorkSizes> = null,
        roundUp: bool = false,
    ) -> Option<Object<Event>> {
        const NAMES: [&str; 3] = ["global", "local", "offset"];
        let kernel = &this.kernel;
        let queue = &this.session.queue;
        // These are copies of the slices that the kernel cannot take directly.
        let mut copies = TemporaryCopies::default();
        let mut range = nd_range(NAMES, global, local, offset)?;
        if roundUp {
            range = range.rounded_up(NAMES, kernel)?;
        }
        this.bind(args, &mut copies)?;
        // A driver's event has a cost, and most scripts never look at the event of a launch.
        let order = EnqueueOptions { wants_event: result_is_used(), ..EnqueueOptions::default() };
        let event = queue.launch(kernel, &range, order).map_err(suggest_rounding)?;
        if !copies.is_empty() {
            copies.write_back(queue)?;
            // The event is the launch's, and must not end before the copies do.
            if event.is_some() {
                queue.wait_until_idle()?;
            }
        }
        Ok(event.map(Object))
    }
}

/// Adds the advice to use `roundUp` to an error about a local size that does not divide the global size.
#[cold]
fn suggest_rounding(error: cl::Error) -> cl::Error {
    error.map_failure(|failure| {
        if failure.detail.contains("must divide") {
            failure.detail += "; pass roundUp: true, and let the kernel skip the ids past its data";
        }
    })
}

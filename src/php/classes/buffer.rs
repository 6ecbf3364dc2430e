//! `OpenCL\Buffer`.

use crate::cl::{Mem, Order, Queue, Window, process, sys::CL_MEM_READ_WRITE};
use crate::php::bridge::*;
use crate::php::convert::{check_whole_values, pack};
use crate::runtime::Session;
use crate::types::{Invalid, Type, pack_one};
use std::rc::Rc;

pub struct Buffer {
    pub mem: Rc<Mem>,
    pub ty: Type,
    pub count: usize,
    pub session: Rc<Session>,
}

/// Values, or their bytes.
pub enum Data<'a> {
    Values(Array<'a>),
    Bytes(Str),
}

impl<'a> FromArg<'a> for Data<'a> {
    const TYPE: PhpType = PhpType::ARRAY.or(PhpType::STRING);

    fn from_arg(arg: Arg<'a>) -> Result<Self> {
        arg.val().array().map_or_else(|| Str::from_arg(arg).map(Self::Bytes), |values| Ok(Self::Values(values)))
    }
}

impl Data<'_> {
    fn packed(self, ty: &Type) -> Result<Str> {
        match self {
            Self::Values(values) => pack(ty, values, "data"),
            Self::Bytes(bytes) => check_whole_values("data", ty, bytes.bytes()).map(|()| bytes),
        }
    }
}

pub enum Contents<'a> {
    Data(Data<'a>),
    Zeros(usize),
}

impl<'a> FromArg<'a> for Contents<'a> {
    const TYPE: PhpType = Data::TYPE.or(PhpType::INT);

    fn from_arg(arg: Arg<'a>) -> Result<Self> {
        match if arg.val().array().is_some() { None } else { arg.coerce_to_string_or_int()? } {
            Some(count) => Ok(Self::Zeros(unsigned(count)?)),
            None => Data::from_arg(arg).map(Self::Data),
        }
    }
}

/// A blocking read into a new string.
pub fn read_string(queue: &Rc<Queue>, window: Window) -> Result<Str> {
    let host = Rc::new(UnfilledStr::new(window.host_size)?);
    queue.read(window, host.clone(), Order::BLOCKING)?;
    Ok(host.filled())
}

impl Buffer {
    pub fn new(session: Rc<Session>, contents: Contents, ty: Type) -> Result<Self> {
        let (count, data) = match contents {
            Contents::Zeros(count) => (count, None),
            Contents::Data(data) => data.packed(&ty).map(|bytes| (bytes.bytes().len() / ty.size(), Some(bytes)))?,
        };
        // OpenCL has no empty buffer, so one of no elements gets room for one.
        let (size, data) = (count.max(1).saturating_mul(ty.size()), data.as_ref().filter(|_| count > 0));
        let mem = Mem::buffer(session.context(), CL_MEM_READ_WRITE, size, data.map(Str::bytes))?;
        Ok(Self { mem, ty, count, session })
    }

    fn window(&self, first: usize, count: usize) -> Result<Window> {
        Ok(Window::linear(&self.mem, first * self.ty.size(), Some(count * self.ty.size()), "data")?)
    }

    fn fill(&self, value: Val) -> Result<()> {
        /// The most that goes to the device at once, for a type that the driver cannot fill with.
        const STRIP_SIZE: usize = 4 << 20;
        let (queue, size) = (&self.session.queue, self.ty.size());
        let mut pattern = process::zeroed(size)?;
        pack_one(&self.ty, value, &mut pattern).map_err(|invalid| invalid.of("value"))?;
        if size.is_power_of_two() && size <= 128 {
            return Ok(queue.fill(self.mem.clone(), &pattern, 0, None, Order::default()).map(drop)?);
        }
        let per_strip = (STRIP_SIZE / size).min(self.count).max(1);
        let strip = if per_strip > 1 { pattern.repeat(per_strip) } else { pattern };
        (0..self.count)
            .step_by(per_strip)
            .try_for_each(|first| Ok(queue.write_now(self.window(first, per_strip.min(self.count - first))?, &strip)?))
    }
}

impl Class for Buffer {
    class!("Buffer", made by "OpenCL\\Context::buffer()");

    fn properties(&self) -> Result<Vec<Value>> {
        Ok(vec![New::of(self.ty.clone()).into_value()?, self.count.into_value()?])
    }

    fn customize(handlers: &mut Handlers) {
        handlers.collectable();
    }
}

pub fn register(startup: &Startup) {
    let properties = &[("type", PhpType::class(Type::NAME)), ("length", PhpType::INT)];
    startup.class::<Buffer>(&[METHODS], properties, &[Interface::Countable]);
}

callables! {
    METHODS, Throw;

    fn count[this: Rc<Buffer>]() -> usize {
        Ok(this.count)
    }

    fn toArray[this: Rc<Buffer>]() -> ArrayValue {
        check_list_fits(&this.ty, this.count).map_err(|failure| failure.advising("toBytes() needs less"))?;
        let mut bytes = process::zeroed(this.count * this.ty.size())?;
        this.session.queue.read_now(this.window(0, this.count)?, &mut bytes)?;
        unpack(&this.ty, &bytes)
    }

    fn toBytes[this: Rc<Buffer>]() -> Str {
        read_string(&this.session.queue, this.window(0, this.count)?)
    }

    fn write[this: Rc<Buffer>](data: Data, offset: usize = 0) -> () {
        let bytes = data.packed(&this.ty)?;
        let (count, total) = (bytes.bytes().len() / this.ty.size(), this.count);
        if offset.saturating_add(count) > total {
            let message = format!("must fit the buffer's {total} elements from offset {offset}, {count} given");
            return Err(Invalid::value("data", message).into());
        }
        Ok(this.session.queue.write_now(this.window(offset, count)?, bytes.bytes())?)
    }

    fn fill[this: Rc<Buffer>](value: Val) -> () {
        this.fill(value)
    }
}

//! `OpenCL\Buffer`.

use crate::cl::{Mem, Order, Queue, Window, sys::CL_MEM_READ_WRITE, zeroed};
use crate::php::bridge::*;
use crate::php::convert::{check_whole_values, pack};
use crate::runtime::{Region, Session, reclaiming};
use crate::types::{Invalid, Scalar, Type, pack_one};
use std::rc::Rc;

pub struct Buffer {
    pub region: Rc<Region>,
    pub ty: Type,
    /// Whether `ty` is `float` because the script named no type.
    has_default_type: bool,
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
    fn packed(self, ty: &Type, is_default_type: bool) -> Result<Str> {
        match self {
            Self::Values(values) => {
                let bytes = pack(ty, values, "data")?;
                for (position, value) in values.values().enumerate().take(if is_default_type { usize::MAX } else { 0 })
                {
                    check_kept_by_float(value)
                        .map_err(|invalid| invalid.within(format_args!("[{position}]")).of("data"))?;
                }
                Ok(bytes)
            }
            Self::Bytes(bytes) => check_whole_values("data", ty, bytes.bytes()).map(|()| bytes),
        }
    }
}

/// Nobody chose the default type, so it must not round an int.
#[inline]
fn check_kept_by_float(value: Val) -> std::result::Result<(), Invalid> {
    match value.int().filter(|int| *int as f32 as i128 != i128::from(*int)) {
        Some(int) => {
            let advice = "give buffer() a type, such as \"int\", \"long\" or \"float\"";
            Err(Invalid::value("", format!("is {int}, which a float would round; {advice}")))
        }
        None => Ok(()),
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
    pub fn new(session: Rc<Session>, contents: Contents, ty: Option<Type>) -> Result<Self> {
        let has_default_type = ty.is_none();
        let ty = ty.unwrap_or(Type::scalar(Scalar::Float));
        let (count, data) = match contents {
            Contents::Zeros(count) => (count, None),
            Contents::Data(data) => {
                data.packed(&ty, has_default_type).map(|bytes| (bytes.bytes().len() / ty.size(), Some(bytes)))?
            }
        };
        // OpenCL has no empty buffer, so one of no elements gets room for one.
        let (size, data) = (count.max(1).saturating_mul(ty.size()), data.as_ref().filter(|_| count > 0));
        let bytes = data.map(Str::bytes);
        let mem = reclaiming(|| Mem::buffer(session.context(), CL_MEM_READ_WRITE, size, bytes))?;
        Ok(Self { has_default_type, ..Self::of(session, mem, ty, count) })
    }

    pub fn of(session: Rc<Session>, mem: Rc<Mem>, ty: Type, count: usize) -> Self {
        Self { region: Region::of(mem, count * ty.size()), ty, has_default_type: false, count, session }
    }

    fn window(&self, first: usize, count: usize) -> Result<Window> {
        Ok(self.region.window(first * self.ty.size(), count * self.ty.size())?)
    }

    /// How many elements a part has that starts at `offset`; without a length, all that follow.
    fn count_from(&self, offset: usize, length: Option<usize>) -> Result<usize> {
        let total = self.count;
        let room = total.checked_sub(offset);
        let room =
            room.ok_or_else(|| Invalid::value("offset", format!("must be between 0 and {total}, {offset} given")))?;
        match length.unwrap_or(room) {
            length if length <= room => Ok(length),
            length => {
                let message =
                    format!("must fit the {room} elements that follow offset {offset} of {total}, {length} given");
                Err(Invalid::value("length", message).into())
            }
        }
    }

    fn fill(&self, value: Val) -> Result<()> {
        /// The most that goes to the device at once, for a type that the driver cannot fill with.
        const STRIP_SIZE: usize = 4 << 20;
        let (queue, size) = (&self.session.queue, self.ty.size());
        if self.has_default_type {
            check_kept_by_float(value).map_err(|invalid| invalid.of("value"))?;
        }
        let mut pattern = zeroed(size)?;
        pack_one(&self.ty, value, &mut pattern).map_err(|invalid| invalid.of("value"))?;
        let Region { whole, offset, size: total, .. } = &*self.region;
        if size.is_power_of_two() && size <= 128 && offset.is_multiple_of(size) {
            return Ok(queue.fill(whole.clone(), &pattern, *offset, Some(*total), Order::default()).map(drop)?);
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

    fn toArray[this: Rc<Buffer>](offset: usize = 0, length: Option<usize> = null) -> ArrayValue {
        let count = this.count_from(offset, length)?;
        check_list_fits(&this.ty, count).map_err(|failure| failure.advising("toBytes() needs less"))?;
        let mut bytes = zeroed(count * this.ty.size())?;
        this.session.queue.read_now(this.window(offset, count)?, &mut bytes)?;
        unpack(&this.ty, &bytes)
    }

    fn toBytes[this: Rc<Buffer>](offset: usize = 0, length: Option<usize> = null) -> Str {
        read_string(&this.session.queue, this.window(offset, this.count_from(offset, length)?)?)
    }

    fn slice[this: Rc<Buffer>](offset: usize, length: Option<usize> = null) -> New<Buffer> {
        let (count, size) = (this.count_from(offset, length)?, this.ty.size());
        let region = this.region.part(offset * size, count * size);
        Ok(New::of(Buffer { region, ty: this.ty.clone(), count, session: this.session.clone(), ..*this }))
    }

    fn view[this: Rc<Buffer>](r#type: Type) -> New<Buffer> {
        let (ty, bytes) = (r#type, this.region.size);
        if !bytes.is_multiple_of(ty.size()) {
            let message = format!("must divide the buffer's {bytes} bytes into whole elements, but {ty} has {}", ty.size());
            return Err(Invalid::value("type", message).into());
        }
        let (region, session) = (this.region.clone(), this.session.clone());
        Ok(New::of(Buffer { region, count: bytes / ty.size(), ty, has_default_type: false, session }))
    }

    fn write[this: Rc<Buffer>](data: Data, offset: usize = 0) -> () {
        let bytes = data.packed(&this.ty, this.has_default_type)?;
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

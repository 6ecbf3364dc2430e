//! The class `OpenCL\Buffer`: device memory with an element type.

use crate::cl::{EnqueueOptions, Mem, Queue, TransferRegion, sys::CL_MEM_READ_WRITE, zeroed};
use crate::php::bridge::*;
use crate::php::convert::{check_whole_values, pack};
use crate::runtime::{Region, Session, retry_after_freeing};
use crate::types::{Invalid, Scalar, Type, pack_one};
use std::rc::Rc;

/// The payload of an `OpenCL\Buffer`.
pub struct Buffer {
    /// The bytes that the buffer covers. A slice covers a part of another buffer's.
    pub region: Rc<Region>,
    /// The type of the elements.
    pub ty: Type,
    /// Whether `ty` is `float` because the script named no type.
    has_default_type: bool,
    /// The number of elements.
    pub count: usize,
    pub session: Rc<Session>,
}

/// A parameter that takes a list of values, or a string of their bytes.
pub enum Data<'a> {
    Values(Array<'a>),
    Bytes(ZendString),
}

impl<'a> FromArg<'a> for Data<'a> {
    const TYPE: PhpType = PhpType::ARRAY.or(PhpType::STRING);

    fn from_arg(arg: Arg<'a>) -> Result<Self> {
        match arg.value().array() {
            Some(values) => Ok(Self::Values(values)),
            None => Ok(Self::Bytes(ZendString::from_arg(arg)?)),
        }
    }
}

impl Data<'_> {
    /// Returns the data as the bytes of values of the type `ty`.
    fn into_bytes(self, ty: &Type, is_default_type: bool) -> Result<ZendString> {
        match self {
            Self::Values(values) => {
                let bytes = pack(ty, values, "data")?;
                if is_default_type {
                    for (position, value) in values.values().enumerate() {
                        if let Err(invalid) = check_exact_as_float(value) {
                            return Err(invalid.within(format_args!("[{position}]")).of("data").into());
                        }
                    }
                }
                Ok(bytes)
            }
            Self::Bytes(bytes) => {
                check_whole_values("data", ty, bytes.bytes())?;
                Ok(bytes)
            }
        }
    }
}

/// Fails for an int that a `float` would round. The script did not choose the default type, so it must lose nothing.
#[inline]
fn check_exact_as_float(value: ValueRef) -> std::result::Result<(), Invalid> {
    let Some(int) = value.int() else { return Ok(()) };
    let rounded = int as f32;
    if rounded as i128 == i128::from(int) {
        return Ok(());
    }
    let advice = "give buffer() a type, such as \"int\", \"long\" or \"float\"";
    Err(Invalid::value("", format!("is {int}, which a float would round; {advice}")))
}

/// The `$data` of `Context::buffer()`: the data itself, or a number of elements that start as zeros.
pub enum Contents<'a> {
    Data(Data<'a>),
    Zeros(usize),
}

impl<'a> FromArg<'a> for Contents<'a> {
    const TYPE: PhpType = Data::TYPE.or(PhpType::INT);

    fn from_arg(arg: Arg<'a>) -> Result<Self> {
        let is_array = arg.value().array().is_some();
        if !is_array && let Some(count) = arg.coerce_to_string_or_int()? {
            return Ok(Self::Zeros(unsigned(count)?));
        }
        Data::from_arg(arg).map(Self::Data)
    }
}

/// Reads a part of a buffer or an image into a new string, and waits for the read to end.
pub fn read_string(queue: &Rc<Queue>, window: TransferRegion) -> Result<ZendString> {
    let host = Rc::new(UninitString::new(window.host_size)?);
    queue.read(window, host.clone(), EnqueueOptions::BLOCKING)?;
    Ok(host.assume_filled())
}

impl Buffer {
    /// Allocates a buffer, for `Context::buffer()`. The default type is `float`.
    pub fn new(session: Rc<Session>, contents: Contents, ty: Option<Type>) -> Result<Self> {
        let has_default_type = ty.is_none();
        let ty = ty.unwrap_or(Type::scalar(Scalar::Float));
        let (count, data) = match contents {
            Contents::Zeros(count) => (count, None),
            Contents::Data(data) => {
                let bytes = data.into_bytes(&ty, has_default_type)?;
                (bytes.bytes().len() / ty.size(), Some(bytes))
            }
        };
        // OpenCL has no empty buffer, so one of no elements gets room for one.
        let size = count.max(1).saturating_mul(ty.size());
        let bytes = if count > 0 { data.as_ref().map(ZendString::bytes) } else { None };
        let device = session.open()?;
        let mem = retry_after_freeing(|| Mem::buffer(device.context(), CL_MEM_READ_WRITE, size, bytes))?;
        Ok(Self { has_default_type, ..Self::of(session, mem, ty, count) })
    }

    /// Wraps existing memory as a buffer of `count` elements.
    pub fn of(session: Rc<Session>, mem: Rc<Mem>, ty: Type, count: usize) -> Self {
        let region = Region::of(mem, count * ty.size());
        Self { region, ty, has_default_type: false, count, session }
    }

    /// Returns the window for a transfer of `count` elements, from the element `first` on.
    fn window(&self, first: usize, count: usize) -> Result<TransferRegion> {
        let element_size = self.ty.size();
        Ok(self.region.window(first * element_size, count * element_size)?)
    }

    /// Checks the arguments `$offset` and `$length`, and returns the number of elements that they select.
    ///
    /// Without a length, that is all from `offset` on.
    fn count_from(&self, offset: usize, length: Option<usize>) -> Result<usize> {
        let total = self.count;
        let Some(room) = total.checked_sub(offset) else {
            return Err(Invalid::value("offset", format!("must be between 0 and {total}, {offset} given")).into());
        };
        let length = length.unwrap_or(room);
        if length > room {
            let message =
                format!("must fit the {room} elements that follow offset {offset} of {total}, {length} given");
            return Err(Invalid::value("length", message).into());
        }
        Ok(length)
    }

    /// Sets every element to `value`.
    fn fill(&self, value: ValueRef) -> Result<()> {
        /// The largest pattern that `clEnqueueFillBuffer()` takes, in bytes.
        const MAX_PATTERN_SIZE: usize = 128;
        if self.has_default_type {
            check_exact_as_float(value).map_err(|invalid| invalid.of("value"))?;
        }
        let size = self.ty.size();
        let mut pattern = zeroed(size)?;
        pack_one(&self.ty, value, &mut pattern).map_err(|invalid| invalid.of("value"))?;
        let Region { whole, offset, size: total, .. } = &*self.region;
        let driver_can_fill = size.is_power_of_two() && size <= MAX_PATTERN_SIZE && offset.is_multiple_of(size);
        if !driver_can_fill {
            return self.fill_by_writing(pattern);
        }
        self.session.opencl().queue.fill(whole.clone(), &pattern, *offset, Some(*total), EnqueueOptions::default())?;
        Ok(())
    }

    /// Sets every element to `pattern` by writing strips of copies of it, for a type that the driver cannot fill with.
    fn fill_by_writing(&self, pattern: Vec<u8>) -> Result<()> {
        /// The most bytes that go to the device at once.
        const STRIP_SIZE: usize = 4 << 20;
        let per_strip = (STRIP_SIZE / pattern.len()).min(self.count).max(1);
        let strip = if per_strip > 1 { pattern.repeat(per_strip) } else { pattern };
        for first in (0..self.count).step_by(per_strip) {
            let count = per_strip.min(self.count - first);
            let window = self.window(first, count)?;
            self.session.opencl().queue.write_now(window, &strip)?;
        }
        Ok(())
    }
}

impl Class for Buffer {
    class!("Buffer", made by "OpenCL\\Context::buffer()");

    fn properties(&self) -> Result<Vec<Value>> {
        let ty = Object::of(self.ty.clone()).into_value()?;
        let length = self.count.into_value()?;
        Ok(vec![ty, length])
    }

    fn customize(handlers: &mut Handlers) {
        handlers.enable_cycle_collection();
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
        check_list_fits(&this.ty, count).map_err(|failure| failure.with_advice("toBytes() needs less"))?;
        let mut bytes = zeroed(count * this.ty.size())?;
        let window = this.window(offset, count)?;
        this.session.opencl().queue.read_now(window, &mut bytes)?;
        unpack(&this.ty, &bytes)
    }

    fn toBytes[this: Rc<Buffer>](offset: usize = 0, length: Option<usize> = null) -> ZendString {
        let count = this.count_from(offset, length)?;
        let window = this.window(offset, count)?;
        read_string(&this.session.opencl().queue, window)
    }

    fn slice[this: Rc<Buffer>](offset: usize, length: Option<usize> = null) -> Object<Buffer> {
        let count = this.count_from(offset, length)?;
        let element_size = this.ty.size();
        let region = this.region.part(offset * element_size, count * element_size);
        let slice = Buffer { region, ty: this.ty.clone(), count, session: this.session.clone(), ..*this };
        Ok(Object::of(slice))
    }

    fn view[this: Rc<Buffer>](r#type: Type) -> Object<Buffer> {
        let ty = r#type;
        let element_size = ty.size();
        let bytes = this.region.size;
        if !bytes.is_multiple_of(element_size) {
            let message =
                format!("must divide the buffer's {bytes} bytes into whole elements, but {ty} has {element_size}");
            return Err(Invalid::value("type", message).into());
        }
        let region = this.region.clone();
        let count = bytes / element_size;
        let view = Buffer { region, ty, has_default_type: false, count, session: this.session.clone() };
        Ok(Object::of(view))
    }

    fn write[this: Rc<Buffer>](data: Data, offset: usize = 0) -> () {
        let bytes = data.into_bytes(&this.ty, this.has_default_type)?;
        let count = bytes.bytes().len() / this.ty.size();
        let total = this.count;
        if offset.saturating_add(count) > total {
            let message = format!("must fit the buffer's {total} elements from offset {offset}, {count} given");
            return Err(Invalid::value("data", message).into());
        }
        let window = this.window(offset, count)?;
        Ok(this.session.opencl().queue.write_now(window, bytes.bytes())?)
    }

    fn fill[this: Rc<Buffer>](value: ValueRef) -> () {
        this.fill(value)
    }
}

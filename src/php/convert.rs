//! Argument and result types that many functions share.

use super::bridge::*;
use super::classes::{Buffer, Image, Kernel, Program};
use super::type_constants;
use crate::cl::{self, Event, Info, Order, Role, Submitted, Triple};
use crate::runtime::Session;
use crate::types::{Input, Invalid, Lane, Number, Type};
use smallvec::SmallVec;
use std::any::Any;
use std::rc::Rc;

/// A handle that comes as its resource, or as an object that has one.
pub trait Handle: Resource {
    fn of_object(_value: Val) -> Option<Result<Rc<Self>>> {
        None
    }

    /// `None` for a value that is neither.
    #[inline]
    fn of(value: Val) -> Option<Result<Rc<Self>>> {
        value.resource().map(Ok).or_else(|| Self::of_object(value))
    }

    /// For an element of an array.
    fn expect(value: Val) -> Result<Rc<Self>> {
        Self::of(value).unwrap_or_else(|| Err(refuse::<Self>(value, || value.not_a("resource"))))
    }
}

#[cold]
fn refuse<T: Handle>(value: Val, mismatch: impl FnOnce() -> Failure) -> Failure {
    if value.is_resource() { Failure::WrongResource(T::TYPE_NAME) } else { mismatch() }
}

macro_rules! handles {
    ($($handle:ident $(: $($class:ty => |$object:ident| $part:expr),+)?;)*) => {$(
        impl Handle for cl::$handle {$(
            #[inline]
            fn of_object(value: Val) -> Option<Result<Rc<Self>>> {
                None$(.or_else(|| Some(value.payload::<$class>()?.and_then(|$object| Ok($part.clone())))))+
            }
        )?}
    )*};
}

handles! {
    Platform;
    Sampler;
    Device: cl::Device => |device| device;
    Event: cl::Event => |event| event;
    Context: Session => |session| session.context();
    Queue: Session => |session| session.queue;
    Mem: Buffer => |buffer| buffer.region.mem()?, Image => |image| image.mem;
    Program: Program => |program| program.program;
    Kernel: Kernel => |kernel| kernel.kernel;
}

impl<T: Handle> FromArg<'_> for Rc<T> {
    const TYPE: PhpType = PhpType::UNDECLARED;

    #[inline]
    fn from_arg(arg: Arg) -> Result<Self> {
        T::of(arg.val()).unwrap_or_else(|| Err(refuse::<T>(arg.val(), || Failure::Mismatch)))
    }
}

impl<T: Handle> FromArg<'_> for Vec<Rc<T>> {
    const TYPE: PhpType = PhpType::ARRAY;

    fn from_arg(arg: Arg) -> Result<Self> {
        Array::from_arg(arg)?.convert("", |_, value| T::expect(value))
    }
}

/// One device, or a list of them.
pub struct Devices(pub Vec<Rc<cl::Device>>);

impl FromArg<'_> for Devices {
    const TYPE: PhpType = PhpType::UNDECLARED.or(PhpType::ARRAY);

    fn from_arg(arg: Arg) -> Result<Self> {
        if arg.val().array().is_some() { Vec::from_arg(arg) } else { Rc::from_arg(arg).map(|one| vec![one]) }.map(Self)
    }
}

impl Devices {
    pub fn list(devices: Option<Self>) -> Option<Vec<Rc<cl::Device>>> {
        devices.map(|devices| devices.0)
    }
}

/// One string, or a list of them.
pub struct Texts(pub Vec<Str>);

impl FromArg<'_> for Texts {
    const TYPE: PhpType = PhpType::ARRAY.or(PhpType::STRING);

    fn from_arg(arg: Arg) -> Result<Self> {
        Ok(Self(match arg.val().array() {
            Some(list) => list.convert("", |_, value| Str::of(value).ok_or_else(|| value.not_a("string")))?,
            None => vec![Str::from_arg(arg)?],
        }))
    }
}

impl Texts {
    pub fn slices(&self) -> Vec<&[u8]> {
        self.0.iter().map(Str::bytes).collect()
    }
}

/// One size, or one for each dimension.
pub struct Sizes(pub SmallVec<[usize; 3]>);

impl FromArg<'_> for Sizes {
    const TYPE: PhpType = PhpType::ARRAY.or(PhpType::INT);

    fn from_arg(arg: Arg) -> Result<Self> {
        Self::parse(arg, usize::from_arg, Val::expect_size)
    }
}

impl Sizes {
    #[inline]
    fn parse<'a>(
        arg: Arg<'a>,
        one: impl Fn(Arg<'a>) -> Result<usize>,
        each: impl Fn(Val<'a>) -> Result<usize>,
    ) -> Result<Self> {
        Ok(Self(match arg.val().array() {
            Some(list) if list.len() > 3 => {
                return Err(Invalid::value("", format!("must have 1 to 3 dimensions, {} given", list.len())).into());
            }
            Some(list) => list.convert("", |_, value| each(value))?,
            None => SmallVec::from_buf_and_len([one(arg)?, 0, 0], 1),
        }))
    }
}

/// `Sizes` that may be whole floats too, as `ceil()` gives them.
pub struct WorkSizes(SmallVec<[usize; 3]>);

impl FromArg<'_> for WorkSizes {
    const TYPE: PhpType = PhpType::ARRAY.or(PhpType::NUMBER);

    #[inline]
    fn from_arg(arg: Arg) -> Result<Self> {
        Sizes::parse(
            arg,
            |arg| whole_size(Real::from_arg(arg)?.0),
            |value| match value.number() {
                Some(number @ (Number::Int(_) | Number::Float(_))) => whole_size(number),
                _ => Err(value.not_a("int|float")),
            },
        )
        .map(|sizes| Self(sizes.0))
    }
}

#[inline]
pub fn whole_size(number: Number) -> Result<usize> {
    let whole =
        i64::encode(number).ok_or_else(|| Invalid::value("", format!("must be a whole number, {number} given")))?;
    Ok(unsigned(whole)?)
}

/// The work-items of a launch.
#[inline]
pub fn range(
    names: [&'static str; 3],
    global: WorkSizes,
    local: Option<WorkSizes>,
    offset: Option<WorkSizes>,
) -> Result<cl::Range> {
    Ok(cl::Range::new(
        names,
        &global.0,
        local.as_ref().map(|sizes| &sizes.0[..]),
        offset.as_ref().map(|sizes| &sizes.0[..]),
    )?)
}

/// Up to three numbers; the missing ones are `SPARE`.
pub struct Padded<const SPARE: usize>(pub Triple);
pub type Origin = Padded<0>;
pub type Region = Padded<1>;

impl<const SPARE: usize> Default for Padded<SPARE> {
    fn default() -> Self {
        Self([SPARE; 3])
    }
}

impl<const SPARE: usize> FromArg<'_> for Padded<SPARE> {
    const TYPE: PhpType = PhpType::ARRAY;

    fn from_arg(arg: Arg) -> Result<Self> {
        let Sizes(given) = Array::from_arg(arg).and_then(|_| Sizes::from_arg(arg))?;
        Ok(Self(std::array::from_fn(|axis| given.get(axis).copied().unwrap_or(SPARE))))
    }
}

/// A `CL_C_TYPE_*` constant or a `Type`.
pub struct StatedType(pub Role);

impl FromArg<'_> for StatedType {
    const TYPE: PhpType = PhpType::class(Type::NAME).or(PhpType::INT);

    fn from_arg(arg: Arg) -> Result<Self> {
        Ok(Self(match arg.val().payload::<Type>() {
            Some(ty) => Role::Value(Type::clone(&*ty?)),
            None => type_constants::role_of(i64::from_arg(arg)?)?,
        }))
    }
}

impl StatedType {
    pub fn data(self) -> Result<Type> {
        match self.0 {
            Role::Value(ty) => Ok(ty),
            _ => Err(Invalid::value("type", "must be a data type, not that of a handle").into()),
        }
    }
}

/// A built-in type's name, or a `Type`.
impl FromArg<'_> for Type {
    const TYPE: PhpType = PhpType::class(Type::NAME).or(PhpType::STRING);

    fn from_arg(arg: Arg) -> Result<Self> {
        if arg.val().payload::<Type>().is_none() {
            <&[u8]>::from_arg(arg)?;
        }
        expect_type(arg.val())
    }
}

pub fn expect_type(value: Val) -> Result<Type> {
    match (value.bytes(), value.payload::<Type>()) {
        (Some(name), _) => Ok(Type::named(name)?),
        (_, Some(ty)) => Ok(Type::clone(&*ty?)),
        _ => Err(value.not_a("OpenCL\\Type|string")),
    }
}

/// `values`, packed into a new string. `argument` is the parameter that they came in.
pub fn pack(ty: &Type, values: Array, argument: &'static str) -> Result<Str> {
    Str::filled(values.len().saturating_mul(ty.size()), |out| {
        Ok(crate::types::pack_all::<Val>(ty, values.values(), out).map_err(|invalid| invalid.of(argument))?)
    })
}

pub fn check_whole_values(argument: &'static str, ty: &Type, bytes: &[u8]) -> Result<()> {
    if bytes.len().is_multiple_of(ty.size()) {
        return Ok(());
    }
    let message = format!("must be a multiple of {} bytes long for {ty}, {} given", ty.size(), bytes.len());
    Err(Invalid::value(argument, message).into())
}

/// A property list: keyed by name, or as C writes it, with names and values in turn and perhaps a closing zero.
pub fn properties(list: Array<'_>) -> Result<Vec<(i64, Val<'_>)>> {
    if !list.is_list() {
        return list.convert("properties", |key, value| match key {
            Key::Int(name) => Ok((name, value)),
            Key::Text(_) => Err(Invalid::value("", "must have a CL_* constant for its key").into()),
        });
    }
    let items: Vec<_> = list.values().collect();
    let pair = |pair: &[Val<'_>]| pair[0].int().filter(|name| (*name == 0) == (pair.len() == 1));
    let names: Option<Vec<_>> = items.chunks(2).map(pair).collect();
    let names =
        names.ok_or_else(|| Invalid::value("properties", "must hold CL_* names, each followed by its value"))?;
    Ok(names.into_iter().zip(items.into_iter().skip(1).step_by(2)).collect())
}

impl IntoValue for Info {
    const TYPE: PhpType = PhpType::MIXED;

    fn into_value(self) -> Result<Value> {
        match self {
            Self::Null => Ok(Value::NULL),
            Self::Int(int) => int.into_value(),
            Self::Text(text) => text[..].into_value(),
            Self::List(items) => Value::list(items),
            Self::Map(entries) => Value::map(entries),
            Self::Handle(handle) => {
                fn of<T: Resource>(handle: &Rc<dyn Any>) -> Option<Result<Value>> {
                    handle.clone().downcast::<T>().ok().map(Rc::into_value)
                }
                let kinds = [
                    of::<cl::Platform>,
                    of::<cl::Device>,
                    of::<cl::Context>,
                    of::<cl::Queue>,
                    of::<cl::Mem>,
                    of::<cl::Program>,
                ];
                kinds.iter().find_map(|of| of(&handle)).expect("a query gives one of these handles")
            }
        }
    }
}

/// Ends a `cl_create_*` call: `$errcode`, if it was passed, gets the status in place of a warning.
pub fn created<T>(errcode: Out, result: cl::Result<T>) -> Result<T> {
    match result {
        Ok(created) => errcode.set(0_i64).map(|()| created),
        Err(cl::Error::Failed(failure)) if errcode.is_wanted() => {
            errcode.set(i64::from(failure.code))?;
            Err(Failure::Silenced(failure.code))
        }
        Err(error) => Err(error.into()),
    }
}

pub type WaitList = Option<Vec<Rc<Event>>>;

/// The order that an enqueue's last arguments give.
#[inline]
pub fn order<'a>(blocking: bool, wait_for: &'a WaitList, event: Out) -> Order<'a> {
    Order { wait_for: wait_for.as_deref().unwrap_or_default(), wants_event: event.is_wanted(), blocking }
}

/// Runs a `cl_enqueue_*` call's command, and sets `$event`.
#[inline]
pub fn enqueue(
    blocking: bool,
    wait_for: WaitList,
    event: Out,
    submit: impl FnOnce(Order) -> Submitted,
) -> Result<bool> {
    submit(order(blocking, &wait_for, event))?.map_or(Ok(()), |made| event.set(made))?;
    Ok(true)
}

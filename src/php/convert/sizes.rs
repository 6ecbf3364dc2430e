//! Arguments with up to three dimensions: work sizes, origins and regions.

use crate::cl::{self, Triple};
use crate::php::bridge::*;
use crate::types::{Input, Invalid, Lane, Number};
use smallvec::SmallVec;

/// A parameter that takes one size, or a list with one for each dimension.
pub struct Sizes(pub SmallVec<[usize; 3]>);

impl FromArg<'_> for Sizes {
    const TYPE: PhpType = PhpType::ARRAY.or(PhpType::INT);

    fn from_arg(arg: Arg) -> Result<Self> {
        Self::parse(arg, usize::from_arg, ValueRef::expect_size)
    }
}

impl Sizes {
    /// Parses a single size with `parse_single`, or each element of a list with `parse_element`.
    #[inline]
    fn parse<'a>(
        arg: Arg<'a>,
        parse_single: impl Fn(Arg<'a>) -> Result<usize>,
        parse_element: impl Fn(ValueRef<'a>) -> Result<usize>,
    ) -> Result<Self> {
        let Some(list) = arg.value().array() else {
            let size = parse_single(arg)?;
            return Ok(Self(SmallVec::from_buf_and_len([size, 0, 0], 1)));
        };
        if list.len() > 3 {
            return Err(Invalid::value("", format!("must have 1 to 3 dimensions, {} given", list.len())).into());
        }
        let sizes = list.convert("", |_, value| parse_element(value))?;
        Ok(Self(sizes))
    }
}

/// The sizes of a launch. Unlike `Sizes` they may also be whole floats, as `ceil()` returns them.
pub struct WorkSizes(SmallVec<[usize; 3]>);

impl FromArg<'_> for WorkSizes {
    const TYPE: PhpType = PhpType::ARRAY.or(PhpType::NUMBER);

    #[inline]
    fn from_arg(arg: Arg) -> Result<Self> {
        let Sizes(sizes) = Sizes::parse(arg, Self::parse_single, Self::parse_element)?;
        Ok(Self(sizes))
    }
}

impl WorkSizes {
    /// Parses an argument that is one size, with PHP's coercions.
    #[inline]
    fn parse_single(arg: Arg) -> Result<usize> {
        let IntOrFloat(number) = IntOrFloat::from_arg(arg)?;
        whole_size(number)
    }

    /// Parses an element of a list of sizes, with no coercion.
    #[inline]
    fn parse_element(value: ValueRef) -> Result<usize> {
        match value.number() {
            Some(number @ (Number::Int(_) | Number::Float(_))) => whole_size(number),
            _ => Err(value.type_error("int|float")),
        }
    }

    #[inline]
    fn as_slice(&self) -> &[usize] {
        &self.0
    }
}

/// Converts an int, or a float with no fraction, to a size.
#[inline]
pub fn whole_size(number: Number) -> Result<usize> {
    let Some(whole) = i64::encode(number) else {
        return Err(Invalid::value("", format!("must be a whole number, {number} given")).into());
    };
    Ok(unsigned(whole)?)
}

/// Builds the NDRange of a launch. `names` are the names of the three parameters, for error messages.
#[inline]
pub fn nd_range(
    names: [&'static str; 3],
    global: WorkSizes,
    local: Option<WorkSizes>,
    offset: Option<WorkSizes>,
) -> Result<cl::NdRange> {
    let local = local.as_ref().map(WorkSizes::as_slice);
    let offset = offset.as_ref().map(WorkSizes::as_slice);
    Ok(cl::NdRange::new(names, global.as_slice(), local, offset)?)
}

/// A parameter that takes a list of up to three sizes. Those that are left out are `FILL`.
pub struct Padded<const FILL: usize>(pub Triple);
/// The position at which a part of an image or a rectangle starts.
pub type Origin = Padded<0>;
/// The width, height and depth of a part of an image or a rectangle.
pub type Region = Padded<1>;

impl<const FILL: usize> Default for Padded<FILL> {
    fn default() -> Self {
        Self([FILL; 3])
    }
}

impl<const FILL: usize> FromArg<'_> for Padded<FILL> {
    const TYPE: PhpType = PhpType::ARRAY;

    fn from_arg(arg: Arg) -> Result<Self> {
        if arg.value().array().is_none() {
            return Err(Failure::TypeMismatch);
        }
        let Sizes(given) = Sizes::from_arg(arg)?;
        let mut padded = [FILL; 3];
        padded[..given.len()].copy_from_slice(&given);
        Ok(Self(padded))
    }
}

//! Arrays from and to other extensions' objects: GD's images and FFI's memory.

use super::arguments::{Lengths, creation};
use super::{DType, Made, NDArray};
use crate::array::dtype;
use crate::php::bridge::ffi::{self, CData};
use crate::php::bridge::gd::{self, GdImage, GdValue};
use crate::php::bridge::*;
use crate::runtime::Session;
use crate::types::{Invalid, Scalar};
use std::rc::Rc;

struct Memory<'a>(Val<'a>);

impl<'a> FromArg<'a> for Memory<'a> {
    const TYPE: PhpType = PhpType::class(ffi::CLASS);

    fn from_arg(arg: Arg<'a>) -> Result<Self> {
        arg.val().internal_object(ffi::CLASS).map(|_| Self(arg.val())).ok_or(Failure::Mismatch)
    }
}

struct Bytes<'a>(Val<'a>);

impl<'a> FromArg<'a> for Bytes<'a> {
    const TYPE: PhpType = Memory::TYPE.or(PhpType::STRING);

    fn from_arg(arg: Arg<'a>) -> Result<Self> {
        Memory::from_arg(arg).map(drop).or_else(|_| <&[u8]>::from_arg(arg).map(drop)).map(|()| Self(arg.val()))
    }
}

struct Picture<'a>(Val<'a>);

impl<'a> FromArg<'a> for Picture<'a> {
    const TYPE: PhpType = PhpType::class(gd::CLASS);

    fn from_arg(arg: Arg<'a>) -> Result<Self> {
        GdImage::of(arg.val()).map(|_| Self(arg.val())).ok_or(Failure::Mismatch)
    }
}

/// With the weights of ITU-R BT.601.
fn luma([red, green, blue, _]: [u8; 4]) -> u8 {
    ((299 * u32::from(red) + 587 * u32::from(green) + 114 * u32::from(blue) + 500) / 1000) as u8
}

fn to_image(array: &NDArray) -> Result<Value> {
    let (height, width, channels) = match array.shape[..] {
        [height @ (1..), width @ (1..)] => (height, width, 1),
        [height @ (1..), width @ (1..), channels @ 1..=4] => (height, width, channels),
        _ => {
            let rule = "[height, width], or that and 1 to 4 channels";
            return Err(Invalid::value("", format!("the shape must be {rule}, {:?} given", array.shape)).into());
        }
    };
    if array.dtype != Scalar::UChar {
        let advice = "; bring the values to 0..255, and use astype(DType::UInt8)";
        return Err(dtype::unsupported("an image", array.dtype, advice).into());
    }
    let to_rgba = |pixel: &[u8]| match *pixel {
        [grey] => [grey, grey, grey, 255],
        [grey, alpha] => [grey, grey, grey, alpha],
        _ => [pixel[0], pixel[1], pixel[2], *pixel.get(3).unwrap_or(&255)],
    };
    gd::from_pixels([width, height], &array.download()?.chunks_exact(channels).map(to_rgba).collect::<Vec<_>>())
}

callables! {
    METHODS, Throw;

    fn fromBytes(bytes: Bytes, dtype: DType, shape: Lengths, context: Option<Instance<Session>> = null) -> Made {
        let (creation, blame) = (creation(Some(dtype), context)?, |f: Failure| f.map_invalid(|invalid| invalid.of("bytes")));
        let Some(memory) = CData::of(bytes.0).map_err(blame)? else {
            return Ok(New(creation.of_bytes(&shape.0, bytes.0.expect_bytes()?)?));
        };
        let size = memory.size.unwrap_or(creation.check_fits(&shape.0)?);
        Ok(New(creation.of_bytes(&shape.0, memory.read(dtype::part_of(dtype.0), size).map_err(blame)?)?))
    }

    fn copyTo[this: Rc<NDArray>](target: Memory) -> () {
        let blame = |failure: Failure| failure.map_invalid(|invalid| invalid.of("target"));
        let mut memory = CData::of(target.0).map_err(blame)?.ok_or(Failure::Mismatch)?;
        let this = match memory.float_type().filter(|_| dtype::is_inexact(this.dtype)) {
            Some(float) => this.as_c_floats(float)?,
            None => this,
        };
        let window = this.window(0, this.byte_size())?;
        let bytes = memory.write(dtype::part_of(this.dtype), this.byte_size()).map_err(blame)?;
        Ok(this.session.queue.read_now(window, bytes)?)
    }

    fn fromImage(image: Picture, context: Option<Instance<Session>> = null, channels: Option<usize> = null) -> Made {
        let creation = creation(Some(Case(Scalar::UChar)), context)?;
        let image = GdImage::of(image.0).ok_or(Failure::Mismatch)?;
        let (pixels, [width, height]) = (image.to_rgba()?, image.size());
        let channels = channels.unwrap_or_else(|| if pixels.iter().all(|pixel| pixel[3] == 255) { 3 } else { 4 });
        let bytes = match channels {
            1 => pixels.into_iter().map(luma).collect(),
            3 => pixels.iter().map(|&[red, green, blue, _]| [red, green, blue]).collect::<Vec<_>>().into_flattened(),
            4 => pixels.into_flattened(),
            _ => return Err(Invalid::value("channels", format!("must be 1, 3 or 4, {channels} given")).into()),
        };
        Ok(New(creation.of_bytes(&[height, width, channels], &bytes)?))
    }

    fn toImage[this: Rc<NDArray>]() -> GdValue {
        to_image(&this).map(GdValue)
    }
}

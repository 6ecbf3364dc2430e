//! The methods that exchange data with other extensions' objects: GD's images and FFI's memory.

use super::arguments::{ContextArg, ShapeArg, create_options};
use super::class::{DType, NDArray};
use crate::array::dtype;
use crate::php::bridge::ffi::{self, CData};
use crate::php::bridge::gd::{self, GdImage, GdValue};
use crate::php::bridge::*;
use crate::types::{Invalid, Scalar};
use std::rc::Rc;

/// A parameter of the type `FFI\CData`.
struct CDataArg<'a>(ValueRef<'a>);

impl<'a> FromArg<'a> for CDataArg<'a> {
    const TYPE: PhpType = PhpType::class(ffi::CLASS);

    fn from_arg(arg: Arg<'a>) -> Result<Self> {
        match arg.value().internal_object(ffi::CLASS) {
            Some(_) => Ok(Self(arg.value())),
            None => Err(Failure::TypeMismatch),
        }
    }
}

/// A parameter of the type `FFI\CData|string`.
struct CDataOrString<'a>(ValueRef<'a>);

impl<'a> FromArg<'a> for CDataOrString<'a> {
    const TYPE: PhpType = CDataArg::TYPE.or(PhpType::STRING);

    fn from_arg(arg: Arg<'a>) -> Result<Self> {
        if arg.value().internal_object(ffi::CLASS).is_none() {
            arg.coerce_to_string()?;
        }
        Ok(Self(arg.value()))
    }
}

/// A parameter of the type `GdImage`.
struct GdImageArg<'a>(ValueRef<'a>);

impl<'a> FromArg<'a> for GdImageArg<'a> {
    const TYPE: PhpType = PhpType::class(gd::CLASS);

    fn from_arg(arg: Arg<'a>) -> Result<Self> {
        match GdImage::of(arg.value()) {
            Some(_) => Ok(Self(arg.value())),
            None => Err(Failure::TypeMismatch),
        }
    }
}

/// Returns a pixel's brightness, with the weights of ITU-R BT.601.
fn luma([red, green, blue, _]: [u8; 4]) -> u8 {
    let thousandths = 299 * u32::from(red) + 587 * u32::from(green) + 114 * u32::from(blue);
    ((thousandths + 500) / 1000) as u8
}

/// Expands a pixel of one to four channels to RGBA.
fn to_rgba(pixel: &[u8]) -> [u8; 4] {
    match *pixel {
        [grey] => [grey, grey, grey, 255],
        [grey, alpha] => [grey, grey, grey, alpha],
        [red, green, blue] => [red, green, blue, 255],
        _ => [pixel[0], pixel[1], pixel[2], pixel[3]],
    }
}

/// Returns the bytes of RGBA pixels with one, three or four channels each.
fn keep_channels(pixels: Vec<[u8; 4]>, channels: usize) -> Result<Vec<u8>> {
    match channels {
        1 => Ok(pixels.into_iter().map(luma).collect()),
        3 => {
            let opaque: Vec<[u8; 3]> = pixels.iter().map(|&[red, green, blue, _]| [red, green, blue]).collect();
            Ok(opaque.into_flattened())
        }
        4 => Ok(pixels.into_flattened()),
        _ => Err(Invalid::value("channels", format!("must be 1, 3 or 4, {channels} given")).into()),
    }
}

/// Converts an array of bytes, with the shape of an image, to a `GdImage`.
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
    let bytes = array.download()?;
    let pixels: Vec<_> = bytes.chunks_exact(channels).map(to_rgba).collect();
    gd::from_pixels([width, height], &pixels)
}

callables! {
    METHODS, Throw;

    fn fromBytes(bytes: CDataOrString, dtype: DType, shape: ShapeArg, context: ContextArg = null) -> Object<NDArray> {
        let options = create_options(Some(dtype), context)?;
        let in_bytes = |failure: Failure| failure.for_argument("bytes");
        let Some(memory) = CData::of(bytes.0).map_err(in_bytes)? else {
            let string = bytes.0.expect_bytes()?;
            return Ok(Object(options.of_bytes(&shape.0, string)?));
        };
        // A pointer has no size of its own, so the shape gives it.
        let size_of_shape = options.check_fits(&shape.0)?;
        let size = memory.size.unwrap_or(size_of_shape);
        let data = memory.read(dtype::part_of(dtype.0), size).map_err(in_bytes)?;
        Ok(Object(options.of_bytes(&shape.0, data)?))
    }

    fn copyTo[this: Rc<NDArray>](target: CDataArg) -> () {
        this.refuse_gradient("copyTo()")?;
        let in_target = |failure: Failure| failure.for_argument("target");
        let mut memory = CData::of(target.0).map_err(in_target)?.ok_or(Failure::TypeMismatch)?;
        let array = match memory.float_type() {
            Some(float_type) if dtype::is_inexact(this.dtype) => this.as_c_floats(float_type)?,
            _ => this,
        };
        array.read_into(0, &mut [])?;
        let bytes = memory.write(dtype::part_of(array.dtype), array.byte_size()).map_err(in_target)?;
        Ok(array.read_into(0, bytes)?)
    }

    fn fromImage(image: GdImageArg, context: ContextArg = null, channels: Option<usize> = null) -> Object<NDArray> {
        let options = create_options(Some(EnumCase(Scalar::UChar)), context)?;
        let image = GdImage::of(image.0).ok_or(Failure::TypeMismatch)?;
        let [width, height] = image.size();
        let pixels = image.to_rgba()?;
        let channels = match channels {
            Some(channels) => channels,
            // By default, alpha is left out if every pixel is opaque.
            None if pixels.iter().all(|&[.., alpha]| alpha == 255) => 3,
            None => 4,
        };
        let bytes = keep_channels(pixels, channels)?;
        Ok(Object(options.of_bytes(&[height, width, channels], &bytes)?))
    }

    fn toImage[this: Rc<NDArray>]() -> GdValue {
        to_image(&this).map(GdValue)
    }
}

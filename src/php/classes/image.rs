//! The class `OpenCL\Image`: a two-dimensional image on the device.

use super::buffer::read_string;
use crate::cl::{ImageDescription, ImageFormat, Mem, Pitches, TransferRegion, sys::*, zeroed};
use crate::php::bridge::gd::{self, GdImage, GdValue};
use crate::php::bridge::*;
use crate::runtime::{DeviceSession, retry_after_freeing};
use crate::types::Invalid;
use std::rc::Rc;

/// The payload of an `OpenCL\Image`.
pub struct Image {
    pub mem: Rc<Mem>,
    /// The width and the height.
    size: [usize; 2],
    format: ImageFormat,
    session: Rc<DeviceSession>,
}

/// A parameter that takes a `GdImage`, or a string of pixels.
pub struct Pixels<'a>(ValueRef<'a>);

impl<'a> FromArg<'a> for Pixels<'a> {
    const TYPE: PhpType = PhpType::class(gd::CLASS).or(PhpType::STRING);

    fn from_arg(arg: Arg<'a>) -> Result<Self> {
        if GdImage::of(arg.value()).is_none() {
            arg.coerce_to_string()?;
        }
        Ok(Self(arg.value()))
    }
}

/// Returns whether a format has GD's channels: red, green, blue and alpha, of one byte each.
fn suits_gd(format: ImageFormat) -> bool {
    format.order == CL_RGBA && matches!(format.data_type, CL_UNORM_INT8 | CL_UNSIGNED_INT8)
}

/// Fails unless a `GdImage` can be uploaded in this format.
fn check_format_for_gd(format: ImageFormat) -> Result<()> {
    if suits_gd(format) {
        return Ok(());
    }
    let (argument, allowed, given) = match format.order {
        CL_RGBA => ("channelType", "CL_UNORM_INT8 or CL_UNSIGNED_INT8", format.data_type),
        other => ("channelOrder", "CL_RGBA", other),
    };
    Err(Invalid::value(argument, format!("must be {allowed} for a GdImage, {given:#x} given")).into())
}

/// Returns the width or the height, from the argument or from the `GdImage`. If there are both, they must agree.
fn dimension(argument: &'static str, given: Option<usize>, of_gd: Option<usize>) -> Result<usize> {
    match (given, of_gd) {
        (Some(given), Some(of_gd)) if given != of_gd => {
            let message = format!("must be null or the GdImage's {of_gd}, {given} given");
            Err(Invalid::value(argument, message).into())
        }
        (Some(size), _) | (None, Some(size)) => Ok(size),
        (None, None) => Err(Invalid::value(argument, "must be given unless $data is a GdImage").into()),
    }
}

impl Image {
    /// Allocates an image, for `Context::image()`.
    pub fn new(
        session: Rc<DeviceSession>,
        data: Option<Pixels>,
        width: Option<usize>,
        height: Option<usize>,
        format: ImageFormat,
    ) -> Result<Self> {
        let data = data.map(|pixels| pixels.0);
        let gd_image = data.and_then(GdImage::of);
        let gd_size = gd_image.as_ref().map(GdImage::size);
        let width = dimension("width", width, gd_size.map(|[width, _]| width))?;
        let height = dimension("height", height, gd_size.map(|[_, height]| height))?;
        let gd_pixels;
        let bytes = match gd_image {
            Some(gd_image) => {
                check_format_for_gd(format)?;
                gd_pixels = gd_image.to_rgba()?;
                Some(gd_pixels.as_flattened())
            }
            None => data.and_then(ValueRef::bytes),
        };
        let desc = ImageDescription { kind: CL_MEM_OBJECT_IMAGE2D.into(), width, height, ..Default::default() };
        let mem = retry_after_freeing(|| Mem::image(session.context(), CL_MEM_READ_WRITE, format, &desc, bytes))?;
        Ok(Self { mem, size: [width, height], format, session })
    }

    /// Returns the window for a transfer of the whole image.
    fn window(&self) -> Result<TransferRegion> {
        let [width, height] = self.size;
        Ok(TransferRegion::image(&self.mem, [0; 3], [width, height, 1], Pitches::default())?)
    }
}

impl Class for Image {
    class!("Image", made by "OpenCL\\Context::image()");

    fn properties(&self) -> Result<Vec<Value>> {
        let [width, height] = self.size;
        Ok(vec![width.into_value()?, height.into_value()?])
    }

    fn customize(handlers: &mut Handlers) {
        handlers.enable_cycle_collection();
    }
}

pub fn register(startup: &Startup) {
    startup.class::<Image>(&[METHODS], &[("width", PhpType::INT), ("height", PhpType::INT)], &[]);
}

callables! {
    METHODS, Throw;

    fn toBytes[this: Rc<Image>]() -> ZendString {
        read_string(&this.session.queue, this.window()?)
    }

    fn toGd[this: Rc<Image>]() -> GdValue {
        if !suits_gd(this.format) {
            return Err(Invalid::value("", "only an 8-bit CL_RGBA image can become a GdImage; use toBytes()").into());
        }
        let [width, height] = this.size;
        let mut pixels: Vec<[u8; 4]> = zeroed(width * height)?;
        this.session.queue.read_now(this.window()?, pixels.as_flattened_mut())?;
        gd::from_pixels(this.size, &pixels).map(GdValue)
    }
}

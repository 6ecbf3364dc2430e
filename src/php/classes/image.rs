//! `OpenCL\Image`.

use super::buffer::read_string;
use crate::cl::{ImageDescription, ImageFormat, Mem, Pitches, Window, sys::*, zeroed};
use crate::php::bridge::gd::{self, GdImage, GdValue};
use crate::php::bridge::*;
use crate::runtime::{Session, reclaiming};
use crate::types::Invalid;
use std::rc::Rc;

pub struct Image {
    pub mem: Rc<Mem>,
    size: [usize; 2],
    format: ImageFormat,
    session: Rc<Session>,
}

/// A `GdImage`, or bytes.
pub struct Pixels<'a>(Val<'a>);

impl<'a> FromArg<'a> for Pixels<'a> {
    const TYPE: PhpType = PhpType::class(gd::CLASS).or(PhpType::STRING);

    fn from_arg(arg: Arg<'a>) -> Result<Self> {
        if GdImage::of(arg.val()).is_none() {
            <&[u8]>::from_arg(arg)?;
        }
        Ok(Self(arg.val()))
    }
}

fn suits_gd(format: ImageFormat) -> bool {
    format.order == CL_RGBA && matches!(format.data_type, CL_UNORM_INT8 | CL_UNSIGNED_INT8)
}

impl Image {
    pub fn new(
        session: Rc<Session>,
        data: Option<Pixels>,
        given: [Option<usize>; 2],
        format: ImageFormat,
    ) -> Result<Self> {
        let source = data.as_ref().and_then(|data| GdImage::of(data.0));
        let side = |axis: usize, name| match (given[axis], source.as_ref().map(|image| image.size()[axis])) {
            (Some(given), Some(own)) if given != own => {
                Err(Invalid::value(name, format!("must be null or the GdImage's {own}, {given} given")))
            }
            (given, own) => {
                given.or(own).ok_or_else(|| Invalid::value(name, "must be given unless $data is a GdImage"))
            }
        };
        let size @ [width, height] = [side(0, "width")?, side(1, "height")?];
        if source.is_some() && !suits_gd(format) {
            let (name, allowed, given) = match format.order {
                CL_RGBA => ("channelType", "CL_UNORM_INT8 or CL_UNSIGNED_INT8", format.data_type),
                other => ("channelOrder", "CL_RGBA", other),
            };
            return Err(Invalid::value(name, format!("must be {allowed} for a GdImage, {given:#x} given")).into());
        }
        let pixels = source.map(|image| image.to_rgba()).transpose()?;
        let bytes = pixels.as_ref().map(|pixels| pixels.as_flattened()).or(data.and_then(|data| data.0.bytes()));
        let desc = ImageDescription { kind: CL_MEM_OBJECT_IMAGE2D.into(), width, height, ..Default::default() };
        Ok(Self {
            mem: reclaiming(|| Mem::image(session.context(), CL_MEM_READ_WRITE, format, &desc, bytes))?,
            size,
            format,
            session,
        })
    }

    fn window(&self) -> Result<Window> {
        Ok(Window::image(&self.mem, [0; 3], [self.size[0], self.size[1], 1], Pitches::default())?)
    }
}

impl Class for Image {
    class!("Image", made by "OpenCL\\Context::image()");

    fn properties(&self) -> Result<Vec<Value>> {
        self.size.into_iter().map(IntoValue::into_value).collect()
    }

    fn customize(handlers: &mut Handlers) {
        handlers.collectable();
    }
}

pub fn register(startup: &Startup) {
    startup.class::<Image>(&[METHODS], &[("width", PhpType::INT), ("height", PhpType::INT)], &[]);
}

callables! {
    METHODS, Throw;

    fn toBytes[this: Rc<Image>]() -> Str {
        read_string(&this.session.queue, this.window()?)
    }

    fn toGd[this: Rc<Image>]() -> GdValue {
        if !suits_gd(this.format) {
            return Err(Invalid::value("", "only an 8-bit CL_RGBA image can become a GdImage; use toBytes()").into());
        }
        let mut pixels: Vec<[u8; 4]> = zeroed(this.size[0] * this.size[1])?;
        this.session.queue.read_now(this.window()?, pixels.as_flattened_mut())?;
        gd::from_pixels(this.size, &pixels).map(GdValue)
    }
}

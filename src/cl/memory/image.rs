//! Making images, and what they can tell.

use super::extent::{Pitches, Triple};
use super::image_shape::{ImageFormat, ImageShape, check_image_type, image_type_name};
use super::object::{Backing, HOST_POINTER, KERNEL_ACCESS, Mem, Shape, check_flags};
use crate::cl::device::{Context, Feature};
use crate::cl::driver::{Error, Info, Result, sys::*, tables};
use crate::types::{Scalar, Type};
use std::ptr::null_mut;
use std::rc::Rc;

const CALL: &str = "clCreateImage";

impl ImageFormat {
    pub fn supported(context: &Context, flags: u64, kind: i64) -> Result<Vec<Self>> {
        const CALL: &str = "clGetSupportedImageFormats";
        let kind = check_image_type("image_type", kind)?;
        check_flags(CALL, flags, HOST_POINTER | CL_MEM_KERNEL_READ_AND_WRITE)?;
        context.require(CALL, Feature::Images)?;
        let flags = if flags & KERNEL_ACCESS == 0 { flags | CL_MEM_READ_WRITE } else { flags };
        let mut count = 0;
        // SAFETY: the first call only counts.
        unsafe { call!(clGetSupportedImageFormats(context.raw(), flags, kind, 0, null_mut(), &mut count)) }?;
        let mut formats = vec![Self::default(); count as usize];
        if count > 0 {
            let list = formats.as_mut_ptr().cast();
            // SAFETY: there is room for `count` formats, which have `cl_image_format`'s layout.
            unsafe { call!(clGetSupportedImageFormats(context.raw(), flags, kind, count, list, null_mut())) }?;
        }
        formats.retain(|format| format.pixel_size().is_some());
        Ok(formats)
    }
}

/// `cl_image_desc`, as the caller filled it.
#[derive(Default)]
pub struct ImageDescription {
    pub kind: i64,
    pub width: usize,
    pub height: usize,
    pub depth: usize,
    pub array_size: usize,
    pub pitches: Pitches,
    pub buffer: Option<Rc<Mem>>,
}

impl ImageShape {
    fn new(context: &Context, flags: u64, format: ImageFormat, desc: &ImageDescription) -> Result<Self> {
        let kind = check_image_type("desc", desc.kind)?;
        let layers = Some(("array_size", desc.array_size, CL_DEVICE_IMAGE_MAX_ARRAY_SIZE));
        let width = |limit| Some(("width", desc.width, limit));
        let height = |limit| Some(("height", desc.height, limit));
        let axes = match kind {
            CL_MEM_OBJECT_IMAGE1D => [width(CL_DEVICE_IMAGE2D_MAX_WIDTH), None, None],
            CL_MEM_OBJECT_IMAGE1D_BUFFER => [width(CL_DEVICE_IMAGE_MAX_BUFFER_SIZE), None, None],
            CL_MEM_OBJECT_IMAGE1D_ARRAY => [width(CL_DEVICE_IMAGE2D_MAX_WIDTH), layers, None],
            CL_MEM_OBJECT_IMAGE2D => [width(CL_DEVICE_IMAGE2D_MAX_WIDTH), height(CL_DEVICE_IMAGE2D_MAX_HEIGHT), None],
            CL_MEM_OBJECT_IMAGE2D_ARRAY => {
                [width(CL_DEVICE_IMAGE2D_MAX_WIDTH), height(CL_DEVICE_IMAGE2D_MAX_HEIGHT), layers]
            }
            _ => [
                width(CL_DEVICE_IMAGE3D_MAX_WIDTH),
                height(CL_DEVICE_IMAGE3D_MAX_HEIGHT),
                Some(("depth", desc.depth, CL_DEVICE_IMAGE3D_MAX_DEPTH)),
            ],
        };
        let supported = ImageFormat::supported(context, flags & KERNEL_ACCESS, desc.kind)?.contains(&format);
        let pixel_size = format.pixel_size().filter(|_| supported).ok_or_else(|| {
            let (order, data_type, name) = (format.order, format.data_type, image_type_name(kind));
            let detail = format!("the device has no {name} with channel order {order:#x} and data type {data_type:#x}");
            Error::failed(CALL, CL_IMAGE_FORMAT_NOT_SUPPORTED, detail)
        })?;
        for (name, length, query) in axes.into_iter().flatten() {
            let limit = context.devices.iter().map(|device| device.number(query) as usize).min().unwrap_or(0);
            if !(1..=limit).contains(&length) {
                let detail = format!("the {name} must be between 1 and {limit} on this device, {length} given");
                return Err(Error::failed(CALL, CL_INVALID_IMAGE_SIZE, detail));
            }
        }
        Ok(Self { kind, format, pixel_size, extent: axes.map(|axis| axis.map_or(1, |(_, length, _)| length)) })
    }
}

impl Mem {
    pub fn image(
        context: &Rc<Context>,
        flags: u64,
        format: ImageFormat,
        desc: &ImageDescription,
        data: Option<&[u8]>,
    ) -> Result<Rc<Self>> {
        check_flags(CALL, flags, if desc.buffer.is_some() { 0 } else { HOST_POINTER })?;
        context.require(CALL, Feature::Images)?;
        if let Some(part) = context.devices.iter().find(|d| d.quirks.aborts_on_sub_device_images && d.is_sub_device()) {
            return Err(part.lacks(CALL, "images on a sub-device"));
        }
        let shape = ImageShape::new(context, flags, format, desc)?;
        let (rect, pitches) = shape.host_layout(["desc"; 2], shape.extent, desc.pitches)?;
        rect.check_whole_rows("desc")?;
        if !rect.row.is_multiple_of(shape.pixel_size) {
            let message =
                format!("must give a pitch in whole pixels of {} bytes, {} given", shape.pixel_size, rect.row);
            return Err(Error::value("desc", message));
        }
        let size = rect.slice.saturating_mul(shape.extent[2]);
        let uses = |kinds: &[u32], length: usize| if kinds.contains(&shape.kind) { length } else { 0 };
        let mut raw_desc = cl_image_desc {
            image_type: shape.kind,
            image_width: desc.width,
            image_height: uses(
                &[CL_MEM_OBJECT_IMAGE2D, CL_MEM_OBJECT_IMAGE2D_ARRAY, CL_MEM_OBJECT_IMAGE3D],
                desc.height,
            ),
            image_depth: uses(&[CL_MEM_OBJECT_IMAGE3D], desc.depth),
            image_array_size: uses(&[CL_MEM_OBJECT_IMAGE1D_ARRAY, CL_MEM_OBJECT_IMAGE2D_ARRAY], desc.array_size),
            image_row_pitch: pitches.row,
            image_slice_pitch: pitches.slice,
            num_mip_levels: 0,
            num_samples: 0,
            buffer: null_mut(),
        };
        let make = |raw_desc: &cl_image_desc, flags, start, backing| {
            // SAFETY: the description is checked, and `start` or the buffer has the `size` bytes that it spans.
            unsafe {
                let raw = create!(clCreateImage(context.raw(), flags, (&raw const format).cast(), raw_desc, start))?;
                Ok(Self::adopt(context, raw, size, Shape::Image(shape), backing))
            }
        };
        if let Some(buffer) = &desc.buffer {
            check_viewed(context, buffer, &shape, size, data)?;
            raw_desc.buffer = buffer.raw();
            raw_desc.image_row_pitch = uses(&[CL_MEM_OBJECT_IMAGE2D], desc.pitches.row);
            return make(&raw_desc, flags, null_mut(), Backing::View(buffer.clone())).map(Rc::new);
        }
        if shape.kind == CL_MEM_OBJECT_IMAGE1D_BUFFER {
            return Err(Error::value("desc", "must have a \"buffer\" for CL_MEM_OBJECT_IMAGE1D_BUFFER"));
        }
        if let Some(data) = data.filter(|data| data.len() != size) {
            return Err(Error::value("data", format!("must be {size} bytes long, {} given", data.len())));
        }
        let backing = Backing::Own(context.reserve(CALL, size)?);
        // No script can tell a copy from the original.
        let withheld_flags = if context.quirks().misreads_host_images { flags & CL_MEM_USE_HOST_PTR } else { 0 };
        Self::with_contents(CALL, flags & !withheld_flags, size, data, |flags, start| {
            let mut image = make(&raw_desc, flags, start, backing)?;
            image.withheld_flags = withheld_flags;
            Ok(image)
        })
    }

    pub(in crate::cl) fn image_shape(&self, argument: &'static str) -> Result<ImageShape> {
        if let Shape::Image(shape) = self.shape { Ok(shape) } else { Err(self.not_a(argument, "an image")) }
    }

    /// The region from `origin` to the image's far corner.
    pub fn region_from(&self, origin: Triple) -> Result<Triple> {
        let extent = self.image_shape("image")?.extent;
        Ok(std::array::from_fn(|axis| extent[axis].saturating_sub(origin[axis])))
    }

    /// The type of each of the four channels in a colour for this image.
    pub fn channel_type(&self) -> Result<Type> {
        let scalar = match self.image_shape("image")?.format.data_type {
            CL_SIGNED_INT8 | CL_SIGNED_INT16 | CL_SIGNED_INT32 => Scalar::Int,
            CL_UNSIGNED_INT8 | CL_UNSIGNED_INT16 | CL_UNSIGNED_INT32 => Scalar::UInt,
            _ => Scalar::Float,
        };
        Ok(Type::scalar(scalar))
    }

    pub fn image_info(&self, name: Option<i64>) -> Result<Info> {
        let shape = self.image_shape("image")?;
        tables::IMAGE.answer(name, self.raw(), ask!(clGetImageInfo(self.raw())), |id| match id {
            CL_IMAGE_FORMAT => Some(shape.format.info()),
            CL_IMAGE_BUFFER => self.parent_info(),
            _ => None,
        })
    }
}

/// Checks the buffer or image that a new image of `size` bytes is to be a view of.
fn check_viewed(context: &Context, buffer: &Mem, shape: &ImageShape, size: usize, data: Option<&[u8]>) -> Result<()> {
    context.check_owns(CALL, &buffer.context, "buffer")?;
    if data.is_some() {
        return Err(Error::value("data", "must be null for an image that views a buffer or an image"));
    }
    if let Shape::Image(viewed) = &buffer.shape {
        // Every later check goes by the new shape. Which channel orders may share pixels is the driver's to say.
        let layout = |shape: &ImageShape| (shape.kind, shape.extent, shape.pixel_size);
        if layout(viewed) != layout(shape) || shape.kind != CL_MEM_OBJECT_IMAGE2D {
            return Err(Error::value(
                "desc",
                "must be that of an image2d_t as large as the one it views, in pixels and bytes",
            ));
        }
        return Ok(());
    }
    buffer.check_buffer("desc").map_err(|error| error.map_invalid(|invalid| invalid.within("[\"buffer\"]")))?;
    if !matches!(shape.kind, CL_MEM_OBJECT_IMAGE1D_BUFFER | CL_MEM_OBJECT_IMAGE2D) {
        return Err(Error::value("desc", format!("must not have a \"buffer\" for an {}", image_type_name(shape.kind))));
    }
    let lacking = context.devices.iter().find(|device| !device.supports(b"cl_khr_image2d_from_buffer"));
    if let Some(device) = lacking.filter(|_| shape.kind == CL_MEM_OBJECT_IMAGE2D) {
        return Err(device.lacks(CALL, "2D images of buffers (cl_khr_image2d_from_buffer)"));
    }
    if size > buffer.size {
        return Err(Error::value("desc", format!("must fit the buffer's {} bytes, but needs {size}", buffer.size)));
    }
    Ok(())
}

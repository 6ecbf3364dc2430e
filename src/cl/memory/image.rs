//! Creates images, and answers queries about them.

use super::extent::{Pitches, Triple};
use super::image_shape::{ImageFormat, ImageShape, check_image_type, image_type_name};
use super::object::{Backing, HOST_POINTER, KERNEL_ACCESS, Mem, MemKind, check_flags};
use crate::cl::device::{Context, Feature};
use crate::cl::driver::{Error, Info, Result, sys::*, tables};
use crate::types::{Scalar, Type};
use std::ptr::null_mut;
use std::rc::Rc;

const CALL: &str = "clCreateImage";

impl ImageFormat {
    /// Implements `clGetSupportedImageFormats`. Formats whose pixel size we do not know are left out.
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

/// A `cl_image_desc` as the script filled it, before any check.
#[derive(Default)]
pub struct ImageDescription {
    /// The `CL_MEM_OBJECT_IMAGE*` type.
    pub kind: i64,
    pub width: usize,
    pub height: usize,
    pub depth: usize,
    pub array_size: usize,
    pub pitches: Pitches,
    /// The buffer or image whose memory the new image views.
    pub buffer: Option<Rc<Mem>>,
}

/// One axis of a new image.
#[derive(Clone, Copy)]
struct Axis {
    /// Its field in the description, for error messages.
    name: &'static str,
    length: usize,
    /// The device query that gives its greatest length.
    limit_query: u32,
}

impl ImageDescription {
    /// Returns the axes that an image of the type `kind` has.
    fn axes(&self, kind: u32) -> Vec<Axis> {
        let width = |limit_query| Axis { name: "width", length: self.width, limit_query };
        let height = |limit_query| Axis { name: "height", length: self.height, limit_query };
        let depth = Axis { name: "depth", length: self.depth, limit_query: CL_DEVICE_IMAGE3D_MAX_DEPTH };
        let layers = Axis { name: "array_size", length: self.array_size, limit_query: CL_DEVICE_IMAGE_MAX_ARRAY_SIZE };
        match kind {
            CL_MEM_OBJECT_IMAGE1D => vec![width(CL_DEVICE_IMAGE2D_MAX_WIDTH)],
            CL_MEM_OBJECT_IMAGE1D_BUFFER => vec![width(CL_DEVICE_IMAGE_MAX_BUFFER_SIZE)],
            CL_MEM_OBJECT_IMAGE1D_ARRAY => vec![width(CL_DEVICE_IMAGE2D_MAX_WIDTH), layers],
            CL_MEM_OBJECT_IMAGE2D => vec![width(CL_DEVICE_IMAGE2D_MAX_WIDTH), height(CL_DEVICE_IMAGE2D_MAX_HEIGHT)],
            CL_MEM_OBJECT_IMAGE2D_ARRAY => {
                vec![width(CL_DEVICE_IMAGE2D_MAX_WIDTH), height(CL_DEVICE_IMAGE2D_MAX_HEIGHT), layers]
            }
            _ => vec![width(CL_DEVICE_IMAGE3D_MAX_WIDTH), height(CL_DEVICE_IMAGE3D_MAX_HEIGHT), depth],
        }
    }

    /// Returns the description for the driver, with 0 in each size that the type `kind` does not use.
    fn to_raw(&self, kind: u32, pitches: Pitches) -> cl_image_desc {
        let has_height = matches!(kind, CL_MEM_OBJECT_IMAGE2D | CL_MEM_OBJECT_IMAGE2D_ARRAY | CL_MEM_OBJECT_IMAGE3D);
        let has_depth = kind == CL_MEM_OBJECT_IMAGE3D;
        let is_array = matches!(kind, CL_MEM_OBJECT_IMAGE1D_ARRAY | CL_MEM_OBJECT_IMAGE2D_ARRAY);
        cl_image_desc {
            image_type: kind,
            image_width: self.width,
            image_height: if has_height { self.height } else { 0 },
            image_depth: if has_depth { self.depth } else { 0 },
            image_array_size: if is_array { self.array_size } else { 0 },
            image_row_pitch: pitches.row,
            image_slice_pitch: pitches.slice,
            num_mip_levels: 0,
            num_samples: 0,
            buffer: null_mut(),
        }
    }
}

impl ImageShape {
    /// Checks a new image's type, format and sizes against what the context's devices support.
    fn new(context: &Context, flags: u64, format: ImageFormat, desc: &ImageDescription) -> Result<Self> {
        let kind = check_image_type("desc", desc.kind)?;
        let is_supported = ImageFormat::supported(context, flags & KERNEL_ACCESS, desc.kind)?.contains(&format);
        let pixel_size = match format.pixel_size() {
            Some(size) if is_supported => size,
            _ => {
                let ImageFormat { order, data_type } = format;
                let name = image_type_name(kind);
                let detail =
                    format!("the device has no {name} with channel order {order:#x} and data type {data_type:#x}");
                return Err(Error::failed(CALL, CL_IMAGE_FORMAT_NOT_SUPPORTED, detail));
            }
        };
        let mut extent = [1; 3];
        for (index, Axis { name, length, limit_query }) in desc.axes(kind).into_iter().enumerate() {
            let limit = context.devices.iter().map(|device| device.number(limit_query) as usize).min().unwrap_or(0);
            if !(1..=limit).contains(&length) {
                let detail = format!("the {name} must be between 1 and {limit} on this device, {length} given");
                return Err(Error::failed(CALL, CL_INVALID_IMAGE_SIZE, detail));
            }
            extent[index] = length;
        }
        Ok(Self { kind, format, pixel_size, extent })
    }
}

impl Mem {
    /// Implements `clCreateImage`. The image views `desc.buffer`, or else starts as a copy of `data` or as zeros.
    pub fn image(
        context: &Rc<Context>,
        flags: u64,
        format: ImageFormat,
        desc: &ImageDescription,
        data: Option<&[u8]>,
    ) -> Result<Rc<Self>> {
        let host_pointer_flags = if desc.buffer.is_some() { 0 } else { HOST_POINTER };
        check_flags(CALL, flags, host_pointer_flags)?;
        context.require(CALL, Feature::Images)?;
        for device in &context.devices {
            if device.quirks.aborts_on_sub_device_images && device.is_sub_device() {
                return Err(device.unsupported(CALL, "images on a sub-device"));
            }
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
        let mut raw_desc = desc.to_raw(shape.kind, pitches);
        let make = |raw_desc: &cl_image_desc, flags, start, backing| {
            // SAFETY: the description is checked, and `start` or the buffer has the `size` bytes that it spans.
            unsafe {
                let raw = create!(clCreateImage(context.raw(), flags, (&raw const format).cast(), raw_desc, start))?;
                Ok(Self::from_raw(context, raw, size, MemKind::Image(shape), backing))
            }
        };
        if let Some(buffer) = &desc.buffer {
            check_viewed(context, buffer, &shape, size, data)?;
            raw_desc.buffer = buffer.raw();
            raw_desc.image_row_pitch = if shape.kind == CL_MEM_OBJECT_IMAGE2D { desc.pitches.row } else { 0 };
            return make(&raw_desc, flags, null_mut(), Backing::View(buffer.clone())).map(Rc::new);
        }
        if shape.kind == CL_MEM_OBJECT_IMAGE1D_BUFFER {
            return Err(Error::value("desc", "must have a \"buffer\" for CL_MEM_OBJECT_IMAGE1D_BUFFER"));
        }
        if let Some(data) = data
            && data.len() != size
        {
            return Err(Error::value("data", format!("must be {size} bytes long, {} given", data.len())));
        }
        let backing = Backing::Own(context.reserve(CALL, size)?);
        // Such a driver gets a copy instead of our memory. No script can tell the difference.
        let withheld_flags = if context.quirks().misreads_host_images { flags & CL_MEM_USE_HOST_PTR } else { 0 };
        Self::with_contents(CALL, flags & !withheld_flags, size, data, |flags, start| {
            let mut image = make(&raw_desc, flags, start, backing)?;
            image.withheld_flags = withheld_flags;
            Ok(image)
        })
    }

    /// Returns the image's shape, or an error for `argument` if this is no image.
    pub(in crate::cl) fn image_shape(&self, argument: &'static str) -> Result<ImageShape> {
        if let MemKind::Image(shape) = self.shape { Ok(shape) } else { Err(self.not_a(argument, "an image")) }
    }

    /// Returns the region from `origin` to the image's far corner.
    pub fn region_from(&self, origin: Triple) -> Result<Triple> {
        let extent = self.image_shape("image")?.extent;
        Ok(std::array::from_fn(|axis| extent[axis].saturating_sub(origin[axis])))
    }

    /// Returns the type of each of the four channels in a fill colour for this image.
    pub fn channel_type(&self) -> Result<Type> {
        let scalar = match self.image_shape("image")?.format.data_type {
            CL_SIGNED_INT8 | CL_SIGNED_INT16 | CL_SIGNED_INT32 => Scalar::Int,
            CL_UNSIGNED_INT8 | CL_UNSIGNED_INT16 | CL_UNSIGNED_INT32 => Scalar::UInt,
            _ => Scalar::Float,
        };
        Ok(Type::scalar(scalar))
    }

    /// Implements `clGetImageInfo`.
    pub fn image_info(&self, name: Option<i64>) -> Result<Info> {
        let shape = self.image_shape("image")?;
        tables::IMAGE.query(name, self.raw(), info_getter!(clGetImageInfo(self.raw())), |id| match id {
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
    if let MemKind::Image(viewed) = &buffer.shape {
        // Every later check goes by the new shape. Which channel orders may share pixels is the driver's to say.
        let layout = |shape: &ImageShape| (shape.kind, shape.extent, shape.pixel_size);
        if layout(viewed) != layout(shape) || shape.kind != CL_MEM_OBJECT_IMAGE2D {
            let message = "must be that of an image2d_t as large as the one it views, in pixels and bytes";
            return Err(Error::value("desc", message));
        }
        return Ok(());
    }
    if let Err(error) = buffer.check_buffer("desc") {
        return Err(error.map_invalid(|invalid| invalid.within("[\"buffer\"]")));
    }
    if !matches!(shape.kind, CL_MEM_OBJECT_IMAGE1D_BUFFER | CL_MEM_OBJECT_IMAGE2D) {
        return Err(Error::value("desc", format!("must not have a \"buffer\" for an {}", image_type_name(shape.kind))));
    }
    if shape.kind == CL_MEM_OBJECT_IMAGE2D
        && let Some(device) = context.devices.iter().find(|device| !device.supports(b"cl_khr_image2d_from_buffer"))
    {
        return Err(device.unsupported(CALL, "2D images of buffers (cl_khr_image2d_from_buffer)"));
    }
    if size > buffer.size {
        return Err(Error::value("desc", format!("must fit the buffer's {} bytes, but needs {size}", buffer.size)));
    }
    Ok(())
}

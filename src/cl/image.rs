//! Images: their formats, shapes and making.

use super::device::Feature;
use super::info::tables;
use super::memory::{Backing, HOST_POINTER, KERNEL_ACCESS, Shape, check_flags};
use super::sys::*;
use super::{Context, Error, Info, Mem, Pitches, Rect, Result, Triple};
use crate::types::{Scalar, Type};
use std::ptr::null_mut;
use std::rc::Rc;

const CALL: &str = "clCreateImage";

/// Each image type, and its name in OpenCL C.
pub(super) const TYPES: [(u32, &str); 6] = [
    (CL_MEM_OBJECT_IMAGE1D, "image1d_t"),
    (CL_MEM_OBJECT_IMAGE1D_BUFFER, "image1d_buffer_t"),
    (CL_MEM_OBJECT_IMAGE1D_ARRAY, "image1d_array_t"),
    (CL_MEM_OBJECT_IMAGE2D, "image2d_t"),
    (CL_MEM_OBJECT_IMAGE2D_ARRAY, "image2d_array_t"),
    (CL_MEM_OBJECT_IMAGE3D, "image3d_t"),
];

pub(super) fn type_name(kind: u32) -> &'static str {
    TYPES.iter().find(|(known, _)| *known == kind).map_or("image", |(_, name)| name)
}

fn check_type(argument: &'static str, kind: i64) -> Result<u32> {
    let known = TYPES.iter().map(|(known, _)| *known).find(|known| i64::from(*known) == kind);
    known.ok_or_else(|| Error::value(argument, format!("must name a CL_MEM_OBJECT_IMAGE* type, {kind} given")))
}

#[repr(C)]
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct ImageFormat {
    pub order: u32,
    pub data_type: u32,
}

impl ImageFormat {
    pub fn pixel_size(self) -> Option<usize> {
        let channels = match self.order {
            CL_R | CL_A | CL_INTENSITY | CL_LUMINANCE | CL_DEPTH => Some(1),
            CL_RG | CL_RA => Some(2),
            CL_RGBA | CL_BGRA | CL_ARGB | CL_ABGR => Some(4),
            order if order == CL_sRGBA || order == CL_sBGRA => Some(4),
            // Drivers disagree on the size of the padded and three-channel orders, unless the type packs them.
            _ => None,
        };
        match self.data_type {
            CL_UNORM_SHORT_565 | CL_UNORM_SHORT_555 => Some(2),
            CL_UNORM_INT_101010 | CL_UNORM_INT_101010_2 => Some(4),
            CL_SNORM_INT8 | CL_UNORM_INT8 | CL_SIGNED_INT8 | CL_UNSIGNED_INT8 => channels,
            CL_SNORM_INT16 | CL_UNORM_INT16 | CL_SIGNED_INT16 | CL_UNSIGNED_INT16 | CL_HALF_FLOAT => {
                Some(channels? * 2)
            }
            CL_SIGNED_INT32 | CL_UNSIGNED_INT32 | CL_FLOAT => Some(channels? * 4),
            _ => None,
        }
    }

    pub fn info(self) -> Info {
        let (order, data_type) = (Info::Int(self.order.into()), Info::Int(self.data_type.into()));
        Info::map([("image_channel_order", order), ("image_channel_data_type", data_type)])
    }

    pub fn supported(context: &Context, flags: u64, kind: i64) -> Result<Vec<Self>> {
        const CALL: &str = "clGetSupportedImageFormats";
        let kind = check_type("image_type", kind)?;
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

#[derive(Clone, Copy)]
pub(super) struct ImageShape {
    pub kind: u32,
    pub format: ImageFormat,
    pub pixel_size: usize,
    /// Pixels along the three axes that origins and regions use. An array's layers take the first spare one.
    pub extent: Triple,
}

impl ImageShape {
    fn new(context: &Context, flags: u64, format: ImageFormat, desc: &ImageDescription) -> Result<Self> {
        let kind = check_type("desc", desc.kind)?;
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
            let (order, data_type, name) = (format.order, format.data_type, type_name(kind));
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

    pub fn check_region(&self, origin_name: &'static str, origin: Triple, region: Triple) -> Result<()> {
        for axis in 0..3 {
            let extent = self.extent;
            if origin[axis] >= extent[axis] {
                return Err(Error::value(origin_name, format!("must lie inside {extent:?}, {origin:?} given")));
            }
            if !(1..=extent[axis] - origin[axis]).contains(&region[axis]) {
                let message = format!("must be at least 1 and fit {extent:?} from {origin:?}, {region:?} given");
                return Err(Error::value("region", message));
            }
        }
        Ok(())
    }

    pub fn bytes_in(&self, region: Triple) -> usize {
        region.iter().product::<usize>() * self.pixel_size
    }

    /// Lays `region` out in host memory. Gives the pitches for the driver too.
    pub fn host_layout(&self, names: [&'static str; 2], region: Triple, given: Pitches) -> Result<(Rect, Pitches)> {
        // The layers of a 1D array are its rows. Drivers differ on which pitch parts them, so both say the same.
        let layered = self.kind == CL_MEM_OBJECT_IMAGE1D_ARRAY;
        let sliced = matches!(self.kind, CL_MEM_OBJECT_IMAGE2D_ARRAY | CL_MEM_OBJECT_IMAGE3D);
        if !layered && !sliced && given.slice != 0 {
            return Err(Error::value(names[1], format!("must not give a slice pitch for an {}", type_name(self.kind))));
        }
        let given = if layered { Pitches { row: given.slice.max(given.row), slice: 0 } } else { given };
        let bytes = [region[0] * self.pixel_size, region[1], region[2]];
        let rect = Rect::new(["region", names[0], names[1]], [0; 3], bytes, given)?;
        if rect.row % self.pixel_size != 0 {
            let message = format!("must give a pitch in whole pixels of {} bytes, {} given", self.pixel_size, rect.row);
            return Err(Error::value(names[0], message));
        }
        let slice = if layered { rect.row } else { usize::from(sliced) * rect.slice };
        Ok((rect, Pitches { row: rect.row, slice }))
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
        let shape = ImageShape::new(context, flags, format, desc)?;
        let (rect, pitches) = shape.host_layout(["desc"; 2], shape.extent, desc.pitches)?;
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
            check_image_buffer(context, buffer, &shape, size, data)?;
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
        // rusticl pads rows in the host's memory too, and overruns it. No script can tell a copy from the original.
        let withheld_flags = flags & CL_MEM_USE_HOST_PTR;
        Self::with_contents(CALL, flags & !withheld_flags, size, data, |flags, start| {
            let mut image = make(&raw_desc, flags, start, backing)?;
            image.withheld_flags = withheld_flags;
            Ok(image)
        })
    }

    pub(super) fn image_shape(&self, argument: &'static str) -> Result<ImageShape> {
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

fn check_image_buffer(
    context: &Context,
    buffer: &Mem,
    shape: &ImageShape,
    size: usize,
    data: Option<&[u8]>,
) -> Result<()> {
    buffer.check_buffer("desc").map_err(|error| error.map_invalid(|invalid| invalid.within("[\"buffer\"]")))?;
    context.check_owns(CALL, &buffer.context, "buffer")?;
    if data.is_some() {
        return Err(Error::value("data", "must be null for an image that views a buffer"));
    }
    if !matches!(shape.kind, CL_MEM_OBJECT_IMAGE1D_BUFFER | CL_MEM_OBJECT_IMAGE2D) {
        return Err(Error::value("desc", format!("must not have a \"buffer\" for an {}", type_name(shape.kind))));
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

//! Images' types, formats and extents.

use super::extent::{Pitches, Rect, Triple};
use crate::cl::driver::{Error, Info, Result, sys::*};

/// Each image type, and its name in OpenCL C.
pub(in crate::cl) const IMAGE_TYPES: [(u32, &str); 6] = [
    (CL_MEM_OBJECT_IMAGE1D, "image1d_t"),
    (CL_MEM_OBJECT_IMAGE1D_BUFFER, "image1d_buffer_t"),
    (CL_MEM_OBJECT_IMAGE1D_ARRAY, "image1d_array_t"),
    (CL_MEM_OBJECT_IMAGE2D, "image2d_t"),
    (CL_MEM_OBJECT_IMAGE2D_ARRAY, "image2d_array_t"),
    (CL_MEM_OBJECT_IMAGE3D, "image3d_t"),
];

/// Returns an image type's name in OpenCL C.
pub(in crate::cl) fn image_type_name(kind: u32) -> &'static str {
    IMAGE_TYPES.iter().find(|(known, _)| *known == kind).map_or("image", |(_, name)| name)
}

/// Returns `kind` if it is one of the `CL_MEM_OBJECT_IMAGE*` constants.
pub(super) fn check_image_type(argument: &'static str, kind: i64) -> Result<u32> {
    for (known, _) in IMAGE_TYPES {
        if i64::from(known) == kind {
            return Ok(known);
        }
    }
    Err(Error::value(argument, format!("must name a CL_MEM_OBJECT_IMAGE* type, {kind} given")))
}

/// A `cl_image_format`, with the same layout.
#[repr(C)]
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct ImageFormat {
    pub order: u32,
    pub data_type: u32,
}

impl ImageFormat {
    /// Returns the bytes in a pixel, or `None` for a format that we do not support.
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

    /// Returns the format as the result of an info query.
    pub fn info(self) -> Info {
        let order = Info::Int(self.order.into());
        let data_type = Info::Int(self.data_type.into());
        Info::map([("image_channel_order", order), ("image_channel_data_type", data_type)])
    }
}

/// The checked type, format and size of an image.
#[derive(Clone, Copy)]
pub(in crate::cl) struct ImageShape {
    /// The `CL_MEM_OBJECT_IMAGE*` type.
    pub kind: u32,
    pub format: ImageFormat,
    pub pixel_size: usize,
    /// The pixels along the three axes that origins and regions use. An array's layers take the first spare axis, and
    /// any other spare axis has the length 1.
    pub extent: Triple,
}

impl ImageShape {
    /// Fails unless the region at `origin` is not empty and lies inside the image.
    pub fn check_region(&self, origin_name: &'static str, origin: Triple, region: Triple) -> Result<()> {
        let extent = self.extent;
        for axis in 0..3 {
            if origin[axis] >= extent[axis] {
                return Err(Error::value(origin_name, format!("must lie inside {extent:?}, {origin:?} given")));
            }
            let room = extent[axis] - origin[axis];
            if !(1..=room).contains(&region[axis]) {
                let message = format!("must be at least 1 and fit {extent:?} from {origin:?}, {region:?} given");
                return Err(Error::value("region", message));
            }
        }
        Ok(())
    }

    /// Returns the bytes of a region's pixels, without any padding.
    pub fn bytes_in(&self, region: Triple) -> usize {
        region.iter().product::<usize>() * self.pixel_size
    }

    /// Lays `region` out in host memory with the `given` pitches. Returns that block, and the pitches to pass to the
    /// driver. `names` are those of the parameters for the row and slice pitch.
    pub fn host_layout(&self, names: [&'static str; 2], region: Triple, given: Pitches) -> Result<(Rect, Pitches)> {
        let [row_name, slice_name] = names;
        let is_1d_array = self.kind == CL_MEM_OBJECT_IMAGE1D_ARRAY;
        let has_slices = matches!(self.kind, CL_MEM_OBJECT_IMAGE2D_ARRAY | CL_MEM_OBJECT_IMAGE3D);
        if !is_1d_array && !has_slices && given.slice != 0 {
            let message = format!("must not give a slice pitch for an {}", image_type_name(self.kind));
            return Err(Error::value(slice_name, message));
        }
        // The layers of a 1D array are its rows. Drivers differ on which pitch separates them, so both get that value.
        let given = if is_1d_array { Pitches { row: given.slice.max(given.row), slice: 0 } } else { given };
        let byte_region = [region[0] * self.pixel_size, region[1], region[2]];
        let rect = Rect::of_pixels(["region", row_name, slice_name], [0; 3], byte_region, given)?;
        let slice = if is_1d_array {
            rect.row
        } else if has_slices {
            rect.slice
        } else {
            0
        };
        Ok((rect, Pitches { row: rect.row, slice }))
    }
}

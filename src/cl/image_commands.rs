//! Commands that fill and copy images on the device.

use super::extent::span;
use super::sys::*;
use super::{Error, Mem, Order, Queue, Result, Submitted, Triple};
use std::rc::Rc;

/// Checks a copy between an image and a buffer. `names` are those of the image, origin, buffer and offset.
fn check_pair(names: [&'static str; 4], image: &Mem, at: [Triple; 2], buffer: &Rc<Mem>, offset: usize) -> Result<()> {
    let [origin, region] = at;
    let shape = image.image_shape(names[0])?;
    shape.check_region(names[1], origin, region)?;
    buffer.check_buffer(names[2])?;
    if image.parent.as_ref().is_some_and(|viewed| Rc::ptr_eq(viewed, buffer)) {
        return Err(Error::value(names[2], "must not be the buffer that the image views"));
    }
    span([names[3], "region"], offset, Some(shape.bytes_in(region)), buffer.size).map(drop)
}

impl Queue {
    /// `color` is packed as the image's `channel_type()`.
    pub fn fill_image(
        self: &Rc<Self>,
        image: Rc<Mem>,
        color: [u32; 4],
        origin: Triple,
        region: Triple,
        order: Order,
    ) -> Submitted {
        let command = ("clEnqueueFillImage", CL_COMMAND_FILL_IMAGE);
        image.image_shape("image")?.check_region("origin", origin, region)?;
        self.check_owns_all(command.0, &[&image])?;
        // Drivers load the colour as one aligned vector.
        let color: u128 = bytemuck::cast(color);
        // SAFETY: the region is checked, and a colour is 16 bytes.
        self.submit(command, order, move |slot| unsafe {
            enqueue!(slot, clEnqueueFillImage(image.raw(), (&raw const color).cast(), origin.as_ptr(), region.as_ptr()))
        })
    }

    pub fn copy_image(
        self: &Rc<Self>,
        images: [Rc<Mem>; 2],
        origins: [Triple; 2],
        region: Triple,
        order: Order,
    ) -> Submitted {
        let command = ("clEnqueueCopyImage", CL_COMMAND_COPY_IMAGE);
        let ([src, dst], [from, to]) = (images, origins);
        let shapes = [src.image_shape("src_image")?, dst.image_shape("dst_image")?];
        shapes[0].check_region("src_origin", from, region)?;
        shapes[1].check_region("dst_origin", to, region)?;
        self.check_owns_all(command.0, &[&src, &dst])?;
        if shapes[0].format != shapes[1].format {
            return Err(Error::failed(command.0, CL_IMAGE_FORMAT_MISMATCH, ""));
        }
        if Rc::ptr_eq(&src, &dst) && (0..3).all(|axis| from[axis].abs_diff(to[axis]) < region[axis]) {
            return Err(Error::failed(command.0, CL_MEM_COPY_OVERLAP, ""));
        }
        // SAFETY: the region is checked in both images.
        self.submit(command, order, move |slot| unsafe {
            enqueue!(slot, clEnqueueCopyImage(src.raw(), dst.raw(), from.as_ptr(), to.as_ptr(), region.as_ptr()))
        })
    }

    /// `at` is the origin and region in the image.
    pub fn copy_image_to_buffer(
        self: &Rc<Self>,
        image: Rc<Mem>,
        at: [Triple; 2],
        buffer: Rc<Mem>,
        offset: usize,
        order: Order,
    ) -> Submitted {
        let command = ("clEnqueueCopyImageToBuffer", CL_COMMAND_COPY_IMAGE_TO_BUFFER);
        check_pair(["src_image", "src_origin", "dst_buffer", "dst_offset"], &image, at, &buffer, offset)?;
        self.check_owns_all(command.0, &[&image, &buffer])?;
        // SAFETY: both sides are checked.
        self.submit(command, order, move |slot| unsafe {
            enqueue!(
                slot,
                clEnqueueCopyImageToBuffer(image.raw(), buffer.raw(), at[0].as_ptr(), at[1].as_ptr(), offset)
            )
        })
    }

    pub fn copy_buffer_to_image(
        self: &Rc<Self>,
        buffer: Rc<Mem>,
        offset: usize,
        image: Rc<Mem>,
        at: [Triple; 2],
        order: Order,
    ) -> Submitted {
        let command = ("clEnqueueCopyBufferToImage", CL_COMMAND_COPY_BUFFER_TO_IMAGE);
        check_pair(["dst_image", "dst_origin", "src_buffer", "src_offset"], &image, at, &buffer, offset)?;
        self.check_owns_all(command.0, &[&image, &buffer])?;
        // SAFETY: both sides are checked.
        self.submit(command, order, move |slot| unsafe {
            enqueue!(
                slot,
                clEnqueueCopyBufferToImage(buffer.raw(), image.raw(), offset, at[0].as_ptr(), at[1].as_ptr())
            )
        })
    }
}

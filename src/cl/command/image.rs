//! Commands that fill and copy images on the device.

use crate::cl::driver::{Error, Result, sys::*};
use crate::cl::memory::{ImageDescription, ImageShape, Mem, Triple, span};
use crate::cl::queue::{Command, Order, Queue, Slot, Submitted};
use std::ptr::{null, null_mut};
use std::rc::Rc;

/// Checks a copy between an image and a buffer, and gives the image's shape.
/// `names` are those of the image, origin, buffer and offset.
fn check_pair(
    names: [&'static str; 4],
    image: &Mem,
    at: [Triple; 2],
    buffer: &Rc<Mem>,
    offset: usize,
) -> Result<ImageShape> {
    let [origin, region] = at;
    let shape = image.image_shape(names[0])?;
    shape.check_region(names[1], origin, region)?;
    buffer.check_buffer(names[2])?;
    if image.parent.as_ref().is_some_and(|viewed| Rc::ptr_eq(viewed, buffer)) {
        return Err(Error::value(names[2], "must not be the buffer that the image views"));
    }
    span([names[3], "region"], offset, Some(shape.bytes_in(region)), buffer.size).map(|_| shape)
}

/// One side of a copy, as the driver gets it.
#[derive(Clone)]
enum Side {
    Pixels(Rc<Mem>, Triple),
    Bytes(Rc<Mem>, usize),
}

impl Side {
    fn is_layered_line(&self) -> bool {
        let is_array = |image: &Mem| image.image_shape("").is_ok_and(|shape| shape.kind == CL_MEM_OBJECT_IMAGE1D_ARRAY);
        matches!(self, Self::Pixels(image, _) if is_array(image))
    }

    fn down(mut self, rows: usize) -> Self {
        if let Self::Pixels(_, origin) = &mut self {
            origin[1] += rows;
        }
        self
    }
}

/// One call to the driver: a source, a destination, and the pixels to copy.
struct Step {
    sides: [Side; 2],
    region: Triple,
}

impl Step {
    /// # Safety
    /// The region lies inside both sides, and `shape` has their format.
    unsafe fn enqueue(&self, slot: &Slot, shape: &ImageShape) -> Result<()> {
        let region = self.region.as_ptr();
        // SAFETY: the caller's promise.
        unsafe {
            match &self.sides {
                [Side::Pixels(src, from), Side::Pixels(dst, to)] => {
                    enqueue!(slot, clEnqueueCopyImage(src.raw(), dst.raw(), from.as_ptr(), to.as_ptr(), region))
                }
                [Side::Pixels(src, from), Side::Bytes(dst, to)] => {
                    enqueue!(slot, clEnqueueCopyImageToBuffer(src.raw(), dst.raw(), from.as_ptr(), region, *to))
                }
                [Side::Bytes(src, from), Side::Pixels(dst, to)] => {
                    enqueue!(slot, clEnqueueCopyBufferToImage(src.raw(), dst.raw(), *from, to.as_ptr(), region))
                }
                [Side::Bytes(src, from), Side::Bytes(dst, to)] => {
                    enqueue!(slot, clEnqueueCopyBuffer(src.raw(), dst.raw(), *from, *to, shape.bytes_in(self.region)))
                }
            }
        }
    }
}

impl Queue {
    fn buffer_side(&self, buffer: Rc<Mem>, offset: usize) -> Side {
        let (buffer, start) = self.copy_target(buffer);
        Side::Bytes(buffer, start + offset)
    }

    fn image_side(&self, image: Rc<Mem>, origin: Triple) -> Side {
        match self.buffer_behind(&image, origin) {
            Some((buffer, offset)) => self.buffer_side(buffer, offset),
            None => Side::Pixels(image, origin),
        }
    }

    /// The caller has checked `region` on both sides. `shape` is that of an image among them.
    fn copy_pixels(
        self: &Rc<Self>,
        command: Command,
        sides: [Side; 2],
        region: Triple,
        shape: ImageShape,
        order: Order,
    ) -> Submitted {
        let layered = sides.each_ref().map(Side::is_layered_line);
        let steps = match layered[0] != layered[1] {
            true if self.device.quirks.misplaces_1d_layers
                && sides.iter().all(|side| matches!(side, Side::Pixels(..))) =>
            {
                return Err(self.device.lacks(command.0, "copies between a 1D image array and another type of image"));
            }
            true if self.device.quirks.copies_1d_arrays_by_layer => self.steps_by_layer(sides, region, shape)?,
            _ => vec![Step { sides, region }],
        };
        // SAFETY: each step lies inside the checked region, or inside an image made to its size.
        self.submit(command, order, move |slot| slot.chain(&steps, |slot, step| unsafe { step.enqueue(slot, &shape) }))
    }

    /// A copy between a 1D array and anything else, through a 2D image.
    fn steps_by_layer(&self, sides: [Side; 2], region: Triple, shape: ImageShape) -> Result<Vec<Step>> {
        let [width, height, _] = region;
        let desc = ImageDescription { kind: CL_MEM_OBJECT_IMAGE2D.into(), width, height, ..Default::default() };
        let between = Side::Pixels(Mem::image(&self.context, 0, shape.format, &desc, None)?, [0; 3]);
        let [src, dst] = sides;
        let mut steps = Vec::new();
        for sides in [[src, between.clone()], [between, dst]] {
            if sides.iter().any(Side::is_layered_line) {
                let layer = |row| Step { sides: sides.clone().map(|side| side.down(row)), region: [width, 1, 1] };
                steps.extend((0..height).map(layer));
            } else {
                steps.push(Step { sides, region });
            }
        }
        Ok(steps)
    }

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
        let shape = image.image_shape("image")?;
        shape.check_region("origin", origin, region)?;
        self.check_owns_all(command.0, &[&image])?;
        // Drivers load the colour as one aligned vector.
        let color: u128 = bytemuck::cast(color);
        if let Side::Bytes(buffer, offset) = self.image_side(image.clone(), origin) {
            let (pixel, size) = (self.pixel_of(color, &shape)?, shape.bytes_in(region));
            // SAFETY: the region is checked, and starts and ends at whole pixels.
            return self.submit(command, order, move |slot| unsafe {
                enqueue!(
                    slot,
                    clEnqueueFillBuffer(buffer.raw(), (&raw const pixel).cast(), shape.pixel_size, offset, size)
                )
            });
        }
        // SAFETY: the region is checked, and a colour is 16 bytes.
        self.submit(command, order, move |slot| unsafe {
            enqueue!(slot, clEnqueueFillImage(image.raw(), (&raw const color).cast(), origin.as_ptr(), region.as_ptr()))
        })
    }

    /// A colour's bytes in an image's format, as the driver converts it.
    fn pixel_of(&self, color: u128, shape: &ImageShape) -> Result<u128> {
        let desc = ImageDescription { kind: CL_MEM_OBJECT_IMAGE1D.into(), width: 1, ..Default::default() };
        let (image, mut pixel) = (Mem::image(&self.context, 0, shape.format, &desc, None)?, 0_u128);
        let (origin, region): (Triple, Triple) = ([0; 3], [1; 3]);
        let (image, origin, region, out) = (image.raw(), origin.as_ptr(), region.as_ptr(), (&raw mut pixel).cast());
        // SAFETY: the image's one pixel has at most 16 bytes, and the read blocks.
        self.context.keep_house(|queue| unsafe {
            call!(clEnqueueFillImage(queue, image, (&raw const color).cast(), origin, region, 0, null(), null_mut()))?;
            call!(clEnqueueReadImage(queue, image, CL_TRUE, origin, region, 0, 0, out, 0, null(), null_mut()))
        })?;
        Ok(pixel)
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
        let sides = [self.image_side(src, from), self.image_side(dst, to)];
        self.copy_pixels(command, sides, region, shapes[0], order)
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
        let shape = check_pair(["src_image", "src_origin", "dst_buffer", "dst_offset"], &image, at, &buffer, offset)?;
        self.check_owns_all(command.0, &[&image, &buffer])?;
        let sides = [self.image_side(image, at[0]), self.buffer_side(buffer, offset)];
        self.copy_pixels(command, sides, at[1], shape, order)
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
        let shape = check_pair(["dst_image", "dst_origin", "src_buffer", "src_offset"], &image, at, &buffer, offset)?;
        self.check_owns_all(command.0, &[&image, &buffer])?;
        let sides = [self.buffer_side(buffer, offset), self.image_side(image, at[0])];
        self.copy_pixels(command, sides, at[1], shape, order)
    }
}

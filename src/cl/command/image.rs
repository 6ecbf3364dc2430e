//! Commands that fill and copy images on the device.

use crate::cl::driver::{Error, Result, sys::*};
use crate::cl::memory::{ImageDescription, ImageShape, Mem, Triple, span};
use crate::cl::queue::{Command, EnqueueArgs, EnqueueOptions, EnqueueResult, Queue};
use std::ptr::{null, null_mut};
use std::rc::Rc;

/// Checks a copy between an image and a buffer, and returns the image's shape. `at` is the origin and the region in
/// the image. `names` are those of the parameters for the image, origin, buffer and offset.
fn check_image_buffer_copy(
    names: [&'static str; 4],
    image: &Mem,
    at: [Triple; 2],
    buffer: &Rc<Mem>,
    offset: usize,
) -> Result<ImageShape> {
    let [image_name, origin_name, buffer_name, offset_name] = names;
    let [origin, region] = at;
    let shape = image.image_shape(image_name)?;
    shape.check_region(origin_name, origin, region)?;
    buffer.check_buffer(buffer_name)?;
    if image.parent.as_ref().is_some_and(|viewed| Rc::ptr_eq(viewed, buffer)) {
        return Err(Error::value(buffer_name, "must not be the buffer that the image views"));
    }
    span([offset_name, "region"], offset, Some(shape.bytes_in(region)), buffer.size)?;
    Ok(shape)
}

/// The source or the destination of a copy, as the driver gets it.
#[derive(Clone)]
enum Side {
    /// An image, and an origin in it.
    Image(Rc<Mem>, Triple),
    /// A buffer, and an offset in it.
    Buffer(Rc<Mem>, usize),
}

impl Side {
    fn is_image(&self) -> bool {
        matches!(self, Self::Image(..))
    }

    fn is_1d_array(&self) -> bool {
        let Self::Image(image, _) = self else { return false };
        image.image_shape("").is_ok_and(|shape| shape.kind == CL_MEM_OBJECT_IMAGE1D_ARRAY)
    }

    /// Moves an image's origin down by so many rows, which in a 1D array are its layers.
    fn moved_down(mut self, rows: usize) -> Self {
        if let Self::Image(_, origin) = &mut self {
            origin[1] += rows;
        }
        self
    }
}

/// One copy call to the driver: a source, a destination, and the pixels to copy.
struct CopyStep {
    sides: [Side; 2],
    region: Triple,
}

impl CopyStep {
    /// Makes the copy call that suits the two sides.
    ///
    /// # Safety
    /// The region lies inside both sides, and `shape` has their format.
    unsafe fn enqueue(&self, args: &EnqueueArgs, shape: &ImageShape) -> Result<()> {
        let region = self.region.as_ptr();
        // SAFETY: the caller's promise.
        unsafe {
            match &self.sides {
                [Side::Image(src, from), Side::Image(dst, to)] => {
                    enqueue!(args, clEnqueueCopyImage(src.raw(), dst.raw(), from.as_ptr(), to.as_ptr(), region))
                }
                [Side::Image(src, from), Side::Buffer(dst, to)] => {
                    enqueue!(args, clEnqueueCopyImageToBuffer(src.raw(), dst.raw(), from.as_ptr(), region, *to))
                }
                [Side::Buffer(src, from), Side::Image(dst, to)] => {
                    enqueue!(args, clEnqueueCopyBufferToImage(src.raw(), dst.raw(), *from, to.as_ptr(), region))
                }
                [Side::Buffer(src, from), Side::Buffer(dst, to)] => {
                    enqueue!(args, clEnqueueCopyBuffer(src.raw(), dst.raw(), *from, *to, shape.bytes_in(self.region)))
                }
            }
        }
    }
}

impl Queue {
    /// Returns a place in a buffer as one side of a copy.
    fn buffer_side(&self, buffer: Rc<Mem>, offset: usize) -> Side {
        let (buffer, start) = self.copy_target(buffer);
        Side::Buffer(buffer, start + offset)
    }

    /// Returns a place in an image as one side of a copy. It is a place in the image's buffer if the driver needs that.
    fn image_side(&self, image: Rc<Mem>, origin: Triple) -> Side {
        match self.backing_buffer(&image, origin) {
            Some((buffer, offset)) => self.buffer_side(buffer, offset),
            None => Side::Image(image, origin),
        }
    }

    /// Enqueues a copy in which at least one side is an image, whose shape is `shape`. The caller has checked `region`
    /// on both sides.
    fn copy_pixels(
        self: &Rc<Self>,
        command: Command,
        sides: [Side; 2],
        region: Triple,
        shape: ImageShape,
        order: EnqueueOptions,
    ) -> EnqueueResult {
        let quirks = &self.device.quirks;
        let [src, dst] = &sides;
        let has_one_1d_array = src.is_1d_array() != dst.is_1d_array();
        if has_one_1d_array && quirks.misplaces_1d_layers && src.is_image() && dst.is_image() {
            return Err(self
                .device
                .unsupported(command.call, "copies between a 1D image array and another type of image"));
        }
        let steps = if has_one_1d_array && quirks.copies_1d_arrays_by_layer {
            self.steps_by_layer(sides, region, shape)?
        } else {
            vec![CopyStep { sides, region }]
        };
        self.submit(command, order, move |args| {
            // SAFETY: each step lies inside the checked region, or inside an image made to its size.
            args.chain(&steps, |step_args, step| unsafe { step.enqueue(step_args, &shape) })
        })
    }

    /// Plans a copy between a 1D array and anything else. It goes through a temporary 2D image, and moves the array's
    /// layers one at a time.
    fn steps_by_layer(&self, sides: [Side; 2], region: Triple, shape: ImageShape) -> Result<Vec<CopyStep>> {
        let [width, height, _] = region;
        let desc = ImageDescription { kind: CL_MEM_OBJECT_IMAGE2D.into(), width, height, ..Default::default() };
        let image = Mem::image(&self.context, 0, shape.format, &desc, None)?;
        let temporary = Side::Image(image, [0; 3]);
        let [src, dst] = sides;
        let mut steps = Vec::new();
        for sides in [[src, temporary.clone()], [temporary, dst]] {
            if sides.iter().any(Side::is_1d_array) {
                for row in 0..height {
                    let sides = sides.clone().map(|side| side.moved_down(row));
                    steps.push(CopyStep { sides, region: [width, 1, 1] });
                }
            } else {
                steps.push(CopyStep { sides, region });
            }
        }
        Ok(steps)
    }

    /// Implements `clEnqueueFillImage`. `color` is packed as the image's `channel_type()`.
    pub fn fill_image(
        self: &Rc<Self>,
        image: Rc<Mem>,
        color: [u32; 4],
        origin: Triple,
        region: Triple,
        order: EnqueueOptions,
    ) -> EnqueueResult {
        let command = Command { call: "clEnqueueFillImage", kind: CL_COMMAND_FILL_IMAGE };
        let shape = image.image_shape("image")?;
        shape.check_region("origin", origin, region)?;
        self.check_owns_all(command.call, &[&image])?;
        // Drivers load the colour as one aligned vector.
        let color: u128 = bytemuck::cast(color);
        if let Side::Buffer(buffer, offset) = self.image_side(image.clone(), origin) {
            let pixel = self.pixel_of(color, &shape)?;
            let size = shape.bytes_in(region);
            // SAFETY: the region is checked, and starts and ends at whole pixels.
            return self.submit(command, order, move |args| unsafe {
                let pattern = (&raw const pixel).cast();
                enqueue!(args, clEnqueueFillBuffer(buffer.raw(), pattern, shape.pixel_size, offset, size))
            });
        }
        // SAFETY: the region is checked, and a colour is 16 bytes.
        self.submit(command, order, move |args| unsafe {
            enqueue!(args, clEnqueueFillImage(image.raw(), (&raw const color).cast(), origin.as_ptr(), region.as_ptr()))
        })
    }

    /// Converts a colour to a pixel of an image's format. The driver does it, by filling an image of one pixel.
    fn pixel_of(&self, color: u128, shape: &ImageShape) -> Result<u128> {
        let desc = ImageDescription { kind: CL_MEM_OBJECT_IMAGE1D.into(), width: 1, ..Default::default() };
        let image = Mem::image(&self.context, 0, shape.format, &desc, None)?;
        let origin: Triple = [0; 3];
        let region: Triple = [1; 3];
        let mut pixel = 0_u128;
        let out = (&raw mut pixel).cast();
        // SAFETY: the image's one pixel has at most 16 bytes, and the read blocks.
        self.context.run_internally(|queue| unsafe {
            let color = (&raw const color).cast();
            let origin = origin.as_ptr();
            let region = region.as_ptr();
            call!(clEnqueueFillImage(queue, image.raw(), color, origin, region, 0, null(), null_mut()))?;
            call!(clEnqueueReadImage(queue, image.raw(), CL_TRUE, origin, region, 0, 0, out, 0, null(), null_mut()))
        })?;
        Ok(pixel)
    }

    /// Implements `clEnqueueCopyImage`. Each array holds the source's value, then the destination's.
    pub fn copy_image(
        self: &Rc<Self>,
        images: [Rc<Mem>; 2],
        origins: [Triple; 2],
        region: Triple,
        order: EnqueueOptions,
    ) -> EnqueueResult {
        let command = Command { call: "clEnqueueCopyImage", kind: CL_COMMAND_COPY_IMAGE };
        let [src, dst] = images;
        let [from, to] = origins;
        let src_shape = src.image_shape("src_image")?;
        let dst_shape = dst.image_shape("dst_image")?;
        src_shape.check_region("src_origin", from, region)?;
        dst_shape.check_region("dst_origin", to, region)?;
        self.check_owns_all(command.call, &[&src, &dst])?;
        if src_shape.format != dst_shape.format {
            return Err(Error::failed(command.call, CL_IMAGE_FORMAT_MISMATCH, ""));
        }
        let regions_overlap = (0..3).all(|axis| from[axis].abs_diff(to[axis]) < region[axis]);
        if Rc::ptr_eq(&src, &dst) && regions_overlap {
            return Err(Error::failed(command.call, CL_MEM_COPY_OVERLAP, ""));
        }
        let sides = [self.image_side(src, from), self.image_side(dst, to)];
        self.copy_pixels(command, sides, region, src_shape, order)
    }

    /// Implements `clEnqueueCopyImageToBuffer`. `at` is the origin and the region in the image.
    pub fn copy_image_to_buffer(
        self: &Rc<Self>,
        image: Rc<Mem>,
        at: [Triple; 2],
        buffer: Rc<Mem>,
        offset: usize,
        order: EnqueueOptions,
    ) -> EnqueueResult {
        let command = Command { call: "clEnqueueCopyImageToBuffer", kind: CL_COMMAND_COPY_IMAGE_TO_BUFFER };
        let names = ["src_image", "src_origin", "dst_buffer", "dst_offset"];
        let shape = check_image_buffer_copy(names, &image, at, &buffer, offset)?;
        self.check_owns_all(command.call, &[&image, &buffer])?;
        let [origin, region] = at;
        let sides = [self.image_side(image, origin), self.buffer_side(buffer, offset)];
        self.copy_pixels(command, sides, region, shape, order)
    }

    /// Implements `clEnqueueCopyBufferToImage`. `at` is the origin and the region in the image.
    pub fn copy_buffer_to_image(
        self: &Rc<Self>,
        buffer: Rc<Mem>,
        offset: usize,
        image: Rc<Mem>,
        at: [Triple; 2],
        order: EnqueueOptions,
    ) -> EnqueueResult {
        let command = Command { call: "clEnqueueCopyBufferToImage", kind: CL_COMMAND_COPY_BUFFER_TO_IMAGE };
        let names = ["dst_image", "dst_origin", "src_buffer", "src_offset"];
        let shape = check_image_buffer_copy(names, &image, at, &buffer, offset)?;
        self.check_owns_all(command.call, &[&image, &buffer])?;
        let [origin, region] = at;
        let sides = [self.buffer_side(buffer, offset), self.image_side(image, origin)];
        self.copy_pixels(command, sides, region, shape, order)
    }
}

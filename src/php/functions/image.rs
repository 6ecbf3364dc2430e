//! The functions for images and samplers.

use super::memory::{ReadResult, read, region_or_rest, write};
use crate::cl::{Context, ImageDescription, ImageFormat, Info, Mem, Pitches, Queue, Sampler, TransferRegion, sys::*};
use crate::php::bridge::{Arg, Array, FromArg, Key, OutParam, PhpType, Result, ValueRef, ZendString};
use crate::php::convert::{Handle, Origin, Region, WaitList, enqueue, pack, with_errcode};
use crate::runtime::retry_after_freeing;
use crate::types::Invalid;
use std::rc::Rc;

/// An image format is an array of the two fields of `cl_image_format`, by name or in order.
impl FromArg<'_> for ImageFormat {
    const TYPE: PhpType = PhpType::ARRAY;

    fn from_arg(arg: Arg) -> Result<Self> {
        let given = Array::from_arg(arg)?;
        let order = format_field(given, 0, "image_channel_order");
        let data_type = format_field(given, 1, "image_channel_data_type");
        if let (Some(order), Some(data_type)) = (order, data_type)
            && given.len() == 2
        {
            return Ok(Self { order, data_type });
        }
        let message = "must hold two constants, \"image_channel_order\" and \"image_channel_data_type\"";
        Err(Invalid::value("", message).into())
    }
}

/// Returns the constant that an image format has at `position` or under `name`.
fn format_field(format: Array, position: i64, name: &str) -> Option<u32> {
    let keys = [Key::Int(position), Key::Text(name.as_bytes())];
    let (_, value) = format.entries().find(|(key, _)| keys.contains(key))?;
    u32::try_from(value.int()?).ok()
}

/// An image description is an array of the fields of `cl_image_desc`, by name.
impl FromArg<'_> for ImageDescription {
    const TYPE: PhpType = PhpType::ARRAY;

    fn from_arg(arg: Arg) -> Result<Self> {
        let mut desc = Self::default();
        for (key, value) in Array::from_arg(arg)?.entries() {
            set_description_field(&mut desc, key, value).map_err(|failure| failure.within(key))?;
        }
        Ok(desc)
    }
}

/// Stores one element of the script's array in an image description.
fn set_description_field(desc: &mut ImageDescription, key: Key, value: ValueRef) -> Result<()> {
    let name = match key {
        Key::Text(name) => name,
        Key::Int(_) => b"",
    };
    match name {
        b"image_type" => desc.kind = value.expect_int()?,
        b"image_width" => desc.width = value.expect_size()?,
        b"image_height" => desc.height = value.expect_size()?,
        b"image_depth" => desc.depth = value.expect_size()?,
        b"image_array_size" => desc.array_size = value.expect_size()?,
        b"image_row_pitch" => desc.pitches.row = value.expect_size()?,
        b"image_slice_pitch" => desc.pitches.slice = value.expect_size()?,
        b"buffer" | b"mem_object" if value.is_null() => {}
        b"buffer" | b"mem_object" => desc.buffer = Some(Mem::expect(value)?),
        b"num_mip_levels" | b"num_samples" if value.int() == Some(0) => {}
        b"num_mip_levels" | b"num_samples" => return Err(Invalid::value("", "must be 0").into()),
        _ => return Err(Invalid::value("", "is no field of cl_image_desc, such as \"image_width\"").into()),
    }
    Ok(())
}

callables! {
    FUNCTIONS, Warn;

    fn cl_create_image(
        context: Rc<Context>,
        flags: u64,
        format: ImageFormat,
        desc: ImageDescription,
        data: Option<&[u8]> = null,
        errcode: OutParam = null,
    ) -> Rc<Mem> {
        with_errcode(errcode, retry_after_freeing(|| Mem::image(&context, flags, format, &desc, data)))
    }

    fn cl_get_supported_image_formats(
        context: Rc<Context>,
        flags: u64 = CL_MEM_READ_WRITE,
        image_type: i64 = {CL_MEM_OBJECT_IMAGE2D},
    ) -> Vec<Info> {
        let formats = ImageFormat::supported(&context, flags, image_type)?;
        Ok(formats.into_iter().map(ImageFormat::info).collect())
    }

    fn cl_get_image_info(image: Rc<Mem>, name: Option<i64> = null) -> Info {
        Ok(image.image_info(name)?)
    }

    fn cl_enqueue_read_image(
        command_queue: Rc<Queue>,
        image: Rc<Mem>,
        origin: Origin = [],
        region: Option<Region> = null,
        row_pitch: usize = 0,
        slice_pitch: usize = 0,
        blocking: bool = true,
        wait_for: WaitList = null,
        event: OutParam = null,
    ) -> ReadResult {
        let region = region_or_rest(&image, &origin, region)?;
        let pitches = Pitches { row: row_pitch, slice: slice_pitch };
        let window = TransferRegion::image(&image, origin.0, region, pitches)?;
        read(&command_queue, window, blocking, wait_for, event)
    }

    fn cl_enqueue_write_image(
        command_queue: Rc<Queue>,
        image: Rc<Mem>,
        data: ZendString,
        origin: Origin = [],
        region: Option<Region> = null,
        row_pitch: usize = 0,
        slice_pitch: usize = 0,
        blocking: bool = true,
        wait_for: WaitList = null,
        event: OutParam = null,
    ) -> bool {
        let region = region_or_rest(&image, &origin, region)?;
        let pitches = Pitches { row: row_pitch, slice: slice_pitch };
        let window = TransferRegion::image(&image, origin.0, region, pitches)?;
        write(&command_queue, window, data, blocking, wait_for, event)
    }

    fn cl_enqueue_fill_image(
        command_queue: Rc<Queue>,
        image: Rc<Mem>,
        color: Array,
        origin: Origin = [],
        region: Option<Region> = null,
        wait_for: WaitList = null,
        event: OutParam = null,
    ) -> bool {
        if color.len() != 4 {
            return Err(Invalid::value("color", format!("must have 4 channels, {} given", color.len())).into());
        }
        let packed = pack(&image.channel_type()?, color, "color")?;
        let color = bytemuck::pod_read_unaligned(packed.bytes());
        let region = region_or_rest(&image, &origin, region)?;
        enqueue(false, wait_for, event, |order| command_queue.fill_image(image, color, origin.0, region, order))
    }

    fn cl_enqueue_copy_image(
        command_queue: Rc<Queue>,
        src_image: Rc<Mem>,
        dst_image: Rc<Mem>,
        src_origin: Origin,
        dst_origin: Origin,
        region: Region,
        wait_for: WaitList = null,
        event: OutParam = null,
    ) -> bool {
        let images = [src_image, dst_image];
        let origins = [src_origin.0, dst_origin.0];
        enqueue(false, wait_for, event, |order| command_queue.copy_image(images, origins, region.0, order))
    }

    fn cl_enqueue_copy_image_to_buffer(
        command_queue: Rc<Queue>,
        src_image: Rc<Mem>,
        dst_buffer: Rc<Mem>,
        src_origin: Origin,
        region: Region,
        dst_offset: usize = 0,
        wait_for: WaitList = null,
        event: OutParam = null,
    ) -> bool {
        enqueue(false, wait_for, event, |order| {
            command_queue.copy_image_to_buffer(src_image, [src_origin.0, region.0], dst_buffer, dst_offset, order)
        })
    }

    fn cl_enqueue_copy_buffer_to_image(
        command_queue: Rc<Queue>,
        src_buffer: Rc<Mem>,
        dst_image: Rc<Mem>,
        src_offset: usize,
        dst_origin: Origin,
        region: Region,
        wait_for: WaitList = null,
        event: OutParam = null,
    ) -> bool {
        enqueue(false, wait_for, event, |order| {
            command_queue.copy_buffer_to_image(src_buffer, src_offset, dst_image, [dst_origin.0, region.0], order)
        })
    }

    fn cl_create_sampler(
        context: Rc<Context>,
        normalized_coords: bool = true,
        addressing_mode: i64 = {CL_ADDRESS_CLAMP},
        filter_mode: i64 = {CL_FILTER_NEAREST},
        errcode: OutParam = null,
    ) -> Rc<Sampler> {
        with_errcode(errcode, Sampler::new(&context, normalized_coords, addressing_mode, filter_mode))
    }

    fn cl_get_sampler_info(sampler: Rc<Sampler>, name: Option<i64> = null) -> Info {
        Ok(sampler.info(name)?)
    }
}

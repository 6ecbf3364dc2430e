//! Images and samplers.

use super::memory::{Bytes, read, write};
use crate::cl::{Context, ImageDescription, ImageFormat, Info, Mem, Pitches, Queue, Sampler, Triple, Window, sys::*};
use crate::php::bridge::{Arg, Array, FromArg, Key, Out, PhpType, Result, Str};
use crate::php::convert::{Handle, Origin, Region, WaitList, created, enqueue, pack};
use crate::runtime::reclaiming;
use crate::types::Invalid;
use std::rc::Rc;

/// `cl_image_format`'s fields, by name or in order.
impl FromArg<'_> for ImageFormat {
    const TYPE: PhpType = PhpType::ARRAY;

    fn from_arg(arg: Arg) -> Result<Self> {
        let given = Array::from_arg(arg)?;
        let field = |index, name: &str| {
            let found = given.entries().find(|(key, _)| [Key::Int(index), Key::Text(name.as_bytes())].contains(key));
            found.and_then(|(_, value)| u32::try_from(value.int()?).ok())
        };
        match (field(0, "image_channel_order"), field(1, "image_channel_data_type"), given.len()) {
            (Some(order), Some(data_type), 2) => Ok(Self { order, data_type }),
            _ => Err(Invalid::value(
                "",
                "must hold two constants, \"image_channel_order\" and \"image_channel_data_type\"",
            )
            .into()),
        }
    }
}

/// `cl_image_desc`'s fields, by name.
impl FromArg<'_> for ImageDescription {
    const TYPE: PhpType = PhpType::ARRAY;

    fn from_arg(arg: Arg) -> Result<Self> {
        let mut desc = Self::default();
        Array::from_arg(arg)?.convert::<(), ()>("", |key, value| {
            match if let Key::Text(name) = key { name } else { &[] } {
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
        })?;
        Ok(desc)
    }
}

pub fn region_or_rest(image: &Mem, origin: &Origin, region: Option<Region>) -> Result<Triple> {
    Ok(region.map_or_else(|| image.region_from(origin.0), |region| Ok(region.0))?)
}

callables! {
    FUNCTIONS, Warn;

    fn cl_create_image(
        context: Rc<Context>, flags: u64, format: ImageFormat, desc: ImageDescription, data: Option<&[u8]> = null,
        errcode: Out = null,
    ) -> Rc<Mem> {
        created(errcode, reclaiming(|| Mem::image(&context, flags, format, &desc, data)))
    }

    fn cl_get_supported_image_formats(
        context: Rc<Context>, flags: u64 = CL_MEM_READ_WRITE, image_type: i64 = {CL_MEM_OBJECT_IMAGE2D},
    ) -> Vec<Info> {
        Ok(ImageFormat::supported(&context, flags, image_type)?.into_iter().map(ImageFormat::info).collect())
    }

    fn cl_get_image_info(image: Rc<Mem>, name: Option<i64> = null) -> Info {
        Ok(image.image_info(name)?)
    }

    fn cl_enqueue_read_image(
        command_queue: Rc<Queue>, image: Rc<Mem>, origin: Origin = [], region: Option<Region> = null,
        row_pitch: usize = 0, slice_pitch: usize = 0, blocking: bool = true, wait_for: WaitList = null,
        event: Out = null,
    ) -> Bytes {
        let (region, pitches) = (region_or_rest(&image, &origin, region)?, Pitches { row: row_pitch, slice: slice_pitch });
        read(&command_queue, Window::image(&image, origin.0, region, pitches)?, blocking, wait_for, event)
    }

    fn cl_enqueue_write_image(
        command_queue: Rc<Queue>, image: Rc<Mem>, data: Str, origin: Origin = [], region: Option<Region> = null,
        row_pitch: usize = 0, slice_pitch: usize = 0, blocking: bool = true, wait_for: WaitList = null,
        event: Out = null,
    ) -> bool {
        let (region, pitches) = (region_or_rest(&image, &origin, region)?, Pitches { row: row_pitch, slice: slice_pitch });
        write(&command_queue, Window::image(&image, origin.0, region, pitches)?, data, blocking, wait_for, event)
    }

    fn cl_enqueue_fill_image(
        command_queue: Rc<Queue>, image: Rc<Mem>, color: Array, origin: Origin = [], region: Option<Region> = null,
        wait_for: WaitList = null, event: Out = null,
    ) -> bool {
        if color.len() != 4 {
            return Err(Invalid::value("color", format!("must have 4 channels, {} given", color.len())).into());
        }
        let color = bytemuck::pod_read_unaligned(pack(&image.channel_type()?, color, "color")?.bytes());
        let region = region_or_rest(&image, &origin, region)?;
        enqueue(false, wait_for, event, |order| command_queue.fill_image(image, color, origin.0, region, order))
    }

    fn cl_enqueue_copy_image(
        command_queue: Rc<Queue>, src_image: Rc<Mem>, dst_image: Rc<Mem>, src_origin: Origin, dst_origin: Origin,
        region: Region, wait_for: WaitList = null, event: Out = null,
    ) -> bool {
        let (images, origins) = ([src_image, dst_image], [src_origin.0, dst_origin.0]);
        enqueue(false, wait_for, event, |order| command_queue.copy_image(images, origins, region.0, order))
    }

    fn cl_enqueue_copy_image_to_buffer(
        command_queue: Rc<Queue>, src_image: Rc<Mem>, dst_buffer: Rc<Mem>, src_origin: Origin, region: Region,
        dst_offset: usize = 0, wait_for: WaitList = null, event: Out = null,
    ) -> bool {
        enqueue(false, wait_for, event, |order| {
            command_queue.copy_image_to_buffer(src_image, [src_origin.0, region.0], dst_buffer, dst_offset, order)
        })
    }

    fn cl_enqueue_copy_buffer_to_image(
        command_queue: Rc<Queue>, src_buffer: Rc<Mem>, dst_image: Rc<Mem>, src_offset: usize, dst_origin: Origin,
        region: Region, wait_for: WaitList = null, event: Out = null,
    ) -> bool {
        enqueue(false, wait_for, event, |order| {
            command_queue.copy_buffer_to_image(src_buffer, src_offset, dst_image, [dst_origin.0, region.0], order)
        })
    }

    fn cl_create_sampler(
        context: Rc<Context>, normalized_coords: bool = true, addressing_mode: i64 = {CL_ADDRESS_CLAMP},
        filter_mode: i64 = {CL_FILTER_NEAREST}, errcode: Out = null,
    ) -> Rc<Sampler> {
        created(errcode, Sampler::new(&context, normalized_coords, addressing_mode, filter_mode))
    }

    fn cl_get_sampler_info(sampler: Rc<Sampler>, name: Option<i64> = null) -> Info {
        Ok(sampler.info(name)?)
    }
}

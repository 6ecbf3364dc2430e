//! A `GdImage`'s pixels, read and written in place. GD is neither linked nor required.

use super::engine::*;
use super::{Failure, IntoValue, PhpType, Result, Val, Value};
use crate::cl::zeroed;
use std::ffi::{c_int, c_void};

const PALETTE: usize = 256;
pub const CLASS: &str = "GdImage";

/// The start of `gdImage`, which has had this layout in libgd and in PHP's own copy since GD 2.0.
#[repr(C)]
struct Layout {
    indexed_rows: *const *const u8,
    width: c_int,
    height: c_int,
    colors: c_int,
    red: [c_int; PALETTE],
    green: [c_int; PALETTE],
    blue: [c_int; PALETTE],
    open: [c_int; PALETTE],
    transparent: c_int,
    polygon: *const c_int,
    polygon_room: c_int,
    brush_and_tile: [*const c_void; 2],
    color_maps: [c_int; 2 * PALETTE],
    style_length_and_position: [c_int; 2],
    style: *const c_int,
    interlace_and_thickness: [c_int; 2],
    alpha: [c_int; PALETTE],
    true_color: c_int,
    rows: *const *mut u32,
}

/// Use it before a script can run again: GD's functions may replace the rows.
pub struct GdImage<'a>(&'a Layout);

/// GD's alpha has seven bits, and counts transparency.
fn to_rgba(color: u32) -> [u8; 4] {
    let [blue, green, red, clear] = (color & 0x7fff_ffff).to_le_bytes();
    [red, green, blue, !(clear << 1 | clear >> 6)]
}

fn from_rgba([red, green, blue, alpha]: [u8; 4]) -> u32 {
    u32::from_le_bytes([blue, green, red, !alpha >> 1])
}

impl<'a> GdImage<'a> {
    pub fn of(value: Val<'a>) -> Option<Self> {
        let object = value.internal_object(CLASS)?;
        // SAFETY: the value keeps its object. GD's object is a pointer to the image, followed by the engine's part.
        unsafe {
            let start = object.byte_sub((*(*object).handlers).offset as usize);
            start.cast::<*const Layout>().read().as_ref().map(Self)
        }
    }

    pub fn size(&self) -> [usize; 2] {
        [self.0.width as usize, self.0.height as usize]
    }

    pub fn to_rgba(&self) -> Result<Vec<[u8; 4]>> {
        let (image, [width, height]) = (self.0, self.size());
        let keyed =
            |color: u32, [r, g, b, a]: [u8; 4]| [r, g, b, if color as c_int == image.transparent { 0 } else { a }];
        let palette: [_; PALETTE] = std::array::from_fn(|index| {
            let channels = [image.blue, image.green, image.red, image.alpha].map(|channel| channel[index] as u8);
            keyed(index as u32, to_rgba(u32::from_le_bytes(channels)))
        });
        let mut pixels = zeroed(width * height)?;
        for (y, out) in pixels.chunks_exact_mut(width.max(1)).enumerate() {
            if image.true_color != 0 {
                // SAFETY: a true-colour image has `height` such rows of `width` pixels.
                let row = unsafe { std::slice::from_raw_parts(*image.rows.add(y), width) };
                out.iter_mut().zip(row).for_each(|(out, color)| *out = keyed(*color, to_rgba(*color)));
            } else {
                // SAFETY: as above, for a palette image.
                let row = unsafe { std::slice::from_raw_parts(*image.indexed_rows.add(y), width) };
                out.iter_mut().zip(row).for_each(|(out, index)| *out = palette[usize::from(*index)]);
            }
        }
        Ok(pixels)
    }
}

pub struct GdValue(pub Value);

impl IntoValue for GdValue {
    const TYPE: PhpType = PhpType::class(CLASS);

    fn into_value(self) -> Result<Value> {
        Ok(self.0)
    }
}

/// A new true-colour image that keeps its alpha when saved.
pub fn from_pixels(size: [usize; 2], pixels: &[[u8; 4]]) -> Result<Value> {
    const CREATE: &str = "imagecreatetruecolor";
    // SAFETY: a lookup only reads.
    if unsafe { zend_fetch_function_str(CREATE.as_ptr().cast(), CREATE.len()) }.is_null() {
        return Err(Failure::Misuse("The gd extension is not loaded; toBytes() works without it".into()));
    }
    let value = CREATE.into_value()?.call(&[size[0].into_value()?, size[1].into_value()?])?;
    let made = |image: &GdImage| image.size() == size && image.0.true_color != 0;
    let failed = || Failure::TooLarge(format!("GD could not make an image of {} by {} pixels", size[0], size[1]));
    let image = GdImage::of(value.as_val()).filter(made).ok_or_else(failed)?;
    for (y, pixels) in pixels.chunks_exact(size[0]).take(size[1]).enumerate() {
        // SAFETY: the image has this size, and no one else has it yet.
        let row = unsafe { std::slice::from_raw_parts_mut(*image.0.rows.add(y), size[0]) };
        row.iter_mut().zip(pixels).for_each(|(out, pixel)| *out = from_rgba(*pixel));
    }
    "imagesavealpha".into_value()?.call(&[value.clone(), true.into_value()?])?;
    Ok(value)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_gd_alpha_survives_the_round_trip() {
        for color in (0..128).map(|clear| clear << 24 | 0x0012_3456) {
            assert_eq!(from_rgba(to_rgba(color)), color);
        }
        assert_eq!([to_rgba(0x0012_3456), to_rgba(0x7f00_0000)], [[0x12, 0x34, 0x56, 255], [0; 4]]);
    }
}

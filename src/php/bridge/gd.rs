//! Access to the pixels of a `GdImage`, which are read and written in place. GD is neither linked nor required.

use super::engine::*;
use super::{Failure, IntoValue, PhpType, Result, Value, ValueRef, call_function};
use crate::cl::zeroed;
use std::ffi::{c_int, c_void};

/// The number of colours in a palette, which is GD's `gdMaxColors`.
const PALETTE_SIZE: usize = 256;
pub const CLASS: &str = "GdImage";

/// The start of `gdImage`, which has had this layout in libgd and in PHP's own copy since GD 2.0.
#[repr(C)]
struct Layout {
    /// The rows of a palette image, with one index for each pixel.
    indexed_rows: *const *const u8,
    width: c_int,
    height: c_int,
    colors: c_int,
    red: [c_int; PALETTE_SIZE],
    green: [c_int; PALETTE_SIZE],
    blue: [c_int; PALETTE_SIZE],
    open: [c_int; PALETTE_SIZE],
    /// The colour, or the index in the palette, that stands for a transparent pixel.
    transparent: c_int,
    polygon: *const c_int,
    polygon_room: c_int,
    brush_and_tile: [*const c_void; 2],
    color_maps: [c_int; 2 * PALETTE_SIZE],
    style_length_and_position: [c_int; 2],
    style: *const c_int,
    interlace_and_thickness: [c_int; 2],
    alpha: [c_int; PALETTE_SIZE],
    true_color: c_int,
    /// The rows of a true-colour image.
    rows: *const *mut u32,
}

/// A borrowed `GdImage`. Use it before a script can run again, since GD's functions may replace the rows.
pub struct GdImage<'a>(&'a Layout);

/// Converts one of GD's colours to RGBA. GD's alpha has seven bits, and counts transparency in place of opacity.
fn to_rgba(color: u32) -> [u8; 4] {
    let [blue, green, red, transparency] = (color & 0x7fff_ffff).to_le_bytes();
    let eight_bits = transparency << 1 | transparency >> 6;
    [red, green, blue, !eight_bits]
}

/// Converts RGBA to one of GD's colours.
fn from_rgba([red, green, blue, alpha]: [u8; 4]) -> u32 {
    let transparency = !alpha >> 1;
    u32::from_le_bytes([blue, green, red, transparency])
}

impl<'a> GdImage<'a> {
    /// Returns the image in `value`, or `None` if it holds no `GdImage`.
    pub fn of(value: ValueRef<'a>) -> Option<Self> {
        let object = value.internal_object(CLASS)?;
        // SAFETY: the value keeps its object. GD's object is a pointer to the image, followed by the engine's part.
        unsafe {
            let start = object.byte_sub((*(*object).handlers).offset as usize);
            let image = start.cast::<*const Layout>().read();
            image.as_ref().map(Self)
        }
    }

    /// Returns the width and the height.
    pub fn size(&self) -> [usize; 2] {
        [self.0.width as usize, self.0.height as usize]
    }

    /// Converts a colour to RGBA. `key` is its true colour or its index, which may be the image's transparent one.
    fn pixel(&self, color: u32, key: u32) -> [u8; 4] {
        let [red, green, blue, alpha] = to_rgba(color);
        let is_transparent = key as c_int == self.0.transparent;
        [red, green, blue, if is_transparent { 0 } else { alpha }]
    }

    /// Returns the palette's colours as RGBA.
    fn palette(&self) -> [[u8; 4]; PALETTE_SIZE] {
        let image = self.0;
        std::array::from_fn(|index| {
            let channels = [image.blue[index], image.green[index], image.red[index], image.alpha[index]];
            let color = u32::from_le_bytes(channels.map(|channel| channel as u8));
            self.pixel(color, index as u32)
        })
    }

    /// Copies all pixels as RGBA, row by row.
    pub fn to_rgba(&self) -> Result<Vec<[u8; 4]>> {
        let image = self.0;
        let [width, height] = self.size();
        let palette = self.palette();
        let mut pixels = zeroed(width * height)?;
        for (y, out) in pixels.chunks_exact_mut(width.max(1)).enumerate() {
            if image.true_color != 0 {
                // SAFETY: a true-colour image has `height` such rows of `width` pixels.
                let row = unsafe { std::slice::from_raw_parts(*image.rows.add(y), width) };
                for (pixel, color) in out.iter_mut().zip(row) {
                    *pixel = self.pixel(*color, *color);
                }
            } else {
                // SAFETY: a palette image has `height` such rows of `width` indices.
                let row = unsafe { std::slice::from_raw_parts(*image.indexed_rows.add(y), width) };
                for (pixel, index) in out.iter_mut().zip(row) {
                    *pixel = palette[usize::from(*index)];
                }
            }
        }
        Ok(pixels)
    }
}

/// A `Value` that is known to be a `GdImage`, so that arginfo can declare that return type.
pub struct GdValue(pub Value);

impl IntoValue for GdValue {
    const TYPE: PhpType = PhpType::class(CLASS);

    fn into_value(self) -> Result<Value> {
        Ok(self.0)
    }
}

/// Makes a true-colour image from RGBA pixels. The image keeps its alpha when it is saved.
pub fn from_pixels(size: [usize; 2], pixels: &[[u8; 4]]) -> Result<Value> {
    const CREATE: &str = "imagecreatetruecolor";
    // SAFETY: a lookup only reads.
    let function = unsafe { zend_fetch_function_str(CREATE.as_ptr().cast(), CREATE.len()) };
    if function.is_null() {
        return Err(Failure::PlainError("The gd extension is not loaded; toBytes() works without it".into()));
    }
    let [width, height] = size;
    let value = call_function(CREATE, &[width.into_value()?, height.into_value()?])?;
    let image = match GdImage::of(value.as_value_ref()) {
        Some(image) if image.size() == size && image.0.true_color != 0 => image,
        _ => return Err(Failure::TooLarge(format!("GD could not make an image of {width} by {height} pixels"))),
    };
    for (y, source_row) in pixels.chunks_exact(width).take(height).enumerate() {
        // SAFETY: the image has this size, and no one else has it yet.
        let row = unsafe { std::slice::from_raw_parts_mut(*image.0.rows.add(y), width) };
        for (color, pixel) in row.iter_mut().zip(source_row) {
            *color = from_rgba(*pixel);
        }
    }
    call_function("imagesavealpha", &[value.clone(), true.into_value()?])?;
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

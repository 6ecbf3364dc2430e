//! The envelope around a program binary, since drivers crash on one that is cut, changed or another device's.
//!
//! Version 1, integers little-endian: the magic, a `u32` version, a `u32` CRC-32 of all that follows, a `u32`
//! binary type, then the device tag, the kernels' signatures and the driver's binary, each after a `u64` length.

use crate::cl::device::Device;
use crate::cl::driver::{Error, Result, sys::*};

const MAGIC: &[u8] = b"PHPCLBIN";
const VERSION: u32 = 1;

/// The contents of an envelope.
#[derive(Debug, PartialEq)]
pub(in crate::cl) struct Envelope<'a> {
    /// The `CL_PROGRAM_BINARY_TYPE_*` value.
    pub binary_type: u32,
    /// The kernels' signatures, which some drivers do not keep in a binary. See `encode_signatures`.
    pub signatures: &'a [u8],
    /// The driver's own binary.
    pub binary: &'a [u8],
}

/// Returns the text that identifies the device and the driver that a binary is for.
pub(in crate::cl) fn device_tag(device: &Device) -> String {
    format!("{} / {} / {}", device.platform.name, device.name, device.text(CL_DRIVER_VERSION))
}

/// Returns whether the bytes start as an envelope does.
pub(in crate::cl) fn is_sealed(bytes: &[u8]) -> bool {
    bytes.starts_with(MAGIC)
}

impl<'a> Envelope<'a> {
    /// Serializes the envelope for the device with this `tag`.
    pub fn seal(&self, tag: &str) -> Vec<u8> {
        let mut body = self.binary_type.to_le_bytes().to_vec();
        for part in [tag.as_bytes(), self.signatures, self.binary] {
            body.extend((part.len() as u64).to_le_bytes());
            body.extend(part);
        }
        let checksum = crc32fast::hash(&body);
        [MAGIC, &VERSION.to_le_bytes(), &checksum.to_le_bytes(), &body].concat()
    }

    /// Parses an envelope. Fails if it is damaged, or is not for the device with this `tag`.
    pub fn open(bytes: &'a [u8], tag: &str) -> Result<Self> {
        let refuse = |detail: &str| Error::failed("clCreateProgramWithBinary", CL_INVALID_BINARY, detail);
        let damaged = || refuse("the binary is cut or changed");
        let Some(mut rest) = bytes.strip_prefix(MAGIC) else {
            let detail =
                "it is not from CL_PROGRAM_BINARIES; a driver's own binary needs $allow_raw, and is not checked";
            return Err(refuse(detail));
        };
        let version = read_u32(&mut rest).ok_or_else(damaged)?;
        if version != VERSION {
            return Err(refuse(&format!("the binary has format version {version}, and this release reads {VERSION}")));
        }
        let checksum = read_u32(&mut rest).ok_or_else(damaged)?;
        if checksum != crc32fast::hash(rest) {
            return Err(damaged());
        }
        let binary_type = read_u32(&mut rest).ok_or_else(damaged)?;
        let made_for = read_part(&mut rest).ok_or_else(damaged)?;
        let signatures = read_part(&mut rest).ok_or_else(damaged)?;
        let binary = read_part(&mut rest).ok_or_else(damaged)?;
        if made_for != tag.as_bytes() {
            return Err(refuse(&format!("the binary is for {}, not {tag}", String::from_utf8_lossy(made_for))));
        }
        Ok(Self { binary_type, signatures, binary })
    }
}

/// Takes a `u32` from the start of `rest`.
fn read_u32(rest: &mut &[u8]) -> Option<u32> {
    let bytes = rest.split_off(..4)?;
    Some(u32::from_le_bytes(bytes.try_into().ok()?))
}

/// Takes a `u64` length from the start of `rest`, and then so many bytes.
fn read_part<'a>(rest: &mut &'a [u8]) -> Option<&'a [u8]> {
    let bytes = rest.split_off(..8)?;
    let length = u64::from_le_bytes(bytes.try_into().ok()?);
    rest.split_off(..length as usize)
}

#[cfg(test)]
mod tests {
    use super::*;

    const SAMPLE: Envelope = Envelope { binary_type: 4, signatures: b"k", binary: b"code" };

    #[test]
    fn version_1_opens() {
        let stored = b"PHPCLBIN\x01\0\0\0\xbc\x7c\xae\xf7\x04\0\0\0\x03\0\0\0\0\0\0\0gpu\x01\0\0\0\0\0\0\0k\x04\0\0\0\0\0\0\0code";
        assert_eq!(Envelope::open(stored, "gpu").unwrap(), SAMPLE);
        assert!(Envelope::open(stored, "cpu").unwrap_err().to_string().contains("is for gpu, not cpu"));
    }

    #[test]
    fn every_cut_and_flipped_bit_is_noticed() {
        let sealed = SAMPLE.seal("gpu");
        assert_eq!(Envelope::open(&sealed, "gpu").unwrap(), SAMPLE);
        for bit in 0..sealed.len() * 8 {
            let mut changed = sealed.clone();
            changed[bit / 8] ^= 1 << (bit % 8);
            assert!(Envelope::open(&changed, "gpu").is_err());
            assert!(Envelope::open(&sealed[..bit / 8], "gpu").is_err());
        }
    }
}

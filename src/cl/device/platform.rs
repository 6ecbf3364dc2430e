//! Platforms.

use crate::cl::driver::{Info, Raw, Result, tables};

/// An OpenCL platform, which stands for one installed driver.
pub struct Platform {
    pub(in crate::cl) raw: Raw,
    pub name: String,
}

impl Platform {
    /// Implements `clGetPlatformInfo`.
    pub fn info(&self, name: Option<i64>) -> Result<Info> {
        tables::PLATFORM.query(name, self.raw, info_getter!(clGetPlatformInfo(self.raw)), |_| None)
    }

    /// Implements `clUnloadPlatformCompiler`.
    pub fn unload_compiler(&self) -> Result<()> {
        // SAFETY: platforms live as long as the process.
        unsafe { call!(clUnloadPlatformCompiler(self.raw)) }
    }
}

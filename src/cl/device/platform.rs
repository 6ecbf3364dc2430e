//! Platforms.

use crate::cl::driver::{Info, Raw, Result, tables};

pub struct Platform {
    pub(in crate::cl) raw: Raw,
    pub name: String,
}

impl Platform {
    pub fn info(&self, name: Option<i64>) -> Result<Info> {
        tables::PLATFORM.answer(name, self.raw, ask!(clGetPlatformInfo(self.raw)), |_| None)
    }

    pub fn unload_compiler(&self) -> Result<()> {
        // SAFETY: platforms live as long as the process.
        unsafe { call!(clUnloadPlatformCompiler(self.raw)) }
    }
}

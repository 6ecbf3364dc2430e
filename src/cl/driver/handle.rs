//! Ownership of a driver's handles.

use super::loader::Raw;

/// The type of an OpenCL object, which decides the function that releases it.
#[derive(Clone, Copy)]
pub(in crate::cl) enum Kind {
    Device,
    Context,
    Queue,
    Mem,
    Program,
    Kernel,
    Event,
    Sampler,
}

/// One reference to a driver's object, released on drop.
pub(in crate::cl) struct Owned {
    raw: Raw,
    kind: Kind,
}

// SAFETY: OpenCL lets any thread use and release any object. Only a kernel's arguments need one thread at a time, and
// `Kernel` never leaves its own.
unsafe impl Send for Owned {}
// SAFETY: as above.
unsafe impl Sync for Owned {}

impl Owned {
    /// Takes ownership of a reference.
    ///
    /// # Safety
    /// `raw` is a reference to an object of that kind, and nothing else will release it.
    pub unsafe fn new(kind: Kind, raw: Raw) -> Self {
        Self { raw, kind }
    }

    #[inline]
    pub fn raw(&self) -> Raw {
        self.raw
    }
}

impl Drop for Owned {
    fn drop(&mut self) {
        // SAFETY: this is the only release of the reference. It fails only on a lost device or after a
        // fork, and every other call reports those.
        let _ = unsafe {
            match self.kind {
                Kind::Device => call!(clReleaseDevice(self.raw)),
                Kind::Context => call!(clReleaseContext(self.raw)),
                Kind::Queue => call!(clReleaseCommandQueue(self.raw)),
                Kind::Mem => call!(clReleaseMemObject(self.raw)),
                Kind::Program => call!(clReleaseProgram(self.raw)),
                Kind::Kernel => call!(clReleaseKernel(self.raw)),
                Kind::Event => call!(clReleaseEvent(self.raw)),
                Kind::Sampler => call!(clReleaseSampler(self.raw)),
            }
        };
    }
}

//! What all memory objects have in common. New memory always reads as zeros.

use super::image_shape::{ImageShape, image_type_name};
use crate::cl::device::{Context, Reservation};
use crate::cl::driver::{Error, Info, Kind, LiveHandle, Owned, Raw, Result, info, sys::*, tables};
use crate::os;
use std::any::Any;
use std::cell::RefCell;
use std::ffi::c_void;
use std::rc::{Rc, Weak};
use std::sync::Arc;

/// A memory object: a buffer, an image or a pipe.
pub struct Mem {
    handle: Arc<Handle>,
    pub context: Rc<Context>,
    /// The size in bytes.
    pub size: usize,
    pub(in crate::cl) shape: MemKind,
    /// The object that a sub-buffer or an image is a view of.
    pub(in crate::cl) parent: Option<Rc<Mem>>,
    /// Where a sub-buffer starts in its parent.
    pub(in crate::cl) origin: usize,
    /// Its sub-buffers, each with the flags that it was created with. They are listed only under
    /// `Quirks::crashes_on_overlapping_sub_buffers`.
    pub(super) sub_buffers: RefCell<Vec<(Weak<Mem>, u64)>>,
    /// Whether it lives in host memory of ours, which must be kept for as long as a kernel uses it.
    pub(in crate::cl) has_host_pointer: bool,
    /// The flags that we added to the caller's, and that `CL_MEM_FLAGS` hides again.
    added_flags: u64,
    /// The caller's flags that the driver did not get, and that `CL_MEM_FLAGS` still shows.
    pub(in crate::cl) withheld_flags: u64,
    /// The shared virtual memory that it lives in, if any.
    _allocation: Option<Rc<dyn Any>>,
}

/// The part of a memory object that threads can share.
struct Handle {
    owned: Owned,
    is_on_host: bool,
    file: Option<Arc<os::MappedFile>>,
    _reservation: Option<Reservation>,
    _live: LiveHandle,
}

/// A reference to a plain buffer that can be passed to other threads. `Mem::from_shared` makes it usable there.
pub struct SharedMem {
    handle: Arc<Handle>,
    size: usize,
}

/// The type of a memory object.
pub(in crate::cl) enum MemKind {
    Buffer,
    Image(ImageShape),
    Pipe,
}

/// Where a new memory object's bytes live.
pub(in crate::cl) enum Backing {
    /// Memory of its own, which counts against the context.
    Own(Reservation),
    /// The memory of a parent buffer or image.
    View(Rc<Mem>),
    /// An allocation of shared virtual memory.
    Shared(Rc<dyn Any>),
    /// An array's memory on the host, which may be the pages of a mapped file.
    Host(Option<Arc<os::MappedFile>>),
}

pub(in crate::cl) const KERNEL_ACCESS: u64 = CL_MEM_READ_WRITE | CL_MEM_WRITE_ONLY | CL_MEM_READ_ONLY;
const HOST_ACCESS: u64 = CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS;
pub(in crate::cl) const HOST_POINTER: u64 = CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR;

/// Checks a set of `CL_MEM_*` flags. The flags for kernel and host access are always allowed.
pub(in crate::cl) fn check_flags(call: &'static str, flags: u64, also_allowed: u64) -> Result<()> {
    // At most one flag of each group may be set.
    let exclusive_groups = [
        KERNEL_ACCESS,
        HOST_ACCESS,
        CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR,
        CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR,
    ];
    let has_conflict = exclusive_groups.iter().any(|group| (flags & group).count_ones() > 1);
    let has_unknown_bits = flags & !(KERNEL_ACCESS | HOST_ACCESS | also_allowed) != 0;
    if has_conflict || has_unknown_bits {
        let detail = format!("{flags:#x} is no valid set of CL_MEM_* flags here");
        return Err(Error::failed(call, CL_INVALID_VALUE, detail));
    }
    Ok(())
}

/// Has the driver drop `pages` when it destroys `mem`, since only the driver knows when their last use has ended.
pub(super) fn drop_on_release<Pages: Send>(mem: &Mem, pages: Pages) -> Result<()> {
    unsafe extern "C" fn free<Pages>(_: Raw, pages: *mut c_void) {
        // SAFETY: the box was given up below, and the driver calls once.
        drop(unsafe { Box::from_raw(pages.cast::<Pages>()) })
    }
    let pages = Box::into_raw(Box::new(pages));
    // SAFETY: a live object, and a callback in a library that is never unloaded.
    unsafe { call!(clSetMemObjectDestructorCallback(mem.raw(), Some(free::<Pages>), pages.cast())) }
}

impl Mem {
    /// Takes ownership of a memory object that the driver has just created.
    ///
    /// # Safety
    /// `raw` is a new memory object of that context, size and shape.
    pub(in crate::cl) unsafe fn from_raw(
        context: &Rc<Context>,
        raw: Raw,
        size: usize,
        shape: MemKind,
        backing: Backing,
    ) -> Self {
        let mut reservation = None;
        let mut parent = None;
        let mut allocation = None;
        let mut file = None;
        let is_on_host = matches!(backing, Backing::Host(_));
        match backing {
            Backing::Own(own) => reservation = Some(own),
            Backing::View(viewed) => parent = Some(viewed),
            Backing::Shared(shared) => allocation = Some(shared),
            Backing::Host(mapped) => file = mapped,
        }
        // SAFETY: the caller hands over the reference.
        let owned = unsafe { Owned::new(Kind::Mem, raw) };
        let handle = Arc::new(Handle { owned, is_on_host, file, _reservation: reservation, _live: LiveHandle::new() });
        let plain = Self::plain(context, handle, size);
        Self {
            shape,
            added_flags: parent.as_ref().map_or(0, |parent| parent.added_flags),
            parent,
            has_host_pointer: plain.has_host_pointer || allocation.is_some(),
            _allocation: allocation,
            ..plain
        }
    }

    /// Wraps a handle as a buffer that has no parent.
    fn plain(context: &Rc<Context>, handle: Arc<Handle>, size: usize) -> Self {
        Self {
            has_host_pointer: handle.is_on_host,
            handle,
            context: context.clone(),
            size,
            shape: MemKind::Buffer,
            parent: None,
            origin: 0,
            sub_buffers: RefCell::default(),
            withheld_flags: 0,
            added_flags: 0,
            _allocation: None,
        }
    }

    /// Returns a reference that other threads can hold. The buffer must come from `uninitialized` or `on_host`, and
    /// nothing may write it again.
    pub fn share(&self) -> SharedMem {
        SharedMem { handle: self.handle.clone(), size: self.size }
    }

    /// Creates this thread's handle to a shared buffer. `context` is this thread's handle to the buffer's context.
    pub fn from_shared(context: &Rc<Context>, shared: &SharedMem) -> Rc<Self> {
        Rc::new(Self::plain(context, shared.handle.clone(), shared.size))
    }

    /// Returns whether the buffer is an array's memory on the host.
    #[inline]
    pub fn is_on_host(&self) -> bool {
        self.handle.is_on_host
    }

    /// Returns the file that the buffer maps, if any.
    #[inline]
    pub fn file(&self) -> Option<&os::MappedFile> {
        self.handle.file.as_deref()
    }

    /// Creates an object that starts as the `size` bytes of `data`, or as zeros. `create` makes the driver's call, with
    /// the flags and the host pointer that it is given.
    pub(in crate::cl) fn with_contents(
        call: &'static str,
        flags: u64,
        size: usize,
        data: Option<&[u8]>,
        create: impl FnOnce(u64, *mut c_void) -> Result<Self>,
    ) -> Result<Rc<Self>> {
        let uses_host_pointer = flags & CL_MEM_USE_HOST_PTR != 0;
        let added_flags = if uses_host_pointer { 0 } else { CL_MEM_COPY_HOST_PTR & !flags };
        let mut pages = None;
        let host_pointer = match data {
            Some(data) if !uses_host_pointer => data[..size].as_ptr().cast_mut().cast(),
            // A script's string can be neither written nor kept, so the driver gets a copy to use.
            _ => {
                let Some(copy) = os::Pages::new(size, data) else {
                    return Err(Error::failed(call, CL_OUT_OF_HOST_MEMORY, format!("{size} bytes were asked for")));
                };
                pages.insert(copy).start()
            }
        };
        let mut mem = create(flags | added_flags, host_pointer)?;
        mem.added_flags = added_flags;
        mem.has_host_pointer = uses_host_pointer;
        if uses_host_pointer && let Some(pages) = pages {
            drop_on_release(&mem, pages)?;
        }
        Ok(Rc::new(mem))
    }

    #[inline]
    pub(in crate::cl) fn raw(&self) -> Raw {
        self.handle.owned.raw()
    }

    /// Describes the object for an error message: "a buffer", "an image2d_t" or "a pipe".
    pub(in crate::cl) fn description(&self) -> String {
        match &self.shape {
            MemKind::Buffer => "a buffer".into(),
            MemKind::Image(image) => format!("an {}", image_type_name(image.kind)),
            MemKind::Pipe => "a pipe".into(),
        }
    }

    /// Returns the error for an `argument` that should have been the `wanted` type of object.
    pub(in crate::cl) fn not_a(&self, argument: &'static str, wanted: &str) -> Error {
        Error::value(argument, format!("must be {wanted}, {} given", self.description()))
    }

    /// Fails with an error for `argument` unless this is a buffer.
    pub(in crate::cl) fn check_buffer(&self, argument: &'static str) -> Result<()> {
        if matches!(self.shape, MemKind::Buffer) { Ok(()) } else { Err(self.not_a(argument, "a buffer")) }
    }

    /// Returns the parent as the result of an info query.
    pub(in crate::cl) fn parent_info(&self) -> Option<Info> {
        Some(Info::Handle(self.parent.clone()?))
    }

    /// Implements `clGetMemObjectInfo`.
    pub fn info(&self, name: Option<i64>) -> Result<Info> {
        let getter: info::Getter = info_getter!(clGetMemObjectInfo(self.raw()));
        tables::MEM.query(name, self.raw(), getter, |id| match id {
            CL_MEM_CONTEXT => Some(Info::Handle(self.context.clone())),
            CL_MEM_ASSOCIATED_MEMOBJECT => self.parent_info(),
            CL_MEM_FLAGS => {
                let driver_flags = info::number(getter, id).ok()?;
                let caller_flags = (driver_flags & !self.added_flags) | self.withheld_flags;
                Some(Info::Int(caller_flags as i64))
            }
            _ => None,
        })
    }

    /// Implements `clGetPipeInfo`.
    pub fn pipe_info(&self, name: Option<i64>) -> Result<Info> {
        if !matches!(self.shape, MemKind::Pipe) {
            return Err(self.not_a("pipe", "a pipe"));
        }
        tables::PIPE.query(name, self.raw(), info_getter!(clGetPipeInfo(self.raw())), |_| None)
    }
}

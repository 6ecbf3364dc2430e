//! What all memory objects share. New memory always reads as zeros.

use super::image_shape::{ImageShape, image_type_name};
use crate::cl::device::{Context, Reservation};
use crate::cl::driver::{Error, Info, Kind, Live, Owned, Raw, Result, info, sys::*, tables};
use crate::os;
use std::any::Any;
use std::cell::RefCell;
use std::ffi::c_void;
use std::rc::{Rc, Weak};
use std::sync::Arc;

pub struct Mem {
    handle: Arc<Handle>,
    pub context: Rc<Context>,
    pub size: usize,
    pub(in crate::cl) shape: Shape,
    /// What a sub-buffer or an image is a view of.
    pub(in crate::cl) parent: Option<Rc<Mem>>,
    /// Where a sub-buffer starts in its parent.
    pub(in crate::cl) origin: usize,
    /// Its sub-buffers and the flags that they were made with, where they must be kept apart.
    pub(super) parts: RefCell<Vec<(Weak<Mem>, u64)>>,
    /// Whether it lives in memory of ours, which must be kept for as long as a kernel uses it.
    pub(in crate::cl) has_host_pointer: bool,
    /// Flags that we added to the caller's, and hide again.
    added_flags: u64,
    /// Flags of the caller's that the driver did not get.
    pub(in crate::cl) withheld_flags: u64,
    _allocation: Option<Rc<dyn Any>>,
}

struct Handle {
    owned: Owned,
    file: Option<Arc<os::MappedFile>>,
    _reservation: Option<Reservation>,
    _live: Live,
}

/// What any thread can hold of a plain buffer.
pub struct SharedMem {
    handle: Arc<Handle>,
    size: usize,
}

impl SharedMem {
    pub fn is_mapped(&self) -> bool {
        self.handle.file.is_some()
    }
}

pub(in crate::cl) enum Shape {
    Buffer,
    Image(ImageShape),
    Pipe,
}

/// Where a new memory object's bytes live.
pub(in crate::cl) enum Backing {
    Own(Reservation),
    View(Rc<Mem>),
    Shared(Rc<dyn Any>),
    File(Arc<os::MappedFile>),
}

pub(in crate::cl) const KERNEL_ACCESS: u64 = CL_MEM_READ_WRITE | CL_MEM_WRITE_ONLY | CL_MEM_READ_ONLY;
const HOST_ACCESS: u64 = CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS;
pub(in crate::cl) const HOST_POINTER: u64 = CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR;

pub(in crate::cl) fn check_flags(call: &'static str, flags: u64, also_allowed: u64) -> Result<()> {
    let exclusive =
        [KERNEL_ACCESS, HOST_ACCESS, HOST_POINTER & !CL_MEM_ALLOC_HOST_PTR, HOST_POINTER & !CL_MEM_COPY_HOST_PTR];
    let clash = exclusive.iter().any(|group| (flags & group).count_ones() > 1);
    if clash || flags & !(KERNEL_ACCESS | HOST_ACCESS | also_allowed) != 0 {
        return Err(Error::failed(
            call,
            CL_INVALID_VALUE,
            format!("{flags:#x} is no valid set of CL_MEM_* flags here"),
        ));
    }
    Ok(())
}

/// Leaves the pages for the driver to free with `mem`, since only it knows when the last use has ended.
pub(super) fn free_with<Pages: Send>(mem: &Mem, pages: Pages) -> Result<()> {
    unsafe extern "C" fn free<Pages>(_: Raw, pages: *mut c_void) {
        // SAFETY: the box was given up below, and the driver calls once.
        drop(unsafe { Box::from_raw(pages.cast::<Pages>()) })
    }
    let pages = Box::into_raw(Box::new(pages));
    // SAFETY: a live object, and a callback in a library that is never unloaded.
    unsafe { call!(clSetMemObjectDestructorCallback(mem.raw(), Some(free::<Pages>), pages.cast())) }
}

impl Mem {
    /// # Safety
    /// `raw` is a new memory object of that context, size and shape.
    pub(in crate::cl) unsafe fn adopt(
        context: &Rc<Context>,
        raw: Raw,
        size: usize,
        shape: Shape,
        backing: Backing,
    ) -> Self {
        let (reservation, parent, allocation, file) = match backing {
            Backing::Own(reservation) => (Some(reservation), None, None, None),
            Backing::View(parent) => (None, Some(parent), None, None),
            Backing::Shared(allocation) => (None, None, Some(allocation), None),
            Backing::File(file) => (None, None, None, Some(file)),
        };
        // SAFETY: the caller hands over the reference.
        let owned = unsafe { Owned::new(Kind::Mem, raw) };
        let handle = Arc::new(Handle { owned, file, _reservation: reservation, _live: Live::new() });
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

    fn plain(context: &Rc<Context>, handle: Arc<Handle>, size: usize) -> Self {
        Self {
            has_host_pointer: handle.file.is_some(),
            handle,
            context: context.clone(),
            size,
            shape: Shape::Buffer,
            parent: None,
            origin: 0,
            parts: RefCell::default(),
            withheld_flags: 0,
            added_flags: 0,
            _allocation: None,
        }
    }

    /// For a buffer from `unwritten` or `of_file` that nothing will write again.
    pub fn share(&self) -> SharedMem {
        SharedMem { handle: self.handle.clone(), size: self.size }
    }

    /// `context` is this thread's way to the one that the buffer was made in.
    pub fn joining(context: &Rc<Context>, shared: &SharedMem) -> Rc<Self> {
        Rc::new(Self::plain(context, shared.handle.clone(), shared.size))
    }

    /// The one whose pages it consists of.
    #[inline]
    pub fn file(&self) -> Option<&os::MappedFile> {
        self.handle.file.as_deref()
    }

    /// Makes an object that starts as the `size` bytes of `data`, or as zeros. `create` gets flags and a host pointer.
    pub(in crate::cl) fn with_contents(
        call: &'static str,
        flags: u64,
        size: usize,
        data: Option<&[u8]>,
        create: impl FnOnce(u64, *mut c_void) -> Result<Self>,
    ) -> Result<Rc<Self>> {
        let shared = flags & CL_MEM_USE_HOST_PTR != 0;
        let added_flags = if shared { 0 } else { CL_MEM_COPY_HOST_PTR & !flags };
        // A script's string can be neither written nor kept, so the driver gets a copy to use.
        let no_room = || Error::failed(call, CL_OUT_OF_HOST_MEMORY, format!("{size} bytes were asked for"));
        let pages = (shared || data.is_none()).then(|| os::Pages::new(size, data).ok_or_else(no_room)).transpose()?;
        let given = || data.unwrap_or_default()[..size].as_ptr().cast_mut().cast();
        let start = pages.as_ref().map_or_else(given, os::Pages::start);
        let mut mem = create(flags | added_flags, start)?;
        (mem.added_flags, mem.has_host_pointer) = (added_flags, shared);
        pages.filter(|_| shared).map_or(Ok(()), |pages| free_with(&mem, pages))?;
        Ok(Rc::new(mem))
    }

    #[inline]
    pub(in crate::cl) fn raw(&self) -> Raw {
        self.handle.owned.raw()
    }

    /// "a buffer", "an image2d_t" or "a pipe".
    pub(in crate::cl) fn description(&self) -> String {
        match &self.shape {
            Shape::Buffer => "a buffer".into(),
            Shape::Image(image) => format!("an {}", image_type_name(image.kind)),
            Shape::Pipe => "a pipe".into(),
        }
    }

    pub(in crate::cl) fn not_a(&self, argument: &'static str, wanted: &str) -> Error {
        Error::value(argument, format!("must be {wanted}, {} given", self.description()))
    }

    pub(in crate::cl) fn check_buffer(&self, argument: &'static str) -> Result<()> {
        if matches!(self.shape, Shape::Buffer) { Ok(()) } else { Err(self.not_a(argument, "a buffer")) }
    }

    pub(in crate::cl) fn parent_info(&self) -> Option<Info> {
        Some(Info::Handle(self.parent.clone()?))
    }

    pub fn info(&self, name: Option<i64>) -> Result<Info> {
        let ask: info::Ask = ask!(clGetMemObjectInfo(self.raw()));
        tables::MEM.answer(name, self.raw(), ask, |id| match id {
            CL_MEM_CONTEXT => Some(Info::Handle(self.context.clone())),
            CL_MEM_ASSOCIATED_MEMOBJECT => self.parent_info(),
            CL_MEM_FLAGS => {
                Some(Info::Int((info::number(ask, id).ok()? & !self.added_flags | self.withheld_flags) as i64))
            }
            _ => None,
        })
    }

    pub fn pipe_info(&self, name: Option<i64>) -> Result<Info> {
        if !matches!(self.shape, Shape::Pipe) {
            return Err(self.not_a("pipe", "a pipe"));
        }
        tables::PIPE.answer(name, self.raw(), ask!(clGetPipeInfo(self.raw())), |_| None)
    }
}

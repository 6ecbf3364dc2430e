//! Kernels, and the arguments that they hold.

use super::device::Feature;
use super::driver::Raw;
use super::handle::{Kind, Owned};
use super::info::{self, tables};
use super::memory::Shape;
use super::stats::Live;
use super::svm::Allocation;
use super::sys::*;
use super::{Device, Error, HostAccess, Info, Mem, Parameter, Program, Queue, Range, Result, Role, Sampler, Svm};
use crate::types::{Invalid, excerpt};
use smallvec::SmallVec;
use std::cell::{Cell, RefCell};
use std::ffi::{CString, c_void};
use std::ptr::{null, null_mut};
use std::rc::Rc;

pub struct Kernel {
    owned: Owned,
    pub name: String,
    pub parameters: Vec<Parameter>,
    pub(super) bindings: RefCell<Bindings>,
    /// One for each device that the program was built for.
    pub(super) limits: Vec<Limits>,
    pub(super) last_range: Cell<Option<Range>>,
    _tie: Rc<()>,
    pub program: Rc<Program>,
    _live: Live,
}

pub(super) struct Limits {
    pub device: Rc<Device>,
    pub work_group_size: usize,
    /// Local memory that the source declares, before any argument's.
    pub own_local_memory: usize,
}

/// All that a launch uses. A driver keeps only pointers, so the kernel keeps the objects alive.
#[derive(Clone, Default)]
pub(super) struct Bindings {
    pub arguments: Vec<Option<Argument>>,
    pub indirect: Vec<Rc<Allocation>>,
}

#[derive(Clone)]
pub enum Argument {
    Bytes(SmallVec<[u8; 16]>),
    Local(usize),
    Null,
    Memory(Rc<Mem>),
    Shared(SharedPointer),
    Sampler(Rc<Sampler>),
    Queue(Rc<Queue>),
}

#[derive(Clone)]
pub struct SharedPointer(Rc<Allocation>, usize);

impl Argument {
    pub fn shared(svm: &Svm, offset: usize) -> Result<Self> {
        if offset >= svm.size() {
            return Err(Error::value("offset", format!("must be less than {}, {offset} given", svm.size())));
        }
        Ok(Self::Shared(SharedPointer(svm.allocation.clone(), offset)))
    }

    #[inline]
    fn is(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Bytes(a), Self::Bytes(b)) => a == b,
            (Self::Memory(a), Self::Memory(b)) => Rc::ptr_eq(a, b),
            (Self::Local(a), Self::Local(b)) => a == b,
            _ => false,
        }
    }

    fn description(&self) -> String {
        match self {
            Self::Bytes(bytes) => format!("{} bytes", bytes.len()),
            Self::Local(_) => "a size".into(),
            Self::Null => "null".into(),
            Self::Memory(mem) => mem.description(),
            Self::Shared(_) => "shared memory".into(),
            Self::Sampler(_) => "a sampler".into(),
            Self::Queue(queue) => if queue.is_on_device() { "an on-device queue" } else { "a host queue" }.into(),
        }
    }
}

impl Role {
    /// What a script must pass.
    pub fn wanted(&self) -> String {
        match self {
            Self::Value(ty) => format!("a {ty}"),
            Self::Pointer(_) => "a buffer, shared memory or null".into(),
            Self::Local => "an int, its size in bytes".into(),
            Self::Image(kind) => format!("an {}", super::image::type_name(*kind)),
            Self::Sampler => "a sampler".into(),
            Self::Pipe => "a pipe".into(),
            Self::Queue => "an on-device queue".into(),
            Self::Unknown => "given with its type".into(),
        }
    }

    pub fn refuse(&self, given: &str) -> Invalid {
        Invalid { argument: "value", wrong_type: true, message: format!("must be {}, {given} given", self.wanted()) }
    }
}

impl Kernel {
    pub fn new(program: &Rc<Program>, name: &[u8]) -> Result<Rc<Self>> {
        const CALL: &str = "clCreateKernel";
        check_executable(CALL, program)?;
        let text = CString::new(name).map_err(|_| Error::value("name", "must not contain any null bytes"))?;
        // SAFETY: a built program and a C string; the new reference is ours.
        let created =
            unsafe { create!(clCreateKernel(program.raw(), text.as_ptr())).map(|k| Owned::new(Kind::Kernel, k)) };
        let owned = created.map_err(|error| match error.code() {
            // rusticl takes a program with no kernel for an unbuilt one.
            CL_INVALID_KERNEL_NAME | CL_INVALID_PROGRAM_EXECUTABLE => {
                let names = Some(program.kernel_names().join(", ")).filter(|names| !names.is_empty());
                let names = names.as_deref().unwrap_or("none");
                error.amend(|failure| {
                    failure.code = CL_INVALID_KERNEL_NAME;
                    failure.detail = format!("no kernel is named {}; the program has {names}", excerpt(name));
                })
            }
            _ => error,
        })?;
        let (raw, name) = (owned.raw(), text.to_string_lossy().into_owned());
        let count = info::number(ask!(clGetKernelInfo(raw)), CL_KERNEL_NUM_ARGS)? as u32;
        let stored = program.state.borrow().signatures.get(&name).cloned();
        let parameters = match stored.filter(|stored| stored.len() == count as usize) {
            Some(stored) => stored,
            None => (0..count).map(|index| Parameter::ask(raw, index).unwrap_or_else(Parameter::unknown)).collect(),
        };
        let limits = |device: &Rc<Device>| {
            let number = |id| info::number(ask!(clGetKernelWorkGroupInfo(raw, device.raw)), id).ok();
            let work_group_size =
                number(CL_KERNEL_WORK_GROUP_SIZE).unwrap_or_else(|| device.number(CL_DEVICE_MAX_WORK_GROUP_SIZE));
            let own_local_memory = number(CL_KERNEL_LOCAL_MEM_SIZE).unwrap_or(0) as usize;
            Limits { device: device.clone(), work_group_size: work_group_size as usize, own_local_memory }
        };
        let limits = program.state.borrow().devices.iter().map(limits).collect();
        Ok(Rc::new(Self {
            owned,
            name,
            parameters,
            bindings: RefCell::new(Bindings { arguments: vec![None; count as usize], indirect: Vec::new() }),
            limits,
            last_range: Cell::new(None),
            _tie: program.kernel_tie.clone(),
            program: program.clone(),
            _live: Live::new(),
        }))
    }

    pub fn all(program: &Rc<Program>) -> Result<Vec<Rc<Self>>> {
        check_executable("clCreateKernelsInProgram", program)?;
        program.kernel_names().iter().map(|name| Self::new(program, name.as_bytes())).collect()
    }

    /// A new kernel with the same arguments. Setting them anew works on drivers without `clCloneKernel` too.
    pub fn duplicate(&self) -> Result<Rc<Self>> {
        let copy = Self::new(&self.program, self.name.as_bytes())?;
        let bindings = self.bindings.borrow().clone();
        copy.send_all(&bindings)?;
        copy.bindings.replace(bindings);
        Ok(copy)
    }

    #[inline]
    pub(super) fn raw(&self) -> Raw {
        self.owned.raw()
    }

    #[inline]
    pub fn parameter(&self, index: usize) -> Result<&Parameter> {
        self.parameters.get(index).ok_or_else(|| match self.parameters.len() {
            0 => Error::value("index", format!("must name a parameter, but {}() has none", self.name)),
            count => {
                Error::value("index", format!("must be between 0 and {} for {}(), {index} given", count - 1, self.name))
            }
        })
    }

    /// `parameter 1 (global float *x) of saxpy()`.
    pub fn describe(&self, index: usize) -> String {
        match &self.parameters[index] {
            unknown if unknown.type_name.is_empty() => format!("parameter {index} of {}()", self.name),
            parameter => format!("parameter {index} ({parameter}) of {}()", self.name),
        }
    }

    /// `role` is the parameter's own, or comes from its `role_stated` or `role_with`.
    #[inline]
    pub fn set(&self, index: usize, role: &Role, argument: Argument) -> Result<()> {
        self.check(role, &argument).map_err(|error| {
            error.amend(|failure| failure.detail = format!("{}: {}", self.describe(index), failure.detail))
        })?;
        let slot = &mut self.bindings.borrow_mut().arguments[index];
        if !slot.as_ref().is_some_and(|current| current.is(&argument)) {
            self.send(index, &argument)
                .map_err(|error| error.amend(|failure| failure.detail = self.describe(index)))?;
            *slot = Some(argument);
        }
        Ok(())
    }

    #[inline]
    fn check(&self, role: &Role, argument: &Argument) -> Result<()> {
        let (fits, owner) = match (role, argument) {
            (Role::Value(ty), Argument::Bytes(bytes)) => (ty.size() == bytes.len(), None),
            (Role::Pointer(_), Argument::Null) => (true, None),
            (Role::Pointer(pointee), Argument::Shared(SharedPointer(memory, offset))) => {
                if let Some(ty) = pointee.as_ref().filter(|ty| !offset.is_multiple_of(ty.alignment())) {
                    let message =
                        format!("must have an offset that is a multiple of {}, {offset} given", ty.alignment());
                    return Err(Error::value("value", message));
                }
                (true, Some(&memory.context))
            }
            (Role::Sampler, Argument::Sampler(sampler)) => (true, Some(&sampler.context)),
            (Role::Queue, Argument::Queue(queue)) => (queue.is_on_device(), Some(&queue.context)),
            (Role::Local, Argument::Local(size)) => {
                let most = self.limits.iter().map(|limits| limits.device.local_memory).max().unwrap_or(0);
                if !(1..=most).contains(size) {
                    return Err(Error::value("value", format!("must be between 1 and {most} bytes, {size} given")));
                }
                (true, None)
            }
            (_, Argument::Memory(mem)) => {
                let fits = match &mem.shape {
                    Shape::Buffer => matches!(role, Role::Pointer(_)),
                    Shape::Image(image) => *role == Role::Image(image.kind),
                    Shape::Pipe => *role == Role::Pipe,
                };
                (fits, Some(&mem.context))
            }
            _ => (false, None),
        };
        if !fits {
            return Err(role.refuse(&argument.description()).into());
        }
        owner.map_or(Ok(()), |owner| self.program.context.check_owns("clSetKernelArg", owner, "argument"))
    }

    /// Lets go of the memory among the arguments, which are then unset.
    pub fn release_memory(&self) {
        for slot in &mut self.bindings.borrow_mut().arguments {
            slot.take_if(|argument| matches!(argument, Argument::Memory(_)));
        }
    }

    #[inline]
    fn send(&self, index: usize, argument: &Argument) -> Result<()> {
        let handle: Raw;
        let (size, value): (usize, *const c_void) = match argument {
            Argument::Bytes(bytes) => (bytes.len(), bytes.as_ptr().cast()),
            Argument::Local(size) => (*size, null()),
            Argument::Shared(SharedPointer(memory, offset)) => {
                // SAFETY: the parameter is a pointer, and the offset lies inside the allocation.
                return unsafe { call!(clSetKernelArgSVMPointer(self.raw(), index as u32, memory.at(*offset))) };
            }
            object => {
                handle = match object {
                    Argument::Memory(mem) => mem.raw(),
                    Argument::Sampler(sampler) => sampler.owned.raw(),
                    Argument::Queue(queue) => queue.raw(),
                    _ => null_mut(),
                };
                (size_of::<Raw>(), (&raw const handle).cast())
            }
        };
        // SAFETY: `check` matched the argument to its parameter, and the driver copies `size` bytes.
        unsafe { call!(clSetKernelArg(self.raw(), index as u32, size, value)) }
    }

    pub(super) fn send_all(&self, bindings: &Bindings) -> Result<()> {
        for (index, argument) in bindings.arguments.iter().enumerate() {
            argument.iter().try_for_each(|argument| self.send(index, argument))?;
        }
        self.send_indirect(&bindings.indirect)
    }

    fn send_indirect(&self, memories: &[Rc<Allocation>]) -> Result<()> {
        let starts: Vec<_> = memories.iter().map(|memory| memory.at(0)).collect();
        match size_of_val(&starts[..]) {
            0 => Ok(()),
            // SAFETY: live allocations of this context.
            size => unsafe {
                call!(clSetKernelExecInfo(self.raw(), CL_KERNEL_EXEC_INFO_SVM_PTRS, size, starts.as_ptr().cast()))
            },
        }
    }

    /// Names the shared memory that the kernel reaches through pointers stored in memory.
    pub fn set_indirect(&self, svms: &[Rc<Svm>]) -> Result<()> {
        const CALL: &str = "clSetKernelExecInfo";
        let context = &self.program.context;
        context.require(CALL, Feature::SharedMemory)?;
        if svms.is_empty() {
            return Err(Error::value("value", "must not be empty"));
        }
        svms.iter().try_for_each(|svm| context.check_owns(CALL, &svm.allocation.context, "shared memory"))?;
        let memories: Vec<_> = svms.iter().map(|svm| svm.allocation.clone()).collect();
        self.send_indirect(&memories)?;
        self.bindings.borrow_mut().indirect = memories;
        Ok(())
    }

    pub fn set_uses_system_memory(&self, uses: bool) -> Result<()> {
        let feature = if uses { Feature::SystemSharedMemory } else { Feature::SharedMemory };
        self.program.context.require("clSetKernelExecInfo", feature)?;
        let flag = cl_bool::from(uses);
        // SAFETY: the value is one `cl_bool`.
        unsafe {
            call!(clSetKernelExecInfo(
                self.raw(),
                CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM,
                4,
                (&raw const flag).cast()
            ))
        }
    }

    pub fn info(&self, name: Option<i64>) -> Result<Info> {
        tables::KERNEL.answer(name, self.raw(), ask!(clGetKernelInfo(self.raw())), |id| match id {
            CL_KERNEL_CONTEXT => Some(Info::Context(self.program.context.clone())),
            CL_KERNEL_PROGRAM => Some(Info::Program(self.program.clone())),
            _ => None,
        })
    }

    pub fn argument_info(&self, index: usize, name: Option<i64>) -> Result<Info> {
        let parameter = self.parameter(index)?;
        tables::KERNEL_ARG.answer(name, self.raw(), &|_, _| Ok(0), |id| match id {
            _ if parameter.type_name.is_empty() => None,
            CL_KERNEL_ARG_NAME => Some(Info::Text(parameter.name.clone().into())),
            CL_KERNEL_ARG_TYPE_NAME => Some(Info::Text(parameter.type_name.clone().into())),
            CL_KERNEL_ARG_ADDRESS_QUALIFIER => Some(Info::Int(parameter.address.into())),
            CL_KERNEL_ARG_ACCESS_QUALIFIER => Some(Info::Int(parameter.access.into())),
            _ => Some(Info::Int(parameter.qualifiers.into())),
        })
    }

    #[inline]
    pub(super) fn limits_on(&self, call: &'static str, device: Option<&Rc<Device>>) -> Result<&Limits> {
        self.limits.iter().find(|limits| device.is_none_or(|device| limits.device == *device)).ok_or_else(|| {
            Error::failed(call, CL_INVALID_PROGRAM_EXECUTABLE, format!("{}() was not built for that device", self.name))
        })
    }

    pub fn work_group_info(&self, device: Option<&Rc<Device>>, name: Option<i64>) -> Result<Info> {
        let device = &self.limits_on("clGetKernelWorkGroupInfo", device)?.device;
        let built_in = matches!(self.program.origin, super::program::Origin::BuiltIn(_));
        tables::WORK_GROUP.answer(name, self.raw(), ask!(clGetKernelWorkGroupInfo(self.raw(), device.raw)), |id| {
            (id == CL_KERNEL_GLOBAL_WORK_SIZE && !built_in).then_some(Info::Null)
        })
    }

    /// `input` is a local size or a count of sub-groups, as the query needs.
    pub fn sub_group_info(&self, device: Option<&Rc<Device>>, name: Option<i64>, input: &[usize]) -> Result<Info> {
        const CALL: &str = "clGetKernelSubGroupInfo";
        let limits = self.limits_on(CALL, device)?;
        limits.device.require(CALL, Feature::SubGroups)?;
        let items = input.iter().fold(1_usize, |product, size| product.saturating_mul(*size));
        if !(1..=limits.work_group_size).contains(&items) {
            let message = format!("must describe 1 to {} work-items, {input:?} given", limits.work_group_size);
            return Err(Error::value("input", message));
        }
        let ask = |id: u32, value: &mut [u8]| {
            let (input, answers) = match id {
                CL_KERNEL_MAX_NUM_SUB_GROUPS | CL_KERNEL_COMPILE_NUM_SUB_GROUPS => (&[][..], 1),
                CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT if input.len() == 1 => (input, 3),
                _ if !input.is_empty() && id != CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT => (input, 1),
                _ => return Err(Error::failed(CALL, CL_INVALID_VALUE, "")),
            };
            if !value.is_empty() {
                let (start, out) =
                    (if input.is_empty() { null() } else { input.as_ptr().cast() }, value.as_mut_ptr().cast());
                // SAFETY: each pointer comes with its size.
                unsafe {
                    call!(clGetKernelSubGroupInfo(
                        self.raw(),
                        limits.device.raw,
                        id,
                        size_of_val(input),
                        start,
                        value.len(),
                        out,
                        null_mut()
                    ))
                }?;
            }
            Ok(answers * size_of::<usize>())
        };
        tables::SUB_GROUP.answer(name, self.raw(), &ask, |_| None)
    }
}

fn check_executable(call: &'static str, program: &Program) -> Result<()> {
    if program.is_executable() {
        return Ok(());
    }
    Err(Error::failed(call, CL_INVALID_PROGRAM_EXECUTABLE, "the program has not been built or linked"))
}

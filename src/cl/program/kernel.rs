//! Kernels, and the arguments that they hold.

use super::argument::{Argument, SharedPointer};
use super::object::Program;
use super::signature::{Parameter, Role};
use crate::cl::device::{Device, Feature};
use crate::cl::driver::{Error, Kind, Live, Owned, Raw, Result, info, sys::*};
use crate::cl::memory::{Allocation, Mem, Shape, Svm, Triple};
use crate::types::{Type, excerpt};
use std::cell::{Cell, RefCell};
use std::ffi::{CString, c_void};
use std::ptr::{null, null_mut};
use std::rc::Rc;

pub struct Kernel {
    owned: Owned,
    pub name: String,
    /// What a profile shows in the place of the name.
    pub label: RefCell<Option<String>>,
    pub parameters: Vec<Parameter>,
    pub(in crate::cl) bindings: RefCell<Bindings>,
    /// One for each device that the program was built for.
    pub(in crate::cl) limits: Vec<Limits>,
    /// The global size, local size and offset of the last launch.
    pub(in crate::cl) last_range: Cell<[Option<Triple>; 3]>,
    /// For each pointer to an alias, the last type of element that was found to suit it.
    pub(super) suitable_elements: RefCell<Vec<Option<Type>>>,
    _tie: Rc<()>,
    pub program: Rc<Program>,
    _live: Live,
}

pub(in crate::cl) struct Limits {
    pub device: Rc<Device>,
    /// As the driver reports it. See `Quirks::understates_work_group_size`.
    pub work_group_size: usize,
    /// That of `reqd_work_group_size`.
    pub required_size: Option<Triple>,
    /// Local memory that the source declares, before any argument's.
    pub own_local_memory: usize,
}

/// All that a launch uses. A driver keeps only pointers, so the kernel keeps the objects alive.
#[derive(Clone, Default)]
pub(in crate::cl) struct Bindings {
    pub arguments: Vec<Option<Argument>>,
    pub indirect: Vec<Rc<Allocation>>,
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
            let ask: info::Ask = ask!(clGetKernelWorkGroupInfo(raw, device.raw));
            let number = |id| info::number(ask, id).ok().map(|number| number as usize);
            let required = info::numbers(ask, CL_KERNEL_COMPILE_WORK_GROUP_SIZE).unwrap_or_default();
            Limits {
                device: device.clone(),
                work_group_size: number(CL_KERNEL_WORK_GROUP_SIZE).unwrap_or(device.max_work_group_size),
                required_size: Triple::try_from(required).ok().filter(|sizes| !sizes.contains(&0)),
                own_local_memory: number(CL_KERNEL_LOCAL_MEM_SIZE).unwrap_or(0),
            }
        };
        let limits = program.state.borrow().devices.iter().map(limits).collect();
        Ok(Rc::new(Self {
            owned,
            name,
            label: RefCell::default(),
            parameters,
            bindings: RefCell::new(Bindings { arguments: vec![None; count as usize], indirect: Vec::new() }),
            limits,
            last_range: Cell::default(),
            suitable_elements: RefCell::new(vec![None; count as usize]),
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
    pub(in crate::cl) fn raw(&self) -> Raw {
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
                let most = self.limits.iter().map(|limits| limits.device.usable_local_memory()).max().unwrap_or(0);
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

    /// The most work-items that a group of this kernel can be expected to run with.
    pub fn largest_group(&self) -> usize {
        let Limits { device, work_group_size, .. } = &self.limits[0];
        if device.quirks.understates_work_group_size { device.max_work_group_size } else { *work_group_size }
    }

    /// Lets go of the chosen memory among the arguments, which are then unset.
    pub fn release_memory(&self, is_chosen: impl Fn(&Rc<Mem>) -> bool) {
        for slot in &mut self.bindings.borrow_mut().arguments {
            slot.take_if(|argument| matches!(argument, Argument::Memory(mem) if is_chosen(mem)));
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

    pub(in crate::cl) fn send_all(&self, bindings: &Bindings) -> Result<()> {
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

    #[inline]
    pub(in crate::cl) fn limits_on(&self, call: &'static str, device: Option<&Rc<Device>>) -> Result<&Limits> {
        self.limits.iter().find(|limits| device.is_none_or(|device| limits.device == *device)).ok_or_else(|| {
            Error::failed(call, CL_INVALID_PROGRAM_EXECUTABLE, format!("{}() was not built for that device", self.name))
        })
    }
}

fn check_executable(call: &'static str, program: &Program) -> Result<()> {
    if program.is_executable() {
        return Ok(());
    }
    Err(Error::failed(call, CL_INVALID_PROGRAM_EXECUTABLE, "the program has not been built or linked"))
}

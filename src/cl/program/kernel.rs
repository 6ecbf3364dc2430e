//! Kernels, and the arguments that they hold.

use super::argument::{Argument, SharedPointer};
use super::object::Program;
use super::signature::{Parameter, ParameterKind};
use crate::cl::device::{Device, Feature};
use crate::cl::driver::{Error, Kind, LiveHandle, Owned, Raw, Result, info, sys::*};
use crate::cl::memory::{Allocation, Mem, MemKind, Svm, Triple};
use crate::types::{Type, excerpt};
use std::cell::{Cell, RefCell};
use std::ffi::{CString, c_void};
use std::ptr::{null, null_mut};
use std::rc::Rc;

/// An OpenCL kernel, with the arguments that have been set.
pub struct Kernel {
    owned: Owned,
    pub name: String,
    /// The name that a profile shows instead of `name`.
    pub label: RefCell<Option<String>>,
    pub parameters: Vec<Parameter>,
    pub(in crate::cl) bindings: RefCell<Bindings>,
    /// The limits on each device that the program was built for.
    pub(in crate::cl) limits: Vec<Limits>,
    /// The global size, local size and offset of the last launch.
    pub(in crate::cl) last_range: Cell<[Option<Triple>; 3]>,
    /// For each parameter that points to an alias, the last element type that was found to suit it.
    pub(super) suitable_elements: RefCell<Vec<Option<Type>>>,
    /// A clone of `Program::kernel_counter`.
    _kernel_counter: Rc<()>,
    pub program: Rc<Program>,
    _live: LiveHandle,
}

/// The limits of a kernel on one device.
pub(in crate::cl) struct Limits {
    pub device: Rc<Device>,
    /// The largest work-group, as the driver reports it. See `Quirks::understates_work_group_size`.
    pub work_group_size: usize,
    /// The local size that a `reqd_work_group_size` attribute demands.
    pub required_size: Option<Triple>,
    /// The bytes of local memory that the source declares, without any argument's.
    pub own_local_memory: usize,
}

impl Limits {
    /// Asks the driver for the limits of a live kernel that has no arguments yet.
    fn query(kernel: Raw, device: &Rc<Device>) -> Self {
        let getter: info::Getter = info_getter!(clGetKernelWorkGroupInfo(kernel, device.raw));
        let number = |id| info::number(getter, id).ok().map(|number| number as usize);
        let required = info::numbers(getter, CL_KERNEL_COMPILE_WORK_GROUP_SIZE).unwrap_or_default();
        Self {
            device: device.clone(),
            work_group_size: number(CL_KERNEL_WORK_GROUP_SIZE).unwrap_or(device.max_work_group_size),
            required_size: Triple::try_from(required).ok().filter(|sizes| !sizes.contains(&0)),
            own_local_memory: number(CL_KERNEL_LOCAL_MEM_SIZE).unwrap_or(0),
        }
    }
}

/// Everything that a launch uses. A driver keeps only pointers, so the kernel keeps the objects alive.
#[derive(Clone, Default)]
pub(in crate::cl) struct Bindings {
    /// The argument of each parameter, or `None` if it is not set.
    pub arguments: Vec<Option<Argument>>,
    /// The shared virtual memory that the kernel reaches through pointers stored in memory.
    pub indirect: Vec<Rc<Allocation>>,
}

impl Kernel {
    /// Implements `clCreateKernel`, and reads the kernel's parameters and limits.
    pub fn new(program: &Rc<Program>, name: &[u8]) -> Result<Rc<Self>> {
        const CALL: &str = "clCreateKernel";
        check_executable(CALL, program)?;
        let text = CString::new(name).map_err(|_| Error::value("name", "must not contain any null bytes"))?;
        // SAFETY: a built program and a C string.
        let created = unsafe { create!(clCreateKernel(program.raw(), text.as_ptr())) };
        let raw = created.map_err(|error| explain_missing_kernel(error, program, name))?;
        // SAFETY: the new reference is ours.
        let owned = unsafe { Owned::new(Kind::Kernel, raw) };
        let name = text.to_string_lossy().into_owned();
        let count = info::number(info_getter!(clGetKernelInfo(raw)), CL_KERNEL_NUM_ARGS)? as u32;
        let stored = program.state.borrow().signatures.get(&name).cloned();
        let parameters = match stored {
            Some(stored) if stored.len() == count as usize => stored,
            _ => (0..count).map(|index| Parameter::query(raw, index).unwrap_or_else(Parameter::unknown)).collect(),
        };
        let limits = program.state.borrow().devices.iter().map(|device| Limits::query(raw, device)).collect();
        Ok(Rc::new(Self {
            owned,
            name,
            label: RefCell::default(),
            parameters,
            bindings: RefCell::new(Bindings { arguments: vec![None; count as usize], indirect: Vec::new() }),
            limits,
            last_range: Cell::default(),
            suitable_elements: RefCell::new(vec![None; count as usize]),
            _kernel_counter: program.kernel_counter.clone(),
            program: program.clone(),
            _live: LiveHandle::new(),
        }))
    }

    /// Implements `clCreateKernelsInProgram`.
    pub fn all(program: &Rc<Program>) -> Result<Vec<Rc<Self>>> {
        check_executable("clCreateKernelsInProgram", program)?;
        program.kernel_names().iter().map(|name| Self::new(program, name.as_bytes())).collect()
    }

    /// Creates a new kernel with the same arguments. It sets them anew, which also works on drivers without
    /// `clCloneKernel`.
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

    /// Returns the parameter at `index`, or an error for a script.
    #[inline]
    pub fn parameter(&self, index: usize) -> Result<&Parameter> {
        if let Some(parameter) = self.parameters.get(index) {
            return Ok(parameter);
        }
        let message = match self.parameters.len() {
            0 => format!("must name a parameter, but {}() has none", self.name),
            count => format!("must be between 0 and {} for {}(), {index} given", count - 1, self.name),
        };
        Err(Error::value("index", message))
    }

    /// Describes a parameter for an error message, as in `parameter 1 (global float *x) of saxpy()`.
    pub fn describe(&self, index: usize) -> String {
        let parameter = &self.parameters[index];
        if parameter.type_name.is_empty() {
            format!("parameter {index} of {}()", self.name)
        } else {
            format!("parameter {index} ({parameter}) of {}()", self.name)
        }
    }

    /// Checks an argument and sets it. `role` is the parameter's own, or comes from its `role_stated` or `role_with`.
    #[inline]
    pub fn set(&self, index: usize, role: &ParameterKind, argument: Argument) -> Result<()> {
        if let Err(error) = self.check(role, &argument) {
            return Err(
                error.map_failure(|failure| failure.detail = format!("{}: {}", self.describe(index), failure.detail))
            );
        }
        let current = &mut self.bindings.borrow_mut().arguments[index];
        if current.as_ref().is_some_and(|current| current.is_same_as(&argument)) {
            return Ok(());
        }
        if let Err(error) = self.send(index, &argument) {
            return Err(error.map_failure(|failure| failure.detail = self.describe(index)));
        }
        *current = Some(argument);
        Ok(())
    }

    /// Fails unless the argument suits the role, and belongs to the kernel's context.
    #[inline]
    fn check(&self, role: &ParameterKind, argument: &Argument) -> Result<()> {
        let fits = match (role, argument) {
            (ParameterKind::Value(ty), Argument::Bytes(bytes)) => ty.size() == bytes.len(),
            (ParameterKind::Pointer(_), Argument::Null) => true,
            (ParameterKind::Pointer(pointee), Argument::Shared(SharedPointer(_, offset))) => {
                let alignment = pointee.as_ref().map_or(1, Type::alignment);
                if !offset.is_multiple_of(alignment) {
                    let message = format!("must have an offset that is a multiple of {alignment}, {offset} given");
                    return Err(Error::value("value", message));
                }
                true
            }
            (ParameterKind::Sampler, Argument::Sampler(_)) => true,
            (ParameterKind::Queue, Argument::Queue(queue)) => queue.is_on_device(),
            (ParameterKind::Local, Argument::Local(size)) => {
                let most = self.limits.iter().map(|limits| limits.device.usable_local_memory()).max().unwrap_or(0);
                if !(1..=most).contains(size) {
                    return Err(Error::value("value", format!("must be between 1 and {most} bytes, {size} given")));
                }
                true
            }
            (_, Argument::Memory(mem)) => match &mem.shape {
                MemKind::Buffer => matches!(role, ParameterKind::Pointer(_)),
                MemKind::Image(image) => *role == ParameterKind::Image(image.kind),
                MemKind::Pipe => *role == ParameterKind::Pipe,
            },
            _ => false,
        };
        if !fits {
            return Err(role.refuse(&argument.description()).into());
        }
        let owner = match argument {
            Argument::Memory(mem) => &mem.context,
            Argument::Shared(SharedPointer(allocation, _)) => &allocation.context,
            Argument::Sampler(sampler) => &sampler.context,
            Argument::Queue(queue) => &queue.context,
            Argument::Bytes(_) | Argument::Local(_) | Argument::Null => return Ok(()),
        };
        self.program.context.check_owns("clSetKernelArg", owner, "argument")
    }

    /// Returns the most work-items that a group of this kernel can be expected to run with.
    pub fn largest_group(&self) -> usize {
        let Limits { device, work_group_size, .. } = &self.limits[0];
        if device.quirks.understates_work_group_size { device.max_work_group_size } else { *work_group_size }
    }

    /// Unsets each argument that is a memory object and `is_chosen`, so that the kernel no longer keeps it alive.
    pub fn release_memory(&self, is_chosen: impl Fn(&Rc<Mem>) -> bool) {
        for binding in &mut self.bindings.borrow_mut().arguments {
            if let Some(Argument::Memory(mem)) = binding
                && is_chosen(mem)
            {
                *binding = None;
            }
        }
    }

    /// Passes one checked argument to the driver.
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

    /// Passes all of `bindings` to the driver, without storing them in the kernel.
    pub(in crate::cl) fn send_all(&self, bindings: &Bindings) -> Result<()> {
        for (index, argument) in bindings.arguments.iter().enumerate() {
            if let Some(argument) = argument {
                self.send(index, argument)?;
            }
        }
        self.send_indirect(&bindings.indirect)
    }

    /// Tells the driver of the shared virtual memory that the kernel reaches indirectly.
    fn send_indirect(&self, memories: &[Rc<Allocation>]) -> Result<()> {
        if memories.is_empty() {
            return Ok(());
        }
        let pointers: Vec<_> = memories.iter().map(|memory| memory.at(0)).collect();
        let size = size_of_val(&pointers[..]);
        // SAFETY: live allocations of this context.
        unsafe { call!(clSetKernelExecInfo(self.raw(), CL_KERNEL_EXEC_INFO_SVM_PTRS, size, pointers.as_ptr().cast())) }
    }

    /// Sets `CL_KERNEL_EXEC_INFO_SVM_PTRS`: the shared memory that the kernel reaches through pointers stored in
    /// memory.
    pub fn set_indirect(&self, svms: &[Rc<Svm>]) -> Result<()> {
        const CALL: &str = "clSetKernelExecInfo";
        let context = &self.program.context;
        context.require(CALL, Feature::SharedMemory)?;
        if svms.is_empty() {
            return Err(Error::value("value", "must not be empty"));
        }
        for svm in svms {
            context.check_owns(CALL, &svm.allocation.context, "shared memory")?;
        }
        let memories: Vec<_> = svms.iter().map(|svm| svm.allocation.clone()).collect();
        self.send_indirect(&memories)?;
        self.bindings.borrow_mut().indirect = memories;
        Ok(())
    }

    /// Sets `CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM`.
    pub fn set_uses_system_memory(&self, uses: bool) -> Result<()> {
        let feature = if uses { Feature::SystemSharedMemory } else { Feature::SharedMemory };
        self.program.context.require("clSetKernelExecInfo", feature)?;
        let flag = cl_bool::from(uses);
        let value = (&raw const flag).cast();
        let size = size_of_val(&flag);
        // SAFETY: the value is one `cl_bool`.
        unsafe { call!(clSetKernelExecInfo(self.raw(), CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM, size, value)) }
    }

    /// Returns the limits on `device`, or on the first device for `None`. Fails if the program was not built for it.
    #[inline]
    pub(in crate::cl) fn limits_on(&self, call: &'static str, device: Option<&Rc<Device>>) -> Result<&Limits> {
        for limits in &self.limits {
            if device.is_none_or(|device| limits.device == *device) {
                return Ok(limits);
            }
        }
        let detail = format!("{}() was not built for that device", self.name);
        Err(Error::failed(call, CL_INVALID_PROGRAM_EXECUTABLE, detail))
    }
}

/// Adds the names of the program's kernels to an error of `clCreateKernel`, if it means that there is no such kernel.
fn explain_missing_kernel(error: Error, program: &Program, name: &[u8]) -> Error {
    // rusticl takes a program with no kernel for an unbuilt one.
    if !matches!(error.code(), CL_INVALID_KERNEL_NAME | CL_INVALID_PROGRAM_EXECUTABLE) {
        return error;
    }
    let names = program.kernel_names();
    let names = if names.is_empty() { "none".to_owned() } else { names.join(", ") };
    error.map_failure(|failure| {
        failure.code = CL_INVALID_KERNEL_NAME;
        failure.detail = format!("no kernel is named {}; the program has {names}", excerpt(name));
    })
}

/// Fails unless kernels can be created from the program.
fn check_executable(call: &'static str, program: &Program) -> Result<()> {
    if program.is_executable() {
        return Ok(());
    }
    Err(Error::failed(call, CL_INVALID_PROGRAM_EXECUTABLE, "the program has not been built or linked"))
}

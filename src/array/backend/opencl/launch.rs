//! Launching a described kernel with named arguments. It is built at its first launch, and cached from then on.

use super::description::KernelDescription;
use super::fallback::lower_capabilities;
use super::target::forced_group_limit;
use crate::array::backend::Key;
use crate::array::ir::{Array, dtype};
use crate::cl::sys::{CL_INVALID_KERNEL_ARGS, CL_INVALID_WORK_GROUP_SIZE};
use crate::cl::{Argument, Error, Kernel, NdRange, ParameterKind, Profile, Result};
use crate::runtime::{Access, Session, Storage};
use crate::types::{Scalar, Type};
use smallvec::SmallVec;
use std::fmt::{self, Display};

/// A kernel and its arguments, which are added in the order of its parameters.
pub(super) struct KernelLaunch<'a, D> {
    description: &'a D,
    arguments: SmallVec<[(ParameterName, Value<'a>); 32]>,
}

/// The name of a parameter in a kernel's source. It is spelled out only when the kernel is built.
#[derive(Clone, Copy)]
pub(super) enum ParameterName {
    Plain(&'static str),
    /// A prefix and a number, such as `p3`.
    Numbered(&'static str, usize),
}

#[derive(Clone, Copy)]
enum Value<'a> {
    Buffer(&'a Storage),
    /// A number's type and its bits.
    Scalar(Scalar, u64),
    /// The lanes of a vector of `INDEX`.
    IndexVector(&'a [u64]),
}

impl<'a, D: KernelDescription> KernelLaunch<'a, D> {
    pub fn new(description: &'a D) -> Self {
        Self { description, arguments: SmallVec::new() }
    }

    pub fn buffer(&mut self, name: impl Into<ParameterName>, storage: &'a Storage) -> &mut Self {
        self.arguments.push((name.into(), Value::Buffer(storage)));
        self
    }

    /// Adds a number of any type. See `dtype::constant_bits`.
    pub fn scalar(&mut self, name: impl Into<ParameterName>, scalar: Scalar, bits: u64) -> &mut Self {
        self.arguments.push((name.into(), Value::Scalar(scalar, bits)));
        self
    }

    /// Adds a number of the kernel's type `INDEX`.
    pub fn index(&mut self, name: impl Into<ParameterName>, index: usize) -> &mut Self {
        self.scalar(name, self.description.index_type(), index as u64)
    }

    /// Adds a vector of `INDEX`.
    pub fn index_vector(&mut self, name: impl Into<ParameterName>, indexes: &'a [u64]) -> &mut Self {
        self.arguments.push((name.into(), Value::IndexVector(indexes)));
        self
    }

    /// Enqueues at least `items` work-items in the session of `subject`, whose type and shape a profile will show.
    pub fn run(&self, subject: &Array, items: usize) -> Result<()> {
        let description = self.description;
        let groups = items.div_ceil(description.group_size());
        let label = || format!("{}: {} {:?}", description.name(), dtype::name(subject.dtype), subject.shape);
        self.run_groups(&subject.session, &description.key(), groups, &label)
    }

    /// Enqueues `groups` work-groups. `key` is the description's, and `label` gives the launch's row in a profile.
    ///
    /// If the driver refuses the kernel, this lowers the device's capabilities and fails. See `Array::with_retry`.
    pub fn run_groups(&self, session: &Session, key: &Key, groups: usize, label: &dyn Fn() -> String) -> Result<()> {
        let outcome = self.build_and_enqueue(session, key, groups, label);
        if let Err(error) = &outcome {
            lower_capabilities(session, error, self.description);
        }
        outcome
    }

    fn build_and_enqueue(&self, session: &Session, key: &Key, groups: usize, label: &dyn Fn() -> String) -> Result<()> {
        // A lack of memory is the error to report, whatever else a huge launch would run into.
        for (_, value) in &self.arguments {
            if let Value::Buffer(storage) = value
                && !storage.is_on_device()
            {
                storage.on_device(session.opencl(), Access::Read)?;
            }
        }
        let name = self.description.name();
        let source = || self.description.source_for(session);
        let kernel = session.opencl().cached_kernel(key.bytes(), name, source, |kernel| self.check_names(kernel))?;

        let group_size = self.description.group_size();
        let limit = kernel.largest_group().min(forced_group_limit());
        if group_size > limit {
            let detail = format!("{name}() needs groups of {group_size} work-items, and can have {limit}");
            return Err(Error::failed("clEnqueueNDRangeKernel", CL_INVALID_WORK_GROUP_SIZE, detail));
        }
        if Profile::is_watching(&session.opencl().queue) {
            kernel.label.replace(Some(label()));
        }
        let range = NdRange::new(["array"; 3], &[groups * group_size], Some(&[group_size]), None)?;
        session.opencl().launch(&kernel, &range, || self.set_arguments(session, &kernel))
    }

    /// Fails unless the arguments have the names of the parameters of a kernel that has just been built.
    fn check_names(&self, kernel: &Kernel) -> Result<()> {
        let declared: Vec<&str> = kernel.parameters.iter().map(|parameter| parameter.name.as_str()).collect();
        let given: Vec<String> = self.arguments.iter().map(|(name, _)| name.to_string()).collect();
        if names_agree(&declared, &given) {
            return Ok(());
        }
        let detail = format!("internal error: {}() takes {declared:?}, but is launched with {given:?}", kernel.name);
        Err(Error::failed("clSetKernelArg", CL_INVALID_KERNEL_ARGS, detail))
    }

    fn set_arguments(&self, session: &Session, kernel: &Kernel) -> Result<()> {
        for (position, (_, value)) in self.arguments.iter().enumerate() {
            match *value {
                Value::Buffer(storage) => {
                    let access = if kernel.parameters[position].is_const() { Access::Read } else { Access::Write };
                    let mem = storage.on_device(session.opencl(), access)?;
                    kernel.set(position, &ParameterKind::Pointer(None), Argument::Memory(mem))?;
                }
                Value::Scalar(scalar, bits) => {
                    let bytes = SmallVec::from_slice(&bits.to_le_bytes()[..scalar.size()]);
                    kernel.set(position, &ParameterKind::Value(Type::scalar(scalar)), Argument::Bytes(bytes))?;
                }
                Value::IndexVector(indexes) => {
                    let index_type = self.description.index_type();
                    let vector_type = Type::Number(index_type, indexes.len() as u8);
                    let bytes = pack_indexes(indexes, index_type);
                    kernel.set(position, &ParameterKind::Value(vector_type), Argument::Bytes(bytes))?;
                }
            }
        }
        Ok(())
    }
}

/// Whether the arguments are as many as the parameters, and named as they are. A driver that reports no names leaves
/// them empty, and then only the count is compared.
fn names_agree(declared: &[&str], given: &[String]) -> bool {
    if declared.len() != given.len() {
        return false;
    }
    for (declared, given) in declared.iter().zip(given) {
        // PoCL renames built-in functions by macros, which also turn a parameter `length` into `_cl_length`.
        let declared = declared.trim_start_matches("_cl_");
        if !declared.is_empty() && declared != given {
            return false;
        }
    }
    true
}

/// Returns the bytes of a vector whose lanes have 32 or 64 bits.
fn pack_indexes(indexes: &[u64], index_type: Scalar) -> SmallVec<[u8; 16]> {
    if index_type.size() == 8 {
        return SmallVec::from_slice(bytemuck::cast_slice(indexes));
    }
    let narrow: SmallVec<[u32; 16]> = indexes.iter().map(|index| *index as u32).collect();
    SmallVec::from_slice(bytemuck::cast_slice(&narrow))
}

impl From<&'static str> for ParameterName {
    fn from(name: &'static str) -> Self {
        Self::Plain(name)
    }
}

impl Display for ParameterName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Plain(name) => f.write_str(name),
            Self::Numbered(prefix, number) => write!(f, "{prefix}{number}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn arguments_must_agree_with_what_the_driver_reports() {
        let given = ["out".to_owned(), "length".to_owned()];
        assert!(names_agree(&["out", "length"], &given));
        assert!(names_agree(&["out", "_cl_length"], &given));
        assert!(names_agree(&["", ""], &given));
        assert!(!names_agree(&["length", "out"], &given));
        assert!(!names_agree(&["out"], &given));
        assert!(!names_agree(&["", "", ""], &given));
    }
}

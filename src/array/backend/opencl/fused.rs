//! Launching a fused kernel, whose description is the scheduler's `Kernel`.

use super::description::KernelDescription;
use super::launch::{KernelLaunch, ParameterName};
use super::long_work::in_short_launches;
use crate::array::backend::Binding;
use crate::array::backend::Key;
use crate::array::backend::opencl::codegen;
use crate::array::schedule::{Argument, Hardware, Kernel, Launch, Parameter};
use crate::cl::Result;
use crate::runtime::Session;
use crate::types::Scalar;
use smallvec::SmallVec;

impl KernelDescription for Kernel {
    fn name(&self) -> &'static str {
        "fused"
    }

    fn source(&self) -> String {
        codegen::source(self)
    }

    fn group_size(&self) -> usize {
        self.group
    }

    fn index_type(&self) -> Scalar {
        Kernel::index_type(self)
    }

    fn needs_nvidia(&self) -> bool {
        let is_nvidia = matches!(self.target.hardware, Hardware::Hopper | Hardware::Nvidia { .. });
        is_nvidia && self.matmul.is_some()
    }
}

/// Returns the cache key of a launch's kernel. Hashing a whole kernel takes time, so a program keeps its keys.
pub fn fused_key(launch: &Launch) -> Key {
    launch.kernel.key()
}

/// Enqueues one launch of a program. `key` is its `fused_key`, `bind` tells what each slot stands for, and `label`
/// gives its row in a profile.
pub fn launch_fused(
    session: &Session,
    launch: &Launch,
    key: &Key,
    bind: impl Fn(usize) -> Binding,
    label: &dyn Fn() -> String,
) -> Result<()> {
    let kernel = &launch.kernel;
    // The indexes are passed first, packed into vectors. Each buffer and each constant is an argument by itself.
    let mut indexes = SmallVec::<[u64; 32]>::new();
    let mut bindings = SmallVec::<[(usize, Binding); 8]>::new();
    for (number, argument) in launch.arguments.iter().enumerate() {
        match *argument {
            Argument::Slot(slot) | Argument::Const(slot) => bindings.push((number, bind(slot))),
            Argument::Number(index) => indexes.push(index as u64),
            Argument::Offset(slot, extra) => {
                let offset = bind(slot).offset().wrapping_add(extra);
                indexes.push(offset as u64);
            }
        }
    }
    indexes.resize(indexes.len().next_multiple_of(Kernel::BUNDLE), 0);

    in_short_launches(session, launch.groups, launch.groups_at_once, |first_group, groups| {
        indexes[0] = first_group as u64;
        let mut kernel_launch = KernelLaunch::new(kernel);
        for (number, vector) in indexes.chunks(Kernel::BUNDLE).enumerate() {
            kernel_launch.index_vector(ParameterName::Numbered("n", number), vector);
        }
        for (number, binding) in &bindings {
            let name = ParameterName::Numbered("p", *number);
            match (binding, kernel.parameters[*number]) {
                (Binding::Memory { storage, .. }, _) => kernel_launch.buffer(name, storage),
                (Binding::Constant(bits), Parameter::Scalar(dtype)) => kernel_launch.scalar(name, dtype, *bits),
                (Binding::Constant(_), _) => unreachable!("a constant is passed as a scalar"),
            };
        }
        kernel_launch.run_groups(session, key, groups, label)
    })
}

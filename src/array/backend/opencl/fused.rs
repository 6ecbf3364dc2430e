//! Binding a fused kernel's arguments, and launching it.

use super::launch::{Arguments, Key, Recipe};
use super::long_work::in_short_launches;
use crate::array::backend::opencl::codegen;
use crate::array::ir::View;
use crate::array::schedule::{Argument, Hardware, Kernel, Launch, Parameter};
use crate::cl::Result;
use crate::runtime::{Session, Storage};
use smallvec::SmallVec;
use std::rc::Rc;

/// What a slot of a program stands for in one run.
pub enum Binding {
    Memory {
        storage: Rc<Storage>,
        offset: isize,
    },
    /// See `dtype::constant_bits`.
    Constant(u64),
}

impl Binding {
    pub fn of_view(view: &View) -> Self {
        Self::Memory { storage: view.storage.clone(), offset: view.layout.offset }
    }

    fn offset(&self) -> i64 {
        match self {
            Self::Memory { offset, .. } => *offset as i64,
            Self::Constant(_) => unreachable!("only memory has an offset"),
        }
    }
}

/// Launches a kernel that is cached under `key`. `label` gives its row in a profile.
pub fn launch_fused(
    session: &Session,
    launch: &Launch,
    key: &Key,
    bind: impl Fn(usize) -> Binding,
    label: &dyn Fn() -> String,
) -> Result<()> {
    let kernel = &launch.kernel;
    let mut indexes = SmallVec::<[u64; 32]>::new();
    let mut others = SmallVec::<[_; 8]>::new();
    for (argument, parameter) in launch.arguments.iter().zip(&kernel.parameters) {
        match *argument {
            Argument::Slot(slot) | Argument::Const(slot) => others.push((parameter, bind(slot))),
            Argument::Number(number) => indexes.push(number as u64),
            Argument::Offset(slot, more) => indexes.push(bind(slot).offset().wrapping_add(more) as u64),
        }
    }
    indexes.resize(indexes.len().next_multiple_of(Kernel::BUNDLE), 0);

    let is_nvidia = matches!(kernel.target.hardware, Hardware::Hopper | Hardware::Nvidia { .. });
    in_short_launches(session, launch.groups, launch.groups_at_once, |first_group, groups| {
        indexes[0] = first_group as u64;
        let mut arguments = Arguments::new(kernel.index_type());
        for bundle in indexes.chunks(Kernel::BUNDLE) {
            arguments.bundle(bundle);
        }
        for other in &others {
            match other {
                (Parameter::Scalar(dtype), Binding::Constant(bits)) => arguments.value(*dtype, *bits),
                (_, Binding::Memory { storage, .. }) => arguments.memory(storage),
                (_, Binding::Constant(_)) => unreachable!("a constant is passed as a scalar"),
            };
        }
        let recipe = Recipe {
            name: "fused",
            key: &key.0,
            source: &|| codegen::source(kernel),
            group: kernel.group,
            is_for_nvidia: is_nvidia && kernel.matmul.is_some(),
            label,
        };
        arguments.launch(session, recipe, groups)
    })
}

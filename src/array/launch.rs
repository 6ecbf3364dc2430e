//! Running our own kernels, each cached by what its source depends on.

use crate::cl::{Argument, Range, Result, Role};
use crate::runtime::{Session, Storage};
use crate::types::{Scalar, Type};
use once_cell::sync::OnceCell;
use smallvec::SmallVec;
use std::hash::{Hash, Hasher};

/// The work-group size of every GPU-shaped kernel.
pub(super) const GROUP: usize = 256;

/// The two shapes that kernels come in.
#[derive(Clone, Copy, PartialEq)]
pub enum Style {
    /// Many small work-items, with neighbours on neighbouring memory.
    Gpu,
    /// One work-item a group, each running over its own stretch of memory with wide vectors. No work-item loops
    /// more than some ten thousand times: llvmpipe cuts loops short at 65,535.
    Cpu,
}

static FORCED_STYLE: OnceCell<Style> = OnceCell::new();

pub fn force_style(style: Style) {
    FORCED_STYLE.get_or_init(|| style);
}

impl Style {
    pub(super) fn of(session: &Session) -> Self {
        let device = session.device();
        let suits = || !device.is_cpu() && device.local_memory >= 32 << 10 && session.largest_group() >= GROUP;
        FORCED_STYLE.get().copied().unwrap_or_else(|| if suits() { Self::Gpu } else { Self::Cpu })
    }

    pub(super) fn pick<T>(self, gpu: T, cpu: T) -> T {
        if self == Self::Gpu { gpu } else { cpu }
    }

    pub(super) fn vector_width(self) -> usize {
        self.pick(4, 16)
    }
}

#[derive(Clone, Copy)]
enum Passed<'a> {
    Memory(&'a Storage),
    Value(Scalar, u64),
}

pub(super) struct Arguments<'a> {
    passed: SmallVec<[Passed<'a>; 24]>,
    /// Whether `INDEX` is `long`.
    wide: bool,
}

impl<'a> Arguments<'a> {
    pub fn new(wide: bool) -> Self {
        Self { passed: SmallVec::new(), wide }
    }

    /// With an `INDEX` that can count `elements`, and a little past them.
    pub fn counting(elements: usize) -> Self {
        Self::new(needs_wide_index(elements))
    }

    pub fn memory(&mut self, storage: &'a Storage) -> &mut Self {
        self.passed.push(Passed::Memory(storage));
        self
    }

    pub fn value(&mut self, scalar: Scalar, bits: u64) -> &mut Self {
        self.passed.push(Passed::Value(scalar, bits));
        self
    }

    pub fn index(&mut self, index: usize) -> &mut Self {
        self.value(if self.wide { Scalar::Long } else { Scalar::Int }, index as u64)
    }

    pub fn indexes<const N: usize>(&mut self, indexes: [usize; N]) -> &mut Self {
        indexes.into_iter().fold(self, Self::index)
    }

    /// Runs the kernel `name` over at least `items` work-items. `structure` must decide all of `source`.
    pub fn run(
        &self,
        session: &Session,
        name: &str,
        structure: impl Hash,
        source: impl FnOnce() -> String,
        items: usize,
    ) -> Result<()> {
        let style = Style::of(session);
        let mut key = Key(SmallVec::new());
        (name, self.wide, structure).hash(&mut key);
        let kernel = session.own_kernel(&key.0, name, || self.preamble(style) + &source())?;
        let bind = |(index, passed): (usize, &Passed)| match *passed {
            Passed::Memory(storage) => kernel.set(index, &Role::Pointer(None), Argument::Memory(storage.mem.clone())),
            Passed::Value(scalar, bits) => {
                let bytes = SmallVec::from_slice(&bits.to_le_bytes()[..scalar.size()]);
                kernel.set(index, &Role::Value(Type::scalar(scalar)), Argument::Bytes(bytes))
            }
        };
        let group = style.pick(GROUP, 1);
        let range = Range::new(["array"; 3], &[items.next_multiple_of(group)], Some(&[group]), None)?;
        session.launch(&kernel, &range, || self.passed.iter().enumerate().try_for_each(bind))
    }

    /// `run`, for a kernel whose source is `files` after some `#define`s.
    pub fn run_template(
        &self,
        session: &Session,
        name: &str,
        files: &[&str],
        defines: &[(&str, &str)],
        items: usize,
    ) -> Result<()> {
        self.run(session, name, defines, || define(defines) + &files.concat(), items)
    }

    fn preamble(&self, style: Style) -> String {
        let (index, group) = (if self.wide { "long" } else { "int" }, style.pick(GROUP, 1).to_string());
        let kernel = "kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void";
        FP64.to_owned()
            + &define(&[("INDEX", index), ("GPU", style.pick("1", "0")), ("GROUP", &group), ("KERNEL", kernel)])
    }
}

pub(super) const FP64: &str = "#ifdef cl_khr_fp64\n#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n#endif\n";

pub(super) fn needs_wide_index(elements: usize) -> bool {
    elements > (1 << 31) - (1 << 26)
}

pub(super) fn define(defines: &[(&str, &str)]) -> String {
    defines.iter().map(|(name, value)| format!("#define {name} {value}\n")).collect()
}

/// Collects what `Hash` feeds it, whole: equal keys mean equal sources.
struct Key(SmallVec<[u8; 256]>);

impl Hasher for Key {
    fn write(&mut self, bytes: &[u8]) {
        self.0.extend_from_slice(bytes);
    }

    fn finish(&self) -> u64 {
        self.0.len() as u64
    }
}

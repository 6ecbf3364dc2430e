//! Running our own kernels, each cached by what its source depends on.

use super::fallback::{Demands, lower_capabilities};
use super::target::{forced_group, target_of};
use crate::array::backend::opencl::codegen::{PRELUDE, declarations, without_barriers};
use crate::array::ir::{Array, dtype};
use crate::array::schedule::{Target, needs_wide_index};
use crate::cl::{Argument, Error, Profile, Range, Result, Role, sys::CL_INVALID_WORK_GROUP_SIZE};
use crate::runtime::{Session, Storage};
use crate::types::{Scalar, Type};
use smallvec::SmallVec;
use std::hash::{Hash, Hasher};

/// The work-group size of the hand-written kernels' GPU shape.
pub(super) const GROUP: usize = 256;

impl Target {
    /// Whether the hand-written kernels take their GPU shape. On a smaller GPU they run as on a CPU.
    pub fn has_large_groups(&self) -> bool {
        self.group == GROUP && self.local_memory >= 32 << 10
    }

    /// What suits the shape that the hand-written kernels take.
    pub fn pick<T>(&self, gpu: T, cpu: T) -> T {
        if self.has_large_groups() { gpu } else { cpu }
    }
}

#[derive(Clone, Copy)]
enum Passed<'a> {
    Memory(&'a Storage),
    Value(Scalar, u64),
    Bundle(&'a [u64]),
}

pub(super) struct Arguments<'a> {
    passed: SmallVec<[Passed<'a>; 16]>,
    /// That of `INDEX`.
    index_type: Scalar,
    takes_any_group: bool,
    has_ptx: bool,
}

/// A kernel, and how to make it if it is not cached.
pub(super) struct Recipe<'a> {
    pub name: &'a str,
    /// Decides all of the source.
    pub key: &'a [u8],
    pub source: &'a dyn Fn() -> String,
    pub group: usize,
    pub is_for_nvidia: bool,
    /// Its row in a profile.
    pub label: &'a dyn Fn() -> String,
}

impl<'a> Arguments<'a> {
    pub fn new(index_type: Scalar) -> Self {
        Self { passed: SmallVec::new(), index_type, takes_any_group: false, has_ptx: false }
    }

    /// With a signed `INDEX` that can count `elements`, and a little past them.
    pub fn counting(elements: usize) -> Self {
        Self::new(if needs_wide_index(elements) { Scalar::Long } else { Scalar::Int })
    }

    pub fn memory(&mut self, storage: &'a Storage) -> &mut Self {
        self.passed.push(Passed::Memory(storage));
        self
    }

    pub fn value(&mut self, scalar: Scalar, bits: u64) -> &mut Self {
        self.passed.push(Passed::Value(scalar, bits));
        self
    }

    /// A vector of `INDEX`.
    pub fn bundle(&mut self, indexes: &'a [u64]) -> &mut Self {
        self.passed.push(Passed::Bundle(indexes));
        self
    }

    pub fn index(&mut self, index: usize) -> &mut Self {
        self.value(self.index_type, index as u64)
    }

    pub fn indexes<const N: usize>(&mut self, indexes: [usize; N]) -> &mut Self {
        indexes.into_iter().fold(self, Self::index)
    }

    /// For a hand-written kernel whose GPU shape suits a small GPU too.
    pub fn in_groups_of_any_size(&mut self) {
        self.takes_any_group = true;
    }

    /// For a hand-written kernel that only NVIDIA's driver can build.
    pub fn with_ptx(&mut self) {
        self.has_ptx = true;
    }

    /// A kernel that the driver refuses lowers what is assumed of the device, and fails. See `Array::with_retry`.
    pub(super) fn launch(&self, session: &Session, recipe: Recipe, groups: usize) -> Result<()> {
        let demands = Demands { is_for_nvidia: recipe.is_for_nvidia, group: recipe.group };
        self.build_and_launch(session, recipe, groups).inspect_err(|error| lower_capabilities(session, error, demands))
    }

    fn build_and_launch(&self, session: &Session, recipe: Recipe, groups: usize) -> Result<()> {
        let Recipe { name, key, source, group, label, .. } = recipe;
        let kernel = session.own_kernel(key, name, || {
            let (source, quirks) = (source(), session.device().quirks);
            let source = if quirks.repeats_lone_work_items && group == 1 { without_barriers(&source) } else { source };
            let declared =
                (quirks.parses_all_built_ins && session.capabilities().has_doubles).then(|| declarations(&source));
            (source, declared.flatten())
        })?;
        let most = kernel.largest_group().min(forced_group());
        if most < group {
            let detail = format!("{name}() needs groups of {group} work-items, and can have {most}");
            return Err(Error::failed("clEnqueueNDRangeKernel", CL_INVALID_WORK_GROUP_SIZE, detail));
        }
        if Profile::is_watching(&session.queue) {
            kernel.label.replace(Some(label()));
        }
        let bind = |(index, passed): (usize, &Passed)| match *passed {
            Passed::Memory(storage) => kernel.set(index, &Role::Pointer(None), Argument::Memory(storage.mem.clone())),
            Passed::Value(scalar, bits) => {
                let bytes = SmallVec::from_slice(&bits.to_le_bytes()[..scalar.size()]);
                kernel.set(index, &Role::Value(Type::scalar(scalar)), Argument::Bytes(bytes))
            }
            Passed::Bundle(indexes) => {
                let bytes = match self.index_type.size() {
                    8 => SmallVec::from_slice(bytemuck::cast_slice(indexes)),
                    _ => SmallVec::from_slice(bytemuck::cast_slice(
                        &indexes.iter().map(|index| *index as u32).collect::<SmallVec<[_; 16]>>(),
                    )),
                };
                kernel.set(
                    index,
                    &Role::Value(Type::Number(self.index_type, indexes.len() as u8)),
                    Argument::Bytes(bytes),
                )
            }
        };
        let range = Range::new(["array"; 3], &[groups * group], Some(&[group]), None)?;
        session.launch(&kernel, &range, || self.passed.iter().enumerate().try_for_each(bind))
    }

    /// Runs the hand-written kernel `name` for an array, over at least `items` work-items. Its source is `files` after
    /// the `defines`.
    pub fn run(
        &self,
        about: &Array,
        name: &str,
        files: &[&'static str],
        defines: &[(&str, &str)],
        items: usize,
    ) -> Result<()> {
        // The files are constants of this library, so their addresses tell them apart.
        let addresses: SmallVec<[_; 4]> = files.iter().map(|file| file.as_ptr()).collect();
        self.run_generated(about, name, addresses, &|| files.concat(), defines, items)
    }

    /// `inputs` is all that `text` is generated from, and goes into the key that the kernel is cached under.
    pub fn run_generated(
        &self,
        about: &Array,
        name: &str,
        inputs: impl Hash,
        text: &dyn Fn() -> String,
        defines: &[(&str, &str)],
        items: usize,
    ) -> Result<()> {
        let target = target_of(&about.session);
        let is_gpu = target.has_large_groups() || target.is_gpu && self.takes_any_group;
        let (group, index) = (if is_gpu { target.group } else { 1 }, self.index_type.name());
        let source = || {
            let kernel = "kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void";
            let common = [
                ("INDEX", index),
                ("GPU", if is_gpu { "1" } else { "0" }),
                ("GROUP", &group.to_string()),
                ("KERNEL", kernel),
            ];
            let lines = common.iter().chain(defines).map(|(name, value)| format!("#define {name} {value}\n"));
            PRELUDE.to_owned() + &lines.collect::<String>() + &text()
        };
        let label = || format!("{name}: {} {:?}", dtype::name(about.dtype), about.shape);
        let key = Key::of((name, inputs, index, is_gpu, group, defines));
        self.launch(
            &about.session,
            Recipe { name, key: &key.0, source: &source, group, is_for_nvidia: self.has_ptx, label: &label },
            items.div_ceil(group),
        )
    }
}

/// For a define.
pub(super) fn flag(is_set: bool) -> &'static str {
    if is_set { "1" } else { "0" }
}

/// Builds a function by itself, so that a mistake in it is found at once.
pub fn build_trial(session: &Session, function: &str) -> Result<()> {
    let source = format!("{PRELUDE}{function}kernel void trial(global int *out) {{ *out = 0; }}");
    session.own_kernel(source.as_bytes(), "trial", || (source.clone(), None)).map(drop)
}

/// Collects what `Hash` feeds it, whole: equal keys mean equal values.
pub struct Key(pub SmallVec<[u8; 256]>);

impl Key {
    pub fn of(value: impl Hash) -> Self {
        let mut key = Self(SmallVec::new());
        value.hash(&mut key);
        key
    }
}

impl Hasher for Key {
    fn write(&mut self, bytes: &[u8]) {
        self.0.extend_from_slice(bytes);
    }

    fn write_u8(&mut self, byte: u8) {
        self.0.push(byte);
    }

    /// Seven bits to a byte, since most numbers are small.
    fn write_usize(&mut self, mut number: usize) {
        while number >= 0x80 {
            self.0.push(number as u8 | 0x80);
            number >>= 7;
        }
        self.0.push(number as u8);
    }

    fn finish(&self) -> u64 {
        self.0.len() as u64
    }
}

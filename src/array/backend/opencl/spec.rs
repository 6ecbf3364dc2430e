//! The description of a hand-written kernel: its name, its work-group, its macros and the parts of its source.

use super::description::KernelDescription;
use crate::array::backend::opencl::codegen::PRELUDE;
use crate::array::schedule::{Target, needs_wide_index};
use crate::types::Scalar;
use smallvec::SmallVec;
use std::fmt::{self, Display};
use std::hash::{Hash, Hasher};

/// The work-group size of the hand-written kernels' GPU shape.
pub(super) const GROUP: usize = 256;

impl Target {
    /// Whether the hand-written kernels take their GPU shape. On a smaller GPU they run as on a CPU.
    pub fn has_large_groups(&self) -> bool {
        self.group == GROUP && self.local_memory >= 32 << 10
    }

    /// Returns whichever of two values suits the shape that the hand-written kernels take.
    pub fn gpu_or_cpu<T>(&self, gpu: T, cpu: T) -> T {
        if self.has_large_groups() { gpu } else { cpu }
    }
}

/// Which of its two shapes a kernel is built in. The source sees it as the macros `GPU` and `GROUP`.
#[derive(Clone, Copy, Hash)]
pub(super) enum WorkGroup {
    /// A group is one work-item.
    Cpu,
    Gpu {
        size: usize,
    },
}

impl WorkGroup {
    /// The shape for a kernel that needs groups of `GROUP` on a GPU, and runs on a smaller GPU as on a CPU.
    pub fn large(target: &Target) -> Self {
        target.gpu_or_cpu(Self::Gpu { size: GROUP }, Self::Cpu)
    }

    /// The usual shape, for a kernel that relies neither on groups of `GROUP` nor on 32 KB of local memory.
    pub fn any_size(target: &Target) -> Self {
        if target.is_gpu { Self::Gpu { size: target.group } } else { Self::Cpu }
    }
}

/// All that the source of a hand-written kernel is made from. Filling it in allocates nothing and formats nothing.
#[derive(Hash)]
pub(super) struct KernelSpec<'a> {
    name: &'static str,
    group: WorkGroup,
    index_type: Scalar,
    needs_ptx: bool,
    defines: SmallVec<[(&'static str, Define<'a>); 16]>,
    /// They follow the defines, in this order.
    parts: SmallVec<[Part<'a>; 4]>,
}

/// The value of a macro.
#[derive(Hash)]
enum Define<'a> {
    Flag(bool),
    Number(usize),
    /// A scalar type if there is one lane, and otherwise a vector type.
    Type {
        scalar: Scalar,
        lanes: usize,
    },
    Text(&'static str),
    Generated(&'a dyn Generated),
}

#[derive(Hash)]
enum Part<'a> {
    File(File),
    Generated(&'a dyn Generated),
}

impl<'a> KernelSpec<'a> {
    /// Starts a description. `INDEX` will be a signed type that can count `reach` elements, and a little past them.
    /// Pass the size of the largest array that the kernel indexes.
    pub fn new(name: &'static str, group: WorkGroup, reach: usize) -> Self {
        let index_type = if needs_wide_index(reach) { Scalar::Long } else { Scalar::Int };
        Self { name, group, index_type, needs_ptx: false, defines: SmallVec::new(), parts: SmallVec::new() }
    }

    /// Appends the text of a .cl file to the source.
    pub fn add_file(&mut self, text: &'static str) {
        self.parts.push(Part::File(File(text)));
    }

    /// Appends generated code to the source.
    pub fn add_generated(&mut self, code: &'a dyn Generated) {
        self.parts.push(Part::Generated(code));
    }

    /// Marks a kernel that only NVIDIA's driver can build.
    pub fn require_ptx(&mut self) {
        self.needs_ptx = true;
    }

    /// Defines a macro as 1 or 0.
    pub fn define_flag(&mut self, name: &'static str, is_set: bool) {
        self.defines.push((name, Define::Flag(is_set)));
    }

    pub fn define_number(&mut self, name: &'static str, number: usize) {
        self.defines.push((name, Define::Number(number)));
    }

    pub fn define_type(&mut self, name: &'static str, scalar: Scalar) {
        self.define_vector(name, scalar, 1);
    }

    /// Defines a macro as a vector type, or as the scalar type if there is one lane.
    pub fn define_vector(&mut self, name: &'static str, scalar: Scalar, lanes: usize) {
        self.defines.push((name, Define::Type { scalar, lanes }));
    }

    pub fn define_text(&mut self, name: &'static str, text: &'static str) {
        self.defines.push((name, Define::Text(text)));
    }

    pub fn define_generated(&mut self, name: &'static str, code: &'a dyn Generated) {
        self.defines.push((name, Define::Generated(code)));
    }
}

impl KernelDescription for KernelSpec<'_> {
    fn name(&self) -> &'static str {
        self.name
    }

    fn source(&self) -> String {
        let common = [
            ("INDEX", Define::Type { scalar: self.index_type, lanes: 1 }),
            ("GPU", Define::Flag(matches!(self.group, WorkGroup::Gpu { .. }))),
            ("GROUP", Define::Number(self.group_size())),
            ("KERNEL", Define::Text("kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void")),
        ];
        let mut source = PRELUDE.to_owned();
        for (name, value) in common.iter().chain(&self.defines) {
            source += &format!("#define {name} {value}\n");
        }
        for part in &self.parts {
            match part {
                Part::File(File(text)) => source += text,
                Part::Generated(code) => source += &code.generate(),
            }
        }
        source
    }

    fn group_size(&self) -> usize {
        match self.group {
            WorkGroup::Cpu => 1,
            WorkGroup::Gpu { size } => size,
        }
    }

    fn index_type(&self) -> Scalar {
        self.index_type
    }

    fn needs_nvidia(&self) -> bool {
        self.needs_ptx
    }
}

impl Display for Define<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Flag(is_set) => write!(f, "{}", u8::from(*is_set)),
            Self::Number(number) => write!(f, "{number}"),
            Self::Type { scalar, lanes: 1 } => f.write_str(scalar.name()),
            Self::Type { scalar, lanes } => write!(f, "{}{lanes}", scalar.name()),
            Self::Text(text) => f.write_str(text),
            Self::Generated(code) => f.write_str(&code.generate()),
        }
    }
}

/// A text that is a constant of this library. Its address and length identify it, so that a launch need not read it.
struct File(&'static str);

impl Hash for File {
    fn hash<H: Hasher>(&self, state: &mut H) {
        std::ptr::hash(self.0, state);
    }
}

/// OpenCL C that is written from a value, and only when its kernel is built. Derive `Hash` for the value, which puts
/// all of its fields into the kernel's key.
pub(super) trait Generated: DynHash {
    fn generate(&self) -> String;
}

/// `Hash` in a form that a trait object can have.
pub(super) trait DynHash {
    fn dyn_hash(&self, state: &mut dyn Hasher);
}

impl<T: Hash> DynHash for T {
    fn dyn_hash(&self, mut state: &mut dyn Hasher) {
        // Two types with equal fields may write different code.
        File(std::any::type_name::<T>()).hash(&mut state);
        self.hash(&mut state);
    }
}

impl Hash for dyn Generated + '_ {
    fn hash<H: Hasher>(&self, state: &mut H) {
        DynHash::dyn_hash(self, state);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(Hash)]
    struct Repeated(usize);

    impl Generated for Repeated {
        fn generate(&self) -> String {
            "x".repeat(self.0)
        }
    }

    #[test]
    fn keys_are_equal_exactly_where_sources_are() {
        let mut described = Vec::new();
        for (reach, lanes, count) in [(1, 1, 1), (2, 1, 1), (1 << 31, 1, 1), (1, 4, 1), (1, 1, 2)] {
            let code = Repeated(count);
            let mut spec = KernelSpec::new("k", WorkGroup::Cpu, reach);
            spec.define_vector("T", Scalar::Float, lanes);
            spec.add_generated(&code);
            described.push((spec.key(), spec.source()));
        }
        for (key, source) in &described {
            for (other_key, other_source) in &described {
                assert_eq!(key.bytes() == other_key.bytes(), source == other_source);
            }
        }
    }
}

//! What every kernel of ours has, be it fused or hand-written: one value that gives both its source and its cache key.

use crate::array::backend::Key;
use crate::array::backend::opencl::codegen::{declarations, without_barriers};
use crate::runtime::{KernelSource, Session};
use crate::types::Scalar;
use std::hash::Hash;

/// A value that describes a kernel completely. Its `Hash` is the cache key, and `source` sees nothing but the value,
/// so two different sources cannot share a key.
pub(super) trait KernelDescription: Hash {
    /// The name of the kernel function in the source.
    fn name(&self) -> &'static str;

    /// The kernel's OpenCL C.
    fn source(&self) -> String;

    /// The number of work-items in a work-group.
    fn group_size(&self) -> usize;

    /// The type that `INDEX` stands for in the source.
    fn index_type(&self) -> Scalar;

    /// Whether it has inline PTX, or a tile that was tuned for NVIDIA's GPUs.
    fn needs_nvidia(&self) -> bool;

    /// The key that the built kernel is cached under. The name keeps different kinds of description apart.
    fn key(&self) -> Key {
        Key::of((self.name(), self))
    }

    /// The source with the workarounds that the session's driver needs.
    fn source_for(&self, session: &Session) -> KernelSource {
        let quirks = session.opencl().device().quirks;
        let mut text = self.source();
        if quirks.repeats_lone_work_items && self.group_size() == 1 {
            text = without_barriers(&text);
        }
        let skips_header = quirks.parses_all_built_ins && session.opencl().capabilities().has_doubles;
        let declarations = if skips_header { declarations(&text) } else { None };
        KernelSource { text, declarations }
    }
}

//! The limits on the process's memory: those of `ulimit -d` and `ulimit -v`, of a container, and of the machine.

use super::pages::{page_size, physical_memory};
use std::sync::LazyLock;

/// A resource limit on memory, and how much of it is in use. Both are in bytes.
pub struct MemoryLimit {
    pub name: &'static str,
    pub limit: usize,
    pub used: usize,
}

impl MemoryLimit {
    /// Returns the bytes that are left.
    fn room(&self) -> usize {
        self.limit.saturating_sub(self.used)
    }
}

/// Returns the limit with the least room left, if any is set. Without Linux's `/proc` none is known.
pub fn tightest_memory_limit() -> Option<MemoryLimit> {
    // Each resource comes with the column of /proc/self/statm that counts against it.
    let resources = [("RLIMIT_DATA", libc::RLIMIT_DATA, 5), ("RLIMIT_AS", libc::RLIMIT_AS, 0)];
    let mut limits = Vec::new();
    for (name, resource, column) in resources {
        let mut rlimit = libc::rlimit { rlim_cur: libc::RLIM_INFINITY, rlim_max: libc::RLIM_INFINITY };
        // SAFETY: the call only fills in the struct.
        unsafe { libc::getrlimit(resource, &mut rlimit) };
        if rlimit.rlim_cur != libc::RLIM_INFINITY
            && let Some(used) = bytes_in_use(column)
        {
            limits.push(MemoryLimit { name, limit: rlimit.rlim_cur as usize, used });
        }
    }
    limits.into_iter().min_by_key(MemoryLimit::room)
}

/// Returns one column of `/proc/self/statm`, converted from pages to bytes.
fn bytes_in_use(column: usize) -> Option<usize> {
    let statm = std::fs::read_to_string("/proc/self/statm").ok()?;
    let pages: usize = statm.split(' ').nth(column)?.parse().ok()?;
    Some(pages * page_size())
}

/// Returns the most bytes that the process could still allocate.
pub fn memory_room() -> usize {
    let room = tightest_memory_limit().map_or(usize::MAX, |limit| limit.room());
    room.min(memory_size())
}

/// Returns the bytes of the machine's memory, or of its container's if those are fewer. The system kills a process that
/// uses more, and no allocation fails first.
pub fn memory_size() -> usize {
    static SIZE: LazyLock<usize> = LazyLock::new(|| {
        let files = ["/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"];
        let read_number = |path| std::fs::read_to_string(path).ok()?.trim().parse().ok();
        files.into_iter().filter_map(read_number).fold(physical_memory(), usize::min)
    });
    *SIZE
}

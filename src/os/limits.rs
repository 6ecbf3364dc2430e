//! The limits that `ulimit -d` and `ulimit -v` set on the process's memory.

use super::pages::{page_size, physical_memory};

/// One of them, in bytes.
pub struct MemoryLimit {
    pub name: &'static str,
    pub limit: usize,
    pub used: usize,
}

/// The one with the least room left, if any is set. Without Linux's `/proc` none is known.
pub fn tightest_memory_limit() -> Option<MemoryLimit> {
    // Each with the column of /proc/self/statm that counts against it.
    let kinds = [("RLIMIT_DATA", libc::RLIMIT_DATA, 5), ("RLIMIT_AS", libc::RLIMIT_AS, 0)];
    let set = kinds.into_iter().filter_map(|(name, resource, column)| {
        let mut limits = libc::rlimit { rlim_cur: libc::RLIM_INFINITY, rlim_max: libc::RLIM_INFINITY };
        // SAFETY: the call only fills in the struct.
        unsafe { libc::getrlimit(resource, &mut limits) };
        let limit = Some(limits.rlim_cur).filter(|limit| *limit != libc::RLIM_INFINITY)? as usize;
        let counts = std::fs::read_to_string("/proc/self/statm").ok()?;
        let pages: usize = counts.split(' ').nth(column)?.parse().ok()?;
        Some(MemoryLimit { name, limit, used: pages * page_size() })
    });
    set.min_by_key(|each| each.limit.saturating_sub(each.used))
}

/// The most bytes that the process could still allocate.
pub fn memory_room() -> usize {
    let room = tightest_memory_limit().map_or(usize::MAX, |tightest| tightest.limit.saturating_sub(tightest.used));
    room.min(physical_memory())
}

//! All that is particular to an operating system: signals, forks, threads' stacks, pages, descriptors and private
//! folders. It knows no driver and no PHP.

mod clock;
mod descriptor;
mod draft;
mod environment;
mod folders;
mod fork;
mod libraries;
mod limits;
mod mapping;
mod pages;
mod signals;
mod stack;
#[cfg(any(feature = "onnx", feature = "tokenizer"))]
mod stamp;
mod strings;

pub use clock::format_local_time;
pub use descriptor::Descriptor;
pub use draft::Draft;
pub use environment::{random_seed, set_variable};
pub use folders::{
    MAX_PATH_LENGTH, cache_home, make_private_folder, may_create_in, may_fill, private_temporary_folder,
};
pub use fork::{is_forked, notice_forks, skip_exit_handlers_after_fork};
pub use libraries::library_that_defines;
pub use limits::{MemoryLimit, memory_room, memory_size, tightest_memory_limit};
pub use mapping::{FilePages, MappedFile};
pub use pages::{Pages, page_size, prefer_huge_pages};
pub use signals::{may_lose_children, with_signals_blocked, with_signals_protected};
pub use stack::on_large_stack;
#[cfg(any(feature = "onnx", feature = "tokenizer"))]
pub use stamp::FileStamp;
pub use strings::{bytes_of, path_from_bytes};

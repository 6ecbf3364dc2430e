//! Everything that touches the Zend engine unsafely. The rest of `php` is safe code on top of this.

#[macro_use]
mod function;

mod argument;
mod array;
mod callbacks;
mod class;
mod conversions;
mod engine;
mod enumeration;
mod failure;
pub mod ffi;
mod files;
pub mod gd;
mod iteration;
pub mod module;
mod object;
mod operators;
mod resource;
pub mod stream;
mod string;
mod unpack;
mod value;

pub use argument::{Arg, FromArg, Out, Real, unsigned};
pub use array::{Array, ArrayValue, Key, KeyOrder, OwnedKey};
pub use callbacks::{Callback, Watched};
pub use class::{ClassSlot, Interface, Startup};
pub use conversions::{Conversions, Purpose};
pub use engine::{check_headroom, has_timed_out};
pub use enumeration::{Case, Enum};
pub use failure::{Failure, OnFailure, Result, last_error};
pub use files::LocalFiles;
pub use function::{Call, Callable, Param, PhpType, invoke, result_is_used};
pub use iteration::{Iterable, Iteration};
pub use object::{Blank, Class, Handlers, Instance, New, Same, This};
pub use operators::{Operator, Operators};
pub use resource::Resource;
pub use string::{Str, UnfilledStr};
pub use unpack::{check_list_fits, unpack, unpack_for_json};
pub use value::{IntoValue, Val, Value};

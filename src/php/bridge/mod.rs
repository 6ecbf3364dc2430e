//! The bridge to the Zend engine. It holds all unsafe code that touches PHP, and the rest of `php` is built on it.

#[macro_use]
mod function;

mod argument;
mod array;
mod array_builder;
mod call;
mod callbacks;
mod class;
mod conversions;
mod engine;
mod enumeration;
mod failure;
pub mod ffi;
mod files;
mod gc;
pub mod gd;
mod iteration;
mod lazy;
pub mod module;
mod object;
mod operators;
mod php_type;
mod resource;
pub mod stream;
mod string;
mod unpack;
mod value;

pub use argument::{Arg, FromArg, IntOrFloat, OutParam, unsigned};
pub use array::{Array, Key, KeyOrder, OwnedKey};
pub use array_builder::ArrayValue;
pub use call::{CallFrame, Variadic, invoke, result_is_used};
pub use callbacks::{Callback, CallbackTarget};
pub use class::{ClassSlot, Interface, Startup};
pub use conversions::{Conversions, PropertyPurpose};
pub use engine::{check_memory_limit, exit_status, has_timed_out};
pub use enumeration::{Enum, EnumCase};
pub use failure::{Failure, OnFailure, Result, last_error};
pub use files::LocalFiles;
pub use function::{FunctionDef, Param};
pub use iteration::{Iterable, Iteration};
pub use lazy::LazyProperty;
pub use object::{Class, Handlers, Instance, Object, SameObject, This, Uninitialized};
pub use operators::{Operator, Operators};
pub use php_type::PhpType;
pub use resource::Resource;
pub use string::{UninitString, ZendString};
pub use unpack::{check_list_fits, unpack, unpack_for_json};
pub use value::{IntoValue, Value, ValueRef, call_function};

//! PHP objects that carry a Rust value, which is called their payload.

use super::engine::*;
use super::value::{RawZval, pointer_zval, type_info};
use super::{Arg, ClassSlot, Failure, FromArg, IntoValue, PhpType, Result, Value, ValueRef, callbacks};
use crate::types::Input;
use std::any::Any;
use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::marker::PhantomData;
use std::mem::offset_of;
use std::ptr::null_mut;
use std::rc::Rc;

/// A Rust type that is the payload of a PHP class's objects.
pub trait Class: Sized + 'static {
    /// The class's name, with its namespace.
    const NAME: &'static str;
    /// What a script should use in place of `new`, for the error message. It is empty for a class with a constructor.
    const FACTORY: &'static str;
    /// Whether each Rust value has at most one object, so that `===` compares the values.
    const ONE_OBJECT_PER_VALUE: bool = false;

    /// Returns the static that holds the class's entry.
    fn slot() -> &'static ClassSlot;

    /// Returns the values of the declared properties, in the order of their declaration.
    fn properties(&self) -> Result<Vec<Value>> {
        Ok(Vec::new())
    }

    /// Implements PHP's `==`.
    fn equals(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }

    /// Lets a class install further object handlers.
    fn customize(_handlers: &mut Handlers) {}
}

/// The object handlers of a class, while the class is being registered.
pub struct Handlers(pub(super) zend_object_handlers);

/// The layout of our objects: our own fields, and then the engine's, as in any extension's custom object.
#[repr(C)]
struct CustomObject {
    header: Header,
    std: zend_object,
}

/// Our own fields of an object.
pub(super) struct Header {
    /// The Rust value. It is `None` before the constructor has run, and after the object is released.
    payload: RefCell<Option<Rc<dyn Any>>>,
    /// Whether callbacks were registered through this object. See `gc.rs`.
    pub owns_callbacks: Cell<bool>,
}

thread_local! {
    /// The object of each payload whose class has `ONE_OBJECT_PER_VALUE`, by the payload's address.
    static OBJECTS: RefCell<BTreeMap<usize, *mut zend_object>> = const { RefCell::new(BTreeMap::new()) };
}

/// Returns our own fields of an object.
///
/// # Safety
/// The object is alive for `'a`, and of one of our classes.
#[inline]
pub(super) unsafe fn header<'a>(object: *mut zend_object) -> &'a Header {
    // SAFETY: `create` put the header before the engine's part.
    unsafe { &*object.byte_sub(offset_of!(CustomObject, std)).cast() }
}

impl Header {
    /// Drops the payload and gives up the callbacks. `object` is the object that this is the header of.
    pub fn release(&self, object: *mut zend_object) {
        if self.owns_callbacks.take() {
            callbacks::disown(object);
        }
        if let Some(payload) = self.payload.take() {
            let address = Rc::as_ptr(&payload).addr();
            OBJECTS.with_borrow_mut(|objects| {
                if objects.get(&address) == Some(&object) {
                    objects.remove(&address);
                }
            });
        }
    }
}

/// The `create_object` handler, which makes an object with no payload.
pub(super) unsafe extern "C" fn create<T: Class>(class: *mut zend_class_entry) -> *mut zend_object {
    // SAFETY: these are the usual steps to make a custom object, in memory that has room for all of it.
    unsafe {
        let start = ext_php_rs_zend_object_alloc(size_of::<CustomObject>(), class);
        let header = Header { payload: RefCell::new(None), owns_callbacks: Cell::new(false) };
        start.cast::<Header>().write(header);
        let object = start.byte_add(offset_of!(CustomObject, std)).cast();
        zend_object_std_init(object, class);
        object_properties_init(object, class);
        (*object).handlers = T::slot().handlers();
        object
    }
}

/// Builds the object handlers of a class.
pub(super) fn handlers<T: Class>() -> zend_object_handlers {
    // SAFETY: the standard handlers are constant.
    let mut handlers = Handlers(unsafe { std::ptr::read(&raw const std_object_handlers) });
    handlers.0.offset = offset_of!(CustomObject, std) as i32;
    handlers.0.free_obj = Some(free);
    handlers.0.clone_obj = None;
    handlers.0.compare = Some(compare::<T>);
    if !T::FACTORY.is_empty() {
        handlers.0.get_constructor = Some(refuse_construction::<T>);
    }
    T::customize(&mut handlers);
    handlers.0
}

/// The `free_obj` handler.
unsafe extern "C" fn free(object: *mut zend_object) {
    // SAFETY: the engine frees one of our objects.
    unsafe {
        ignore_panic(|| header(object).release(object));
        zend_object_std_dtor(object);
    }
}

/// The `get_constructor` handler of a class that has no constructor. It throws, and says what to use instead.
unsafe extern "C" fn refuse_construction<T: Class>(_: *mut zend_object) -> *mut zend_function {
    let name = T::NAME;
    let instead = T::FACTORY;
    let format = c"Cannot directly construct %.*s, use %.*s instead";
    // SAFETY: the format takes two texts, each after its length.
    unsafe {
        zend_throw_error(
            null_mut(),
            format.as_ptr(),
            name.len() as i32,
            name.as_ptr(),
            instead.len() as i32,
            instead.as_ptr(),
        )
    };
    null_mut()
}

/// The `compare` handler. Two objects of the class are equal or uncomparable, and never ordered.
unsafe extern "C" fn compare<T: Class>(left: *mut zval, right: *mut zval) -> i32 {
    // SAFETY: the engine passes two live values.
    unsafe {
        match (ValueRef::new(left).payload::<T>(), ValueRef::new(right).payload::<T>()) {
            (Some(Ok(left)), Some(Ok(right))) if left.equals(&right) => return 0,
            (Some(_), Some(_)) => return ZEND_UNCOMPARABLE,
            _ => {}
        }
        zend_std_compare_objects(left, right)
    }
}

/// Returns the object in `value`, if it is of one of our classes. Those all share one `free_obj` handler.
fn our_object(value: ValueRef) -> Option<*mut zend_object> {
    type Free = unsafe extern "C" fn(*mut zend_object);
    let object = value.pointer::<zend_object>(IS_OBJECT)?;
    // SAFETY: a live object has handlers.
    let free_obj = unsafe { (*(*object).handlers).free_obj }?;
    std::ptr::fn_addr_eq(free_obj, free as Free).then_some(object)
}

/// Records that a callback was registered through `value`, and returns the object if it is one of ours.
pub(super) fn claim_callbacks(value: ValueRef) -> Option<*mut zend_object> {
    let object = our_object(value)?;
    // SAFETY: the value keeps the object.
    let header = unsafe { header(object) };
    header.owns_callbacks.set(true);
    Some(object)
}

/// Releases the payload of one of our objects, for `cl_release()`. Any later use of the object throws.
pub(super) fn close(value: ValueRef) -> Result<()> {
    let object = our_object(value).ok_or_else(|| value.type_error("resource"))?;
    // SAFETY: the value keeps the object.
    let header = unsafe { header(object) };
    if header.payload.borrow().is_none() {
        return Err(released_error(&value.type_name()));
    }
    header.release(object);
    Ok(())
}

/// Returns the `Error` for using an object that has no payload.
#[cold]
fn released_error(class: &str) -> Failure {
    Failure::PlainError(format!("This {class} has been released, or was never initialized"))
}

impl ValueRef<'_> {
    /// Returns the object's payload, or an error if it has none. Returns `None` if this is no object of `T`'s class.
    #[inline]
    pub fn payload<T: Class>(self) -> Option<Result<Rc<T>>> {
        let object = self.object_of_class(T::slot().entry())?;
        // SAFETY: the value keeps its object, and the class tells that it is ours.
        let header = unsafe { header(object) };
        let payload = header.payload.borrow().clone();
        match payload.map(Rc::downcast) {
            Some(Ok(payload)) => Some(Ok(payload)),
            _ => Some(Err(released_error(T::NAME))),
        }
    }

    /// Returns whether this is an object of `T`'s class.
    #[inline]
    pub fn is_instance_of<T: Class>(self) -> bool {
        self.object_of_class(T::slot().entry()).is_some()
    }

    /// Returns the first declared property of an object of `T`'s class.
    pub fn first_property<T: Class>(self) -> Option<Value> {
        let object = self.object_of_class(T::slot().entry())?;
        // SAFETY: the object is alive, and has a slot for each property of its class.
        unsafe {
            let slot = (&raw const (*object).properties_table).cast::<zval>();
            let is_set = (*(*object).ce).default_properties_count > 0 && type_info(&*slot) != IS_UNDEF;
            is_set.then(|| ValueRef::new(slot).to_value())
        }
    }

    /// Returns the object's payload, or a `TypeError` if this is no object of `T`'s class.
    pub fn expect_object<T: Class>(self) -> Result<Rc<T>> {
        self.payload().unwrap_or_else(|| Err(self.type_error(T::NAME)))
    }
}

/// An argument that is an object of `T`'s class. It dereferences to the payload.
pub struct Instance<'a, T> {
    pub payload: Rc<T>,
    /// The object itself.
    pub object: ValueRef<'a>,
}

impl<T> std::ops::Deref for Instance<'_, T> {
    type Target = Rc<T>;

    fn deref(&self) -> &Rc<T> {
        &self.payload
    }
}

impl<'a, T: Class> FromArg<'a> for Instance<'a, T> {
    const TYPE: PhpType = PhpType::class(T::NAME);

    fn from_arg(arg: Arg<'a>) -> Result<Self> {
        let object = arg.value();
        let Some(payload) = object.payload() else { return Err(Failure::TypeMismatch) };
        Ok(Self { payload: payload?, object })
    }
}

/// A Rust type in which a method can take its `$this`.
pub trait This<'a>: Sized {
    fn from_object(object: ValueRef<'a>) -> Result<Self>;
}

impl<T: Class> This<'_> for Rc<T> {
    #[inline]
    fn from_object(object: ValueRef) -> Result<Self> {
        object.expect_object()
    }
}

impl<'a> This<'a> for ValueRef<'a> {
    fn from_object(object: ValueRef<'a>) -> Result<Self> {
        Ok(object)
    }
}

/// The `$this` of a constructor or of `__unserialize()`, which has no payload yet.
pub struct Uninitialized<'a, T> {
    object: *mut zend_object,
    lifetime: PhantomData<(ValueRef<'a>, T)>,
}

impl<'a, T: Class> This<'a> for Uninitialized<'a, T> {
    fn from_object(value: ValueRef<'a>) -> Result<Self> {
        let object = value.object_of_class(T::slot().entry()).ok_or(Failure::TypeMismatch)?;
        Ok(Self { object, lifetime: PhantomData })
    }
}

impl<T: Class> Uninitialized<'_, T> {
    /// Gives the object its payload, and sets its properties from that.
    pub fn initialize(self, payload: Rc<T>) -> Result<()> {
        let object = self.object;
        let properties = payload.properties()?;
        // SAFETY: the object is of this class, which declares a slot for each property. An unset slot owns nothing.
        unsafe {
            assert_eq!(properties.len(), (*(*object).ce).default_properties_count as usize);
            let slots = (&raw mut (*object).properties_table).cast::<zval>();
            let is_set = |index| type_info(&*slots.add(index)) != IS_UNDEF;
            if (0..properties.len()).any(is_set) {
                return Err(Failure::PlainError(format!("Cannot initialize this {} twice", T::NAME)));
            }
            for (index, value) in properties.into_iter().enumerate() {
                slots.add(index).cast::<RawZval>().write(value.into_raw());
            }
            if T::ONE_OBJECT_PER_VALUE {
                let address = Rc::as_ptr(&payload).addr();
                OBJECTS.with_borrow_mut(|objects| objects.insert(address, object));
            }
            header(object).payload.replace(Some(payload));
        }
        Ok(())
    }
}

/// A Rust value that is returned to PHP as an object of its class.
pub struct Object<T>(pub Rc<T>);

impl<T: Class> Object<T> {
    pub fn of(payload: T) -> Self {
        Self(Rc::new(payload))
    }

    /// Makes an object with no payload. As it is, it serves for a result that the script does not use.
    #[inline]
    pub fn placeholder() -> Result<Value> {
        // SAFETY: the class is registered, and the new object is ours.
        let object = guard(|| unsafe { create::<T>(T::slot().entry()) })?;
        Ok(Value(pointer_zval(IS_OBJECT_EX, object)))
    }

    /// Returns the object that the payload already has, if its class keeps to one for each.
    fn existing_object(&self) -> Option<Value> {
        if !T::ONE_OBJECT_PER_VALUE {
            return None;
        }
        let address = Rc::as_ptr(&self.0).addr();
        let object = OBJECTS.with_borrow(|objects| objects.get(&address).copied())?;
        let borrowed = pointer_zval(IS_OBJECT_EX, object);
        // SAFETY: an object leaves the map when it is freed.
        Some(unsafe { ValueRef::new(&*borrowed) }.to_value())
    }
}

impl<T: Class> IntoValue for Object<T> {
    const TYPE: PhpType = PhpType::class(T::NAME);

    fn into_value(self) -> Result<Value> {
        if let Some(existing) = self.existing_object() {
            return Ok(existing);
        }
        let value = Self::placeholder()?;
        let this = Uninitialized::from_object(value.as_value_ref())?;
        this.initialize(self.0)?;
        Ok(value)
    }
}

impl<T: Class> IntoValue for Option<Object<T>> {
    const TYPE: PhpType = PhpType::class(T::NAME);

    /// `None` stands for a result that is not used.
    #[inline]
    fn into_value(self) -> Result<Value> {
        match self {
            Some(object) => object.into_value(),
            None => Object::<T>::placeholder(),
        }
    }
}

/// An existing object of `T`'s class that is returned as it is, such as `$this`.
pub struct SameObject<T>(Value, PhantomData<T>);

impl<T> SameObject<T> {
    pub fn new(object: ValueRef) -> Self {
        Self(object.to_value(), PhantomData)
    }
}

impl<T: Class> IntoValue for SameObject<T> {
    const TYPE: PhpType = PhpType::class(T::NAME);

    fn into_value(self) -> Result<Value> {
        Ok(self.0)
    }
}

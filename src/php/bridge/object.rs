//! Objects that carry a Rust value.

use super::engine::*;
use super::value::{Bare, counted};
use super::{Arg, Call, ClassSlot, Failure, FromArg, IntoValue, PhpType, Result, Val, Value, callbacks};
use crate::types::Input;
use std::any::Any;
use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::marker::PhantomData;
use std::mem::offset_of;
use std::ptr::null_mut;
use std::rc::Rc;

/// A Rust type that a PHP class carries.
pub trait Class: Sized + 'static {
    const NAME: &'static str;
    /// What to use in place of `new`. Empty for a class with a constructor.
    const MADE_BY: &'static str;
    /// Whether one Rust value has one object, so that `===` compares the values.
    const SHARED: bool = false;

    fn slot() -> &'static ClassSlot;

    /// The declared properties' values, in their order.
    fn properties(&self) -> Result<Vec<Value>> {
        Ok(Vec::new())
    }

    /// PHP's `==`.
    fn equals(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }

    /// Lets a class add handlers.
    fn customize(_handlers: &mut Handlers) {}
}

pub struct Handlers(pub(super) zend_object_handlers);

#[repr(C)]
struct Object {
    header: Header,
    std: zend_object,
}

/// Our part of an object.
struct Header {
    /// Empty before the constructor, and once released.
    payload: RefCell<Option<Rc<dyn Any>>>,
    /// Whether callbacks were registered through this object. See `collectable`.
    owns_callbacks: Cell<bool>,
}

thread_local! {
    /// The object of each value of a `SHARED` class, by the value's address.
    static OBJECTS: RefCell<BTreeMap<usize, *mut zend_object>> = const { RefCell::new(BTreeMap::new()) };
}

/// # Safety
/// The object is alive for `'a`, and of one of our classes.
#[inline]
unsafe fn header<'a>(object: *mut zend_object) -> &'a Header {
    // SAFETY: `create` put the header before the engine's part.
    unsafe { &*object.byte_sub(offset_of!(Object, std)).cast() }
}

impl Header {
    fn release(&self, object: *mut zend_object) {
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

pub(super) unsafe extern "C" fn create<T: Class>(class: *mut zend_class_entry) -> *mut zend_object {
    // SAFETY: the usual steps for an object with a prefix.
    unsafe {
        let start = ext_php_rs_zend_object_alloc(size_of::<Object>(), class);
        start.cast::<Header>().write(Header { payload: RefCell::new(None), owns_callbacks: Cell::new(false) });
        let object = start.byte_add(offset_of!(Object, std)).cast();
        zend_object_std_init(object, class);
        object_properties_init(object, class);
        (*object).handlers = T::slot().handlers();
        object
    }
}

pub(super) fn handlers<T: Class>() -> zend_object_handlers {
    // SAFETY: the standard handlers are constant.
    let mut handlers = Handlers(unsafe { std::ptr::read(&raw const std_object_handlers) });
    handlers.0.offset = offset_of!(Object, std) as i32;
    handlers.0.free_obj = Some(free);
    handlers.0.clone_obj = None;
    handlers.0.compare = Some(compare::<T>);
    if !T::MADE_BY.is_empty() {
        handlers.0.get_constructor = Some(refuse_construction::<T>);
    }
    T::customize(&mut handlers);
    handlers.0
}

unsafe extern "C" fn free(object: *mut zend_object) {
    // SAFETY: the engine frees one of our objects.
    unsafe {
        contain(|| header(object).release(object));
        zend_object_std_dtor(object);
    }
}

unsafe extern "C" fn refuse_construction<T: Class>(_: *mut zend_object) -> *mut zend_function {
    let (name, instead) = (T::NAME, T::MADE_BY);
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

unsafe extern "C" fn compare<T: Class>(left: *mut zval, right: *mut zval) -> i32 {
    const UNCOMPARABLE: i32 = 1;
    // SAFETY: the engine passes two live values.
    unsafe {
        match (Val::new(left).payload::<T>(), Val::new(right).payload::<T>()) {
            (Some(Ok(left)), Some(Ok(right))) if left.equals(&right) => return 0,
            (Some(_), Some(_)) => return UNCOMPARABLE,
            _ => {}
        }
        zend_std_compare_objects(left, right)
    }
}

impl Handlers {
    /// For a class whose handle can have a destructor callback. The callback counts as a member of the object that
    /// it was set through, so a callback that captures that object is a cycle that the collector can see. The
    /// collector then releases the handle, which makes the callback due.
    pub fn collectable(&mut self) {
        const DESTRUCTOR_CALLED: u32 = 1 << 8;
        const IN_SHUTDOWN: u8 = 1;
        unsafe extern "C" fn members(
            object: *mut zend_object,
            table: *mut *mut zval,
            count: *mut i32,
        ) -> *mut HashTable {
            // SAFETY: the engine asks about one of our objects, and copies nothing out of its buffer for long.
            unsafe {
                let buffer = zend_get_gc_buffer_create();
                if header(object).owns_callbacks.get() && (*object).gc.u.type_info & DESTRUCTOR_CALLED == 0 {
                    let mut needed = 0;
                    callbacks::each_owned_by(object, |_| needed += size_of::<zval>());
                    // Growing can end the request, so it is done while nothing is borrowed. It leaves the cursor at
                    // the old end.
                    while (*buffer).end.addr() - (*buffer).start.addr() < needed {
                        zend_get_gc_buffer_grow(buffer);
                    }
                    (*buffer).cursor = (*buffer).start;
                    callbacks::each_owned_by(object, |member| {
                        (*buffer).cursor.copy_from(&*member.0, 1);
                        (*buffer).cursor = (*buffer).cursor.add(1);
                    });
                }
                // The properties hold only values that lead back to no script's object.
                (*table, *count) =
                    ((*buffer).start, (((*buffer).cursor.addr() - (*buffer).start.addr()) / size_of::<zval>()) as i32);
                null_mut()
            }
        }
        unsafe extern "C" fn destruct(object: *mut zend_object) {
            // SAFETY: one of our objects. At shutdown other destructors may still want to use it.
            unsafe {
                if header(object).owns_callbacks.get() && (*ext_php_rs_executor_globals()).flags & IN_SHUTDOWN == 0 {
                    contain(|| header(object).release(object));
                }
            }
        }
        self.0.get_gc = Some(members);
        self.0.dtor_obj = Some(destruct);
    }
}

fn ours(value: Val) -> Option<*mut zend_object> {
    type Free = unsafe extern "C" fn(*mut zend_object);
    let is_ours = |object: &*mut zend_object| {
        // SAFETY: a live object has handlers.
        unsafe { (*(**object).handlers).free_obj }.is_some_and(|f| std::ptr::fn_addr_eq(f, free as Free))
    };
    value.pointer(IS_OBJECT).filter(is_ours)
}

/// Notes that a callback was registered through `value`, and gives the object if it is one of ours.
pub(super) fn claim_callbacks(value: Val) -> Option<*mut zend_object> {
    // SAFETY: the value keeps the object.
    ours(value).inspect(|object| unsafe { header(*object) }.owns_callbacks.set(true))
}

pub(super) fn close(value: Val) -> Result<()> {
    let object = ours(value).ok_or_else(|| value.not_a("resource"))?;
    // SAFETY: the value keeps the object.
    let header = unsafe { header(object) };
    if header.payload.borrow().is_none() {
        return Err(dead(&value.type_name()));
    }
    header.release(object);
    Ok(())
}

#[cold]
fn dead(class: &str) -> Failure {
    Failure::Misuse(format!("This {class} has been released, or was never initialized"))
}

impl Val<'_> {
    /// `None` if this is no object of that class.
    #[inline]
    pub fn payload<T: Class>(self) -> Option<Result<Rc<T>>> {
        // SAFETY: the value keeps its object, and the class tells that it is ours.
        let header =
            unsafe { header(self.pointer::<zend_object>(IS_OBJECT).filter(|o| (**o).ce == T::slot().entry())?) };
        Some(header.payload.borrow().clone().and_then(|payload| payload.downcast().ok()).ok_or_else(|| dead(T::NAME)))
    }

    pub fn expect_object<T: Class>(self) -> Result<Rc<T>> {
        self.payload().unwrap_or_else(|| Err(self.not_a(T::NAME)))
    }
}

/// An argument of a class, or the object of a method.
pub struct Instance<'a, T>(pub Rc<T>, pub Val<'a>);

impl<T> std::ops::Deref for Instance<'_, T> {
    type Target = Rc<T>;

    fn deref(&self) -> &Rc<T> {
        &self.0
    }
}

impl<'a, T: Class> FromArg<'a> for Instance<'a, T> {
    const TYPE: PhpType = PhpType::class(T::NAME);

    fn from_arg(arg: Arg<'a>) -> Result<Self> {
        Ok(Self(arg.val().payload().ok_or(Failure::Mismatch)??, arg.val()))
    }
}

/// What a method can take its object as.
pub trait This<'a>: Sized {
    fn from_object(object: Val<'a>) -> Result<Self>;
}

impl<T: Class> This<'_> for Rc<T> {
    #[inline]
    fn from_object(object: Val) -> Result<Self> {
        object.expect_object()
    }
}

impl<'a> This<'a> for Val<'a> {
    fn from_object(object: Val<'a>) -> Result<Self> {
        Ok(object)
    }
}

/// An object that a constructor or `__unserialize()` is to fill.
pub struct Blank<'a, T>(*mut zend_object, PhantomData<(Val<'a>, T)>);

impl<'a, T: Class> This<'a> for Blank<'a, T> {
    fn from_object(value: Val<'a>) -> Result<Self> {
        // SAFETY: the value keeps its object.
        let object =
            value.pointer::<zend_object>(IS_OBJECT).filter(|object| unsafe { (**object).ce } == T::slot().entry());
        Ok(Self(object.ok_or(Failure::Mismatch)?, PhantomData))
    }
}

impl<T: Class> Blank<'_, T> {
    pub fn fill(self, payload: Rc<T>) -> Result<()> {
        let (object, properties) = (self.0, payload.properties()?);
        // SAFETY: the object is of this class, which declares a slot for each property. An unset slot owns nothing.
        unsafe {
            assert_eq!(properties.len(), (*(*object).ce).default_properties_count as usize);
            let slots = (&raw mut (*object).properties_table).cast::<zval>();
            let is_set = |index| super::value::type_info(&*slots.add(index)) != IS_UNDEF;
            if (0..properties.len()).any(is_set) {
                return Err(Failure::Misuse(format!("Cannot initialize this {} twice", T::NAME)));
            }
            properties
                .into_iter()
                .enumerate()
                .for_each(|(index, value)| slots.add(index).cast::<Bare>().write(value.into_raw()));
            if T::SHARED {
                OBJECTS.with_borrow_mut(|objects| objects.insert(Rc::as_ptr(&payload).addr(), object));
            }
            header(object).payload.replace(Some(payload));
        }
        Ok(())
    }
}

impl<'a> Call<'a> {
    #[inline]
    pub fn this<T: This<'a>>(&self) -> Result<T> {
        // SAFETY: a method's frame holds its object.
        T::from_object(unsafe { Val::new(&raw const (*self.frame).This) })
    }
}

/// A value to return as an object.
pub struct New<T>(pub Rc<T>);

impl<T: Class> New<T> {
    pub fn of(payload: T) -> Self {
        Self(Rc::new(payload))
    }

    /// An object with nothing in it, for a result that the script drops unseen.
    #[inline]
    pub fn placeholder() -> Result<Value> {
        // SAFETY: the class is registered, and the new object is ours.
        guard(|| unsafe { create::<T>(T::slot().entry()) }).map(|object| Value(counted(IS_OBJECT_EX, object)))
    }
}

impl<T: Class> IntoValue for New<T> {
    const TYPE: PhpType = PhpType::class(T::NAME);

    fn into_value(self) -> Result<Value> {
        let known = || OBJECTS.with_borrow(|objects| objects.get(&Rc::as_ptr(&self.0).addr()).copied());
        if let Some(object) = T::SHARED.then(known).flatten() {
            let known = counted(IS_OBJECT_EX, object);
            // SAFETY: an object leaves the map when it is freed.
            return Ok(unsafe { Val::new(&*known) }.to_value());
        }
        let value = Self::placeholder()?;
        Blank::from_object(value.as_val())?.fill(self.0)?;
        Ok(value)
    }
}

impl<T: Class> IntoValue for Option<New<T>> {
    const TYPE: PhpType = PhpType::class(T::NAME);

    /// `None` stands for a result that is not used.
    #[inline]
    fn into_value(self) -> Result<Value> {
        self.map_or_else(New::<T>::placeholder, New::into_value)
    }
}

/// An object of that class, returned as it came.
pub struct Same<T>(Value, PhantomData<T>);

impl<T> Same<T> {
    pub fn new(object: Val) -> Self {
        Self(object.to_value(), PhantomData)
    }
}

impl<T: Class> IntoValue for Same<T> {
    const TYPE: PhpType = PhpType::class(T::NAME);

    fn into_value(self) -> Result<Value> {
        Ok(self.0)
    }
}

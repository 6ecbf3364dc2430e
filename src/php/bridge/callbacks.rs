//! The callbacks that scripts register.
//!
//! No driver is told of them. A callback waits in `WAITING` for its trigger. After each wait, PHP's thread moves those
//! whose trigger has fired to `DUE`, and runs them.

use super::engine::*;
use super::{Arg, Failure, FromArg, IntoValue, PhpType, Result, Value, ValueRef, call_function, object};
use crate::cl::{self, Context, Event};
use crate::types::Invalid;
use std::any::Any;
use std::cell::RefCell;
use std::collections::{BTreeMap, VecDeque};
use std::ffi::CStr;
use std::ptr::null_mut;
use std::rc::{Rc, Weak};

/// A parameter of the type `callable`. It is held as a `Closure`, which keeps the scope that the callable was valid in.
pub struct Callback(pub Value);

impl<'a> FromArg<'a> for Callback {
    const TYPE: PhpType = PhpType::CALLABLE;

    fn from_arg(arg: Arg<'a>) -> Result<Self> {
        Self::parse(arg, "a valid callback")
    }

    fn from_nullable_arg(arg: Arg<'a>) -> Result<Self> {
        Self::parse(arg, "a valid callback or null")
    }
}

impl Callback {
    /// Parses a callable. `expected` completes "must be" in the error message.
    fn parse(arg: Arg, expected: &str) -> Result<Self> {
        let callable = arg.value().raw();
        let mut error = null_mut();
        // SAFETY: the value is live, and the engine leaves null or a C string for us in `error`.
        let check = || unsafe { zend_is_callable_ex(callable, null_mut(), 0, null_mut(), null_mut(), &mut error) };
        if guard_script(check)? {
            let closure = call_function("Closure::fromCallable", &[arg.value().to_value()])?;
            return Ok(Self(closure));
        }
        if error.is_null() {
            return Err(Failure::TypeMismatch);
        }
        // SAFETY: the string is ours, and is freed after its last use.
        let message = unsafe {
            let message = format!("must be {expected}, {}", CStr::from_ptr(error).to_string_lossy());
            ext_php_rs::alloc::efree(error.cast());
            message
        };
        Err(Invalid { argument: "", wrong_type: true, message }.into())
    }
}

/// An argument that is the handle for which a callback is registered.
pub struct CallbackTarget<'a, T> {
    pub handle: Rc<T>,
    /// The resource or the object that the script passed.
    pub value: ValueRef<'a>,
}

impl<'a, T> FromArg<'a> for CallbackTarget<'a, T>
where
    Rc<T>: FromArg<'a>,
{
    const TYPE: PhpType = PhpType::UNDECLARED;

    fn from_arg(arg: Arg<'a>) -> Result<Self> {
        let handle = Rc::from_arg(arg)?;
        Ok(Self { handle, value: arg.value() })
    }
}

/// What makes a callback due.
enum Trigger {
    /// The event has reached `status`. `value` is the event as the script passed it.
    Status { event: Rc<Event>, status: i32, value: Value },
    /// The handle has been destroyed.
    Dropped(Weak<dyn Any>),
    /// The driver has reported an error in the context. This can happen many times.
    Reports(Weak<Context>),
}

/// A callback that waits for its trigger.
struct Waiting {
    trigger: Trigger,
    callback: Value,
    user_data: Value,
    /// The object that the cycle collector counts this callback as a member of.
    owner: Option<*mut zend_object>,
}

/// A call of a callback that is ready to be made.
struct DueCall {
    callback: Value,
    arguments: Vec<Value>,
}

thread_local! {
    /// The callbacks whose trigger has not fired, in the order in which they were registered.
    static WAITING: RefCell<Vec<Waiting>> = const { RefCell::new(Vec::new()) };
    /// The calls that are ready to be made, in the order in which to make them.
    static DUE: RefCell<VecDeque<DueCall>> = const { RefCell::new(VecDeque::new()) };
    /// The fiber of each callback that has begun and not ended.
    static RUNNING: RefCell<Vec<*mut zend_fiber_context>> = const { RefCell::new(Vec::new()) };
}

impl Callback {
    fn register(self, trigger: Trigger, user_data: ValueRef, owner: Option<*mut zend_object>) {
        let waiting = Waiting { trigger, callback: self.0, user_data: user_data.to_value(), owner };
        WAITING.with_borrow_mut(|all| all.push(waiting));
    }

    /// Registers the callback to run once the event has reached `status`, or has failed.
    pub fn on_status(self, event: CallbackTarget<Event>, status: i32, user_data: ValueRef) {
        let trigger = Trigger::Status { event: event.handle, status, value: event.value.to_value() };
        self.register(trigger, user_data, None);
    }

    /// Registers the callback to run once the handle has been destroyed.
    pub fn on_drop<T: Any>(self, target: CallbackTarget<T>, user_data: ValueRef) {
        let trigger = Trigger::Dropped(Rc::<T>::downgrade(&target.handle));
        let owner = object::claim_callbacks(target.value);
        self.register(trigger, user_data, owner);
    }

    /// Registers the callback to run for each error that the driver reports in the context.
    pub fn on_reports(self, context: &Rc<Context>, user_data: ValueRef) {
        self.register(Trigger::Reports(Rc::downgrade(context)), user_data, None);
    }

    /// Schedules the callback to run when the current call from PHP ends.
    pub fn run_after_call(self, arguments: Vec<Value>) {
        let call = DueCall { callback: self.0, arguments };
        DUE.with_borrow_mut(|due| due.push_back(call));
        cl::note_progress();
    }
}

/// Fails each unset user event that no script can set any more, since only its own waiting callbacks hold its resource.
fn fail_unreachable_events() {
    let mut unreachable = Vec::new();
    WAITING.with_borrow(|all| {
        let mut callback_counts = BTreeMap::new();
        for waiting in all {
            if let Trigger::Status { event, status, value } = &waiting.trigger
                && event.is_unset_user_event()
                && event.status() > *status
            {
                let count = callback_counts.entry(Rc::as_ptr(event)).or_insert(0);
                *count += 1;
                if value.as_value_ref().resource_refcount() == Some(*count) {
                    unreachable.push(event.clone());
                }
            }
        }
    });
    for event in &unreachable {
        event.abandon();
    }
}

/// Moves the callbacks whose trigger has fired from `WAITING` to `DUE`.
///
/// No PHP value is allocated or dropped while either list is borrowed. That could start the cycle collector or a
/// destructor, which come back here.
fn collect_due() -> Result<()> {
    let mut reports = Vec::new();
    let is_finished = |waiting: &mut Waiting| match &waiting.trigger {
        Trigger::Status { event, status, .. } => event.status() <= *status,
        Trigger::Dropped(handle) => handle.strong_count() == 0,
        Trigger::Reports(context) => {
            if let Some(context) = context.upgrade() {
                for report in context.take_reports() {
                    reports.push((waiting.callback.clone(), report, waiting.user_data.clone()));
                }
            }
            context.strong_count() == 0
        }
    };
    let finished: Vec<_> = WAITING.with_borrow_mut(|all| all.extract_if(.., is_finished).collect());

    let mut due = Vec::new();
    let mut destructors = Vec::new();
    // The callbacks of destroyed contexts are dropped last, once the others are queued.
    let mut unused = Vec::new();
    for (callback, (message, private_info), user_data) in reports {
        let arguments = vec![message[..].into_value()?, private_info[..].into_value()?, user_data];
        due.push(DueCall { callback, arguments });
    }
    for Waiting { trigger, callback, user_data, .. } in finished {
        match trigger {
            Trigger::Status { event, status: awaited, value } => {
                // A negative status is the error that the command ended with.
                let actual = event.status();
                let status = if actual < 0 { actual } else { awaited };
                let arguments = vec![value, i64::from(status).into_value()?, user_data];
                due.push(DueCall { callback, arguments });
            }
            Trigger::Dropped(_) => destructors.push(DueCall { callback, arguments: vec![user_data] }),
            Trigger::Reports(_) => unused.push((callback, user_data)),
        }
    }
    // OpenCL calls destructor callbacks in the reverse of the order in which they were registered.
    due.extend(destructors.into_iter().rev());
    DUE.with_borrow_mut(|all| all.extend(due));
    Ok(())
}

/// Returns how many callbacks are running inside each other in a fiber.
///
/// Each fiber has a stack of its own, so other fibers that are suspended within a callback do not count.
fn nesting_depth(fiber: *mut zend_fiber_context) -> usize {
    RUNNING.with_borrow(|all| all.iter().filter(|running| **running == fiber).count())
}

impl DueCall {
    /// Calls the callback, and counts it as running in `fiber` meanwhile.
    fn run(&self, fiber: *mut zend_fiber_context) -> Result<Value> {
        RUNNING.with_borrow_mut(|all| all.push(fiber));
        let result = self.callback.call(&self.arguments);
        RUNNING.with_borrow_mut(|all| {
            if let Some(last) = all.iter().rposition(|running| *running == fiber) {
                all.remove(last);
            }
        });
        result
    }
}

/// Runs every callback that is due, and returns whether there was one. After an exception the rest stay due.
pub(super) fn run_due() -> Result<bool> {
    /// A callback that waits runs further callbacks inside itself. Past this depth they are left to a later wait.
    const MAX_DEPTH: usize = 16;
    let has_waiting = !WAITING.with_borrow(Vec::is_empty);
    if !has_waiting && DUE.with_borrow(VecDeque::is_empty) {
        return Ok(false);
    }
    // SAFETY: the globals exist throughout a request.
    let fiber = unsafe { (*ext_php_rs_executor_globals()).current_fiber_context };
    if nesting_depth(fiber) >= MAX_DEPTH || has_pending_error() {
        return Ok(false);
    }
    if has_waiting {
        fail_unreachable_events();
        cl::Queue::reap_all();
        collect_due()?;
    }
    // The callbacks' own calls must not change what `cl_last_error()` says of this one.
    let last_error = super::last_error();
    let mut has_run = false;
    while let Some(call) = DUE.with_borrow_mut(VecDeque::pop_front) {
        let result = call.run(fiber)?;
        // Dropping these may run destructors, which may throw.
        drop(result);
        drop(call);
        check_pending_error()?;
        has_run = true;
    }
    super::failure::LAST_ERROR.set(last_error);
    Ok(has_run)
}

/// Gives callbacks the chance to unblock a wait that would stall. Returns whether any callback ran to its end.
///
/// It first waits for each command that has a callback and can end without the script's help.
pub(super) fn run_when_settled() -> bool {
    let mut events = Vec::new();
    WAITING.with_borrow(|all| {
        for waiting in all {
            if let Trigger::Status { event, .. } = &waiting.trigger {
                events.push(event.clone());
            }
        }
    });
    for event in events {
        // A failure reaches the callback as its status.
        let _ = event.wait_quietly();
    }
    run_due().unwrap_or(false)
}

/// Visits each callback that `object` owns, and its user data.
///
/// `visit` must not call the engine: a fatal error there would leave the list borrowed for good.
pub(super) fn each_owned_by(object: *mut zend_object, mut visit: impl FnMut(&Value)) {
    WAITING.with_borrow(|all| {
        for waiting in all {
            if waiting.owner == Some(object) {
                visit(&waiting.callback);
                visit(&waiting.user_data);
            }
        }
    });
}

/// Stops counting any callback as a member of `object`.
pub(super) fn disown(object: *mut zend_object) {
    WAITING.with_borrow_mut(|all| {
        for waiting in all {
            if waiting.owner == Some(object) {
                waiting.owner = None;
            }
        }
    });
}

/// Drops the callbacks that never became due, while the engine can still free them.
pub(super) fn drop_all() {
    RUNNING.take();
    // Both lists are emptied before any destructor runs.
    let waiting = WAITING.take();
    let due = DUE.take();
    drop(waiting);
    drop(due);
}

/// Discards the callbacks that were registered after `drop_all`.
///
/// The request's heap is about to be freed as a whole, so their PHP values are leaked and only the handles are dropped.
pub(super) fn forget_all() {
    for Waiting { trigger, callback, user_data, .. } in WAITING.take() {
        if let Trigger::Status { value, .. } = trigger {
            std::mem::forget(value);
        }
        std::mem::forget(callback);
        std::mem::forget(user_data);
    }
    for DueCall { callback, arguments } in DUE.take() {
        std::mem::forget(callback);
        arguments.into_iter().for_each(std::mem::forget);
    }
}

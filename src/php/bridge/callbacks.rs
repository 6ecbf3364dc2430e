//! Scripts' callbacks. No driver is told of them: PHP's thread looks after each wait for those that are due.

use super::engine::*;
use super::{Arg, Failure, FromArg, IntoValue, PhpType, Result, Val, Value, object};
use crate::cl::{self, Context, Event};
use crate::types::Invalid;
use std::any::Any;
use std::cell::RefCell;
use std::collections::{BTreeMap, VecDeque};
use std::ffi::CStr;
use std::ptr::null_mut;
use std::rc::{Rc, Weak};

/// A closure, so that it keeps the scope that it was valid in.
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
    fn parse(arg: Arg, expected: &str) -> Result<Self> {
        let (callable, mut error) = (arg.val().raw(), null_mut());
        // SAFETY: a live value; the engine leaves null or a C string for us in `error`.
        if guard_script(|| unsafe { zend_is_callable_ex(callable, null_mut(), 0, null_mut(), null_mut(), &mut error) })?
        {
            return Ok(Self("Closure::fromCallable".into_value()?.call(&[arg.val().to_value()])?));
        }
        if error.is_null() {
            return Err(Failure::Mismatch);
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

/// A handle that a callback is about, and the value that the script gave it as.
pub struct Watched<'a, T>(pub Rc<T>, pub Val<'a>);

impl<'a, T> FromArg<'a> for Watched<'a, T>
where
    Rc<T>: FromArg<'a>,
{
    const TYPE: PhpType = PhpType::UNDECLARED;

    fn from_arg(arg: Arg<'a>) -> Result<Self> {
        Ok(Self(Rc::from_arg(arg)?, arg.val()))
    }
}

enum Trigger {
    /// The event has reached the status. The value is the event as the script gave it.
    Status(Rc<Event>, i32, Value),
    Dropped(Weak<dyn Any>),
    Reports(Weak<Context>),
}

struct Waiting {
    trigger: Trigger,
    callback: Value,
    user_data: Value,
    /// The object that the cycle collector counts this as a member of.
    owner: Option<*mut zend_object>,
}

thread_local! {
    static WAITING: RefCell<Vec<Waiting>> = const { RefCell::new(Vec::new()) };
    static DUE: RefCell<VecDeque<(Value, Vec<Value>)>> = const { RefCell::new(VecDeque::new()) };
    /// The fiber of each callback that has begun and not ended.
    static RUNNING: RefCell<Vec<*mut zend_fiber_context>> = const { RefCell::new(Vec::new()) };
}

impl Callback {
    fn wait(self, trigger: Trigger, user_data: Val, owner: Option<*mut zend_object>) {
        let waiting = Waiting { trigger, callback: self.0, user_data: user_data.to_value(), owner };
        WAITING.with_borrow_mut(|all| all.push(waiting));
    }

    pub fn on_status(self, Watched(event, given_as): Watched<Event>, status: i32, user_data: Val) {
        self.wait(Trigger::Status(event, status, given_as.to_value()), user_data, None);
    }

    pub fn on_drop<T: Any>(self, Watched(handle, given_as): Watched<T>, user_data: Val) {
        self.wait(Trigger::Dropped(Rc::<T>::downgrade(&handle)), user_data, object::claim_callbacks(given_as));
    }

    pub fn on_reports(self, context: &Rc<Context>, user_data: Val) {
        self.wait(Trigger::Reports(Rc::downgrade(context)), user_data, None);
    }

    /// Runs as the present call ends.
    pub fn soon(self, arguments: Vec<Value>) {
        DUE.with_borrow_mut(|due| due.push_back((self.0, arguments)));
        cl::note_progress();
    }
}

/// Fails each unset user event whose resource only its own waiting callbacks still hold.
fn fail_unreachable_events() {
    let mut unreachable = Vec::new();
    WAITING.with_borrow(|all| {
        let mut watchers = BTreeMap::new();
        for waiting in all {
            if let Trigger::Status(event, status, given_as) = &waiting.trigger
                && event.is_unset_user_event()
                && event.status() > *status
            {
                let count = watchers.entry(Rc::as_ptr(event)).and_modify(|count| *count += 1).or_insert(1);
                unreachable.extend((given_as.as_val().resource_holders() == Some(*count)).then(|| event.clone()));
            }
        }
    });
    unreachable.iter().for_each(|event| event.abandon());
}

/// Moves what has happened to `DUE`. No PHP value is made or dropped while a list is borrowed: either could start
/// the cycle collector or a destructor, which come back here.
fn collect() -> Result<()> {
    let mut reports = Vec::new();
    let over: Vec<_> = WAITING.with_borrow_mut(|all| {
        let is_over = |waiting: &mut Waiting| match &waiting.trigger {
            Trigger::Status(event, status, _) => event.status() <= *status,
            Trigger::Dropped(handle) => handle.strong_count() == 0,
            Trigger::Reports(context) => {
                let new = context.upgrade().into_iter().flat_map(|context| context.take_reports());
                reports.extend(new.map(|report| (waiting.callback.clone(), report, waiting.user_data.clone())));
                context.strong_count() == 0
            }
        };
        all.extract_if(.., is_over).collect()
    });
    let (mut due, mut destructors, mut unused) = (Vec::new(), Vec::new(), Vec::new());
    for (callback, (text, private), user_data) in reports {
        due.push((callback, vec![text[..].into_value()?, private[..].into_value()?, user_data]));
    }
    for Waiting { trigger, callback, user_data, .. } in over {
        match trigger {
            Trigger::Status(event, wanted, given_as) => {
                let status = Some(event.status()).filter(|status| *status < 0).unwrap_or(wanted);
                due.push((callback, vec![given_as, i64::from(status).into_value()?, user_data]));
            }
            Trigger::Dropped(_) => destructors.push((callback, vec![user_data])),
            Trigger::Reports(_) => unused.push((callback, user_data)),
        }
    }
    // OpenCL calls destructor callbacks in the reverse of their order.
    DUE.with_borrow_mut(|all| all.extend(due.into_iter().chain(destructors.into_iter().rev())));
    Ok(())
}

/// Runs every callback that is due, and tells whether there was one. After an exception the rest stay due.
pub(super) fn run_due() -> Result<bool> {
    /// A callback that waits runs further callbacks inside itself. Past this they are left to a later wait.
    const MAX_DEPTH: usize = 16;
    // SAFETY: the globals exist throughout a request.
    let fiber = unsafe { (*ext_php_rs_executor_globals()).current_fiber_context };
    // Each fiber has a stack of its own, so those that are suspended within a callback do not count.
    let depth = || RUNNING.with_borrow(|all| all.iter().filter(|running| **running == fiber).count());
    if (WAITING.with_borrow(Vec::is_empty) && DUE.with_borrow(VecDeque::is_empty))
        || depth() >= MAX_DEPTH
        || has_raised()
    {
        return Ok(false);
    }
    if !WAITING.with_borrow(Vec::is_empty) {
        fail_unreachable_events();
        cl::Queue::reap_all();
        collect()?;
    }
    let (mut ran, status) = (false, super::last_error());
    while let Some((callback, arguments)) = DUE.with_borrow_mut(VecDeque::pop_front) {
        RUNNING.with_borrow_mut(|all| all.push(fiber));
        let outcome = callback.call(&arguments);
        RUNNING.with_borrow_mut(|all| all.iter().rposition(|running| *running == fiber).map(|last| all.remove(last)));
        drop((outcome?, callback, arguments));
        guard_script(|| ())?;
        ran = true;
    }
    super::failure::LAST_ERROR.set(status);
    Ok(ran)
}

/// For a wait that would stall: waits for each watched command that can end without the script's help, runs what is
/// due, and tells whether any callback ran to its end.
pub(super) fn run_when_settled() -> bool {
    let event =
        |waiting: &Waiting| if let Trigger::Status(event, ..) = &waiting.trigger { Some(event.clone()) } else { None };
    for event in WAITING.with_borrow(|all| all.iter().filter_map(event).collect::<Vec<_>>()) {
        // A failure reaches the callback as its status.
        let _ = event.settle();
    }
    run_due().unwrap_or(false)
}

/// `visit` must not call the engine: a fatal error there would leave the list borrowed for good.
pub(super) fn each_owned_by(object: *mut zend_object, mut visit: impl FnMut(&Value)) {
    WAITING.with_borrow(|all| {
        let owned = all.iter().filter(|waiting| waiting.owner == Some(object));
        owned.flat_map(|waiting| [&waiting.callback, &waiting.user_data]).for_each(&mut visit);
    });
}

pub(super) fn disown(object: *mut zend_object) {
    WAITING
        .with_borrow_mut(|all| all.iter_mut().for_each(|waiting| _ = waiting.owner.take_if(|owner| *owner == object)));
}

/// Drops the callbacks that never became due, while the engine can still free them.
pub(super) fn drop_all() {
    RUNNING.take();
    drop((WAITING.take(), DUE.take()));
}

/// For any that came after that: the request's heap is about to go, and only the handles still need dropping.
pub(super) fn forget_all() {
    for Waiting { trigger, callback, user_data, .. } in WAITING.take() {
        let given_as = if let Trigger::Status(_, _, given_as) = trigger { Some(given_as) } else { None };
        std::mem::forget((callback, user_data, given_as));
    }
    for (callback, arguments) in DUE.take() {
        arguments.into_iter().chain([callback]).for_each(std::mem::forget);
    }
}

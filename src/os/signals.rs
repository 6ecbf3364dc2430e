//! Keeps drivers away from the process's signals.

use std::{mem, ptr};

fn action_of(signal: i32) -> libc::sigaction {
    // SAFETY: all zeros is a valid sigaction, and a null new action only reads.
    unsafe {
        let mut action = mem::zeroed();
        libc::sigaction(signal, ptr::null(), &mut action);
        action
    }
}

fn set_action(signal: i32, action: &libc::sigaction) {
    // SAFETY: the action is the default, or one that this process had installed.
    unsafe { libc::sigaction(signal, action, ptr::null_mut()) };
}

/// Runs a driver call that may start threads or a compiler. New threads inherit a mask that keeps PHP's signals
/// away from them, and the handlers that the driver replaced are put back.
pub fn shielded<T>(work: impl FnOnce() -> T) -> T {
    // PoCL needs its SIGFPE handler to survive a kernel's division by zero.
    let saved: Vec<_> = (1..32).filter(|signal| *signal != libc::SIGFPE).map(|s| (s, action_of(s))).collect();
    // SAFETY: both sets are initialized before use. Faults stay unblocked: blocking them is undefined.
    let mask = unsafe {
        let (mut blocked, mut mask) = (mem::zeroed(), mem::zeroed());
        libc::sigfillset(&mut blocked);
        for fault in [libc::SIGSEGV, libc::SIGBUS, libc::SIGFPE, libc::SIGILL, libc::SIGTRAP, libc::SIGABRT] {
            libc::sigdelset(&mut blocked, fault);
        }
        libc::pthread_sigmask(libc::SIG_BLOCK, &blocked, &mut mask);
        mask
    };
    let result = with_waitable_children(work);
    for (signal, action) in saved {
        if action_of(signal).sa_sigaction != action.sa_sigaction {
            set_action(signal, &action);
        }
    }
    // SAFETY: restores the mask read above.
    unsafe { libc::pthread_sigmask(libc::SIG_SETMASK, &mask, ptr::null_mut()) };
    result
}

/// Whether a child's status could be lost: SIGCHLD is ignored, or has a handler that may reap any child.
pub fn may_lose_children() -> bool {
    action_of(libc::SIGCHLD).sa_sigaction != libc::SIG_DFL
}

fn ignores_children() -> bool {
    action_of(libc::SIGCHLD).sa_sigaction == libc::SIG_IGN
}

/// While SIGCHLD is ignored PoCL cannot learn how its linker ended, and takes that for a failure.
fn with_waitable_children<T>(work: impl FnOnce() -> T) -> T {
    if !ignores_children() {
        return work();
    }
    let ignoring = action_of(libc::SIGCHLD);
    set_action(libc::SIGCHLD, &libc::sigaction { sa_sigaction: libc::SIG_DFL, ..ignoring });
    let result = work();
    set_action(libc::SIGCHLD, &ignoring);
    // SAFETY: a null status is allowed. These children ended meanwhile, and the process had asked for no zombies.
    while unsafe { libc::waitpid(-1, ptr::null_mut(), libc::WNOHANG) } > 0 {}
    result
}

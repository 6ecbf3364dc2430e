//! Protects PHP's signal handling from drivers, which install handlers of their own and start threads.

use super::libraries::Libraries;
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};
use std::{mem, ptr};

/// The signal handlers as they were before any thread entered a driver. Handlers belong to the process, so all threads
/// share one of these.
struct Shield {
    /// How many threads are inside `with_signals_protected`.
    threads: usize,
    /// Each signal with the action to restore.
    handlers: Vec<(i32, libc::sigaction)>,
    /// The original action of SIGCHLD, if the process ignores that signal and we have suspended that.
    ignored_sigchld: Option<libc::sigaction>,
}

/// The code of the server, PHP and its extensions: all that was loaded before the first driver.
static HOST: LazyLock<Libraries> = LazyLock::new(Libraries::loaded);

fn shield() -> MutexGuard<'static, Shield> {
    static SHIELD: Mutex<Shield> = Mutex::new(Shield { threads: 0, handlers: Vec::new(), ignored_sigchld: None });
    SHIELD.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Returns the current action of a signal.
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

impl Shield {
    /// Registers a thread that is about to call a driver. The first one saves the handlers.
    fn enter(&mut self) {
        self.threads += 1;
        if self.threads > 1 {
            self.restore_handlers();
            return;
        }
        LazyLock::force(&HOST);
        // While SIGCHLD is ignored PoCL cannot learn how its linker ended, and takes that for a failure.
        let sigchld = action_of(libc::SIGCHLD);
        self.ignored_sigchld = None;
        if sigchld.sa_sigaction == libc::SIG_IGN {
            self.ignored_sigchld = Some(sigchld);
            set_action(libc::SIGCHLD, &libc::sigaction { sa_sigaction: libc::SIG_DFL, ..sigchld });
        }
        self.handlers.clear();
        for signal in 1..32 {
            // PoCL needs its SIGFPE handler to survive a kernel's division by zero.
            if signal != libc::SIGFPE {
                self.handlers.push((signal, action_of(signal)));
            }
        }
    }

    /// Puts back each handler that a driver has replaced.
    fn restore_handlers(&mut self) {
        for (signal, saved) in &mut self.handlers {
            let current = action_of(*signal);
            if current.sa_sigaction == saved.sa_sigaction {
                continue;
            }
            if HOST.contain(current.sa_sigaction) {
                // Another thread of the host has set this handler meanwhile, so it stays.
                *saved = current;
            } else {
                set_action(*signal, saved);
            }
        }
    }

    /// Unregisters a thread that has returned from a driver. The last one has SIGCHLD ignored again.
    fn leave(&mut self) {
        self.restore_handlers();
        self.threads -= 1;
        if self.threads == 0
            && let Some(ignore) = self.ignored_sigchld.take()
            && action_of(libc::SIGCHLD).sa_sigaction == libc::SIG_DFL
        {
            set_action(libc::SIGCHLD, &ignore);
            // SAFETY: a null status is allowed. These children ended meanwhile, and the process wanted no zombies.
            while unsafe { libc::waitpid(-1, ptr::null_mut(), libc::WNOHANG) } > 0 {}
        }
    }
}

/// A guard that leaves the shield on drop, and restores the signal mask that it holds.
struct ShieldGuard(libc::sigset_t);

impl Drop for ShieldGuard {
    fn drop(&mut self) {
        shield().leave();
        // SAFETY: the mask was read from this thread.
        unsafe { libc::pthread_sigmask(libc::SIG_SETMASK, &self.0, ptr::null_mut()) };
    }
}

/// Runs a driver call that may start threads or a compiler, with PHP's signals protected. New threads
/// inherit a mask that keeps PHP's signals away from them, and the handlers that the driver replaced are put back.
pub fn with_signals_protected<T>(work: impl FnOnce() -> T) -> T {
    let old_mask = block_signals();
    shield().enter();
    let _guard = ShieldGuard(old_mask);
    work()
}

/// Runs `work`, which starts threads of our own. They inherit a mask that keeps PHP's signals away from them.
pub fn with_signals_blocked(work: &mut dyn FnMut()) {
    let old_mask = block_signals();
    work();
    // SAFETY: the mask was read from this thread.
    unsafe { libc::pthread_sigmask(libc::SIG_SETMASK, &old_mask, ptr::null_mut()) };
}

/// Blocks all signals but faults on this thread, and returns the mask that it had before.
fn block_signals() -> libc::sigset_t {
    // SAFETY: both sets are initialized before use. Faults stay unblocked: blocking them is undefined.
    unsafe {
        let mut blocked = mem::zeroed();
        libc::sigfillset(&mut blocked);
        for fault in [libc::SIGSEGV, libc::SIGBUS, libc::SIGFPE, libc::SIGILL, libc::SIGTRAP, libc::SIGABRT] {
            libc::sigdelset(&mut blocked, fault);
        }
        let mut old_mask = mem::zeroed();
        libc::pthread_sigmask(libc::SIG_BLOCK, &blocked, &mut old_mask);
        old_mask
    }
}

/// Returns whether a child's exit status could be lost: SIGCHLD is ignored, or has a handler that may reap any child.
pub fn may_lose_children() -> bool {
    let shield = shield();
    shield.ignored_sigchld.is_some() || action_of(libc::SIGCHLD).sa_sigaction != libc::SIG_DFL
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;
    use std::sync::Barrier;

    fn handle(signal: i32, handler: usize) {
        set_action(signal, &libc::sigaction { sa_sigaction: handler, ..action_of(signal) });
    }

    #[test]
    fn overlapping_threads_undo_the_drivers_handler_and_keep_the_hosts() {
        extern "C" fn of_host(_: i32) {}
        let hosts = of_host as *const () as usize;
        let drivers = 0x10;
        let [replaced, entered, left] = [(); 3].map(|()| Barrier::new(2));
        std::thread::scope(|scope| {
            scope.spawn(|| {
                with_signals_protected(|| {
                    handle(libc::SIGUSR1, drivers);
                    replaced.wait();
                    entered.wait();
                });
                left.wait();
            });
            replaced.wait();
            handle(libc::SIGUSR2, hosts);
            with_signals_protected(|| {
                entered.wait();
                left.wait();
            });
        });
        assert_eq!([libc::SIGUSR1, libc::SIGUSR2].map(|s| action_of(s).sa_sigaction), [libc::SIG_DFL, hosts]);
    }
}

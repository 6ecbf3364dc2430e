//! Keeps drivers away from the process's signals.

use super::libraries::Libraries;
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};
use std::{mem, ptr};

/// Handlers belong to the process, so all threads that are inside a driver stand behind one shield.
struct Shield {
    threads: usize,
    handlers: Vec<(i32, libc::sigaction)>,
    /// SIGCHLD's action, while we keep it from being ignored.
    ignoring: Option<libc::sigaction>,
}

/// The server, PHP and its extensions: all that was loaded before the first driver.
static HOST: LazyLock<Libraries> = LazyLock::new(Libraries::loaded);

fn shield() -> MutexGuard<'static, Shield> {
    static SHIELD: Mutex<Shield> = Mutex::new(Shield { threads: 0, handlers: Vec::new(), ignoring: None });
    SHIELD.lock().unwrap_or_else(PoisonError::into_inner)
}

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
    fn enter(&mut self) {
        self.threads += 1;
        if self.threads > 1 {
            return self.restore_handlers();
        }
        LazyLock::force(&HOST);
        // While SIGCHLD is ignored PoCL cannot learn how its linker ended, and takes that for a failure.
        self.ignoring = Some(action_of(libc::SIGCHLD)).filter(|action| action.sa_sigaction == libc::SIG_IGN);
        if let Some(ignoring) = self.ignoring {
            set_action(libc::SIGCHLD, &libc::sigaction { sa_sigaction: libc::SIG_DFL, ..ignoring });
        }
        // PoCL needs its SIGFPE handler to survive a kernel's division by zero.
        self.handlers = (1..32).filter(|signal| *signal != libc::SIGFPE).map(|s| (s, action_of(s))).collect();
    }

    /// A handler of the host's own was set by another thread meanwhile, and stays.
    fn restore_handlers(&mut self) {
        for (signal, saved) in &mut self.handlers {
            match action_of(*signal) {
                now if now.sa_sigaction == saved.sa_sigaction => {}
                now if HOST.contain(now.sa_sigaction) => *saved = now,
                _ => set_action(*signal, saved),
            }
        }
    }

    fn leave(&mut self) {
        self.restore_handlers();
        self.threads -= 1;
        let ignoring = self.ignoring.take_if(|_| self.threads == 0);
        if let Some(ignoring) = ignoring.filter(|_| action_of(libc::SIGCHLD).sa_sigaction == libc::SIG_DFL) {
            set_action(libc::SIGCHLD, &ignoring);
            // SAFETY: a null status is allowed. These children ended meanwhile, and the process wanted no zombies.
            while unsafe { libc::waitpid(-1, ptr::null_mut(), libc::WNOHANG) } > 0 {}
        }
    }
}

/// A thread behind the shield, with the mask that it had before.
struct Shielded(libc::sigset_t);

impl Drop for Shielded {
    fn drop(&mut self) {
        shield().leave();
        // SAFETY: the mask was read from this thread.
        unsafe { libc::pthread_sigmask(libc::SIG_SETMASK, &self.0, ptr::null_mut()) };
    }
}

/// Runs a driver call that may start threads or a compiler. New threads inherit a mask that keeps PHP's signals
/// away from them, and the handlers that the driver replaced are put back.
pub fn shielded<T>(work: impl FnOnce() -> T) -> T {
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
    shield().enter();
    let _shielded = Shielded(mask);
    work()
}

/// Whether a child's status could be lost: SIGCHLD is ignored, or has a handler that may reap any child.
pub fn may_lose_children() -> bool {
    let shield = shield();
    shield.ignoring.is_some() || action_of(libc::SIGCHLD).sa_sigaction != libc::SIG_DFL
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
        let (hosts, drivers) = (of_host as *const () as usize, 0x10);
        let [replaced, entered, left] = [(); 3].map(|()| Barrier::new(2));
        std::thread::scope(|scope| {
            scope.spawn(|| {
                shielded(|| {
                    handle(libc::SIGUSR1, drivers);
                    replaced.wait();
                    entered.wait();
                });
                left.wait();
            });
            replaced.wait();
            handle(libc::SIGUSR2, hosts);
            shielded(|| {
                entered.wait();
                left.wait();
            });
        });
        assert_eq!([libc::SIGUSR1, libc::SIGUSR2].map(|s| action_of(s).sa_sigaction), [libc::SIG_DFL, hosts]);
    }
}

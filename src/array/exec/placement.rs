//! Chooses between the host and the device.
//!
//! Opening a driver, building a kernel and moving memory each have a price, and nobody knows whether the work will come
//! again. So it is rented: it runs on the host until what that has lost adds up to the price, and then the device is
//! bought. That costs at most about twice as much as the best choice in hindsight. All amounts are estimated seconds.

use super::estimate::Estimate;
use crate::array::backend::Key;
use crate::array::backend::opencl::target_of;
use crate::array::ir::Array;
use crate::array::schedule::Target;
use crate::cl::{Error, Result, sys::CL_BUILD_PROGRAM_FAILURE};
use crate::runtime::{Backend, DeviceSession, Session, Storage};
use smallvec::SmallVec;
use std::cell::Cell;
use std::rc::Rc;

/// What it costs to open a driver. Only work that takes at least `LARGE_WORK` counts towards that.
const OPENING_PRICE: f64 = 0.35;
const LARGE_WORK: f64 = 100e-6;

/// The prices of one kind of device.
struct Prices {
    kernel: f64,
    launch: f64,
    /// The time to wait for the device's queue, and the rates of copies from and to the device.
    wait: f64,
    download_rate: f64,
    upload_rate: f64,
}

/// A GPU's driver mostly has a kernel in its cache on disk.
const GPU: Prices = Prices { kernel: 0.01, launch: 5e-6, wait: 100e-6, download_rate: 8e9, upload_rate: 20e9 };
/// A CPU's driver uses the host's memory as it is, and the same cores. The host is as quick for all but long arithmetic.
const CPU: Prices = Prices { kernel: 0.5, launch: 500e-6, wait: 50e-6, download_rate: 8e9, upload_rate: f64::INFINITY };
/// The share of that arithmetic's time that a CPU's compiled kernel saves.
const COMPILED_SAVING: f64 = 0.4;

#[derive(Clone, Copy, PartialEq)]
pub enum Side {
    Host,
    Device,
}

/// The kernels that some work still has to build.
pub struct Missing {
    /// What their rent is paid under.
    pub key: Key,
    pub kernels: usize,
}

/// A graph or a primitive that is about to run.
pub trait Work {
    fn estimate(&self) -> Estimate;
    /// The memory that it reads, and that it writes a part of.
    fn memory(&self) -> Memory;
    fn is_supported_by(&self, target: &Target) -> bool;
    /// The bytes of the largest array that it may store.
    fn largest_array(&self) -> usize;
    fn missing_kernels(&self, device: &DeviceSession) -> Option<Missing>;
}

#[derive(Default)]
pub struct Memory {
    pub inputs: SmallVec<[Rc<Storage>; 8]>,
    pub destination: Option<Rc<Storage>>,
}

thread_local! {
    /// The side for all work that comes up within the current one.
    static FORCED_SIDE: Cell<Option<Side>> = const { Cell::new(None) };
}

/// Runs `work`, and puts all that it computes on one side, as far as that side supports it.
pub fn on_side<T>(side: Side, work: impl FnOnce() -> T) -> T {
    /// Puts the earlier state back, after a panic too.
    struct Restore(Option<Side>);
    impl Drop for Restore {
        fn drop(&mut self) {
            FORCED_SIDE.set(self.0);
        }
    }
    let _restore = Restore(FORCED_SIDE.replace(Some(side)));
    work()
}

/// Runs `work` on the host whatever the settings are. That is for arithmetic on shapes, whose results are read at once.
pub fn on_host<T>(work: impl FnOnce() -> T) -> T {
    on_side(Side::Host, work)
}

/// Whether this runs within `on_host`.
#[inline]
pub fn is_host_forced() -> bool {
    FORCED_SIDE.get() == Some(Side::Host)
}

/// Returns the side that a session's work must run on, or `None` if that is left to us.
#[inline]
pub fn required_side(session: &Session) -> Result<Option<Side>> {
    Ok(match session.backend()? {
        Backend::Host => Some(Side::Host),
        Backend::Device if is_host_forced() => Some(Side::Host),
        Backend::Device => Some(Side::Device),
        // Another context's array may be computed on the way.
        Backend::Auto => FORCED_SIDE.get().filter(|side| *side == Side::Host || session.if_open().is_some()),
    })
}

impl Array {
    /// Whether work on this array will probably run on the host, since no GPU is open and no device is asked for.
    pub(in crate::array) fn is_likely_on_host(&self) -> Result<bool> {
        Ok(self.session.backend()? != Backend::Device && !target_of(&self.session).is_gpu)
    }
}

pub fn choose_side(session: &Session, work: &impl Work) -> Result<Side> {
    let is_on_device = match required_side(session)? {
        Some(Side::Host) => false,
        Some(Side::Device) => work.is_supported_by(&target_of(session)),
        None => is_device_worth_it(session, work)?,
    };
    Ok(if is_on_device { Side::Device } else { Side::Host })
}

fn is_device_worth_it(session: &Session, work: &impl Work) -> Result<bool> {
    let estimate = work.estimate();
    let Some(device) = open_if_worth_it(session, estimate.total())? else { return Ok(false) };
    let is_cpu = device.device().is_cpu();
    let prices = if is_cpu { &CPU } else { &GPU };
    let memory = work.memory();

    let saved =
        if is_cpu { COMPILED_SAVING * (estimate.arithmetic - estimate.memory).max(0.0) } else { estimate.total() };
    let gain = saved + memory.download_time(prices) - prices.launch;
    let target = target_of(session);
    if gain <= 0.0 || !work.is_supported_by(&target) || work.largest_array() > target.max_allocation / 2 {
        return Ok(false);
    }
    let are_kernels_paid = work.missing_kernels(device).is_none_or(|missing| {
        session.ledger().pay(missing.key.bytes(), gain) >= missing.kernels as f64 * prices.kernel
    });
    Ok(memory.pay_for_uploads(prices, gain) && are_kernels_paid)
}

/// Returns the device if it is open, or if this much more work has paid for opening it.
fn open_if_worth_it(session: &Session, seconds: f64) -> Result<Option<&Rc<DeviceSession>>> {
    if session.if_open().is_some() || seconds < LARGE_WORK {
        return Ok(session.if_open());
    }
    let paid = &session.ledger().before_opening;
    paid.set(paid.get() + seconds);
    if paid.get() < OPENING_PRICE { Ok(None) } else { session.try_open() }
}

impl Memory {
    /// Returns the time to bring it all to the host. A write there would also cost the device its copy.
    fn download_time(&self, prices: &Prices) -> f64 {
        let inputs = self.inputs.iter().filter(|storage| !storage.is_on_host());
        let on_device = inputs.chain(&self.destination).filter(|storage| storage.is_on_device());
        on_device.map(|storage| prices.wait + storage.size as f64 / prices.download_rate).sum()
    }

    /// Adds `gain` to the rent of all that is only on the host, and tells whether that pays for moving it. A remembered
    /// array is there to be used again, and so is always worth it.
    fn pay_for_uploads(&self, prices: &Prices, gain: f64) -> bool {
        let mut is_paid = true;
        for storage in self.inputs.iter().chain(&self.destination) {
            if storage.is_on_host() && !storage.is_on_device() && !storage.is_remembered() {
                storage.rent.update(|rent| rent + gain as f32);
                is_paid &= f64::from(storage.rent.get()) >= storage.size as f64 / prices.upload_rate;
            }
        }
        is_paid
    }
}

/// Returns the side for copying a few `sources` into `destination`, which is the memory of `result`. That is little work,
/// so it goes where the memory is.
pub fn side_of_write<'a>(
    result: &Array,
    destination: &Storage,
    mut sources: impl Iterator<Item = &'a Rc<Storage>>,
) -> Result<Side> {
    let is_on_device = match required_side(&result.session)? {
        Some(side) => side == Side::Device,
        None if destination.is_on_host() && !destination.is_on_device() => false,
        None => !destination.is_on_host() && destination.is_on_device() || sources.any(|source| !source.is_on_host()),
    };
    let is_supported = target_of(&result.session).supports_type(result.dtype);
    Ok(if is_on_device && is_supported { Side::Device } else { Side::Host })
}

/// Runs work on the device. If nobody asked for the device, and it turns out to lack the memory or a compiler that
/// works, the work is run once more with all of it on the host.
pub fn on_device_or_else_host(
    session: &Session,
    on_device: impl FnOnce() -> Result<()>,
    again: impl FnOnce() -> Result<()>,
) -> Result<()> {
    let capabilities = session.opencl().capabilities();
    let Err(error) = on_device() else { return Ok(()) };
    // `Array::with_retry` first tries the kernel's plainer forms.
    let has_plainer_form = session.opencl().capabilities() != capabilities;
    if required_side(session)?.is_some() || has_plainer_form || !is_curable_on_host(&error) {
        return Err(error);
    }
    if !error.is_out_of_memory() {
        session.give_up_on_device();
    }
    on_side(Side::Host, again)
}

fn is_curable_on_host(error: &Error) -> bool {
    error.is_out_of_memory() || error.code() == CL_BUILD_PROGRAM_FAILURE
}

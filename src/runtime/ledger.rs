//! What running on the host has cost so far, which tells when the device is worth its price. See `exec/placement.rs`.

use super::lru::Lru;
use std::cell::{Cell, RefCell};

const MAX_ACCOUNTS: usize = 1024;

/// All amounts are estimated seconds.
#[derive(Default)]
pub struct Ledger {
    /// The large work that has run before the device was opened.
    pub before_opening: Cell<f64>,
    /// For each piece of work whose kernels are not built, what the device would have saved.
    rents: RefCell<Lru<Vec<u8>, f64>>,
}

impl Ledger {
    /// Adds to the rent that has been paid under `key`, and returns the total.
    pub fn pay(&self, key: &[u8], amount: f64) -> f64 {
        let mut rents = self.rents.borrow_mut();
        let total = rents.get(key).unwrap_or(0.0) + amount;
        rents.insert(key.into(), total, 1, MAX_ACCOUNTS);
        total
    }
}

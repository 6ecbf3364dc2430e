//! Keeps each launch short. A display's driver kills a kernel that runs for about two seconds, and PHP's time limit
//! can end a script only between two launches.
//!
//! All work is measured in the time of an addition.

use super::body::Body;
use super::target::{Hardware, Target};
use super::value::Value;
use crate::types::Scalar;

/// The work of loading a value from memory.
const LOAD_COST: f64 = 4.0;
/// The work of one multiplication in a tuned matmul. Its operands stay in registers, so it costs less than an addition.
const TUNED_MULTIPLICATION_COST: f64 = 0.125;
/// The work that one launch may give to each compute unit of an NVIDIA GPU.
const NVIDIA_WORK_PER_UNIT: f64 = (1_u64 << 32) as f64;
/// The work that one launch may give to each compute unit of any other device.
const WORK_PER_UNIT: f64 = (1_u64 << 30) as f64;
/// The most cores of a CPU that count. PHP's limit adds up the time of all cores, and kills the process two seconds
/// after it is reached.
const MAX_COUNTED_CORES: usize = 4;

impl Target {
    /// Returns the work that one launch may have. A slow device of this kind takes a few tenths of a second for it.
    pub fn work_limit(&self) -> f64 {
        match self.hardware {
            Hardware::Hopper | Hardware::Nvidia { .. } => self.compute_units as f64 * NVIDIA_WORK_PER_UNIT,
            Hardware::Gpu => self.compute_units as f64 * WORK_PER_UNIT,
            Hardware::WideCpu | Hardware::Cpu => self.compute_units.min(MAX_COUNTED_CORES) as f64 * WORK_PER_UNIT,
        }
    }

    /// Returns how many of a kernel's `groups` to launch at once. `work` is that of all groups together.
    pub fn groups_at_once(&self, groups: usize, work: f64) -> usize {
        let launches = (work / self.work_limit()).ceil().max(1.0);
        let even_share = (groups as f64 / launches).ceil() as usize;
        even_share.max(1).next_multiple_of(self.compute_units.max(1))
    }

    /// Returns the work of a matmul with so many multiplications.
    pub fn matmul_work(&self, multiplications: f64, dtype: Scalar) -> f64 {
        let cost = if self.hardware == Hardware::Gpu { 1.0 } else { TUNED_MULTIPLICATION_COST };
        multiplications * cost * self.slowdown(dtype)
    }

    /// Returns how many times as long arithmetic takes in a type as in `float`.
    fn slowdown(&self, dtype: Scalar) -> f64 {
        if dtype != Scalar::Double {
            return 1.0;
        }
        match self.hardware {
            // Most GPUs have few units for doubles.
            Hardware::Gpu | Hardware::Nvidia { multiplies_doubles: false } => 32.0,
            _ => 2.0,
        }
    }
}

impl Body {
    /// Estimates all of the body's work. It errs on the high side, since each value counts in every iteration.
    pub fn work(&self, target: &Target) -> f64 {
        let iterations = self.iterations(&self.kept) as f64 * self.iterations(&self.reduced) as f64;
        if let Some(matmul) = self.matmul() {
            return target.matmul_work(iterations, self.dtypes[matmul.id]);
        }
        let mut per_iteration = 0.0;
        for (id, value) in self.live() {
            let slowdown = target.slowdown(self.dtypes[id]);
            per_iteration += match value {
                Value::Loop(_) | Value::Const(_) | Value::State(..) => 0.0,
                Value::Load(..) => LOAD_COST,
                Value::Map(function, _) | Value::Scan(function, ..) => function.cost() as f64 * slowdown,
                _ => slowdown,
            };
        }
        iterations * per_iteration
    }
}

//! Keeping each launch short. A display's driver kills a kernel that runs for about two seconds, and PHP's time limit
//! can end a script only between two launches.

use super::body::{Body, Value};
use super::target::{Hardware, Target};
use crate::array::ir::Function;
use crate::types::Scalar;

/// A value from memory takes about as long as this many additions.
const LOAD_COST: usize = 4;

impl Target {
    /// The additions that one launch may have. A slow device of this kind takes a few tenths of a second for them.
    pub fn work_limit(&self) -> f64 {
        let (units, for_each_unit) = match self.hardware {
            Hardware::Hopper | Hardware::Nvidia { .. } => (self.compute_units, 1_u64 << 32),
            Hardware::Gpu => (self.compute_units, 1 << 30),
            // PHP's limit counts the time of all cores, and kills the process two seconds after it.
            Hardware::WideCpu | Hardware::Cpu => (self.compute_units.min(4), 1 << 30),
        };
        units as f64 * for_each_unit as f64
    }

    /// How many of a kernel's `groups` to launch at once, where all of them together have `work` additions.
    pub fn groups_at_once(&self, groups: usize, work: f64) -> usize {
        let launches = (work / self.work_limit()).ceil().max(1.0);
        let even_share = (groups as f64 / launches).ceil() as usize;
        even_share.max(1).next_multiple_of(self.compute_units.max(1))
    }

    /// The work of so many multiplications in tiles. Their operands stay in registers, so they cost less than additions.
    pub fn matmul_work(&self, multiplications: f64, dtype: Scalar) -> f64 {
        let each = if self.hardware == Hardware::Gpu { 1.0 } else { 0.125 };
        multiplications * each * self.slowdown(dtype)
    }

    /// How many times as long arithmetic takes in a type as in `float`. Most GPUs have few units for doubles.
    fn slowdown(&self, dtype: Scalar) -> f64 {
        match self.hardware {
            _ if dtype != Scalar::Double => 1.0,
            Hardware::Gpu | Hardware::Nvidia { multiplies_doubles: false } => 32.0,
            _ => 2.0,
        }
    }
}

impl Body {
    /// An estimate of all its work, in additions. It errs on the high side: each value counts in every turn.
    pub(super) fn work(&self, target: &Target) -> f64 {
        let turns = self.turns(&self.kept) as f64 * self.turns(&self.reduced) as f64;
        if let Some((sum, ..)) = self.dot() {
            return target.matmul_work(turns, self.values[sum].1);
        }
        let cost_of = |(_, value, dtype): (_, &Value<_, _>, Scalar)| match value {
            Value::Loop(_) | Value::Const(_) | Value::State(..) => 0.0,
            Value::Load(..) => LOAD_COST as f64,
            Value::Map(function, _) | Value::Scan(function, ..) => {
                Function::cost(function) as f64 * target.slowdown(dtype)
            }
            _ => target.slowdown(dtype),
        };
        turns * self.live().map(cost_of).sum::<f64>()
    }
}

//! Sizes the tiles of a reduction on a GPU.
//!
//! The work-items that share a result form a team. Each of them reduces a short run, and then the team merges their
//! states in local memory. Short runs keep the error of a float sum near that of pairwise summation.

use super::grid::Tiling;
use crate::array::schedule::body::Body;
use crate::array::schedule::kernel::Form;
use crate::array::schedule::target::Target;
use crate::array::schedule::value::{Id, Value};

/// The most bytes of local memory that a group's states take.
const MAX_STATE_MEMORY: usize = 32 << 10;
/// The device is full with this many groups for each compute unit.
const GROUPS_PER_COMPUTE_UNIT: usize = 2;
/// A team is made small enough for each work-item to have this many iterations, if the device is still full then.
const MIN_ITERATIONS: usize = 4;

/// A column of at most this many elements is reduced by a single work-item.
const SHORT_COLUMN: usize = 8;
/// The largest team of a column reduction, unless there are too few columns for the rest of the group.
const MAX_COLUMN_TEAM: usize = 8;
/// The same limit for a scan along columns.
const MAX_COLUMN_SCAN_TEAM: usize = 32;

/// A reduction is not split if each work-item has at most this many iterations.
const MAX_UNSPLIT_ITERATIONS: usize = 16;
/// The same limit where the device is full without a split.
const MAX_UNSPLIT_ITERATIONS_IF_FULL: usize = 128;
/// A split reduction aims at enough groups to fill the device this many times.
const SPLIT_WAVES: usize = 8;
/// The fewest and the most iterations of a work-item in a split reduction.
const MIN_SPLIT_ITERATIONS: usize = 8;
const MAX_SPLIT_ITERATIONS: usize = 32;

/// The sizes that decide how a reduction is shared among work-items. What lies along `x` is counted in vectors.
struct Workload {
    /// The number of independent results.
    results: usize,
    /// The iterations that one work-item would take for one result.
    length: usize,
    /// The number of work-items in a group.
    group: usize,
    /// The number of groups that fill the device.
    full_groups: usize,
}

/// Tiles a row reduction, in which a team lies along `x`.
pub fn tile_rows(body: &Body, target: &Target, width: usize, kept: &[Id], reduced: &[Id]) -> Tiling {
    let mut tiling = Tiling::new(body, target, Form::RowReduce, width, reduced, kept);
    tiling.group = group_size(body, target, 1);
    let workload = Workload::new(target, tiling.group, tiling.y.length, tiling.vectors());

    let team = workload.busy_team();
    tiling.group_x = team;
    tiling.x.span = team * width * workload.iterations_per_item(team, body.has_scan(), false);
    tiling.y.span = tiling.group / team;
    tiling
}

/// Tiles a column reduction, in which a team lies along `y`.
pub fn tile_columns(
    body: &Body,
    target: &Target,
    width: usize,
    kept: &[Id],
    reduced: &[Id],
    is_windowed: bool,
) -> Tiling {
    let mut tiling = Tiling::new(body, target, Form::ColumnReduce, width, kept, reduced);
    tiling.group = group_size(body, target, width);
    let workload = Workload::new(target, tiling.group, tiling.vectors(), tiling.y.length);

    let has_scan = body.has_scan();
    let team = if has_scan { workload.column_scan_team() } else { workload.column_team(is_windowed) };
    tiling.group_x = tiling.group / team;
    tiling.x.span = tiling.group_x * width;
    tiling.y.span = team * workload.iterations_per_item(team, has_scan, is_windowed);
    tiling
}

/// Returns the largest group whose states fit in local memory. Each work-item has `lanes` states for each reduction.
fn group_size(body: &Body, target: &Target, lanes: usize) -> usize {
    let mut bytes_per_item = 0;
    for (_, value) in body.live() {
        if matches!(value, Value::Reduce(..) | Value::Scan(..)) {
            for part in value.operands() {
                bytes_per_item += lanes * body.dtypes[*part].size().max(4);
            }
        }
    }
    let available = target.local_memory.min(MAX_STATE_MEMORY);
    let max_items = (available / bytes_per_item.max(1)).max(1);
    let power_of_two = 1 << max_items.ilog2();
    target.group.min(power_of_two)
}

impl Workload {
    fn new(target: &Target, group: usize, results: usize, length: usize) -> Self {
        Self { results, length, group, full_groups: GROUPS_PER_COMPUTE_UNIT * target.compute_units }
    }

    /// Returns the number of work-items that fill the device.
    fn full_items(&self) -> usize {
        self.full_groups * self.group
    }

    /// Returns a team that is small enough for each work-item to have some work, unless the device would then be idle.
    fn busy_team(&self) -> usize {
        let has_enough_work = self.results * self.length >= MIN_ITERATIONS * self.full_items();
        let iterations = if has_enough_work { MIN_ITERATIONS } else { 1 };
        self.length.div_ceil(iterations).next_power_of_two().min(self.group)
    }

    fn column_team(&self, is_windowed: bool) -> usize {
        let windows_fill_device = is_windowed && self.results >= self.full_items();
        if self.length <= SHORT_COLUMN || windows_fill_device {
            return 1;
        }
        self.busy_team().min(self.largest_column_team(MAX_COLUMN_TEAM))
    }

    /// A team pays for a scan with barriers, so it is only as large as it takes to fill the device.
    fn column_scan_team(&self) -> usize {
        let filling_team = (2 * self.full_items() / self.results).next_power_of_two();
        let one_for_each_element = self.length.next_power_of_two();
        filling_team.min(one_for_each_element).min(self.largest_column_team(MAX_COLUMN_SCAN_TEAM))
    }

    /// Returns `max_team`, or a larger team if there are too few results for so many teams in one group.
    fn largest_column_team(&self, max_team: usize) -> usize {
        let group_x = self.results.next_power_of_two().min(self.group.div_ceil(max_team));
        self.group / group_x
    }

    /// Returns the iterations of each work-item. If they do not cover a whole result, the reduction is split.
    fn iterations_per_item(&self, team: usize, has_scan: bool, is_windowed: bool) -> usize {
        let unsplit = self.length.div_ceil(team);
        let teams_per_group = self.group / team;
        let groups = self.results.div_ceil(teams_per_group);
        if has_scan || unsplit <= MAX_UNSPLIT_ITERATIONS {
            return unsplit;
        }
        if groups >= self.full_groups && (unsplit <= MAX_UNSPLIT_ITERATIONS_IF_FULL || is_windowed) {
            return unsplit;
        }
        let wanted_groups = SPLIT_WAVES * self.full_groups;
        (unsplit * groups / wanted_groups).clamp(MIN_SPLIT_ITERATIONS, MAX_SPLIT_ITERATIONS)
    }
}

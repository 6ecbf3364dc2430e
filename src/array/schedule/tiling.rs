//! Laying a body's loops over work-items: which loops the vectors run along, and what share each group takes.

use super::affine::Affine;
use super::body::{Body, Id, Value, in_memory_order};
use super::kernel::{Form, Kernel};
use super::target::Target;
use crate::types::Scalar;

/// On a CPU a shorter run wastes more lanes than it costs to fill them from several runs.
const SHORT_RUN: usize = 12;
/// PoCL compiles a kernel again for a launch of more work-items.
pub(super) const MAX_CPU_GROUPS: usize = 65_000;
const MAX_GPU_GROUPS: usize = 1 << 23;

#[derive(Debug)]
pub(super) struct Tiling {
    pub form: Form,
    /// The loops that make up `x`, `y` and `z`, each outermost first.
    pub levels: [Vec<Id>; 3],
    pub lengths: [usize; 3],
    /// A group's share of each.
    pub spans: [usize; 3],
    pub width: usize,
    pub group: usize,
    /// The work-items of a group that lie along `x`.
    pub breadth: usize,
}

impl Tiling {
    pub fn of(body: &Body, target: &Target) -> Self {
        let in_memory = body.live().filter(|(_, value, _)| matches!(value, Value::Load(..))).map(|(.., dtype)| dtype);
        let widest =
            in_memory.chain(body.stores.iter().map(|store| body.values[store.value].1)).map(|ty| ty.size()).max();
        let sums_doubles = body.live().any(|(id, _, dtype)| body.is_reduction(id) && dtype == Scalar::Double);
        let width = match (target.has_vectors, target.is_gpu) {
            (false, _) => 1,
            // Doubles fill twice the registers, and a few sums of them would spill.
            (true, false) if sums_doubles => (target.lanes / 2).max(8),
            (true, false) => target.lanes,
            (true, true) if widest <= Some(2) => 8,
            // Work-items write best side by side, with 16 bytes each.
            (true, true) if body.reduced.is_empty() && body.values[body.stores[0].value].1.size() == 8 => 2,
            (true, true) => 4,
        };
        let (form, levels) = (Form::Elementwise, Default::default());
        let mut tiling = Self { form, levels, lengths: [1; 3], spans: [1; 3], width, group: target.group, breadth: 1 };
        let loads = body.main_loads(body.stores.iter().map(|store| store.value));
        if body.reduced.is_empty() {
            tiling.each(body, &loads, target);
        } else {
            tiling.reduction(body, &loads, target);
            tiling.limit_partial_results(body, target);
        }
        tiling
    }

    pub fn tiles(&self) -> [usize; 2] {
        [0, 1].map(|level| self.lengths[level].div_ceil(self.spans[level]))
    }

    pub fn groups(&self) -> usize {
        self.tiles()[0] * self.tiles()[1] * self.lengths[2].div_ceil(self.spans[2])
    }

    /// Into how many parts the reduced loop is split.
    pub fn parts(&self) -> usize {
        match self.form {
            Form::Elementwise | Form::Matmul => 1,
            Form::RowReduce => self.tiles()[0],
            Form::ColumnReduce => self.tiles()[1],
        }
    }

    /// The loops outside and inside the counter of the parts, as their states are best laid out.
    pub fn around_parts(&self) -> [Vec<Id>; 2] {
        let [x, y, z] = self.levels.clone();
        if self.form == Form::RowReduce { [y, Vec::new()] } else { [z, x] }
    }

    /// The reduced loops that this kernel runs as if they were kept, for the next one to fold.
    pub fn deferred(&self, body: &Body) -> Vec<Id> {
        let outer = if self.form == Form::RowReduce { &self.levels[1][..] } else { &[] };
        outer.iter().copied().filter(|id| body.reduced.contains(id)).collect()
    }

    /// Makes the parts of a split reduction longer where their results would fill much memory, as for all pairs of a
    /// million points.
    fn limit_partial_results(&mut self, body: &Body, target: &Target) {
        const MOST_PARTIAL_RESULTS: usize = 1 << 24;
        let most_parts = MOST_PARTIAL_RESULTS / body.turns(&body.kept);
        let level = if self.form == Form::RowReduce { 0 } else { 1 };
        let longer = self.parts().div_ceil(most_parts.max(16));
        if longer == 1 || !target.has_long_loops {
            return;
        }
        self.spans[level] *= longer;
        if self.form == Form::ColumnReduce && !target.is_gpu {
            // A narrower strip keeps one work-item's time short.
            self.spans[0] = (self.spans[0] / longer).next_multiple_of(self.width).max(self.width);
        }
    }

    /// Whether what follows a reduction had better be a kernel of its own. A CPU finishes each row by itself, so after
    /// many short rows a costly function such as a sigmoid would run without vectors.
    pub fn wants_epilogue_apart(&self, body: &Body, target: &Target) -> bool {
        let [length, rows, _] = self.lengths;
        let is_many_rows = self.form == Form::RowReduce && !target.is_gpu && rows >= 1024;
        is_many_rows && body.epilogue_cost() >= (length / 8).max(24) && body.reduction_used_within().is_none()
    }

    fn lay(&mut self, body: &Body, form: Form, levels: [&[Id]; 3]) {
        (self.form, self.levels, self.lengths) = (form, levels.map(Vec::from), levels.map(|loops| body.turns(loops)));
    }

    fn vectors(&self) -> usize {
        self.lengths[0].div_ceil(self.width)
    }

    /// The elements that make a CPU's work-item worth its start. No work-item loops more than some ten thousand
    /// times: llvmpipe cuts loops short at 65,535.
    fn stretch(&self) -> usize {
        (512 * self.width).max(2048)
    }

    fn each(&mut self, body: &Body, loads: &[Affine], target: &Target) {
        let mut order = in_memory_order(&body.kept, &body.stores[0].at);
        // Channels that come from different parts are written one by one, so that all lanes have the same part.
        let channel = order.last().copied().filter(|id| !target.is_gpu && is_short_concat_axis(body, &order, *id));
        order.retain(|id| Some(*id) != channel);
        let (outer, run) = order.split_at(order.len() - inner_run(body, &order, SHORT_RUN));
        // A load that runs across the store is read in tiles, so that each line of the cache is fetched once.
        let crossing = loads.iter().filter(|at| run.last().is_some_and(|id| at.factor(*id) != 0)).find_map(|at| {
            in_memory_order(&order, at).into_iter().rfind(|id| at.factor(*id) != 0).filter(|id| outer.contains(id))
        });
        let crossing = channel.or(crossing);
        let rows: Vec<_> = outer.iter().copied().filter(|id| Some(*id) != crossing).chain(crossing).collect();
        let is_flat = target.is_gpu && crossing.is_none();
        self.lay(body, Form::Elementwise, if is_flat { [&order, &[], &[]] } else { [run, &rows, &[]] });
        let height = crossing.map_or(1, |id| body.length(id));
        if target.is_gpu {
            self.breadth = self.group / height.next_power_of_two().min(self.group.div_ceil(8));
            self.spans = [self.breadth * self.width, self.group / self.breadth, 1];
        } else {
            let most = (self.stretch() / height.min(128)).next_multiple_of(self.width);
            self.spans[0] = most.min(self.vectors() * self.width);
            self.spans[1] = (self.stretch() / self.spans[0]).max(1);
        }
        self.thin_out(target, usize::from(self.tiles()[1] > self.tiles()[0]));
    }

    /// Gives each group more of a level until they are few enough.
    fn thin_out(&mut self, target: &Target, level: usize) {
        let most = if target.is_gpu || !target.has_long_loops { MAX_GPU_GROUPS } else { MAX_CPU_GROUPS };
        self.spans[level] *= self.groups().div_ceil(most).min(if target.is_gpu { usize::MAX } else { 8 });
    }

    fn reduction(&mut self, body: &Body, loads: &[Affine], target: &Target) {
        let all: Vec<_> = body.kept.iter().chain(&body.reduced).copied().collect();
        let order = loads.first().map_or(all.clone(), |at| in_memory_order(&all, at));
        let innermost = order.iter().rfind(|id| loads.first().is_none_or(|at| at.factor(**id) != 0));
        let is_along_memory = innermost.is_none_or(|id| body.reduced.contains(id));
        let (kept, reduced): (Vec<_>, Vec<_>) = order.iter().partition(|id| body.kept.contains(id));
        let (rows, depth) = (body.turns(&kept), body.turns(&reduced));
        let (outer, run) = kept.split_at(kept.len() - inner_run(body, &kept, 0));
        // Neighbouring results of a filter or a pool read neighbouring memory, which their own short runs do not.
        let is_windowed = loads.first().zip(kept.last()).zip(reduced.last()).is_some_and(|((at, across), along)| {
            let is_broken = body.turns(&reduced[reduced.len() - inner_run(body, &reduced, 0)..]) < depth.min(8);
            let [across, along] = [across, along].map(|id| at.factor(*id).unsigned_abs());
            across > 0 && (across == along || is_broken && across <= 4 * along) && rows >= 4 * depth
        });
        let is_along = match (target.is_gpu, is_along_memory) {
            _ if is_windowed => false,
            (true, _) => is_along_memory,
            (false, true) => depth >= 8 || rows < 16,
            (false, false) => body.turns(run) < SHORT_RUN && depth >= SHORT_RUN,
        };
        if target.is_gpu {
            self.lay(
                body,
                if is_along { Form::RowReduce } else { Form::ColumnReduce },
                if is_along { [&reduced, &kept, &[]] } else { [&kept, &reduced, &[]] },
            );
            return self.share_in_groups(body, target, is_windowed);
        }
        if is_along {
            let (deferred, along) = reduced.split_at(reduced.len() - inner_run(body, &reduced, 32));
            self.lay(body, Form::RowReduce, [along, &[&kept, deferred].concat(), &[]]);
            // Rows that interleave in memory go to one work-item, which then finds them in its cache.
            let together = if is_along_memory { 1 } else { body.turns(run) };
            let (length, is_plenty) = (self.vectors() * self.width, self.lengths[1] >= 4 * target.compute_units);
            let longest = self.stretch() * if is_plenty && together == 1 && self.width > 1 { 8 } else { 2 };
            let part = self.width * if together == 1 { 1024 } else { 512 };
            self.spans[0] = if length <= longest || body.has_scan() { length } else { part };
            self.spans[1] = (self.stretch() / self.spans[0]).max(1).next_multiple_of(together);
            self.thin_out(target, 1);
        } else {
            let (outer, run) = if body.turns(run) < SHORT_RUN { (&[][..], &kept[..]) } else { (outer, run) };
            self.lay(body, Form::ColumnReduce, [run, &reduced, outer]);
            let strip = self.vectors().div_ceil(self.vectors().div_ceil(Kernel::STRIP));
            let most = if is_windowed && target.has_long_loops || body.has_scan() {
                1 << 16
            } else {
                (128 * Kernel::STRIP / strip).min(2048)
            };
            let (strip, height) = (strip * self.width, depth.div_ceil(depth.div_ceil(most)));
            self.spans = [strip, height, (2 * self.stretch() / (strip * height)).max(1)];
            if target.has_long_loops && self.lengths[2] > 1 {
                self.thin_out(target, 2);
            }
        }
    }

    /// A GPU's work-items each fold a short run, and then a group merges theirs in local memory. Short runs keep a
    /// float sum's error near that of pairwise summation.
    fn share_in_groups(&mut self, body: &Body, target: &Target, is_windowed: bool) {
        let is_shared = |value: &Value<_, _>| matches!(value, Value::Reduce(..) | Value::Scan(..));
        let states = body.live().filter(|(_, value, _)| is_shared(value)).flat_map(|(_, value, _)| value.operands());
        let lanes = if self.form == Form::ColumnReduce { self.width } else { 1 };
        let state_size = lanes * states.map(|id| body.values[*id].1.size().max(4)).sum::<usize>();
        self.group = self.group.min(1 << (target.local_memory.min(32 << 10) / state_size.max(1)).max(1).ilog2());
        let (group, plenty) = (self.group, 2 * target.compute_units);
        let (level, steps) = if self.form == Form::RowReduce { (0, self.vectors()) } else { (1, self.lengths[1]) };
        let others = if self.form == Form::RowReduce { self.lengths[1] } else { self.vectors() };
        // The work-items that share a result: few enough that each has work, unless the device would stand idle.
        let turns_each = if others * steps >= 4 * plenty * group { 4 } else { 1 };
        let mut team = steps.div_ceil(turns_each).next_power_of_two().min(group);
        if self.form == Form::ColumnReduce {
            team = if steps <= 8 || is_windowed && others >= plenty * group {
                1
            } else {
                team.min(group / others.next_power_of_two().min(group.div_ceil(8)))
            };
        }
        if self.form == Form::ColumnReduce && body.has_scan() {
            // A team pays for a scan with barriers, so it is only as large as it takes to fill the device.
            let filling = (2 * plenty * group / others).next_power_of_two();
            team =
                filling.min(steps.next_power_of_two()).min(group / others.next_power_of_two().min(group.div_ceil(32)));
        }
        self.breadth = if self.form == Form::RowReduce { team } else { group / team };
        self.spans = [self.breadth * self.width, group / self.breadth, 1];
        let (turns, groups) = (steps.div_ceil(team), others.div_ceil(group / team));
        let is_whole = body.has_scan() || turns <= 16 || groups >= plenty && (turns <= 128 || is_windowed);
        self.spans[level] *= if is_whole { turns } else { (turns * groups / (8 * plenty)).clamp(8, 32) };
    }
}

/// Whether a concatenation runs along that loop, which is short beside the others.
fn is_short_concat_axis(body: &Body, loops: &[Id], id: Id) -> bool {
    let is_seam = |value: &Value<Affine, usize>| matches!(value, Value::Bounded(at, ..) if at.factor(id) != 0);
    body.length(id) < SHORT_RUN
        && body.turns(loops) >= SHORT_RUN * body.length(id)
        && body.live().any(|(_, value, _)| is_seam(value))
}

/// How many of the last loops go together as one: those that every index runs through evenly, and further ones while
/// there are fewer than `least` turns.
fn inner_run(body: &Body, loops: &[Id], least: usize) -> usize {
    let indexes: Vec<_> = body.live().filter_map(|(_, value, _)| value.index()).collect();
    let joins = |count: &usize| {
        let (outer, run) = (loops[loops.len() - count - 1], &loops[loops.len() - count..]);
        let follows = |at: &Affine| at.factor(outer) == at.factor(run[0]).wrapping_mul(body.length(run[0]) as i64);
        body.turns(run) < least || indexes.iter().copied().chain(body.stores.iter().map(|store| &store.at)).all(follows)
    };
    (1..loops.len()).find(|count| !joins(count)).unwrap_or(loops.len())
}

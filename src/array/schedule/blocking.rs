//! Cutting a product into blocks: which loops are its rows, columns and batch, and what share each group takes.

use super::affine::Affine;
use super::body::{Access, Body, Id, Value, in_memory_order};
use super::target::Target;
use super::tiling::MAX_CPU_GROUPS;
use super::tuning::{Core, Registers, Work, rows_for};
use crate::types::Scalar;

/// No sum runs longer than this before it is set aside, so that small terms still count.
const LONGEST_SUM: usize = 1 << 16;

pub(super) struct Blocking {
    /// The loops of the columns, the rows, the batch and the depth, each outermost first.
    pub levels: [Vec<Id>; 4],
    pub lengths: [usize; 4],
    pub spans: [usize; 4],
    /// The depth that goes through local memory at once.
    pub chunk: usize,
    pub core: Core,
    /// That of the rows and that of the columns, and whether its memory runs along the depth.
    pub factors: [(Id, bool); 2],
    pub is_transposed: bool,
    pub streams_rows: bool,
}

impl Blocking {
    /// `None` if the body has no product, or one that is better computed as a plain sum.
    pub fn of(body: &Body, target: &Target) -> Option<Self> {
        let (dot, summand, mut factors) = body.dot()?;
        let order = in_memory_order(&body.kept, &body.stores[0].at);
        let [first, second] = factors.map(|factor| body.needed([factor], |_| false));
        let class = |test: &dyn Fn(Id) -> bool| order.iter().copied().filter(|id| test(*id)).collect::<Vec<_>>();
        let (mut rows, mut columns) = (class(&|id| !second[id]), class(&|id| second[id] && !first[id]));
        let [down, across] = [&rows, &columns].map(|loops| body.turns(loops));
        if down.min(across) == 1 || !target.has_vectors || !target.has_long_loops {
            return None;
        }
        // The columns are the side that runs along the result's memory, unless that is too short to fill vectors.
        let runs_down = order.iter().rfind(|id| !(first[**id] && second[**id])).is_some_and(|id| rows.contains(id));
        let (near, far) = if runs_down { (down, across) } else { (across, down) };
        // But a CPU would spend longer on turning a long side that lies along the depth than on a few products with it.
        let (long, edge) = if down > across { (factors[0], &rows) } else { (factors[1], &columns) };
        let streams_rows = !target.is_gpu
            && near.min(far) <= 32
            && near.max(far).min(body.turns(&body.reduced)) >= 64
            && is_k_major(body, long, edge);
        let is_transposed =
            if streams_rows { far < near } else { near < far && near <= if target.is_gpu { 16 } else { 11 } };
        if runs_down != is_transposed {
            std::mem::swap(&mut rows, &mut columns);
            factors.reverse();
        }
        let factors = [(factors[0], &rows), (factors[1], &columns)].map(|(id, edge)| (id, is_k_major(body, id, edge)));
        let levels = [columns, rows, class(&|id| first[id] && second[id]), body.reduced.clone()];
        let (lengths, core) =
            (levels.each_ref().map(|loops| body.turns(loops)), Core::Cpu(Registers { rows: 1, vectors: 1 }));
        let blocking = Self { levels, lengths, spans: [1; 4], chunk: 1, core, factors, is_transposed, streams_rows };
        let (factor, sum) = (body.values[factors[0].0].1, body.values[dot].1);
        if !target.is_gpu {
            return blocking.for_cpu(target, factor, sum);
        }
        let elements = lengths[2].saturating_mul(lengths[3]).saturating_mul(lengths[0] + lengths[1]);
        let are_direct = factors.map(|(id, _)| seems_direct(body, id));
        let is_cached = elements < (40 << 20) / factor.size() || down.min(across) >= 512;
        blocking.for_gpu(target, &Work { factor, sum, summand, are_direct, is_cached })
    }

    pub fn counts(&self) -> [usize; 4] {
        std::array::from_fn(|level| self.lengths[level].div_ceil(self.spans[level]))
    }

    pub fn parts(&self) -> usize {
        self.counts()[3]
    }

    /// The loops that tell results apart, outermost first.
    pub fn kept(&self) -> Vec<Id> {
        self.levels[..3].iter().rev().flatten().copied().collect()
    }

    /// Takes the tile, and the number of parts of the depth, that are likely to be quickest.
    fn for_gpu(mut self, target: &Target, work: &Work) -> Option<Self> {
        let Work { factor, sum, .. } = *work;
        let [columns, rows, batch, depth] = self.lengths;
        let choices = rows_for(target, work).into_iter().flat_map(|row| {
            let ([height, width], k_tile) = (row.tile.edges(), row.tile.k_tile(factor));
            let tiles = rows.div_ceil(height) * columns.div_ceil(width) * batch;
            let filling = (1..=8).map(move |times| times * target.compute_units / tiles);
            (1..=4).chain(filling).map(move |parts| {
                let span = depth.div_ceil(parts.max(depth.div_ceil(LONGEST_SUM))).next_multiple_of(k_tile);
                let parts = depth.div_ceil(span);
                let merging = if parts > 1 { 10_000 + parts * batch * rows * columns * sum.size() / 1000 } else { 0 };
                (row.estimate(target, tiles * parts, span, work) + merging as f64, row.tile, span)
            })
        });
        let (_, tile, span) = choices.min_by(|a, b| a.0.total_cmp(&b.0))?;
        (self.core, self.chunk, self.spans) =
            (Core::Gpu(tile), tile.k_tile(factor), [tile.edges()[1], tile.edges()[0], 1, span]);
        Some(self)
    }

    /// A group's local memory holds a chunk of its columns, one of a strip of rows, and the sums so far.
    fn for_cpu(mut self, target: &Target, factor: Scalar, sum: Scalar) -> Option<Self> {
        /// The multiplications that make a work-item worth its start.
        const WORTH: usize = 1 << 19;
        let ([columns, rows, batch, depth], size) = (self.lengths, Registers::working(factor, sum).size());
        let registers = Registers::of(target, columns, size);
        let (units, most) = ([16 * registers.vectors, registers.strip(), 1, 16], registers.most_depth(target, size));
        let most = if factor == Scalar::UChar { most.min(256) } else { most };
        let even = |length: usize, most: usize, unit| {
            length.div_ceil(length.div_ceil(most / unit * unit)).next_multiple_of(unit)
        };
        if most == 0 {
            return None;
        }
        self.chunk = even(depth, if depth <= most { most } else { most.min(256) }, 16);
        let (room, strip) = (target.local_memory / 4 * 3, units[1] * sum.size());
        let widest = ((room / 2 / (self.chunk * size)).min((room / 2 / strip).saturating_sub(16))).min(1024);
        if widest < units[0] {
            return None;
        }
        let width = even(columns, widest, units[0]);
        let tallest =
            if depth <= self.chunk { 4096 } else { (room - width * self.chunk * size) / ((width + 16) * sum.size()) };
        self.spans = [width, even(rows, tallest, units[1]), 1, even(depth, LONGEST_SUM, 16)];
        let work = |spans: [usize; 4]| spans[0] * spans[1].min(rows.next_multiple_of(8)) * spans[3].min(depth);
        // The longest side is cut further until all compute units have the same number of groups, or many.
        while let groups @ ..=1024 = self.counts().iter().product::<usize>()
            && groups < 6 * target.compute_units
            && !groups.is_multiple_of(target.compute_units)
            && work(self.spans) >= 2 * WORTH
        {
            let level =
                [0, 1, 3].into_iter().max_by_key(|level| self.spans[*level] / if *level == 3 { 32 } else { 1 })?;
            if self.spans[level] == units[level] {
                break;
            }
            self.spans[level] = even(self.lengths[level], self.spans[level] - units[level], units[level]);
        }
        let groups = self.counts().iter().product::<usize>();
        self.spans[2] = (WORTH / work(self.spans)).max(groups.div_ceil(MAX_CPU_GROUPS)).clamp(1, batch);
        // A few steps of the depth are not worth turning.
        self.factors[1].1 &= depth > 4;
        self.core = Core::Cpu(registers);
        Some(self)
    }
}

/// Whether a factor's neighbours in memory lie along the depth, in runs that are worth reading so.
fn is_k_major(body: &Body, factor: Id, edge: &[Id]) -> bool {
    let loads = body.main_loads([factor]);
    let Some((at, along)) = loads.first().zip(body.reduced.last()) else { return false };
    let step = |id: &Id| at.factor(*id).unsigned_abs().wrapping_sub(1);
    let follows = |pair: &[Id]| at.factor(pair[0]) == at.factor(pair[1]).wrapping_mul(body.length(pair[1]) as i64);
    edge.iter().all(|id| step(along) < step(id)) && (body.length(*along) >= 8 || body.reduced.windows(2).all(follows))
}

/// Whether a factor is likely to turn out `Factor::is_direct`.
fn seems_direct(body: &Body, factor: Id) -> bool {
    let (Value::Load(_, at, Access::Uniform), dtype) = &body.values[factor] else { return false };
    let is_aligned = |Affine { terms, .. }: &Affine| {
        terms.iter().filter(|term| term.1 * dtype.size() as i64 % 16 != 0).map(|term| term.1).eq([1])
    };
    is_aligned(at)
}

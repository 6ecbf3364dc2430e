//! Plans the passes over the reduced counter, with their reductions and scans, and so finishes a plan.

use super::planner::{Planned, Planner, Section, registers_of};
use super::registers;
use super::steps::{Accumulator, Extent, Plan, Step, X};
use crate::array::backend::host::functions::{lane_of, reduction_of, reduction_of_scan};
use crate::array::ir::{ElementwiseOp, Function, ReduceOp, dtype};
use crate::array::schedule::{Affine, Id, Value};
use crate::types::Scalar;
use host_kernels::reduce::{DOT_BFLOAT_ROWS, Reducer, Reduction, dot_rows};
use host_kernels::scan::scanner;
use smallvec::{SmallVec, smallvec};

/// One level of an accumulator collects this many states before it hands its own to the next.
pub const LEVEL_CAPACITY: usize = 32;
pub const MAX_LEVELS: usize = 4;
/// The bytes that a step works through in a nanosecond.
const BYTES_PER_NANOSECOND: usize = 32;

type Parts = SmallVec<[Planned; 3]>;

impl<'a> Planner<'a> {
    /// Plans all of the body's stores.
    pub fn finish(mut self) -> Plan {
        let body = self.body;
        let mut passes_before = vec![None; body.values.len()];
        let passes: Vec<_> = body.stored_values().map(|id| self.passes_before(id, &mut passes_before)).collect();
        for pass in 0..=passes.iter().copied().max().unwrap_or(0) {
            let mut endings = Vec::new();
            for (id, value) in body.live() {
                if let Value::Reduce(op, operands) = value
                    && passes_before[id] == Some(pass + 1)
                {
                    self.reduce(id, *op, operands, &mut endings);
                }
            }
            for (store, _) in body.stores.iter().zip(&passes).filter(|(_, before)| **before == pass) {
                self.store(store);
            }
            self.end_pass();
            self.steps[Section::Outer as usize].append(&mut endings);
        }

        let [setup, steps, _] = self.steps;
        let (offsets, bytes) = registers::allocate(&setup, &steps, &self.register_sizes, &self.lasting);
        let work = self.work[Section::Inner as usize].saturating_mul(self.grid.tiles_in_pass());
        let nanoseconds = work.saturating_add(self.work[Section::Outer as usize]) / BYTES_PER_NANOSECOND;
        let Self { grid, run_lists, accumulators, .. } = self;
        Plan { grid, setup, steps, offsets, bytes, run_lists, accumulators, nanoseconds }
    }

    /// Returns how many passes must have ended before a value can be computed. `known` keeps the answers.
    fn passes_before(&self, id: Id, known: &mut [Option<usize>]) -> usize {
        if let Some(passes) = known[id] {
            return passes;
        }
        let value = &self.body.values[id];
        let variables = value.index().into_iter().flat_map(|at| at.variables());
        let needs = value.operands().iter().copied().chain(variables);
        let latest = needs.map(|need| self.passes_before(need, known)).max().unwrap_or(0);
        let passes = latest + usize::from(self.body.is_reduction(id));
        known[id] = Some(passes);
        passes
    }

    /// Plans a reduction. The steps that must follow its pass go to `endings`.
    fn reduce(&mut self, id: Id, op: ReduceOp, operands: &[Id], endings: &mut Vec<Step>) {
        let reduction = reduction_of(op);
        let dtype = self.body.dtypes[operands[0]];
        let reducer = Reducer::of(reduction, lane_of(dtype)).expect("the type has this reduction");
        let rounds = dtype::is_float(dtype) && matches!(reduction, Reduction::Sum | Reduction::Moments);

        // Each part of a sum is a reduction of its own.
        let parts_each = if reduction == Reduction::Sum { 1 } else { operands.len() };
        let mut state = Parts::new();
        for parts in operands.chunks(parts_each) {
            let of_tile = self.reduce_tile(op, reducer, parts);
            // A tile of whole rows has their final states already.
            let is_final = self.grid.reduced == Some(X) && self.reduced_section() == Section::Outer;
            state.extend(if is_final { of_tile } else { self.accumulate(reducer, of_tile, rounds, endings) });
        }
        self.states.push((id, state));
    }

    /// Returns the states of one tile: one for each row if rows are reduced, and otherwise one for each element.
    fn reduce_tile(&mut self, op: ReduceOp, reducer: Reducer, operands: &[Id]) -> Parts {
        let reduces_rows = self.grid.reduced == Some(X);
        if reduces_rows
            && op == ReduceOp::Sum
            && let Some(sums) = self.dot_rows(operands[0])
        {
            return smallvec![sums];
        }
        let mut tile = Parts::new();
        for (part, operand) in operands.iter().enumerate() {
            let value = if is_position(op, part) { self.position(*operand) } else { self.value(*operand) };
            tile.push(self.spread(value, self.full()));
        }
        if !reduces_rows {
            return tile;
        }
        let states: Parts = tile.iter().map(|part| self.new_row_state(part.size)).collect();
        let step = Step::ReduceRows { out: registers_of(&states), from: registers_of(&tile), reducer };
        self.push(Planned { section: states[0].section, ..tile[0] }, tile.len(), step);
        states
    }

    fn new_row_state(&mut self, size: usize) -> Planned {
        self.new_register(Extent { along_x: false, ..self.full() }, self.reduced_section(), size)
    }

    /// Sums a product of floats in one step, which keeps reading memory all the time. Returns `None` for other summands.
    fn dot_rows(&mut self, summand: Id) -> Option<Planned> {
        let factors = match &self.body.values[summand] {
            Value::Map(Function::Table(ElementwiseOp::Multiply), operands) => [operands[0], operands[1]],
            Value::Map(Function::Table(ElementwiseOp::Square), operands) => [operands[0]; 2],
            _ => return None,
        };
        let dtype = self.body.dtypes[summand];
        let kernel = dot_rows(lane_of(dtype)).filter(|_| !dtype::is_short_float(dtype))?;
        // A model's weights often have 16 bits. They are then widened as they are multiplied.
        let (kernel, values) = match (factors, factors.map(|factor| self.widened_bfloats(factor))) {
            ([_, other], [Some((slot, at)), _]) | ([other, _], [_, Some((slot, at))]) => {
                (DOT_BFLOAT_ROWS, [self.load_bits(slot, at, Scalar::BFloat), self.value(other)])
            }
            _ => (kernel, factors.map(|factor| self.value(factor))),
        };
        let factors = values.map(|value| {
            let is_row = value.extent == Extent::ROW;
            (if is_row { value } else { self.spread(value, self.full()) }.register, is_row)
        });
        let sums = self.new_row_state(dtype.size());
        self.push(Planned { extent: self.full(), ..sums }, 2, Step::DotRows { out: sums.register, factors, kernel });
        Some(sums)
    }

    /// Returns the slot and the address of the `BFloat16` values that a value only casts to floats.
    fn widened_bfloats(&self, id: Id) -> Option<(usize, &'a Affine)> {
        let body = self.body;
        let Value::Map(Function::Cast, operands) = &body.values[id] else { return None };
        let Value::Load(slot, at, _) = &body.values[operands[0]] else { return None };
        (body.dtypes[operands[0]] == Scalar::BFloat && body.dtypes[id] == Scalar::Float).then_some((*slot, at))
    }

    /// Returns a position as the `i64` that the host's reductions keep it in.
    fn position(&mut self, id: Id) -> Planned {
        if let Value::Map(Function::Cast, operands) = &self.body.values[id]
            && matches!(self.body.values[operands[0]], Value::Iota(_))
        {
            return self.position(operands[0]);
        }
        let position = self.value(id);
        self.cast(position, self.body.dtypes[id], Scalar::Long)
    }

    /// Merges the states of all tiles of a pass.
    fn accumulate(&mut self, reducer: Reducer, mut states: Parts, rounds: bool, endings: &mut Vec<Step>) -> Parts {
        let section = self.reduced_section();
        let accumulator = self.new_accumulator(reducer, &states, rounds);
        let step = Step::Accumulate { from: registers_of(&states), into: accumulator.clone() };
        self.push(Planned { section, ..states[0] }, 2 * states.len(), step);
        let extent = Extent { along_y: false, ..accumulator.extent };
        for (state, register) in states.iter_mut().zip(&accumulator.levels[0]) {
            *state = Planned { register: *register, extent, section: Section::Outer, ..*state };
        }
        endings.push(Step::Finish(accumulator));
        states
    }

    /// Returns the section of a step that sees each tile along the reduced counter.
    fn reduced_section(&self) -> Section {
        self.section_of(self.grid.reduced.expect("the body reduces")).max(Section::Outer)
    }

    fn new_accumulator(&mut self, reducer: Reducer, states: &[Planned], rounds: bool) -> Accumulator {
        let needed_levels = 1 + self.grid.tiles_in_pass().ilog(LEVEL_CAPACITY) as usize;
        let extent = states[0].extent;
        let mut levels = Vec::new();
        for _ in 0..if rounds { needed_levels.min(MAX_LEVELS) } else { 1 } {
            let parts: Parts = states.iter().map(|part| self.new_register(extent, Section::Outer, part.size)).collect();
            self.lasting.extend(registers_of(&parts));
            levels.push(registers_of(&parts));
        }
        self.accumulators += 1;
        let sizes = states.iter().map(|part| part.size).collect();
        Accumulator { number: self.accumulators - 1, reducer, extent, sizes, levels }
    }

    /// Returns one part of the final state of a reduction whose pass has ended.
    pub fn state(&mut self, reduction: Id, part: usize, dtype: Scalar) -> Planned {
        let (_, state) = self.states.iter().find(|(id, _)| *id == reduction).expect("its pass has been planned");
        let value = state[part];
        match self.body.values[reduction] {
            Value::Reduce(op, _) if is_position(op, part) => self.cast(value, Scalar::Long, dtype),
            _ => value,
        }
    }

    pub fn scan(&mut self, combine: &Function, operand: Id) -> Planned {
        let lane = lane_of(self.body.dtypes[operand]);
        let scanner = scanner(reduction_of_scan(combine), lane, self.grid.reduced == Some(X)).expect("it is a scan");
        let values = self.value(operand);
        let values = self.spread(values, self.full());
        let carries = self.new_register(Extent::ROW, Section::Outer, size_of::<f64>()).register;
        self.lasting.push(carries);
        let out = self.new_register(self.full(), self.reduced_section(), values.size);
        self.push(out, 8, Step::Scan { out: out.register, from: values.register, carries, scanner })
    }
}

fn is_position(op: ReduceOp, part: usize) -> bool {
    matches!(op, ReduceOp::ArgMin | ReduceOp::ArgMax) && part == 1
}

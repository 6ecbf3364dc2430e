//! Turns a body's values into steps. Each step goes to the outermost place where its operands are known.

use super::slots::SlotTable;
use super::steps::{Extent, Grid, Register, State, Step, X, Y};
use crate::array::backend::host::functions::{ShortFloat, kernel_of, lane_of};
use crate::array::ir::{ElementwiseOp, Function, dtype};
use crate::array::schedule::{Affine, Body, Id, Store, Value};
use crate::types::Scalar;
use host_kernels::{CHUNK, Kernel};
use smallvec::SmallVec;

/// Where a step runs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Section {
    /// Once, before all tiles.
    #[default]
    Setup,
    /// For each tile, outside of the passes.
    Outer,
    /// For each tile of the current pass.
    Inner,
}

/// A value that has been planned.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Planned {
    /// Its register, or for an index that is kept as runs, the number of their list.
    pub register: Register,
    pub is_runs: bool,
    pub extent: Extent,
    pub section: Section,
    /// The bytes of one element.
    pub size: usize,
}

/// A plan under construction.
pub struct Planner<'a> {
    pub body: &'a Body,
    /// The body's loop for each counter.
    pub counters: [Id; 4],
    pub grid: Grid,
    pub slots: &'a mut SlotTable,
    /// The steps of each `Section`.
    pub steps: [Vec<Step>; 3],
    /// The bytes of each register.
    pub register_sizes: Vec<usize>,
    /// The registers that keep their contents from tile to tile.
    pub lasting: Vec<Register>,
    pub run_lists: usize,
    pub accumulators: usize,
    pub planned: Vec<Option<Planned>>,
    /// The final state of each reduction that has been planned.
    pub states: Vec<(Id, SmallVec<[Planned; 3]>)>,
    /// Each value that has been spread, with the result.
    spreads: Vec<[Planned; 2]>,
    /// About how many bytes the steps of each `Section` work through, where arithmetic counts by its cost.
    pub work: [usize; 3],
}

impl<'a> Planner<'a> {
    pub fn new(body: &'a Body, counters: [Id; 4], grid: Grid, slots: &'a mut SlotTable) -> Self {
        Self {
            body,
            counters,
            grid,
            slots,
            steps: Default::default(),
            register_sizes: Vec::new(),
            lasting: Vec::new(),
            run_lists: 0,
            accumulators: 0,
            planned: vec![None; body.values.len()],
            states: Vec::new(),
            spreads: Vec::new(),
            work: [0; 3],
        }
    }

    /// The extent of a whole tile.
    pub fn full(&self) -> Extent {
        Extent { along_x: self.grid.tile[X] > 1, along_y: self.grid.tile[Y] > 1 }
    }

    /// Returns the section in which a counter changes.
    pub fn section_of(&self, counter: usize) -> Section {
        if self.grid.tiles(counter) == 1 {
            Section::Setup
        } else if self.grid.reduced == Some(counter) {
            Section::Inner
        } else {
            Section::Outer
        }
    }

    /// Adds a register for a value.
    pub fn new_register(&mut self, extent: Extent, section: Section, size: usize) -> Planned {
        self.register_sizes.push(extent.count(self.grid.tile).next_multiple_of(CHUNK) * size);
        Planned { register: self.register_sizes.len() - 1, is_runs: false, extent, section, size }
    }

    /// Adds the step that computes a value. `cost` counts additions.
    pub fn push(&mut self, value: Planned, cost: usize, step: Step) -> Planned {
        self.steps[value.section as usize].push(step);
        self.work[value.section as usize] += cost * value.extent.count(self.grid.tile).max(4 * CHUNK) * value.size;
        value
    }

    /// Ends the current pass. What it has computed is gone afterwards.
    pub fn end_pass(&mut self) {
        let steps = std::mem::take(&mut self.steps[Section::Inner as usize]);
        if !steps.is_empty() {
            self.steps[Section::Outer as usize].push(Step::Pass(steps));
        }
        for planned in &mut self.planned {
            planned.take_if(|value| value.section == Section::Inner);
        }
        self.spreads.retain(|[_, spread]| spread.section != Section::Inner);
    }

    /// Returns one of the body's values. The first call plans it, after all that it needs.
    pub fn value(&mut self, id: Id) -> Planned {
        if let Some(planned) = self.planned[id] {
            return planned;
        }
        let dtype = self.body.dtypes[id];
        let planned = match &self.body.values[id] {
            Value::Const(vertex) => self.constant(*vertex, dtype),
            Value::Load(slot, at, _) => self.load(*slot, at, dtype),
            Value::Map(function, operands) => self.map(function, operands, dtype),
            Value::Choose(parts) => self.choose(parts, dtype),
            Value::Iota(at) => {
                let indexes = self.index_list(at);
                self.cast(indexes, Scalar::Long, dtype)
            }
            Value::Quotient(..) | Value::Bounded(..) | Value::Position(..) => self.index_value(id),
            Value::State(reduction, part) => self.state(*reduction, *part, dtype),
            Value::Scan(combine, operand, _) => self.scan(combine, *operand),
            Value::Loop(_) | Value::Reduce(..) => unreachable!("counters and reductions are no operands"),
        };
        self.planned[id] = Some(planned);
        planned
    }

    fn constant(&mut self, vertex: usize, dtype: Scalar) -> Planned {
        let size = dtype::computed_as(dtype).size();
        let slot = self.slots.position(vertex, size, false);
        let out = self.new_register(Extent::UNIFORM, Section::Setup, size);
        // It fills a chunk already.
        self.spreads.push([out, out]);
        self.push(out, 1, Step::Constant { out: out.register, slot, size })
    }

    /// Loads values with the bits that they have in memory. So a float of 16 bits is not yet widened.
    pub fn load_bits(&mut self, slot: usize, at: &Affine, dtype: Scalar) -> Planned {
        let slot = self.slots.position(slot, dtype.size(), false);
        let (at, section) = self.address(at);
        let out = self.new_register(at.extent, section, dtype.size());
        let cost = if at.lists.is_empty() { 4 } else { 16 };
        self.push(out, cost, Step::Load { out: out.register, slot, at })
    }

    fn load(&mut self, slot: usize, at: &Affine, dtype: Scalar) -> Planned {
        let loaded = self.load_bits(slot, at, dtype);
        match ShortFloat::of(dtype) {
            Some(short) => self.apply(short.widen, &[loaded], size_of::<f32>(), 1),
            None => loaded,
        }
    }

    fn map(&mut self, function: &Function, operands: &[Id], dtype: Scalar) -> Planned {
        let mut operands = SmallVec::<[Id; 4]>::from(operands);
        if ignores_second_operand(function, dtype) {
            operands[1] = operands[0];
        }
        let values: SmallVec<[Planned; 4]> = operands.iter().map(|operand| self.value(*operand)).collect();
        let from = self.body.dtypes[operands[operands.len() - 1]];
        if *function == Function::Cast {
            return self.cast(values[0], from, dtype);
        }
        let size = dtype::computed_as(dtype).size();
        // The graph's costs are those of a device's built-in functions, which take longer than ours.
        let result = self.apply(kernel_of(function, from, dtype), &values, size, function.cost().div_ceil(2));
        if function.never_rounds() { result } else { self.rounded(result, dtype) }
    }

    pub fn cast(&mut self, value: Planned, from: Scalar, to: Scalar) -> Planned {
        if from == to {
            return value;
        }
        let are_like_integers = dtype::is_integer(from) && dtype::is_integer(to) && from.size() == to.size();
        let keeps_bits = are_like_integers || (lane_of(from) == lane_of(to) && to != Scalar::Bool);
        let size = dtype::computed_as(to).size();
        let result =
            if keeps_bits { value } else { self.apply(kernel_of(&Function::Cast, from, to), &[value], size, 2) };
        self.rounded(result, to)
    }

    /// Rounds a result to its type, if that is a float of 16 bits.
    fn rounded(&mut self, value: Planned, dtype: Scalar) -> Planned {
        let Some(short) = ShortFloat::of(dtype) else { return value };
        let narrow = self.apply(short.narrow, &[value], dtype.size(), 1);
        self.apply(short.widen, &[narrow], value.size, 1)
    }

    /// Takes each element from the part of a concatenation that it lies in.
    fn choose(&mut self, parts: &[[Id; 2]], dtype: Scalar) -> Planned {
        let select = kernel_of(&Function::Table(ElementwiseOp::Where), dtype, dtype);
        let [_, last_part] = parts[parts.len() - 1];
        let mut chosen = self.value(last_part);
        for [clamp, part] in &parts[..parts.len() - 1] {
            let is_within = self.is_within(*clamp);
            let part = self.value(*part);
            chosen = self.apply(select, &[is_within, part, chosen], part.size, 1);
        }
        chosen
    }

    /// Runs a kernel whose results have `size` bytes.
    pub fn apply(&mut self, kernel: Kernel, operands: &[Planned], size: usize, cost: usize) -> Planned {
        let extent = operands.iter().fold(Extent::UNIFORM, |extent, operand| extent.union(operand.extent));
        let mut section = Section::Setup;
        let mut registers = SmallVec::new();
        for &operand in operands {
            let is_uniform = operand.extent == Extent::UNIFORM && extent != Extent::UNIFORM;
            let operand = if is_uniform { self.repeat(operand, Extent::UNIFORM) } else { self.spread(operand, extent) };
            section = section.max(operand.section);
            registers.push((operand.register, is_uniform));
        }
        let out = self.new_register(extent, section, size);
        self.push(out, cost, Step::Map { out: out.register, kernel, operands: registers, extent })
    }

    /// Returns a value with at least this extent.
    pub fn spread(&mut self, value: Planned, extent: Extent) -> Planned {
        if value.extent == extent { value } else { self.repeat(value, extent) }
    }

    /// Repeats a value to fill a larger extent, or a uniform one to fill a chunk.
    fn repeat(&mut self, value: Planned, extent: Extent) -> Planned {
        if let Some([_, known]) = self.spreads.iter().find(|[from, to]| *from == value && to.extent == extent) {
            return *known;
        }
        // A column's values move when the last tile of a row is narrower.
        let section =
            if value.extent == Extent::COLUMN { value.section.max(self.section_of(X)) } else { value.section };
        let out = self.new_register(extent, section, value.size);
        self.spreads.push([value, out]);
        let extents = [value.extent, extent];
        self.push(out, 1, Step::Spread { out: out.register, from: value.register, size: value.size, extents })
    }

    pub fn store(&mut self, store: &Store) {
        let dtype = self.body.dtypes[store.value];
        let slot = self.slots.position(store.slot, dtype.size(), true);
        let (at, address_section) = self.address(&store.at);
        let mut value = self.value(store.value);
        if let Some(short) = ShortFloat::of(dtype) {
            value = self.apply(short.narrow, &[value], dtype.size(), 1);
        }
        assert!(at.extent.union(value.extent) == at.extent, "two values would be stored in one place");
        let value = self.spread(value, at.extent);

        let section = value.section.max(address_section).max(Section::Outer);
        let steps = &mut self.steps[section as usize];
        if matches!(steps.last(), Some(Step::Map { out, .. }) if *out == value.register) && at.lists.is_empty() {
            steps.insert(steps.len() - 1, Step::Aim { register: value.register, slot, at: at.clone() });
        }
        self.push(Planned { section, ..value }, 4, Step::Store { from: value.register, slot, at });
    }
}

/// Every distribution is given two random words for each value, and these need only the first.
fn ignores_second_operand(function: &Function, dtype: Scalar) -> bool {
    use ElementwiseOp::{Normal, Uniform, UniformBFloat, UniformHalf};
    match function {
        Function::Table(Uniform | UniformHalf | UniformBFloat) => true,
        Function::Table(Normal) => dtype != Scalar::Double,
        _ => false,
    }
}

/// Returns the registers of a state's parts.
pub fn registers_of(parts: &[Planned]) -> State {
    parts.iter().map(|part| part.register).collect()
}

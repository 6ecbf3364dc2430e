//! From a tiled body to a kernel and its arguments. Every size becomes a parameter here, so one list gives both the
//! declaration and the binding.

use super::affine::Affine;
use super::body::{Access, Body, Id, Value};
use super::concat_index::widen_clamps;
use super::kernel::{Argument, Form, Kernel, Level, Line, Output, Parameter, Sum};
use super::snapshot::Memory;
use super::target::{Target, needs_wide_index};
use super::tiling::Tiling;
use crate::array::ir::{ReduceOp, dtype};

pub struct Launch {
    pub kernel: Kernel,
    pub arguments: Vec<Argument>,
    pub groups: usize,
    /// The most groups to launch at once. The first argument is the number of a launch's first group.
    pub groups_at_once: usize,
}

/// For each slot that is a view; the others are new memory.
pub(super) type Views<'a> = &'a dyn Fn(usize) -> Option<&'a Memory>;

pub(super) struct Lowering<'a> {
    body: &'a Body,
    /// The counter of each `Level`.
    counters: [Id; 4],
    views: Views<'a>,
    pub kernel: Kernel,
    pub arguments: Vec<Argument>,
    lines: Vec<Option<Id>>,
}

/// `part` counts the parts of a split reduction.
pub(super) fn lower<'a>(
    mut body: Body,
    tiling: &Tiling,
    part: Option<Id>,
    target: Target,
    views: &dyn Fn(usize) -> Option<&'a Memory>,
) -> Launch {
    body.is_wide |= needs_wide_index(tiling.lengths.iter().product());
    // A GPU's lanes are few and aligned, so that they mostly share their column.
    if !target.is_gpu {
        widen_clamps(&mut body, &tiling.levels[0]);
    }
    let [x, y, z] = body.flatten(&tiling.levels);
    let (counters, views) = ([x, y, z, part.unwrap_or_else(|| body.add_loop(1))], |slot| views(slot));
    let [x, y] = tiling.tiles().map(|count| (count as i64, reciprocal(count, body.is_wide)));
    let ([length_x, length_y, length_z], [span_x, span_y, span_z]) = (tiling.lengths, tiling.spans);
    let sizes = [length_x, length_y, span_x, span_y].map(|size| size as i64).into_iter();
    let sizes = sizes.chain([x.0, x.1[0], x.1[1], y.0, y.1[0], y.1[1], tiling.breadth.ilog2().into()]);
    let sizes = sizes.chain([length_z as i64, span_z as i64]);
    let attempt = |is_spaced| {
        let mut lowering = Lowering::new(&body, counters, &views, target, tiling.form, tiling.width);
        (lowering.kernel.group, lowering.kernel.is_spaced) = (tiling.group, is_spaced);
        lowering.finish(sizes.clone(), tiling.groups())
    };
    let packed = attempt(false);
    // A scan along a row needs each work-item to have neighbouring elements.
    let may_be_spaced = target.is_gpu && tiling.width > 1 && !(tiling.form == Form::RowReduce && body.has_scan());
    if may_be_spaced && !suits_packed_lanes(&packed.kernel) { attempt(true) } else { packed }
}

/// A GPU reads and writes scattered lanes best when neighbouring work-items have neighbouring elements.
fn suits_packed_lanes(kernel: &Kernel) -> bool {
    let loads = kernel
        .lines
        .iter()
        .filter_map(|line| if let Value::Load(.., access) = line.value { Some(access) } else { None });
    let count = |is_packed: bool| {
        loads.clone().filter(|access| *access != Access::Uniform && (*access == Access::Packed) == is_packed).count()
    };
    let are_stores_packed =
        kernel.outputs.iter().all(|output| matches!(output.access, Access::Packed | Access::Uniform));
    are_stores_packed && (count(true) > 0 || count(false) == 0)
}

/// Two numbers by which a kernel divides: `n * first >> second` is exact for all `n` below 2^31.
fn reciprocal(divisor: usize, is_wide: bool) -> [i64; 2] {
    let shift = 31 + divisor.next_power_of_two().ilog2();
    if is_wide { [divisor as i64, 0] } else { [(1_u64 << shift).div_ceil(divisor as u64) as i64, shift.into()] }
}

impl<'a> Lowering<'a> {
    pub fn new(body: &'a Body, counters: [Id; 4], views: Views<'a>, target: Target, form: Form, width: usize) -> Self {
        let (parameters, lines, outputs, is_wide) = (Vec::new(), Vec::new(), Vec::new(), body.is_wide);
        let kernel = Kernel {
            target,
            form,
            group: 1,
            width,
            is_spaced: false,
            is_wide,
            parameters,
            lines,
            outputs,
            matmul: None,
        };
        Self { body, counters, views, kernel, arguments: Vec::new(), lines: vec![None; body.values.len()] }
    }

    /// Lowers the stores, after the numbers that `Kernel::sizes` names.
    pub fn finish(mut self, sizes: impl Iterator<Item = i64>, groups: usize) -> Launch {
        let first_group = 0;
        for number in [first_group].into_iter().chain(sizes).take(self.kernel.sizes().count()) {
            self.number(number);
        }
        for store in &self.body.stores {
            let value = self.line(store.value);
            let parameter = self.slot_parameter(Parameter::Output(self.body.values[store.value].1), store.slot);
            let (at, access) = self.address(store.slot, &store.at, false);
            let is_inner = store.is_inner || self.kernel.form == Form::Elementwise;
            self.kernel.outputs.push(Output { parameter, at, access, value, is_inner });
        }
        Launch { kernel: self.kernel, arguments: self.arguments, groups, groups_at_once: groups }
    }

    fn parameter(&mut self, parameter: Parameter, argument: Argument) -> usize {
        self.kernel.parameters.push(parameter);
        self.arguments.push(argument);
        self.arguments.len() - 1
    }

    /// The parameter for a slot of memory, which all loads or stores of that slot share.
    fn slot_parameter(&mut self, parameter: Parameter, slot: usize) -> usize {
        let known = self.arguments.iter().position(|argument| *argument == Argument::Slot(slot));
        known.unwrap_or_else(|| self.parameter(parameter, Argument::Slot(slot)))
    }

    fn number(&mut self, number: i64) -> usize {
        self.parameter(Parameter::Index, Argument::Number(number))
    }

    fn varies(&mut self, id: Id) -> bool {
        let line = self.line(id);
        self.kernel.lines[line].varies
    }

    fn terms(&mut self, at: &Affine, offset: Option<usize>) -> Sum {
        let term = |&(id, factor): &(Id, i64)| {
            let is_plain = factor == 1 && (id == self.counters[0] || !matches!(self.body.values[id].0, Value::Loop(_)));
            (self.line(id), (!is_plain).then(|| self.number(factor)))
        };
        Sum { offset, terms: at.terms.iter().map(term).collect() }
    }

    fn sum(&mut self, at: &Affine) -> Sum {
        let offset = self.number(at.offset);
        self.terms(at, Some(offset))
    }

    /// Whether the lanes of `at + extra` are the neighbours of an index that is a multiple of their number.
    fn is_aligned(&mut self, at: &Affine, extra: u8) -> bool {
        let (x, width) = (self.counters[0], self.kernel.width as i64);
        let mut others = at.terms.iter().filter(|term| term.0 != x);
        !self.kernel.is_spaced
            && at.factor(x) == 1
            && at.offset.wrapping_add(extra.into()) % width == 0
            && others.all(|(id, factor)| factor % width == 0 && !self.varies(*id))
    }

    /// The one variable of `at` that differs from lane to lane, with its factor.
    fn lone_vector(&mut self, at: &Affine) -> Option<(Id, i64)> {
        let mut varying = at.terms.iter().copied().filter(|(id, _)| self.varies(*id));
        varying.next().filter(|_| varying.next().is_none())
    }

    fn address(&mut self, slot: usize, at: &Affine, is_load: bool) -> (Sum, Access) {
        let ([x, y, ..], mut at) = (self.counters, at.clone());
        // One element runs the same kernel as many, and one row the same as several.
        if self.body.length(x) == 1 {
            at = at.plus(&Affine::variable(x), 1);
        }
        let view = (self.views)(slot);
        let (misalignment, has_slack) = view.map_or((0, true), |view| (view.misalignment, view.has_slack));
        let is_gpu = self.kernel.target.is_gpu;
        let access = match self.lone_vector(&at) {
            Some((id, 1)) if id == x && (has_slack || !is_load) && (!is_gpu || self.is_aligned(&at, misalignment)) => {
                Access::Packed
            }
            Some((id, _)) if id == x => Access::Strided,
            Some((id, 1)) if !is_gpu && self.is_clamped_run(id) => Access::Clamped,
            _ if at.variables().any(|id| self.varies(id)) => Access::Scattered,
            _ => Access::Uniform,
        };
        let offset = self.parameter(Parameter::Index, Argument::Offset(slot, at.offset));
        if self.kernel.form != Form::ColumnReduce && at.factor(y) == 0 {
            at.terms.insert(at.terms.partition_point(|term| term.0 < y), (y, 0));
        }
        let mut sum = self.terms(&at, Some(offset));
        if let Some(place) = at.variables().position(|id| id == x).filter(|_| access == Access::Strided) {
            sum.terms[place].1 = sum.terms[place].1.or_else(|| Some(self.number(1)));
        }
        (sum, access)
    }

    fn is_clamped_run(&mut self, id: Id) -> bool {
        matches!(&self.body.values[id].0, Value::Bounded(at, ..) if self.lone_vector(at) == Some((self.counters[0], 1)))
    }

    pub fn line(&mut self, id: Id) -> Id {
        if let Some(line) = self.lines[id] {
            return line;
        }
        let (given, dtype) = &self.body.values[id];
        let value = match given {
            Value::Loop(_) => {
                Value::Loop(self.counters.iter().position(|counter| *counter == id).expect("loops are laid"))
            }
            Value::Quotient(at, divisor) => {
                let at = if at.offset == 0 { self.terms(at, None) } else { self.sum(at) };
                Value::Quotient(at, reciprocal(*divisor, self.kernel.is_wide).map(|number| self.number(number))[0])
            }
            Value::Bounded(at, last, boundary) => Value::Bounded(self.sum(at), self.number(*last as i64), *boundary),
            Value::Position(of, length) => Value::Position(self.line(*of), self.number(*length as i64)),
            Value::Const(vertex) => {
                Value::Const(self.parameter(Parameter::Scalar(dtype::computed_as(*dtype)), Argument::Const(*vertex)))
            }
            Value::Iota(at) => Value::Iota(self.sum(at)),
            Value::Load(slot, at, _) => {
                let parameter = self.slot_parameter(Parameter::Input(*dtype), *slot);
                let (at, access) = self.address(*slot, at, true);
                Value::Load(parameter, at, access)
            }
            Value::Map(function, operands) => {
                Value::Map(function.clone(), operands.iter().map(|id| self.line(*id)).collect())
            }
            Value::Choose(parts) => Value::Choose(parts.iter().map(|part| part.map(|id| self.line(id))).collect()),
            // Its factors are lowered by themselves.
            Value::Reduce(fold @ ReduceOp::Dot(_), _) => Value::Reduce(*fold, Default::default()),
            Value::Reduce(fold, state) => Value::Reduce(*fold, state.iter().map(|id| self.line(*id)).collect()),
            Value::Scan(combine, of, at) => Value::Scan(combine.clone(), self.line(*of), self.terms(at, None)),
            Value::State(of, part) => Value::State(self.line(*of), *part),
        };
        let mut line = Line { value, dtype: *dtype, varies: false, is_inner: false, pass: 0 };
        (line.varies, line.is_inner, line.pass) = line
            .needs()
            .map(|id| &self.kernel.lines[id])
            .fold((false, false, 0), |all, need| (all.0 || need.varies, all.1 || need.is_inner, need.pass.max(all.2)));
        let (is_across, has_lanes) = (self.kernel.form == Form::ColumnReduce, self.kernel.width > 1);
        match (given, &line.value) {
            (_, &Value::Loop(level)) => {
                line.varies = has_lanes && level == Level::X as usize;
                line.is_inner = level == if is_across { Level::Y } else { Level::X } as usize;
            }
            (Value::Reduce(..), _) => {
                (line.varies, line.is_inner, line.pass) =
                    (has_lanes && self.kernel.form != Form::RowReduce, false, line.pass + 1)
            }
            (Value::Scan(..), _) => line.varies = has_lanes,
            // Aligned lanes never straddle a multiple of their number.
            (Value::Quotient(at, divisor), _) if line.varies && divisor % self.kernel.width == 0 => {
                line.varies = !self.is_aligned(at, 0);
            }
            _ => {}
        }
        self.kernel.lines.push(line);
        *self.lines[id].insert(self.kernel.lines.len() - 1)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn a_reciprocal_divides_exactly(bits in 0..31u32, divisor in 0..1u64 << 31, n in 0..1u64 << 31) {
            let divisor = (divisor >> bits).max(1);
            let [factor, shift] = super::reciprocal(divisor as usize, false);
            prop_assert!(factor <= u32::MAX.into());
            for n in [n, n / divisor * divisor, (n / divisor * divisor).max(1) - 1, (1 << 31) - 1] {
                prop_assert_eq!((n * factor as u64) >> shift, n / divisor);
            }
        }
    }
}

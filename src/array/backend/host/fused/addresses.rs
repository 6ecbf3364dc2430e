//! Plans the index arithmetic. An index that changes only along a row, and by no data, is kept as runs.

use super::planner::{Planned, Planner, Section};
use super::steps::{Address, Extent, Step, X, Y};
use crate::array::schedule::{Affine, Boundary, Id, Value};
use crate::types::Scalar;
use host_kernels::index::Function;

const INDEX_SIZE: usize = size_of::<i64>();

impl Planner<'_> {
    /// Sorts an expression's terms, and returns the section in which all of them are known.
    pub fn address(&mut self, at: &Affine) -> (Address, Section) {
        let mut address = Address { offset: at.offset, ..Address::default() };
        let mut section = Section::Setup;
        for term in &at.terms {
            if let Some(counter) = self.counters.iter().position(|id| *id == term.variable) {
                let full = self.full();
                let extent = Extent { along_x: counter == X && full.along_x, along_y: counter == Y && full.along_y };
                address.counters[counter] = term.coefficient;
                address.extent = address.extent.union(extent);
                section = section.max(self.section_of(counter));
            } else {
                let variable = self.value(term.variable);
                add_term(&mut address, variable, term.coefficient);
                section = section.max(variable.section);
            }
        }
        (address, section)
    }

    /// Plans a quotient, a bounded index or a position.
    pub fn index_value(&mut self, id: Id) -> Planned {
        match &self.body.values[id] {
            Value::Quotient(at, divisor) => self.index_function(at, Function::Divide(*divisor as i64)),
            Value::Bounded(at, last, Boundary::Clamp) => self.index_function(at, Function::Clamp(*last as i64)),
            Value::Bounded(at, last, Boundary::Wrap) => self.index_function(at, Function::Wrap(*last as i64)),
            Value::Position(operand, length) => {
                let integer = self.value(*operand);
                let integer = self.cast(integer, self.body.dtypes[*operand], Scalar::Long);
                let mut address = Address::default();
                add_term(&mut address, integer, 1);
                self.list(address, integer.section, Some(Function::Position(*length as i64 - 1)))
            }
            _ => unreachable!("it is an index"),
        }
    }

    /// Returns a bool that tells whether a clamp has left its index as it was.
    pub fn is_within(&mut self, clamp: Id) -> Planned {
        let Value::Bounded(at, last, _) = &self.body.values[clamp] else { unreachable!("it is a clamp") };
        let flags = self.index_function(at, Function::IsWithin(*last as i64));
        if !flags.is_runs {
            return self.cast(flags, Scalar::Long, Scalar::Bool);
        }
        let out = self.new_register(Extent::ROW, flags.section, 1);
        self.push(out, 1, Step::Mask { out: out.register, runs: flags.register })
    }

    fn index_function(&mut self, at: &Affine, function: Function) -> Planned {
        let (at, section) = self.address(at);
        if at.extent != Extent::ROW || !at.lists.is_empty() {
            return self.list(at, section, Some(function));
        }
        let out = Planned { register: self.run_lists, is_runs: true, extent: Extent::ROW, section, size: 1 };
        self.run_lists += 1;
        self.push(out, 1, Step::IndexRuns { out: out.register, at, function })
    }

    /// Lists the value of an expression for each element.
    pub fn index_list(&mut self, at: &Affine) -> Planned {
        let (at, section) = self.address(at);
        self.list(at, section, None)
    }

    fn list(&mut self, at: Address, section: Section, function: Option<Function>) -> Planned {
        let out = self.new_register(at.extent, section, INDEX_SIZE);
        self.push(out, 2, Step::Index { out: out.register, at, function })
    }
}

fn add_term(address: &mut Address, variable: Planned, coefficient: i64) {
    address.extent = address.extent.union(variable.extent);
    match variable.extent {
        _ if variable.is_runs => address.runs.push((variable.register, coefficient)),
        Extent::UNIFORM => address.uniform.push((variable.register, coefficient)),
        Extent::COLUMN => address.columns.push((variable.register, coefficient)),
        extent => address.lists.push((variable.register, extent, coefficient)),
    }
}

//! Writes index expressions, loads and stores. The functions that they call are in `memory.cl`.

use super::writer::{Writer, stored_as};
use crate::array::ir::dtype;
use crate::array::schedule::{Access, Form, Id, IndexExpr, Level, Output, Value};
use crate::types::Scalar;

/// Returns the suffix of the library's `load` and `store` functions for an access pattern.
fn function_suffix(access: Access) -> &'static str {
    match access {
        Access::Uniform | Access::Packed => "",
        Access::Strided => "_strided",
        Access::Clamped => "_clamped",
        Access::Scattered => "_scattered",
    }
}

impl Writer<'_> {
    /// Returns an index expression for all lanes, or with a `width` of 1 for the first lane.
    pub fn index(&mut self, at: &IndexExpr, width: usize) -> String {
        let mut scalar_terms = Vec::new();
        let mut vector_terms = Vec::new();
        if let Some(offset) = at.offset {
            scalar_terms.push(format!("p{offset}"));
        }
        for term in &at.terms {
            let is_vector = width > 1 && self.kernel.lines[term.variable].varies;
            let mut text = self.index_variable(term.variable, is_vector);
            if let Some(coefficient) = term.coefficient {
                text += &format!(" * p{coefficient}");
            }
            if is_vector { vector_terms.push(text) } else { scalar_terms.push(text) }
        }
        if !vector_terms.is_empty() {
            scalar_terms.push(format!("({})", vector_terms.join(" + ")));
        }
        format!("({})", scalar_terms.join(" + "))
    }

    /// Returns the name of one variable of an index expression.
    fn index_variable(&mut self, id: Id, is_vector: bool) -> String {
        let Some(level) = self.kernel.lines[id].level() else { return self.operand(id, self.width_of(id)) };
        let name = match level {
            Level::X if is_vector => "xs",
            Level::X => "x",
            Level::Y => "y",
            Level::Z => "z",
            Level::Part => match self.kernel.form {
                Form::RowReduce => "tile_x",
                Form::Matmul => "part",
                _ => "tile_y",
            },
        };
        name.into()
    }

    /// Returns the arguments that tell a `load` or `store` function where the lanes are. For a uniform access it returns
    /// the element itself.
    pub fn location(&mut self, parameter: usize, at: &IndexExpr, access: Access) -> String {
        let has_index_per_lane = matches!(access, Access::Clamped | Access::Scattered);
        let index_width = if has_index_per_lane { self.kernel.width } else { 1 };
        let index = self.index(at, index_width);
        match access {
            Access::Uniform => format!("p{parameter}[{index}]"),
            Access::Packed => format!("p{parameter} + {index}"),
            Access::Strided => {
                let varying = at.terms.iter().find(|term| self.kernel.lines[term.variable].varies);
                let stride = varying.and_then(|term| term.coefficient).expect("a stride is a parameter");
                format!("p{parameter} + {index}, p{stride} * gap")
            }
            Access::Clamped | Access::Scattered => format!("p{parameter}, {index}"),
        }
    }

    /// Returns an expression that loads a value. A short float is widened to `float`.
    pub fn load(&mut self, parameter: usize, at: &IndexExpr, access: Access, dtype: Scalar, width: usize) -> String {
        let bits = self.load_bits(parameter, at, access, dtype, width);
        if !dtype::is_short_float(dtype) {
            return bits;
        }
        let widened = format!("@from_{}({bits})", dtype.name());
        self.library.expand(&widened, Scalar::Float, width)
    }

    /// Returns an expression that loads a value as memory holds it.
    fn load_bits(&mut self, parameter: usize, at: &IndexExpr, access: Access, dtype: Scalar, width: usize) -> String {
        let location = self.location(parameter, at, access);
        let suffix = function_suffix(access);
        let mut text = match access {
            Access::Uniform => location,
            Access::Strided => format!("@load{suffix}({location}, live)"),
            _ => format!("@load{suffix}({location})"),
        };
        // Where all lanes of a bounded index are in range, one packed load does it.
        if access == Access::Clamped
            && let Some(position) = at.terms.iter().position(|term| self.is_run(term.variable))
        {
            let mut rest = at.clone();
            let clamp = rest.terms.remove(position).variable;
            let base = self.index(&rest, 1);
            text = format!("(whole{clamp} ? @load(p{parameter} + ({base} + first{clamp})) : {text})");
        }
        self.library.expand(&text, stored_as(dtype), width)
    }

    /// Returns an expression for a line's value as memory holds it.
    pub fn bits(&mut self, id: Id, width: usize) -> String {
        let line = &self.kernel.lines[id];
        if !dtype::is_short_float(line.dtype) {
            return self.operand(id, width);
        }
        // A short float that is only copied needs no conversion.
        if let Value::Load(parameter, at, access) = &line.value
            && self.width_of(id) == width
        {
            return self.load_bits(*parameter, at, *access, line.dtype, width);
        }
        let value = self.operand(id, width);
        let narrowed = format!("@to_{}({value})", line.dtype.name());
        self.library.expand(&narrowed, Scalar::Float, width)
    }

    /// Writes the lines that all of the outputs need, and then their stores.
    pub fn write_stores<'o>(&mut self, outputs: impl IntoIterator<Item = &'o Output>) {
        let statements: Vec<_> = outputs.into_iter().map(|output| self.store(output)).collect();
        for statement in &statements {
            self.write(statement);
        }
    }

    /// Writes the lines that an output needs, and returns the statement that stores it.
    fn store(&mut self, output: &Output) -> String {
        let width = if output.access == Access::Uniform { 1 } else { self.kernel.width };
        let value = self.bits(output.value, width);
        let location = self.location(output.parameter, &output.at, output.access);
        let statement = if width == 1 {
            format!("{location} = {value};")
        } else {
            format!("@store{}({location}, {value}, live);", function_suffix(output.access))
        };
        let dtype = self.kernel.lines[output.value].dtype;
        self.library.expand(&statement, stored_as(dtype), width)
    }
}

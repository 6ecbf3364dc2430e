//! Simplifies the indexes of a concatenation along an axis that has short axes inside it, such as the width of an image
//! with three channels.
//!
//! With `k` channels, `k * clamp(column) + channel` needs a division in each lane. `clamp(k * column + channel)` runs
//! through memory in order, and is the same wherever the column is in range. Elsewhere the value is not chosen.

use super::affine::{Affine, Term};
use super::body::Body;
use super::value::{Id, Value};

/// The state of moving one loop into the clamps.
struct Widening<'a> {
    body: &'a mut Body,
    /// The loops that vectors run along.
    vector_loops: &'a [Id],
    /// The one of them that moves into the clamps.
    channel: Id,
    /// The original clamps that have been widened.
    widened: Vec<Id>,
}

/// Moves inner loops into the clamps wherever it can. `vector_loops` are those that vectors run along, outermost first.
pub fn widen_clamps(body: &mut Body, vector_loops: &[Id]) {
    for &channel in vector_loops.iter().skip(1) {
        let mut widening = Widening { body, vector_loops, channel, widened: Vec::new() };
        widening.rewrite_loads();
        widening.rewrite_choices();
    }
}

impl Widening<'_> {
    fn rewrite_loads(&mut self) {
        for id in 0..self.body.values.len() {
            if let Value::Load(slot, at, access) = self.body.values[id].clone() {
                let at = self.widen_index(at);
                self.body.values[id] = Value::Load(slot, at, access);
            }
        }
    }

    /// Widens all clamps of each concatenation in which a load's clamp was widened.
    fn rewrite_choices(&mut self) {
        for id in 0..self.body.values.len() {
            let Value::Choose(mut parts) = self.body.values[id].clone() else { continue };
            if !parts.iter().any(|[clamp, _]| self.widened.contains(clamp)) {
                continue;
            }
            for [clamp, _] in &mut parts {
                *clamp = self.widen_clamp(*clamp);
            }
            self.body.values[id] = Value::Choose(parts);
        }
    }

    /// Replaces the terms of a clamped column and of the channel by one widened clamp, if the expression has that form.
    fn widen_index(&mut self, at: Affine) -> Affine {
        let Some(column) = self.clamped_column(&at) else { return at };
        // A quotient of the channel would no longer match it where the column is clamped, and lead out of the memory.
        let uses_channel_indirectly =
            at.variables().any(|id| id != self.channel && self.depends_on(id, &[self.channel]));
        if uses_channel_indirectly {
            return at;
        }
        let channel_stride = at.coefficient(self.channel);
        let widened = self.widen_clamp(column.variable);
        at.plus(&Affine::variable(column.variable), column.coefficient.wrapping_neg())
            .plus(&Affine::variable(self.channel), channel_stride.wrapping_neg())
            .plus(&Affine::variable(widened), channel_stride)
    }

    /// Finds the term of a clamp that changes along the vector, and whose stride spans exactly all channels.
    fn clamped_column(&self, at: &Affine) -> Option<Term> {
        at.terms.iter().copied().find(|term| {
            matches!(self.body.values[term.variable], Value::Bounded(..))
                && self.body.is_contiguous(at, term.variable, self.channel)
                && self.depends_on(term.variable, self.vector_loops)
        })
    }

    /// Whether a variable depends on any of these loops.
    fn depends_on(&self, variable: Id, loops: &[Id]) -> bool {
        let own_loops = self.body.loops_of(&[Affine::variable(variable)]);
        own_loops.iter().any(|id| loops.contains(id))
    }

    /// For `clamp(column)`, returns `clamp(channels * column + channel)`.
    fn widen_clamp(&mut self, id: Id) -> Id {
        let Value::Bounded(column, last, boundary) = self.body.values[id].clone() else {
            unreachable!("it is a clamp")
        };
        let channels = self.body.length(self.channel);
        let element = Affine::variable(self.channel).plus(&column, channels as i64);
        let element = self.widen_index(element);
        let last_element = channels * (last + 1) - 1;
        self.widened.push(id);
        self.body.add_variable(Value::Bounded(element, last_element, boundary))
    }
}

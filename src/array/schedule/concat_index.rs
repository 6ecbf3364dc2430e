//! Concatenation along an axis that has short ones inside it, such as the width of an image with three channels.
//!
//! With `k` channels, `k * clamp(column) + channel` needs a division in each lane. `clamp(k * column + channel)` is the
//! same wherever the clamp does not bite, and runs through memory in order. Elsewhere the value is not chosen.

use super::affine::Affine;
use super::body::{Body, Id, Value};

struct Widening<'a> {
    body: &'a mut Body,
    /// The loops that vectors run along, and the one of them that moves into the clamps.
    run: &'a [Id],
    channel: Id,
    widened: Vec<Id>,
}

/// `run` holds the loops that vectors run along, outermost first.
pub(super) fn widen_clamps(body: &mut Body, run: &[Id]) {
    for &channel in run.iter().skip(1) {
        let mut widening = Widening { body, run, channel, widened: Vec::new() };
        for id in 0..widening.body.values.len() {
            if let Value::Load(slot, at, access) = widening.body.values[id].0.clone() {
                widening.body.values[id].0 = Value::Load(slot, widening.index(at), access);
            }
        }
        for id in 0..widening.body.values.len() {
            let Value::Choose(parts) = widening.body.values[id].0.clone() else { continue };
            if parts.iter().any(|[clamp, _]| widening.widened.contains(clamp)) {
                let parts = parts.iter().map(|&[clamp, part]| [widening.clamp(clamp), part]).collect();
                widening.body.values[id].0 = Value::Choose(parts);
            }
        }
    }
}

impl Widening<'_> {
    fn index(&mut self, at: Affine) -> Affine {
        let (body, channel, step) = (&*self.body, self.channel, at.factor(self.channel));
        let moves_with = |id, loops: &[Id]| body.loops_of(&[Affine::variable(id)]).iter().any(|id| loops.contains(id));
        let column = at.terms.iter().copied().find(|&(id, factor)| {
            matches!(body.values[id].0, Value::Bounded(..))
                && factor == step.wrapping_mul(body.length(channel) as i64)
                && moves_with(id, self.run)
        });
        // A quotient of the channel would no longer match it where the clamp bites, and lead out of the memory.
        let is_alone = || at.variables().all(|id| id == channel || !moves_with(id, &[channel]));
        let Some((column, factor)) = column.filter(|_| is_alone()) else { return at };
        let both = Affine::variable(self.clamp(column)).plus(&Affine::variable(channel), -1);
        at.plus(&Affine::variable(column), factor.wrapping_neg()).plus(&both, step)
    }

    fn clamp(&mut self, id: Id) -> Id {
        let Value::Bounded(at, last, boundary) = self.body.values[id].0.clone() else { unreachable!("it is a clamp") };
        let channels = self.body.length(self.channel);
        let at = self.index(Affine::variable(self.channel).plus(&at, channels as i64));
        self.widened.push(id);
        self.body.variable(Value::Bounded(at, channels * (last + 1) - 1, boundary))
    }
}

//! What fusion is given, and the rules that choose a vertex to store where it cannot go on.

use crate::array::ir::{Op, Summand};
use crate::array::schedule::keep::Keep;
use crate::array::schedule::snapshot::{Memory, Snapshot, VertexSet};
use crate::array::schedule::target::Target;

/// For a matmul with fewer multiplications, one more launch to store an operand costs more than it saves.
const LARGE_MATMUL: f64 = (1_u64 << 31) as f64;
/// A matmul's operand is stored if each of its elements takes part in this many multiplications.
const MANY_USES: f64 = 2048.0;
/// The same threshold where the matmul runs on tensor cores.
const MANY_USES_ON_TENSOR_CORES: f64 = 128.0;

/// The reason why a vertex cannot be computed in one kernel.
pub enum Obstacle {
    /// This vertex must be stored first.
    Cut(usize),
    /// The kernel would have too many values or arguments.
    TooLarge,
}

/// The state of the scheduler when it asks for one vertex to be fused.
pub struct Context<'a> {
    pub graph: &'a Snapshot,
    /// The vertex to compute.
    pub root: usize,
    /// The vertices that earlier stages have stored.
    pub stored: VertexSet,
    /// The layout of each of those, by its number.
    pub memory: &'a [Option<Memory>],
    pub keep: Keep,
    pub target: &'a Target,
}

impl Context<'_> {
    /// Chooses which to store of two vertices that cannot share a kernel: `preferred`, unless that needs `other`.
    pub fn cut_one_of(&self, preferred: usize, other: usize) -> Obstacle {
        let needs_other = self.graph.reachable(preferred, self.stored).contains(other);
        Obstacle::Cut(if needs_other { other } else { preferred })
    }

    /// Returns a pending operand of a large matmul that a GPU should store first. Every tile would compute it again, and
    /// tensor cores would wait for it, since only what lies in memory can be copied to them directly.
    pub fn operand_to_store(&self, matmul: usize, axes: usize, summand: Summand) -> Option<usize> {
        let result = &self.graph.vertices[matmul];
        let first = self.graph.first_operand(matmul);
        let k: usize = first.shape[first.shape.len() - axes..].iter().product();
        let multiplications = result.size() as f64 * k as f64;
        if !self.target.is_gpu || multiplications < LARGE_MATMUL {
            return None;
        }

        let has_tensor_cores = self.target.hardware.has_tensor_cores_for(first.dtype, result.dtype, summand);
        let many_uses = if has_tensor_cores { MANY_USES_ON_TENSOR_CORES } else { MANY_USES };
        let max_bytes = self.target.max_allocation / 4;
        for operand in result.operands() {
            let source = self.graph.behind_views(operand, self.stored);
            let vertex = &self.graph.vertices[source];
            let fits = vertex.size() <= max_bytes / vertex.dtype.size();
            let is_used_often = multiplications >= many_uses * vertex.size() as f64;
            if self.graph.is_pending(source, self.stored) && fits && is_used_often {
                return Some(source);
            }
        }
        None
    }

    /// Moves a cut towards the root, to the last element-wise op of the same size that all uses of `cut` lead into.
    ///
    /// Storing that op instead lets the ops in between, such as the division of a mean or the activation after a matmul,
    /// run in the same kernel as `cut`. The cut never reaches `subject`, which is the vertex being fused.
    pub fn latest_cut(&self, cut: usize, subject: usize) -> usize {
        let vertices = &self.graph.vertices;
        let reachable = self.graph.reachable(self.root, self.stored);
        let later: Vec<_> = reachable.iter().filter(|number| *number > cut && !self.stored.contains(*number)).collect();

        let mut best = cut;
        // The chain holds `cut` and the ops that have been found to follow it. `last` is the latest of them.
        let mut chain = VertexSet::default().with(cut);
        let mut last = cut;
        for (position, &user) in later.iter().enumerate() {
            if !self.has_operand_in(user, chain) {
                continue;
            }
            let is_elementwise = matches!(vertices[user].op(), Some(Op::Map(_)));
            let has_same_size = vertices[user].size() == vertices[cut].size();
            let is_result = user == subject || user == self.root;
            if !is_elementwise || !has_same_size || is_result || self.keep.always.contains(last) {
                break;
            }
            let is_chain_used_later = later[position + 1..].iter().any(|other| self.has_operand_in(*other, chain));
            if !is_chain_used_later {
                best = user;
            }
            chain.insert(user);
            last = user;
        }
        best
    }

    fn has_operand_in(&self, user: usize, set: VertexSet) -> bool {
        self.graph.vertices[user].operands().any(|operand| set.contains(operand))
    }
}

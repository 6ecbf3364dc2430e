//! Ensembles of decision trees.

use super::classifier::{Classifier, PostTransform, feature_rows};
use super::prelude::*;
use crate::array::{Forest, TreeNode};
use crate::cl::zeroed;
use std::collections::{HashMap, HashSet};

pub const OPERATORS: &[Operator] = &[
    Operator("TreeEnsemble", 1..=1, 1, ensemble),
    Operator("TreeEnsembleClassifier", 1..=1, 2, classifier),
    Operator("TreeEnsembleRegressor", 1..=1, 1, regressor),
];

/// The tests of a branch, in the order of their numbers, each with the outcomes that make it true.
const TESTS: [(&str, u32); 6] = [
    ("BRANCH_LEQ", TreeNode::LESS | TreeNode::EQUAL),
    ("BRANCH_LT", TreeNode::LESS),
    ("BRANCH_GTE", TreeNode::GREATER | TreeNode::EQUAL),
    ("BRANCH_GT", TreeNode::GREATER),
    ("BRANCH_EQ", TreeNode::EQUAL),
    ("BRANCH_NEQ", TreeNode::LESS | TreeNode::GREATER | TreeNode::MISSING),
];
/// The number of the test whether a feature is one of some values.
const IS_MEMBER: f64 = 6.0;

/// The most weights of all nodes together.
const MAX_WEIGHTS: usize = 1 << 28;
/// There may be this many targets even if the leaves have fewer votes.
const MAX_IDLE_TARGETS: usize = 1 << 10;

type Aggregate = fn(&Tensor, ReduceOptions) -> crate::cl::Result<Tensor>;

/// The trees of a node while they are read.
#[derive(Default)]
struct Draft {
    nodes: Vec<TreeNode>,
    thresholds: Vec<f64>,
    roots: Vec<u32>,
    /// What leaves add to targets: the leaf's number, the target's, and the weight.
    votes: Vec<(u32, i64, f64)>,
}

struct Ensemble {
    forest: Forest,
    /// `[nodes, targets]`.
    weights: Tensor,
}

impl Draft {
    fn add(&mut self, feature: i64, true_for: u32, threshold: f64, children: [u32; 2]) -> Result<u32> {
        let feature = u32::try_from(feature).with_context(|| format!("there is no feature {feature}"))?;
        self.nodes.push(TreeNode { feature, true_for, children });
        self.thresholds.push(threshold);
        Ok(self.nodes.len() as u32 - 1)
    }

    fn add_leaf(&mut self) -> Result<u32> {
        self.add(0, 0, 0.0, [self.nodes.len() as u32; 2])
    }

    fn finish(self, node: &Node, targets: usize) -> Result<Ensemble> {
        ensure!(
            self.nodes.len().saturating_mul(targets) <= MAX_WEIGHTS,
            "its trees have more than {MAX_WEIGHTS} weights"
        );
        ensure!(targets <= self.votes.len().max(MAX_IDLE_TARGETS), "it has far more targets than its leaves vote for");
        let mut bytes = zeroed(self.nodes.len() * targets * size_of::<f64>())?;
        let (weights, _) = bytes.as_chunks_mut();
        let mut are_floats = true;
        for (leaf, target, weight) in self.votes {
            ensure!((0..targets as i64).contains(&target), "a leaf votes for the target {target} of {targets}");
            let sum = &mut weights[leaf as usize * targets + target as usize];
            *sum = (f64::from_ne_bytes(*sum) + weight).to_ne_bytes();
            are_floats &= f64::from(weight as f32) == weight;
        }
        let options = CreateOptions { session: node.session().clone(), dtype: Some(Scalar::Double) };
        let weights = options.of_bytes(&[self.nodes.len(), targets], &bytes)?;
        let weights = if are_floats { weights.astype(Scalar::Float)? } else { weights };
        weights.evaluate()?;
        Ok(Ensemble { forest: Forest::new(node.session(), &self.nodes, &self.thresholds, &self.roots)?, weights })
    }
}

impl Ensemble {
    /// Gives `[rows, targets]`, in the type of the rows.
    fn scores(&self, x: &Tensor, aggregate: Aggregate) -> Result<Tensor> {
        let rows = feature_rows(x)?;
        let votes = self.weights.take(&self.forest.leaves(&rows)?, Some(0))?;
        Ok(aggregate(&votes.astype(rows.dtype)?, ReduceOptions::along(&[1]))?)
    }
}

/// A list of numbers, from an attribute of floats or from one that is a tensor.
fn numbers(node: &Node, floats: &str, tensor: &str) -> Result<Vec<f64>> {
    if let Some(tensor) = node.tensor(tensor)? {
        return Ok(tensor.tensor()?.numbers()?.into_iter().map(Number::as_f64).collect());
    }
    Ok(node.floats(floats)?.unwrap_or_default().iter().copied().map(f64::from).collect())
}

/// A list with an integer for each of `count` things.
fn column(node: &Node, name: &str, count: usize) -> Result<Vec<i64>> {
    let list = required(name, node.ints(name)?)?;
    ensure!(list.len() == count, "its attribute {name} must have {count} values");
    Ok(list)
}

/// For each branch, `MISSING` if a missing value goes the way of a true test, and otherwise 0.
fn missing_outcomes(node: &Node, count: usize) -> Result<Vec<u32>> {
    // These only tell how often each node is reached.
    node.allow(&["nodes_hitrates", "nodes_hitrates_as_tensor"]);
    let flags = node.ints("nodes_missing_value_tracks_true")?.unwrap_or_default();
    Ok((0..count)
        .map(|number| if flags.get(number).is_some_and(|flag| *flag != 0) { TreeNode::MISSING } else { 0 })
        .collect())
}

/// Reads the trees of a classifier or a regressor, whose votes have attributes that start with `prefix`.
fn read_numbered_trees(node: &Node, prefix: &str) -> Result<Draft> {
    let modes = required("nodes_modes", node.strings("nodes_modes")?)?;
    let count = modes.len();
    let [trees, ids, features, false_ids, true_ids] =
        ["treeids", "nodeids", "featureids", "falsenodeids", "truenodeids"]
            .map(|name| column(node, &format!("nodes_{name}"), count));
    let (trees, ids, features, false_ids, true_ids) = (trees?, ids?, features?, false_ids?, true_ids?);
    let thresholds = numbers(node, "nodes_values", "nodes_values_as_tensor")?;
    ensure!(thresholds.len() == count, "it needs a value for each node");
    let missing = missing_outcomes(node, count)?;
    let numbers_by_id: HashMap<(i64, i64), u32> = trees.iter().copied().zip(ids).zip(0..).collect();
    let number_of = |tree: i64, id: i64| {
        numbers_by_id.get(&(tree, id)).copied().with_context(|| format!("its tree {tree} lacks the node {id}"))
    };

    let mut draft = Draft::default();
    let mut begun_trees = HashSet::new();
    for (number, mode) in modes.iter().enumerate() {
        let tree = trees[number];
        if begun_trees.insert(tree) {
            draft.roots.push(number as u32);
        }
        if mode == b"LEAF" {
            draft.add_leaf()?;
        } else {
            let children = [number_of(tree, false_ids[number])?, number_of(tree, true_ids[number])?];
            let true_for = node.choose("nodes_modes", mode, &TESTS)? | missing[number];
            draft.add(features[number], true_for, thresholds[number], children)?;
        }
    }
    let weights = numbers(node, &format!("{prefix}_weights"), &format!("{prefix}_weights_as_tensor"))?;
    let [trees, ids, targets] =
        ["treeids", "nodeids", "ids"].map(|name| column(node, &format!("{prefix}_{name}"), weights.len()));
    for (((tree, id), target), weight) in trees?.into_iter().zip(ids?).zip(targets?).zip(weights) {
        draft.votes.push((number_of(tree, id)?, target, weight));
    }
    Ok(draft)
}

/// Gives the function that adds a base value to each of `targets` scores, if there are any.
fn adding_base(node: &Node, base: &[f64], targets: usize) -> Result<impl Fn(Tensor) -> Result<Tensor> + use<>> {
    ensure!([0, 1, targets].contains(&base.len()), "it has {} base values for {targets} scores", base.len());
    let base = list_of(node.session(), base)?;
    Ok(move |scores: Tensor| Ok(if base.size() == 0 { scores } else { scores.add(base.astype(scores.dtype)?)? }))
}

fn classifier(node: &Node) -> Result<Function> {
    let classifier = Classifier::of(node, "classlabels_int64s")?;
    let mut draft = read_numbered_trees(node, "class")?;
    let mut base = numbers(node, "base_values", "base_values_as_tensor")?;
    // Of two classes often only the second has a score, under either number.
    let is_one_score = classifier.class_count == 2 && draft.votes.windows(2).all(|pair| pair[0].1 == pair[1].1);
    if is_one_score {
        draft.votes.iter_mut().for_each(|vote| vote.1 = 0);
        base = base.pop().into_iter().collect();
    }
    let are_probabilities = classifier.transform == PostTransform::None && draft.votes.iter().all(|vote| vote.2 >= 0.0);
    let targets = if is_one_score { 1 } else { classifier.class_count };
    let add_base = adding_base(node, &base, targets)?;
    let ensemble = draft.finish(node, targets)?;
    outputs(move |inputs| {
        classifier.finish(&add_base(ensemble.scores(inputs.tensor(0)?, Array::sum)?)?, are_probabilities.into())
    })
}

fn regressor(node: &Node) -> Result<Function> {
    let aggregate = node.choice::<Aggregate>("aggregate_function", &[("SUM", Array::sum), ("AVERAGE", Array::mean)])?;
    let transform = PostTransform::of(node)?;
    let targets = node.count("n_targets", Some(1))?;
    let add_base = adding_base(node, &numbers(node, "base_values", "base_values_as_tensor")?, targets)?;
    let ensemble = read_numbered_trees(node, "target")?.finish(node, targets)?;
    tensor(move |inputs| {
        Ok(transform.apply(&add_base(ensemble.scores(inputs.tensor(0)?, aggregate)?)?)?.astype(Scalar::Float)?)
    })
}

/// Reads the trees of a `TreeEnsemble`, which lists its branches apart from its leaves.
fn read_listed_trees(node: &Node) -> Result<Draft> {
    let modes = numbers(node, "", "nodes_modes")?;
    let count = modes.len();
    let thresholds = numbers(node, "", "nodes_splits")?;
    ensure!(thresholds.len() == count, "it needs a split for each node");
    let features = column(node, "nodes_featureids", count)?;
    let missing = missing_outcomes(node, count)?;
    let weights = numbers(node, "", "leaf_weights")?;
    let number_of = |id: i64, is_leaf: bool| {
        ensure!((0..if is_leaf { weights.len() } else { count } as i64).contains(&id), "a tree lacks the node {id}");
        Ok(id as u32 + if is_leaf { count as u32 } else { 0 })
    };
    let mut children = vec![[0; 2]; count];
    for (side, name) in ["false", "true"].into_iter().enumerate() {
        let ids = column(node, &format!("nodes_{name}nodeids"), count)?;
        let are_leaves = column(node, &format!("nodes_{name}leafs"), count)?;
        for (number, children) in children.iter_mut().enumerate() {
            children[side] = number_of(ids[number], are_leaves[number] != 0)?;
        }
    }

    let mut draft = Draft::default();
    for number in 0..count {
        let test = TESTS.get(modes[number] as usize).map(|(_, outcomes)| *outcomes);
        let true_for = test.or((modes[number] == IS_MEMBER).then_some(0)).context("a node has an unknown mode")?;
        draft.add(features[number], true_for | missing[number], thresholds[number], children[number])?;
    }
    for (target, weight) in column(node, "leaf_targetids", weights.len())?.into_iter().zip(&weights) {
        let leaf = draft.add_leaf()?;
        draft.votes.push((leaf, target, *weight));
    }
    // A test for several values becomes a chain of tests for one. NaN ends each node's values.
    let members = numbers(node, "", "membership_values")?;
    for (number, values) in
        (0..count).filter(|number| modes[*number] == IS_MEMBER).zip(members.split(|value| value.is_nan()))
    {
        for value in values {
            let next = draft.add(features[number], TreeNode::EQUAL, *value, draft.nodes[number].children)?;
            draft.nodes[number].children[0] = next;
        }
    }
    draft.roots = required("tree_roots", node.ints("tree_roots")?)?
        .into_iter()
        .map(|id| number_of(id, false))
        .collect::<Result<_>>()?;
    Ok(draft)
}

fn ensemble(node: &Node) -> Result<Function> {
    let aggregate: Aggregate = match node.int("aggregate_function", 1)? {
        0 => Array::mean,
        1 => Array::sum,
        other => return Err(node.lacking(format!("aggregate_function = {other}"))),
    };
    let number = node.int("post_transform", 0)?;
    let (_, transform) =
        *PostTransform::NAMED.get(number as usize).ok_or_else(|| node.lacking(format!("post_transform = {number}")))?;
    let ensemble = read_listed_trees(node)?.finish(node, node.count("n_targets", Some(1))?)?;
    like_first(move |x, _| transform.apply(&ensemble.scores(x, aggregate)?))
}

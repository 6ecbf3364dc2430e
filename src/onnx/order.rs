//! Which values a graph's nodes need, and an order in which they can run.

use super::proto::{Graph, Node};
use super::tensors::FLOAT;
use crate::types::excerpt;
use anyhow::{Result, bail, ensure};
use indexmap::IndexSet;
use std::collections::{HashMap, HashSet};

/// The names that a node's subgraphs take from the graphs around them.
pub fn captured_names(node: &Node) -> IndexSet<&str> {
    let graphs = node.attributes.iter().filter_map(|attribute| attribute.graph.as_deref());
    graphs.flat_map(free_names).collect()
}

/// The names that a graph uses, and does not define.
fn free_names(graph: &Graph) -> Vec<&str> {
    let mut defined: HashSet<&str> = HashSet::from([""]);
    defined.extend(graph.inputs.iter().map(|input| &*input.name));
    defined.extend(graph.initializers.iter().map(|tensor| &*tensor.name));
    defined.extend(graph.nodes.iter().flat_map(|node| &node.outputs).map(String::as_str));
    let used = graph.nodes.iter().flat_map(needed_names).chain(graph.outputs.iter().map(|output| &*output.name));
    used.filter(|name| !defined.contains(name)).collect()
}

fn needed_names(node: &Node) -> Vec<&str> {
    node.inputs.iter().map(String::as_str).chain(captured_names(node)).collect()
}

/// The names that some of the nodes cast to floats, and that the others do not use.
pub fn only_cast_to_float(nodes: &[Node]) -> HashSet<&str> {
    let is_cast =
        |node: &&Node| node.operator == "Cast" && node.attributes.iter().any(|to| to.name == "to" && to.int == FLOAT);
    let mut names: HashSet<&str> = nodes.iter().filter(is_cast).flat_map(needed_names).collect();
    for name in nodes.iter().filter(|node| !is_cast(node)).flat_map(needed_names) {
        names.remove(name);
    }
    names
}

/// Puts each node after those whose outputs it needs, and otherwise keeps their order.
pub fn sorted(nodes: &[Node]) -> Result<Vec<&Node>> {
    let mut producers = HashMap::new();
    for (number, node) in nodes.iter().enumerate() {
        for name in node.outputs.iter().filter(|name| !name.is_empty()) {
            ensure!(producers.insert(&**name, number).is_none(), "two nodes give {}", excerpt(name));
        }
    }
    let mut is_begun = vec![false; nodes.len()];
    let mut is_placed = vec![false; nodes.len()];
    let mut order = Vec::with_capacity(nodes.len());
    for first in 0..nodes.len() {
        // The nodes that wait for one another, each with the names that it still has to look at.
        let mut path = Vec::new();
        if !std::mem::replace(&mut is_begun[first], true) {
            path.push((first, needed_names(&nodes[first])));
        }
        while let Some((number, names)) = path.last_mut() {
            let Some(name) = names.pop() else {
                is_placed[*number] = true;
                order.push(&nodes[*number]);
                path.pop();
                continue;
            };
            let Some(&producer) = producers.get(name).filter(|producer| !is_placed[**producer]) else { continue };
            if std::mem::replace(&mut is_begun[producer], true) {
                bail!("its graph has a cycle through {}", excerpt(name));
            }
            path.push((producer, needed_names(&nodes[producer])));
        }
    }
    Ok(order)
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    fn node(output: usize, inputs: &[usize]) -> Node {
        Node {
            outputs: vec![output.to_string()],
            inputs: inputs.iter().map(usize::to_string).collect(),
            ..Node::default()
        }
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn inputs_come_first(order in Just((1..20).collect::<Vec<usize>>()).prop_shuffle(), pick in 0..1000_usize) {
            let nodes: Vec<Node> = order.iter().map(|number| node(*number, &[pick % number, number / 2])).collect();
            let mut known = HashSet::from(["0"]);
            for node in sorted(&nodes).unwrap() {
                prop_assert!(node.inputs.iter().all(|input| known.contains(&**input)));
                known.insert(&node.outputs[0]);
            }
            prop_assert_eq!(known.len(), 20);
        }
    }

    #[test]
    fn a_cycle_is_named() {
        let error = sorted(&[node(1, &[3]), node(2, &[1]), node(3, &[2])]).unwrap_err();
        assert!(error.to_string().contains("cycle through \"1\""), "{error}");
    }
}

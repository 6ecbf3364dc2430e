//! Turns a file's graph into steps. Calls of local functions are written out, and all that we lack is listed.

use super::attention_pattern::fuse_attention;
use super::function::Function;
use super::graph::{ABSENT, Dependence, Graph, Slot, Step, reads_only_shape};
use super::node::Node;
use super::operators::{self, Domain, Operator};
use super::order::{captured_names, only_cast_to_float, sorted};
use super::proto::{self, Attribute};
use super::signature::Port;
use super::softmax_axis::SoftmaxAxis;
use super::tensors::{TensorReader, Unsupported, unsupported};
use crate::cl;
use crate::types::excerpt;
use anyhow::{Context, Result, ensure};
use prost::Message;
use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap};

/// How deep subgraphs and calls of functions may nest.
const MAX_DEPTH: usize = 24;
/// The most nodes of a model, once its functions are written out.
const MAX_NODES: usize = 200_000;
/// How much larger than its file that may make a model.
const MAX_WRITTEN_OUT: usize = 32 << 20;

pub struct Builder<'a> {
    reader: &'a TensorReader<'a>,
    /// The local functions, by their domains, names and overloads.
    functions: HashMap<[&'a str; 3], &'a proto::Function>,
    node_count: usize,
    /// The bytes that writing out functions may still add.
    bytes_left: usize,
    pub lacking: BTreeSet<String>,
}

/// What holds for the nodes of the main graph, or for those of one call of a function.
struct Setting<'a> {
    opsets: &'a [proto::Opset],
    /// The attributes of the call.
    attributes: HashMap<&'a str, &'a Attribute>,
}

/// A graph that is being built.
struct Draft {
    graph: Graph,
    /// What each slot's value depends on.
    dependences: Vec<Dependence>,
}

/// The slots of the names that nodes can see.
#[derive(Default)]
struct Scope<'a>(HashMap<&'a str, Slot>);

impl Draft {
    fn new() -> Self {
        let graph = Graph {
            slot_count: 0,
            inputs: vec![],
            outputs: vec![],
            output_ports: vec![],
            constants: vec![],
            steps: vec![],
        };
        Self { graph, dependences: vec![Dependence::Constants] }
    }

    fn define<'a>(&mut self, scope: &mut Scope<'a>, name: &'a str, dependence: Dependence) -> Slot {
        if name.is_empty() {
            return ABSENT;
        }
        self.dependences.push(dependence);
        scope.0.insert(name, self.dependences.len() - 1);
        self.dependences.len() - 1
    }
}

impl Scope<'_> {
    fn slot(&self, name: &str) -> Result<Slot> {
        if name.is_empty() {
            return Ok(ABSENT);
        }
        self.0.get(name).copied().with_context(|| format!("nothing gives the value {}", excerpt(name)))
    }
}

impl<'a> Builder<'a> {
    pub fn new(model: &'a proto::Model, file_size: usize, reader: &'a TensorReader<'a>) -> Self {
        let by_name =
            |function: &'a proto::Function| ([&*function.domain, &function.name, &function.overload], function);
        let functions = model.functions.iter().map(by_name).collect();
        Self { reader, functions, node_count: 0, bytes_left: file_size + MAX_WRITTEN_OUT, lacking: BTreeSet::new() }
    }

    /// Builds the main graph, which takes the values of `inputs`.
    pub fn main_graph(
        &mut self,
        graph: &'a proto::Graph,
        inputs: &[&'a str],
        opsets: &'a [proto::Opset],
    ) -> Result<Graph> {
        let inputs: Vec<_> = inputs.iter().map(|name| (*name, Dependence::Data)).collect();
        self.graph(graph, &inputs, &Setting { opsets, attributes: HashMap::new() }, 0)
    }

    /// Notes the error if it is about something that we lack, so that loading can go on.
    pub fn unless_lacking<T>(&mut self, result: Result<T>) -> Result<Option<T>> {
        let Err(error) = result else { return result.map(Some) };
        self.lacking.insert(error.downcast::<Unsupported>()?.0);
        Ok(None)
    }

    /// Each of the `inputs` is a name, and what its value depends on.
    fn graph(
        &mut self,
        graph: &'a proto::Graph,
        inputs: &[(&'a str, Dependence)],
        setting: &Setting<'a>,
        depth: usize,
    ) -> Result<Graph> {
        let mut draft = Draft::new();
        let mut scope = Scope::default();
        ensure!(graph.sparse_initializers.is_empty(), "it has sparse initializers, which are not supported");
        for tensor in &graph.initializers {
            self.count_node()?;
            let slot = draft.define(&mut scope, &tensor.name, Dependence::Constants);
            let value = self.unless_lacking(self.reader.read(tensor))?;
            draft.graph.constants.extend(value.map(|value| (slot, value)));
        }
        for (name, dependence) in inputs {
            let slot = draft.define(&mut scope, name, *dependence);
            draft.graph.inputs.push(slot);
        }
        self.add_nodes(&graph.nodes, &mut draft, &mut scope, setting, depth)?;
        draft.graph.outputs = graph.outputs.iter().map(|output| scope.slot(&output.name)).collect::<Result<_>>()?;
        draft.graph.output_ports = graph.outputs.iter().map(|output| Port::of(output).ok()).collect();
        draft.graph.slot_count = draft.dependences.len();
        fuse_attention(&mut draft.graph, &draft.dependences);
        Ok(draft.graph)
    }

    fn count_node(&mut self) -> Result<()> {
        self.node_count += 1;
        ensure!(self.node_count <= MAX_NODES, "it has more than {MAX_NODES} nodes");
        Ok(host_threads::check_time().map_err(cl::Error::from)?)
    }

    /// Counts a part of the file that is used once more.
    fn spend(&mut self, bytes: usize) -> Result<()> {
        let message = || format!("its functions, written out, add more than {} MB", MAX_WRITTEN_OUT >> 20);
        self.bytes_left = self.bytes_left.checked_sub(bytes).with_context(message)?;
        Ok(())
    }

    fn add_nodes(
        &mut self,
        nodes: &'a [proto::Node],
        draft: &mut Draft,
        scope: &mut Scope<'a>,
        setting: &Setting<'a>,
        depth: usize,
    ) -> Result<()> {
        ensure!(depth <= MAX_DEPTH, "its subgraphs and functions nest deeper than {MAX_DEPTH} levels");
        let cast_to_float = only_cast_to_float(nodes);
        for node in sorted(nodes)? {
            self.count_node()?;
            match self.functions.get(&[&*node.domain, &node.operator, &node.overload]) {
                Some(function) => self.add_call(node, function, draft, scope, setting, depth)?,
                None => {
                    let is_cast_to_float = node.outputs.first().is_some_and(|name| cast_to_float.contains(&**name));
                    self.add_step(node, is_cast_to_float, draft, scope, setting, depth)?
                }
            }
        }
        Ok(())
    }

    /// Adds the nodes of a function, which see only its parameters.
    fn add_call(
        &mut self,
        call: &'a proto::Node,
        function: &'a proto::Function,
        draft: &mut Draft,
        scope: &mut Scope<'a>,
        setting: &Setting<'a>,
        depth: usize,
    ) -> Result<()> {
        let fits = call.inputs.len() <= function.inputs.len() && call.outputs.len() <= function.outputs.len();
        ensure!(fits, "a call of {} has too many inputs or outputs", excerpt(&function.name));
        self.spend(function.encoded_len())?;
        let mut inner = Scope::default();
        for (position, name) in function.inputs.iter().enumerate() {
            inner.0.insert(name, call.inputs.get(position).map_or(Ok(ABSENT), |given| scope.slot(given))?);
        }
        let mut attributes: HashMap<_, _> = function.defaults.iter().map(|default| (&*default.name, default)).collect();
        for (name, attribute) in setting.attributes_of(call) {
            if attributes.insert(name, attribute).is_none()
                && !function.attribute_names.iter().any(|known| known == name)
            {
                self.lacking.insert(format!("{} with the attribute {}", excerpt(&function.name), excerpt(name)));
            }
        }
        self.add_nodes(
            &function.nodes,
            draft,
            &mut inner,
            &Setting { opsets: &function.opsets, attributes },
            depth + 1,
        )?;
        for (name, inner_name) in call.outputs.iter().zip(&function.outputs) {
            scope.0.insert(name, inner.slot(inner_name)?);
        }
        Ok(())
    }

    fn add_step(
        &mut self,
        node: &'a proto::Node,
        is_cast_to_float: bool,
        draft: &mut Draft,
        scope: &mut Scope<'a>,
        setting: &Setting<'a>,
        depth: usize,
    ) -> Result<()> {
        let mut inputs = node.inputs.iter().map(|name| scope.slot(name)).collect::<Result<Vec<_>>>()?;
        let mut captured = Vec::new();
        for name in captured_names(node) {
            inputs.push(scope.slot(name)?);
            captured.push((name, draft.dependences[scope.slot(name)?]));
        }
        let attributes = setting.attributes_of(node);
        for reference in node.attributes.iter().filter_map(|attribute| setting.attributes.get(&*attribute.reference)) {
            self.spend(reference.encoded_len())?;
        }
        let mut graphs = Vec::new();
        for (name, attribute) in &attributes {
            let Some(graph) = &attribute.graph else { continue };
            let declared = graph.inputs.iter().map(|input| (&*input.name, Dependence::Data));
            let graph_inputs: Vec<_> = declared.chain(captured.iter().copied()).collect();
            graphs.push((*name, self.graph(graph, &graph_inputs, setting, depth + 1)?));
        }

        let has_graphs = !graphs.is_empty();
        let axis = attributes.iter().find(|(name, _)| *name == "axis").map(|(_, axis)| axis.int);
        let made = self.make_function(node, is_cast_to_float, attributes, graphs, setting);
        let made = self
            .unless_lacking(made)
            .with_context(|| format!("the node {} of {}", excerpt(&node.name), excerpt(&node.operator)))?;
        let of_inputs = inputs.iter().map(|slot| draft.dependences[*slot]).max().unwrap_or(Dependence::Constants);
        let dependence = match &*node.operator {
            name if reads_only_shape(name) => of_inputs.min(Dependence::Shapes),
            name if has_graphs || operators::is_random(name) => Dependence::Data,
            _ => of_inputs,
        };
        let outputs =
            node.outputs[..output_count(node)].iter().map(|name| draft.define(scope, name, dependence)).collect();
        if let Some((operator, opset, function)) = made {
            draft.graph.steps.push(Step {
                operator,
                name: node.name.clone(),
                function,
                inputs,
                captured: captured.len(),
                outputs,
                dependence,
                softmax: (operator == "Softmax").then(|| SoftmaxAxis::new(axis, opset)),
                last_run: RefCell::default(),
            });
        }
        Ok(())
    }

    /// Gives the operator's name, its opset, and its function for this node.
    fn make_function(
        &mut self,
        node: &'a proto::Node,
        is_cast_to_float: bool,
        attributes: Vec<(&'a str, &'a Attribute)>,
        graphs: Vec<(&'a str, Graph)>,
        setting: &Setting<'a>,
    ) -> Result<(&'static str, i64, Function)> {
        let (domain, operator) = operators::find(&node.domain, &node.operator)?;
        let Operator(name, input_counts, most_outputs, make) = operator;
        let view = Node {
            operator: name,
            opset: setting.opset(domain)?,
            input_count: node.inputs.len(),
            output_count: output_count(node),
            is_cast_to_float,
            reader: self.reader,
            unread: RefCell::new(attributes),
            graphs: RefCell::new(graphs),
        };
        ensure!(view.input_count >= *input_counts.start(), "it has only {} inputs", view.input_count);
        if view.input_count > *input_counts.end() {
            return Err(view.lacking(format!("{} inputs", view.input_count)));
        }
        if view.output_count > *most_outputs {
            return Err(view.lacking(format!("{} outputs", view.output_count)));
        }
        let function = make(&view)?;
        for (attribute, _) in view.unread.take() {
            self.lacking.insert(format!("{name} with the attribute {}", excerpt(attribute)));
        }
        Ok((name, view.opset, function))
    }
}

impl<'a> Setting<'a> {
    /// A node's attributes by their names. One that refers to an attribute that the call leaves out is left out too.
    fn attributes_of(&self, node: &'a proto::Node) -> Vec<(&'a str, &'a Attribute)> {
        let resolve = |attribute: &'a Attribute| match &*attribute.reference {
            "" => Some((&*attribute.name, attribute)),
            reference => Some((&*attribute.name, *self.attributes.get(reference)?)),
        };
        node.attributes.iter().filter_map(resolve).collect()
    }

    fn opset(&self, domain: &Domain) -> Result<i64> {
        let opset = self.opsets.iter().find(|opset| domain.is_named(&opset.domain));
        let version = opset.with_context(|| format!("it imports no opset of {}", domain.name))?.version;
        if version > domain.newest_opset {
            return Err(unsupported(format!(
                "opset {version} of {} (the newest is {})",
                domain.name, domain.newest_opset
            )));
        }
        Ok(version)
    }
}

/// The number of outputs up to the last one that has a name.
fn output_count(node: &proto::Node) -> usize {
    node.outputs.iter().rposition(|name| !name.is_empty()).map_or(0, |last| last + 1)
}

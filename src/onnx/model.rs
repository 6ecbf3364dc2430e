//! A loaded model.

use super::builder::Builder;
use super::decoded_size::check_decoded_size;
use super::graph::Graph;
use super::proto;
use super::signature::Port;
use super::tensors::{ExternalFiles, TensorReader};
use super::value::Value;
use crate::array::on_host;
use crate::runtime::Session;
use anyhow::{Context, Result, anyhow, ensure};
use prost::Message;
use prost::bytes::Bytes;
use std::collections::HashSet;
use std::rc::Rc;

pub struct Model {
    pub session: Rc<Session>,
    pub inputs: Vec<Port>,
    pub outputs: Vec<Port>,
    pub metadata: Vec<(String, Vec<u8>)>,
    graph: Graph,
}

impl Model {
    /// The size of the largest file that protobuf can write. Larger models have external data.
    pub const MAX_FILE_SIZE: usize = 2 << 30;

    /// Reads a model. Its weights stay on the host until some work on a device needs them.
    pub fn load(session: &Rc<Session>, bytes: Vec<u8>, files: &dyn ExternalFiles) -> Result<Self> {
        ensure!(!bytes.starts_with(b"version https://git-lfs"), "it is a pointer of Git LFS, and not the model itself");
        check_decoded_size(&bytes)?;
        let file_size = bytes.len();
        let message = proto::Model::decode(Bytes::from(bytes));
        let message =
            message.map_err(|error| anyhow!("it is cut short, damaged or no ONNX model ({})", last_part(&error)))?;
        on_host(|| Self::build(&message, file_size, &TensorReader { session, files }))
    }

    fn build(message: &proto::Model, file_size: usize, reader: &TensorReader) -> Result<Self> {
        let graph = message.graph.as_ref().context("it has no graph, so it is cut short or no ONNX model")?;
        let mut builder = Builder::new(message, file_size, reader);
        // Old files list the weights among the inputs.
        let weights: HashSet<&str> = graph.initializers.iter().map(|tensor| &*tensor.name).collect();
        let declared_inputs = graph.inputs.iter().filter(|input| !weights.contains(&*input.name));

        let mut inputs = Vec::new();
        for input in declared_inputs.clone() {
            let port = Port::of(input).and_then(|port| port.value_type.check_as_input().map(|()| port));
            inputs.extend(builder.unless_lacking(port)?);
        }
        let mut outputs = Vec::new();
        for output in &graph.outputs {
            outputs.extend(builder.unless_lacking(Port::of(output))?);
        }
        let input_names: Vec<&str> = declared_inputs.map(|input| &*input.name).collect();
        let graph = builder.main_graph(graph, &input_names, &message.opsets)?;
        let lacking = Vec::from_iter(builder.lacking);
        ensure!(lacking.is_empty(), "it needs what is not supported: {}", lacking.join("; "));

        let metadata = message.metadata.iter().map(|entry| (entry.key.clone(), entry.value.clone())).collect();
        Ok(Self { session: reader.session.clone(), inputs, outputs, metadata, graph })
    }

    /// Takes a value for each input, in their order. Gives the outputs at the `wanted` positions.
    pub fn run(&self, inputs: Vec<Value>, wanted: &[usize]) -> Result<Vec<Value>> {
        let slots: Vec<_> = wanted.iter().map(|position| self.graph.outputs[*position]).collect();
        self.graph.run_for(&slots, &self.session, inputs, &[])
    }
}

/// The decoder names every message on the way to the fault before the fault itself.
fn last_part(error: &prost::DecodeError) -> String {
    error.to_string().rsplit(": ").next().unwrap_or_default().to_owned()
}

//! A built program on its way to other threads, which make kernels of their own from it.

use super::object::{Origin, Program, SharedProgram, State};
use super::signature::{decode_signatures, encode_signatures};
use crate::cl::device::Context;
use crate::cl::driver::sys::*;
use std::rc::Rc;
use std::sync::Arc;

impl Program {
    /// For a frozen program that was built from source, for all of its context's devices.
    pub fn share(&self) -> &Arc<SharedProgram> {
        self.shared.get_or_init(|| {
            let (state, Origin::Source(source)) = (self.state.borrow(), &self.origin) else {
                unreachable!("only programs with a source are shared")
            };
            Arc::new(SharedProgram {
                owned: state.owned.clone(),
                source: source.clone(),
                options: state.options.clone(),
                signatures: encode_signatures(&state.signatures),
                logs: state.logs.clone(),
            })
        })
    }

    /// `context` is this thread's way to the one that the program was built in.
    pub fn joining(context: &Rc<Context>, shared: Arc<SharedProgram>) -> Rc<Self> {
        let state = State {
            status: CL_BUILD_SUCCESS,
            devices: context.devices.clone(),
            options: shared.options.clone(),
            signatures: decode_signatures(shared.signatures.as_bytes()),
            logs: shared.logs.clone(),
            ..State::unbuilt(shared.owned.clone(), CL_PROGRAM_BINARY_TYPE_EXECUTABLE)
        };
        let program = Self::new(context, context.devices.clone(), Origin::Source(shared.source.clone()), state);
        program.freeze();
        program.shared.get_or_init(|| shared);
        program
    }
}

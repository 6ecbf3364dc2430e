//! Shares a built program with other threads, which create kernels of their own from it.

use super::object::{Origin, Program, SharedProgram, State};
use super::signature::{decode_signatures, encode_signatures};
use crate::cl::device::Context;
use crate::cl::driver::sys::*;
use std::rc::Rc;
use std::sync::Arc;

impl Program {
    /// Returns a reference that other threads can hold. The program must be frozen, and built from source for all of
    /// its context's devices.
    pub fn share(&self) -> &Arc<SharedProgram> {
        self.shared.get_or_init(|| {
            let Origin::Source(source) = &self.origin else { unreachable!("only programs with a source are shared") };
            let state = self.state.borrow();
            Arc::new(SharedProgram {
                owned: state.owned.clone(),
                source: source.clone(),
                options: state.options.clone(),
                signatures: encode_signatures(&state.signatures),
                logs: state.logs.clone(),
            })
        })
    }

    /// Creates this thread's handle to a shared program. `context` is this thread's handle to the program's context.
    pub fn from_shared(context: &Rc<Context>, shared: Arc<SharedProgram>) -> Rc<Self> {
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

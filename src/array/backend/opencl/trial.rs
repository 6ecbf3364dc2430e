//! Building a script's expression by itself, so that a mistake in it is found at once.

use super::description::KernelDescription;
use crate::array::backend::opencl::codegen::{PRELUDE, custom_function};
use crate::array::ir::Custom;
use crate::cl::Result;
use crate::runtime::{KernelSource, Session};
use crate::types::Scalar;

/// Fails with the compiler's log if the expression does not build.
pub fn check_builds(session: &Session, custom: &Custom) -> Result<()> {
    let trial = Trial(custom);
    session.opencl().cached_kernel(trial.key().bytes(), trial.name(), || trial.source_for(session), |_| Ok(()))?;
    Ok(())
}

/// The expression as a function, beside a kernel that is never launched.
#[derive(Hash)]
struct Trial<'a>(&'a Custom);

impl KernelDescription for Trial<'_> {
    fn name(&self) -> &'static str {
        "trial"
    }

    fn source(&self) -> String {
        let function = custom_function(self.0, "trial_expression", None);
        format!("{PRELUDE}{function}kernel void trial(global int *out) {{ *out = 0; }}")
    }

    fn group_size(&self) -> usize {
        1
    }

    fn index_type(&self) -> Scalar {
        Scalar::Int
    }

    fn needs_nvidia(&self) -> bool {
        false
    }

    /// The expression is judged as it was written, against the compiler's own header.
    fn source_for(&self, _: &Session) -> KernelSource {
        KernelSource { text: self.source(), declarations: None }
    }
}

//! The layers of neural networks, as PyTorch defines them. Short floats are computed as floats, and rounded once.
//!
//! Attention, pools and depthwise convolutions are primitives. The rest are compositions of ops that fuse.

mod activations;
mod attention;
mod convolution;
mod layers;
mod losses;
mod normalization;
mod pooling;
mod recurrent;
mod resize;
mod rotary;
mod sliding;
mod spatial;
mod transposed;

pub use activations::Activation;
pub use attention::AttentionOptions;
pub use convolution::Mode;
pub use losses::Reduction;
pub use normalization::Affine;
pub use recurrent::Recurrence;
pub use resize::{Filter, Interpolation};
pub(super) use sliding::MemoryFormat;
pub use sliding::{Padding, Sliding};
pub use spatial::AxisSliding;

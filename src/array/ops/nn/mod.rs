//! The layers of neural networks, as PyTorch defines them. Short floats are computed as floats, and rounded once.
//!
//! Attention, pools and depthwise convolutions are primitives. The rest are compositions of ops that fuse.

mod activations;
mod attention;
mod convolution;
mod layers;
mod normalization;
mod pooling;
mod resize;
mod sliding;

pub use activations::Activation;
pub use attention::AttentionOptions;
pub use convolution::Mode;
pub use normalization::Affine;
pub use resize::Interpolation;
pub use sliding::{Padding, Sliding};

//! The layers of neural networks, as PyTorch defines them. All but attention are compositions that fuse.

mod attention;
mod layers;
mod resize;

pub use attention::AttentionOptions;
pub use layers::{Activation, Affine};
pub use resize::Interpolation;

//! What runs a graph on one kind of device.

pub mod opencl;

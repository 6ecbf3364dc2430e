//! The geometry of the windows that a convolution or a pool slides over an image.

/// Windows over the last two axes of an array. Each pair is for the height and then the width.
#[derive(Clone, Copy, Debug)]
pub struct Windows {
    pub size: [usize; 2],
    pub stride: [usize; 2],
    pub dilation: [usize; 2],
    /// The elements that padding adds before and after each axis.
    pub padding: [[usize; 2]; 2],
    /// How many windows lie along each axis.
    pub counts: [usize; 2],
}

impl Windows {
    /// The number of elements in one window.
    pub fn taps(&self) -> usize {
        self.size[0] * self.size[1]
    }
}

/// What a pool makes of each window. The padding never wins a maximum, and counts as zeros in an average.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Pool {
    Max,
    Average,
}

//! The sizes that the sparse net, its kernels and its trainer agree on.

/// The body is a whole number of blocks of this many units.
pub const BLOCK: usize = 128;
/// Units in the value head's hidden layer, and the length of a move's vector.
pub const HEAD: usize = 32;
/// The value from which the body's sums start, so that a fresh net's products are not all near
/// zero.
pub const RESTING: f32 = 0.5;
/// The top of the clipped ReLU on the body's sums. After it, each block's first half is multiplied
/// by its second.
pub const CEILING: f32 = 4.0;

/// The rows of the move table whose sum is a move's vector.
pub type MoveRows = [u32; 4];

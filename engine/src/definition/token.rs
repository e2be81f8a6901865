//! Text that remembers where it was read, so that a fault can point at it.

use std::ops::Range;

/// A piece of the source text and its place there.
#[derive(Clone, Debug)]
pub struct Token {
    pub text: String,
    pub span: Range<usize>,
}

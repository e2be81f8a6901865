//! Monte Carlo tree search.
//!
//! A [`Searcher`] keeps a `tree` from move to move. Each simulation is one `descent` through it.
//! At the root they are shared out by `halving` when they are few, and by `puct` otherwise.

mod descent;
mod halving;
mod lines;
mod puct;
mod searcher;
mod transpositions;
mod tree;
mod walls;

pub use searcher::Searcher;

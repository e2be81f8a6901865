//! Alpha-beta search over the same evaluator as MCTS, for play and analysis.
//!
//! An [`AlphaBeta`] keeps a transposition `table` from move to move. Its `root` deepens a ply at a
//! time, and each thread's `worker` runs a principal variation search (`pvs`) that ends in a
//! `quiescence` search. In the `move_loop`, the policy and a `history` of cut-offs order, reduce and
//! prune the moves. A `correction` history mends the net's evaluations by what the search has found.

mod correction;
mod history;
mod move_loop;
mod params;
mod pvs;
mod quiescence;
mod root;
mod score;
mod table;
mod worker;

pub use params::AlphaBetaParams;
pub use root::AlphaBeta;

//! Search: Monte Carlo tree search for open games, and search over a belief in the [`fog`].
//! `docs/search.md` and `docs/fog.md` explain them. Both ask an evaluator, and know no net.

mod effort;
pub mod fog;
mod mcts;
mod options;
mod stop;

pub use effort::{Clock, Effort, MOVE_OVERHEAD};
pub use mcts::{Line, Searcher};
pub use options::{FogOptions, PuctParams, SearchOptions, SearchResult};
pub use stop::{Budget, Stop};

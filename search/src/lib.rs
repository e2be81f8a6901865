//! Search: Monte Carlo tree search and alpha-beta for open games, and search over a belief in the
//! [`fog`]. `docs/search.md` and `docs/fog.md` explain them. Each asks an evaluator, and knows no net.

mod alphabeta;
mod effort;
pub mod fog;
mod mcts;
mod open;
mod options;
pub mod ranks;
mod stop;

pub use alphabeta::AlphaBetaParams;
pub use effort::{Clock, Effort, MOVE_OVERHEAD};
pub use mcts::Searcher;
pub use open::OpenSearch;
pub use options::{Algorithm, FogOptions, Line, PuctParams, SearchOptions, SearchResult};
pub use stop::{Budget, Stop};

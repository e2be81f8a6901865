//! The players of a game with officers or contacts. `docs/officers.md` explains the method.
//!
//! Each answers for any seat from that seat's view alone, and remembers nothing. So one player can
//! serve a whole side without its seats learning anything from one another.

mod baselines;
mod learned;

use agoge_engine::random::Rng;
pub(super) use baselines::baseline;
pub use learned::{Learned, logit_scale};
use rand::{RngExt, SeedableRng};

/// A generator for one decision, so that how many numbers one seat draws cannot shift another's.
fn decision_rng(rng: &mut Rng) -> Rng {
    Rng::seed_from_u64(rng.random())
}

//! A replay window of examples that are stored encoded, for games whose inputs need a replay from the start.

use std::collections::VecDeque;

use agoge_engine::random::Rng;
use rand::RngExt;

/// What one game added to the window.
struct Counts {
    plies: u64,
    values: usize,
    decisions: usize,
}

/// The newest games' examples for the value, `V`, and for the policy, `D`. The oldest are first.
pub struct EncodedWindow<V, D> {
    values: VecDeque<V>,
    decisions: VecDeque<D>,
    games: VecDeque<Counts>,
    plies: u64,
}

impl<V, D> Default for EncodedWindow<V, D> {
    fn default() -> Self {
        let (values, decisions, games, plies) = Default::default();
        Self { values, decisions, games, plies }
    }
}

impl<V, D> EncodedWindow<V, D> {
    pub fn games(&self) -> usize {
        self.games.len()
    }

    pub fn plies(&self) -> u64 {
        self.plies
    }

    /// Adds a game of so many `plies`, and drops the oldest games while all have more than `most_plies`.
    pub fn add(&mut self, plies: u64, values: Vec<V>, decisions: Vec<D>, most_plies: u64) {
        self.games.push_back(Counts { plies, values: values.len(), decisions: decisions.len() });
        self.plies += plies;
        self.values.extend(values);
        self.decisions.extend(decisions);
        while self.plies > most_plies
            && self.games.len() > 1
            && let Some(oldest) = self.games.pop_front()
        {
            self.plies -= oldest.plies;
            self.values.drain(..oldest.values);
            self.decisions.drain(..oldest.decisions);
        }
    }

    /// Whether it lacks either kind of example.
    pub fn is_empty(&self) -> bool {
        self.values.is_empty() || self.decisions.is_empty()
    }

    /// A random example for the value, and an unrelated one for the policy. The window must not be empty.
    pub fn draw(&self, rng: &mut Rng) -> (&V, &D) {
        (
            &self.values[rng.random_range(0..self.values.len())],
            &self.decisions[rng.random_range(0..self.decisions.len())],
        )
    }
}

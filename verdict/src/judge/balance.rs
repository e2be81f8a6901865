//! White's score, the draw rate, and the worth of the first move and of the armies.

use agoge_arena::statistics::{Estimate, Tally};

use super::panel;
use crate::measurements::{BalanceCounts, Count, VariantFacts};
use crate::verdict::Drift;

/// A count's estimates take the distinct games as their sample size, since a repeat is no new
/// evidence.
impl Count {
    pub(super) fn score(&self) -> Estimate {
        Estimate::score(&self.tally, self.distinct as f64)
    }

    /// Estimates the share that `games` make of all the games counted.
    pub(super) fn share(&self, games: u64) -> Estimate {
        Estimate::share(games as f64 / self.tally.games() as f64, self.distinct as f64)
    }
}

impl BalanceCounts {
    /// A figure of the usual games and the swapped ones, with the spread among nets in its interval.
    fn pooled(
        &self,
        range: (f64, f64),
        figure: impl Fn(Count, Option<Count>) -> Option<Estimate>,
    ) -> Option<Estimate> {
        let swapped = self.swapped.as_ref();
        let of_net = |net: usize| {
            figure(self.usual.by_net[net]?, swapped.and_then(|swapped| swapped.by_net[net]))
        };
        let each_net: Vec<Estimate> = (0..self.usual.by_net.len()).filter_map(of_net).collect();
        Some(panel::widen(
            figure(self.usual.all, swapped.map(|swapped| swapped.all))?,
            &each_net,
            range,
        ))
    }

    fn of_usual(&self, figure: impl Fn(Count) -> Estimate) -> Estimate {
        self.pooled((0.0, 1.0), |usual, _| Some(figure(usual)))
            .unwrap_or_else(|| figure(self.usual.all))
    }

    pub(super) fn white_score(&self) -> Estimate {
        self.of_usual(|count| count.score())
    }

    pub(super) fn share(&self, games: fn(Tally) -> u64) -> Estimate {
        self.of_usual(|count| count.share(games(count.tally)))
    }

    /// The worth of the first move, (W1 - W2) / 2, and of White's army, (W1 + W2) / 2 - 0.5, where
    /// W1 and W2 are White's scores when moving first and second.
    pub(super) fn first_move_and_army(
        &self,
        variant: &VariantFacts,
    ) -> Option<(Estimate, Estimate)> {
        let white_starts = variant.starter.pick(1.0, -1.0);
        if variant.is_symmetric {
            return Some((
                self.white_score().scaled(white_starts, -white_starts / 2.0),
                Estimate::exact(0.0),
            ));
        }
        let first_move = self.pooled((-0.5, 0.5), |usual, swapped| {
            Some(usual.score().minus(swapped?.score()).scaled(white_starts / 2.0, 0.0))
        });
        first_move.zip(self.pooled((-0.5, 0.5), |usual, swapped| {
            Some(usual.score().plus(swapped?.score()).scaled(0.5, -0.5))
        }))
    }

    pub(super) fn drift(&self) -> Option<Drift> {
        let ([newer, older], draws) = (self.halves?, |count: Count| count.share(count.tally.draws));
        Some(Drift {
            white_score: newer.score().minus(older.score()),
            draw_rate: draws(newer).minus(draws(older)),
        })
    }
}

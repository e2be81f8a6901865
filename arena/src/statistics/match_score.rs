//! The statistics of a match between two players, whose games come in pairs.

use std::collections::HashSet;

use agoge_engine::{Color, Outcome};
use serde::Serialize;

use super::elo::{ELO_PER_LOGIT, Pairing, Ratings};
use super::{Estimate, Tally};

/// The weight, in games, of the prior belief that a pair's two results are uncorrelated.
const PRIOR_GAMES: f64 = 8.0;
/// The chance of each kind of error in a sequential test.
const ERROR_RATE: f64 = 0.05;

/// What the score of a match needs to know of one game.
#[derive(Clone, Copy, Debug)]
pub struct PairedGame {
    /// The two games of a pair have the same opening, with the colours swapped.
    pub pair: u64,
    /// The side that the first player had.
    pub side: Color,
    pub outcome: Outcome,
    /// A hash that is equal for games with the same moves.
    pub fingerprint: u64,
}

/// How a match stands, from the first player's side.
#[derive(Default)]
pub struct MatchScore {
    pub tally: Tally,
    seen: HashSet<(Color, u64)>,
    /// The last game's pair and points.
    last: Option<(u64, f64)>,
    /// The number of complete pairs.
    pairs: f64,
    /// The points of the games in complete pairs.
    paired_points: f64,
    /// The sum over complete pairs of the product of their two games' points.
    products: f64,
}

impl MatchScore {
    pub fn of(games: Vec<PairedGame>) -> Self {
        let mut score = Self::default();
        games.into_iter().for_each(|game| score.add(game));
        score
    }

    /// A pair's two games must be added one after the other.
    pub fn add(&mut self, PairedGame { pair, side, outcome, fingerprint }: PairedGame) {
        self.tally.add(outcome, side);
        self.seen.insert((side, fingerprint));
        let points = outcome.payoff(side).points();
        if let Some((_, other)) = self.last.replace((pair, points)).filter(|last| last.0 == pair) {
            self.pairs += 1.0;
            self.paired_points += points + other;
            self.products += points * other;
        }
    }

    /// The number of games that differ in their moves or in the first player's side.
    pub fn distinct(&self) -> u64 {
        self.seen.len() as u64
    }

    /// The mean of a game's points, and their variance as if a win and a loss were added.
    fn moments(&self) -> (f64, f64) {
        let (games, points) = (self.tally.games() as f64, self.tally.points());
        let squares = (points + self.tally.wins as f64) / 2.0;
        (
            points / games.max(1.0),
            (squares + 1.0) / (games + 2.0) - ((points + 1.0) / (games + 2.0)).powi(2),
        )
    }

    /// The effective sample size, in independent games. A repeated game counts once. Where an
    /// opening or a colour decides games, a pair's results cancel, and it is worth more than two.
    fn effective_games(&self) -> f64 {
        let ((mean, variance), games) = (self.moments(), self.tally.games() as f64);
        let covariances = self.products - mean * self.paired_points + self.pairs * mean * mean;
        let inflation = 1.0 + 2.0 * covariances / ((games + PRIOR_GAMES) * variance);
        self.distinct() as f64 / inflation.clamp(0.1, 2.0)
    }

    /// The first player's mean score, or `None` until there is a game.
    pub fn score(&self) -> Option<Estimate> {
        (self.tally.games() > 0).then(|| Estimate::score(&self.tally, self.effective_games()))
    }

    /// The first player's lead in Elo. After a clean sweep, the value and one end of the interval
    /// are infinite.
    pub fn elo(&self) -> Option<Estimate> {
        let elo = |score: f64| ELO_PER_LOGIT * (score / (1.0 - score)).ln();
        self.score().map(|Estimate { value, low, high }| Estimate {
            value: elo(value),
            low: elo(low),
            high: elo(high),
        })
    }

    /// The lead as [`Self::elo`] gives it or, if that is unbounded, as [`Ratings::fit`] does with
    /// one draw added.
    pub fn finite_elo(&self) -> Option<Estimate> {
        let elo = self.elo()?;
        let (games, points) = (self.tally.games() as f64, self.tally.points());
        let fitted =
            || Ratings::fit(2, &[Pairing { first: 1, second: 0, games, points }]).lead(1, 0);
        Some(if elo.margin().is_finite() { elo } else { fitted() })
    }

    /// Wald's sequential probability ratio test (SPRT) of two differences in Elo, with the score
    /// taken to be normal.
    pub fn test(&self, elo0: f64, elo1: f64) -> Sprt {
        let [score0, score1] = [elo0, elo1].map(|elo| 1.0 / (1.0 + (-elo / ELO_PER_LOGIT).exp()));
        let (mean, variance) = self.moments();
        let llr = self.effective_games() * (score1 - score0) * (2.0 * mean - score0 - score1)
            / (2.0 * variance);
        let bound = ((1.0 - ERROR_RATE) / ERROR_RATE).ln();
        let accepted = (llr.abs() >= bound).then_some(if llr > 0.0 { "H1" } else { "H0" });
        Sprt { elo0, elo1, llr, bound, accepted }
    }
}

/// The state of a sequential probability ratio test between two differences in Elo.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Sprt {
    pub elo0: f64,
    pub elo1: f64,
    /// The log of the likelihood of `elo1` over that of `elo0`.
    pub llr: f64,
    /// The test ends when `llr` passes this or its negative.
    pub bound: f64,
    /// The hypothesis accepted, `H0` for `elo0` or `H1` for `elo1`, or `None` while the test goes
    /// on.
    pub accepted: Option<&'static str>,
}

#[cfg(test)]
mod tests {
    use agoge_engine::random::{Rng, seeded};
    use agoge_engine::{Payoff, Reason};
    use rand::RngExt;

    use super::*;

    /// In a share of the openings White wins whoever plays; in the rest the first player scores `skill`.
    fn add_pair(score: &mut MatchScore, rng: &mut Rng, lopsided: f64, skill: f64) {
        let (pair, is_lopsided) = (score.tally.games(), rng.random_bool(lopsided));
        for side in Color::BOTH {
            let payoff = match rng.random::<f64>() {
                _ if is_lopsided => side.pick(Payoff::Win, Payoff::Loss),
                roll if roll < skill - 0.1 => Payoff::Win,
                roll if roll < skill + 0.1 => Payoff::Draw,
                _ => Payoff::Loss,
            };
            let outcome = Outcome::new(side, payoff, Reason::Checkmate);
            score.add(PairedGame { pair, side, outcome, fingerprint: pair });
        }
    }

    #[test]
    fn paired_intervals_cover_the_truth_and_narrow_when_openings_decide() {
        let mut rng = seeded(1, 0);
        let widths = [0.0, 0.6].map(|lopsided| {
            let (mut covered, mut width) = (0, 0.0);
            for _ in 0..2000 {
                let mut score = MatchScore::default();
                (0..100).for_each(|_| add_pair(&mut score, &mut rng, lopsided, 0.6));
                let score = score.score().unwrap();
                covered += u32::from(score.covers(0.5 + 0.1 * (1.0 - lopsided)));
                width += score.high - score.low;
            }
            assert!((1870..1960).contains(&covered), "{covered}");
            width
        });
        assert!(widths[1] < 0.75 * widths[0], "{widths:?}");
    }

    #[test]
    fn the_sequential_test_errs_about_once_in_twenty() {
        let mut rng = seeded(2, 0);
        for (skill, truth) in [(0.5, "H0"), (0.571_46, "H1")] {
            let run = |_: &u32| {
                let mut score = MatchScore::default();
                while score.test(0.0, 50.0).accepted.is_none() {
                    add_pair(&mut score, &mut rng, 0.0, skill);
                }
                score.test(0.0, 50.0).accepted != Some(truth)
            };
            let errors = (0..1000).filter(run).count();
            assert!((20..70).contains(&errors), "{errors} for {truth}");
        }
    }

    #[test]
    fn a_sweep_has_an_elo_that_json_can_hold() {
        let (side, outcome) = (Color::White, Outcome::new(Color::White, Payoff::Win, Reason::Flag));
        let score = MatchScore::of(
            (0..32).map(|pair| PairedGame { pair, side, outcome, fingerprint: pair }).collect(),
        );
        let elo = score.finite_elo().unwrap();
        assert!(score.elo().unwrap().value.is_infinite());
        assert!(elo.value.round() == 725.0 && elo.low > 0.0 && elo.high.is_finite(), "{elo:?}");
    }

    #[test]
    fn three_to_one_is_191_elo() {
        let mut score = MatchScore::default();
        assert_eq!(score.elo(), None);
        for (pair, payoff) in (0..).zip([Payoff::Win, Payoff::Win, Payoff::Loss, Payoff::Win]) {
            let outcome = Outcome::new(Color::White, payoff, Reason::Flag);
            score.add(PairedGame { pair, side: Color::White, outcome, fingerprint: pair });
        }
        assert_eq!(score.elo().unwrap().value.round(), 191.0);
    }
}

//! How draws change with strength, and why they happen.

use agoge_arena::statistics::{Estimate, Tally};

use super::spread::{Spread, share};
use crate::measurements::{CrossTable, Measurements, Player, TrendCounts};
use crate::verdict::{Cause, DrawLevel, Draws, Tactic};

/// The share of undecided games from which draws need explaining.
const MANY_DRAWS: f64 = 0.5;
/// If the player wins a smaller share of its games against random moves, nobody can win.
const CANNOT_WIN: f64 = 0.1;
/// If the player wins a smaller share of its games against random moves, it is too weak to finish.
const CANNOT_FINISH: f64 = 0.5;
/// The games against random moves that each side needs for those shares to count.
const FEWEST_CONTROLS: u64 = 10;
/// Draws are falling if more search and training surely change the undecided share by less than
/// this.
const FALLING: f64 = -0.05;

/// Whether draws need explaining.
pub fn are_many(tally: Tally) -> bool {
    (tally.draws + tally.unfinished) as f64 >= MANY_DRAWS * tally.games() as f64
}

pub fn judge(measured: &Measurements, spread: Spread) -> Draws {
    let (usual, TrendCounts { random, younger, deeper }) =
        (&measured.balance.usual, &measured.trend);
    let trained = [
        younger.as_ref().map(|(player, table)| (*player, table)),
        Some((measured.main_player(), usual)),
        deeper.as_ref().map(|(player, table)| (*player, table)),
    ];
    let trained: Vec<_> = trained.into_iter().flatten().collect();
    let undecided = |tally: Tally| share(tally, tally.draws + tally.unfinished);
    let trend = match trained[..] {
        [(_, weakest), .., (_, strongest)] => {
            Some(spread.of_tables([strongest, weakest], -1.0..=1.0, |[after, before]| {
                undecided(after).minus(undecided(before))
            }))
        }
        _ => None,
    };

    let controls = measured.strategies.iter().filter(|strategy| strategy.tactic == Tactic::Random);
    let wins: Vec<f64> = controls
        .map(|control| control.tally)
        .filter(|tally| tally.games() >= FEWEST_CONTROLS)
        .map(|tally| tally.losses as f64 / tally.games() as f64)
        .collect();
    let wins_against_random = (wins.len() == 2).then(|| wins[0].max(wins[1]));
    let is_proved_drawn =
        measured.proof.as_ref().is_some_and(|proof| proof.game.outcome.winner.is_none());

    let level = |(player, table): (Player, &CrossTable)| DrawLevel {
        training_games: player.games,
        simulations: player.simulations,
        games: table.all().games(),
        white_score: Some(spread.score(table)),
        draw_rate: spread.share(table, |tally| tally.draws),
        unfinished_rate: spread.share(table, |tally| tally.unfinished),
    };
    Draws {
        levels: random
            .iter()
            .map(|table| (Player::default(), table))
            .chain(trained)
            .map(level)
            .collect(),
        trend,
        wins_against_random,
        cause: wins_against_random
            .filter(|_| are_many(usual.all()))
            .map(|wins| cause(wins, trend, is_proved_drawn)),
    }
}

impl Cause {
    /// The cause as a sentence.
    pub(super) fn explain(self) -> &'static str {
        match self {
            Self::GoodPlay => "Play is good: the player beats a weak one, and holds an equal.",
            Self::NobodyCanWin => "Nobody can win: the player hardly ever beats even random moves.",
            Self::TooWeakToFinish => "The player is too weak to finish games that could be won.",
        }
    }
}

fn cause(wins_against_random: f64, trend: Option<Estimate>, is_proved_drawn: bool) -> Cause {
    let is_falling = trend.is_some_and(|trend| trend.high < FALLING);
    if wins_against_random < CANNOT_WIN {
        Cause::NobodyCanWin
    } else if !is_proved_drawn && (wins_against_random < CANNOT_FINISH || is_falling) {
        Cause::TooWeakToFinish
    } else {
        Cause::GoodPlay
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_three_kinds_of_draw_are_told_apart() {
        let [rising, falling] = [0.2, -0.2].map(|change| Some(Estimate::normal(change, 0.001)));
        let causes = [(0.01, rising), (0.3, rising), (0.99, falling), (0.99, rising)]
            .map(|(wins, trend)| cause(wins, trend, false));
        assert_eq!(
            causes,
            [Cause::NobodyCanWin, Cause::TooWeakToFinish, Cause::TooWeakToFinish, Cause::GoodPlay]
        );
        assert_eq!(cause(0.3, falling, true), Cause::GoodPlay);
    }
}

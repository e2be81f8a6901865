//! Draws at each level of strength, and why they happen.

use agoge_engine::{Bitboard, Color, Game};
use agoge_selfplay::player::Style;
use agoge_selfplay::run::RunError;
use serde::Serialize;

use super::Strategy;
use super::court::{Court, against_itself, searching};
use super::series::{Count, Series, Trial};
use crate::statistics::Estimate;

const MOST_GAMES_EACH: u64 = 1000;
/// With fewer games undecided, draws need no explaining.
const MANY_DRAWS: f64 = 0.5;
/// A player that wins less often against random moves cannot win at all, or cannot finish.
const CANNOT_WIN: f64 = 0.1;
const CANNOT_FINISH: f64 = 0.5;
const FEWEST_CONTROLS: u64 = 10;
/// Draws are falling if deeper search and more training remove at least so many.
const FALLING: f64 = -0.05;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Cause {
    /// The player beats a weak one, and holds an equal.
    GoodPlay,
    /// It hardly ever beats even random moves.
    NobodyCanWin,
    /// Wins are there, and it misses them.
    TooWeakToFinish,
}

#[derive(Debug, Serialize)]
pub struct Draws {
    /// The weakest first.
    pub levels: Vec<Level>,
    /// Undecided games at the strongest level, less those of the weakest trained one.
    pub trend: Option<Estimate>,
    /// The strongest player's, with the side that does better: the other may have no way to win.
    pub wins_against_random: Option<f64>,
    #[serde(skip)]
    pub are_many: bool,
    /// Absent if most games are decided, or there was no time to find out.
    pub cause: Option<Cause>,
}

/// Random play has no training and no search.
#[derive(Debug, Serialize)]
pub struct Level {
    pub training_games: u64,
    pub simulations: u32,
    pub games: u64,
    pub draw_rate: Estimate,
    pub unfinished_rate: Estimate,
}

pub fn examine<B: Bitboard>(
    court: &Court<B>,
    usual: &Series,
    level: u32,
    strategies: &[Strategy],
    is_proved_drawn: bool,
    share: f64,
) -> Result<Draws, RunError> {
    let (least, newest) = (court.least_level(), court.newest());
    let young = court.load(
        court
            .run
            .nets()
            .numbers()?
            .into_iter()
            .rfind(|&games| games > 0 && 8 * games <= newest.1.games),
    )?;
    let mut searchers: Vec<_> = young.iter().map(|net| (net, least.min(level))).collect();
    searchers.extend((least < level).then_some((newest, least)));
    searchers.extend((least < level / 4).then_some((newest, level / 4)));
    let trained = searchers
        .iter()
        .map(|&((net, experience), level)| (searching(net, level), experience.games, level));
    let players: Vec<_> = [(Style::Random, 0, 0)].into_iter().chain(trained).collect();

    let count = players.len() as u64;
    let session = court.session("draws", share, MOST_GAMES_EACH * count, |games| {
        (games / 2).clamp(20, MOST_GAMES_EACH) * count
    });
    let fixture =
        |number: u64| against_itself(players[(number % count) as usize].0, Game::new(court.rules));
    let trials = court
        .play(session, fixture, |played| Trial::new((played.number % count) as usize, &played));
    let counted = players.iter().enumerate().filter_map(|(player, &(_, games, level))| {
        Some((
            games,
            level,
            Count::of(trials.iter().filter(|trial| trial.group == player), Color::White)?,
        ))
    });
    let counts: Vec<_> = counted.chain([(newest.1.games, level, usual.count())]).collect();

    let undecided = |count: Count| count.share(count.tally.draws + count.tally.unfinished);
    let weakest = counts[..counts.len() - 1].iter().find(|&&(_, simulations, _)| simulations > 0);
    let trend = weakest.map(|&(_, _, count)| undecided(usual.count()).minus(undecided(count)));
    let controls =
        strategies.iter().filter(|strategy| strategy.is_control()).map(|control| control.results);
    let wins: Vec<f64> = controls
        .filter(|tally| tally.games() >= FEWEST_CONTROLS)
        .map(|tally| tally.losses as f64 / tally.games() as f64)
        .collect();
    let wins_against_random = (wins.len() == 2).then(|| wins[0].max(wins[1]));
    let are_many = undecided(usual.count()).value >= MANY_DRAWS;
    let cause =
        wins_against_random.filter(|_| are_many).map(|wins| cause(wins, trend, is_proved_drawn));
    let level = |&(training_games, simulations, count): &(u64, u32, Count)| Level {
        training_games,
        simulations,
        games: count.tally.games(),
        draw_rate: count.share(count.tally.draws),
        unfinished_rate: count.share(count.tally.unfinished),
    };
    Ok(Draws {
        levels: counts.iter().map(level).collect(),
        are_many,
        trend,
        wins_against_random,
        cause,
    })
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

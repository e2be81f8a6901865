//! What every experiment needs: the run's nets, a share of the budget, and a way to play games.

use std::time::{Duration, Instant};

use agoge_engine::{Bitboard, BySide, Game, Rules};
use agoge_selfplay::arena::{Arena, Fixture, Played};
use agoge_selfplay::net::{Encoder, Net};
use agoge_selfplay::player::Style;
use agoge_selfplay::run::{Experience, Run, RunError};
use agoge_selfplay::search::{Effort, SearchOptions, usual_simulations};
use agoge_selfplay::{Budget, Stop, seeded};
use rand::RngExt;

use super::Experiment;

/// The panel is the newest net and up to five more with over half of its training games.
const PANEL_NETS: usize = 6;
/// The least search that a verdict uses in an open game.
const LEAST_SIMULATIONS: u32 = 25;
/// Kept back for the sums and the report.
const RESERVE: Duration = Duration::from_millis(400);

pub type TrainedNet = (Net, Experience);

pub struct Court<'a, B: Bitboard> {
    pub run: &'a Run,
    pub encoder: &'a Encoder<'a, B>,
    pub rules: &'a Rules<B>,
    pub experiment: &'a Experiment<'a>,
    /// The newest first.
    pub panel: Vec<TrainedNet>,
    /// Falls due when the time is up, and ends even the games under way.
    pub stop: Stop,
    deadline: Option<Instant>,
}

/// One experiment's games.
#[derive(Clone, Copy)]
pub struct Session {
    pub name: &'static str,
    pub games: u64,
    /// No game starts after this. Those under way go on, since dropping them would drop the long ones.
    pub last_start: Option<Instant>,
    /// Whether they go on even when the time is up.
    pub must_finish: bool,
}

impl<'a, B: Bitboard> Court<'a, B> {
    pub fn new(
        run: &'a Run,
        encoder: &'a Encoder<'a, B>,
        experiment: &'a Experiment<'a>,
    ) -> Result<Self, RunError> {
        let deadline = match experiment.budget {
            Budget::Until(deadline) => {
                Some(deadline - RESERVE.min(deadline.saturating_duration_since(Instant::now()) / 4))
            }
            Budget::Games(_) => None,
        };
        let (panel, stop) = (vec![run.newest_net(encoder.layout())?], experiment.stop.at(deadline));
        let mut court =
            Self { run, encoder, rules: encoder.rules(), experiment, panel, stop, deadline };
        let newest = court.newest().1.games;
        let mut recent = run.nets().numbers()?;
        recent.retain(|&games| 2 * games > newest && games <= newest);
        let older = spread(recent, PANEL_NETS).into_iter().rev().skip(1);
        court.panel.extend(court.load(older)?);
        Ok(court)
    }

    pub fn newest(&self) -> &TrainedNet {
        &self.panel[0]
    }

    /// Leaves out, with a warning, those that are damaged.
    pub fn load(
        &self,
        numbers: impl IntoIterator<Item = u64>,
    ) -> Result<Vec<TrainedNet>, RunError> {
        let mut nets = Vec::new();
        for number in numbers {
            match self.run.load_net(number, self.encoder.layout()) {
                Err(error @ RunError::Damaged { .. }) => {
                    (self.experiment.warn)(&format!("{error}; the verdict goes without it"))
                }
                net => nets.push(net?),
            }
        }
        Ok(nets)
    }

    pub fn least_level(&self) -> u32 {
        usual_simulations(self.rules, LEAST_SIMULATIONS)
    }

    /// A share of the time that is left; `None` if games are counted instead.
    pub fn time(&self, share: f64) -> Option<Duration> {
        self.deadline
            .map(|deadline| deadline.saturating_duration_since(Instant::now()).mul_f64(share))
    }

    /// With a clock, at most `most` games in a share of the time. Without, what `untimed` makes of
    /// the budget's games.
    pub fn session(
        &self,
        name: &'static str,
        share: f64,
        most: u64,
        untimed: impl FnOnce(u64) -> u64,
    ) -> Session {
        let games = match self.experiment.budget {
            Budget::Games(games) => untimed(games),
            Budget::Until(_) => most,
        };
        Session {
            name,
            games,
            last_start: self.time(share).map(|time| Instant::now() + time),
            must_finish: false,
        }
    }

    /// Each experiment has its own random choices.
    pub fn seed(&self, name: &str) -> u64 {
        seeded(
            self.experiment.seed,
            name.bytes().fold(0, |job: u64, byte| job.wrapping_mul(31) ^ u64::from(byte)),
        )
        .random()
    }

    pub fn play<'g, T: Send>(
        &'g self,
        session: Session,
        fixture: impl Fn(u64) -> Fixture<'g, B> + Sync,
        keep: impl Fn(Played<'g, B>) -> T + Sync,
    ) -> Vec<T> {
        let stop = if session.must_finish { self.experiment.stop } else { &self.stop };
        let arena =
            Arena { encoder: self.encoder, seed: self.seed(session.name), stop: stop.clone() };
        let may_start = |_: &u64| session.last_start.is_none_or(|last| Instant::now() < last);
        arena.play_all((0..session.games).take_while(may_start), fixture, |played| {
            (self.experiment.on_game)(session.name);
            keep(played)
        })
    }
}

pub fn searching(net: &Net, simulations: u32) -> Style<'_> {
    Style::Search(net, SearchOptions::for_play(Effort::Simulations(simulations)))
}

pub fn against_itself<'a, B: Bitboard>(player: Style<'a>, opening: Game<'a, B>) -> Fixture<'a, B> {
    Fixture { players: BySide([player; 2]), opening }
}

/// At most so many of the rising `numbers`: the first, the last, and others at about equal ratios.
pub fn spread(mut numbers: Vec<u64>, most: usize) -> Vec<u64> {
    while numbers.len() > most {
        let gap_without = |n: usize| numbers[n + 1] as f64 / numbers[n - 1] as f64;
        let least_missed =
            (1..numbers.len() - 1).min_by(|&a, &b| gap_without(a).total_cmp(&gap_without(b)));
        numbers.remove(least_missed.unwrap_or(0));
    }
    numbers
}

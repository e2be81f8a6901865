//! What every experiment needs: the run's nets, a share of the budget, and a way to play games.

use std::time::{Duration, Instant};

use agoge_arena::{Arena, Entrant, Fixture, NetId, Played, PlayerSpec};
use agoge_engine::random::seeded;
use agoge_engine::{Bitboard, Outcome, Position, Rules};
use agoge_net::residual::Accelerator;
use agoge_search::{Budget, Stop};
use agoge_store::{Experience, Roster, Run, RunError};
use rand::RngExt;

use super::effort;
use crate::measurements::Player;

/// The arrays that are drawn from a shuffled start.
const ARRAYS: usize = 1000;

/// The most nets that play the main experiment of a run with no replicates: the newest net, and others with
/// over half of its training games.
const PANEL_NETS: usize = 6;
/// The time kept back from the experiments for judging and for writing the report.
const RESERVE: Duration = Duration::from_millis(400);

/// The settings with which a run is measured, and the caller's callbacks.
pub struct Experiment<'a> {
    /// A deadline, or the number of games from the usual start. The other experiments are sized to
    /// match.
    pub budget: Budget,
    /// The simulations a move in the main experiment. They are chosen from the budget if absent.
    pub simulations: Option<u32>,
    pub seed: u64,
    /// Runs a residual net in batches.
    pub accelerator: Option<Accelerator>,
    pub stop: &'a Stop,
    /// Called after each game, with the name of its experiment.
    pub on_game: &'a (dyn Fn(&str) + Sync),
    /// Called with the outcome of each main game from the usual start.
    pub on_outcome: &'a (dyn Fn(Outcome) + Sync),
    pub warn: &'a (dyn Fn(&str) + Sync),
}

/// A net that is known to load, and the training behind it.
#[derive(Clone)]
pub struct TrainedNet {
    pub id: NetId,
    pub training: Experience,
}

impl TrainedNet {
    pub fn searching(&self, simulations: u32) -> PlayerSpec {
        PlayerSpec::searching(self.id.clone(), simulations)
    }
}

/// The mean strength of some nets, with this search.
pub fn strength(nets: &[TrainedNet], simulations: u32) -> Player {
    Player::mean_of(nets.iter().map(|net| &net.training), simulations)
}

/// What the experiments on one run share.
pub struct Context<'a, B: Bitboard> {
    /// The replicates that take part, or else the run alone.
    pub runs: Vec<&'a Run>,
    /// The run's own newest net.
    pub strongest: TrainedNet,
    pub roster: Roster<'a, B>,
    pub rules: &'a Rules<B>,
    pub experiment: &'a Experiment<'a>,
    /// The nets that play the main experiment: each replicate's newest, or else the run's last few.
    panel: Vec<TrainedNet>,
    /// Falls due when the time is up, and ends even the games under way.
    pub stop: Stop,
    deadline: Option<Instant>,
}

/// The games that one experiment may play.
#[derive(Clone, Copy)]
pub struct Quota {
    pub name: &'static str,
    pub games: u64,
    /// No game starts after this. Those under way go on, since dropping them would drop the long ones.
    pub last_start: Option<Instant>,
    /// Whether games under way go on even past the deadline of the whole measurement.
    pub must_finish: bool,
}

impl<'a, B: Bitboard> Context<'a, B> {
    pub fn new(
        run: &'a Run,
        replicates: &'a [Run],
        rules: &'a Rules<B>,
        experiment: &'a Experiment<'a>,
    ) -> Result<Self, RunError> {
        let deadline = match experiment.budget {
            Budget::Until(deadline) => {
                Some(deadline - RESERVE.min(deadline.saturating_duration_since(Instant::now()) / 4))
            }
            Budget::Games(_) => None,
        };
        let mut roster =
            Roster::new(rules, &run.variant().name, replicates.iter().chain([run]).collect());
        roster.accelerator.clone_from(&experiment.accelerator);
        let id = run.newest_net_id()?;
        let (strongest, stop) =
            (TrainedNet { training: roster.net(&id)?.1, id }, experiment.stop.at(deadline));
        let mut context = Self {
            runs: Vec::new(),
            strongest,
            roster,
            rules,
            experiment,
            panel: Vec::new(),
            stop,
            deadline,
        };
        context.enrol(replicates)?;
        if context.runs.len() < 2 {
            let (newest, mut recent) = (context.strongest.training.games, run.nets().numbers()?);
            recent.retain(|&games| 2 * games > newest && games <= newest);
            (context.runs, context.panel) = (vec![run], vec![context.strongest.clone()]);
            for games in spread(recent, PANEL_NETS).into_iter().rev().skip(1) {
                context.panel.extend(context.load(run, games)?);
            }
        }
        Ok(context)
    }

    /// Takes in the replicates that have been trained. One that an interruption has left far behind
    /// the others would pass for a seed's effect, and is left out.
    fn enrol(&mut self, replicates: &'a [Run]) -> Result<(), RunError> {
        let mut games = replicates.iter().map(Run::games_learned).collect::<Result<Vec<_>, _>>()?;
        games.sort_unstable();
        for replicate in replicates {
            let own = replicate.games_learned()?;
            if own == 0 || 2 * own < games[games.len() / 2] {
                (self.experiment.warn)(&format!(
                    "{} is behind the other replicates; the verdict goes without it",
                    replicate.path().display()
                ));
            } else if let Some(net) = self.load(replicate, own)? {
                self.runs.push(replicate);
                self.panel.push(net);
            }
        }
        Ok(())
    }

    /// The newest net of each of the `runs`.
    pub fn newest(&self) -> &[TrainedNet] {
        &self.panel[..self.runs.len()]
    }

    /// For each of the first `most` of the `runs`, the net whose training is nearest to this many games.
    pub fn nets_at(&self, games: u64, most: usize) -> Result<Vec<TrainedNet>, RunError> {
        let nearest = |(run, newest): (&&Run, &TrainedNet)| {
            let distance = |own: &u64| (*own as f64 / games as f64).ln().abs();
            let mut numbers = run.nets().numbers()?;
            numbers.retain(|&own| 0 < own && own < newest.training.games);
            numbers.push(newest.training.games);
            numbers.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
            let mut sound =
                numbers.into_iter().filter_map(|games| self.load(run, games).transpose());
            sound.next().unwrap_or_else(|| Ok(newest.clone()))
        };
        self.runs.iter().zip(self.newest()).take(most).map(nearest).collect()
    }

    /// Loads a run's net. A damaged one gives `None`, with a warning.
    fn load(&self, run: &Run, games: u64) -> Result<Option<TrainedNet>, RunError> {
        let id = run.net_id(games);
        match self.roster.net(&id) {
            Err(error @ RunError::Damaged { .. }) => {
                (self.experiment.warn)(&format!("{error}; the verdict goes without it"));
                Ok(None)
            }
            net => Ok(Some(TrainedNet { training: net?.1, id })),
        }
    }

    pub fn entrant(&self, spec: &PlayerSpec) -> Result<Entrant<'a, B>, RunError> {
        self.roster.entrant(spec, &self.stop)
    }

    /// The start or, if the rules shuffle it, a sample of its arrays.
    pub fn arrays(&self) -> Vec<Position<B>> {
        let count = if self.rules.definition().is_shuffled() { ARRAYS } else { 1 };
        let mut rng = seeded(self.seed("arrays"), 0);
        (0..count).map(|_| self.rules.draw_start(&mut rng)).collect()
    }

    pub fn entrants(
        &self,
        specs: impl IntoIterator<Item = PlayerSpec>,
    ) -> Result<Vec<Entrant<'a, B>>, RunError> {
        specs.into_iter().map(|spec| self.entrant(&spec)).collect()
    }

    /// The players of the main experiment, with this search.
    pub fn panel_searching(&self, simulations: u32) -> Result<Vec<Entrant<'a, B>>, RunError> {
        self.entrants(self.panel.iter().map(|net| net.searching(simulations)))
    }

    pub fn least_simulations(&self) -> u32 {
        effort::least(self.rules.game_type())
    }

    /// A share of the time that is left; `None` if games are counted instead.
    pub fn time(&self, share: f64) -> Option<Duration> {
        self.deadline
            .map(|deadline| deadline.saturating_duration_since(Instant::now()).mul_f64(share))
    }

    /// An experiment's quota. Under a deadline it is at most `most` games, begun within a `share`
    /// of the time left. Under a budget of games, `untimed` computes it from their number.
    pub fn quota(
        &self,
        name: &'static str,
        share: f64,
        most: u64,
        untimed: impl FnOnce(u64) -> u64,
    ) -> Quota {
        let games = match self.experiment.budget {
            Budget::Games(games) => untimed(games),
            Budget::Until(_) => most,
        };
        Quota {
            name,
            games,
            last_start: self.time(share).map(|time| Instant::now() + time),
            must_finish: false,
        }
    }

    /// The seed of the named experiment, so that each has random choices of its own.
    pub fn seed(&self, name: &str) -> u64 {
        seeded(
            self.experiment.seed,
            name.bytes().fold(0, |job: u64, byte| job.wrapping_mul(31) ^ u64::from(byte)),
        )
        .random()
    }

    /// Plays a quota's games in parallel, and returns what `keep` makes of each.
    pub fn play<'g, T: Send>(
        &self,
        quota: Quota,
        fixture: impl Fn(u64) -> Fixture<'g, B> + Sync,
        keep: impl Fn(Played<'g, B>) -> T + Sync,
    ) -> Vec<T> {
        let stop = if quota.must_finish { self.experiment.stop } else { &self.stop };
        let arena = Arena { seed: self.seed(quota.name), stop: stop.clone() };
        let may_start = |_: &u64| quota.last_start.is_none_or(|last| Instant::now() < last);
        arena.play_all((0..quota.games).take_while(may_start), fixture, |played| {
            (self.experiment.on_game)(quota.name);
            keep(played)
        })
    }
}

/// Thins the ascending `numbers` to at most `most`: the first, the last, and others at about equal
/// ratios.
fn spread(mut numbers: Vec<u64>, most: usize) -> Vec<u64> {
    while numbers.len() > most {
        let gap_without = |n: usize| numbers[n + 1] as f64 / numbers[n - 1] as f64;
        let least_missed =
            (1..numbers.len() - 1).min_by(|&a, &b| gap_without(a).total_cmp(&gap_without(b)));
        numbers.remove(least_missed.unwrap_or(0));
    }
    numbers
}

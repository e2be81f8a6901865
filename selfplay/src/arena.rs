//! Games between players, on all threads of the current rayon pool.

use std::collections::BTreeMap;
use std::ops::{AddAssign, ControlFlow};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use agoge_engine::command::Action;
use agoge_engine::{Bitboard, BySide, Color, Game, Outcome, Payoff, Reason};
use rayon::iter::{ParallelBridge, ParallelIterator};

use crate::net::Encoder;
use crate::player::{Style, Withdrawal};
use crate::{Stop, seeded};

/// A game still going after so many plies is unfinished.
pub const MAX_PLIES: usize = 1000;

/// Who plays one game, and from where.
pub struct Fixture<'a, B: Bitboard> {
    pub players: BySide<Style<'a>>,
    /// The game as the players find it.
    pub opening: Game<'a, B>,
}

impl<'a, B: Bitboard> Fixture<'a, B> {
    /// `first` has White in even-numbered games and Black in the others.
    pub fn alternating(
        first: Style<'a>,
        second: Style<'a>,
        opening: Game<'a, B>,
        number: u64,
    ) -> Self {
        let players =
            BySide::new(|side| if side == first_players_side(number) { first } else { second });
        Self { players, opening }
    }
}

pub fn first_players_side(number: u64) -> Color {
    if number.is_multiple_of(2) { Color::White } else { Color::Black }
}

#[derive(Clone, Copy, Default)]
pub struct Spent {
    pub simulations: u64,
    pub time: Duration,
    pub moves: u64,
}

impl AddAssign for Spent {
    fn add_assign(&mut self, more: Self) {
        self.simulations = self.simulations.saturating_add(more.simulations);
        self.time += more.time;
        self.moves += more.moves;
    }
}

pub struct Played<'r, B: Bitboard> {
    pub number: u64,
    pub game: Game<'r, B>,
    pub outcome: Outcome,
    pub spent: BySide<Spent>,
    /// For each ply, how its maker thought that White stood, if it had an opinion.
    pub values: Vec<Option<f32>>,
    /// In a game with officers or contacts: all that the seats did.
    pub actions: Vec<Action>,
    /// What the loser did, if the game was forfeited.
    pub fault: Option<String>,
}

pub struct Arena<'a, B: Bitboard> {
    pub encoder: &'a Encoder<'a, B>,
    /// With a game's number, this fixes all its random choices.
    pub seed: u64,
    /// Games still under way when it falls due are dropped.
    pub stop: Stop,
}

impl<'a, B: Bitboard> Arena<'a, B> {
    fn play(&self, number: u64, fixture: Fixture<'a, B>, stop: &Stop) -> Option<Played<'a, B>> {
        // A generator each: in the fog, how much of a shared one the enemy used would be news.
        let mut rngs = BySide::new(|side| seeded(self.seed, 2 * number + side.index() as u64));
        let mut players = BySide::new(|side| fixture.players[side].player(self.encoder));
        let (mut game, mut spent) = (fixture.opening, BySide::<Spent>::default());
        let (mut values, mut actions) = (vec![None; game.moves().len()], Vec::new());
        let mut play_out = || {
            for side in Color::BOTH {
                players[side].prepare(&game, stop).map_err(|withdrawal| (side, withdrawal))?;
            }
            while game.outcome().is_none() && game.moves().len() < MAX_PLIES && !stop.is_due() {
                let (side, began) = (game.position().side_to_move(), Instant::now());
                let decision = players[side].decide(&game, &mut rngs[side]);
                let decision = decision.map_err(|withdrawal| (side, withdrawal))?;
                spent[side] +=
                    Spent { simulations: decision.simulations, time: began.elapsed(), moves: 1 };
                values.push(decision.value.map(|value| side.pick(value, -value)));
                actions.extend(decision.actions);
                game.play(decision.mv);
            }
            Ok(game.outcome().unwrap_or(Outcome::UNFINISHED))
        };
        let (outcome, fault) = match play_out() {
            Ok(outcome) => (outcome, None),
            Err((side, Withdrawal::Resigns)) => {
                (Outcome::new(side, Payoff::Loss, Reason::Resignation), None)
            }
            Err((side, Withdrawal::Forfeits(cause))) => {
                (Outcome::new(side, Payoff::Loss, Reason::Forfeit), Some(cause))
            }
        };
        (!stop.is_due()).then_some(Played { number, game, outcome, spent, values, actions, fault })
    }

    /// Plays one game on this thread, unless it is stopped.
    pub fn play_one(&self, number: u64, fixture: Fixture<'a, B>) -> Option<Played<'a, B>> {
        self.play(number, fixture, &self.stop)
    }

    /// Plays a game for each number. What `keep` makes of each is handed to `take` in the numbers'
    /// order, until that breaks off.
    pub fn play_each<T: Send>(
        &self,
        numbers: impl Iterator<Item = u64> + Send,
        fixture: impl Fn(u64) -> Fixture<'a, B> + Sync,
        keep: impl Fn(Played<'a, B>) -> T + Sync,
        take: impl FnMut(T) -> ControlFlow<()> + Send,
    ) {
        let stop = self.stop.branch();
        let queue = Mutex::new((0, BTreeMap::new(), Some(take)));
        numbers.take_while(|_| !stop.is_due()).enumerate().par_bridge().for_each(
            |(nth, number)| {
                let kept = self.play(number, fixture(number), &stop).map(&keep);
                let (next, waiting, taker) =
                    &mut *queue.lock().unwrap_or_else(PoisonError::into_inner);
                waiting.insert(nth, kept);
                while let Some(kept) = waiting.remove(next) {
                    *next += 1;
                    if kept.zip(taker.as_mut()).is_some_and(|(kept, take)| take(kept).is_break()) {
                        *taker = None;
                        stop.request();
                    }
                }
            },
        );
    }

    /// As [`Arena::play_each`], but gathers the results.
    pub fn play_all<T: Send>(
        &self,
        numbers: impl Iterator<Item = u64> + Send,
        fixture: impl Fn(u64) -> Fixture<'a, B> + Sync,
        keep: impl Fn(Played<'a, B>) -> T + Sync,
    ) -> Vec<T> {
        let mut all = Vec::new();
        self.play_each(numbers, fixture, keep, |kept| {
            all.push(kept);
            ControlFlow::Continue(())
        });
        all
    }
}

/// Results from one player's side.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize)]
pub struct Tally {
    pub wins: u64,
    pub draws: u64,
    pub losses: u64,
    pub unfinished: u64,
}

impl Tally {
    pub fn add(&mut self, outcome: Outcome, side: Color) {
        match outcome.payoff(side) {
            Payoff::Win => self.wins += 1,
            Payoff::Loss => self.losses += 1,
            Payoff::Draw if outcome.is_unfinished() => self.unfinished += 1,
            Payoff::Draw => self.draws += 1,
        }
    }

    pub fn of(outcomes: impl IntoIterator<Item = Outcome>, side: Color) -> Self {
        let mut tally = Self::default();
        outcomes.into_iter().for_each(|outcome| tally.add(outcome, side));
        tally
    }

    pub fn games(&self) -> u64 {
        self.wins + self.draws + self.losses + self.unfinished
    }

    /// A draw and an unfinished game count half.
    pub fn points(&self) -> f64 {
        self.wins as f64 + (self.draws + self.unfinished) as f64 / 2.0
    }
}

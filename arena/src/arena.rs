//! Games between players, on all threads of the current rayon pool.

use std::collections::BTreeMap;
use std::ops::{AddAssign, ControlFlow};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use agoge_engine::random::seeded;
use agoge_engine::session::{self, Session};
use agoge_engine::{Bitboard, BySide, Color, Game, Outcome, Payoff};
use agoge_search::Stop;
use rayon::iter::{ParallelBridge, ParallelIterator};

use crate::entrant::Entrant;
use crate::game_loop::{Halt, play_out};
use crate::player::Withdrawal;
use crate::statistics::PairedGame;

/// Who plays one game, and from where.
pub struct Fixture<'a, B: Bitboard> {
    pub players: BySide<&'a Entrant<'a, B>>,
    /// The game so far, from which the players go on.
    pub opening: Game<'a, B>,
}

impl<'a, B: Bitboard> Fixture<'a, B> {
    pub fn against_itself(player: &'a Entrant<'a, B>, opening: Game<'a, B>) -> Self {
        Self { players: BySide([player; 2]), opening }
    }

    /// `first` has White in even-numbered games and Black in the others.
    pub fn alternating(
        first: &'a Entrant<'a, B>,
        second: &'a Entrant<'a, B>,
        opening: Game<'a, B>,
        number: u64,
    ) -> Self {
        let players =
            BySide::new(|side| if side == first_players_side(number) { first } else { second });
        Self { players, opening }
    }
}

/// The side that [`Fixture::alternating`] gives its first player in the game with this number.
pub fn first_players_side(number: u64) -> Color {
    if number.is_multiple_of(2) { Color::White } else { Color::Black }
}

/// The effort that a side put into its moves.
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

/// A game that has been played to its end.
pub struct Played<'r, B: Bitboard> {
    pub number: u64,
    pub session: Box<dyn Session<'r, B> + 'r>,
    pub outcome: Outcome,
    pub spent: BySide<Spent>,
    /// The mover's evaluation at each ply, from White's side, where it gave one.
    pub values: Vec<Option<f32>>,
    /// What the loser did, if the game was forfeited.
    pub fault: Option<String>,
}

impl<'r, B: Bitboard> Played<'r, B> {
    pub fn game(&self) -> &Game<'r, B> {
        self.session.game()
    }

    /// This game's entry in a match's score. Its fixture must have come from
    /// [`Fixture::alternating`].
    pub fn paired(&self) -> PairedGame {
        let (pair, side) = (self.number / 2, first_players_side(self.number));
        PairedGame { pair, side, outcome: self.outcome, fingerprint: self.game().fingerprint() }
    }
}

/// Plays numbered games, so that a seed gives the same ones on any number of threads.
pub struct Arena {
    /// The seed that, with a game's number, fixes all that game's random choices.
    pub seed: u64,
    /// Ends play early. Games still under way when it falls due are dropped.
    pub stop: Stop,
}

impl Arena {
    fn play<'a, B: Bitboard>(
        &self,
        number: u64,
        fixture: Fixture<'a, B>,
        stop: &Stop,
    ) -> Option<Played<'a, B>> {
        // Each side has its own generator. In the fog, how much of a shared one the enemy had used
        // would leak information.
        let rng = |side: Color| seeded(self.seed, 2 * number + side.index() as u64);
        let mut players = BySide::new(|side| fixture.players[side].contestant(rng(side)));
        let (mut values, mut spent) =
            (vec![None; fixture.opening.moves().len()], BySide::<Spent>::default());
        let max_plies = fixture.opening.rules().game_type().max_plies;
        let (mut session, mut withdrawal) = (session::start(fixture.opening), None);

        let unready = Color::BOTH
            .into_iter()
            .find_map(|side| Some((side, players[side].prepare(session.game(), stop).err()?)));
        let outcome = match unready {
            Some((side, cause)) => {
                Outcome::new(side, Payoff::Loss, withdrawal.insert(cause).reason())
            }
            None => play_out(&mut *session, max_plies, |session| {
                if stop.is_due() {
                    return Err(Halt::Leave(()));
                }
                let (side, began) = (session.asked().side(), Instant::now());
                let decision = players[side].decide(session);
                let decision =
                    decision.map_err(|cause| Halt::Concede(withdrawal.insert(cause).reason()))?;
                let moves = decision.step.as_move().is_some();
                spent[side] += Spent {
                    simulations: decision.simulations,
                    time: began.elapsed(),
                    moves: moves.into(),
                };
                values.extend(moves.then(|| decision.value.map(|value| side.pick(value, -value))));
                Ok(decision.step)
            })
            .ok()?,
        };
        let fault =
            if let Some(Withdrawal::Forfeits(cause)) = withdrawal { Some(cause) } else { None };
        (!stop.is_due()).then_some(Played { number, session, outcome, spent, values, fault })
    }

    /// Plays one game on this thread, unless it is stopped.
    pub fn play_one<'a, B: Bitboard>(
        &self,
        number: u64,
        fixture: Fixture<'a, B>,
    ) -> Option<Played<'a, B>> {
        self.play(number, fixture, &self.stop)
    }

    /// Plays a game for each number, in parallel. `keep` reduces each game to a result, and `take`
    /// receives the results in the order of the numbers until it breaks.
    pub fn play_each<'a, B: Bitboard, T: Send>(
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

    /// Plays games as [`Arena::play_each`] does, and collects all the results.
    pub fn play_all<'a, B: Bitboard, T: Send>(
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

//! Games between players, on all threads of the current rayon pool.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::time::{Duration, Instant};

use agoge_engine::{Bitboard, BySide, Color, Game, Outcome, Payoff, Position};
use rayon::iter::{ParallelBridge, ParallelIterator};

use crate::net::Encoder;
use crate::player::Style;
use crate::{Stop, seeded};

/// A game still going after so many plies is unfinished.
pub const MAX_PLIES: usize = 1000;

/// Who plays one game, and from where.
pub struct Fixture<'a, B: Bitboard> {
    pub players: BySide<Style<'a>>,
    pub start: Position<B>,
}

impl<'a, B: Bitboard> Fixture<'a, B> {
    /// `first` has White in even-numbered games and Black in the others.
    pub fn alternating(
        first: Style<'a>,
        second: Style<'a>,
        start: Position<B>,
        number: u64,
    ) -> Self {
        let players =
            BySide::new(|side| if side == first_players_side(number) { first } else { second });
        Self { players, start }
    }
}

pub fn first_players_side(number: u64) -> Color {
    if number.is_multiple_of(2) { Color::White } else { Color::Black }
}

#[derive(Clone, Copy, Default)]
pub struct Spent {
    pub simulations: u64,
    pub time: Duration,
}

pub struct Played<'r, B: Bitboard> {
    pub number: u64,
    pub game: Game<'r, B>,
    pub outcome: Outcome,
    pub spent: BySide<Spent>,
}

impl<B: Bitboard> Played<'_, B> {
    /// Equal for games with the same start and moves.
    pub fn fingerprint(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        (self.game.start().key(), self.game.moves()).hash(&mut hasher);
        hasher.finish()
    }
}

pub struct Arena<'a, B: Bitboard> {
    pub encoder: &'a Encoder<'a, B>,
    /// With a game's number, this fixes all its random choices.
    pub seed: u64,
    /// Games still under way when it falls due are dropped.
    pub stop: Stop,
}

impl<'a, B: Bitboard> Arena<'a, B> {
    pub fn play(&self, number: u64, fixture: &Fixture<'a, B>) -> Option<Played<'a, B>> {
        // A generator each: in the fog, how much of a shared one the enemy used would be news.
        let mut rngs = BySide::new(|side| seeded(self.seed, 2 * number + side.index() as u64));
        let mut players = BySide::new(|side| fixture.players[side].player(self.encoder));
        players.0.iter_mut().for_each(|player| player.heed(&self.stop));
        let mut game = Game::from_position(self.encoder.rules(), fixture.start);
        let mut spent = BySide::<Spent>::default();
        loop {
            let capped = (game.moves().len() >= MAX_PLIES).then_some(Outcome::UNFINISHED);
            if let Some(outcome) = game.outcome().or(capped) {
                return Some(Played { number, game, outcome, spent });
            }
            let (side, began) = (game.position().side_to_move(), Instant::now());
            let decision = players[side].decide(&game, &mut rngs[side]);
            if self.stop.is_due() {
                return None;
            }
            spent[side].time += began.elapsed();
            spent[side].simulations += u64::from(decision.simulations);
            game.play(decision.mv);
        }
    }

    /// Plays a game for each number, starting them in order, and gives what `keep` makes of each,
    /// in that order too.
    pub fn play_all<T: Send>(
        &self,
        numbers: impl Iterator<Item = u64> + Send,
        fixture: impl Fn(u64) -> Fixture<'a, B> + Sync,
        keep: impl Fn(Played<'a, B>) -> T + Sync,
    ) -> Vec<T> {
        let numbers = numbers.take_while(|_| !self.stop.is_due()).par_bridge();
        let mut kept: Vec<(u64, T)> = numbers
            .filter_map(|number| Some((number, keep(self.play(number, &fixture(number))?))))
            .collect();
        kept.sort_by_key(|&(number, _)| number);
        kept.into_iter().map(|(_, item)| item).collect()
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

    pub fn games(&self) -> u64 {
        self.wins + self.draws + self.losses + self.unfinished
    }

    /// A draw and an unfinished game count half.
    pub fn points(&self) -> f64 {
        self.wins as f64 + (self.draws + self.unfinished) as f64 / 2.0
    }
}

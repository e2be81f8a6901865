//! Plays training games one at a time, on one thread.

use agoge_engine::notation::fen;
use agoge_engine::random::Rng;
use agoge_engine::{Bitboard, Game, Position, Rules};
use agoge_net::Net;
use agoge_search::{Searcher, Stop};
use agoge_store::record::GameRecord;
use agoge_store::settings::Settings;
use rand::RngExt;

use crate::games::TrainingGame;

/// One thread's player of training games.
pub struct Worker<'a, B: Bitboard> {
    rules: &'a Rules<B>,
    settings: &'a Settings,
    /// Kept from game to game, so that its tree is allocated once.
    searcher: Searcher<'a, B>,
    /// The start with the other side to move, if that is a different game.
    swapped_start: Option<Position<B>>,
    opponent: Option<&'a Net<'a, B>>,
    simulations: u64,
}

impl<'a, B: Bitboard> Worker<'a, B> {
    pub fn new(rules: &'a Rules<B>, settings: &'a Settings) -> Self {
        Self {
            rules,
            settings,
            searcher: Searcher::new(rules),
            swapped_start: rules.swapped_start(),
            opponent: None,
            simulations: 0,
        }
    }

    /// This worker, with a frozen net in one seat of each game if one is given.
    pub fn against(self, opponent: Option<&'a Net<'a, B>>) -> Self {
        Self { opponent, ..self }
    }

    /// The simulations of all its games so far.
    pub fn simulations(&self) -> u64 {
        self.simulations
    }

    /// Plays one game with `simulations` for each move, or gives up on it when told to stop.
    pub fn play(
        &mut self,
        net: &Net<B>,
        simulations: u32,
        rng: &mut Rng,
        stop: &Stop,
    ) -> Option<GameRecord> {
        let (rules, settings) = (self.rules, self.settings);
        let mut is_drawn = |share: f32| share > 0.0 && rng.random_bool(share.into());
        let youth = (settings.simulations as f32 / simulations as f32).min(1.0);
        let array = if is_drawn(youth * settings.thinned_starts) {
            rules.thinned_start(rng)
        } else if is_drawn(settings.odds_starts) {
            rules.random_odds(rng)
        } else {
            rules.draw_start(rng)
        };
        let start =
            match self.swapped_start.filter(|_| rng.random_bool(settings.swapped_starts.into())) {
                Some(_) if array != *rules.start() => rules.swapped(array).unwrap_or(array),
                swapped => swapped.unwrap_or(array),
            };
        let game = TrainingGame {
            net,
            opponent: self.opponent,
            settings,
            simulations,
            stop,
            spent: &mut self.simulations,
        };
        let record = game.play(Game::from_position(rules, start), &mut self.searcher, rng)?;
        Some(GameRecord {
            start: (start != *rules.start()).then(|| fen::write(rules, &start)),
            ..record
        })
    }
}

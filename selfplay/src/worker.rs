//! Plays training games one at a time, on one thread.

use agoge_engine::notation::fen;
use agoge_engine::random::Rng;
use agoge_engine::{Bitboard, Game, Move, Position, Rules};
use agoge_net::Net;
use agoge_search::{Searcher, Stop};
use agoge_store::record::GameRecord;
use agoge_store::settings::Settings;
use rand::RngExt;

use crate::branch;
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
    /// The start and the opening moves of the next game, if it is to branch off the last.
    branch: Option<(Position<B>, Vec<Move>)>,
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
            branch: None,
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
        let (rules, settings, branch) = (self.rules, self.settings, self.branch.take());
        let start =
            branch.as_ref().map_or_else(|| self.draw_start(simulations, rng), |(start, _)| *start);
        let game = TrainingGame {
            net,
            opponent: self.opponent,
            branch: branch.as_ref().map(|(_, moves)| moves.as_slice()),
            settings,
            simulations,
            stop,
            spent: &mut self.simulations,
        };
        let record = game.play(Game::from_position(rules, start), &mut self.searcher, rng)?;
        if rules.game_type().perfect_information && is_drawn(settings.branching_share, rng) {
            self.branch = branch::opening(&record, rng).map(|moves| (start, moves));
        }
        Some(GameRecord {
            start: (start != *rules.start()).then(|| fen::write(rules, &start)),
            ..record
        })
    }

    fn draw_start(&self, simulations: u32, rng: &mut Rng) -> Position<B> {
        let (rules, settings) = (self.rules, self.settings);
        let youth = (settings.simulations as f32 / simulations as f32).min(1.0);
        let array = if is_drawn(youth * settings.thinned_starts, rng) {
            rules.thinned_start(rng)
        } else if is_drawn(settings.odds_starts, rng) {
            rules.random_odds(rng)
        } else {
            rules.draw_start(rng)
        };
        match self.swapped_start.filter(|_| rng.random_bool(settings.swapped_starts.into())) {
            Some(_) if array != *rules.start() => rules.swapped(array).unwrap_or(array),
            swapped => swapped.unwrap_or(array),
        }
    }
}

fn is_drawn(share: f32, rng: &mut Rng) -> bool {
    share > 0.0 && rng.random_bool(share.into())
}

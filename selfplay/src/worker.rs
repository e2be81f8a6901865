//! Plays games to learn from.

use agoge_engine::fog::Referee;
use agoge_engine::notation::fen;
use agoge_engine::{Bitboard, BySide, Color, Game, Outcome, Payoff, Position, Reason};
use rand::RngExt;
use rand::seq::IndexedRandom;

use crate::command::Coach;
use crate::fog::FogSearcher;
use crate::net::{Encoder, Net, NetEvaluator};
use crate::record::{Action, GameRecord, Target, Turn};
use crate::search::{Evaluator, SearchResult, Searcher};
use crate::settings::Settings;
use crate::{Rng, Stop};

pub struct Worker<'a, B: Bitboard> {
    encoder: &'a Encoder<'a, B>,
    settings: &'a Settings,
    searcher: Searcher<'a, B>,
    /// The start with the other side to move, where that is a different game.
    swapped_start: Option<Position<B>>,
    simulations: u64,
}

impl<'a, B: Bitboard> Worker<'a, B> {
    pub fn new(encoder: &'a Encoder<'a, B>, settings: &'a Settings) -> Self {
        let rules = encoder.rules();
        let swapped_start = rules.swapped_start();
        Self { encoder, settings, searcher: Searcher::new(rules), swapped_start, simulations: 0 }
    }

    /// In all its games so far.
    pub fn simulations(&self) -> u64 {
        self.simulations
    }

    /// Plays one game at so many simulations a move, or gives up on it when told to stop.
    pub fn play(
        &mut self,
        net: &Net,
        simulations: u32,
        rng: &mut Rng,
        stop: &Stop,
    ) -> Option<GameRecord> {
        let (rules, settings) = (self.encoder.rules(), self.settings);
        let swapped =
            self.swapped_start.filter(|_| rng.random_bool(settings.swapped_starts.into()));
        let start = swapped.map(|start| fen::write(rules, &start));
        if rules.definition().has_command() {
            let mut coach = Coach::new(self.encoder, net, swapped.unwrap_or(*rules.start()));
            let record = coach.play(settings.max_plies as usize, rng, stop);
            self.simulations += coach.evaluations;
            return record.map(|record| GameRecord { start, ..record });
        }
        let mut game = Game::from_position(rules, swapped.unwrap_or(*rules.start()));
        let mut evaluator =
            NetEvaluator::new(self.encoder, net).for_searches_of(simulations as usize);
        let random_plies = rng.random_range(0..=settings.random_plies) as usize;
        let options = settings.search_options(simulations);
        let may_resign = !rules.has_fog() && rng.random_bool(settings.resigning_share.into());
        self.searcher.forget();
        let mut in_fog = rules.has_fog().then(|| {
            BySide::new(|side| {
                (
                    Referee::new(rules, *game.start(), side),
                    FogSearcher::new(self.encoder, net, options),
                )
            })
        });
        let mut turns = Vec::new();
        let outcome = loop {
            if let Some(outcome) = game.outcome() {
                break outcome;
            } else if turns.len() >= settings.max_plies as usize {
                break Outcome::UNFINISHED;
            } else if may_resign && is_hopeless(&turns, settings.resignation) {
                break Outcome::new(
                    game.position().side_to_move(),
                    Payoff::Loss,
                    Reason::Resignation,
                );
            } else if stop.is_due() {
                return None;
            }
            let (mv, target) = if turns.len() < random_plies {
                (*game.legal_moves().choose(rng)?, None)
            } else {
                let result = match &mut in_fog {
                    None => self.searcher.search(&mut evaluator, &game, &options, Some(rng)),
                    Some(seats) => {
                        let (referee, searcher) = &mut seats[game.position().side_to_move()];
                        let result = searcher.search(referee.report(&game), rng);
                        // The value head judges whole positions, so it learns from the true one.
                        SearchResult { prospects: evaluator.prospects(game.position()), ..result }
                    }
                };
                self.simulations += u64::from(result.simulations);
                (result.best, Some(Target::new(&result)))
            };
            let seat = game.position().side_to_move().index() as u8;
            turns.push(Turn { seat, action: Action::Move(mv), target });
            game.play(mv);
        };
        Some(GameRecord {
            start,
            turns,
            payoffs: Color::BOTH.map(|side| outcome.payoff(side).value()).to_vec(),
            reason: outcome.reason,
        })
    }
}

/// Whether each side's last two searches have found the side to move to be as good as lost.
fn is_hopeless(turns: &[Turn], threshold: f32) -> bool {
    let agrees = |(turn, sign): (&Turn, f32)| {
        turn.target.as_ref().is_some_and(|target| sign * target.prospects().value > threshold)
    };
    turns.last_chunk::<4>().is_some_and(|last| last.iter().zip([-1.0, 1.0, -1.0, 1.0]).all(agrees))
}

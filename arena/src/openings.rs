//! Where the games of a match begin. Each opening is played twice, with the colours swapped.

use agoge_engine::random::{Rng, seeded};
use agoge_engine::{Bitboard, Game, Rules};
use rand::seq::IndexedRandom;

/// The failed attempts after which a random opening is made a ply shorter.
const TRIES: usize = 50;

/// The source of a match's openings.
pub enum Openings<'r, B: Bitboard> {
    /// Openings of this many random plies from the start.
    Random(&'r Rules<B>, usize),
    /// A list of openings, used in order and repeated as needed.
    Book(Vec<Game<'r, B>>),
}

impl<'r, B: Bitboard> Openings<'r, B> {
    pub fn book(&self) -> &[Game<'r, B>] {
        if let Self::Book(games) = self { games } else { &[] }
    }

    /// The opening of the pair of games with this number.
    pub fn for_pair(&self, pair: u64, seed: u64) -> Game<'r, B> {
        match *self {
            Self::Book(ref games) => games[(pair % games.len() as u64) as usize].clone(),
            Self::Random(rules, plies) => {
                let mut rng = seeded(!seed, pair);
                let mut lengths = (1..=plies).rev().flat_map(|plies| [plies; TRIES]);
                lengths
                    .find_map(|plies| random(rules, plies, &mut rng))
                    .unwrap_or_else(|| Game::from_position(rules, rules.draw_start(&mut rng)))
            }
        }
    }
}

/// Plays random plies from the start. Gives `None` if the game is then over, or can be ended in one
/// move.
fn random<'r, B: Bitboard>(
    rules: &'r Rules<B>,
    plies: usize,
    rng: &mut Rng,
) -> Option<Game<'r, B>> {
    let mut game = Game::from_position(rules, rules.draw_start(rng));
    for _ in 0..plies {
        game.play(*game.legal_moves().choose(rng).filter(|_| game.outcome().is_none())?);
    }
    let goes_on = |&mv: &_| game.position().after(rules, mv).outcome(rules).is_none();
    (game.outcome().is_none() && game.legal_moves().iter().all(goes_on)).then_some(game)
}

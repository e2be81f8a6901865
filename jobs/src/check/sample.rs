//! A few hundred seeded random games.

use std::fmt;
use std::time::{Duration, Instant};

use agoge_engine::{Bitboard, BySide, Color, Game, KindSet, Move, MoveKind, Rules};
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;

const GAMES: u32 = 300;
const MOST_PLIES: usize = 600;

/// What happened in a variant's random games.
#[derive(Clone, Debug, Default)]
pub struct Sample {
    pub games: u32,
    pub wins: BySide<u32>,
    pub draws: u32,
    /// The plies of all the games together.
    pub plies: usize,
    /// The kinds that had a legal move on the board at some time.
    pub(super) mobile: BySide<KindSet>,
    /// Whether a game was won, or a move that would have won was on offer.
    pub(super) saw_win: bool,
}

impl Sample {
    /// Stops early, dropping the game under way, when the time is up.
    #[inline(never)]
    pub(super) fn play<B: Bitboard>(rules: &Rules<B>, time: Duration) -> Self {
        let deadline = Instant::now() + time;
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(0);
        let mut sample = Self::default();
        let mut moves = Vec::new();
        while sample.games < GAMES {
            let mut game = Game::from_position(rules, rules.draw_start(&mut rng));
            while game.outcome().is_none() && game.moves().len() < MOST_PLIES {
                if Instant::now() > deadline {
                    return sample;
                }
                game.position().fill_legal_moves(rules, &mut moves);
                sample.observe(&game, &moves);
                let Some(&mv) = moves.choose(&mut rng) else { break };
                game.play(mv);
            }
            sample.record(&game);
        }
        sample
    }

    pub fn is_mostly_unfinished(&self) -> bool {
        2 * (self.wins[Color::White] + self.wins[Color::Black] + self.draws) < self.games
    }

    fn observe<B: Bitboard>(&mut self, game: &Game<B>, moves: &[Move]) {
        let (rules, position) = (game.rules(), game.position());
        for &mv in moves
            .iter()
            .filter(|mv| !matches!(mv.kind(), MoveKind::Drop | MoveKind::Pass | MoveKind::Wall))
        {
            self.mobile[position.side_to_move()].insert(position.mover(mv).kind());
        }
        // Random players pass by most of their mates, so look for those too.
        let decides = |&mv: &Move| {
            position.after(rules, mv).outcome(rules).is_some_and(|end| end.winner.is_some())
        };
        self.saw_win = self.saw_win || moves.iter().any(decides);
    }

    fn record<B: Bitboard>(&mut self, game: &Game<B>) {
        self.games += 1;
        self.plies += game.moves().len();
        match game.outcome().map(|outcome| outcome.winner) {
            Some(Some(winner)) => {
                self.wins[winner] += 1;
                self.saw_win = true;
            }
            Some(None) => self.draws += 1,
            None => {}
        }
    }
}

impl fmt::Display for Sample {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (white, black) = (self.wins[Color::White], self.wins[Color::Black]);
        write!(
            f,
            "{} random games of {} plies on average: White won {white}, Black won {black}, \
             {} drawn, {} unfinished",
            self.games,
            self.plies / self.games.max(1) as usize,
            self.draws,
            self.games - white - black - self.draws
        )
    }
}

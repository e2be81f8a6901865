//! Material by a simple count, for the baseline players. No net sees these values.

use agoge_engine::random::Rng;
use agoge_engine::{Bitboard, Move, Piece, Position, Rules};
use rand::seq::IndexedRandom;

use crate::player::HAS_A_MOVE;

/// Each piece's material value, in hundredths of a square that it typically attacks: a chess pawn
/// is about 150.
pub struct PieceValues([i32; Piece::LIMIT]);

/// The value of a king that can be captured, which is more than any army's.
const KING: i32 = 20_000;

impl PieceValues {
    pub fn new<B: Bitboard>(rules: &Rules<B>) -> Self {
        let mut piece_values = [0; Piece::LIMIT];
        for piece in rules.all_pieces() {
            piece_values[piece.index()] =
                match rules.game_type().captures_kings && rules.is_royal(piece.kind()) {
                    true => KING,
                    false => 1 + (100.0 * rules.typical_reach(piece)) as i32,
                };
        }
        Self(piece_values)
    }

    pub fn of(&self, piece: Piece) -> i32 {
        self.0[piece.index()]
    }

    /// What a move wins, less what the best capture in reply wins back after one recapture.
    pub fn net_gain<B: Bitboard>(&self, rules: &Rules<B>, position: &Position<B>, mv: Move) -> i32 {
        let (us, next) = (position.side_to_move(), position.after(rules, mv));
        let taken = position.victim(mv).map_or(0, |victim| self.of(victim));
        if taken == KING {
            return 2 * KING;
        }
        let promoted = mv
            .new_kind()
            .map_or(0, |kind| self.of(Piece::new(us, kind)) - self.of(position.mover(mv)));
        let (defended, mut worst) = (next.attacks(rules, us), 0);
        for from in next.own(!us).squares() {
            let attacker = next.piece(from);
            for target in (next.scope(rules, attacker, from).1 & next.own(us)).squares() {
                let loss = self.of(next.piece(target));
                let recaptured =
                    if defended.has(target) && loss < KING { self.of(attacker) } else { 0 };
                worst = worst.max(loss - recaptured);
            }
        }
        taken + promoted - worst
    }
}

/// Captures a royal piece if it can, and otherwise picks a random move. `board` is what the mover
/// sees.
pub fn king_capture_or_any<B: Bitboard>(
    rules: &Rules<B>,
    board: &Position<B>,
    moves: &[Move],
    rng: &mut Rng,
) -> Move {
    let takes_king =
        |mv: &&Move| board.victim(**mv).is_some_and(|piece| rules.is_royal(piece.kind()));
    *moves.iter().find(takes_king).or_else(|| moves.choose(rng)).expect(HAS_A_MOVE)
}

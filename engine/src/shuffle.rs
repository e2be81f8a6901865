//! Starts that differ from game to game: shuffled as in Chess960, or drawn from a list.

use rand::RngExt;
use rand::seq::SliceRandom;

use crate::random::Rng;
use crate::{Bitboard, Color, Orientation, Piece, Position, Rules, Square};

/// The shuffles that are tried for one array, before the usual one is settled for.
const TRIES: usize = 1000;

impl<B: Bitboard> Rules<B> {
    /// The position that a new game begins from: the start, or any of its arrays with equal chances if the
    /// rules shuffle it. It draws on `rng` only then.
    #[inline(never)]
    pub fn draw_start(&self, rng: &mut Rng) -> Position<B> {
        if !self.other_starts.is_empty() {
            let nth = rng.random_range(0..=self.other_starts.len() as u32);
            return self.other_starts.get(nth as usize).copied().unwrap_or(self.start);
        }
        let tries = if self.def.is_shuffled() { TRIES } else { 0 };
        (0..tries).find_map(|_| self.try_shuffle(rng)).unwrap_or(self.start)
    }

    fn try_shuffle(&self, rng: &mut Rng) -> Option<Position<B>> {
        let mut shuffled = |side| {
            let squares =
                self.start.holding(self.start.own(side), self.kinds_in(&self.def.shuffle));
            let mut targets: Vec<Square> = squares.squares().collect();
            targets.shuffle(rng);
            squares.squares().zip(targets).collect::<Vec<_>>()
        };
        let mut moves = shuffled(Color::White);
        let ways = [Orientation::Flipped, Orientation::Rotated];
        let blacks = match ways.into_iter().find(|&way| self.start.arrays_match(self, way)) {
            Some(way) => moves
                .iter()
                .map(|&(from, to)| (way.apply(self.board, from), way.apply(self.board, to)))
                .collect(),
            None => shuffled(Color::Black),
        };
        moves.extend(blacks);
        let position = self.rearranged(&moves);
        let keeps_its_wings =
            |side| position.castling_wings(side) == self.start.castling_wings(side);
        let is_sound = Color::BOTH.into_iter().all(keeps_its_wings)
            && self.all_pieces().all(|piece| self.keeps_its_colours(&position, piece));
        is_sound.then(|| self.playable(position))?
    }

    /// The start with each piece taken from one square of a pair to the other, along with its rights.
    fn rearranged(&self, moves: &[(Square, Square)]) -> Position<B> {
        let place =
            |square| moves.iter().find(|&&(from, _)| from == square).map_or(square, |&(_, to)| to);
        let mut position = self.start;
        for &(from, _) in moves {
            position.remove_piece(self, from);
        }
        for &(from, to) in moves {
            position.put_piece(self, self.start.piece(from), to);
        }
        for set in [&mut position.castling, &mut position.gates] {
            *set = B::from_squares(set.squares().map(place));
        }
        position.castling_king.0 = position.castling_king.0.map(place);
        position
    }

    /// Whether colour-bound pieces that start on both colours alike still do.
    fn keeps_its_colours(&self, position: &Position<B>, piece: Piece) -> bool {
        let is_bound =
            self.kind(piece.kind()).legs.iter().all(|leg| (leg.step.0 + leg.step.1) % 2 == 0);
        let is_balanced = |position: &Position<B>| {
            let squares = position.occupied().filter(|square| position.piece(square) == piece);
            2 * (squares & self.dark_squares).count() == squares.count()
        };
        !is_bound || !is_balanced(&self.start) || is_balanced(position)
    }
}

//! Repairs a particle that no longer fits what is seen, changing as little as it can.

use agoge_engine::fog::Snapshot;
use agoge_engine::{Bitboard, Piece, Position, Rules, Square};
use rand::RngExt;

use agoge_engine::random::Rng;

/// The most hidden pieces that are moved to explain why sight stops short.
const MAX_BLOCKERS: usize = 8;

struct Repair<'a, B: Bitboard> {
    rules: &'a Rules<B>,
    rng: &'a mut Rng,
    /// The enemy pieces of the old guess that no sighting accounts for.
    hidden: Vec<(Square, Piece)>,
    /// The squares on which an enemy piece would not be seen.
    cover: B,
}

/// Makes a position like `old` that agrees with `snapshot`. It has every seen piece in place, and
/// `old`'s material but for promotions and for pieces with no room to hide.
#[inline(never)]
pub fn repair<B: Bitboard>(
    rules: &Rules<B>,
    snapshot: &Snapshot<B>,
    old: &Position<B>,
    rng: &mut Rng,
) -> Position<B> {
    let (us, seen) = (snapshot.side(), snapshot.visible());
    let misplaced = old.own(!us).squares().filter(|&square| old.at(square) != seen.at(square));
    let hidden = misplaced.map(|square| (square, old.piece(square))).collect();
    // A dark pawn's diagonal is out of sight only while nothing stands on it.
    let exposed = snapshot.sight() | seen.attacks(rules, us);
    let mut repair = Repair { rules, rng, hidden, cover: rules.squares() & !exposed };
    for square in seen.own(!us).squares().filter(|&square| old.at(square) != seen.at(square)) {
        repair.account_for(seen.piece(square), square);
    }
    // Whatever has just taken one of our pieces stands in its place.
    let mut pinned = B::EMPTY;
    if old.side_to_move() != seen.side_to_move() && !rules.definition().blast_on_capture {
        let lost = old.own(us) & !seen.own(us) & repair.cover;
        lost.squares().for_each(|square| repair.summon(square, &mut pinned));
    }
    repair.take_cover();
    let mut guess = snapshot.with_hidden(rules, &repair.hidden, old);
    // A piece on a square that we would otherwise see is there for a reason.
    pinned |= seen.sight(rules, us) & guess.occupied();
    for _ in 0..MAX_BLOCKERS {
        let overseen = guess.sight(rules, us) & repair.cover & !guess.occupied();
        let nearest = us.pick(overseen.squares().next(), overseen.squares().last());
        let Some(square) = nearest else { break };
        repair.summon(square, &mut pinned);
        guess = snapshot.with_hidden(rules, &repair.hidden, old);
    }
    guess
}

impl<B: Bitboard> Repair<'_, B> {
    /// The cost of moving a hidden piece to `to`, in sixteenths of a move, with noise so that
    /// repairs differ.
    fn cost(&mut self, (from, piece): (Square, Piece), to: Square) -> u32 {
        let had_to_move = !self.cover.has(from);
        let moves = u32::from(self.rules.moves_needed(piece, from, to)) + u32::from(!had_to_move);
        16 * moves + self.rng.random_range(0..24)
    }

    fn nearest(&mut self, to: Square, eligible: impl Fn(Square, Piece) -> bool) -> Option<usize> {
        let candidates = (0..self.hidden.len()).filter_map(|index| {
            let (square, piece) = self.hidden[index];
            eligible(square, piece).then(|| (self.cost((square, piece), to), index))
        });
        candidates.min().map(|(_, index)| index)
    }

    /// Removes the hidden piece that a piece in sight most likely is: one of its kind, or else one
    /// that could have promoted to it.
    fn account_for(&mut self, piece: Piece, square: Square) {
        let rules = self.rules;
        let could_become_it = |_, other: Piece| {
            rules.promotion_squares(other).any()
                || rules.kind(other.kind()).turns_to == Some(piece.kind())
        };
        let source = self
            .nearest(square, |_, other| other == piece)
            .or_else(|| self.nearest(square, could_become_it));
        if let Some(index) = source {
            self.hidden.swap_remove(index);
        }
    }

    /// Brings a piece to a square that must be occupied, and holds it there.
    fn summon(&mut self, square: Square, pinned: &mut B) {
        let held = *pinned;
        if self.hidden.iter().all(|&(other, _)| other != square)
            && let Some(index) = self.nearest(square, |from, _| !held.has(from))
        {
            self.hidden[index].0 = square;
        }
        *pinned |= B::of(square);
    }

    /// Moves the pieces that would be seen to hidden squares nearby. The king goes first: a piece
    /// for which there is no room is dropped.
    fn take_cover(&mut self) {
        let mut free = self.cover & !B::from_squares(self.hidden.iter().map(|&(square, _)| square));
        let mut pieces = std::mem::take(&mut self.hidden);
        pieces.sort_by_key(|(_, piece)| !self.rules.is_royal(piece.kind()));
        for (from, piece) in pieces {
            let square = match self.cover.has(from) {
                true => Some(from),
                false => free.squares().min_by_key(|&to| self.cost((from, piece), to)),
            };
            free &= !B::from_squares(square);
            self.hidden.extend(square.map(|square| (square, piece)));
        }
    }
}

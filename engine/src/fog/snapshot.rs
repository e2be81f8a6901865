//! What one side sees at one moment.

use crate::notation::{diagram, fen};
use crate::{Bitboard, BySide, Color, GameKind, Piece, Position, Rules, Square};

/// The squares that one side sees at one moment, and the pieces on them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Snapshot<B: Bitboard> {
    side: Color,
    sight: B,
    visible: Position<B>,
}

impl<B: Bitboard> Position<B> {
    #[inline]
    pub fn snapshot(&self, rules: &Rules<B>, side: Color) -> Snapshot<B> {
        let sight = self.sight(rules, side);
        // Built up from nothing, so that a field added to `Position` stays hidden by default.
        let mut visible = Self::empty();
        for square in (self.occupied() & sight).squares() {
            visible.put_piece(rules, self.piece(square), square);
        }
        visible.side = self.side;
        visible.castling = self.castling & self.own(side);
        if visible.castling.any() {
            visible.castling_king[side] = self.castling_king[side];
        }
        visible.en_passant = self.en_passant_targets(rules, side);
        if visible.en_passant.any() {
            visible.en_passant_victim = self.en_passant_victim;
        }
        Snapshot { side, sight, visible }
    }
}

impl<B: Bitboard> Snapshot<B> {
    /// The side that sees.
    pub fn side(&self) -> Color {
        self.side
    }

    pub fn sight(&self) -> B {
        self.sight
    }

    /// A board with only the pieces in sight, the side's own rights, and no clocks. It is not a
    /// position of the game: the enemy's king may be missing.
    pub fn visible(&self) -> &Position<B> {
        &self.visible
    }

    /// The squares on which a position contradicts the pieces that are seen.
    #[inline]
    pub fn contradictions(&self, position: &Position<B>) -> B {
        let (us, seen) = (self.side, &self.visible);
        let (enemies, seen_enemies) = (position.own(!us) & self.sight, seen.own(!us));
        let disguised = (enemies & seen_enemies).filter(|at| position.at(at) != seen.at(at));
        position.own(us) ^ seen.own(us) | enemies ^ seen_enemies | disguised
    }

    /// Whether a position would give just this snapshot.
    #[inline]
    pub fn fits(&self, rules: &Rules<B>, position: &Position<B>) -> bool {
        self.contradictions(position).is_empty()
            && position.sight(rules, self.side) == self.sight
            && position.en_passant_targets(rules, self.side) == self.visible.en_passant
    }

    /// A guess at the position: what is seen, with enemy pieces put on empty hidden squares.
    /// The clocks and the enemy's castling rights come from an earlier guess.
    #[inline(never)]
    pub fn with_hidden(
        &self,
        rules: &Rules<B>,
        hidden: &[(Square, Piece)],
        earlier: &Position<B>,
    ) -> Position<B> {
        let (mut guess, them) = (self.visible, !self.side);
        for &(square, piece) in hidden {
            guess.put_piece(rules, piece, square);
        }
        (guess.clock, guess.count, guess.checks_left) =
            (earlier.clock, earlier.count, earlier.checks_left);
        guess.castling |=
            (earlier.castling & earlier.own(them)).filter(|at| guess.at(at) == earlier.at(at));
        guess.castling_king[them] = earlier.castling_king[them];
        guess.prune_castling_rights();
        guess
    }

    /// The board field of a FEN, with `*` for each hidden square.
    pub fn board_fen(&self, rules: &Rules<B>) -> String {
        fen::placement(rules, &self.visible, !self.sight)
    }

    /// The board from the side that sees, with `#` for each hidden square.
    pub fn diagram(&self, rules: &Rules<B>) -> String {
        diagram::grid(rules.board, self.side, |square| match self.visible.at(square) {
            Some(piece) => rules.symbol(piece),
            None => if self.sight.has(square) { "." } else { "#" }.to_owned(),
        })
    }
}

/// The squares that each side's pieces see, or `None` if the rules have no fog.
pub fn sights<B: Bitboard>(rules: &Rules<B>, position: &Position<B>) -> Option<BySide<B>> {
    rules.has_fog().then(|| BySide::new(|side| position.sight(rules, side)))
}

/// What each side's player sees, or `None` unless two players meet in the plain fog.
pub fn snapshots<B: Bitboard>(
    rules: &Rules<B>,
    position: &Position<B>,
) -> Option<BySide<Snapshot<B>>> {
    (rules.game_type().kind == GameKind::Fog)
        .then(|| BySide::new(|side| position.snapshot(rules, side)))
}

//! Altered start positions, for measuring the worth of the first move, of an army or of a piece.

use rand::RngExt;
use rand::seq::IteratorRandom;

use crate::notation::fen;
use crate::random::Rng;
use crate::{Bitboard, Color, KindSet, Orientation, Piece, Position, Rules};

/// The most pieces that one side gives at [random odds](Rules::random_odds).
const MOST_ODDS: usize = 3;

impl<B: Bitboard> Rules<B> {
    /// The start position with the other side to move. `None` if that is only the same game
    /// mirrored, or is illegal or already over.
    pub fn swapped_start(&self) -> Option<Position<B>> {
        self.swapped(self.start)
    }

    /// [`Rules::swapped_start`] for any of the arrays.
    pub fn swapped(&self, start: Position<B>) -> Option<Position<B>> {
        // After a set-up, the side that the rules name begins.
        (!self.start_is_symmetric() && !self.def.hidden_ranks)
            .then(|| self.playable(start.with_turn_skipped()))?
    }

    /// `start` without the pieces on the `given` squares. `None` if that is illegal or already
    /// over.
    pub fn at_odds(&self, mut start: Position<B>, given: B) -> Option<Position<B>> {
        for square in (given & start.occupied()).squares() {
            start.remove_piece(self, square);
            if start.was_a_second_pawn(square) {
                start.toggle_second_pawn(square);
            }
        }
        (start.castling, start.en_passant) = (start.castling & !given, B::EMPTY);
        start.gates &= !given;
        start.prune_castling_rights();
        self.playable(start)
    }

    /// The start with up to three pieces taken from each side.
    pub fn random_odds(&self, rng: &mut Rng) -> Position<B> {
        let start = self.draw_start(rng);
        if self.def.hidden_ranks {
            return self.with_fewer_to_place(start, rng);
        }
        let odds = |_| {
            let given = Color::BOTH.map(|side| {
                let count = rng.random_range(0..=MOST_ODDS);
                start.own(side).squares().sample(rng, count)
            });
            self.at_odds(start, B::from_squares(given.concat()))
        };
        (0..10).find_map(odds).unwrap_or(start)
    }

    /// The start, with a side's pieces of these kinds taken from its hand. `None` if that is already over.
    pub fn start_without(&self, side: Color, kinds: KindSet) -> Option<Position<B>> {
        let mut start = self.start;
        for (kind, count) in self.start.hand(side).filter(|&(kind, _)| kinds.has(kind)) {
            (0..count).for_each(|_| start.change_hand(side, kind, -1));
        }
        self.playable(start)
    }

    fn with_fewer_to_place(&self, mut start: Position<B>, rng: &mut Rng) -> Position<B> {
        for side in Color::BOTH {
            let spare = start.hand(side).filter(|&(kind, _)| !self.is_vital(kind));
            let count = rng.random_range(0..=MOST_ODDS);
            let given = spare
                .flat_map(|(kind, count)| std::iter::repeat_n(kind, count.into()))
                .sample(rng, count);
            given.into_iter().for_each(|kind| start.change_hand(side, kind, -1));
        }
        self.playable(start).unwrap_or(self.start)
    }

    /// The start with a random share of each side's pieces taken away, except those that it must not lose.
    pub fn thinned_start(&self, rng: &mut Rng) -> Position<B> {
        let start = self.draw_start(rng);
        let thinned = |_| {
            let [white, black] = Color::BOTH.map(|side| {
                let share: f64 = rng.random();
                let spare =
                    start.own(side).filter(|square| !self.is_vital(start.piece(square).kind()));
                spare.filter(|_| rng.random_bool(share))
            });
            self.at_odds(start, white | black)
        };
        (0..10).find_map(thinned).unwrap_or(start)
    }

    /// Whether a game that began here lacked more pieces than odds take, and so says little about the whole game.
    pub fn is_thinned(&self, start: &Position<B>) -> bool {
        Color::BOTH
            .into_iter()
            .any(|side| start.own(side).count() + (MOST_ODDS as u32) < self.start.own(side).count())
    }

    /// Whether turning the board this way gives each officer's files to one officer of the enemy's.
    fn commands_match(&self, way: Orientation) -> bool {
        let turned = |file: u8| self.board.file(way.apply(self.board, self.board.square(file, 0)));
        let officer_of =
            |file: u8| self.def.officers.iter().position(|post| post.files.contains(&file));
        (1..self.board.files).all(|file| {
            (officer_of(file) == officer_of(file - 1))
                == (officer_of(turned(file)) == officer_of(turned(file - 1)))
        })
    }

    pub(crate) fn playable(&self, position: Position<B>) -> Option<Position<B>> {
        let checked = fen::parse(self, &fen::write(self, &position)).ok();
        checked.filter(|position| position.outcome(self).is_none())
    }

    /// Whether both sides have the same rules and the same array, so that only the move differs.
    pub fn start_is_symmetric(&self) -> bool {
        [&self.start].into_iter().chain(&self.other_starts).all(|start| {
            self.symmetries().any(|way| start.arrays_match(self, way) && self.commands_match(way))
                && start.hand(Color::White).eq(start.hand(Color::Black))
                && start.checks_left(Color::White) == start.checks_left(Color::Black)
                && start.en_passant.is_empty()
        })
    }
}

impl<B: Bitboard> Position<B> {
    /// Whether turning the board this way puts each piece, with its rights, on one like it of the enemy's.
    pub(crate) fn arrays_match(&self, rules: &Rules<B>, way: Orientation) -> bool {
        self.pieces().all(|(square, piece)| {
            let counterpart = way.apply(rules.board, square);
            self.at(counterpart) == Some(Piece::new(!piece.color(), piece.kind()))
                && [self.castling, self.gates]
                    .iter()
                    .all(|set| set.has(counterpart) == set.has(square))
        })
    }

    /// This position after a null move: the other side is to move, with no en passant right. The
    /// result may be a position that no game could reach.
    pub fn with_turn_skipped(mut self) -> Self {
        (self.side, self.en_passant) = (!self.side, B::EMPTY);
        self
    }

    /// This position, from which every promoted pawn of a side goes to hand as one kind, as it did in the first
    /// release. `None` if the rules make no difference of that.
    pub fn forgetting_pawns(mut self, rules: &Rules<B>) -> Option<Self> {
        self.forgets_pawns = true;
        rules.has_second_pawns.then_some(self)
    }

    /// This position with its halfmove clock at zero.
    pub fn with_clock_reset(mut self) -> Self {
        self.clock = 0;
        self
    }
}

impl<B: Bitboard> Rules<B> {
    /// A piece of the position that its side never has in this game, and so no net can judge.
    pub fn stranger(&self, position: &Position<B>) -> Option<Piece> {
        let on_board = position.pieces().map(|(_, piece)| piece);
        let mut pieces = on_board.chain(position.held().map(|(piece, _)| piece));
        pieces.find(|piece| !self.army(piece.color()).has(piece.kind()))
    }
}

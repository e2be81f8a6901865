//! Moves as XBoard must be told them, so that its board stays the same as the game's.

use agoge_engine::notation::xboard::shift_ranks;
use agoge_engine::{Bitboard, Board, MoveKind, Rules, Square};

use super::lineup::{KING, LANCE, Lineup, PAWN, Parent};
use crate::protocols::analyser::LegalMove;

pub const PASS: &str = "@@@@";

pub struct Spelling {
    board: Board,
    /// The letter of each kind.
    letters: Vec<char>,
    lineup: Lineup,
    /// Whether the line-up is what XBoard was taught. If not, XBoard makes every move by itself.
    is_taught: bool,
    /// Whether XBoard removes the wrong piece when a pawn to the left is taken en passant.
    misses_en_passant: bool,
    is_chess960: bool,
}

impl Spelling {
    pub fn taught<B: Bitboard>(rules: &Rules<B>, lineup: Lineup) -> Self {
        let letters = rules.kinds().iter().map(|kind| kind.letter).collect();
        Self {
            board: rules.board(),
            letters,
            lineup,
            is_taught: true,
            misses_en_passant: false,
            is_chess960: rules.definition().chess960,
        }
    }

    pub fn built_in<B: Bitboard>(
        rules: &Rules<B>,
        lineup: Lineup,
        misses_en_passant: bool,
    ) -> Self {
        Self { is_taught: false, misses_en_passant, ..Self::taught(rules, lineup) }
    }

    /// A move of a line of analysis, which XBoard only shows.
    pub fn plainly(&self, uci: &str) -> String {
        let (from, to) = uci.split_at(uci.len() / 2);
        if from == to { PASS.to_owned() } else { shift_ranks(uci, self.board.ranks, -1) }
    }

    /// Whether XBoard would take the move, and make it rightly.
    pub fn can_follow(&self, legal: &LegalMove) -> bool {
        let file = |square| self.board.file(square);
        let mut own_losses =
            legal.lost.iter().filter(|(_, piece)| piece.color() == legal.piece.color());
        let is_missed = self.misses_en_passant
            && legal.mv.kind() == MoveKind::EnPassant
            && legal.lost.iter().any(|&(square, _)| file(square) < file(legal.landing));
        !is_missed && own_losses.all(|&(_, piece)| self.lineup.place_of(piece) != Some(KING))
    }

    /// The legs of a move. One whose side effect XBoard would miss goes by way of the square that it clears.
    pub fn legs(&self, legal: &LegalMove) -> Vec<String> {
        let (mv, board, place) = (legal.mv, self.board, self.lineup.place_of(legal.piece));
        if self.is_chess960 && mv.kind() == MoveKind::Castling && mv.gate().is_none() {
            return vec![mv.castling_name().to_owned()];
        }
        let pawn_place = place
            .filter(|place| [PAWN, LANCE].contains(place) && self.lineup.parent != Parent::Shogi);
        let leg = |from: Square, to: Square| self.plainly(&(board.name(from) + &board.name(to)));
        let cleared = match mv.kind() {
            MoveKind::SideCapture => mv.side_victim(),
            _ if !self.is_taught => None,
            MoveKind::Castling
                if place != Some(KING) || board.distance(mv.from(), legal.landing) < 2 =>
            {
                Some(mv.to())
            }
            MoveKind::EnPassant
                if pawn_place.is_none() || self.lineup.parent == Parent::Berolina =>
            {
                legal.lost.first().map(|&(square, _)| square)
            }
            _ => None,
        };
        if let Some(square) = cleared {
            return vec![leg(mv.from(), square) + ",", leg(square, legal.landing)];
        }
        let to_go =
            legal.piece.color().pick(board.ranks - board.rank(mv.to()), board.rank(mv.to()) + 1);
        // XBoard makes a queen of a pawn that does not say that it stays one.
        let stays = mv.kind() == MoveKind::Plain
            && pawn_place.is_some_and(|place| to_go <= self.lineup.parent.zone(place));
        let letter = stays.then(|| self.letters[legal.piece.kind().index()]);
        vec![self.plainly(&legal.uci).chars().chain(letter).collect()]
    }

    /// A move of the GUI's in UCI's coordinates, or else in what may be SAN.
    pub fn read(&self, text: &str, legal: &[LegalMove]) -> String {
        // A closing `=` declines a promotion.
        let text = text.trim_end_matches('=');
        let (first, second) = text.split_once(',').unzip();
        let is_it = |legal: &&LegalMove| {
            // XBoard passes castling on as the king's move and then the rook's.
            let kings = || {
                self.plainly(&(self.board.name(legal.mv.from()) + &self.board.name(legal.landing)))
            };
            self.legs(legal).concat() == text
                || second.is_some()
                    && legal.mv.kind() == MoveKind::Castling
                    && first == Some(&kings())
        };
        match legal.iter().find(is_it) {
            Some(legal) => legal.uci.clone(),
            None if text == PASS => "--".to_owned(),
            None => shift_ranks(text, self.board.ranks, 1),
        }
    }
}

//! A position: a plain value that is copied, not unmade.

use crate::counting::Count;
use crate::rules::{Role, mix};
use crate::{Bitboard, BySide, Color, Kind, KindSet, Move, MoveKind, Piece, Rules, Square};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position<B: Bitboard> {
    /// The two colours, then each [`Role`].
    boards: [B; Role::BOARDS],
    mailbox: B::Mailbox,
    hands: BySide<[u8; Kind::LETTERS]>,
    /// Of the pieces on the board and in hand.
    piece_hash: u64,
    /// The kings and rooks that may still castle.
    pub(crate) castling: B,
    pub(crate) castling_king: BySide<Square>,
    /// The squares just passed, and for a custom pawn the one landed on: what FEN lists.
    pub(crate) en_passant: B,
    pub(crate) en_passant_victim: Square,
    pub(crate) side: Color,
    pub(crate) clock: u16,
    /// Plies since move 1 with White to move.
    pub(crate) ply: u32,
    pub(crate) checks_left: BySide<u8>,
    pub(crate) count: Option<Count>,
    pub(crate) passes: u8,
    pub(crate) just_dropped: bool,
}

impl<B: Bitboard> Position<B> {
    pub(crate) fn empty() -> Self {
        Self {
            boards: [B::EMPTY; Role::BOARDS],
            mailbox: B::EMPTY_MAILBOX,
            hands: BySide::default(),
            piece_hash: 0,
            castling: B::EMPTY,
            castling_king: BySide::default(),
            en_passant: B::EMPTY,
            en_passant_victim: Square::default(),
            side: Color::White,
            clock: 0,
            ply: 0,
            checks_left: BySide::default(),
            count: None,
            passes: 0,
            just_dropped: false,
        }
    }

    #[inline(always)]
    pub fn side_to_move(&self) -> Color {
        self.side
    }

    #[inline(always)]
    pub fn at(&self, square: Square) -> Option<Piece> {
        self.mailbox.as_ref()[square.index() % B::CAPACITY]
    }

    /// The piece on a square that is known to be occupied.
    #[inline(always)]
    pub fn piece(&self, square: Square) -> Piece {
        debug_assert!(self.at(square).is_some(), "the bitboards and the mailbox agree");
        // The piece of index 0 stands in for none, so that indexing by it takes no test at all.
        self.at(square).unwrap_or(Piece::new(Color::White, Kind::new(0)))
    }

    #[inline(always)]
    pub fn own(&self, side: Color) -> B {
        self.boards[side.index()]
    }

    #[inline(always)]
    pub fn occupied(&self) -> B {
        self.boards[0] | self.boards[1]
    }

    #[inline(always)]
    pub(crate) fn with_role(&self, side: Color, role: Role) -> B {
        self.own(side) & self.boards[role as usize]
    }

    /// A side's king, or whatever the rules treat as one.
    #[inline(always)]
    pub fn royals(&self, side: Color) -> B {
        self.with_role(side, Role::Royal)
    }

    #[inline(always)]
    pub fn pieces(&self) -> impl Iterator<Item = (Square, Piece)> {
        self.occupied().squares().map(|square| (square, self.piece(square)))
    }

    /// Those of the occupied squares `among` that hold one of `kinds`.
    #[inline(always)]
    pub fn holding(&self, among: B, kinds: KindSet) -> B {
        among.filter(|square| kinds.has(self.piece(square).kind()))
    }

    /// The kinds in a side's hand, each with its number.
    #[inline(always)]
    pub fn hand(&self, side: Color) -> impl Iterator<Item = (Kind, u8)> {
        let counts = self.hands[side].iter().enumerate();
        counts.filter(|(_, count)| **count > 0).map(|(index, &count)| (Kind::new(index), count))
    }

    /// The pieces in both hands, each with its number.
    pub fn held(&self) -> impl Iterator<Item = (Piece, u8)> {
        let of_side =
            move |side| self.hand(side).map(move |(kind, count)| (Piece::new(side, kind), count));
        Color::BOTH.into_iter().flat_map(of_side)
    }

    #[inline(always)]
    pub fn in_hand(&self, side: Color, kind: Kind) -> u8 {
        self.hands[side].get(kind.index()).copied().unwrap_or(0)
    }

    #[inline(always)]
    pub fn hand_is_empty(&self, side: Color) -> bool {
        self.hands[side] == [0; Kind::LETTERS]
    }

    /// The kings and rooks that may still castle.
    #[inline(always)]
    pub fn castling_squares(&self) -> B {
        self.castling
    }

    /// Whether a side may still castle on the king's wing, and on the queen's.
    #[inline(always)]
    pub fn castling_wings(&self, side: Color) -> [bool; 2] {
        let (king, pieces) = (self.castling_king[side], self.castling & self.own(side));
        [pieces.squares().any(|rook| rook > king), pieces.squares().any(|rook| rook < king)]
    }

    #[inline(always)]
    pub fn en_passant_squares(&self) -> B {
        self.en_passant
    }

    /// Plies since the last capture or other irreversible move.
    #[inline(always)]
    pub fn clock(&self) -> u16 {
        self.clock
    }

    pub fn move_number(&self) -> u32 {
        self.ply / 2 + 1
    }

    /// The checks that a side has still to give, where checks are counted.
    #[inline(always)]
    pub fn checks_left(&self, side: Color) -> u8 {
        self.checks_left[side]
    }

    /// Equal for positions that are the same but for their clocks.
    #[inline(always)]
    pub fn key(&self) -> u64 {
        self.key_with(self.en_passant.fold())
    }

    /// As [`Position::key`], and also tells apart what the last move leaves to the rules.
    pub fn exact_key(&self) -> u64 {
        self.key() ^ mix(2 * u64::from(self.passes) + u64::from(self.just_dropped))
    }

    /// Fairy-Stockfish tells en passant rights apart by file, and two squares on one file cancel.
    #[inline(always)]
    pub(crate) fn repetition_key(&self, rules: &Rules<B>) -> u64 {
        let files = self.en_passant.squares().map(|square| 1 << rules.board.file(square));
        self.key_with(files.fold(0, |odd, file| odd ^ file))
    }

    #[inline(always)]
    fn key_with(&self, en_passant: u64) -> u64 {
        let BySide([white, black]) = self.checks_left;
        let state = u64::from_le_bytes([self.side as u8, white, black, 0, 0, 0, 0, 1]);
        self.piece_hash ^ mix(mix(state ^ mix(self.castling.fold())) ^ en_passant)
    }

    /// The piece that a move takes.
    #[inline(always)]
    pub fn victim(&self, mv: Move) -> Option<Piece> {
        match mv.kind() {
            MoveKind::EnPassant => self.at(self.en_passant_victim),
            _ => self.at(mv.to()).filter(|piece| piece.color() != self.side),
        }
    }

    /// The piece that makes a move, before any promotion.
    #[inline(always)]
    pub fn mover(&self, mv: Move) -> Piece {
        match (mv.kind(), mv.new_kind()) {
            (MoveKind::Drop, Some(kind)) => Piece::new(self.side, kind),
            _ => self.piece(mv.from()),
        }
    }

    #[inline(always)]
    fn toggle(&mut self, rules: &Rules<B>, piece: Piece, square: Square) {
        for (board, &member) in self.boards.iter_mut().zip(&rules.info(piece).membership) {
            *board ^= B::of(square) & member;
        }
        self.piece_hash ^= rules.key(piece, square);
    }

    #[inline(always)]
    pub(crate) fn put(&mut self, rules: &Rules<B>, piece: Piece, square: Square) {
        self.toggle(rules, piece, square);
        self.mailbox.as_mut()[square.index() % B::CAPACITY] = Some(piece);
    }

    #[inline(always)]
    pub(crate) fn lift(&mut self, rules: &Rules<B>, square: Square) -> Piece {
        let piece = self.piece(square);
        self.toggle(rules, piece, square);
        self.mailbox.as_mut()[square.index() % B::CAPACITY] = None;
        piece
    }

    pub(crate) fn change_hand(&mut self, side: Color, kind: Kind, change: i8) {
        let count = &mut self.hands[side][kind.index()];
        let new = count.saturating_add_signed(change);
        // The nth piece in a hand has a key of its own.
        let nth = new.max(std::mem::replace(count, new));
        self.piece_hash ^=
            mix(u64::from_le_bytes([nth, kind.index() as u8, side as u8, 1, 0, 0, 0, 0]));
    }
}

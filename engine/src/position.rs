//! A position: a plain value that is copied, not unmade.

use crate::counting::Count;
use crate::definition::Slot;
use crate::rules::{PieceClass, mix};
use crate::{Bitboard, BySide, Color, Kind, KindSet, Move, MoveKind, Piece, Rules, Square};

/// The pieces on the board and in hand, the side to move, and the rights and counters that FEN
/// records. It means something only together with the [`Rules`] that made it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position<B: Bitboard> {
    /// A bitboard for each of the two colours, then one for each [`PieceClass`].
    boards: [B; PieceClass::BOARDS],
    mailbox: B::PerSquare<Option<Piece>>,
    hands: BySide<[u8; Kind::LETTERS]>,
    /// The Zobrist hash of the pieces on the board and in hand.
    piece_hash: u64,

    /// Between a turn's two decisions, the squares on which its wall may go. Otherwise empty.
    open_walls: B,
    /// The promoted pieces that were of their side's second kind of pawn.
    second_pawns: B,
    /// Whether none is ever marked so, as in the games that the first release stored.
    pub(crate) forgets_pawns: bool,
    /// The pieces that have not moved, where the rules have `gating`.
    pub(crate) gates: B,
    /// The kings and rooks that may still castle.
    pub(crate) castling: B,
    /// The square of each side's castling king. Meaningful only while that side has a right.
    pub(crate) castling_king: BySide<Square>,
    /// The en passant squares as FEN lists them: those that an initial move has just crossed and,
    /// for a custom pawn, the one on which it landed.
    pub(crate) en_passant: B,
    /// The square of the piece that a capture en passant would take.
    pub(crate) en_passant_victim: Square,
    pub(crate) side: Color,
    /// The halfmove clock: plies since the last capture or other irreversible move.
    pub(crate) clock: u16,
    /// Plies since move 1 with White to move.
    pub(crate) ply: u32,
    pub(crate) checks_left: BySide<u8>,
    /// The count of makruk or ASEAN chess, if one is under way.
    pub(crate) count: Option<Count>,
    /// The number of passes in a row that led to this position.
    pub(crate) passes: u8,
    /// Whether the last move was a drop, for the ban on mate by a pawn drop.
    pub(crate) just_dropped: bool,
    /// Whether the last move was a castling that `castlingWins` lists.
    pub(crate) just_castled_to_win: bool,
    /// Whether each side's king is in a series of checks that has had a shak, under shatar's rule.
    pub(crate) has_had_shak: BySide<bool>,
    /// The checks that each side has given since the clock was reset, under a `chasingRule`.
    pub(crate) quiet_checks: BySide<u8>,
}

impl<B: Bitboard> Position<B> {
    pub(crate) fn empty() -> Self {
        Self {
            boards: [B::EMPTY; PieceClass::BOARDS],
            mailbox: B::per_square(None),
            hands: BySide::default(),
            piece_hash: 0,

            open_walls: B::EMPTY,
            second_pawns: B::EMPTY,
            forgets_pawns: false,
            gates: B::EMPTY,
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
            just_castled_to_win: false,
            has_had_shak: BySide::default(),
            quiet_checks: BySide::default(),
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

    /// What a square holds, as FEN writes it: a piece, or `*` for a wall.
    pub fn symbol(&self, rules: &Rules<B>, square: Square) -> Option<String> {
        let wall = || self.walls().has(square).then(|| "*".to_owned());
        self.at(square).map(|piece| rules.symbol(piece)).or_else(wall)
    }

    /// The squares of a side's pieces.
    #[inline(always)]
    pub fn own(&self, side: Color) -> B {
        self.boards[side.index()]
    }

    /// The squares of all the pieces.
    #[inline(always)]
    pub fn occupied(&self) -> B {
        self.boards[0] | self.boards[1]
    }

    /// The squares of all the pieces and the walls.
    #[inline(always)]
    pub fn blockers(&self) -> B {
        self.boards[PieceClass::Blocker as usize]
    }

    /// The squares that no piece may enter or slide over.
    #[inline(always)]
    pub fn walls(&self) -> B {
        self.blockers() ^ self.occupied()
    }

    /// The squares on which the side to move, whose piece has moved, may now place its wall. Only a
    /// search meets a position in which there are any.
    #[inline(always)]
    pub fn open_walls(&self) -> B {
        self.open_walls
    }

    /// The pieces that have not moved, where the rules have `gating`.
    #[inline(always)]
    pub fn gates(&self) -> B {
        self.gates
    }

    #[inline(always)]
    pub(crate) fn of_class(&self, side: Color, class: PieceClass) -> B {
        self.own(side) & self.boards[class as usize]
    }

    /// The squares of a side's king and of its pieces of pseudo-royal types.
    #[inline(always)]
    pub fn royals(&self, side: Color) -> B {
        self.of_class(side, PieceClass::Royal)
    }

    #[inline(always)]
    pub fn pieces(&self) -> impl Iterator<Item = (Square, Piece)> {
        self.occupied().squares().map(|square| (square, self.piece(square)))
    }

    /// The squares of `among` that hold one of `kinds`. Every square of `among` must be occupied.
    #[inline(always)]
    pub fn holding(&self, among: B, kinds: KindSet) -> B {
        among.filter(|square| kinds.has(self.piece(square).kind()))
    }

    /// The squares of a side's pieces that have this piece key.
    pub(crate) fn of_slot(&self, rules: &Rules<B>, side: Color, slot: Slot) -> B {
        self.own(side).filter(|square| self.slot_at(rules, square) == slot)
    }

    /// The piece key of the piece on a square that is known to be occupied.
    pub(crate) fn slot_at(&self, rules: &Rules<B>, square: Square) -> Slot {
        rules.kind(self.piece(square).kind()).slot
    }

    /// The kinds in a side's hand, each with its count.
    #[inline(always)]
    pub fn hand(&self, side: Color) -> impl Iterator<Item = (Kind, u8)> {
        let counts = self.hands[side].iter().enumerate();
        counts.filter(|(_, count)| **count > 0).map(|(index, &count)| (Kind::new(index), count))
    }

    /// The pieces in both hands, each with its count.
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

    /// The halfmove clock: plies since the last capture or other irreversible move.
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

    /// The Zobrist hash. It covers the pieces and walls, the side to move, castling, gates, en passant and check
    /// counts, and leaves out the clocks.
    #[inline(always)]
    pub fn key(&self) -> u64 {
        let gates = if self.gates.any() { mix(self.gates.fold()) } else { 0 };
        self.key_with(self.en_passant.fold()) ^ gates
    }

    /// A hash that covers what [`Position::key`] does, and also what is remembered of the last
    /// moves, since that can decide the game.
    pub fn exact_key(&self) -> u64 {
        let [white, black] = self.has_had_shak.0.map(u64::from);
        let rare = u64::from(self.just_castled_to_win) << 16 | white << 17 | black << 18;
        self.key() ^ mix(2 * u64::from(self.passes) + u64::from(self.just_dropped) + rare)
    }

    /// The hash by which repetitions are found. Like Fairy-Stockfish's, it covers only the files of
    /// the en passant squares, so two squares on one file cancel, and it leaves out the gates.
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

    /// The piece that a move takes, or meets.
    #[inline(always)]
    pub fn victim(&self, mv: Move) -> Option<Piece> {
        match mv.kind() {
            MoveKind::EnPassant => self.at(self.en_passant_victim),
            MoveKind::SideCapture => self.at(mv.side_victim()?),
            MoveKind::Meeting => self.at(mv.met()?),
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

    /// Adds a piece to the bitboards and the hash, or takes it out of them.
    #[inline(always)]
    fn toggle(&mut self, rules: &Rules<B>, piece: Piece, square: Square) {
        for (board, &member) in self.boards.iter_mut().zip(&rules.info(piece).membership) {
            *board ^= B::of(square) & member;
        }
        self.piece_hash ^= rules.key(piece, square);
    }

    #[inline(always)]
    pub(crate) fn put_piece(&mut self, rules: &Rules<B>, piece: Piece, square: Square) {
        self.toggle(rules, piece, square);
        self.mailbox.as_mut()[square.index() % B::CAPACITY] = Some(piece);
    }

    #[inline(always)]
    pub(crate) fn remove_piece(&mut self, rules: &Rules<B>, square: Square) -> Piece {
        let piece = self.piece(square);
        self.toggle(rules, piece, square);
        self.mailbox.as_mut()[square.index() % B::CAPACITY] = None;
        piece
    }

    /// Puts up a wall on an empty square, or takes one down.
    pub(crate) fn toggle_wall(&mut self, square: Square) {
        self.boards[PieceClass::Blocker as usize] ^= B::of(square);
        self.piece_hash ^= mix(2 << 24 | square.index() as u64);
    }

    #[inline(always)]
    pub(crate) fn was_a_second_pawn(&self, square: Square) -> bool {
        self.second_pawns.has(square)
    }

    /// Marks the piece on a square as having been a second pawn, or takes the mark away.
    pub(crate) fn toggle_second_pawn(&mut self, square: Square) {
        self.second_pawns ^= B::of(square);
        self.piece_hash ^= mix(3 << 24 | square.index() as u64);
    }

    pub(crate) fn set_open_walls(&mut self, squares: B) {
        self.piece_hash ^= mix(self.open_walls.fold()) ^ mix(squares.fold());
        self.open_walls = squares;
    }

    pub(crate) fn change_hand(&mut self, side: Color, kind: Kind, change: i8) {
        let count = &mut self.hands[side][kind.index()];
        let new = count.saturating_add_signed(change);
        // The first, second, ... piece of a kind in hand each has its own Zobrist key.
        let nth = new.max(std::mem::replace(count, new));
        self.piece_hash ^=
            mix(u64::from_le_bytes([nth, kind.index() as u8, side as u8, 1, 0, 0, 0, 0]));
    }
}

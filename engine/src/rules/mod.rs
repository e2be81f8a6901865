//! Rules compiled into tables, so that no hot loop parses or allocates.

mod army;
pub(crate) mod conflicts;
mod dead;
mod distances;
mod kinds;
mod lines;
mod names;
mod piece_info;
mod points;
mod reach;
mod royalty;
mod symmetry;

pub use conflicts::Conflict;
pub use kinds::KindInfo;
pub(crate) use kinds::PromotionChoice;
pub(crate) use kinds::other_pawns;
pub(crate) use piece_info::{PieceClass, PieceInfo};
pub(crate) use reach::Path;
pub use symmetry::Orientation;

use crate::definition::{Definition, Slot};
use crate::ranks::RankTable;
use crate::{
    Bitboard, Board, BySide, Color, Kind, KindSet, Move, MoveKind, Piece, Position, Square,
};
use dead::DeadMaterial;
use distances::MoveDistances;
use lines::Lines;
use reach::ReachTables;
use royalty::{RoyalMinimum, Royalty};

/// A variant's rules, compiled into the tables that move generation and the endings read. `B` is
/// the bitboard type that holds its board.
pub struct Rules<B: Bitboard> {
    pub(crate) def: Definition,
    pub(crate) board: Board,
    pub(crate) squares: B,
    pub(crate) kinds: Vec<KindInfo>,
    pub(crate) lines: Lines<B>,
    pub(crate) reach: ReachTables<B>,
    pub(crate) royalty: Royalty,
    pub(crate) dead: DeadMaterial,
    /// What each side's pawns may promote to.
    pub(crate) promotions: BySide<Vec<PromotionChoice>>,
    /// The types whose extinction ends the game, each as a set of kinds.
    pub(crate) extinction_groups: Vec<KindSet>,
    /// The fewest royal pieces with which each side can play on. Empty except in the fog.
    pub(crate) min_royals: BySide<Vec<RoyalMinimum>>,
    pub(crate) flag_region: BySide<B>,
    pub(crate) flag_kinds: BySide<KindSet>,
    pub(crate) en_passant_region: BySide<B>,
    /// Where captures go to hand, each side's second kind of pawn. A piece that was one goes back to being one.
    pub(crate) second_pawns: BySide<Option<Kind>>,
    pub(crate) has_second_pawns: bool,
    pub(crate) walling_region: BySide<B>,
    /// Whether the players choose where walls go.
    pub(crate) places_walls: bool,
    pub(crate) splits_turns: bool,
    pub(crate) has_side_captures: bool,
    /// Whether a rule can end the game while moves remain.
    pub(crate) has_immediate_ends: bool,
    /// Whether a rule makes some moves compulsory, or adds moves of its own, such as a pass.
    pub(crate) has_unusual_moves: bool,
    /// Whether a move can change more than its own squares, the clocks and the castling rights.
    pub(crate) has_side_effects: bool,
    /// Whether a capture can remove more than its victim.
    pub(crate) captures_destroy: bool,
    pub(crate) has_connections: bool,
    /// The two regions that each side may join to end the game.
    pub(crate) connect_regions: BySide<[B; 2]>,
    pub(crate) enclosing_drop_start: B,
    /// The squares of a1's colour.
    pub(crate) dark_squares: B,
    /// The material value of each piece, by [`Piece::index`]. Empty except in the fog.
    pub(crate) points: Vec<u8>,
    /// Empty except with hidden ranks.
    pub(crate) ranks: RankTable,
    pieces: [PieceInfo<B>; Piece::LIMIT],
    /// A Zobrist key for each piece on each square.
    zobrist: Vec<u64>,
    armies: BySide<KindSet>,
    move_distances: MoveDistances,
    pub(crate) start: Position<B>,
    /// The positions of `otherStartFens`.
    pub(crate) other_starts: Vec<Position<B>>,
}

impl<B: Bitboard> Rules<B> {
    /// Builds the tables that need no start position. The rules are incomplete until `start` has
    /// been set and [`Self::build_start_tables`] has run.
    pub(crate) fn without_start(def: Definition) -> Result<Box<Self>, Conflict> {
        let kinds = kinds::list(&def)?;
        Ok(Box::new(Self::tables(def, kinds)))
    }

    /// Builds the tables that depend on the start position.
    pub(crate) fn build_start_tables(&mut self) {
        self.armies = army::armies(self);
        if self.def.has_fog() {
            self.min_royals = BySide::new(|side| self.royalty.min_royals(&self.start, side));
            self.move_distances = MoveDistances::new(self);
            self.points = self.count_points();
        } else if self.def.hidden_ranks {
            self.ranks = RankTable::new(self);
        } else {
            self.dead = DeadMaterial::find(self);
        }
    }

    fn tables(def: Definition, kinds: Vec<KindInfo>) -> Self {
        let board = def.board();
        let reach = ReachTables::new(&def, &kinds);
        let royalty = Royalty::new(&def, &kinds);
        let flag_region = BySide::new(|side| def.flag_region[side].on::<B>(board));
        let extinction = def.extinction_value.is_some()
            && (!def.extinction_pseudo_royal || def.blast_on_capture);
        let extinction_groups =
            if extinction { kinds::groups(&kinds, &def.extinction_piece_types) } else { vec![] };
        let has_castling_race = def.castling_wins != BySide::default();
        let is_dark =
            |&square: &Square| (board.file(square) + board.rank(square)).is_multiple_of(2);
        let passes = def.has_passes();
        let second_pawns =
            BySide::new(|side| kinds::other_pawns(&def, &kinds, side).first().copied());
        let has_side_captures = kinds.iter().any(KindInfo::has_side_captures);
        Self {
            board,
            squares: B::from_squares(board.squares()),
            lines: Lines::new(board),
            pieces: piece_info::table(&def, &kinds, &reach, &royalty),
            zobrist: (1..=2 * kinds.len() * B::CAPACITY).map(|n| mix(n as u64)).collect(),
            promotions: BySide::new(|side| kinds::promotions(&def, &kinds, side)),
            flag_kinds: BySide::new(|side| kinds::set(&kinds, &def.flag_piece[side])),
            en_passant_region: BySide::new(|side| def.en_passant_region[side].on(board)),
            second_pawns,
            has_second_pawns: second_pawns != BySide::default(),
            walling_region: BySide::new(|side| def.walling_region[side].on(board)),
            places_walls: def.places_walls(),
            splits_turns: def.game_type().splits_turns,
            has_side_captures,
            has_immediate_ends: extinction
                || def.has_fog()
                || passes
                || def.check_counting
                || def.has_connections()
                || def.adjudicate_full_board
                || has_castling_race
                || flag_region.0.iter().any(|region| region.any()),
            has_unusual_moves: def.must_capture
                || def.hidden_ranks
                || def.must_drop
                || passes
                || def.gating
                || def.sittuyin_promotion
                || def.wall_or_move
                || has_side_captures,
            has_side_effects: def.flip_enclosed_pieces.is_some()
                || def.gating
                || def.leaves_walls()
                || def.castling_dropped_piece
                || has_castling_race
                || def.shatar_mate_rule
                || def.chasing_rule
                || def.check_counting
                || def.counting_rule.is_some(),
            captures_destroy: def.blast_on_capture || !def.petrify_on_capture_types.is_empty(),
            has_connections: def.has_connections(),
            connect_regions: BySide::new(|side| {
                [def.connect_region1[side], def.connect_region2[side]]
                    .map(|region| region.on(board))
            }),
            enclosing_drop_start: def.enclosing_drop_start.on(board),
            dark_squares: B::from_squares(board.squares().filter(is_dark)),
            points: Vec::new(),
            ranks: RankTable::default(),
            dead: DeadMaterial::default(),
            armies: BySide::default(),
            move_distances: MoveDistances::default(),
            min_royals: BySide::default(),
            start: Position::empty(),
            other_starts: Vec::new(),
            extinction_groups,
            flag_region,
            royalty,
            reach,
            kinds,
            def,
        }
    }

    pub fn definition(&self) -> &Definition {
        &self.def
    }

    pub fn board(&self) -> Board {
        self.board
    }

    /// [`GameType::splits_turns`](crate::GameType::splits_turns), for a hot loop.
    #[inline(always)]
    pub fn splits_turns(&self) -> bool {
        self.splits_turns
    }

    /// Every square of the board.
    pub fn squares(&self) -> B {
        self.squares
    }

    pub fn start(&self) -> &Position<B> {
        &self.start
    }

    /// Every kind, indexed by [`Kind`]: the plain letters in alphabetical order, then their
    /// promoted forms.
    pub fn kinds(&self) -> &[KindInfo] {
        &self.kinds
    }

    pub fn kind(&self, kind: Kind) -> &KindInfo {
        &self.kinds[kind.index()]
    }

    /// The kinds that FEN writes as a bare letter.
    pub fn plain_kinds(&self) -> impl Iterator<Item = Kind> {
        (0..self.def.pieces.len()).map(Kind::new)
    }

    /// The kinds that a side can ever own, on the board or in hand, in a game from the start.
    pub fn army(&self, side: Color) -> KindSet {
        self.armies[side]
    }

    /// The kinds of [`Rules::army`], as pieces of that side.
    pub fn pieces_of(&self, side: Color) -> impl Iterator<Item = Piece> {
        self.armies[side].iter().map(move |kind| Piece::new(side, kind))
    }

    /// Every kind in both colours, in the order of [`Piece::index`].
    pub fn all_pieces(&self) -> impl Iterator<Item = Piece> {
        (0..self.kinds.len())
            .flat_map(|kind| Color::BOTH.map(|side| Piece::new(side, Kind::new(kind))))
    }

    /// The squares that a display highlights after a move: its origin, if it has one, where it lands,
    /// and its wall, its side capture or the enemy that it meets.
    pub fn touched(&self, mv: Move) -> impl Iterator<Item = Square> {
        let origin = (!matches!(mv.kind(), MoveKind::Drop | MoveKind::Wall)).then(|| mv.from());
        origin
            .into_iter()
            .chain([self.landing(mv)])
            .chain(mv.wall())
            .chain(mv.side_victim())
            .chain(mv.met())
    }

    /// The kinds that either side can own.
    pub fn kinds_in_play(&self) -> KindSet {
        Color::BOTH.into_iter().flat_map(|side| self.armies[side].iter()).collect()
    }

    /// The kinds that a list of pieces in the rules stands for.
    pub fn kinds_in(&self, slots: &[Slot]) -> KindSet {
        kinds::set(&self.kinds, slots)
    }

    /// Whether a kind is the `king` or a pseudo-royal type.
    pub fn is_royal(&self, kind: Kind) -> bool {
        self.royalty.all.has(kind)
    }

    /// Whether some side's promoted pieces go to hand as one of two kinds of pawn.
    pub fn has_second_pawns(&self) -> bool {
        self.has_second_pawns
    }

    /// Whether a side can lose by losing a piece of this kind.
    pub fn is_vital(&self, kind: Kind) -> bool {
        self.is_royal(kind) || self.extinction_groups.iter().any(|group| group.has(kind))
    }

    /// What a side's pawns may promote to.
    pub fn promotions(&self, side: Color) -> impl Iterator<Item = Kind> {
        self.promotions[side].iter().map(|choice| choice.kind)
    }

    /// The squares on which a piece promotes as a pawn does; empty for a piece that does not.
    pub fn promotion_squares(&self, piece: Piece) -> B {
        self.info(piece).promotion_zone
    }

    /// The mean number of squares that a piece attacks, on a board where each square is occupied
    /// one time in four. It is a rough measure of worth: a pawn gets 1.5 and a queen 15.
    pub fn typical_reach(&self, piece: Piece) -> f32 {
        let from_square = |from| {
            let leaps = self.reach.of(piece, from).leap_capture;
            let chance = |to| match leaps.has(to) {
                true => 1.0,
                false => 0.75f32.powi(self.lines.between(from, to).count().max(1) as i32),
            };
            self.reach.unblocked(piece, from).1.squares().map(chance).sum::<f32>()
        };
        self.board.squares().map(from_square).sum::<f32>() / self.board.area() as f32
    }

    /// Whether each side sees only a part of the board.
    #[inline(always)]
    pub(crate) fn has_fog(&self) -> bool {
        self.def.has_fog()
    }

    /// The squares that a piece could move to or capture on, if nothing were in its way.
    pub fn range(&self, piece: Piece, from: Square) -> B {
        let (quiet, captures) = self.reach.unblocked(piece, from);
        quiet | captures
    }

    /// Whether bare kings, and a lone piece that cannot mate, end the game.
    pub fn has_dead_draws(&self) -> bool {
        self.dead.bare_kings
    }

    /// A piece as FEN writes it, such as `N`, `+p` or `Q~`.
    pub fn symbol(&self, piece: Piece) -> String {
        let symbol = &self.kind(piece.kind()).symbol;
        piece.color().pick(symbol.to_ascii_uppercase(), symbol.clone())
    }

    /// The unpromoted kind with this letter, in either case, or else the one that other programs give it.
    pub(crate) fn plain_kind(&self, letter: char) -> Option<Kind> {
        let letter = letter.to_ascii_lowercase();
        let known_as = || self.kinds.iter().position(|kind| kind.slot.synonym() == Some(letter));
        self.kinds.iter().position(|kind| kind.letter == letter).or_else(known_as).map(Kind::new)
    }

    #[inline(always)]
    pub(crate) fn info(&self, piece: Piece) -> &PieceInfo<B> {
        &self.pieces[piece.index()]
    }

    #[inline(always)]
    pub(crate) fn key(&self, piece: Piece, square: Square) -> u64 {
        self.zobrist[piece.index() * B::CAPACITY + square.index()]
    }
}

/// An array of default values, built on the heap since it may be too large for the stack.
fn boxed_table<T: Clone + Default, const N: usize>() -> Box<[T; N]> {
    vec![T::default(); N].try_into().unwrap_or_else(|_| unreachable!("the lengths are equal"))
}

/// SplitMix64's finaliser: turns small distinct numbers into unrelated keys.
#[inline(always)]
pub(crate) fn mix(seed: u64) -> u64 {
    let mut bits = seed.wrapping_mul(0x9e37_79b9_7f4a_7c15);
    bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ bits >> 31
}

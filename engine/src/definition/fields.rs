//! A variant as its keys describe it, before any table is built.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use super::{Labels, Region, Slot};
use crate::{Board, BySide, Color, Payoff};

/// The value of a piece key: the piece's letter, and its moves in Betza notation.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PieceDefinition {
    /// The letter in lower case.
    pub letter: char,
    pub betza: String,
}

/// Who wins a game that would otherwise be drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MaterialCounting {
    /// The side with more pieces on the board wins; equal numbers still draw.
    MorePieces,
    /// This side wins.
    DrawOdds(Color),
    /// The side with more points wins, and Black has a point and a half in hand.
    Janggi,
}

/// A rule that limits the moves left for giving mate once the pawns are gone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CountingRule {
    Makruk,
    Asean,
    Cambodian,
}

/// A rule that allows a drop according to the pieces near it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DropRule {
    /// It must enclose a row of enemies.
    Reversi,
    /// It must be next to a piece of its own side.
    Ataxx,
    /// It may share no edge with an enemy.
    Snort,
    /// The piece slides in from any edge, as far as it can.
    AnySide,
    /// The piece falls down a file.
    Top,
}

/// The enemies that change sides when a piece arrives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FlipRule {
    /// Each row that it encloses.
    Reversi,
    /// Its neighbours.
    Ataxx,
    /// Its neighbours, unless it is dropped where none of them is of its own side.
    Quadwrangle,
}

/// Where a turn puts a wall.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WallingRule {
    /// On a square to which the piece that has moved could move next.
    Arrow,
    /// On any empty square, and the last wall is taken away.
    Duck,
    /// On the board's edge, or beside a wall.
    Edge,
    /// On the square that the piece has left.
    Past,
    /// On any empty square.
    Static,
}

/// What a side sees in a game with a fog of war.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sight {
    /// The squares next to its pieces, and those that they attack or could step to.
    Fog,
    /// Only its pieces' squares, and those that they can move to.
    Dark,
}

/// Some of the two pieces in a meeting.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Parties {
    pub asker: bool,
    pub asked: bool,
}

impl Parties {
    pub const NEITHER: Self = Self { asker: false, asked: false };
    pub const ASKER: Self = Self { asker: true, asked: false };
    pub const ASKED: Self = Self { asker: false, asked: true };
    pub const BOTH: Self = Self { asker: true, asked: true };
}

/// When a piece that needs an escort must touch one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EscortRule {
    Before,
    After,
    Both,
}

/// An officer, and the files on which his pieces start.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Officer {
    pub name: String,
    pub files: RangeInclusive<u8>,
}

macro_rules! definition {
    ($($field:ident: $type:ty = $default:expr,)*) => {
        /// A variant's rules as plain data, with a field for each key. `docs/rule-keys.md` gives
        /// their meaning. Files and ranks count from 0.
        #[derive(Clone, Debug, PartialEq, Eq)]
        pub struct Definition {
            $(pub $field: $type,)*
        }

        /// What a section with no parent starts from: chess, without its pieces.
        /// The rules' hash leaves these values out, so they can never change.
        impl Default for Definition {
            fn default() -> Self {
                Self { $($field: $default,)* }
            }
        }
    };
}

type Slots = BySide<Vec<Slot>>;

fn only(slot: Slot) -> Slots {
    BySide::new(|_| vec![slot])
}

fn rank_for_each_side(white: u8, black: u8) -> BySide<Region> {
    BySide::new(|side| Region::ranks(|rank| rank == side.pick(white, black)))
}

definition! {
    last_rank: u8 = 7,
    last_file: u8 = 7,
    start_fen: String = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1".to_owned(),
    pieces: BTreeMap<Slot, PieceDefinition> = BTreeMap::new(),
    mobility: BTreeMap<(Slot, Color), Region> = BTreeMap::new(),
    soldier_promotion_rank: u8 = 0,
    diagonal_lines: Region = Region::NOWHERE,
    shuffle: Vec<Slot> = Vec::new(),
    other_start_fens: Vec<String> = Vec::new(),
    cylinder: bool = false,
    labels: Labels = Labels::default(),

    promotion_region: BySide<Region> = rank_for_each_side(7, 0),
    promotion_pawn_types: Slots = only(Slot::PAWN),
    promotion_piece_types: Slots = Slots::default(),
    promotion_limit: BTreeMap<Slot, u16> = BTreeMap::new(),
    promoted_piece_type: BTreeMap<Slot, Slot> = BTreeMap::new(),
    piece_promotion_on_capture: bool = false,
    mandatory_pawn_promotion: bool = true,
    mandatory_piece_promotion: bool = false,
    piece_demotion: bool = false,
    sittuyin_promotion: bool = false,

    double_step: bool = true,
    double_step_region: BySide<Region> = rank_for_each_side(1, 6),
    triple_step_region: BySide<Region> = BySide::default(),
    en_passant_region: BySide<Region> = BySide::new(|_| Region::everywhere()),
    en_passant_types: Slots = only(Slot::PAWN),

    castling: bool = true,
    castling_kingside_file: BySide<u8> = BySide([6; 2]),
    castling_queenside_file: BySide<u8> = BySide([2; 2]),
    castling_rank: u8 = 0,
    castling_king_file: BySide<u8> = BySide([4; 2]),
    castling_king_piece: Slots = only(Slot::KING),
    castling_rook_kingside_file: BySide<u8> = BySide([Board::LARGEST.files - 1; 2]),
    castling_rook_queenside_file: BySide<u8> = BySide([0; 2]),
    castling_rook_pieces: Slots = only(Slot::ROOK),
    opposite_castling: bool = false,
    chess960: bool = false,
    castling_dropped_piece: bool = false,
    castling_wins: BySide<[bool; 2]> = BySide::default(),

    checking: bool = true,
    must_capture: bool = false,
    flying_general: bool = false,
    pass: BySide<bool> = BySide::default(),
    pass_on_stalemate: BySide<bool> = BySide::default(),
    blast_on_capture: bool = false,
    blast_immune_types: Vec<Slot> = Vec::new(),
    mutually_immune_types: Vec<Slot> = Vec::new(),
    makpong_rule: bool = false,
    gating: bool = false,
    seirawan_gating: bool = false,
    cambodian_moves: bool = false,
    flip_enclosed_pieces: Option<FlipRule> = None,
    petrify_on_capture_types: Vec<Slot> = Vec::new(),
    petrify_blast_pieces: bool = false,
    walling_rule: Option<WallingRule> = None,
    wall_or_move: bool = false,
    walling_region: BySide<Region> = BySide::new(|_| Region::everywhere()),

    piece_drops: bool = false,
    captures_to_hand: bool = false,
    drop_loop: bool = false,
    drop_checks: bool = true,
    drop_promoted: bool = false,
    drop_region: BySide<Region> = BySide::new(|_| Region::everywhere()),
    drop_no_doubled: Vec<Slot> = Vec::new(),
    drop_no_doubled_count: u16 = 1,
    first_rank_pawn_drops: bool = false,
    promotion_zone_pawn_drops: bool = false,
    must_drop: bool = false,
    must_drop_type: Vec<Slot> = vec![Slot::ANY],
    immobility_illegal: bool = false,
    shogi_pawn_drop_mate_illegal: bool = false,
    free_drops: bool = false,
    enclosing_drop: Option<DropRule> = None,
    enclosing_drop_start: Region = Region::NOWHERE,
    drop_opposite_colored_bishop: bool = false,
    sittuyin_rook_drop: bool = false,

    checkmate_value: Payoff = Payoff::Loss,
    stalemate_value: Payoff = Payoff::Draw,
    stalemate_piece_count: bool = false,
    n_move_rule: u16 = 50,
    n_move_rule_types: Slots = only(Slot::PAWN),
    n_fold_rule: u16 = 3,
    n_fold_value: Payoff = Payoff::Draw,
    n_fold_value_absolute: bool = false,
    perpetual_check_illegal: bool = false,
    material_counting: Option<MaterialCounting> = None,
    counting_rule: Option<CountingRule> = None,
    check_counting: bool = false,
    chasing_rule: bool = false,
    move_repetition_illegal: bool = false,
    bikjang_rule: bool = false,
    shatar_mate_rule: bool = false,
    adjudicate_full_board: bool = false,

    extinction_value: Option<Payoff> = None,
    extinction_claim: bool = false,
    extinction_pseudo_royal: bool = false,
    duple_check: bool = false,
    extinction_piece_types: Vec<Slot> = Vec::new(),
    extinction_piece_count: u16 = 0,
    extinction_opponent_piece_count: u16 = 0,

    flag_piece: Slots = only(Slot::ANY),
    flag_region: BySide<Region> = BySide::default(),
    flag_piece_count: u16 = 1,
    flag_piece_blocked_win: bool = false,
    flag_move: bool = false,
    flag_piece_safe: bool = false,

    connect_n: u16 = 0,
    connect_piece_types: Vec<Slot> = vec![Slot::ANY],
    connect_horizontal: bool = true,
    connect_vertical: bool = true,
    connect_diagonal: bool = true,
    connect_value: Payoff = Payoff::Win,
    connect_nxn: u16 = 0,
    collinear_n: u16 = 0,
    connect_region1: BySide<Region> = BySide::default(),
    connect_region2: BySide<Region> = BySide::default(),

    sight: Option<Sight> = None,
    contacts: bool = false,
    officers: Vec<Officer> = Vec::new(),
    report_delay: u16 = 1,
    notebook: u16 = 8,
    claims: bool = false,
    advancement: bool = false,
    ambition_hundredths: u16 = 0,

    hidden_ranks: bool = false,
    beats: BTreeMap<Slot, Vec<Slot>> = BTreeMap::new(),
    beats_when_asking: BTreeMap<Slot, Vec<Slot>> = BTreeMap::new(),
    tie_removes: Parties = Parties::BOTH,
    meeting_names: Parties = Parties::ASKED,
    shows_removed: bool = true,
    move_and_meet: bool = false,
    winner_advances: bool = false,
    escorts: BTreeMap<Slot, Vec<Slot>> = BTreeMap::new(),
    escort_touches: EscortRule = EscortRule::Before,
    enemy_escorts: bool = false,
    firing_types: Vec<Slot> = Vec::new(),
    fire_immune_types: Vec<Slot> = Vec::new(),
    exploding_types: Vec<Slot> = Vec::new(),
    weapons_are_spent: bool = true,
    explodes_when_asked: bool = false,
    chain_blasts: bool = true,
    blast_reach: [u8; 4] = [1; 4],
    mutual_extinction_value: Payoff = Payoff::Draw,
}

impl Definition {
    pub fn board(&self) -> Board {
        Board { files: self.last_file + 1, ranks: self.last_rank + 1 }
    }

    pub(crate) fn has_fog(&self) -> bool {
        self.sight.is_some()
    }

    /// Whether the pieces in hand can come into play.
    pub fn uses_hands(&self) -> bool {
        self.piece_drops || self.seirawan_gating || self.hidden_ranks
    }

    /// Whether a position has hands, if only to keep what was captured.
    pub(crate) fn has_hands(&self) -> bool {
        (self.uses_hands() || self.captures_to_hand) && !self.free_drops
    }

    /// Whether a side may ever pass.
    pub fn may_pass(&self, side: Color) -> bool {
        self.pass[side] || self.pass_on_stalemate[side]
    }

    pub fn has_passes(&self) -> bool {
        Color::BOTH.into_iter().any(|side| self.may_pass(side))
    }

    /// Whether a move can put up a wall.
    pub fn builds_walls(&self) -> bool {
        self.walling_rule.is_some() || self.petrifies()
    }

    pub(crate) fn petrifies(&self) -> bool {
        self.petrify_blast_pieces || !self.petrify_on_capture_types.is_empty()
    }

    /// Whether a piece leaves a wall where it stood.
    pub(crate) fn leaves_walls(&self) -> bool {
        self.walling_rule == Some(WallingRule::Past)
    }

    /// Whether the players choose where walls go.
    pub fn places_walls(&self) -> bool {
        self.walling_rule.is_some() && !self.leaves_walls()
    }

    /// Whether some pattern of a side's pieces ends the game.
    pub(crate) fn has_connections(&self) -> bool {
        [self.connect_n, self.connect_nxn, self.collinear_n] != [0; 3]
            || self.connect_region1 != BySide::default()
    }

    /// Whether a game starts from one of many arrays.
    pub fn is_shuffled(&self) -> bool {
        self.shuffles_pieces() || !self.other_start_fens.is_empty()
    }

    pub(crate) fn shuffles_pieces(&self) -> bool {
        self.shuffle.iter().any(|slot| self.pieces.contains_key(slot))
    }

    /// The weight, in an officer's pay-off, of his mean share of the army.
    pub fn ambition(&self) -> f32 {
        f32::from(self.ambition_hundredths) / 100.0
    }

    /// The slot that holds a letter, in either case.
    pub fn slot_of(&self, letter: char) -> Option<Slot> {
        let letter = letter.to_ascii_lowercase();
        self.pieces.iter().find(|(_, piece)| piece.letter == letter).map(|(&slot, _)| slot)
    }

    /// Defines a piece. Whichever piece had its letter is removed first, even if that is the same
    /// one.
    pub(super) fn add_piece(&mut self, slot: Slot, piece: PieceDefinition) {
        if let Some(holder) = self.slot_of(piece.letter) {
            self.remove_piece(holder);
        }
        if slot.is_custom() && piece.betza.contains('e') {
            self.en_passant_types.0.iter_mut().for_each(|types| types.push(slot));
        }
        if self.pieces.insert(slot, piece).is_some() {
            self.labels.forget(slot);
        }
    }

    pub(super) fn remove_piece(&mut self, slot: Slot) {
        self.pieces.remove(&slot);
        self.labels.forget(slot);
        self.promotion_piece_types.0.iter_mut().for_each(|types| types.retain(|&s| s != slot));
    }
}

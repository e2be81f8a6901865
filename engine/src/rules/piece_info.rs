//! What the rules say about each piece, wherever it stands.

use super::reach::ReachTables;
use super::{KindInfo, Royalty};
use crate::language::{Definition, Region, Slot};
use crate::{Bitboard, Color, Kind, Piece};

/// The sets of pieces that a position keeps as bitboards, after the two colours.
#[derive(Clone, Copy)]
pub enum Role {
    /// Captures along lines.
    Slider = 2,
    /// Captures by a [`Path`](super::Path).
    Irregular,
    Royal,
}

impl Role {
    pub const BOARDS: usize = 5;
}

#[derive(Clone, Copy, Default)]
pub struct PieceInfo<B> {
    /// All ones for each of the position's bitboards that holds this piece.
    pub membership: [B; Role::BOARDS],
    /// Where it may end a move unpromoted.
    pub may_land: B,
    /// Where it promotes to a piece of the player's choice.
    pub pawn_zone: B,
    /// It turns over on a move into this zone or out of it.
    pub turn_zone: B,
    pub drop_region: B,
    pub has_paths: bool,
    pub resets_clock: bool,
    pub has_initial_moves: bool,
    pub takes_en_passant: bool,
    /// The `pawn` itself, which has a few rules that custom pawns lack.
    pub is_pawn: bool,
}

pub fn table<B: Bitboard>(
    def: &Definition,
    kinds: &[KindInfo],
    reach: &ReachTables<B>,
    royalty: &Royalty,
) -> [PieceInfo<B>; Piece::LIMIT] {
    let mut table = [PieceInfo::default(); Piece::LIMIT];
    for (index, kind) in kinds.iter().enumerate() {
        for side in Color::BOTH {
            let piece = Piece::new(side, Kind::new(index));
            table[piece.index()] = describe(def, kind, piece, reach, royalty);
        }
    }
    table
}

fn describe<B: Bitboard>(
    def: &Definition,
    kind: &KindInfo,
    piece: Piece,
    reach: &ReachTables<B>,
    royalty: &Royalty,
) -> PieceInfo<B> {
    let (board, side) = (def.board(), piece.color());
    let only_if = |condition: bool, set: B| if condition { set } else { B::EMPTY };
    let paths = || board.squares().flat_map(|square| reach.paths(piece, square));
    let is_pawn = kind.slot == Slot::PAWN;
    let is_king = kind.slot == Slot::KING;
    let zone: B = def.promotion_region[side].on(board);
    let may_land = B::from_squares(board.squares())
        .filter(|square| !def.immobility_illegal || reach.habit(piece, square).usual.any());

    let mut drop_region = def.drop_region[side].on::<B>(board);
    drop_region &= def.mobility.get(&(kind.slot, side)).map_or(B::ALL, |region| region.on(board));
    drop_region &= !only_if(is_pawn && !def.promotion_zone_pawn_drops, zone);
    let first_rank = Region::own_ranks(board, side, |rank| rank == 0).on(board);
    drop_region &= !only_if(is_pawn && !def.first_rank_pawn_drops, first_rank);

    let promotes = is_pawn || !is_king && def.promotion_pawn_types[side].contains(&kind.slot);
    let turns = kind.turns_to.is_some() || def.piece_demotion && kind.turned_from.is_some();
    let membership = [
        side == Color::White,
        side == Color::Black,
        board.squares().any(|square| reach.of(piece, square).slide_capture.any()),
        paths().any(|path| path.captures),
        royalty.all.has(piece.kind()),
    ];
    PieceInfo {
        membership: membership.map(|member| only_if(member, B::ALL)),
        may_land,
        pawn_zone: only_if(promotes, zone),
        turn_zone: only_if(turns && !is_pawn, zone),
        drop_region,
        has_paths: paths().next().is_some(),
        resets_clock: def.n_move_rule_types[side].contains(&kind.slot),
        has_initial_moves: board.squares().any(|square| reach.habit(piece, square).initial.any()),
        takes_en_passant: is_pawn || !is_king && def.en_passant_types[side].contains(&kind.slot),
        is_pawn,
    }
}

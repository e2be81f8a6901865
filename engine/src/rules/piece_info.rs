//! What the rules say about each piece, wherever it stands.

use super::reach::ReachTables;
use super::{KindInfo, Royalty};
use crate::definition::{Definition, Region, Slot};
use crate::{Bitboard, Color, Kind, Piece};

/// A class of pieces for which a position keeps a bitboard. The value is that bitboard's index,
/// after those of the two colours.
#[derive(Clone, Copy)]
pub enum PieceClass {
    /// Pieces that capture along ranks, files or diagonals.
    Slider = 2,
    /// Pieces that capture by a [`Path`](super::Path), such as cannons and nightriders, or on the side.
    Irregular,
    /// The king and the pseudo-royal types.
    Royal,
    /// Every piece. The walls are on this bitboard too, and on no other.
    Blocker,
}

impl PieceClass {
    /// The number of bitboards in a position: one for each colour and one for each class.
    pub const BOARDS: usize = 6;
}

/// The masks and flags that move generation needs for one kind of piece in one colour.
#[derive(Clone, Copy, Default)]
pub struct PieceInfo<B> {
    /// A mask for each of the position's bitboards: all ones if this piece belongs in it, else
    /// empty.
    pub membership: [B; PieceClass::BOARDS],
    /// The squares on which it may end a move unpromoted.
    pub may_land: B,
    /// The squares on which it promotes, as a pawn does, to a piece of the player's choice.
    pub promotion_zone: B,
    /// The zone in which it promotes as in shogi: it may turn over on a move that starts or ends
    /// there.
    pub turn_zone: B,
    pub drop_region: B,
    pub has_paths: bool,
    pub resets_clock: bool,
    pub has_initial_moves: bool,
    pub takes_en_passant: bool,
    /// Whether it is the `pawn` itself, which has a few rules that custom pawns lack.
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
        .filter(|square| !def.immobility_illegal || reach.quiet_moves(piece, square).usual.any());

    let mut drop_region = def.drop_region[side].on::<B>(board);
    drop_region &= def.mobility.get(&(kind.slot, side)).map_or(B::ALL, |region| region.on(board));
    drop_region &= !only_if(is_pawn && !def.promotion_zone_pawn_drops, zone);
    let first_rank: B = Region::own_ranks(board, side, |rank| rank == 0).on(board);
    drop_region &= !only_if(is_pawn && !def.first_rank_pawn_drops, first_rank);

    drop_region &= !only_if(kind.slot == Slot::ROOK && def.sittuyin_rook_drop, !first_rank);

    let promotes = if is_pawn {
        !def.sittuyin_promotion
    } else {
        !is_king && def.promotion_pawn_types[side].contains(&kind.slot)
    };
    let turns = kind.turns_to.is_some() || def.piece_demotion && kind.turned_from.is_some();
    let membership = [
        side == Color::White,
        side == Color::Black,
        board.squares().any(|square| reach.of(piece, square).slide_capture.any()),
        paths().any(|path| path.captures) || kind.has_side_captures(),
        royalty.all.has(piece.kind()),
        true,
    ];
    PieceInfo {
        membership: membership.map(|member| only_if(member, B::ALL)),
        may_land,
        promotion_zone: only_if(promotes, zone),
        turn_zone: only_if(turns && !is_pawn, zone),
        drop_region,
        has_paths: paths().next().is_some(),
        resets_clock: def.n_move_rule_types[side].contains(&kind.slot),
        has_initial_moves: board
            .squares()
            .any(|square| reach.quiet_moves(piece, square).initial.any()),
        takes_en_passant: is_pawn || !is_king && def.en_passant_types[side].contains(&kind.slot),
        is_pawn,
    }
}

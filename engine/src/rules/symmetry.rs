//! Whether both sides play the same game, once the board is turned round.

use serde::{Deserialize, Serialize};

use crate::definition::betza::Leg;
use crate::definition::{DropRule, MaterialCounting, Region, Slot};
use crate::{Bitboard, Board, BySide, Color, Piece, Rules, Square};

/// How Black's view of the board maps onto White's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Orientation {
    /// Ranks reversed, as in chess.
    Flipped,
    /// Ranks and files reversed.
    Rotated,
}

impl Orientation {
    pub fn apply(self, board: Board, square: Square) -> Square {
        let file = board.file(square);
        let file = if self == Self::Rotated { board.files - 1 - file } else { file };
        board.square(file, board.ranks - 1 - board.rank(square))
    }
}

impl<B: Bitboard> Rules<B> {
    /// A way of turning the board under which the two sides have the same pieces and rules.
    /// The start position need not be symmetric.
    pub fn symmetry(&self) -> Option<Orientation> {
        self.symmetries().next()
    }

    /// Whether left and right are alike for every piece and goal. Castling and the start position
    /// need not be.
    #[inline(never)]
    pub fn has_mirror_symmetry(&self) -> bool {
        let board = self.board;
        let mirrored = |set: B| B::from_squares(set.squares().map(|square| board.mirror(square)));
        let is_even = |set: B| mirrored(set) == set;
        let piece_is_even = |piece: Piece| {
            let info = self.info(piece);
            let moves_evenly = |from| {
                let (quiet, captures) = self.reach.unblocked(piece, from);
                (mirrored(quiet), mirrored(captures))
                    == self.reach.unblocked(piece, board.mirror(from))
            };
            [info.promotion_zone, info.turn_zone, info.drop_region].into_iter().all(is_even)
                && board.squares().all(moves_evenly)
                && self.kind(piece.kind()).has_even_routes()
        };
        self.has_even_blasts()
            && Color::BOTH.into_iter().all(|side| {
                let [first, second] = self.connect_regions[side];
                [
                    self.flag_region[side],
                    self.start.walls(),
                    self.enclosing_drop_start,
                    self.walling_region[side],
                ]
                .into_iter()
                .all(is_even)
                    && (is_even(first) && is_even(second) || mirrored(first) == second)
                    && self.def.castling_wins[side] == [false; 2]
                    && self.army(side).iter().all(|kind| piece_is_even(Piece::new(side, kind)))
            })
    }

    /// Every way of turning the board under which the two sides have the same pieces and rules.
    pub(crate) fn symmetries(&self) -> impl Iterator<Item = Orientation> {
        let ways = [Orientation::Flipped, Orientation::Rotated];
        ways.into_iter().filter(|&way| self.sides_are_alike() && self.maps_onto_itself(way))
    }

    fn sides_are_alike(&self) -> bool {
        let def = &self.def;
        let army = self.army(Color::White);
        let alike = |slots: &BySide<Vec<Slot>>| {
            let BySide([white, black]) = BySide::new(|side| self.kinds_in(&slots[side]));
            army.iter().all(|kind| white.has(kind) == black.has(kind))
        };
        let lists = [
            &def.promotion_pawn_types,
            &def.promotion_piece_types,
            &def.en_passant_types,
            &def.n_move_rule_types,
            &def.castling_king_piece,
            &def.castling_rook_pieces,
            &def.flag_piece,
        ];
        let favours_a_colour = def.n_fold_value_absolute
            || def.flag_move
            || def.castling_wins[Color::White] != def.castling_wins[Color::Black]
            || def.enclosing_drop == Some(DropRule::Top)
            || matches!(
                def.material_counting,
                Some(MaterialCounting::DrawOdds(_) | MaterialCounting::Janggi)
            );
        army == self.army(Color::Black)
            && lists.into_iter().all(alike)
            && [def.pass, def.pass_on_stalemate].iter().all(|BySide([white, black])| white == black)
            && [def.castling_kingside_file, def.castling_queenside_file, def.castling_king_file]
                .iter()
                .all(|BySide([white, black])| white == black)
            && !favours_a_colour
    }

    fn maps_onto_itself(&self, way: Orientation) -> bool {
        let (def, board) = (&self.def, self.board);
        let corresponds = |BySide([white, black]): &BySide<Region>| {
            let turned = white.on::<B>(board).squares().map(|square| way.apply(board, square));
            B::from_squares(turned) == black.on(board)
        };
        let promotes = |side: Color| {
            let pieces = self.army(side).iter().map(|kind| self.info(Piece::new(side, kind)));
            pieces.fold(B::EMPTY, |zones, info| zones | info.promotion_zone | info.turn_zone).any()
        };
        let in_use = [
            (
                &def.promotion_region,
                def.sittuyin_promotion || Color::BOTH.into_iter().any(promotes),
            ),
            (&def.double_step_region, def.double_step && !def.hidden_ranks),
            (&def.triple_step_region, true),
            (&def.en_passant_region, true),
            (&def.drop_region, def.piece_drops || def.hidden_ranks),
            (&def.flag_region, true),
            (&def.walling_region, def.walling_rule.is_some()),
            (&def.connect_region1, true),
            (&def.connect_region2, true),
            (&BySide([def.diagonal_lines; 2]), true),
            (&BySide([def.enclosing_drop_start; 2]), true),
        ];
        let piece_corresponds = |kind| {
            let info = self.kind(kind);
            let mobility = |side| def.mobility.get(&(info.slot, side)).copied();
            // Black's moves are White's rotated, so a flip needs left and right to be alike.
            let has_mirror_image = |&leg: &Leg| {
                let (right, up) = leg.step;
                info.legs.contains(&Leg { step: (-right, up), ..leg })
            };
            corresponds(&BySide::new(|side| mobility(side).unwrap_or_else(Region::everywhere)))
                && (way == Orientation::Rotated
                    || info.legs.iter().all(has_mirror_image) && info.has_even_routes())
        };
        in_use.into_iter().all(|(regions, used)| !used || corresponds(regions))
            && self
                .start
                .walls()
                .squares()
                .all(|square| self.start.walls().has(way.apply(board, square)))
            && self.army(Color::White).iter().all(piece_corresponds)
            && (way == Orientation::Flipped || self.start().castling_squares().is_empty())
            && (way == Orientation::Rotated || self.has_even_blasts())
    }

    fn has_even_blasts(&self) -> bool {
        let [_, right, _, left] = self.def.blast_reach;
        right == left || self.def.exploding_types.is_empty()
    }
}

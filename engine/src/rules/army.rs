//! The kinds that each side can come to own.

use crate::{Bitboard, BySide, Color, Kind, KindSet, Piece, Rules};

/// The kinds in each side's start position, and all that it can get by promotion or capture.
pub fn armies<B: Bitboard>(rules: &Rules<B>) -> BySide<KindSet> {
    let start = rules.start();
    let mut armies = BySide::new(|side| {
        let on_board = start.pieces().filter(|(_, piece)| piece.color() == side);
        let in_hand = start.hand(side).map(|(kind, _)| kind);
        let free = rules.plain_kinds().filter(|_| rules.def.free_drops);
        on_board.map(|(_, piece)| piece.kind()).chain(in_hand).chain(free).collect::<KindSet>()
    });
    loop {
        let before = armies;
        for side in Color::BOTH {
            for kind in before[side].iter() {
                successors(rules, Piece::new(side, kind)).for_each(|new| armies[side].insert(new));
                if rules.def.flip_enclosed_pieces.is_some() {
                    armies[!side].insert(kind);
                }
                if rules.def.captures_to_hand && !rules.royalty.king.has(kind) {
                    armies[!side].insert(rules.kind(kind).in_hand[side]);
                }
            }
        }
        if armies == before {
            return armies;
        }
    }
}

/// The kinds that a piece can become by promotion or demotion.
pub fn successors<B: Bitboard>(rules: &Rules<B>, piece: Piece) -> impl Iterator<Item = Kind> {
    let kind = rules.kind(piece.kind());
    let info = rules.info(piece);
    let promotes = info.promotion_zone.any() || info.is_pawn && rules.def.sittuyin_promotion;
    let demoted = kind.turned_from.filter(|_| rules.def.piece_demotion);
    rules.promotions(piece.color()).filter(move |_| promotes).chain(kind.turns_to).chain(demoted)
}

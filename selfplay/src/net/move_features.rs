//! A move as the net sees it: where from, where to, and what it does tactically.

use agoge_engine::{
    Bitboard, BySide, Color, Kind, KindSet, Move, MoveKind, Piece, Position, Rules,
};

use super::Encoder;

/// Three rows of the move table, whose sum is the move's vector.
pub type MoveRows = [u32; 3];

/// In place of an origin square: the piece arrives by promotion, by a drop, and so on.
const ARRIVALS: u32 = 5;
/// Origin attacked (2), target safe, attacked or attacked by a pawn (3), supported (2), check (2).
const SITUATIONS: u32 = 24;

/// Each kind of the mover has a run of rows: origins, targets, then situations for each victim.
pub(super) struct MoveIndex {
    first_row: BySide<[u32; Kind::LIMIT]>,
    /// From 1; 0 is a quiet move.
    victim_number: BySide<[u32; Kind::LIMIT]>,
    pawns: BySide<KindSet>,
    area: u32,
    rows: u32,
}

impl MoveIndex {
    pub fn new<B: Bitboard>(rules: &Rules<B>, view_count: usize) -> Self {
        let area = rules.board().area() as u32;
        let mut index = Self {
            first_row: BySide([[0; Kind::LIMIT]; 2]),
            victim_number: BySide([[0; Kind::LIMIT]; 2]),
            pawns: BySide::new(|side| {
                rules.kinds_in(&rules.definition().promotion_pawn_types[side])
            }),
            area,
            rows: 0,
        };
        let victims = Color::BOTH.map(|side| rules.army(side).len() as u32 + 1).into_iter().max();
        let rows_per_kind = 2 * area + ARRIVALS + victims.unwrap_or(1) * SITUATIONS;
        for side in Color::BOTH {
            if view_count == 1 {
                index.rows = 0;
            }
            for (number, kind) in (1..).zip(rules.army(side).iter()) {
                index.first_row[side][kind.index()] = index.rows;
                index.victim_number[side][kind.index()] = number;
                index.rows += rows_per_kind;
            }
        }
        index.rows = index.rows.max(rows_per_kind);
        index
    }

    pub fn rows(&self) -> usize {
        self.rows as usize
    }
}

/// Working space that spares an allocation for each position.
pub struct MoveScratch<B> {
    attacks_from: [B; 128],
    checks_from: [B; Kind::LIMIT],
}

impl<B: Bitboard> Default for MoveScratch<B> {
    fn default() -> Self {
        Self { attacks_from: [B::EMPTY; 128], checks_from: [B::EMPTY; Kind::LIMIT] }
    }
}

impl<B: Bitboard> Encoder<'_, B> {
    /// Appends the rows of each move. `attacks` are those that [`Encoder::inputs`] returned.
    #[inline]
    pub fn move_rows(
        &self,
        position: &Position<B>,
        attacks: BySide<B>,
        moves: &[Move],
        scratch: &mut MoveScratch<B>,
        rows: &mut Vec<MoveRows>,
    ) {
        let (rules, index, us) = (self.rules, &self.moves, position.side_to_move());
        let view = &self.views[us];
        let (mut once, mut twice) = (B::EMPTY, B::EMPTY);
        for from in position.own(us).squares() {
            let (_, own) = position.scope(rules, position.piece(from), from);
            scratch.attacks_from[from.index() % 128] = own;
            twice |= once & own;
            once |= own;
        }
        let by_pawns =
            position.leap_attacks(rules, position.holding(position.own(!us), index.pawns[!us]));
        // Black's moves are White's reversed, so an enemy piece of the same kind, put on the king's
        // square, attacks just the squares from which ours would give check.
        for kind in rules.army(us).iter() {
            let seen = |king| position.scope(rules, Piece::new(!us, kind), king).1;
            let checks =
                position.royals(!us).squares().fold(B::EMPTY, |all, king| all | seen(king));
            scratch.checks_from[kind.index() % Kind::LIMIT] = checks;
        }

        let first_row = |kind: Kind| index.first_row[us][kind.index() % Kind::LIMIT];
        let (targets, situations) = (index.area + ARRIVALS, 2 * index.area + ARRIVALS);
        rows.extend(moves.iter().map(|&mv| {
            let (from, to) = (mv.from(), mv.to());
            let old = position.mover(mv).kind();
            let new = mv.new_kind().unwrap_or(old);
            let origin = match mv.kind() {
                MoveKind::Plain | MoveKind::EnPassant => view.square(from),
                MoveKind::Promotion => index.area,
                MoveKind::Turn => index.area + 1,
                MoveKind::Castling => index.area + 2,
                MoveKind::Drop => index.area + 3,
                MoveKind::Pass => index.area + 4,
            };
            let leaves = mv.kind() != MoveKind::Drop;
            let own = if leaves { scratch.attacks_from[from.index() % 128] } else { B::EMPTY };
            let victim = position
                .victim(mv)
                .map_or(0, |piece| index.victim_number[!us][piece.kind().index() % Kind::LIMIT]);
            let situation = 12 * u32::from(leaves & attacks[!us].has(from))
                + 4 * (u32::from(attacks[!us].has(to)) + u32::from(by_pawns.has(to)))
                + 2 * u32::from((twice | once & !own).has(to))
                + u32::from(scratch.checks_from[new.index() % Kind::LIMIT].has(to));
            [
                first_row(new) + origin,
                first_row(new) + targets + view.square(to),
                first_row(old) + situations + victim * SITUATIONS + situation,
            ]
        }));
    }
}

//! The inputs for the pieces on the board: where each stands, what it risks, and what it can do.

use agoge_engine::{Bitboard, Position, Rules};

use super::labels::{Axes, numbered};
use super::threats::ATTACKERS;
use super::{Encoder, RowTable, Threats};
use crate::perspective::Perspective;

/// The buckets for a piece's number of safe squares to go to. The last one takes all higher counts.
const MOBILITIES: u32 = 14;

/// The first row of each block of inputs for pieces.
pub(super) struct PieceIndex<B> {
    area: u32,
    /// Each square with its neighbours.
    king_zones: Vec<B>,
    /// The block with an input for every piece: its kind, its square, and whether it is attacked
    /// and defended.
    placements: u32,
    /// The block for attacked pieces: the kind, its least attacker, whether there is a second
    /// attacker, and its defenders.
    exchanges: u32,
    /// The block for pieces other than pawns: the kind, its mobility, its attacks round the enemy
    /// king, and whether it has a safe check.
    activities: u32,
}

impl<B: Bitboard> PieceIndex<B> {
    pub fn new(rules: &Rules<B>, axes: &Axes, table: &mut RowTable) -> Self {
        let board = rules.board();
        let zone = |king| rules.squares().filter(|square| board.distance(king, square) <= 1);
        Self {
            area: board.area() as u32,
            king_zones: board.squares().map(zone).collect(),
            placements: table.add_block(
                "placement",
                &[&axes.slots, &axes.squares, &numbered("threat", 4)],
                &[&[0, 1], &[0, 2]],
            ),
            exchanges: table.add_block(
                "attacked",
                &[
                    &axes.slots,
                    &numbered("attacker", ATTACKERS),
                    &numbered("twice", 2),
                    &numbered("defenders", 3),
                ],
                &[&[0, 1], &[0, 3]],
            ),
            activities: table.add_block(
                "activity",
                &[
                    &axes.slots,
                    &numbered("mobility", MOBILITIES as usize),
                    &numbered("pressure", 3),
                    &numbered("check", 2),
                ],
                &[&[0, 1], &[0, 2], &[0, 3]],
            ),
        }
    }
}

impl<B: Bitboard> Encoder<'_, B> {
    /// Replaces `inputs` with those of the pieces.
    #[inline(always)]
    pub(super) fn piece_inputs(
        &self,
        position: &Position<B>,
        view: &Perspective,
        threats: &Threats<B>,
        inputs: &mut Vec<u32>,
    ) {
        let (index, mover) = (&self.pieces, position.side_to_move());
        inputs.resize(3 * position.occupied().count() as usize, 0);
        let (room, mut count) = (inputs.as_mut_slice(), 0);
        let mut add = |input: u32| {
            room[count] = input;
            count += 1;
        };
        let slot = |square| view.slot(position.piece(square));
        for side in [mover, !mover] {
            let (own, ours, theirs) = (position.own(side), &threats.by[side], &threats.by[!side]);
            for at in own.squares() {
                let threat = 2 * theirs.once().bit(at) + ours.once().bit(at);
                add(index.placements + (slot(at) * index.area + view.square(at)) * 4 + threat);
            }
            for at in (own & theirs.once()).squares() {
                let attack =
                    (slot(at) * ATTACKERS as u32 + theirs.cheapest(at)) * 2 + theirs.twice.bit(at);
                add(index.exchanges + attack * 3 + ours.once().bit(at) + ours.twice.bit(at));
            }
            let kings = position.royals(!side).squares();
            let zone = kings.fold(B::EMPTY, |zone, king| zone | index.king_zones[king.index()]);
            let open = !own & !(theirs.once() & !ours.twice);
            for at in (own & !threats.pawns).squares() {
                let (piece, attacks) = (position.piece(at), threats.from(at));
                let safe = attacks & open & !threats.by_lesser(&self.order, piece);
                let mobility = view.slot(piece) * MOBILITIES + safe.count().min(MOBILITIES - 1);
                let pressure = mobility * 3 + (attacks & zone).count().min(2);
                add(index.activities
                    + pressure * 2
                    + u32::from((safe & threats.checks(piece)).any()));
            }
        }
        inputs.truncate(count);
    }
}

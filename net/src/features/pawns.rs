//! The inputs for pawn structure. A net would need very many games to piece it together from single squares.

use agoge_engine::{Bitboard, BySide, Color, Position, Rules, Square};

use super::labels::{Axes, Axis, numbered};
use super::layout::Block;
use super::{Encoder, RowTable, Threats};
use crate::perspective::{Perspective, Perspectives};

/// The buckets for the steps that a pawn has yet to go, from one up.
const STEPS: usize = 6;

/// The squares that bear on one side's pawn on one square. Ahead is towards the enemy's edge of the board.
struct Spans<B> {
    /// Its file ahead of it, and the first square of that.
    ahead: B,
    stop: B,
    /// The neighbouring files: ahead of it, the rest of them, and the part of that which touches it.
    flanks_ahead: B,
    flanks_behind: B,
    beside: B,
    /// The nearest square ahead on which a pawn promotes, or else the last of its file, and how far that is.
    goal: Square,
    steps: usize,
}

impl<B: Bitboard> Spans<B> {
    fn new(rules: &Rules<B>, side: Color, from: Square) -> Self {
        let (board, forward) = (rules.board(), side.pick(1, -1));
        let ahead = || board.ray(from, (0, forward));
        let flanks = || [-1, 1].into_iter().filter_map(|right| board.offset(from, (right, 0)));
        let behind = |flank, most| board.ray(flank, (0, -forward)).take(most).chain([flank]);
        let promotes =
            |&at: &Square| rules.pieces_of(side).any(|pawn| rules.promotion_squares(pawn).has(at));
        let goal = ahead().find(promotes).or(ahead().last()).unwrap_or(from);
        Self {
            ahead: B::from_squares(ahead()),
            stop: B::from_squares(ahead().take(1)),
            flanks_ahead: B::from_squares(
                flanks().flat_map(|flank| board.ray(flank, (0, forward))),
            ),
            flanks_behind: B::from_squares(flanks().flat_map(|flank| behind(flank, usize::MAX))),
            beside: B::from_squares(flanks().flat_map(|flank| behind(flank, 1))),
            goal,
            steps: board.distance(from, goal).into(),
        }
    }
}

pub(super) struct PawnIndex<B> {
    spans: BySide<Vec<Spans<B>>>,
    /// For each slot of a pawn, its number among those.
    numbers: Vec<usize>,
    /// The block with an input for every pawn.
    pawns: Block<6>,
    /// The block for passed pawns, which have no enemy pawn ahead on their file or its neighbours.
    passers: Block<5>,
}

impl<B: Bitboard> PawnIndex<B> {
    /// Adds the inputs to `table`, unless no piece promotes as a pawn does.
    #[inline(never)]
    pub fn new(
        rules: &Rules<B>,
        perspectives: &Perspectives<B>,
        axes: &Axes,
        table: &mut RowTable,
    ) -> Option<Self> {
        let (mut numbers, mut slots) = (vec![0; perspectives.slots], Axis::new());
        for &us in &Color::BOTH[..perspectives.armies] {
            let pieces = rules.pieces_of(us).chain(rules.pieces_of(!us));
            for pawn in pieces.filter(|&piece| rules.promotion_squares(piece).any()) {
                let slot = perspectives.both(us)[0].slot(pawn) as usize;
                numbers[slot] = slots.len();
                slots.push(axes.slots[slot].clone());
            }
        }
        let (n, steps) = (numbered, numbered("steps", STEPS));
        let spans =
            |side| rules.board().squares().map(|from| Spans::new(rules, side, from)).collect();
        (!slots.is_empty()).then(|| Self {
            spans: BySide::new(spans),
            numbers,
            pawns: Block::new(
                table,
                "pawn",
                [
                    &slots,
                    &steps,
                    &n("opposition", 3),
                    &n("support", 4),
                    &n("stop", 4),
                    &n("doubled", 2),
                ],
                &[&[0, 1, 2], &[0, 2, 3, 5], &[0, 2, 4], &[0, 1, 3]],
            ),
            passers: Block::new(
                table,
                "passer",
                [&slots, &steps, &n("escort", 5), &n("pursuer", 6), &n("race", 3)],
                &[&[0, 2], &[0, 3], &[0, 1, 4]],
            ),
        })
    }
}

impl<B: Bitboard> Encoder<'_, B> {
    /// Appends the inputs for both sides' pawns.
    #[inline(always)]
    pub(super) fn pawn_inputs(
        &self,
        position: &Position<B>,
        view: &Perspective,
        threats: &Threats<B>,
        inputs: &mut Vec<u32>,
    ) {
        let Some(index) = &self.pawns else { return };
        let (mover, board) = (position.side_to_move(), self.rules.board());
        let any = |set: B| usize::from(set.any());
        let nearest_king = |side: Color, to: Square| {
            let distances = position.royals(side).squares().map(|king| board.distance(king, to));
            usize::from(distances.min().unwrap_or(u8::MAX))
        };
        for side in [mover, !mover] {
            let (own, enemies) = (position.own(side), position.own(!side));
            let (ours, theirs) = (&threats.by[side], &threats.by[!side]);
            let (pawns, enemy_pawns) = (own & threats.pawns, enemies & threats.pawns);
            let (occupied, lost) = (own | enemies, theirs.once() & !ours.once());
            let outnumbered = (lost | theirs.twice & !ours.twice) & !occupied;
            for at in pawns.squares() {
                let spans = &index.spans[side][at.index()];
                let number = index.numbers[view.slot(position.piece(at)) as usize];
                let steps = spans.steps.saturating_sub(1);
                // Passed, on a half-open file, or opposed.
                let opposition = any((spans.ahead | spans.flanks_ahead) & enemy_pawns)
                    + any(spans.ahead & enemy_pawns);
                // Isolated, backward, with a neighbour behind, or connected.
                let support = any((spans.flanks_ahead | spans.flanks_behind) & pawns)
                    + any(spans.flanks_behind & pawns)
                    + any(spans.beside & pawns);
                // Free, under the enemy's control, blocked by its own side, or by the enemy.
                let stop =
                    any(spans.stop & (outnumbered | enemies)) + 2 * any(spans.stop & occupied);
                let doubled = any(spans.ahead & pawns);
                inputs.push(index.pawns.row([number, steps, opposition, support, stop, doubled]));

                if opposition == 0 && spans.stop.any() {
                    let (stop, is_clear) =
                        (spans.stop.first(), (spans.ahead & (occupied | lost)).is_empty());
                    let outruns =
                        nearest_king(!side, spans.goal) > spans.steps + usize::from(side != mover);
                    let race = usize::from(is_clear) + usize::from(is_clear && outruns);
                    let (escort, pursuer) = (nearest_king(side, stop), nearest_king(!side, stop));
                    inputs.push(index.passers.row([number, steps, escort, pursuer, race]));
                }
            }
        }
    }
}

//! The inputs for all but the pieces on the board: pieces in hand, walls, rights and clocks.

use agoge_engine::{Bitboard, Color, Piece, Position, Rules};

use super::labels::{Axes, numbered};
use super::{Encoder, RowTable};
use crate::perspective::Perspective;

/// The inputs for each kind in hand. The nth piece has its own, and later ones repeat the last.
const HAND_INPUTS: u32 = 6;
/// The most pieces of one kind in hand that are counted.
const HAND_MOST: u8 = 18;

const CLOCK: u32 = 0;
const CLOCK_STEPS: u32 = 8;
/// The first of four inputs for castling rights: own and enemy, on each wing.
const CASTLING: u32 = CLOCK + CLOCK_STEPS;
const EN_PASSANT: u32 = CASTLING + 4;
const CHECKS: u32 = EN_PASSANT + 1;
const CHECK_STEPS: u32 = 10;
const COUNTING: u32 = CHECKS + 2 * CHECK_STEPS;
const COUNTING_STEPS: u32 = 8;
const STATE_INPUTS: u32 = COUNTING + COUNTING_STEPS;

/// The first rows of the blocks for pieces in hand, if the rules have drops, and for rights and
/// clocks.
pub(super) struct StateIndex {
    hands: Option<u32>,
    state: u32,
    /// The blocks with an input for each square, if the rules build walls, and if they have gates.
    walls: Option<u32>,
    gates: Option<u32>,
}

impl StateIndex {
    pub fn new<B: Bitboard>(rules: &Rules<B>, axes: &Axes, table: &mut RowTable) -> Self {
        let def = rules.definition();
        Self {
            hands: def.uses_hands().then(|| {
                table.add_block(
                    "hand",
                    &[&axes.slots, &numbered("nth", HAND_INPUTS as usize)],
                    &[&[0]],
                )
            }),
            state: table.add_block(
                "state",
                &[&axes.armies, &numbered("input", STATE_INPUTS as usize)],
                &[],
            ),
            walls: def
                .builds_walls()
                .then(|| table.add_block("wall", &[&axes.armies, &axes.squares], &[])),
            gates: def
                .gating
                .then(|| table.add_block("gate", &[&axes.armies, &axes.squares], &[&[0]])),
        }
    }
}

impl<B: Bitboard> Encoder<'_, B> {
    /// Appends the inputs for hands, rights and clocks. One clock input is always on, and so serves
    /// as the bias.
    #[inline(always)]
    pub(super) fn state_inputs(
        &self,
        position: &Position<B>,
        view: &Perspective,
        inputs: &mut Vec<u32>,
    ) {
        if let Some(first) = self.state.hands {
            for side in Color::BOTH {
                for (kind, count) in position.hand(side) {
                    let first = first + view.slot(Piece::new(side, kind)) * HAND_INPUTS;
                    let nth = |n: u8| first + u32::from(n).min(HAND_INPUTS - 1);
                    inputs.extend((0..count.min(HAND_MOST)).map(nth));
                }
            }
        }
        for (block, squares) in
            [(self.state.walls, position.walls()), (self.state.gates, position.gates())]
        {
            if let Some(block) = block {
                let first = block + view.army * self.rules.board().area() as u32;
                inputs.extend(squares.squares().map(|square| first + view.square(square)));
            }
        }
        let (def, us) = (self.rules.definition(), position.side_to_move());
        let mut add = |input| inputs.push(self.state.state + view.army * STATE_INPUTS + input);
        let elapsed = u32::from(position.clock()) * CLOCK_STEPS;
        let step = elapsed.checked_div(2 * u32::from(def.n_move_rule)).unwrap_or(0);
        add(CLOCK + step.min(CLOCK_STEPS - 1));
        if position.castling_squares().any() {
            for (nth, side) in [(0, us), (1, !us)] {
                let wings = (0..).zip(position.castling_wings(side));
                for (wing, _) in wings.filter(|&(_, held)| held) {
                    add(CASTLING + 2 * nth + (wing ^ u32::from(view.is_mirrored)));
                }
            }
        }
        if position.en_passant_squares().any() {
            add(EN_PASSANT);
        }
        if def.check_counting {
            for (nth, side) in [(0, us), (1, !us)] {
                let left = u32::from(position.checks_left(side)).min(CHECK_STEPS - 1);
                add(CHECKS + nth * CHECK_STEPS + left);
            }
        }
        if let Some(left) = position.count_left() {
            add(COUNTING + (left + 1).ilog2().min(COUNTING_STEPS - 1));
        }
    }
}

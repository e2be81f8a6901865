//! The features of a game with hidden ranks. The value judges the true position, and only training and
//! supposed positions reach it. The policy and the belief are made from one side's knowledge alone.

mod belief;
mod policy;
mod set_up;
mod value;

use agoge_engine::ranks::{Entry, Phase, RanksView};
use agoge_engine::{Bitboard, Color, Kind, Move, Rules, Square};

use super::labels::{self, Axis, numbered};
use super::{Layout, MoveRows};
use crate::perspective::Perspectives;

/// A question for the policy head: the inputs, and the rows of each answer.
#[derive(Default)]
pub struct Choices {
    pub inputs: Vec<u32>,
    pub rows: Vec<MoveRows>,
    /// Each answer's logit before any learning. The net adds its own to these.
    pub priors: Vec<f32>,
}

impl Choices {
    /// The factor on the net's own logits. A policy gradient is too noisy for the steps that suit the critic.
    pub const SCALE: f32 = 0.05;
    fn clear(&mut self) {
        self.inputs.clear();
        self.rows.clear();
        self.priors.clear();
    }

    #[inline(always)]
    fn add(&mut self, rows: MoveRows, prior: f32) {
        self.rows.push(rows);
        self.priors.push(prior);
    }
}

/// The axes that depend on the rules.
struct Axes {
    armies: Axis,
    kinds: Axis,
    /// Each army's own kinds.
    own: Axis,
    /// Each army's own kinds and then the enemy's.
    pieces: Axis,
    squares: Axis,
    ranks: Axis,
}

/// The feature encoder for one set of rules with hidden ranks.
pub struct RanksEncoder<'r, B: Bitboard> {
    rules: &'r Rules<B>,
    perspectives: Perspectives<B>,
    value: value::Blocks,
    policy: policy::Blocks,
    set_up: set_up::Blocks,
    belief: belief::Blocks,
}

/// The number of the thresholds that a value exceeds.
#[inline(always)]
fn bucket<const N: usize>(value: f32, thresholds: [f32; N]) -> usize {
    thresholds.into_iter().map(|threshold| usize::from(value > threshold)).sum()
}

/// What the enemy knows of a piece: nothing, that it has moved, or its kind.
#[inline(always)]
fn exposure(entry: &Entry) -> usize {
    if entry.kinds.len() == 1 { 2 } else { usize::from(entry.moves > 0) }
}

impl<'r, B: Bitboard> RanksEncoder<'r, B> {
    pub(super) fn new(
        rules: &'r Rules<B>,
        perspectives: Perspectives<B>,
        layout: &mut Layout,
    ) -> Self {
        let armies = labels::listed(if perspectives.armies == 1 {
            &["either"]
        } else {
            &["white", "black"]
        });
        let kinds: Axis = rules.plain_kinds().map(|kind| labels::kind(rules, kind)).collect();
        let owned = |owners: &[&str]| -> Axis {
            let prefixes = armies
                .iter()
                .flat_map(|army| owners.iter().map(move |owner| format!("{army}/{owner}")));
            prefixes
                .flat_map(|prefix| kinds.iter().map(move |kind| format!("{prefix} {kind}")))
                .collect()
        };
        let axes = Axes {
            own: owned(&["own"]),
            pieces: owned(&["own", "enemy"]),
            squares: rules.board().squares().map(|square| rules.board().name(square)).collect(),
            ranks: numbered("rank", rules.board().ranks.into()),
            armies,
            kinds,
        };
        Self {
            rules,
            perspectives,
            value: value::Blocks::new(&axes, &mut layout.inputs),
            policy: policy::Blocks::new(&axes, layout),
            set_up: set_up::Blocks::new(&axes, layout),
            belief: belief::Blocks::new(&axes, layout),
        }
    }

    pub fn rules(&self) -> &'r Rules<B> {
        self.rules
    }

    /// Encodes a decision, and gives the moves that it is among. In the set-up they place just one kind.
    #[inline(never)]
    pub fn decision(
        &self,
        RanksView { mut moves, phase }: RanksView<B>,
        choices: &mut Choices,
    ) -> Vec<Move> {
        choices.clear();
        match phase {
            Phase::SetUp(draft) => {
                let next = draft.next_kind(self.rules);
                if moves.iter().any(|mv| mv.new_kind() == next) {
                    moves.retain(|mv| mv.new_kind() == next);
                }
                self.placements(&draft, &moves, choices);
            }
            Phase::Battle(known) => self.turns(known, &moves, choices),
        }
        moves
    }

    fn army(&self, side: Color) -> usize {
        self.perspectives.both(side)[0].army as usize
    }

    /// A kind's index on the axis of a side's own.
    fn own(&self, side: Color, kind: Kind) -> usize {
        self.army(side) * self.rules.kinds().len() + kind.index()
    }

    /// A square as a side faces the board.
    fn faced(&self, side: Color, square: Square) -> usize {
        self.perspectives.both(side)[0].square(square) as usize
    }

    /// A square's file and rank as a side faces the board.
    fn place(&self, side: Color, square: Square) -> [usize; 2] {
        self.rules.ranks().place(Square::new(self.faced(side, square))).map(usize::from)
    }

    /// How near the draw for want of a removal is, in eighths.
    fn clock(&self, plies: u16) -> usize {
        (8 * usize::from(plies))
            .checked_div(2 * usize::from(self.rules.definition().n_move_rule))
            .unwrap_or(0)
    }
}

//! A position as the net sees it: a short list of active inputs, from the mover's side.
//!
//! Stored nets name this feature set. A change to any row number needs a new name.

use agoge_engine::{Bitboard, Piece, Position, Rules};

use super::command_features::CommandIndex;
use super::fog_features::FogIndex;
use super::move_features::MoveIndex;
use super::piece_features::PieceIndex;
use super::residual::PlaneIndex;
use super::state_features::StateIndex;
use super::threats::Order;
use super::view::Views;
use super::{Layout, Threats};

pub const FEATURE_SET: &str = "activity-1";

pub struct Encoder<'r, B: Bitboard> {
    pub(super) rules: &'r Rules<B>,
    pub(super) views: Views<B>,
    pub(super) order: Order<B>,
    pub(super) pieces: PieceIndex<B>,
    pub(super) state: StateIndex,
    pub(super) moves: MoveIndex<B>,
    pub(super) fog: FogIndex,
    pub(super) command: CommandIndex,
    pub(super) planes: PlaneIndex,
    layout: Layout,
}

impl<'r, B: Bitboard> Encoder<'r, B> {
    pub fn new(rules: &'r Rules<B>) -> Self {
        let (views, mut layout) = (Views::new(rules), Layout::default());
        let planes = PlaneIndex::new(rules, &views);
        layout.grid = (!rules.has_fog()).then_some(planes.grid);
        Self {
            rules,
            planes,
            order: Order::new(rules),
            pieces: PieceIndex::new(rules, views.slots, &mut layout.inputs),
            state: StateIndex::new(rules, &views, &mut layout.inputs),
            fog: FogIndex::new(rules, views.armies, &mut layout.inputs),
            moves: MoveIndex::new(rules, views.armies, &mut layout.moves),
            command: CommandIndex::new(rules, views.slots, &mut layout),
            views,
            layout,
        }
    }

    pub fn rules(&self) -> &'r Rules<B> {
        self.rules
    }

    pub fn layout(&self) -> &Layout {
        &self.layout
    }

    /// A piece that its side never has in this game, and that a net therefore cannot judge.
    pub fn stranger(&self, position: &Position<B>) -> Option<Piece> {
        let mut pieces = position
            .pieces()
            .map(|(_, piece)| piece)
            .chain(position.held().map(|(piece, _)| piece));
        pieces.find(|piece| !self.rules.army(piece.color()).has(piece.kind()))
    }

    /// Equal for positions with the same inputs and moves.
    #[inline(always)]
    pub(super) fn key(&self, position: &Position<B>) -> u64 {
        let clocks = u64::from(position.clock())
            | u64::from(position.count_left().map_or(0, |left| left + 1)) << 16;
        position.key() ^ clocks.wrapping_mul(0x9e37_79b9_7f4a_7c15)
    }

    /// Replaces `inputs` with the position's, and leaves its `threats` for [`Encoder::move_rows`].
    #[inline(always)]
    pub fn inputs(&self, position: &Position<B>, threats: &mut Threats<B>, inputs: &mut Vec<u32>) {
        let view = self.views.of(position, position.side_to_move());
        threats.survey(self.rules, &self.order, position);
        self.piece_inputs(position, view, threats, inputs);
        self.state_inputs(position, view, inputs);
    }
}

//! A position as the net sees it: a short list of active inputs, from the mover's side.
//!
//! Stored nets name their feature set. A change to any row number needs a new one.

use agoge_engine::{Bitboard, GameKind, Position, Rules};

use super::fog::FogIndex;
use super::labels::Axes;
use super::moves::MoveIndex;
use super::officers::OfficersIndex;
use super::pawns::PawnIndex;
use super::pieces::PieceIndex;
use super::ranks::RanksEncoder;
use super::state::StateIndex;
use super::threats::PieceOrder;
use super::walls::WallIndex;
use super::{Layout, Threats};
use crate::perspective::Perspectives;

/// Which rows a sparse net has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FeatureSet {
    Activity,
    /// The rows of [`FeatureSet::Activity`], and after them the inputs for pawn structure.
    Pawns,
}

impl FeatureSet {
    pub const ALL: [Self; 2] = [Self::Activity, Self::Pawns];

    /// The set that a new net for these rules gets.
    pub fn newest<B: Bitboard>(rules: &Rules<B>) -> Self {
        if rules.game_type().kind == GameKind::Open { Self::Pawns } else { Self::Activity }
    }

    /// The name by which stored nets ask for it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Activity => "activity-1",
            Self::Pawns => "pawns-1",
        }
    }
}

/// The sparse net's feature encoder for one set of rules.
pub struct Encoder<'r, B: Bitboard> {
    pub(super) rules: &'r Rules<B>,
    pub(super) perspectives: Perspectives<B>,
    pub(super) order: PieceOrder<B>,
    pub(super) pieces: PieceIndex<B>,
    pub(super) state: StateIndex,
    pub(super) moves: MoveIndex<B>,
    pub(super) fog: FogIndex,
    pub(super) officers: OfficersIndex,
    pub(super) walls: Option<WallIndex>,
    pub(super) pawns: Option<PawnIndex<B>>,
    features: FeatureSet,
    ranks: Option<RanksEncoder<'r, B>>,
    layout: Layout,
}

impl<'r, B: Bitboard> Encoder<'r, B> {
    /// The encoder of a new net.
    pub fn new(rules: &'r Rules<B>) -> Self {
        Self::of(rules, FeatureSet::newest(rules))
    }

    #[inline(never)]
    pub fn of(rules: &'r Rules<B>, features: FeatureSet) -> Self {
        let (perspectives, order, mut layout) =
            (Perspectives::new(rules), PieceOrder::new(rules), Layout::default());
        let axes = Axes::new(rules, &perspectives, |side| &order.armies[side]);
        let mut encoder = Self {
            rules,
            ranks: None,
            pieces: PieceIndex::new(rules, &axes, &mut layout.inputs),
            state: StateIndex::new(rules, &axes, &mut layout.inputs),
            fog: FogIndex::new(rules, &axes, &mut layout.inputs),
            moves: MoveIndex::new(rules, &axes, &mut layout.moves),
            officers: OfficersIndex::new(rules, &axes, &mut layout),
            walls: WallIndex::new(rules, &axes, &mut layout),
            pawns: match features {
                FeatureSet::Activity => None,
                FeatureSet::Pawns => {
                    PawnIndex::new(rules, &perspectives, &axes, &mut layout.inputs)
                }
            },
            features,
            order,
            perspectives,
            layout,
        };
        if rules.definition().hidden_ranks {
            // None of the rows above is ever active in such a game, and each would slow its training.
            encoder.layout = Layout::default();
            encoder.ranks =
                Some(RanksEncoder::new(rules, Perspectives::new(rules), &mut encoder.layout));
        }
        encoder
    }

    /// The features of a game with hidden ranks. Panics in any other kind.
    pub fn ranks(&self) -> &RanksEncoder<'r, B> {
        self.ranks.as_ref().expect("only a game with hidden ranks asks for them")
    }

    pub fn rules(&self) -> &'r Rules<B> {
        self.rules
    }

    pub fn features(&self) -> FeatureSet {
        self.features
    }

    pub fn layout(&self) -> &Layout {
        &self.layout
    }

    /// Fills `threats` as [`Encoder::inputs`] would, for a position whose inputs are not needed.
    #[inline(always)]
    pub(crate) fn find_threats(&self, position: &Position<B>, threats: &mut Threats<B>) {
        threats.fill(self.rules, &self.order, position);
    }

    /// Replaces `inputs` with the position's active inputs, and fills `threats` for
    /// [`Encoder::move_rows`].
    #[inline(always)]
    pub fn inputs(&self, position: &Position<B>, threats: &mut Threats<B>, inputs: &mut Vec<u32>) {
        let view = self.perspectives.of(position, position.side_to_move());
        threats.fill(self.rules, &self.order, position);
        self.piece_inputs(position, view, threats, inputs);
        self.state_inputs(position, view, inputs);
        self.pawn_inputs(position, view, threats, inputs);
        if position.open_walls().any() {
            inputs.extend(self.walls.as_ref().map(|walls| walls.awaited + view.army));
        }
    }
}

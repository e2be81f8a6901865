//! A position as the net sees it: a short list of active inputs, from the mover's side.
//!
//! Stored nets name this feature set. A change to any row number needs a new name.

use agoge_engine::{Bitboard, BySide, Color, Orientation, Piece, Position, Rules, Square};

use super::Layout;
use super::fog_features::FogIndex;
use super::layout::THREAT_STATES;
use super::move_features::MoveIndex;

pub const FEATURE_SET: &str = "threats-1";

/// The nth piece of a kind in hand has its own input; later ones repeat the last.
const HAND_INPUTS: u32 = 6;
/// More of one kind than this are not told apart.
const HAND_MOST: u8 = 18;

/// Offsets of the inputs that describe no piece.
mod state {
    pub const CLOCK: u32 = 0;
    pub const CLOCK_STEPS: u32 = 8;
    /// Own and enemy rights, on each wing.
    pub const CASTLING: u32 = CLOCK + CLOCK_STEPS;
    pub const EN_PASSANT: u32 = CASTLING + 4;
    pub const CHECKS: u32 = EN_PASSANT + 1;
    pub const CHECK_STEPS: u32 = 10;
    pub const COUNTING: u32 = CHECKS + 2 * CHECK_STEPS;
    pub const COUNTING_STEPS: u32 = 8;
    pub const INPUTS: u32 = COUNTING + COUNTING_STEPS;
}

/// How the side to move sees the board.
pub(super) struct View {
    pub squares: [u8; 128],
    /// Each piece's number among all the pieces of all views.
    slots: [u32; Piece::LIMIT],
    state_inputs: u32,
}

impl View {
    #[inline(always)]
    pub fn square(&self, square: Square) -> u32 {
        self.squares[square.index() % 128].into()
    }
}

pub struct Encoder<'r, B: Bitboard> {
    pub(super) rules: &'r Rules<B>,
    pub(super) views: BySide<View>,
    pub(super) moves: MoveIndex,
    pub(super) fog: FogIndex,
    layout: Layout,
    hand_inputs: Option<u32>,
}

impl<'r, B: Bitboard> Encoder<'r, B> {
    /// Where the rules are the same for both sides, both share one view and learn from each
    /// other's games. Unequal armies get a view each.
    pub fn new(rules: &'r Rules<B>) -> Self {
        let (board, symmetry) = (rules.board(), rules.symmetry());
        let view_count = if symmetry.is_some() { 1 } else { 2 };
        let view_of = |side: Color| side.index() % view_count;
        let pieces_in_view = rules.army(Color::White).len() + rules.army(Color::Black).len();
        let slots = view_count * pieces_in_view;
        let board_inputs = slots * board.area() * THREAT_STATES;
        let has_hands = rules.definition().piece_drops;
        let hand_slots = if has_hands { slots } else { 0 };
        let first_state = board_inputs as u32 + hand_slots as u32 * HAND_INPUTS;

        let views = BySide::new(|us| {
            let mut view = View {
                squares: [0; 128],
                slots: [0; Piece::LIMIT],
                state_inputs: first_state + view_of(us) as u32 * state::INPUTS,
            };
            let turn = symmetry.unwrap_or(Orientation::Flipped);
            for square in board.squares() {
                view.squares[square.index()] =
                    us.pick(square, turn.apply(board, square)).index() as u8;
            }
            let army = |side| rules.army(side).iter().map(move |kind| Piece::new(side, kind));
            for (slot, piece) in army(us).chain(army(!us)).enumerate() {
                view.slots[piece.index()] = (view_of(us) * pieces_in_view + slot) as u32;
            }
            view
        });

        let per_slot = board.area() * THREAT_STATES;
        let board_groups = slots * THREAT_STATES;
        let states = view_count * state::INPUTS as usize;
        let groups = (0..board_inputs)
            .map(|input| input / per_slot * THREAT_STATES + input % THREAT_STATES)
            .chain(
                (0..hand_slots * HAND_INPUTS as usize)
                    .map(|n| board_groups + n / HAND_INPUTS as usize),
            )
            .chain((0..states).map(|n| board_groups + hand_slots + n));
        let moves = MoveIndex::new(rules, view_count);
        let mut layout = Layout {
            board_inputs,
            groups: groups.map(|group| group as u32).collect(),
            group_count: board_groups + hand_slots + states,
            move_rows: moves.rows(),
        };
        let fog = FogIndex::new(rules, view_count, &mut layout);
        Self {
            rules,
            views,
            moves,
            fog,
            layout,
            hand_inputs: has_hands.then_some(board_inputs as u32),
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
        let hand = |side| position.hand(side).map(move |(kind, _)| Piece::new(side, kind));
        let mut pieces =
            position.pieces().map(|(_, piece)| piece).chain(Color::BOTH.into_iter().flat_map(hand));
        pieces.find(|piece| !self.rules.army(piece.color()).has(piece.kind()))
    }

    /// Replaces `inputs` with the position's, and returns the squares that each side attacks.
    #[inline]
    pub fn inputs(&self, position: &Position<B>, inputs: &mut Vec<u32>) -> BySide<B> {
        let view = &self.views[position.side_to_move()];
        let attacks = BySide([
            position.attacks(self.rules, Color::White),
            position.attacks(self.rules, Color::Black),
        ]);
        let (white, black) = (position.own(Color::White), position.own(Color::Black));
        let attacked = white & attacks[Color::Black] | black & attacks[Color::White];
        let defended = white & attacks[Color::White] | black & attacks[Color::Black];
        let area = self.rules.board().area() as u32;
        let mut squares = position.occupied().squares();
        inputs.clear();
        // A counted range lets `extend` reserve once.
        inputs.extend((0..position.occupied().count()).map(|_| {
            let square = squares.next().unwrap_or_default();
            let placement = view.slots[position.piece(square).index()] * area + view.square(square);
            let threat = 2 * u32::from(attacked.has(square)) + u32::from(defended.has(square));
            placement * THREAT_STATES as u32 + threat
        }));
        if let Some(first) = self.hand_inputs {
            for side in Color::BOTH {
                for (kind, count) in position.hand(side) {
                    let first = first + view.slots[Piece::new(side, kind).index()] * HAND_INPUTS;
                    let nth = |n: u8| first + u32::from(n).min(HAND_INPUTS - 1);
                    inputs.extend((0..count.min(HAND_MOST)).map(nth));
                }
            }
        }
        self.state_inputs(position, |input| inputs.push(view.state_inputs + input));
        attacks
    }

    /// One clock input is always on, and so serves as the bias.
    #[inline(always)]
    fn state_inputs(&self, position: &Position<B>, mut add: impl FnMut(u32)) {
        let (def, us) = (self.rules.definition(), position.side_to_move());
        let elapsed = u32::from(position.clock()) * state::CLOCK_STEPS;
        let step = elapsed.checked_div(2 * u32::from(def.n_move_rule)).unwrap_or(0);
        add(state::CLOCK + step.min(state::CLOCK_STEPS - 1));
        if position.castling_squares().any() {
            for (nth, side) in [(0, us), (1, !us)] {
                let wings = (0..).zip(position.castling_wings(side));
                wings
                    .filter(|&(_, held)| held)
                    .for_each(|(wing, _)| add(state::CASTLING + 2 * nth + wing));
            }
        }
        if position.en_passant_squares().any() {
            add(state::EN_PASSANT);
        }
        if def.check_counting {
            for (nth, side) in [(0, us), (1, !us)] {
                let left = u32::from(position.checks_left(side)).min(state::CHECK_STEPS - 1);
                add(state::CHECKS + nth * state::CHECK_STEPS + left);
            }
        }
        if let Some(left) = position.count_left() {
            add(state::COUNTING + (left + 1).ilog2().min(state::COUNTING_STEPS - 1));
        }
    }
}

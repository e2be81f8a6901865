//! Labels for the axes of the tables, made from what an index means and not from its number, so
//! that a row keeps its name when the rules change.

use agoge_engine::{Bitboard, Color, Kind, Piece, Rules};

use crate::perspective::Perspectives;

/// The label of each index along one axis.
pub(super) type Axis = Vec<String>;

/// An axis whose indices are levels or counts, and mean the same under all rules.
pub(super) fn numbered(name: &str, size: usize) -> Axis {
    (0..size).map(|index| format!("{name}={index}")).collect()
}

pub(super) fn listed(labels: &[&str]) -> Axis {
    labels.iter().map(|&label| label.to_owned()).collect()
}

/// Labels a kind of piece by its moves. Its letter is added only if another kind moves alike, or if
/// it is not in play.
pub(super) fn kind<B: Bitboard>(rules: &Rules<B>, kind: Kind) -> String {
    let by_moves = |kind: Kind| {
        let info = rules.kind(kind);
        let royal = if rules.is_royal(kind) { "royal " } else { "" };
        let turned = if info.turned_from.is_some() { "+" } else { "" };
        let promoted = if info.was_a_pawn() { "~" } else { "" };
        format!("{royal}{turned}{}{promoted}", rules.definition().pieces[&info.slot].betza)
    };
    let label = by_moves(kind);
    let has_twin =
        rules.kinds_in_play().iter().any(|other| other != kind && by_moves(other) == label);
    let is_in_play = rules.kinds_in_play().has(kind);
    if has_twin || !is_in_play { format!("{label} ({})", rules.kind(kind).symbol) } else { label }
}

/// The axes that depend on the rules.
pub(super) struct Axes {
    /// Squares as the mover faces the board, so that a1 is on its own first rank.
    pub squares: Axis,
    /// Whose turn it is, where the armies differ and so have rows of their own.
    pub armies: Axis,
    /// Each army's own pieces and then the enemy's, as [`Perspective::slot`] numbers them.
    ///
    /// [`Perspective::slot`]: crate::perspective::Perspective::slot
    pub slots: Axis,
    /// Each army's own pieces, from the least to the royal one.
    pub movers: Axis,
}

impl Axes {
    /// `ranked` gives a side's pieces from the least to the royal one.
    pub fn new<'a, B: Bitboard>(
        rules: &Rules<B>,
        perspectives: &Perspectives<B>,
        ranked: impl Fn(Color) -> &'a [Piece],
    ) -> Self {
        let (board, sides) = (rules.board(), &Color::BOTH[..perspectives.armies]);
        let army =
            |side: Color| if sides.len() == 1 { "either" } else { side.pick("white", "black") };
        let label = |us: Color, piece: Piece| {
            let owner = if piece.color() == us { "own" } else { "enemy" };
            format!("{}/{owner} {}", army(us), kind(rules, piece.kind()))
        };
        let slots = sides.iter().flat_map(|&us| {
            rules.pieces_of(us).chain(rules.pieces_of(!us)).map(move |piece| label(us, piece))
        });
        let movers =
            sides.iter().flat_map(|&us| ranked(us).iter().map(move |&piece| label(us, piece)));
        Self {
            squares: board.squares().map(|square| board.name(square)).collect(),
            armies: sides.iter().map(|&side| army(side).to_owned()).collect(),
            slots: slots.collect(),
            movers: movers.collect(),
        }
    }
}

//! Twin rows, which say the same of a piece when its owner is to move and when its enemy is.

use std::collections::HashMap;

use agoge_engine::{Bitboard, Color};

use super::Encoder;
use super::labels::Axes;

impl<B: Bitboard> Encoder<'_, B> {
    /// For each input about an enemy piece, its twin: the input that the piece's owner would have for it.
    /// Where the armies differ, that is one of the other army's rows.
    #[inline(never)]
    pub fn twins(&self) -> Vec<Option<usize>> {
        let (rules, perspectives) = (self.rules, &self.perspectives);
        let axes = Axes::new(rules, perspectives, |side| &self.order.armies[side]);
        let (mut pieces, mut squares) = (HashMap::new(), HashMap::new());
        for &us in &Color::BOTH[..perspectives.armies] {
            let views = [us, !us].map(|side| &perspectives.both(side)[0]);
            for piece in rules.pieces_of(!us) {
                let [ours, theirs] = views.map(|view| &axes.slots[view.slot(piece) as usize]);
                pieces.insert(ours, theirs);
            }
            for square in rules.board().squares() {
                let [ours, theirs] = views.map(|view| &axes.squares[view.square(square) as usize]);
                squares.insert(ours, theirs);
            }
        }
        self.layout().inputs.relabelled(&pieces, &squares)
    }
}

//! A snapshot as the referee says it.

use super::{FogView, Snapshot};
use crate::{Bitboard, Piece, Rules, Square};

/// What the referee calls a piece. Stored games are retold in these words, so it guesses no name.
pub fn name<B: Bitboard>(rules: &Rules<B>, piece: Piece) -> String {
    let kind = rules.kind(piece.kind());
    match rules.given_name(piece.kind()) {
        Some(name) => name.to_owned(),
        None if kind.slot.is_custom() => format!("piece {}", kind.letter.to_ascii_uppercase()),
        None => kind.slot.name(),
    }
}

impl<B: Bitboard> Snapshot<B> {
    /// A sentence for each enemy piece in sight.
    pub fn sightings(&self, rules: &Rules<B>) -> Vec<String> {
        let (board, seen) = (rules.board, self.visible());
        let colour = self.side().pick("black", "white");
        let sentence = |enemy: Square| {
            let observer = self.observer(rules, enemy)?;
            let [own, other] = [observer, enemy].map(|square| name(rules, seen.piece(square)));
            let (from, at) = (board.name(observer), board.name(enemy));
            Some(format!("Your {own} on {from} sees a {colour} {other} on {at}"))
        };
        let sentences: Vec<String> =
            seen.own(!self.side()).squares().filter_map(sentence).collect();
        if sentences.is_empty() { vec![format!("No {colour} pieces in sight")] } else { sentences }
    }

    /// The square of the nearest own piece that sees `target`; the lowest square in a tie.
    fn observer(&self, rules: &Rules<B>, target: Square) -> Option<Square> {
        let seen = self.visible();
        let is_blind = |from| {
            rules.def.sight.is_none_or(|rule| !seen.sight_from(rules, rule, from).has(target))
        };
        seen.own(self.side())
            .squares()
            .min_by_key(|&from| (is_blind(from), rules.board.distance(from, target)))
    }
}

impl<B: Bitboard> FogView<B> {
    /// The referee's sentences about a ply: the pieces lost and the enemies in sight. Plies count
    /// from 1, and 0 is the start.
    pub fn news(&self, rules: &Rules<B>, ply: usize) -> Vec<String> {
        let (before, after) = (self.snapshot(ply.saturating_sub(1)).visible(), self.snapshot(ply));
        let was_enemys = ply > 0 && self.plies()[ply - 1].own_move.is_none();
        let gone = before.own(self.side()) & !after.visible().own(self.side());
        let losses = gone.squares().filter(|_| was_enemys).map(|square| {
            format!(
                "Your {} on {} is gone",
                name(rules, before.piece(square)),
                rules.board.name(square)
            )
        });
        losses.chain(after.sightings(rules)).collect()
    }
}

//! Material with which neither side can ever win, worked out from the rules.

use super::army::successors;
use crate::{Bitboard, BySide, Color, Kind, KindSet, Payoff, Piece, Rules};

/// The endings of two or three pieces that are drawn by insufficient material.
#[derive(Default)]
pub struct DeadMaterial {
    /// Whether king against king is a draw. If not, no material is dead.
    pub bare_kings: bool,
    /// Kinds that cannot mate a bare king with only their own king's help.
    pub harmless: BySide<KindSet>,
}

impl DeadMaterial {
    pub fn find<B: Bitboard>(rules: &Rules<B>) -> Self {
        let Some(king) = only_mate_wins(rules).then(|| plain_king(rules)).flatten() else {
            return Self::default();
        };
        let harmless = BySide::new(|side| {
            let others = rules.army(side).iter().filter(|&kind| kind != king);
            let stays = |piece| successors(rules, piece).next().is_none();
            let checks_are_harmless = !rules.def.check_counting
                && !rules.def.perpetual_check_illegal
                && !rules.def.captures_to_hand;
            others
                .filter(|&kind| checks_are_harmless && stays(Piece::new(side, kind)))
                .filter(|&kind| !might_mate(rules, king, Piece::new(side, kind)))
                .collect()
        });
        Self { bare_kings: true, harmless }
    }
}

fn only_mate_wins<B: Bitboard>(rules: &Rules<B>) -> bool {
    let def = &rules.def;
    rules.extinction_groups.is_empty()
        && rules.flag_region.0.iter().all(|region| region.is_empty())
        && !def.has_connections()
        && !def.builds_walls()
        && rules.start.walls().is_empty()
        && def.castling_wins == BySide::default()
        && !(def.bikjang_rule || def.makpong_rule || def.shatar_mate_rule || def.free_drops)
        && !(def.chasing_rule || def.move_repetition_illegal)
        && def.stalemate_value == Payoff::Draw
        && (def.n_fold_rule == 0 || def.n_fold_value == Payoff::Draw)
        && def.material_counting.is_none()
        && !def.flying_general
}

/// The one royal kind, if it is a leaper that cannot attack its like without being attacked.
fn plain_king<B: Bitboard>(rules: &Rules<B>) -> Option<Kind> {
    let king = rules.royalty.all.iter().next().filter(|_| rules.royalty.all.len() == 1)?;
    let is_mutual = |side: Color| {
        let (piece, rival) = (Piece::new(side, king), Piece::new(!side, king));
        successors(rules, piece).next().is_none()
            && rules.board.squares().all(|from| {
                let leaps = rules.reach.of(piece, from).leap_capture;
                rules.reach.unblocked(piece, from) == (leaps, leaps)
                    && leaps.squares().all(|to| rules.reach.of(rival, to).leap_capture.has(from))
            })
    };
    Color::BOTH.into_iter().all(is_mutual).then_some(king)
}

/// Whether `piece` and its king might mate a bare king. Errs towards yes: the piece is taken to
/// attack through everything.
fn might_mate<B: Bitboard>(rules: &Rules<B>, king: Kind, piece: Piece) -> bool {
    let steps = |side, square| rules.reach.of(Piece::new(side, king), square).leap_capture;
    let attacks: Vec<B> =
        rules.board.squares().map(|at| rules.reach.unblocked(piece, at).1).collect();
    rules.board.squares().any(|victim| {
        let flights = steps(!piece.color(), victim);
        let checks: Vec<B> = attacks.iter().copied().filter(|set| set.has(victim)).collect();
        (rules.squares & !flights & !B::of(victim)).squares().any(|helper| {
            let open = flights & !steps(piece.color(), helper);
            checks.iter().any(|&attacked| (open & !attacked).is_empty())
        })
    })
}

//! What the rules of hidden ranks do to the true position.

use super::Deed;
use crate::definition::{EscortRule, Parties};
use crate::{Bitboard, Color, Move, Position, Rules, Square};

impl<B: Bitboard> Position<B> {
    /// Whether some piece has yet to be placed, in a game with hidden ranks.
    pub fn is_setting_up(&self) -> bool {
        !Color::BOTH.into_iter().all(|side| self.hand_is_empty(side))
    }

    /// Whether the side to move must pass in the set-up. The side with fewer pieces waits until the other has
    /// caught up, so that the last to place one is always the second player.
    pub(crate) fn waits_to_place(&self, rules: &Rules<B>) -> bool {
        let left = |side| self.hand(side).map(|(_, count)| u32::from(count)).sum::<u32>();
        left(self.side) < left(!self.side) + u32::from(self.side != rules.start.side)
    }

    /// Those of the `steps` of the piece on `from` for which it has the escort that it needs.
    #[inline(always)]
    pub(crate) fn escorted(&self, rules: &Rules<B>, from: Square, steps: B) -> B {
        let escorts = rules.ranks.escorts[self.piece(from).kind().index()];
        if escorts.is_empty() {
            return steps;
        }
        let others = if rules.def.enemy_escorts { self.occupied() } else { self.own(self.side) }
            ^ B::of(from);
        steps.filter(|to| {
            rules.is_escorted(from, to, |at| {
                self.holding(rules.lines.neighbours(at) & others, escorts).any()
            })
        })
    }

    /// Makes a meeting's move, if it has one, and gives the squares of the pieces that the meeting removes.
    #[inline(never)]
    pub(super) fn approach(&mut self, rules: &Rules<B>, mv: Move, target: Square) -> B {
        let (asker, asked, at) =
            (self.remove_piece(rules, mv.from()), self.piece(target).kind(), mv.to());
        self.put_piece(rules, asker, at);
        let losers = rules.losers(asker.kind(), asked);
        let fallen = B::from_squares(
            losers.asker.then_some(at).into_iter().chain(losers.asked.then_some(target)),
        );
        match rules.deed(asker.kind(), asked) {
            Deed::Explode => fallen | self.blast(rules, at) & !B::of(at),
            Deed::SetOff => fallen | self.blast(rules, target),
            Deed::Ask | Deed::Fire => fallen,
        }
    }

    /// The pieces that a blast removes, with those of any blasts that it sets off.
    #[inline(never)]
    fn blast(&self, rules: &Rules<B>, centre: Square) -> B {
        let exposed = self.occupied() ^ self.holding(self.occupied(), rules.ranks.blast_immune);
        let (mut hit, mut gone_off, mut lit) = (B::EMPTY, B::EMPTY, B::of(centre));
        while let Some(centre) = lit.squares().next() {
            hit |= rules.in_blast(self.piece(centre).color(), centre, exposed);
            gone_off |= B::of(centre);
            lit = if rules.def.chain_blasts {
                self.holding(hit, rules.ranks.exploding) & !gone_off
            } else {
                B::EMPTY
            };
        }
        hit
    }

    #[cold]
    #[inline(never)]
    pub(crate) fn meet(&mut self, rules: &Rules<B>, mv: Move) {
        let target = mv.met().expect("it is a meeting");
        let (asker, asked) = (self.piece(mv.from()).kind(), self.piece(target).kind());
        for square in self.approach(rules, mv, target).squares() {
            self.remove_piece(rules, square);
            self.clock = 0;
        }
        if rules.advances(rules.deed(asker, asked), rules.losers(asker, asked)) {
            let winner = self.remove_piece(rules, mv.to());
            self.put_piece(rules, winner, target);
        }
    }
}

impl<B: Bitboard> Rules<B> {
    /// Whether a step has an escort when the rules want one. `has_escort` is asked of a square.
    pub(super) fn is_escorted(
        &self,
        from: Square,
        to: Square,
        has_escort: impl Fn(Square) -> bool,
    ) -> bool {
        let rule = self.def.escort_touches;
        (rule == EscortRule::After || has_escort(from))
            && (rule == EscortRule::Before || has_escort(to))
    }

    /// Whether the asker takes the square of the piece that it has met.
    pub(super) fn advances(&self, deed: Deed, losers: Parties) -> bool {
        self.def.winner_advances && deed == Deed::Ask && losers == Parties::ASKED
    }
}

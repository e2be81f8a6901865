//! Pins and checks as masks, for a side with up to two kings.

use crate::rules::Role;
use crate::{Bitboard, Position, Rules, Square};

/// What keeps one king unattacked.
#[derive(Clone, Copy, Default)]
pub struct KingGuard<B> {
    square: Square,
    /// Where another piece must land: everywhere, unless the king is attacked.
    evasions: B,
    pinned: B,
    /// The lines of all pins, each up to and including its pinner.
    pin_lines: B,
}

impl<B: Bitboard> KingGuard<B> {
    #[inline(always)]
    pub fn new(position: &Position<B>, rules: &Rules<B>, square: Square) -> Self {
        let us = position.side;
        let mut guard = Self { square, evasions: B::ALL, pinned: B::EMPTY, pin_lines: B::EMPTY };
        for from in position.suspects(rules, square, !us).squares() {
            let reach = rules.reach.of(position.piece(from), from);
            if reach.leap_capture.has(square) {
                guard.evasions &= B::of(from);
            } else if reach.slide_capture.has(square) {
                let between = rules.lines.between(square, from);
                let blockers = between & position.occupied();
                if blockers.is_empty() {
                    guard.evasions &= between | B::of(from);
                } else if blockers.is_single() && (blockers & position.own(us)).any() {
                    guard.pinned |= blockers;
                    guard.pin_lines |= between | B::of(from);
                }
            }
        }
        guard
    }

    /// The pieces whose moves can expose this king.
    #[inline(always)]
    pub fn bound(&self) -> B {
        if self.evasions == B::ALL { self.pinned | B::of(self.square) } else { B::ALL }
    }

    #[inline(always)]
    pub fn safe(&self, position: &Position<B>, rules: &Rules<B>, from: Square, targets: B) -> B {
        if from == self.square {
            let occupied = position.occupied() ^ B::of(from);
            targets.filter(|to| !position.attacked_through(rules, to, !position.side, occupied))
        } else if self.pinned.has(from) {
            targets & self.evasions & self.pin_lines & rules.lines.through(self.square, from)
        } else {
            targets & self.evasions
        }
    }
}

/// A move is legal if it leaves at least one of the guarded kings unattacked.
#[derive(Clone, Copy, Default)]
pub struct Guard<B> {
    kings: [KingGuard<B>; 2],
    count: usize,
    /// The pieces whose moves need a look; all others are free.
    bound: B,
}

impl<B: Bitboard> Guard<B> {
    /// Gives `None` where masks cannot tell the legal moves.
    #[inline(always)]
    pub fn new(position: &Position<B>, rules: &Rules<B>) -> Option<Self> {
        let royals = position.royals(position.side);
        if !rules.royalty.is_plain {
            return None;
        }
        let mut guard = Self::default();
        if royals.is_empty() || rules.has_fog() || !royals.is_single() && !rules.royalty.duple {
            return Some(guard);
        }
        if royals.count() > 2 || position.with_role(!position.side, Role::Irregular).any() {
            return None;
        }
        guard.bound = B::ALL;
        for (king, square) in guard.kings.iter_mut().zip(royals.squares()) {
            *king = KingGuard::new(position, rules, square);
            guard.bound &= king.bound();
            guard.count += 1;
        }
        Some(guard)
    }

    /// The legal ones among the targets of the piece on `from`.
    #[inline(always)]
    pub fn safe(&self, position: &Position<B>, rules: &Rules<B>, from: Square, targets: B) -> B {
        if !self.bound.has(from) {
            return targets;
        }
        let mut safe = B::EMPTY;
        for king in &self.kings[..self.count] {
            safe |= king.safe(position, rules, from, targets & !safe);
        }
        safe
    }

    pub fn safe_drops(&self) -> B {
        let evasions = self.kings[..self.count].iter().map(|king| king.evasions);
        evasions.reduce(|a, b| a | b).unwrap_or(B::ALL)
    }
}

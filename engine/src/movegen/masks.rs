//! Pins and checks as masks, for a side with up to two kings.

use crate::rules::PieceClass;
use crate::{Bitboard, Position, Rules, Square};

/// The checks and pins against one king, which tell the moves that leave it unattacked.
#[derive(Clone, Copy, Default)]
pub struct KingMasks<B> {
    square: Square,
    /// The squares on which another piece must land, to capture or block every checker. All squares
    /// if there is no check.
    evasions: B,
    pinned: B,
    /// The lines of all pins, each up to and including its pinner.
    pin_lines: B,
}

impl<B: Bitboard> KingMasks<B> {
    #[inline(always)]
    pub fn new(position: &Position<B>, rules: &Rules<B>, square: Square) -> Self {
        let us = position.side;
        let mut masks = Self { square, evasions: B::ALL, pinned: B::EMPTY, pin_lines: B::EMPTY };
        for from in position.candidate_attackers(rules, square, !us).squares() {
            let reach = rules.reach.of(position.piece(from), from);
            if reach.leap_capture.has(square) {
                masks.evasions &= B::of(from);
            } else if reach.slide_capture.has(square) {
                let between = rules.lines.between(square, from);
                let blockers = between & position.blockers();
                if blockers.is_empty() {
                    masks.evasions &= between | B::of(from);
                } else if blockers.is_single() && (blockers & position.own(us)).any() {
                    masks.pinned |= blockers;
                    masks.pin_lines |= between | B::of(from);
                }
            }
        }
        masks
    }

    /// The pieces whose moves can leave this king attacked: itself and those pinned, or all in a
    /// check.
    #[inline(always)]
    pub fn restricted(&self) -> B {
        if self.evasions == B::ALL { self.pinned | B::of(self.square) } else { B::ALL }
    }

    /// The `targets` to which the piece on `from` can move and leave this king unattacked.
    #[inline(always)]
    pub fn safe(&self, position: &Position<B>, rules: &Rules<B>, from: Square, targets: B) -> B {
        if from == self.square {
            let occupied = position.blockers() ^ B::of(from);
            targets.filter(|to| !position.attacked_through(rules, to, !position.side, occupied))
        } else if self.pinned.has(from) {
            targets & self.evasions & self.pin_lines & rules.lines.through(self.square, from)
        } else {
            targets & self.evasions
        }
    }
}

/// The masks of all of a side's royal pieces. A move is legal if it leaves at least one of them
/// unattacked, or if there are none.
#[derive(Clone, Copy, Default)]
pub struct LegalityMasks<B> {
    kings: [KingMasks<B>; 2],
    count: usize,
    /// The pieces whose moves must be masked. Every move of the others is legal.
    restricted: B,
}

impl<B: Bitboard> LegalityMasks<B> {
    /// The masks of the side to move, or `None` where masks cannot tell the legal moves.
    #[inline(always)]
    pub fn new(position: &Position<B>, rules: &Rules<B>) -> Option<Self> {
        let royals = position.royals(position.side);
        if !rules.royalty.is_plain {
            return None;
        }
        let mut masks = Self::default();
        if royals.is_empty() || rules.has_fog() || !royals.is_single() && !rules.royalty.duple {
            return Some(masks);
        }
        if royals.count() > 2 || position.of_class(!position.side, PieceClass::Irregular).any() {
            return None;
        }
        masks.restricted = B::ALL;
        for (king, square) in masks.kings.iter_mut().zip(royals.squares()) {
            *king = KingMasks::new(position, rules, square);
            masks.restricted &= king.restricted();
            masks.count += 1;
        }
        Some(masks)
    }

    /// The `targets` to which the piece on `from` can legally move.
    #[inline(always)]
    pub fn safe(&self, position: &Position<B>, rules: &Rules<B>, from: Square, targets: B) -> B {
        if !self.restricted.has(from) {
            return targets;
        }
        let mut safe = B::EMPTY;
        for king in &self.kings[..self.count] {
            safe |= king.safe(position, rules, from, targets & !safe);
        }
        safe
    }

    /// The squares on which a drop leaves some king unattacked.
    pub fn safe_drops(&self) -> B {
        let evasions = self.kings[..self.count].iter().map(|king| king.evasions);
        evasions.reduce(|a, b| a | b).unwrap_or(B::ALL)
    }
}

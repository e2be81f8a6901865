//! All that one side knows. The enemy's kinds cannot be reached from it.

use super::dossier::eliminate;
use super::{ByKind, Dossier, Event, MAX_KINDS};
use crate::{Bitboard, Color, Kind, KindSet, Move, Piece, Position, Rules, Square};

/// The rounds of scaling after which the chances fit the counts to about a hundredth.
const FITTING_ROUNDS: usize = 8;

/// What the asked side is given.
#[derive(Debug, PartialEq)]
pub struct RanksView<'a, B: Bitboard> {
    pub moves: Vec<Move>,
    pub phase: Phase<'a, B>,
}

/// What a side knows, before the battle or in it.
#[derive(Debug, PartialEq)]
pub enum Phase<'a, B: Bitboard> {
    SetUp(Draft),
    Battle(Knowledge<'a, B>),
}

/// A side's own set-up so far. It is shown nothing of the enemy's.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Draft {
    pub side: Color,
    pub placed: Vec<(Square, Kind)>,
    pub hand: Vec<(Kind, u8)>,
}

impl Draft {
    pub fn new<B: Bitboard>(position: &Position<B>, side: Color) -> Self {
        let placed =
            position.own(side).squares().map(|square| (square, position.piece(square).kind()));
        Self { side, placed: placed.collect(), hand: position.hand(side).collect() }
    }

    /// The kind that a program places next: the vital ones first, and then the rarest.
    pub fn next_kind<B: Bitboard>(&self, rules: &Rules<B>) -> Option<Kind> {
        let urgency = |&kind: &Kind| {
            (!rules.ranks.vital.has(kind), rules.start.in_hand(self.side, kind), kind)
        };
        self.hand.iter().map(|&(kind, _)| kind).min_by_key(urgency)
    }
}

/// What one side knows beyond the [`Dossier`]. Its lists go by the pieces' numbers.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Insight {
    side: Color,
    own: Vec<Kind>,
    /// The kinds that each enemy piece could be.
    suspects: Vec<KindSet>,
    chances: Vec<ByKind>,
}

impl Insight {
    pub fn new<B: Bitboard>(position: &Position<B>, dossier: &Dossier<B>, side: Color) -> Self {
        let own =
            position.own(side).squares().map(|square| position.piece(square).kind()).collect();
        let suspects: Vec<_> = dossier.entries[!side].iter().map(|entry| entry.kinds).collect();
        let mut insight =
            Self { side, own, chances: vec![[1.0; MAX_KINDS]; suspects.len()], suspects };
        insight.weigh(dossier);
        insight
    }

    /// Takes in a turn that the dossier has followed. `met` is what that gave.
    pub fn follow<B: Bitboard>(
        &mut self,
        rules: &Rules<B>,
        dossier: &Dossier<B>,
        event: &Event,
        met: Option<[usize; 2]>,
    ) {
        let mut has_changed = false;
        let mut narrow = |suspects: &mut KindSet, to: KindSet| {
            has_changed |= std::mem::replace(suspects, *suspects & to) != *suspects;
        };
        if let Some((meeting, [asker, asked])) = event.meeting.as_ref().zip(met) {
            let (ours, theirs, nth) =
                if event.side == self.side { (asker, asked, 1) } else { (asked, asker, 0) };
            let mut kinds = [KindSet::of(self.own[ours]); 2];
            kinds[nth] = self.suspects[theirs];
            narrow(&mut self.suspects[theirs], meeting.narrow(rules, event.to, kinds)[nth]);
        }
        for (suspects, entry) in self.suspects.iter_mut().zip(&dossier.entries[!self.side]) {
            narrow(suspects, entry.kinds);
        }
        if has_changed {
            self.weigh(dossier);
        }
    }

    /// The last chances are a close first guess at the new ones.
    fn weigh<B: Bitboard>(&mut self, dossier: &Dossier<B>) {
        let counts = &dossier.counts[!self.side];
        eliminate(&mut self.suspects, counts);
        for (chances, kinds) in self.chances.iter_mut().zip(&self.suspects) {
            *chances = std::array::from_fn(|kind| {
                if kinds.has(Kind::new(kind)) { chances[kind].max(1e-6) } else { 0.0 }
            });
        }
        fit_to_counts(&mut self.chances, counts);
    }
}

/// Scales each piece's weights, by Sinkhorn's method, until they are chances that add up to each kind's count.
pub fn fit_to_counts(weights: &mut [ByKind], counts: &ByKind) {
    let mut scales = [1.0; MAX_KINDS];
    for _ in 0..=FITTING_ROUNDS {
        let mut totals = [1e-20; MAX_KINDS];
        for piece in weights.iter_mut() {
            let scaled: ByKind = std::array::from_fn(|kind| piece[kind] * scales[kind]);
            let halves: [f32; 4] = std::array::from_fn(|n| {
                (scaled[n] + scaled[n + 4]) + (scaled[n + 8] + scaled[n + 12])
            });
            let share = 1.0 / halves.iter().sum::<f32>().max(1e-30);
            *piece = scaled.map(|weight| weight * share);
            totals = std::array::from_fn(|kind| totals[kind] + piece[kind]);
        }
        scales = std::array::from_fn(|kind| (counts[kind] / totals[kind]).min(1e6));
    }
}

/// What a side knows after the set-up.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Knowledge<'a, B: Bitboard> {
    pub side: Color,
    pub dossier: &'a Dossier<B>,
    /// The kinds of its own pieces, by their numbers.
    pub own: &'a [Kind],
    /// The kinds that each enemy piece could be, by its number.
    pub suspects: &'a [KindSet],
    /// Each enemy piece's chance of being each kind, by the counts left.
    pub chances: &'a [ByKind],
}

impl<'a, B: Bitboard> Knowledge<'a, B> {
    pub(crate) fn new(
        dossier: &'a Dossier<B>,
        Insight { side, own, suspects, chances }: &'a Insight,
    ) -> Self {
        Self { side: *side, dossier, own, suspects, chances }
    }

    /// The kind of its own piece on a square.
    pub fn kind_on(&self, square: Square) -> Kind {
        self.own[self.dossier.number(square)]
    }

    /// The position, with this side to move, if the enemy's pieces were of these kinds.
    pub fn supposing(&self, rules: &Rules<B>, enemies: &[Kind]) -> Position<B> {
        let mut position = Position::empty();
        for (side, kinds) in [(self.side, self.own), (!self.side, enemies)] {
            for (number, square) in self.dossier.standing(side) {
                position.put_piece(rules, Piece::new(side, kinds[number]), square);
            }
        }
        self.dossier.walls.squares().for_each(|square| position.toggle_wall(square));
        (position.side, position.clock) = (self.side, self.dossier.clock);
        position
    }
}

//! What both sides know of every piece: where it is, what it has done, and what it could still be.

use super::{ByKind, Event, MAX_KINDS, steps_between};
use crate::{Bitboard, BySide, Color, Kind, KindSet, Piece, Position, Rules, Square};

/// A piece within this many steps of an enemy is close to it.
const CLOSE: u8 = 2;

/// One piece's entry in the [`Dossier`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Entry {
    /// Where it stands, or `None` once it has been removed.
    pub square: Option<Square>,
    /// Where it was set up.
    pub home: Square,
    /// The kinds that it could be, for all that has been announced.
    pub kinds: KindSet,
    pub moves: u16,
    /// How many of its moves brought it close to an enemy, and how many took it away from one.
    pub advances: u16,
    pub retreats: u16,
}

/// The common knowledge of a game after its set-up. Each side's pieces are numbered by the squares on which
/// they began, so a number says nothing of a kind.
#[derive(Clone, Debug, PartialEq)]
pub struct Dossier<B: Bitboard> {
    pub entries: BySide<Vec<Entry>>,
    /// How many of each kind each side began with.
    pub counts: BySide<ByKind>,
    pub occupied: BySide<B>,
    pub walls: B,
    /// The squares of each side's last move.
    pub last_moves: BySide<Option<[Square; 2]>>,
    /// The plies since a piece was last removed.
    pub clock: u16,
    /// The number of the piece on each occupied square.
    numbers: B::PerSquare<u8>,
}

impl<B: Bitboard> Dossier<B> {
    /// Takes from the true position only what both sides are shown: the squares, and the counts.
    pub fn new(position: &Position<B>) -> Self {
        let (mut numbers, mut counts) = (B::per_square(0), BySide([[0.0; MAX_KINDS]; 2]));
        position.pieces().for_each(|(_, piece)| counts[piece.color()][piece.kind().index()] += 1.0);
        let entries = BySide::new(|side| {
            let kinds =
                (0..MAX_KINDS).filter(|&kind| counts[side][kind] > 0.0).map(Kind::new).collect();
            let entry = |(number, home): (usize, Square)| {
                numbers.as_mut()[home.index()] = number as u8;
                Entry { square: Some(home), home, kinds, moves: 0, advances: 0, retreats: 0 }
            };
            position.own(side).squares().enumerate().map(entry).collect()
        });
        let (occupied, walls, clock) =
            (BySide::new(|side| position.own(side)), position.walls(), position.clock());
        Self { entries, counts, occupied, walls, last_moves: BySide::default(), clock, numbers }
    }

    /// The number, within its side, of the piece on an occupied square.
    pub fn number(&self, square: Square) -> usize {
        self.numbers.as_ref()[square.index()].into()
    }

    pub fn entry(&self, side: Color, square: Square) -> &Entry {
        &self.entries[side][self.number(square)]
    }

    /// A side's pieces that are still on the board, each with its number and its square.
    pub fn standing(&self, side: Color) -> impl Iterator<Item = (usize, Square)> {
        self.entries[side]
            .iter()
            .enumerate()
            .filter_map(|(number, entry)| Some((number, entry.square?)))
    }

    /// Takes in a turn. Gives the numbers of the asker and the asked, if it had a meeting.
    #[inline(never)]
    pub fn follow(&mut self, rules: &Rules<B>, event: &Event) -> Option<[usize; 2]> {
        let (us, mover) = (event.side, self.number(event.from));
        let before = self.entries[us][mover].kinds;
        self.clock = self.clock.saturating_add(1);
        if event.from != event.to {
            self.note_step(rules, event);
        }
        let Some(meeting) = &event.meeting else {
            if self.entries[us][mover].kinds != before {
                self.eliminate(us);
            }
            return None;
        };
        let (met, blockers) = (self.number(meeting.target), self.blockers());
        let reaches = |kind| {
            rules
                .start
                .attacks_through(rules, Piece::new(us, kind), event.to, blockers)
                .has(meeting.target)
        };
        let kinds = [self.entries[us][mover].kinds.filter(reaches), self.entries[!us][met].kinds];
        [self.entries[us][mover].kinds, self.entries[!us][met].kinds] =
            meeting.narrow(rules, event.to, kinds);
        for &(square, side, kind) in &meeting.removed {
            let number = self.number(square);
            let entry = &mut self.entries[side][number];
            (entry.square, entry.kinds) = (None, kind.map_or(entry.kinds, KindSet::of));
            self.occupied[side] ^= B::of(square);
            self.clock = 0;
        }
        if rules.advances(meeting.deed, meeting.losers(event.to)) {
            self.shift(us, event.to, meeting.target);
        }
        Color::BOTH.into_iter().for_each(|side| self.eliminate(side));
        Some([mover, met])
    }

    fn blockers(&self) -> B {
        self.occupied[Color::White] | self.occupied[Color::Black] | self.walls
    }

    fn note_step(&mut self, rules: &Rules<B>, &Event { side, from, to, .. }: &Event) {
        let blockers = self.blockers();
        let could_step = |kind: Kind| {
            let escorts = rules.ranks.escorts[kind.index()];
            let has_escort = |at| {
                let around = rules.lines.neighbours(at) & !B::of(from);
                let mut sides = Color::BOTH
                    .into_iter()
                    .filter(|&other| other == side || rules.def.enemy_escorts);
                sides.any(|side| {
                    (around & self.occupied[side])
                        .squares()
                        .any(|at| !(self.entry(side, at).kinds & escorts).is_empty())
                })
            };
            rules.start.quiet_moves_through(rules, Piece::new(side, kind), from, blockers).has(to)
                && (escorts.is_empty() || rules.is_escorted(from, to, has_escort))
        };
        let (number, kinds) = (self.number(from), self.entry(side, from).kinds.filter(could_step));
        let [was, is] = [from, to].map(|square| {
            self.standing(!side)
                .map(|(_, at)| steps_between(rules, square, at))
                .min()
                .unwrap_or(u8::MAX)
        });
        let entry = &mut self.entries[side][number];
        entry.kinds = kinds;
        entry.advances = entry.advances.saturating_add((is < was && is <= CLOSE).into());
        entry.retreats = entry.retreats.saturating_add((was < is && was <= CLOSE).into());
        self.shift(side, from, to);
    }

    fn shift(&mut self, side: Color, from: Square, to: Square) {
        let number = self.number(from);
        let entry = &mut self.entries[side][number];
        (entry.square, entry.moves) = (Some(to), entry.moves.saturating_add(1));
        self.numbers.as_mut()[to.index()] = number as u8;
        self.occupied[side] ^= B::of(from) | B::of(to);
        self.last_moves[side] = Some([from, to]);
    }

    fn eliminate(&mut self, side: Color) {
        let mut kinds: Vec<KindSet> = self.entries[side].iter().map(|entry| entry.kinds).collect();
        eliminate(&mut kinds, &self.counts[side]);
        self.entries[side].iter_mut().zip(kinds).for_each(|(entry, kinds)| entry.kinds = kinds);
    }
}

/// Draws two conclusions until nothing more follows. Once all of a kind are known, no other piece is one. And
/// if only as many pieces could be a kind as there are, they all are.
pub(super) fn eliminate(pieces: &mut [KindSet], counts: &ByKind) {
    loop {
        let (mut known, mut possible) = ([0.0; MAX_KINDS], [0.0; MAX_KINDS]);
        for kinds in pieces.iter() {
            kinds.iter().for_each(|kind| possible[kind.index()] += 1.0);
            kinds.only().into_iter().for_each(|kind| known[kind.index()] += 1.0);
        }
        let where_all = |found: ByKind| -> KindSet {
            (0..MAX_KINDS).filter(|&kind| found[kind] == counts[kind]).map(Kind::new).collect()
        };
        let (spent, certain, mut has_changed) = (where_all(known), where_all(possible), false);
        for kinds in pieces.iter_mut().filter(|kinds| kinds.len() > 1) {
            let left = match *kinds & certain {
                forced if !forced.is_empty() => forced,
                _ if (*kinds & spent).is_empty() => *kinds,
                _ => kinds.filter(|kind| !spent.has(kind)),
            };
            has_changed |= std::mem::replace(kinds, left) != left;
        }
        if !has_changed {
            return;
        }
    }
}

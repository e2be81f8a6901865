//! Who beats whom, and what follows from that, compiled once.

use crate::definition::{Parties, Slot};
use crate::{Bitboard, Board, Color, Kind, KindSet, Piece, Position, Rules, Square};

/// The most kinds in a game with hidden ranks.
pub const MAX_KINDS: usize = 16;
/// What a piece that beats every enemy is worth, beyond the 1 of a piece that beats none.
const WORTH_OF_STRENGTH: f32 = 2.0;
/// What a piece that explodes is worth, as a share of the pieces that its blast would cover in a set-up.
const WORTH_OF_A_BLAST: f32 = 0.4;
/// What the vital pieces are worth together, as a share of all the others.
const WORTH_OF_THE_GOAL: f32 = 0.4;

/// A number for each kind.
pub type ByKind = [f32; MAX_KINDS];

/// What a piece does to the enemy that it meets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Deed {
    Ask,
    Fire,
    Explode,
    /// It asks a piece that explodes when asked.
    SetOff,
}

/// The rules of meetings, by kind.
#[derive(Default)]
pub struct RankTable {
    /// The pieces that a question removes, by the asker and then the asked.
    losers: Vec<[Parties; MAX_KINDS]>,
    /// The kinds that have a move to an empty square.
    pub mobile: KindSet,
    /// The kinds that never meet an enemy of their own accord.
    pub silent: KindSet,
    pub firing: KindSet,
    pub exploding: KindSet,
    pub(super) fire_immune: KindSet,
    pub(super) blast_immune: KindSet,
    /// The kinds of which a side must keep one.
    pub vital: KindSet,
    /// The kinds that can escort each kind. It is empty for one that needs no escort.
    pub escorts: [KindSet; MAX_KINDS],
    /// A rough worth of each kind, from the rules alone.
    pub worth: ByKind,
    /// The mean of the two sides' worth at the start.
    pub army_worth: f32,
    /// Each square's neighbours on its rank and its file. [`Board::MAX_SQUARES`] stands for none.
    pub(super) beside: Vec<[u16; 4]>,
    /// Each square's file and rank.
    pub(super) places: Vec<[u8; 2]>,
}

impl RankTable {
    pub(crate) fn new<B: Bitboard>(rules: &Rules<B>) -> Self {
        let (def, board) = (&rules.def, rules.board);
        let all: KindSet = rules.plain_kinds().collect();
        let has_leg = |kind, captures: bool| {
            let info = rules.kind(kind);
            info.legs.iter().any(|leg| if captures { leg.captures } else { leg.moves })
        };
        let named: Vec<Slot> =
            def.extinction_piece_types.iter().copied().filter(|&slot| slot != Slot::ANY).collect();
        let neighbour = |square, step| {
            board.offset(square, step).map_or(Board::MAX_SQUARES, Square::index) as u16
        };
        let mut table = Self {
            mobile: all.filter(|kind| has_leg(kind, false)),
            silent: all.filter(|kind| !has_leg(kind, true)),
            firing: rules.kinds_in(&def.firing_types),
            exploding: rules.kinds_in(&def.exploding_types),
            fire_immune: rules.kinds_in(&def.fire_immune_types),
            blast_immune: rules.kinds_in(&def.blast_immune_types),
            vital: rules.kinds_in(if def.extinction_value.is_some() { &named } else { &[] }),
            beside: board
                .squares()
                .map(|square| {
                    [(0, 1), (1, 0), (0, -1), (-1, 0)].map(|step| neighbour(square, step))
                })
                .collect(),
            places: board
                .squares()
                .map(|square| [board.file(square), board.rank(square)])
                .collect(),
            ..Self::default()
        };
        for kind in all.iter() {
            let escorts = def.escorts.get(&rules.kind(kind).slot);
            table.escorts[kind.index()] =
                escorts.map(|slots| rules.kinds_in(slots)).unwrap_or_default();
            let mut row = [Parties::NEITHER; MAX_KINDS];
            all.iter().for_each(|asked| row[asked.index()] = table.settle(rules, kind, asked));
            table.losers.push(row);
        }
        table.worth = table.weigh(rules);
        table.army_worth = rules
            .start
            .held()
            .map(|(piece, count)| table.worth[piece.kind().index()] * f32::from(count) / 2.0)
            .sum();
        table
    }

    fn settle<B: Bitboard>(&self, rules: &Rules<B>, asker: Kind, asked: Kind) -> Parties {
        let (def, [first, second]) = (&rules.def, [asker, asked].map(|kind| rules.kind(kind).slot));
        let lists = |lists: &std::collections::BTreeMap<Slot, Vec<Slot>>, winner, loser| {
            lists.get(&winner).is_some_and(|losers| losers.contains(&loser))
        };
        if lists(&def.beats_when_asking, first, second) || lists(&def.beats, first, second) {
            Parties::ASKED
        } else if lists(&def.beats, second, first) {
            Parties::ASKER
        } else if self.asks(asked) {
            def.tie_removes
        } else {
            Parties::BOTH
        }
    }

    fn weigh<B: Bitboard>(&self, rules: &Rules<B>) -> ByKind {
        let held = || rules.start.held().map(|(piece, count)| (piece.kind(), f32::from(count)));
        let pieces: f32 = held().map(|(_, count)| count).sum();
        let [forward, right, back, left] = rules.def.blast_reach.map(f32::from);
        let covered = ((1.0 + left + right) / f32::from(rules.board.files)).min(1.0)
            * (2.0 * (1.0 + forward + back) / f32::from(rules.board.ranks)).min(1.0);
        let mut worth = [0.0; MAX_KINDS];
        for kind in rules.plain_kinds() {
            let beats = |other| match self.asks(kind) {
                true => self.losers(kind, other) == Parties::ASKED,
                false => self.asks(other) && self.losers(other, kind) == Parties::ASKER,
            };
            let beaten: f32 =
                held().filter(|&(other, _)| beats(other)).map(|(_, count)| count).sum();
            let blast = if self.exploding.has(kind) { covered * pieces / 2.0 } else { 0.0 };
            worth[kind.index()] =
                1.0 + WORTH_OF_STRENGTH * beaten / pieces + WORTH_OF_A_BLAST * blast;
        }
        let others: f32 = held()
            .filter(|&(kind, _)| !self.vital.has(kind))
            .map(|(kind, count)| count * worth[kind.index()])
            .sum();
        let vitals: f32 =
            held().filter(|&(kind, _)| self.vital.has(kind)).map(|(_, count)| count).sum();
        for kind in self.vital.iter() {
            worth[kind.index()] += WORTH_OF_THE_GOAL * others / vitals.max(1.0);
        }
        worth
    }

    /// Whether a kind puts questions: it is neither silent nor a weapon.
    pub fn asks(&self, kind: Kind) -> bool {
        !self.silent.has(kind) && !self.firing.has(kind) && !self.exploding.has(kind)
    }

    pub(crate) fn losers(&self, asker: Kind, asked: Kind) -> Parties {
        self.losers[asker.index()][asked.index()]
    }

    /// A square's file and rank.
    #[inline]
    pub fn place(&self, square: Square) -> [u8; 2] {
        self.places[square.index()]
    }

    /// A square's neighbours on its rank and its file: up, right, down and left.
    pub fn beside(&self, square: Square) -> [Option<Square>; 4] {
        self.beside[square.index()].map(|index| {
            Some(usize::from(index)).filter(|&index| index < Board::MAX_SQUARES).map(Square::new)
        })
    }
}

impl<B: Bitboard> Rules<B> {
    /// The rules of meetings. The table is empty unless ranks are hidden.
    pub fn ranks(&self) -> &RankTable {
        &self.ranks
    }

    /// How far a side is ahead by the rough worth of the pieces, as a share of one side's at the start.
    pub fn lead(&self, position: &Position<B>, side: Color) -> f32 {
        let signed = |piece: Piece| {
            self.ranks.worth[piece.kind().index()] * if piece.color() == side { 1.0 } else { -1.0 }
        };
        let held: f32 =
            position.held().map(|(piece, count)| signed(piece) * f32::from(count)).sum();
        (held + position.pieces().map(|(_, piece)| signed(piece)).sum::<f32>())
            / self.ranks.army_worth
    }

    /// The squares on which a piece may be placed in the set-up.
    pub fn set_up_squares(&self, piece: Piece) -> B {
        self.info(piece).drop_region & !self.start.walls()
    }

    pub fn deed(&self, asker: Kind, asked: Kind) -> Deed {
        if self.ranks.exploding.has(asker) {
            Deed::Explode
        } else if self.ranks.firing.has(asker) {
            Deed::Fire
        } else if self.def.explodes_when_asked && self.ranks.exploding.has(asked) {
            Deed::SetOff
        } else {
            Deed::Ask
        }
    }

    /// Which of the two pieces a meeting removes, leaving aside what a blast does.
    pub(crate) fn losers(&self, asker: Kind, asked: Kind) -> Parties {
        let is_spent = self.def.weapons_are_spent;
        match self.deed(asker, asked) {
            Deed::Ask => self.ranks.losers(asker, asked),
            Deed::Fire => Parties { asker: is_spent, asked: !self.ranks.fire_immune.has(asked) },
            Deed::Explode => Parties { asker: is_spent, asked: false },
            Deed::SetOff => Parties::BOTH,
        }
    }

    /// The files and the ranks that a blast covers, each from the first to the last, when a piece of this side
    /// explodes on `centre`.
    pub fn blast_bounds(&self, side: Color, centre: Square) -> [[u8; 2]; 2] {
        let [forward, right, back, left] = self.def.blast_reach;
        let ([file, rank], [less, more]) = (
            self.ranks.places[centre.index()],
            side.pick([[left, back], [right, forward]], [[right, forward], [left, back]]),
        );
        [
            [file.saturating_sub(less[0]), (file + more[0]).min(self.def.last_file)],
            [rank.saturating_sub(less[1]), (rank + more[1]).min(self.def.last_rank)],
        ]
    }

    /// The squares of `among` that a blast covers.
    pub fn in_blast(&self, side: Color, centre: Square, among: B) -> B {
        let bounds = self.blast_bounds(side, centre);
        among.filter(|square| {
            self.ranks.places[square.index()]
                .iter()
                .zip(bounds)
                .all(|(at, [first, last])| (first..=last).contains(at))
        })
    }
}

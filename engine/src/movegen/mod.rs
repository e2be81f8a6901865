//! Legal moves.
//!
//! Under plain rules of check, masks of pins and evasions (`masks`) make every move legal as it is
//! generated (`generator`). Under the others, each doubtful move is tried on a copy of the board (`legality`).

mod generator;
mod legality;
mod masks;
mod ranks;
mod risk;
mod unusual;

use crate::{Bitboard, KindSet, Move, Position, Rules, Square};
use generator::MoveGenerator;

/// Receives generated moves in batches: a template move, and a set of target squares for it.
trait MoveSink<B> {
    /// Whether generation may stop at the first move found.
    const STOPS_EARLY: bool = false;

    fn add(&mut self, template: Move, targets: B);
    fn found_any(&self) -> bool;
}

impl<B: Bitboard> MoveSink<B> for Vec<Move> {
    #[inline(always)]
    fn add(&mut self, template: Move, targets: B) {
        for to in targets.squares() {
            self.push(template.aimed_at(to));
        }
    }

    fn found_any(&self) -> bool {
        !self.is_empty()
    }
}

/// Counts moves without listing them.
struct Counter(u32);

impl<B: Bitboard> MoveSink<B> for Counter {
    #[inline(always)]
    fn add(&mut self, _: Move, targets: B) {
        self.0 += targets.count();
    }

    fn found_any(&self) -> bool {
        self.0 > 0
    }
}

/// Records whether there is any move at all.
struct Detector(bool);

impl<B: Bitboard> MoveSink<B> for Detector {
    const STOPS_EARLY: bool = true;

    #[inline(always)]
    fn add(&mut self, _: Move, targets: B) {
        self.0 |= targets.any();
    }

    fn found_any(&self) -> bool {
        self.0
    }
}

impl<B: Bitboard> Position<B> {
    /// Replaces the contents of `moves` with the legal moves. A game ended by extinction, a flag or
    /// the like has none; a draw by repetition or by a move count leaves them.
    pub fn fill_legal_moves(&self, rules: &Rules<B>, moves: &mut Vec<Move>) {
        self.fill_decisions(rules, moves);
        if rules.splits_turns {
            self.add_walls(rules, moves);
        }
    }

    /// Replaces the contents of `moves` with what a search chooses among. Those are the legal moves,
    /// unless the rules [split a turn](Rules::splits_turns).
    #[inline(never)]
    pub fn fill_decisions(&self, rules: &Rules<B>, moves: &mut Vec<Move>) {
        self.fill_decisions_inline(rules, moves);
    }

    pub fn decisions(&self, rules: &Rules<B>) -> Vec<Move> {
        let mut moves = Vec::new();
        self.fill_decisions(rules, &mut moves);
        moves
    }

    /// [`Position::fill_decisions`], always inlined, so that a hot loop compiled for a newer
    /// instruction set uses that set here too.
    #[inline(always)]
    pub fn fill_decisions_inline(&self, rules: &Rules<B>, moves: &mut Vec<Move>) {
        moves.clear();
        if self.open_walls().any() {
            moves.add(Move::walling(Square::default()), self.open_walls());
        } else if self.immediate_end(rules).is_none() {
            MoveGenerator::new(self, rules, moves).run();
        }
    }

    pub fn legal_moves(&self, rules: &Rules<B>) -> Vec<Move> {
        let mut moves = Vec::new();
        self.fill_legal_moves(rules, &mut moves);
        moves
    }

    /// The first decisions of the side to move, even if a rule has already ended the game.
    #[inline(never)]
    pub(crate) fn moves_despite_ending(&self, rules: &Rules<B>) -> Vec<Move> {
        let mut moves = Vec::new();
        MoveGenerator::new(self, rules, &mut moves).run();
        moves
    }

    /// The kinds that the side to move has at hand to drop.
    #[inline(always)]
    pub(crate) fn droppable(&self, rules: &Rules<B>) -> KindSet {
        if rules.def.free_drops {
            rules.plain_kinds().collect()
        } else {
            self.hand(self.side).map(|(kind, _)| kind).collect()
        }
    }

    fn count_legal_moves(&self, rules: &Rules<B>) -> u32 {
        if rules.splits_turns {
            return self.legal_moves(rules).len() as u32;
        }
        let mut counter = Counter(0);
        if self.immediate_end(rules).is_none() {
            MoveGenerator::new(self, rules, &mut counter).run();
        }
        counter.0
    }

    /// Whether the side to move has a legal move, even if a rule has already ended the game.
    #[inline(never)]
    pub(crate) fn can_move(&self, rules: &Rules<B>) -> bool {
        let mut detector = Detector(false);
        MoveGenerator::new(self, rules, &mut detector).run();
        detector.0
    }
}

/// The number of move sequences of the given length. The last ply is counted, not played.
pub fn perft<B: Bitboard>(rules: &Rules<B>, position: &Position<B>, depth: u32) -> u64 {
    fn count<B: Bitboard>(
        rules: &Rules<B>,
        position: &Position<B>,
        lists: &mut [Vec<Move>],
    ) -> u64 {
        let Some((moves, deeper)) = lists.split_first_mut() else {
            return position.count_legal_moves(rules).into();
        };
        position.fill_legal_moves(rules, moves);
        moves.iter().map(|&mv| count(rules, &position.after(rules, mv), deeper)).sum()
    }
    match depth.checked_sub(1) {
        Some(inner) => count(rules, position, &mut vec![Vec::new(); inner as usize]),
        None => 1,
    }
}

//! The positions that a game has been through, and what the rules make of repeating them.

use crate::definition::Slot;
use crate::{
    Bitboard, Color, Move, MoveKind, Outcome, Payoff, Piece, Position, Reason, Rules, Square,
};

/// What the repetition rules need to know of one position.
#[derive(Clone, Copy)]
struct HistoryEntry {
    key: u64,
    /// Whether the king of the side to move is attacked. Recorded only where a rule of
    /// repetition asks.
    in_check: bool,
    /// The move that led here. It means nothing at the start.
    mv: Move,
    /// The number of pieces on the board, which tells the moves that captured.
    pieces: u8,
}

/// The keys of a game's positions so far, the current one last, by which repetitions are found.
///
/// Each [decision](Move::decisions) counts as a ply here.
#[derive(Clone, Default)]
pub struct History(Vec<HistoryEntry>);

impl History {
    pub fn new<B: Bitboard>(rules: &Rules<B>, start: &Position<B>) -> Self {
        let mut history = Self::default();
        history.restart(rules, start);
        history
    }

    /// Makes this the history of a game that begins at `start`, without allocating.
    pub fn restart<B: Bitboard>(&mut self, rules: &Rules<B>, start: &Position<B>) {
        self.0.clear();
        self.push(rules, Move::new(MoveKind::Pass, Square::default(), Square::default()), start);
    }

    /// Adds the position that a move has led to.
    #[inline(always)]
    pub fn push<B: Bitboard>(&mut self, rules: &Rules<B>, mv: Move, position: &Position<B>) {
        let minds_checks = rules.def.perpetual_check_illegal || rules.def.move_repetition_illegal;
        self.0.push(HistoryEntry {
            key: position.repetition_key(rules),
            in_check: minds_checks && position.king_is_attacked(rules, position.side),
            mv,
            pieces: position.occupied().count() as u8,
        });
    }

    pub fn plies(&self) -> usize {
        self.0.len().saturating_sub(1)
    }

    /// The hash of the current position. It is equal for positions that count as repetitions of one
    /// another.
    #[inline(always)]
    pub fn key(&self) -> u64 {
        self.0.last().map_or(0, |entry| entry.key)
    }

    /// Goes back to the position after the first `plies` plies.
    pub fn rewind(&mut self, plies: usize) {
        self.0.truncate(plies + 1);
    }

    /// Makes this a copy of `other`, without allocating.
    pub fn copy_from(&mut self, other: &Self) {
        self.0.clone_from(&other.0);
    }

    /// The outcome if `position`, the current one, has now occurred `times` times, or a move has been
    /// repeated too often.
    #[inline]
    pub fn repetition<B: Bitboard>(
        &self,
        rules: &Rules<B>,
        position: &Position<B>,
        times: u16,
    ) -> Option<Outcome> {
        let (now, turn) = (self.plies(), 1 + usize::from(rules.splits_turns));
        // With captures to hand, no move is irreversible.
        let window = if rules.def.captures_to_hand {
            now
        } else {
            now.min(turn * usize::from(position.clock))
        };
        if window < 4 || rules.def.n_fold_rule == 0 || position.open_walls().any() {
            return None;
        }
        if rules.def.move_repetition_illegal && self.has_shuttled(rules, position, window) {
            return Some(Outcome::new(position.side, Payoff::Win, Reason::MoveRepetition));
        }
        let earlier = (4 * turn..=window).step_by(2 * turn).map(|back| now - back);
        let mut repeats = earlier.filter(|&ply| self.0[ply].key == self.0[now].key);
        let first = repeats.nth(usize::from(times.saturating_sub(2)))?;
        Some(self.judge_cycle(rules, position, first))
    }

    /// The outcome of a repetition whose first occurrence was at ply `first`.
    #[cold]
    #[inline(never)]
    fn judge_cycle<B: Bitboard>(
        &self,
        rules: &Rules<B>,
        position: &Position<B>,
        first: usize,
    ) -> Outcome {
        let (us, def) = (position.side, &rules.def);
        let always_checked = |from: usize| {
            def.perpetual_check_illegal
                && self.0[from..].iter().step_by(2).all(|entry| entry.in_check)
        };
        let chases =
            || if def.chasing_rule { self.chases(rules, position, first) } else { [false; 2] };
        let (payoff, reason) = match (always_checked(first), always_checked(first + 1)) {
            (true, false) => (Payoff::Win, Reason::PerpetualCheck),
            (false, true) => (Payoff::Loss, Reason::PerpetualCheck),
            (true, true) => (Payoff::Draw, Reason::Repetition),
            (false, false) => match chases() {
                [true, false] => (Payoff::Win, Reason::PerpetualChase),
                [false, true] => (Payoff::Loss, Reason::PerpetualChase),
                [true, true] => (Payoff::Draw, Reason::Repetition),
                _ if def.n_fold_value_absolute && us == Color::Black => {
                    (-def.n_fold_value, Reason::Repetition)
                }
                _ => (def.n_fold_value, Reason::Repetition),
            },
        };
        match payoff {
            Payoff::Draw => position.drawn(rules, reason),
            _ => Outcome::new(us, payoff, reason),
        }
    }

    /// Whether the side to move, and whether the other, has had one piece chased by every enemy move since
    /// ply `first`. That ply's position was the present one, so the moves can be played again from here.
    fn chases<B: Bitboard>(
        &self,
        rules: &Rules<B>,
        position: &Position<B>,
        first: usize,
    ) -> [bool; 2] {
        let mut hunted = [self.chased_on_arrival(rules, position, first), B::ALL];
        let mut before = *position;
        for (nth, &HistoryEntry { mv, .. }) in self.0[first + 1..].iter().enumerate() {
            let (own, other, after) = (nth % 2, 1 - nth % 2, before.after(rules, mv));
            if mv.kind() == MoveKind::Plain && hunted[own].has(mv.from()) {
                hunted[own] = hunted[own] & !B::of(mv.from()) | B::of(mv.to());
            }
            if hunted[other].any() {
                hunted[other] &= after.chased(rules, &before, mv);
            }
            before = after;
        }
        hunted.map(B::any)
    }

    /// The pieces that were chased by the move to ply `first`, whose position is given.
    fn chased_on_arrival<B: Bitboard>(
        &self,
        rules: &Rules<B>,
        position: &Position<B>,
        first: usize,
    ) -> B {
        let HistoryEntry { mv, pieces, .. } = self.0[first];
        if first == 0 {
            return B::ALL;
        } else if mv.kind() != MoveKind::Plain
            || !position.own(!position.side).has(mv.to())
            || position.blockers().has(mv.from())
        {
            return B::EMPTY;
        }
        let mut before = position.with_turn_skipped();
        let piece = before.remove_piece(rules, mv.to());
        before.put_piece(rules, piece, mv.from());
        // Only the square of a captured piece matters, so anything can stand in for it.
        if self.0[first - 1].pieces > pieces {
            before.toggle_wall(mv.to());
        }
        position.chased(rules, &before, mv)
    }

    /// Whether the last mover has now made one move for the third time, going back between, or passing once
    /// instead. Moves out of check, and those of pieces that never reach the enemy's palace, are free.
    #[cold]
    #[inline(never)]
    fn has_shuttled<B: Bitboard>(
        &self,
        rules: &Rules<B>,
        position: &Position<B>,
        window: usize,
    ) -> bool {
        let back = |plies: usize| self.0[self.plies() - plies];
        let last = back(0).mv;
        let range = |slot, side| {
            rules.def.mobility.get(&(slot, side)).map_or(B::ALL, |region| region.on(rules.board))
        };
        let is_roving = |piece: Piece| {
            (range(rules.kind(piece.kind()).slot, piece.color()) & range(Slot::KING, position.side))
                .any()
        };
        let has_passed = back(2).mv.kind() == MoveKind::Pass;
        let span = if has_passed { 10 } else { 8 };
        if window < span
            || last.kind() != MoveKind::Plain
            || !position.at(last.to()).is_some_and(is_roving)
        {
            return false;
        }
        let reverse = Move::new(MoveKind::Plain, last.to(), last.from());
        let mut between = (span - 6..span).step_by(2).zip([reverse, last, reverse]);
        between.all(|(plies, mv)| back(plies).mv == mv)
            && self.plies() > span
            && back(span).mv.to() == last.to()
            && back(span + 1).pieces <= back(span).pieces
            && (1..=window.min(span + 1)).step_by(2).all(|plies| !back(plies).in_check)
    }
}

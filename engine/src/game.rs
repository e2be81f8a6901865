//! A game: a position, and the history that the repetition rules need.

use crate::rules::mix;
use crate::{Bitboard, Color, Move, Outcome, Payoff, Position, Reason, Rules};

/// What the repetition rules need to know of one position.
#[derive(Clone, Copy)]
struct HistoryEntry {
    key: u64,
    /// Whether the king of the side to move is attacked. Recorded only where perpetual check is
    /// illegal.
    in_check: bool,
}

/// The keys of a game's positions so far, the current one last, by which repetitions are found.
#[derive(Clone, Default)]
pub struct History(Vec<HistoryEntry>);

impl History {
    #[inline(always)]
    pub fn push<B: Bitboard>(&mut self, rules: &Rules<B>, position: &Position<B>) {
        let in_check =
            rules.def.perpetual_check_illegal && position.king_is_attacked(rules, position.side);
        self.0.push(HistoryEntry { key: position.repetition_key(rules), in_check });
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

    /// The outcome if `position`, the current one, has now occurred `times` times.
    #[inline]
    pub fn repetition<B: Bitboard>(
        &self,
        rules: &Rules<B>,
        position: &Position<B>,
        times: u16,
    ) -> Option<Outcome> {
        let now = self.plies();
        // With captures to hand, no move is irreversible.
        let window = if rules.def.captures_to_hand { now } else { now.min(position.clock.into()) };
        if window < 4 || rules.def.n_fold_rule == 0 {
            return None;
        }
        let earlier = (4..=window).step_by(2).map(|back| now - back);
        let mut repeats = earlier.filter(|&ply| self.0[ply].key == self.0[now].key);
        let first = repeats.nth(usize::from(times.saturating_sub(2)))?;
        Some(self.judge_cycle(rules, position, first))
    }

    /// The outcome of a repetition whose first occurrence was at ply `first`.
    #[cold]
    fn judge_cycle<B: Bitboard>(
        &self,
        rules: &Rules<B>,
        position: &Position<B>,
        first: usize,
    ) -> Outcome {
        let (us, def) = (position.side, &rules.def);
        let always_checked =
            |from: usize| self.0[from..].iter().step_by(2).all(|entry| entry.in_check);
        let (payoff, reason) = match (always_checked(first), always_checked(first + 1)) {
            (true, false) => (Payoff::Win, Reason::PerpetualCheck),
            (false, true) => (Payoff::Loss, Reason::PerpetualCheck),
            (true, true) => (Payoff::Draw, Reason::Repetition),
            _ if def.n_fold_value_absolute && us == Color::Black => {
                (-def.n_fold_value, Reason::Repetition)
            }
            _ => (def.n_fold_value, Reason::Repetition),
        };
        match payoff {
            Payoff::Draw => position.drawn(rules, reason),
            _ => Outcome::new(us, payoff, reason),
        }
    }
}

/// A game in progress or over: its rules, its start, the moves played and the position reached.
#[derive(Clone)]
pub struct Game<'r, B: Bitboard> {
    rules: &'r Rules<B>,
    start: Position<B>,
    position: Position<B>,
    moves: Vec<Move>,
    history: History,
}

impl<'r, B: Bitboard> Game<'r, B> {
    pub fn new(rules: &'r Rules<B>) -> Self {
        Self::from_position(rules, *rules.start())
    }

    pub fn from_position(rules: &'r Rules<B>, start: Position<B>) -> Self {
        let mut history = History::default();
        history.push(rules, &start);
        Self { rules, start, position: start, moves: Vec::new(), history }
    }

    pub fn rules(&self) -> &'r Rules<B> {
        self.rules
    }

    pub fn start(&self) -> &Position<B> {
        &self.start
    }

    pub fn position(&self) -> &Position<B> {
        &self.position
    }

    pub fn moves(&self) -> &[Move] {
        &self.moves
    }

    pub fn history(&self) -> &History {
        &self.history
    }

    /// A hash of the start and the moves, by which duplicate games are found.
    pub fn fingerprint(&self) -> u64 {
        self.moves.iter().fold(self.start.key(), |so_far, &mv| mix(so_far ^ u64::from(mv)))
    }

    pub fn legal_moves(&self) -> Vec<Move> {
        self.position.legal_moves(self.rules)
    }

    /// Plays a move, which must be legal.
    pub fn play(&mut self, mv: Move) {
        self.position.play(self.rules, mv);
        self.history.push(self.rules, &self.position);
        self.moves.push(mv);
    }

    /// This game as it stood after its first `plies` plies.
    pub fn rewound(&self, plies: usize) -> Self {
        let mut game = Self::from_position(self.rules, self.start);
        self.moves.iter().take(plies).for_each(|&mv| game.play(mv));
        game
    }

    /// Each move, with the position in which it was played.
    pub fn replay(&self) -> impl Iterator<Item = (Position<B>, Move)> {
        self.moves.iter().scan(self.start, |position, &mv| {
            Some((std::mem::replace(position, position.after(self.rules, mv)), mv))
        })
    }

    /// How the game has ended, if it has. Draws that a player could claim are taken at once.
    pub fn outcome(&self) -> Option<Outcome> {
        let times = self.rules.def.n_fold_rule;
        let repeated = || self.history.repetition(self.rules, &self.position, times);
        self.position.outcome(self.rules).or_else(repeated)
    }

    /// Why the game ended or, while it goes on, how the king of the side to move stands.
    pub fn state(&self) -> &'static str {
        if let Some(outcome) = self.outcome() {
            return outcome.reason.key();
        }
        let (rules, position, us) = (self.rules, &self.position, self.position.side);
        let royals = position.royals(us);
        let has_spare = rules.royalty.duple && royals.count() > 1;
        let makes_king = |mv: &Move| mv.new_kind().is_some_and(|kind| rules.is_royal(kind));
        if position.is_in_check(rules, us) {
            match self.legal_moves().iter().all(makes_king) {
                true => "only-king-promotion-saves",
                false if has_spare => "duple-check",
                false => "check",
            }
        } else if has_spare && royals.squares().any(|king| position.is_attacked(rules, king, !us)) {
            "one-of-two-kings-attacked"
        } else {
            "play-on"
        }
    }
}

//! Fresh games, as few of them as possible alike.

use std::ops::ControlFlow;
use std::sync::{Mutex, PoisonError};

use agoge_arena::{Arena, Entrant, Fixture, Played, first_players_side};
use agoge_engine::{Bitboard, BySide, Game, Rules};

use super::database::{Entry, Format, Row, RowSink, Scribe, Seen};

/// Each game earns one replay of a repeat, so a variant with few games costs only twice the work.
/// These are allowed besides.
const SPARE_REPLAYS: usize = 20;

/// The most games in one export. Replays are numbered from here on.
pub const MAX_GAMES: u64 = 1_000_000_000;

struct Attempt {
    number: u64,
    fingerprint: u64,
    row: Row,
}

/// Of the games that have been written.
struct Ledger {
    /// Absent for a book, which leaves out its own repeats.
    seen: Option<Seen>,
    replays_left: usize,
    /// Those that were written all the same.
    repeats: u64,
}

impl Ledger {
    /// For a game whose turn has not come, and that has had so many `replays`.
    fn foresees_a_replay(&self, attempt: &Attempt, replays: usize) -> bool {
        replays <= self.replays_left
            && self.seen.as_ref().is_some_and(|seen| seen.has(attempt.fingerprint))
    }

    /// Says no if the game is to be played again.
    fn admit(&mut self, attempt: &Attempt) -> bool {
        if self.seen.as_mut().is_none_or(|seen| seen.insert(attempt.fingerprint)) {
            return true;
        }
        let may_replay = self.replays_left > 0;
        self.replays_left -= usize::from(may_replay);
        self.repeats += u64::from(!may_replay);
        !may_replay
    }
}

/// Plays a repeated game afresh, and says how many repeats were written all the same.
///
/// Games are admitted in order, so that the threads change nothing. That holds the other threads
/// up, so each first plays the replays that it can foresee.
pub fn play<'a, B: Bitboard>(
    arena: &Arena,
    rules: &'a Rules<B>,
    games: u64,
    players: &'a [(String, Entrant<'a, B>)],
    scribe: &Scribe,
    sink: RowSink,
) -> u64 {
    let seated = |number: u64| {
        BySide::new(|side| {
            &players[usize::from(side != first_players_side(number)) % players.len()]
        })
    };
    let fixture = |number| Fixture {
        players: BySide(seated(number).0.map(|(_, entrant)| entrant)),
        opening: Game::new(rules),
    };
    let attempt = |played: Played<B>| {
        let Played { number, session, outcome, values, .. } = &played;
        let players = BySide(seated(*number).0.map(|(name, _)| name.as_str()));
        let number = number % MAX_GAMES + 1;
        let row =
            scribe.row(&Entry { number, players, session: &**session, outcome: *outcome, values });
        Attempt { number: played.number, fingerprint: played.game().fingerprint(), row }
    };
    let replay = |last: &Attempt| {
        // The same colours, and random choices that no other game has.
        let number = last.number + MAX_GAMES;
        arena.play_one(number, fixture(number)).map(attempt)
    };
    let seen = (!matches!(scribe.format, Format::Epd(_))).then(Seen::default);
    let ledger = Mutex::new(Ledger { seen, replays_left: SPARE_REPLAYS, repeats: 0 });
    let ledger = || ledger.lock().unwrap_or_else(PoisonError::into_inner);
    let foresee = |played| {
        let (first, mut replays) = (attempt(played), Vec::new());
        loop {
            let last = replays.last().unwrap_or(&first);
            let is_foreseen = ledger().foresees_a_replay(last, replays.len());
            let Some(next) = is_foreseen.then(|| replay(last)).flatten() else { break };
            replays.push(next);
        }
        (first, replays.into_iter())
    };
    arena.play_each(0..games, fixture, foresee, |(mut kept, mut foreseen)| {
        ledger().replays_left += 1;
        while !ledger().admit(&kept) {
            let Some(next) = foreseen.next().or_else(|| replay(&kept)) else {
                return ControlFlow::Break(());
            };
            kept = next;
        }
        sink(kept.row)
    });
    ledger().repeats
}

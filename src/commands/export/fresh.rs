//! Fresh games, as few of them as possible alike.

use std::ops::ControlFlow;
use std::sync::{Mutex, PoisonError};

use agoge_engine::{Bitboard, BySide, Game};
use agoge_play::database::{Entry, Format, Row, Scribe, Seen};
use agoge_selfplay::arena::{Arena, Fixture, Played, first_players_side};
use agoge_selfplay::net::Net;
use agoge_selfplay::player::Style;
use agoge_selfplay::search::SearchOptions;

use super::Sink;
use crate::options::MAX_GAMES;

/// Each game earns one replay of a repeat, so a variant with few games costs only twice the work.
/// These are allowed besides.
const SPARE_REPLAYS: usize = 20;

/// Each with its name.
pub type Players = Vec<(String, (Net, SearchOptions))>;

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
    arena: &Arena<'a, B>,
    games: u64,
    players: &'a Players,
    scribe: &Scribe,
    sink: Sink,
) -> u64 {
    let seated = |number: u64| {
        BySide::new(|side| {
            &players[usize::from(side != first_players_side(number)) % players.len()]
        })
    };
    let fixture = |number| Fixture {
        players: BySide(seated(number).0.map(|(_, (net, options))| Style::Search(net, *options))),
        opening: Game::new(arena.encoder.rules()),
    };
    let attempt = |played: Played<B>| {
        let Played { number, game, outcome, values, actions, .. } = &played;
        let players = BySide(seated(*number).0.map(|(name, _)| name.as_str()));
        let number = number % MAX_GAMES + 1;
        let row = scribe.row(&Entry { number, players, game, outcome: *outcome, values, actions });
        Attempt { number: played.number, fingerprint: game.fingerprint(), row }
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

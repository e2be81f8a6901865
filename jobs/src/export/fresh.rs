//! New games for an export. A game that repeats an earlier one is played again.

use std::ops::ControlFlow;
use std::sync::{Mutex, PoisonError};

use agoge_arena::{Arena, Entrant, Fixture, Played, first_players_side};
use agoge_engine::{Bitboard, BySide, Game, Rules};

use super::database::{Entry, Format, RecentKeys, Row, RowFormatter, RowSink};

/// The replays allowed from the outset. Each game allows one more, so a variant with few distinct
/// games costs only twice the work.
const SPARE_REPLAYS: usize = 20;

/// The most games in one export. Replays are numbered from here on.
pub const MAX_GAMES: u64 = 1_000_000_000;

/// One playing of a game, ready to be written unless it is a repeat.
struct Attempt {
    number: u64,
    fingerprint: u64,
    row: Row,
}

/// Remembers the games that have been written, and decides which repeats to play again.
struct RepeatFilter {
    /// The fingerprints of the written games. Absent for an opening book, whose writer drops
    /// repeats.
    seen: Option<RecentKeys>,
    replays_left: usize,
    /// The repeats that were written because no replay was left.
    repeats: u64,
}

impl RepeatFilter {
    /// Whether a game that has had `replays` replays is likely to need another when its turn comes.
    fn foresees_a_replay(&self, attempt: &Attempt, replays: usize) -> bool {
        replays <= self.replays_left
            && self.seen.as_ref().is_some_and(|seen| seen.has(attempt.fingerprint))
    }

    /// Records a game and gives `true` if it is to be written, or `false` if it is to be played
    /// again.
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

/// Plays `games` games into `sink`, replaying repeats, and gives the number of repeats that were
/// written all the same. Games are admitted in order, so that the result does not depend on the
/// threads. A replay at that point holds the other threads up, so each thread first plays the
/// replays that it can foresee.
pub fn play<'a, B: Bitboard>(
    arena: &Arena,
    rules: &'a Rules<B>,
    games: u64,
    players: &'a [(String, Entrant<'a, B>)],
    formatter: &RowFormatter,
    sink: RowSink,
) -> u64 {
    let seated = |number: u64| {
        BySide::new(|side| {
            &players[usize::from(side != first_players_side(number)) % players.len()]
        })
    };
    let fixture = |number| Fixture {
        players: BySide(seated(number).0.map(|(_, entrant)| entrant)),
        opening: Game::from_seed(rules, arena.seed.wrapping_add(number)),
    };
    let attempt = |played: Played<B>| {
        let Played { number, session, outcome, values, .. } = &played;
        let players = BySide(seated(*number).0.map(|(name, _)| name.as_str()));
        let number = number % MAX_GAMES + 1;
        let row = formatter.row(&Entry {
            number,
            players,
            session: &**session,
            outcome: *outcome,
            values,
        });
        Attempt { number: played.number, fingerprint: played.game().fingerprint(), row }
    };
    let replay = |last: &Attempt| {
        // The same colours, and random choices that no other game has.
        let number = last.number + MAX_GAMES;
        arena.play_one(number, fixture(number)).map(attempt)
    };
    let seen = (!matches!(formatter.format, Format::Epd(_))).then(RecentKeys::default);
    let filter = Mutex::new(RepeatFilter { seen, replays_left: SPARE_REPLAYS, repeats: 0 });
    let filter = || filter.lock().unwrap_or_else(PoisonError::into_inner);
    let foresee = |played| {
        let (first, mut replays) = (attempt(played), Vec::new());
        loop {
            let last = replays.last().unwrap_or(&first);
            let is_foreseen = filter().foresees_a_replay(last, replays.len());
            let Some(next) = is_foreseen.then(|| replay(last)).flatten() else { break };
            replays.push(next);
        }
        (first, replays.into_iter())
    };
    let mut due = 0..;
    arena.play_each(0..games, fixture, foresee, |(mut kept, mut foreseen)| {
        // A stop drops the games under way. Later ones that had ended would follow a gap.
        if due.next() != Some(kept.number) {
            return ControlFlow::Break(());
        }
        filter().replays_left += 1;
        while !filter().admit(&kept) {
            let Some(next) = foreseen.next().or_else(|| replay(&kept)) else {
                return ControlFlow::Break(());
            };
            kept = next;
        }
        sink(kept.row)
    });
    filter().repeats
}

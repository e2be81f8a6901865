//! How much a player may think.

use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

/// Time management spreads the time left as if this many moves remained.
const MOVES_AHEAD: u32 = 24;
/// The move overhead: time kept back for what happens between one clock's stop and the other's
/// start.
pub const MOVE_OVERHEAD: Duration = Duration::from_millis(20);

/// The limit on a player's search: simulations per move, time per move, or a game clock.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Effort {
    /// A fixed number of simulations for each move, or of nodes for alpha-beta.
    Simulations(u32),
    /// A fixed time for each move.
    Time(Duration),
    Clock(Clock),
}

/// The time for the rest of the game, and what each move adds to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Clock {
    pub left: Duration,
    pub increment: Duration,
}

impl Clock {
    /// Adapts a clock that is topped up after `moves` more moves, by raising its increment so that
    /// the time left is spent by then.
    pub fn with_moves_to_go(self, moves: u32) -> Self {
        let share = (self.left / moves.saturating_add(2)).saturating_sub(self.left / MOVES_AHEAD);
        Self { increment: self.increment + share, ..self }
    }

    /// Keeps time back for a connection that loses `overhead` on every move.
    pub fn less_overhead(self, overhead: Duration) -> Self {
        let lost = overhead.saturating_sub(MOVE_OVERHEAD);
        let reserve = lost + lost.saturating_sub(self.increment) * MOVES_AHEAD;
        let left = self.left.saturating_sub(reserve).max(self.left / 10);
        Self { left, increment: self.increment.saturating_sub(lost) }
    }

    /// The most that one move may take.
    pub fn limit(self) -> Duration {
        self.left.saturating_sub(MOVE_OVERHEAD) / 3
    }

    /// What an ordinary move should take.
    pub fn allowance(self) -> Duration {
        (self.left / MOVES_AHEAD + self.increment * 3 / 4).min(self.limit())
    }
}

impl Effort {
    /// What an ordinary move should take, unless simulations are counted.
    pub fn time(self) -> Option<Duration> {
        match self {
            Self::Simulations(_) => None,
            Self::Time(time) => Some(time),
            Self::Clock(clock) => Some(clock.allowance()),
        }
    }

    /// The present moment, if the search is timed. WebAssembly has no clock, so a count never reads one.
    pub fn start_timing(self) -> Option<Instant> {
        self.time().map(|_| Instant::now())
    }

    /// A rough count of simulations per move, at one per microsecond if timed. It is only for
    /// sizing caches.
    pub fn rough_simulations(self) -> usize {
        match self {
            Self::Simulations(count) => count as usize,
            timed => timed.time().unwrap_or_default().as_micros().min(1 << 30) as usize,
        }
    }

    /// Takes a move's time off the clock, if there is one. Returns `false` if the time ran out.
    pub fn charge(&mut self, spent: Duration) -> bool {
        let Self::Clock(clock) = self else { return true };
        let in_time = spent <= clock.left;
        clock.left = clock.left.saturating_sub(spent) + clock.increment;
        in_time
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_player_who_always_takes_the_limit_keeps_its_flag_up() {
        let mut effort =
            Effort::Clock(Clock { left: Duration::from_secs(10), increment: Duration::ZERO });
        for _ in 0..500 {
            let Effort::Clock(clock) = effort else { unreachable!() };
            assert!(clock.allowance() <= clock.limit() && effort.charge(clock.limit()));
        }
        assert!(!effort.charge(Duration::from_secs(1)));
    }
}

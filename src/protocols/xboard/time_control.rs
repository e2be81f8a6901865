//! XBoard's time controls.

use std::time::Duration;

use agoge_search::Clock;

use crate::protocols::analyser::Limits;

/// The time for a move when the GUI has set no time control.
const USUAL_TIME: Duration = Duration::from_secs(1);

/// The time control that the commands `level`, `st`, `sd`, `nps` and `time` have set.
#[derive(Default)]
pub struct TimeControl {
    moves_in_a_period: u32,
    increment: Duration,
    left: Option<Duration>,
    each_move: Option<Duration>,
    pub depth: Option<u64>,
    nodes_for_a_second: Option<f64>,
}

fn seconds(text: &str) -> Option<Duration> {
    Duration::try_from_secs_f64(text.parse::<f64>().ok()?.clamp(0.0, 1e8)).ok()
}

impl TimeControl {
    /// Carries out one of those commands. Gives `None` if its arguments cannot be read.
    pub fn set(&mut self, command: &str, rest: &str) -> Option<()> {
        match (command, &rest.split_whitespace().collect::<Vec<_>>()[..]) {
            ("level", [moves, base, increment]) => {
                let (minutes, more) = base.split_once(':').unwrap_or((base, "0"));
                let (moves, left, increment) = (
                    moves.parse().ok()?,
                    60 * seconds(minutes)? + seconds(more)?,
                    seconds(increment)?,
                );
                (self.moves_in_a_period, self.left, self.increment) =
                    (moves, Some(left), increment);
                self.each_move = None;
            }
            ("st", [time]) => self.each_move = Some(seconds(time)?),
            ("sd", [plies]) => self.depth = Some(plies.parse().ok()?),
            ("nps", [rate]) => {
                self.nodes_for_a_second = Some(rate.parse().ok()?).filter(|&rate| rate > 0.0)
            }
            ("time", [centiseconds]) => self.left = Some(seconds(centiseconds)? / 100),
            _ => return None,
        }
        Some(())
    }

    /// Adds the limits for the engine's next move, after it has made `moves_made`.
    pub fn limit(&self, limits: &mut Limits, moves_made: usize) {
        let clock = self.left.filter(|_| self.each_move.is_none()).map(|left| {
            let (clock, period) =
                (Clock { left, increment: self.increment }, self.moves_in_a_period);
            (moves_made as u32)
                .checked_rem(period)
                .map_or(clock, |made| clock.with_moves_to_go(period - made))
        });
        let time = self.each_move.or(clock.map(Clock::allowance)).unwrap_or(USUAL_TIME);
        match self.nodes_for_a_second {
            Some(rate) => limits.limit_simulations((rate * time.as_secs_f64()) as u64),
            None if clock.is_some() => limits.clock = clock,
            // XBoard's own clock starts a little before the engine's.
            None => limits.time = Some(time.mul_f32(0.95)),
        }
        self.depth.into_iter().for_each(|plies| limits.limit_depth(plies));
    }
}

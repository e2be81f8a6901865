//! The controlling side of the XBoard protocol, version 2.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use agoge_engine::notation::plain_name;
use agoge_engine::notation::xboard::{known, shift_ranks};

use super::process::Process;
use super::{Connection, GameState, HANG_TIMEOUT, Reply, Setup, hang_deadline, quoted};
use crate::player::Withdrawal;
use agoge_search::Effort;
use agoge_search::Stop;

/// An engine that announces no features in this time speaks version 1.
const TIME_FOR_FEATURES: Duration = Duration::from_secs(2);

/// A connection to an XBoard engine.
pub struct XBoard {
    process: Process,
    features: HashMap<String, String>,
    variant: String,
    /// The plies of this game that the engine knows of.
    plies: usize,
    pings: u64,
    pace: Pace,
}

/// Makes an engine take the same time per move as its opponent, on average.
///
/// `st` will not do: some engines read it in whole seconds, and most use only a part of it. So the
/// engine is shown a clock that grows while it is under its allowance and shrinks while it is over.
#[derive(Default)]
struct Pace {
    /// The time that the engine has left unused so far, in units of one move's allowance.
    saved: f64,
}

impl Pace {
    /// The clock shown to an engine that is on pace, in units of one move's allowance.
    const USUAL_CLOCK: f64 = 40.0;
    /// How much the clock grows for each unit of time saved.
    const GAIN: f64 = 4.0;

    fn clock(&self, each_move: Duration) -> Duration {
        each_move.mul_f64((Self::USUAL_CLOCK + Self::GAIN * self.saved).max(2.0))
    }

    fn charge(&mut self, each_move: Duration, spent: Duration) {
        self.saved = (self.saved + 1.0 - spent.div_duration_f64(each_move)).clamp(-40.0, 40.0);
    }
}

/// The `name=value` pairs of a `feature` line. A value in quotes may hold spaces.
fn read_features(mut rest: &str) -> Vec<(String, String)> {
    let mut features = Vec::new();
    while let Some((name, after)) = rest.split_once('=') {
        let value;
        (value, rest) = match after.strip_prefix('"') {
            Some(inside) => inside.split_once('"').unwrap_or((inside, "")),
            None => after.split_once(' ').unwrap_or((after, "")),
        };
        features.push((name.trim().to_owned(), value.to_owned()));
    }
    features
}

/// Fails on a line in which the engine resigns, or refuses the last move.
fn check(line: &str) -> Result<(), Withdrawal> {
    let lower = line.to_ascii_lowercase();
    if lower.starts_with("resign") || is_claim(line) && lower.contains("resign") {
        Err(Withdrawal::Resigns)
    } else if lower.starts_with("illegal move") {
        Err(Withdrawal::Forfeits(format!("refused a legal move: {}", quoted(line))))
    } else {
        Ok(())
    }
}

/// Fails on a line in which the engine refuses the variant or the position.
fn check_set_up(line: &str) -> Result<(), Withdrawal> {
    let lower = line.to_ascii_lowercase();
    if lower.starts_with("error") && lower.contains("variant") || lower.contains("illegal position")
    {
        return Err(Withdrawal::Forfeits(format!("refused the game: {}", quoted(line))));
    }
    Ok(())
}

/// The move in a line, in any of the forms that the protocol has had.
fn move_in(line: &str) -> Option<&str> {
    let is_number = |word: &str| word.trim_end_matches('.').parse::<u32>().is_ok();
    match line.split_whitespace().take(5).collect::<Vec<_>>()[..] {
        ["move", mv, ..] | ["My", "move", "is:", mv, ..] | ["My", "move", "is", ":", mv] => {
            Some(mv)
        }
        [number, "...", mv, ..] if is_number(number) => Some(mv),
        _ => None,
    }
}

fn is_claim(line: &str) -> bool {
    matches!(line.split([' ', '{']).next(), Some("1-0" | "0-1" | "1/2-1/2"))
}

impl XBoard {
    /// Makes the handshake, checks the engine's features and sets its options.
    pub fn handshake(process: Process, setup: &Setup, stop: &Stop) -> Result<Self, Withdrawal> {
        process.send("xboard\nprotover 2");
        let (mut features, mut options) = (HashMap::new(), Vec::new());
        let mut deadline = Instant::now() + TIME_FOR_FEATURES;
        while features.get("done").is_none_or(|done| done != "1")
            && let Some(line) = process.read(deadline, stop)?
        {
            for (name, value) in read_features(line.strip_prefix("feature ").unwrap_or_default()) {
                process.send(format!(
                    "{} {name}",
                    if name == "san" { "rejected" } else { "accepted" }
                ));
                match (name.as_str(), value.as_str()) {
                    ("done", "0") if !features.contains_key("done") => deadline += HANG_TIMEOUT,
                    ("option", _) => options.extend(value.split(" -").next().map(str::to_owned)),
                    _ => {}
                }
                features.insert(name, value);
            }
        }
        let own = known()
            .find(|known| known.ours == setup.variant)
            .map_or(&*setup.variant, |known| known.theirs);
        let mut listed = features.get("variants").into_iter().flat_map(|names| names.split(','));
        let variant = listed
            .find(|name| plain_name(name) == plain_name(own))
            .unwrap_or(own)
            .trim()
            .to_owned();
        let engine = Self { process, features, variant, plies: 0, pings: 0, pace: Pace::default() };
        engine.check_that_it_can_play(setup).map_err(Withdrawal::Forfeits)?;
        for (name, value) in &setup.options {
            if !options.contains(name) {
                return Err(Withdrawal::Forfeits(format!("has no option `{name}`")));
            }
            engine.process.send(format!("option {name}={value}"));
        }
        Ok(engine)
    }

    fn check_that_it_can_play(&self, setup: &Setup) -> Result<(), String> {
        let plays = |known: &String| known.split(',').any(|name| name.trim() == self.variant);
        if !self.features.get("variants").is_none_or(plays) {
            Err(format!("does not play `{}`", setup.variant))
        } else if setup.needs_positions && !self.has("setboard") {
            Err("has no `setboard`: give it openings as moves from the start, in PGN".to_owned())
        } else if matches!(setup.effort, Effort::Simulations(_)) && !self.has("nps") {
            Err("cannot count nodes: give it --movetime or --against-movetime".to_owned())
        } else {
            Ok(())
        }
    }

    fn has(&self, feature: &str) -> bool {
        self.features.get(feature).is_some_and(|value| value == "1")
    }

    /// Whether the engine has switched off a feature that is on by default.
    fn lacks(&self, feature: &str) -> bool {
        self.features.get(feature).is_some_and(|value| value == "0")
    }

    /// Pings the engine, and passes each line up to its `pong` to `on_line`. Does nothing if it has
    /// no `ping`.
    fn catch_up(
        &mut self,
        stop: &Stop,
        on_line: fn(&str) -> Result<(), Withdrawal>,
    ) -> Result<(), Withdrawal> {
        if !self.has("ping") {
            return Ok(());
        }
        self.pings += 1;
        self.process.send(format!("ping {}", self.pings));
        let pong = format!("pong {}", self.pings);
        let is_pong = |line: &str| on_line(line).map(|()| (line == pong).then_some(()));
        self.process.wait_for("`pong`", Instant::now() + HANG_TIMEOUT, stop, is_pong)
    }

    fn clock(&self, effort: Effort) -> Option<Duration> {
        match effort {
            Effort::Simulations(_) => None,
            Effort::Time(each_move) => Some(self.pace.clock(each_move)),
            Effort::Clock(clock) => Some(clock.left),
        }
    }
}

impl Connection for XBoard {
    fn can_play_again(&self) -> bool {
        self.has("ping") && !self.lacks("reuse")
    }

    fn begin_game(&mut self, state: &GameState, stop: &Stop) -> Result<(), Withdrawal> {
        self.process.send("new");
        if self.variant != "normal" {
            self.process.send(format!("variant {}", self.variant));
        }
        self.process.send("force\neasy\npost");
        let starts_elsewhere =
            known().any(|known| known.theirs == self.variant && known.start.is_some());
        if let Some(fen) = state.fen.as_ref().or(starts_elsewhere.then_some(&state.start)) {
            self.process.send(format!("setboard {fen}"));
        }
        let seconds = self.clock(state.effort).map_or(0, |clock| clock.as_secs().max(1));
        let level =
            |increment: f64| format!("level 0 {}:{:02} {increment}", seconds / 60, seconds % 60);
        self.process.send(match state.effort {
            Effort::Simulations(nodes) => format!("nps {nodes}\nst 1"),
            Effort::Time(_) => level(0.0),
            Effort::Clock(clock) => level(clock.increment.as_secs_f64()),
        });
        self.plies = 0;
        self.catch_up(stop, check_set_up)
    }

    fn think(&mut self, state: &GameState, stop: &Stop) -> Result<Reply, Withdrawal> {
        let prefix = if self.has("usermove") { "usermove " } else { "" };
        for mv in &state.moves[self.plies..] {
            self.process.send(format!("{prefix}{}", shift_ranks(mv, state.ranks, -1)));
        }
        // A claim made with an earlier move is passed over here: only the rules end a game.
        self.catch_up(stop, check)?;
        if let Some(clock) = self.clock(state.effort).filter(|_| !self.lacks("time")) {
            let centiseconds = clock.as_millis().div_ceil(10);
            self.process.send(format!("time {centiseconds}\notim {centiseconds}"));
        }
        let (began, mut nodes) = (Instant::now(), 0);
        self.process.send("go");
        let mv = self.process.wait_for("its move", hang_deadline(state.effort), stop, |line| {
            check(line).and_then(|()| check_set_up(line))?;
            if let Some(mv) = move_in(line) {
                return Ok(Some(mv.to_owned()));
            }
            match line.split_whitespace().take(5).collect::<Vec<_>>()[..] {
                _ if is_claim(line) => {
                    return Err(Withdrawal::Forfeits(format!(
                        "made the false claim {}",
                        quoted(line)
                    )));
                }
                // A line of thinking is: depth, score, time, nodes, moves.
                [depth, _, _, count, ..] if depth.parse::<u32>().is_ok() => {
                    nodes = count.parse().unwrap_or(nodes)
                }
                _ => {}
            }
            Ok(None)
        })?;
        if let Effort::Time(each_move) = state.effort {
            self.pace.charge(each_move, began.elapsed());
        }
        self.process.send("force");
        self.plies = state.moves.len() + 1;
        Ok(Reply { mv: shift_ranks(&mv, state.ranks, 1), nodes })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_thrifty_engine_and_a_lavish_one_both_come_to_the_allowance() {
        let each_move = Duration::from_millis(100);
        for share_of_clock in [120, 15] {
            let (mut pace, mut total) = (Pace::default(), Duration::ZERO);
            for _ in 0..1000 {
                let spent = pace.clock(each_move) / share_of_clock;
                pace.charge(each_move, spent);
                total += spent;
            }
            assert!((total.as_secs_f64() - 100.0).abs() < 2.5, "{total:?}");
        }
    }
}

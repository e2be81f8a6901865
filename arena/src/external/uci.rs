//! The controlling side of UCI, with Fairy-Stockfish's options for variants.

use std::time::Instant;

use super::process::Process;
use super::{Connection, GameState, HANG_TIMEOUT, Reply, Setup, hang_deadline};
use crate::player::Withdrawal;
use agoge_search::Effort;
use agoge_search::Stop;

/// A connection to a UCI engine.
pub struct Uci(Process);

impl Uci {
    /// Makes the handshake, and sets the options and the variant.
    pub fn handshake(process: Process, setup: &Setup, stop: &Stop) -> Result<Self, Withdrawal> {
        process.send("uci");
        let mut offered: Vec<(String, String)> = Vec::new();
        process.wait_for("`uciok`", Instant::now() + HANG_TIMEOUT, stop, |line| {
            let option =
                line.strip_prefix("option name ").and_then(|rest| rest.split_once(" type "));
            offered.extend(option.map(|(name, values)| (name.to_owned(), values.to_owned())));
            Ok((line == "uciok").then_some(()))
        })?;
        let values = |wanted: &str| {
            let found = offered.iter().find(|(name, _)| name.eq_ignore_ascii_case(wanted));
            found.map(|(_, values)| values)
        };
        for (name, value) in &setup.options {
            values(name).ok_or(Withdrawal::Forfeits(format!("has no option `{name}`")))?;
            process.send(format!("setoption name {name} value {value}"));
        }
        let is_set =
            |wanted| setup.options.iter().any(|(name, _)| name.eq_ignore_ascii_case(wanted));
        let variant = &setup.variant;
        match values("UCI_Variant") {
            _ if is_set("UCI_Variant") => {}
            Some(known)
                if is_set("VariantPath") || known.split(' ').any(|word| word == variant) =>
            {
                process.send(format!("setoption name UCI_Variant value {variant}"));
            }
            _ if variant == "chess" => {}
            _ => {
                let advice = values("VariantPath")
                    .map_or("", |_| ". --engine-option VariantPath=FILE.ini may teach it");
                return Err(Withdrawal::Forfeits(format!("does not play `{variant}`{advice}")));
            }
        }
        let uci = Self(process);
        uci.wait_until_ready(stop)?;
        Ok(uci)
    }

    fn wait_until_ready(&self, stop: &Stop) -> Result<(), Withdrawal> {
        self.0.send("isready");
        let deadline = Instant::now() + HANG_TIMEOUT;
        self.0.wait_for("`readyok`", deadline, stop, |line| Ok((line == "readyok").then_some(())))
    }
}

impl Connection for Uci {
    fn begin_game(&mut self, _: &GameState, stop: &Stop) -> Result<(), Withdrawal> {
        self.0.send("ucinewgame");
        self.wait_until_ready(stop)
    }

    fn think(&mut self, state: &GameState, stop: &Stop) -> Result<Reply, Withdrawal> {
        let start = state.fen.as_ref().map_or("startpos".to_owned(), |fen| format!("fen {fen}"));
        self.0.send(match state.moves.join(" ") {
            moves if moves.is_empty() => format!("position {start}"),
            moves => format!("position {start} moves {moves}"),
        });
        self.0.send(match state.effort {
            Effort::Simulations(nodes) => format!("go nodes {nodes}"),
            Effort::Time(time) => format!("go movetime {}", time.as_millis()),
            Effort::Clock(clock) => {
                let (left, more) = (clock.left.as_millis(), clock.increment.as_millis());
                format!("go wtime {left} btime {left} winc {more} binc {more}")
            }
        });
        let mut nodes = 0;
        self.0.wait_for("its move", hang_deadline(state.effort), stop, |line| {
            let mut words = line.split_whitespace();
            if words.next() == Some("bestmove") {
                return Ok(Some(Reply { mv: words.next().unwrap_or_default().to_owned(), nodes }));
            }
            let count = words.skip_while(|&word| word != "nodes").nth(1);
            nodes = count.and_then(|count| count.parse().ok()).unwrap_or(nodes);
            Ok(None)
        })
    }
}

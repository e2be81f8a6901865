//! The controlling side of UCI, with Fairy-Stockfish's options for variants.

use std::collections::HashMap;
use std::time::Instant;

use agoge_engine::notation::plain_name;

use super::process::Process;
use super::{Connection, GameState, HANG_TIMEOUT, Reply, Setup, hang_deadline, quoted};
use crate::player::Withdrawal;
use agoge_search::Effort;
use agoge_search::Stop;

const VARIANT: &str = "uci_variant";
const VARIANT_PATH: &str = "variantpath";

/// A connection to a UCI engine.
pub struct Uci(Process);

impl Uci {
    /// Makes the handshake, and sets the options and the variant.
    pub fn handshake(process: Process, setup: &Setup, stop: &Stop) -> Result<Self, Withdrawal> {
        let (uci, variant) = (Self(process), &setup.variant);
        let mut offered = uci.options(stop)?;
        let given = |wanted: &str| {
            setup.options.iter().rfind(|(name, _)| name.eq_ignore_ascii_case(wanted))
        };
        for (name, value) in &setup.options {
            if !offered.contains_key(&name.to_lowercase()) {
                return Err(Withdrawal::Forfeits(format!("has no option `{name}`")));
            } else if !name.eq_ignore_ascii_case(VARIANT) {
                uci.0.send(format!("setoption name {name} value {value}"));
            }
        }
        let path = given(VARIANT_PATH).map(|(_, path)| path);
        if path.is_some() {
            // An engine lists the variants that it has read, and silently ignores any other name.
            offered = uci.options(stop)?;
        }
        let variant = given(VARIANT).map_or(variant, |(_, name)| name);
        let known =
            offered.get(VARIANT).into_iter().flat_map(|values| values.split(" var ").skip(1));
        let listed = known.map(str::trim).find(|name| plain_name(name) == plain_name(variant));
        let mut is_taken = listed.is_some() || variant == "chess";
        if offered.contains_key(VARIANT) {
            uci.0.send(format!("setoption name UCI_Variant value {}", listed.unwrap_or(variant)));
        }
        let announcement = format!("info string variant {variant} ");
        uci.wait_until_ready(stop, |line| is_taken |= line.starts_with(&announcement))?;
        let advice = match path {
            _ if is_taken => return Ok(uci),
            Some(path) => format!(": it found no such section in {}", quoted(path)),
            None if offered.contains_key(VARIANT_PATH) => {
                ". --engine-option VariantPath=FILE.ini may teach it".to_owned()
            }
            None => String::new(),
        };
        Err(Withdrawal::Forfeits(format!("does not play `{variant}`{advice}")))
    }

    /// Asks for the engine's options. Gives the rest of each one's line, by its name in lower case.
    fn options(&self, stop: &Stop) -> Result<HashMap<String, String>, Withdrawal> {
        self.0.send("uci");
        let mut offered = HashMap::new();
        self.0.wait_for("`uciok`", Instant::now() + HANG_TIMEOUT, stop, |line| {
            let option =
                line.strip_prefix("option name ").and_then(|rest| rest.split_once(" type "));
            offered.extend(option.map(|(name, values)| (name.to_lowercase(), values.to_owned())));
            Ok((line == "uciok").then_some(()))
        })?;
        Ok(offered)
    }

    fn wait_until_ready(
        &self,
        stop: &Stop,
        mut on_line: impl FnMut(&str),
    ) -> Result<(), Withdrawal> {
        self.0.send("isready");
        self.0.wait_for("`readyok`", Instant::now() + HANG_TIMEOUT, stop, |line| {
            on_line(line);
            Ok((line == "readyok").then_some(()))
        })
    }
}

impl Connection for Uci {
    fn begin_game(&mut self, _: &GameState, stop: &Stop) -> Result<(), Withdrawal> {
        self.0.send("ucinewgame");
        self.wait_until_ready(stop, |_| {})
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

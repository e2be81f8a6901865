//! How a match stands, and how that is printed.

use std::fmt;

use agoge_arena::statistics::{MatchScore, Sprt, Tally};
use agoge_arena::{Played, Spent, first_players_side};
use agoge_engine::{Bitboard, Reason};
use agoge_verdict::text::{count, percent, percent_range};
use serde_json::json;

/// A sequential test is given up after this many forfeited or repeated games in a row.
const MOST_FUTILE_GAMES: u64 = 50;

/// The results of a match so far. Each array has the first player's entry, then the second's.
pub struct Standing {
    names: [String; 2],
    hypotheses: Option<(f64, f64)>,
    results: MatchScore,
    forfeits: [u64; 2],
    /// The losses on time, which the results count like any others.
    time_losses: [u64; 2],
    spent: [Spent; 2],
    /// Games in a row that were forfeited or repeated, and so said nothing.
    futile: u64,
}

impl Standing {
    pub fn new(names: [String; 2], hypotheses: Option<(f64, f64)>) -> Self {
        Self {
            names,
            hypotheses,
            results: MatchScore::default(),
            forfeits: [0; 2],
            time_losses: [0; 2],
            futile: 0,
            spent: Default::default(),
        }
    }

    pub fn add<B: Bitboard>(&mut self, played: &Played<B>) {
        let (side, distinct) = (first_players_side(played.number), self.results.distinct());
        self.spent[0] += played.spent[side];
        self.spent[1] += played.spent[!side];
        let loser = usize::from(played.outcome.winner == Some(side));
        self.time_losses[loser] += u64::from(played.outcome.reason == Reason::TimeForfeit);
        match played.fault {
            Some(_) => self.forfeits[loser] += 1,
            None => self.results.add(played.paired()),
        }
        self.futile = if self.results.distinct() > distinct { 0 } else { self.futile + 1 };
    }

    pub fn forfeits(&self) -> u64 {
        self.forfeits.iter().sum()
    }

    pub fn games(&self) -> u64 {
        self.results.tally.games() + self.forfeits()
    }

    fn sprt(&self) -> Option<Sprt> {
        self.hypotheses.map(|(elo0, elo1)| self.results.test(elo0, elo1))
    }

    /// Whether a sequential test is over. It is looked at only between pairs.
    pub fn is_settled(&self) -> bool {
        self.games().is_multiple_of(2)
            && self.sprt().is_some_and(|sprt| sprt.accepted.is_some() || self.is_stuck())
    }

    /// Whether a sequential test has been given up, because its games have stopped adding evidence.
    pub fn is_stuck(&self) -> bool {
        self.hypotheses.is_some() && self.futile >= MOST_FUTILE_GAMES
    }

    /// The score and the log-likelihood ratio, as the end of a progress line.
    pub fn so_far(&self) -> String {
        let score = self.results.score().map(|score| format!("; score {}", percent(score.value)));
        let test = self.sprt().map(|sprt| format!(", LLR {:+.2}", sprt.llr));
        score.into_iter().chain(test).collect()
    }

    pub fn to_json(&self) -> serde_json::Value {
        let (Tally { wins, draws, losses, unfinished }, score) =
            (self.results.tally, self.results.score());
        let [first, second] = self.spent;
        json!({
            "games": self.games(),
            "distinct": self.results.distinct(),
            "wins": wins,
            "draws": draws,
            "losses": losses,
            "unfinished": unfinished,
            "forfeits": self.forfeits(),
            "time_losses": self.time_losses[0],
            "score": score.map(|score| score.value),
            "score_low": score.map(|score| score.low),
            "score_high": score.map(|score| score.high),
            "elo": self.results.elo(),
            "sprt": self.sprt(),
            "moves": first.moves,
            "nodes": first.simulations,
            "seconds": first.time.as_secs_f64(),
            "opponent": {
                "forfeits": self.forfeits[1],
                "time_losses": self.time_losses[1],
                "moves": second.moves,
                "nodes": second.simulations,
                "seconds": second.time.as_secs_f64(),
            },
        })
    }
}

impl fmt::Display for Standing {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (Tally { wins, draws, losses, unfinished }, [first, second]) =
            (self.results.tally, &self.names);
        writeln!(
            f,
            "{first} against {second}: {wins} won, {draws} drawn, {losses} lost, {unfinished} unfinished"
        )?;
        if let Some((score, elo)) = self.results.score().zip(self.results.elo()) {
            let (interval, distinct) = (percent_range(score), self.results.distinct());
            writeln!(
                f,
                "Score {} (95%: {interval}), from {distinct} distinct games",
                percent(score.value)
            )?;
            writeln!(f, "Elo {:+.0} (95%: {:+.0} to {:+.0})", elo.value, elo.low, elo.high)?;
        }
        if let Some(Sprt { elo0, elo1, llr, bound, accepted }) = self.sprt() {
            let finding =
                accepted.map_or("undecided".to_owned(), |which| format!("{which} accepted"));
            writeln!(
                f,
                "SPRT of H0 {elo0:+} against H1 {elo1:+} Elo: {finding} (LLR {llr:+.2}, bounds +-{bound:.2})"
            )?;
        }
        for (nth, name) in self.names.iter().enumerate() {
            let (forfeits, time_losses, spent) =
                (self.forfeits[nth], self.time_losses[nth], self.spent[nth]);
            if spent.simulations > 0 {
                let nodes = spent.simulations / spent.moves;
                let milliseconds = 1e3 * spent.time.as_secs_f64() / spent.moves as f64;
                writeln!(f, "{name} took {milliseconds:.1} ms and {} nodes a move", count(nodes))?;
            }
            if time_losses > 0 {
                writeln!(
                    f,
                    "{name} lost {time_losses} of {} games on time, which the score counts",
                    self.games()
                )?;
            }
            if forfeits > 0 {
                writeln!(
                    f,
                    "{name} forfeited {forfeits} of {} games, which the score leaves out",
                    self.games()
                )?;
            }
        }
        Ok(())
    }
}

//! How a match stands, and how that is printed.

use agoge_engine::Bitboard;
use agoge_selfplay::arena::{Played, Spent, Tally, first_players_side};
use agoge_verdict::statistics::duel::{Bout, Duel, Sprt};
use agoge_verdict::text::{count, percent, percent_range};
use anyhow::Result;
use serde_json::json;

use crate::commands::say;

const MOST_FUTILE_GAMES: u64 = 50;

/// Each array has the first player's entry, then the second's.
pub struct Standing<'a> {
    names: [&'a str; 2],
    hypotheses: Option<(f64, f64)>,
    duel: Duel,
    forfeits: [u64; 2],
    spent: [Spent; 2],
    /// Games in a row that were forfeited or repeated, and so said nothing.
    futile: u64,
}

impl<'a> Standing<'a> {
    pub fn new(names: [&'a str; 2], hypotheses: Option<(f64, f64)>) -> Self {
        Self {
            names,
            hypotheses,
            duel: Duel::default(),
            forfeits: [0; 2],
            futile: 0,
            spent: Default::default(),
        }
    }

    pub fn add<B: Bitboard>(&mut self, played: &Played<B>) {
        let (side, distinct) = (first_players_side(played.number), self.duel.distinct());
        self.spent[0] += played.spent[side];
        self.spent[1] += played.spent[!side];
        match played.fault {
            Some(_) => self.forfeits[usize::from(played.outcome.winner == Some(side))] += 1,
            None => self.duel.add(Bout::of(played)),
        }
        self.futile = if self.duel.distinct() > distinct { 0 } else { self.futile + 1 };
    }

    pub fn forfeits(&self) -> u64 {
        self.forfeits.iter().sum()
    }

    pub fn games(&self) -> u64 {
        self.duel.tally.games() + self.forfeits()
    }

    fn sprt(&self) -> Option<Sprt> {
        self.hypotheses.map(|(elo0, elo1)| self.duel.test(elo0, elo1))
    }

    /// Whether a sequential test is over. It is looked at only between pairs.
    pub fn is_settled(&self) -> bool {
        self.games().is_multiple_of(2)
            && self.sprt().is_some_and(|sprt| sprt.accepted.is_some() || self.is_stuck())
    }

    pub fn is_stuck(&self) -> bool {
        self.hypotheses.is_some() && self.futile >= MOST_FUTILE_GAMES
    }

    /// For the progress line.
    pub fn so_far(&self) -> String {
        let score = self.duel.score().map(|score| format!("; score {}", percent(score.value)));
        let test = self.sprt().map(|sprt| format!(", LLR {:+.2}", sprt.llr));
        score.into_iter().chain(test).collect()
    }

    pub fn print(&self, as_json: bool) -> Result<()> {
        if as_json { self.print_json() } else { self.print_words() }
    }

    fn print_json(&self) -> Result<()> {
        let (Tally { wins, draws, losses, unfinished }, score) =
            (self.duel.tally, self.duel.score());
        let [first, second] = self.spent;
        let object = json!({
            "games": self.games(),
            "distinct": self.duel.distinct(),
            "wins": wins,
            "draws": draws,
            "losses": losses,
            "unfinished": unfinished,
            "forfeits": self.forfeits(),
            "score": score.map(|score| score.value),
            "score_low": score.map(|score| score.low),
            "score_high": score.map(|score| score.high),
            "elo": self.duel.elo(),
            "sprt": self.sprt(),
            "moves": first.moves,
            "nodes": first.simulations,
            "seconds": first.time.as_secs_f64(),
            "opponent": {
                "forfeits": self.forfeits[1],
                "moves": second.moves,
                "nodes": second.simulations,
                "seconds": second.time.as_secs_f64(),
            },
        });
        say!("{object}");
        Ok(())
    }

    fn print_words(&self) -> Result<()> {
        let (Tally { wins, draws, losses, unfinished }, [first, second]) =
            (self.duel.tally, self.names);
        say!(
            "{first} against {second}: {wins} won, {draws} drawn, {losses} lost, {unfinished} unfinished"
        );
        if let Some((score, elo)) = self.duel.score().zip(self.duel.elo()) {
            let (interval, distinct) = (percent_range(score), self.duel.distinct());
            say!(
                "Score {} (95%: {interval}), from {distinct} distinct games",
                percent(score.value)
            );
            say!("Elo {:+.0} (95%: {:+.0} to {:+.0})", elo.value, elo.low, elo.high);
        }
        if let Some(Sprt { elo0, elo1, llr, bound, accepted }) = self.sprt() {
            let finding =
                accepted.map_or("undecided".to_owned(), |which| format!("{which} accepted"));
            say!(
                "SPRT of H0 {elo0:+} against H1 {elo1:+} Elo: {finding} (LLR {llr:+.2}, bounds +-{bound:.2})"
            );
        }
        for ((name, forfeits), spent) in self.names.into_iter().zip(self.forfeits).zip(self.spent) {
            if spent.simulations > 0 {
                let nodes = spent.simulations / spent.moves;
                let milliseconds = 1e3 * spent.time.as_secs_f64() / spent.moves as f64;
                say!("{name} took {milliseconds:.1} ms and {} nodes a move", count(nodes));
            }
            if forfeits > 0 {
                say!(
                    "{name} forfeited {forfeits} of {} games, which the score leaves out",
                    self.games()
                );
            }
        }
        Ok(())
    }
}

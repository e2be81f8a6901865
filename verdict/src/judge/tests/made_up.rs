//! The measurements of a sound game, and ways to change them.

use std::collections::BTreeMap;

use agoge_arena::statistics::{PairedGame, Tally};
use agoge_engine::{Color, Outcome, Reason};
use agoge_store::Experience;

use crate::measurements::*;
use crate::verdict::{Sample, Tactic};

pub const REPLICATES: usize = 4;

pub fn tally(wins: u64, draws: u64, losses: u64) -> Tally {
    Tally { wins, draws, losses, unfinished: 0 }
}

/// The part of `total` that falls to one of some `parts`, when it is dealt out evenly.
fn dealt(total: Tally, nth: usize, parts: usize) -> Tally {
    let part = |games: u64| (games + nth as u64) / parts as u64;
    let Tally { wins, draws, losses, unfinished } = total;
    Tally { unfinished: part(unfinished), ..tally(part(wins), part(draws), part(losses)) }
}

/// A table of nets that all play alike.
pub fn table(nets: usize, total: Tally) -> CrossTable {
    CrossTable::new(nets, |white, black| dealt(total, white * nets + black, nets * nets))
}

pub fn outcome(winner: Option<Color>) -> Outcome {
    Outcome { winner, reason: winner.map_or(Reason::Repetition, |_| Reason::Checkmate) }
}

pub fn sample(outcome: Outcome) -> Sample {
    Sample { title: outcome.sentence(), start: String::new(), moves: vec!["e2e4".into()], outcome }
}

pub fn experience(games: u64) -> Experience {
    Experience { games, core_seconds: games as f64 / 100.0, ..Experience::default() }
}

/// A symmetric, even and deep game, well learned and well measured, that raises no flag.
pub fn sound() -> Measurements {
    sound_with(REPLICATES)
}

pub fn sound_with(replicates: usize) -> Measurements {
    let script = |tactic, side| StrategyCount {
        tactic,
        side,
        tally: tally(0, 0, 200),
        best_game: sample(outcome(Some(side))),
    };
    let scripts = Color::BOTH.map(|side| Tactic::ALL.map(|tactic| script(tactic, side)));
    let usual = table(replicates, tally(4000, 2000, 4000));
    let measured = Measurements {
        variant: VariantFacts {
            name: "made-up".into(),
            rules_hash: 0,
            rules: String::new(),
            hides_information: false,
            starter: Color::White,
            is_symmetric: true,
        },
        training: experience(10_000 * replicates as u64),
        replicates: vec![experience(10_000); replicates],
        simulations: 50,
        balance: BalanceCounts { usual: usual.clone(), distinct: 1, swapped: None },
        games: GameCounts {
            plies: vec![40, 60],
            lead_changes: vec![0, 1],
            endings: Vec::new(),
            samples: Vec::new(),
        },
        habits: HabitCounts {
            branching: 30.0,
            piece_activity: BTreeMap::new(),
            openings: Vec::new(),
            beginnings: vec![1, 1],
            main_line: (10, sample(outcome(None))),
            main_line_had_choices: true,
        },
        proof: None,
        ladder: LadderCounts { players: Vec::new(), newest: 0, pairings: Vec::new() },
        strategies: scripts.into_iter().flatten().collect(),
        exploiter: None,
        trend: TrendCounts::default(),
        handicap: None,
        head_start: None,
        material: MaterialSamples::default(),
        puzzles: Vec::new(),
        started_from: None,
        officers: None,
        ranks: None,
    };
    measured.with_table(usual).with_ladder(tally(1700, 0, 300))
}

impl Measurements {
    /// Sets the main games, with the endings and the samples that go with them.
    pub(super) fn with_table(mut self, usual: CrossTable) -> Self {
        let outcomes = [Some(Color::White), Some(Color::Black), None].map(outcome);
        let endings = outcomes.into_iter().chain([Outcome::UNFINISHED]).enumerate();
        let endings = endings.map(|(nth, outcome)| {
            let counted = CrossTable::new(usual.nets(), |white, black| {
                let cell = usual.among(|a, b| (a, b) == (white, black));
                let games = [cell.wins, cell.losses, cell.draws, cell.unfinished][nth];
                tally(games, 0, cell.games() - games)
            });
            (outcome, counted)
        });
        self.games.endings = endings.filter(|(_, table)| table.all().wins > 0).collect();
        self.games.samples = self.games.endings.iter().map(|ending| sample(ending.0)).collect();
        self.balance.usual = usual;
        self
    }

    pub(super) fn with_results(self, total: Tally) -> Self {
        let usual = table(self.replicates.len(), total);
        self.with_table(usual)
    }

    /// Makes the sides unlike. `swapped` is White's results when Black starts, if Black can.
    pub(super) fn with_unlike_sides(mut self, swapped: Option<Tally>) -> Self {
        self.variant.is_symmetric = false;
        self.balance.swapped = swapped.map(|total| table(self.balance.usual.nets(), total));
        self
    }

    /// Sets the number of games that share the commonest opening, and the number of the others.
    pub(super) fn with_openings(mut self, alike: u64, others: u64) -> Self {
        let games = (alike + others) as usize;
        (self.games.plies, self.games.lead_changes) = (vec![50; games], vec![0; games]);
        self.habits.beginnings = [vec![alike], vec![1; others as usize]].concat();
        self
    }

    /// Sets a ladder of four steps, in each of which the upper rung has these results.
    pub(super) fn with_ladder(mut self, step: Tally) -> Self {
        let replicates = self.replicates.len();
        let player =
            |(games, simulations)| Player::mean_of([experience(games)].iter(), simulations);
        let pairing = |first| PairingCount {
            first,
            second: first - 1,
            by_replicate: (0..replicates).map(|nth| dealt(step, nth, replicates)).collect(),
        };
        self.ladder = LadderCounts {
            players: [(0, 0), (0, 25), (3000, 25), (10_000, 25), (10_000, 50)].map(player).into(),
            newest: 3,
            pairings: (1..5).map(pairing).collect(),
        };
        self
    }

    pub(super) fn with_script(mut self, tactic: Tactic, side: Color, tally: Tally) -> Self {
        let is_wanted = |count: &&mut StrategyCount| (count.tactic, count.side) == (tactic, side);
        self.strategies.iter_mut().find(is_wanted).unwrap().tally = tally;
        self
    }

    /// Sets the results of random moves with each side.
    pub(super) fn with_controls(self, tally: Tally) -> Self {
        let with = |measured: Self, side| measured.with_script(Tactic::Random, side, tally);
        Color::BOTH.into_iter().fold(self, with)
    }

    pub(super) fn with_proof(mut self, winner: Option<Color>) -> Self {
        self.proof = Some(Proof { method: "exhaustive", game: sample(outcome(winner)) });
        self
    }

    /// Sets White's results with two pawns fewer.
    pub(super) fn with_handicap(mut self, total: Tally) -> Self {
        let table = table(self.balance.usual.nets(), total);
        self.handicap = Some(HandicapCounts { pawns: 2, table });
        self
    }

    pub(super) fn with_exploiter(mut self, tally: Tally) -> Self {
        self.exploiter = Some(ExploiterCounts { training: experience(6000), tally });
        self
    }

    /// Sets White's results after the starter's free moves.
    pub(super) fn with_head_start(mut self, total: Tally) -> Self {
        self.head_start = Some(table(self.balance.usual.nets(), total));
        self
    }

    /// Sets the results of a deeper search.
    pub(super) fn with_deeper(mut self, total: Tally) -> Self {
        let player = Player { simulations: 4 * self.simulations, ..self.main_player() };
        self.trend.deeper = Some((player, table(self.balance.usual.nets(), total)));
        self
    }

    /// Adds officers. `mail` is each game's number of reports, and how many of them are false.
    pub(super) fn with_officers(mut self, wins: u64, losses: u64, mail: &[(f64, f64)]) -> Self {
        let replicates = self.replicates.len();
        let against_unread = (0..wins + losses).map(|game| {
            let side = Color::BOTH[game as usize % 2];
            let outcome = outcome(Some(if game < wins { side } else { !side }));
            let paired = PairedGame { pair: game / 2, side, outcome, fingerprint: game };
            (game as usize / 2 % replicates, paired)
        });
        let games = mail.iter().enumerate().map(|(game, &(reports, lies))| OfficerShares {
            replicate: game % replicates,
            reports,
            claims: lies,
            false_claims: lies,
            moves: vec![1.0],
            ..OfficerShares::default()
        });
        self.officers = Some(OfficerCounts {
            names: vec!["centre".into()],
            against_unread: against_unread.collect(),
            largest_command_at_start: 0.5,
            games: games.collect(),
        });
        self
    }
}

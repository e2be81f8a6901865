//! Successive halving among the changes, played by the nets of the unchanged game with no further training.

use std::collections::HashSet;
use std::time::Duration;

use agoge_arena::statistics::Tally;
use agoge_engine::{Color, with_rules};
use agoge_search::Budget;
use agoge_store::{NetFile, Run};
use agoge_verdict::Verdict;
use anyhow::{Context, Result};

use super::candidates::Lister;
use super::change::{self, Change, Topic};
use super::trial::{Trial, keep_best};
use super::{Goal, Terms};
use crate::{Job, warm};

/// The share of the time that each round gets, and the trials that it passes on.
const ROUNDS: [(f64, usize); 3] = [(0.45, 16), (0.35, 14), (0.2, 8)];
/// The pairs of changes that join the second round.
const PAIRS: usize = 24;
/// The fewest core-seconds that a trial is worth. With less for each, the piece values choose among them.
const LEAST_CORE_SECONDS: f64 = 0.6;
const FEWEST_TRIALS: usize = 4;
const MOST_NETS: usize = 8;
/// The log-odds that a pawn is taken to be worth, where the verdict could not measure the gap in pawns.
const LOG_ODDS_OF_A_PAWN: f64 = 0.4;

fn log_odds(score: f64) -> f64 {
    let score = score.clamp(0.005, 0.995);
    (score / (1.0 - score)).ln()
}

struct Screen<'a> {
    terms: &'a Terms,
    base: &'a Run,
    nets: Vec<NetFile>,
    job: &'a Job<'a>,
    /// The hashes of all the rules that have been entered, so that none is entered twice.
    seen: HashSet<u64>,
}

impl Screen<'_> {
    fn enter(&mut self, changes: &[&Change]) -> Option<Trial> {
        let (rules, variant) = change::apply(&self.terms.rules, changes.iter().copied())?;
        let mut themes: Vec<String> =
            changes.iter().map(|one| format!("{:?} {}", one.topic, one.letters)).collect();
        themes.sort();
        self.seen.insert(variant.hash()).then(|| Trial {
            changes: changes.iter().map(|change| change.words.clone()).collect(),
            theme: themes.join(", "),
            rules,
            usual: Tally::default(),
            swapped: Tally::default(),
        })
    }

    fn play(&self, trials: &mut [Trial], time: Duration) -> Result<()> {
        let (deadline, count, mut games) = (std::time::Instant::now() + time, trials.len(), 0);
        let _stage = self.job.stage("Trying changes", Some(Budget::Until(deadline)));
        for (nth, trial) in
            trials.iter_mut().enumerate().take_while(|_| !self.job.stop.was_requested())
        {
            let variant = change::load(&trial.rules).context("changed rules no longer load")?;
            let inheritance = warm::inheritance(self.base.variant(), &variant);
            let nets = self
                .nets
                .iter()
                .map(|file| warm::carried(&file.net, &inheritance))
                .collect::<Result<_>>()?;
            let share = deadline.saturating_duration_since(std::time::Instant::now())
                / (count - nth) as u32;
            let before = trial.usual.games();
            trial.play(&variant, nets, self.terms.goal, share, self.job)?;
            games += trial.usual.games() - before;
            self.job.observer.advance(games, &|_| format!("; change {} of {count}", nth + 1));
        }
        Ok(())
    }

    /// The pairs whose effects, added up, should come nearest to the goal.
    fn pairs(&mut self, singles: &[(Change, Trial)], verdict: &Verdict, most: usize) -> Vec<Trial> {
        let (goal, base) = (self.terms.goal, super::figures(verdict));
        let mut ranked = Vec::new();
        for (nth, (first, a)) in singles.iter().enumerate() {
            for (second, b) in
                singles[..nth].iter().filter(|(second, _)| !first.clashes_with(second))
            {
                let [a, b] = [a, b].map(|trial| trial.figures(Color::White));
                let sum =
                    log_odds(a.white_score) + log_odds(b.white_score) - log_odds(base.white_score);
                let expected = super::trial::Figures {
                    white_score: 1.0 / (1.0 + (-sum).exp()),
                    draw_rate: a.draw_rate * b.draw_rate / base.draw_rate.max(0.01),
                    first_move: a.first_move.abs() + b.first_move.abs() - base.first_move.abs(),
                };
                // A pair in which one change does nearly all the work is only that change again.
                let helps = |own| {
                    goal.distance(own) < goal.distance(base)
                        && goal.distance(expected) + 0.02 < goal.distance(own)
                };
                if helps(a) && helps(b) {
                    ranked.push((goal.distance(expected), [second, first]));
                }
            }
        }
        ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
        ranked.iter().filter_map(|(_, pair)| self.enter(pair)).take(most).collect()
    }
}

/// The changes that the author allows, those whose worth is nearest to the gap first.
fn allowed(terms: &Terms, base: &Run, verdict: &Verdict) -> Vec<Change> {
    let score = verdict.white_score.value;
    let mut changes = with_rules!(base.variant(), |rules| {
        let lister = Lister { rules, values: &verdict.piece_values };
        match terms.goal {
            Goal::Sides => lister.favouring(if score > 0.5 { Color::Black } else { Color::White }),
            Goal::Draws | Goal::FirstMove => lister.even_handed(),
        }
    });
    // These topics are changed in `startFen`, which is only one array of a list.
    let is_listed = !base.variant().definition().other_start_fens.is_empty();
    let in_the_fen = [Topic::Material, Topic::Array, Topic::Starter, Topic::Castling];
    changes.retain(|change| {
        let is_locked = terms.locked_topics.contains(&change.topic)
            || is_listed && in_the_fen.contains(&change.topic);
        !is_locked && !change.letters.chars().any(|letter| terms.locked_letters.contains(letter))
    });
    let gap = verdict.gap_in_pawns.map_or(log_odds(score) / LOG_ODDS_OF_A_PAWN, |gap| gap.value);
    changes.sort_by(|a, b| (gap + a.worth).abs().total_cmp(&(gap + b.worth).abs()));
    changes
}

/// The few changed rules that are worth training on, the best first.
pub fn shortlist(
    terms: &Terms,
    base: &Run,
    verdict: &Verdict,
    time: Duration,
    job: &Job,
) -> Result<Vec<Trial>> {
    let parents = base.replicates()?;
    let trained = parents.iter().filter(|run| run.newest_net_number().is_ok()).take(MOST_NETS);
    let nets = trained.map(warm::newest).collect::<Result<_>>()?;
    let mut screen =
        Screen { terms, base, nets, job, seen: HashSet::from([base.variant().hash()]) };
    let room = |share: f64| {
        ((share * time.as_secs_f64() * job.threads as f64 / LEAST_CORE_SECONDS) as usize)
            .max(FEWEST_TRIALS)
    };
    let entered = allowed(terms, base, verdict)
        .into_iter()
        .filter_map(|change| Some((screen.enter(&[&change])?, change)));
    let (mut trials, changes): (Vec<_>, Vec<_>) = entered.take(room(ROUNDS[0].0)).unzip();
    for (round, (share, kept)) in ROUNDS.into_iter().enumerate() {
        screen.play(&mut trials, time.mul_f64(share))?;
        let singles: Vec<_> =
            changes.iter().cloned().zip(trials.iter().cloned()).filter(|_| round == 0).collect();
        let next_room = ROUNDS.get(round + 1).map_or(kept, |next| room(next.0));
        keep_best(&mut trials, terms.goal, kept.min(next_room));
        trials.extend(screen.pairs(&singles, verdict, PAIRS.min(next_room / 2)));
    }
    Ok(trials)
}

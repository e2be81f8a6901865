//! What a repair concludes, from verdicts alone.

use std::path::PathBuf;

use agoge_arena::statistics::Estimate;
use agoge_verdict::text::{percent, percent_range, points, range};
use agoge_verdict::{Flag, Verdict};
use serde::{Deserialize, Serialize};

use super::trial::Trial;
use super::{FEW_DRAWS, Goal, MARGIN, figures};

/// A proposal for equal sides is dropped if its score is further than this from a half.
const MOST_IMBALANCE: f64 = 0.1;
/// The flags that a proposal may not have.
const FAULTS: [Flag; 3] = [Flag::ForcedWin, Flag::TrivialStrategy, Flag::DrawDeath];

/// The figures of a verdict that a repair is about.
#[derive(Serialize, Deserialize)]
pub struct Standing {
    pub white_score: Estimate,
    pub draw_rate: Estimate,
    pub first_move: Option<Estimate>,
    /// The players that the figures rest on. With one, the intervals leave out the seed.
    pub replicates: usize,
    pub flags: Vec<Flag>,
}

#[derive(Serialize, Deserialize)]
pub struct Proposal {
    /// The change in words.
    pub change: String,
    /// The whole text of the changed rules.
    pub rules: String,
    #[serde(flatten)]
    pub standing: Standing,
    /// The run that rated it, which holds its report.
    pub run: PathBuf,
}

/// A finalist that is not proposed, and why.
#[derive(Serialize, Deserialize)]
pub struct Dropped {
    pub change: String,
    pub reason: String,
}

#[derive(Serialize, Deserialize)]
pub struct Outcome {
    pub format: u32,
    pub variant: String,
    pub goal: Goal,
    pub summary: String,
    pub unchanged: Standing,
    /// The best first.
    pub proposals: Vec<Proposal>,
    pub dropped: Vec<Dropped>,
}

/// A trial's changes as one sentence.
pub fn sentence(trial: &Trial) -> String {
    let lowered = |words: &String| words[..1].to_lowercase() + &words[1..];
    let later = trial.changes.iter().skip(1).map(lowered);
    trial.changes.iter().take(1).cloned().chain(later).collect::<Vec<_>>().join("; and ") + "."
}

impl Standing {
    fn of(verdict: &Verdict) -> Self {
        let Verdict { white_score, draw_rate, first_move, .. } = *verdict;
        Self {
            white_score,
            draw_rate,
            first_move,
            replicates: verdict.replicates.len().max(1),
            flags: verdict.flags.clone(),
        }
    }

    /// The figure that the goal is about, in words.
    pub fn words(&self, goal: Goal) -> String {
        match (goal, self.first_move) {
            (Goal::Draws, _) => format!(
                "{} of the games are drawn ({})",
                percent(self.draw_rate.value),
                percent_range(self.draw_rate)
            ),
            (Goal::FirstMove, Some(edge)) => format!(
                "the first move is worth {} points ({})",
                points(edge.value),
                range(edge, points)
            ),
            _ => format!(
                "White scores {} ({})",
                percent(self.white_score.value),
                percent_range(self.white_score)
            ),
        }
    }
}

/// Why a finalist's own verdict rules it out, if it does.
fn objection(goal: Goal, unchanged: &Verdict, changed: &Verdict) -> Option<String> {
    if let Some(finding) = changed.findings.iter().find(|finding| FAULTS.contains(&finding.flag)) {
        return Some(finding.text.clone());
    }
    let [before, after] = [unchanged, changed].map(|verdict| goal.distance(figures(verdict)));
    let is_mended = match goal {
        Goal::Sides => after <= MOST_IMBALANCE && after < before,
        Goal::Draws => after < before && changed.draw_rate.minus(unchanged.draw_rate).high < 0.0,
        Goal::FirstMove => after < before / 2.0,
    };
    (!is_mended).then(|| format!("Rated afresh, {}.", Standing::of(changed).words(goal)))
}

impl Outcome {
    fn without_proposals(goal: Goal, verdict: &Verdict, summary: &str) -> Self {
        let unchanged = Standing::of(verdict);
        let summary = format!("As it is, {}. {summary}", unchanged.words(goal));
        Self {
            format: verdict.format,
            variant: verdict.variant.clone(),
            goal,
            summary,
            unchanged,
            proposals: Vec::new(),
            dropped: Vec::new(),
        }
    }

    /// The outcome for a game that needs no repair, or cannot be shown to.
    pub(super) fn if_nothing_is_wrong(goal: Goal, verdict: &Verdict) -> Option<Self> {
        let (score, is_won) = (verdict.white_score, verdict.flags.contains(&Flag::ForcedWin));
        let summary = match (goal, verdict.first_move) {
            (Goal::Sides | Goal::FirstMove, _) if is_won => return None,
            (Goal::Sides, _) if score.low >= 0.5 - MARGIN && score.high <= 0.5 + MARGIN => {
                "The game is already fair."
            }
            (Goal::Sides, _) if score.covers(0.5) || (score.value - 0.5).abs() <= MARGIN => {
                "That is not clearly unfair, so nothing is proposed. A longer --time could tell."
            }
            (Goal::Draws, _) if figures(verdict).draw_rate < FEW_DRAWS => {
                "It has few draws already."
            }
            (Goal::FirstMove, None) => {
                "The other side cannot start from this array, so the move's worth cannot be measured."
            }
            (Goal::FirstMove, Some(edge))
                if edge.covers(0.0) || edge.value.abs() <= MARGIN / 2.0 =>
            {
                "That is too little to mend."
            }
            _ => return None,
        };
        Some(Self::without_proposals(goal, verdict, summary))
    }

    /// The finalists keep the order of the race, so that their figures have no part in choosing the best.
    /// Only those that miss the goal by more than the margin go after the others.
    pub(super) fn new(
        goal: Goal,
        unchanged: &Verdict,
        mut finalists: Vec<(&Trial, PathBuf, Verdict)>,
    ) -> Self {
        finalists.sort_by_key(|(.., verdict)| {
            goal != Goal::Draws && goal.distance(figures(verdict)) > MARGIN
        });
        let (mut proposals, mut dropped) = (Vec::new(), Vec::new());
        for (trial, run, verdict) in finalists {
            let change = sentence(trial);
            match objection(goal, unchanged, &verdict) {
                Some(reason) => dropped.push(Dropped { change, reason }),
                None => proposals.push(Proposal {
                    change,
                    rules: trial.rules.clone(),
                    standing: Standing::of(&verdict),
                    run,
                }),
            }
        }
        let summary = match proposals.is_empty() {
            true => "No change, or pair of changes, was found that mends it.",
            false => {
                "Each proposal's figures are from fresh players, which had no part in finding it."
            }
        };
        Self { proposals, dropped, ..Self::without_proposals(goal, unchanged, summary) }
    }
}

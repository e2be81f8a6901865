//! Verdicts side by side, and which of their differences are larger than the noise.

use std::collections::{BTreeMap, BTreeSet};

use agoge_arena::statistics::{Estimate, Z};
use agoge_engine::language::is_label;
use serde::Serialize;
use statrs::distribution::{ContinuousCDF, Normal};

use crate::Digest;
use crate::text::{core_time, percent, points, tenths, whole};

/// Training budgets are comparable if the largest is at most this multiple of the smallest.
const LIKE_TRAINING: f64 = 1.25;
/// The most chance that luck alone makes any difference significant, however many are compared.
pub const FALSE_ALARMS: f64 = 0.05;
const DEPTH_KEY: &str = "elo_range";

/// One figure, such as the draw rate, across all the compared runs.
#[derive(Serialize)]
pub struct Measure {
    pub key: &'static str,
    pub values: Vec<Option<Estimate>>,
    /// The difference between every two runs that have the figure.
    pub differences: Vec<Difference>,
    #[serde(skip)]
    pub label: &'static str,
    /// Formats a value of the figure.
    #[serde(skip)]
    pub format: fn(f64) -> String,
    /// Formats a difference in the figure, and names its unit.
    #[serde(skip)]
    pub change: (fn(f64) -> String, &'static str),
}

/// The figure of run `run` minus that of run `less`. Runs are numbered from 0, in the order given.
#[derive(Serialize)]
pub struct Difference {
    pub run: usize,
    pub less: usize,
    /// The difference with its own 95% interval, which does not allow for the other comparisons.
    #[serde(flatten)]
    pub estimate: Estimate,
    /// Whether it is larger than the noise, allowing for the number of comparisons.
    pub significant: bool,
}

/// A key of the rules whose value is not the same in every run.
#[derive(Debug, PartialEq, Serialize)]
pub struct RuleDifference<'a> {
    pub key: &'a str,
    /// The value in each run, or `None` where its rules do not set the key.
    pub values: Vec<Option<&'a str>>,
}

/// The keys in which the runs' rules differ, or `None` if a verdict does not record its rules.
pub fn rule_differences(verdicts: &[Digest]) -> Option<Vec<RuleDifference<'_>>> {
    let is_known = verdicts.iter().all(|verdict| !verdict.rules.trim().is_empty());
    let texts: Vec<&str> = verdicts.iter().map(|verdict| verdict.rules.as_str()).collect();
    is_known.then(|| differing_keys(&texts))
}

/// The keys in which some canonical texts of rules differ.
pub fn differing_keys<'a>(texts: &[&'a str]) -> Vec<RuleDifference<'a>> {
    let rules: Vec<_> = texts.iter().map(|text| settings(text)).collect();
    let keys: BTreeSet<&str> = rules.iter().flat_map(BTreeMap::keys).copied().collect();
    let each_key = keys.into_iter().map(|key| RuleDifference {
        key,
        values: rules.iter().map(|settings| settings.get(key).copied()).collect(),
    });
    let differs = |rule: &RuleDifference| rule.values.iter().any(|value| *value != rule.values[0]);
    each_key.filter(differs).collect()
}

/// The values of a rules text by their keys. The text is canonical, so equal rules are spelled alike.
fn settings(rules: &str) -> BTreeMap<&str, &str> {
    let is_a_rule =
        |line: &&str| !line.starts_with('[') && !line.split(' ').next().is_some_and(is_label);
    let lines = rules.lines().filter(is_a_rule);
    let pairs = lines.filter_map(|line| line.split_once('='));
    pairs.map(|(key, value)| (key.trim(), value.trim())).collect()
}

/// The number of players that a verdict rests on. An older file lists none, and rests on one.
pub fn replicates(verdict: &Digest) -> usize {
    verdict.replicates.len().max(1)
}

/// Whether chance can touch a difference. It cannot touch that of two exact figures, such as the
/// edges of equal armies.
fn is_noisy(difference: &Difference) -> bool {
    difference.estimate.margin() > 0.0
}

/// The number of comparisons that `significant` allows for.
pub fn comparisons(measures: &[Measure]) -> usize {
    let all = measures.iter().flat_map(|measure| &measure.differences);
    all.filter(|difference| is_noisy(difference)).count()
}

/// The two-sided p-value of a difference. The interval's margin on the side that faces zero is taken
/// as 1.96 standard errors, so that a skewed interval which holds zero is never significant.
fn p_value(Estimate { value, low, high }: Estimate) -> f64 {
    let margin = if value > 0.0 { value - low } else { high - value };
    if value == 0.0 { 1.0 } else { 2.0 * Normal::standard().sf(Z * value.abs() / margin.max(0.0)) }
}

/// Holm's method: the smallest of n p-values must be under `FALSE_ALARMS / n`, the next under
/// `FALSE_ALARMS / (n - 1)`, and so on until one fails.
fn allow_for_their_number<'a>(differences: impl Iterator<Item = &'a mut Difference>) {
    let noisy = differences.filter(|difference| is_noisy(difference));
    let mut ranked: Vec<_> =
        noisy.map(|difference| (p_value(difference.estimate), difference)).collect();
    ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
    let (count, mut all_passed) = (ranked.len(), true);
    for (rank, (p_value, difference)) in ranked.into_iter().enumerate() {
        all_passed &= p_value < FALSE_ALARMS / (count - rank) as f64;
        difference.significant = all_passed;
    }
}

/// The figures that `compare` prints, a row each.
pub fn measures(verdicts: &[Digest]) -> Vec<Measure> {
    let measure = |key, label, format, change, figure: fn(&Digest) -> Option<Estimate>| {
        let values: Vec<_> = verdicts.iter().map(figure).collect();
        let pairs = (0..values.len()).flat_map(|run| (0..run).map(move |less| (run, less)));
        let difference = |(run, less): (usize, usize)| {
            let estimate = values[run]?.minus(values[less]?);
            Some(Difference { run, less, estimate, significant: !estimate.covers(0.0) })
        };
        Measure {
            key,
            label,
            format,
            change,
            differences: pairs.filter_map(difference).collect(),
            values,
        }
    };
    let in_points = (points as fn(f64) -> String, "points");
    let mut measures = vec![
        measure(
            "white_score",
            "White's score",
            percent as fn(f64) -> String,
            in_points,
            |verdict| Some(verdict.white_score),
        ),
        measure("first_move", "First move, points", points, in_points, |verdict| {
            verdict.first_move
        }),
        measure("army", "White's army, points", points, in_points, |verdict| verdict.army),
        measure("draw_rate", "Draw rate", percent, in_points, |verdict| Some(verdict.draw_rate)),
        measure("unfinished_rate", "Unfinished", percent, in_points, |verdict| {
            Some(verdict.unfinished_rate)
        }),
        measure(DEPTH_KEY, "Depth, Elo", whole, (whole, "Elo"), Digest::elo_range),
        measure("gap_in_pawns", "White's lead, pawns", tenths, (tenths, "pawns"), |verdict| {
            verdict.gap_in_pawns
        }),
    ];
    allow_for_their_number(measures.iter_mut().flat_map(|measure| &mut measure.differences));
    measures
}

/// Why the runs' differences may come from something other than their rules.
pub fn warnings(verdicts: &[Digest], measures: &[Measure], names: &[String]) -> Vec<String> {
    let mut warnings = Vec::new();
    let listed =
        |item: fn(&Digest) -> String| verdicts.iter().map(item).collect::<Vec<_>>().join(", ");
    let seconds = || verdicts.iter().map(|verdict| verdict.budget.core_seconds);
    if seconds().fold(0.0, f64::max) > LIKE_TRAINING * seconds().fold(f64::MAX, f64::min) {
        let budgets = listed(|verdict| core_time(verdict.budget.core_seconds));
        warnings.push(format!(
            "the training budgets differ ({budgets}), and so may the figures for that reason alone"
        ));
    }
    if verdicts.windows(2).any(|pair| pair[0].budget.simulations != pair[1].budget.simulations) {
        let searches = listed(|verdict| verdict.budget.simulations.to_string());
        warnings.push(format!("the search budgets differ ({searches} simulations a move): `agoge report RUN --nodes N` measures each at one"));
    }
    let depth = measures.iter().find(|measure| measure.key == DEPTH_KEY);
    let leaves_out_the_seed = |run: usize| replicates(&verdicts[run]) < 2;
    let is_doubtful = |&Difference { run, less, significant, .. }: &Difference| {
        significant && (leaves_out_the_seed(run) || leaves_out_the_seed(less))
    };
    if depth.is_some_and(|depth| depth.differences.iter().any(is_doubtful)) {
        warnings.push(
            "depth varies from run to run by more than its interval: check a difference in it with another --seed"
                .to_owned(),
        );
    }
    let lone = names.iter().enumerate().filter(|&(run, _)| leaves_out_the_seed(run));
    warnings.extend(lone.map(|(_, name)| {
        format!("{name} has one replicate, so its intervals leave out the seed, which alone can make a difference")
    }));
    let undertrained = verdicts
        .iter()
        .zip(names)
        .filter(|(verdict, _)| verdict.flags.iter().any(|flag| flag == "undertrained"));
    warnings.extend(undertrained.map(|(_, name)| format!("{name} is undertrained")));
    warnings
}

#[cfg(test)]
mod tests {
    use agoge_engine::random::seeded;
    use rand::RngExt;
    use serde_json::json;

    use super::*;

    /// A verdict of an even game, whose score has a standard error of one point.
    fn verdict(replicates: usize, rules: &str) -> Digest {
        let share = |value| Estimate::normal(value, 1e-4);
        let replicate = json!({"training": {"games": 5000, "core_seconds": 60.0}, "games": 0});
        let keys = json!({
            "format": 1, "variant": "even", "rules": rules, "fog": false, "flags": [],
            "games": {"training": 20_000, "measured": 900, "distinct": 900, "swapped": 0},
            "budget": {"core_seconds": 240.0, "simulations": 25, "nets": 4},
            "replicates": vec![replicate; replicates],
            "white_score": share(0.5), "draw_rate": share(0.2), "unfinished_rate": share(0.1),
            "army": Estimate::exact(0.0), "piece_values": {},
            "depth": {"complete": true, "elo_range": Estimate::normal(2000.0, 1e4)},
        });
        serde_json::from_value(keys).unwrap()
    }

    fn significant(estimates: &[Estimate]) -> Vec<bool> {
        let difference = |&estimate| Difference { run: 1, less: 0, estimate, significant: false };
        let mut differences: Vec<_> = estimates.iter().map(difference).collect();
        allow_for_their_number(differences.iter_mut());
        differences.iter().map(|difference| difference.significant).collect()
    }

    #[test]
    fn holm_steps_down_and_stops_at_the_first_failure() {
        // Three comparisons need 2.39, 2.24 and 1.96 standard errors in turn.
        let of = |errors: [f64; 3]| significant(&errors.map(|value| Estimate::normal(value, 1.0)));
        assert_eq!(of([2.0, -2.4, 2.3]), [true; 3]);
        assert_eq!(of([2.0, -2.4, 2.2]), [false, true, false]);
        assert_eq!(of([2.35, -2.35, 2.35]), [false; 3]);
        assert_eq!(of([0.0, 9.0, 1.9]), [false, true, false]);
    }

    #[test]
    fn a_skewed_interval_is_judged_by_its_end_nearest_zero() {
        assert_eq!(significant(&[Estimate { value: 5.0, low: -1.0, high: 6.0 }]), [false]);
        assert_eq!(significant(&[Estimate { value: -3.0, low: -13.0, high: -1.0 }]), [true]);
        assert_eq!(significant(&[Estimate { value: 0.0, low: -0.1, high: 0.0 }]), [false]);
    }

    #[test]
    fn luck_alone_lists_a_difference_about_once_in_twenty_however_many_are_compared() {
        let mut rng = seeded(1, 0);
        let mut noise = || (0..12).map(|_| rng.random::<f64>()).sum::<f64>() - 6.0;
        let mut is_listed =
            || significant(&[(); 7].map(|()| Estimate::normal(noise(), 1.0))).contains(&true);
        let listed = (0..2000).filter(|_| is_listed()).count();
        assert!((55..125).contains(&listed), "{listed}");
    }

    #[test]
    fn a_difference_keeps_its_plain_interval_and_exact_figures_are_not_counted() {
        let mut verdicts = [verdict(4, ""), verdict(4, "")];
        for (score, is_significant) in [(0.53, false), (0.54, true)] {
            verdicts[1].white_score = Estimate::normal(score, 1e-4);
            let measures = measures(&verdicts);
            let difference = &measures[0].differences[0];
            assert!((difference.estimate.margin() - 0.0277).abs() < 1e-4);
            assert!(!difference.estimate.covers(0.0));
            assert_eq!((difference.significant, comparisons(&measures)), (is_significant, 4));
        }
    }

    #[test]
    fn the_gap_is_compared_only_between_verdicts_that_have_one() {
        let mut verdicts = [(); 3].map(|()| verdict(4, ""));
        verdicts[0].gap_in_pawns = Some(Estimate::normal(0.0, 0.01));
        verdicts[2].gap_in_pawns = Some(Estimate::normal(1.0, 0.01));
        let gap = measures(&verdicts).into_iter().find(|measure| measure.key == "gap_in_pawns");
        let differences = gap.unwrap().differences;
        assert!(matches!(differences[..], [Difference { run: 2, less: 0, significant: true, .. }]));
    }

    #[test]
    fn rules_differ_by_their_keys_and_not_by_their_names() {
        let [base, renamed, changed, unknown] = [
            "[a]\npawn = p\nstartFen = x w\n",
            "[b=c]\npawn = p\nstartFen = x w\n",
            "[a]\ncastling = false\npawn = p\nstartFen = y w\n",
            "",
        ];
        let pair = |other| [verdict(4, base), verdict(4, other)];
        assert_eq!(rule_differences(&pair(renamed)), Some(Vec::new()));
        assert_eq!(rule_differences(&pair(unknown)), None);
        assert_eq!(
            rule_differences(&pair(changed)).unwrap(),
            [
                RuleDifference { key: "castling", values: vec![None, Some("false")] },
                RuleDifference { key: "startFen", values: vec![Some("x w"), Some("y w")] },
            ]
        );
    }

    #[test]
    fn only_a_verdict_without_replicates_brings_the_warnings_of_the_seed_and_of_depth() {
        let warned = |replicates, elo| {
            let mut keys = json!(verdict(replicates, ""));
            keys["depth"]["elo_range"] = json!(Estimate::normal(elo, 1e4));
            let verdicts = [verdict(4, ""), serde_json::from_value(keys).unwrap()];
            let all = warnings(&verdicts, &measures(&verdicts), &["old", "new"].map(String::from));
            let has = |words| all.iter().any(|warning| warning.starts_with(words));
            (all.len(), has("new has one replicate"), has("depth varies"))
        };
        assert_eq!(warned(2, 3000.0), (0, false, false));
        assert_eq!(warned(1, 2000.0), (1, true, false));
        assert_eq!([warned(1, 3000.0), warned(0, 3000.0)], [(2, true, true); 2]);
    }
}

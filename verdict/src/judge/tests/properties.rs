//! What holds of every verdict, checked on random counts.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::LazyLock;

use agoge_arena::statistics::{Estimate, Tally};
use agoge_engine::random::{Rng, seeded};
use agoge_engine::{BySide, Color};
use rand::RngExt;
use rand::seq::IndexedRandom;
use serde_json::{Value, json};

use super::made_up::*;
use crate::Digest;
use crate::judge::judge;
use crate::measurements::*;
use crate::verdict::{Answer, Evidence, Flag, Verdict};

/// The verdict at each index is made from that seed.
static VERDICTS: LazyLock<Vec<Verdict>> =
    LazyLock::new(|| (0..1500).map(|seed| judge(&measurements(&mut seeded(seed, 0)))).collect());

/// The headlines that leave their question open.
const OPEN: [&str; 5] = [
    "Cannot tell yet",
    "These games cannot tell",
    "Too early to tell",
    "Too little time to tell",
    "Unknown",
];

fn pick<T: Copy>(rng: &mut Rng, choices: &[T]) -> T {
    *choices.choose(rng).unwrap()
}

/// The relative chances of a win, a draw, a loss and an unfinished game. They are often extreme.
fn chances(rng: &mut Rng) -> [f64; 4] {
    let mut chances =
        [(); 4].map(|()| pick(rng, &[0.0, 0.0, 0.01, 0.3, 1.0]) * rng.random::<f64>());
    chances[rng.random_range(0..4)] += 0.2;
    if rng.random_bool(0.4) {
        chances[2] = chances[0] * rng.random_range(0.85..1.15);
    }
    chances[1] += 1e-9;
    chances
}

/// Results near these chances, each of which is off by a factor of up to `1 + bias`.
fn results(rng: &mut Rng, chances: [f64; 4], bias: f64, games: u64) -> Tally {
    let chances = chances.map(|chance| chance * (1.0 + bias * rng.random::<f64>()));
    let (whole, offset) = (chances.iter().sum::<f64>(), rng.random::<f64>());
    let upto =
        |nth: usize| (games as f64 * chances[..nth].iter().sum::<f64>() / whole + offset) as u64;
    let [wins, draws, losses, unfinished] = [0, 1, 2, 3].map(|nth| upto(nth + 1) - upto(nth));
    Tally { wins, draws, losses, unfinished }
}

fn any_results(rng: &mut Rng, games: u64) -> Tally {
    let chances = chances(rng);
    results(rng, chances, 0.0, games)
}

/// A table of at least one game. Nets that are not replicates play only themselves.
fn any_table(rng: &mut Rng, nets: usize, are_replicates: bool) -> CrossTable {
    let (chances, bias) = (chances(rng), pick(rng, &[0.0, 0.3, 20.0]));
    let most = pick(rng, &[0, 1, 3, 20, 200, 5000]);
    CrossTable::new(nets, |white, black| {
        let games = rng.random_range(most / 2..=most) * u64::from(are_replicates || white == black);
        results(rng, chances, bias, games.max(u64::from(white + black == 0)))
    })
}

/// Games with a constant column and two pieces, of which the first may be worth nothing.
fn material(rng: &mut Rng, replicates: usize) -> MaterialSamples {
    let (games, pawn) = (pick(rng, &[5, 40, 400]), pick(rng, &[-1.0, 0.0, 1.0, 9.0]));
    let game = |game: usize| {
        let [pawns, rooks] = [(); 2].map(|()| f64::from(rng.random_range(-2..=2)));
        let result = rng.random_bool(1.0 / (1.0 + f64::exp(-pawn * pawns - rooks))).into();
        SampledGame { samples: vec![vec![1.0, pawns, rooks]], result, replicate: game % replicates }
    };
    MaterialSamples {
        columns: [("P".into(), 1), ("R".into(), 2)].into(),
        unit: Some(1),
        start: vec![1.0, 0.0, 0.0],
        armies: BySide::new(|_| vec![0.0, 8.0, 2.0]),
        games: (0..games).map(game).collect(),
    }
}

fn measurements(rng: &mut Rng) -> Measurements {
    let replicates = pick(rng, &[1, 1, 1, 2, 3, 4, 6, 12]);
    let nets = if replicates > 1 { replicates } else { rng.random_range(1..=6) };
    let table = |rng: &mut Rng| any_table(rng, nets, replicates > 1);
    let perhaps = |rng: &mut Rng| rng.random_bool(0.7).then(|| table(rng));
    let mut measured = sound_with(replicates).with_table(table(rng));

    measured.variant.starter = pick(rng, &Color::BOTH);
    measured.variant.is_symmetric = rng.random();
    measured.balance.swapped = perhaps(rng).filter(|_| !measured.variant.is_symmetric);
    measured.training = experience(pick(rng, &[0, 500, 50_000, 50_000, 50_000]));
    measured.handicap = perhaps(rng).map(|table| HandicapCounts { pawns: 2, table });
    let player = measured.main_player();
    measured.trend = TrendCounts {
        random: rng.random_bool(0.7).then(|| any_table(rng, 1, false)),
        younger: perhaps(rng).map(|table| (Player { games: 2500, ..player }, table)),
        deeper: perhaps(rng).map(|table| (Player { simulations: 200, ..player }, table)),
    };
    let (games, wildness) = (pick(rng, &[3, 10, 200, 200]), pick(rng, &[0.0, 0.1, 0.7]));
    for script in &mut measured.strategies {
        script.tally =
            if rng.random_bool(wildness) { any_results(rng, games) } else { tally(0, 0, games) };
    }
    let games = pick(rng, &[0, 1, 10, 2000]);
    for pairing in &mut measured.ladder.pairings {
        let chances = chances(rng);
        pairing.by_replicate.fill_with(|| results(rng, chances, 0.2, games));
    }
    if rng.random_bool(0.2) {
        measured = measured.with_proof(pick(rng, &[Some(Color::White), Some(Color::Black), None]));
    }
    if rng.random_bool(0.2) {
        let [wins, losses] = [(); 2].map(|()| pick(rng, &[0, 1, 30, 200]));
        let mail = [(); 9].map(|()| pick(rng, &[(0.0, 0.0), (1.0, 1.0), (40.0, 3.0)]));
        measured = measured.with_officers(wins, losses, &mail[..rng.random_range(0..9)]);
    }
    if rng.random_bool(0.1) {
        measured.material = material(rng, replicates);
    }
    measured.head_start = perhaps(rng).filter(|_| measured.variant.is_symmetric);
    if rng.random_bool(0.3) {
        let games = pick(rng, &[3, 40, 1000]);
        measured = measured.with_exploiter(any_results(rng, games));
    }
    measured
}

/// Whether the figures bear out a headline. The limits are written out, so that they check the judge's.
fn is_borne_out(verdict: &Verdict, Answer { question, headline, .. }: &Answer) -> bool {
    let Verdict { white_score: white, draw_rate: drawn, unfinished_rate: capped, .. } = *verdict;
    let proof = verdict.forced.as_ref().map(|forced| forced.winner());
    let has = |flag| verdict.flags.contains(&flag);
    let side = if headline.contains("White") { Color::White } else { Color::Black };
    let number = headline.split(' ').find_map(|word| word.parse::<f64>().ok());
    // Whether the headline's number is a figure that is surely above zero, to one decimal.
    let states = |figure: Option<Estimate>, factor: f64| {
        let (figure, number) = (figure.unwrap().scaled(factor, 0.0), number.unwrap());
        figure.low > 0.0 && number > 0.0 && (figure.value - number).abs() < 0.0501
    };
    let scripts = verdict.strategies.iter().filter(|strategy| !strategy.is_control());
    let best = scripts.map(|script| script.score.value).fold(0.0, f64::max);
    let no_script_works = best < 0.45 && !has(Flag::TrivialStrategy) && !has(Flag::ForcedWin);
    let is_exploited = verdict.exploiter.as_ref().is_some_and(|found| found.score.low > 0.6);
    let undecided = drawn.value + capped.value;
    let most_undecided = (drawn.high + capped.value).max(drawn.value + capped.high);
    let (classes, mail) = (verdict.depth.classes, verdict.command.as_ref().map(|c| c.mail_worth));
    let is = |start: &str| headline.starts_with(start);
    match headline.as_str() {
        "Unknown" => verdict.first_move.is_none(),
        "Cannot tell yet" => verdict.games.measured < 10 || white.covers(0.5) || best > 0.55,
        _ if OPEN.contains(&headline.as_str()) => true,
        "Yes: best play draws" => proof == Some(None),
        _ if headline.ends_with("wins by force") => proof == Some(Some(side)),
        "Yes, to within 5 points" => white.low >= 0.45 && white.high <= 0.55,
        _ if headline.contains("is ahead") => {
            let lead = verdict.gap_in_pawns.map(|gap| gap.scaled(side.pick(1.0, -1.0), 0.0));
            let is_sized = |pawns: f64| match headline.contains("at least") {
                true => pawns > 0.0 && pawns <= lead.unwrap().low,
                false => states(lead, 1.0) && lead.unwrap().high <= 2.0 * lead.unwrap().value,
            };
            side.pick(white.low > 0.5, white.high < 0.5) && number.is_none_or(is_sized)
        }
        "No skill shows for sure" => classes.low <= 0.0,
        _ if is("Skill shows") => classes.low > 0.0 && classes.low < 1.0,
        _ if is("At least") => verdict.depth.complete && number == Some(classes.low.floor()),
        "None was found" => no_script_works && !is_exploited,
        "No script does, but the player is easy to beat" => no_script_works && is_exploited,
        "Yes" if question.contains("strategy") => best >= 0.45,
        "Yes" => proof == Some(None) || undecided >= 0.85,
        "Its games do not end" => capped.value > drawn.value,
        "Not with best play" => proof.flatten().is_some(),
        "No" => undecided < 0.5 && most_undecided < 0.85,
        "No, but draws are common" => undecided > 0.4999 && most_undecided < 0.85,
        "It decides the game" => {
            proof.flatten().is_some() && verdict.army == Some(Estimate::exact(0.0))
        }
        "Little or nothing" => verdict.first_move.is_some_and(|e| e.low >= -0.03 && e.high <= 0.03),
        "A small gain" | "A small cost" => {
            let (worth, lead) = verdict.first_move.zip(verdict.head_start).unwrap();
            let is_sure = if is("A small gain") { lead.low > 0.0 } else { lead.high < 0.0 };
            is_sure && worth.low >= -0.03 && worth.high <= 0.03 && worth.covers(lead.value / 9.0)
        }
        _ if is("It gains") => states(verdict.first_move, 100.0),
        _ if is("It costs") => states(verdict.first_move, -100.0),
        _ if is("The mail is worth") => states(mail, 100.0),
        _ if is("The mail costs") => states(mail, -100.0),
        _ if is("The mail has no clear worth") => mail.unwrap().covers(0.0),
        _ => false,
    }
}

#[test]
fn no_headline_contradicts_its_figures() {
    let mut seen = BTreeSet::new();
    for (seed, verdict) in VERDICTS.iter().enumerate() {
        for answer in verdict.all_answers() {
            assert!(is_borne_out(verdict, answer), "seed {seed}: {answer:?}");
            seen.insert((&answer.question, answer.headline.replace(char::is_numeric, "")));
        }
    }
    assert!(seen.len() >= 37, "the random counts reach too few headlines: {seen:?}");
}

#[test]
fn evidence_is_strong_only_with_replicates_and_proved_only_with_a_proof() {
    for (seed, verdict) in VERDICTS.iter().enumerate() {
        for answer in verdict.all_answers() {
            let is_definite = !OPEN.contains(&answer.headline.as_str());
            let is_trained = !verdict.flags.contains(&Flag::Undertrained);
            let is_earned = match answer.evidence {
                Evidence::Proved => is_definite && verdict.forced.is_some(),
                Evidence::Strong => is_definite && is_trained && verdict.replicates.len() > 1,
                Evidence::Moderate => is_trained,
                Evidence::Weak => true,
            };
            assert!(is_earned, "seed {seed}: {answer:?}");
        }
    }
}

/// Checks each estimate under `path`. JSON has null for a number that is not finite.
fn check_estimates(path: &str, json: &Value) {
    if json.get("low").is_some() {
        let ends = |names: &[&str]| names.iter().any(|name| path.ends_with(name));
        let (least, most) = match () {
            _ if ends(&["first_move", "army", "head_start", "mail_worth"]) => (-0.5, 0.5),
            _ if path.contains("trend") || path.contains("drift") => (-1.0, 1.0),
            _ if ends(&["score", "rate", "share"]) || path.contains("command") => (0.0, 1.0),
            _ => (f64::MIN, f64::MAX),
        };
        let [low, value, high] =
            ["low", "value", "high"].map(|key| json[key].as_f64().unwrap_or(f64::NAN));
        assert!([least - 1e-12, low, value, high, most + 1e-12].is_sorted(), "{path}: {json}");
    }
    for (key, inner) in json.as_object().into_iter().flatten() {
        check_estimates(&format!("{path}.{key}"), inner);
    }
    json.as_array().into_iter().flatten().for_each(|item| check_estimates(path, item));
}

#[test]
fn every_estimate_is_finite_ordered_and_in_range() {
    assert!(VERDICTS.iter().any(|verdict| verdict.army_totals.is_some()));
    for (seed, verdict) in VERDICTS.iter().enumerate() {
        check_estimates(&format!("seed {seed}"), &json!(verdict));
    }
}

#[test]
fn one_label_never_has_two_intervals() {
    for (seed, verdict) in VERDICTS.iter().enumerate() {
        let mut first = BTreeMap::new();
        for figure in verdict.all_answers().flat_map(|answer| &answer.figures) {
            let shown = (&figure.value, &figure.interval);
            assert_eq!(*first.entry(&figure.label).or_insert(shown), shown, "seed {seed}");
        }
        let is_main = |games, simulations| (games, simulations) == (10_000, 50);
        let mut levels = verdict.draws.levels.iter();
        let main = levels.find(|level| is_main(level.training_games, level.simulations)).unwrap();
        assert_eq!(main.white_score, Some(verdict.white_score), "seed {seed}");
        assert_eq!(main.draw_rate, verdict.draw_rate, "seed {seed}");
    }
}

#[test]
fn the_gap_in_pawns_agrees_with_whites_score() {
    assert!(VERDICTS.iter().filter(|verdict| verdict.gap_in_pawns.is_some()).count() > 100);
    for (seed, verdict) in VERDICTS.iter().enumerate() {
        let (Some(gap), white) = (verdict.gap_in_pawns, verdict.white_score) else { continue };
        assert_eq!(gap.value.partial_cmp(&0.0), white.value.partial_cmp(&0.5), "seed {seed}");
        assert_eq!(gap.covers(0.0), white.covers(0.5), "seed {seed}: {gap:?}, {white:?}");
    }
}

/// Equality, but for the last digit of a number, which reading JSON may change.
fn are_alike(a: &Value, b: &Value) -> bool {
    match (a, b) {
        (Value::Object(a), Value::Object(b)) => {
            a.keys().eq(b.keys()) && a.values().zip(b.values()).all(|(a, b)| are_alike(a, b))
        }
        (Value::Array(a), Value::Array(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| are_alike(a, b))
        }
        _ => a.as_f64().zip(b.as_f64()).map_or(a == b, |(a, b)| (a - b).abs() <= 1e-12 * a.abs()),
    }
}

#[test]
fn a_verdict_survives_json_whole_and_as_a_digest() {
    for (seed, verdict) in VERDICTS.iter().enumerate() {
        let text = serde_json::to_string(verdict).unwrap();
        let read: Verdict = serde_json::from_str(&text).unwrap();
        assert!(are_alike(&json!(verdict), &json!(read)), "seed {seed}");
        let digest = Digest::parse(Path::new("verdict.json"), text.as_bytes()).unwrap();
        assert_eq!(digest.all_answers().count(), verdict.all_answers().count(), "seed {seed}");
    }
}

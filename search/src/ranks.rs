//! The search of a game with hidden ranks: one step from the policy, towards the turns that the critic likes in
//! positions drawn from the learned belief. Ataraxos (Sokota et al. 2025) is the model.

use std::time::Instant;

use agoge_engine::random::{Rng, draw, gumbel};
use agoge_engine::ranks::{ByKind, Event, Knowledge, MAX_KINDS, Phase, RanksView};
use agoge_engine::{Bitboard, Kind, Move};
use agoge_net::sparse::RanksEvaluator;

use crate::{SearchOptions, Stop};

/// The factor on the temperature after the set-up. Training explores far more than play should.
pub const COOLING: f32 = 0.3;
/// The logits gained for each unit of value.
const STEP: f32 = 200.0;
/// The fewest positions in which each candidate is tried, if there are more than two candidates.
const LEAST_POSITIONS: usize = 6;
/// With this many positions the step is half its size, since their mean is mostly luck.
const HALF_STEP_POSITIONS: f32 = 4.0;
/// A smaller budget is spent only on a turn that may have a meeting, where the belief counts most.
const ALWAYS_FROM: usize = 100;
/// The tries at a draw that fits the counts, before one that need not is taken.
const TRIES: usize = 8;

/// A turn, with the search's value of it if it was searched, and the positions that were judged.
pub struct Pick {
    pub mv: Move,
    pub value: Option<f32>,
    pub simulations: usize,
}

/// Chooses a turn. With one simulation, it is drawn from the policy.
pub fn search<B: Bitboard>(
    net: &mut RanksEvaluator<B>,
    view: RanksView<B>,
    options: &SearchOptions,
    stop: &Stop,
    rng: &mut Rng,
) -> Pick {
    let known = if let Phase::Battle(known) = view.phase { Some(known) } else { None };
    let moves_made = known.map_or(0, |known| {
        known.dossier.entries.0.iter().flatten().map(|entry| usize::from(entry.moves)).sum()
    });
    let cooling = if known.is_some() { COOLING } else { 1.0 };
    let (temperature, (moves, logits)) =
        (cooling * options.divisor_after(moves_made), net.policy(view));
    let mut candidates: Vec<(Move, f32)> = moves
        .into_iter()
        .zip(logits)
        .map(|(mv, logit)| (mv, logit + temperature * gumbel(rng)))
        .collect();
    let budget = options.effort.rough_simulations();
    let count =
        (budget / LEAST_POSITIONS).clamp(2, options.candidates.max(2)).min(candidates.len());
    candidates.select_nth_unstable_by(count - 1, |a, b| b.1.total_cmp(&a.1));
    candidates.truncate(count);

    let is_worth_it = budget >= ALWAYS_FROM
        || budget >= 2 * count && candidates.iter().any(|(mv, _)| mv.met().is_some());
    let (mut totals, mut positions) = (vec![0.0; count], 0);
    if let Some(known) = known.filter(|_| is_worth_it) {
        let (belief, deadline) =
            (net.belief(known), options.effort.time().map(|time| Instant::now() + time));
        let stop = stop.at(deadline);
        while positions == 0
            || (deadline.is_some() || (positions + 1) * count <= budget) && !stop.is_due()
        {
            judge(
                net,
                known,
                &suppose(known, &belief, rng),
                candidates.iter().map(|&(mv, _)| mv).zip(&mut totals),
            );
            positions += 1;
        }
    }
    let step = STEP / (positions as f32 + HALF_STEP_POSITIONS);
    let score = |nth: usize| candidates[nth].1 + step * totals[nth];
    let best =
        (0..count).max_by(|&a, &b| score(a).total_cmp(&score(b))).expect("there is a legal turn");
    Pick {
        mv: candidates[best].0,
        value: (positions > 0).then(|| totals[best] / positions as f32),
        simulations: (positions * count).max(1),
    }
}

/// Adds to each turn's total its value if the enemy's pieces are of these kinds.
fn judge<'a, B: Bitboard>(
    net: &mut RanksEvaluator<B>,
    known: Knowledge<B>,
    enemies: &[Kind],
    totals: impl Iterator<Item = (Move, &'a mut f32)>,
) {
    let rules = net.rules();
    let position = known.supposing(rules, enemies);
    for (mv, total) in totals {
        let next = position.after(rules, mv);
        *total += match next.outcome(rules) {
            Some(outcome) => outcome.payoff(known.side).value(),
            None => {
                let mut dossier = known.dossier.clone();
                dossier.follow(rules, &Event::of(rules, &position, mv));
                -net.value(&next, Some(&dossier))
            }
        };
    }
}

/// Draws a kind for each enemy piece, the best known first. A kind's chance is scaled by how many of it are
/// left, against how many the pieces still to be drawn were expected to hold.
fn suppose<B: Bitboard>(known: Knowledge<B>, belief: &[ByKind], rng: &mut Rng) -> Vec<Kind> {
    let (mut order, mut kinds): (Vec<usize>, _) =
        ((0..belief.len()).collect(), vec![Kind::new(0); belief.len()]);
    order.sort_by_key(|&number| known.suspects[number].len());
    let all_expected: ByKind =
        std::array::from_fn(|kind| belief.iter().map(|chances| chances[kind]).sum());
    for tries_left in (0..TRIES).rev() {
        let (mut left, mut expected) = (known.dossier.counts[!known.side], all_expected);
        let fits = order.iter().all(|&number| {
            let scaled: ByKind = std::array::from_fn(|kind| {
                belief[number][kind] * left[kind].max(0.0) / expected[kind].max(1e-6)
            });
            let total: f32 = scaled.iter().sum();
            let kind = if total > 0.0 {
                draw(&scaled.map(|weight| weight / total), rng)
            } else {
                draw(&belief[number], rng)
            };
            (kinds[number], left[kind]) = (Kind::new(kind), left[kind] - 1.0);
            (0..MAX_KINDS).for_each(|kind| expected[kind] -= belief[number][kind]);
            total > 0.0 || tries_left == 0
        });
        if fits {
            break;
        }
    }
    kinds
}

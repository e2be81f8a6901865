//! Who is ahead and why: the first move, the armies, the gap in pawns, and how all that is moving.

use agoge_arena::statistics::{Estimate, Tally};

use super::spread::{Spread, UNBOUNDED, score, share};
use crate::measurements::{CrossTable, Measurements};
use crate::verdict::{Change, Drift, Replicate, Training, Trend};

/// Past this score for either side, more material hardly shows in the results.
const SATURATED_SCORE: f64 = 0.97;

/// With W1 and W2 as White's score moving first and second: (W1 - W2) / 2 and (W1 + W2) / 2 - 0.5.
pub fn first_move_and_army(
    measured: &Measurements,
    spread: Spread,
) -> Option<(Estimate, Estimate)> {
    let (usual, white_starts) = (&measured.balance.usual, measured.variant.starter.pick(1.0, -1.0));
    if measured.variant.is_symmetric {
        return Some((starters_lead(measured, spread.score(usual)), Estimate::exact(0.0)));
    }
    let both = [usual, measured.balance.swapped.as_ref()?];
    Some((
        spread.of_tables(both, -0.5..=0.5, |[usual, swapped]| {
            score(usual).minus(score(swapped)).scaled(white_starts / 2.0, 0.0)
        }),
        spread.of_tables(both, -0.5..=0.5, |[usual, swapped]| {
            score(usual).plus(score(swapped)).scaled(0.5, -0.5)
        }),
    ))
}

pub fn head_start(measured: &Measurements, spread: Spread) -> Option<Estimate> {
    measured.head_start.as_ref().map(|table| starters_lead(measured, spread.score(table)))
}

/// The score above a half of the side that starts.
fn starters_lead(measured: &Measurements, white_score: Estimate) -> Estimate {
    let sign = measured.variant.starter.pick(1.0, -1.0);
    white_score.scaled(sign, -sign / 2.0)
}

/// White's score as log-odds, in which a pawn is worth about the same whoever is ahead.
fn log_odds(Estimate { value, low, high }: Estimate) -> Estimate {
    let logit = |score: f64| {
        score.clamp(1e-3, 1.0 - 1e-3).ln() - (1.0 - score).clamp(1e-3, 1.0 - 1e-3).ln()
    };
    Estimate { value: logit(value), low: logit(low), high: logit(high) }
}

/// White's lead over what one pawn costs it. There is none if a pawn does not surely help White, or if
/// the game is too lopsided to show by how much.
pub fn gap_in_pawns(measured: &Measurements, spread: Spread) -> Option<Estimate> {
    let (usual, handicap) = (&measured.balance.usual, measured.handicap.as_ref()?);
    let pawn = spread.of_tables([usual, &handicap.table], UNBOUNDED, |[level, short]| {
        log_odds(score(level))
            .minus(log_odds(score(short)))
            .scaled(1.0 / f64::from(handicap.pawns), 0.0)
    });
    let white = spread.score(usual);
    if pawn.low <= 0.0 || white.value.max(1.0 - white.value) > SATURATED_SCORE {
        return None;
    }
    // Fieller's interval. The lead's margins come from White's score, so that the two never disagree.
    let Estimate { value: lead, low: least, high: most } = log_odds(white);
    // The main games count in both the lead and the pawn, so their errors are correlated.
    let [level, short, both] = [
        log_odds(white).margin(),
        log_odds(spread.score(&handicap.table)).margin(),
        pawn.margin() * f64::from(handicap.pawns),
    ];
    let correlation = (level.powi(2) + both.powi(2) - short.powi(2)) / (2.0 * level * both);
    let end = |lead_margin: f64, sign: f64| {
        let pawn_margin = pawn.value - pawn.low;
        let room = pawn.value.powi(2) - pawn_margin.powi(2);
        let centre = lead * pawn.value - correlation.clamp(-0.9, 0.9) * lead_margin * pawn_margin;
        let discriminant = centre.powi(2) - room * (lead.powi(2) - lead_margin.powi(2));
        (centre + sign * discriminant.max(0.0).sqrt()) / room
    };
    Some(Estimate {
        value: lead / pawn.value,
        low: end(lead - least, -1.0),
        high: end(most - lead, 1.0),
    })
}

fn draws(tally: Tally) -> Estimate {
    share(tally, tally.draws)
}

pub fn trend(measured: &Measurements, spread: Spread) -> Trend {
    let change = |factor: f64, stronger: &CrossTable, weaker: &CrossTable| {
        let of = |figure: fn(Tally) -> Estimate| {
            spread.of_tables([stronger, weaker], -1.0..=1.0, |[after, before]| {
                figure(after).minus(figure(before))
            })
        };
        Change { factor, white_score: of(score), draw_rate: of(draws) }
    };
    let (usual, main) = (&measured.balance.usual, measured.main_player());
    Trend {
        training: measured.trend.younger.as_ref().map(|(player, table)| {
            change(main.games as f64 / player.games.max(1) as f64, usual, table)
        }),
        search: measured.trend.deeper.as_ref().map(|(player, table)| {
            change(f64::from(player.simulations) / f64::from(main.simulations), table, usual)
        }),
    }
}

/// The newer half of one run's last nets, less the older half. Replicates have a trend instead.
pub fn drift(usual: &CrossTable, spread: Spread) -> Option<Drift> {
    let [newer, older] =
        [true, false].map(|is_newer| usual.among(|net, _| (net < usual.nets() / 2) == is_newer));
    (spread.replicates == 1 && newer.games() > 0 && older.games() > 0).then(|| Drift {
        white_score: score(newer).minus(score(older)),
        draw_rate: draws(newer).minus(draws(older)),
    })
}

pub fn replicates(measured: &Measurements) -> Vec<Replicate> {
    let replicate = |(nth, training): (usize, &agoge_store::Experience)| {
        let own = measured
            .balance
            .usual
            .among(|white, black| measured.replicates.len() == 1 || [white, black] == [nth; 2]);
        let figure = |figure: fn(Tally) -> Estimate| match measured.replicates.len() {
            _ if own.games() == 0 => None,
            // The run's own figures are its one replicate's, and must have the same intervals.
            1 => Some(Spread { replicates: 1 }.of_tables(
                [&measured.balance.usual],
                0.0..=1.0,
                |[tally]| figure(tally),
            )),
            _ => Some(figure(own)),
        };
        Replicate {
            training: Training::from(*training),
            games: own.games(),
            white_score: figure(score),
            draw_rate: figure(draws),
        }
    };
    measured.replicates.iter().enumerate().map(replicate).collect()
}

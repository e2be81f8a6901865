//! Betza terms that are sound alone, but that Fairy-Stockfish gets wrong in one piece.
//!
//! In Fairy-Stockfish, only the later of two like terms with the same step counts. And the
//! slides, hops and lame leaps of one piece along one line share their directions and ranges.

use super::leg::{Gait, Leg};

/// The most steps along a line of the largest board.
const FARTHEST: i8 = 11;

/// Refuses a piece that would move otherwise in Fairy-Stockfish than its Betza string says.
pub fn check(legs: &[Leg]) -> Result<(), &'static str> {
    let uses: [fn(&Leg) -> bool; 3] =
        [|leg| leg.moves && !leg.initial, |leg| leg.captures, |leg| leg.initial];
    for is_used in uses {
        let legs: Vec<Leg> = legs.iter().copied().filter(is_used).collect();
        for (index, leg) in legs.iter().enumerate() {
            if legs[index + 1..].iter().any(|later| narrows(later, leg)) {
                return Err("a later term repeats part of an earlier one with less reach, and \
                            Fairy-Stockfish would keep only the later: swap them");
            }
            if legs.iter().any(|other| borrows(leg, other, &legs)) {
                return Err("slides, hops and lame leaps of one piece share a line here, and \
                            Fairy-Stockfish would mix their directions and ranges: give them \
                            the same ones, or make one `m` and the other `c`");
            }
        }
    }
    Ok(())
}

/// Whether `later` would replace `earlier` in Fairy-Stockfish, and reach fewer squares.
fn narrows(later: &Leg, earlier: &Leg) -> bool {
    later.step == earlier.step
        && match (earlier.gait, later.gait) {
            (Gait::Leap, Gait::Lame) | (Gait::Hop, Gait::Grasshop) => true,
            (Gait::Ride, Gait::Ride) | (Gait::Hop | Gait::Grasshop, Gait::Hop) => {
                later.range < earlier.range
            }
            _ => false,
        }
}

fn targets(leg: &Leg) -> impl Iterator<Item = (i8, i8)> {
    (1..=FARTHEST).take(leg.range.into()).map(|steps| (leg.step.0 * steps, leg.step.1 * steps))
}

/// Whether Fairy-Stockfish would let the piece travel in `leg`'s gait to a target of `other`,
/// although none of `all` its legs allows that.
fn borrows(leg: &Leg, other: &Leg, all: &[Leg]) -> bool {
    let is_line = |(x, y): (i8, i8)| x == 0 || y == 0 || x.abs() == y.abs();
    let is_harmless = match (leg.gait, other.gait) {
        (Gait::Leap, _) | (_, Gait::Leap) | (Gait::Lame, Gait::Ride) => true,
        (Gait::Grasshop, Gait::Hop) => true,
        (Gait::Ride, Gait::Lame) => is_line(other.step),
        (gait, other_gait) => gait == other_gait,
    };
    let is_granted = |target: (i8, i8)| {
        let adjacent = target.0.abs().max(target.1.abs()) == 1;
        let grants = |own: &&Leg| {
            own.gait == leg.gait
                || own.gait == Gait::Leap
                || own.gait == Gait::Hop && leg.gait == Gait::Grasshop
                || matches!(own.gait, Gait::Ride | Gait::Lame)
                    && matches!(leg.gait, Gait::Ride | Gait::Lame)
                    && is_line(target)
        };
        adjacent && matches!(leg.gait, Gait::Hop | Gait::Grasshop)
            || all.iter().filter(grants).any(|own| targets(own).any(|at| at == target))
    };
    !is_harmless && targets(other).any(|target| is_akin(leg, target) && !is_granted(target))
}

/// Whether a leg would reach `target`, were it free of its direction and range. Ranks and files
/// count as different lines.
fn is_akin(leg: &Leg, (x, y): (i8, i8)) -> bool {
    let (target, step) = ((x.abs(), y.abs()), (leg.step.0.abs(), leg.step.1.abs()));
    match leg.gait {
        Gait::Lame => target == step || target == (step.1, step.0),
        _ if step.0 + step.1 == 3 => target.0 == 2 * target.1 || target.1 == 2 * target.0,
        _ => target.0 * step.1 == target.1 * step.0,
    }
}

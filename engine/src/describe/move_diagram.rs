//! A piece's moves, drawn around it with forward up the page.

use crate::Board;
use crate::definition::betza::{Gait, Leg};

/// The key to the marks in a diagram of moves.
pub const LEGEND: &str = "Forward is up, for either side.  * moves or captures  o only moves  \
x only captures\ni initial move  H moves or captures over a piece (O only moves, X only captures)";

/// The steps drawn of a slide that has no limit: enough to show that it has none.
const SHOWN_STEPS: i8 = 3;
/// The most squares from the piece to the edge of its diagram. No board has room for a longer move.
const MOST_RADIUS: i8 = Board::LARGEST.files as i8 - 1;

fn length(leg: &Leg) -> i8 {
    leg.step.0.abs().max(leg.step.1.abs())
}

fn marks(legs: &[Leg], target: (i8, i8)) -> String {
    let arriving = || legs.iter().filter(|leg| leg.steps_to(target).is_some());
    let mark = |over: bool, [both, quiet, capture]: [&'static str; 3]| {
        let usual = || arriving().filter(|leg| !leg.initial && leg.hops() == over);
        match (usual().any(|leg| leg.moves), usual().any(|leg| leg.captures)) {
            (true, true) => both,
            (true, false) => quiet,
            (false, true) => capture,
            (false, false) => "",
        }
    };
    let initial = if arriving().any(|leg| leg.initial) { "i" } else { "" };
    let marks = [mark(false, ["*", "o", "x"]), mark(true, ["H", "O", "X"]), initial].concat();
    if marks.is_empty() { ".".to_owned() } else { marks }
}

pub fn draw(legs: &[Leg]) -> String {
    let extent = |leg: &Leg| match leg.range {
        u8::MAX => SHOWN_STEPS.max(2 * length(leg)),
        steps => length(leg) * steps as i8,
    };
    // A route that slides has a leg for every square out to the farthest.
    let is_endless =
        legs.iter().any(|leg| leg.gait == Gait::Route && length(leg) > MOST_RADIUS - 3);
    let shown = |leg: &Leg| {
        if is_endless && leg.gait == Gait::Route { SHOWN_STEPS + 1 } else { extent(leg) }
    };
    let radius = legs.iter().map(shown).max().unwrap_or(1).min(MOST_RADIUS);
    let row = |up| {
        let cell = |right| match (right, up) {
            (0, 0) => "@  ".to_owned(),
            target => format!("{:3}", marks(legs, target)),
        };
        (-radius..=radius).map(cell).collect::<String>().trim_end().to_owned()
    };
    (-radius..=radius).rev().map(row).collect::<Vec<_>>().join("\n")
}

/// What the drawing cannot show: what blocks a move, and how far it goes.
pub fn notes(legs: &[Leg]) -> Vec<String> {
    let mut notes: Vec<String> = Vec::new();
    for leg in legs {
        let far = match leg.range {
            u8::MAX => "any distance".to_owned(),
            steps => format!("up to {steps} steps"),
        };
        let note = match leg.gait {
            Gait::Leap if length(leg) > 1 => "jumps over pieces".to_owned(),
            Gait::Ride if length(leg) > 1 => format!("repeats its jump, {far}"),
            Gait::Ride if leg.range > 1 => format!("slides {far}"),
            Gait::Lame if leg.initial => "its initial move can be blocked".to_owned(),
            Gait::Lame => "its jump can be blocked".to_owned(),
            Gait::Hop => format!("hops over exactly one piece, {far}"),
            Gait::Grasshop => "hops to the square just behind the first piece met".to_owned(),
            Gait::Route => {
                "some of its moves have several legs, and depend on the squares along the way"
                    .to_owned()
            }
            Gait::Leap | Gait::Ride => continue,
        };
        if !notes.contains(&note) {
            notes.push(note);
        }
    }
    notes.extend(
        legs.iter()
            .any(|leg| leg.wraps)
            .then(|| "may leave the board at one side and come back at the other".to_owned()),
    );
    notes
}

#[cfg(test)]
mod tests {
    use crate::definition::betza;

    use super::*;

    fn rows(moves: &str) -> Vec<String> {
        let drawing = draw(&betza::parse(moves).unwrap());
        drawing.lines().map(|row| row.split_whitespace().collect::<Vec<_>>().join(" ")).collect()
    }

    #[test]
    fn moves_captures_and_initial_moves_differ() {
        assert_eq!(rows("fmFfcWimfA")[..3], ["i . . . i", ". o x o .", ". . @ . ."]);
    }

    #[test]
    fn a_cannon_captures_only_from_the_second_square_on() {
        assert_eq!(rows("mRcpR")[3], "oX oX o @ o oX oX");
    }

    #[test]
    fn a_limited_range_is_drawn_whole() {
        assert_eq!(rows("R4A")[4], "* * * * @ * * * *");
        assert_eq!(rows("fC0")[0], ". . . . * . . . * . . . .");
    }

    #[test]
    fn a_range_stops_the_line() {
        assert_eq!(rows("rR2lR")[3], "* * * @ * * .");
    }
}

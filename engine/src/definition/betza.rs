//! Betza notation: a piece's moves as a short string, such as `fmWfcF` or `mRcpR`.

use std::collections::BTreeSet;
use std::fmt;

pub use super::betza_writer::write;
pub use super::leg::{Gait, Leg};
pub use super::route::Route;
use super::route::{self, Atom};

const MAX_LENGTH: usize = 200;
const UNLIMITED: u8 = u8::MAX;
const DIRECTIONS: &str = "fbvlrsh";

/// Reads a Betza string. Whatever Fairy-Stockfish would skip or misread is an error, unless XBetza gives
/// it a meaning.
pub fn parse(text: &str) -> Result<Vec<Leg>, String> {
    let mut legs = Vec::new();
    for term in terms(text)?.iter().filter(|term| !term.has('a')) {
        legs.extend(term.legs().map_err(|cause| format!("`{term}`: {cause}"))?);
    }
    super::clash::check(&legs).map_err(|cause| format!("`{text}`: {cause}"))?;
    legs.extend(routes(text)?.iter().flat_map(Route::outline).collect::<BTreeSet<_>>());
    Ok(legs)
}

/// The ways of a Betza string's moves of several legs.
pub fn routes(text: &str) -> Result<Vec<Route>, String> {
    let mut routes = Vec::new();
    for term in terms(text)?.iter().filter(|term| term.has('a')) {
        term.add_routes(&mut routes).map_err(|cause| format!("`{term}`: {cause}"))?;
    }
    Ok(routes)
}

/// The part of a Betza string that has moves of several legs.
pub fn route_terms(text: &str) -> String {
    terms(text).iter().flatten().filter(|term| term.has('a')).map(Term::to_string).collect()
}

fn terms(text: &str) -> Result<Vec<Term<'_>>, String> {
    if text.len() > MAX_LENGTH {
        return Err(format!("a Betza string is at most {MAX_LENGTH} characters"));
    }
    if let Some(stray) = text.chars().find(|c| !c.is_ascii_alphanumeric()) {
        return Err(format!("`{}` has no meaning in Betza notation", stray.escape_debug()));
    }
    let mut terms = Vec::new();
    let mut rest = text;
    while !rest.is_empty() {
        let Some(at) = rest.find(|c: char| !c.is_ascii_lowercase()) else {
            return Err(format!("`{rest}` has no move after it, such as W, F, N, R or B"));
        };
        let (modifiers, atom, after) = (&rest[..at], &rest[at..=at], &rest[at + 1..]);
        let digits = after.bytes().take_while(u8::is_ascii_digit).count();
        let (suffix, after) = after.split_at(if after.starts_with(atom) { 1 } else { digits });
        terms.push(Term { modifiers, atom, suffix });
        rest = after;
    }
    Ok(terms)
}

/// One term of a Betza string, such as `fmW2`: lower-case modifiers, one capital, and then a range
/// or the capital again.
struct Term<'a> {
    modifiers: &'a str,
    atom: &'a str,
    suffix: &'a str,
}

impl fmt::Display for Term<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}{}", self.modifiers, self.atom, self.suffix)
    }
}

impl Term<'_> {
    fn add_routes(&self, routes: &mut Vec<Route>) -> Result<(), String> {
        let first =
            Term { modifiers: self.modifiers.split('a').next().unwrap_or_default(), ..*self };
        let (shapes, (_, range)) = (self.shapes()?, Term { modifiers: "", ..*self }.gait((1, 0))?);
        let atom = Atom { first_steps: first.steps(shapes)?, shapes, range };
        route::expand(self.modifiers, &atom, routes)
    }

    fn legs(&self) -> Result<Vec<Leg>, String> {
        let known = |c: &char| DIRECTIONS.contains(*c) || "mcpgnieo".contains(*c);
        if let Some(unknown) = self.modifiers.chars().find(|c| !known(c)) {
            return Err(format!("the modifier `{unknown}` is not supported"));
        }
        let shapes = self.shapes()?;
        let (gait, range) = self.gait(shapes[0])?;
        let initial = self.has('i');
        let moves = self.has('m') || !self.has('c');
        let captures = !initial && (self.has('c') || !self.has('m'));
        if initial && self.has('c') {
            return Err("an initial move (`i`) cannot capture".into());
        }
        let wraps = self.has('o');
        let leg = |step| Leg { step, gait, range, moves, captures, initial, wraps };
        Ok(self.steps(shapes)?.into_iter().map(leg).collect())
    }

    /// The steps of these shapes that the direction modifiers select.
    fn steps(&self, shapes: &[(i8, i8)]) -> Result<Vec<(i8, i8)>, String> {
        let directions = self.directions(matches!(shapes, [(_, 0)]))?;
        let mut steps: Vec<(i8, i8)> = shapes
            .iter()
            .flat_map(|&(long, short)| [(long, short), (short, long)])
            .flat_map(|(x, y)| [(x, y), (x, -y), (-x, y), (-x, -y)])
            .filter(|&step| directions.is_empty() || directions.iter().any(|d| d.selects(step)))
            .collect();
        steps.sort_unstable();
        steps.dedup();
        Ok(steps)
    }

    fn has(&self, modifier: char) -> bool {
        self.modifiers.contains(modifier)
    }

    /// The long and the short side of each leap that the capital stands for.
    fn shapes(&self) -> Result<&'static [(i8, i8)], String> {
        Ok(match self.atom {
            "W" | "R" => &[(1, 0)],
            "F" | "B" => &[(1, 1)],
            "K" | "Q" => &[(1, 0), (1, 1)],
            "D" => &[(2, 0)],
            "N" => &[(2, 1)],
            "A" => &[(2, 2)],
            "H" => &[(3, 0)],
            "C" | "L" => &[(3, 1)],
            "Z" | "J" => &[(3, 2)],
            "G" => &[(3, 3)],
            atom => return Err(format!("`{atom}` is none of W F D N A H C L Z J G K R B Q")),
        })
    }

    /// The term's gait, and its range in steps.
    fn gait(&self, shape: (i8, i8)) -> Result<(Gait, u8), String> {
        let rides = "RBQ".contains(self.atom) || !self.suffix.is_empty();
        let range = match self.suffix.as_bytes() {
            [digit @ b'1'..=b'9'] => digit - b'0',
            [] | [_] => UNLIMITED,
            _ => return Err("a range is one digit, and 0 means unlimited".into()),
        };
        let straight = shape.0 == 1;
        match (self.has('p'), self.has('g'), self.has('n')) {
            (false, false, false) if !rides => Ok((Gait::Leap, 1)),
            (false, false, false) => Ok((Gait::Ride, range)),
            (false, false, true) if !rides && !straight => Ok((Gait::Lame, 1)),
            (false, false, true) => Err("only a single leap can be lame, such as nN or nA".into()),
            (true, false, false) | (false, true, false) if !straight && !rides => {
                Err("only a rider can hop, such as R, B, Q or NN".into())
            }
            (true, false, false) | (false, true, false) if range == 1 => {
                Ok((Gait::Grasshop, UNLIMITED))
            }
            (false, true, false) if range == UNLIMITED => Ok((Gait::Grasshop, UNLIMITED)),
            // In Fairy-Stockfish `g` is only `p` with a range of 1, which any other range replaces.
            (true, false, false) | (false, true, false) => Ok((Gait::Hop, range)),
            _ => Err("`p`, `g` and `n` do not combine".into()),
        }
    }

    /// Neighbouring letters pair up, as in `fr` and `rh`. On a purely orthogonal move there is
    /// nothing between two directions, so a pair means both.
    fn directions(&self, orthogonal: bool) -> Result<Vec<Direction>, String> {
        let vertical = |c| "fbvh".contains(c);
        let horizontal = |c| "lrsh".contains(c);
        let mut directions = Vec::new();
        let mut letters = self.modifiers.chars().peekable();
        while let Some(first) = letters.next() {
            if !DIRECTIONS.contains(first) {
                continue;
            }
            let pairs = |&next: &char| {
                next == first
                    || vertical(first) && horizontal(next)
                    || horizontal(first) && vertical(next)
            };
            let second = letters.next_if(pairs).unwrap_or(first);
            if orthogonal && first != second {
                let both = [first, second].into_iter().filter(|&letter| letter != 'h');
                directions.extend(both.map(Direction::Towards));
            } else {
                directions.push(Direction::new(first, second)?);
            }
        }
        Ok(directions)
    }
}

/// A direction modifier, which selects some of an atom's steps.
#[derive(Clone, Copy)]
enum Direction {
    /// The steps that go mostly this way.
    Towards(char),
    /// The steps that go mostly the second way and lean the first, as in `rfN`.
    Leaning(char, char),
    /// The steps into one half of the board, as in `fhN`.
    Half(char),
    /// The four steps that bend to the right, or to the left.
    Handed { right: bool },
}

impl Direction {
    fn new(first: char, second: char) -> Result<Self, String> {
        match (first, second) {
            ('h', 'l' | 'r') => Ok(Self::Handed { right: second == 'r' }),
            ('f' | 'b' | 'l' | 'r', 'h') => Ok(Self::Half(first)),
            _ if first == second && first != 'h' => Ok(Self::Towards(first)),
            ('f' | 'b' | 'l' | 'r', _) => Ok(Self::Leaning(first, second)),
            _ => Err(format!(
                "`{first}{second}` is no direction; a pair starts with f, b, l or r, or is hl or hr"
            )),
        }
    }

    fn selects(self, (x, y): (i8, i8)) -> bool {
        let (tall, wide) = (y.abs() >= x.abs(), x.abs() >= y.abs());
        let on_side = |letter| match letter {
            'f' => y >= 0,
            'b' => y <= 0,
            'r' => x >= 0,
            'l' => x <= 0,
            _ => true,
        };
        let mostly = |letter| on_side(letter) && if "fbv".contains(letter) { tall } else { wide };
        match self {
            Self::Towards(way) => mostly(way),
            Self::Leaning(lean, way) => on_side(lean) && mostly(way),
            Self::Half(side) => on_side(side),
            Self::Handed { right } => {
                let twist = if right { x * y } else { -x * y };
                tall && twist >= 0 || wide && twist <= 0
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn steps(text: &str) -> Vec<(i8, i8)> {
        parse(text).unwrap().iter().map(|leg| leg.step).collect()
    }

    #[test]
    fn directions_select_knight_moves() {
        assert_eq!(steps("fN"), [(-1, 2), (1, 2)]);
        assert_eq!(steps("ffN"), steps("fN"));
        assert_eq!(steps("fsN"), [(-2, 1), (2, 1)]);
        assert_eq!(steps("fhN"), [(-2, 1), (-1, 2), (1, 2), (2, 1)]);
        assert_eq!(steps("rhN"), [(1, -2), (1, 2), (2, -1), (2, 1)]);
        assert_eq!(steps("hrN"), [(-2, 1), (-1, -2), (1, 2), (2, -1)]);
        assert_eq!(steps("rfN"), [(1, 2)]);
        assert_eq!(steps("frN"), [(2, 1)]);
    }

    #[test]
    fn a_pair_on_an_orthogonal_move_means_both() {
        assert_eq!(steps("fsW"), [(-1, 0), (0, 1), (1, 0)]);
    }

    #[test]
    fn zero_and_doubling_give_unlimited_range() {
        assert_eq!(parse("W0"), parse("R"));
        assert_eq!(parse("WW"), parse("R"));
        assert_eq!(parse("R3").unwrap()[0].range, 3);
    }

    #[test]
    fn what_cannot_be_honoured_is_refused() {
        for text in [
            "dW", "X", "fm", "R10", "nW", "nNN", "aaaaW", "cacaK", "aaQ", "hafW", "apR", "icaK",
            "pN", "icF", "sfN", "N ", "3",
        ] {
            assert!(parse(text).is_err(), "{text}");
        }
    }

    #[test]
    fn terms_that_would_be_mixed_are_refused() {
        for text in ["NnN", "RmR2", "pRgR", "fRbpR", "R2pR", "fnDpR", "fNNnN", "BfgB"] {
            assert!(parse(text).is_err(), "{text}");
        }
    }

    #[test]
    fn terms_that_keep_apart_are_read() {
        for text in ["nNfN", "R2fR", "RpR", "mRcpR", "RcpRnN", "vRspR", "BpR", "WpR", "fRnD", "QgQ"]
        {
            assert!(parse(text).is_ok(), "{text}");
        }
    }
}

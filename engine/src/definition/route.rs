//! XBetza's moves of several legs, such as the griffon's `yafsF` and the rifle's `cabN`.

use super::leg::{Gait, Leg};
use crate::Board;

const MAX_LEGS: usize = 4;
/// The most ways in which one piece may move, on a board with no edge within its reach.
const MAX_ROUTES: usize = 4000;
const FARTHEST: i8 = Board::LARGEST.files as i8 - 1;
const ORIGIN: Step = (0, 0);

/// Files to the right and ranks forward.
type Step = (i8, i8);

/// One way of making a move of several legs. Its squares are counted from the piece, as White moves.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Route {
    pub end: Step,
    /// The squares that must be empty, and those that must be occupied.
    pub clear: Vec<Step>,
    pub over: Vec<Step>,
    /// The square of an enemy that is captured on the way.
    pub victim: Option<Step>,
    /// Whether it may end on an empty square, and on an enemy.
    pub moves: bool,
    pub captures: bool,
    pub initial: bool,
    pub wraps: bool,
}

impl Route {
    /// Legs to the squares on which it ends and captures, for code that needs no more than that.
    pub(super) fn outline(&self) -> impl Iterator<Item = Leg> {
        let Self { initial, wraps, .. } = *self;
        let leg = |step, moves, captures| Leg {
            step,
            gait: Gait::Route,
            range: 1,
            moves,
            captures,
            initial,
            wraps,
        };
        let is_direct = self.victim.is_none();
        let end = leg(self.end, self.moves && is_direct, self.captures && is_direct);
        let victim = self.victim.map(|victim| leg(victim, false, true));
        [end].into_iter().chain(victim).filter(|leg| leg.step != ORIGIN)
    }

    /// This route with left and right exchanged.
    pub fn mirrored(&self) -> Self {
        let mirror = |&(right, up): &Step| (-right, up);
        let all = |steps: &[Step]| steps.iter().map(mirror).collect();
        Self {
            end: mirror(&self.end),
            clear: all(&self.clear),
            over: all(&self.over),
            victim: self.victim.as_ref().map(mirror),
            ..*self
        }
    }

    /// Whether a square is known to be empty by the time that the route has come this far.
    fn has_cleared(&self, square: Step) -> bool {
        square == ORIGIN || self.victim == Some(square) || self.clear.contains(&square)
    }

    /// This route, with an empty square passed. `None` if it has already hopped over a piece there.
    fn passing(&self, square: Step) -> Option<Self> {
        let mut route = self.clone();
        route.clear.extend((!self.has_cleared(square)).then_some(square));
        (!self.over.contains(&square)).then_some(route)
    }
}

/// The capital of a term, which every leg shares.
pub(super) struct Atom {
    /// The long and the short side of each of its leaps.
    pub shapes: &'static [Step],
    pub first_steps: Vec<Step>,
    /// The most steps in one leg.
    pub range: u8,
}

impl Atom {
    /// The eight directions in which a leg can go, clockwise. A straight leap has its diagonal counterpart
    /// among them, as `W` has `F`.
    fn compass(&self) -> [Step; 8] {
        let (long, short) = self.shapes[0];
        let [first, second] = if short % long == 0 {
            [(0, long), (long, long)]
        } else {
            [(short, long), (long, short)]
        };
        let quarter_turns = |count: usize, step| (0..count).fold(step, |(x, y): Step, _| (y, -x));
        std::array::from_fn(|nth| quarter_turns(nth / 2, if nth % 2 == 0 { first } else { second }))
    }

    /// The turns that a later leg's modifiers allow, in eighths of a circle clockwise. With none, it goes
    /// any way but back.
    fn turns(&self, modifiers: &str) -> Vec<usize> {
        let has_four_steps = matches!(self.shapes, [(long, short)] if short % long == 0);
        let mut letters = modifiers.chars().filter(|letter| "fbvlrs".contains(*letter)).peekable();
        let ways = |letter| match letter {
            'f' => &[0][..],
            'r' => &[2],
            'b' => &[4],
            'l' => &[6],
            'v' => &[0, 4],
            _ => &[2, 6],
        };
        let mut turns = Vec::new();
        while let Some(first) = letters.next() {
            let pairs =
                |&next: &char| next == first || "fbv".contains(first) != "fbv".contains(next);
            let second =
                letters.next_if(|next| !"vs".contains(first) && pairs(next)).unwrap_or(first);
            // A pair means the turns that lie between its two letters' own.
            let is_near = |turn: usize, letter| {
                ways(letter).iter().any(|way| [1, 7].contains(&((8 + turn - way) % 8)))
            };
            match first == second {
                true => turns.extend(ways(first)),
                false => turns
                    .extend((0..8).filter(|&turn| is_near(turn, first) && is_near(turn, second))),
            }
        }
        match turns[..] {
            [] if has_four_steps => vec![0, 2, 6],
            [] => vec![0, 1, 2, 3, 5, 6, 7],
            _ => turns,
        }
    }
}

/// Adds every route of a term to `routes`. Each `a` among the `modifiers` begins another leg.
pub(super) fn expand(modifiers: &str, atom: &Atom, routes: &mut Vec<Route>) -> Result<(), String> {
    let legs: Vec<&str> = modifiers.split('a').collect();
    let (earlier, last) = (&legs[..legs.len() - 1], legs[legs.len() - 1]);
    let stray = |text: &str, known: &str| text.chars().find(|&letter| !known.contains(letter));
    let unknown = stray(legs[0], "fbvlrshmcpgyoi")
        .or(legs[1..].iter().find_map(|leg| stray(leg, "fbvlrsmcpgyo")));
    if let Some(letter) = unknown {
        return Err(format!(
            "the modifier `{letter}` is not supported there, in a move of several legs"
        ));
    } else if legs.len() > MAX_LEGS {
        return Err(format!("a move has at most {MAX_LEGS} legs"));
    } else if last.contains(['p', 'g', 'y']) {
        return Err(
            "the last leg can only move or capture: make a hop a leg of its own, as in `pafR`"
                .into(),
        );
    } else if earlier.iter().filter(|leg| leg.contains('c')).count() > 1 {
        return Err("a move captures at most one piece before its last leg".into());
    } else if modifiers.contains('i') && modifiers.contains('c') {
        return Err("an initial move (`i`) cannot capture".into());
    }
    let (initial, compass) = (modifiers.contains('i'), atom.compass());
    let start = Route {
        moves: last.contains('m') || !last.contains('c'),
        captures: !initial && (last.contains('c') || !last.contains('m')),
        initial,
        wraps: modifiers.contains('o'),
        ..Route::default()
    };
    let mut walker = Walker { atom, compass, routes, visits: 0 };
    let mut directions = (0..8).filter(|&nth| atom.first_steps.contains(&compass[nth]));
    directions.try_for_each(|direction| walker.walk(start.clone(), &legs, direction, atom.range))
}

/// Follows a term's legs in every way that they allow.
struct Walker<'a> {
    atom: &'a Atom,
    compass: [Step; 8],
    routes: &'a mut Vec<Route>,
    /// The squares visited so far, which bounds the work on a term whose routes mostly fail.
    visits: usize,
}

impl Walker<'_> {
    /// Takes the first of `legs` from the end of `route`, and then the others from wherever it can stop.
    fn walk(
        &mut self,
        mut route: Route,
        legs: &[&str],
        direction: usize,
        range: u8,
    ) -> Result<(), String> {
        let (right, up) = self.compass[direction];
        for _ in 0..range {
            let square = (route.end.0 + right, route.end.1 + up);
            self.visits += 1;
            if self.routes.len() > MAX_ROUTES || self.visits > 4 * MAX_ROUTES {
                return Err(format!(
                    "a piece has at most {MAX_ROUTES} ways of moving: limit the range, as in `aQ3`"
                ));
            } else if square.0.abs().max(square.1.abs()) > FARTHEST {
                break;
            }
            route.end = square;
            if legs.len() == 1 {
                self.finish(route.clone())
            } else {
                self.go_on(&route, legs, direction, range)?
            }
            let Some(longer) = route.passing(square) else { break };
            route = longer;
        }
        Ok(())
    }

    /// Ends a leg that is not the last, in each way that its modifiers allow.
    fn go_on(
        &mut self,
        route: &Route,
        legs: &[&str],
        direction: usize,
        range: u8,
    ) -> Result<(), String> {
        let (square, toggled) = (route.end, if range == 1 { u8::MAX } else { 1 });
        let occupied = Some(route).filter(|route| !route.has_cleared(square));
        for mode in "mypgc".chars() {
            let is_default = mode == 'm' && !legs[0].contains(['y', 'p', 'g', 'c']);
            let arrived = match mode {
                _ if !is_default && !legs[0].contains(mode) => None,
                'm' | 'y' => route.passing(square),
                'c' => occupied.map(|route| Route { victim: Some(square), ..route.clone() }),
                _ => occupied.map(|route| Route {
                    over: [&route.over[..], &[square]].concat(),
                    ..route.clone()
                }),
            };
            let Some(arrived) = arrived else { continue };
            let range = if "yg".contains(mode) { toggled } else { range };
            for turn in self.atom.turns(legs[1]) {
                self.walk(arrived.clone(), &legs[1..], (direction + turn) % 8, range)?;
            }
        }
        Ok(())
    }

    fn finish(&mut self, mut route: Route) {
        if route.victim == Some(route.end) {
            (route.victim, route.captures, route.moves) = (None, route.moves, false);
        } else if route.has_cleared(route.end) {
            route.captures = false;
        }
        // A move that changes nothing is a pass, which has keys of its own.
        if (route.moves || route.captures) && (route.end != ORIGIN || route.victim.is_some()) {
            self.routes.push(route);
        }
    }
}

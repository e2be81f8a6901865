//! The single directions of movement into which a Betza string is expanded.

/// How a piece travels along a step, and what the pieces in its way do to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Gait {
    /// One step, over any pieces in the way.
    Leap,
    /// One step that a piece in the way blocks.
    Lame,
    /// The step repeated over empty squares.
    Ride,
    /// A ride over exactly one piece, as the cannon's.
    Hop,
    /// A ride that ends just behind the first piece met.
    Grasshop,
    /// A square at which some [`Route`](super::betza::Route) ends or captures.
    Route,
}

/// One direction of one move, as White makes it. Black's is turned through 180 degrees.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Leg {
    /// Files to the right and ranks forward.
    pub step: (i8, i8),
    pub gait: Gait,
    /// The most steps in one move.
    pub range: u8,
    pub moves: bool,
    pub captures: bool,
    /// Allowed only from the double step region.
    pub initial: bool,
    /// Whether it goes on from one side of the board to the other.
    pub wraps: bool,
}

impl Leg {
    pub fn hops(&self) -> bool {
        matches!(self.gait, Gait::Hop | Gait::Grasshop)
    }

    /// How many steps take it to a square, given in files and ranks from the piece, if any can.
    pub fn steps_to(&self, (x, y): (i8, i8)) -> Option<u8> {
        let first = if self.hops() { 2 } else { 1 };
        let lands = |&steps: &u8| {
            [self.step.0, self.step.1].map(|by| i16::from(by) * i16::from(steps))
                == [x.into(), y.into()]
        };
        (first..=self.range.min(x.unsigned_abs().max(y.unsigned_abs()))).find(lands)
    }

    /// The `pawn`'s double or triple step, which keys give it and its Betza string does not.
    pub fn pawn_push(ranks: i8) -> Self {
        Self {
            step: (0, ranks),
            gait: Gait::Lame,
            range: 1,
            moves: true,
            captures: false,
            initial: true,
            wraps: false,
        }
    }
}

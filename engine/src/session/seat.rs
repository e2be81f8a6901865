//! The places at a game that a person or a program can take.

use crate::Color;
use crate::definition::Definition;

/// A seat's number: even for White and odd for Black. Seats 0 and 1 are the two players, or the two
/// generals, and the officers come after them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Seat(pub usize);

impl Seat {
    /// The seat that leads a side.
    pub fn of(side: Color) -> Self {
        Self(side.index())
    }

    /// Every seat of a variant, in the order of their numbers.
    pub fn all(rules: &Definition) -> impl ExactSizeIterator<Item = Self> + use<> {
        (0..2 * (1 + rules.officers.len())).map(Self)
    }

    pub fn side(self) -> Color {
        Color::BOTH[self.0 % 2]
    }

    /// The seat's name for people: `White`, `Black general` or `White Left`.
    pub fn label(self, rules: &Definition) -> String {
        match (self.0 / 2).checked_sub(1) {
            Some(officer) => format!("{} {}", self.side(), rules.officers[officer].name),
            None if rules.officers.is_empty() => self.side().to_string(),
            None => format!("{} general", self.side()),
        }
    }

    /// The seat's name in JSON and on the command line: `white` or `black-general`.
    pub fn id(self, rules: &Definition) -> String {
        self.label(rules).to_lowercase().replace(' ', "-")
    }
}

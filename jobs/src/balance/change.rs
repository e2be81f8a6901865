//! One small change to a variant, and making it in the text of its rules.

use agoge_engine::language::{Brush, Edit, RulesFile};
use agoge_engine::notation::fen;
use agoge_engine::picture::Frame;
use agoge_engine::{Color, Game, Square, Variant, with_rules};
use serde::{Deserialize, Serialize};

/// What a change touches. An author can lock each of these.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Topic {
    Material,
    Moves,
    Array,
    Starter,
    Promotion,
    Castling,
    Endings,
}

impl Topic {
    pub const ALL: [(&str, Self); 7] = [
        ("material", Self::Material),
        ("moves", Self::Moves),
        ("array", Self::Array),
        ("starter", Self::Starter),
        ("promotion", Self::Promotion),
        ("castling", Self::Castling),
        ("endings", Self::Endings),
    ];
}

#[derive(Clone, PartialEq)]
pub enum Step {
    /// Puts the piece with this symbol on a square, or empties it.
    Place(Square, String),
    Hand(String),
    Toggle {
        letter: char,
        target: (i8, i8),
        brush: Brush,
    },
    OtherStarter,
    NoCastling(Color),
    Set(String, String),
}

#[derive(Clone)]
pub struct Change {
    pub topic: Topic,
    /// A sentence without its full stop.
    pub words: String,
    /// The letters of the pieces that it touches, in lower case.
    pub letters: String,
    pub steps: Vec<Step>,
    /// A guess at the pawns that it gives White, or 0 if nothing is known.
    pub worth: f64,
}

impl Step {
    /// Whether the two would undo or hide each other.
    fn clashes_with(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Place(a, _), Self::Place(b, _)) => a == b,
            (Self::Toggle { letter: a, .. }, Self::Toggle { letter: b, .. }) => a == b,
            (Self::Set(a, _), Self::Set(b, _)) => a == b,
            (Self::Hand(_), _) => false,
            _ => self == other,
        }
    }

    fn edit(&self, variant: &Variant) -> Option<Edit> {
        let (start, board) = (&variant.definition().start_fen, variant.definition().board());
        let set = |key: &str, value: String| Edit::Set { key: key.to_owned(), value };
        Some(match *self {
            Self::Place(square, ref symbol) => {
                let mut frame = with_rules!(variant, |rules| Frame::of(rules, rules.start()));
                frame.squares[square.index()].clone_from(symbol);
                Edit::Array {
                    files: board.files,
                    ranks: board.ranks,
                    board: frame.board_fen(board),
                }
            }
            Self::Hand(ref symbol) => {
                set("startFen", start.replacen('[', &format!("[{symbol}"), 1))
            }
            Self::Toggle { letter, target, brush } => Edit::Toggle { letter, target, brush },
            Self::OtherStarter => set(
                "startFen",
                with_rules!(variant, |rules| fen::write(rules, &rules.swapped_start()?)),
            ),
            Self::NoCastling(side) => {
                let mut fields: Vec<String> = start.split(' ').map(str::to_owned).collect();
                let rights = fields.get_mut(2)?;
                rights.retain(|right| right.is_ascii_uppercase() != (side == Color::White));
                rights.extend(rights.is_empty().then_some('-'));
                set("startFen", fields.join(" "))
            }
            Self::Set(ref key, ref value) => set(key, value.clone()),
        })
    }
}

impl Change {
    pub fn clashes_with(&self, other: &Self) -> bool {
        self.steps.iter().any(|step| other.steps.iter().any(|rival| step.clashes_with(rival)))
    }
}

/// Loads the text of a rules file that has one section.
pub fn load(text: &str) -> Option<Variant> {
    RulesFile::new("", text.as_bytes()).ok()?.variant(None).ok()
}

/// The text with the changes made, and its variant. `None` if they make no game.
pub fn apply<'a>(
    text: &str,
    changes: impl IntoIterator<Item = &'a Change>,
) -> Option<(String, Variant)> {
    let (mut text, mut variant) = (text.to_owned(), load(text)?);
    for step in changes.into_iter().flat_map(|change| &change.steps) {
        let file = RulesFile::new("", text.as_bytes()).ok()?;
        let edited = file.edited(&variant.name, &step.edit(&variant)?).ok()?;
        (text, variant) = (edited.text().to_owned(), edited.variant(None).ok()?);
    }
    with_rules!(variant, |rules| Game::new(rules).outcome().is_none()).then_some((text, variant))
}

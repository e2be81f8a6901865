//! Presents a variant to XBoard: by the name of one of its own, or else by teaching it.

use agoge_engine::language::{Slot, built_in};
use agoge_engine::notation::xboard::{Known, known, nameless, unreserved};
use agoge_engine::{Bitboard, Color, Kind, Piece, Rules, Variant, with_rules};

use super::betza::describe;
use super::lineup::{Fit, KING, Lineup, PAWN, Parent};
use super::spelling::Spelling;

/// How a variant is presented to XBoard.
pub struct Introduction {
    /// The names that it is offered under. XBoard can choose the first.
    pub names: Vec<String>,
    /// The answer to `variant`.
    pub lines: Vec<String>,
    /// XBoard's start position, where that is not the variant's.
    pub start: Option<&'static str>,
    pub spelling: Spelling,
    /// How a FEN of the start begins, if XBoard was taught it.
    taught_start: Option<String>,
}

impl Introduction {
    /// Whether a FEN is XBoard's echo of the start that it was taught, which may lack the castling rights and
    /// the hands.
    pub fn is_echo_of_start(&self, fen: &str) -> bool {
        self.taught_start.as_deref() == Some(board_of(fen))
            && fen.contains(" w ")
            && fen.ends_with(" 1")
    }
}

fn board_of(fen: &str) -> &str {
    fen.split([' ', '[']).next().unwrap_or_default()
}

pub fn introduce(variant: &Variant) -> Introduction {
    let has_these_rules =
        |known: &Known| built_in(known.ours).is_ok_and(|other| other.hash() == variant.hash());
    with_rules!(variant, |rules| match known().find(has_these_rules) {
        Some(known) => as_its_own(rules, known),
        None => {
            let lineup = Lineup::new(rules);
            Introduction {
                names: names(variant),
                lines: lesson(rules, &lineup),
                start: None,
                taught_start: Some(board_of(&rules.definition().start_fen).to_owned()),
                spelling: Spelling::taught(rules, lineup),
            }
        }
    })
}

fn as_its_own<B: Bitboard>(rules: &Rules<B>, known: Known) -> Introduction {
    let lineup = Lineup::new(rules);
    // XBoard has a variant with slanting pawns, but waits to be told how they move.
    let is_unfinished = lineup.parent == Parent::Berolina && rules.start_is_symmetric();
    let pawns =
        rules.all_pieces().filter(|&piece| is_unfinished && rules.promotion_squares(piece).any());
    let lines = pawns
        .map(|piece| format!("piece {} {}", rules.symbol(piece), describe(rules, piece)))
        .collect();
    Introduction {
        names: vec![known.theirs.to_owned()],
        lines,
        start: known.start,
        taught_start: None,
        spelling: Spelling::built_in(rules, lineup, is_unfinished),
    }
}

fn names(variant: &Variant) -> Vec<String> {
    let mut name = variant.name.to_ascii_lowercase();
    name.retain(|c| c.is_ascii_alphanumeric() || c == '-');
    if name.is_empty() || known().any(|known| known.theirs == name) {
        name = nameless(variant.hash());
    }
    let mut names = vec![unreserved(&name), name];
    names.dedup();
    names
}

fn lesson<B: Bitboard>(rules: &Rules<B>, lineup: &Lineup) -> Vec<String> {
    let (def, board) = (rules.definition(), rules.board());
    let letter = |side, kind: Option<Kind>| match kind {
        Some(kind) if rules.kind(kind).was_a_pawn() => '~',
        Some(kind) => rules.symbol(Piece::new(side, kind)).chars().next().unwrap_or('.'),
        None => '.',
    };
    let table: String = Color::BOTH
        .into_iter()
        .flat_map(|side| lineup.places[side].map(|kind| letter(side, kind)))
        .collect();
    let held = |side| {
        lineup.places[side][..KING]
            .iter()
            .flatten()
            .filter(|&&kind| rules.kind(kind).is_plain())
            .count()
    };
    let pocket = if def.piece_drops { held(Color::White).max(held(Color::Black)) } else { 0 };
    let parent = format!("{:?}", lineup.parent).to_lowercase();
    // XBoard would take a count of checks for the clocks.
    let fields = def
        .start_fen
        .split(' ')
        .enumerate()
        .filter(|(nth, field)| *nth == 0 || !field.contains('+'));
    let start = fields.map(|(_, field)| field).collect::<Vec<_>>().join(" ").replace("[]", "[-]");
    let mut lines =
        vec![format!("setup ({table}) {}x{}+{pocket}_{parent} {start}", board.files, board.ranks)];

    let moves = |piece: Piece| {
        let (kind, place) = (rules.kind(piece.kind()), lineup.place_of(piece)?);
        // Only XBoard's own Pawn promotes before the last rank.
        let keeps_its_own =
            place == PAWN && lineup.parent.zone(place) > 1 && kind.slot == Slot::PAWN;
        Some(describe(rules, piece))
            .filter(|moves| !keeps_its_own && !kind.was_a_pawn() && !moves.is_empty())
    };
    for kind in rules.kinds_in_play().iter() {
        let pieces = Color::BOTH.map(|side| Piece::new(side, kind));
        let [white, black] = pieces.map(moves);
        if let Some(both) = white
            .as_ref()
            .filter(|_| white == black && lineup.place_of(pieces[0]) == lineup.place_of(pieces[1]))
        {
            lines.push(format!("piece {}& {both}", rules.symbol(pieces[0])));
        } else {
            let each = pieces.into_iter().zip([white, black]);
            lines.extend(each.filter_map(|(piece, moves)| {
                Some(format!("piece {} {}", rules.symbol(piece), moves?))
            }));
        }
    }
    lines.extend(match lineup.fit {
        Fit::Whole => lineup.misjudges_endings(rules).then(|| {
            "telluser XBoard would misjudge some endings of this variant: turn Detect Mates and \
             Draw if Insufficient Mating Material off."
                .to_owned()
        }),
        Fit::WithoutLegality => Some(
            "telluser XBoard would refuse some moves of this variant: turn Test Legality off."
                .to_owned(),
        ),
        Fit::None => Some(
            "telluser XBoard cannot show every move of this variant: `agoge serve` can.".to_owned(),
        ),
    });
    lines
}

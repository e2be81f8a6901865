//! From a game to text.

use crate::notation::{fen, san};
use crate::{Bitboard, Color, Game, Outcome, Position, Reason, Rules};

const LINE_WIDTH: usize = 79;

/// The tags that vary from game to game.
pub struct Header<'a> {
    pub event: &'a str,
    /// `YYYY.MM.DD`.
    pub date: &'a str,
    pub round: u64,
    pub white: &'a str,
    pub black: &'a str,
    pub variant: &'a str,
}

/// Whether these are the rules of orthodox chess, which readers assume for a game with no `Variant`
/// and no `FEN` tag.
pub fn is_orthodox<B: Bitboard>(rules: &Rules<B>) -> bool {
    let standard = "bishop = b\nking = k\nknight = n\npawn = p\npromotionPieceTypesBlack = bnqr\n\
                    promotionPieceTypesWhite = bnqr\nqueen = q\nrook = r\n";
    rules.def.canonical() == standard
}

fn tag(name: &str, value: &str) -> String {
    let value = value.replace(char::is_control, " ").replace('\\', "\\\\").replace('"', "\\\"");
    format!("[{name} \"{value}\"]\n")
}

/// Writes one game, ending in a blank line.
pub fn write<B: Bitboard>(header: &Header, game: &Game<B>, outcome: Outcome) -> String {
    write_with_comments(header, game, outcome, |_, _| Vec::new())
}

/// Writes one game with comments. `comments` is given each move's index and the position after it,
/// and returns the comments on that move, which must not contain `}`.
#[inline(never)]
pub fn write_with_comments<B: Bitboard>(
    header: &Header,
    game: &Game<B>,
    outcome: Outcome,
    comments: impl Fn(usize, &Position<B>) -> Vec<String>,
) -> String {
    let rules = game.rules();
    let mut text = [
        tag("Event", header.event),
        tag("Site", "?"),
        tag("Date", header.date),
        tag("Round", &header.round.to_string()),
        tag("White", header.white),
        tag("Black", header.black),
        tag("Result", outcome.result()),
    ]
    .concat();
    let orthodox = is_orthodox(rules);
    if !orthodox {
        text += &tag("Variant", header.variant);
    }
    if !orthodox || game.start() != rules.start() {
        text += &(tag("SetUp", "1") + &tag("FEN", &fen::write(rules, game.start())));
    }
    let termination = match outcome.reason {
        Reason::Unfinished => "unterminated",
        Reason::Forfeit => "rules infraction",
        Reason::TimeForfeit => "time forfeit",
        Reason::Adjudication => "adjudication",
        _ => "normal",
    };
    text += &tag("Termination", termination);
    text += &tag("PlyCount", &game.moves().len().to_string());

    let mut words: Vec<String> = Vec::new();
    for (ply, (position, mv)) in game.replay().enumerate() {
        let number = match position.side {
            Color::White => format!("{}. ", position.move_number()),
            Color::Black if words.last().is_none_or(|word| word.ends_with('}')) => {
                format!("{}... ", position.move_number())
            }
            Color::Black => String::new(),
        };
        words.push(number + &san::write(rules, &position, mv));
        let comments = comments(ply, &position.after(rules, mv));
        words.extend(comments.iter().map(|text| format!("{{{text}}}")));
    }
    words.extend([format!("{{{}}}", outcome.sentence()), outcome.result().to_owned()]);
    let mut column = LINE_WIDTH;
    for word in words {
        let fits = column + 1 + word.len() <= LINE_WIDTH;
        column = if fits { column + 1 + word.len() } else { word.len() };
        text.push(if fits { ' ' } else { '\n' });
        text += &word;
    }
    text + "\n\n"
}

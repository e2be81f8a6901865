//! Portable Game Notation.

use super::{NotationError, fen, parse_move, quoted, refuse, san};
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
fn is_orthodox<B: Bitboard>(rules: &Rules<B>) -> bool {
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
        _ => "normal",
    };
    text += &tag("Termination", termination);
    text += &tag("PlyCount", &game.moves().len().to_string());

    let mut words = Vec::new();
    for (ply, (position, mv)) in game.replay().enumerate() {
        let number = match position.side {
            Color::White => format!("{}. ", position.move_number()),
            Color::Black if words.is_empty() => format!("{}... ", position.move_number()),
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

/// A game as written, before any rules are applied to it.
#[derive(Debug, Default)]
pub struct Record {
    pub tags: Vec<(String, String)>,
    /// Each move of the main line, with its line in the file.
    moves: Vec<(usize, String)>,
}

impl Record {
    pub fn tag(&self, name: &str) -> Option<&str> {
        let found = self.tags.iter().find(|(other, _)| other.eq_ignore_ascii_case(name));
        found.map(|(_, value)| value.as_str())
    }

    pub fn replay<'r, B: Bitboard>(
        &self,
        rules: &'r Rules<B>,
    ) -> Result<Game<'r, B>, NotationError> {
        let start = self.tag("FEN").map_or(Ok(*rules.start()), |text| fen::parse(rules, text));
        let mut game =
            Game::from_position(rules, start.or_else(|e| refuse(format!("FEN tag: {e}")))?);
        for (line, text) in &self.moves {
            let mv = parse_move(rules, game.position(), text);
            game.play(mv.or_else(|error| refuse(format!("line {line}: {error}")))?);
        }
        Ok(game)
    }
}

/// Reads every game. Comments, variations and annotations are skipped.
pub fn read(text: &str) -> Result<Vec<Record>, NotationError> {
    let mut games = Vec::new();
    let mut game = Record::default();
    let (mut rest, mut line, mut depth) = (text, 1, 0usize);
    while let Some(first) = rest.chars().next() {
        let length = match first {
            '{' => match rest.find('}') {
                Some(end) => end + 1,
                None => return refuse(format!("line {line}: this comment lacks its `}}`")),
            },
            ';' | '%' => rest.find('\n').unwrap_or(rest.len()),
            '[' => {
                let Some((tag, length)) = read_tag(rest) else {
                    let text = rest.lines().next().unwrap_or_default();
                    return refuse(format!("line {line}: {} is not a tag", quoted(text)));
                };
                if !game.moves.is_empty() {
                    games.push(std::mem::take(&mut game));
                }
                game.tags.push(tag);
                length
            }
            '(' | ')' => {
                let Some(new) = depth.checked_add_signed(if first == '(' { 1 } else { -1 }) else {
                    return refuse(format!("line {line}: `)` closes no variation"));
                };
                depth = new;
                1
            }
            _ if first.is_whitespace() => first.len_utf8(),
            _ => {
                let ends = |c: char| c.is_whitespace() || "{(;)".contains(c);
                let word = rest.split(ends).next().unwrap_or_default();
                let numbered = word.trim_start_matches(|c: char| c.is_ascii_digit());
                let mv =
                    if numbered.starts_with('.') { numbered.trim_start_matches('.') } else { word };
                if depth == 0 && ["1-0", "0-1", "1/2-1/2", "*"].contains(&word) {
                    games.push(std::mem::take(&mut game));
                } else if depth == 0 && !mv.is_empty() && !mv.starts_with('$') && mv != "e.p." {
                    game.moves.push((line, mv.to_owned()));
                }
                word.len()
            }
        };
        line += rest[..length].matches('\n').count();
        rest = &rest[length..];
    }
    if depth > 0 {
        return refuse(format!("line {line}: a variation lacks its `)`"));
    }
    games.extend((!game.moves.is_empty() || !game.tags.is_empty()).then_some(game));
    Ok(games)
}

/// Reads `[Name "value"]` off the front of `text`, and says how long it was.
fn read_tag(text: &str) -> Option<((String, String), usize)> {
    let (name, quoted) = text[1..].split_once('"').filter(|(name, _)| !name.contains('\n'))?;
    let mut value = String::new();
    let mut chars = quoted.chars();
    loop {
        match chars.next()? {
            '"' => break,
            '\n' => return None,
            '\\' => value.push(chars.next()?),
            other => value.push(other),
        }
    }
    let after = chars.as_str().trim_start_matches([' ', '\t']).strip_prefix(']')?;
    Some(((name.trim().to_owned(), value), text.len() - after.len()))
}

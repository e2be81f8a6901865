//! Turns with hidden ranks: `B@a1` places a piece, `Be4-e5` moves it, `Be5xe6` meets an enemy, and `Be4-e5xe6` does both.
//!
//! The cause of a refusal comes only from what the side to move knows.

use super::{NotationError, quoted, refuse};
use crate::describe::words;
use crate::{Bitboard, Color, Kind, Move, MoveKind, Piece, Position, Rules, Square};

/// A turn without its piece's letter, as the enemy sees it.
pub fn squares_of<B: Bitboard>(rules: &Rules<B>, mv: Move) -> String {
    let name = |square| rules.board.name(square);
    let step = if mv.from() == mv.to() { String::new() } else { format!("-{}", name(mv.to())) };
    let meeting = mv.met().map_or(String::new(), |target| format!("x{}", name(target)));
    format!("{}{step}{meeting}", name(mv.from()))
}

pub fn write<B: Bitboard>(rules: &Rules<B>, position: &Position<B>, mv: Move) -> String {
    let letter = || rules.kind(position.mover(mv).kind()).letter.to_ascii_uppercase();
    match mv.kind() {
        MoveKind::Pass => "--".to_owned(),
        MoveKind::Drop => format!("{}@{}", letter(), rules.board.name(mv.to())),
        _ => format!("{}{}", letter(), squares_of(rules, mv)),
    }
}

/// Reads a turn as [`write`] or UCI gives it. The letter of a piece on the board and the signs may be left out.
#[inline(never)]
pub fn parse<B: Bitboard>(
    rules: &Rules<B>,
    position: &Position<B>,
    text: &str,
) -> Result<Move, NotationError> {
    let (legal, bare) =
        (position.legal_moves(rules), super::san::plain(text).replace([' ', '+'], ""));
    if let Some(&pass) = legal.first().filter(|mv| mv.kind() == MoveKind::Pass) {
        let is_a_pass = ["--", "pass", "a1a1"].contains(&bare.as_str());
        return if is_a_pass {
            Ok(pass)
        } else {
            refuse("the other side has more pieces to place, so this one passes: `--`")
        };
    } else if position.is_setting_up() {
        return placement(rules, position, position.side, &bare);
    }
    let is_lettered = bare.chars().nth(1).is_some_and(|second| second.is_ascii_alphabetic());
    let letter = bare.chars().next().filter(|_| is_lettered);
    let path = &bare[letter.map_or(0, char::len_utf8)..];
    let Some(mut squares) = read_squares(rules, path) else {
        return refuse(format!("{} is not a turn such as e4-e5, e5xe6 or e4-e5xe6", quoted(text)));
    };
    squares.dedup();
    let mv = match squares[..] {
        [from, target] if position.own(!position.side).has(target) || path.contains('x') => {
            Move::meeting(from, from, target)
        }
        [from, to] => Move::new(MoveKind::Plain, from, to),
        [from, to, target] => Move::meeting(from, to, target),
        _ => return refuse(format!("{} needs two squares or three, as in e4-e5xe6", quoted(text))),
    };
    let own = position.at(mv.from()).filter(|piece| piece.color() == position.side);
    let Some(piece) = own else {
        return refuse(format!(
            "{} has no piece on {}",
            position.side,
            rules.board.name(mv.from())
        ));
    };
    let name =
        format!("the {} on {}", words::name(rules, piece.kind()), rules.board.name(mv.from()));
    if letter.is_some_and(|letter| rules.plain_kind(letter) != Some(piece.kind())) {
        return refuse(format!("{} does not name {name}", quoted(text)));
    }
    if legal.contains(&mv) { Ok(mv) } else { refuse(fault(rules, position, mv, &name)) }
}

fn read_squares<B: Bitboard>(rules: &Rules<B>, text: &str) -> Option<Vec<Square>> {
    let (lower, mut squares) = (text.to_ascii_lowercase(), Vec::new());
    let mut rest = lower.as_str();
    while !rest.is_empty() {
        let (square, after) = rules.board.take_square(rest)?;
        squares.push(square);
        rest = after.trim_start_matches(['-', 'x', ',']);
    }
    Some(squares)
}

/// Why one of the mover's pieces, which is called `name`, cannot take a turn.
#[inline(never)]
fn fault<B: Bitboard>(rules: &Rules<B>, position: &Position<B>, mv: Move, name: &str) -> String {
    let (table, from, to, piece) = (rules.ranks(), mv.from(), mv.to(), position.piece(mv.from()));
    let (place, escorts) = (|square| rules.board.name(square), table.escorts[piece.kind().index()]);
    match mv.met() {
        _ if position.is_decided(rules) => "the game is over".to_owned(),
        _ if from != to && !table.mobile.has(piece.kind()) => format!("{name} never moves"),
        _ if from != to && position.blockers().has(to) => format!("{} is not empty", place(to)),
        _ if from != to && !position.scope(rules, piece, from).0.has(to) => {
            format!("{name} cannot move to {}", place(to))
        }
        _ if from != to && position.escorted(rules, from, B::of(to)).is_empty() => {
            format!(
                "{name} moves only while it touches a {}",
                words::list(escorts.iter().map(|kind| words::name(rules, kind)), "or")
            )
        }
        Some(_) if table.silent.has(piece.kind()) => format!("{name} never asks"),
        Some(target) if !position.own(!position.side).has(target) => {
            format!("no enemy is on {}", place(target))
        }
        Some(_) if from != to && !rules.def.move_and_meet => {
            "a piece moves or meets an enemy, and not both".to_owned()
        }
        target => format!("{name} cannot meet {} from {}", place(target.unwrap_or(to)), place(to)),
    }
}

/// Reads `B@a1`, for a side that need not be the one to move.
fn placement<B: Bitboard>(
    rules: &Rules<B>,
    position: &Position<B>,
    side: Color,
    text: &str,
) -> Result<Move, NotationError> {
    let read = |(letter, square): (&str, &str)| -> Option<(Kind, Square)> {
        Some((
            rules.plain_kind(letter.parse().ok()?)?,
            rules.board.parse_square(&square.to_ascii_lowercase())?,
        ))
    };
    let Some((kind, square)) = text.split_once('@').and_then(read) else {
        return refuse(format!("{} is not a piece's letter, `@` and a square", quoted(text)));
    };
    let (name, place) = (words::name(rules, kind), rules.board.name(square));
    // The region is tested before the square's piece, which might be the enemy's.
    if position.in_hand(side, kind) == 0 {
        refuse(format!("{side} has no {name} left to place"))
    } else if !rules.set_up_squares(Piece::new(side, kind)).has(square) {
        refuse(format!("{side} may not place a {name} on {place}"))
    } else if position.blockers().has(square) {
        refuse(format!("{place} has a piece already"))
    } else {
        Ok(Move::drop(kind, square))
    }
}

/// Reads the placements of all the pieces that a side has in hand, with spaces or commas between them.
pub fn parse_set_up<B: Bitboard>(
    rules: &Rules<B>,
    position: &Position<B>,
    side: Color,
    text: &str,
) -> Result<Vec<Move>, NotationError> {
    let (mut draft, mut moves) = (*position, Vec::new());
    for word in text.split(|c: char| c.is_whitespace() || c == ',').filter(|word| !word.is_empty())
    {
        let mv = placement(rules, &draft, side, word)?;
        draft.side = side;
        draft.play(rules, mv);
        moves.push(mv);
    }
    let left: Vec<_> = draft
        .hand(side)
        .map(|(kind, count)| crate::text::counted(count, &words::name(rules, kind)))
        .collect();
    if left.is_empty() {
        Ok(moves)
    } else {
        refuse(format!("the set-up lacks {}", words::list(left, "and")))
    }
}

//! Standard algebraic notation. Only the `pawn` goes without its letter: custom pawns have one.

use super::{NotationError, quoted, refuse};
use crate::{Bitboard, Board, Move, MoveKind, Position, Rules, Square};

pub fn write<B: Bitboard>(rules: &Rules<B>, position: &Position<B>, mv: Move) -> String {
    let next = position.after(rules, mv);
    let mark = match next.is_in_check(rules, next.side) {
        false => "",
        true if next.can_move(rules) => "+",
        true => "#",
    };
    unmarked(rules, position, mv) + mark
}

/// The mover's name in SAN: `N`, or `+P` for a turned piece.
fn name<B: Bitboard>(rules: &Rules<B>, position: &Position<B>, mv: Move) -> String {
    rules.kind(position.mover(mv).kind()).symbol.trim_end_matches('~').to_ascii_uppercase()
}

/// The move in SAN, without its `+` or `#`.
fn unmarked<B: Bitboard>(rules: &Rules<B>, position: &Position<B>, mv: Move) -> String {
    let board = rules.board;
    let (name, to) = (name(rules, position, mv), board.name(mv.to()));
    match mv.kind() {
        MoveKind::Castling if mv.to() > mv.from() => return "O-O".to_owned(),
        MoveKind::Castling => return "O-O-O".to_owned(),
        MoveKind::Pass => return "--".to_owned(),
        MoveKind::Drop => return format!("{name}@{to}"),
        _ => {}
    }
    let is_pawn = rules.info(position.mover(mv)).is_pawn && name.len() == 1;
    let captures = position.victim(mv).is_some();
    // A board seen in the fog may lack the enemy's king, and so look as if the game were over.
    let rivals: Vec<Square> = (position.moves_despite_ending(rules).into_iter())
        .filter(|&other| other.to() == mv.to() && other.from() != mv.from() && moves_a_piece(other))
        .filter(|&other| self::name(rules, position, other) == name)
        .map(Move::from)
        .collect();
    let (file, rank) = (board.file(mv.from()), board.rank(mv.from()));
    let origin = if rivals.is_empty() && !(is_pawn && captures) {
        String::new()
    } else if rivals.iter().all(|&rival| board.file(rival) != file) {
        Board::file_letter(file).to_string()
    } else if !is_pawn && rivals.iter().all(|&rival| board.rank(rival) != rank) {
        (rank + 1).to_string()
    } else {
        board.name(mv.from())
    };
    let promotion = new_letter(rules, mv).map(|letter| format!("={letter}")).unwrap_or_default();
    let name = if is_pawn { "" } else { &name };
    format!("{name}{origin}{}{to}{promotion}", if captures { "x" } else { "" })
}

fn moves_a_piece(mv: Move) -> bool {
    !matches!(mv.kind(), MoveKind::Castling | MoveKind::Drop | MoveKind::Pass)
}

fn new_letter<B: Bitboard>(rules: &Rules<B>, mv: Move) -> Option<char> {
    mv.new_kind().map(|kind| rules.kind(kind).letter.to_ascii_uppercase())
}

/// Reads SAN leniently: marks such as `+`, `#` and `!` are skipped, `x` and `=` are optional, and
/// a custom pawn may go without its letter.
pub fn parse<B: Bitboard>(
    rules: &Rules<B>,
    position: &Position<B>,
    text: &str,
) -> Result<Move, NotationError> {
    let bare = text.trim_end_matches("e.p.").trim_end_matches(['+', '#', '!', '?', ' ']);
    let mut moves = position.legal_moves(rules);
    let is_castling = |mv: &Move| mv.kind() == MoveKind::Castling;
    match bare.replace(['0', 'o'], "O").as_str() {
        "O-O" => moves.retain(|mv| is_castling(mv) && mv.to() > mv.from()),
        "O-O-O" => moves.retain(|mv| is_castling(mv) && mv.to() < mv.from()),
        "--" | "pass" => moves.retain(|mv| mv.kind() == MoveKind::Pass),
        _ => {
            let Some(pattern) = Pattern::read(rules.board, bare) else {
                return refuse(format!("{} is not a move such as e4, Nf3 or e2e4", quoted(text)));
            };
            moves.retain(|&mv| pattern.matches(rules, position, mv));
            // Without a letter, the `pawn` itself comes before pieces that are only like one.
            let is_pawn = |mv: &Move| rules.info(position.mover(*mv)).is_pawn;
            if pattern.name.is_empty() && moves.iter().any(is_pawn) {
                moves.retain(is_pawn);
            }
            // With no new letter given, promotions are candidates only if nothing else fits.
            let becomes_it =
                |&mv: &Move| pattern.is_drop || new_letter(rules, mv) == pattern.new_letter;
            if pattern.new_letter.is_some() || moves.iter().any(becomes_it) {
                moves.retain(becomes_it);
            }
        }
    }
    match moves[..] {
        [mv] => Ok(mv),
        [] => refuse(format!("{} is not a legal move", quoted(text))),
        _ => {
            let choices: Vec<String> = moves.iter().map(|&mv| write(rules, position, mv)).collect();
            refuse(format!("{} is ambiguous: {}", quoted(text), choices.join(" or ")))
        }
    }
}

/// The parts of a move that its SAN text gives, to be matched against the legal moves.
struct Pattern<'a> {
    name: &'a str,
    is_drop: bool,
    file: Option<u8>,
    rank: Option<u8>,
    to: Square,
    new_letter: Option<char>,
}

impl<'a> Pattern<'a> {
    fn read(board: Board, text: &'a str) -> Option<Self> {
        if !text.is_ascii() {
            return None;
        }
        let (body, promotion) = text.split_at(text.rfind(|c: char| c.is_ascii_digit())? + 1);
        let new_letter = match promotion.strip_prefix('=').unwrap_or(promotion).as_bytes() {
            [] => None,
            [letter] => Some(char::from(letter.to_ascii_uppercase())),
            _ => return None,
        };
        let (head, target) = body.split_at(body.rfind(|c: char| !c.is_ascii_digit())?);
        let name_length = head.find(|c: char| c != '+' && !c.is_ascii_uppercase());
        let (name, origin) = head.split_at(name_length.unwrap_or(head.len()));
        let is_drop = origin == "@";
        let origin = origin.strip_suffix(['x', '-', ':', '@']).unwrap_or(origin);
        let file = origin.bytes().next().filter(u8::is_ascii_lowercase).map(|file| file - b'a');
        let rank = match &origin[usize::from(file.is_some())..] {
            "" => None,
            digits => Some(board.parse_rank(digits)?),
        };
        Some(Self { name, is_drop, file, rank, to: board.parse_square(target)?, new_letter })
    }

    fn matches<B: Bitboard>(&self, rules: &Rules<B>, position: &Position<B>, mv: Move) -> bool {
        let (board, piece) = (rules.board, position.mover(mv));
        let is_pawn_like = rules.info(piece).is_pawn
            || rules.def.promotion_pawn_types[piece.color()]
                .contains(&rules.kind(piece.kind()).slot);
        let names_it = match self.name {
            "" => is_pawn_like || self.file.is_some() && self.rank.is_some(),
            given => given == name(rules, position, mv),
        };
        // `e5` is a pawn's step and never its capture.
        let hides_capture = self.name.is_empty()
            && self.file.is_none()
            && mv.kind() != MoveKind::Drop
            && rules.info(piece).is_pawn
            && position.victim(mv).is_some();
        mv.to() == self.to
            && names_it
            && !hides_capture
            && if self.is_drop { mv.kind() == MoveKind::Drop } else { moves_a_piece(mv) }
            && self.file.is_none_or(|file| file == board.file(mv.from()))
            && self.rank.is_none_or(|rank| rank == board.rank(mv.from()))
    }
}

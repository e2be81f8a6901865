//! From a move to its SAN. Only the `pawn` goes without its letter: custom pawns have one.

use crate::{Bitboard, Board, Color, Game, Kind, Move, MoveKind, Piece, Position, Rules, Square};

#[inline(never)]
pub fn write<B: Bitboard>(rules: &Rules<B>, position: &Position<B>, mv: Move) -> String {
    if rules.def.hidden_ranks {
        return crate::notation::ranks::write(rules, position, mv);
    }
    let next = position.after(rules, mv);
    let mark = match next.is_in_check(rules, next.side) {
        false => "",
        true if next.can_move(rules) => "+",
        true => "#",
    };
    let gate = mv.gate().map_or(String::new(), |(kind, square)| {
        let place =
            if mv.kind() == MoveKind::Castling { rules.board.name(square) } else { String::new() };
        format!("/{}{place}", rules.kind(kind).letter.to_ascii_uppercase())
    });
    let wall =
        rules.wall_of(mv).map_or(String::new(), |square| format!(",{}", rules.board.name(square)));
    format!("{}{gate}{wall}{mark}", unmarked(rules, position, mv))
}

/// The mover's name in SAN: `N`, or `+P` for a turned piece.
pub(super) fn name<B: Bitboard>(rules: &Rules<B>, position: &Position<B>, mv: Move) -> String {
    rules.kind(position.mover(mv).kind()).symbol.trim_end_matches('~').to_ascii_uppercase()
}

/// The move in SAN, without a gate, a wall, `+` or `#`.
fn unmarked<B: Bitboard>(rules: &Rules<B>, position: &Position<B>, mv: Move) -> String {
    let board = rules.board;
    let (name, to) = (name(rules, position, mv), board.name(mv.to()));
    match mv.kind() {
        MoveKind::Castling => return mv.castling_name().to_owned(),
        MoveKind::Pass => return "--".to_owned(),
        MoveKind::Drop => return format!("{name}@{to}"),
        MoveKind::Wall => return format!("@{to}"),
        _ => {}
    }
    if let Some(victim) = mv.side_victim() {
        let link = if position.own(!position.side).has(mv.to()) { 'x' } else { '-' };
        return format!("{name}{}x{}{link}{to}", board.name(mv.from()), board.name(victim));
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

pub(super) fn moves_a_piece(mv: Move) -> bool {
    !matches!(
        mv.kind(),
        MoveKind::Castling
            | MoveKind::Drop
            | MoveKind::Pass
            | MoveKind::Wall
            | MoveKind::SideCapture
    )
}

/// The letter after `=`. A pawn that could both promote to a piece and turn into its like keeps its own
/// letter for turning.
pub(super) fn new_letter<B: Bitboard>(rules: &Rules<B>, mv: Move) -> Option<char> {
    let new = rules.kind(mv.new_kind()?);
    let could_promote = |&old: &Kind| {
        mv.kind() == MoveKind::Turn
            && Color::BOTH.into_iter().any(|side| {
                rules.promotion_squares(Piece::new(side, old)).has(mv.to())
                    && rules.promotions(side).any(|choice| rules.kind(choice).letter == new.letter)
            })
    };
    let named = new.turned_from.filter(could_promote).map_or(new, |old| rules.kind(old));
    Some(named.letter.to_ascii_uppercase())
}

/// A game's moves, with its number before each of White's, and before the first.
pub fn numbered<B: Bitboard>(game: &Game<B>) -> Vec<String> {
    let name = |(ply, (position, mv)): (usize, (Position<B>, Move))| {
        let (number, name) = (position.move_number(), write(game.rules(), &position, mv));
        match position.side_to_move() {
            Color::White => format!("{number}. {name}"),
            Color::Black if ply == 0 => format!("{number}... {name}"),
            Color::Black => name,
        }
    };
    game.replay().enumerate().map(name).collect()
}

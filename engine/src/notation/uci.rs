//! Moves in coordinates, as UCI and XBoard write them: `e2e4`, `b2a1k`, `P@e4`, `c4c5+`.
//!
//! A wall, a side capture or a meeting after a move makes a second leg: `e2e4,e4d5`.

use super::{NotationError, quoted, refuse};
use crate::{Bitboard, Move, MoveKind, Position, Rules, Square};

#[inline(never)]
pub fn write<B: Bitboard>(rules: &Rules<B>, position: &Position<B>, mv: Move) -> String {
    let name = |square| rules.board.name(square);
    if let Some(target) = mv.met().map(name) {
        let (from, to) = (name(mv.from()), name(mv.to()));
        return if from == to { from + &target } else { format!("{from}{to},{to}{target}") };
    }
    match mv.gate().map(|(kind, square)| (rules.kind(kind).letter, square)) {
        // A gate on the rook's square is written as the rook taking the king.
        Some((letter, square)) if square != mv.from() => {
            format!("{}{}{letter}", name(square), name(mv.from()))
        }
        Some((letter, _)) => format!("{}{letter}", bare(rules, position, mv)),
        None if mv.kind() == MoveKind::Wall => {
            format!("{0}{0},{0}{1}", name(mv.from()), name(mv.to()))
        }
        None => {
            match (mv.side_victim().map(name), rules.wall_of(mv).or(unused_wall(rules)).map(name)) {
                (Some(victim), _) => {
                    format!("{}{victim},{victim}{}", name(mv.from()), name(mv.to()))
                }
                (_, Some(wall)) => {
                    let bare = bare(rules, position, mv);
                    let is_to_the_rook =
                        mv.kind() == MoveKind::Castling && bare.ends_with(&name(mv.to()));
                    format!(
                        "{bare},{}{wall}",
                        name(if is_to_the_rook { mv.to() } else { rules.landing(mv) })
                    )
                }
                _ => bare(rules, position, mv),
            }
        }
    }
}

/// Where a turn is a move or a wall, Fairy-Stockfish still writes a wall's square after a move: a1.
pub(super) fn unused_wall<B: Bitboard>(rules: &Rules<B>) -> Option<Square> {
    rules.def.wall_or_move.then(Square::default)
}

/// A move without its gate or its wall.
#[inline(never)]
fn bare<B: Bitboard>(rules: &Rules<B>, position: &Position<B>, mv: Move) -> String {
    let (from, to) = (rules.board.name(mv.from()), rules.board.name(mv.to()));
    match (mv.kind(), mv.new_kind().map(|kind| rules.kind(kind))) {
        (MoveKind::Drop, Some(new)) => format!("{}@{to}", new.symbol.to_ascii_uppercase()),
        (MoveKind::Promotion, Some(new)) => format!("{from}{to}{}", new.letter),
        (MoveKind::Turn, Some(new)) => {
            format!("{from}{to}{}", if new.turned_from.is_some() { '+' } else { '-' })
        }
        (MoveKind::Castling, _) => {
            // In Chess960, and where the king could also step there, castling is written as taking the rook.
            let landing = rules.landing(mv);
            let (steps, _) = position.scope(rules, position.mover(mv), mv.from());
            if rules.def.chess960 || (steps & !position.blockers()).has(landing) {
                format!("{from}{to}")
            } else {
                format!("{from}{}", rules.board.name(landing))
            }
        }
        _ => format!("{from}{to}"),
    }
}

#[inline(never)]
pub fn parse<B: Bitboard>(
    rules: &Rules<B>,
    position: &Position<B>,
    text: &str,
) -> Result<Move, NotationError> {
    // Only a promotion's letter may change case: `B@e4` and `Bb2b4` are not about the b-file.
    let is_spelled = |&mv: &Move| {
        let spelling = write(rules, position, mv);
        spelling.eq_ignore_ascii_case(text) && spelling.as_bytes()[0] == text.as_bytes()[0]
    };
    let mut moves = position.decisions(rules);
    if rules.splits_turns {
        // There may be thousands of whole turns, so the piece's move is found first.
        let first_leg = text.split(',').next().unwrap_or_default();
        moves.retain(|&mv| bare(rules, position, mv).eq_ignore_ascii_case(first_leg));
        position.add_walls(rules, &mut moves);
    }
    match moves.into_iter().find(is_spelled) {
        Some(mv) => Ok(mv),
        None => refuse(format!("{} is not a legal move", quoted(text))),
    }
}

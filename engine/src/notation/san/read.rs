//! From the text of a move to the one legal move that it names.

use super::pattern::{Pattern, Suffix, plain};
use super::write::{moves_a_piece, name, new_letter, write};
use crate::language::Slot;
use crate::notation::{NotationError, quoted, refuse, uci, xboard};
use crate::{Bitboard, Move, MoveKind, Position, Rules, Square};

/// The two ways of writing SAN that can give one text different meanings.
#[derive(Clone, Copy, PartialEq)]
pub enum Dialect {
    /// That of Agoge, pyffish and pychess. `+` is a check, unless the move as written gives none.
    Standard,
    /// `+` turns a piece over wherever it can, and ten ranks are counted from 0.
    XBoard,
}

/// Reads SAN leniently: marks such as `#` and `!` are skipped, `x` and `=` are optional, and a piece
/// may go by any letter that another program gives it.
#[inline(never)]
pub fn parse<B: Bitboard>(
    rules: &Rules<B>,
    position: &Position<B>,
    text: &str,
) -> Result<Move, NotationError> {
    parse_in(Dialect::Standard, rules, position, text)
}

#[inline(never)]
pub fn parse_in<B: Bitboard>(
    dialect: Dialect,
    rules: &Rules<B>,
    position: &Position<B>,
    text: &str,
) -> Result<Move, NotationError> {
    if rules.def.hidden_ranks {
        return crate::notation::ranks::parse(rules, position, text);
    }
    let (reader, mut bare) = (Reader { dialect, rules, position }, plain(text));
    let mut moves = position.decisions(rules);
    let mut wall = None;
    if rules.def.seirawan_gating {
        bare = reader.take_gate(&mut moves, &bare);
    } else if rules.def.walling_rule.is_some() {
        (bare, wall) = reader.take_wall(&bare);
    }
    match bare.trim_end_matches('+').replace(['0', 'o'], "O").as_str() {
        _ if rules.def.wall_or_move && wall.is_some() && reader.is_no_move(&bare) => {
            moves.retain(|mv| mv.kind() == MoveKind::Wall && Some(mv.to()) == wall);
        }
        _ if rules.def.wall_or_move && wall.is_some() && wall != uci::unused_wall(rules) => {
            moves.clear()
        }
        _ if moves.iter().any(|&mv| reader.spells_side_capture(&bare, mv)) => {
            moves.retain(|&mv| reader.spells_side_capture(&bare, mv));
        }

        "O-O" | "OO" => moves.retain(|&mv| reader.castles_short(mv) == Some(true)),
        "O-O-O" | "OOO" => moves.retain(|&mv| reader.castles_short(mv) == Some(false)),
        "--" | "pass" | "ZO" | "@@@@" | "OOOO" | "null" => {
            moves.retain(|mv| mv.kind() == MoveKind::Pass);
            if moves.is_empty() {
                return refuse(format!("{} is a null move, which is not legal here", quoted(text)));
            }
        }
        _ => {
            if dialect == Dialect::XBoard {
                bare = xboard::shift_ranks(&bare, rules.board.ranks, 1);
            }
            let Some(pattern) = Pattern::read(rules.board, &bare) else {
                return refuse(format!("{} is not a move such as e4, Nf3 or e2e4", quoted(text)));
            };
            reader.narrow(&mut moves, &pattern);
        }
    }
    if rules.splits_turns && !moves.is_empty() {
        let Some(wall) = wall else {
            return refuse(format!("{} lacks the square of its wall, as in e4,d5", quoted(text)));
        };
        position.add_walls(rules, &mut moves);
        moves.retain(|mv| mv.wall() == Some(wall));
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

/// How well a text fits a move. Only the moves that fit best are candidates.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    /// Agoge itself names the piece so.
    Exact,
    /// Another program does: `G` for a promoted pawn of shogi, `H` for a horse, no letter for a hoplite.
    Synonym,
    /// Castling or a pass is written as a move of the king, or a side capture as a move to its victim.
    Disguised,
}

struct Reader<'a, B: Bitboard> {
    dialect: Dialect,
    rules: &'a Rules<B>,
    position: &'a Position<B>,
}

/// Keeps only the preferred moves, if there are any.
fn prefer(moves: &mut Vec<Move>, is_preferred: impl Fn(&Move) -> bool) {
    if moves.iter().any(&is_preferred) {
        moves.retain(is_preferred);
    }
}

impl<B: Bitboard> Reader<'_, B> {
    /// Whether a move is `O-O` and not `O-O-O`, if it castles.
    fn castles_short(&self, mv: Move) -> Option<bool> {
        let board = self.rules.board;
        // XBoard names the wings by their length where the king stands left of the middle.
        let is_mirrored = !self.rules.def.chess960
            && self.dialect == Dialect::XBoard
            && board.file(mv.from()) < board.files / 2;
        let lands_on = || board.file(self.rules.landing(mv));
        (mv.kind() == MoveKind::Castling).then(|| match is_mirrored {
            true if lands_on() == 1 => true,
            true if lands_on() + 3 == board.files => false,
            _ => mv.to() > mv.from(),
        })
    }

    /// Keeps the moves that gate as an ending such as `/H` or `/He1` says, and gives the text without it.
    fn take_gate(&self, moves: &mut Vec<Move>, text: &str) -> String {
        let (rest, gate) = text.trim_end_matches('+').split_once('/').unwrap_or((text, ""));
        let mut chars = gate.chars();
        let (letter, square) = (chars.next().map(|c| c.to_ascii_lowercase()), chars.as_str());
        moves.retain(|mv| match mv.gate() {
            None => letter.is_none(),
            Some((kind, at)) => {
                let is_there = if square.is_empty() {
                    at == mv.from()
                } else {
                    square == self.rules.board.name(at)
                };
                letter == Some(self.rules.kind(kind).letter) && is_there
            }
        });
        rest.to_owned()
    }

    /// The text without an ending such as `,d5`, `,e4d5` or `@d5`, and the wall's square that this gives.
    fn take_wall(&self, text: &str) -> (String, Option<Square>) {
        let Some((mv, leg)) = text.trim_end_matches('+').split_once([',', '@']) else {
            return (text.to_owned(), None);
        };
        let (board, leg) = (self.rules.board, leg.trim_start());
        let last = board.take_square(leg).map(|(_, rest)| rest).filter(|rest| !rest.is_empty());
        (mv.trim_end().to_owned(), board.parse_square(last.unwrap_or(leg)))
    }

    /// Whether the text before a wall is empty, or takes the side's first piece to its own square.
    fn is_no_move(&self, text: &str) -> bool {
        let mut own = self.position.own(self.position.side).squares();
        text.is_empty()
            || own.next().is_some_and(|first| text.ends_with(&self.rules.board.name(first)))
    }

    /// Whether the text gives a side capture's two squares, as `Lxd5-c6` and `Le4xd5xc6` do.
    #[inline(never)]
    fn spells_side_capture(&self, text: &str, mv: Move) -> bool {
        mv.side_victim().is_some_and(|victim| {
            let [from, victim, to] =
                [mv.from(), victim, mv.to()].map(|square| self.rules.board.name(square));
            let (name, text) = (name(self.rules, self.position, mv), text.trim_end_matches('+'));
            let text = text.replace(['x', '-'], "");
            let starts = [format!("{name}{from}"), from, name];
            starts.iter().any(|start| text == format!("{start}{victim}{to}"))
        })
    }

    fn narrow(&self, moves: &mut Vec<Move>, pattern: &Pattern) {
        let is_turn = |mv: &Move| mv.kind() == MoveKind::Turn;
        let stays_itself = |&mv: &Move| pattern.is_drop || mv.new_kind().is_none();
        moves.retain(|&mv| match pattern.suffix {
            Suffix::Becomes(letter) => self.may_become(mv, letter),
            Suffix::Turns => is_turn(&mv),
            Suffix::Declines => stays_itself(&mv),
            Suffix::Nothing | Suffix::Plus => true,
        });
        let best = moves.iter().filter_map(|&mv| self.fit(pattern, mv)).min();
        moves.retain(|&mv| best.is_some() && self.fit(pattern, mv) == best);
        let checks_as_it_is = |mv: &Move| {
            let next = self.position.after(self.rules, *mv);
            stays_itself(mv) && next.is_in_check(self.rules, next.side)
        };
        if pattern.suffix == Suffix::Plus
            && (self.dialect == Dialect::XBoard || !moves.iter().any(checks_as_it_is))
        {
            prefer(moves, is_turn);
        }
        // With no new letter given, promotions are candidates only if nothing else fits.
        prefer(moves, stays_itself);
    }

    /// Whether `=LETTER` fits a move. XBoard declines a promotion by naming the pawn itself.
    fn may_become(&self, mv: Move, letter: char) -> bool {
        let own = self.rules.kind(self.position.mover(mv).kind()).letter.to_ascii_uppercase();
        let declines = || self.dialect == Dialect::XBoard && own == letter;
        new_letter(self.rules, mv).map_or_else(declines, |new| new == letter)
    }

    #[inline(never)]
    fn fit(&self, pattern: &Pattern, mv: Move) -> Option<Fit> {
        let (rules, board) = (self.rules, self.rules.board);
        let is_there = mv
            .side_victim()
            .map_or([mv.to(), rules.landing(mv)], |victim| [victim; 2])
            .contains(&pattern.to)
            && mv.kind() != MoveKind::Wall
            && pattern.is_drop == (mv.kind() == MoveKind::Drop)
            && pattern.file.is_none_or(|file| file == board.file(mv.from()))
            && pattern.rank.is_none_or(|rank| rank == board.rank(mv.from()));
        let fit = is_there.then(|| self.fit_of_name(pattern, mv))??;
        Some(if pattern.is_drop || moves_a_piece(mv) { fit } else { Fit::Disguised })
    }

    fn fit_of_name(&self, pattern: &Pattern, mv: Move) -> Option<Fit> {
        let (rules, piece) = (self.rules, self.position.mover(mv));
        let (kind, is_pawn) = (rules.kind(piece.kind()), rules.info(piece).is_pawn);
        let is_synonym = match pattern.name.as_bytes() {
            // `e5` is a pawn's step and never its capture.
            [] if is_pawn => {
                let hides_capture = pattern.file.is_none() && self.position.victim(mv).is_some();
                return (!hides_capture).then_some(Fit::Exact);
            }
            [] => {
                let has_shogi_pawns = rules.def.pieces.contains_key(&Slot::SHOGI_PAWN);
                pattern.file.is_some() && pattern.rank.is_some()
                    || kind.symbol == "p" && !has_shogi_pawns
                    || kind.slot == Slot::SHOGI_PAWN && kind.is_plain()
                    || rules.def.promotion_pawn_types[piece.color()].contains(&kind.slot)
            }
            _ if pattern.name == name(rules, self.position, mv) => return Some(Fit::Exact),
            &[letter] => {
                let letter = char::from(letter.to_ascii_lowercase());
                kind.letter == letter || kind.slot.synonym() == Some(letter)
            }
            _ => false,
        };
        is_synonym.then_some(Fit::Synonym)
    }
}

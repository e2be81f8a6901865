//! From text to a position.

use super::{castlers, check, is_at_home, partner, tidy};
use crate::counting::Count;
use crate::definition::Slot;
use crate::notation::{NotationError, quoted, refuse};
use crate::{Bitboard, Board, BySide, Color, Kind, Piece, Position, Rules, Square};

const MAX_LENGTH: usize = 1000;
const MAX_PIECES: u32 = 255;
const MAX_CLOCK: u32 = 30_000;
const MAX_MOVE_NUMBER: u32 = 1_000_000;

/// Reads a position that could arise under the rules, from a FEN or a line of EPD. Fields after the
/// board are optional, and a right to castle or to take en passant that the board rules out is dropped.
#[inline(never)]
pub fn parse<B: Bitboard>(rules: &Rules<B>, text: &str) -> Result<Position<B>, NotationError> {
    parse_with_warnings(rules, text, &mut Vec::new())
}

/// [`parse`], with a warning for each right that is dropped.
pub(crate) fn parse_with_warnings<B: Bitboard>(
    rules: &Rules<B>,
    text: &str,
    warnings: &mut Vec<String>,
) -> Result<Position<B>, NotationError> {
    let position = read(rules, Some(rules.start()), text, warnings)?;
    check::against_start(rules, &position)?;
    Ok(position)
}

/// Reads `startFen`. Rights that cannot be used are dropped with a warning, as variants often
/// inherit them unaware. With no side to move, White starts.
pub(crate) fn parse_start<B: Bitboard>(
    rules: &Rules<B>,
    warnings: &mut Vec<String>,
) -> Result<Position<B>, NotationError> {
    read(rules, None, &rules.def.start_fen, warnings)
}

#[inline(never)]
fn read<B: Bitboard>(
    rules: &Rules<B>,
    start: Option<&Position<B>>,
    text: &str,
    warnings: &mut Vec<String>,
) -> Result<Position<B>, NotationError> {
    let text = tidy::fields(text);
    if text.len() > MAX_LENGTH {
        return refuse(format!("a FEN is at most {MAX_LENGTH} characters"));
    }
    let mut reader = Reader { rules, start, position: Position::empty(), warnings };
    let mut fields = text.split_whitespace().peekable();
    reader.placement(fields.next().unwrap_or_default())?;
    reader.position.side = match fields.next() {
        Some("w" | "W") => Color::White,
        Some("b" | "B") => Color::Black,
        Some(other) => {
            return refuse(format!("the side to move is `w` or `b`, not {}", quoted(other)));
        }
        None => {
            reader.warnings.push("the side to move (`w` or `b`) is missing".to_owned());
            reader.assume_castling();
            Color::White
        }
    };
    let is_number = |field: &&str| field.starts_with(|c: char| c.is_ascii_digit());
    let mut counting_limit = None;
    if let Some(rights) = fields.next_if(|field| !is_number(field)) {
        reader.castling(rights)?;
        if let Some(squares) = fields.next_if(|field| !is_number(field)) {
            reader.en_passant(squares)?;
        } else if rules.def.counting_rule.is_some() && fields.clone().count() == 3 {
            counting_limit =
                fields.next().map(|text| number(text, "count", MAX_CLOCK)).transpose()?;
        }
    }
    let (checks, numbers): (Vec<&str>, Vec<&str>) = fields.partition(|field| field.contains('+'));
    reader.check_counts(&checks)?;
    reader.clocks(&numbers, counting_limit)?;
    check::on_its_own(rules, &reader.position)?;
    Ok(reader.position)
}

fn number(text: &str, what: &str, most: u32) -> Result<u32, NotationError> {
    match text.parse() {
        Ok(number) if number <= most => Ok(number),
        _ => refuse(format!("the {what} is a number up to {most}, not {}", quoted(text))),
    }
}

struct Reader<'a, B: Bitboard> {
    rules: &'a Rules<B>,
    /// The variant's start position, unless that is what is being read.
    start: Option<&'a Position<B>>,
    position: Position<B>,
    warnings: &'a mut Vec<String>,
}

impl<B: Bitboard> Reader<'_, B> {
    fn placement(&mut self, field: &str) -> Result<(), NotationError> {
        let board = self.rules.board;
        let (ranks, mut hands) = match field.split_once('[') {
            Some((ranks, rest)) => match rest.strip_suffix(']') {
                Some(hands) => (ranks, hands),
                None => return refuse("the pieces in hand lack their closing `]`"),
            },
            None => (field, ""),
        };
        let mut rows: Vec<&str> = ranks.trim_end_matches('/').split('/').collect();
        if self.rules.def.uses_hands()
            && hands.is_empty()
            && rows.len() == usize::from(board.ranks) + 1
        {
            hands = rows.pop().unwrap_or_default();
        }
        if rows.len() != usize::from(board.ranks) {
            let (found, ranks) = (if field.is_empty() { 0 } else { rows.len() }, board.ranks);
            return refuse(format!(
                "the board has {ranks} ranks (maxRank), but the FEN has {found}"
            ));
        }
        self.find_undefined_letters(field)?;
        for (rank, row) in (0..board.ranks).rev().zip(rows) {
            self.rank(rank, row)?;
        }
        self.hands(hands)
    }

    /// Refuses letters that no piece has. It names them all at once, since a section with no parent
    /// often lacks every one.
    fn find_undefined_letters(&self, field: &str) -> Result<(), NotationError> {
        let lacks = |&letter: &char| {
            field.contains([letter, letter.to_ascii_uppercase()])
                && self.rules.plain_kind(letter).is_none()
        };
        let missing: Vec<String> = ('a'..='z').filter(lacks).map(|c| format!("`{c}`")).collect();
        if missing.is_empty() {
            return Ok(());
        }
        refuse(format!(
            "no piece is defined for {}; a piece gets its letter from a parent variant or from a \
             key such as `knight = n`",
            missing.join(", ")
        ))
    }

    fn piece(&self, letter: char) -> Result<Piece, NotationError> {
        let side = if letter.is_ascii_uppercase() { Color::White } else { Color::Black };
        match self.rules.plain_kind(letter) {
            Some(kind) => Ok(Piece::new(side, kind)),

            None => refuse(format!("`{}` is not a piece", letter.escape_debug())),
        }
    }

    fn rank(&mut self, rank: u8, row: &str) -> Result<(), NotationError> {
        let (rules, files) = (self.rules, u32::from(self.rules.board.files));
        let mut file = 0;
        let mut chars = row.chars().peekable();
        while let Some(first) = chars.next() {
            if let Some(mut gap) = first.to_digit(10).filter(|&digit| digit > 0) {
                if let Some(digit) = chars.next_if(char::is_ascii_digit) {
                    gap = 10 * gap + digit.to_digit(10).unwrap_or(0);
                }
                file += gap;
                continue;
            }
            if first == '*' {
                if self.start.is_some() && rules.has_fog() {
                    return refuse("`*` is a hidden square, and a position must show them all");
                } else if file < files {
                    self.position.toggle_wall(rules.board.square(file as u8, rank));
                }
                file += 1;
                continue;
            }
            let piece =
                self.piece(if first == '+' { chars.next().unwrap_or('+') } else { first })?;
            let plain = rules.kind(piece.kind());
            let kind = if first == '+' {
                let Some(turned) = plain.turns_to else {
                    return refuse(format!("`{}` has no promoted form", plain.letter));
                };
                turned
            } else {
                // `~` is ignored in variants where a promoted pawn is no kind of its own.
                let marked = chars.next_if_eq(&'~').map(|_| format!("{}~", plain.letter));
                let index =
                    rules.kinds.iter().position(|kind| Some(&kind.symbol) == marked.as_ref());
                index.map_or(piece.kind(), Kind::new)
            };
            let was_a_second_pawn = chars.next_if_eq(&'(').is_some();
            if was_a_second_pawn {
                let named = chars
                    .next()
                    .and_then(|letter| rules.plain_kind(letter))
                    .filter(|_| chars.next() == Some(')'));
                if named.is_none()
                    || named != rules.second_pawns[piece.color()]
                    || !rules.kind(kind).was_a_pawn()
                {
                    return refuse(
                        "brackets follow `~`, and hold the letter of the side's second kind of pawn, as in `Q~(h)`",
                    );
                }
            }
            if file < files {
                let square = rules.board.square(file as u8, rank);
                self.position.put_piece(rules, Piece::new(piece.color(), kind), square);
                if was_a_second_pawn {
                    self.position.toggle_second_pawn(square);
                }
            }
            file += 1;
        }
        if file == files {
            return Ok(());
        }
        let rank = rank + 1;
        refuse(format!(
            "the board has {files} files (maxFile), but rank {rank} of the FEN has {file}"
        ))
    }

    fn hands(&mut self, letters: &str) -> Result<(), NotationError> {
        let def = &self.rules.def;
        if letters.is_empty() || letters == "-" || def.free_drops {
            return Ok(());
        }
        if !def.has_hands() {
            return refuse("there are pieces in hand, but no drops (pieceDrops)");
        }
        if letters.len() as u32 + self.position.occupied().count() > MAX_PIECES {
            return refuse(format!("a position has at most {MAX_PIECES} pieces"));
        }
        for letter in letters.chars() {
            let piece = self.piece(letter)?;
            self.position.change_hand(piece.color(), piece.kind(), 1);
        }
        Ok(())
    }

    fn castling(&mut self, field: &str) -> Result<(), NotationError> {
        let last_file = char::from(b'a' + self.rules.def.last_file);
        for right in field.chars().filter(|_| field != "-") {
            let letter = right.to_ascii_lowercase();
            if !matches!(letter, 'k' | 'q') && !('a'..=last_file).contains(&letter) {
                return refuse(format!(
                    "{} is not a castling field such as KQkq or -",
                    quoted(field)
                ));
            }
            let side = if right == letter { Color::Black } else { Color::White };
            if self.position.has_use_for_gates(self.rules, side) && !matches!(letter, 'k' | 'q') {
                self.open_gate(side, letter as u8 - b'a');
            } else if self.rules.def.castling
                && let Err(cause) = self.grant(side, letter)
            {
                let fault = format!("the castling right `{right}` cannot be used: {cause}");
                // A right by the rook's file is never a leftover, but one of a shuffled array.
                if self.start.is_some() && !matches!(letter, 'k' | 'q') {
                    return refuse(fault);
                }
                self.warnings.push(fault);
            }
        }
        self.reconcile_gates();
        Ok(())
    }

    fn open_gate(&mut self, side: Color, file: u8) {
        let on_the_rank = castlers(self.rules, &self.position, side, &[Slot::ANY]);
        self.position.gates |= on_the_rank.filter(|square| self.rules.board.file(square) == file);
    }

    /// Gives the pieces that may castle their gates, and lets a king and a rook that have gates castle.
    fn reconcile_gates(&mut self) {
        let (rules, def) = (self.rules, &self.rules.def);
        if !def.gating {
            return;
        }
        self.position.gates |= self.position.castling;
        self.position.close_spent_gates(rules);
        for side in Color::BOTH {
            let unmoved =
                |slots: &[Slot]| castlers(rules, &self.position, side, slots) & self.position.gates;
            let (kings, rooks) =
                (unmoved(&def.castling_king_piece[side]), unmoved(&def.castling_rook_pieces[side]));
            let has_rights = (self.position.castling & self.position.own(side)).any();
            for rook in rooks.squares().filter(|_| def.castling && kings.any() && !has_rights) {
                let _ = self.grant(side, Board::file_letter(rules.board.file(rook)));
            }
        }
    }

    /// Grants a bare board each right of the start position whose king and rook are still in place.
    fn assume_castling(&mut self) {
        let Some(start) = self.start else { return };
        for side in Color::BOTH {
            let rooks = start.castling & start.own(side) & !B::of(start.castling_king[side]);
            for rook in rooks.squares() {
                let _ = self.grant(side, Board::file_letter(self.rules.board.file(rook)));
            }
        }
        self.position.gates =
            start.gates.filter(|square| start.at(square) == self.position.at(square));
        self.reconcile_gates();
    }

    /// Grants the right named by `k`, `q` or the rook's file.
    fn grant(&mut self, side: Color, letter: char) -> Result<(), &'static str> {
        let (rules, def, board) = (self.rules, &self.rules.def, self.rules.board);
        let kings = castlers(rules, &self.position, side, &def.castling_king_piece[side]);
        let king = (kings.squares())
            .find(|&king| kings.is_single() || board.file(king) == def.castling_king_file[side])
            .ok_or("no castlingKingPiece stands on the castling rank")?;
        let rook = partner(rules, &self.position, side, king, letter)
            .ok_or("none of the castlingRookPieces stands on that wing")?;
        if let Some(start) = self.start.filter(|_| !def.chess960) {
            let is_usual = match (start.castling & start.own(side)).any() {
                true => start.castling_king[side] == king,
                false => {
                    board.file(king) == def.castling_king_file[side]
                        || start.at(king) == self.position.at(king)
                }
            };
            if !is_usual {
                return Err("the king has left its square");
            } else if matches!(letter, 'k' | 'q') && !is_at_home(start, side, rook) {
                return Err("the rook has left its square");
            }
        }
        let (king_file, rook_file) = rules.castling_files(side, rook > king);
        if king_file.max(rook_file) >= board.files {
            return Err("the king or the rook would land off the board");
        }
        self.position.castling |= B::of(king) | B::of(rook);
        self.position.castling_king[side] = king;
        Ok(())
    }

    fn en_passant(&mut self, field: &str) -> Result<(), NotationError> {
        let (rules, position) = (self.rules, &mut self.position);
        let mut squares = B::EMPTY;
        let mut rest = if field == "-" { "" } else { field };
        while !rest.is_empty() {
            let Some((square, after)) = rules.board.take_square(rest) else {
                return refuse(format!("{} is not an en passant square", quoted(field)));
            };
            (squares, rest) = (squares | B::of(square), after);
        }
        if squares.is_empty() {
            return Ok(());
        }
        let Some(victim) = last_double_stepper(rules, position, squares) else {
            self.warnings.push(format!("no piece can just have passed {}", quoted(field)));
            return Ok(());
        };
        squares &= rules.en_passant_region[position.side];
        if rules.info(position.piece(victim)).is_pawn {
            squares = position.capturable_en_passant(rules, position.side, squares);
        }
        (position.en_passant, position.en_passant_victim) = (squares, victim);
        Ok(())
    }

    /// Reads `3+3` (checks left) or lichess's `+0+0` (checks given). With neither, none has been given.
    fn check_counts(&mut self, fields: &[&str]) -> Result<(), NotationError> {
        let counted = self.rules.def.check_counting;
        let at_first = self.start.map_or(BySide([3; 2]), |start| start.checks_left);
        let field = match fields {
            [] if counted => self.start.map_or("1+1", |_| "+0+0"),
            [] => return Ok(()),
            [field] if counted => *field,
            _ => {
                return refuse(format!(
                    "{} is out of place: only checkCounting uses it",
                    quoted(fields[0])
                ));
            }
        };
        let given = field.strip_prefix('+');
        let (white, black) = given.unwrap_or(field).split_once('+').unwrap_or((field, ""));
        for (side, text) in Color::BOTH.into_iter().zip([white, black]) {
            let count = number(text, "check count", 9)? as u8;
            self.position.checks_left[side] =
                given.map_or(count, |_| at_first[side].saturating_sub(count));
        }
        Ok(())
    }

    fn clocks(
        &mut self,
        fields: &[&str],
        counting_limit: Option<u32>,
    ) -> Result<(), NotationError> {
        if let Some(extra) = fields.get(2) {
            return refuse(format!("{} follows the move number", quoted(extra)));
        }
        let clock = number(fields.first().unwrap_or(&"0"), "halfmove clock", MAX_CLOCK)? as u16;
        let move_number = number(fields.get(1).unwrap_or(&"1"), "move number", MAX_MOVE_NUMBER)?;
        self.position.ply = 2 * move_number.saturating_sub(1) + self.position.side.index() as u32;
        match counting_limit.filter(|&limit| limit > 0) {
            Some(limit) => self.position.count = Some(Count { limit: limit as u16, plies: clock }),
            None => self.position.clock = clock,
        }
        Ok(())
    }
}

/// The enemy piece whose initial move, from a square now empty, explains the en passant field.
fn last_double_stepper<B: Bitboard>(
    rules: &Rules<B>,
    position: &Position<B>,
    listed: B,
) -> Option<Square> {
    position.own(!position.side).squares().find(|&to| {
        (rules.squares & !position.occupied()).squares().any(|from| {
            let passed = rules.lines.between(from, to);
            rules.reach.quiet_moves(position.piece(to), from).initial.has(to)
                && (listed & !passed & !B::of(to)).is_empty()
                && (!rules.info(position.piece(to)).is_pawn
                    || !listed.has(to) && (passed & position.occupied()).is_empty())
        })
    })
}

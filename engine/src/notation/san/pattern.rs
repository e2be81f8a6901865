//! What the text of a move says, before any position is looked at.

use crate::{Board, Square};

/// What follows a move's target square.
#[derive(Clone, Copy, PartialEq)]
pub enum Suffix {
    Nothing,
    /// `=Q`: the letter of what the piece becomes.
    Becomes(char),
    /// `+`, which is a check in chess and a promotion in shogi.
    Plus,
    /// `+` or `-` in shogi's own notation: the piece turns over.
    Turns,
    /// A closing `=`: a promotion is declined.
    Declines,
}

/// The parts of a move that its text gives, to be matched against the legal moves.
pub struct Pattern<'a> {
    /// The piece, such as `N` or `+P`; empty for a pawn, and for a move in coordinates.
    pub name: &'a str,
    pub is_drop: bool,
    pub file: Option<u8>,
    pub rank: Option<u8>,
    pub to: Square,
    pub suffix: Suffix,
}

/// A move in ASCII, without the marks that only comment on it. One closing `+` is kept.
pub fn plain(text: &str) -> String {
    let letter = |c: char| match c {
        '♔' | '♚' => Some('K'),
        '♕' | '♛' => Some('Q'),
        '♖' | '♜' => Some('R'),
        '♗' | '♝' => Some('B'),
        '♘' | '♞' => Some('N'),
        '♙' | '♟' | '\u{fe0e}' | '\u{fe0f}' => None,
        '\u{2010}'..='\u{2015}' | '−' => Some('-'),
        '×' => Some('x'),
        '’' => Some('\''),
        '†' | '‡' | '‼' | '⁇' | '⁈' | '⁉' | '±' | '∓' | '⩲' | '⩱' | '∞' => {
            Some('!')
        }
        other => Some(other),
    };
    let text: String = text.chars().filter_map(letter).collect();
    let unmarked = text.trim_end_matches(['+', '#', '!', '?', ' ']);
    let has_plus = text[unmarked.len()..].starts_with('+');
    let endings = ["e.p.", "ep"].into_iter().filter_map(|mark| unmarked.strip_suffix(mark));
    let bare = endings.map(|rest| rest.trim_end_matches(['+', '#', ' ']));
    let bare = bare.into_iter().find(|rest| rest.ends_with(|c: char| c.is_ascii_digit()));
    format!("{}{}", bare.unwrap_or(unmarked), if has_plus { "+" } else { "" })
}

fn split_name(text: &str) -> (&str, &str) {
    text.split_at(text.find(|c: char| c != '+' && !c.is_ascii_uppercase()).unwrap_or(text.len()))
}

impl<'a> Pattern<'a> {
    /// Reads the output of [`plain`].
    pub fn read(board: Board, text: &'a str) -> Option<Self> {
        text.is_ascii()
            .then(|| Self::algebraic(board, text).or_else(|| Self::shogi(board, text)))?
    }

    /// `Nbd7`, `exd8=Q`, `Ng1-f3`, `Bc4xNf7`, `Pc5xd5-d6` or `P@e4`.
    fn algebraic(board: Board, text: &'a str) -> Option<Self> {
        let (body, ending) = text.split_at(text.rfind(|c: char| c.is_ascii_digit())? + 1);
        let suffix = match ending.as_bytes() {
            [] => Suffix::Nothing,
            b"+" => Suffix::Plus,
            b"=" | b"=+" => Suffix::Declines,
            _ => match ending.trim_matches(['=', '/', '(', ')', '+']).as_bytes() {
                [letter] if letter.is_ascii_alphabetic() => {
                    Suffix::Becomes(letter.to_ascii_uppercase().into())
                }
                _ => return None,
            },
        };
        let (head, target) = body.split_at(body.rfind(|c: char| !c.is_ascii_digit())?);
        let (name, origin) = split_name(head);
        let is_drop = matches!(origin, "@" | "*");
        // XBoard writes some moves by way of a square that they clear.
        let is_waypoint =
            |text: &str| board.parse_square(text.trim_end_matches(['-', 'x'])).is_some();
        let origin = match origin.split_once(['x', '-', ':', '@', '*']) {
            Some((origin, between)) if is_waypoint(between) => origin,
            Some((origin, victim)) if split_name(victim).1.is_empty() => origin,
            _ => origin,
        };
        let file = origin.bytes().next().filter(u8::is_ascii_lowercase).map(|file| file - b'a');
        let rank = match &origin[usize::from(file.is_some())..] {
            "" => None,
            digits => Some(board.parse_rank(digits)?),
        };
        Some(Self { name, is_drop, file, rank, to: board.parse_square(target)?, suffix })
    }

    /// The Western notations of shogi, which count from the top right corner: `P-76`, `P-7f`, `P76`,
    /// `G49-58`, `+Bx22`, `Bx22+` or `S*34`.
    fn shogi(board: Board, text: &'a str) -> Option<Self> {
        let (name, rest) = split_name(text);
        let (rest, suffix) = match rest.as_bytes().last()? {
            b'+' | b'-' => (&rest[..rest.len() - 1], Suffix::Turns),
            b'=' => (&rest[..rest.len() - 1], Suffix::Declines),
            _ => (rest, Suffix::Nothing),
        };
        let (rest, suffix) = match rest.split_once('=').map(|(rest, new)| (rest, new.as_bytes())) {
            Some((rest, &[letter])) => (rest, Suffix::Becomes(letter.into())),
            _ => (rest, suffix),
        };
        let square = |text: &str| {
            let place = |at: usize| {
                let (file, rank) = text.split_at(at);
                let from_top = match rank.as_bytes() {
                    [letter @ b'a'..=b'z'] => Some(letter - b'a').filter(|&n| n < board.ranks)?,
                    _ => board.parse_rank(rank)?,
                };
                let from_right = file.parse::<u8>().ok().filter(|&n| n > 0)?;
                Some(board.square(board.files.checked_sub(from_right)?, board.ranks - 1 - from_top))
            };
            (1..text.len()).find_map(place)
        };
        let (origin, target) = rest.split_once(['-', 'x', '*', '\'']).unwrap_or(("", rest));
        let from = if origin.is_empty() { None } else { Some(square(origin)?) };
        let (file, rank) = from.map(|from| (board.file(from), board.rank(from))).unzip();
        let is_drop = rest.contains(['*', '\'']);
        (!name.is_empty()).then_some(Self {
            name,
            is_drop,
            file,
            rank,
            to: square(target)?,
            suffix,
        })
    }
}

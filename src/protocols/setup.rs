//! Teaching XBoard a variant that it does not know.

use agoge_engine::language::{Slot, built_in};
use agoge_engine::{Bitboard, Color, Kind, KindInfo, Piece, Rules, Variant, with_rules};

const KNOWN_TO_XBOARD: &str = include_str!("../../configs/xboard.txt");
/// The number of pieces before the king in XBoard's piece table. The first five are P, N, B, R, Q.
const GLYPHS: usize = 21;
const ORTHODOX: [&str; 5] = ["pawn", "knight", "bishop", "rook", "queen"];

/// The variants that XBoard has built in, each as Agoge's name and XBoard's.
fn known() -> impl Iterator<Item = (&'static str, &'static str)> {
    let lines = KNOWN_TO_XBOARD.lines().filter(|line| !line.starts_with('#'));
    lines.map(|line| line.split_once(' ').unwrap_or((line, line)))
}

/// How a variant is presented to XBoard.
pub struct Introduction {
    pub name: String,
    /// The answer to `variant`: nothing if XBoard has these rules built in.
    pub lines: Vec<String>,
}

pub fn introduce(variant: &Variant) -> Introduction {
    let has_these_rules = |name| built_in(name).is_ok_and(|other| other.hash() == variant.hash());
    if let Some((_, name)) = known().find(|&(ours, _)| has_these_rules(ours)) {
        return Introduction { name: name.to_owned(), lines: Vec::new() };
    }
    let mut name = variant.name.to_ascii_lowercase();
    name.retain(|c| c.is_ascii_alphanumeric() || c == '-');
    if name.is_empty() || known().any(|(_, theirs)| theirs == name) {
        name = format!("custom{:04x}", variant.hash() >> 48);
    }
    Introduction { name, lines: with_rules!(variant, |rules| lines(rules)) }
}

/// How many kinds a hand can hold.
pub fn pocket(variant: &Variant) -> usize {
    with_rules!(variant, |rules| pocket_of(rules))
}

fn pocket_of<B: Bitboard>(rules: &Rules<B>) -> usize {
    let can_be_held = |&kind: &Kind| rules.kind(kind).is_plain() && !rules.is_royal(kind);
    let held = rules.kinds_in_play().iter().filter(can_be_held).count();
    if rules.definition().piece_drops { held } else { 0 }
}

fn lines<B: Bitboard>(rules: &Rules<B>) -> Vec<String> {
    let (board, start) = (rules.board(), rules.definition().start_fen.replace("[]", "[-]"));
    let table: String = Color::BOTH.map(|side| table(rules, side)).concat();
    let (files, ranks, pocket) = (board.files, board.ranks, pocket_of(rules));
    let setup = format!("setup ({table}) {files}x{ranks}+{pocket}_fairy {start}");
    let plain =
        rules.kinds_in_play().iter().map(|kind| rules.kind(kind)).filter(|kind| kind.is_plain());
    let pieces = plain.filter_map(|kind| {
        Some(format!("piece {}& {}", kind.letter.to_ascii_uppercase(), moves(rules, kind)?))
    });
    [setup].into_iter().chain(pieces).collect()
}

/// One side's half of XBoard's piece table: each letter in the place of the figure that is to show
/// it. XBoard lets only the first piece promote, and guards only the last from check.
fn table<B: Bitboard>(rules: &Rules<B>, side: Color) -> String {
    let mut letters = [None; GLYPHS + 1];
    let mut homeless = Vec::new();
    for kind in rules.kinds_in_play().iter().filter(|&kind| rules.kind(kind).is_plain()) {
        let (piece, key) = (Piece::new(side, kind), rules.kind(kind).slot.key());
        let home = if rules.is_royal(kind) {
            Some(GLYPHS)
        } else if rules.army(side).has(kind) && rules.promotion_squares(piece).any() {
            Some(0)
        } else {
            ORTHODOX.iter().position(|&name| name == key).filter(|&place| place > 0)
        };
        let letter = rules.symbol(piece).chars().next();
        match home.filter(|&place| letters[place].is_none()) {
            Some(place) => letters[place] = letter,
            None => homeless.push(letter),
        }
    }
    letters[ORTHODOX.len()..GLYPHS]
        .iter_mut()
        .zip(homeless)
        .for_each(|(place, letter)| *place = letter);
    letters.map(|letter| letter.unwrap_or('.')).iter().collect()
}

/// A piece's moves in XBoard's Betza notation, or `None` if XBoard's own piece already has them.
fn moves<B: Bitboard>(rules: &Rules<B>, kind: &KindInfo) -> Option<String> {
    let def = rules.definition();
    let betza = &def.pieces[&kind.slot].betza;
    if kind.slot == Slot::PAWN {
        return Some(if def.double_step { format!("{betza}ifmnD") } else { "fmWfcF".to_owned() });
    }
    let is_castler = def.castling_king_piece[Color::White].contains(&kind.slot);
    let castles = is_castler && rules.start().castling_squares().any();
    let steps = def.castling_kingside_file.abs_diff(def.castling_king_file);
    if castles {
        Some(format!("{betza}isO{steps}"))
    } else if ORTHODOX.contains(&kind.slot.key().as_str()) || betza.is_empty() {
        None
    } else {
        Some(betza.clone())
    }
}

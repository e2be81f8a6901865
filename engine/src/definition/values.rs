//! The types of value that a key can take: how each is read, and written back.

use std::collections::BTreeMap;

use super::{
    CountingRule, Definition, DropRule, EscortRule, FlipRule, MaterialCounting, Officer, Parties,
    Region, Sight, Slot, WallingRule,
};
use crate::{Board, BySide, Color, Payoff};

/// A way of writing values of one type. `pieces` resolves letters.
pub trait Syntax {
    type Value;

    /// Reads `text` into `value`, which holds what the parent variant gave it.
    fn read(text: &str, value: &mut Self::Value, pieces: &Definition) -> Result<(), String>;
    fn write(value: &Self::Value, pieces: &Definition) -> String;
}

macro_rules! choice {
    ($name:ident: $type:ty { $($word:literal => $value:expr),* $(,)? }) => {
        pub struct $name;

        impl Syntax for $name {
            type Value = $type;

            fn read(text: &str, value: &mut $type, _: &Definition) -> Result<(), String> {
                *value = match text.to_ascii_lowercase().as_str() {
                    $($word => $value,)*
                    _ => {
                        let words = [$($word),*].join(", ");
                        return Err(format!("`{text}` is not a supported value ({words})"));
                    }
                };
                Ok(())
            }

            fn write(value: &$type, _: &Definition) -> String {
                let words = [$(($word, $value)),*].into_iter();
                words.filter(|(_, meaning)| meaning == value).take(1).map(|(word, _)| word).collect()
            }
        }
    };
}

choice!(Switch: bool { "true" => true, "false" => false });
choice!(GameResult: Payoff { "win" => Payoff::Win, "loss" => Payoff::Loss, "draw" => Payoff::Draw });
choice!(OptionalResult: Option<Payoff> {
    "win" => Some(Payoff::Win),
    "loss" => Some(Payoff::Loss),
    "draw" => Some(Payoff::Draw),
    "none" => None,
});
choice!(Material: Option<MaterialCounting> {
    "unweighted" => Some(MaterialCounting::MorePieces),
    "janggi" => Some(MaterialCounting::Janggi),
    "whitedrawodds" => Some(MaterialCounting::DrawOdds(Color::White)),
    "blackdrawodds" => Some(MaterialCounting::DrawOdds(Color::Black)),
    "none" => None,
});
choice!(Counting: Option<CountingRule> {
    "makruk" => Some(CountingRule::Makruk),
    "asean" => Some(CountingRule::Asean),
    "cambodian" => Some(CountingRule::Cambodian),
    "none" => None,
});
choice!(Chasing: bool { "axf" => true, "none" => false });
choice!(Enclosing: Option<DropRule> {
    "reversi" => Some(DropRule::Reversi),
    "ataxx" => Some(DropRule::Ataxx),
    "quadwrangle" => Some(DropRule::Ataxx),
    "snort" => Some(DropRule::Snort),
    "anyside" => Some(DropRule::AnySide),
    "top" => Some(DropRule::Top),
    "none" => None,
});
choice!(Flipping: Option<FlipRule> {
    "reversi" => Some(FlipRule::Reversi),
    "ataxx" => Some(FlipRule::Ataxx),
    "quadwrangle" => Some(FlipRule::Quadwrangle),
    "none" => None,
});

choice!(Walling: Option<WallingRule> {
    "arrow" => Some(WallingRule::Arrow),
    "duck" => Some(WallingRule::Duck),
    "edge" => Some(WallingRule::Edge),
    "past" => Some(WallingRule::Past),
    "static" => Some(WallingRule::Static),
    "none" => None,
});
choice!(SightRule: Option<Sight> {
    "fog" => Some(Sight::Fog),
    "dark" => Some(Sight::Dark),
    "all" => None,
});

choice!(Who: Parties {
    "both" => Parties::BOTH,
    "asker" => Parties::ASKER,
    "asked" => Parties::ASKED,
    "neither" => Parties::NEITHER,
});
choice!(Escorting: EscortRule {
    "before" => EscortRule::Before,
    "after" => EscortRule::After,
    "both" => EscortRule::Both,
});

macro_rules! plain {
    ($name:ident: $type:ty, $read:expr, $write:expr) => {
        pub struct $name;

        impl Syntax for $name {
            type Value = $type;

            fn read(text: &str, value: &mut $type, _: &Definition) -> Result<(), String> {
                $read(text).map(|read| *value = read)
            }

            fn write(value: &$type, _: &Definition) -> String {
                $write(value)
            }
        }
    };
}

plain!(Text: String, |text: &str| Ok(text.to_owned()), String::clone);
plain!(Fens: Vec<String>, fens, |fens: &[String]| if fens.is_empty() { "-".to_owned() } else { fens.join(" | ") });
plain!(Reach: [u8; 4], reach, |reach: &[u8; 4]| reach.map(|squares| squares.to_string()).join(" "));
plain!(Number: u16, number, u16::to_string);
plain!(Rank: u8, rank, |rank: &u8| (rank + 1).to_string());
plain!(File: u8, file, |&file| Board::file_letter(file).to_string());
plain!(Hundredths: u16, hundredths, |&count| (f32::from(count) / 100.0).to_string());
plain!(Officers: Vec<Officer>, officers, |officers: &[Officer]| {
    let letter = |&file: &u8| Board::file_letter(file);
    let word = |Officer { name, files }: &Officer| format!("{name}:{}-{}", letter(files.start()), letter(files.end()));
    if officers.is_empty() { "-".to_owned() } else { officers.iter().map(word).collect::<Vec<_>>().join(" ") }
});

plain!(Wings: BySide<[bool; 2]>, wings, |wings: &BySide<[bool; 2]>| {
    let letters = "KQkq".chars().zip(wings.0.concat()).filter(|&(_, is_listed)| is_listed);
    let letters: String = letters.map(|(letter, _)| letter).collect();
    if letters.is_empty() { "-".to_owned() } else { letters }
});

/// A list of squares, ranks and files.
pub struct Squares;

impl Syntax for Squares {
    type Value = Region;

    fn read(text: &str, value: &mut Region, _: &Definition) -> Result<(), String> {
        text.parse().map(|region| *value = region)
    }

    fn write(value: &Region, rules: &Definition) -> String {
        value.text(rules.grid())
    }
}

/// Reads FENs with `|` between them, or `-` for none.
fn fens(text: &str) -> Result<Vec<String>, String> {
    const MOST: usize = 1000;
    let fens = text.split('|').map(str::trim).filter(|fen| !fen.is_empty() && text != "-");
    let fens: Vec<String> = fens.map(str::to_owned).collect();
    if fens.len() > MOST { Err(format!("there are at most {MOST} FENs")) } else { Ok(fens) }
}

/// Reads castling rights as FEN lists them: each side's kingside and queenside.
fn wings(text: &str) -> Result<BySide<[bool; 2]>, String> {
    if text != "-" && !text.chars().all(|letter| "KQkq ".contains(letter)) {
        return Err(format!("`{text}` is not some of the letters KQkq, or `-`"));
    }
    Ok(BySide([['K', 'Q'], ['k', 'q']].map(|letters| letters.map(|letter| text.contains(letter)))))
}

/// Reads how far a blast reaches forward, to the right, back and to the left. One number stands for all four.
fn reach(text: &str) -> Result<[u8; 4], String> {
    let most = Board::LARGEST.files;
    let words = text.split([' ', '\t', ',']).filter(|word| !word.is_empty());
    let numbers: Option<Vec<u8>> =
        words.map(|word| word.parse().ok().filter(|&n| n <= most)).collect();
    match numbers.as_deref() {
        Some(&[all]) => Ok([all; 4]),
        Some(&[forward, right, back, left]) => Ok([forward, right, back, left]),
        _ => Err(format!(
            "`{text}` is not four numbers from 0 to {most}: forward, right, back and left"
        )),
    }
}

const MAX_NUMBER: u16 = 10_000;

fn number(text: &str) -> Result<u16, String> {
    let number = text.parse().ok().filter(|&number| number <= MAX_NUMBER);
    number.ok_or_else(|| format!("`{text}` is not a whole number from 0 to {MAX_NUMBER}"))
}

/// Reads a number from 0 to 10, and gives it in hundredths.
fn hundredths(text: &str) -> Result<u16, String> {
    let count = text.parse::<f64>().ok().map(|number| 100.0 * number);
    let is_exact =
        |count: &f64| (0.0..=1000.0).contains(count) && (count - count.round()).abs() < 1e-6;
    let count = count.filter(is_exact).map(|count| count.round() as u16);
    count.ok_or_else(|| format!("`{text}` is not a number from 0 to 10, with at most two decimals"))
}

/// Reads a list such as `Left:a-c Centre:d-e Right:f-h`, or `-` for none.
fn officers(text: &str) -> Result<Vec<Officer>, String> {
    const MOST_LETTERS: usize = 20;
    let mut officers: Vec<Officer> = Vec::new();
    for word in text.split([' ', '\t', ',']).filter(|word| !word.is_empty() && text != "-") {
        let is_a_name = |name: &str| {
            (1..=MOST_LETTERS).contains(&name.chars().count())
                && name.chars().all(char::is_alphanumeric)
        };
        let Some((name, files)) = word.split_once(':').filter(|(name, _)| is_a_name(name)) else {
            return Err(format!(
                "`{word}` is not a name of up to {MOST_LETTERS} letters and its files, such as Left:a-c"
            ));
        };
        let (first, last) = files.split_once('-').unwrap_or((files, files));
        let is_same = |other: &str| other.to_lowercase() == name.to_lowercase();
        if is_same("general") || officers.iter().any(|officer| is_same(&officer.name)) {
            return Err(format!("the name `{name}` is taken"));
        }
        officers.push(Officer { name: name.to_owned(), files: file(first)?..=file(last)? });
    }
    Ok(officers)
}

pub fn rank(text: &str) -> Result<u8, String> {
    let most = Board::LARGEST.ranks;
    Board::LARGEST
        .parse_rank(text)
        .ok_or_else(|| format!("`{text}` is not a rank from 1 to {most}"))
}

pub fn file(text: &str) -> Result<u8, String> {
    let most = Board::LARGEST.files;
    let file = match text.to_ascii_lowercase().as_bytes() {
        [letter @ b'a'..=b'z'] => Some(letter - b'a'),
        _ => text.parse::<u8>().ok().and_then(|number| number.checked_sub(1)),
    };
    file.filter(|&file| file < most)
        .ok_or_else(|| format!("`{text}` is not a file from 1 to {most}, or from a to t"))
}

pub const UNKNOWN_LETTER: &str = "no piece has the letter";

pub fn slot(letter: char, pieces: &Definition) -> Result<Slot, String> {
    pieces.slot_of(letter).ok_or_else(|| format!("{UNKNOWN_LETTER} `{letter}`"))
}

fn letter(slot: Slot, pieces: &Definition) -> Option<char> {
    if slot == Slot::ANY { Some('*') } else { pieces.pieces.get(&slot).map(|piece| piece.letter) }
}

/// Piece letters, `*` for all or `-` for none.
pub struct Pieces;

impl Syntax for Pieces {
    type Value = Vec<Slot>;

    fn read(text: &str, value: &mut Vec<Slot>, pieces: &Definition) -> Result<(), String> {
        value.clear();
        for letter in text.chars().filter(|c| text != "-" && !c.is_whitespace()) {
            let slot = if letter == '*' { Slot::ANY } else { slot(letter, pieces)? };
            value.retain(|&other| other != slot);
            value.push(slot);
        }
        Ok(())
    }

    fn write(value: &Vec<Slot>, pieces: &Definition) -> String {
        let mut slots = value.clone();
        slots.sort_by_key(|&slot| letter(slot, pieces));
        slots.dedup();
        PiecesInOrder::write(&slots, pieces)
    }
}

/// Piece letters whose order matters, and among which `*` has no meaning.
pub struct PiecesInOrder;

impl Syntax for PiecesInOrder {
    type Value = Vec<Slot>;

    fn read(text: &str, value: &mut Vec<Slot>, pieces: &Definition) -> Result<(), String> {
        NamedPieces::read(text, value, pieces)
    }

    fn write(value: &Vec<Slot>, pieces: &Definition) -> String {
        let letters: String = value.iter().filter_map(|&slot| letter(slot, pieces)).collect();
        if letters.is_empty() { "-".to_owned() } else { letters }
    }
}

/// Piece letters among which `*` has no meaning.
pub struct NamedPieces;

impl Syntax for NamedPieces {
    type Value = Vec<Slot>;

    fn read(text: &str, value: &mut Vec<Slot>, pieces: &Definition) -> Result<(), String> {
        if text.contains('*') {
            return Err("`*` has no meaning here: list the letters".into());
        }
        Pieces::read(text, value, pieces)
    }

    fn write(value: &Vec<Slot>, pieces: &Definition) -> String {
        Pieces::write(value, pieces)
    }
}

/// One piece letter, `*` or `-`.
pub struct OnePiece;

impl Syntax for OnePiece {
    type Value = Vec<Slot>;

    fn read(text: &str, value: &mut Vec<Slot>, pieces: &Definition) -> Result<(), String> {
        if text.chars().count() > 1 {
            return Err(format!("expected one piece letter, not `{text}`"));
        }
        Pieces::read(text, value, pieces)
    }

    fn write(value: &Vec<Slot>, pieces: &Definition) -> String {
        Pieces::write(value, pieces)
    }
}

/// Reads words such as `q:1` or `p:g` into the pairs that the parent variant gave. Where `read`
/// gives `None`, the piece's pair is removed.
fn read_pairs<T>(
    text: &str,
    pairs: &mut BTreeMap<Slot, T>,
    pieces: &Definition,
    read: impl Fn(&str) -> Result<Option<T>, String>,
) -> Result<(), String> {
    for word in text.split_whitespace() {
        let mut chars = word.chars();
        let (Some(letter), Some(':')) = (chars.next(), chars.next()) else {
            return Err(format!("expected a piece letter and a colon, not `{word}`"));
        };
        let slot = slot(letter, pieces)?;
        match read(chars.as_str())? {
            Some(value) => pairs.insert(slot, value),
            None => pairs.remove(&slot),
        };
    }
    Ok(())
}

fn write_pairs<T>(
    pairs: &BTreeMap<Slot, T>,
    pieces: &Definition,
    write: impl Fn(&T) -> Option<String>,
) -> String {
    let word = |(&slot, value)| Some(format!("{}:{}", letter(slot, pieces)?, write(value)?));
    pairs.iter().filter_map(word).collect::<Vec<_>>().join(" ")
}

/// A number for each of some pieces, as in `q:1 r:2`. A 0 removes the limit.
pub struct PieceLimits;

impl Syntax for PieceLimits {
    type Value = BTreeMap<Slot, u16>;

    fn read(text: &str, value: &mut Self::Value, pieces: &Definition) -> Result<(), String> {
        read_pairs(text, value, pieces, |limit| Ok(Some(number(limit)?).filter(|&n| n > 0)))
    }

    fn write(value: &Self::Value, pieces: &Definition) -> String {
        write_pairs(value, pieces, |limit| Some(limit.to_string()))
    }
}

/// Another piece for each of some pieces, as in `p:g s:g`. A `-` removes the pair.
pub struct PiecePairs;

impl Syntax for PiecePairs {
    type Value = BTreeMap<Slot, Slot>;

    fn read(text: &str, value: &mut Self::Value, pieces: &Definition) -> Result<(), String> {
        read_pairs(text, value, pieces, |target| match target.parse() {
            Ok('-') => Ok(None),
            Ok(letter) => slot(letter, pieces).map(Some),
            Err(_) => Err(format!("expected one piece letter or `-`, not `{target}`")),
        })
    }

    fn write(value: &Self::Value, pieces: &Definition) -> String {
        write_pairs(value, pieces, |&target| letter(target, pieces).map(String::from))
    }
}

/// Other pieces for each of some pieces, as in `b:cd c:d`. A `-` removes a piece's list.
pub struct PieceLists;

impl Syntax for PieceLists {
    type Value = BTreeMap<Slot, Vec<Slot>>;

    fn read(text: &str, value: &mut Self::Value, pieces: &Definition) -> Result<(), String> {
        if text == "-" {
            value.clear();
            return Ok(());
        }
        read_pairs(&text.replace(',', " "), value, pieces, |letters| {
            let mut slots = Vec::new();
            NamedPieces::read(letters, &mut slots, pieces)?;
            match letters {
                "" => Err("a colon is followed at once by piece letters, or by `-`".to_owned()),
                _ => Ok(Some(slots).filter(|slots| !slots.is_empty())),
            }
        })
    }

    fn write(value: &Self::Value, pieces: &Definition) -> String {
        write_pairs(value, pieces, |slots| {
            Some(Pieces::write(slots, pieces)).filter(|letters| letters != "-")
        })
    }
}

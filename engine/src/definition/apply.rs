//! Applies one section's keys to a definition.

use super::fault::{Fault, nearest};
use super::ini::{Entry, Section};
use super::keys::{COSMETIC, KEYS, LABELS, UNSUPPORTED, UnsupportedKey, known_keys};
use super::{Definition, PieceDefinition, Region, Slot, betza};
use crate::Color;

/// The number of errors after which unknown keys get no spelling suggestion: finding one is slow,
/// and nobody reads that far.
const MAX_SUGGESTIONS: usize = 100;

/// The errors and warnings from one section.
#[derive(Default)]
pub struct Findings {
    pub errors: Vec<Fault>,
    pub warnings: Vec<Fault>,
    /// Each unsupported rule that the section sets, with a fault if it is switched on. A descendant
    /// may yet switch it off.
    pub unsupported: Vec<(&'static UnsupportedKey, Option<Fault>)>,
}

pub fn apply(section: &Section, rules: &mut Definition) -> Findings {
    let mut found = Findings { errors: section.faults.clone(), ..Findings::default() };
    for entry in &section.entries {
        if let Some(fault) = unknown_key(entry, found.errors.len() < MAX_SUGGESTIONS) {
            found.errors.push(fault);
        } else if entry.value.text.is_empty() && !COSMETIC.contains(&entry.key.text.as_str()) {
            let message = format!("`{}` has no value, so this line does nothing", entry.key.text);
            found.warnings.push(Fault::new(&entry.key, message).help("`-` is an empty list"));
        }
    }
    for key in &UNSUPPORTED {
        let Some(entry) = section.entry(key.name) else { continue };
        let value = entry.value.text.to_ascii_lowercase();
        let fault = (value != key.off).then(|| {
            Fault::new(&entry.key, format!("the rule `{}` is not supported", key.name))
                .help("playing on without it would give a verdict on another game")
        });
        found.unsupported.push((key, fault));
    }
    let mut letters: Vec<(char, &Entry)> = Vec::new();
    for slot in Slot::all() {
        if let Some(entry) = section.entry(&slot.key()) {
            let read = read_piece(&entry.value.text, slot, rules);
            found.errors.extend(read.err().map(|cause| bad_value(entry, &cause)));
            if let Some(piece) = rules.pieces.get(&slot) {
                found.warnings.extend(shared_letter(piece.letter, entry, &letters));
                letters.push((piece.letter, entry));
            }
        }
        for side in Color::BOTH {
            let Some(entry) = section.entry(&slot.mobility_key(side)) else { continue };
            match entry.value.text.parse() {
                Ok(Region::NOWHERE) => drop(rules.mobility.remove(&(slot, side))),
                Ok(region) => drop(rules.mobility.insert((slot, side), region)),
                Err(cause) => found.errors.push(bad_value(entry, &cause)),
            }
        }
    }
    rules.labels.bequeath();
    for key in KEYS.iter().chain(&*LABELS) {
        if let Some(entry) = section.entry(key.name)
            && let Err(cause) = (key.read)(&entry.value.text, rules)
        {
            found.errors.push(bad_value(entry, &cause));
        }
    }
    found.errors.sort_by_key(|fault| fault.span.start);
    found
}

fn unknown_key(entry: &Entry, suggest: bool) -> Option<Fault> {
    let key = entry.key.text.as_str();
    (!known_keys().contains(key)).then(|| {
        let suggestion = suggest.then(|| nearest(key, known_keys())).flatten();
        Fault::new(&entry.key, format!("unknown key `{key}`")).suggest(suggestion)
    })
}

fn bad_value(entry: &Entry, cause: &str) -> Fault {
    Fault::new(&entry.value, format!("{}: {cause}", entry.key.text))
}

/// A warning if an earlier piece of this section had the same letter, and so has been replaced.
fn shared_letter(letter: char, entry: &Entry, earlier: &[(char, &Entry)]) -> Option<Fault> {
    let (_, loser) = earlier.iter().rfind(|(other, _)| *other == letter)?;
    let (lost, kept) = (&loser.key.text, &entry.key.text);
    Some(Fault::new(&loser.key, format!("`{lost}` is dropped: `{kept}` has its letter too")))
}

/// Reads `-`, `x` or `x:BETZA`. A piece with faulty moves is still added, so that the keys that
/// mention it raise no faults of their own.
fn read_piece(text: &str, slot: Slot, rules: &mut Definition) -> Result<(), String> {
    if text == "-" {
        rules.remove_piece(slot);
        return Ok(());
    }
    let (letter, moves) = text.split_once(':').map_or((text, None), |(a, b)| (a, Some(b.trim())));
    let letter = match letter.trim().as_bytes() {
        [letter] if letter.is_ascii_alphabetic() => char::from(letter.to_ascii_lowercase()),
        _ => return Err(format!("expected one letter, or `-` to remove the piece, not `{text}`")),
    };
    let betza = moves.or(slot.usual_betza()).unwrap_or_default().to_owned();
    let checked = betza::parse(&betza).map(drop);
    rules.add_piece(slot, PieceDefinition { letter, betza });
    match moves {
        None if slot.is_custom() => Err(format!("its moves are missing, as in `{letter}:WD`")),
        Some(_) if !slot.is_custom() && slot != Slot::KING => {
            Err("only `king` and `customPieceN` take moves of their own".into())
        }
        _ => checked,
    }
}

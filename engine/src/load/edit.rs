//! Changes to a rules file's text that leave the author's comments and layout as they were.

use std::ops::Range;

use serde::Deserialize;

use super::RulesFile;
use super::diagnostics::Report;
use crate::definition::betza::{self, Gait, Leg};
use crate::definition::{Definition, KEYS, LABELS, Region, Slot, known_keys};
use crate::{Color, with_rules};

/// A change that an author makes on a board or on a piece's card.
#[derive(Clone, Debug, Deserialize)]
#[serde(tag = "edit", rename_all = "kebab-case")]
pub enum Edit {
    /// Sets the board's size, and the start position's ranks as FEN writes them.
    Array {
        files: u8,
        ranks: u8,
        board: String,
    },
    /// Sets any key.
    #[serde(skip)]
    Set {
        key: String,
        value: String,
    },
    /// Defines a piece that has no moves yet.
    AddPiece {
        letter: char,
    },
    Name {
        letter: char,
        name: String,
    },
    /// Gives a piece a move to this square, or takes away those that it has.
    Toggle {
        letter: char,
        target: (i8, i8),
        brush: Brush,
    },
}

/// The kind of move that [`Edit::Toggle`] gives.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
pub struct Brush {
    pub moves: bool,
    pub captures: bool,
    pub slides: bool,
    pub symmetry: Symmetry,
}

/// The other squares that change with the one that was chosen.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Symmetry {
    None,
    /// Left and right.
    Mirror,
    All,
}

impl Brush {
    fn images(self, (x, y): (i8, i8)) -> Vec<(i8, i8)> {
        let all = [(x, y), (-x, y), (x, -y), (-x, -y), (y, x), (-y, x), (y, -x), (-y, -x)];
        let count = match self.symmetry {
            Symmetry::None => 1,
            Symmetry::Mirror => 2,
            Symmetry::All => all.len(),
        };
        all[..count].to_vec()
    }

    /// Takes away the moves to `target` if there are any, where a slide then stops short. Else adds one.
    fn toggle(self, legs: &mut Vec<Leg>, target: (i8, i8)) {
        let is_reached = legs.iter().any(|leg| leg.steps_to(target).is_some());
        for (x, y) in self.images(target) {
            if is_reached {
                legs.retain_mut(|leg| match leg.steps_to((x, y)) {
                    None => true,
                    Some(steps) if leg.gait == Gait::Ride && steps > 1 => {
                        (leg.range, leg.gait) =
                            (steps - 1, if steps == 2 { Gait::Leap } else { Gait::Ride });
                        true
                    }
                    Some(_) => false,
                });
                continue;
            }
            let (Self { moves, captures, .. }, initial) = (self, false);
            let (step, gait, range) = match self.slides {
                true if x == 0 || y == 0 || x.abs() == y.abs() => {
                    ((x.signum(), y.signum()), Gait::Ride, u8::MAX)
                }
                true => ((x, y), Gait::Ride, u8::MAX),
                false => ((x, y), Gait::Leap, 1),
            };
            let is_covered = |old: &Leg| {
                (old.step, old.moves, old.captures) == (step, moves, captures)
                    && matches!(old.gait, Gait::Leap | Gait::Ride)
            };
            legs.retain(|old| !is_covered(old) || !self.slides);
            legs.push(Leg { step, gait, range, moves, captures, initial, wraps: false });
        }
    }
}

/// One section of a file, as it is being changed.
struct Editor {
    file: RulesFile,
    section: usize,
}

impl Editor {
    /// The section's rules, as far as they can be read.
    fn definition(&self) -> Result<Definition, String> {
        let defined = self.file.define(self.section, &mut Vec::new(), &mut Report::default());
        defined.ok_or_else(|| "the variant's parent must be mended first".to_owned())
    }

    fn replace(&mut self, span: Range<usize>, with: &str) {
        let mut text = std::mem::take(&mut self.file.text);
        text.replace_range(span, with);
        self.file = RulesFile::from_text(&self.file.path, text);
    }

    fn has(&self, key: &str) -> bool {
        self.file.ini.sections[self.section].entry(key).is_some()
    }

    /// Changes the key's value where it stands, or else adds a line after the section's last key.
    fn set(&mut self, key: &str, value: &str) {
        let section = &self.file.ini.sections[self.section];
        if let Some(entry) = section.entry(key) {
            return self.replace(entry.value.span.clone(), value);
        }
        let last = section.entries.last().map_or(&section.name, |entry| &entry.key).span.end;
        let end = self.file.text[last..].find('\n').map_or(self.file.text.len(), |at| last + at);
        self.replace(end..end, &format!("\n{key} = {value}"));
    }

    fn set_array(&mut self, files: u8, ranks: u8, board: &str) -> Result<(), String> {
        let old = self.definition()?;
        if !board.chars().all(|c| c.is_ascii_alphanumeric() || "/*+~".contains(c)) {
            return Err("an array is the ranks of a FEN".to_owned());
        }
        if files != old.board().files {
            self.set("maxFile", &files.to_string());
        }
        if ranks != old.board().ranks {
            self.set("maxRank", &ranks.to_string());
            // A region does not follow the board's size, so those at Black's end are moved with it.
            let regions = [
                ("promotionRegionWhite", old.promotion_region[Color::White], 0),
                ("doubleStepRegionBlack", old.double_step_region[Color::Black], 1),
            ];
            for (key, region, from_end) in regions {
                if ranks > from_end
                    && region == Region::ranks(|rank| rank + from_end == old.last_rank)
                {
                    self.set(key, &format!("*{}", ranks - from_end));
                }
            }
        }
        let rest = old.start_fen.find([' ', '[']).map_or(" w", |at| &old.start_fen[at..]);
        self.set("startFen", &format!("{board}{rest}"));
        // Compiling drops the castling rights of pieces that have gone.
        if let Some(variant) = self.file.compile(self.section, &mut Report::default()) {
            self.set("startFen", &with_rules!(variant, |rules| rules.def.start_fen.clone()));
        }
        Ok(())
    }

    fn add_piece(&mut self, letter: char) -> Result<(), String> {
        let old = self.definition()?;
        if !letter.is_ascii_alphabetic() || old.slot_of(letter).is_some() {
            return Err("a new piece needs a letter from a to z that no other has".to_owned());
        }
        self.set(&free_slot(&old)?.key(), &format!("{}:", letter.to_ascii_lowercase()));
        Ok(())
    }

    fn name(&mut self, letter: char, name: &str) -> Result<(), String> {
        let mut rules = self.definition()?;
        let key = LABELS.iter().find(|key| key.name == "pieceNames").expect("it is a label");
        (key.read)(&format!("{letter}:{name}"), &mut rules)?;
        key.write.into_iter().for_each(|write| self.set(key.name, &write(&rules)));
        Ok(())
    }

    fn toggle(&mut self, letter: char, target: (i8, i8), brush: Brush) -> Result<(), String> {
        let old = self.definition()?;
        let slot = old.slot_of(letter).ok_or("there is no such piece")?;
        let is_near = (-3..=3).contains(&target.0) && (-3..=3).contains(&target.1);
        if !is_near || target == (0, 0) || !(brush.moves || brush.captures) {
            return Err("a move goes to a square within three of the piece".to_owned());
        }
        let (routes, mut legs): (Vec<Leg>, Vec<Leg>) =
            old.legs_of(slot).iter().partition(|leg| leg.gait == Gait::Route);
        let reaches =
            |legs: &[Leg]| legs.iter().any(|leg| leg.step == target && (leg.moves || leg.captures));
        if reaches(&routes) && !reaches(&legs) {
            return Err("that move has several legs, and so is changed in the text".to_owned());
        }
        brush.toggle(&mut legs, target);
        let piece = &old.pieces[&slot];
        let value = format!(
            "{}:{}{}",
            piece.letter,
            betza::write(&legs)?,
            betza::route_terms(&piece.betza)
        );
        // Only the king and the custom pieces take moves of their own.
        let new = if slot.is_custom() || slot == Slot::KING { slot } else { free_slot(&old)? };
        if let Some(entry) = self.file.ini.sections[self.section].entry(&slot.key()) {
            self.replace(entry.key.span.clone(), &new.key());
        }
        self.set(&new.key(), &value);
        for side in Color::BOTH.into_iter().filter(|_| new != slot) {
            if let Some(region) = old.mobility.get(&(slot, side)) {
                self.set(&new.mobility_key(side), &region.text(old.grid()));
            }
        }
        self.restate(&old)
    }

    /// Sets again each key that has lost a piece. Rules belong to a piece and not to its letter, so
    /// redefining one drops it from the promotions and the like.
    fn restate(&mut self, old: &Definition) -> Result<(), String> {
        let written = |name: &str, rules: &Definition| {
            Some(KEYS.iter().chain(&*LABELS).find(|key| key.name == name)?.write?(rules))
        };
        let mut now = self.definition()?;
        for name in KEYS.iter().chain(&*LABELS).map(|key| key.name) {
            let letters = |rules| written(name, rules).map(|text| sorted(&text));
            let Some(value) = written(name, old).filter(|_| letters(old) != letters(&now)) else {
                continue;
            };
            let for_both = name.strip_suffix("White").filter(|both| {
                let black = format!("{both}Black");
                known_keys().contains(*both)
                    && written(&black, old).as_ref() == Some(&value)
                    && !self.has(name)
                    && !self.has(&black)
            });
            self.set(for_both.unwrap_or(name), &value);
            now = self.definition()?;
        }
        Ok(())
    }
}

fn sorted(text: &str) -> Vec<char> {
    let mut letters: Vec<char> = text.chars().collect();
    letters.sort_unstable();
    letters
}

fn free_slot(rules: &Definition) -> Result<Slot, String> {
    let free = Slot::all().find(|slot| slot.is_custom() && !rules.pieces.contains_key(slot));
    free.ok_or_else(|| "a variant has at most 25 custom pieces".to_owned())
}

impl Definition {
    /// A piece's moves, with the `pawn`'s double step, which a key gives it.
    pub fn legs_of(&self, slot: Slot) -> Vec<Leg> {
        let mut legs = betza::parse(&self.pieces[&slot].betza).unwrap_or_default();
        legs.extend((slot == Slot::PAWN && self.double_step).then(|| Leg::pawn_push(2)));
        legs
    }
}

impl RulesFile {
    /// This file with a change made to the named section, or why it cannot be made. The result may
    /// have faults, as an array with no king does.
    pub fn edited(self, name: &str, edit: &Edit) -> Result<Self, String> {
        let section = self.place_of(name).ok_or("there is no such section")?;
        let mut editor = Editor { file: self, section };
        match *edit {
            Edit::Array { files, ranks, ref board } => editor.set_array(files, ranks, board),
            Edit::Set { ref key, ref value } => {
                editor.set(key, value);
                Ok(())
            }
            Edit::AddPiece { letter } => editor.add_piece(letter),
            Edit::Name { letter, ref name } => editor.name(letter, name),
            Edit::Toggle { letter, target, brush } => editor.toggle(letter, target, brush),
        }?;
        Ok(editor.file)
    }
}

//! Rules as they are being typed: their faults, their board, and changes made on that board.

use std::time::Duration;

use agoge_engine::describe::draw_moves;
use agoge_engine::language::{Diagnostic, Edit, RulesFile};
use agoge_engine::{Variant, with_rules};
use agoge_jobs::{BadInput, check};
use anyhow::Result;
use serde::Deserialize;
use serde_json::{Value, json};

/// The time for the random games that look for mistakes. A person is waiting for the answer.
const CHECKING_TIME: Duration = Duration::from_millis(30);
const NAME_IN_MESSAGES: &str = "the text";

/// The text of a rules file, and which of its variants is meant.
#[derive(Deserialize)]
pub struct Draft {
    pub text: String,
    /// If the text has no such section, its last is meant.
    section: Option<String>,
}

impl Draft {
    fn open(&self) -> Result<(RulesFile, Option<String>)> {
        let file = RulesFile::new(NAME_IN_MESSAGES, self.text.as_bytes())?;
        let named = file.names().find(|&name| Some(name) == self.section.as_deref());
        let section = named.or_else(|| file.names().last()).map(str::to_owned);
        Ok((file, section))
    }

    pub fn variant(&self) -> Result<Variant> {
        let (file, section) = self.open()?;
        Ok(file.variant(section.as_deref())?)
    }

    /// The text after an edit, all that is wrong with it, and its card if it can be played.
    pub fn examine(&self, edit: Option<&Edit>) -> Result<Value> {
        let (mut file, section) = self.open()?;
        if let Some((edit, section)) = edit.zip(section.as_deref()) {
            file = file.edited(section, edit).map_err(BadInput)?;
        }
        let (variant, mut faults) = file.diagnose(section.as_deref());
        if let Some(variant) = &variant {
            let found = with_rules!(variant, |rules| check::examine_within(rules, CHECKING_TIME));
            faults.extend(found.unplayable.map(|cause| Diagnostic::of_the_whole(cause, true)));
            faults.extend(
                found.warnings.into_iter().map(|text| Diagnostic::of_the_whole(text, false)),
            );
        }
        Ok(json!({
            "text": file.text(),
            "sections": file.names().collect::<Vec<_>>(),
            "section": section,
            "faults": faults,
            "card": variant.as_ref().map(agoge_play::card),
            "pieces": variant.as_ref().map(pieces),
        }))
    }
}

/// Every piece that the rules define, whether or not it is on the board.
fn pieces(variant: &Variant) -> Vec<Value> {
    let rules = variant.definition();
    let about = rules.pieces.iter().map(|(&slot, piece)| {
        json!({ "letter": piece.letter, "betza": piece.betza, "diagram": draw_moves(&rules.legs_of(slot)) })
    });
    about.collect()
}

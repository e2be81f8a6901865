//! The small form of a verdict: what `compare` and the atlas need of a `verdict.json`, under the
//! same keys.

use std::collections::BTreeMap;
use std::path::Path;

use agoge_arena::statistics::Estimate;
use agoge_engine::language::decode;
use agoge_store::{FORMAT, RunError};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::Answer;
use crate::verdict::{Games, Replicate, Spent};

/// The headline figures of a verdict. It is all that the atlas stores of one.
#[derive(Deserialize, Serialize)]
pub struct Digest {
    pub format: u32,
    pub variant: String,
    /// The variant as the text of a rules file. Empty if the verdict does not record it.
    #[serde(default)]
    pub rules: String,
    pub fog: bool,
    pub games: Games,
    pub budget: Spent,
    pub flags: Vec<String>,
    /// This key and the next two are left out where a verdict lacks them, so that its small form stays
    /// as it was.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sides: Option<Answer>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub gap_in_pawns: Option<Estimate>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub replicates: Vec<Replicate>,
    #[serde(default)]
    pub answers: Vec<Answer>,
    pub white_score: Estimate,
    pub draw_rate: Estimate,
    pub unfinished_rate: Estimate,
    pub first_move: Option<Estimate>,
    pub army: Option<Estimate>,
    depth: Depth,
    pub piece_values: BTreeMap<String, Estimate>,
}

#[derive(Deserialize, Serialize)]
struct Depth {
    complete: bool,
    elo_range: Estimate,
}

impl Digest {
    /// Every answer, in the order in which they are shown.
    pub fn all_answers(&self) -> impl Iterator<Item = &Answer> {
        self.sides.iter().chain(&self.answers)
    }

    /// Reads a whole `verdict.json` or a digest of one. `path` only names the file in errors.
    pub fn parse(path: &Path, bytes: &[u8]) -> Result<Self, RunError> {
        let (text, damaged) = (decode(bytes), |error| RunError::damaged(path, error));
        let keys: serde_json::Map<String, Value> = serde_json::from_str(&text).map_err(damaged)?;
        let format = keys.get("format").and_then(Value::as_u64).unwrap_or(0);
        if format > FORMAT.into() {
            return Err(RunError::newer(path, format.try_into().unwrap_or(u32::MAX)));
        }
        let digest: Self = serde_json::from_str(&text).map_err(damaged)?;
        match digest.impossible_key() {
            Some(key) => Err(RunError::damaged(path, format!("its `{key}` cannot be true"))),
            None => Ok(digest),
        }
    }

    fn impossible_key(&self) -> Option<&'static str> {
        let within = |least: f64, most: f64, Estimate { value, low, high }| {
            [least, low, value, high, most].is_sorted_by(|a, b| *a <= b + 1e-6)
        };
        let (share, any) =
            (|found| within(0.0, 1.0, found), |found| within(f64::MIN, f64::MAX, found));
        let is_sound = [
            ("variant", !self.variant.trim().is_empty()),
            ("budget", self.budget.core_seconds >= 0.0),
            ("white_score", share(self.white_score)),
            ("draw_rate", share(self.draw_rate)),
            ("unfinished_rate", share(self.unfinished_rate)),
            ("first_move", self.first_move.is_none_or(any)),
            ("army", self.army.is_none_or(any)),
            ("gap_in_pawns", self.gap_in_pawns.is_none_or(any)),
            ("depth", self.elo_range().is_none_or(any)),
            ("piece_values", self.piece_values.values().copied().all(any)),
        ];
        is_sound.into_iter().find_map(|(key, is_sound)| (!is_sound).then_some(key))
    }

    /// The strongest player's Elo above random play, or `None` if the budget was too small to
    /// measure it.
    pub fn elo_range(&self) -> Option<Estimate> {
        self.depth.complete.then_some(self.depth.elo_range)
    }

    /// Writes one key a line, with numbers rounded to five decimals, so that reading the text and
    /// writing it again changes nothing.
    pub fn to_json(&self) -> String {
        let Value::Object(keys) = rounded(serde_json::json!(self)) else {
            unreachable!("a struct is written as an object")
        };
        let lines: Vec<_> = keys.iter().map(|(key, value)| format!("  {key:?}: {value}")).collect();
        format!("{{\n{}\n}}\n", lines.join(",\n"))
    }
}

fn rounded(value: Value) -> Value {
    match value {
        Value::Array(items) => items.into_iter().map(rounded).collect(),
        Value::Object(keys) => keys.into_iter().map(|(key, value)| (key, rounded(value))).collect(),
        _ => match value.as_f64().filter(|number| value.is_f64() && number.abs() < 1e10) {
            Some(number) => ((number * 1e5).round() / 1e5).into(),
            None => value,
        },
    }
}

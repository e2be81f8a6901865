//! The small form of a verdict: what `compare` and the atlas need of a `verdict.json`, under the
//! same keys.

use std::collections::BTreeMap;

use agoge_engine::language::decode;
use agoge_selfplay::run::FORMAT;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::Answer;
use crate::statistics::Estimate;
use crate::verdict::{Games, Spent};

#[derive(Deserialize, Serialize)]
pub struct Digest {
    pub format: u32,
    pub variant: String,
    /// As a rules file.
    #[serde(default)]
    pub rules: String,
    pub fog: bool,
    pub games: Games,
    pub budget: Spent,
    pub flags: Vec<String>,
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
    /// Reads either form. An error completes a sentence that begins with the file's name.
    pub fn parse(bytes: &[u8]) -> Result<Self, String> {
        #[derive(Deserialize)]
        struct Stamp {
            format: u32,
        }
        let text = decode(bytes);
        let damaged = |error| format!("is damaged: {error}");
        if serde_json::from_str::<Stamp>(&text).map_err(damaged)?.format > FORMAT {
            return Err("was written by a newer Agoge".to_owned());
        }
        serde_json::from_str(&text).map_err(damaged)
    }

    /// Unknown if the budget was too small to measure it.
    pub fn elo_range(&self) -> Option<Estimate> {
        self.depth.complete.then_some(self.depth.elo_range)
    }

    /// A key a line, and numbers to five decimals: so the text is the same when read and written again.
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

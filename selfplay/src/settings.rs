//! Training settings: each one's meaning, range and default, and the TOML that changes them.

use std::fmt::Write;

use agoge_engine::language::{Definition, nearest};
use toml::de::{DeTable, DeValue};

use crate::fog::FogOptions;
use crate::net::BLOCK;
use crate::search::{Effort, SearchOptions};

const FOG_PRESET: &str = include_str!("../../configs/fog.toml");

/// The presets of `configs/`, which `--config` knows by name.
pub const PRESETS: [(&str, &str); 4] = [
    ("default", include_str!("../../configs/default.toml")),
    ("fog", FOG_PRESET),
    ("quick", include_str!("../../configs/quick.toml")),
    ("wide", include_str!("../../configs/wide.toml")),
];

/// Every fault in a settings file, a line each.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct SettingsError(String);

trait Setting: Sized {
    const KIND: &str;
    fn read(value: &DeValue) -> Option<Self>;
}

impl Setting for u32 {
    const KIND: &str = "a whole number";

    fn read(value: &DeValue) -> Option<Self> {
        value
            .as_integer()
            .and_then(|number| Self::from_str_radix(number.as_str(), number.radix()).ok())
    }
}

impl Setting for f32 {
    const KIND: &str = "a number";

    fn read(value: &DeValue) -> Option<Self> {
        let float = value.as_float().and_then(|number| number.as_str().parse().ok());
        float.or_else(|| u32::read(value).map(|whole| whole as Self))
    }
}

macro_rules! settings {
    ($($(#[doc = $meaning:literal])+ $name:ident: $type:ty = $default:literal in $low:literal..=$high:literal,)*) => {
        #[derive(Clone, Debug, PartialEq)]
        pub struct Settings {
            $($(#[doc = $meaning])+ pub $name: $type,)*
        }

        impl Default for Settings {
            fn default() -> Self {
                Self { $($name: $default,)* }
            }
        }

        impl Settings {
            fn set(&mut self, key: &str, value: &DeValue) -> Result<(), String> {
                match key {
                    $(stringify!($name) => {
                        let read = <$type>::read(value).filter(|read| ($low..=$high).contains(read));
                        let kind = <$type as Setting>::KIND;
                        self.$name = read.ok_or(format!("`{key}` is {kind} from {} to {}", $low, $high))?;
                    })*
                    _ => return Err(unknown_key(key, &[$(stringify!($name)),*])),
                }
                Ok(())
            }

            /// Every setting, under its meaning and range.
            pub fn to_toml(&self) -> String {
                let mut text = String::new();
                $(
                    $(let _ = writeln!(text, "#{}", $meaning);)+
                    let _ = writeln!(text, "# From {} to {}; {} by default.", $low, $high, $default);
                    let _ = writeln!(text, "{} = {}\n", stringify!($name), self.$name);
                )*
                text.pop();
                text
            }
        }
    };
}

settings! {
    /// Units in the net's body, a multiple of 128. Fixed when a run begins.
    width: u32 = 128 in 128..=1024,
    /// Simulations for each move of a training game.
    simulations: u32 = 64 in 2..=10000,
    /// The most moves searched at the root.
    candidates: u32 = 12 in 2..=256,
    /// How much the search's values count against the net's policy.
    value_scale: f32 = 0.7 in 0.01..=10.0,
    /// How widely the search looks below the root.
    exploration: f32 = 1.0 in 0.01..=10.0,
    /// In the fog: how far one search moves the policy, in logits for each unit of value (eta).
    fog_step: f32 = 60.0 in 0.01..=1000.0,
    /// In the fog: the pull towards mixed play (alpha). Values this far apart end one logit apart.
    fog_mixing: f32 = 0.01 in 0.0..=10.0,
    /// In the fog: plies played after the candidate move, each side acting on its own view.
    fog_replies: u32 = 0 in 0..=8,
    /// In the fog: the most plies of an exchange that are played out before a position is judged.
    fog_captures: u32 = 3 in 0..=8,
    /// A training game opens with up to this many random plies.
    random_plies: u32 = 8 in 0..=100,
    /// The share of games in which the other side moves first, where that is a different game.
    swapped_starts: f32 = 0.3 in 0.0..=1.0,
    /// A training game is stopped, unfinished, after this many plies.
    max_plies: u32 = 400 in 2..=10000,
    /// A position's value is learned from later ones, each weighing this much of the one before.
    /// At 1 only the result counts.
    lambda: f32 = 0.97 in 0.0..=1.0,
    /// How often a position is trained on, on average.
    reuse: f32 = 3.0 in 0.1..=32.0,
    /// Positions in one step of the optimiser.
    batch: u32 = 1024 in 16..=16384,
    /// AdamW's step size at the start of a run.
    learning_rate: f32 = 0.002 in 0.000001..=0.1,
    /// The step size that it has fallen to when the budget is spent.
    final_learning_rate: f32 = 0.0003 in 0.000001..=0.1,
    /// AdamW's pull of the weights towards zero.
    weight_decay: f32 = 0.01 in 0.0..=1.0,
    /// The weight of the value's loss against the policy's.
    value_weight: f32 = 4.0 in 0.01..=100.0,
    /// The net that plays is an average over about this many steps.
    averaging_steps: u32 = 200 in 1..=100000,
    /// The replay window keeps everything up to this many positions.
    window_start: u32 = 60000 in 100..=100000000,
    /// Past that, it grows as this power of the positions played.
    window_growth: f32 = 0.65 in 0.0..=1.0,
    /// The most positions in the window. Each takes about 100 bytes.
    window_limit: u32 = 4000000 in 100..=1000000000,
}

fn unknown_key(key: &str, known: &[&str]) -> String {
    match nearest(key, known) {
        Some(near) => format!("unknown setting `{key}`. Did you mean `{near}`?"),
        None => format!("unknown setting `{key}`. The settings are: {}", known.join(", ")),
    }
}

impl Settings {
    /// What a new run of these rules starts from.
    pub fn for_new_run(rules: &Definition) -> Result<Self, SettingsError> {
        Self::default().with_toml("fog", if rules.sight.is_some() { FOG_PRESET } else { "" })
    }

    /// These settings, changed by those in a TOML text. `path` is only for messages.
    pub fn with_toml(&self, path: &str, text: &str) -> Result<Self, SettingsError> {
        // Text copied from a web page has no-break spaces.
        let text = &text.replace('\u{a0}', " ");
        let at = |offset: usize, cause: &str| {
            let line = 1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count();
            (line, format!("{path}:{line}: {}", cause.trim_end()))
        };
        let table = DeTable::parse(text).map_err(|error| {
            SettingsError(at(error.span().map_or(0, |span| span.start), error.message()).1)
        })?;
        let mut settings = self.clone();
        let mut faults = Vec::new();
        for (key, value) in table.get_ref() {
            let (start, key) = (key.span().start, key.get_ref().as_ref());
            if let Err(cause) = settings.set(key, value.get_ref()) {
                faults.push(at(start, &cause));
            } else if key == "width" && !(settings.width as usize).is_multiple_of(BLOCK) {
                faults.push(at(start, &format!("`width` is a multiple of {BLOCK}")));
            }
        }
        faults.sort();
        let lines: Vec<String> = faults.into_iter().map(|(_, line)| line).collect();
        if lines.is_empty() { Ok(settings) } else { Err(SettingsError(lines.join("\n"))) }
    }

    pub fn search_options(&self) -> SearchOptions {
        SearchOptions {
            effort: Effort::Simulations(self.simulations),
            candidates: self.candidates as usize,
            value_scale: self.value_scale,
            exploration: self.exploration,
            fog: FogOptions {
                step: self.fog_step,
                mixing: self.fog_mixing,
                replies: self.fog_replies,
                captures: self.fog_captures,
            },
        }
    }

    /// How many of the newest positions to train on, once `played` have been played.
    pub fn window(&self, played: u64) -> u64 {
        let start = f64::from(self.window_start);
        let grown = start * (played as f64 / start).max(1.0).powf(self.window_growth.into());
        (grown as u64).min(self.window_limit.into())
    }
}

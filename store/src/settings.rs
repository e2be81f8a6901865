//! Training settings: each one's meaning, range and default, and the TOML that changes them.

use std::fmt::Write;

use agoge_engine::language::{Definition, nearest};
use agoge_net::residual::Shape;
use agoge_net::sparse::BLOCK;
use agoge_search::{Effort, FogOptions, PuctParams, SearchOptions};
use toml::de::{DeTable, DeValue};

const MAX_WIDTH: u32 = 1024;
/// The floor to which lambda falls as a run ages, unless it was set lower from the start.
const MIN_LAMBDA: f32 = 0.8;
/// The moves of a policy target that `window_limit` allows for. Wider targets fill the window sooner.
const MOVES_PER_POSITION: u64 = 8;

const LARGE_PRESET: &str = include_str!("../../configs/large.toml");
const REPLICATES_PRESET: &str = include_str!("../../configs/replicates.toml");
const RESNET_PRESET: &str = include_str!("../../configs/resnet.toml");

/// The presets of `configs/`, which `--config` knows by name.
pub const PRESETS: [(&str, &str); 9] = [
    ("default", include_str!("../../configs/default.toml")),
    ("command", include_str!("../../configs/command.toml")),
    ("fog", include_str!("../../configs/fog.toml")),
    ("gpu", include_str!("../../configs/gpu.toml")),
    ("large", LARGE_PRESET),
    ("quick", include_str!("../../configs/quick.toml")),
    ("ranks", include_str!("../../configs/ranks.toml")),
    ("replicates", REPLICATES_PRESET),
    ("resnet", RESNET_PRESET),
];

/// Every fault in a settings file, a line each.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct SettingsError(String);

/// A type that a setting can have.
trait Setting: Sized {
    /// The type's name in error messages.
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
        /// The settings of training and self-play, as a run's `settings.toml` holds them.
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

            /// The settings as TOML, each under a comment with its meaning and range.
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
    /// Units in the net's body while the run is young, a multiple of 128.
    width: u32 = 128 in 128..=1024,
    /// The width grows as this power of the run's age, in steps of 128.
    width_growth: f32 = 0.23 in 0.0..=1.0,
    /// Blocks in the residual net. At 0 the net is the sparse one. A run cannot change this.
    resnet_blocks: u32 = 0 in 0..=40,
    /// Channels in the residual net. A run cannot change this.
    resnet_channels: u32 = 32 in 8..=512,
    /// The most positions that the residual net evaluates at once in self-play.
    leaf_batch: u32 = 32 in 1..=2048,
    /// Simulations for each move of a training game while the run is young.
    simulations: u32 = 24 in 2..=10000,
    /// The simulations grow as this power of the run's age.
    simulations_growth: f32 = 0.33 in 0.0..=1.0,
    /// A run is young until it has played this many positions. Its age is counted in such spans.
    youth: u32 = 1000000 in 100..=1000000000,
    /// The most root moves in Gumbel sequential halving; also at most a quarter of the simulations.
    candidates: u32 = 12 in 2..=256,
    /// How much the search's values count against the net's policy.
    value_scale: f32 = 0.7 in 0.01..=10.0,
    /// PUCT's exploration constant (cpuct): how widely the search looks below the root.
    exploration: f32 = 1.0 in 0.01..=10.0,
    /// In the fog: how far one search moves the policy, in logits for each unit of value (eta).
    fog_step: f32 = 60.0 in 0.01..=1000.0,
    /// In the fog: the pull towards mixed play (alpha). Values this far apart end one logit apart.
    fog_mixing: f32 = 0.01 in 0.0..=10.0,
    /// In the fog: plies played after the candidate move, each side acting on its own view.
    fog_replies: u32 = 0 in 0..=8,
    /// In the fog: the most plies of the quiescence search before a position is evaluated.
    fog_captures: u32 = 3 in 0..=8,
    /// With hidden ranks: the plies after which a young run's value takes the lead in pieces for the result.
    ranks_horizon: f32 = 60.0 in 1.0..=1000000.0,
    /// With hidden ranks: the horizon grows as this power of the run's age.
    ranks_horizon_growth: f32 = 0.3 in 0.0..=2.0,
    /// With hidden ranks: the pull towards mixed play. It is stronger in games of under 500 plies.
    ranks_mixing: f32 = 0.04 in 0.0..=10.0,
    /// A training game opens with up to this many random plies.
    random_plies: u32 = 8 in 0..=100,
    /// The share of games in which the other side moves first, where that is a different game.
    swapped_starts: f32 = 0.3 in 0.0..=1.0,
    /// The share of games that begin with up to three pieces taken from each side.
    odds_starts: f32 = 0.0 in 0.0..=1.0,
    /// The share of games that begin with any number of pieces gone. It falls as the simulations grow.
    thinned_starts: f32 = 0.0 in 0.0..=1.0,
    /// The share of open training games that branch off the one before, mostly where it took a turn.
    branching_share: f32 = 0.5 in 0.0..=0.95,
    /// The share of open training games that may be resigned. The others teach how to finish.
    resigning_share: f32 = 0.8 in 0.0..=1.0,
    /// A game is resigned when both sides' searches put its value past this.
    resignation: f32 = 0.85 in 0.0..=1.0,
    /// A training game is stopped, unfinished, after this many plies.
    max_plies: u32 = 400 in 2..=10000,
    /// TD(lambda): a value is learned from later ones, each weighing this much of the one before.
    /// At 1 only the result counts. This is for a young run.
    lambda: f32 = 0.97 in 0.0..=1.0,
    /// As the search grows surer, 1 - lambda grows as this power of the run's age, up to 0.2.
    lambda_fall: f32 = 0.55 in 0.0..=1.0,
    /// How often a position is trained on, on average.
    reuse: f32 = 1.25 in 0.1..=32.0,
    /// Positions in one step of the optimiser while the run is young.
    batch: u32 = 768 in 16..=16384,
    /// The batch and `averaging_steps` grow as this power of the run's age.
    batch_growth: f32 = 0.25 in 0.0..=1.0,
    /// The optimiser's step size while the run is young.
    learning_rate: f32 = 0.002 in 0.000001..=0.1,
    /// The step size falls as this power of the run's age.
    learning_rate_fall: f32 = 0.25 in 0.0..=1.0,
    /// How many times larger the steps of the two sparse tables are.
    table_rate: f32 = 1.5 in 0.01..=100.0,
    /// How much more slowly the rows of rare inputs learn than those of common ones.
    damping: f32 = 0.01 in 0.0..=10.0,
    /// The optimiser's pull of the weights towards zero.
    weight_decay: f32 = 0.01 in 0.0..=1.0,
    /// The weight of the value's loss against the policy's.
    value_weight: f32 = 2.5 in 0.01..=100.0,
    /// The net that plays is an average over about this many steps.
    averaging_steps: u32 = 200 in 1..=100000,
    /// The replay window keeps everything up to this many positions.
    window_start: u32 = 60000 in 100..=100000000,
    /// Past `window_start`, the window grows as this power of the positions played.
    window_growth: f32 = 0.65 in 0.0..=1.0,
    /// The most positions in the window. Each takes about 100 bytes.
    window_limit: u32 = 5000000 in 100..=1000000000,
}

fn unknown_key(key: &str, known: &[&str]) -> String {
    match nearest(key, known) {
        Some(near) => format!("unknown setting `{key}`. Did you mean `{near}`?"),
        None => format!("unknown setting `{key}`. The settings are: {}", known.join(", ")),
    }
}

impl Settings {
    /// The settings that a new run of these rules starts from: the preset of its kind of game.
    pub fn for_new_run(rules: &Definition) -> Result<Self, SettingsError> {
        let preset = PRESETS.iter().find(|(name, _)| *name == rules.game_type().preset);
        Self::default().with_toml("the preset", preset.expect("every kind of game has a preset").1)
    }

    /// These settings, changed to suit a small residual net.
    pub fn for_a_resnet(&self) -> Result<Self, SettingsError> {
        self.with_toml("resnet", RESNET_PRESET)
    }

    /// These settings, changed to suit a game that random play seldom finishes.
    pub fn for_a_large_game(&self) -> Result<Self, SettingsError> {
        self.with_toml("large", LARGE_PRESET)
    }

    /// These settings, with the wider play that makes replicates agree.
    pub fn for_replicates(&self) -> Result<Self, SettingsError> {
        self.with_toml("replicates", REPLICATES_PRESET)
    }

    /// The residual net's shape, or `None` if the net is the sparse one.
    pub fn resnet(&self) -> Option<Shape> {
        (self.resnet_blocks > 0)
            .then_some(Shape { blocks: self.resnet_blocks, channels: self.resnet_channels })
    }

    pub fn allows_width(width: usize) -> bool {
        (BLOCK..=MAX_WIDTH as usize).contains(&width) && width.is_multiple_of(BLOCK)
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
            } else if key == "width" && !Self::allows_width(settings.width as usize) {
                faults.push(at(start, &format!("`width` is a multiple of {BLOCK}")));
            }
        }
        faults.sort();
        let lines: Vec<String> = faults.into_iter().map(|(_, line)| line).collect();
        if lines.is_empty() { Ok(settings) } else { Err(SettingsError(lines.join("\n"))) }
    }

    /// The search options of a training game with this many simulations per move.
    pub fn search_options(&self, simulations: u32) -> SearchOptions {
        SearchOptions {
            halving_below: u32::MAX,
            candidates: self.candidates.min((simulations / 4).max(2)) as usize,
            value_scale: self.value_scale,
            puct: PuctParams { cpuct: self.exploration, ..PuctParams::FOR_TRAINING },
            fog: FogOptions {
                step: self.fog_step,
                mixing: self.fog_mixing,
                replies: self.fog_replies,
                captures: self.fog_captures,
            },
            ..SearchOptions::for_play(Effort::Simulations(simulations))
        }
    }

    /// The values of the scheduled settings once the run has played `positions` positions.
    pub fn stage(&self, positions: u64) -> Stage {
        let age = (positions as f64 / f64::from(self.youth)).max(1.0);
        let grown = |start: u32, power: f32, limit: u32| {
            (f64::from(start) * age.powf(power.into())).min(limit.into()) as u32
        };
        let window_start = f64::from(self.window_start);
        let window = window_start
            * (positions as f64 / window_start).max(1.0).powf(self.window_growth.into());
        Stage {
            width: grown(self.width, self.width_growth, MAX_WIDTH) as usize / BLOCK * BLOCK,
            simulations: grown(self.simulations, self.simulations_growth, 10_000),
            batch: grown(self.batch, self.batch_growth, 16_384),
            learning_rate: f64::from(self.learning_rate) / age.powf(self.learning_rate_fall.into()),
            lambda: (1.0 - (1.0 - self.lambda) * age.powf(self.lambda_fall.into()) as f32)
                .max(self.lambda.min(MIN_LAMBDA)),
            averaging_steps: grown(self.averaging_steps, self.batch_growth, 100_000),
            age: age as f32,
            horizon: self.ranks_horizon * age.powf(self.ranks_horizon_growth.into()) as f32,
            mixing: self.ranks_mixing,
            window: (window as u64).min(self.window_limit.into()),
            window_moves: MOVES_PER_POSITION * u64::from(self.window_limit),
        }
    }
}

/// The settings that change as a run ages. They depend on nothing but the positions played, so a
/// run that is extended goes just as one long run does.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stage {
    pub width: usize,
    pub simulations: u32,
    pub batch: u32,
    pub learning_rate: f64,
    pub lambda: f32,
    pub averaging_steps: u32,
    /// The positions played, in spans of `youth`. It is at least 1.
    pub age: f32,
    /// `ranks_horizon` at this age.
    pub horizon: f32,
    /// `ranks_mixing`, which stays: a run whose pull fell grew narrow, and weaker.
    pub mixing: f32,
    /// How many of the newest positions to train on.
    pub window: u64,
    /// The most moves in those positions' policy targets, which take most of the window's memory.
    pub window_moves: u64,
}

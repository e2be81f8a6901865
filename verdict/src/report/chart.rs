//! The geometry of the report's charts. The template draws them as SVG.

use agoge_arena::statistics::Estimate;

use crate::text::{core_time, count, percent, range, whole};
use crate::verdict::{DrawLevel, Length, Rung};

/// The plotting area, inside a view box of 480 by 270.
pub const LEFT: f64 = 52.0;
pub const RIGHT: f64 = 462.0;
pub const TOP: f64 = 14.0;
pub const BOTTOM: f64 = 226.0;

/// A labelled mark on an axis, at a coordinate of the view box.
pub struct Tick {
    pub at: f64,
    pub label: String,
}

/// The ticks of the horizontal and the vertical axis.
pub struct Axes {
    pub across: Vec<Tick>,
    pub up: Vec<Tick>,
}

/// Maps a range of values onto a range of coordinates.
#[derive(Clone, Copy)]
struct Scale {
    values: (f64, f64),
    coordinates: (f64, f64),
}

impl Scale {
    fn at(self, value: f64) -> f64 {
        let (Self { values: (low, high), coordinates: (from, to) }, tenths) = (self, 10.0);
        ((from + (to - from) * (value - low) / (high - low)) * tenths).round() / tenths
    }

    /// Ticks at up to seven round integers.
    fn ticks(self) -> Vec<Tick> {
        let (low, high) = self.values;
        let round_steps =
            (0..12).flat_map(|power| [1.0, 2.0, 5.0].map(|step| step * 10f64.powi(power)));
        let step = round_steps.into_iter().find(|step| (high - low) / step <= 6.0).unwrap_or(1.0);
        let values =
            ((low / step).ceil() as i64..=(high / step).floor() as i64).map(|n| n as f64 * step);
        values.map(|value| Tick { at: self.at(value), label: format!("{value}") }).collect()
    }
}

/// One bar of a histogram, in coordinates of the view box. Its title is a tooltip.
pub struct Bar {
    pub left: f64,
    pub width: f64,
    pub top: f64,
    pub title: String,
}

/// A histogram of the games' lengths, in full moves.
pub struct Histogram {
    pub axes: Axes,
    pub bars: Vec<Bar>,
}

impl Histogram {
    pub fn new(length: &Length) -> Self {
        let moves = |bins: usize| bins as f64 * f64::from(length.bin) / 2.0;
        let tallest = length.histogram.iter().max().map_or(1.0, |&games| games as f64);
        let across =
            Scale { values: (0.0, moves(length.histogram.len())), coordinates: (LEFT, RIGHT) };
        let up = Scale { values: (0.0, tallest * 1.05), coordinates: (BOTTOM, TOP) };
        let bars = length.histogram.iter().enumerate().map(|(n, &games)| Bar {
            left: across.at(moves(n)) + 0.5,
            width: (across.at(moves(1)) - LEFT - 1.0).floor(),
            top: up.at(games as f64),
            title: format!("{} to {} moves: {} games", moves(n), moves(n + 1), count(games)),
        });
        Self { bars: bars.collect(), axes: Axes { across: across.ticks(), up: up.ticks() } }
    }
}

/// One rating and the ends of its error bar, in coordinates of the view box.
pub struct Dot {
    pub x: f64,
    pub y: f64,
    pub low: f64,
    pub high: f64,
    pub title: String,
}

/// Elo against the logarithm of a count: of training games, or of simulations.
pub struct EloPlot {
    pub axes: Axes,
    pub dots: Vec<Dot>,
}

impl EloPlot {
    /// Plots rungs that rise in `measure`. Gives `None` for fewer than two.
    pub fn new(rungs: &[Rung], measure: fn(&Rung) -> u64) -> Option<Self> {
        let [first, .., last] = rungs else { return None };
        let decades = |number: u64| (number.max(1) as f64).log10();
        let lowest = rungs.iter().map(|rung| rung.elo.low).fold(f64::MAX, f64::min);
        let highest = rungs.iter().map(|rung| rung.elo.high).fold(f64::MIN, f64::max);
        let across = Scale {
            values: (decades(measure(first)) - 0.1, decades(measure(last)) + 0.1),
            coordinates: (LEFT, RIGHT),
        };
        let up = Scale { values: (lowest - 10.0, highest + 10.0), coordinates: (BOTTOM, TOP) };
        let dots = rungs.iter().map(|rung| Dot {
            x: across.at(decades(measure(rung))),
            y: up.at(rung.elo.value),
            low: up.at(rung.elo.low),
            high: up.at(rung.elo.high),
            title: format!(
                "{} Elo ({}) at {} simulations, after {} games and {}",
                whole(rung.elo.value),
                range(rung.elo, whole),
                count(rung.simulations.into()),
                count(rung.training_games),
                core_time(rung.core_seconds),
            ),
        });
        let digits: &[u64] = match across.values.1 - across.values.0 {
            ..1.8 => &[1, 2, 5],
            ..3.0 => &[1, 3],
            _ => &[1],
        };
        let ticks = (0..12)
            .flat_map(|power| digits.iter().map(move |digit| digit * 10u64.pow(power)))
            .filter(|&mark| (across.values.0..=across.values.1).contains(&decades(mark)))
            .map(|mark| Tick { at: across.at(decades(mark)), label: count(mark) });
        Some(Self { axes: Axes { across: ticks.collect(), up: up.ticks() }, dots: dots.collect() })
    }
}

/// White's score and the draw rate, in percent, from the weakest pair of players to the strongest.
pub struct TrendPlot {
    pub axes: Axes,
    pub scores: Vec<Dot>,
    pub draws: Vec<Dot>,
}

impl TrendPlot {
    /// Gives `None` for fewer than two levels.
    pub fn new(levels: &[DrawLevel]) -> Option<Self> {
        let across =
            Scale { values: (-0.5, levels.len() as f64 - 0.5), coordinates: (LEFT, RIGHT) };
        let up = Scale { values: (0.0, 100.0), coordinates: (BOTTOM, TOP) };
        let dots = |figure: fn(&DrawLevel) -> Option<Estimate>| {
            let dot = |(nth, level)| {
                let estimate = figure(level)?;
                let [y, low, high] =
                    [estimate.value, estimate.low, estimate.high].map(|share| up.at(100.0 * share));
                let title = format!("{} ({})", percent(estimate.value), range(estimate, percent));
                Some(Dot { x: across.at(nth as f64), y, low, high, title })
            };
            levels.iter().enumerate().filter_map(dot).collect()
        };
        let tick = |(nth, level): (usize, &DrawLevel)| Tick {
            at: across.at(nth as f64),
            label: match (level.simulations, level.training_games) {
                (0, _) => "random".to_owned(),
                (simulations, games @ ..1000) => format!("{games}, {simulations}"),
                (simulations, games) => format!("{}k, {simulations}", (games + 500) / 1000),
            },
        };
        (levels.len() > 1).then(|| Self {
            axes: Axes { across: levels.iter().enumerate().map(tick).collect(), up: up.ticks() },
            scores: dots(|level| level.white_score),
            draws: dots(|level| Some(level.draw_rate)),
        })
    }
}

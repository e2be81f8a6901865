//! Progress on standard error: a bar in a terminal, and a line now and then in a log.

use std::io::{self, Write};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use agoge_jobs::Observer;
use agoge_search::Budget;
use indicatif::{ProgressBar, ProgressStyle};

const REDRAW_INTERVAL: Duration = Duration::from_millis(200);
const LOG_INTERVAL: Duration = Duration::from_secs(15);
/// The resolution of the progress bar.
const STEPS: f64 = 1000.0;

/// The progress of one stage of a job.
struct Meter {
    bar: ProgressBar,
    /// Absent if nobody knows when the job will end.
    budget: Option<Budget>,
    began: Instant,
    last_shown: Instant,
}

/// Writes a line to standard error, and carries on if that is closed.
pub fn note(text: impl std::fmt::Display) {
    let _ = writeln!(io::stderr(), "{text}");
}

fn clock(time: Duration) -> String {
    let seconds = time.as_secs_f64().round() as u64;
    match seconds {
        ..60 => format!("{seconds}s"),
        60..3600 => format!("{}m{:02}s", seconds / 60, seconds % 60),
        _ => format!("{}h{:02}m", seconds / 3600, seconds / 60 % 60),
    }
}

impl Meter {
    fn new(label: &'static str, budget: Option<Budget>) -> Self {
        let style = ProgressStyle::with_template("{prefix} [{bar:20}] {wide_msg}");
        let style = style.unwrap_or_else(|_| ProgressStyle::default_bar()).progress_chars("=> ");
        let bar = ProgressBar::new(STEPS as u64).with_style(style).with_prefix(label);
        Self { bar, budget, began: Instant::now(), last_shown: Instant::now() }
    }

    /// Redraws the progress if it is time to. This is cheap enough to call for every game. `detail`
    /// makes the end of the line from the seconds so far.
    fn update(&mut self, games: u64, detail: &dyn Fn(f64) -> String) {
        if self.last_shown.elapsed()
            < if self.bar.is_hidden() { LOG_INTERVAL } else { REDRAW_INTERVAL }
        {
            return;
        }
        self.last_shown = Instant::now();
        let elapsed = self.began.elapsed();
        let left = self.budget.map(|budget| match budget {
            Budget::Until(deadline) => deadline.saturating_duration_since(Instant::now()),
            Budget::Games(all) => {
                elapsed.mul_f64(all.saturating_sub(games) as f64 / games.max(1) as f64)
            }
        });
        let (count, seconds) = (agoge_verdict::text::count(games), elapsed.as_secs_f64());
        let (rate, ending) = (
            games as f64 / seconds,
            left.map_or(String::new(), |left| format!(", {} left", clock(left))),
        );
        let line = format!(
            "{count} games, {rate:.*} games/s{ending}{}",
            usize::from(rate < 10.0),
            detail(seconds)
        );
        if self.bar.is_hidden() {
            note(format_args!("{}: {line}", self.bar.prefix()));
        } else {
            self.bar.set_position(
                left.map_or(0.0, |left| STEPS * elapsed.div_duration_f64(elapsed + left)) as u64,
            );
            self.bar.set_message(line);
        }
    }
}

/// The observer that shows a job's progress. A process has one standard error, and so one of these.
pub struct StandardError(Mutex<Option<Meter>>);

pub static STANDARD_ERROR: StandardError = StandardError(Mutex::new(None));

impl StandardError {
    fn meter(&self) -> MutexGuard<'_, Option<Meter>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Observer for StandardError {
    fn begin(&self, stage: &'static str, budget: Option<Budget>) {
        *self.meter() = Some(Meter::new(stage, budget));
    }

    fn advance(&self, games: u64, detail: &dyn Fn(f64) -> String) {
        if let Some(meter) = &mut *self.meter() {
            meter.update(games, detail);
        }
    }

    fn end(&self) {
        if let Some(meter) = self.meter().take() {
            meter.bar.finish_and_clear();
        }
    }

    fn note(&self, text: &str) {
        match &*self.meter() {
            Some(meter) => meter.bar.suspend(|| note(text)),
            None => note(text),
        }
    }

    fn warn(&self, text: &str) {
        self.note(&format!("warning: {text}"));
    }
}

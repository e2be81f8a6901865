//! Measuring a run, and writing its verdict and its report.

use agoge_engine::with_rules;
use agoge_search::Budget;
use agoge_store::{Run, RunLock};
use agoge_verdict::{Experiment, REPORT_FILE, VERDICT_FILE, Verdict};
use anyhow::Result;

use crate::libtorch::Device;
use crate::{Interrupted, Job};

/// Measures and judges a run, and writes its verdict and its report. The `simulations` a move are
/// chosen from the budget if none are given.
pub fn report(
    run: &Run,
    _lock: &RunLock,
    budget: Budget,
    simulations: Option<u32>,
    device: Device,
    job: &Job,
) -> Result<Verdict> {
    // Only a GPU gains from batches. On a CPU each game runs the net by itself, and never waits.
    let accelerator =
        if device.is_cuda() { device.accelerator(&run.settings()?, job.threads) } else { None };
    let games_at_once =
        accelerator.as_ref().map_or(job.threads, |accelerator| accelerator.batch.max(job.threads));
    // The other experiments add an unknown number of games to those that were asked for.
    let stage = job.stage("Measuring", budget.deadline().map(Budget::Until));
    let experiment = Experiment {
        budget,
        simulations,
        seed: job.seed,
        accelerator,
        stop: &job.stop,
        on_game: &|part| stage.count_game(|| format!("; {part}")),
        on_outcome: &|outcome| job.observer.outcome(outcome),
        warn: &|warning| job.observer.warn(warning),
    };
    let measure =
        || Ok(with_rules!(run.variant(), |rules| agoge_verdict::measure(run, rules, &experiment))?);
    let Some(measurements) = Job { threads: games_at_once, ..job.clone() }.in_pool(measure)? else {
        let advice =
            format!("The training is saved: `agoge report {}` measures it.", run.path().display());
        return Err(Interrupted(advice).into());
    };
    let verdict = agoge_verdict::judge(&measurements);
    let html = with_rules!(run.variant(), |rules| agoge_verdict::html(&verdict, rules))?;
    run.write_file(VERDICT_FILE, (serde_json::to_string_pretty(&verdict)? + "\n").as_bytes())?;
    run.write_file(REPORT_FILE, html.as_bytes())?;
    Ok(verdict)
}

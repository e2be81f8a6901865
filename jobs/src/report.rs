//! Measuring a run, and writing its verdict and its report.

use agoge_engine::with_rules;
use agoge_search::Budget;
use agoge_store::{Run, RunLock};
use agoge_verdict::{Experiment, REPORT_FILE, VERDICT_FILE, Verdict};
use anyhow::Result;

use crate::libtorch::Device;
use crate::{Interrupted, Job};

/// Writes the run's two files. The `simulations` for each move follow from the budget if none are given.
pub fn report(
    run: &Run,
    _lock: &RunLock,
    budget: Budget,
    simulations: Option<u32>,
    device: Device,
    job: &Job,
) -> Result<Verdict> {
    // On a processor, games that each run the net by themselves waste nothing on half-empty batches.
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

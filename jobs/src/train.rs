//! Learning a variant by self-play.

use std::path::Path;
use std::time::Duration;

use agoge_engine::{Variant, with_rules};
use agoge_net::residual::PlaneEncoder;
use agoge_search::Budget;
use agoge_store::settings::Settings;
use agoge_store::{Run, RunLock};
use agoge_verdict::text::count;
use anyhow::Result;

use crate::libtorch::{self, Device};
use crate::{Interrupted, Job, check, refuse};

/// The architecture of a net.
#[derive(Clone, Copy, PartialEq)]
pub enum Design {
    Sparse,
    Residual,
}

/// How a run's settings are to differ from those that it has.
#[derive(Default)]
pub struct Changes {
    pub design: Option<Design>,
    /// The name and the text of a file of settings.
    pub config: Option<(String, String)>,
}

impl Changes {
    pub(crate) fn apply(&self, mut settings: Settings) -> Result<Settings> {
        if self.design == Some(Design::Residual) && settings.resnet().is_none() {
            settings = settings.for_a_resnet()?;
        }
        if let Some((name, text)) = &self.config {
            settings = settings.with_toml(name, text)?;
        }
        if self
            .design
            .is_some_and(|design| (design == Design::Residual) != settings.resnet().is_some())
        {
            refuse!(
                "--net differs from the settings, in which `resnet_blocks` is {}",
                settings.resnet_blocks
            );
        }
        Ok(settings)
    }
}

/// A run whose lock this process holds, with the settings to train it under.
pub struct HeldRun {
    pub run: Run,
    pub lock: RunLock,
    pub settings: Settings,
}

/// Checks all the input, and only then makes or locks the run at `path`. Random games look for
/// mistakes in the rules for at most `checking_time`.
pub fn hold(
    variant: Variant,
    path: &Path,
    changes: &Changes,
    checking_time: Duration,
    job: &Job,
) -> Result<HeldRun> {
    libtorch::require()?;
    let has_planes = || with_rules!(variant, |rules| PlaneEncoder::new(rules).is_some());
    if changes.apply(Settings::default())?.resnet().is_some() && !has_planes() {
        refuse!(
            "the residual net plays only open games, and `{}` is played {}",
            variant.name,
            variant.definition().game_type().setting
        );
    }
    let findings = with_rules!(variant, |rules| check::examine_within(rules, checking_time));
    variant.warnings.iter().for_each(|warning| job.observer.note(warning));
    findings.warnings.iter().for_each(|warning| job.observer.warn(warning));
    if let Some(cause) = findings.unplayable {
        refuse!("{}: {cause}", variant.name);
    }

    let has_planes = has_planes();
    let (run, lock) = Run::open_or_create(path, variant)?;
    let (mut old, has_begun) = (run.settings()?, !run.checkpoints::<()>().numbers()?.is_empty());
    let rules = run.variant().definition();
    let is_large = rules.game_type().perfect_information && findings.sample.is_mostly_unfinished();
    if is_large && !run.has_begun()? && old == Settings::for_new_run(rules)? {
        old = old.for_a_large_game()?;
        run.write_settings(&old)?;
    }
    let settings = changes.apply(old.clone())?;
    if settings.resnet() != old.resnet() && has_begun || settings.resnet().is_some() && !has_planes
    {
        refuse!(
            "{} has another design of net: give the new one a run of its own, with --out",
            run.path().display()
        );
    }
    run.audit(&lock, &job.stop, &|warning| job.observer.warn(warning))?;
    Ok(HeldRun { run, lock, settings })
}

/// Trains until the budget is spent, and says in a line what was done.
pub fn train(
    HeldRun { run, lock, settings }: &HeldRun,
    budget: Budget,
    device: Device,
    job: &Job,
) -> Result<String> {
    let (threads, path) = (job.threads, run.path().display());
    let verb = if run.shards().numbers()?.is_empty() { "Learning" } else { "Resuming" };
    let gpu = if device.is_cuda() { ", and the GPU" } else { "" };
    job.observer
        .note(&format!("{verb} {} in {path} (threads: {threads}{gpu})", run.variant().name));

    let [before, now] = device.train(run, lock, &device.plan(settings, budget, job), job)?;
    let (added, all) = (count(now.games - before.games), count(now.games));
    let summary = format!("Played {added} training games; {path} now has {all}.");
    if job.stop.was_requested() {
        return Err(Interrupted(format!("{summary} The same command goes on from there.")).into());
    }
    Ok(summary)
}

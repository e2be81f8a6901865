//! Makes the run and its job scripts, and hands those to Slurm.

use std::path::Path;

use agoge_jobs::refuse;
use agoge_jobs::train::HeldRun;
use agoge_search::Stop;
use agoge_store::write_atomically;
use anyhow::{Context, Result};
use clap::value_parser;

use super::slurm;
use super::submission::{self, Jobs, Submission};
use crate::commands::{say, train};
use crate::options::{DeviceChoice, MAX_THREADS};

/// The trainer's default cores: one for training, and one for its own games.
const TRAINER_THREADS: usize = 2;
const GPU_WORKER_CORES: u16 = 8;
const GPU_JOB_MEMORY: &str = "--mem=16G";

#[derive(clap::Args)]
#[command(mut_arg("threads", |flag| flag.help("Cores for the trainer [default: 2]")))]
pub struct Args {
    #[command(flatten)]
    training: train::Args,
    /// Jobs that only play games
    #[arg(long, value_name = "N", default_value = "4", value_parser = value_parser!(u16).range(1..=1000))]
    workers: u16,
    /// Cores for each of them
    #[arg(long, value_name = "N", default_value = "1", value_parser = value_parser!(u16).range(1..=MAX_THREADS.into()))]
    worker_threads: u16,
    /// An argument for each sbatch, such as --sbatch=--partition=short; may be repeated
    #[arg(long, value_name = "ARG", allow_hyphen_values = true)]
    sbatch: Vec<String>,
    /// The same, for the trainer's alone
    #[arg(long, value_name = "ARG", allow_hyphen_values = true)]
    trainer_sbatch: Vec<String>,
    /// Make the run and its job scripts, and print the two sbatch commands instead of running them
    #[arg(long)]
    dry_run: bool,
}

/// Writes a job's script, and gives the arguments that submit it.
fn prepare(
    folder: &Path,
    role: &str,
    threads: u16,
    has_gpu: bool,
    own: Vec<String>,
) -> Result<Vec<String>> {
    let program = std::env::current_exe().context("cannot find this program's own path")?;
    // Slurm reads `%` in the path of a log as a pattern, and has no way to write a backslash.
    let folder_name = folder.to_str().filter(|name| !name.contains('\\'));
    let (Some(program), Some(folder_name)) = (program.to_str(), folder_name) else {
        refuse!("Slurm needs the paths of the run and of this program in UTF-8, with no backslash");
    };
    let log = format!(
        "{}/{role}{}.log",
        folder_name.replace('%', "%%"),
        if role == "worker" { "-%a" } else { "" }
    );
    let script = format!("#!/bin/sh\nexec {} cluster job {role} ..\n", shlex::try_quote(program)?);
    write_atomically(&folder.join(format!("{role}.sh")), script.as_bytes())?;
    let usual =
        ["--parsable", "--requeue", "--open-mode=append", "--signal=B:TERM@60"].map(str::to_owned);
    // A worker with a GPU searches on a thread for each of its 1,536 games, whatever `threads` says.
    let cores = if has_gpu && role == "worker" { threads.max(GPU_WORKER_CORES) } else { threads };
    let names_memory = own.iter().any(|argument| argument.starts_with("--mem"));
    let memory = (has_gpu && !names_memory).then(|| GPU_JOB_MEMORY.to_owned());
    let sized = [
        format!("--job-name=agoge-{role}"),
        format!("--cpus-per-task={cores}"),
        format!("--chdir={folder_name}"),
        format!("--output={log}"),
    ];
    let (gpu, script) =
        (has_gpu.then(|| "--gres=gpu:1".to_owned()), format!("{folder_name}/{role}.sh"));
    Ok(usual.into_iter().chain(sized).chain(gpu).chain(memory).chain(own).chain([script]).collect())
}

pub fn run(args: &Args) -> Result<()> {
    let has_slurm = slurm::check_is_there()
        .map(|()| true)
        .or_else(|error| if args.dry_run { Ok(false) } else { Err(error) })?;
    let HeldRun { run, lock, settings } =
        train::hold_as_one_player(&args.training, &args.training.machine.job(Stop::default()))?;
    let path = run.path().display();
    if let Some(jobs) = Jobs::read(&run)?.filter(|_| has_slurm)
        && !slurm::queue(&jobs.both())?.is_empty()
    {
        refuse!("{path} has jobs in the queue already: `agoge cluster cancel` ends them");
    }
    run.write_settings(&settings)?;
    let threads = args.training.machine.threads_or(TRAINER_THREADS) as u16;
    Submission::new(&run, &args.training, threads, args.worker_threads)?.write(&run)?;
    let (folder, has_gpu) =
        (submission::folder(&run).canonicalize()?, args.training.device == DeviceChoice::Cuda);
    let own = [&args.sbatch[..], &args.trainer_sbatch].concat();
    let trainer = prepare(&folder, "trainer", threads, has_gpu, own)?;
    let own = [&[format!("--array=1-{}", args.workers)], &args.sbatch[..]].concat();
    let workers = prepare(
        &folder,
        "worker",
        args.worker_threads,
        has_gpu && settings.resnet().is_some(),
        own,
    )?;
    drop(lock);
    if args.dry_run {
        for arguments in [trainer, workers] {
            say!("sbatch {}", shlex::try_join(arguments.iter().map(String::as_str))?);
        }
        return Ok(());
    }
    let trainer = slurm::submit(&trainer)?;
    let jobs = slurm::submit(&workers).map(|workers| Jobs { trainer, workers });
    let jobs = jobs
        .and_then(|jobs| jobs.write(&run).map(|()| jobs))
        .inspect_err(|_| drop(slurm::cancel(&[trainer])))?;
    say!(
        "Submitted the trainer as job {}, and {} workers as job {}.",
        jobs.trainer,
        args.workers,
        jobs.workers
    );
    say!("Follow them with: agoge cluster status {}", shlex::try_quote(&path.to_string())?);
    Ok(())
}

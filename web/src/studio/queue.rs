//! The queue of jobs. Each is `agoge rate` or `agoge balance` in a process of its own, so a crash takes
//! nothing with it.

use std::fs;
use std::io::{BufRead, BufReader, ErrorKind};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use agoge_jobs::refuse;
use agoge_store::write_atomically;
use anyhow::{Context, Result};
use rustix::process::{Pid, Signal, kill_process};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::versions::{HOME, Version};
use crate::sync::lock;

const FILE: &str = "jobs.json";
const MAX_JOBS: usize = 100;
const MAX_SECONDS: u32 = 7 * 24 * 3600;
const SAVE_INTERVAL: Duration = Duration::from_secs(3);
/// A job that goes on gets at least this share of its time, since it must still measure.
const LEAST_SHARE_LEFT: f64 = 0.5;
/// The most points that are kept of a stage's figures.
const TRAIL_POINTS: usize = 120;

#[derive(Clone, Copy, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
enum Status {
    Queued,
    Running,
    /// It has been asked to stop, and is saving.
    Stopping,
    Stopped,
    Done,
    Failed,
}

#[derive(Deserialize, Serialize)]
struct Job {
    id: u32,
    #[serde(flatten)]
    version: Version,
    /// Whether it looks for repairs, instead of rating.
    balances: bool,
    seconds: f64,
    seconds_done: f64,
    status: Status,
    /// Why it failed.
    message: String,
    /// The last line of `--progress json`.
    #[serde(default)]
    progress: Value,
    /// The stage's figures over time.
    #[serde(skip)]
    trail: Vec<Value>,
}

/// What the owner may do with a job.
#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Order {
    Stop,
    Resume,
    Remove,
}

#[derive(Default)]
struct Jobs {
    all: Vec<Job>,
    /// The running job's process. It is taken from here before it is waited for, so its number is its own.
    process: Option<Pid>,
    has_a_worker: bool,
}

pub struct Queue {
    jobs: Mutex<Jobs>,
    /// This program, which rates.
    program: PathBuf,
    threads: usize,
    /// Why the jobs of an earlier server could not be read. Their file is then left alone.
    unreadable: Option<String>,
}

fn path() -> PathBuf {
    Path::new(HOME).join(FILE)
}

impl Jobs {
    fn save(&self) -> Result<()> {
        Ok(write_atomically(&path(), &serde_json::to_vec_pretty(&self.all)?)?)
    }

    fn find(&mut self, id: u32) -> Result<&mut Job> {
        self.all.iter_mut().find(|job| job.id == id).context("there is no such job")
    }
}

impl Job {
    fn hear(&mut self, line: &str) {
        let Ok(progress) = serde_json::from_str::<Value>(line) else {
            self.message += &format!("{line}\n");
            return;
        };
        if progress["stage"].is_string() {
            if progress["stage"] != self.progress["stage"] {
                self.trail.clear();
            } else if self.trail.len() == TRAIL_POINTS {
                self.trail = self.trail.drain(..).step_by(2).collect();
            }
            self.trail
                .extend(progress.get("recent").map(|recent| json!([self.seconds_done, recent])));
            self.progress = progress;
        }
    }
}

impl Queue {
    /// Takes up the jobs of an earlier server. Those that it had not finished wait to be resumed.
    pub fn open(program: PathBuf, threads: usize) -> Self {
        let read = match fs::read(path()) {
            Err(error)
                if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) =>
            {
                Ok(Vec::new())
            }
            bytes => bytes.and_then(|bytes| Ok(serde_json::from_slice::<Vec<Job>>(&bytes)?)),
        };
        let unreadable = read.as_ref().err().map(|error| {
            format!(
                "{} cannot be read ({error}): mend or remove it, and start the server again",
                path().display()
            )
        });
        let mut all = read.unwrap_or_default();
        for job in all.iter_mut().filter(|job| !matches!(job.status, Status::Done | Status::Failed))
        {
            job.status = Status::Stopped;
        }
        Self { jobs: Mutex::new(Jobs { all, ..Jobs::default() }), program, threads, unreadable }
    }

    pub fn list(&self) -> Value {
        let with_trail = |job: &Job| {
            let mut object = json!(job);
            object["trail"] = json!(job.trail);
            object
        };
        lock(&self.jobs).all.iter().map(with_trail).collect()
    }

    pub fn add(self: &Arc<Self>, version: Version, seconds: u32, balances: bool) -> Result<()> {
        version.variant()?;
        let mut jobs = lock(&self.jobs);
        if let Some(cause) = &self.unreadable {
            refuse!("{cause}");
        } else if !(1..=MAX_SECONDS).contains(&seconds) {
            refuse!("a job takes from a second to a week");
        } else if jobs.all.len() >= MAX_JOBS {
            let done = jobs.all.iter().position(|job| job.status == Status::Done);
            jobs.all.remove(
                done.with_context(|| format!("there are {MAX_JOBS} jobs: remove one first"))?,
            );
        }
        let id = jobs.all.iter().map(|job| job.id).max().unwrap_or(0).saturating_add(1);
        let (status, message, progress, trail) =
            (Status::Queued, String::new(), Value::Null, Vec::new());
        jobs.all.push(Job {
            id,
            version,
            balances,
            seconds: seconds.into(),
            seconds_done: 0.0,
            status,
            message,
            progress,
            trail,
        });
        self.proceed(&mut jobs)
    }

    pub fn order(self: &Arc<Self>, id: u32, order: Order) -> Result<()> {
        let mut jobs = lock(&self.jobs);
        let (process, job) = (jobs.process, jobs.find(id)?);
        match (order, job.status) {
            (Order::Stop, Status::Queued) => job.status = Status::Stopped,
            (Order::Stop, Status::Running) => {
                job.status = Status::Stopping;
                process.map(|process| kill_process(process, Signal::TERM)).transpose()?;
            }
            (Order::Resume, Status::Stopped | Status::Failed) => job.status = Status::Queued,
            (Order::Remove, Status::Running | Status::Stopping) => refuse!("stop the job first"),
            (Order::Remove, _) => jobs.all.retain(|job| job.id != id),
            // A second click finds the first one's work done.
            (Order::Stop | Order::Resume, _) => {}
        }
        self.proceed(&mut jobs)
    }

    /// Saves the jobs, and sees that a thread is working through them.
    fn proceed(self: &Arc<Self>, jobs: &mut Jobs) -> Result<()> {
        if !std::mem::replace(&mut jobs.has_a_worker, true) {
            let queue = self.clone();
            std::thread::spawn(move || {
                while let Some((id, child)) = queue.start_next() {
                    queue.follow(id, child);
                }
            });
        }
        jobs.save()
    }

    fn start_next(&self) -> Option<(u32, Child)> {
        let mut jobs = lock(&self.jobs);
        while let Some(job) = jobs.all.iter_mut().find(|job| job.status == Status::Queued) {
            job.seconds_done = job.seconds_done.min(job.seconds * (1.0 - LEAST_SHARE_LEFT));
            (job.message, job.progress) = Default::default();
            match self.spawn(job) {
                Ok(child) => {
                    let id = job.id;
                    job.status = Status::Running;
                    jobs.process = Some(Pid::from_child(&child));
                    return Some((id, child));
                }
                Err(error) => (job.status, job.message) = (Status::Failed, format!("{error:#}")),
            }
        }
        jobs.has_a_worker = false;
        None
    }

    fn spawn(&self, job: &Job) -> Result<Child> {
        let variant = format!("{}:{}", job.version.path().display(), job.version.variant()?.name);
        // A repair skips its finished stages, and gives each of the others its share of the whole time.
        let (verb, seconds) = if job.balances {
            ("balance", job.seconds)
        } else {
            ("rate", job.seconds - job.seconds_done)
        };
        let time = format!("{}s", seconds.ceil());
        let mut command = Command::new(&self.program);
        command.args([verb, &variant, "--time", &time, "--progress", "json"]);
        command.args(["--threads", &self.threads.to_string()]);
        let child =
            command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::piped()).spawn();
        child.with_context(|| format!("cannot start {}", self.program.display()))
    }

    /// Keeps a job's progress until its process ends. A failure to save that loses only the list, not a run.
    fn follow(&self, id: u32, mut child: Child) {
        let (mut heard, mut saved) = (Instant::now(), Instant::now());
        let lines =
            child.stderr.take().into_iter().flat_map(|pipe| BufReader::new(pipe).split(b'\n'));
        for line in lines.map_while(Result::ok) {
            let mut jobs = lock(&self.jobs);
            if let Ok(job) = jobs.find(id) {
                job.seconds_done +=
                    std::mem::replace(&mut heard, Instant::now()).elapsed().as_secs_f64();
                job.hear(&String::from_utf8_lossy(&line));
            }
            if saved.elapsed() > SAVE_INTERVAL {
                (saved, _) = (Instant::now(), jobs.save());
            }
        }
        lock(&self.jobs).process = None;
        let (ending, mut jobs) = (child.wait(), lock(&self.jobs));
        if let Ok(job) = jobs.find(id) {
            job.status = match &ending {
                Ok(ending) if ending.success() => Status::Done,
                _ if job.status == Status::Stopping => Status::Stopped,
                _ => Status::Failed,
            };
            if job.status != Status::Failed {
                job.message.clear();
            } else if job.message.is_empty() {
                let cause =
                    ending.map_or_else(|error| error.to_string(), |ending| ending.to_string());
                job.message = format!("It ended early ({cause}). What it had saved is kept.");
            }
        }
        let _ = jobs.save();
    }
}

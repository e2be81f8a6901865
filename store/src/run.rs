//! A run: one directory with the rules, settings, nets, games and checkpoints of one variant.

use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};

use agoge_arena::NetId;
use agoge_engine::language::{Labels, RulesFile, decode};
use agoge_engine::{Bitboard, Rules, Variant};
use agoge_net::residual::Accelerator;
use agoge_net::{Net, StoredNet};
use serde::{Deserialize, Serialize};

use crate::file::{TEMPORARY_PREFIX, write_atomically};
use crate::file_kind::FileKind;
use crate::record::GameRecord;
use crate::settings::Settings;
use crate::source::{Embedded, Source};
use crate::{FORMAT, Inbox, RunError, Shelf};

const RULES_FILE: &str = "rules.ini";
pub(crate) const SETTINGS_FILE: &str = "settings.toml";
const LOCK_FILE: &str = "lock";
/// The start of the first line of a run's text files, which goes on to give the format and the
/// rules' hash.
const STAMP: &str = "# Agoge run, format ";

/// The totals of a run's training.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Experience {
    pub games: u64,
    /// The plies that have a target to learn from.
    pub positions: u64,
    /// The steps of the optimiser.
    pub steps: u64,
    /// The CPU time of training and self-play, over all threads and workers.
    pub core_seconds: f64,
}

/// What a net's file holds.
#[derive(Serialize, Deserialize)]
pub struct NetFile {
    pub experience: Experience,
    pub net: StoredNet,
}

/// A run directory that has been opened, and whose rules have been checked.
pub struct Run {
    source: Source,
    path: PathBuf,
    variant: Variant,
    hash: u64,
}

/// The sole right to train a run. The system releases it when the process ends, even by a crash.
pub struct RunLock {
    _file: File,
}

impl Run {
    /// Where runs go by default.
    pub const HOME: &str = "runs";

    /// `runs/NAME-HASH`, so that an edited rule starts a new run beside the old one.
    pub fn default_path(variant: &Variant) -> PathBuf {
        Path::new(Self::HOME).join(folder_name(&variant.name, (variant.hash() >> 32) as u32))
    }

    pub fn open(path: &Path) -> Result<Self, RunError> {
        Self::open_in(Source::Disk, path)
    }

    /// Whether a directory holds a run, sound or not.
    pub fn is_at(path: &Path) -> bool {
        path.join(RULES_FILE).exists()
    }

    /// The runs among the files embedded in the program. They are read-only.
    pub fn shipped(files: Embedded) -> Result<Vec<Self>, RunError> {
        let paths = files.iter().map(|(path, _)| Path::new(path));
        let folders = paths.filter(|path| path.ends_with(RULES_FILE)).filter_map(Path::parent);
        folders.map(|folder| Self::open_in(Source::Program(files), folder)).collect()
    }

    fn open_in(source: Source, path: &Path) -> Result<Self, RunError> {
        let rules_path = path.join(RULES_FILE);
        let refuse =
            |why: &str| Err(RunError::Refused(format!("{} is not a run: {why}", path.display())));
        let bytes = match source.read(&rules_path) {
            Ok(bytes) => bytes,
            Err(_) if !path.exists() => return refuse("there is no such directory"),
            Err(_) if !path.is_dir() => return refuse("it is not a directory"),
            Err(error) if error.kind() == ErrorKind::NotFound => {
                return refuse("it has no rules.ini");
            }
            Err(error) => return Err(RunError::io(&rules_path)(error)),
        };
        let Some((format, hash)) = read_stamp(&decode(&bytes)) else {
            return refuse("its rules.ini is damaged, or was not written by Agoge");
        };
        if format > FORMAT {
            return Err(RunError::newer(&rules_path, format));
        }
        let mut variant = RulesFile::new(&rules_path.to_string_lossy(), &bytes)
            .and_then(|file| file.variant(None))
            .map_err(|error| RunError::damaged(&rules_path, format!("\n{error}")))?;
        if variant.hash() != hash {
            let cause =
                "the rules have been changed. Give changed rules a file and a run of their own";
            return Err(RunError::damaged(&rules_path, cause));
        }
        variant.label_as_built_in();
        Ok(Self { source, path: path.to_owned(), variant, hash })
    }

    /// Opens a run that must be of these rules.
    pub fn open_for(path: &Path, variant: &Variant) -> Result<Self, RunError> {
        let hash = variant.hash();
        let run = Self::open(path)?;
        if run.hash != hash {
            return Err(RunError::Refused(format!(
                "{} holds a run with other rules (`{}`, {:016x}) than those of `{}` ({hash:016x}): \
                     choose another directory",
                path.display(),
                run.variant.name,
                run.hash,
                variant.name,
            )));
        }
        Ok(run)
    }

    /// The run in whose `nets` folder a file lies, and the net's number.
    pub fn holding_net(path: &Path) -> Result<(Self, u64), RunError> {
        let refuse =
            |why: &str| RunError::Refused(format!("{} is not a net: {why}", path.display()));
        let whole = path.canonicalize().map_err(|error| refuse(&error.to_string()))?;
        let number = whole.file_stem().and_then(|stem| stem.to_str()?.parse().ok());
        let run = whole.ancestors().nth(2).and_then(|folder| Self::open(folder).ok());
        let found = run.zip(number).filter(|(run, number)| run.nets().path(*number) == whole);
        found
            .ok_or_else(|| refuse("it must be in the `nets` folder of its run, under its own name"))
    }

    /// Opens the run of these rules at `path`, or begins one if the directory is absent or empty. The
    /// run takes on any new labels.
    pub fn open_or_create(path: &Path, variant: Variant) -> Result<(Self, RunLock), RunError> {
        if !is_vacant(path) {
            let mut run = Self::open_for(path, &variant)?;
            let lock = run.lock()?;
            let labels = &variant.definition().labels;
            if *labels != Labels::default() && *labels != run.variant.definition().labels {
                run.variant = Variant { name: run.variant.name, ..variant };
                run.write_stamped(RULES_FILE, &run.variant.to_ini())?;
            }
            return Ok((run, lock));
        }
        fs::create_dir_all(path).map_err(|error| {
            RunError::Refused(format!("cannot create {}: {error}", path.display()))
        })?;
        let run =
            Self { source: Source::Disk, path: path.to_owned(), hash: variant.hash(), variant };
        let lock = run.lock()?;
        if !is_vacant(path) {
            return Err(RunError::Refused(format!(
                "another trainer has just used {}",
                path.display()
            )));
        }
        run.write_stamped(RULES_FILE, &run.variant.to_ini())?;
        Ok((run, lock))
    }

    /// Takes the run's lock without waiting, and clears away partial files.
    pub fn lock(&self) -> Result<RunLock, RunError> {
        let path = self.path.join(LOCK_FILE);
        let file =
            File::options().create(true).append(true).open(&path).map_err(RunError::io(&path))?;
        match file.try_lock() {
            Ok(()) => {}
            Err(TryLockError::Error(error)) => return Err(RunError::io(&path)(error)),
            Err(TryLockError::WouldBlock) => {
                let path = self.path.display();
                return Err(RunError::Refused(format!(
                    "{path} is locked: another trainer holds it. Stop that one, or choose another directory"
                )));
            }
        }
        self.remove_partial_files();
        Ok(RunLock { _file: file })
    }

    /// Removes the files that a killed process was in the middle of writing.
    fn remove_partial_files(&self) {
        let shelves =
            ["", "nets", "games", "checkpoints"].map(|folder| fs::read_dir(self.path.join(folder)));
        for entry in shelves.into_iter().flatten().flatten().flatten() {
            if entry.file_name().to_string_lossy().starts_with(TEMPORARY_PREFIX) {
                let _ = fs::remove_file(entry.path());
            }
        }
        self.inbox().remove_stale_files();
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn variant(&self) -> &Variant {
        &self.variant
    }

    pub fn into_variant(self) -> Variant {
        self.variant
    }

    pub fn is_shipped(&self) -> bool {
        matches!(self.source, Source::Program(_))
    }

    /// Opens a file at the top of the run's directory, such as the verdict.
    pub fn open_file(&self, name: &str) -> io::Result<Box<dyn Read>> {
        Ok(self.source.open(&self.path.join(name))?.0)
    }

    pub fn write_file(&self, name: &str, bytes: &[u8]) -> Result<(), RunError> {
        if self.is_shipped() {
            return Err(RunError::Refused("a shipped run cannot be changed".to_owned()));
        }
        write_atomically(&self.path.join(name), bytes)
    }

    fn write_stamped(&self, name: &str, text: &str) -> Result<(), RunError> {
        let stamped = format!("{STAMP}{FORMAT}, rules {:016x}\n{text}", self.hash);
        self.write_file(name, stamped.as_bytes())
    }

    /// The settings last trained with; the defaults for a new run.
    pub fn settings(&self) -> Result<Settings, RunError> {
        let path = self.path.join(SETTINGS_FILE);
        let text = match self.source.read(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => String::new(),
            bytes => decode(&bytes.map_err(RunError::io(&path))?),
        };
        Settings::for_new_run(self.variant.definition())
            .and_then(|settings| settings.with_toml(&path.to_string_lossy(), &text))
            .map_err(|error| RunError::Refused(error.to_string()))
    }

    pub fn write_settings(&self, settings: &Settings) -> Result<(), RunError> {
        self.write_stamped(SETTINGS_FILE, &format!("\n{}", settings.to_toml()))
    }

    /// The run's nets, each numbered by the games that it had learned from.
    pub fn nets(&self) -> Shelf<NetFile> {
        Shelf::new(self.source, self.path.join("nets"), "net", FileKind::Net, self.hash)
    }

    pub(crate) fn starts(&self) -> Shelf<NetFile> {
        Shelf::new(self.source, self.path.join("start"), "net", FileKind::Net, self.hash)
    }

    /// Whether the run has any games or nets.
    pub fn has_begun(&self) -> Result<bool, RunError> {
        Ok(!self.shards().numbers()?.is_empty() || !self.nets().numbers()?.is_empty())
    }

    /// The run's shards of games, numbered in the order in which they were added.
    pub fn shards(&self) -> Shelf<Vec<GameRecord>> {
        Shelf::new(self.source, self.path.join("games"), "shard", FileKind::Shard, self.hash)
    }

    /// Where workers in other processes leave their games.
    pub fn inbox(&self) -> Inbox {
        Inbox::new(&self.path, self.hash)
    }

    /// The run's checkpoints. The trainer decides what a checkpoint holds.
    pub fn checkpoints<T>(&self) -> Shelf<T> {
        Shelf::new(
            self.source,
            self.path.join("checkpoints"),
            "checkpoint",
            FileKind::Checkpoint,
            self.hash,
        )
    }

    /// The net that had learned from `number` games, and its training. The rules must be the run's.
    pub fn load_net<'r, B: Bitboard>(
        &self,
        number: u64,
        rules: &'r Rules<B>,
        accelerator: Option<&Accelerator>,
    ) -> Result<(Net<'r, B>, Experience), RunError> {
        let file = self.nets().read(number)?;
        let damaged = |cause| RunError::damaged(&self.nets().path(number), cause);
        Ok((file.net.unpack(rules, accelerator).map_err(damaged)?, file.experience))
    }

    /// The number of games that the newest net has learned from, or 0 if there is no net.
    pub fn games_learned(&self) -> Result<u64, RunError> {
        Ok(self.nets().numbers()?.pop().unwrap_or(0))
    }

    pub fn newest_net_number(&self) -> Result<u64, RunError> {
        let path = self.path.display();
        let untrained = || RunError::Refused(format!("{path} has no net yet: train it first"));
        self.nets().numbers()?.pop().ok_or_else(untrained)
    }

    /// How a player names the net that had learned from this many games.
    pub fn net_id(&self, games: u64) -> NetId {
        NetId::Trained { run: self.path.clone(), games }
    }

    pub fn newest_net_id(&self) -> Result<NetId, RunError> {
        Ok(self.net_id(self.newest_net_number()?))
    }
}

/// A name that is safe in a path, whatever it held.
pub fn safe_name(name: &str) -> String {
    name.chars().take(40).map(|c| if c.is_alphanumeric() || c == '-' { c } else { '_' }).collect()
}

/// `NAME-HASH`, safe in a path.
pub fn folder_name(name: &str, hash: u32) -> String {
    format!("{}-{hash:08x}", safe_name(name))
}

/// The format and the rules' hash in a text file's first line.
fn read_stamp(text: &str) -> Option<(u32, u64)> {
    let (format, hash) = text.lines().next()?.strip_prefix(STAMP)?.split_once(", rules ")?;
    Some((format.parse().ok()?, u64::from_str_radix(hash.trim(), 16).ok()?))
}

/// Whether a directory is absent, empty, or left by a process that was killed before it had written
/// anything.
fn is_vacant(path: &Path) -> bool {
    let is_debris = |name: &str| name == LOCK_FILE || name.starts_with(TEMPORARY_PREFIX);
    match fs::read_dir(path) {
        Ok(entries) => {
            entries.flatten().all(|entry| is_debris(&entry.file_name().to_string_lossy()))
        }
        Err(_) => !path.exists(),
    }
}

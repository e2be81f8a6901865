//! Looks a run over for damaged and missing files, before it is trained further.

use std::fs;

use agoge_search::Stop;

use crate::run::SETTINGS_FILE;
use crate::{MAX_REPLICATES, Run, RunError, RunLock, Shelf};

impl Run {
    /// Sets aside the damaged nets and shards of the run and of its replicates, and warns of those and
    /// of what else is missing. It looks no further once `stop` is due.
    pub fn audit(&self, _lock: &RunLock, stop: &Stop, warn: &dyn Fn(&str)) -> Result<(), RunError> {
        let next = self.replicate_count() + 1;
        if next > 2 && (next..=MAX_REPLICATES).any(|n| Self::is_at(&self.replicate_path(n))) {
            let path = self.replicate_path(next);
            warn(&format!("{} is missing, so the later replicates are left out", path.display()));
        }
        let replicates = self.replicates()?;
        let others = replicates.iter().filter(|replicate| replicate.path() != self.path());
        // A run with no checkpoint has not begun, or else is refused as it stands.
        for run in others.chain([self]) {
            if run
                .checkpoints::<()>()
                .numbers()?
                .iter()
                .any(|&n| run.checkpoints::<()>().verify(n).is_ok())
            {
                run.audit_settings(warn);
                set_aside_the_damaged(&run.nets(), stop, warn)?;
                set_aside_the_damaged(&run.shards(), stop, warn)?;
            }
        }
        Ok(())
    }

    fn audit_settings(&self, warn: &dyn Fn(&str)) {
        let path = self.path().join(SETTINGS_FILE);
        if !fs::metadata(&path).is_ok_and(|file| file.len() > 0) {
            let path = path.display();
            warn(&format!(
                "{path} is missing or empty; settings that --config does not give are the defaults again"
            ));
        }
    }
}

fn set_aside_the_damaged<T>(
    shelf: &Shelf<T>,
    stop: &Stop,
    warn: &dyn Fn(&str),
) -> Result<(), RunError> {
    for number in shelf.numbers()?.into_iter().rev().take_while(|_| !stop.is_due()) {
        match shelf.verify(number) {
            Err(error @ RunError::Damaged { .. }) => {
                warn(&format!("{error}; set aside as {}", shelf.set_aside(number)?.display()));
            }
            verified => verified?,
        }
    }
    Ok(())
}

//! Turns descriptions of players into entrants, with each of their nets loaded once.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use agoge_arena::{Entrant, NetId, PlayerSpec};
use agoge_engine::{Bitboard, Rules};
use agoge_net::Net;
use agoge_net::residual::Accelerator;
use agoge_search::Stop;

use crate::{Experience, Run, RunError};

type TrainedNet<'r, B> = (Arc<Net<'r, B>>, Experience);

/// Builds players from their descriptions, and caches the nets of some runs that all have the same
/// rules.
pub struct Roster<'r, B: Bitboard> {
    rules: &'r Rules<B>,
    /// The variant's name, for messages.
    name: &'r str,
    runs: Vec<&'r Run>,
    /// What runs the residual nets that are loaded, if they are batched.
    pub accelerator: Option<Accelerator>,
    nets: Mutex<HashMap<NetId, TrainedNet<'r, B>>>,
}

impl<'r, B: Bitboard> Roster<'r, B> {
    pub fn new(rules: &'r Rules<B>, name: &'r str, runs: Vec<&'r Run>) -> Self {
        Self { rules, name, runs, accelerator: None, nets: Mutex::default() }
    }

    /// The roster of one run, whose rules these must be.
    pub fn of(run: &'r Run, rules: &'r Rules<B>) -> Self {
        Self::new(rules, &run.variant().name, vec![run])
    }

    pub fn rules(&self) -> &'r Rules<B> {
        self.rules
    }

    /// A net, and the training behind it.
    #[inline(never)]
    pub fn net(&self, id: &NetId) -> Result<TrainedNet<'r, B>, RunError> {
        let mut nets = self.nets.lock().unwrap_or_else(PoisonError::into_inner);
        if !nets.contains_key(id) {
            nets.insert(id.clone(), self.load(id)?);
        }
        Ok(nets[id].clone())
    }

    /// Drops the nets that no player is using.
    pub fn release_unused(&self) {
        let mut nets = self.nets.lock().unwrap_or_else(PoisonError::into_inner);
        nets.retain(|_, (net, _)| Arc::strong_count(net) > 1);
    }

    fn load(&self, id: &NetId) -> Result<TrainedNet<'r, B>, RunError> {
        let (net, experience) = match *id {
            NetId::Untrained { seed } => (Net::untrained(self.rules, seed), Experience::default()),
            NetId::Trained { ref run, games } => {
                let unknown_run = || {
                    RunError::Refused(format!("{} is not one of the runs in use", run.display()))
                };
                let run =
                    self.runs.iter().find(|known| known.path() == run).ok_or_else(unknown_run)?;
                run.load_net(games, self.rules, self.accelerator.as_ref())?
            }
        };
        Ok((Arc::new(net), experience))
    }

    /// Prepares the player that `spec` describes. `stop` ends the wait for an outside engine to
    /// start.
    pub fn entrant(&self, spec: &PlayerSpec, stop: &Stop) -> Result<Entrant<'r, B>, RunError> {
        Entrant::new(spec, (self.rules, self.name), stop, |id| Ok(self.net(id)?.0))
    }
}

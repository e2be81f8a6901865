//! A player as a value. A level, a rung of the depth ladder and a match's `WHO` are all one of these.

use std::path::PathBuf;

use agoge_search::{Effort, SearchOptions};
use serde::{Deserialize, Serialize};

use crate::external::Setup;
use crate::script::Script;

/// All that decides how a side is played. It holds no net and no process, so it can be stored.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum PlayerSpec {
    Baseline(Baseline),
    /// Follows a script where it can, and plays as [`Baseline::Greedy`] where it cannot.
    Script(Script),
    Net(NetId, NetPlay),
    Engine(Setup),
}

/// A player that learns nothing, to measure the others against.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Baseline {
    Random,
    /// Takes the most material that it sees. With hidden ranks it advances, and asks where it is known to win.
    Greedy,
    /// Counts material over the positions that fit what it has seen in the fog. With hidden ranks it
    /// weighs each meeting by the counts left.
    Belief,
}

/// Which net plays.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum NetId {
    Untrained {
        seed: u64,
    },
    /// The net that a run had after this many training games.
    Trained {
        run: PathBuf,
        games: u64,
    },
}

/// How a net plays.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct NetPlay {
    pub search: SearchOptions,
    /// Whether a general reads his officers' reports. Their worth is measured against a general who
    /// does not.
    pub reads_mail: bool,
    /// The share of its decisions that are made at random instead, which weakens it by degrees.
    #[serde(default)]
    pub random_share: f32,
}

impl NetPlay {
    /// Play at full strength.
    pub fn new(search: SearchOptions) -> Self {
        Self { search, reads_mail: true, random_share: 0.0 }
    }
}

impl PlayerSpec {
    pub fn net(net: NetId, search: SearchOptions) -> Self {
        Self::Net(net, NetPlay::new(search))
    }

    /// A net with the usual search for matches, at this many simulations per move.
    pub fn searching(net: NetId, simulations: u32) -> Self {
        Self::net(net, SearchOptions::for_play(Effort::Simulations(simulations)))
    }
}

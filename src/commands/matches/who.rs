//! The players that a match can name.

use std::path::Path;

use agoge_arena::external::{Protocol, Setup};
use agoge_arena::{Baseline, NetId, PlayerSpec};
use agoge_engine::Variant;
use agoge_jobs::levels::Level;
use agoge_jobs::{Job, refuse};
use agoge_search::SearchOptions;
use agoge_store::Run;
use anyhow::Result;

use crate::{input, runs};

/// A player as the command line names it, before it is known how hard it may think.
pub enum Who {
    Baseline(Baseline),
    Untrained,
    /// A run, and the number of one of its nets unless the newest is meant.
    Trained(Run, Option<u64>),
    External(Protocol, Vec<String>),
}

impl Who {
    pub fn new(name: &str) -> Result<Self> {
        let external = |protocol, command| match shlex::split(command) {
            Some(words) if !words.is_empty() => anyhow::Ok(Self::External(protocol, words)),
            Some(_) => refuse!("`{name}` needs a command after the colon"),
            None => refuse!("`{name}` has a quotation mark that is not closed"),
        };
        Ok(match (name, name.split_once(':')) {
            ("random", _) => Self::Baseline(Baseline::Random),
            ("greedy", _) => Self::Baseline(Baseline::Greedy),
            ("belief", _) => Self::Baseline(Baseline::Belief),
            ("untrained", _) => Self::Untrained,
            (_, Some(("uci", command))) => external(Protocol::Uci, command)?,
            (_, Some(("xboard", command))) => external(Protocol::XBoard, command)?,
            _ if name.ends_with(".net") && !Path::new(name).is_dir() => {
                let (run, number) = Run::holding_net(Path::new(name))?;
                Self::Trained(run, Some(number))
            }
            _ if !runs::is_named_by(name)
                && !name.contains(".ini")
                && input::variant(name).is_err() =>
            {
                refuse!(
                    "unknown player `{name}`: it is no run or variant, nor random, greedy, belief, untrained, uci:CMD or xboard:CMD"
                )
            }
            _ => Self::Trained(runs::find(name)?, None),
        })
    }

    pub fn searches(&self) -> bool {
        !matches!(self, Self::Baseline(_))
    }

    pub fn is_external(&self) -> bool {
        matches!(self, Self::External(..))
    }

    pub fn run(&self) -> Option<&Run> {
        if let Self::Trained(run, _) = self { Some(run) } else { None }
    }

    pub fn at_level(&self, level: Level, job: &Job) -> Result<PlayerSpec> {
        let Self::Trained(run, None) = self else { refuse!("only a run has levels") };
        Ok(level.strength(run, job)?.player(run.path()))
    }

    /// This player with the given search. An outside engine takes only the effort from `search`,
    /// and is given the `engine_options`.
    pub fn with_search(
        &self,
        search: SearchOptions,
        variant: &str,
        engine_options: &[(String, String)],
        seed: u64,
    ) -> Result<PlayerSpec> {
        Ok(match self {
            Self::Baseline(baseline) => PlayerSpec::Baseline(*baseline),
            Self::Untrained => PlayerSpec::net(NetId::Untrained { seed }, search),
            Self::Trained(run, None) => PlayerSpec::net(run.newest_net_id()?, search),
            Self::Trained(run, Some(games)) => PlayerSpec::net(run.net_id(*games), search),
            Self::External(protocol, command) => PlayerSpec::Engine(Setup {
                protocol: *protocol,
                command: command.clone(),
                options: engine_options.to_vec(),
                variant: variant.to_owned(),
                effort: search.effort,
                needs_positions: false,
            }),
        })
    }
}

/// The variant of the match. It is refused unless every run among the players has learned it.
pub fn common_variant<'a>(
    given: Option<&'a Variant>,
    players: &'a [Who; 2],
) -> Result<&'a Variant> {
    let mut runs = players.iter().filter_map(Who::run);
    let Some(variant) = given.or_else(|| runs.next().map(Run::variant)) else {
        refuse!("neither player is a run, so --variant must name the game");
    };
    let name = &variant.name;
    if let Some(run) = runs.find(|run| run.variant().hash() != variant.hash()) {
        let (path, other) = (run.path().display(), &run.variant().name);
        refuse!("{path} has learned other rules (`{other}`) than those of this match (`{name}`)");
    }
    Ok(variant)
}

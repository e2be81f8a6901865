//! The players that a match can name.

use std::path::Path;

use agoge_engine::{Bitboard, Variant};
use agoge_selfplay::Stop;
use agoge_selfplay::external::{Engine, Protocol, Setup};
use agoge_selfplay::net::{Encoder, Layout, Net};
use agoge_selfplay::player::Style;
use agoge_selfplay::run::Run;
use agoge_selfplay::search::SearchOptions;
use anyhow::Result;

use crate::failure::{Interrupted, refuse};
use crate::level::Level;
use crate::{input, runs};

pub enum Entrant {
    Baseline(Style<'static>),
    Untrained,
    /// With the number of a net, unless it is the newest.
    Trained(Run, Option<u64>),
    External(Protocol, Vec<String>),
}

/// What an entrant needs to know to take its seat.
pub struct Terms<'a> {
    pub variant: &'a str,
    pub search: SearchOptions,
    pub engine_options: &'a [(String, String)],
    pub needs_positions: bool,
    pub seed: u64,
}

/// An entrant with its net loaded or its engine started.
pub enum Seat {
    Baseline(Style<'static>),
    Net(Box<Net>, SearchOptions),
    External(Engine),
}

impl Entrant {
    pub fn new(name: &str) -> Result<Self> {
        let external = |protocol, command| match shlex::split(command) {
            Some(words) if !words.is_empty() => anyhow::Ok(Self::External(protocol, words)),
            Some(_) => refuse!("`{name}` needs a command after the colon"),
            None => refuse!("`{name}` has a quotation mark that is not closed"),
        };
        Ok(match (name, name.split_once(':')) {
            ("random", _) => Self::Baseline(Style::Random),
            ("greedy", _) => Self::Baseline(Style::Greedy),
            ("belief", _) => Self::Baseline(Style::Belief),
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

    fn run(&self) -> Option<&Run> {
        if let Self::Trained(run, _) = self { Some(run) } else { None }
    }

    pub fn seat_at<B: Bitboard>(
        &self,
        level: Level,
        encoder: &Encoder<B>,
        stop: &Stop,
    ) -> Result<Seat> {
        let Self::Trained(run, None) = self else { refuse!("only a run has levels") };
        let (net, options) = level.load(run, encoder, stop)?;
        Ok(Seat::Net(Box::new(net), options))
    }

    pub fn seat(&self, layout: &Layout, terms: &Terms, stop: &Stop) -> Result<Seat> {
        let net = match self {
            Self::Baseline(style) => return Ok(Seat::Baseline(*style)),
            Self::Untrained => Net::untrained(layout, terms.seed),
            Self::Trained(run, None) => run.newest_net(layout)?.0,
            Self::Trained(run, Some(number)) => run.load_net(*number, layout)?.0,
            Self::External(protocol, command) => {
                let setup = Setup {
                    protocol: *protocol,
                    command: command.clone(),
                    options: terms.engine_options.to_vec(),
                    variant: terms.variant.to_owned(),
                    effort: terms.search.effort,
                    needs_positions: terms.needs_positions,
                };
                return match Engine::new(setup, stop) {
                    Ok(engine) => Ok(Seat::External(engine)),
                    Err(_) if stop.was_requested() => {
                        Err(Interrupted("No game was played.".to_owned()).into())
                    }
                    Err(cause) => refuse!("the engine `{}` {cause}", command.join(" ")),
                };
            }
        };
        Ok(Seat::Net(Box::new(net), terms.search))
    }
}

impl Seat {
    pub fn style(&self) -> Style<'_> {
        match self {
            Self::Baseline(style) => *style,
            Self::Net(net, options) => Style::Search(net, *options),
            Self::External(engine) => Style::External(engine),
        }
    }
}

/// The game of the match, if both entrants can play it.
pub fn common_variant<'a>(
    given: Option<&'a Variant>,
    entrants: &'a [Entrant; 2],
) -> Result<&'a Variant> {
    let mut runs = entrants.iter().filter_map(Entrant::run);
    let Some(variant) = given.or_else(|| runs.next().map(Run::variant)) else {
        refuse!("neither player is a run, so --variant must name the game");
    };
    let (name, has_fog) = (&variant.name, variant.definition().has_fog());
    if let Some(run) = runs.find(|run| run.variant().hash() != variant.hash()) {
        let (path, other) = (run.path().display(), &run.variant().name);
        refuse!("{path} has learned other rules (`{other}`) than those of this match (`{name}`)");
    }
    let believes =
        entrants.iter().any(|entrant| matches!(entrant, Entrant::Baseline(Style::Belief)));
    if believes && !has_fog {
        refuse!("`belief` plays only in the fog, and `{name}` has none");
    } else if believes && variant.definition().has_command() {
        refuse!(
            "`belief` does not play with officers or contacts: the baselines of `{name}` are `random` and `greedy`"
        );
    }
    if has_fog && entrants.iter().any(Entrant::is_external) {
        refuse!(
            "`{name}` is played in the fog, and UCI and XBoard would show an engine the whole board"
        );
    }
    Ok(variant)
}

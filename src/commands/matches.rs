use std::collections::HashSet;

use agoge_engine::{Bitboard, Rules, Variant, with_rules};
use agoge_selfplay::arena::{Arena, Fixture, Tally, first_players_side};
use agoge_selfplay::net::{Encoder, Net};
use agoge_selfplay::player::Style;
use agoge_selfplay::run::Run;
use agoge_selfplay::{Budget, Stop};
use agoge_verdict::estimate::Estimate;
use agoge_verdict::text::{percent, percent_range};
use anyhow::Result;
use clap::value_parser;
use serde::Serialize;

use super::say;
use crate::failure::{Interrupted, refuse};
use crate::options::{Machine, Thinking};
use crate::progress::Meter;
use crate::{input, interrupt};

const DEFAULT_SIMULATIONS: u32 = 400;

#[derive(clap::Args)]
pub struct Args {
    /// A run; with --variant, any player that --against takes
    #[arg(value_name = "RUN")]
    first: String,
    /// A run, random, greedy, belief (in the fog), or untrained (the same search with a fresh net)
    #[arg(long, value_name = "WHO")]
    against: String,
    /// The game to play, when it does not come from a run
    #[arg(long)]
    variant: Option<String>,
    /// Colours alternate from game to game
    #[arg(long, value_name = "N", default_value = "100", value_parser = value_parser!(u64).range(1..=10_000_000))]
    games: u64,
    #[command(flatten)]
    thinking: Thinking,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    machine: Machine,
}

enum Entrant {
    Random,
    Greedy,
    Belief,
    Untrained,
    Trained(Run),
}

impl Entrant {
    fn new(name: &str) -> Result<Self> {
        Ok(match name {
            "random" => Self::Random,
            "greedy" => Self::Greedy,
            "belief" => Self::Belief,
            "untrained" => Self::Untrained,
            _ if !input::names_a_run(name)
                && input::variant(name).is_err()
                && !name.contains(".ini") =>
            {
                refuse!(
                    "unknown player `{name}`: it is no run or variant, nor random, greedy, belief or untrained"
                )
            }
            _ => Self::Trained(input::run(name)?),
        })
    }

    fn run(&self) -> Option<&Run> {
        if let Self::Trained(run) = self { Some(run) } else { None }
    }
}

/// From the first player's side.
#[derive(Serialize)]
struct Summary {
    games: u64,
    distinct: u64,
    #[serde(flatten)]
    tally: Tally,
    score: f64,
    score_low: f64,
    score_high: f64,
    nodes: u64,
    seconds: f64,
}

pub fn run(args: &Args) -> Result<()> {
    let entrants = [Entrant::new(&args.first)?, Entrant::new(&args.against)?];
    let given = args.variant.as_deref().map(input::variant).transpose()?;
    let mut runs = entrants.iter().filter_map(Entrant::run);
    let Some(variant): Option<&Variant> = given.as_ref().or_else(|| runs.next().map(Run::variant))
    else {
        refuse!("neither player is a run, so --variant must name the game");
    };
    if let Some(run) = runs.find(|run| run.variant().hash() != variant.hash()) {
        let (path, name) = (run.path().display(), &run.variant().name);
        refuse!(
            "{path} has learned other rules (`{name}`) than those of this match (`{}`)",
            variant.name
        );
    }
    if variant.definition().sight.is_none()
        && entrants.iter().any(|entrant| matches!(entrant, Entrant::Belief))
    {
        refuse!("`belief` plays only in the fog, and `{}` has none", variant.name);
    }
    let stop = interrupt::catch()?;
    args.machine.start_pool()?;
    let summary = with_rules!(variant, |rules| play(args, rules, &entrants, &stop))?;
    if summary.games > 0 {
        print(args, &summary)?;
    }
    if summary.games < args.games {
        return Err(
            Interrupted(format!("{} of {} games were played.", summary.games, args.games)).into()
        );
    }
    Ok(())
}

fn play<B: Bitboard>(
    args: &Args,
    rules: &Rules<B>,
    entrants: &[Entrant; 2],
    stop: &Stop,
) -> Result<Summary> {
    let (encoder, seed) = (Encoder::new(rules), args.machine.seed);
    let net = |entrant: &Entrant| -> Result<Net> {
        Ok(match entrant.run() {
            Some(run) => run.newest_net(encoder.layout())?.0,
            None => Net::untrained(encoder.layout(), seed),
        })
    };
    let nets = [net(&entrants[0])?, net(&entrants[1])?];
    let [first, second] = [0, 1].map(|n| match entrants[n] {
        Entrant::Random => Style::Random,
        Entrant::Greedy => Style::Greedy,
        Entrant::Belief => Style::Belief,
        _ => Style::Search(&nets[n], args.thinking.options(rules, DEFAULT_SIMULATIONS)),
    });
    let meter = Meter::new("Playing", Budget::Games(args.games));
    let count_game = meter.counter();
    let games = Arena { encoder: &encoder, seed, stop: stop.clone() }.play_all(
        0..args.games,
        |number| Fixture::alternating(first, second, *rules.start(), number),
        |played| {
            count_game();
            let side = first_players_side(played.number);
            (side, played.outcome, played.spent[side], played.fingerprint())
        },
    );
    let (mut tally, mut seen, mut nodes, mut seconds) = (Tally::default(), HashSet::new(), 0, 0.0);
    for (side, outcome, spent, fingerprint) in games {
        tally.add(outcome, side);
        seen.insert((side, fingerprint));
        nodes += spent.simulations;
        seconds += spent.time.as_secs_f64();
    }
    let Estimate { value: score, low: score_low, high: score_high } =
        Estimate::score(&tally, seen.len() as f64);
    let (games, distinct) = (tally.games(), seen.len() as u64);
    Ok(Summary { games, distinct, tally, score, score_low, score_high, nodes, seconds })
}

fn print(args: &Args, summary: &Summary) -> Result<()> {
    if args.json {
        say!("{}", serde_json::to_string(summary)?);
        return Ok(());
    }
    let Tally { wins, draws, losses, unfinished } = summary.tally;
    let (first, second) = (&args.first, &args.against);
    say!(
        "{first} against {second}: {wins} won, {draws} drawn, {losses} lost, {unfinished} unfinished"
    );
    let interval = percent_range(Estimate {
        value: summary.score,
        low: summary.score_low,
        high: summary.score_high,
    });
    say!(
        "Score {} (95%: {interval}), from {} distinct games",
        percent(summary.score),
        summary.distinct
    );
    Ok(())
}

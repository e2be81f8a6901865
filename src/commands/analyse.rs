//! `agoge analyse`: the best lines of a position, or the mistakes of a game.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use agoge_engine::notation::diagram;
use agoge_engine::{Bitboard, Color, Game, Rules, with_rules};
use agoge_jobs::Interrupted;
use agoge_jobs::analyse::{Analysis, Analyst, Review, Variation};
use agoge_search::{Effort, SearchOptions};
use agoge_store::Run;
use agoge_verdict::text::{count, percent};
use anyhow::{Context, Result};
use clap::value_parser;

use super::say;
use crate::options::{EffortArgs, Resources};
use crate::{input, interrupt, runs};

const TIME_FOR_A_POSITION: Duration = Duration::from_secs(2);
const TIME_FOR_EACH_MOVE: Duration = Duration::from_millis(100);
const SHOWN_PLIES: usize = 12;

#[derive(clap::Args)]
#[command(mut_arg("movetime", |flag| flag.help("Milliseconds for each position [default: 2000, or 100 with --pgn]")))]
pub struct Args {
    /// A run directory, or a variant that has a run or a shipped net
    run: String,
    /// The position [default: the start]
    #[arg(long, allow_hyphen_values = true)]
    fen: Option<String>,
    /// Find the mistakes of a game in this file, instead
    #[arg(long, value_name = "FILE", conflicts_with_all = ["fen", "lines"])]
    pgn: Option<PathBuf>,
    /// Which game of the file
    #[arg(long, value_name = "N", requires = "pgn", default_value = "1")]
    game: NonZeroUsize,
    /// The most lines to give
    #[arg(long, value_name = "N", default_value = "3", value_parser = value_parser!(u16).range(1..=500))]
    lines: u16,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    thinking: EffortArgs,
    #[command(flatten)]
    machine: Resources,
}

pub fn run(args: &Args) -> Result<()> {
    let run = runs::find(&args.run)?;
    with_rules!(run.variant(), |rules| analyse(args, &run, rules))
}

fn analyse<B: Bitboard>(args: &Args, run: &Run, rules: &Rules<B>) -> Result<()> {
    let (game, time, lines) = match &args.pgn {
        Some(path) => {
            let game = input::game(run.variant(), path, args.game)?.replay(rules);
            (game.with_context(|| path.display().to_string())?, TIME_FOR_EACH_MOVE, 1)
        }
        None => {
            let position = input::position(rules, args.fen.as_deref())?;
            (Game::from_position(rules, position), TIME_FOR_A_POSITION, args.lines.into())
        }
    };
    let options = SearchOptions {
        algorithm: args.thinking.algorithm(rules.game_type())?,
        threads: args.machine.threads(),
        lines,
        ..SearchOptions::for_play(args.thinking.given().unwrap_or(Effort::Time(time)))
    };
    let (net, stop) = (run.load_net(run.newest_net_number()?, rules, None)?.0, interrupt::catch()?);
    let mut analyst = Analyst::new(&net, &game, options, &stop)?;
    let text = if args.pgn.is_some() {
        let review = analyst.review(&game)?;
        if args.json { serde_json::to_string(&review)? } else { mistakes(&review) }
    } else {
        let analysis = analyst.analyse(&game);
        if args.json { serde_json::to_string(&analysis)? } else { best_lines(&game, &analysis) }
    };
    if stop.was_requested() {
        return Err(Interrupted("The analysis was not finished.".to_owned()).into());
    }
    say!("{text}");
    Ok(())
}

fn best_lines<B: Bitboard>(game: &Game<B>, analysis: &Analysis) -> String {
    let board = diagram::write(game.rules(), game.position(), Color::White);
    if let Some(outcome) = game.outcome() {
        return format!("{board}\n\n{} ({})", outcome.sentence(), outcome.result());
    }
    let row = |line: &Variation| {
        let worth = match line.mate {
            Some(moves) => format!("#{moves}"),
            None => format!("{:+.2}", f64::from(line.centipawns) / 100.0),
        };
        let moves = line.san[..line.san.len().min(SHOWN_PLIES)].join(" ");
        format!("{:>7} {worth:>7}  {moves}", percent(line.white_score.into()))
    };
    let depth = analysis.depth.map_or(String::new(), |depth| format!(" to depth {depth}"));
    let (mover, nodes) = (game.position().side_to_move(), count(analysis.nodes.into()));
    let rows: Vec<String> = analysis.lines.iter().map(row).collect();
    format!(
        "{board}\n\n{mover} to move. White's expected score, from {nodes} nodes{depth}:\n{}",
        rows.join("\n")
    )
}

fn mistakes(review: &Review) -> String {
    let mut lines = vec![match review.mistakes.len() {
        0 => "No move cost its side 10 points of score.".to_owned(),
        _ => {
            format!("{:16}{:16}{:>11}  White's score after it", "Mistake", "Better", "Points lost")
        }
    }];
    lines.extend(review.mistakes.iter().map(|mistake| {
        let (lost, after) = (100.0 * mistake.loss, percent(mistake.white_score.into()));
        format!("{:16}{:16}{lost:>11.0}  {after}", mistake.san, mistake.best)
    }));
    lines.join("\n")
}

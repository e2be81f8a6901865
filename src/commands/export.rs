use std::io::Write;
use std::ops::ControlFlow;
use std::path::PathBuf;

use agoge_engine::notation::{fen, pgn, uci};
use agoge_engine::{Bitboard, BySide, Game, Rules, with_rules};
use agoge_selfplay::Budget;
use agoge_selfplay::arena::{Arena, Fixture, Played};
use agoge_selfplay::net::Encoder;
use agoge_selfplay::player::Style;
use agoge_selfplay::run::Run;
use agoge_verdict::text::count;
use anyhow::{Context, Result};
use clap::value_parser;

use crate::failure::{Interrupted, refuse};
use crate::options::{MAX_GAMES, Machine, Thinking};
use crate::progress::{Meter, note};
use crate::sides::Sides;
use crate::{input, interrupt, output};

const DEFAULT_SIMULATIONS: u32 = 200;

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Pgn,
    Jsonl,
}

#[derive(clap::Args)]
pub struct Args {
    run: String,
    /// Fresh games for the net to play against itself
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..=MAX_GAMES))]
    games: u64,
    /// The file to write, or - for standard output
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// [default: from the file's extension; pgn for standard output]
    #[arg(long, ignore_case = true)]
    format: Option<Format>,
    /// In the fog, add what each side sees after every ply
    #[arg(long)]
    views: bool,
    /// Replace the file if it exists
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    thinking: Thinking,
    #[command(flatten)]
    machine: Machine,
}

impl Args {
    fn format(&self) -> Result<Format> {
        let extension =
            self.out.extension().map(|text| text.to_string_lossy().to_ascii_lowercase());
        Ok(match (self.format, extension.as_deref()) {
            (Some(format), _) => format,
            (None, Some("jsonl" | "ndjson")) => Format::Jsonl,
            (None, Some("pgn")) => Format::Pgn,
            _ if output::is_stdout(&self.out) => Format::Pgn,
            _ => refuse!("{} ends in neither .pgn nor .jsonl: give --format", self.out.display()),
        })
    }
}

pub fn run(args: &Args) -> Result<()> {
    let run = input::run(&args.run)?;
    with_rules!(run.variant(), |rules| export(args, &run, rules))
}

fn export<B: Bitboard>(args: &Args, run: &Run, rules: &Rules<B>) -> Result<()> {
    let (format, encoder) = (args.format()?, Encoder::new(rules));
    if args.views && !rules.has_fog() {
        refuse!("--views is for games in the fog, and `{}` has none", run.variant().name);
    }
    let (net, _) = run.newest_net(encoder.layout())?;
    let arena = Arena { encoder: &encoder, seed: args.machine.seed, stop: interrupt::catch()? };
    args.machine.start_pool()?;
    let mut output = output::create(&args.out, args.force)?;

    let style = Style::Search(&net, args.thinking.options(rules, DEFAULT_SIMULATIONS));
    let (variant, date) = (&run.variant().name, super::pgn_date());
    let meter = Meter::new("Exporting", Budget::Games(args.games));
    let count_game = meter.counter();
    let (mut written, mut saved) = (0, Ok(()));
    let fixture = |_| Fixture { players: BySide([style; 2]), opening: Game::new(rules) };
    let text_of = |played: Played<B>| {
        count_game();
        let (event, round, white, black) = ("Agoge self-play", played.number + 1, "Agoge", "Agoge");
        let header = pgn::Header { event, date: &date, round, white, black, variant };
        match format {
            Format::Pgn => {
                pgn::write_with_comments(&header, &played.game, played.outcome, |position| {
                    let views = Sides::views(rules, position).filter(|_| args.views);
                    views.map_or(vec![], |Sides { white, black }| {
                        vec![format!("White sees {white}"), format!("Black sees {black}")]
                    })
                })
            }
            Format::Jsonl => json_line(variant, &played, args.views),
        }
    };
    arena.play_each(0..args.games, fixture, text_of, |text| {
        saved = output.write_all(text.as_bytes());
        written += 1;
        if saved.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    });
    saved.with_context(|| format!("cannot write {}", args.out.display()))?;
    let summary = format!("Wrote {} games to {}.", count(written), args.out.display());
    if written < args.games {
        return Err(Interrupted(summary).into());
    }
    meter.clear();
    note(summary);
    Ok(())
}

fn json_line<B: Bitboard>(variant: &str, played: &Played<B>, with_views: bool) -> String {
    let (game, rules) = (&played.game, played.game.rules());
    let moves: Vec<_> =
        game.replay().map(|(position, mv)| uci::write(rules, &position, mv)).collect();
    let mut line = serde_json::json!({
        "variant": variant,
        "start": fen::write(rules, game.start()),
        "moves": moves,
        "result": played.outcome.result(),
        "reason": played.outcome.reason.key(),
    });
    if with_views {
        let after_each = game.replay().map(|(position, mv)| position.after(rules, mv));
        let views = [*game.start()]
            .into_iter()
            .chain(after_each)
            .map(|position| Sides::views(rules, &position));
        line["views"] = serde_json::json!(views.collect::<Vec<_>>());
    }
    format!("{line}\n")
}

use agoge_engine::notation::pgn;
use agoge_engine::{Bitboard, BySide, Color, Game, Rules, with_rules};
use agoge_play::terminal::{Console, Seat, Table};
use agoge_selfplay::net::Encoder;
use agoge_selfplay::player::Style;
use agoge_selfplay::run::Run;
use agoge_selfplay::search::SearchOptions;
use agoge_selfplay::{Stop, seeded};
use agoge_verdict::check;
use anyhow::Result;
use rand::RngExt;

use super::say;
use crate::failure::refuse;
use crate::level::{self, Level};
use crate::options::{Machine, Thinking};
use crate::{input, runs};

const DEFAULT_SIMULATIONS: u32 = 20_000;

#[derive(Clone, Copy, clap::ValueEnum)]
enum Side {
    White,
    Black,
    Random,
    /// Two people at one keyboard, with Agoge as referee; needs no run
    Both,
}

#[derive(clap::Args)]
pub struct Args {
    /// A run directory, or a variant that has a run or a shipped net
    run: String,
    /// Your side [default: the one that moves first]
    #[arg(long, ignore_case = true)]
    side: Option<Side>,
    /// Begin from this position instead of the start
    #[arg(long, allow_hyphen_values = true)]
    fen: Option<String>,
    /// From 1, or `max`; `agoge levels` lists them [default: 20,000 simulations, or 100,000 in the fog]
    #[arg(long, value_name = "L", conflicts_with_all = ["nodes", "movetime"])]
    level: Option<Level>,
    #[command(flatten)]
    thinking: Thinking,
    #[command(flatten)]
    machine: Machine,
}

pub fn run(args: &Args) -> Result<()> {
    if matches!(args.side, Some(Side::Both)) && !runs::is_named_by(&args.run) {
        let variant = input::variant(&args.run)?;
        return with_rules!(variant, |rules| play(args, &variant.name, rules, None));
    }
    let run = runs::find(&args.run)?;
    let opponent = Some(&run).filter(|_| !matches!(args.side, Some(Side::Both)));
    with_rules!(run.variant(), |rules| play(args, &run.variant().name, rules, opponent))
}

fn play<B: Bitboard>(
    args: &Args,
    variant: &str,
    rules: &Rules<B>,
    run: Option<&Run>,
) -> Result<()> {
    if rules.definition().has_command() {
        refuse!(
            "`{variant}` has officers or contacts, and is played in the browser: `agoge serve`"
        );
    }
    let (encoder, start) = (Encoder::new(rules), input::position(rules, args.fen.as_deref())?);
    if let Some(piece) = run.and(encoder.stranger(&start)) {
        let (symbol, side) = (rules.symbol(piece), piece.color());
        refuse!("bad FEN: the net cannot judge `{symbol}`, a piece that {side} never has");
    }
    args.machine.start_pool()?;
    let (seed, usual) = (args.machine.seed, args.thinking.options(rules, DEFAULT_SIMULATIONS));
    let usual = SearchOptions { threads: args.machine.threads(), ..usual };
    let load = |level| run.map(|run| level::player(level, run, &encoder, usual, &Stop::default()));
    let (opponent, adviser) = (load(args.level).transpose()?, load(None).transpose()?);
    let seats = BySide::new(|side| {
        let is_human = match args.side {
            None => side == start.side_to_move(),
            Some(Side::White) => side == Color::White,
            Some(Side::Black) => side == Color::Black,
            Some(Side::Random) => seeded(seed, 2).random::<bool>() == (side == Color::White),
            Some(Side::Both) => true,
        };
        let machine = if is_human { &adviser } else { &opponent }.as_ref();
        let machine = machine.map(|(net, options)| Style::Search(net, *options).player(&encoder));
        Seat { is_human, machine, rng: seeded(seed, side.index() as u64) }
    });
    let name = level::label("Agoge", args.level);
    let [white, black] =
        seats.0.each_ref().map(|seat| if seat.is_human { "Human" } else { name.as_str() });
    let (game, rules_text) =
        (Game::from_position(rules, start), check::describe(rules).to_string());
    let mut table = Table { game, seats, rules_text };
    let outcome = table.play(&mut Console::open())?;
    say!("{} ({})\n", outcome.sentence(), outcome.result());
    let date = &agoge_play::today();
    let header = pgn::Header { event: "Casual game", date, round: 1, white, black, variant };
    say!("{}", pgn::write(&header, &table.game, outcome).trim_end());
    Ok(())
}

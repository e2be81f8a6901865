use std::io;

use agoge_engine::notation::pgn;
use agoge_engine::{Color, Game, with_rules};
use agoge_play::terminal::Table;
use agoge_selfplay::net::Encoder;
use agoge_selfplay::player::Style;
use agoge_selfplay::seeded;
use anyhow::Result;
use rand::RngExt;

use super::say;
use crate::failure::refuse;
use crate::input;
use crate::options::{Machine, Thinking};

const DEFAULT_SIMULATIONS: u32 = 20_000;

#[derive(Clone, Copy, clap::ValueEnum)]
enum Side {
    White,
    Black,
    Random,
}

#[derive(clap::Args)]
pub struct Args {
    run: String,
    /// Your side [default: the one that moves first]
    #[arg(long, ignore_case = true)]
    side: Option<Side>,
    /// Begin from this position instead of the start
    #[arg(long, allow_hyphen_values = true)]
    fen: Option<String>,
    #[command(flatten)]
    thinking: Thinking,
    #[command(flatten)]
    machine: Machine,
}

pub fn run(args: &Args) -> Result<()> {
    let run = input::run(&args.run)?;
    with_rules!(run.variant(), |rules| {
        let (encoder, start) = (Encoder::new(rules), input::position(rules, args.fen.as_deref())?);
        if let Some(piece) = encoder.stranger(&start) {
            refuse!(
                "bad FEN: the net cannot judge `{}`, a piece that {} never has",
                rules.symbol(piece),
                piece.color()
            );
        }
        let (net, _) = run.newest_net(encoder.layout())?;
        let mut rng = seeded(args.machine.seed, 0);
        let human = match args.side {
            None => start.side_to_move(),
            Some(Side::White) => Color::White,
            Some(Side::Black) => Color::Black,
            Some(Side::Random) => Color::BOTH[rng.random_range(0..2)],
        };
        let machine =
            Style::Search(&net, args.thinking.options(DEFAULT_SIMULATIONS)).player(&encoder);
        let rules_text = agoge_verdict::check::describe(rules).to_string();
        let mut table =
            Table { game: Game::from_position(rules, start), human, machine, rules_text, rng };
        let outcome = table.play(io::stdin().lock(), io::stdout())?;
        say!("{} ({})\n", outcome.sentence(), outcome.result());
        let (white, black) = human.pick(("You", "Agoge"), ("Agoge", "You"));
        let (date, variant) = (&super::pgn_date(), &run.variant().name);
        let header = pgn::Header { event: "Casual game", date, round: 1, white, black, variant };
        say!("{}", pgn::write(&header, &table.game, outcome).trim_end());
        Ok(())
    })
}

//! `agoge play`: a game in the terminal.

use agoge_engine::describe::describe;
use agoge_engine::notation::pgn;
use agoge_engine::random::seeded;
use agoge_engine::session::Seat;
use agoge_engine::{Bitboard, Color, Game, Rules, with_rules};
use agoge_jobs::levels::{self, Level};
use agoge_jobs::refuse;
use agoge_search::{SearchOptions, Stop};
use agoge_store::{Roster, Run};
use anyhow::Result;
use rand::RngExt;

use super::say;
use crate::options::{EffortArgs, Resources};
use crate::terminal::{Console, Occupant, TerminalGame};
use crate::{input, runs};

const DEFAULT_SIMULATIONS: u32 = 20_000;

#[derive(Clone, Copy, clap::ValueEnum)]
enum Side {
    White,
    Black,
    Random,
    /// People in every seat at one keyboard, with Agoge as referee; needs no run
    Both,
}

#[derive(clap::Args)]
pub struct Args {
    /// A run directory, or a variant that has a run or a shipped net
    run: String,
    /// Your side [default: the one that moves first]
    #[arg(long, ignore_case = true)]
    side: Option<Side>,
    /// Your seat in a game with officers, such as white-general, instead of --side
    #[arg(long, conflicts_with = "side")]
    seat: Option<String>,
    /// Begin from this position instead of the start
    #[arg(long, allow_hyphen_values = true)]
    fen: Option<String>,
    /// From 1, or `max`; `agoge levels` lists them [default: 20,000 simulations, or 100,000 in the fog]
    #[arg(long, value_name = "L", conflicts_with_all = ["nodes", "movetime", "search"])]
    level: Option<Level>,
    #[command(flatten)]
    thinking: EffortArgs,
    #[command(flatten)]
    machine: Resources,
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

/// The one seat that the person takes, or `None` if people take them all.
fn persons_seat<B: Bitboard>(
    args: &Args,
    rules: &Rules<B>,
    starter: Color,
) -> Result<Option<Seat>> {
    let seats = || Seat::all(rules.definition()).map(|seat| (seat, seat.id(rules.definition())));
    if let Some(name) = &args.seat {
        let Some((seat, _)) = seats().find(|(_, id)| *id == name.to_lowercase().replace(' ', "-"))
        else {
            let ids: Vec<String> = seats().map(|(_, id)| id).collect();
            refuse!("there is no seat `{name}`: the seats are {}", ids.join(", "));
        };
        return Ok(Some(seat));
    }
    Ok(Some(Seat::of(match args.side {
        None => starter,
        Some(Side::White) => Color::White,
        Some(Side::Black) => Color::Black,
        Some(Side::Random) => {
            Color::BOTH[usize::from(!seeded(args.machine.seed, 2).random::<bool>())]
        }
        Some(Side::Both) => return Ok(None),
    })))
}

fn play<B: Bitboard>(
    args: &Args,
    variant: &str,
    rules: &Rules<B>,
    run: Option<&Run>,
) -> Result<()> {
    let start = match &args.fen {
        Some(fen) => input::position(rules, Some(fen))?,
        None => *Game::from_seed(rules, args.machine.seed).start(),
    };
    if let Some(piece) = run.and(rules.stranger(&start)) {
        let (symbol, side) = (rules.symbol(piece), piece.color());
        refuse!("bad FEN: the net cannot judge `{symbol}`, a piece that {side} never has");
    }
    let (person, job) =
        (persons_seat(args, rules, start.side_to_move())?, args.machine.job(Stop::default()));
    let usual = SearchOptions {
        threads: job.threads,
        ..args.thinking.options(rules.game_type(), DEFAULT_SIMULATIONS)?
    };
    let roster = Roster::new(rules, variant, run.into_iter().collect());
    let enter = |level| {
        run.map(|run| {
            anyhow::Ok(roster.entrant(&levels::player(level, run, usual, &job)?, &job.stop)?)
        })
    };
    let (opponent, adviser) = (enter(args.level).transpose()?, enter(None).transpose()?);
    let occupant = |seat: Seat| {
        let is_human = person.is_none_or(|own| own == seat);
        let machine = if is_human { &adviser } else { &opponent }.as_ref();
        Occupant {
            is_human,
            arrangement: Default::default(),
            machine: machine.map(|entrant| entrant.contestant(seeded(job.seed, seat.0 as u64))),
        }
    };
    let occupants = Seat::all(rules.definition()).map(occupant).collect();
    let terminal = TerminalGame {
        occupants,
        rules_text: describe(rules).to_string(),
        console: Console::open(),
    };
    let (game, outcome) = terminal.play(Game::from_position(rules, start))?;
    say!("{} ({})\n", outcome.sentence(), outcome.result());

    let (name, date) = (levels::label("Agoge", args.level), &agoge_jobs::today());
    let [white, black] = Color::BOTH
        .map(|side| if person.is_none_or(|own| own.side() == side) { "Human" } else { &name });
    let header = pgn::Header { event: "Casual game", date, round: 1, white, black, variant };
    say!("{}", pgn::write(&header, &game, outcome).trim_end());
    Ok(())
}

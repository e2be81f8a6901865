//! Other people's engines as players, over UCI or XBoard. Agoge stays the arbiter: an engine that
//! crashes, hangs, or disagrees with the rules forfeits the game.

mod process;
mod uci;
mod xboard;

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use agoge_engine::{Bitboard, Game, notation};
use process::Process;
pub use xboard::shift_ranks;

use crate::player::{Decision, Player, Withdrawal};
use agoge_engine::random::Rng;
use agoge_engine::session::View;
use agoge_search::{Effort, Stop};
use serde::{Deserialize, Serialize};

/// An engine has hung if it overruns by so much, or takes so long over anything but a move.
const PATIENCE: Duration = Duration::from_secs(10);

/// The language that an engine speaks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Protocol {
    Uci,
    XBoard,
}

/// How to start an engine, and what to ask of it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Setup {
    pub protocol: Protocol,
    /// The program and its arguments.
    pub command: Vec<String>,
    /// Names and values, set before anything else.
    pub options: Vec<(String, String)>,
    pub variant: String,
    pub effort: Effort,
    /// Whether some games begin from another position than the start.
    pub needs_positions: bool,
}

/// What an engine is told of a game.
struct Situation {
    /// Absent for the usual start.
    fen: Option<String>,
    /// In UCI's coordinates.
    moves: Vec<String>,
    ranks: u8,
    effort: Effort,
}

struct Reply {
    /// As the engine wrote it, but for XBoard's way of counting ranks.
    mv: String,
    nodes: u64,
}

/// One running engine, spoken to in its protocol.
trait Dialogue: Send {
    /// Whether what it says about one game can be told from what it says about the next.
    fn can_play_again(&self) -> bool {
        true
    }

    fn begin_game(&mut self, situation: &Situation, stop: &Stop) -> Result<(), Withdrawal>;
    fn think(&mut self, situation: &Situation, stop: &Stop) -> Result<Reply, Withdrawal>;
}

/// An engine, with a process for each game that is played at the same time.
pub struct Engine {
    setup: Setup,
    idle: Mutex<Vec<Box<dyn Dialogue>>>,
}

impl Engine {
    /// Starts the engine once, so that one that cannot play is refused before the first game.
    pub fn new(setup: Setup, stop: &Stop) -> Result<Self, String> {
        let first = start(&setup, stop).map_err(|withdrawal| withdrawal.to_string())?;
        Ok(Self { setup, idle: Mutex::new(vec![first]) })
    }

    fn idle(&self) -> MutexGuard<'_, Vec<Box<dyn Dialogue>>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn player(&self) -> Seated<'_> {
        Seated { engine: self, dialogue: None, effort: self.setup.effort, stop: Stop::default() }
    }
}

fn start(setup: &Setup, stop: &Stop) -> Result<Box<dyn Dialogue>, Withdrawal> {
    let process = Process::start(&setup.command)?;
    Ok(match setup.protocol {
        Protocol::Uci => Box::new(uci::Uci::greet(process, setup, stop)?),
        Protocol::XBoard => Box::new(xboard::XBoard::greet(process, setup, stop)?),
    })
}

/// When an engine that has not moved is taken to have hung.
fn hang_deadline(effort: Effort) -> Instant {
    let allowed = match effort {
        Effort::Simulations(nodes) => Duration::from_millis(nodes.into()),
        Effort::Time(time) => 10 * time,
        Effort::Clock(clock) => clock.left,
    };
    Instant::now() + allowed + PATIENCE
}

/// An engine in one game.
pub(crate) struct Seated<'a> {
    engine: &'a Engine,
    /// Dropped after a fault, so that the next game gets a fresh process.
    dialogue: Option<Box<dyn Dialogue>>,
    effort: Effort,
    stop: Stop,
}

impl Seated<'_> {
    fn situation<B: Bitboard>(&self, game: &Game<B>) -> Situation {
        let rules = game.rules();
        let spell = |(position, mv)| notation::uci::write(rules, &position, mv);
        Situation {
            fen: (game.start() != rules.start()).then(|| notation::fen::write(rules, game.start())),
            moves: game.replay().map(spell).collect(),
            ranks: rules.board().ranks,
            effort: self.effort,
        }
    }

    fn begin(&self, situation: &Situation) -> Result<Box<dyn Dialogue>, Withdrawal> {
        let waiting = self.engine.idle().pop();
        // One that died between games has forfeited nothing.
        if let Some(mut dialogue) = waiting
            && dialogue.begin_game(situation, &self.stop).is_ok()
        {
            return Ok(dialogue);
        }
        let mut dialogue = start(&self.engine.setup, &self.stop)?;
        dialogue.begin_game(situation, &self.stop)?;
        Ok(dialogue)
    }
}

impl<B: Bitboard> Player<B> for Seated<'_> {
    fn prepare(&mut self, opening: Option<&Game<B>>, stop: &Stop) -> Result<(), Withdrawal> {
        self.stop = stop.clone();
        self.dialogue = opening.map(|game| self.begin(&self.situation(game))).transpose()?;
        Ok(())
    }

    fn decide(&mut self, view: View<B>, _: &mut Rng) -> Result<Decision, Withdrawal> {
        let game = view.open();
        let (situation, began) = (self.situation(game), Instant::now());
        let mut dialogue = self.dialogue.take().map_or_else(|| self.begin(&situation), Ok)?;
        let reply = dialogue.think(&situation, &self.stop)?;
        let mv = notation::parse_move(game.rules(), game.position(), &reply.mv).map_err(|_| {
            let fen = notation::fen::write(game.rules(), game.position());
            Withdrawal::Forfeits(format!("played the illegal move {} in {fen}", quoted(&reply.mv)))
        })?;
        self.dialogue = Some(dialogue);
        if !self.effort.charge(began.elapsed()) {
            return Err(Withdrawal::out_of_time());
        }
        Ok(Decision { simulations: reply.nodes, ..mv.into() })
    }
}

impl Drop for Seated<'_> {
    fn drop(&mut self) {
        let reusable = self.dialogue.take().filter(|dialogue| dialogue.can_play_again());
        self.engine.idle().extend(reusable);
    }
}

/// The start of what an engine said, safe to show in a terminal.
fn quoted(text: &str) -> String {
    format!("`{}`", text.chars().take(80).collect::<String>().escape_debug())
}

//! Other people's engines as players, over UCI or XBoard. Agoge stays the arbiter: an engine that
//! crashes, hangs, or disagrees with the rules forfeits the game.

mod process;
mod uci;
mod xboard;

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use agoge_engine::{Bitboard, Game, Move, MoveKind, notation};
use process::Process;

use crate::player::{Decision, Player, Withdrawal};
use agoge_engine::random::Rng;
use agoge_engine::session::View;
use agoge_search::{Effort, Stop};
use serde::{Deserialize, Serialize};

/// An engine counts as hung if it overruns a move by this long, or takes this long over anything
/// else.
const HANG_TIMEOUT: Duration = Duration::from_secs(10);

/// How long an engine is waited for after its clock has run out.
const PAST_THE_FLAG: Duration = Duration::from_millis(100);

/// The protocol that an outside engine speaks.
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
    /// The engine's options as names and values, set before anything else.
    pub options: Vec<(String, String)>,
    /// The name of the variant to ask the engine for.
    pub variant: String,
    pub effort: Effort,
    /// Whether some games begin from another position than the start.
    pub needs_positions: bool,
}

/// What an engine is told of a game.
struct GameState {
    /// The starting position, or `None` for the variant's usual start.
    fen: Option<String>,
    /// The starting position, usual or not.
    start: String,
    /// The moves so far, in UCI's coordinates.
    moves: Vec<String>,
    ranks: u8,
    effort: Effort,
}

/// An engine's move, and the nodes that it says it searched.
struct Reply {
    /// The move as the engine wrote it, except that XBoard's ranks are counted from 1.
    mv: String,
    nodes: u64,
}

/// One running engine, spoken to in its protocol.
trait Connection: Send {
    /// Whether the process can be reused, which needs a way to tell one game's output from the
    /// next's.
    fn can_play_again(&self) -> bool {
        true
    }

    fn begin_game(&mut self, state: &GameState, stop: &Stop) -> Result<(), Withdrawal>;
    fn think(&mut self, state: &GameState, stop: &Stop) -> Result<Reply, Withdrawal>;
}

/// An engine, with a process for each game that is played at the same time.
pub struct Engine {
    setup: Setup,
    idle: Mutex<Vec<Box<dyn Connection>>>,
}

impl Engine {
    /// Starts the engine once, so that one that cannot play is refused before the first game.
    pub fn new(setup: Setup, stop: &Stop) -> Result<Self, String> {
        let first = start(&setup, stop).map_err(|withdrawal| withdrawal.to_string())?;
        Ok(Self { setup, idle: Mutex::new(vec![first]) })
    }

    fn idle(&self) -> MutexGuard<'_, Vec<Box<dyn Connection>>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn player(&self) -> EnginePlayer<'_> {
        EnginePlayer {
            engine: self,
            connection: None,
            effort: self.setup.effort,
            stop: Stop::default(),
        }
    }
}

fn start(setup: &Setup, stop: &Stop) -> Result<Box<dyn Connection>, Withdrawal> {
    let process = Process::start(&setup.command)?;
    Ok(match setup.protocol {
        Protocol::Uci => Box::new(uci::Uci::handshake(process, setup, stop)?),
        Protocol::XBoard => Box::new(xboard::XBoard::handshake(process, setup, stop)?),
    })
}

/// When an engine that has not moved is taken to have hung.
fn hang_deadline(effort: Effort) -> Instant {
    Instant::now()
        + match effort {
            Effort::Simulations(nodes) => Duration::from_millis(nodes.into()) + HANG_TIMEOUT,
            Effort::Time(time) => 10 * time + HANG_TIMEOUT,
            Effort::Clock(clock) => clock.left + PAST_THE_FLAG,
        }
}

/// An engine in one game.
pub(crate) struct EnginePlayer<'a> {
    engine: &'a Engine,
    /// The connection to the process. It is dropped after a fault, so that the next game gets a
    /// fresh one.
    connection: Option<Box<dyn Connection>>,
    effort: Effort,
    stop: Stop,
}

impl EnginePlayer<'_> {
    fn state<B: Bitboard>(&self, game: &Game<B>) -> GameState {
        let rules = game.rules();
        let castles_in_san =
            rules.definition().chess960 && self.engine.setup.protocol == Protocol::XBoard;
        let spell = |(position, mv): (_, Move)| match mv.kind() {
            MoveKind::Castling if castles_in_san => mv.castling_name().to_owned(),
            _ => notation::uci::write(rules, &position, mv),
        };
        GameState {
            fen: (game.start() != rules.start()).then(|| notation::fen::write(rules, game.start())),
            start: notation::fen::write(rules, game.start()),
            moves: game.replay().map(spell).collect(),
            ranks: rules.board().ranks,
            effort: self.effort,
        }
    }

    fn begin(&self, state: &GameState) -> Result<Box<dyn Connection>, Withdrawal> {
        let waiting = self.engine.idle().pop();
        // An idle process that died between games is replaced, and forfeits nothing.
        if let Some(mut connection) = waiting
            && connection.begin_game(state, &self.stop).is_ok()
        {
            return Ok(connection);
        }
        let mut connection = start(&self.engine.setup, &self.stop)?;
        connection.begin_game(state, &self.stop)?;
        Ok(connection)
    }
}

impl<B: Bitboard> Player<B> for EnginePlayer<'_> {
    fn prepare(&mut self, opening: Option<&Game<B>>, stop: &Stop) -> Result<(), Withdrawal> {
        self.stop = stop.clone();
        self.connection = opening.map(|game| self.begin(&self.state(game))).transpose()?;
        Ok(())
    }

    fn decide(&mut self, view: View<B>, _: &mut Rng) -> Result<Decision, Withdrawal> {
        let game = view.open();
        let (state, began) = (self.state(game), Instant::now());
        let mut connection = self.connection.take().map_or_else(|| self.begin(&state), Ok)?;
        let reply = connection.think(&state, &self.stop);
        // Whatever an engine does once its flag has fallen, it has lost on time.
        if !self.effort.charge(began.elapsed()) {
            return Err(Withdrawal::OutOfTime);
        }
        let reply = reply?;
        let mv = notation::parse_move(game.rules(), game.position(), &reply.mv).map_err(|_| {
            let fen = notation::fen::write(game.rules(), game.position());
            Withdrawal::Forfeits(format!("played the illegal move {} in {fen}", quoted(&reply.mv)))
        })?;
        self.connection = Some(connection);
        Ok(Decision { simulations: reply.nodes, ..mv.into() })
    }
}

impl Drop for EnginePlayer<'_> {
    fn drop(&mut self) {
        let reusable = self.connection.take().filter(|connection| connection.can_play_again());
        self.engine.idle().extend(reusable);
    }
}

/// The start of what an engine said, safe to show in a terminal.
fn quoted(text: &str) -> String {
    format!("`{}`", text.chars().take(80).collect::<String>().escape_debug())
}

//! A game of any kind in the terminal, a line of input at a time.

mod console;
pub mod paint;

use std::io::{self, Write};

use agoge_arena::{Arrangement, Contestant, Halt, play_out, suggest_set_up};
use agoge_engine::picture::Scene;
use agoge_engine::session::{self, Seat, Session, Step};
use agoge_engine::{Bitboard, Color, Game, Outcome, Reason};

pub use console::Console;

const HELP: &str = "\
Type a move, such as e4, Nf3 or e2e4, or one of:
  moves   list the legal moves       hint     ask for a move
  undo    take back your last move   rules    show how the pieces move
  board   show the board again       fen      show the position as a FEN
  resign  give up                    quit     leave the game unfinished";
/// What `help` adds for a seat that is not asked for a move.
const OTHER_ACTIONS: &str = "\nNow you are asked for something else than a move: type one of the choices that `moves` lists.";

/// What a person is told before the first piece of a secret set-up.
const SET_UP: &str =
    "Place a piece as in F@a1, or all that are left on one line. `auto` takes the net's set-up.";

/// Clears the screen and what has scrolled off it.
const WIPE: &str = "\x1b[2J\x1b[3J\x1b[H";

/// Who is in one seat.
pub struct Occupant<'a, B: Bitboard> {
    pub is_human: bool,
    /// The net that plays this seat, or that gives hints to the person in it.
    pub machine: Option<Contestant<'a, B>>,
    /// What is left of the set-up that the person has given.
    pub arrangement: Arrangement,
}

/// The people and the nets at one game, and the terminal that they share.
pub struct TerminalGame<'a, B: Bitboard> {
    /// The occupant of each seat, by the seat's number.
    pub occupants: Vec<Occupant<'a, B>>,
    /// What `rules` prints.
    pub rules_text: String,
    pub console: Console,
}

/// What breaks off the game loop.
enum Interruption {
    Quit,
    Undo,
    Failure(io::Error),
}

type Turn = Result<Step, Halt<Interruption>>;

impl<B: Bitboard> TerminalGame<'_, B> {
    /// Plays until the game is over, a person leaves, or the input ends; then shows the true board.
    pub fn play<'r>(mut self, start: Game<'r, B>) -> io::Result<(Game<'r, B>, Outcome)> {
        let person =
            Seat(self.occupants.iter().position(|occupant| occupant.is_human).unwrap_or(0));
        if !self.is_shared() {
            write!(self.console, "You play {}. ", person.label(start.rules().definition()))?;
        }
        writeln!(self.console, "Type `help` for the commands.")?;
        let mut session = session::start(start);
        let outcome = loop {
            let ask = |session: &(dyn Session<'r, B> + 'r)| {
                let is_human = self.occupants[session.asked().0].is_human;
                let turn =
                    if is_human { self.human_turn(session) } else { self.machine_turn(session) };
                turn.unwrap_or_else(|error| Err(Halt::Leave(Interruption::Failure(error))))
            };
            match play_out(&mut *session, usize::MAX, ask) {
                Ok(outcome) => break outcome,
                Err(Interruption::Quit) => break Outcome::UNFINISHED,
                Err(Interruption::Failure(error)) => return Err(error),
                Err(Interruption::Undo) => {
                    session =
                        session::start(session.game().rewound(session.game().moves().len() - 2));
                }
            }
        };
        self.show(session.game(), &Scene::truth(session.game()), person.side())?;
        Ok((session.game().clone(), outcome))
    }

    /// Whether people take every seat, at the one keyboard.
    fn is_shared(&self) -> bool {
        self.occupants.iter().all(|occupant| occupant.is_human)
    }

    fn machines_step(&mut self, session: &dyn Session<B>) -> Option<Step> {
        Some(self.occupants[session.asked().0].machine.as_mut()?.decide(session).ok()?.step)
    }

    fn machine_turn(&mut self, session: &dyn Session<B>) -> io::Result<Turn> {
        let step =
            self.machines_step(session).ok_or_else(|| io::Error::other("a seat is empty"))?;
        match step {
            Step::Act(action) if is_all_public(session) => {
                writeln!(self.console, "Agoge plays {}", session.name(action))?
            }
            _ if session.is_setting_up() => {}
            _ => match step.as_move().map(|mv| session.announce(mv)) {
                Some(Some(seen)) => writeln!(self.console, "Agoge plays {seen}")?,
                Some(None) => writeln!(self.console, "Agoge has moved.")?,
                None => {}
            },
        }
        Ok(Ok(step))
    }

    /// Hides the last seat's view, and waits for the next person. Gives `false` if the input has
    /// ended.
    fn hand_over(&mut self, label: &str, side: Color) -> io::Result<bool> {
        let others = if self.occupants.len() == 2 {
            format!("{} is not", !side)
        } else {
            "nobody else is".to_owned()
        };
        let wipe = if self.console.is_screen { WIPE } else { "\n" };
        write!(self.console, "{wipe}")?;
        Ok(self
            .console
            .ask(&format!("{label}, press Enter when {others} looking. "), &[])?
            .is_some())
    }

    /// Asks until the person has chosen an action, or has broken off the game.
    fn human_turn(&mut self, session: &dyn Session<B>) -> io::Result<Turn> {
        let (game, seat, quit) =
            (session.game(), session.asked(), Err(Halt::Leave(Interruption::Quit)));
        if let Some(step) = self.occupants[seat.0].arrangement.next_step(session) {
            return Ok(Ok(step));
        }
        let is_setting_up = session.is_setting_up();
        let (label, scene) = (seat.label(game.rules().definition()), session.scene(seat));
        if !is_all_public(session) && self.is_shared() && !self.hand_over(&label, seat.side())? {
            return Ok(quit);
        }
        self.show(game, &scene, seat.side())?;
        if is_setting_up {
            writeln!(self.console, "{SET_UP}")?;
        }
        let check = if scene.board.checked.is_empty() { "" } else { " (in check)" };
        // An officer reports after his move, and after Black's the move number has already gone up.
        let number = game.position().move_number()
            - u32::from(
                seat.side() == Color::Black && game.position().side_to_move() == Color::White,
            );
        let prompt = format!("{label}'s {} {number}{check}> ", session.asked_for());
        let mut names: Vec<_> =
            session.legal_actions().into_iter().map(|action| session.name(action)).collect();
        names.sort();
        loop {
            let Some(line) = self.console.ask(&prompt, &names)? else { return Ok(quit) };
            let answer = match line.to_ascii_lowercase().as_str() {
                "" => continue,
                "quit" | "exit" => return Ok(quit),
                "resign" => return Ok(Err(Halt::Concede(Reason::Resignation))),
                "help" | "?" if session.move_choice().is_none() => format!("{HELP}{OTHER_ACTIONS}"),
                "help" | "?" => HELP.to_owned(),
                "rules" => self.rules_text.clone(),
                "board" => {
                    self.show(game, &scene, seat.side())?;
                    continue;
                }
                "fen" => scene.fen.clone(),
                "moves" => names.join(" "),
                "hint" => match self.machines_step(session) {
                    Some(Step::Act(action)) => format!("Try {}", session.describe(action)),
                    _ => "There are no hints in a game between two people.".to_owned(),
                },
                "undo" if !is_all_public(session) => {
                    "What has been seen in a hidden game cannot be taken back.".to_owned()
                }
                "undo" if game.moves().len() < 2 => "You have no move to take back.".to_owned(),
                "undo" => return Ok(Err(Halt::Leave(Interruption::Undo))),
                _ if is_setting_up
                    && (line.eq_ignore_ascii_case("auto") || line.matches('@').count() > 1) =>
                {
                    match self.arrange(session, &line) {
                        Ok(step) => return Ok(Ok(step)),
                        Err(cause) => format!("{cause}."),
                    }
                }
                _ => match session.parse(&line) {
                    Ok(action) => return Ok(Ok(Step::Act(action))),
                    Err(error) => format!("{error}. `moves` lists the legal ones."),
                },
            };
            writeln!(self.console, "{answer}")?;
        }
    }

    /// Takes a person's whole set-up, or the net's for `auto`, and gives its first step.
    fn arrange(&mut self, session: &dyn Session<B>, line: &str) -> Result<Step, String> {
        let (seat, occupant) = (session.asked(), &mut self.occupants[session.asked().0]);
        let placements = match &mut occupant.machine {
            _ if line.contains('@') => line.to_owned(),
            Some(machine) => suggest_set_up(machine, session.game(), seat),
            None => return Err("There is no net in a game between two people".to_owned()),
        };
        occupant.arrangement = Arrangement::parse(session, seat, &placements)?;
        occupant
            .arrangement
            .next_step(session)
            .ok_or_else(|| "There is nothing to place".to_owned())
    }

    fn show(&mut self, game: &Game<B>, scene: &Scene, bottom: Color) -> io::Result<()> {
        let board =
            paint::board(game.rules().board(), &scene.board, bottom, self.console.has_colour);
        writeln!(self.console, "\n{board}{}\n", scene.footer)?;
        for bulletin in &scene.bulletins {
            writeln!(self.console, "{}:", bulletin.heading)?;
            bulletin.lines.iter().try_for_each(|line| writeln!(self.console, "  {line}"))?;
        }
        Ok(())
    }
}

fn is_all_public<B: Bitboard>(session: &dyn Session<B>) -> bool {
    session.game().rules().game_type().perfect_information
}

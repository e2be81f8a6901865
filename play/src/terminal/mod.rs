//! A game in the terminal, a line of input at a time.

mod console;
mod paint;

use std::io::{self, Write};

use agoge_engine::fog::Referee;
use agoge_engine::notation::{fen, parse_move, san};
use agoge_engine::{Bitboard, BySide, Color, Game, Move, Outcome, Payoff, Reason};
use agoge_selfplay::Rng;
use agoge_selfplay::player::Player;
pub use console::Console;

const HELP: &str = "\
Type a move, such as e4, Nf3 or e2e4, or one of:
  moves   list the legal moves       hint     ask for a move
  undo    take back your last move   rules    show how the pieces move
  board   show the board again       fen      show the position as a FEN
  resign  give up                    quit     leave the game unfinished";

/// Clears the screen and what has scrolled off it.
const WIPE: &str = "\x1b[2J\x1b[3J\x1b[H";

pub struct Seat<'a, B: Bitboard> {
    pub is_human: bool,
    /// Plays this side, or gives a person hints.
    pub machine: Option<Box<dyn Player<B> + Send + 'a>>,
    pub rng: Rng,
}

pub struct Table<'a, B: Bitboard> {
    pub game: Game<'a, B>,
    pub seats: BySide<Seat<'a, B>>,
    /// What `rules` prints.
    pub rules_text: String,
}

impl<B: Bitboard> Table<'_, B> {
    /// Plays until the game is over, a person leaves, or the input ends; then shows the true board.
    pub fn play(&mut self, console: &mut Console) -> io::Result<Outcome> {
        let bottom = if self.seats[Color::White].is_human { Color::White } else { Color::Black };
        if !self.is_shared() {
            write!(console, "You play {bottom}. ")?;
        }
        writeln!(console, "Type `help` for the commands.")?;
        let outcome = loop {
            if let Some(outcome) = self.game.outcome() {
                break outcome;
            } else if !self.seats[self.mover()].is_human {
                self.machine_turn(console)?;
            } else if let Some(outcome) = self.human_turn(console)? {
                break outcome;
            }
        };
        writeln!(console, "\n{}\n", paint::position(&self.game, bottom, console.has_colour))?;
        Ok(outcome)
    }

    fn mover(&self) -> Color {
        self.game.position().side_to_move()
    }

    fn is_shared(&self) -> bool {
        self.seats.0.iter().all(|seat| seat.is_human)
    }

    fn machines_move(&mut self) -> Option<Move> {
        let seat = &mut self.seats[self.game.position().side_to_move()];
        Some(seat.machine.as_mut()?.decide(&self.game, &mut seat.rng).ok()?.mv)
    }

    fn machine_turn(&mut self, console: &mut Console) -> io::Result<()> {
        let mv = self.machines_move().ok_or_else(|| io::Error::other("a seat is empty"))?;
        if self.game.rules().has_fog() {
            writeln!(console, "Agoge has moved.")?;
        } else {
            writeln!(console, "Agoge plays {}", self.san(mv))?;
        }
        self.game.play(mv);
        Ok(())
    }

    /// Asks until the position has changed, or the person has ended the game.
    fn human_turn(&mut self, console: &mut Console) -> io::Result<Option<Outcome>> {
        let (rules, position, side) = (self.game.rules(), *self.game.position(), self.mover());
        if rules.has_fog() && self.is_shared() {
            write!(console, "{}", if console.is_screen { WIPE } else { "\n" })?;
            let prompt = format!("{side}, press Enter when {} is not looking. ", !side);
            if console.ask(&prompt, &[])?.is_none() {
                return Ok(Some(Outcome::UNFINISHED));
            }
        }
        self.show_board(console)?;
        let check = if position.is_in_check(rules, side) { " (in check)" } else { "" };
        let prompt = format!("{side}'s move {}{check}> ", position.move_number());
        let mut moves: Vec<_> =
            self.game.legal_moves().into_iter().map(|mv| self.san(mv)).collect();
        moves.sort();
        loop {
            let Some(line) = console.ask(&prompt, &moves)? else {
                return Ok(Some(Outcome::UNFINISHED));
            };
            let answer = match line.to_ascii_lowercase().as_str() {
                "" => continue,
                "quit" | "exit" => return Ok(Some(Outcome::UNFINISHED)),
                "resign" => return Ok(Some(Outcome::new(side, Payoff::Loss, Reason::Resignation))),
                "help" | "?" => HELP.to_owned(),
                "rules" => self.rules_text.clone(),
                "board" => {
                    self.show_board(console)?;
                    continue;
                }
                "fen" if rules.has_fog() => position.snapshot(rules, side).board_fen(rules),
                "fen" => fen::write(rules, &position),
                "moves" => moves.join(" "),
                "hint" => match self.machines_move() {
                    Some(mv) => format!("Try {}", self.san(mv)),
                    None => "There are no hints in a game between two people.".to_owned(),
                },
                "undo" if rules.has_fog() => {
                    "What has been seen in the fog cannot be taken back.".to_owned()
                }
                "undo" if self.game.moves().len() < 2 => {
                    "You have no move to take back.".to_owned()
                }
                "undo" => {
                    self.game = self.game.rewound(self.game.moves().len() - 2);
                    return Ok(None);
                }
                // In the fog too, the legal moves and their names follow from the mover's view.
                _ => match parse_move(rules, &position, &line) {
                    Ok(mv) => {
                        self.game.play(mv);
                        return Ok(None);
                    }
                    Err(error) => format!("{error}. `moves` lists the legal ones."),
                },
            };
            writeln!(console, "{answer}")?;
        }
    }

    fn san(&self, mv: Move) -> String {
        san::write(self.game.rules(), self.game.position(), mv)
    }

    /// The board as the mover may see it.
    fn show_board(&self, console: &mut Console) -> io::Result<()> {
        let (rules, side) = (self.game.rules(), self.mover());
        if !rules.has_fog() {
            return writeln!(
                console,
                "\n{}\n",
                paint::position(&self.game, side, console.has_colour)
            );
        }
        let mut referee = Referee::new(rules, *self.game.start(), side);
        let view = referee.report(&self.game);
        writeln!(console, "\n{}\n", paint::snapshot(rules, view.now(), console.has_colour))?;
        let now = view.plies().len();
        let moments = [
            ("After your last move", now.checked_sub(1).filter(|&ply| ply > 0)),
            ("Now", Some(now)),
        ];
        for (moment, ply) in moments {
            let Some(ply) = ply else { continue };
            writeln!(console, "{moment}:")?;
            view.news(rules, ply)
                .iter()
                .try_for_each(|sentence| writeln!(console, "  {sentence}."))?;
        }
        Ok(())
    }
}

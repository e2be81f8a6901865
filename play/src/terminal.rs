//! A game in the terminal, a line of input at a time.

use std::io::{self, BufRead, Read, Write};

use agoge_engine::fog::Referee;
use agoge_engine::notation::{diagram, fen, parse_move, san};
use agoge_engine::{Bitboard, BySide, Color, Game, Move, Outcome, Payoff, Reason};
use agoge_selfplay::Rng;
use agoge_selfplay::player::Player;

const HELP: &str = "\
Type a move, such as e4, Nf3 or e2e4, or one of:
  moves   list the legal moves       hint     ask for a move
  undo    take back your last move   rules    show how the pieces move
  board   show the board again       fen      show the position as a FEN
  resign  give up                    quit     leave the game unfinished";

/// Clears the screen and what has scrolled off it.
const WIPE: &str = "\x1b[2J\x1b[3J\x1b[H";
/// No move is nearly this long; the rest of a longer line is thrown away.
const MAX_LINE_BYTES: u64 = 200;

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
    /// Whether the output is a screen that can be wiped between two people's turns.
    pub is_screen: bool,
}

impl<B: Bitboard> Table<'_, B> {
    /// Plays until the game is over, a person leaves, or the input ends; then shows the true board.
    pub fn play(&mut self, mut input: impl BufRead, mut output: impl Write) -> io::Result<Outcome> {
        let bottom = if self.seats[Color::White].is_human { Color::White } else { Color::Black };
        if !self.is_shared() {
            write!(output, "You play {bottom}. ")?;
        }
        writeln!(output, "Type `help` for the commands.")?;
        let outcome = loop {
            if let Some(outcome) = self.game.outcome() {
                break outcome;
            } else if !self.seats[self.mover()].is_human {
                self.machine_turn(&mut output)?;
            } else if let Some(outcome) = self.human_turn(&mut input, &mut output)? {
                break outcome;
            }
        };
        writeln!(
            output,
            "\n{}\n",
            diagram::write(self.game.rules(), self.game.position(), bottom)
        )?;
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

    fn machine_turn(&mut self, output: &mut impl Write) -> io::Result<()> {
        let mv = self.machines_move().ok_or_else(|| io::Error::other("a seat is empty"))?;
        if self.game.rules().has_fog() {
            writeln!(output, "Agoge has moved.")?;
        } else {
            writeln!(output, "Agoge plays {}", self.san(mv))?;
        }
        self.game.play(mv);
        Ok(())
    }

    /// Asks until the position has changed, or the person has ended the game.
    fn human_turn(
        &mut self,
        input: &mut impl BufRead,
        output: &mut impl Write,
    ) -> io::Result<Option<Outcome>> {
        let (rules, position, side) = (self.game.rules(), *self.game.position(), self.mover());
        if rules.has_fog() && self.is_shared() {
            let wipe = if self.is_screen { WIPE } else { "\n" };
            let prompt = format!("{wipe}{side}, press Enter when {} is not looking. ", !side);
            if ask(&prompt, input, output)?.is_none() {
                return Ok(Some(Outcome::UNFINISHED));
            }
        }
        self.show_board(output)?;
        let check = if position.is_in_check(rules, side) { " (in check)" } else { "" };
        let prompt = format!("{side}'s move {}{check}> ", position.move_number());
        loop {
            let Some(line) = ask(&prompt, input, output)? else {
                return Ok(Some(Outcome::UNFINISHED));
            };
            let answer = match line.to_ascii_lowercase().as_str() {
                "" => continue,
                "quit" | "exit" => return Ok(Some(Outcome::UNFINISHED)),
                "resign" => return Ok(Some(Outcome::new(side, Payoff::Loss, Reason::Resignation))),
                "help" | "?" => HELP.to_owned(),
                "rules" => self.rules_text.clone(),
                "board" => {
                    self.show_board(output)?;
                    continue;
                }
                "fen" if rules.has_fog() => position.snapshot(rules, side).board_fen(rules),
                "fen" => fen::write(rules, &position),
                "moves" => {
                    let mut moves: Vec<_> =
                        self.game.legal_moves().into_iter().map(|mv| self.san(mv)).collect();
                    moves.sort();
                    moves.join(" ")
                }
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
            writeln!(output, "{answer}")?;
        }
    }

    fn san(&self, mv: Move) -> String {
        san::write(self.game.rules(), self.game.position(), mv)
    }

    /// The board as the mover may see it.
    fn show_board(&self, output: &mut impl Write) -> io::Result<()> {
        let (rules, side) = (self.game.rules(), self.mover());
        if !rules.has_fog() {
            return writeln!(output, "\n{}\n", diagram::write(rules, self.game.position(), side));
        }
        let mut referee = Referee::new(rules, *self.game.start(), side);
        let view = referee.report(&self.game);
        writeln!(output, "\n{}\n", view.now().diagram(rules))?;
        let now = view.plies().len();
        let moments = [
            ("After your last move", now.checked_sub(1).filter(|&ply| ply > 0)),
            ("Now", Some(now)),
        ];
        for (moment, ply) in moments {
            let Some(ply) = ply else { continue };
            writeln!(output, "{moment}:")?;
            view.news(rules, ply)
                .iter()
                .try_for_each(|sentence| writeln!(output, "  {sentence}."))?;
        }
        Ok(())
    }
}

/// The next line, or `None` at the end of the input.
fn ask(
    prompt: &str,
    input: &mut impl BufRead,
    output: &mut impl Write,
) -> io::Result<Option<String>> {
    write!(output, "{prompt}")?;
    output.flush()?;
    let mut bytes = Vec::new();
    if input.by_ref().take(MAX_LINE_BYTES).read_until(b'\n', &mut bytes)? == 0 {
        writeln!(output)?;
        return Ok(None);
    }
    if bytes.len() as u64 == MAX_LINE_BYTES && !bytes.ends_with(b"\n") {
        input.skip_until(b'\n')?;
    }
    Ok(Some(String::from_utf8_lossy(&bytes).trim().to_owned()))
}

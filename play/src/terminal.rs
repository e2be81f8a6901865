//! A game in the terminal, a line of input at a time.

use std::io::{self, BufRead, Read, Write};

use agoge_engine::notation::{diagram, fen, parse_move, san};
use agoge_engine::{Bitboard, Color, Game, Move, Outcome, Payoff, Reason};
use agoge_selfplay::Rng;
use agoge_selfplay::player::Player;

const HELP: &str = "\
Type a move, such as e4, Nf3 or e2e4, or one of:
  moves   list the legal moves       hint     ask for a move
  undo    take back your last move   rules    show how the pieces move
  board   show the board again       fen      show the position as a FEN
  resign  give up                    quit     leave the game unfinished";

/// No move is nearly this long; the rest of a longer line is thrown away.
const MAX_LINE_BYTES: u64 = 200;

pub struct Table<'a, B: Bitboard> {
    pub game: Game<'a, B>,
    pub human: Color,
    pub machine: Box<dyn Player<B> + Send + 'a>,
    /// What `rules` prints.
    pub rules_text: String,
    pub rng: Rng,
}

impl<B: Bitboard> Table<'_, B> {
    /// Plays until the game is over, the person leaves, or the input ends.
    pub fn play(&mut self, mut input: impl BufRead, mut output: impl Write) -> io::Result<Outcome> {
        writeln!(output, "You play {}. Type `help` for the commands.", self.human)?;
        loop {
            if let Some(outcome) = self.game.outcome() {
                self.show_board(&mut output)?;
                return Ok(outcome);
            }
            if self.game.position().side_to_move() == self.human {
                self.show_board(&mut output)?;
                if let Some(outcome) = self.human_turn(&mut input, &mut output)? {
                    return Ok(outcome);
                }
            } else {
                let mv = self.machine.decide(&self.game, &mut self.rng).mv;
                writeln!(output, "Agoge plays {}", self.san(mv))?;
                self.game.play(mv);
            }
        }
    }

    /// Asks until the position has changed, or the person has ended the game.
    fn human_turn(
        &mut self,
        input: &mut impl BufRead,
        output: &mut impl Write,
    ) -> io::Result<Option<Outcome>> {
        let (rules, position) = (self.game.rules(), *self.game.position());
        loop {
            let check =
                if position.is_in_check(rules, self.human) { " (you are in check)" } else { "" };
            write!(output, "Move {}{check}> ", position.move_number())?;
            output.flush()?;
            let Some(line) = read_line(input)? else {
                writeln!(output)?;
                return Ok(Some(Outcome::UNFINISHED));
            };
            match line.to_ascii_lowercase().as_str() {
                "" => {}
                "help" | "?" => writeln!(output, "{HELP}")?,
                "quit" | "exit" => return Ok(Some(Outcome::UNFINISHED)),
                "resign" => {
                    return Ok(Some(Outcome::new(self.human, Payoff::Loss, Reason::Resignation)));
                }
                "board" => self.show_board(output)?,
                "rules" => writeln!(output, "{}", self.rules_text)?,
                "fen" => writeln!(output, "{}", fen::write(rules, &position))?,
                "moves" => {
                    let mut moves: Vec<_> =
                        self.game.legal_moves().into_iter().map(|mv| self.san(mv)).collect();
                    moves.sort();
                    writeln!(output, "{}", moves.join(" "))?;
                }
                "hint" => {
                    let mv = self.machine.decide(&self.game, &mut self.rng).mv;
                    writeln!(output, "Try {}", self.san(mv))?;
                }
                "undo" => match self.game.moves().len().checked_sub(2) {
                    Some(plies) => {
                        self.game = self.game.rewound(plies);
                        return Ok(None);
                    }
                    None => writeln!(output, "You have no move to take back.")?,
                },
                _ => match parse_move(rules, &position, &line) {
                    Ok(mv) => {
                        self.game.play(mv);
                        return Ok(None);
                    }
                    Err(error) => writeln!(output, "{error}. `moves` lists the legal ones.")?,
                },
            }
        }
    }

    fn san(&self, mv: Move) -> String {
        san::write(self.game.rules(), self.game.position(), mv)
    }

    fn show_board(&self, output: &mut impl Write) -> io::Result<()> {
        writeln!(
            output,
            "\n{}\n",
            diagram::write(self.game.rules(), self.game.position(), self.human)
        )
    }
}

fn read_line(input: &mut impl BufRead) -> io::Result<Option<String>> {
    let mut bytes = Vec::new();
    if input.by_ref().take(MAX_LINE_BYTES).read_until(b'\n', &mut bytes)? == 0 {
        return Ok(None);
    }
    if bytes.len() as u64 == MAX_LINE_BYTES && !bytes.ends_with(b"\n") {
        input.skip_until(b'\n')?;
    }
    Ok(Some(String::from_utf8_lossy(&bytes).trim().to_owned()))
}

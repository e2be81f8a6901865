//! Standard input and output: with line editing and colour on a terminal, and plain in a pipe.

use std::env;
use std::io::{self, IsTerminal, Write};

use rustyline::completion::Completer;
use rustyline::error::ReadlineError;
use rustyline::history::DefaultHistory;
use rustyline::{CompletionType, Config, Context, Editor, Helper};

use crate::lines::read_line;

/// The longest line that is read from a pipe. No move is nearly this long.
const MAX_LINE_BYTES: u64 = 200;
const COMMANDS: [&str; 9] =
    ["board", "fen", "help", "hint", "moves", "quit", "resign", "rules", "undo"];

/// The terminal or the pipes through which a game is played.
pub struct Console {
    editor: Option<Editor<Choices, DefaultHistory>>,
    /// Whether the output can be wiped between two people's turns.
    pub(super) is_screen: bool,
    pub(super) has_colour: bool,
}

impl Console {
    pub fn open() -> Self {
        let is_dumb = env::var_os("TERM").is_some_and(|name| name == "dumb");
        let is_screen = io::stdout().is_terminal() && !is_dumb;
        let config = Config::builder().auto_add_history(true).completion_type(CompletionType::List);
        let is_interactive = is_screen && io::stdin().is_terminal();
        Self {
            editor: is_interactive.then(|| Editor::with_config(config.build()).ok()).flatten(),
            is_screen,
            has_colour: is_screen && env::var_os("NO_COLOR").is_none_or(|value| value.is_empty()),
        }
    }

    /// The next line, or `None` once the person has left. Tab completes one of `moves`.
    pub(super) fn ask(&mut self, prompt: &str, moves: &[String]) -> io::Result<Option<String>> {
        let Some(editor) = &mut self.editor else {
            write!(self, "{prompt}")?;
            self.flush()?;
            let line = read_line(&mut io::stdin().lock(), MAX_LINE_BYTES)?;
            if line.is_none() {
                writeln!(self)?;
            }
            return Ok(line);
        };
        io::stdout().flush()?;
        let choices = moves.iter().cloned().chain(COMMANDS.map(str::to_owned));
        editor.set_helper(Some(Choices(choices.collect())));
        match editor.readline(prompt) {
            Ok(line) => Ok(Some(line.trim().to_owned())),
            Err(ReadlineError::Eof | ReadlineError::Interrupted) => Ok(None),
            Err(error) => Err(io::Error::other(error)),
        }
    }
}

impl Write for Console {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        io::stdout().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        io::stdout().flush()
    }
}

/// The words that Tab completes.
struct Choices(Vec<String>);

impl Completer for Choices {
    type Candidate = String;

    fn complete(
        &self,
        line: &str,
        end: usize,
        _: &Context,
    ) -> rustyline::Result<(usize, Vec<String>)> {
        Ok((0, self.0.iter().filter(|choice| choice.starts_with(&line[..end])).cloned().collect()))
    }
}

impl rustyline::hint::Hinter for Choices {
    type Hint = String;
}

impl rustyline::highlight::Highlighter for Choices {}
impl rustyline::validate::Validator for Choices {}
impl Helper for Choices {}

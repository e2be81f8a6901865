//! Reads a file of openings: games in PGN, or on each line a position, moves or both.

use std::collections::HashSet;

use agoge_engine::notation::{NotationError, fen, parse_move, pgn};
use agoge_engine::{Bitboard, Game, Rules, Variant};
use agoge_search::Stop;

/// A file of openings, and how much of each is wanted.
pub struct BookFile {
    pub text: String,
    /// Whether the file's name says that it is PGN. Its text may say so too.
    pub is_pgn: bool,
    pub max_plies: usize,
}

/// The openings of a file that can be played on from.
pub struct Book<'r, B: Bitboard> {
    pub openings: Vec<Game<'r, B>>,
    /// The place in the file of each game that is already over.
    pub finished: Vec<String>,
}

impl BookFile {
    /// The lines that are neither blank nor comments, with their numbers.
    fn lines(&self) -> impl Iterator<Item = (usize, &str)> {
        let is_remark = |line: &str| line.starts_with(['#', '%', ';']) || line.starts_with("//");
        (1..)
            .zip(self.text.lines().map(str::trim))
            .filter(move |(_, line)| !line.is_empty() && !is_remark(line))
    }

    fn looks_like_pgn(&self) -> bool {
        let line = self.lines().next().map_or("", |(_, line)| line);
        ["[", "{", "1.", "1 "].iter().any(|start| line.starts_with(start))
    }

    /// Reads the openings, or as many as there is time for before `stop`. An error names the game or
    /// the line at fault. The `rules` are the variant's.
    pub fn read<'r, B: Bitboard>(
        &self,
        variant: &Variant,
        rules: &'r Rules<B>,
        stop: &Stop,
    ) -> Result<Book<'r, B>, String> {
        let mut book = Book { openings: Vec::new(), finished: Vec::new() };
        let mut add = |place: String, game: Result<Game<'r, B>, NotationError>| {
            let game = game.map_err(|error| format!("{place}: {error}"))?;
            if let Some(piece) = rules.stranger(game.start()) {
                let (symbol, side) = (rules.symbol(piece), piece.color());
                return Err(format!("{place} has `{symbol}`, a piece that {side} never has"));
            }
            if game.outcome().is_some() {
                book.finished.push(place)
            } else {
                book.openings.push(game)
            }
            Ok(())
        };
        if self.is_pgn || self.looks_like_pgn() {
            let (records, mut checked) =
                (pgn::read(&self.text).map_err(|e| e.to_string())?, HashSet::new());
            for (number, record) in (1..).zip(&records).take_while(|_| !stop.is_due()) {
                let is_new = checked.insert([record.tag("Variant"), record.tag("RuleVariants")]);
                let fits = if is_new { variant.check_is_played_in(record) } else { Ok(()) };
                add(
                    format!("game {number}"),
                    fits.and_then(|()| record.replay_up_to(rules, self.max_plies)),
                )?;
            }
        } else {
            for (number, line) in self.lines().take_while(|_| !stop.is_due()) {
                add(format!("line {number}"), self.read_line(rules, line))?;
            }
        }
        Ok(book)
    }

    fn read_line<'r, B: Bitboard>(
        &self,
        rules: &'r Rules<B>,
        line: &str,
    ) -> Result<Game<'r, B>, NotationError> {
        let line = line.strip_prefix("position ").unwrap_or(line);
        let is_moves = |first| parse_move(rules, rules.start(), first).is_ok();
        let (position, moves) = match line.split_once(" moves ") {
            _ if line.split_whitespace().next().is_some_and(is_moves) => ("startpos", line),
            Some((position, moves)) if !position.contains([';', '"']) => (position, moves),
            _ => (line, ""),
        };
        // The semicolon makes whatever follows a position count as EPD's operations.
        let start = if position == "startpos" {
            *rules.start()
        } else {
            fen::parse(rules, &format!("{position};"))?
        };
        let mut game = Game::from_position(rules, start);
        for text in moves.split_whitespace().take(self.max_plies) {
            game.play(parse_move(rules, game.position(), text)?);
        }
        Ok(game)
    }
}

//! A game as a file has it, and what it means under some rules.

use super::pgn4;
use super::read::read_result;
use crate::notation::san::{self, Dialect};
use crate::notation::{NotationError, fen, plain_name, quoted, refuse, uci, xboard};
use crate::{Bitboard, Color, Game, Outcome, Position, Reason, Rules};

/// Other programs' names for built-in variants, in the form of [`plain_name`].
const OTHER_NAMES: &str = include_str!("../../../../configs/other-names.txt");
/// What XBoard writes in the `Event` tag.
const XBOARD_EVENTS: [&str; 3] = ["computer chess game", "edited game", "analysis"];

/// A mark that chess.com puts in place of the loser's move.
#[derive(Clone, Copy, Debug)]
pub(super) enum Ending {
    Resignation,
    Time,
}

/// A game as written, before any rules are applied to it.
#[derive(Debug, Default)]
pub struct Record {
    pub tags: Vec<(String, String)>,
    /// Each move of the main line, with its line in the file.
    pub(super) moves: Vec<(usize, String)>,
    /// The result that follows the moves.
    pub(super) result: Option<&'static str>,
    pub(super) mark: Option<Ending>,
    /// The last comment after the last move.
    pub(super) closing_comment: String,
}

impl Record {
    pub fn tag(&self, name: &str) -> Option<&str> {
        let found = self.tags.iter().find(|(other, _)| other.eq_ignore_ascii_case(name));
        found.map(|(_, value)| value.as_str())
    }

    fn is_pgn4(&self) -> bool {
        self.tag("RuleVariants").or(self.tag("StartFen4")).is_some()
            && self.tag("Variant").is_none_or(|name| name.eq_ignore_ascii_case("FFA"))
    }

    /// Refuses a game whose tags say that it is of another variant. `rules_of` gives the hash of the
    /// built-in variant with a name.
    pub(crate) fn check_variant(
        &self,
        (own_name, hash): (&str, u64),
        rules_of: impl Fn(&str) -> Option<u64>,
    ) -> Result<(), NotationError> {
        let in_fog = self.tag("RuleVariants").is_some_and(|rules| rules.contains("FogOfWar"));
        let tag = if self.is_pgn4() { in_fog.then_some("fogofwar") } else { self.tag("Variant") };
        let name = plain_name(tag.unwrap_or_default());
        if ["", "fromposition", &plain_name(own_name)].contains(&name.as_str()) {
            return Ok(());
        }
        let rows = OTHER_NAMES.lines().filter_map(|row| row.split_once(": "));
        let meant = rows.filter(|(_, others)| others.split(' ').any(|other| other == name));
        let mut meant = meant.map(|(ours, _)| ours).chain([name.as_str()]);
        if name == xboard::nameless(hash) || meant.any(|name| rules_of(name) == Some(hash)) {
            return Ok(());
        }
        refuse(format!(
            "its Variant tag says {}, and these rules are {}: give that variant, or remove the tag",
            quoted(&tag.unwrap_or_default().to_lowercase()),
            quoted(own_name)
        ))
    }

    /// Whether XBoard wrote the game, by its tags or by a way of writing a move that no one else has.
    fn is_xboards<B: Bitboard>(&self, rules: &Rules<B>) -> bool {
        let has_shogi_pawns = rules.kinds.iter().any(|kind| kind.symbol == "+p");
        let is_telling = |(_, text): &(usize, String)| {
            let is_coordinates = text.matches(|c: char| c.is_ascii_digit()).count() > 1;
            text.ends_with('=')
                || has_shogi_pawns && text.starts_with(char::is_lowercase) && !is_coordinates
        };
        let event = self.tag("Event").unwrap_or_default().to_lowercase();
        XBOARD_EVENTS.contains(&event.as_str())
            || self.tag("VariantMen").is_some()
            || self.moves.iter().any(is_telling)
    }

    pub fn replay<'r, B: Bitboard>(
        &self,
        rules: &'r Rules<B>,
    ) -> Result<Game<'r, B>, NotationError> {
        self.replay_up_to(rules, usize::MAX)
    }

    /// Plays at most this many plies. A game is read in its likelier dialect, and else in the other.
    pub fn replay_up_to<'r, B: Bitboard>(
        &self,
        rules: &'r Rules<B>,
        plies: usize,
    ) -> Result<Game<'r, B>, NotationError> {
        let mut dialects = [Dialect::Standard, Dialect::XBoard];
        dialects.rotate_left(self.is_xboards(rules).into());
        self.replay_in(dialects[0], rules, plies).or_else(|first| {
            self.replay_in(dialects[1], rules, plies)
                .map_err(|second| if second.0 > first.0 { second.1 } else { first.1 })
        })
    }

    fn start<B: Bitboard>(
        &self,
        dialect: Dialect,
        rules: &Rules<B>,
    ) -> Result<Position<B>, NotationError> {
        if self.tag("StartFen4").is_some_and(|start| start != "2PC") {
            return refuse("a StartFen4 tag cannot be read: give the position in a FEN tag");
        }
        let known = xboard::known().find(|known| Some(known.theirs) == self.tag("Variant"));
        let xboards = known.and_then(|known| known.start).filter(|_| dialect == Dialect::XBoard);
        let text = self.tag("FEN").filter(|text| !text.trim().is_empty()).or(xboards);
        let start = text.map_or(Ok(*rules.start()), |text| fen::parse(rules, text));
        start.or_else(|error| refuse(format!("FEN tag: {error}")))
    }

    /// A fault comes with the number of plies that were read before it.
    #[inline(never)]
    fn replay_in<'r, B: Bitboard>(
        &self,
        dialect: Dialect,
        rules: &'r Rules<B>,
        plies: usize,
    ) -> Result<Game<'r, B>, (usize, NotationError)> {
        let mut game = Game::from_position(rules, self.start(dialect, rules).map_err(|e| (0, e))?);
        let is_pgn4 = self.is_pgn4();
        for (ply, (line, text)) in self.moves.iter().enumerate().take(plies) {
            let text = if is_pgn4 { &pgn4::on_the_board(text) } else { text };
            let in_san = || san::parse_in(dialect, rules, game.position(), text);
            let mv = match dialect {
                Dialect::Standard => uci::parse(rules, game.position(), text).or_else(|_| in_san()),
                Dialect::XBoard => in_san(),
            };
            game.play(mv.map_err(|error| (ply, NotationError(format!("line {line}: {error}"))))?);
        }
        Ok(game)
    }

    /// How the file says that the game ended, for a game that the rules have not ended. `mover` is
    /// the side to move at its end.
    pub fn outcome(&self, mover: Color) -> Option<Outcome> {
        let tagged = self.tag("Result").and_then(read_result).map(|(result, _)| result);
        let winner = match self.result.into_iter().chain(tagged).find(|&result| result != "*") {
            Some("1-0") => Some(Color::White),
            Some("0-1") => Some(Color::Black),
            Some(_) => None,
            None => self.mark.map(|_| Some(!mover))?,
        };
        let termination = self.tag("Termination").unwrap_or_default();
        let words = format!("{termination} {}", self.closing_comment).to_lowercase();
        let says = |phrases: &[&str]| phrases.iter().any(|phrase| words.contains(phrase));
        let reason = match self.mark {
            Some(Ending::Time) => Reason::TimeForfeit,
            Some(Ending::Resignation) => Reason::Resignation,
            None if says(&["time forfeit", "on time", "timeout"]) => Reason::TimeForfeit,
            None if says(&["adjudicat"]) => Reason::Adjudication,
            None if says(&["infraction", "abandon", "illegal", "forfeit", "false"]) => {
                Reason::Forfeit
            }
            None if winner.is_none() => Reason::Agreement,
            None => Reason::Resignation,
        };
        Some(Outcome { winner, reason })
    }
}

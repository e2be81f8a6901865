//! One game in each format.

use agoge_engine::command::Action;
use agoge_engine::notation::{fen, pgn, uci};
use agoge_engine::{Bitboard, BySide, Game, Outcome};
use agoge_selfplay::search::centipawns;
use serde::Serialize;

use super::Format;
use super::staff_work::{self, StaffWork};
use crate::sides::Sides;

/// A game to be written.
pub struct Entry<'a, B: Bitboard> {
    /// From 1.
    pub number: u64,
    pub players: BySide<&'a str>,
    pub game: &'a Game<'a, B>,
    pub outcome: Outcome,
    /// For each ply, how its maker thought that White stood.
    pub values: &'a [Option<f32>],
    /// In a game with officers: all that the seats did.
    pub actions: &'a [Action],
}

/// A line of JSONL, or a row of Parquet.
#[derive(Serialize)]
pub struct Fields {
    pub game: u64,
    pub variant: String,
    pub white: String,
    pub black: String,
    pub start: String,
    pub moves: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub evals: Vec<Option<f32>>,
    pub result: &'static str,
    pub reason: &'static str,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub views: Vec<Sides>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub staff: Vec<StaffWork>,
}

pub enum Row {
    Text(String),
    /// A line of a book, with its position's key. Absent if the game was over by then.
    Opening(Option<(u64, String)>),
    Fields(Box<Fields>),
}

/// What all the games of a database have in common.
pub struct Scribe<'a> {
    pub format: Format,
    pub event: &'a str,
    pub variant: &'a str,
    /// `YYYY.MM.DD`.
    pub date: &'a str,
    pub with_evals: bool,
    /// In the fog: what each side sees after every ply.
    pub with_views: bool,
}

impl Scribe<'_> {
    pub fn row<B: Bitboard>(&self, entry: &Entry<B>) -> Row {
        match self.format {
            Format::Pgn => Row::Text(self.pgn(entry)),
            Format::Jsonl => {
                Row::Text(serde_json::to_string(&self.fields(entry)).unwrap_or_default() + "\n")
            }
            Format::Epd(plies) => Row::Opening(self.epd(entry, plies)),
            Format::Parquet => Row::Fields(Box::new(self.fields(entry))),
        }
    }

    fn value<B: Bitboard>(&self, entry: &Entry<B>, ply: usize) -> Option<f32> {
        entry.values.get(ply).copied().flatten().filter(|_| self.with_evals)
    }

    fn pgn<B: Bitboard>(&self, entry: &Entry<B>) -> String {
        let (Self { event, date, variant, .. }, BySide([white, black])) = (self, entry.players);
        let header = pgn::Header { event, date, round: entry.number, white, black, variant };
        let staff = staff_work::of(entry.game, entry.actions);
        pgn::write_with_comments(&header, entry.game, entry.outcome, |ply, position| {
            let pawns = self.value(entry, ply).map(|value| centipawns(value) as f32 / 100.0);
            let views = self.with_views.then(|| Sides::views(entry.game.rules(), position));
            let views = views.flatten().into_iter().flat_map(|Sides { white, black }| {
                [format!("White sees {white}"), format!("Black sees {black}")]
            });
            pawns
                .map(|pawns| format!("[%eval {pawns:.2}]"))
                .into_iter()
                .chain(views)
                .chain(staff.get(ply).into_iter().flat_map(StaffWork::comments))
                .collect()
        })
    }

    fn fields<B: Bitboard>(&self, entry: &Entry<B>) -> Fields {
        let (game, rules) = (entry.game, entry.game.rules());
        let rounded = |ply| self.value(entry, ply).map(|value| (1e3 * value).round() / 1e3 + 0.0);
        let positions = game.replay().map(|(position, _)| position).chain([*game.position()]);
        let views = positions.take_while(|_| self.with_views);
        Fields {
            game: entry.number,
            variant: self.variant.to_owned(),
            white: entry.players.0[0].to_owned(),
            black: entry.players.0[1].to_owned(),
            start: fen::write(rules, game.start()),
            moves: game.replay().map(|(position, mv)| uci::write(rules, &position, mv)).collect(),
            evals: (0..game.moves().len()).filter(|_| self.with_evals).map(rounded).collect(),
            result: entry.outcome.result(),
            reason: entry.outcome.reason.key(),
            staff: staff_work::of(game, entry.actions),
            views: views.filter_map(|position| Sides::views(rules, &position)).collect(),
        }
    }

    fn epd<B: Bitboard>(&self, entry: &Entry<B>, plies: usize) -> Option<(u64, String)> {
        let (position, _) = entry.game.replay().nth(plies)?;
        let whole = fen::write(entry.game.rules(), &position);
        let fields = whole.rsplitn(3, ' ').last()?;
        let (clock, number) = (position.clock(), position.move_number());
        let for_mover = |value: f32| centipawns(position.side_to_move().pick(value, -value));
        let eval = self.value(entry, plies).map(|value| format!(" ce {};", for_mover(value)));
        let (eval, result) = (eval.unwrap_or_default(), entry.outcome.result());
        Some((
            position.key(),
            format!("{fields} hmvc {clock}; fmvn {number};{eval} c9 \"{result}\";\n"),
        ))
    }
}

//! One game in each format.

use std::ops::ControlFlow;

use agoge_engine::notation::{fen, pgn, uci};
use agoge_engine::picture::Annotation;
use agoge_engine::session::{self, Seat, Session};
use agoge_engine::{Bitboard, BySide, Outcome};
use agoge_net::centipawns;
use serde::{Serialize, Serializer};

use super::Format;

/// A game to be written.
pub struct Entry<'a, 'r, B: Bitboard> {
    /// The game's number in the database, from 1.
    pub number: u64,
    pub players: BySide<&'a str>,
    pub session: &'a dyn Session<'r, B>,
    pub outcome: Outcome,
    /// Each ply's value for White, from -1 to 1, as the player who made it judged.
    pub values: &'a [Option<f32>],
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
    pub views: Vec<SeatViews>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub staff: Vec<Annotation>,
}

/// What each seat sees at one moment: its id, and its board as FEN writes one.
pub struct SeatViews(Vec<(String, String)>);

impl Serialize for SeatViews {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(seat, board)| (seat, board)))
    }
}

/// Takes a row, and says whether to go on.
pub type RowSink<'a> = &'a mut (dyn FnMut(Row) -> ControlFlow<()> + Send);

/// A game in the form in which it is written.
pub enum Row {
    Text(String),
    /// A line of a book, with its position's key. Absent if the game was over by then.
    Opening(Option<(u64, String)>),
    Fields(Box<Fields>),
}

/// Turns games into rows. It holds what all the games of a database have in common.
pub struct RowFormatter<'a> {
    pub format: Format,
    pub event: &'a str,
    pub variant: &'a str,
    /// The date, as `YYYY.MM.DD`.
    pub date: &'a str,
    pub with_evals: bool,
    /// Whether to add what each seat sees after every ply.
    pub with_views: bool,
}

impl RowFormatter<'_> {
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

    /// Each seat's board at the start and after every ply, if that is asked for.
    fn views<B: Bitboard>(&self, entry: &Entry<B>) -> Vec<Vec<(Seat, String)>> {
        if !self.with_views {
            return Vec::new();
        }
        let mut session = session::start(entry.session.game().rewound(0));
        let look = |session: &dyn Session<B>| {
            Seat::all(session.game().rules().definition())
                .map(|seat| (seat, session.scene(seat).fen))
                .collect()
        };
        let mut views = vec![look(&*session)];
        for step in entry.session.steps() {
            session.apply(step);
            views.extend(step.as_move().map(|_| look(&*session)));
        }
        views
    }

    fn pgn<B: Bitboard>(&self, entry: &Entry<B>) -> String {
        let (Self { event, date, variant, .. }, BySide([white, black])) = (self, entry.players);
        let header = pgn::Header { event, date, round: entry.number, white, black, variant };
        let (game, annotations, views) =
            (entry.session.game(), entry.session.annotations(), self.views(entry));
        pgn::write_with_comments(&header, game, entry.outcome, |ply, _| {
            let pawns = self.value(entry, ply).map(|value| centipawns(value) as f32 / 100.0);
            let sees = |(seat, board): &(Seat, String)| {
                format!("{} sees {board}", seat.label(game.rules().definition()))
            };
            let views = views.get(ply + 1).into_iter().flatten().map(sees);
            pawns
                .map(|pawns| format!("[%eval {pawns:.2}]"))
                .into_iter()
                .chain(views)
                .chain(annotations.get(ply).into_iter().flat_map(Annotation::comments))
                .collect()
        })
    }

    fn fields<B: Bitboard>(&self, entry: &Entry<B>) -> Fields {
        let (game, rules) = (entry.session.game(), entry.session.game().rules());
        let rounded = |ply| self.value(entry, ply).map(|value| (1e3 * value).round() / 1e3 + 0.0);
        let by_id = |views: Vec<(Seat, String)>| {
            SeatViews(
                views
                    .into_iter()
                    .map(|(seat, board)| (seat.id(rules.definition()), board))
                    .collect(),
            )
        };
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
            staff: entry.session.annotations(),
            views: self.views(entry).into_iter().map(by_id).collect(),
        }
    }

    fn epd<B: Bitboard>(&self, entry: &Entry<B>, plies: usize) -> Option<(u64, String)> {
        let (position, _) = entry.session.game().replay().nth(plies)?;
        let whole = fen::write(entry.session.game().rules(), &position);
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

//! `agoge inspect`: shows a position, its legal moves and its result.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use agoge_engine::notation::{diagram, fen, parse_move, san, uci};
use agoge_engine::session::{self, Seat};
use agoge_engine::{Bitboard, BySide, Color, Game, Outcome, fog, with_rules};
use anyhow::{Context, Result};
use serde::Serialize;

use super::say;
use crate::input;
use crate::terminal::paint;

#[derive(clap::Args)]
pub struct Args {
    /// A built-in name, FILE.ini or FILE.ini:NAME
    variant: String,
    /// Begin from this position instead of the start
    #[arg(long, allow_hyphen_values = true)]
    fen: Option<String>,
    /// Begin from the end of a game in this file
    #[arg(long, value_name = "FILE", conflicts_with = "fen")]
    pgn: Option<PathBuf>,
    /// Which game of the file
    #[arg(long, value_name = "N", requires = "pgn", default_value = "1")]
    game: NonZeroUsize,
    /// Moves to play first, in coordinates or SAN, separated by spaces
    #[arg(long, allow_hyphen_values = true, default_value = "", hide_default_value = true)]
    moves: String,
    /// Show every position on the way, not only the last
    #[arg(long)]
    trace: bool,
    /// One JSON object a position
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Inspection {
    fen: String,
    moves: Vec<String>,
    /// The legal moves in SAN, in the order of `moves`.
    san: Vec<String>,
    result: &'static str,
    reason: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    sight: Option<Sides>,
    #[serde(skip_serializing_if = "Option::is_none")]
    views: Option<Sides>,
}

/// A text for each side.
#[derive(Serialize)]
struct Sides {
    white: String,
    black: String,
}

impl Sides {
    fn of<T>(BySide([white, black]): &BySide<T>, text: impl Fn(&T) -> String) -> Self {
        Self { white: text(white), black: text(black) }
    }
}

pub fn run(args: &Args) -> Result<()> {
    let variant = input::variant(&args.variant)?;
    let record =
        args.pgn.as_deref().map(|path| input::game(&variant, path, args.game)).transpose()?;
    with_rules!(variant, |rules| {
        let mut game = match record.as_ref().zip(args.pgn.as_ref()) {
            Some((record, path)) => {
                record.replay(rules).with_context(|| path.display().to_string())?
            }
            None => Game::from_position(rules, input::position(rules, args.fen.as_deref())?),
        };
        let recorded =
            record.as_ref().and_then(|record| record.outcome(game.position().side_to_move()));
        let recorded = recorded.filter(|_| args.moves.trim().is_empty());
        for (index, text) in args.moves.split_whitespace().enumerate() {
            let position = game.position();
            let place =
                || format!("move {} of --moves, in {}", index + 1, fen::write(rules, position));
            game.play(parse_move(rules, position, text).with_context(place)?);
        }
        let mut shown = game.rewound(if args.trace { 0 } else { game.moves().len() });
        for &mv in &game.moves()[shown.moves().len()..] {
            show(&shown, None, args.json)?;
            shown.play(mv);
        }
        show(&shown, recorded, args.json)
    })
}

/// The outcome that a file has `recorded` stands unless the rules have ended the game.
fn show<B: Bitboard>(game: &Game<B>, recorded: Option<Outcome>, json: bool) -> Result<()> {
    let (rules, position) = (game.rules(), game.position());
    let spell = |mv| (uci::write(rules, position, mv), san::write(rules, position, mv));
    let mut moves: Vec<_> = game.legal_moves().into_iter().map(spell).collect();
    moves.sort();
    let (moves, san) = moves.into_iter().unzip();
    let sight = fog::sights(rules, position)
        .map(|sights| Sides::of(&sights, |sight| format!("{sight:016x}")));
    let snapshots = fog::snapshots(rules, position);
    let scenes = rules.game_type().has_secret_set_up.then(|| {
        let session = session::start(game.clone());
        BySide::new(|side| session.scene(Seat::of(side)))
    });
    let views =
        snapshots.as_ref().map(|both| Sides::of(both, |snapshot| snapshot.board_fen(rules)));
    let views = views.or(scenes.as_ref().map(|both| Sides::of(both, |scene| scene.fen.clone())));
    let outcome = game.outcome().or(recorded);
    let result = outcome.map_or("*", Outcome::result);
    let seen = Inspection {
        fen: fen::write(rules, position),
        moves,
        san,
        result,
        reason: outcome.map_or(game.state(), |outcome| outcome.reason.key()),
        sight,
        views,
    };
    if json {
        say!("{}", serde_json::to_string(&seen)?);
    } else {
        say!("{}\n", diagram::write(rules, position, Color::White));
        for snapshot in snapshots.iter().flat_map(|both| &both.0) {
            let side = snapshot.side();
            say!(
                "{side} sees\n{}\n{}\n",
                snapshot.diagram(rules),
                snapshot.sightings(rules).join("\n")
            );
        }
        for (side, scene) in scenes.iter().flat_map(|both| Color::BOTH.into_iter().zip(&both.0)) {
            say!(
                "{side} sees\n{}{}\n",
                paint::board(rules.board(), &scene.board, side, false),
                scene.footer
            );
        }
        say!("FEN:    {}", seen.fen);
        say!("Result: {} ({})", seen.result, seen.reason);
        say!("Moves:  {}", seen.moves.join(" "));
    }
    Ok(())
}

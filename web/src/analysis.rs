//! The routes of the analysis board. They keep no state: each request carries its whole game.

use std::sync::Arc;
use std::time::{Duration, Instant};

use agoge_arena::NetId;
use agoge_arena::statistics::Estimate;
use agoge_engine::notation::{fen, parse_move, pgn, uci};
use agoge_engine::picture::{MoveChoice, Story};
use agoge_engine::{Bitboard, Game, Rules, Variant, language, with_rules};
use agoge_jobs::analyse::Analyst;
use agoge_jobs::refuse;
use agoge_play::Ending;
use agoge_search::{Effort, SearchOptions, Stop};
use agoge_store::Roster;
use anyhow::{Context, Result};
use axum::extract::rejection::JsonRejection;
use axum::extract::{self, Path};
use axum::routing::{get, post};
use axum::{Json, Router};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::library::ServedRun;
use crate::refusal::Refusal;
use crate::routes::{Answer, Shared, State};

const LINES: usize = 3;
const LONGEST_SEARCH: Duration = Duration::from_secs(2);
/// The time for a whole review, and the most for one of its positions.
const REVIEW_TIME: Duration = Duration::from_secs(8);
const TIME_FOR_EACH_MOVE: Duration = Duration::from_millis(100);

/// A game as the page sends it.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct GameText {
    /// A FEN or a PGN, from whose end the moves go on. Empty for the start position.
    from: String,
    moves: Vec<String>,
    /// The time for the best lines.
    milliseconds: u64,
}

impl GameText {
    fn origin<'r, B: Bitboard>(
        &self,
        variant: &Variant,
        rules: &'r Rules<B>,
    ) -> Result<Game<'r, B>> {
        let text = self.from.trim();
        let first_word = text.split_whitespace().next().unwrap_or_default();
        let as_fen = fen::parse(rules, text).map(|start| Game::from_position(rules, start));
        if text.is_empty() {
            return Ok(Game::new(rules));
        } else if as_fen.is_ok() || first_word.contains('/') {
            return as_fen.context("bad FEN");
        }
        let Some(record) = pgn::read(text)?.into_iter().next() else {
            refuse!("that is neither a FEN nor a game");
        };
        variant.check_is_played_in(&record)?;
        Ok(record.replay(rules)?)
    }

    fn read<'r, B: Bitboard>(&self, variant: &Variant, rules: &'r Rules<B>) -> Result<Game<'r, B>> {
        let mut game = self.origin(variant, rules)?;
        let most = game.rules().game_type().max_plies;
        if game.moves().len() + self.moves.len() > most {
            refuse!("a game is at most {most} plies");
        }
        for text in &self.moves {
            game.play(parse_move(rules, game.position(), text.trim())?);
        }
        Ok(game)
    }

    /// Every position of the game, and what can be played in the last.
    pub fn board(&self, variant: &Variant) -> Result<Value> {
        with_rules!(variant, |rules| {
            let game = self.read(variant, rules)?;
            let choice = MoveChoice { rules, board: *game.position(), moves: game.legal_moves() };
            let played = game.replay().map(|(position, mv)| uci::write(rules, &position, mv));
            Ok(json!({
                "start": fen::write(rules, game.start()),
                "fen": fen::write(rules, game.position()),
                "first_ply": 2 * (game.start().move_number() as usize - 1) + game.start().side_to_move().index(),
                "played": played.collect::<Vec<_>>(),
                "history": Story::truth(&game).history,
                "moves": choice.moves.iter().map(|&mv| choice.offer(mv)).collect::<Vec<_>>(),
                "ending": game.outcome().map(Ending::from),
            }))
        })
    }
}

/// The searches of one run's nets, whatever its bitboard type.
pub trait Analyses {
    /// The best lines at the game's end, or else a review of all of it.
    fn analyse(
        &self,
        variant: &Variant,
        net: &NetId,
        game: &GameText,
        reviews: bool,
    ) -> Result<Value>;
}

impl<B: Bitboard> Analyses for Roster<'_, B> {
    fn analyse(
        &self,
        variant: &Variant,
        net: &NetId,
        text: &GameText,
        reviews: bool,
    ) -> Result<Value> {
        let (game, net) = (text.read(variant, self.rules())?, self.net(net)?.0);
        let (time, lines) = match reviews {
            true => ((REVIEW_TIME / (1 + game.moves().len() as u32)).min(TIME_FOR_EACH_MOVE), 1),
            false => (Duration::from_millis(text.milliseconds.max(10)).min(LONGEST_SEARCH), LINES),
        };
        let options = SearchOptions { lines, ..SearchOptions::for_play(Effort::Time(time)) };
        let stop = Stop::default().at(Some(Instant::now() + 2 * REVIEW_TIME));
        let mut analyst = Analyst::new(&net, &game, options, &stop)?;
        Ok(if reviews { json!(analyst.review(&game)?) } else { json!(analyst.analyse(&game)) })
    }
}

/// The moves that were played next: in the verdict's games if its tree of openings goes on from here,
/// and else in the newest training games.
fn openings(served: &ServedRun, text: &GameText) -> Result<Value> {
    let variant = served.run.variant();
    with_rules!(variant, |rules| {
        let (game, verdict) =
            (text.read(variant, rules)?, agoge_verdict::stored(served.run).ok().flatten());
        let tree = verdict.as_ref().filter(|_| game.start() == rules.start());
        let mut branches = tree.map_or(&[][..], |verdict| &verdict.habits.openings);
        for (position, mv) in game.replay() {
            let name = uci::write(rules, &position, mv);
            let taken = branches.iter().find(|branch| branch.mv == name);
            branches = taken.map_or(&[], |branch| &branch.replies);
        }
        let row = |uci: &str, games: u64, white_score: Estimate| json!({ "uci": uci, "games": games, "white_score": white_score });
        if !branches.is_empty() {
            let rows =
                branches.iter().map(|branch| row(&branch.mv, branch.games, branch.white_score));
            return Ok(
                json!({ "source": "the verdict's games", "moves": rows.collect::<Vec<_>>() }),
            );
        }
        let rows =
            served.explorer()?.moves(rules, game.position()).into_iter().map(|(mv, tally)| {
                let score = Estimate::score(&tally, tally.games() as f64);
                row(&uci::write(rules, game.position(), mv), tally.games(), score)
            });
        Ok(json!({ "source": "the newest training games", "moves": rows.collect::<Vec<_>>() }))
    })
}

pub fn routes() -> Router<Arc<State>> {
    Router::new()
        .route("/api/variants", get(variants))
        .route("/api/variants/{name}", get(variant))
        .route("/api/analysis/variants/{name}/board", post(variant_board))
        .route("/api/analysis/runs/{id}/{what}", post(of_run))
}

async fn variants() -> Json<Vec<Value>> {
    let about = |name| json!({ "name": name, "summary": language::built_in_summary(name) });
    Json(language::built_in_names().map(about).collect())
}

async fn variant(state: Shared, Path(name): Path<String>) -> Answer {
    state.work(move || Ok(agoge_play::card(&language::built_in(&name)?))).await
}

async fn variant_board(
    state: Shared,
    Path(name): Path<String>,
    body: Result<Json<GameText>, JsonRejection>,
) -> Answer {
    let Json(game) = body?;
    state.work(move || game.board(&language::built_in(&name)?)).await
}

async fn of_run(
    extract::State(state): Shared,
    Path((id, what)): Path<(String, String)>,
    body: Result<Json<GameText>, JsonRejection>,
) -> Answer {
    let (Json(game), (_, served), permits) =
        (body?, state.library.find(&id)?, state.lobby.permits());
    match what.as_str() {
        "board" => state.work(move || game.board(served.run.variant())).await,
        "openings" => state.work(move || openings(&served, &game)).await,
        "lines" | "review" => {
            let (variant, reviews) = (served.run.variant(), what == "review");
            let search =
                move || served.nets.analyse(variant, &served.run.newest_net_id()?, &game, reviews);
            state.work(move || permits.with_one(search)).await
        }
        _ => Err(Refusal::missing("page")),
    }
}

//! The studio's routes. The guard lets only the owner reach them.

use std::sync::Arc;

use agoge_engine::language::{Edit, RulesFile};
use axum::body::Bytes;
use axum::extract::rejection::JsonRejection;
use axum::extract::{self, Path};
use axum::routing::{get, post};
use axum::{Json, Router};
use serde::Deserialize;
use serde_json::json;

use super::draft::Draft;
use super::keys;
use super::queue::Order;
use super::versions::{self, Version};
use crate::analysis::GameText;
use crate::routes::{Answer, Shared, State};
use crate::shared_page;

/// The start of the path of every route here.
pub const PREFIX: &str = "/api/studio";

type Body<T> = Result<Json<T>, JsonRejection>;

pub fn routes() -> Router<Arc<State>> {
    let routes = Router::new()
        .route("/keys", get(async || Json(keys::meanings())))
        .route("/decode", post(decode))
        .route("/draft", post(examine))
        .route("/draft/board", post(board))
        .route("/variants", get(async || Json(versions::folders())).post(save))
        .route("/variants/{folder}", get(describe))
        .route("/variants/{folder}/{number}", get(text))
        .route("/comparison", post(compare))
        .route("/jobs", get(async |state: Shared| Json(state.queue.list())).post(rate))
        .route("/jobs/{id}", post(order))
        .route("/shared/{run}", get(share));
    Router::new().nest(PREFIX, routes)
}

/// The text of a file that the browser has opened, in whatever encoding it was saved.
async fn decode(state: Shared, bytes: Bytes) -> Answer {
    state.work(move || Ok(json!({ "text": RulesFile::new("the file", &bytes)?.text() }))).await
}

#[derive(Deserialize)]
struct Change {
    #[serde(flatten)]
    draft: Draft,
    edit: Option<Edit>,
}

async fn examine(state: Shared, body: Body<Change>) -> Answer {
    let Json(Change { draft, edit }) = body?;
    state.work(move || draft.examine(edit.as_ref())).await
}

#[derive(Deserialize)]
struct TrialGame {
    #[serde(flatten)]
    draft: Draft,
    #[serde(flatten)]
    game: GameText,
}

async fn board(state: Shared, body: Body<TrialGame>) -> Answer {
    let Json(TrialGame { draft, game }) = body?;
    state.work(move || game.board(&draft.variant()?)).await
}

async fn save(state: Shared, body: Body<Draft>) -> Answer {
    let Json(draft) = body?;
    state.work(move || Ok(json!(Version::save(&draft)?))).await
}

async fn describe(extract::State(state): Shared, Path(folder): Path<String>) -> Answer {
    let shared = state.clone();
    state.work(move || Ok(json!(versions::describe(&folder, &shared.library)))).await
}

async fn text(state: Shared, Path((folder, number)): Path<(String, u32)>) -> Answer {
    let version = Version { folder, number };
    let section = move |version: &Version| version.variant().ok().map(|variant| variant.name);
    state
        .work(move || Ok(json!({ "text": version.file()?.text(), "section": section(&version) })))
        .await
}

#[derive(Deserialize)]
struct Pair {
    versions: [Version; 2],
}

async fn compare(state: Shared, body: Body<Pair>) -> Answer {
    let Json(Pair { versions }) = body?;
    state.work(move || versions::compare(&versions)).await
}

#[derive(Deserialize)]
struct Rating {
    #[serde(flatten)]
    version: Version,
    seconds: u32,
    #[serde(default)]
    balances: bool,
}

async fn rate(state: Shared, body: Body<Rating>) -> Answer {
    let (Json(Rating { version, seconds, balances }), queue) = (body?, state.queue.clone());
    state.work(move || queue.add(version, seconds, balances).map(|()| queue.list())).await
}

#[derive(Deserialize)]
struct JobOrder {
    order: Order,
}

async fn order(state: Shared, Path(id): Path<u32>, body: Body<JobOrder>) -> Answer {
    let (Json(JobOrder { order }), queue) = (body?, state.queue.clone());
    state.work(move || queue.order(id, order).map(|()| queue.list())).await
}

async fn share(state: Shared, Path(id): Path<String>) -> Answer {
    let run = state.library.find(&id)?.1.run;
    state
        .work(move || {
            Ok(json!({ "page": shared_page(run, agoge_verdict::stored(run)?.as_ref())? }))
        })
        .await
}

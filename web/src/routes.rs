//! The pages and the JSON interface.

use std::net::{SocketAddr, UdpSocket};
use std::sync::Arc;
use std::time::Duration;

use agoge_engine::language::MAX_FILE_BYTES;
use agoge_play::Action;
use axum::extract::rejection::{JsonRejection, QueryRejection};
use axum::extract::{self, DefaultBodyLimit, Path, Query, Request};
use axum::http::header::{
    CONTENT_DISPOSITION, CONTENT_LENGTH, CONTENT_SECURITY_POLICY, CONTENT_TYPE,
};
use axum::http::{HeaderValue, StatusCode};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router, body};
use serde::Deserialize;
use serde_json::{Value, json};

use tokio::sync::Semaphore;

use super::connections::PATIENCE;
use super::guard::Guard;
use super::library::Library;
use super::lobby::{GameRequest, Lobby};
use super::{analysis, assets, studio};

use super::refusal::Refusal;

const MAX_BODY_BYTES: usize = 4096;
const MAX_ANALYSIS_BYTES: usize = 256 << 10;
/// Room for the largest rules file, as JSON escapes it.
const MAX_STUDIO_BYTES: usize = 2 * MAX_FILE_BYTES;
/// The most requests of the analysis board that are worked on, or wait for a search, at once.
pub const MAX_WORKERS: usize = 32;
/// How long a request for a newer view is held.
const LONGEST_WAIT: Duration = Duration::from_secs(25);
/// The Content-Security-Policy of everything but a report. The rules editor makes its own styles.
const PAGE_POLICY: &str = "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; frame-ancestors 'none'";
/// A report's Content-Security-Policy. It came from a file, so its script gets no access to the
/// games.
const REPORT_POLICY: &str = "sandbox allow-scripts; default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'";

/// What all the routes share.
pub struct State {
    pub library: Library,
    pub lobby: Lobby,
    pub queue: Arc<studio::Queue>,
    pub address: SocketAddr,
    pub workers: Arc<Semaphore>,
}

pub type Answer = Result<Json<Value>, Refusal>;
pub type Shared = extract::State<Arc<State>>;
type Reply = Result<Response, Refusal>;

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        (self.0, Json(json!({ "error": self.1 }))).into_response()
    }
}

impl From<JsonRejection> for Refusal {
    fn from(rejection: JsonRejection) -> Self {
        let is_unreadable = rejection.status() == StatusCode::UNPROCESSABLE_ENTITY;
        Self(
            if is_unreadable { StatusCode::BAD_REQUEST } else { rejection.status() },
            rejection.body_text(),
        )
    }
}

impl State {
    /// Does work that takes time on a thread of its own. Its error is the request's fault.
    pub async fn work(
        &self,
        work: impl FnOnce() -> anyhow::Result<Value> + Send + 'static,
    ) -> Answer {
        let permit = self.workers.clone().try_acquire_owned();
        let permit = permit.map_err(|_| Refusal::busy("Too many requests are waiting."))?;
        let done = tokio::task::spawn_blocking(move || (work(), permit).0).await;
        let failure =
            |_| Refusal(StatusCode::INTERNAL_SERVER_ERROR, "That request failed.".to_owned());
        done.map_err(failure)?.map(Json).map_err(|error| Refusal::bad(format!("{error:#}")))
    }
}

pub fn router(state: State, guard: Guard) -> Router {
    Router::new()
        .route("/", get(|| asset(Path("index.html".to_owned()))))
        .route("/{name}", get(asset))
        .route(
            "/vendor/{name}",
            get(|Path(name): Path<String>| asset(Path(format!("vendor/{name}")))),
        )
        .route("/api/address", get(address))
        .route("/runs/{id}/report", get(report))
        .route("/api/runs", get(list_runs))
        .route("/api/runs/{id}/levels", get(levels))
        .route("/api/games", post(open_game))
        .route("/api/seats/{token}", get(view).post(act))
        .route("/api/seats/{token}/pgn", get(pgn))
        .merge(analysis::routes())
        .merge(studio::routes())
        .fallback(async || Refusal::missing("page"))
        .layer(DefaultBodyLimit::disable())
        .layer(middleware::from_fn_with_state(Arc::new(guard), screen))
        .with_state(Arc::new(state))
}

/// Reads a request's body, so that no route waits for one that never comes.
async fn whole(request: Request, limit: usize) -> Result<Request, Refusal> {
    let (head, body) = request.into_parts();
    let late =
        |_| Refusal(StatusCode::REQUEST_TIMEOUT, "The body did not come in time.".to_owned());
    let long =
        |_| Refusal(StatusCode::PAYLOAD_TOO_LARGE, format!("A body is at most {limit} bytes."));
    let read = tokio::time::timeout(PATIENCE, body::to_bytes(body, limit)).await;
    Ok(Request::from_parts(head, read.map_err(late)?.map_err(long)?.into()))
}

/// Gives the router's own refusals, such as 405, the body that all the others have.
fn with_json_error(mut response: Response) -> Response {
    let (status, json) = (response.status(), HeaderValue::from_static("application/json"));
    if status.as_u16() >= 400 && response.headers().get(CONTENT_TYPE) != Some(&json) {
        let cause = format!("{}.", status.canonical_reason().unwrap_or("Refused"));
        *response.body_mut() = json!({ "error": cause }).to_string().into();
        response.headers_mut().remove(CONTENT_LENGTH);
        response.headers_mut().insert(CONTENT_TYPE, json);
    }
    response
}

/// Lets the guard check a request, and adds the security headers to the response.
async fn screen(guard: extract::State<Arc<Guard>>, request: Request, next: Next) -> Response {
    let admitted = async {
        guard.check(request.headers())?;
        let limit = match request.uri().path() {
            path if path.starts_with(studio::PREFIX) => {
                guard.check_is_owner(request.headers()).map(|()| MAX_STUDIO_BYTES)?
            }
            path if path.starts_with("/api/analysis/") => MAX_ANALYSIS_BYTES,
            _ => MAX_BODY_BYTES,
        };
        whole(request, limit).await
    };
    let mut response = match admitted.await {
        Ok(request) => with_json_error(next.run(request).await),
        Err(refusal) => refusal.into_response(),
    };
    for (name, value) in [
        ("content-security-policy", PAGE_POLICY),
        ("cache-control", "no-store"),
        ("referrer-policy", "same-origin"),
        ("x-content-type-options", "nosniff"),
    ] {
        response.headers_mut().entry(name).or_insert(HeaderValue::from_static(value));
    }
    response
}

async fn asset(Path(name): Path<String>) -> Reply {
    let (kind, text) = assets::find(&name).ok_or_else(|| Refusal::missing("page"))?;
    Ok(([(CONTENT_TYPE, kind)], text).into_response())
}

/// The address at which another machine can reach the server, or `null` if none can.
async fn address(state: Shared) -> Json<Option<SocketAddr>> {
    // Connecting a UDP socket sends nothing. It only picks the interface that leads out.
    let outward = || {
        UdpSocket::bind("0.0.0.0:0")
            .and_then(|socket| socket.connect("192.0.2.1:9").and_then(|()| socket.local_addr()))
    };
    let own =
        if state.address.ip().is_unspecified() { outward().ok() } else { Some(state.address) };
    Json(
        own.filter(|own| !own.ip().is_loopback())
            .map(|own| SocketAddr::new(own.ip(), state.address.port())),
    )
}

async fn report(state: Shared, Path(id): Path<String>) -> Reply {
    let html = state.library.find(&id)?.1.report().ok_or_else(|| Refusal::missing("report"))?;
    let headers =
        [(CONTENT_TYPE, "text/html; charset=utf-8"), (CONTENT_SECURITY_POLICY, REPORT_POLICY)];
    Ok((headers, html).into_response())
}

async fn list_runs(state: Shared) -> Json<Vec<Value>> {
    Json(state.library.describe())
}

async fn levels(state: Shared, Path(id): Path<String>) -> Result<Json<Value>, Refusal> {
    state.library.find(&id)?.1.levels().map(Json).map_err(Refusal::bad)
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct NewGame {
    /// The run's id or its key.
    run: Value,
    /// The seats that people take.
    people: Vec<String>,
    level: Option<usize>,
    advice: Option<bool>,
    seed: Option<u64>,
}

async fn open_game(
    state: Shared,
    body: Result<Json<NewGame>, JsonRejection>,
) -> Result<Json<Value>, Refusal> {
    let Json(NewGame { run, people, level, advice, seed }) = body?;
    let (run, served) = match run {
        Value::String(key) => state.library.find(&key)?,
        id if id.is_u64() => state.library.find(&id.to_string())?,
        _ => return Err(Refusal::bad("`run` is a run's id or its key.")),
    };
    let seats: Vec<String> =
        agoge_play::seats(served.run.variant()).into_iter().map(|seat| seat.id).collect();
    if people.is_empty() || !people.iter().all(|seat| seats.contains(seat)) {
        return Err(Refusal::bad(format!("`people` lists one or more of: {}.", seats.join(", "))));
    }
    let request = GameRequest {
        run: (run, served.clone()),
        allows_advice: advice.unwrap_or(people.len() == 1),
        people: seats.iter().map(|seat| people.contains(seat)).collect(),
        level,
        seed,
    };
    state.lobby.open(request).await.map(Json)
}

#[derive(Deserialize)]
struct Since {
    after: Option<u64>,
    /// The most milliseconds to wait.
    wait: Option<u64>,
}

async fn view(
    state: Shared,
    Path(token): Path<String>,
    since: Result<Query<Since>, QueryRejection>,
) -> Reply {
    let Query(Since { after, wait }) =
        since.map_err(|rejection| Refusal::bad(rejection.body_text()))?;
    let (after, wait) =
        (after.unwrap_or(0), wait.map_or(LONGEST_WAIT, Duration::from_millis).min(LONGEST_WAIT));
    let mut view = state.lobby.find(&token)?.view;
    let _ = tokio::time::timeout(wait, view.wait_for(|view| view.version > after)).await;
    // A closed channel means that the game's thread has failed. Without an error, the page would
    // ask again at once, for ever.
    view.has_changed().map_err(|_| Refusal::missing("game"))?;
    let json = view.borrow().json.to_string();
    Ok(([(CONTENT_TYPE, "application/json")], json).into_response())
}

async fn act(
    state: Shared,
    Path(token): Path<String>,
    body: Result<Json<Action>, JsonRejection>,
) -> Result<Json<Value>, Refusal> {
    state.lobby.find(&token)?.act(body?.0).await.map(Json)
}

async fn pgn(state: Shared, Path(token): Path<String>) -> Reply {
    let text = state.lobby.find(&token)?.act(Action::Pgn).await?;
    let headers = [
        (CONTENT_TYPE, "application/x-chess-pgn; charset=utf-8"),
        (CONTENT_DISPOSITION, "attachment; filename=\"game.pgn\""),
    ];
    Ok((headers, text.as_str().unwrap_or_default().to_owned()).into_response())
}

//! The open games, and the private links to their seats.

use std::collections::HashMap;
use std::sync::mpsc::{self, SyncSender};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use agoge_play::{Action, GameSettings, seats};
use serde_json::{Value, json};
use tokio::sync::{oneshot, watch};

use super::host::{Host, Published, Publisher, Request, SearchPermits};
use super::library::ServedRun;

use super::refusal::Refusal;
use super::sync::lock;

const MAX_GAMES: usize = 64;
/// A game that nobody has looked at for this long may be dropped to make room, as may one that is
/// over.
const ABANDONED: Duration = Duration::from_secs(600);
/// The limit on one search. A large residual net would take minutes at the strongest level.
const LONGEST_SEARCH: Duration = Duration::from_secs(10);
const MAX_WAITING_ACTIONS: usize = 8;

/// What a seat's token gives access to: its view, and a way to act.
#[derive(Clone)]
pub struct Link {
    seat: usize,
    requests: SyncSender<Request>,
    pub view: watch::Receiver<Published>,
}

struct OpenGame {
    /// The link of each person's seat, by its token.
    links: HashMap<String, Link>,
    last_used: Instant,
}

/// All the open games.
pub struct Lobby {
    games: Mutex<Vec<OpenGame>>,
    permits: Arc<SearchPermits>,
    seed: u64,
}

/// A checked request for a new game.
pub struct GameRequest {
    /// The run's id in the routes, and the run.
    pub run: (usize, Arc<ServedRun>),
    pub people: Vec<bool>,
    pub level: Option<usize>,
    pub allows_advice: bool,
    pub seed: Option<u64>,
}

impl Link {
    pub async fn act(&self, action: Action) -> Result<Value, Refusal> {
        let (sender, answer) = oneshot::channel();
        let sent = self.requests.try_send((self.seat, action, sender));
        sent.map_err(|_| Refusal::busy("This game has too many requests waiting."))?;
        answer.await.map_err(|_| Refusal::missing("game"))?.map_err(Refusal::bad)
    }
}

impl Lobby {
    pub fn new(searches: usize, seed: u64) -> Self {
        Self { games: Mutex::default(), permits: Arc::new(SearchPermits::new(searches)), seed }
    }

    pub fn permits(&self) -> Arc<SearchPermits> {
        self.permits.clone()
    }

    pub fn find(&self, token: &str) -> Result<Link, Refusal> {
        let mut games = lock(&self.games);
        let game = games.iter_mut().find(|game| game.links.contains_key(token));
        let game = game.ok_or_else(|| Refusal::missing("game"))?;
        game.last_used = Instant::now();
        Ok(game.links[token].clone())
    }

    /// Starts a game, and gives a token for each person's seat.
    pub async fn open(&self, request: GameRequest) -> Result<Value, Refusal> {
        let GameRequest { run: (run_id, served), people, level, allows_advice, seed } = request;
        let players = [served.strength(level)?, served.strength(None)?]
            .map(|strength| strength.player(served.run.path()));
        let seats = seats(served.run.variant());
        let (requests, inbox) = mpsc::sync_channel(MAX_WAITING_ACTIONS);
        let (mut links, mut publishers, mut tokens) = (HashMap::new(), Vec::new(), Vec::new());
        for (seat, about) in seats.iter().enumerate().filter(|&(seat, _)| people[seat]) {
            let (sender, view) = watch::channel(Published::default());
            let token = format!("{:032x}", rand::random::<u128>());
            tokens.push(json!({ "seat": about.id, "label": about.label, "token": token }));
            links.insert(token, Link { seat, requests: requests.clone(), view });
            publishers.push(Publisher {
                seat,
                heading: json!({ "run": run_id, "seat": about }),
                sender,
            });
        }
        let some_token = links.keys().next().cloned().unwrap_or_default();
        self.admit(OpenGame { links, last_used: Instant::now() })?;
        let settings = GameSettings {
            variant: served.run.variant().name.clone(),
            people,
            allows_advice,
            machine: level.map_or("Agoge".to_owned(), |level| format!("Agoge level {level}")),
            seed: seed.map_or_else(rand::random, |seed| seed ^ self.seed),
            date: agoge_jobs::today(),
            longest_search: Some(LONGEST_SEARCH),
        };
        let (ready, readiness) = oneshot::channel();
        let host = Host { inbox, publishers, permits: self.permits.clone(), ready: Some(ready) };
        std::thread::spawn(move || served.nets.host(host, players, settings));
        let failure = match readiness.await {
            Ok(Ok(())) => return Ok(json!({ "seats": tokens })),
            Ok(Err(error)) => Refusal::bad(error),
            Err(_) => Refusal::missing("game"),
        };
        lock(&self.games).retain(|game| !game.links.contains_key(&some_token));
        Err(failure)
    }

    /// Adds a game. If there is no room, it drops a spare game's links, which ends that game's
    /// thread.
    fn admit(&self, game: OpenGame) -> Result<(), Refusal> {
        let mut games = lock(&self.games);
        if games.len() >= MAX_GAMES {
            let is_spare = |game: &OpenGame| {
                game.last_used.elapsed() > ABANDONED
                    || game.links.values().all(|link| link.view.borrow().is_over)
            };
            let spare = (0..games.len())
                .filter(|&n| is_spare(&games[n]))
                .min_by_key(|&n| games[n].last_used);
            games.swap_remove(
                spare.ok_or_else(|| Refusal::busy("Too many games are being played."))?,
            );
        }
        games.push(game);
        Ok(())
    }
}

//! The open games, each on a thread of its own, and the private links to their seats.

use std::collections::HashMap;
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::time::{Duration, Instant};

use agoge_engine::{Bitboard, Rules, with_rules};
use agoge_selfplay::net::Encoder;
use agoge_selfplay::player::Style;
use agoge_selfplay::run::{Run, RunError};
use agoge_verdict::levels::Strength;
use serde_json::{Value, json};
use tokio::sync::{oneshot, watch};

use super::command::Command;
use super::duel::Duel;
use super::library::Shelved;
use super::table::{self, Action, Table, Terms};
use super::{Refusal, lock};

const MAX_GAMES: usize = 64;
/// When there is no room, a game goes that is over or that nobody has looked at for so long.
const ABANDONED: Duration = Duration::from_secs(600);
const MAX_WAITING_ACTIONS: usize = 8;

type Answer = Result<Value, &'static str>;
type Request = (usize, Action, oneshot::Sender<Answer>);

/// A seat's view as JSON. Its version moves on only when it changes, so that says nothing either.
#[derive(Clone, Default)]
pub struct Published {
    pub version: u64,
    pub json: Arc<str>,
    is_over: bool,
}

#[derive(Clone)]
pub struct Link {
    seat: usize,
    requests: SyncSender<Request>,
    pub view: watch::Receiver<Published>,
}

struct OpenGame {
    /// By their tokens.
    links: HashMap<String, Link>,
    last_used: Instant,
}

/// Lets so many searches run at once.
struct Gate {
    free: Mutex<usize>,
    freed: Condvar,
}

pub struct Lobby {
    games: Mutex<Vec<OpenGame>>,
    gate: Arc<Gate>,
    seed: u64,
}

pub struct Invitation {
    pub run: (usize, Arc<Shelved>),
    pub people: Vec<bool>,
    pub level: Option<usize>,
    pub allows_advice: bool,
    pub seed: Option<u64>,
}

impl Gate {
    fn pass<T>(&self, search: impl FnOnce() -> T) -> T {
        struct Ticket<'a>(&'a Gate);
        impl Drop for Ticket<'_> {
            fn drop(&mut self) {
                *lock(&self.0.free) += 1;
                self.0.freed.notify_one();
            }
        }
        let waited = self.freed.wait_while(lock(&self.free), |free| *free == 0);
        *waited.unwrap_or_else(PoisonError::into_inner) -= 1;
        let _ticket = Ticket(self);
        search()
    }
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
        let gate = Arc::new(Gate { free: Mutex::new(searches), freed: Condvar::new() });
        Self { games: Mutex::default(), gate, seed }
    }

    pub fn find(&self, token: &str) -> Result<Link, Refusal> {
        let mut games = lock(&self.games);
        let game = games.iter_mut().find(|game| game.links.contains_key(token));
        let game = game.ok_or_else(|| Refusal::missing("game"))?;
        game.last_used = Instant::now();
        Ok(game.links[token].clone())
    }

    /// Gives a token for each person's seat.
    pub async fn open(&self, invitation: Invitation) -> Result<Value, Refusal> {
        let Invitation { run: (run_id, shelved), people, level, allows_advice, seed } = invitation;
        let strengths = [shelved.strength(level)?, shelved.strength(None)?];
        let seats = table::seats(shelved.run.variant());
        let (requests, inbox) = mpsc::sync_channel(MAX_WAITING_ACTIONS);
        let (mut links, mut outlets, mut tokens) = (HashMap::new(), Vec::new(), Vec::new());
        for (seat, about) in seats.iter().enumerate().filter(|&(seat, _)| people[seat]) {
            let (outlet, view) = watch::channel(Published::default());
            let token = format!("{:032x}", rand::random::<u128>());
            tokens.push(json!({ "seat": about.id, "label": about.label, "token": token }));
            links.insert(token, Link { seat, requests: requests.clone(), view });
            outlets.push(Outlet { seat, heading: json!({ "run": run_id, "seat": about }), outlet });
        }
        let some_token = links.keys().next().cloned().unwrap_or_default();
        self.admit(OpenGame { links, last_used: Instant::now() })?;
        let terms = Terms {
            variant: shelved.run.variant().name.clone(),
            people,
            allows_advice,
            machine: level.map_or("Agoge".to_owned(), |level| format!("Agoge level {level}")),
            seed: seed.map_or_else(rand::random, |seed| seed ^ self.seed),
        };
        let (ready, readiness) = oneshot::channel();
        let host = Host { inbox, outlets, gate: self.gate.clone(), ready: Some(ready) };
        std::thread::spawn(move || {
            with_rules!(shelved.run.variant(), |rules| host.seat(
                &shelved.run,
                rules,
                strengths,
                terms
            ))
        });
        let failure = match readiness.await {
            Ok(Ok(())) => return Ok(json!({ "seats": tokens })),
            Ok(Err(error)) => Refusal::bad(error),
            Err(_) => Refusal::missing("game"),
        };
        lock(&self.games).retain(|game| !game.links.contains_key(&some_token));
        Err(failure)
    }

    /// Dropping a game's links ends its thread.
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

struct Outlet {
    seat: usize,
    /// Which run and seat this is.
    heading: Value,
    outlet: watch::Sender<Published>,
}

/// A game's thread.
struct Host {
    inbox: Receiver<Request>,
    outlets: Vec<Outlet>,
    gate: Arc<Gate>,
    ready: Option<oneshot::Sender<Result<(), RunError>>>,
}

impl Host {
    /// The strengths are the machine's and the adviser's.
    fn seat<B: Bitboard>(
        mut self,
        run: &Run,
        rules: &Rules<B>,
        strengths: [Strength; 2],
        terms: Terms,
    ) {
        let encoder = Encoder::new(rules);
        let load = |strength: Strength| run.load_net(strength.net, encoder.layout());
        match load(strengths[0]).and_then(|(first, _)| Ok([first, load(strengths[1])?.0])) {
            Ok(nets) => {
                let [machine, adviser] =
                    [0, 1].map(|n| Style::Search(&nets[n], strengths[n].options()));
                if rules.definition().has_command() {
                    self.host(&mut Command::new(&encoder, machine, adviser, terms));
                } else {
                    self.host(&mut Duel::new(&encoder, machine, adviser, terms));
                }
            }
            Err(error) => self.announce(Err(error)),
        }
    }

    fn announce(&mut self, readiness: Result<(), RunError>) {
        if let Some(ready) = self.ready.take() {
            let _ = ready.send(readiness);
        }
    }

    fn host(&mut self, table: &mut dyn Table) {
        self.publish(table);
        self.announce(Ok(()));
        loop {
            if table.awaits_a_machine() {
                self.gate.pass(|| table.run_machine());
                self.publish(table);
                continue;
            }
            let Ok((seat, action, reply)) = self.inbox.recv() else { return };
            let answer = match action.takes_a_search() {
                true => self.gate.pass(|| table.act(seat, action)),
                false => table.act(seat, action),
            };
            self.publish(table);
            let _ = reply.send(answer);
        }
    }

    fn publish(&self, table: &mut dyn Table) {
        for Outlet { seat, heading, outlet } in &self.outlets {
            let view = table.view(*seat);
            let (is_over, mut object) = (view.ending.is_some(), heading.clone());
            object["view"] = json!(view);
            outlet.send_if_modified(|published| {
                object["version"] = published.version.into();
                let as_before = object.to_string();
                let has_changed = *published.json != as_before;
                if has_changed {
                    let version = published.version + 1;
                    object["version"] = version.into();
                    *published = Published { version, json: object.to_string().into(), is_over };
                }
                has_changed
            });
        }
    }
}

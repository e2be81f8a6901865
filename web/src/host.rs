//! A game's thread: it takes the seats' requests, runs the machine, and publishes the views.

use std::sync::mpsc::Receiver;
use std::sync::{Arc, Condvar, Mutex, PoisonError};

use agoge_arena::levels::Strength;
use agoge_engine::session::Seat;
use agoge_engine::{Bitboard, Rules};
use agoge_search::Stop;
use agoge_store::{Roster, Run, RunError};
use serde_json::{Value, json};
use tokio::sync::{oneshot, watch};

use super::game::HostedGame;
use super::lock;
use super::messages::{Action, Terms};

type Answer = Result<Value, &'static str>;
pub type Request = (usize, Action, oneshot::Sender<Answer>);

/// A seat's view as JSON. Its version moves on only when it changes, so that says nothing either.
#[derive(Clone, Default)]
pub struct Published {
    pub version: u64,
    pub json: Arc<str>,
    pub is_over: bool,
}

/// Lets so many searches run at once.
pub struct Gate {
    free: Mutex<usize>,
    freed: Condvar,
}

impl Gate {
    pub fn new(searches: usize) -> Self {
        Self { free: Mutex::new(searches), freed: Condvar::new() }
    }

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

pub struct Outlet {
    pub seat: usize,
    /// Which run and seat this is.
    pub heading: Value,
    pub outlet: watch::Sender<Published>,
}

pub struct Host {
    pub inbox: Receiver<Request>,
    pub outlets: Vec<Outlet>,
    pub gate: Arc<Gate>,
    pub ready: Option<oneshot::Sender<Result<(), RunError>>>,
}

impl Host {
    /// The strengths are the machine's and the adviser's.
    pub fn seat<B: Bitboard>(
        mut self,
        run: &Run,
        rules: &Rules<B>,
        strengths: [Strength; 2],
        terms: Terms,
    ) {
        let roster = Roster::of(run, rules);
        let enter =
            |strength: Strength| roster.entrant(&strength.player(run.path()), &Stop::default());
        match enter(strengths[0]).and_then(|machine| Ok((machine, enter(strengths[1])?))) {
            Ok((machine, adviser)) => {
                self.host(&mut HostedGame::new(rules, &machine, &adviser, terms))
            }
            Err(error) => self.announce(Err(error)),
        }
    }

    fn announce(&mut self, readiness: Result<(), RunError>) {
        if let Some(ready) = self.ready.take() {
            let _ = ready.send(readiness);
        }
    }

    fn host<B: Bitboard>(&mut self, game: &mut HostedGame<B>) {
        self.publish(game);
        self.announce(Ok(()));
        loop {
            if game.awaits_a_machine() {
                self.gate.pass(|| game.run_machine());
                self.publish(game);
                continue;
            }
            let Ok((seat, action, reply)) = self.inbox.recv() else { return };
            let answer = match action.takes_a_search() {
                true => self.gate.pass(|| game.act(Seat(seat), action)),
                false => game.act(Seat(seat), action),
            };
            self.publish(game);
            let _ = reply.send(answer);
        }
    }

    fn publish<B: Bitboard>(&self, game: &HostedGame<B>) {
        for Outlet { seat, heading, outlet } in &self.outlets {
            let view = game.view(Seat(*seat));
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

//! A game's thread: it takes the seats' requests, runs the machine, and publishes the views.

use std::sync::mpsc::Receiver;
use std::sync::{Arc, Condvar, Mutex, PoisonError};

use agoge_arena::PlayerSpec;
use agoge_engine::Bitboard;
use agoge_engine::session::Seat;
use agoge_play::{Action, GameSettings, HostedGame};
use agoge_search::Stop;
use agoge_store::{Roster, RunError};
use serde_json::{Value, json};
use tokio::sync::{oneshot, watch};

use super::analysis::Analyses;
use super::sync::lock;

type Answer = Result<Value, String>;
/// A seat's number, its action, and the channel for the answer.
pub type Request = (usize, Action, oneshot::Sender<Answer>);

/// A seat's view as JSON. The version goes up only when the view changes, so it reveals nothing of
/// what other seats do.
#[derive(Clone, Default)]
pub struct Published {
    pub version: u64,
    pub json: Arc<str>,
    pub is_over: bool,
}

/// A semaphore that limits the searches that run at once.
pub struct SearchPermits {
    free: Mutex<usize>,
    freed: Condvar,
}

impl SearchPermits {
    pub fn new(searches: usize) -> Self {
        Self { free: Mutex::new(searches), freed: Condvar::new() }
    }

    pub fn with_one<T>(&self, search: impl FnOnce() -> T) -> T {
        struct Permit<'a>(&'a SearchPermits);
        impl Drop for Permit<'_> {
            fn drop(&mut self) {
                *lock(&self.0.free) += 1;
                self.0.freed.notify_one();
            }
        }
        let waited = self.freed.wait_while(lock(&self.free), |free| *free == 0);
        *waited.unwrap_or_else(PoisonError::into_inner) -= 1;
        let _permit = Permit(self);
        search()
    }
}

/// The channel on which one person's seat is sent its views.
pub struct Publisher {
    pub seat: usize,
    /// The JSON keys that say which run and seat this is. The view is added to them.
    pub heading: Value,
    pub sender: watch::Sender<Published>,
}

/// The ends of the channels that a game's thread holds.
pub struct Host {
    pub inbox: Receiver<Request>,
    pub publishers: Vec<Publisher>,
    pub permits: Arc<SearchPermits>,
    /// Takes the news that the game has begun, or that its nets could not be loaded.
    pub ready: Option<oneshot::Sender<Result<(), RunError>>>,
}

/// The nets of one run, which all its games share, whatever its bitboard type.
pub trait SharedNets: Analyses + Send + Sync {
    /// Runs a game until its links are dropped. The players are the opponent and the adviser.
    fn host(&self, host: Host, players: [PlayerSpec; 2], settings: GameSettings);
}

impl<B: Bitboard> SharedNets for Roster<'_, B> {
    fn host(&self, mut host: Host, players: [PlayerSpec; 2], settings: GameSettings) {
        let enter = |player| self.entrant(player, &Stop::default());
        match enter(&players[0]).and_then(|opponent| Ok((opponent, enter(&players[1])?))) {
            Ok((opponent, adviser)) => {
                self.release_unused();
                host.host(&mut HostedGame::new(self.rules(), &opponent, &adviser, settings));
            }
            Err(error) => host.announce(Err(error)),
        }
    }
}

impl Host {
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
                self.permits.with_one(|| game.run_machine());
                self.publish(game);
                continue;
            }
            let Ok((seat, action, reply)) = self.inbox.recv() else { return };
            let answer = match action.takes_a_search() {
                true => self.permits.with_one(|| game.act(Seat(seat), action)),
                false => game.act(Seat(seat), action),
            };
            self.publish(game);
            let _ = reply.send(answer);
        }
    }

    fn publish<B: Bitboard>(&self, game: &HostedGame<B>) {
        for Publisher { seat, heading, sender } in &self.publishers {
            let view = game.view(Seat(*seat));
            let (is_over, mut object) = (view.ending.is_some(), heading.clone());
            object["view"] = json!(view);
            sender.send_if_modified(|published| {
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

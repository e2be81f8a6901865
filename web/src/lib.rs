//! Play in a browser. `docs/browser.md` lists the routes.
//!
//! The `lobby` gives each game a `host`, on whose thread the `game` keeps the truth and makes a view
//! for each seat. The `routes` hand out those views, and can reach nothing else of a game.

mod connections;
mod figures;
mod game;
mod guard;
mod host;
mod library;
mod lobby;
mod messages;
mod refusal;
mod routes;
mod sync;

use std::io;
use std::net::TcpListener;
use std::sync::Arc;

use agoge_store::Run;

/// How the server is to run.
pub struct Options {
    /// Host names to answer to, besides `localhost` and addresses.
    pub hosts: Vec<String>,
    /// How many searches may run at once.
    pub searches: usize,
    pub seed: u64,
}

/// Serves until the process ends.
pub fn serve(listener: TcpListener, runs: Vec<Run>, options: Options) -> io::Result<()> {
    let guard = guard::Guard::new(listener.local_addr()?, options.hosts);
    let state = routes::State {
        runs: runs
            .into_iter()
            .map(|run| Arc::new(library::ServedRun::new(run, options.searches.div_ceil(2))))
            .collect(),
        lobby: lobby::Lobby::new(options.searches, options.seed),
    };
    listener.set_nonblocking(true)?;
    tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
        let listener = tokio::net::TcpListener::from_std(listener)?;
        connections::accept(listener, routes::router(state, guard)).await
    })
}

//! Agoge in a browser. `docs/browser.md` lists the routes.
//!
//! The `lobby` gives each game a `host`, on whose thread the game keeps the truth and makes a view for
//! each seat. The `routes` hand out those views, and can reach nothing else of a game. The `analysis`
//! board is open to all, and the `studio` to the owner. A page made by `share` needs no server.

mod analysis;
mod assets;
mod connections;
mod guard;
mod host;
mod library;
mod lobby;
mod refusal;
mod routes;
mod share;
mod studio;
mod sync;

use std::io;
use std::net::TcpListener;
use std::path::PathBuf;
use std::sync::Arc;

use agoge_store::Run;
pub use share::shared_page;

/// How the server is to run.
pub struct Options {
    /// Host names to answer to, besides `localhost` and addresses.
    pub hosts: Vec<String>,
    /// The secret by which the owner is known.
    pub key: String,
    /// The program that the studio starts to rate a variant.
    pub program: PathBuf,
    /// How many searches may run at once, and the threads of a rating.
    pub threads: usize,
    pub seed: u64,
}

/// Serves until the process ends.
pub fn serve(listener: TcpListener, runs: Vec<Run>, options: Options) -> io::Result<()> {
    let address = listener.local_addr()?;
    let guard = guard::Guard::new(address, options.hosts, options.key);
    let state = routes::State {
        library: library::Library::new(runs, options.threads.div_ceil(2)),
        lobby: lobby::Lobby::new(options.threads, options.seed),
        queue: Arc::new(studio::Queue::open(options.program, options.threads)),
        address,
        workers: Arc::new(tokio::sync::Semaphore::new(routes::MAX_WORKERS)),
    };
    listener.set_nonblocking(true)?;
    tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
        let listener = tokio::net::TcpListener::from_std(listener)?;
        connections::accept(listener, routes::router(state, guard)).await
    })
}

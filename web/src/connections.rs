//! Accepts connections, and keeps idle ones from using up the server.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use axum::Router;
use hyper::server::conn::http1;
use hyper::service::{Service, service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use tokio::net::{TcpListener, TcpStream};
use tokio::task::AbortHandle;

use super::sync::lock;

/// A connection is closed if a request's head, or its body, takes longer than this to come.
pub const PATIENCE: Duration = Duration::from_secs(30);
const MAX_CONNECTIONS: u64 = 4096;
/// The file descriptors that are kept for reading runs.
const SPARE_DESCRIPTORS: u64 = 64;
/// The most that a request's head may take.
const MAX_HEAD_BYTES: usize = 32 << 10;

struct Connection {
    task: AbortHandle,
    is_being_answered: Arc<AtomicBool>,
}

/// The open connections, by the order in which they came.
type Connections = Arc<Mutex<BTreeMap<u64, Connection>>>;

/// Raises the limit on open files as far as is wanted and allowed, and gives the connections that fit.
fn capacity() -> usize {
    let Rlimit { current, maximum } = getrlimit(Resource::Nofile);
    let wanted = (MAX_CONNECTIONS + SPARE_DESCRIPTORS).min(maximum.unwrap_or(u64::MAX));
    let current = current.unwrap_or(u64::MAX);
    let is_granted = current >= wanted
        || setrlimit(Resource::Nofile, Rlimit { current: Some(wanted), maximum }).is_ok();
    let limit = if is_granted { wanted } else { current };
    limit.saturating_sub(SPARE_DESCRIPTORS).max(limit / 2) as usize
}

/// Answers connections for ever. When there are too many, the oldest idle one makes room.
pub async fn accept(listener: TcpListener, router: Router) -> ! {
    let (capacity, open) = (capacity(), Connections::default());
    let mut number = 0;
    loop {
        let Ok((stream, _)) = listener.accept().await else {
            tokio::time::sleep(Duration::from_millis(50)).await;
            continue;
        };
        number += 1;
        let is_being_answered = Arc::<AtomicBool>::default();
        let (answering, all) =
            (answer(stream, router.clone(), is_being_answered.clone()), open.clone());
        let task = tokio::spawn(async move {
            answering.await;
            lock(&all).remove(&number);
        });
        make_room(&mut lock(&open), capacity);
        lock(&open).insert(number, Connection { task: task.abort_handle(), is_being_answered });
        // A connection is closed only when its task next runs.
        tokio::task::yield_now().await;
    }
}

fn make_room(open: &mut BTreeMap<u64, Connection>, capacity: usize) {
    if open.len() >= capacity {
        let idle = open.iter().find(|(_, connection)| !connection.is_being_answered.load(Relaxed));
        let number = idle.or(open.first_key_value()).map(|(&number, _)| number);
        if let Some(connection) = number.and_then(|number| open.remove(&number)) {
            connection.task.abort();
        }
    }
}

async fn answer(stream: TcpStream, router: Router, is_being_answered: Arc<AtomicBool>) {
    let routes = TowerToHyperService::new(router);
    let service = service_fn(move |request| {
        is_being_answered.store(true, Relaxed);
        let (response, is_being_answered) = (routes.call(request), is_being_answered.clone());
        async move {
            let response = response.await;
            is_being_answered.store(false, Relaxed);
            response
        }
    });
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(PATIENCE).max_buf_size(MAX_HEAD_BYTES);
    // A client that goes away or stalls is no fault of the server's.
    let _ = http.serve_connection(TokioIo::new(stream), service).await;
}

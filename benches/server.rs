//! The server's memory and response time with 64 open games and 2,000 idle connections.
//!
//! `scripts/cargo bench --bench server -- [RUN]`, on Linux. Agoge has moved first in each game, at its
//! highest level.

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use serde_json::{Value, json};

const GAMES: usize = 64;
const IDLE_CONNECTIONS: usize = 2000;

fn request(host: &str, path: &str, body: Option<Value>) -> Result<Value> {
    let (method, body) = body.map_or(("GET", String::new()), |body| ("POST", body.to_string()));
    let (mut stream, mut response) = (TcpStream::connect(host)?, String::new());
    write!(
        stream,
        "{method} {path} HTTP/1.0\r\nHost: {host}\r\nContent-Type: application/json\r\n\
         Content-Length: {}\r\n\r\n{body}",
        body.len()
    )?;
    stream.read_to_string(&mut response)?;
    let (head, body) = response.split_once("\r\n\r\n").context("the response has no body")?;
    ensure!(head.contains(" 200 "), "{path}: {response}");
    Ok(serde_json::from_str(body)?)
}

fn measure(host: &str, process: u32) -> Result<()> {
    let print_memory = |state: &str| {
        let status = fs::read_to_string(format!("/proc/{process}/status"))?;
        let megabytes = |key: &str| {
            let line = status.lines().find_map(|line| line.strip_prefix(key))?;
            Some(line.trim_end_matches("kB").trim().parse::<f64>().ok()? * 1024.0 / 1e6)
        };
        let (now, most) = megabytes("VmRSS:").zip(megabytes("VmHWM:")).context("no memory")?;
        println!("{state}: {now:.0} MB, and at most {most:.0} so far");
        anyhow::Ok(())
    };
    print_memory("At the start")?;
    let mut seats = Vec::new();
    for _ in 0..GAMES {
        let game = request(host, "/api/games", Some(json!({"run": 0, "people": ["black"]})))?;
        let token = game["seats"][0]["token"].as_str().context("the game has no seat")?;
        seats.push(format!("/api/seats/{token}"));
    }
    for seat in &seats {
        while request(host, seat, None)?["view"]["asked"].is_null() {
            std::thread::sleep(Duration::from_millis(20));
        }
    }
    print_memory(&format!("With {GAMES} games"))?;
    let connect = |_| TcpStream::connect(host);
    let idle = (0..IDLE_CONNECTIONS).map(connect).collect::<Result<Vec<_>, _>>()?;
    let began = Instant::now();
    seats.iter().try_for_each(|seat| request(host, seat, None).map(drop))?;
    let each = began.elapsed() / GAMES as u32;
    let is_open = |stream: &&TcpStream| {
        stream.set_nonblocking(true).is_ok()
            && stream.peek(&mut [0]).is_err_and(|e| e.kind() == std::io::ErrorKind::WouldBlock)
    };
    print_memory(&format!("With {} idle connections too", idle.iter().filter(is_open).count()))?;
    println!("A request is then answered in {each:.1?}");
    Ok(())
}

fn main() -> Result<()> {
    let run = std::env::args().skip(1).find(|argument| !argument.starts_with('-'));
    let mut server = Command::new(env!("CARGO_BIN_EXE_agoge"))
        .args(["serve", run.as_deref().unwrap_or("shipped:spartan"), "--port", "0"])
        .stdout(Stdio::piped())
        .spawn()?;
    let maximum = getrlimit(Resource::Nofile).maximum;
    setrlimit(Resource::Nofile, Rlimit { current: maximum, maximum })?;
    let mut address = String::new();
    BufReader::new(server.stdout.take().context("no output")?).read_line(&mut address)?;
    let measured =
        measure(address.trim().trim_start_matches("http://").trim_end_matches('/'), server.id());
    server.kill()?;
    server.wait()?;
    measured
}

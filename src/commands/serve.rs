//! `agoge serve`: starts the web server.

use std::fs;
use std::net::TcpListener;

use agoge_jobs::refuse;
use agoge_store::Run;
use anyhow::Result;

use super::say;
use crate::options::Resources;
use crate::progress::note;
use crate::runs;

#[derive(clap::Args)]
pub struct Args {
    /// [default: every run under ./runs, and the shipped ones]
    #[arg(value_name = "RUN")]
    runs: Vec<String>,
    /// 0 takes any free one
    #[arg(long, default_value = "8642")]
    port: u16,
    /// The address to listen on. With 0.0.0.0, other machines can join
    #[arg(long, default_value = "127.0.0.1")]
    host: String,
    /// A name to answer to, besides localhost and addresses; may be repeated
    #[arg(long, value_name = "NAME")]
    allow_host: Vec<String>,
    #[command(flatten)]
    machine: Resources,
}

fn runs_here() -> Vec<Run> {
    let entries = fs::read_dir(Run::HOME).into_iter().flatten().flatten();
    let mut paths: Vec<_> =
        entries.map(|entry| entry.path()).filter(|path| path.is_dir()).collect();
    paths.sort();
    let opened = paths.iter().map(|path| Run::open(path));
    opened
        .filter_map(|run| run.inspect_err(|error| note(format_args!("warning: {error}"))).ok())
        .collect()
}

/// The runs that are served when none is named: the user's own, and then the shipped ones.
fn usual_runs() -> Result<Vec<Run>> {
    Ok(runs_here().into_iter().chain(runs::shipped()?).collect())
}

pub fn run(args: &Args) -> Result<()> {
    let named = args.runs.iter().map(|name| runs::find(name)).collect::<Result<Vec<_>>>()?;
    let runs = if named.is_empty() { usual_runs()? } else { named };
    let listener = match TcpListener::bind((args.host.as_str(), args.port)) {
        Ok(listener) => listener,
        Err(error) => refuse!(
            "cannot listen on {}, port {}: {error}. Try another --port",
            args.host,
            args.port
        ),
    };

    let address = listener.local_addr()?;
    let page = match address.ip().is_unspecified() {
        true => format!("http://localhost:{}/", address.port()),
        false => format!("http://{address}/"),
    };
    say!("{page}");
    let key = format!("{:032x}", rand::random::<u128>());
    note(format_args!("Your studio, to which this link is the key: {page}#/key/{key}"));
    let audience = if address.ip().is_loopback() {
        "this machine"
    } else {
        "anyone who can reach this machine"
    };
    note(format_args!("Serving to {audience}, until Ctrl-C."));
    let hosts = args.allow_host.iter().chain([&args.host]).cloned().collect();
    let options = agoge_web::Options {
        hosts,
        key,
        program: std::env::current_exe()?,
        threads: args.machine.threads(),
        seed: args.machine.seed,
    };
    Ok(agoge_web::serve(listener, runs, options)?)
}

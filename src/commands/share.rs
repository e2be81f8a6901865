//! `agoge share`: writes one page on which anyone can play a run's net.

use std::path::PathBuf;

use agoge_jobs::output::Destination;
use anyhow::Result;

use crate::progress::note;
use crate::runs;

#[derive(clap::Args)]
pub struct Args {
    /// A run directory, or a variant that has a run or a shipped net
    run: String,
    /// The file to write, or - for standard output
    #[arg(long, value_name = "FILE.html")]
    out: PathBuf,
    /// Replace the file if it exists
    #[arg(long)]
    force: bool,
}

pub fn run(args: &Args) -> Result<()> {
    let (run, destination) =
        (runs::find(&args.run)?, Destination { path: args.out.clone(), may_replace: args.force });
    destination.check_is_free()?;
    let verdict = agoge_verdict::stored(&run)?;
    let (games, name) = (run.newest_net_number()?, &args.run);
    match &verdict {
        None => {
            note(format_args!("warning: the page has no verdict: `agoge report {name}` makes one"))
        }
        Some(verdict) if verdict.games.training < games => note(format_args!(
            "warning: {name} has been trained since its verdict: `agoge report {name}` renews it"
        )),
        Some(_) => {}
    }
    let page = agoge_web::shared_page(&run, verdict.as_ref())?;
    destination.create()?.write_all(page.as_bytes())?;
    let megabytes = page.len() as f64 / 1e6;
    note(format_args!(
        "Wrote {} ({megabytes:.1} MB). It needs no other file, and no network.",
        args.out.display()
    ));
    Ok(())
}

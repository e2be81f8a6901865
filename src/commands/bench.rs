use std::time::Duration;

use agoge_engine::{Variant, with_rules};
use agoge_selfplay::net::{Encoder, Net, Simd};
use agoge_selfplay::run::Run;
use agoge_selfplay::speed::{perft_rate, simulation_rate};
use agoge_verdict::text::count;
use anyhow::Result;

use super::say;
use crate::input;

const TIME_FOR_EACH: Duration = Duration::from_secs(2);

#[derive(clap::Args)]
pub struct Args {
    /// A variant, searched with a fresh net; or a run directory, searched with its own
    #[arg(default_value = "spartan")]
    variant: String,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> Result<()> {
    if input::names_a_run(&args.variant) {
        let run = input::run(&args.variant)?;
        bench(run.variant(), Some(&run), args.json)
    } else {
        bench(&input::variant(&args.variant)?, None, args.json)
    }
}

fn bench(variant: &Variant, run: Option<&Run>, json: bool) -> Result<()> {
    let (leaves, simulations) = with_rules!(variant, |rules| {
        let encoder = Encoder::new(rules);
        let net = match run {
            Some(run) => run.newest_net(encoder.layout())?.0,
            None => Net::untrained(encoder.layout(), 0),
        };
        (
            perft_rate(rules, TIME_FOR_EACH) as u64,
            simulation_rate(&encoder, &net, TIME_FOR_EACH) as u64,
        )
    });
    let (name, simd) = (&variant.name, Simd::best().name());
    if json {
        let object = serde_json::json!({
            "variant": name,
            "perft_nodes_per_second": leaves,
            "simulations_per_second": simulations,
            "simd": simd,
        });
        say!("{object}");
    } else {
        say!("{name} on one thread ({simd})");
        say!("  perft   {:>13} nodes a second", count(leaves));
        say!("  search  {:>13} simulations a second", count(simulations));
    }
    Ok(())
}

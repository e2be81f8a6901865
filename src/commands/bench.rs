//! `agoge bench`: measures speed.

use std::time::Duration;

use agoge_engine::random::seeded;
use agoge_engine::{Bitboard, Rules, Variant, with_rules};
use agoge_jobs::speed::{batched_rate, perft_rate, simulation_rate};
use agoge_jobs::{libtorch, refuse};
use agoge_net::Simd;
use agoge_net::residual::{PlaneEncoder, Weights};
use agoge_store::Run;
use agoge_store::settings::Settings;
use agoge_verdict::text::count;
use anyhow::Result;

use super::say;
use crate::options::{DeviceChoice, NetChoice};
use crate::{input, runs};

const TIME_FOR_EACH: Duration = Duration::from_secs(2);

#[derive(clap::Args)]
pub struct Args {
    /// A variant, searched with a fresh net; or a run directory, searched with its own
    #[arg(default_value = "spartan")]
    variant: String,
    /// With `resnet`: a fresh residual net in batched self-play, against a bare LibTorch loop
    #[arg(long, default_value = "sparse")]
    net: NetChoice,
    /// For --net resnet: settings, as `train` takes them
    #[arg(long, value_name = "FILE")]
    config: Option<String>,
    /// For --net resnet: where it runs
    #[arg(long, default_value = "auto")]
    device: DeviceChoice,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

impl Args {
    pub fn needs_libtorch(&self) -> bool {
        self.net == NetChoice::Resnet
    }
}

pub fn run(args: &Args) -> Result<()> {
    let run = runs::is_named_by(&args.variant).then(|| runs::find(&args.variant)).transpose()?;
    let variant =
        if let Some(run) = &run { run.variant() } else { &input::variant(&args.variant)? };
    match args.net {
        NetChoice::Sparse => bench(variant, run.as_ref(), args.json),
        NetChoice::Resnet => {
            with_rules!(variant, |rules| bench_batches(args, rules))
        }
    }
}

fn bench_batches<B: Bitboard>(args: &Args, rules: &Rules<B>) -> Result<()> {
    let libtorch = libtorch::require()?;
    let (device, mut settings) = (args.device.find()?, Settings::default().for_a_resnet()?);
    if let Some(config) = &args.config {
        let (name, text) = input::config(config)?;
        settings = settings.with_toml(name, &text)?;
    }
    let parts = (PlaneEncoder::new(rules), settings.resnet(), device.accelerator(&settings, 1));
    let (Some(encoder), Some(shape), Some(accelerator)) = parts else {
        refuse!("the residual net needs an open game, and `resnet_blocks` above 0");
    };
    let (grid, start) = (encoder.grid, rules.start());
    let (weights, leaf) = (
        Weights::random(shape, grid, &mut seeded(0, 0)),
        encoder.leaf(start, &start.legal_moves(rules)),
    );
    let bare =
        libtorch.bare_rate(device, &accelerator, (grid, &weights), &leaf, 2 * TIME_FOR_EACH) as u64;
    let played = batched_rate(rules, &settings, &accelerator, weights, 2 * TIME_FOR_EACH)? as u64;
    let (batch, place) = (accelerator.batch, if device.is_cuda() { "cuda" } else { "cpu" });
    if args.json {
        say!(
            "{}",
            serde_json::json!({ "device": place, "batch": batch, "bare_evaluations_per_second": bare, "self_play_evaluations_per_second": played })
        );
    } else {
        say!(
            "{} blocks of {} channels on {place}, in batches of {batch}",
            shape.blocks,
            shape.channels
        );
        say!("  bare loop  {:>11} evaluations a second", count(bare));
        say!("  self-play  {:>11} ({:.0}%)", count(played), 100.0 * played as f64 / bare as f64);
    }
    Ok(())
}

fn bench(variant: &Variant, run: Option<&Run>, json: bool) -> Result<()> {
    let (leaves, simulations) = with_rules!(variant, |rules| {
        (
            perft_rate(rules, TIME_FOR_EACH) as u64,
            simulation_rate(rules, run, TIME_FOR_EACH)? as u64,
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

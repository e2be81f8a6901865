//! `agoge doctor`: checks the installation.

use std::path::{Path, PathBuf};

use agoge_jobs::{Diagnosis, libtorch};
use agoge_net::Simd;
use agoge_store::Run;
use anyhow::{Result, bail};
use rustix::fs::{Access, access, statvfs};

use super::say;

/// The free space that a ten-minute run needs.
const LEAST_GIGABYTES: f64 = 0.5;
/// The free space that a run of several hours needs.
const AMPLE_GIGABYTES: f64 = 5.0;

#[derive(clap::Args)]
pub struct Args {
    /// Where runs are to go
    #[arg(default_value = Run::HOME)]
    directory: PathBuf,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

fn simd() -> Diagnosis {
    let finding = Diagnosis::fine("simd", Simd::best().name());
    match Simd::available().count() {
        1 if cfg!(target_arch = "x86_64") => finding.with_advice(
            "without AVX2 all is slower; a virtual machine may need to be told to pass it on",
        ),
        _ => finding,
    }
}

fn cores() -> Diagnosis {
    match std::thread::available_parallelism() {
        Ok(cores) => Diagnosis::fine("cores", cores),
        Err(error) => Diagnosis::fine("cores", format!("unknown: {error}"))
            .with_advice("pass --threads, or only one is used"),
    }
}

fn disk(directory: &Path) -> Diagnosis {
    let existing = directory.ancestors().find(|path| path.exists()).unwrap_or(Path::new("."));
    let (name, elsewhere) = (directory.display(), "work in another directory, or pass --out");
    let free = match access(existing, Access::WRITE_OK).and_then(|()| statvfs(existing)) {
        Ok(_) if !existing.is_dir() => {
            return Diagnosis::wrong(
                "disk",
                format!("{} is not a directory", existing.display()),
                elsewhere,
            );
        }
        Ok(volume) => volume.f_bavail as f64 * volume.f_frsize as f64 / 1e9,
        Err(error) => {
            return Diagnosis::wrong(
                "disk",
                format!("{name} cannot be written to: {error}"),
                elsewhere,
            );
        }
    };
    let (found, need) = (
        format!("{free:.1} GB free for {name}"),
        "a million games take 2 to 3 GB: free some space",
    );
    match free {
        ..LEAST_GIGABYTES => Diagnosis::wrong("disk", found, need),
        ..AMPLE_GIGABYTES => Diagnosis::fine("disk", found).with_advice(need),
        _ => Diagnosis::fine("disk", found),
    }
}

pub fn run(args: &Args) -> Result<()> {
    let system = format!(
        "{} on {} {}",
        env!("CARGO_PKG_VERSION"),
        std::env::consts::OS,
        std::env::consts::ARCH
    );
    let [library, devices] = libtorch::diagnose();
    let findings = [
        Diagnosis::fine("agoge", system),
        library,
        devices,
        simd(),
        cores(),
        disk(&args.directory),
    ];
    if args.json {
        let object: serde_json::Map<_, _> = findings
            .iter()
            .map(|finding| (finding.subject.to_owned(), serde_json::json!(finding)))
            .collect();
        say!("{}", serde_json::Value::from(object));
    }
    for Diagnosis { subject, ok, found, advice } in findings.iter().filter(|_| !args.json) {
        say!("{:<6}{subject:<10}{found}", if *ok { "ok" } else { "WRONG" });
        if let Some(advice) = advice {
            say!("{:16}({advice})", "");
        }
    }
    if findings.iter().any(|finding| !finding.ok) {
        bail!("something needs mending");
    }
    Ok(())
}

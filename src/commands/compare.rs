//! `agoge compare`: puts verdicts side by side.

use agoge_arena::statistics::Estimate;
use agoge_verdict::Digest;
use agoge_verdict::compare::{self, Difference, Measure};
use agoge_verdict::text::{core_time, count, range};
use anyhow::Result;

use super::say;
use crate::progress::note;
use crate::runs;

#[derive(clap::Args)]
pub struct Args {
    /// From 2 to 26 runs that have verdicts, or verdicts' .json files
    #[arg(value_name = "RUN", required = true, num_args = 2..=26)]
    runs: Vec<String>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> Result<()> {
    let found = args.runs.iter().map(|name| runs::verdict(name)).collect::<Result<Vec<_>>>()?;
    let (verdicts, runs): (Vec<_>, Vec<_>) = found.into_iter().unzip();
    let measures = compare::measures(&verdicts);
    let mut warnings = compare::warnings(&verdicts, &measures, &args.runs);
    for ((run, verdict), name) in runs.iter().zip(&verdicts).zip(&args.runs) {
        warnings.extend(runs::staleness(name, run.as_ref(), verdict)?);
    }
    warnings.iter().for_each(|warning| note(format_args!("warning: {warning}")));
    if args.json {
        let described = verdicts.iter().zip(&args.runs).map(|(verdict, name)| {
            serde_json::json!({"run": name, "variant": verdict.variant, "budget": verdict.budget, "flags": verdict.flags})
        });
        say!(
            "{}",
            serde_json::json!({"runs": described.collect::<Vec<_>>(), "measures": measures, "warnings": warnings})
        );
        return Ok(());
    }
    print_table(&args.runs, &verdicts, &measures)?;
    print_differences(&measures)
}

fn letter(run: usize) -> char {
    char::from(b'A' + run as u8)
}

fn print_table(names: &[String], verdicts: &[Digest], measures: &[Measure]) -> Result<()> {
    for (run, (name, verdict)) in names.iter().zip(verdicts).enumerate() {
        let flags =
            if verdict.flags.is_empty() { "no flags".to_owned() } else { verdict.flags.join(", ") };
        say!("{}: {name} ({}; {flags})", letter(run), verdict.variant);
    }
    let each = |cell: fn(&Digest) -> String| verdicts.iter().map(cell).collect::<Vec<_>>();
    let mut rows = vec![
        ("", (0..verdicts.len()).map(|run| letter(run).to_string()).collect()),
        ("Training", each(|verdict| core_time(verdict.budget.core_seconds))),
        ("Simulations a move", each(|verdict| count(verdict.budget.simulations.into()))),
    ];
    for Measure { label, format, values, .. } in measures {
        let cell = |value: &Option<Estimate>| {
            value.map_or("unknown".to_owned(), |value| {
                format!("{} ({})", format(value.value), range(value, *format))
            })
        };
        rows.push((label, values.iter().map(cell).collect()));
    }
    let width = rows.iter().flat_map(|(_, cells)| cells).map(String::len).max().unwrap_or(0);
    say!("");
    for (label, cells) in rows {
        let cells: Vec<String> = cells.iter().map(|cell| format!("{cell:width$}")).collect();
        say!("{label:22}{}", cells.join("  ").trim_end());
    }
    Ok(())
}

fn print_differences(measures: &[Measure]) -> Result<()> {
    let all = || {
        measures.iter().flat_map(|measure| {
            measure.differences.iter().map(move |difference| (measure, difference))
        })
    };
    let clear = all().filter(|(_, difference)| difference.significant);
    // Chance cannot touch an exact figure, such as the edge of equal armies.
    let total = all().filter(|(_, difference)| difference.estimate.margin() > 0.0).count();
    if clear.clone().next().is_none() {
        say!("\nNo difference is larger than the noise.");
        return Ok(());
    }
    say!("\nLarger than the noise (95%):");
    for (Measure { label, change: (format, unit), .. }, &Difference { run, less, estimate, .. }) in
        clear
    {
        let (label, size) = (label.split(',').next().unwrap_or(label), format(estimate.value));
        say!(
            "  {label}: {} less {} is {size} {unit} ({})",
            letter(run),
            letter(less),
            range(estimate, *format)
        );
    }
    say!("Of {total} such comparisons, about one in twenty would be listed by chance.");
    Ok(())
}

//! `agoge compare`: puts verdicts side by side.

use agoge_arena::statistics::Estimate;
use agoge_jobs::refuse;
use agoge_verdict::Digest;
use agoge_verdict::compare::{self, Difference, FALSE_ALARMS, Measure, RuleDifference};
use agoge_verdict::text::{core_time, count, counted, range};
use anyhow::Result;
use serde_json::json;

use super::say;
use crate::progress::note;
use crate::runs;

#[derive(clap::Args)]
pub struct Args {
    /// From 2 to 26 runs that have verdicts, or verdicts' .json files
    #[arg(value_name = "RUN", required = true, num_args = 2..=26)]
    runs: Vec<String>,
    /// A name for a run, in place of its letter. Repeat it, in the order of the runs
    #[arg(long = "label", value_name = "NAME")]
    labels: Vec<String>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> Result<()> {
    let labels = labels(&args.labels, args.runs.len())?;
    let found = args.runs.iter().map(|name| runs::verdict(name)).collect::<Result<Vec<_>>>()?;
    let (verdicts, runs): (Vec<_>, Vec<_>) = found.into_iter().unzip();
    let measures = compare::measures(&verdicts);
    let rules = compare::rule_differences(&verdicts);
    let names = [&args.labels[..], &args.runs[args.labels.len()..]].concat();
    let mut warnings = compare::warnings(&verdicts, &measures, &names);
    for ((run, verdict), name) in runs.iter().zip(&verdicts).zip(&args.runs) {
        warnings.extend(runs::staleness(name, run.as_ref(), verdict)?);
    }
    warnings.iter().for_each(|warning| note(format_args!("warning: {warning}")));
    if args.json {
        let described =
            verdicts.iter().zip(&args.runs).zip(&labels).map(|((verdict, name), label)| {
                json!({
                    "run": name,
                    "label": label,
                    "variant": verdict.variant,
                    "budget": verdict.budget,
                    "replicates": compare::replicates(verdict),
                    "flags": verdict.flags,
                })
            });
        let all = json!({
            "runs": described.collect::<Vec<_>>(),
            "rule_differences": rules,
            "measures": measures,
            "comparisons": compare::comparisons(&measures),
            "warnings": warnings,
        });
        say!("{all}");
        return Ok(());
    }
    for ((label, name), verdict) in labels.iter().zip(&args.runs).zip(&verdicts) {
        let flags =
            if verdict.flags.is_empty() { "no flags".to_owned() } else { verdict.flags.join(", ") };
        say!("{label}: {name} ({}; {flags})", verdict.variant);
    }
    print_rules(&labels, rules.as_deref())?;
    print_table(&labels, &verdicts, &measures)?;
    print_differences(&labels, &verdicts, &measures)
}

/// A label for each run: those that were given, and then letters.
fn labels(given: &[String], runs: usize) -> Result<Vec<String>> {
    if given.len() > runs {
        refuse!("there are {} labels for {runs} runs", given.len());
    }
    let letters = ('A'..='Z').map(String::from).take(runs).skip(given.len());
    let labels: Vec<String> = given.iter().cloned().chain(letters).collect();
    for (run, label) in labels.iter().enumerate() {
        if label.trim().is_empty() {
            refuse!("a label cannot be empty");
        } else if labels[..run].contains(label) {
            refuse!("two runs have the label `{label}`");
        }
    }
    Ok(labels)
}

fn print_rules(labels: &[String], differences: Option<&[RuleDifference]>) -> Result<()> {
    let heading = match differences {
        None => "The rules cannot be compared: a verdict does not record them.",
        Some([]) => "The rules are the same.",
        Some(_) => "The rules differ in:",
    };
    say!("\n{heading}");
    let width = labels.iter().map(|label| label.chars().count()).max().unwrap_or(0);
    for RuleDifference { key, values } in differences.unwrap_or_default() {
        say!("  {key}");
        for (label, value) in labels.iter().zip(values) {
            say!("    {label:width$}  {}", value.unwrap_or("(not set)"));
        }
    }
    Ok(())
}

fn print_table(labels: &[String], verdicts: &[Digest], measures: &[Measure]) -> Result<()> {
    let each = |cell: fn(&Digest) -> String| verdicts.iter().map(cell).collect::<Vec<_>>();
    let mut rows = vec![
        ("", labels.to_vec()),
        ("Training", each(|verdict| core_time(verdict.budget.core_seconds))),
        ("Replicates", each(|verdict| compare::replicates(verdict).to_string())),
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
    let cells = rows.iter().flat_map(|(_, cells)| cells);
    let width = cells.map(|cell| cell.chars().count()).max().unwrap_or(0);
    say!("");
    for (label, cells) in rows {
        let cells: Vec<String> = cells.iter().map(|cell| format!("{cell:width$}")).collect();
        say!("{label:22}{}", cells.join("  ").trim_end());
    }
    Ok(())
}

fn print_differences(labels: &[String], verdicts: &[Digest], measures: &[Measure]) -> Result<()> {
    let all = measures.iter().flat_map(|measure| {
        measure.differences.iter().map(move |difference| (measure, difference))
    });
    let clear: Vec<_> = all.filter(|(_, difference)| difference.significant).collect();
    if clear.is_empty() {
        say!("\nNo difference is larger than the noise.");
    } else {
        say!("\nLarger than the noise, each with its own 95% interval:");
    }
    for (Measure { label, change: (format, unit), .. }, &Difference { run, less, estimate, .. }) in
        clear
    {
        let (label, size) = (label.split(',').next().unwrap_or(label), format(estimate.value));
        say!(
            "  {label}: {} less {} is {size} {unit} ({})",
            labels[run],
            labels[less],
            range(estimate, *format)
        );
    }
    say!(
        "This allows for {} by Holm's method: the chance that noise alone lists any is at most {:.0}%.",
        counted(compare::comparisons(measures) as u64, "comparison"),
        100.0 * FALSE_ALARMS
    );
    if verdicts.iter().all(|verdict| compare::replicates(verdict) > 1) {
        say!("The noise is the luck of the games and the seed of training.");
    } else {
        say!(
            "For a run with one replicate, the noise is the luck of the games and leaves out the seed."
        );
    }
    Ok(())
}

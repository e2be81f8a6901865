//! How far an answer can be trusted, and how its figures are written.

use agoge_arena::statistics::Estimate;

use crate::text;
use crate::verdict::{Evidence, Figure, Flag, Verdict};

/// Evidence is strong if an interval's margin is at most `strong`, and weak if it is over `weak`.
pub struct Margins {
    pub strong: f64,
    weak: f64,
}

pub const SHARE_MARGINS: Margins = Margins { strong: 0.03, weak: 0.08 };
pub const ELO_MARGINS: Margins = Margins { strong: 100.0, weak: 300.0 };

impl Figure {
    pub(super) fn new(
        label: &str,
        estimate: Estimate,
        format: fn(f64) -> String,
        unit: &str,
    ) -> Self {
        Self {
            label: label.into(),
            value: format(estimate.value) + unit,
            interval: text::range(estimate, format),
        }
    }
}

/// The most that a verdict's evidence can be, short of a proof.
pub fn at_best(verdict: &Verdict) -> Evidence {
    match verdict.covers_the_seed() {
        _ if verdict.flags.contains(&Flag::Undertrained) => Evidence::Weak,
        true => Evidence::Strong,
        false => Evidence::Moderate,
    }
}

/// The evidence for a figure whose interval reaches `margin` either way.
pub fn evidence(verdict: &Verdict, margin: f64, Margins { strong, weak }: Margins) -> Evidence {
    match at_best(verdict) {
        _ if margin > weak => Evidence::Weak,
        Evidence::Strong if margin > strong => Evidence::Moderate,
        best => best,
    }
}

/// The evidence under a headline that leaves its question open, which is never strong.
pub fn inconclusive(evidence: Evidence) -> Evidence {
    if evidence == Evidence::Strong { Evidence::Moderate } else { evidence }
}

//! A sparse table's step: RMSprop with one variance for each row, which learns as fast as AdamW and
//! leaves alone the rows that a batch did not use.

use agoge_net::Simd;

use super::{BETA_2, EPSILON, Step};
use crate::crew::Crew;
use crate::matrix::{Lanes, Matrix};
use crate::parameters::RowGradients;

/// Some consecutive rows of a table, with what the optimiser keeps about them.
struct Span<'a> {
    first: usize,
    weights: &'a mut [Lanes],
    average: &'a mut [Lanes],
    variances: &'a mut [f32],
}

/// Steps a table down the sum of `terms`, with a span of its rows for each thread.
pub(super) fn step(
    [weights, average]: [&mut Matrix; 2],
    variances: &mut [f32],
    terms: &[RowGradients],
    step: &Step,
    crew: &Crew,
) {
    let (stride, rows) = (weights.stride, variances.len().div_ceil(crew.size()).max(1));
    let spans = (weights.lanes.chunks_mut(rows * stride))
        .zip(average.lanes.chunks_mut(rows * stride))
        .zip(variances.chunks_mut(rows))
        .enumerate()
        .map(|(nth, ((weights, average), variances))| Span {
            first: nth * rows,
            weights,
            average,
            variances,
        });
    crew.map(spans.collect(), |mut span| {
        Simd::best().accelerate(
            #[inline(always)]
            || {
                span.descend(stride, terms, step);
                span.decay_and_average(step);
            },
        );
    });
}

impl Span<'_> {
    #[inline(always)]
    fn descend(&mut self, stride: usize, terms: &[RowGradients], step: &Step) {
        let (rate, damping) = (step.sizes.table_rate as f32, (step.sizes.damping + EPSILON) as f32);
        let newest = (1.0 - BETA_2) as f32 / (stride * Lanes::ZERO.0.len()) as f32;
        let unbias = step.unbiased(BETA_2).recip() as f32;
        self.variances.iter_mut().for_each(|variance| *variance *= BETA_2 as f32);

        let start = |term: &RowGradients| term.rows.partition_point(|&row| row < self.first as u32);
        let mut cursors: Vec<usize> = terms.iter().map(start).collect();
        let next_row = |cursors: &[usize]| {
            terms.iter().zip(cursors).filter_map(|(term, &at)| term.rows.get(at).copied()).min()
        };
        let mut gradient = vec![Lanes::ZERO; stride];
        while let Some(row) = next_row(&cursors)
            && let Some(variance) = self.variances.get_mut(row as usize - self.first)
        {
            let mut pace = 1.0;
            for (term, at) in terms.iter().zip(&mut cursors) {
                if term.rows.get(*at) == Some(&row) {
                    for (sum, more) in gradient.iter_mut().zip(term.values.row(*at)) {
                        *sum += *more;
                    }
                    (*at, pace) = (*at + 1, term.pace);
                }
            }
            for lanes in &gradient {
                *variance += newest * lanes.dot(*lanes);
            }
            let factor = -rate * pace / ((*variance * unbias).sqrt() + damping);
            let weights = &mut self.weights[(row as usize - self.first) * stride..];
            for (weights, lanes) in weights.iter_mut().zip(&mut gradient) {
                *weights += lanes.times(factor);
                *lanes = Lanes::ZERO;
            }
        }
    }

    #[inline(always)]
    fn decay_and_average(&mut self, step: &Step) {
        if let Some(kept) = step.kept {
            for weights in self.weights.iter_mut() {
                *weights = weights.times(kept as f32);
            }
            self.variances.iter_mut().for_each(|variance| *variance = variance.max(1e-24));
        }
        if let Some(share) = step.averaged.map(|share| share as f32) {
            for (old, new) in self.average.iter_mut().zip(self.weights.iter()) {
                *old = Lanes::from_fn(|n| old.0[n] + share * (new.0[n] - old.0[n]));
            }
        }
    }
}

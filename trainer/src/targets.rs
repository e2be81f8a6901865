//! A batch's policy targets, and the policy loss with its gradient.

use agoge_engine::Move;
use agoge_net::softmax;

/// In a regression, this share of the weight is spread evenly over the actions, and the rest goes
/// to those that would be played, whose order matters most.
const EVEN_SHARE: f32 = 0.4;
/// The inverse temperature of the softmax that picks out the actions that would be played.
const FOCUS: f32 = 2.0;
/// Brings a regression's gradients to about the size of a cross-entropy's.
const REGRESSION_WEIGHT: f32 = 0.3;

/// The policy targets of a batch, end to end.
pub struct Targets {
    /// The target of each action of each position.
    pub wanted: Vec<f32>,
    /// Where each position's actions start, and then where the last one's end.
    pub offsets: Vec<i32>,
    /// Whether the targets are logits up to a constant, learned by regression. Otherwise they are
    /// probabilities, learned by cross-entropy.
    pub are_logits: bool,
}

impl Targets {
    pub fn new(are_logits: bool) -> Self {
        Self { wanted: Vec::new(), offsets: vec![0], are_logits }
    }

    pub fn add(&mut self, wanted: impl IntoIterator<Item = f32>) {
        self.wanted.extend(wanted);
        self.offsets.push(self.wanted.len() as i32);
    }

    /// Adds a position whose targets are a search's `weights`, normalised. A legal move without a
    /// weight gets 0.
    pub fn add_policy(&mut self, legal: &[Move], weights: &[(Move, u8)]) {
        let first = self.wanted.len();
        self.add(legal.iter().map(|_| 0.0));
        let total: f32 = weights.iter().map(|&(_, weight)| f32::from(weight)).sum();
        for &(mv, weight) in weights {
            if let Some(nth) = legal.iter().position(|&legal| legal == mv) {
                self.wanted[first + nth] = f32::from(weight) / total.max(1.0);
            }
        }
    }

    /// Replaces each logit with the gradient of the mean loss with respect to it, and gives that
    /// loss.
    pub fn turn_into_gradients(&self, logits: &mut [f32]) -> f32 {
        let (positions, mut loss) = ((self.offsets.len() - 1) as f32, 0.0);
        for ends in self.offsets.windows(2) {
            let actions = ends[0] as usize..ends[1] as usize;
            let (logits, wanted) = (&mut logits[actions.clone()], &self.wanted[actions]);
            loss += if self.are_logits {
                squared_error(logits, wanted)
            } else {
                cross_entropy(logits, wanted)
            };
            logits.iter_mut().for_each(|gradient| *gradient /= positions);
        }
        loss / positions
    }
}

/// One position's cross-entropy. The logits are replaced with their gradients.
fn cross_entropy(logits: &mut [f32], wanted: &[f32]) -> f32 {
    softmax(logits);
    let mut loss = 0.0;
    for (share, &wanted) in logits.iter_mut().zip(wanted) {
        if wanted > 0.0 {
            loss -= wanted * share.ln();
        }
        *share -= wanted;
    }
    loss
}

/// One position's weighted squared error, ignoring any constant offset. The logits are replaced
/// with their gradients.
///
/// The gradient is linear in the targets. So values judged on the true board, which a seat cannot
/// see, average out to their expectation given what it can see.
fn squared_error(logits: &mut [f32], wanted: &[f32]) -> f32 {
    let mut weights: Vec<f32> = logits.iter().map(|logit| FOCUS * logit).collect();
    softmax(&mut weights);
    let even = EVEN_SHARE / logits.len() as f32;
    weights.iter_mut().for_each(|weight| *weight = even + (1.0 - EVEN_SHARE) * *weight);
    logits.iter_mut().zip(wanted).for_each(|(logit, wanted)| *logit -= wanted);
    let mean: f32 = logits.iter().zip(&weights).map(|(error, weight)| error * weight).sum();
    let mut loss = 0.0;
    for (error, weight) in logits.iter_mut().zip(weights) {
        loss += REGRESSION_WEIGHT * weight * (*error - mean).powi(2) / 2.0;
        *error = REGRESSION_WEIGHT * weight * (*error - mean);
    }
    loss
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_regression_rests_at_the_mean_of_what_it_is_shown_whatever_the_constant() {
        let mut targets = Targets::new(true);
        targets.add([0.0, 9.0, -1.0]);
        targets.add([0.0, -7.0, -1.0]);
        let mut logits = [5.0, 6.0, 4.0, 5.0, 6.0, 4.0];
        assert!(targets.turn_into_gradients(&mut logits) > 0.0);
        assert!(logits[1] < -0.01 && (0..3).all(|n| (logits[n] + logits[n + 3]).abs() < 1e-6));
    }
}

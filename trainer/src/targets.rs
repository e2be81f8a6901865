//! A batch's policy targets, and the policy loss with its gradient.

use std::ops::Range;

use agoge_engine::Move;
use agoge_net::features::Choices;
use agoge_net::softmax;

/// In a regression, this share of the weight is spread evenly over the actions, and the rest goes
/// to those that would be played, whose order matters most.
const EVEN_SHARE: f32 = 0.4;
/// The inverse temperature of the softmax that picks out the actions that would be played.
const FOCUS: f32 = 2.0;
/// Brings a regression's gradients to about the size of a cross-entropy's.
const REGRESSION_WEIGHT: f32 = 0.3;

/// The cap on an importance weight, which keeps an old game's rare action from swamping a batch.
const MOST_IMPORTANCE: f32 = 2.0;
/// The weight of the divergence from the policy that played, which keeps each step from it short.
const DAMPING: f32 = 0.3;

const PLACE_BITS: u32 = 11;

/// The policy targets of a batch, end to end.
pub struct Targets {
    /// The target of each action of each position.
    pub wanted: Vec<f32>,
    /// Where each position's actions start, and then where the last one's end.
    offsets: Vec<usize>,
    pub loss: Loss,
    /// By a hash of a move, its likely place among the legal moves of the newest position.
    places: Box<[u16; 1 << PLACE_BITS]>,
}

/// How the policy learns from its targets.
pub enum Loss {
    /// They are probabilities.
    CrossEntropy,
    /// They are logits, up to a constant.
    Regression,
    /// They are the logits to which the net adds its own, and each position has a lesson.
    PolicyGradient(Vec<Lesson>),
}

/// What one action that was taken says of the policy.
#[derive(Clone, Copy)]
pub struct Lesson {
    pub taken: usize,
    pub advantage: f32,
    /// The chance with which it was drawn. With none it is a fact, and is learned by cross-entropy.
    pub chance: Option<f32>,
    /// The weight of the policy's divergence from its prior.
    pub mixing: f32,
}

impl Targets {
    pub fn new(loss: Loss) -> Self {
        Self { wanted: Vec::new(), offsets: vec![0], loss, places: Box::new([0; _]) }
    }

    /// Adds a position for [`Loss::PolicyGradient`].
    pub fn add_lesson(&mut self, priors: &[f32], lesson: Lesson) {
        self.add(priors.iter().copied());
        if let Loss::PolicyGradient(lessons) = &mut self.loss {
            lessons.push(lesson);
        }
    }

    pub fn add(&mut self, wanted: impl IntoIterator<Item = f32>) {
        self.wanted.extend(wanted);
        self.offsets.push(self.wanted.len());
    }

    /// Adds a position whose targets are a search's `weights`, normalised. A legal move without a
    /// weight gets 0.
    pub fn add_policy(&mut self, legal: &[Move], weights: &[(Move, u8)]) {
        let first = self.wanted.len();
        self.add(legal.iter().map(|_| 0.0));
        let slot =
            |mv: Move| (mv.to_bits().wrapping_mul(0x9e37_79b1) >> (32 - PLACE_BITS)) as usize;
        (0..).zip(legal).for_each(|(nth, &mv): (u32, _)| self.places[slot(mv)] = nth as u16);
        let total: u32 = weights.iter().map(|&(_, weight)| u32::from(weight)).sum();
        let unit = 1.0 / total.max(1) as f32;
        for &(mv, weight) in weights {
            let guess = Some(self.places[slot(mv)].into())
                .filter(|&nth: &usize| legal.get(nth) == Some(&mv));
            if let Some(nth) = guess.or_else(|| legal.iter().position(|&legal| legal == mv)) {
                self.wanted[first + nth] = f32::from(weight) * unit;
            }
        }
    }

    /// Where one position's actions are, among those of all the positions.
    #[inline(always)]
    pub fn actions(&self, position: usize) -> Range<usize> {
        self.offsets[position]..self.offsets[position + 1]
    }

    /// Replaces each logit with the gradient of the mean loss with respect to it, and gives that
    /// loss.
    pub fn turn_into_gradients(&self, logits: &mut [f32]) -> f32 {
        let positions = self.offsets.len() - 1;
        let loss = |nth| self.turn_into_gradients_at(nth, &mut logits[self.actions(nth)]);
        let total: f32 = (0..positions).map(loss).sum();
        logits.iter_mut().for_each(|gradient| *gradient /= positions as f32);
        total / positions as f32
    }

    /// The same for one position's logits, and its own loss.
    #[inline(always)]
    pub fn turn_into_gradients_at(&self, position: usize, logits: &mut [f32]) -> f32 {
        let wanted = &self.wanted[self.actions(position)];
        match &self.loss {
            Loss::CrossEntropy => cross_entropy(logits, wanted),
            Loss::Regression => squared_error(logits, wanted),
            Loss::PolicyGradient(lessons) => policy_gradient(logits, wanted, lessons[position]),
        }
    }
}

/// One position's cross-entropy. The logits are replaced with their gradients.
#[inline(always)]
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

/// The surprise of the action that was taken. The logits are replaced with the gradients of the damped
/// policy gradient's loss, in which an action that the net now likes more than it did counts for more.
fn policy_gradient(logits: &mut [f32], priors: &[f32], lesson: Lesson) -> f32 {
    logits.iter_mut().for_each(|logit| *logit *= Choices::SCALE);
    let mut shares: Vec<f32> =
        logits.iter().zip(priors).map(|(logit, prior)| logit + prior).collect();
    softmax(&mut shares);
    let now = shares[lesson.taken];
    let weight = lesson.chance.map_or(lesson.advantage, |then| {
        let importance = (now / then).min(MOST_IMPORTANCE);
        importance * lesson.advantage + DAMPING * (1.0 - importance)
    });
    let mean: f32 = logits.iter().zip(&shares).map(|(logit, share)| logit * share).sum();
    for (logit, share) in logits.iter_mut().zip(shares) {
        *logit = share * (weight + lesson.mixing * (*logit - mean));
    }
    logits[lesson.taken] -= weight;
    -now.max(f32::MIN_POSITIVE).ln()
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
        let mut targets = Targets::new(Loss::Regression);
        targets.add([0.0, 9.0, -1.0]);
        targets.add([0.0, -7.0, -1.0]);
        let mut logits = [5.0, 6.0, 4.0, 5.0, 6.0, 4.0];
        assert!(targets.turn_into_gradients(&mut logits) > 0.0);
        assert!(logits[1] < -0.01 && (0..3).all(|n| (logits[n] + logits[n + 3]).abs() < 1e-6));
    }
}

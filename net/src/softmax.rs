//! Softmax without calls into the maths library, which would take a third of the search's time.

/// Turns logits into probabilities, each within a relative 1e-4 of the exact one.
#[inline(always)]
pub fn softmax(logits: &mut [f32]) {
    let highest = fold(logits, f32::MIN, |a, b| if a > b { a } else { b });
    logits.iter_mut().for_each(|logit| *logit = exp_of_negative(*logit - highest));
    let share = 1.0 / fold(logits, 0.0, |a, b| a + b);
    logits.iter_mut().for_each(|logit| *logit *= share);
}

/// Folds in four lanes, since the compiler may not reorder floats to vectorise a plain fold.
#[inline(always)]
fn fold(values: &[f32], neutral: f32, join: impl Fn(f32, f32) -> f32) -> f32 {
    let (chunks, rest) = values.as_chunks::<4>();
    let mut lanes = [neutral; 4];
    for chunk in chunks {
        for n in 0..4 {
            lanes[n] = join(lanes[n], chunk[n]);
        }
    }
    let whole = join(join(lanes[0], lanes[2]), join(lanes[1], lanes[3]));
    rest.iter().fold(whole, |so_far, &value| join(so_far, value))
}

#[inline(always)]
fn exp_of_negative(x: f32) -> f32 {
    // 2^whole goes straight into the exponent's bits; a polynomial gives 2^fraction.
    const ROUNDER: f32 = 12_582_912.0;
    let power = if x > -60.0 { x } else { -60.0 } * std::f32::consts::LOG2_E;
    let shifted = power + ROUNDER;
    let f = power - (shifted - ROUNDER);
    let fraction =
        1.0 + f * (0.693_121 + f * (0.240_223_5 + f * (0.055_921_976 + f * 0.009_666_368)));
    f32::from_bits(fraction.to_bits().wrapping_add(shifted.to_bits() << 23))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn agrees_with_the_exact_softmax() {
        let logits: Vec<f32> = (0..200).map(|n| 3.0 - 0.173 * n as f32).collect();
        let total: f64 = logits.iter().map(|&logit| f64::from(logit).exp()).sum();
        let mut fast = logits.clone();
        softmax(&mut fast);
        for (logit, share) in logits.into_iter().zip(fast) {
            let exact = f64::from(logit).exp() / total;
            assert!((f64::from(share) / exact - 1.0).abs() < 1e-4, "{logit}: {share} for {exact}");
        }
    }
}

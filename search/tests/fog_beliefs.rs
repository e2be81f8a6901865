//! Beliefs over random games.

use agoge_engine::fog::{FogView, Referee};
use agoge_engine::language::RulesFile;
use agoge_engine::random::seeded;
use agoge_engine::{Bitboard, Color, Game, Rules, Variant, with_rules};
use agoge_search::fog::{Belief, Particle, Uniform};
use rand::seq::IndexedRandom;

fn in_fog(parent: &str, sight: &str) -> Variant {
    RulesFile::new("", format!("[x:{parent}]\nsight = {sight}").as_bytes())
        .unwrap()
        .variant(None)
        .unwrap()
}

/// Follows White's belief through a random game for as long as `check` says so.
fn follow<B: Bitboard>(
    rules: &Rules<B>,
    capacity: usize,
    seed: u64,
    mut check: impl FnMut(&Game<B>, &FogView<B>, &[Particle<B>]) -> bool,
) {
    let (mut game, mut rng) = (Game::new(rules), seeded(seed, 0));
    let mut referee = Referee::new(rules, *rules.start(), Color::White);
    let mut belief = Belief::new(rules, capacity);
    while game.outcome().is_none() {
        let view = referee.report(&game);
        belief.follow(view, &mut Uniform, &mut rng);
        if !check(&game, view, belief.particles()) {
            return;
        }
        game.play(*game.legal_moves().choose(&mut rng).unwrap());
    }
}

#[test]
fn the_uncapped_belief_always_holds_the_true_position() {
    let mut plies = 0;
    for parent in ["chess", "spartan", "gardner", "berolina", "atomic", "shako", "antichess"] {
        for sight in ["fog", "dark"] {
            with_rules!(in_fog(parent, sight), |rules| for seed in 0..6 {
                follow(rules, usize::MAX, seed, |game, view, particles| {
                    let is_true =
                        |particle: &Particle<_>| particle.position.key() == game.position().key();
                    assert!(particles.iter().any(is_true), "{parent} {sight} {seed}");
                    assert!(
                        particles.iter().all(|particle| view.now().fits(rules, &particle.position))
                    );
                    plies += 1;
                    particles.len() < 10_000
                });
            });
        }
    }
    assert!(plies > 1500, "{plies}");
}

#[test]
fn a_small_belief_is_never_empty_or_too_large_and_agrees_with_what_is_seen() {
    for (parent, sight) in [("chess", "fog"), ("chess", "dark"), ("spartan", "fog")] {
        let (mut all, mut exact) = (0, 0);
        with_rules!(in_fog(parent, sight), |rules| for seed in 0..40 {
            let capacity = [1, 8, 64][seed as usize % 3];
            follow(rules, capacity, seed, |game, view, particles| {
                assert!((1..=capacity).contains(&particles.len()));
                assert!(
                    (particles.iter().map(|particle| particle.weight).sum::<f32>() - 1.0).abs()
                        < 0.2
                );
                for Particle { position, .. } in particles {
                    assert!(view.now().contradictions(position).is_empty());
                    assert!(position.royals(Color::Black).any());
                    let enemies =
                        [position, game.position()].map(|at| at.own(Color::Black).count());
                    all += 1;
                    exact +=
                        u32::from(view.now().fits(rules, position) && enemies[0] == enemies[1]);
                }
                true
            });
        });
        assert!(f64::from(exact) > 0.9 * f64::from(all), "{parent} {sight}: {exact} of {all}");
    }
}

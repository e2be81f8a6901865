//! Beliefs over random games.

use agoge_engine::fog::{FogView, Referee};
use agoge_engine::language::{RulesFile, built_in_names};
use agoge_engine::notation::fen;
use agoge_engine::{Bitboard, Color, Game, Rules, with_rules};
use agoge_selfplay::fog::{Belief, Particle, Uniform};
use agoge_selfplay::net::{Encoder, Net};
use agoge_selfplay::player::Style;
use agoge_selfplay::search::{Effort, SearchOptions};
use agoge_selfplay::settings::Settings;
use agoge_selfplay::worker::Worker;
use agoge_selfplay::{Stop, seeded};
use rand::seq::IndexedRandom;

fn in_fog(parent: &str, sight: &str) -> Option<agoge_engine::Variant> {
    RulesFile::new("", format!("[x:{parent}]\nsight = {sight}").as_bytes())
        .unwrap()
        .variant(None)
        .ok()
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
            with_rules!(in_fog(parent, sight).unwrap(), |rules| for seed in 0..6 {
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
        with_rules!(in_fog(parent, sight).unwrap(), |rules| for seed in 0..40 {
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

#[test]
fn every_built_in_variant_without_drops_can_be_played_in_a_fog() {
    let settings =
        Settings { simulations: 20, max_plies: 60, fog_replies: 1, ..Settings::default() };
    let sights = ["dark", "fog"].iter().cycle();
    for variant in built_in_names().zip(sights).filter_map(|(name, sight)| in_fog(name, sight)) {
        with_rules!(variant, |rules| {
            let encoder = Encoder::new(rules);
            let net = Net::untrained(encoder.layout(), 1);
            let record = Worker::new(&encoder, &settings).play(
                &net,
                settings.simulations,
                &mut seeded(1, 0),
                &Stop::default(),
            );
            assert!(record.unwrap().replay(rules).is_ok());
        });
    }
}

#[test]
fn where_losing_the_king_wins_the_search_offers_it() {
    with_rules!(in_fog("losers", "fog").unwrap(), |rules| {
        let start = fen::parse(rules, "1r5k/7p/8/8/8/8/7P/K7 w - - 0 1").unwrap();
        let (encoder, game) = (Encoder::new(rules), Game::from_position(rules, start));
        let net = Net::untrained(encoder.layout(), 1);
        let style = Style::Search(&net, SearchOptions::for_play(Effort::Simulations(200)));
        let mv = style.player(&encoder).decide(&game, &mut seeded(1, 0)).unwrap().mv;
        assert_eq!(rules.board().file(mv.to()), 1);
    });
}

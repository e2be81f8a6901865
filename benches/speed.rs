//! Move generation, inference and search, on one thread.

use agoge_engine::{Game, language::built_in, perft, with_rules};
use agoge_selfplay::net::{Encoder, Net, NetEvaluator, Simd};
use agoge_selfplay::search::{Effort, Evaluator, SearchOptions, Searcher};
use criterion::{Criterion, Throughput, criterion_group, criterion_main};

const SIMULATIONS: u32 = 800;

fn speed(criterion: &mut Criterion) {
    for name in ["spartan", "chess", "capablanca", "crazyhouse"] {
        let mut group = criterion.benchmark_group(name);
        with_rules!(built_in(name).expect("it is built in"), |rules| {
            group.throughput(Throughput::Elements(perft(rules, rules.start(), 4)));
            group
                .bench_function("perft", |bencher| bencher.iter(|| perft(rules, rules.start(), 4)));

            let encoder = Encoder::new(rules);
            let net = Net::untrained(encoder.layout(), 0);
            group.throughput(Throughput::Elements(1));
            for (label, simd) in [("value", Simd::best()), ("value-portable", Simd::PORTABLE)] {
                let mut evaluator = NetEvaluator::new(&encoder, &net).with_simd(simd);
                group.bench_function(label, |bencher| {
                    bencher.iter(|| evaluator.prospects(rules.start()))
                });
            }

            let (mut searcher, mut evaluator) =
                (Searcher::new(rules), NetEvaluator::new(&encoder, &net));
            let (game, options) =
                (Game::new(rules), SearchOptions::for_play(Effort::Simulations(SIMULATIONS)));
            group.throughput(Throughput::Elements(SIMULATIONS.into()));
            group.bench_function("search", |bencher| {
                bencher.iter(|| searcher.search(&mut evaluator, &game, &options, None));
            });
        });
        group.finish();
    }
}

criterion_group!(benches, speed);
criterion_main!(benches);

//! Move generation, inference and search, on one thread.

use agoge_engine::{Game, Position, language::built_in, perft, with_rules};
use agoge_net::sparse::SparseEvaluator;
use agoge_net::{Evaluator, Net, NetEvaluator, Simd};
use agoge_search::{Effort, SearchOptions, Searcher};
use criterion::{Criterion, Throughput, criterion_group, criterion_main};

const SIMULATIONS: u32 = 800;

fn speed(criterion: &mut Criterion) {
    for name in ["spartan", "chess", "capablanca", "crazyhouse"] {
        let mut group = criterion.benchmark_group(name);
        with_rules!(built_in(name).expect("it is built in"), |rules| {
            group.throughput(Throughput::Elements(perft(rules, rules.start(), 4)));
            group
                .bench_function("perft", |bencher| bencher.iter(|| perft(rules, rules.start(), 4)));

            let net = Net::untrained(rules, 0);
            // More positions than an evaluator remembers.
            let after = |position: Position<_>| {
                position.legal_moves(rules).into_iter().map(move |mv| position.after(rules, mv))
            };
            let positions: Vec<_> = after(*rules.start()).flat_map(after).flat_map(after).collect();
            group.throughput(Throughput::Elements(positions.len() as u64));
            for simd in Simd::available() {
                let mut evaluator = SparseEvaluator::new(net.sparse()).with_simd(simd);
                group.bench_function(format!("value-{}", simd.name()), |bencher| {
                    bencher.iter(|| {
                        positions
                            .iter()
                            .map(|position| evaluator.evaluate(position).value)
                            .sum::<f32>()
                    })
                });
            }

            let mut searcher = Searcher::new(rules);
            let (game, options) =
                (Game::new(rules), SearchOptions::for_play(Effort::Simulations(SIMULATIONS)));
            group.throughput(Throughput::Elements(SIMULATIONS.into()));
            group.bench_function("search", |bencher| {
                bencher.iter(|| {
                    searcher.forget();
                    searcher.search(&mut NetEvaluator::new(&net), &game, &options, None)
                });
            });
        });
        group.finish();
    }
}

criterion_group!(benches, speed);
criterion_main!(benches);

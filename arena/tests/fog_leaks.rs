//! No player may use what it has not seen.

use agoge_arena::{Baseline, Decision, NetId, PlayerSpec};
use agoge_engine::fog::{FogView, Memory, Referee};
use agoge_engine::language::built_in;
use agoge_engine::notation::{fen, parse_move};
use agoge_engine::random::{Rng, seeded};
use agoge_engine::session;
use agoge_engine::{AnyRules, Bitboard, Color, Game, Move, Piece, Position, Rules};
use agoge_net::sparse::SparseEvaluator;
use agoge_net::{Net, NetEvaluator};
use agoge_search::fog::FogSearcher;
use agoge_search::{Effort, SearchOptions, Searcher};
use rand::RngExt;
use rand::seq::IndexedRandom;

use crate::common::entrant;

const FOGS: [&str; 3] = ["fog", "dark", "spartan-fog"];

fn rules(name: &str) -> Box<Rules<u64>> {
    let AnyRules::Narrow(rules) = built_in(name).unwrap().rules else { panic!("{name} is 8x8") };
    rules
}

fn options() -> SearchOptions {
    SearchOptions::for_play(Effort::Simulations(150))
}

fn view(game: &Game<u64>) -> FogView<u64> {
    Referee::new(game.rules(), *game.start(), game.position().side_to_move()).report(game).clone()
}

/// Pairs of different games that look the same to the side to move.
fn look_alikes(rules: &Rules<u64>) -> Vec<[Game<'_, u64>; 2]> {
    let (mut rng, mut pairs) = (seeded(1, 0), Vec::new());
    while pairs.len() < 25 {
        let mut game = Game::new(rules);
        for _ in 0..rng.random_range(0..40) {
            if game.outcome().is_none() {
                game.play(*game.legal_moves().choose(&mut rng).unwrap());
            }
        }
        let moves = game.legal_moves();
        let branch = |&mv| {
            let mut branch = game.clone();
            branch.play(mv);
            branch
        };
        if let Ok([one, other]) =
            <[_; 2]>::try_from(moves.sample(&mut rng, 2).map(branch).collect::<Vec<_>>())
            && one.outcome().is_none()
            && view(&one) == view(&other)
        {
            pairs.push([one, other]);
        }
    }
    pairs
}

/// Games that differ only in the fifty-move count, and in how often the position has occurred.
fn secret_counts(rules: &Rules<u64>) -> Vec<[Game<'_, u64>; 2]> {
    let game = |clock: u32, moves: &str| {
        let start =
            fen::parse(rules, &format!("r3k3/p7/8/8/8/8/7P/4K1N1 w - - {clock} 70")).unwrap();
        let mut game = Game::from_position(rules, start);
        moves
            .split(' ')
            .for_each(|text| game.play(parse_move(rules, game.position(), text).unwrap()));
        game
    };
    let repeating = "Nf3 Rb8 Ng1 Ra8 Nf3 Rb8";
    vec![
        [game(0, repeating), game(93, repeating)],
        [game(0, repeating), game(0, "Nf3 Rc8 Ng1 Rd8 Nf3 Rb8")],
    ]
}

/// Whether a player ever tells the two games of a pair apart, by its move or its use of chance.
/// `decide` is handed the true game, so that a cheat can be tested too.
fn tells_apart(
    pairs: &[[Game<u64>; 2]],
    decide: impl Fn(&Game<u64>, &mut Rng) -> Decision,
) -> bool {
    let behaviour = |game: &Game<u64>, seed| {
        let mut rng = seeded(seed, 0);
        let Decision { step, simulations, value } = decide(game, &mut rng);
        (step, simulations, value, rng.random::<u64>())
    };
    pairs
        .iter()
        .any(|[one, other]| (0..3).any(|seed| behaviour(one, seed) != behaviour(other, seed)))
}

#[test]
fn honest_players_pass_and_a_cheat_is_caught() {
    for name in FOGS {
        let rules = rules(name);
        let net = Net::untrained(&rules, 1);
        let counts = if name == "spartan-fog" { vec![] } else { secret_counts(&rules) };
        for pairs in [look_alikes(&rules), counts].iter().filter(|pairs| !pairs.is_empty()) {
            assert!(pairs.iter().all(|[one, other]| view(one) == view(other)));
            let baselines =
                [Baseline::Random, Baseline::Greedy, Baseline::Belief].map(PlayerSpec::Baseline);
            let searching = PlayerSpec::net(NetId::Untrained { seed: 1 }, options());
            for spec in baselines.into_iter().chain([searching]) {
                let entrant = entrant(&rules, &spec);
                let honest = |game: &Game<u64>, rng: &mut Rng| {
                    let mut contestant = entrant.contestant(rng.clone());
                    let decision = contestant.decide(&*session::start(game.clone())).unwrap();
                    *rng = contestant.into_rng();
                    decision
                };
                assert!(!tells_apart(pairs, honest), "{name}: {spec:?}");
            }
            // The cheat hides its value, so only its move or its effort can give it away.
            let cheat = |game: &Game<u64>, _: &mut Rng| {
                let mut evaluator = NetEvaluator::new(&net);
                let result = Searcher::new(&rules).search(&mut evaluator, game, &options(), None);
                Decision { value: None, ..result.into() }
            };
            assert!(tells_apart(pairs, cheat), "{name}");
        }
    }
}

#[test]
fn features_and_policies_are_the_same_to_the_bit() {
    for name in FOGS {
        let rules = rules(name);
        let net = Net::untrained(&rules, 1);
        let encoder = net.sparse().encoder();
        let thoughts = |game: &Game<u64>| {
            let (view, mut recollections, mut inputs) = (view(game), Vec::new(), Vec::new());
            let mut memory = Memory::new(rules.board(), &view);
            memory.follow(&view);
            encoder.recall(&memory, &mut recollections);
            encoder.fog_inputs(view.now(), &recollections, &mut Default::default(), &mut inputs);
            let result = FogSearcher::new(&rules, SparseEvaluator::new(net.sparse()), options())
                .search(&view, &mut seeded(1, 0));
            let policy: Vec<(Move, u32)> =
                result.policy.iter().map(|&(mv, share)| (mv, share.to_bits())).collect();
            (inputs, policy, view.news(&rules, view.plies().len()), view.now().diagram(&rules))
        };
        for [one, other] in look_alikes(&rules) {
            assert_ne!(one.position(), other.position());
            assert_eq!(thoughts(&one), thoughts(&other), "{name}");
        }
    }
}

/// The position with other enemy pieces on its hidden squares.
fn with_junk(rules: &Rules<u64>, position: &Position<u64>, rng: &mut Rng) -> Position<u64> {
    let (us, snapshot) =
        (position.side_to_move(), position.snapshot(rules, position.side_to_move()));
    // In the dark, a square that a pawn cannot enter shows that much about itself.
    let telling = snapshot.visible().sight(rules, us) | snapshot.visible().attacks(rules, us);
    let kinds: Vec<_> = rules.army(!us).iter().collect();
    let mut junk = Vec::new();
    for square in (!snapshot.sight()).squares() {
        if if telling.has(square) { position.at(square).is_some() } else { rng.random_bool(0.4) } {
            junk.push((square, Piece::new(!us, *kinds.choose(rng).unwrap())));
        }
    }
    let king =
        (position.royals(!us) & !snapshot.sight()).squares().map(|at| (at, position.piece(at)));
    let kings: Vec<_> = king.collect();
    junk.retain(|(square, _)| kings.iter().all(|(at, _)| at != square));
    snapshot.with_hidden(rules, &[junk, kings].concat(), position)
}

#[test]
fn junk_on_hidden_squares_changes_no_snapshot_and_no_move() {
    let mut rng = seeded(2, 0);
    for name in FOGS {
        let (rules, mut changed) = (rules(name), 0);
        for _ in 0..30 {
            let mut game = Game::new(&rules);
            while game.outcome().is_none() {
                let (position, moves) = (game.position(), game.legal_moves());
                let (junked, us): (_, Color) =
                    (with_junk(&rules, position, &mut rng), position.side_to_move());
                assert_eq!(junked.snapshot(&rules, us), position.snapshot(&rules, us));
                assert_eq!(junked.legal_moves(&rules), moves);
                changed += u32::from(junked.key() != position.key());
                game.play(*moves.choose(&mut rng).unwrap());
            }
        }
        assert!(changed > 1000);
    }
}

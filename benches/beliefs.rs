//! How near the truth a fog player's belief is, as its games against itself go on.
//!
//! `scripts/cargo bench --bench beliefs -- RUN [GAMES] [SIMULATIONS]`

use std::path::Path;

use agoge_engine::random::seeded;
use agoge_engine::session::{Action, FogSession, Session, Step};
use agoge_engine::{Bitboard, BySide, Game, GameKind, Position, Rules, with_rules};
use agoge_net::sparse::SparseEvaluator;
use agoge_search::fog::{FogSearcher, Particle};
use agoge_search::{Effort, SearchOptions};
use agoge_store::Run;
use anyhow::{Result, ensure};

/// The first ply of each row of the table, and then the ply at which a game is left.
const ROWS: [usize; 7] = [0, 10, 20, 30, 50, 80, 200];

/// Sums over the turns of one row.
#[derive(Clone, Copy, Default)]
struct Totals {
    turns: f32,
    truth_weight: f32,
    truth_held: f32,
    hidden: f32,
    /// The weight that the belief gives to each hidden piece being where it is.
    placed: f32,
}

impl Totals {
    fn add<B: Bitboard>(&mut self, truth: &Position<B>, sight: B, particles: &[Particle<B>]) {
        let weight_if = |holds: &dyn Fn(&Position<B>) -> bool| -> f32 {
            particles.iter().filter(|particle| holds(&particle.position)).map(|p| p.weight).sum()
        };
        let weight = weight_if(&|position| position.key() == truth.key());
        self.turns += 1.0;
        self.truth_weight += weight;
        self.truth_held += f32::from(weight > 0.0);
        for square in (truth.own(!truth.side_to_move()) & !sight).squares() {
            self.hidden += 1.0;
            self.placed += weight_if(&|position| position.at(square) == truth.at(square));
        }
    }
}

fn measure<B: Bitboard>(run: &Run, rules: &Rules<B>, games: u64, simulations: u32) -> Result<()> {
    ensure!(rules.game_type().kind == GameKind::Fog, "this is for a game in the plain fog");
    let net = run.load_net(run.newest_net_number()?, rules, None)?.0;
    let options = SearchOptions::for_play(Effort::Simulations(simulations));
    let mut rows = [Totals::default(); ROWS.len() - 1];
    for number in 0..games {
        let (mut session, mut rng) = (FogSession::new(Game::new(rules)), seeded(1, number));
        let mut searchers =
            BySide::new(|_| FogSearcher::new(rules, SparseEvaluator::new(net.sparse()), options));
        while session.game().outcome().is_none()
            && let Some(row) = ROWS[1..].iter().position(|&end| session.game().moves().len() < end)
        {
            let (searcher, view) = (&mut searchers[session.asked().side()], session.movers_view());
            let best = searcher.search(view, &mut rng).best;
            rows[row].add(session.game().position(), view.now().sight(), searcher.particles());
            session.apply(Step::Act(Action::Move(best)));
        }
    }
    println!("    Plies   Turns  Weight on the truth  Truth held  Hidden pieces placed");
    for (ends, row) in ROWS.windows(2).zip(rows).filter(|(_, row)| row.turns > 0.0) {
        println!(
            "{:>9}{:8}{:20.1}%{:11.1}%{:21.1}%",
            format!("{}-{}", ends[0], ends[1] - 1),
            row.turns,
            100.0 * row.truth_weight / row.turns,
            100.0 * row.truth_held / row.turns,
            100.0 * row.placed / row.hidden,
        );
    }
    Ok(())
}

fn main() -> Result<()> {
    let mut arguments = std::env::args().skip(1).filter(|argument| argument != "--bench");
    let Some(path) = arguments.next() else {
        println!("Give a run: scripts/cargo bench --bench beliefs -- shipped/fog");
        return Ok(());
    };
    let games = arguments.next().map_or(Ok(50), |games| games.parse())?;
    let simulations = arguments.next().map_or(Ok(2000), |simulations| simulations.parse())?;
    let run = Run::open(Path::new(&path))?;
    with_rules!(run.variant(), |rules| measure(&run, rules, games, simulations))
}

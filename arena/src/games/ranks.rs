//! The players of a game with hidden ranks. Those that do not learn set up at random.

use agoge_engine::random::Rng;
use agoge_engine::ranks::{Draft, Field, Knowledge, Phase, RanksView, steps_between};
use agoge_engine::session::View;
use agoge_engine::{Bitboard, Game, Move, Rules};
use agoge_net::Net;
use agoge_net::sparse::RanksEvaluator;
use agoge_search::{SearchOptions, Stop, ranks};
use rand::RngExt;

use crate::player::{Decision, HAS_A_MOVE, Player, Withdrawal};
use crate::script::Script;
use crate::spec::Baseline;

/// A score above that of any silent move.
const URGENT: f32 = 100.0;
/// The worth that `belief` will stake on a meeting when the draw is about to come.
const LAST_STAKE: f32 = 2.0;

/// A net, with its search.
pub struct Learned<'a, B: Bitboard> {
    net: RanksEvaluator<'a, B>,
    options: SearchOptions,
    stop: Stop,
}

impl<'a, B: Bitboard> Learned<'a, B> {
    pub fn new(net: &'a Net<'a, B>, options: SearchOptions) -> Self {
        Self { net: RanksEvaluator::new(net.sparse()), options, stop: Stop::default() }
    }
}

impl<B: Bitboard> Player<B> for Learned<'_, B> {
    fn prepare(&mut self, _: Option<&Game<B>>, stop: &Stop) -> Result<(), Withdrawal> {
        self.stop = stop.clone();
        Ok(())
    }

    fn decide(&mut self, view: View<B>, rng: &mut Rng) -> Result<Decision, Withdrawal> {
        let pick = ranks::search(&mut self.net, view.ranks(), &self.options, &self.stop, rng);
        Ok(Decision { simulations: pick.simulations as u64, value: pick.value, ..pick.mv.into() })
    }
}

/// How a player that does not learn scores its turns.
#[derive(Clone, Copy, PartialEq)]
enum Plan {
    Random,
    Greedy,
    Belief,
    BombRush,
    Wait,
}

struct Planned<'r, B: Bitboard> {
    rules: &'r Rules<B>,
    plan: Plan,
}

pub fn baseline<'r, B: Bitboard>(
    rules: &'r Rules<B>,
    baseline: Baseline,
) -> Box<dyn Player<B> + 'r> {
    let plan = match baseline {
        Baseline::Random => Plan::Random,
        Baseline::Greedy => Plan::Greedy,
        Baseline::Belief => Plan::Belief,
    };
    Box::new(Planned { rules, plan })
}

pub fn scripted<'r, B: Bitboard>(rules: &'r Rules<B>, script: &Script) -> Box<dyn Player<B> + 'r> {
    let plan = match script {
        Script::BombRush => Plan::BombRush,
        Script::Wait => Plan::Wait,
        Script::Mirror(_) | Script::Shuffle | Script::Lines(_) => Plan::Greedy,
    };
    Box::new(Planned { rules, plan })
}

impl<B: Bitboard> Player<B> for Planned<'_, B> {
    fn decide(&mut self, view: View<B>, rng: &mut Rng) -> Result<Decision, Withdrawal> {
        let RanksView { moves, phase } = view.ranks();
        let scores: Vec<f32> = match phase {
            Phase::SetUp(draft) => self.score_placements(&draft, &moves),
            Phase::Battle(known) => {
                let front = known.front(self.rules);
                moves.iter().map(|&mv| self.score(known, &front, mv)).collect()
            }
        };
        // A little noise settles ties, and keeps two such players from repeating their moves.
        let noisy = moves
            .into_iter()
            .zip(scores)
            .map(|(mv, score)| (mv, score + 0.1 * rng.random::<f32>()));
        Ok(noisy.max_by(|a, b| a.1.total_cmp(&b.1)).expect(HAS_A_MOVE).0.into())
    }
}

impl<B: Bitboard> Planned<'_, B> {
    /// A rush begins with the bomb in the middle of the front.
    fn score_placements(&self, draft: &Draft, moves: &[Move]) -> Vec<f32> {
        let (board, next) = (self.rules.board(), draft.next_kind(self.rules));
        let middle = board.square(board.files / 2, board.ranks / 2);
        let score = |mv: &Move| match mv.new_kind() {
            Some(kind) if self.plan == Plan::BombRush && self.rules.ranks().exploding.has(kind) => {
                URGENT - f32::from(steps_between(self.rules, mv.to(), middle))
            }
            kind => (kind == next).into(),
        };
        moves.iter().map(score).collect()
    }

    fn score(&self, known: Knowledge<B>, front: &Field, mv: Move) -> f32 {
        let (rules, kind, steps) = (self.rules, known.kind_on(mv.from()), front.steps(mv.to()));
        let (table, advance) = (
            rules.ranks(),
            (f32::from(front.steps(mv.from())) - f32::from(steps)).clamp(-1.0, 1.0),
        );
        let prospect = mv.met().map(|target| known.prospect(rules, mv.from(), mv.to(), target));
        let is_rushing = self.plan == Plan::BombRush && table.exploding.has(kind);
        match (self.plan, prospect) {
            (Plan::Random, _) => 0.0,
            (Plan::Wait, None) => -advance.max(0.0),
            (Plan::Wait, Some(_)) => -URGENT,
            (_, Some(prospect)) if is_rushing => 3.0 * URGENT + prospect.gain,
            (_, None) if is_rushing && advance > 0.0 => 2.0 * URGENT,
            (Plan::Greedy | Plan::BombRush, Some(prospect)) => {
                if prospect.is_sure_win {
                    URGENT + prospect.gain
                } else {
                    -URGENT
                }
            }
            (Plan::Greedy | Plan::BombRush, None) => {
                if table.silent.has(kind) {
                    0.0
                } else {
                    advance
                }
            }
            (Plan::Belief, Some(prospect)) => {
                let limit = 2.0 * f32::from(rules.definition().n_move_rule);
                let stake = LAST_STAKE * (f32::from(known.dossier.clock) / limit.max(1.0)).min(1.0);
                prospect.gain + if prospect.gain + stake > 0.0 { URGENT } else { -URGENT }
            }
            (Plan::Belief, None) if table.silent.has(kind) || steps == Field::CUT_OFF => 0.0,
            // The pieces with the best odds against the enemy ahead of them go first, and the nearest of those.
            (Plan::Belief, None) => {
                let edge = if table.exploding.has(kind) {
                    1.0
                } else {
                    known.edge(rules, kind, front.nearest(mv.to()))
                };
                advance * (0.6 + 0.3 * edge.max(-1.5)) - 0.02 * f32::from(steps)
            }
        }
    }
}

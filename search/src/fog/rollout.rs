//! Simulation on one particle: the model of the enemy's moves, and the value of a candidate move.

use agoge_engine::random::{Rng, draw};
use agoge_engine::{Bitboard, Move, Position, Rules};
use agoge_net::{FogEvaluator, softmax};

use super::EnemyModel;
use crate::FogOptions;

/// The share of its moves that the enemy is assumed to make at random, so that none is ruled out.
const ENEMY_RANDOM_SHARE: f32 = 0.15;

/// Plays moves out on a particle, with the net as both sides' policy and as the evaluator.
pub struct Rollout<'a, B: Bitboard, E> {
    pub rules: &'a Rules<B>,
    pub evaluator: E,
    moves: Vec<Move>,
    /// The captures still to be tried, as a stack shared by all plies of the quiescence search.
    captures: Vec<Move>,
    chances: Vec<f32>,
}

impl<B: Bitboard, E: FogEvaluator<B>> EnemyModel<B> for Rollout<'_, B, E> {
    fn chances(&mut self, position: &Position<B>, moves: &[Move], chances: &mut Vec<f32>) {
        self.policy(position, moves, chances);
        let floor = ENEMY_RANDOM_SHARE / moves.len() as f32;
        chances
            .iter_mut()
            .for_each(|chance| *chance = floor + (1.0 - ENEMY_RANDOM_SHARE) * *chance);
    }
}

impl<'a, B: Bitboard, E: FogEvaluator<B>> Rollout<'a, B, E> {
    pub fn new(rules: &'a Rules<B>, evaluator: E) -> Self {
        Self { rules, evaluator, moves: vec![], captures: vec![], chances: vec![] }
    }

    /// The mover's policy, from what it sees in this position alone.
    fn policy(&mut self, position: &Position<B>, moves: &[Move], chances: &mut Vec<f32>) {
        let snapshot = position.snapshot(self.rules, position.side_to_move());
        self.evaluator.view_logits(&snapshot, None, moves, chances);
        softmax(chances);
    }

    /// The value of `mv` to its mover: plays it and any replies, and then runs the quiescence
    /// search.
    pub fn simulate(
        &mut self,
        root: &Position<B>,
        mv: Move,
        options: &FogOptions,
        rng: &mut Rng,
    ) -> f32 {
        let mut position = root.after(self.rules, mv);
        for _ in 0..options.replies {
            if position.outcome(self.rules).is_none() {
                let reply = self.draw_move(&position, rng);
                position.play(self.rules, reply);
            }
        }
        let value = self.quiesce(&position, options.captures, B::ALL, (-1.0, 1.0));
        if position.side_to_move() == root.side_to_move() { value } else { -value }
    }

    /// A quiescence search of at most `plies`: the mover's value if it may first capture on one of
    /// `targets`, and be recaptured there. It uses nothing hidden, since a piece that can be
    /// captured is always in sight of its captor.
    #[inline(never)]
    fn quiesce(
        &mut self,
        position: &Position<B>,
        plies: u32,
        targets: B,
        (alpha, beta): (f32, f32),
    ) -> f32 {
        let us = position.side_to_move();
        if let Some(outcome) = position.outcome(self.rules) {
            return outcome.payoff(us).value();
        }
        let must_capture = self.rules.definition().must_capture;
        let victims =
            position.own(!us) & if must_capture { B::ALL } else { targets | position.royals(!us) };
        let first = self.captures.len();
        if plies > 0 && (position.attacks(self.rules, us) & victims).any() {
            position.fill_legal_moves(self.rules, &mut self.moves);
            self.captures.extend(self.moves.iter().filter(|mv| victims.has(mv.to())));
        }
        let may_stand_pat = !must_capture || self.captures.len() == first;
        let mut best = if may_stand_pat { self.evaluator.evaluate(position).value } else { -1.0 };
        while self.captures.len() > first
            && let Some(mv) = self.captures.pop()
        {
            if best < beta {
                let (next, window) = (position.after(self.rules, mv), (-beta, -best.max(alpha)));
                best = best.max(-self.quiesce(&next, plies - 1, B::of(mv.to()), window));
            }
        }
        best
    }

    fn draw_move(&mut self, position: &Position<B>, rng: &mut Rng) -> Move {
        let (mut moves, mut chances) =
            (std::mem::take(&mut self.moves), std::mem::take(&mut self.chances));
        position.fill_legal_moves(self.rules, &mut moves);
        self.policy(position, &moves, &mut chances);
        let mv = moves[draw(&chances, rng)];
        (self.moves, self.chances) = (moves, chances);
        mv
    }
}

//! A belief: a weighted sample of the positions that fit everything a player has seen.

use agoge_engine::fog::{FogView, Snapshot};
use agoge_engine::{Bitboard, Move, MoveKind, Position, Rules};
use rand::RngExt;

use super::repair::repair;
use agoge_engine::random::Rng;

/// One position that the true one may be, with its probability.
#[derive(Clone, Copy)]
pub struct Particle<B: Bitboard> {
    pub position: Position<B>,
    pub weight: f32,
}

/// How the enemy is thought to choose its moves.
pub trait EnemyModel<B: Bitboard> {
    /// Replaces `chances` with the probability of each move. None may be zero.
    fn chances(&mut self, position: &Position<B>, moves: &[Move], chances: &mut Vec<f32>);
}

/// An enemy model in which every legal move is equally likely.
pub struct Uniform;

impl<B: Bitboard> EnemyModel<B> for Uniform {
    fn chances(&mut self, _: &Position<B>, moves: &[Move], chances: &mut Vec<f32>) {
        chances.clear();
        chances.resize(moves.len(), 1.0 / moves.len() as f32);
    }
}

/// A particle and an enemy move from it, not yet played.
#[derive(Clone, Copy)]
struct Branch {
    parent: u32,
    mv: Move,
    weight: f32,
}

/// A particle filter over the true position, updated from one player's view.
pub struct Belief<'r, B: Bitboard> {
    rules: &'r Rules<B>,
    capacity: usize,
    /// The particles, whose weights sum to 1.
    particles: Vec<Particle<B>>,
    /// The particles of the ply before, from which these were made.
    previous: Vec<Particle<B>>,
    /// How many plies of the view have been taken in.
    plies: usize,
    /// Whether every position that fits is still held, as it is until the first resampling or
    /// repair.
    is_complete: bool,
}

impl<'r, B: Bitboard> Belief<'r, B> {
    /// A belief of at most `capacity` particles. Each ply's time and memory are bounded by
    /// `capacity` times the number of legal moves.
    pub fn new(rules: &'r Rules<B>, capacity: usize) -> Self {
        Self {
            rules,
            capacity: capacity.max(1),
            particles: vec![],
            previous: vec![],
            plies: 0,
            is_complete: true,
        }
    }

    /// The particles. There is at least one once a view has been followed.
    pub fn particles(&self) -> &[Particle<B>] {
        &self.particles
    }

    /// Takes in the plies that are new since the last call. The game must not be over.
    #[inline(never)]
    pub fn follow(&mut self, view: &FogView<B>, enemy: &mut impl EnemyModel<B>, rng: &mut Rng) {
        if self.particles.is_empty() {
            self.particles.push(Particle { position: *view.start(), weight: 1.0 });
        }
        for observation in &view.plies()[self.plies..] {
            let snapshot = &observation.snapshot;
            std::mem::swap(&mut self.particles, &mut self.previous);
            self.particles.clear();
            match observation.own_move {
                Some(mv) => self.after_own_move(mv, snapshot),
                None => self.after_enemy_move(snapshot, enemy, rng),
            }
            self.merge();
            if self.particles.is_empty()
                || !self.is_complete && self.particles.len() < self.capacity / 4
            {
                self.replenish(snapshot, rng);
                self.merge();
            }
            self.is_complete &= self.particles.len() <= self.capacity;
            resample(&mut self.particles, self.capacity, |particle| &mut particle.weight, rng);
        }
        self.plies = view.plies().len();
    }

    fn keep_if_it_fits(&mut self, particle: Particle<B>, snapshot: &Snapshot<B>) {
        if snapshot.fits(self.rules, &particle.position)
            && !particle.position.is_decided(self.rules)
        {
            self.particles.push(particle);
        }
    }

    fn after_own_move(&mut self, mv: Move, snapshot: &Snapshot<B>) {
        for index in 0..self.previous.len() {
            let position = &mut self.previous[index].position;
            if position.admits(self.rules, mv) {
                position.play(self.rules, mv);
                self.keep_if_it_fits(self.previous[index], snapshot);
            }
        }
    }

    fn after_enemy_move(
        &mut self,
        snapshot: &Snapshot<B>,
        enemy: &mut impl EnemyModel<B>,
        rng: &mut Rng,
    ) {
        let (mut branches, mut moves, mut chances) = (Vec::new(), Vec::new(), Vec::new());
        let blasts = self.rules.definition().blast_on_capture;
        for (parent, Particle { position, weight }) in (0..).zip(&self.previous) {
            // An ordinary move fits only if the watched squares that it changes are exactly those
            // that contradict the snapshot.
            let wrong = snapshot.contradictions(position);
            let watched = snapshot.sight() | position.own(snapshot.side());
            let may_fit = |mv: &Move| {
                let is_ordinary =
                    matches!(mv.kind(), MoveKind::Plain | MoveKind::Promotion) && !blasts;
                !is_ordinary || (B::of(mv.from()) | B::of(mv.to())) & watched == wrong
            };
            position.fill_legal_moves(self.rules, &mut moves);
            if moves.iter().any(may_fit) {
                enemy.chances(position, &moves, &mut chances);
                let fitting = moves.iter().zip(&chances).filter(|(mv, _)| may_fit(mv));
                branches.extend(fitting.map(|(&mv, chance)| Branch {
                    parent,
                    mv,
                    weight: weight * chance,
                }));
            }
        }
        let most = self.capacity.saturating_mul(2);
        self.is_complete &= branches.len() <= most;
        resample(&mut branches, most, |branch| &mut branch.weight, rng);
        for Branch { parent, mv, weight } in branches {
            let position = self.previous[parent as usize].position.after(self.rules, mv);
            self.keep_if_it_fits(Particle { position, weight }, snapshot);
        }
    }

    /// Joins equal positions, and makes the weights sum to 1.
    fn merge(&mut self) {
        let mut keys: Vec<(u64, usize)> =
            self.particles.iter().map(|p| p.position.key()).zip(0..).collect();
        keys.sort_unstable();
        let total: f32 = self.particles.iter().map(|particle| particle.weight).sum();
        for equals in keys.chunk_by(|a, b| a.0 == b.0) {
            let weight: f32 =
                equals.iter().map(|&(_, n)| std::mem::take(&mut self.particles[n].weight)).sum();
            self.particles[equals[0].1].weight = (weight / total).max(MIN_WEIGHT);
        }
        self.particles.retain(|particle| particle.weight > 0.0);
    }

    /// Reinvigorates the filter with repaired copies of the last ply's particles. The fewer
    /// survived, the more weight these get.
    #[inline(never)]
    fn replenish(&mut self, snapshot: &Snapshot<B>, rng: &mut Rng) {
        self.is_complete = false;
        let wanted = (self.capacity / 2).clamp(1, MAX_REPAIRS);
        let weight = 4.0 / (self.particles.len().max(1) * wanted) as f32;
        let sampler = Sampler::new(&self.previous);
        for _ in 0..wanted {
            let position =
                repair(self.rules, snapshot, &self.previous[sampler.draw(rng)].position, rng);
            self.particles.push(Particle { position, weight });
        }
    }
}

/// Keeps the weight of a very unlikely position from rounding to nothing.
const MIN_WEIGHT: f32 = 1e-20;
/// The most particles that are repaired on one ply.
const MAX_REPAIRS: usize = 4096;

/// Draws particles in proportion to their weights.
pub(super) struct Sampler(Vec<f32>);

impl Sampler {
    pub fn new<B: Bitboard>(particles: &[Particle<B>]) -> Self {
        let running_total = |total: &mut f32, particle: &Particle<B>| {
            *total += particle.weight;
            Some(*total)
        };
        Self(particles.iter().scan(0.0, running_total).collect())
    }

    pub fn draw(&self, rng: &mut Rng) -> usize {
        let point = rng.random::<f32>() * self.0[self.0.len() - 1];
        self.0.partition_point(|&total| total <= point).min(self.0.len() - 1)
    }
}

/// Resamples a list down to `most` items without changing any expected weight (Fearnhead and
/// Clifford, 2003): heavy items all stay, and light ones stay in proportion to their weight, made
/// heavier.
fn resample<T>(
    items: &mut Vec<T>,
    most: usize,
    weight: impl Fn(&mut T) -> &mut f32,
    rng: &mut Rng,
) {
    if items.len() <= most {
        return;
    }
    let weights: Vec<f64> = items.iter_mut().map(|item| f64::from(*weight(item))).collect();
    let mut threshold = f64::INFINITY;
    // Each pass lowers the threshold towards the one at which exactly `most` are expected to stay.
    for _ in 0..3 {
        let heavy = weights.iter().filter(|&&weight| weight > threshold).count();
        let light: f64 = weights.iter().filter(|&&weight| weight <= threshold).sum();
        threshold = light / most.saturating_sub(heavy).max(1) as f64;
    }
    let mut credit = rng.random::<f64>() * threshold;
    items.retain_mut(|item| {
        let own = weight(item);
        credit += f64::from(*own).min(threshold);
        let stays = credit >= threshold;
        if stays {
            credit -= threshold;
            *own = own.max(threshold as f32);
        }
        stays
    });
    items.truncate(most);
}

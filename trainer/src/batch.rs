//! A batch of positions as flat lists of row numbers, ready to become tensors.

use agoge_engine::{Bitboard, Move};
use agoge_selfplay::net::{Encoder, MoveRows, Simd, Threats};
use agoge_selfplay::search::Prospects;

use crate::bags::Bags;
use crate::targets::Targets;
use crate::window::Sample;

pub struct Batch {
    /// For each position, its inputs. In the fog those are for the value alone, and each is
    /// followed by a bag for the mover's view, from which the policy comes.
    pub body: Bags,
    /// For each move of each position, its rows of the move table.
    pub moves: Bags,
    /// For each move, its position.
    pub move_owners: Vec<i32>,
    pub targets: Targets,
    /// `[positions, 3]`: win, draw and loss.
    pub outcomes: Vec<f32>,
    inputs: Vec<u32>,
    legal: Vec<Move>,
    move_rows: Vec<MoveRows>,
}

impl Batch {
    pub fn new(targets: Targets) -> Self {
        let (body, moves, move_owners, outcomes, inputs, legal, move_rows) = Default::default();
        Self { body, moves, move_owners, targets, outcomes, inputs, legal, move_rows }
    }

    pub fn clear(&mut self) {
        self.body.clear();
        self.moves.clear();
        self.move_owners.clear();
        self.targets.wanted.clear();
        self.targets.offsets.truncate(1);
        self.outcomes.clear();
    }

    /// Ends a position, once its inputs, its moves and their targets are in.
    pub fn close(&mut self, target: Prospects) {
        self.move_owners.resize(self.targets.wanted.len(), self.positions() as i32);
        self.outcomes.extend(target.chances());
    }

    pub fn positions(&self) -> usize {
        self.outcomes.len() / 3
    }

    pub fn fill<'a, B: Bitboard>(
        &mut self,
        encoder: &Encoder<B>,
        samples: impl Iterator<Item = Sample<'a, B>>,
    ) {
        self.clear();
        let mut threats = Threats::default();
        Simd::best().accelerate(
            #[inline(always)]
            || {
                for sample in samples {
                    self.add(encoder, &sample, &mut threats);
                }
            },
        );
    }

    #[inline(always)]
    fn add<B: Bitboard>(
        &mut self,
        encoder: &Encoder<B>,
        sample: &Sample<B>,
        threats: &mut Threats<B>,
    ) {
        let (rules, position) = (encoder.rules(), &sample.position);
        encoder.inputs(position, threats, &mut self.inputs);
        self.body.add(self.inputs.iter().map(|&input| input as i32));
        let snapshot = rules.has_fog().then(|| position.snapshot(rules, position.side_to_move()));
        if let Some(snapshot) = &snapshot {
            encoder.fog_inputs(snapshot, sample.memory, threats, &mut self.inputs);
            self.body.add(self.inputs.iter().map(|&input| input as i32));
        }
        position.fill_legal_moves(rules, &mut self.legal);
        let seen = snapshot.as_ref().map_or(position, |snapshot| snapshot.visible());
        encoder.move_rows(seen, threats, &self.legal, &mut self.move_rows);
        for rows in &self.move_rows {
            self.moves.add(rows.map(|row| row as i32));
        }
        self.targets.add_policy(&self.legal, sample.policy);
        self.close(sample.target);
    }
}

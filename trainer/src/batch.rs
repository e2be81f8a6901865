//! A batch of positions as flat lists of row numbers, ready to become tensors.

use agoge_engine::{Bitboard, Move};
use agoge_selfplay::net::{Encoder, MoveRows, Simd, Threats};

use crate::bags::Bags;
use crate::window::Sample;

#[derive(Default)]
pub struct Batch {
    /// For each position, its inputs. In the fog those are for the value alone, and each is
    /// followed by a bag for the mover's view, from which the policy comes.
    pub body: Bags,
    /// For each move of each position, its rows of the move table.
    pub moves: Bags,
    /// Where each position's moves start, and then where the last one's end.
    pub move_offsets: Vec<i32>,
    /// For each move, its position.
    pub move_owners: Vec<i32>,
    /// For each move, its share of the search's policy.
    pub policy: Vec<f32>,
    /// `[positions, 3]`: win, draw and loss.
    pub outcomes: Vec<f32>,
    inputs: Vec<u32>,
    legal: Vec<Move>,
    move_rows: Vec<MoveRows>,
}

impl Batch {
    pub fn positions(&self) -> usize {
        self.outcomes.len() / 3
    }

    pub fn fill<'a, B: Bitboard>(
        &mut self,
        encoder: &Encoder<B>,
        samples: impl Iterator<Item = Sample<'a, B>>,
    ) {
        self.body.clear();
        self.moves.clear();
        self.move_offsets.clear();
        self.move_offsets.push(0);
        self.move_owners.clear();
        self.policy.clear();
        self.outcomes.clear();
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
        let (first_move, end) = (self.policy.len(), self.policy.len() + self.legal.len());
        self.move_owners.resize(end, self.positions() as i32);
        self.move_offsets.push(end as i32);
        self.policy.resize(end, 0.0);
        let total: f32 = sample.policy.iter().map(|&(_, weight)| f32::from(weight)).sum();
        for &(mv, weight) in sample.policy {
            if let Some(nth) = self.legal.iter().position(|&legal| legal == mv) {
                self.policy[first_move + nth] = f32::from(weight) / total.max(1.0);
            }
        }
        self.outcomes.extend(sample.target.chances());
    }
}

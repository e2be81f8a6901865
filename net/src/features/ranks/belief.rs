//! The learned belief: how much likelier each kind is than the counts say, by where a piece began and how it has behaved.

use agoge_engine::Bitboard;
use agoge_engine::ranks::Knowledge;

use super::{Axes, Choices, RanksEncoder};
use crate::features::Layout;
use crate::features::labels::numbered;
use crate::features::layout::Block;

pub(super) struct Blocks {
    state: Block<1>,
    homes: Block<3>,
    travels: Block<3>,
    nerves: Block<3>,
    ages: Block<3>,
}

impl Blocks {
    pub fn new(axes: &Axes, Layout { inputs, moves }: &mut Layout) -> Self {
        let (own, files) = (&axes.own, &numbered("file", axes.squares.len() / axes.ranks.len()));
        let (travelled, sharings): (_, &[&[usize]]) = (&numbered("moves", 6), &[&[0, 1], &[0, 2]]);
        Self {
            state: Block::new(inputs, "belief", [&axes.armies], &[]),
            homes: Block::new(moves, "began", [own, &axes.ranks, files], sharings),
            travels: Block::new(moves, "travelled", [own, travelled, &axes.ranks], sharings),
            nerves: Block::new(
                moves,
                "behaved",
                [own, &numbered("advances", 4), &numbered("retreats", 4)],
                sharings,
            ),
            ages: Block::new(moves, "waited", [own, travelled, &numbered("losses", 8)], sharings),
        }
    }
}

impl<B: Bitboard> RanksEncoder<'_, B> {
    /// Encodes the question of what these enemy pieces are. Each in turn has an answer for every kind that it could be.
    pub fn suspicions(
        &self,
        known: Knowledge<B>,
        numbers: impl Iterator<Item = usize>,
        choices: &mut Choices,
    ) {
        let (blocks, them) = (&self.belief, !known.side);
        let entries = &known.dossier.entries[them];
        let losses = 8 * entries.iter().filter(|entry| entry.square.is_none()).count()
            / entries.len().max(1);
        choices.clear();
        choices.inputs.push(blocks.state.row([self.army(them)]));
        for number in numbers {
            let entry = &entries[number];
            let ([file, rank], now) = (
                self.place(them, entry.home),
                self.place(them, entry.square.unwrap_or(entry.home))[1],
            );
            let moves = (u16::BITS - entry.moves.leading_zeros()) as usize;
            for kind in known.suspects[number].iter() {
                let own = self.own(them, kind);
                let rows = [
                    blocks.homes.row([own, rank, file]),
                    blocks.travels.row([own, moves, now]),
                    blocks.nerves.row([own, entry.advances.into(), entry.retreats.into()]),
                    blocks.ages.row([own, moves, losses]),
                ];
                choices.add(rows, known.chances[number][kind.index()].max(1e-6).ln());
            }
        }
    }
}

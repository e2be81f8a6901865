//! The policy's rows in the set-up: a piece's square, and what stands around it.

use agoge_engine::ranks::Draft;
use agoge_engine::{Bitboard, Kind, Move, Square};

use super::{Axes, Choices, RanksEncoder};
use crate::features::Layout;
use crate::features::labels::{listed, numbered};
use crate::features::layout::Block;

pub(super) struct Blocks {
    state: Block<2>,
    squares: Block<3>,
    posts: Block<3>,
    files: Block<3>,
    ranks: Block<3>,
}

impl Blocks {
    pub fn new(axes: &Axes, Layout { inputs, moves }: &mut Layout) -> Self {
        let (own, neighbours) = (&axes.own, &[axes.kinds.clone(), listed(&["nothing"])].concat());
        let (files, sharings): (_, &[&[usize]]) =
            (&numbered("file", axes.squares.len() / axes.ranks.len()), &[&[0, 1], &[0, 2]]);
        Self {
            state: Block::new(
                inputs,
                "set-up",
                [&axes.armies, &listed(&["moves first", "moves second"])],
                &[&[0]],
            ),
            squares: Block::new(moves, "place", [own, &axes.ranks, files], sharings),
            posts: Block::new(
                moves,
                "place by a vital piece",
                [own, &numbered("files", 14), &numbered("ranks", 5)],
                sharings,
            ),
            files: Block::new(moves, "place in a file", [own, neighbours, neighbours], sharings),
            ranks: Block::new(moves, "place in a rank", [own, neighbours, neighbours], sharings),
        }
    }
}

impl<B: Bitboard> RanksEncoder<'_, B> {
    pub(super) fn placements(&self, draft: &Draft, moves: &[Move], choices: &mut Choices) {
        let (blocks, table, us) = (&self.set_up, self.rules.ranks(), draft.side);
        let (nothing, mut kinds) = (self.rules.kinds().len(), B::per_square(None));
        draft.placed.iter().for_each(|&(square, kind)| kinds.as_mut()[square.index()] = Some(kind));
        let kind_on = |square: Option<Square>| {
            square.and_then(|square| kinds.as_ref()[square.index()]).map_or(nothing, Kind::index)
        };
        let posts: Vec<_> = draft
            .placed
            .iter()
            .filter(|placed| table.vital.has(placed.1))
            .map(|placed| self.place(us, placed.0))
            .collect();
        choices.inputs.push(
            blocks.state.row([self.army(us), usize::from(us != self.rules.start().side_to_move())]),
        );
        for mv in moves {
            let (own, [file, rank]) =
                (self.own(us, mv.new_kind().unwrap_or(Kind::new(0))), self.place(us, mv.to()));
            let gaps = posts.iter().map(|post| [post[0].abs_diff(file), post[1].abs_diff(rank)]);
            let [files, ranks] =
                gaps.min_by_key(|[files, ranks]| files + ranks).unwrap_or_default();
            let [up, right, down, left] = table.beside(mv.to()).map(kind_on);
            let [ahead, behind] = us.pick([up, down], [down, up]);
            let rows = [
                blocks.squares.row([own, rank, file]),
                blocks.posts.row([own, files, ranks]),
                blocks.files.row([own, ahead, behind]),
                blocks.ranks.row([own, left.min(right), left.max(right)]),
            ];
            choices.add(rows, 0.0);
        }
    }
}

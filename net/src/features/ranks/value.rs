//! The critic's inputs: the true position, and what has been given away of each piece.

use agoge_engine::ranks::{Dossier, MAX_KINDS, steps_between};
use agoge_engine::{Bitboard, Color, Kind, Position, Square};

use super::{Axes, RanksEncoder, bucket, exposure};
use crate::features::RowTable;
use crate::features::labels::{listed, numbered};
use crate::features::layout::Block;

/// A piece within this many steps of an enemy has an input for the pair.
const CONTACT: u8 = 3;
/// A piece within this many steps of a vital enemy has an input for that.
const HUNT: u8 = 8;

const LANES: usize = 16;

pub(super) struct Blocks {
    state: Block<3>,
    counts: Block<2>,
    placements: Block<3>,
    posts: Block<2>,
    contacts: Block<4>,
    hunts: Block<2>,
    guards: Block<2>,
    sieges: Block<2>,
    spreads: Block<3>,
    blasts: Block<4>,
}

impl Blocks {
    pub fn new(axes: &Axes, table: &mut RowTable) -> Self {
        let (pieces, owners, steps) =
            (&axes.pieces, &listed(&["own", "enemy"]), |most: u8| numbered("steps", most.into()));
        let neighbours = [axes.kinds.clone(), listed(&["empty", "edge", "foe"])].concat();
        Self {
            state: Block::new(
                table,
                "true state",
                [&axes.armies, &listed(&["set-up", "battle"]), &numbered("clock", 8)],
                &[],
            ),
            counts: Block::new(table, "true count", [pieces, &numbered("count", 10)], &[]),
            placements: Block::new(
                table,
                "true rank",
                [pieces, &axes.ranks, &numbered("exposure", 3)],
                &[&[0, 1], &[0, 2]],
            ),
            posts: Block::new(
                table,
                "true post",
                [&listed(&["own vital", "enemy vital"]), &axes.squares],
                &[],
            ),
            contacts: Block::new(
                table,
                "true contact",
                [pieces, &axes.kinds, &steps(CONTACT), &numbered("exposure", 3)],
                &[&[0, 1], &[0, 1, 2]],
            ),
            hunts: Block::new(table, "true hunt", [pieces, &steps(HUNT)], &[]),
            guards: Block::new(table, "true guard", [owners, &neighbours], &[]),
            sieges: Block::new(table, "true siege", [owners, &steps(24)], &[]),
            spreads: Block::new(
                table,
                "true spread",
                [owners, &numbered("files", 20), &numbered("threat", 2)],
                &[],
            ),
            blasts: Block::new(
                table,
                "true blast",
                [owners, &steps(14), &numbered("gain", 9), &numbered("vitals", 3)],
                &[&[0, 1], &[0, 2], &[0, 3]],
            ),
        }
    }
}

impl<B: Bitboard> RanksEncoder<'_, B> {
    /// Replaces `inputs` with those of the position, for its side to move. There is no dossier in the set-up.
    pub fn value_inputs(
        &self,
        position: &Position<B>,
        dossier: Option<&Dossier<B>>,
        inputs: &mut Vec<u32>,
    ) {
        let us = position.side_to_move();
        inputs.clear();
        inputs.push(self.value.state.row([
            self.army(us),
            dossier.is_some().into(),
            self.clock(position.clock()),
        ]));
        let [own, enemies] = [us, !us].map(|side| -> Vec<_> {
            position
                .own(side)
                .squares()
                .map(|square| (square, position.piece(square).kind()))
                .collect()
        });
        self.army_inputs(position, dossier, us, [&own, &enemies], inputs);
        self.army_inputs(position, dossier, !us, [&enemies, &own], inputs);
    }

    #[inline(never)]
    fn army_inputs(
        &self,
        position: &Position<B>,
        dossier: Option<&Dossier<B>>,
        side: Color,
        [pieces, foes]: [&[(Square, Kind)]; 2],
        inputs: &mut Vec<u32>,
    ) {
        let (rules, table, blocks, us) =
            (self.rules, self.rules.ranks(), &self.value, position.side_to_move());
        let (owner, kinds) = (usize::from(side != us), rules.kinds().len());
        let slot = |kind: Kind| (2 * self.army(us) + owner) * kinds + kind.index();
        let vitals = |pieces: &[(Square, Kind)]| -> Vec<Square> {
            pieces.iter().filter(|piece| table.vital.has(piece.1)).map(|piece| piece.0).collect()
        };
        // Whole groups of lanes let the search for the nearest enemy be vectorised. The spare ones are far off the board.
        let (quarry, mut places) =
            (vitals(foes), vec![[[100u8; LANES]; 2]; foes.len().div_ceil(LANES)]);
        for (nth, foe) in foes.iter().enumerate() {
            [places[nth / LANES][0][nth % LANES], places[nth / LANES][1][nth % LANES]] =
                table.place(foe.0);
        }
        let mut counts: [usize; MAX_KINDS] =
            std::array::from_fn(|kind| position.in_hand(side, Kind::new(kind)).into());
        for &(square, kind) in pieces {
            let (exposure, [file, rank]) = (
                dossier.map_or(0, |dossier| exposure(dossier.entry(side, square))),
                table.place(square),
            );
            counts[kind.index()] += 1;
            inputs.push(blocks.placements.row([slot(kind), self.place(side, square)[1], exposure]));
            let steps_to = |[files, ranks]: &[[u8; LANES]; 2]| -> [u8; LANES] {
                std::array::from_fn(|lane| files[lane].abs_diff(file) + ranks[lane].abs_diff(rank))
            };
            let steps = places
                .iter()
                .map(|group| steps_to(group).into_iter().fold(u8::MAX, u8::min))
                .fold(u8::MAX, u8::min);
            if steps <= CONTACT
                && let Some(nearest) =
                    places.iter().flat_map(steps_to).position(|other| other == steps)
            {
                inputs.push(blocks.contacts.row([
                    slot(kind),
                    foes[nearest].1.index(),
                    usize::from(steps) - 1,
                    exposure,
                ]));
            }
            let hunt = quarry.iter().map(|&vital| steps_between(rules, square, vital)).min();
            if let Some(steps) = hunt.filter(|&steps| steps <= HUNT && !table.silent.has(kind)) {
                inputs.push(blocks.hunts.row([slot(kind), usize::from(steps) - 1]));
            }
            if table.exploding.has(kind) {
                let covered = rules.in_blast(side, square, position.occupied());
                let worth = |at| {
                    table.worth[position.piece(at).kind().index()]
                        * if position.own(side).has(at) { -1.0 } else { 1.0 }
                };
                let gain = covered.squares().map(worth).sum::<f32>() / table.army_worth;
                let doomed = quarry.iter().filter(|&&vital| covered.has(vital)).count();
                let gain = bucket(gain, [-0.4, -0.25, -0.15, -0.05, 0.05, 0.15, 0.25, 0.4]);
                inputs.push(blocks.blasts.row([owner, usize::from(steps) - 1, gain, doomed]));
            }
        }
        inputs.extend(
            (0..kinds).map(|kind| blocks.counts.row([slot(Kind::new(kind)), counts[kind]])),
        );

        let (posts, attackers) =
            (vitals(pieces), || foes.iter().filter(|foe| !table.silent.has(foe.1)));
        for &post in &posts {
            let steps =
                attackers().map(|foe| steps_between(rules, post, foe.0)).fold(u8::MAX, u8::min);
            inputs.extend([
                blocks.posts.row([owner, self.faced(side, post)]),
                blocks.sieges.row([owner, usize::from(steps) - 1]),
            ]);
            inputs.extend(table.beside(post).map(|square| {
                let neighbour = match square.map(|square| position.at(square)) {
                    Some(Some(piece)) if piece.color() == side => piece.kind().index(),
                    Some(None) => kinds,
                    None => kinds + 1,
                    Some(Some(_)) => kinds + 2,
                };
                blocks.guards.row([owner, neighbour])
            }));
        }
        let files = || posts.iter().map(|&post| usize::from(table.place(post)[0]));
        if let Some((first, last)) = files().min().zip(files().max()) {
            let may_explode = foes
                .iter()
                .map(|foe| foe.1)
                .chain(position.hand(!side).map(|held| held.0))
                .any(|kind| table.exploding.has(kind));
            inputs.push(blocks.spreads.row([owner, last - first, may_explode.into()]));
        }
    }
}

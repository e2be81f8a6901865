//! The policy's rows after the set-up. Each move is told by what lies around it, so that what is learned on one
//! part of a large board holds on all of it.

use agoge_engine::ranks::{Field, Knowledge, MAX_KINDS, steps_between};
use agoge_engine::{Bitboard, Kind, Move, Square};

use super::{Axes, Choices, RanksEncoder, bucket, exposure};
use crate::features::labels::{listed, numbered};
use crate::features::layout::Block;
use crate::features::{Layout, MoveRows};

/// The prior logit of a step towards the enemy, and of a meeting. Random steps would seldom cross a large
/// board before the game was drawn, and so would teach nothing.
const PRIOR_OF_ADVANCE: f32 = 1.2;
const PRIOR_OF_MEETING: f32 = 2.0;
/// An enemy further off than this has no bearing on a move.
const HORIZON: u8 = 6;
/// The buckets of an edge over an enemy, and the one for an enemy beyond the horizon.
const EDGES: usize = 8;
const CHANCES: [f32; 5] = [0.02, 0.2, 0.45, 0.7, 0.98];
const SHARES_OF_AN_ARMY: [f32; 6] = [-0.1, 0.0, 0.08, 0.16, 0.25, 0.35];

pub(super) struct Blocks {
    state: Block<3>,
    own_counts: Block<2>,
    enemy_counts: Block<2>,
    siege: Block<1>,

    steps: Block<4>,
    arrivals: Block<5>,
    departures: Block<5>,
    aims: Block<4>,

    odds: Block<4>,
    targets: Block<4>,
    gains: Block<4>,
    names: Block<3>,
}

impl Blocks {
    pub fn new(axes: &Axes, Layout { inputs, moves }: &mut Layout) -> Self {
        let (own, steps, edges, exposures) =
            (&axes.own, &numbered("steps", 7), &numbered("edge", EDGES), &numbered("exposure", 3));
        let (progress, chances, two) =
            (&numbered("progress", 5), &numbered("chance", 6), &numbered("moved", 2));
        let rhythms = &listed(&["another piece", "the same piece", "back again"]);
        Self {
            state: Block::new(
                inputs,
                "state",
                [&axes.armies, &numbered("clock", 8), &numbered("lead", 7)],
                &[&[], &[1], &[2]],
            ),
            own_counts: Block::new(inputs, "own count", [own, &numbered("count", 8)], &[]),
            enemy_counts: Block::new(
                inputs,
                "enemy count",
                [&axes.kinds, &numbered("count", 8)],
                &[],
            ),
            siege: Block::new(inputs, "siege", [steps], &[]),

            steps: Block::new(
                moves,
                "step",
                [own, &axes.ranks, &numbered("way", 9), rhythms],
                &[&[0], &[3], &[0, 1], &[0, 2], &[0, 3]],
            ),
            arrivals: Block::new(
                moves,
                "arrival",
                [own, steps, edges, progress, two],
                &[&[3], &[1, 2], &[1, 3], &[0, 1, 2], &[0, 1, 3]],
            ),
            departures: Block::new(
                moves,
                "departure",
                [own, steps, edges, &numbered("progress", 3), exposures],
                &[&[4], &[0, 4], &[1, 2, 3], &[0, 1, 2, 3]],
            ),
            aims: Block::new(
                moves,
                "aim",
                [own, steps, progress, &numbered("duty", 7)],
                &[&[2], &[1, 2], &[0, 2], &[0, 3], &[0, 1, 2]],
            ),

            odds: Block::new(
                moves,
                "odds",
                [own, chances, chances, two],
                &[&[], &[0], &[1, 2], &[0, 1], &[0, 2]],
            ),
            targets: Block::new(
                moves,
                "target",
                [own, &numbered("vital", 7), &numbered("conduct", 4), &numbered("home", 5)],
                &[&[1], &[0, 1], &[0, 2], &[2, 3]],
            ),
            gains: Block::new(
                moves,
                "gain",
                [own, &numbered("gain", 14), &numbered("crowd", 4), exposures],
                &[&[1], &[0, 1], &[0, 2], &[0, 3]],
            ),
            names: Block::new(
                moves,
                "name",
                [own, &[axes.kinds.clone(), listed(&["unknown"])].concat(), &numbered("danger", 3)],
                &[&[2], &[0, 1]],
            ),
        }
    }
}

/// A count of steps on the axis for those.
#[inline(always)]
fn distance(steps: u8) -> usize {
    const BUCKETS: [u8; 11] = [0, 0, 1, 2, 3, 4, 4, 5, 5, 5, 6];
    BUCKETS[usize::from(steps).min(BUCKETS.len() - 1)].into()
}

/// How many steps nearer a move brings a piece, from `-most` to `most`, counted from 0.
#[inline(always)]
fn progress(before: u8, after: u8, most: i32) -> usize {
    ((i32::from(before) - i32::from(after)).clamp(-most, most) + most) as usize
}

/// What is worked out once for all the moves of a turn.
struct Survey<'a, B: Bitboard> {
    known: Knowledge<'a, B>,
    front: Field,
    quarry: Field,
    /// The enemy that is nearest to one of the side's vital pieces, and its steps from that.
    intruder: Option<(u8, Square)>,
    /// One more than the bucket of each kind's edge over each enemy, or 0 until it is needed.
    edges: Vec<[u8; MAX_KINDS]>,
}

impl<B: Bitboard> RanksEncoder<'_, B> {
    pub(super) fn turns(&self, known: Knowledge<B>, moves: &[Move], choices: &mut Choices) {
        let (rules, dossier) = (self.rules, known.dossier);
        let vitals = dossier
            .standing(known.side)
            .filter(|&(number, _)| rules.ranks().vital.has(known.own[number]));
        let threats = vitals.flat_map(|(_, post)| {
            dossier.standing(!known.side).map(move |(_, at)| (steps_between(rules, post, at), at))
        });
        let (front, quarry, edges) =
            (known.front(rules), known.quarry(rules), vec![[0; MAX_KINDS]; known.chances.len()]);
        let mut survey = Survey { known, front, quarry, intruder: threats.min(), edges };
        self.view_inputs(&survey, &mut choices.inputs);
        for &mv in moves {
            match mv.met() {
                Some(target) => {
                    choices.add(self.meeting_rows(&survey, mv, target), PRIOR_OF_MEETING)
                }
                None => {
                    let (from, to) = (survey.front.steps(mv.from()), survey.front.steps(mv.to()));
                    let fights = !rules.ranks().silent.has(known.kind_on(mv.from()));
                    let advance = if fights { progress(from, to, 1) as f32 - 1.0 } else { 0.0 };
                    choices.add(self.step_rows(&mut survey, mv), PRIOR_OF_ADVANCE * advance);
                }
            }
        }
    }

    fn view_inputs(&self, Survey { known, intruder, .. }: &Survey<B>, inputs: &mut Vec<u32>) {
        let (blocks, table, us) = (&self.policy, self.rules.ranks(), known.side);
        let (mut own, mut enemies) = ([0.0; MAX_KINDS], [0.0; MAX_KINDS]);
        known.dossier.standing(us).for_each(|(number, _)| own[known.own[number].index()] += 1.0);
        for (number, _) in known.dossier.standing(!us) {
            enemies = std::array::from_fn(|kind| enemies[kind] + known.chances[number][kind]);
        }
        let lead: f32 =
            (0..MAX_KINDS).map(|kind| table.worth[kind] * (own[kind] - enemies[kind])).sum();
        let lead = bucket(lead / table.army_worth, [-0.25, -0.12, -0.04, 0.04, 0.12, 0.25]);
        inputs.push(blocks.state.row([self.army(us), self.clock(known.dossier.clock), lead]));
        inputs.push(blocks.siege.row([distance(intruder.map_or(u8::MAX, |(steps, _)| steps))]));
        for kind in self.rules.plain_kinds() {
            inputs.push(blocks.own_counts.row([self.own(us, kind), own[kind.index()] as usize]));
            inputs.push(
                blocks.enemy_counts.row([kind.index(), (enemies[kind.index()] + 0.5) as usize]),
            );
        }
    }

    /// The bucket of a kind's edge over the worst of the enemies in reach of a square, or else over the nearest.
    fn edge_on(
        &self,
        Survey { known, front, edges, .. }: &mut Survey<B>,
        kind: Kind,
        square: Square,
    ) -> usize {
        let mut over = |number: usize| {
            let cached = &mut edges[number][kind.index()];
            if *cached == 0 {
                *cached = 1 + bucket(
                    known.edge(self.rules, kind, number),
                    [-1.2, -0.5, -0.1, 0.2, 0.7, 1.3],
                ) as u8;
            }
            usize::from(*cached) - 1
        };
        let reach = 1 + u8::from(self.rules.definition().move_and_meet);
        match front.steps(square) {
            steps if steps > HORIZON => EDGES - 1,
            steps if steps > reach => over(front.nearest(square)),
            _ => {
                let in_reach = known
                    .dossier
                    .standing(!known.side)
                    .filter(|&(_, at)| steps_between(self.rules, square, at) <= reach);
                in_reach.map(|(number, _)| over(number)).min().unwrap_or(EDGES - 1)
            }
        }
    }

    fn step_rows(&self, survey: &mut Survey<B>, mv: Move) -> MoveRows {
        let (rules, blocks, known, from, to) =
            (self.rules, &self.policy, survey.known, mv.from(), mv.to());
        let (us, kind, dossier) = (known.side, known.kind_on(from), known.dossier);
        let (own, [start, end]) =
            (self.own(us, kind), [from, to].map(|square| self.place(us, square)));
        let way = |axis: usize| (end[axis].cmp(&start[axis]) as isize + 1) as usize;
        let rhythm = match dossier.last_moves[us] {
            Some([left, reached]) if reached == from => 1 + usize::from(left == to),
            _ => 0,
        };
        let ([was, is], [was_from_quarry, is_from_quarry]) = (
            [from, to].map(|at| survey.front.steps(at)),
            [from, to].map(|at| survey.quarry.steps(at)),
        );
        let faces_a_mover =
            dossier.entries[!us].get(survey.front.nearest(to)).is_some_and(|entry| entry.moves > 0);
        let duty = match survey.intruder {
            _ if rules.ranks().exploding.has(kind) => {
                let [here, there] =
                    [from, to].map(|at| known.prospect_of_a_blast(rules, from, at).gain);
                bucket(
                    (there - here) / rules.ranks().army_worth,
                    [-0.06, -0.03, -0.005, 0.005, 0.03, 0.06],
                )
            }
            Some((steps, at)) if steps <= HORIZON && steps_between(rules, from, at) <= HORIZON => {
                1 + 3 * usize::from(steps > HORIZON / 2)
                    + progress(steps_between(rules, from, at), steps_between(rules, to, at), 1)
            }
            _ => 0,
        };
        [
            blocks.steps.row([own, end[1], 3 * way(0) + way(1), rhythm]),
            blocks.arrivals.row([
                own,
                distance(is),
                self.edge_on(survey, kind, to),
                progress(was, is, 2),
                faces_a_mover.into(),
            ]),
            blocks.departures.row([
                own,
                distance(was),
                self.edge_on(survey, kind, from),
                progress(was, is, 1),
                exposure(dossier.entry(us, from)),
            ]),
            blocks.aims.row([
                own,
                distance(is_from_quarry),
                progress(was_from_quarry, is_from_quarry, 2),
                duty,
            ]),
        ]
    }

    fn meeting_rows(
        &self,
        Survey { known, intruder, .. }: &Survey<B>,
        mv: Move,
        target: Square,
    ) -> MoveRows {
        let (rules, blocks, dossier, us, at) =
            (self.rules, &self.policy, known.dossier, known.side, mv.to());
        let (own, prospect) =
            (self.own(us, known.kind_on(mv.from())), known.prospect(rules, mv.from(), at, target));
        let (entry, named) =
            (dossier.entry(!us, target), known.suspects[dossier.number(target)].only());
        let conduct = if entry.moves == 0 {
            0
        } else {
            (entry.advances.cmp(&entry.retreats) as isize + 2) as usize
        };
        let crowd = dossier
            .standing(!us)
            .filter(|&(_, other)| other != target && steps_between(rules, at, other) <= 2)
            .count();
        let gain = match rules.ranks().exploding.has(known.kind_on(mv.from())) {
            true => 7 + bucket(prospect.gain / rules.ranks().army_worth, SHARES_OF_AN_ARMY),
            false => bucket(prospect.gain, [-1.2, -0.5, 0.0, 0.5, 1.2, 2.5]),
        };
        let danger = intruder
            .filter(|&(_, square)| square == target)
            .map_or(0, |(steps, _)| bucket(-f32::from(steps), [-6.5, -3.5]));
        [
            blocks.odds.row([
                own,
                bucket(prospect.fells, CHANCES),
                bucket(prospect.falls, CHANCES),
                usize::from(at != mv.from()),
            ]),
            blocks.targets.row([
                own,
                bucket(prospect.vitals, [-0.01, 0.01, 0.08, 0.2, 0.5, 0.95]),
                conduct,
                self.place(!us, entry.home)[1],
            ]),
            blocks.gains.row([own, gain, crowd, exposure(dossier.entry(us, mv.from()))]),
            blocks.names.row([own, named.map_or(rules.kinds().len(), Kind::index), danger]),
        ]
    }
}

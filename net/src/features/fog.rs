//! The policy's inputs in the fog: the visible board, and what its player remembers.

use agoge_engine::fog::{Memory, Snapshot};
use agoge_engine::{Bitboard, BySide, Color, Kind, Rules};

use super::labels::{self, Axes, listed, numbered};
use super::{Encoder, RowTable, Threats};

/// One input from a player's memory, as an offset from its side's first fog input.
pub type Recollection = u16;

/// The buckets for how long ago a piece was last seen: up to 2 plies, up to 10, and longer.
const AGES: usize = 3;
/// The most captured pieces of one kind that are counted.
const MOST_TAKEN: usize = 8;

/// Where each side's fog inputs are. They are: a flag that this is a view, a flag that it has a
/// memory, the hidden squares, the square of the last loss, and for each enemy kind its ghosts
/// (where it was last seen) and the number taken.
pub(super) struct FogIndex {
    first_input: BySide<u32>,
    /// Each enemy kind's first input, as an offset from the side's first.
    enemy_inputs: BySide<[Recollection; Kind::LIMIT]>,
}

const VIEW_MARK: u32 = 0;
const MEMORY_MARK: usize = 1;
const HIDDEN: usize = 2;

impl FogIndex {
    /// Adds the inputs to `table`; an open game has none.
    #[inline(never)]
    pub fn new<B: Bitboard>(rules: &Rules<B>, axes: &Axes, table: &mut RowTable) -> Self {
        let mut index =
            Self { first_input: BySide([0; 2]), enemy_inputs: BySide([[0; Kind::LIMIT]; 2]) };

        for us in Color::BOTH.into_iter().filter(|_| !rules.game_type().perfect_information) {
            if us.index() >= axes.armies.len() {
                (index.first_input[us], index.enemy_inputs[us]) =
                    (index.first_input[!us], index.enemy_inputs[!us]);
                continue;
            }
            let army = &axes.armies[us.index()];
            let first =
                table.add_block(&format!("fog/{army}"), &[&listed(&["view", "memory"])], &[]);
            index.first_input[us] = first;
            table.add_block(
                &format!("fog/{army}"),
                &[&listed(&["hidden", "loss"]), &axes.squares],
                &[&[0]],
            );
            for kind in rules.army(!us).iter() {
                let enemy = format!("{army}/enemy {}", labels::kind(rules, kind));
                let ghosts = table.add_block(
                    &format!("ghost/{enemy}"),
                    &[&numbered("age", AGES), &axes.squares],
                    &[&[0]],
                );
                index.enemy_inputs[us][kind.index()] = (ghosts - first) as Recollection;
                table.add_block(&format!("taken/{enemy}"), &[&numbered("nth", MOST_TAKEN)], &[&[]]);
            }
        }
        index
    }
}

impl<B: Bitboard> Encoder<'_, B> {
    /// Appends the inputs for what a player remembers.
    pub fn recall(&self, memory: &Memory<B>, recollections: &mut Vec<Recollection>) {
        let (us, board) = (memory.latest().side(), self.rules.board());
        let (area, view) = (board.area(), self.perspectives.of(memory.latest().visible(), us));
        let place = |square| view.square(square) as usize;
        let of_kind = |kind: Kind| usize::from(self.fog.enemy_inputs[us][kind.index()]);
        let mut add = |input: usize| recollections.push(input as Recollection);
        add(MEMORY_MARK);
        let hidden = board.squares().filter(|&square| !memory.latest().sight().has(square));
        hidden.for_each(|square| add(HIDDEN + place(square)));
        memory.losses().squares().for_each(|square| add(HIDDEN + area + place(square)));
        for (square, kind, plies) in memory.ghosts() {
            let age = usize::from(plies > 2) + usize::from(plies > 10);
            add(of_kind(kind) + age * area + place(square));
        }
        for (kind, taken) in memory.taken() {
            (0..taken.min(MOST_TAKEN)).for_each(|nth| add(of_kind(kind) + AGES * area + nth));
        }
    }

    /// Encodes the mover's view as [`Encoder::inputs`] does a position, and adds its `memory`. An
    /// empty memory gives a view with no history, which is all that a search can give the enemy.
    #[inline]
    pub fn fog_inputs(
        &self,
        snapshot: &Snapshot<B>,
        memory: &[Recollection],
        threats: &mut Threats<B>,
        inputs: &mut Vec<u32>,
    ) {
        self.inputs(snapshot.visible(), threats, inputs);
        let first = self.fog.first_input[snapshot.side()];
        inputs.push(first + VIEW_MARK);
        inputs.extend(memory.iter().map(|&recollection| first + u32::from(recollection)));
    }
}

//! What a sparse net's rows mean, by which a net is carried over to other rules.

use std::collections::{BTreeSet, HashMap};

use agoge_engine::{Bitboard, Board, BySide, Color, Piece};

use super::{Encoder, FeatureSet, Layout, RowTable, labels};

/// The distance within which two pieces' moves are compared.
const RADIUS: i8 = 3;
const SHARED_ARMY: &str = "either";

/// One of a side's kinds, as far as its nearest relative depends on it.
struct Profile {
    label: String,
    is_royal: bool,
    /// Each square that it can reach from the origin, and whether by a capture.
    reach: BTreeSet<(i8, i8, bool)>,
}

/// The names of an encoder's rows, and the pieces and squares that those names speak of.
pub struct Meanings {
    features: FeatureSet,
    layout: Layout,
    board: Board,
    shares_rows: bool,
    armies: BySide<Vec<Profile>>,
}

/// For each row of the input table and of the move table, the parent's row that means the most nearly the same.
pub struct Inheritance {
    /// The heir's feature set.
    pub features: FeatureSet,
    pub(crate) tables: [Vec<Option<usize>>; 2],
    /// The rows of the parent's tables.
    pub(crate) parent_rows: [usize; 2],
}

impl<B: Bitboard> Encoder<'_, B> {
    pub fn meanings(&self) -> Meanings {
        let rules = self.rules;
        let profile = |piece: Piece| {
            let (legs, near) = (&rules.kind(piece.kind()).legs, || -RADIUS..=RADIUS);
            let squares =
                near().flat_map(|x| near().flat_map(move |y| [(x, y, false), (x, y, true)]));
            let is_reached = |&(x, y, captures): &(i8, i8, bool)| {
                let able =
                    legs.iter().filter(|leg| if captures { leg.captures } else { leg.moves });
                able.clone().any(|leg| leg.steps_to((x, y)).is_some())
            };
            Profile {
                label: labels::kind(rules, piece.kind()),
                is_royal: rules.is_royal(piece.kind()),
                reach: squares.filter(is_reached).collect(),
            }
        };
        Meanings {
            features: self.features(),
            layout: self.layout().clone(),
            board: rules.board(),
            shares_rows: self.perspectives.armies == 1,
            armies: BySide::new(|side| rules.pieces_of(side).map(profile).collect()),
        }
    }
}

/// The side whose turn a row is for. Shared rows count as White's.
fn mover(name: &str) -> Color {
    if name.split('/').any(|part| part == "black") { Color::Black } else { Color::White }
}

/// A table's names. Both armies number their victims along one axis, whose labels name a piece of each,
/// and here only the mover's enemy is kept.
fn plain_names(table: &RowTable) -> impl Iterator<Item = String> {
    table.names().map(|name| {
        let plain =
            |part: &str| match part.strip_prefix("takes ").and_then(|both| both.split_once(" or "))
            {
                Some((whites, blacks)) => format!("takes {}", mover(&name).pick(blacks, whites)),
                None => part.to_owned(),
            };
        name.split('/').map(plain).collect::<Vec<_>>().join("/")
    })
}

impl Meanings {
    /// The label of the side's piece that is most like this one: itself, or else the one of like rank that
    /// shares the most of its moves.
    fn relative(&self, side: Color, piece: &Profile) -> Option<&str> {
        let likeness = |other: &&Profile| {
            let shared = other.reach.intersection(&piece.reach).count();
            let all = other.reach.union(&piece.reach).count().max(1);
            let gap = other.reach.len().abs_diff(piece.reach.len());
            (
                other.label == piece.label,
                other.is_royal == piece.is_royal,
                1000 * shared / all,
                usize::MAX - gap,
            )
        };
        self.armies[side].iter().max_by_key(likeness).map(|other| other.label.as_str())
    }

    /// What the parent calls each part of the names of one side's rows, where that differs.
    fn glossary(&self, parent: &Self, us: Color) -> HashMap<String, String> {
        let army =
            |rules: &Self| if rules.shares_rows { SHARED_ARMY } else { us.pick("white", "black") };
        let mut words = HashMap::from([(army(self).to_owned(), army(parent).to_owned())]);
        for (prefix, side) in [("own", us), ("enemy", !us), ("takes", !us)] {
            for piece in &self.armies[side] {
                let relative = parent.relative(side, piece);
                words.extend(
                    relative.map(|old| {
                        (format!("{prefix} {}", piece.label), format!("{prefix} {old}"))
                    }),
                );
            }
        }
        // On a board of another size, a square keeps its place between the edges.
        let scaled = |at: u8, size: u8, old: u8| {
            ((2 * u32::from(at) + 1) * u32::from(old) / (2 * u32::from(size))) as u8
        };
        let (new, old) = (self.board, parent.board);
        for square in new.squares() {
            let (file, rank) = (
                scaled(new.file(square), new.files, old.files),
                scaled(new.rank(square), new.ranks, old.ranks),
            );
            words.insert(new.name(square), old.name(old.square(file, rank)));
        }
        words
    }

    pub fn inheritance(&self, parent: &Self) -> Inheritance {
        let glossaries = BySide::new(|side| self.glossary(parent, side));
        let rows = |own: &RowTable, parents: &RowTable| {
            let known: HashMap<String, usize> = plain_names(parents).zip(0..).collect();
            let source = |name: String| {
                let words = &glossaries[mover(&name)];
                let parts =
                    name.split('/').map(|part| words.get(part).map_or(part, String::as_str));
                known.get(&parts.collect::<Vec<_>>().join("/")).copied()
            };
            plain_names(own).map(source).collect()
        };
        let (own, parents) = (&self.layout, &parent.layout);
        Inheritance {
            features: self.features,
            tables: [rows(&own.inputs, &parents.inputs), rows(&own.moves, &parents.moves)],
            parent_rows: [parents.inputs.rows(), parents.moves.rows()],
        }
    }
}

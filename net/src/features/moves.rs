//! A move as the net sees it: where from, where to, what it risks and what it threatens.

use agoge_engine::{Bitboard, BySide, Color, Kind, Move, MoveKind, Piece, Position, Rules, Square};

use super::labels::{self, Axes, listed, numbered};
use super::threats::ATTACKERS;
use super::{Encoder, MoveRows, RowTable, Threats};

/// The extra origins, after the board's squares, for a move that is a promotion, a turn, a
/// castling, a drop or a pass.
const ARRIVALS: u32 = 5;

/// The first row of each block of the move table, and the lookups for indexing into them.
pub(super) struct MoveIndex<B> {
    /// Each side's first number as a mover. The pieces of all armies are numbered in one sequence.
    first_mover: BySide<u32>,
    /// Each piece's number as a victim, from 1. The last entry is for a quiet move.
    victims: [u32; Piece::LIMIT + 1],
    victim_count: u32,
    area: u32,
    /// The squares within one step of each square, and within two.
    surroundings: Vec<[B; 2]>,
    origins: u32,
    targets: u32,
    exchanges: u32,
    intents: u32,
    /// The block whose rows stand in for the origin of a move that gates a piece.
    gatings: Option<u32>,
}

impl<B: Bitboard> MoveIndex<B> {
    pub fn new(rules: &Rules<B>, axes: &Axes, table: &mut RowTable) -> Self {
        let (board, sizes) = (rules.board(), BySide::new(|side| rules.army(side).len()));
        let mut victims = [0; Piece::LIMIT + 1];
        for side in Color::BOTH {
            for (number, kind) in (1..).zip(rules.army(side).iter()) {
                victims[Piece::new(side, kind).index()] = number;
            }
        }
        let armies = axes.armies.len();
        // A table has rows even if the side has no pieces.
        let movers = if axes.movers.is_empty() { &listed(&["none"]) } else { &axes.movers };
        let arrivals = listed(&["promotion", "turn", "castling", "drop", "pass"]);
        let origins = [&axes.squares[..], &arrivals].concat();
        // Both armies number their victims along one axis, so a label names the piece of each.
        let victim_label = |number: usize| {
            let of = |side: Color| {
                rules.army(side).iter().nth(number).map(|kind| labels::kind(rules, kind))
            };
            let mut kinds = Color::BOTH.map(|side| of(side).unwrap_or("none".to_owned())).to_vec();
            kinds.dedup();
            format!("takes {}", kinds.join(" or "))
        };
        let victim_count = 1 + sizes[Color::White].max(sizes[Color::Black]);
        let victim_labels = ["quiet".to_owned()]
            .into_iter()
            .chain((0..victim_count - 1).map(victim_label))
            .collect();
        let within = |from, steps| rules.squares().filter(|to| board.distance(from, to) <= steps);
        Self {
            first_mover: BySide::new(|side| (side.index() % armies * sizes[Color::White]) as u32),
            victims,
            victim_count: victim_count as u32,
            area: board.area() as u32,
            surroundings: board.squares().map(|from| [within(from, 1), within(from, 2)]).collect(),
            origins: table.add_block("origin", &[movers, &origins], &[]),
            targets: table.add_block("target", &[movers, &axes.squares], &[]),
            exchanges: table.add_block(
                "exchange",
                &[
                    movers,
                    &victim_labels,
                    &numbered("attacker", ATTACKERS),
                    &numbered("twice", 2),
                    &numbered("supported", 2),
                ],
                &[&[0, 1], &[0, 2, 3, 4]],
            ),
            intents: table.add_block(
                "intent",
                &[
                    movers,
                    &numbered("danger", 4),
                    &numbered("check", 2),
                    &numbered("menaces", 3),
                    &numbered("hangs", 2),
                    &numbered("near king", 3),
                ],
                &[&[0, 1, 4], &[2, 3, 4]],
            ),
            gatings: rules
                .definition()
                .seirawan_gating
                .then(|| table.add_block("gating", &[movers, &axes.squares], &[&[0]])),
        }
    }

    /// A square with its neighbours.
    pub fn beside(&self, square: Square) -> B {
        self.surroundings[square.index()][0]
    }
}

/// The squares that are dangerous or useful for one kind of piece to land on.
#[derive(Clone, Copy, Default)]
struct Landings<B> {
    /// The squares that a lesser enemy piece attacks.
    by_lesser: B,
    checks: B,
    /// The squares from which it would attack at least one, and at least two, pieces that are
    /// greater or not defended.
    menaces: [B; 2],
    mover: u32,
}

impl<B: Bitboard> Encoder<'_, B> {
    /// Replaces `rows` with each move's rows. `threats` must have been filled by
    /// [`Encoder::inputs`].
    #[inline(always)]
    pub fn move_rows(
        &self,
        position: &Position<B>,
        threats: &Threats<B>,
        moves: &[Move],
        rows: &mut Vec<MoveRows>,
    ) {
        let mut landings = [Landings::default(); Kind::LIMIT];
        self.find_landings(position, threats, &mut landings);
        let (index, us) = (&self.moves, position.side_to_move());
        let (view, ours, theirs) =
            (self.perspectives.of(position, us), threats.by[us], threats.by[!us]);
        let (mut beside, mut near) = (B::EMPTY, B::EMPTY);
        for king in position.royals(!us).squares() {
            beside |= index.surroundings[king.index()][0];
            near |= index.surroundings[king.index()][1];
        }
        let landings = |kind: Kind| &landings[kind.index() % Kind::LIMIT];
        rows.resize(moves.len(), [0; 4]);
        for (&mv, rows) in moves.iter().zip(&mut *rows) {
            let (from, to) = (mv.from(), mv.to());
            let (mut left, mut own) = (B::of(from), threats.from(from));
            let (old, new, origin, victim);
            if mv.kind() == MoveKind::Plain {
                old = landings(position.piece(from).kind());
                (new, origin, victim) = (old, view.square(from), position.at(to));
            } else if mv.kind() == MoveKind::Wall {
                continue;
            } else {
                let kind = position.mover(mv).kind();
                (old, new) = (landings(kind), landings(mv.new_kind().unwrap_or(kind)));
                victim = position.victim(mv);
                origin = match mv.kind() {
                    MoveKind::Plain | MoveKind::EnPassant | MoveKind::Wall | MoveKind::Meeting => {
                        view.square(from)
                    }
                    MoveKind::SideCapture => view.square(mv.side_victim().unwrap_or(from)),
                    MoveKind::Promotion => index.area,
                    MoveKind::Turn => index.area + 1,
                    MoveKind::Castling => index.area + 2,
                    MoveKind::Drop => index.area + 3,
                    MoveKind::Pass => index.area + 4,
                };
                if mv.kind() == MoveKind::Drop {
                    (left, own) = (B::EMPTY, B::EMPTY);
                }
            }
            let at_origin = |set: B| u32::from((set & left).any());
            let at_target = |set: B| set.bit(to);
            let supported = ours.twice | ours.once() & !own;
            let victim = index.victims[victim.map_or(Piece::LIMIT, Piece::index)];
            let exchange =
                (old.mover * index.victim_count + victim) * ATTACKERS as u32 + theirs.cheapest(to);
            let exchange = (exchange * 2 + at_target(theirs.twice)) * 2 + at_target(supported);
            let danger = at_origin(theirs.once())
                + at_origin(theirs.once() & !ours.once() | old.by_lesser)
                + at_origin(old.by_lesser);
            let intent = (new.mover * 4 + danger) * 2 + at_target(new.checks);
            let intent = intent * 3 + at_target(new.menaces[0]) + at_target(new.menaces[1]);
            let intent = intent * 2 + at_target(old.by_lesser | theirs.once() & !supported);
            *rows = [
                index.origins + new.mover * (index.area + ARRIVALS) + origin,
                index.targets + new.mover * index.area + view.square(to),
                index.exchanges + exchange,
                index.intents + intent * 3 + at_target(beside) + at_target(near),
            ];
        }
        if let Some(walls) = &self.walls {
            self.wall_rows(walls, position, threats, moves, rows);
        }
        if let Some(first) = index.gatings {
            for (mv, rows) in moves.iter().zip(rows) {
                if let Some((kind, square)) = mv.gate() {
                    rows[0] = first + landings(kind).mover * index.area + view.square(square);
                }
            }
        }
    }

    #[inline(always)]
    fn find_landings(
        &self,
        position: &Position<B>,
        threats: &Threats<B>,
        landings: &mut [Landings<B>; Kind::LIMIT],
    ) {
        let (us, order) = (position.side_to_move(), &self.order);
        for (mover, &piece) in (self.moves.first_mover[us]..).zip(&order.armies[us]) {
            landings[piece.kind().index() % Kind::LIMIT] = Landings {
                by_lesser: threats.by_lesser(order, piece),
                checks: threats.checks(piece),
                menaces: [B::EMPTY; 2],
                mover,
            };
        }
        let defended = threats.by[!us].once();
        for target in
            (position.own(!us) & !position.royals(!us) & !(threats.pawns & defended)).squares()
        {
            let approaches = position.approaches(self.rules, target);
            let menacing = if defended.has(target) {
                order.lesser_than(position.piece(target))
            } else {
                &order.armies[us]
            };
            for &piece in menacing {
                let [once, twice] = &mut landings[piece.kind().index() % Kind::LIMIT].menaces;
                *twice |= *once & approaches(piece);
                *once |= approaches(piece);
            }
        }
    }
}

//! Who attacks what in a position: the facts from which inputs and move rows are made.

use agoge_engine::{Bitboard, BySide, Color, Piece, Position, Rules, Square};

/// The most classes into which a side's kinds are sorted, by how many squares they attack.
const CLASSES: usize = 7;
/// The number of values that [`Attacks::cheapest`] can give.
pub(super) const ATTACKERS: usize = CLASSES + 1;
/// A piece is lesser than another if the other attacks over this many times as many squares.
const LESSER_RATIO: f32 = 1.25;

/// One piece's place in the [`PieceOrder`].
#[derive(Clone, Copy, Default)]
struct Placing<B> {
    class: u8,
    /// How many of the enemy's kinds are lesser than this piece, and how many of its classes.
    lesser_pieces: u8,
    lesser_classes: u8,
    /// All ones for a piece that promotes as a pawn does.
    if_pawn: B,
}

/// The pieces in order of how many squares they attack. It comes from their moves alone; their
/// material values are learned.
pub(super) struct PieceOrder<B> {
    placings: [Placing<B>; Piece::LIMIT],
    /// Each side's pieces, from the least to the royal one.
    pub armies: BySide<Vec<Piece>>,
}

impl<B: Bitboard> PieceOrder<B> {
    pub fn new(rules: &Rules<B>) -> Self {
        let reach = |piece: Piece| match rules.is_royal(piece.kind()) {
            true => f32::MAX,
            false => rules.typical_reach(piece),
        };
        let ranked = BySide::new(|side| {
            let pieces = rules.pieces_of(side);
            let mut army: Vec<_> = pieces.map(|piece| (piece, reach(piece))).collect();
            army.sort_by(|a, b| a.1.total_cmp(&b.1));
            army
        });
        let class =
            |side: Color, nth: usize| (nth * CLASSES / ranked[side].len().max(CLASSES)) as u8;
        let mut placings = [Placing::default(); Piece::LIMIT];
        for side in Color::BOTH {
            for (nth, &(piece, reach)) in ranked[side].iter().enumerate() {
                let is_lesser = |rival: &(Piece, f32)| rival.1 * LESSER_RATIO < reach;
                let greatest_lesser = ranked[!side].iter().rposition(is_lesser);
                let is_pawn = rules.promotion_squares(piece).any();
                placings[piece.index()] = Placing {
                    class: class(side, nth),
                    lesser_pieces: greatest_lesser.map_or(0, |nth| nth as u8 + 1),
                    lesser_classes: greatest_lesser.map_or(0, |nth| class(!side, nth) + 1),
                    if_pawn: if is_pawn { B::ALL } else { B::EMPTY },
                };
                if rules.is_royal(piece.kind()) {
                    placings[piece.index()].lesser_classes = CLASSES as u8;
                }
            }
        }
        let armies = BySide::new(|side| ranked[side].iter().map(|&(piece, _)| piece).collect());
        Self { placings, armies }
    }

    /// The enemy's pieces that are lesser than this one.
    #[inline(always)]
    pub fn lesser_than(&self, piece: Piece) -> &[Piece] {
        &self.armies[!piece.color()][..self.placings[piece.index()].lesser_pieces.into()]
    }
}

/// One side's attacks.
#[derive(Clone, Copy, Default)]
pub(super) struct Attacks<B> {
    /// Entry n has the attacks of the n least classes, so the last has them all.
    up_to: [B; ATTACKERS],
    /// The three bits of [`Attacks::cheapest`] for every square.
    cheapest: [B; 3],
    pub twice: B,
}

impl<B: Bitboard> Attacks<B> {
    #[inline(always)]
    pub fn once(&self) -> B {
        self.up_to[CLASSES]
    }

    /// The class of a square's least attacker: 0 if there is none, and otherwise higher for a
    /// lesser piece.
    #[inline(always)]
    pub fn cheapest(&self, square: Square) -> u32 {
        let [ones, twos, fours] = self.cheapest;
        ones.bit(square) + 2 * twos.bit(square) + 4 * fours.bit(square)
    }
}

/// Both sides' attacks in one position. It is a buffer that is filled anew for each position.
#[derive(Clone)]
pub struct Threats<B: Bitboard> {
    from: B::PerSquare<B>,
    /// For each piece, the squares from which it would attack an enemy king.
    checks: [B; Piece::LIMIT],
    pub(super) by: BySide<Attacks<B>>,
    pub(super) pawns: B,
}

impl<B: Bitboard> Default for Threats<B> {
    fn default() -> Self {
        let (from, checks) = (B::per_square(B::EMPTY), [B::EMPTY; Piece::LIMIT]);
        Self { from, checks, by: BySide::default(), pawns: B::EMPTY }
    }
}

impl<B: Bitboard> Threats<B> {
    #[inline(always)]
    pub(super) fn fill(&mut self, rules: &Rules<B>, order: &PieceOrder<B>, position: &Position<B>) {
        let mut pawns = B::EMPTY;
        for side in Color::BOTH {
            let (mut up_to, mut once, mut twice) = ([B::EMPTY; ATTACKERS], B::EMPTY, B::EMPTY);
            position.each_attack(
                rules,
                side,
                #[inline(always)]
                |piece, square, attacks| {
                    let placing = &order.placings[piece.index()];
                    self.from.as_mut()[square.index() % B::CAPACITY] = attacks;
                    up_to[(usize::from(placing.class) + 1) % ATTACKERS] |= attacks;
                    twice |= once & attacks;
                    once |= attacks;
                    pawns |= B::of(square) & placing.if_pawn;
                },
            );
            let mut ones = B::EMPTY;
            for class in 1..ATTACKERS {
                up_to[class] |= up_to[class - 1];
                ones ^= up_to[class];
            }
            // The sets are nested, so this counts in binary how many of them hold each square.
            let cheapest = [ones, up_to[2] | up_to[6] & !up_to[4], up_to[4]];
            self.by[side] = Attacks { up_to, cheapest, twice };

            order.armies[side].iter().for_each(|piece| self.checks[piece.index()] = B::EMPTY);
            for king in position.royals(!side).squares() {
                let approaches = position.approaches(rules, king);
                for &piece in &order.armies[side] {
                    self.checks[piece.index()] |= approaches(piece);
                }
            }
        }
        self.pawns = pawns;
    }

    /// The attacks of the piece on an occupied square.
    #[inline(always)]
    pub(super) fn from(&self, square: Square) -> B {
        self.from.as_ref()[square.index() % B::CAPACITY]
    }

    #[inline(always)]
    pub(super) fn checks(&self, piece: Piece) -> B {
        self.checks[piece.index()]
    }

    /// The squares on which a lesser enemy could take this piece.
    #[inline(always)]
    pub(super) fn by_lesser(&self, order: &PieceOrder<B>, piece: Piece) -> B {
        let classes = usize::from(order.placings[piece.index()].lesser_classes);
        self.by[!piece.color()].up_to[classes % ATTACKERS]
    }
}

//! The small changes that the rules themselves suggest.

use std::collections::BTreeMap;

use agoge_arena::statistics::Estimate;
use agoge_engine::describe::words;
use agoge_engine::language::betza::Gait;
use agoge_engine::language::{Brush, Region, Symmetry};
use agoge_engine::{Bitboard, Color, Orientation, Payoff, Piece, Rules, Square};

use super::change::{Change, Step, Topic};

/// The squares that a piece typically attacks for each pawn that it is worth, where its worth is unknown.
const REACH_OF_A_PAWN: f64 = 1.7;
/// The pawns that are guessed for a change to the moves of one piece, or to a rule.
const SMALL_WORTH: f64 = 0.5;
/// The moves that may be given or taken away, each with the squares that change along with it.
const MOVES: [((i8, i8), Symmetry, &str); 9] = [
    ((0, 1), Symmetry::All, "one square straight"),
    ((1, 1), Symmetry::All, "one square diagonally"),
    ((0, 2), Symmetry::All, "two squares straight"),
    ((2, 2), Symmetry::All, "two squares diagonally"),
    ((1, 2), Symmetry::All, "as a knight"),
    ((0, -1), Symmetry::Mirror, "straight back"),
    ((1, -1), Symmetry::Mirror, "diagonally back"),
    ((1, 0), Symmetry::Mirror, "sideways"),
    ((1, 1), Symmetry::Mirror, "diagonally forward"),
];

/// Lists the changes to one side, or the same changes to both.
pub struct Lister<'a, B: Bitboard> {
    pub rules: &'a Rules<B>,
    /// The measured values, by FEN symbol.
    pub values: &'a BTreeMap<String, Estimate>,
}

impl<B: Bitboard> Lister<'_, B> {
    fn value(&self, piece: Piece) -> f64 {
        let guess = f64::from(self.rules.typical_reach(piece)) / REACH_OF_A_PAWN;
        let measured =
            self.values.get(&self.rules.symbol(piece)).filter(|value| !value.covers(0.0));
        piece.color().pick(1.0, -1.0) * measured.map_or(guess, |value| value.value)
    }

    fn name(&self, piece: Piece) -> String {
        words::piece(self.rules, piece)
    }

    fn letter(&self, piece: Piece) -> char {
        self.rules.kind(piece.kind()).letter
    }

    fn is_pawn(&self, piece: Piece) -> bool {
        self.rules.promotion_squares(piece).any()
    }

    /// The side's kinds that can stand in an array, but for its kings.
    fn troops(&self, side: Color) -> Vec<Piece> {
        let rules = self.rules;
        let plain = rules.plain_kinds().map(|kind| Piece::new(side, kind));
        let is_owned = |piece: &Piece| {
            rules.pieces_of(side).any(|own| self.letter(own) == self.letter(*piece))
        };
        plain.filter(is_owned).filter(|piece| !rules.is_royal(piece.kind())).collect()
    }

    fn homes(&self, piece: Piece) -> Vec<Square> {
        self.rules.start().pieces().filter(|&(_, other)| other == piece).map(|(at, _)| at).collect()
    }

    /// A piece's first square, and for a numerous one its middle square too.
    fn sample_homes(&self, piece: Piece) -> Vec<Square> {
        let homes = self.homes(piece);
        let middle = homes.get(homes.len() / 2).filter(|_| homes.len() > 2);
        homes.first().into_iter().chain(middle).copied().collect()
    }

    /// Where a new piece goes: facing an enemy of its kind if it can, and else as near home as it can.
    fn free_square(&self, piece: Piece) -> Option<Square> {
        let (rules, board, side) = (self.rules, self.rules.board(), piece.color());
        let own_rank = |square| side.pick(board.rank(square), board.ranks - 1 - board.rank(square));
        let is_fit = |&square: &Square| {
            !rules.start().blockers().has(square)
                && rules.range(piece, square).any()
                && !(self.is_pawn(piece) && own_rank(square) == 0)
        };
        let faces_its_like = |square| {
            rules.start().at(Orientation::Flipped.apply(board, square))
                == Some(Piece::new(!side, piece.kind()))
        };
        let place = |&square: &Square| {
            (
                !faces_its_like(square),
                own_rank(square),
                (2 * board.file(square)).abs_diff(board.files),
            )
        };
        board.squares().filter(is_fit).min_by_key(place)
    }

    fn material(&self, side: Color) -> Vec<Change> {
        let (rules, mut changes) = (self.rules, Vec::new());
        let (at, symbol) = (|square| rules.board().name(square), |piece| rules.symbol(piece));
        let mut add = |words, pieces: &[Piece], step, worth| {
            let letters = pieces.iter().map(|&piece| self.letter(piece)).collect();
            changes.push(Change {
                topic: Topic::Material,
                words,
                letters,
                steps: vec![step],
                worth,
            });
        };
        for piece in self.troops(side) {
            let (name, value) = (self.name(piece), self.value(piece));
            for square in self.sample_homes(piece) {
                add(
                    format!("Remove {side}'s {name} from {}", at(square)),
                    &[piece],
                    Step::Place(square, String::new()),
                    -value,
                );
            }
            if let Some(square) = self.free_square(piece) {
                add(
                    format!("Give {side} one more {name}, on {}", at(square)),
                    &[piece],
                    Step::Place(square, symbol(piece)),
                    value,
                );
            }
            if rules.definition().uses_hands() {
                add(
                    format!("Give {side} one more {name}, in hand"),
                    &[piece],
                    Step::Hand(symbol(piece)),
                    value,
                );
            }
            let Some(&square) = self.sample_homes(piece).last() else { continue };
            for new in
                self.troops(side).into_iter().filter(|&new| new != piece && !self.is_pawn(new))
            {
                let words = format!("Make {side}'s {name} on {} a {}", at(square), self.name(new));
                add(
                    words,
                    &[piece, new],
                    Step::Place(square, symbol(new)),
                    self.value(new) - value,
                );
            }
        }
        changes
    }

    /// Exchanges of two unlike pieces that stand side by side.
    fn reorderings(&self, side: Color) -> Vec<Change> {
        let (rules, start, troops) = (self.rules, self.rules.start(), self.troops(side));
        let swap = |(square, piece): (Square, Piece)| {
            let beside = rules.board().offset(square, (1, 0))?;
            let other = start.at(beside).filter(|other| {
                *other != piece && troops.contains(other) && troops.contains(&piece)
            })?;
            let [a, b] = [square, beside].map(|at| rules.board().name(at));
            Some(Change {
                topic: Topic::Array,
                words: format!("Swap {side}'s pieces on {a} and {b}"),
                letters: [piece, other].map(|piece| self.letter(piece)).iter().collect(),
                steps: vec![
                    Step::Place(square, rules.symbol(other)),
                    Step::Place(beside, rules.symbol(piece)),
                ],
                worth: 0.0,
            })
        };
        start.pieces().filter_map(swap).collect()
    }

    /// Steps, ranges and directions that a piece gains or loses. `subject` names it.
    fn moves(&self, piece: Piece, subject: &str) -> Vec<Change> {
        let (info, letter) = (self.rules.kind(piece.kind()), self.letter(piece));
        let legs = self.rules.definition().legs_of(info.slot);
        let reaching = |target| legs.iter().find(|leg| leg.steps_to(target).is_some());
        let worth = piece.color().pick(SMALL_WORTH, -SMALL_WORTH) * self.homes(piece).len() as f64;
        let change = |words, target, symmetry, slides| Change {
            topic: Topic::Moves,
            words,
            letters: letter.to_string(),
            steps: vec![Step::Toggle {
                letter,
                target,
                brush: Brush { moves: true, captures: true, slides, symmetry },
            }],
            worth: if reaching(target).is_some() { -worth } else { worth },
        };
        let mut changes = Vec::new();
        for (target, symmetry, how) in
            MOVES.into_iter().filter(|way| way.1 != Symmetry::All || !self.is_pawn(piece))
        {
            let words = match reaching(target) {
                None => format!("Let {subject} also move {how}"),
                Some(leg) if leg.gait == Gait::Leap && legs.len() > 2 => {
                    format!("Stop {subject} from moving {how}")
                }
                Some(_) => continue,
            };
            changes.push(change(words, target, symmetry, false));
        }
        for ((x, y), how) in [((0, 1), "straight"), ((1, 1), "diagonally")]
            .into_iter()
            .filter(|_| !self.is_pawn(piece))
        {
            match (reaching((x, y)), reaching((2 * x, 2 * y)), reaching((3 * x, 3 * y))) {
                (.., Some(leg)) if leg.gait == Gait::Ride => {
                    changes.push(change(
                        format!("Let {subject} slide at most two squares {how}"),
                        (3 * x, 3 * y),
                        Symmetry::All,
                        false,
                    ));
                }
                (Some(_), None, _) => changes.push(change(
                    format!("Let {subject} slide {how}"),
                    (2 * x, 2 * y),
                    Symmetry::All,
                    true,
                )),
                _ => {}
            }
        }
        changes
    }

    fn privileges(&self, side: Color) -> Vec<Change> {
        let (rules, board, mut changes) = (self.rules, self.rules.board(), Vec::new());
        let mut add = |topic, words, letters, step, sign: f64| {
            changes.push(Change {
                topic,
                words,
                letters,
                steps: vec![step],
                worth: sign * side.pick(SMALL_WORTH, -SMALL_WORTH),
            });
        };
        if rules.start().castling_wings(side).contains(&true) {
            add(
                Topic::Castling,
                format!("Stop {side} from castling"),
                String::new(),
                Step::NoCastling(side),
                -1.0,
            );
        }
        let mut choices: Vec<Piece> =
            rules.promotions(side).map(|kind| Piece::new(side, kind)).collect();
        choices.sort_by(|&a, &b| self.value(a).abs().total_cmp(&self.value(b).abs()));
        if let [_, .., best] = choices[..] {
            let others =
                choices.iter().filter(|&&piece| piece != best).map(|&piece| self.letter(piece));
            let step = Step::Set(format!("promotionPieceTypes{side}"), others.collect());
            add(
                Topic::Promotion,
                format!("Stop {side} from promoting to a {}", self.name(best)),
                self.letter(best).to_string(),
                step,
                -1.0,
            );
        }
        let last = |count: u8| Region::own_ranks(board, side, |rank| rank + count >= board.ranks);
        if !choices.is_empty()
            && rules.definition().promotion_region[side].on::<B>(board) == last(1).on(board)
        {
            let step = Step::Set(format!("promotionRegion{side}"), last(2).text(board));
            add(
                Topic::Promotion,
                format!("Let {side} promote a rank sooner"),
                String::new(),
                step,
                1.0,
            );
        }
        changes
    }

    /// The changes to who starts, and to what an ending is worth.
    fn general(&self) -> Vec<Change> {
        let (def, mut changes) = (self.rules.definition(), Vec::new());
        let mut add = |topic, words: &str, steps| {
            changes.push(Change {
                topic,
                words: words.to_owned(),
                letters: String::new(),
                steps,
                worth: 0.0,
            });
        };
        let set = |key: &str, value: &str| Step::Set(key.to_owned(), value.to_owned());
        add(
            Topic::Starter,
            &format!("Let {} move first", !self.rules.start().side_to_move()),
            vec![Step::OtherStarter],
        );
        let (value, words) = match def.stalemate_value {
            Payoff::Draw => ("loss", "Let a side that is stalemated lose"),
            _ => ("draw", "Let stalemate be a draw"),
        };
        add(Topic::Endings, words, vec![set("stalemateValue", value)]);
        if def.extinction_value.is_none()
            && Color::BOTH.iter().all(|&side| self.rules.start().royals(side).is_single())
        {
            let steps = vec![
                set("extinctionValue", "loss"),
                set("extinctionPieceTypes", "*"),
                set("extinctionPieceCount", "1"),
            ];
            add(Topic::Endings, "Let a bare king lose", steps);
        }
        changes
    }

    /// The changes that may help the `weaker` side. A piece's moves are changed only if one side alone has it.
    pub fn favouring(&self, weaker: Color) -> Vec<Change> {
        let mut changes = self.general();
        for side in Color::BOTH {
            changes.extend(
                [self.material(side), self.reorderings(side), self.privileges(side)].concat(),
            );
            let is_own = |piece: &Piece| {
                self.homes(Piece::new(!side, piece.kind())).is_empty()
                    && !self.homes(*piece).is_empty()
            };
            for piece in self
                .troops(side)
                .into_iter()
                .filter(is_own)
                .filter(|_| !self.rules.definition().captures_to_hand)
            {
                changes.extend(self.moves(piece, &format!("{side}'s {}", self.name(piece))));
            }
        }
        // In a game that is won by losing pieces, their values are negative, and the same test holds.
        changes.retain(|change| weaker.pick(change.worth, -change.worth) >= 0.0);
        changes
    }

    /// The changes that leave the sides as equal as they were: those of a rule that both play by, and
    /// White's where Black can have the same.
    pub fn even_handed(&self) -> Vec<Change> {
        let (rules, board, mut changes) = (self.rules, self.rules.board(), self.general());
        for piece in
            self.troops(Color::White).into_iter().filter(|&piece| !self.homes(piece).is_empty())
        {
            changes.extend(self.moves(piece, &format!("the {}", self.name(piece))));
        }
        let way = rules.symmetry().filter(|_| rules.start_is_symmetric());
        let twin = |step: &Step| {
            Some(match step {
                Step::Place(square, symbol) => {
                    Step::Place(way?.apply(board, *square), symbol.to_lowercase())
                }
                Step::Hand(symbol) => Step::Hand(way.map(|_| symbol.to_lowercase())?),
                Step::NoCastling(side) => Step::NoCastling(!*side),
                _ => return None,
            })
        };
        for mut change in [
            self.material(Color::White),
            self.reorderings(Color::White),
            self.privileges(Color::White),
        ]
        .concat()
        {
            if let Some(twins) = change.steps.iter().map(twin).collect::<Option<Vec<_>>>() {
                change.steps.extend(twins);
                change.words += ", and do the same for Black";
                changes.push(change);
            }
        }
        changes.iter_mut().for_each(|change| change.worth = 0.0);
        changes
    }
}

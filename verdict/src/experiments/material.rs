//! What each piece is worth: a regression of results on the pieces in quiet positions.
//!
//! The newest training games say most, but equal players seldom leave a piece behind for nothing.
//! So games at random odds are played as well.

use std::collections::BTreeMap;

use agoge_engine::{Bitboard, Color, Game, MoveKind, Outcome, Piece, Position, Rules};
use agoge_selfplay::run::RunError;
use agoge_selfplay::{Rng, seeded};
use rand::RngExt;
use rand::seq::IteratorRandom;

use super::court::{Court, against_itself, searching};
use super::series::Series;
use crate::statistics::Estimate;
use crate::statistics::regression::{Fit, Group};

const MOST_GAMES_AT_ODDS: u64 = 20_000;
const MOST_NATURAL_GAMES: usize = 12_000;
const PLIES_BETWEEN_SAMPLES: usize = 13;
const MOST_SAMPLES_A_GAME: usize = 8;
/// A piece whose number hardly ever differs from its usual one gets no value.
const FEWEST_GAMES_OF_CHANGE: usize = 20;
/// A constant, and the side to move.
const OTHER_COLUMNS: usize = 2;

/// A piece as FEN writes it, less the mark of one that was once a pawn.
pub fn symbol<B: Bitboard>(rules: &Rules<B>, piece: Piece) -> String {
    rules.symbol(piece).trim_end_matches('~').to_owned()
}

/// The regression's column for each piece. Under equal rules, both sides' pieces share one.
struct Columns<'a, B: Bitboard> {
    rules: &'a Rules<B>,
    by_symbol: BTreeMap<String, usize>,
    by_piece: [usize; Piece::LIMIT],
    count: usize,
}

impl<'a, B: Bitboard> Columns<'a, B> {
    fn new(rules: &'a Rules<B>) -> Self {
        let (is_shared, mut names) = (rules.symmetry().is_some(), Vec::new());
        let mut columns =
            Self { rules, by_symbol: BTreeMap::new(), by_piece: [0; Piece::LIMIT], count: 0 };
        for piece in Color::BOTH.into_iter().flat_map(|side| rules.pieces_of(side)) {
            let name = if is_shared {
                symbol(rules, piece).to_ascii_uppercase()
            } else {
                symbol(rules, piece)
            };
            let known = names.iter().position(|other| *other == name);
            let column = OTHER_COLUMNS + known.unwrap_or(names.len());
            names.extend(known.is_none().then_some(name));
            columns.by_symbol.insert(symbol(rules, piece), column);
            columns.by_piece[piece.index()] = column;
        }
        Self { count: OTHER_COLUMNS + names.len(), ..columns }
    }

    /// Pieces in hand count as those on the board do.
    fn sample(&self, position: &Position<B>) -> Vec<f64> {
        let mut sample = vec![0.0; self.count];
        for (piece, count) in position.pieces().map(|(_, piece)| (piece, 1)).chain(position.held())
        {
            sample[self.by_piece[piece.index()]] +=
                piece.color().pick(1.0, -1.0) * f64::from(count);
        }
        (sample[0], sample[1]) = (1.0, position.side_to_move().pick(1.0, -1.0));
        sample
    }

    /// Positions from `first_ply` on that are not in the middle of an exchange, and the game's fingerprint.
    fn group(&self, game: &Game<B>, outcome: Outcome, first_ply: usize) -> (u64, Group) {
        let plies: Vec<_> = game.replay().collect();
        let is_quiet = |ply: &usize| {
            let around = &plies[ply.saturating_sub(1)..plies.len().min(ply + 2)];
            around.iter().all(|&(position, mv)| {
                position.victim(mv).is_none() && mv.kind() != MoveKind::Promotion
            })
        };
        let stretches =
            (first_ply..plies.len()).step_by(PLIES_BETWEEN_SAMPLES).take(MOST_SAMPLES_A_GAME);
        let quiet = stretches.filter_map(|from| {
            (from..plies.len().min(from + PLIES_BETWEEN_SAMPLES)).find(is_quiet)
        });
        let result = outcome.payoff(Color::White).points();
        (
            game.fingerprint(),
            Group { samples: quiet.map(|ply| self.sample(&plies[ply].0)).collect(), result },
        )
    }

    /// That of White's most numerous piece.
    fn unit(&self) -> Option<usize> {
        let (start, white) = (self.rules.start(), Color::White);
        let number = |kind| {
            start.pieces().filter(|&(_, piece)| piece == Piece::new(white, kind)).count()
                + usize::from(start.in_hand(white, kind))
        };
        let reach = |kind| (100.0 * self.rules.typical_reach(Piece::new(white, kind))) as i32;
        let commonest = self
            .rules
            .army(white)
            .iter()
            .max_by_key(|&kind| (number(kind), !self.rules.is_royal(kind), -reach(kind)))?;
        Some(self.by_piece[Piece::new(white, commonest).index()])
    }
}

/// The start with up to three pieces taken from each side.
fn random_odds<B: Bitboard>(rules: &Rules<B>, rng: &mut Rng) -> Position<B> {
    let start = *rules.start();
    let odds = |_| {
        let given = Color::BOTH.map(|side| {
            let count = rng.random_range(0..=3);
            start.own(side).squares().sample(rng, count)
        });
        rules.at_odds(start, B::from_squares(given.concat()))
    };
    (0..10).find_map(odds).unwrap_or(start)
}

/// By FEN letter, in units of White's most numerous piece. Empty if that has no clear worth.
pub fn weigh<B: Bitboard>(
    court: &Court<B>,
    usual: &Series,
    share: f64,
) -> Result<BTreeMap<String, Estimate>, RunError> {
    let (rules, columns) = (court.rules, Columns::new(court.rules));
    let measured =
        usual.trials.iter().take(MOST_NATURAL_GAMES / 4).take_while(|_| !court.stop.is_due());
    let mut groups: Vec<(u64, Group)> = measured
        .map(|trial| columns.group(&trial.replay(rules), trial.outcome, PLIES_BETWEEN_SAMPLES))
        .collect();
    let (shards, wanted) = (
        court.run.shards(),
        MOST_NATURAL_GAMES.min(groups.len() + court.newest().1.games as usize / 2),
    );
    for number in shards.numbers()?.into_iter().rev() {
        let room = wanted.saturating_sub(groups.len());
        if room == 0 || court.stop.is_due() {
            break;
        }
        // A damaged shard is the trainer's to report and set aside.
        for record in shards.read(number).unwrap_or_default().iter().rev().take(room) {
            groups.extend(
                record
                    .replay(rules)
                    .map(|game| columns.group(&game, record.outcome(), PLIES_BETWEEN_SAMPLES)),
            );
        }
    }
    let session = court.session("piece values", share, MOST_GAMES_AT_ODDS, |games| {
        (2 * games).min(MOST_GAMES_AT_ODDS)
    });
    let player = searching(&court.newest().0, 2 * court.least_level());
    let fixture = |number| {
        against_itself(
            player,
            Game::from_position(rules, random_odds(rules, &mut seeded(court.seed("odds"), number))),
        )
    };
    groups.extend(
        court.play(session, fixture, |played| columns.group(&played.game, played.outcome, 0)),
    );

    // A game that was played twice is evidence only once.
    let groups: Vec<Group> = groups.into_iter().collect::<BTreeMap<_, _>>().into_values().collect();
    let (fit, usual_counts) = (Fit::new(columns.count, &groups), columns.sample(rules.start()));
    let varies = |column: usize| {
        let differs = |group: &&Group| {
            group.samples.iter().any(|sample| sample[column] != usual_counts[column])
        };
        groups.iter().filter(differs).nth(FEWEST_GAMES_OF_CHANGE).is_some()
    };
    // A ratio's interval holds only if its divisor is far from zero.
    let is_clear = |weight: Estimate| weight.value.abs() > 2.0 * weight.margin();
    let Some(unit) = columns.unit().filter(|&unit| varies(unit) && is_clear(fit.weight(unit)))
    else {
        return Ok(BTreeMap::new());
    };
    let known = columns.by_symbol.into_iter().filter(|&(_, column)| varies(column));
    Ok(known.map(|(symbol, column)| (symbol, fit.ratio(column, unit))).collect())
}

//! Quiet positions and their results, from which the judge finds what each piece is worth.
//!
//! The newest training games say most, but equal players seldom leave a piece behind for nothing.
//! So games at random odds are played as well.

use std::collections::BTreeMap;

use agoge_arena::Fixture;
use agoge_engine::random::{Rng, seeded};
use agoge_engine::{Bitboard, Color, Game, MoveKind, Outcome, Piece, Position, Rules};
use agoge_store::RunError;
use rand::RngExt;
use rand::seq::IteratorRandom;

use super::context::Context;
use super::series::Series;
use crate::measurements::{MaterialSamples, SampledGame};

const MOST_GAMES_AT_ODDS: u64 = 20_000;
const MOST_GAMES_WITHOUT_ODDS: usize = 12_000;
const PLIES_BETWEEN_SAMPLES: usize = 13;
const MOST_SAMPLES_A_GAME: usize = 8;

/// The regression's columns before those of the pieces: a constant, and the side to move.
const OTHER_COLUMNS: usize = 2;

/// A piece's FEN symbol, without the `~` that marks a promoted pawn.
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

    /// A position as a row of the regression: White's pieces minus Black's, on the board or in
    /// hand.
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

    /// A game's fingerprint, and samples of its positions from `first_ply` on that are not in the
    /// middle of an exchange.
    fn group(&self, game: &Game<B>, outcome: Outcome, first_ply: usize) -> (u64, SampledGame) {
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
            SampledGame { samples: quiet.map(|ply| self.sample(&plies[ply].0)).collect(), result },
        )
    }

    /// The column of White's most numerous piece, which is the unit of value.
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

/// Samples the measured games, the newest training games, and new games at random odds.
pub fn sample<B: Bitboard>(
    context: &Context<B>,
    usual: &Series,
    share: f64,
) -> Result<MaterialSamples, RunError> {
    let (rules, columns) = (context.rules, Columns::new(context.rules));
    let measured = usual
        .trials
        .iter()
        .take(MOST_GAMES_WITHOUT_ODDS / 4)
        .take_while(|_| !context.stop.is_due());
    let mut groups: Vec<(u64, SampledGame)> = measured
        .map(|trial| columns.group(&trial.replay(rules), trial.outcome, PLIES_BETWEEN_SAMPLES))
        .collect();
    let (shards, wanted) = (
        context.run.shards(),
        MOST_GAMES_WITHOUT_ODDS.min(groups.len() + context.newest().training.games as usize / 2),
    );
    for number in shards.numbers()?.into_iter().rev() {
        let room = wanted.saturating_sub(groups.len());
        if room == 0 || context.stop.is_due() {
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
    let quota = context.quota("piece values", share, MOST_GAMES_AT_ODDS, |games| {
        (2 * games).min(MOST_GAMES_AT_ODDS)
    });
    let player = context.entrant(&context.newest().searching(2 * context.least_simulations()))?;
    let fixture = |number| {
        Fixture::against_itself(
            &player,
            Game::from_position(
                rules,
                random_odds(rules, &mut seeded(context.seed("odds"), number)),
            ),
        )
    };
    groups.extend(
        context.play(quota, fixture, |played| columns.group(played.game(), played.outcome, 0)),
    );

    // A game that was played twice is evidence only once.
    let games = groups.into_iter().collect::<BTreeMap<_, _>>().into_values().collect();
    Ok(MaterialSamples {
        unit: columns.unit(),
        start: columns.sample(rules.start()),
        columns: columns.by_symbol,
        games,
    })
}

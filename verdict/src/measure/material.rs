//! Quiet positions and their results, from which the judge finds what each piece is worth.
//!
//! The newest training games say most, but equal players seldom leave a piece behind for nothing.
//! So games at random odds are played as well.

use std::collections::BTreeMap;

use agoge_arena::Fixture;
use agoge_engine::random::seeded;
use agoge_engine::{Bitboard, BySide, Color, Game, MoveKind, Outcome, Piece, Position, Rules};
use agoge_store::RunError;

use rand::seq::IteratorRandom;

use super::context::Context;
use super::series::{self, Field, Series};
use crate::measurements::{HandicapCounts, MaterialSamples, SampledGame};

const MOST_GAMES_AT_ODDS: u64 = 20_000;
/// The handicap is given in this many random ways, so that no one pawn stands for all.
const HANDICAP_STARTS: usize = 61;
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
    fn group(
        &self,
        game: &Game<B>,
        outcome: Outcome,
        first_ply: usize,
        replicate: usize,
    ) -> (u64, SampledGame) {
        let plies: Vec<_> = game.replay().collect();
        let is_quiet = |ply: &usize| {
            let around = &plies[ply.saturating_sub(1)..plies.len().min(ply + 2)];
            around.iter().all(|&(position, mv)| {
                position.victim(mv).is_none() && mv.kind() != MoveKind::Promotion
            })
        };
        // After a set-up, the usual steps would all fall before the first piece is lost.
        let step = if self.rules.game_type().has_secret_set_up {
            plies.len() / MOST_SAMPLES_A_GAME
        } else {
            0
        };
        let stretches = (first_ply..plies.len())
            .step_by(step.max(PLIES_BETWEEN_SAMPLES))
            .take(MOST_SAMPLES_A_GAME);
        let quiet = stretches.filter_map(|from| {
            (from..plies.len().min(from + PLIES_BETWEEN_SAMPLES)).find(is_quiet)
        });
        let result = outcome.payoff(Color::White).points();
        (
            game.fingerprint(),
            SampledGame {
                samples: quiet.map(|ply| self.sample(&plies[ply].0)).collect(),
                result,
                replicate,
            },
        )
    }

    /// How many pieces of each column a side starts with.
    fn army(&self, side: Color) -> Vec<f64> {
        let (start, mut army) = (self.rules.start(), vec![0.0; self.count]);
        for (piece, count) in start.pieces().map(|(_, piece)| (piece, 1)).chain(start.held()) {
            army[self.by_piece[piece.index()]] +=
                f64::from(count) * f64::from(piece.color() == side);
        }
        army
    }
}

/// White's most numerous piece, which is the unit of value and is called a pawn.
fn unit<B: Bitboard>(rules: &Rules<B>) -> Option<Piece> {
    let start = rules.start();
    let number = |piece: Piece| {
        start.pieces().filter(|&(_, other)| other == piece).count()
            + usize::from(start.in_hand(Color::White, piece.kind()))
    };
    let reach = |piece| (100.0 * rules.typical_reach(piece)) as i32;
    rules.pieces_of(Color::White).max_by_key(|&piece| {
        (
            number(piece),
            !rules.is_royal(piece.kind()),
            rules.ranks().asks(piece.kind()),
            -reach(piece),
        )
    })
}

/// Plays the main experiment with White short of pawns, in a `share` of the time left. Two are taken
/// where there are many, since one alone moves the score too little to measure.
pub fn handicap<B: Bitboard>(
    context: &Context<B>,
    simulations: u32,
    share: f64,
) -> Result<Option<HandicapCounts>, RunError> {
    let (rules, mut rng) = (context.rules, seeded(context.seed("handicap"), 0));
    let unit = unit(rules);
    let units = |start: &Position<B>| start.occupied().filter(|square| start.at(square) == unit);
    let squares = units(rules.start());
    let pawns = (squares.count() / 3).clamp(1, 2);
    let odds = |_| {
        let start = rules.draw_start(&mut rng);
        rules.at_odds(
            start,
            B::from_squares(units(&start).squares().sample(&mut rng, pawns as usize)),
        )
    };
    let starts: Vec<_> = (0..HANDICAP_STARTS).filter(|_| squares.any()).filter_map(odds).collect();
    if starts.is_empty() {
        return Ok(None);
    }
    let players = context.panel_searching(simulations)?;
    let quota = context.quota("handicap", share, MOST_GAMES_AT_ODDS, |games| (games / 2).max(20));
    let played = series::play(context, quota, &[Field::new(&players, &starts)]);
    Ok(played[0].as_ref().map(|series| HandicapCounts { pawns, table: series.table() }))
}

/// Samples the main games, the newest training games, and games at random odds. Those are played in a
/// `share` of the time left.
pub fn sample<B: Bitboard>(
    context: &Context<B>,
    usual: &Series,
    share: f64,
) -> Result<MaterialSamples, RunError> {
    let (rules, columns, replicates) =
        (context.rules, Columns::new(context.rules), context.runs.len());
    let measured = usual
        .trials
        .iter()
        .take(MOST_GAMES_WITHOUT_ODDS / 4)
        .take_while(|_| !context.stop.is_due());
    let mut games: Vec<(u64, SampledGame)> = measured
        .map(|trial| {
            columns.group(
                &trial.replay(rules),
                trial.outcome,
                PLIES_BETWEEN_SAMPLES,
                trial.players[Color::White] % replicates,
            )
        })
        .collect();

    let each = (MOST_GAMES_WITHOUT_ODDS - games.len()) / replicates;
    for (replicate, (run, net)) in context.runs.iter().zip(context.newest()).enumerate() {
        let settings = run.settings()?;
        // A damaged shard is the trainer's to report and set aside.
        let newest_first = run
            .shards()
            .numbers()?
            .into_iter()
            .rev()
            .flat_map(|number| run.shards().read(number).unwrap_or_default().into_iter().rev());
        for record in newest_first
            .take(net.training.games as usize / 2)
            .filter(|record| !record.is_branch(rules, &settings))
            .take(each)
            .take_while(|_| !context.stop.is_due())
        {
            let whole = record.replay(rules).ok().filter(|game| !rules.is_thinned(game.start()));
            games.extend(whole.map(|game| {
                columns.group(&game, record.outcome(), PLIES_BETWEEN_SAMPLES, replicate)
            }));
        }
    }

    let quota = context.quota("piece values", share, MOST_GAMES_AT_ODDS, |games| {
        (2 * games).min(MOST_GAMES_AT_ODDS)
    });
    let players = context.entrants(
        context.newest().iter().map(|net| net.searching(2 * context.least_simulations())),
    )?;
    let fixture = |number| {
        let start = rules.random_odds(&mut seeded(context.seed("odds"), number));
        Fixture::against_itself(
            &players[number as usize % replicates],
            Game::from_position(rules, start),
        )
    };
    games.extend(context.play(quota, fixture, |played| {
        columns.group(played.game(), played.outcome, 0, played.number as usize % replicates)
    }));

    Ok(MaterialSamples {
        unit: unit(rules).map(|piece| columns.by_piece[piece.index()]),
        start: columns.sample(rules.start()),
        armies: BySide::new(|side| columns.army(side)),
        columns: columns.by_symbol,
        // A game that was played twice tells the regression nothing new.
        games: games.into_iter().collect::<BTreeMap<_, _>>().into_values().collect(),
    })
}

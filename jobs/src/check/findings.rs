//! What looks wrong with a variant, from its rules and from random games.

use std::time::Duration;

use agoge_engine::describe::{describe, words};
use agoge_engine::{Bitboard, Color, Game, Piece, Rules};

use super::{Sample, lints};

const TIME: Duration = Duration::from_secs(1);
/// Fewer games than this are no evidence that something never happens.
const ENOUGH_GAMES: u32 = 30;

/// The result of checking a variant's rules.
#[derive(Clone, Debug, Default)]
pub struct Findings {
    pub warnings: Vec<String>,
    /// Why there is no game to play.
    pub unplayable: Option<String>,
    pub sample: Sample,
}

/// Checks the rules in a second at most. The findings are the same each time, unless that limit
/// cuts the random games short.
pub fn examine<B: Bitboard>(rules: &Rules<B>) -> Findings {
    examine_within(rules, TIME)
}

/// Checks the rules, and plays random games for at most `time`.
#[inline(never)]
pub fn examine_within<B: Bitboard>(rules: &Rules<B>, time: Duration) -> Findings {
    let mut warnings = lints::find(rules);
    if let Some(outcome) = Game::new(rules).outcome() {
        let unplayable = Some(format!("the game is over at the start: {}", outcome.sentence()));
        return Findings { warnings, unplayable, sample: Sample::default() };
    }
    let sample = Sample::play(rules, time);
    for side in Color::BOTH {
        let pieces = rules.pieces_of(side);
        warnings.extend(pieces.filter_map(|piece| immobility(rules, piece, &sample)));
    }
    warnings.extend(futility(rules, &sample));
    Findings { warnings, unplayable: None, sample }
}

/// A warning if a piece can never move, or never could in the random games.
fn immobility<B: Bitboard>(rules: &Rules<B>, piece: Piece, sample: &Sample) -> Option<String> {
    let (side, kind, start) = (piece.color(), rules.kind(piece.kind()), rules.start());
    // A piece that is given no moves is meant to stand still.
    if kind.legs.is_empty() || sample.mobile[side].has(piece.kind()) {
        return None;
    }
    let name = format!("{side}'s {}", words::piece(rules, piece));
    let homes = start.own(side).filter(|square| start.piece(square) == piece);
    let comes_later = homes.is_empty()
        || rules.definition().piece_drops
        || rules.promotions(side).any(|new| new == piece.kind());
    let places = if comes_later { B::from_squares(rules.board().squares()) } else { homes };
    if places.squares().all(|square| rules.range(piece, square).is_empty()) {
        return Some(format!("{name} can never move: no move of its ends on a square open to it"));
    }
    (homes.any() && sample.games >= ENOUGH_GAMES).then(|| {
        format!("{name} may never move: it had no legal move in {} random games", sample.games)
    })
}

/// A warning if nobody can ever win, or nobody could in the random games.
fn futility<B: Bitboard>(rules: &Rules<B>, sample: &Sample) -> Option<String> {
    if sample.saw_win {
        return None;
    }
    if describe(rules).wins.is_empty() {
        return Some(
            "nobody can ever win: there is no king to mate, and no extinctionValue, flagRegion, \
             connectN or stalemateValue that decides a game"
                .to_owned(),
        );
    }
    // Pieces that step at random from a set-up seldom meet.
    (sample.games >= ENOUGH_GAMES && !rules.game_type().has_secret_set_up).then(|| {
        format!(
            "perhaps nobody can ever win: no winning move came up in {} random games",
            sample.games
        )
    })
}

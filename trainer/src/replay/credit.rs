//! What each ply of a game with hidden ranks teaches the critic and the policy.
//!
//! Most of what follows a move is the doing of dozens of other pieces. So a move answers only briefly for the
//! critic's later surprises at large, and for long for those in which its own piece has a part.

use agoge_engine::{Bitboard, Color, Game, Move};
use agoge_store::record::GameRecord;
use agoge_store::settings::Stage;

/// A side is taken to have won by the tanh of this many times its lead in pieces.
const WORTH_OF_A_LEAD: f32 = 2.0;
/// How much of a surprise is handed back each ply: to any move, and to the moves of the pieces that had a part in it.
const SHARED_TRACE: f32 = 0.87;
const OWN_TRACE: f32 = 0.99;
/// How much the latter counts beside the former, in a young run.
const OWN_WEIGHT: f32 = 0.4;
/// A young critic's errors are larger than the worth of a quiet move, so this share of its value is replaced by the lead.
const DISTRUST: f32 = 0.6;
/// Both of those trade noise for bias, and so fall as this power of the run's age.
const DOUBT_FALL: f32 = 0.25;

/// One ply's lessons, both from White's side.
#[derive(Clone, Copy, Default)]
pub struct Credit {
    /// The TD(lambda) return of the position before it.
    pub value: f32,
    pub advantage: f32,
}

/// What a ply did. Each piece is known by the ply on which it was placed or, if it never was, by its first square.
struct Effect {
    /// The share of the result that it hands over to the lead in pieces, so that even a drawn game teaches something.
    share: f32,
    lead: f32,
    mover: usize,
    /// The piece that it met, and any vital ones that it removed.
    others: Vec<usize>,
}

fn effects<B: Bitboard>(game: &Game<B>, horizon: f32) -> Vec<Effect> {
    let (rules, mut position) = (game.rules(), *game.start());
    let mut pieces: Vec<usize> =
        rules.board().squares().map(|square| game.moves().len() + square.index()).collect();
    let mut lead = rules.lead(&position, Color::White);
    let deed = |(ply, &mv): (usize, &Move)| {
        let (is_set_up, side, mut others) =
            (position.is_setting_up(), position.side_to_move(), Vec::new());
        let mover = if is_set_up { ply } else { pieces[mv.from().index()] };
        let vitals = mv.met().map(|_| {
            position.holding(position.occupied() & !B::of(mv.from()), rules.ranks().vital)
        });
        position.play(rules, mv);
        if let Some((target, vitals)) = mv.met().zip(vitals) {
            others.extend(
                (vitals & !position.occupied() | B::of(target))
                    .squares()
                    .map(|square| pieces[square.index()]),
            );
            lead = rules.lead(&position, Color::White);
        }
        let landing = mv.met().filter(|&target| position.own(side).has(target)).unwrap_or(mv.to());
        if position.own(side).has(landing) && (!is_set_up || mv.new_kind().is_some()) {
            pieces[landing.index()] = mover;
        }
        Effect {
            share: f32::from(!is_set_up) / horizon,
            lead: (WORTH_OF_A_LEAD * lead).tanh(),
            mover,
            others,
        }
    };
    game.moves().iter().enumerate().map(deed).collect()
}

/// `game` is the record played through. An unfinished one has no result, so its last value stands in for one.
pub fn credits<B: Bitboard>(record: &GameRecord, game: &Game<B>, stage: &Stage) -> Vec<Credit> {
    let (outcome, values): (_, Vec<f32>) =
        (record.outcome(), record.values().into_iter().map(Option::unwrap_or_default).collect());
    let result = values
        .last()
        .copied()
        .filter(|_| outcome.is_unfinished())
        .unwrap_or(outcome.payoff(Color::White).value());
    let (effects, doubt) = (effects(game, stage.horizon), stage.age.powf(-DOUBT_FALL));
    let (trust, own_weight) = (1.0 - DISTRUST * doubt, OWN_WEIGHT * doubt);
    let (mut later, mut next, mut shared) = (result, result, 0.0);
    // For each piece, the sum of the later surprises in which it had a part, as of some ply.
    let mut own = vec![(0.0, 0); values.len() + game.rules().board().area()];
    let mut credits = vec![Credit::default(); values.len()];
    for (ply, Effect { share, lead, mover, others }) in effects.iter().enumerate().rev() {
        let before = effects[ply.saturating_sub(1)].lead;
        let expected = before + trust * (values[ply] - before);
        let surprise = next + share * (lead - next) - expected;
        for &piece in others.iter().chain([mover]) {
            let (sum, then): (f32, usize) = own[piece];
            // A placement answers for all that its piece goes on to do.
            let fading =
                if *share > 0.0 { OWN_TRACE.powi(then.saturating_sub(ply) as i32) } else { 1.0 };
            own[piece] = (surprise + fading * sum, ply);
        }
        let value = later + share * (lead - later);
        credits[ply] = Credit {
            value,
            advantage: surprise + own_weight * (own[*mover].0 - surprise) + SHARED_TRACE * shared,
        };
        (later, next, shared) = (
            values[ply] + stage.lambda * (value - values[ply]),
            expected,
            surprise + SHARED_TRACE * shared,
        );
    }
    credits
}

//! The one game loop, which serves self-play, matches, the verdict, exports and the terminal.

use agoge_engine::session::{Session, Step};
use agoge_engine::{Bitboard, Game, Outcome, Payoff, Reason};

/// Why the asked seat takes no step.
pub enum Halt<E> {
    /// Its side loses, for this reason.
    Concede(Reason),
    /// The game is left with no outcome, and the loop hands this back.
    Leave(E),
}

/// The outcome by the rules, or else by the length cap.
pub fn ending<B: Bitboard>(game: &Game<B>, max_plies: usize) -> Option<Outcome> {
    game.outcome().or((game.moves().len() >= max_plies).then_some(Outcome::UNFINISHED))
}

/// Plays a session to its end. `ask` gives the step of whichever seat is asked.
#[inline(never)]
pub fn play_out<'r, B: Bitboard, S: Session<'r, B> + ?Sized, E>(
    session: &mut S,
    max_plies: usize,
    mut ask: impl FnMut(&S) -> Result<Step, Halt<E>>,
) -> Result<Outcome, E> {
    loop {
        if let Some(outcome) = ending(session.game(), max_plies) {
            return Ok(outcome);
        }
        match ask(session) {
            Ok(step) => session.apply(step),
            Err(Halt::Concede(reason)) => {
                return Ok(Outcome::new(session.asked().side(), Payoff::Loss, reason));
            }
            Err(Halt::Leave(cause)) => return Err(cause),
        }
    }
}

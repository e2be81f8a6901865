//! A whole game: the board, and both sides' headquarters.

use super::{Action, Duty, Headquarters};
use crate::{Bitboard, BySide, Color, Game, Position, Rules};

/// A game with officers or contacts: the true [`Game`], and both sides' [`Headquarters`].
#[derive(Clone)]
pub struct Campaign<'r, B: Bitboard> {
    game: Game<'r, B>,
    quarters: BySide<Headquarters<'r, B>>,
}

impl<'r, B: Bitboard> Campaign<'r, B> {
    pub fn new(rules: &'r Rules<B>, start: Position<B>) -> Self {
        Self {
            game: Game::from_position(rules, start),
            quarters: BySide::new(|side| Headquarters::new(rules, start, side)),
        }
    }

    pub fn game(&self) -> &Game<'r, B> {
        &self.game
    }

    pub fn quarters(&self, side: Color) -> &Headquarters<'r, B> {
        &self.quarters[side]
    }

    /// Whether [`Campaign::duty`] is about to begin a turn.
    pub fn is_between_turns(&self) -> bool {
        let mover = self.game.position().side_to_move();
        self.quarters[!mover].duty.is_none() && self.quarters[mover].has_mail_to_open()
    }

    /// The side that is to act and what is asked of it, or `None` once the game is over. Begins
    /// that side's turn, if that is due.
    pub fn duty(&mut self) -> Option<(Color, Duty)> {
        let mover = self.game.position().side_to_move();
        if self.game.outcome().is_some() {
            return None;
        }
        [!mover, mover].into_iter().find_map(|side| Some((side, self.quarters[side].duty()?)))
    }

    /// Carries out the action of the seat that is to act. An illegal action is refused, and changes
    /// nothing.
    pub fn perform(&mut self, action: Action) -> Result<(), &'static str> {
        let (side, _) = self.duty().ok_or("The game is over.")?;
        self.quarters[side].perform(action)?;
        if let Action::Move(mv) = action {
            self.game.play(mv);
            self.quarters[!side].observe(mv);
        }
        Ok(())
    }

    /// Performs the actions in order. Before each, `visit` is shown the game, the side and duty
    /// that are to act, and the action. Actions after the end of the game are skipped.
    pub fn replay(
        &mut self,
        actions: impl IntoIterator<Item = Action>,
        mut visit: impl FnMut(&Self, Color, Duty, Action),
    ) -> Result<(), &'static str> {
        for action in actions {
            let Some((side, duty)) = self.duty() else { break };
            visit(self, side, duty, action);
            self.perform(action)?;
        }
        Ok(())
    }
}

//! A whole game: the board, and both sides' headquarters.

use super::{Action, Duty, Headquarters};
use crate::{Bitboard, BySide, Color, Game, Position, Rules};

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

    /// Who is to act; nobody, once the game is over.
    pub fn duty(&mut self) -> Option<(Color, Duty)> {
        let mover = self.game.position().side_to_move();
        if self.game.outcome().is_some() {
            return None;
        }
        [!mover, mover].into_iter().find_map(|side| Some((side, self.quarters[side].duty()?)))
    }

    /// An action that may not be taken changes nothing.
    pub fn perform(&mut self, action: Action) -> Result<(), &'static str> {
        let (side, _) = self.duty().ok_or("The game is over.")?;
        self.quarters[side].perform(action)?;
        if let Action::Move(mv) = action {
            self.game.play(mv);
            self.quarters[!side].observe(mv);
        }
        Ok(())
    }

    /// Shows `visit` the game before each action, with that action and whose it is. Those after the
    /// end of the game are passed over.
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

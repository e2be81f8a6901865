//! A game in which both players see everything. It needs no state but the [`Game`].

use super::{Action, Presentation, Seat, Session, SideView, Step, View};
use crate::notation::parse_move;
use crate::picture::{MoveChoice, Scene, Story};
use crate::{Bitboard, Game};

impl<'r, B: Bitboard> Session<'r, B> for Game<'r, B> {
    fn game(&self) -> &Self {
        self
    }

    fn view(&self) -> View<'_, B> {
        View::Open(self)
    }

    fn apply(&mut self, step: Step) {
        self.play(step.as_move().expect("only moves are legal"));
    }

    fn side_view(&self) -> Option<SideView<B>> {
        let (board, enemy_move) = (*self.position(), self.moves().last().copied());
        Some(SideView { board, moves: self.legal_moves(), enemy_move })
    }
}

impl<B: Bitboard> Presentation<B> for Game<'_, B> {
    fn scene(&self, _: Seat) -> Scene {
        Scene::truth(self)
    }

    fn story(&self, _: Seat, _: bool) -> Story {
        Story::truth(self)
    }

    fn move_choice(&self) -> Option<MoveChoice<'_, B>> {
        Some(MoveChoice { rules: self.rules(), board: *self.position(), moves: self.legal_moves() })
    }

    fn parse(&self, text: &str) -> Result<Action, String> {
        let mv = parse_move(self.rules(), self.position(), text);
        mv.map(Action::Move).map_err(|error| error.to_string())
    }
}

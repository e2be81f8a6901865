//! What every kind of game offers to the code that plays it and shows it.

use std::collections::BTreeMap;

use super::{Action, Seat};
use crate::fog::FogView;
use crate::officers::Request;
use crate::picture::{Annotation, Input, MoveChoice, Scene, Story};
use crate::ranks::RanksView;
use crate::{Bitboard, Color, Game, Move, Outcome, Position};

/// All that the asked seat knows. The truth of a hidden game cannot be reached from it.
pub enum View<'a, B: Bitboard> {
    Open(&'a Game<'a, B>),
    Fog(&'a FogView<B>),
    Officers(Request<'a, B>),
    Ranks(RanksView<'a, B>),
}

const OTHER_KIND: &str = "a player is built for the kind of game that it plays";

impl<'a, B: Bitboard> View<'a, B> {
    /// The view of an open game. Panics in any other kind.
    pub fn open(self) -> &'a Game<'a, B> {
        let Self::Open(game) = self else { panic!("{OTHER_KIND}") };
        game
    }

    /// The view of a game in the fog. Panics in any other kind.
    pub fn fog(self) -> &'a FogView<B> {
        let Self::Fog(view) = self else { panic!("{OTHER_KIND}") };
        view
    }

    /// The view of a game with officers. Panics in any other kind.
    pub fn officers(self) -> Request<'a, B> {
        let Self::Officers(request) = self else { panic!("{OTHER_KIND}") };
        request
    }

    /// The view of a game with hidden ranks. Panics in any other kind.
    pub fn ranks(self) -> RanksView<'a, B> {
        let Self::Ranks(view) = self else { panic!("{OTHER_KIND}") };
        view
    }
}

/// What all the pieces of the side to move see together.
pub struct SideView<B: Bitboard> {
    pub board: Position<B>,
    pub moves: Vec<Move>,
    /// The enemy's last move, if it was seen.
    pub enemy_move: Option<Move>,
}

/// One change to a session. A game is its start and its steps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    /// What the asked seat chose.
    Act(Action),
    /// A whole turn that none of the side's seats was asked about: an opening's move, or a script's.
    Impose(Move),
}

impl Step {
    /// The move that this step plays, if it plays one.
    pub fn as_move(self) -> Option<Move> {
        match self {
            Self::Act(action) => action.as_move(),
            Self::Impose(mv) => Some(mv),
        }
    }
}

/// A game under way. The referee holds it, and a player gets only a [`View`].
pub trait Session<'r, B: Bitboard>: Presentation<B> + Send {
    /// The true game. Once it has an outcome, no seat may be asked.
    fn game(&self) -> &Game<'r, B>;

    /// The seat that is to act.
    fn asked(&self) -> Seat {
        Seat::of(self.game().position().side_to_move())
    }

    /// What the asked seat knows.
    fn view(&self) -> View<'_, B>;

    /// What the asked seat may do.
    fn legal_actions(&self) -> Vec<Action> {
        self.game().legal_moves().into_iter().map(Action::Move).collect()
    }

    /// Takes a step, which must be legal.
    fn apply(&mut self, step: Step);

    /// The view from which a move can be imposed, or `None` in the middle of a side's turn and where no position fits a view.
    fn side_view(&self) -> Option<SideView<B>>;

    /// Every step so far.
    fn steps(&self) -> Vec<Step> {
        self.game().moves().iter().map(|&mv| Step::Act(Action::Move(mv))).collect()
    }

    /// What each seat gets from this outcome: 1 for a win, -1 for a loss, and any reward of its own.
    fn payoffs(&self, outcome: Outcome) -> Vec<f32> {
        Color::BOTH.map(|side| outcome.payoff(side).value()).to_vec()
    }
}

/// How a session is shown to people, and how their choices are read.
pub trait Presentation<B: Bitboard> {
    /// The present moment, as a seat knows it.
    fn scene(&self, seat: Seat) -> Scene;

    /// The game so far, as a seat knows it. Once the game `is_over`, the truth is shown beside that.
    fn story(&self, seat: Seat, is_over: bool) -> Story;

    /// The asked seat's board and its moves on it, or `None` if it is asked for something else.
    fn move_choice(&self) -> Option<MoveChoice<'_, B>>;

    /// The word for what the asked seat is to give.
    fn asked_for(&self) -> &'static str {
        "move"
    }

    /// What a person types for one of the asked seat's actions.
    fn name(&self, action: Action) -> String {
        let name = |(choice, mv): (MoveChoice<B>, Move)| choice.name(mv);
        self.move_choice().zip(action.as_move()).map(name).unwrap_or_default()
    }

    /// An action in words that can follow "Try".
    fn describe(&self, action: Action) -> String {
        self.name(action)
    }

    /// The legal action that a person has typed, or why there is none.
    fn parse(&self, text: &str) -> Result<Action, String>;

    /// The legal action that a person has chosen on the page, or why there is none.
    fn read(&self, input: &Input) -> Result<Action, &'static str> {
        match (self.move_choice(), input) {
            (Some(choice), Input::Move(uci)) => choice.find(uci),
            _ => Err("This game has no officers."),
        }
    }

    /// Whether the sides are still placing their pieces in secret.
    fn is_setting_up(&self) -> bool {
        false
    }

    /// The squares on which a seat may place each of its pieces, by their symbols, while it has some to place in secret.
    fn set_up_squares(&self, _seat: Seat) -> Option<BTreeMap<String, Vec<usize>>> {
        None
    }

    /// The actions that make the whole set-up that a person has given, or why it is illegal.
    fn parse_set_up(&self, _seat: Seat, _text: &str) -> Result<Vec<Action>, String> {
        Err("this game has no set-up".to_owned())
    }

    /// A move as the seat that did not make it is told of it, if it is told anything.
    fn announce(&self, _mv: Move) -> Option<String> {
        None
    }

    /// What a record of the game says besides the moves: an entry for each ply, or none at all.
    fn annotations(&self) -> Vec<Annotation> {
        Vec::new()
    }
}

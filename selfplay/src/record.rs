//! A self-play game as it is stored. Nothing here depends on features or on the order of moves.

use agoge_engine::notation::fen;
use agoge_engine::{Bitboard, Color, Game, Move, Outcome, Reason, Rules};
use serde::{Deserialize, Serialize};

use crate::search::{Prospects, SearchResult};

/// What a seat does on its turn. An enum, so that other kinds of action fit the same format.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Action {
    Move(Move),
}

/// What the search concluded, in fixed point.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Target {
    value: i16,
    draw: u8,
    /// Weights out of 255. Actions that round to 0 are left out.
    pub policy: Vec<(Action, u8)>,
}

impl Target {
    pub fn new(result: &SearchResult) -> Self {
        let weight = |share: f32| (share * 255.0 + 0.5) as u8;
        let weights = result.policy.iter().map(|&(mv, share)| (Action::Move(mv), weight(share)));
        let mut policy: Vec<_> = weights.filter(|&(_, weight)| weight > 0).collect();
        if policy.is_empty() {
            policy.push((Action::Move(result.best), u8::MAX));
        }
        let value = (result.prospects.value * f32::from(i16::MAX)) as i16;
        Self { value, draw: weight(result.prospects.draw), policy }
    }

    pub fn prospects(&self) -> Prospects {
        let value = f32::from(self.value) / f32::from(i16::MAX);
        Prospects { value, draw: (f32::from(self.draw) / 255.0).min(1.0 - value.abs()) }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Turn {
    /// 0 is White and 1 is Black.
    pub seat: u8,
    pub action: Action,
    /// Absent for a random opening move.
    pub target: Option<Target>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GameRecord {
    /// A FEN, unless the game began from the usual position.
    pub start: Option<String>,
    pub turns: Vec<Turn>,
    /// For each seat: 1 for a win, -1 for a loss, else 0.
    pub payoffs: Vec<f32>,
    pub reason: Reason,
}

impl GameRecord {
    pub fn outcome(&self) -> Outcome {
        let has_won = |side: &Color| self.payoffs.get(side.index()).is_some_and(|&pay| pay > 0.0);
        Outcome { winner: Color::BOTH.into_iter().find(has_won), reason: self.reason }
    }

    /// How many turns have a target to learn from.
    pub fn positions(&self) -> u64 {
        self.turns.iter().filter(|turn| turn.target.is_some()).count() as u64
    }

    pub fn moves(&self) -> impl Iterator<Item = Move> {
        self.turns.iter().map(|&Turn { action: Action::Move(mv), .. }| mv)
    }

    /// For each ply, how its search found that White stood.
    pub fn values(&self) -> Vec<Option<f32>> {
        let value = |turn: &Turn| {
            let value = turn.target.as_ref()?.prospects().value;
            Some(if turn.seat == 0 { value } else { -value })
        };
        self.turns.iter().map(value).collect()
    }

    /// The game at its start.
    pub fn opening<'r, B: Bitboard>(&self, rules: &'r Rules<B>) -> Result<Game<'r, B>, String> {
        let start =
            self.start.as_deref().map_or(Ok(*rules.start()), |text| fen::parse(rules, text));
        Ok(Game::from_position(rules, start.map_err(|error| error.to_string())?))
    }

    /// Plays the game through, checking every move.
    pub fn replay<'r, B: Bitboard>(&self, rules: &'r Rules<B>) -> Result<Game<'r, B>, String> {
        let (mut game, mut legal) = (self.opening(rules)?, Vec::new());
        for (ply, mv) in self.moves().enumerate() {
            game.position().fill_legal_moves(rules, &mut legal);
            if !legal.contains(&mv) {
                return Err(format!("ply {} of a game is illegal", ply + 1));
            }
            game.play(mv);
        }
        Ok(game)
    }
}

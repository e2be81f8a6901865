//! A self-play game as it is stored. Nothing here depends on features or on the order of moves.

use agoge_engine::notation::fen;
use agoge_engine::session::{self, Action, Session, Step};
use agoge_engine::{Bitboard, Color, Game, Move, Outcome, Reason, Rules};
use serde::{Deserialize, Serialize};

use agoge_net::Evaluation;
use agoge_search::SearchResult;

/// What the search concluded, in fixed point.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Target {
    value: i16,
    draw: u8,
    /// A search's weights out of 255, less the actions that round to 0; or else
    /// [advantages](Target::advantages).
    pub policy: Vec<(Action, u8)>,
}

const MOST_ADVANTAGE: f32 = 2.0;

fn weight(share: f32) -> u8 {
    (share * 255.0 + 0.5) as u8
}

impl Target {
    pub fn new(result: &SearchResult) -> Self {
        let weights = result.policy.iter().map(|&(mv, share)| (Action::Move(mv), weight(share)));
        let mut policy: Vec<_> = weights.filter(|&(_, weight)| weight > 0).collect();
        if policy.is_empty() {
            policy.push((Action::Move(result.best), u8::MAX));
        }
        Self::with(result.evaluation, policy)
    }

    fn with(evaluation: Evaluation, policy: Vec<(Action, u8)>) -> Self {
        Self {
            value: (evaluation.value * f32::from(i16::MAX)) as i16,
            draw: weight(evaluation.draw),
            policy,
        }
    }

    /// For a seat that does not search: what some of its actions were worth to it.
    pub fn of_values(evaluation: Evaluation, values: &[(Action, f32)]) -> Self {
        let mean = values.iter().map(|(_, value)| value).sum::<f32>() / values.len() as f32;
        let byte = |lead: f32| {
            (128.0 + 127.0 * (lead / MOST_ADVANTAGE).abs().sqrt().copysign(lead)).round() as u8
        };
        Self::with(
            evaluation,
            values.iter().map(|&(action, value)| (action, byte(value - mean))).collect(),
        )
    }

    /// Each action's value less their mean. Its root is stored, which keeps small ones apart.
    pub fn advantages(&self) -> impl Iterator<Item = f32> {
        let root = |&(_, byte): &(Action, u8)| (f32::from(byte) - 128.0) / 127.0;
        self.policy.iter().map(root).map(|root| MOST_ADVANTAGE * root * root.abs())
    }

    pub fn evaluation(&self) -> Evaluation {
        let value = f32::from(self.value) / f32::from(i16::MAX);
        Evaluation { value, draw: (f32::from(self.draw) / 255.0).min(1.0 - value.abs()) }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Turn {
    /// Even for White and odd for Black; past 1 are the officers.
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
    /// For each seat: 1 for a win, -1 for a loss, else 0; and for an officer, what his ambition adds.
    pub payoffs: Vec<f32>,
    pub reason: Reason,
}

impl Turn {
    pub fn side(&self) -> Color {
        Color::BOTH[usize::from(self.seat % 2)]
    }
}

impl GameRecord {
    pub fn outcome(&self) -> Outcome {
        let has_won = |side: &Color| self.payoffs.get(side.index()).is_some_and(|&pay| pay > 0.0);
        Outcome { winner: Color::BOTH.into_iter().find(has_won), reason: self.reason }
    }

    /// The turns that were moves, each with its move.
    pub fn plies(&self) -> impl DoubleEndedIterator<Item = (&Turn, Move)> {
        self.turns.iter().filter_map(|turn| Some((turn, turn.action.as_move()?)))
    }

    /// All that the seats did.
    pub fn steps(&self) -> impl Iterator<Item = Step> {
        self.turns.iter().map(|turn| Step::Act(turn.action))
    }

    /// How many plies have a target to learn from.
    pub fn positions(&self) -> u64 {
        self.plies().filter(|(turn, _)| turn.target.is_some()).count() as u64
    }

    pub fn moves(&self) -> impl Iterator<Item = Move> {
        self.plies().map(|(_, mv)| mv)
    }

    /// For each ply, how its maker found that White stood.
    pub fn values(&self) -> Vec<Option<f32>> {
        let value = |turn: &Turn| {
            Some(turn.target.as_ref()?.evaluation().value * turn.side().pick(1.0, -1.0))
        };
        self.plies().map(|(turn, _)| value(turn)).collect()
    }

    /// The game at its start.
    pub fn opening<'r, B: Bitboard>(&self, rules: &'r Rules<B>) -> Result<Game<'r, B>, String> {
        let start =
            self.start.as_deref().map_or(Ok(*rules.start()), |text| fen::parse(rules, text));
        Ok(Game::from_position(rules, start.map_err(|error| error.to_string())?))
    }

    /// Takes every seat through the game, checking each action.
    pub fn session<'r, B: Bitboard>(
        &self,
        rules: &'r Rules<B>,
    ) -> Result<Box<dyn Session<'r, B> + 'r>, String> {
        let mut session = session::start(self.opening(rules)?);
        for Turn { action, .. } in &self.turns {
            if session.game().outcome().is_some() || !session.legal_actions().contains(action) {
                return Err(format!(
                    "ply {} of a game is illegal",
                    session.game().moves().len() + 1
                ));
            }
            session.apply(Step::Act(*action));
        }
        Ok(session)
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

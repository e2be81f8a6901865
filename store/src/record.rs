//! A self-play game as it is stored. Nothing here depends on features or on the order of moves.

use agoge_engine::notation::fen;
use agoge_engine::session::{self, Action, Session, Step};
use agoge_engine::{Bitboard, Color, Game, Move, Outcome, Position, Reason, Rules};
use serde::{Deserialize, Serialize};

use agoge_net::Evaluation;
use agoge_search::SearchResult;

use crate::settings::Settings;

/// The value and policy targets of one decision, in fixed point.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Target {
    value: i16,
    draw: u8,
    /// Each action's probability out of 255, leaving out those that round to 0. For a seat that
    /// does not search, the bytes are [advantages](Target::advantages). With hidden ranks there is just the
    /// action that was taken, with its [chance](Target::chance).
    pub policy: Vec<(Action, u8)>,
}

/// The largest advantage that can be stored: the gap between a win and a loss.
const MAX_ADVANTAGE: f32 = 2.0;

/// A chance is stored as this many times its negative logarithm to base 2.
const CHANCE_SCALE: f32 = 16.0;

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

    /// The target of an exploiter's frozen opponent, which has a value and no policy.
    pub fn of_an_opponent(evaluation: Evaluation) -> Self {
        Self::with(evaluation, Vec::new())
    }

    /// The target of a seat that does not search, from what some of its actions were worth to it.
    pub fn of_values(evaluation: Evaluation, values: &[(Action, f32)]) -> Self {
        let mean = values.iter().map(|(_, value)| value).sum::<f32>() / values.len() as f32;
        let byte = |advantage: f32| {
            (128.0 + 127.0 * (advantage / MAX_ADVANTAGE).abs().sqrt().copysign(advantage)).round()
                as u8
        };
        Self::with(
            evaluation,
            values.iter().map(|&(action, value)| (action, byte(value - mean))).collect(),
        )
    }

    /// The target of a seat that drew an action from its policy, with this chance. Without one, only the value is learned.
    pub fn of_a_draw(value: f32, drawn: Option<(Action, f32)>) -> Self {
        let byte = |(action, chance): (Action, f32)| {
            (action, (-CHANCE_SCALE * chance.log2()).round() as u8)
        };
        Self::with(Evaluation { value, draw: 0.0 }, drawn.map(byte).into_iter().collect())
    }

    /// The chance with which the action was drawn.
    pub fn chance(&self) -> Option<f32> {
        self.policy.first().map(|&(_, byte)| (-f32::from(byte) / CHANCE_SCALE).exp2())
    }

    /// Each action's value less the mean of them all. The signed square root is what is stored,
    /// which keeps small advantages apart.
    pub fn advantages(&self) -> impl Iterator<Item = f32> {
        let root = |&(_, byte): &(Action, u8)| (f32::from(byte) - 128.0) / 127.0;
        self.policy.iter().map(root).map(|root| MAX_ADVANTAGE * root * root.abs())
    }

    /// The value target, from the side of the seat that acted.
    pub fn evaluation(&self) -> Evaluation {
        let value = f32::from(self.value) / f32::from(i16::MAX);
        Evaluation { value, draw: (f32::from(self.draw) / 255.0).min(1.0 - value.abs()) }
    }
}

/// One action of one seat in a stored game.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Turn {
    /// The seat that acted: even for White and odd for Black. Seats above 1 are officers.
    pub seat: u8,
    pub action: Action,
    /// What to learn from the turn. An opening move that was random or repeated has no target, nor do most reports and
    /// forced orders.
    pub target: Option<Target>,
}

/// One self-play game, as a shard stores it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GameRecord {
    /// The starting position's FEN, or `None` for the variant's usual start.
    pub start: Option<String>,
    pub turns: Vec<Turn>,
    /// Each seat's pay-off: 1 for a win, -1 for a loss, else 0, plus what an officer's ambition
    /// adds.
    pub payoffs: Vec<f32>,
    /// Why the game ended.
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

    /// Every seat's actions, in order, as steps of a session.
    pub fn steps(&self) -> impl Iterator<Item = Step> {
        self.turns.iter().map(|turn| Step::Act(turn.action))
    }

    /// How many plies have a target to learn from.
    pub fn positions(&self) -> u64 {
        self.plies().filter(|(turn, _)| turn.target.is_some()).count() as u64
    }

    /// Whether it branched off another game later than a random opening would end. Such games are
    /// picked for being close, so their results are no sample of the game's.
    pub fn is_branch<B: Bitboard>(&self, rules: &Rules<B>, settings: &Settings) -> bool {
        let opening = self.plies().take_while(|(turn, _)| turn.target.is_none());
        rules.game_type().perfect_information && opening.count() > settings.random_plies as usize
    }

    pub fn moves(&self) -> impl Iterator<Item = Move> {
        self.plies().map(|(_, mv)| mv)
    }

    /// The mover's evaluation at each ply, from White's side, where one was recorded.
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
        let start = start.map_err(|error| error.to_string())?;
        let is_playable = |start: Position<B>| {
            let play = |position: Position<B>, mv| {
                position.legal_moves(rules).contains(&mv).then(|| position.after(rules, mv))
            };
            self.moves().try_fold(start, play).is_some()
        };
        // The first release put every promoted pawn in hand as one kind, and its games may drop that.
        let older = start.forgetting_pawns(rules).filter(|_| !is_playable(start));
        Ok(Game::from_position(rules, older.unwrap_or(start)))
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

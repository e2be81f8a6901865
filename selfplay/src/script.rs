//! Strategies so simple that a game is spoiled if they work.

use agoge_engine::fog::{Referee, View};
use agoge_engine::{Bitboard, Game, Move, MoveKind, Orientation, Position, Rules};
use rand::seq::IndexedRandom;

use crate::Rng;
use crate::player::{Decision, Player, Withdrawal};

#[derive(Clone, Debug)]
pub enum Script {
    /// Copies the enemy's last move, with the board turned this way.
    Mirror(Orientation),
    /// Moves a piece there and back.
    Shuffle,
    /// Plays one of these lists of its own moves, whatever the enemy does, for as long as it is legal.
    Lines(Vec<Vec<Move>>),
}

/// All that a script is told. In the fog it comes from the player's view.
struct Seen<'a, B: Bitboard> {
    rules: &'a Rules<B>,
    board: &'a Position<B>,
    moves: &'a [Move],
    enemy_move: Option<Move>,
}

/// The enemy's last move, if both of its squares were in sight.
fn seen_move<B: Bitboard>(view: &View<B>) -> Option<Move> {
    let (before, after) = (view.snapshot(view.plies().len().checked_sub(1)?), view.now());
    let [was, is] = [before, after].map(|snapshot| snapshot.visible().own(!view.side()));
    let (left, reached) = (was & !is & after.sight(), is & !was & before.sight());
    (left.is_single() && reached.is_single())
        .then(|| Move::new(MoveKind::Plain, left.first(), reached.first()))
}

impl<B: Bitboard> Seen<'_, B> {
    fn mirrored(&self, way: Orientation) -> Option<Move> {
        let (model, turned) = (self.enemy_move?, |square| way.apply(self.rules.board(), square));
        let copies = |mv: &Move| match model.kind() {
            MoveKind::Pass => mv.kind() == MoveKind::Pass,
            MoveKind::Drop => mv.kind() == MoveKind::Drop && mv.to() == turned(model.to()),
            _ => (mv.from(), mv.to()) == (turned(model.from()), turned(model.to())),
        };
        self.moves.iter().copied().filter(copies).max_by_key(|mv| mv.new_kind() == model.new_kind())
    }

    fn shuffled(&self, last: Option<Move>, rng: &mut Rng) -> Option<Move> {
        let can_be_undone = |mv: &Move| {
            mv.kind() == MoveKind::Plain
                && self.board.victim(*mv).is_none()
                && self.rules.range(self.board.mover(*mv), mv.to()).has(mv.from())
        };
        let idle: Vec<Move> = self.moves.iter().copied().filter(can_be_undone).collect();
        let undoes =
            |mv: &&Move| last.is_some_and(|last| (last.to(), last.from()) == (mv.from(), mv.to()));
        idle.iter().find(undoes).or_else(|| idle.choose(rng)).copied()
    }
}

pub(crate) struct Scripted<'a, B: Bitboard> {
    script: &'a Script,
    otherwise: Box<dyn Player<B> + Send + 'a>,
    rules: &'a Rules<B>,
    referee: Option<Referee<'a, B>>,
    last: Option<Move>,
    /// What is left of the line, once one has been chosen.
    line: Option<&'a [Move]>,
}

impl<'a, B: Bitboard> Scripted<'a, B> {
    pub fn new(
        script: &'a Script,
        rules: &'a Rules<B>,
        otherwise: Box<dyn Player<B> + Send + 'a>,
    ) -> Self {
        Self { script, otherwise, rules, referee: None, last: None, line: None }
    }
}

impl<B: Bitboard> Player<B> for Scripted<'_, B> {
    fn decide(&mut self, game: &Game<B>, rng: &mut Rng) -> Result<Decision, Withdrawal> {
        let rules = self.rules;
        let legal;
        let seen = if rules.has_fog() {
            let side = game.position().side_to_move();
            let view = self
                .referee
                .get_or_insert_with(|| Referee::new(rules, *game.start(), side))
                .report(game);
            Seen {
                rules,
                board: view.now().visible(),
                moves: view.moves(),
                enemy_move: seen_move(view),
            }
        } else {
            legal = game.legal_moves();
            Seen {
                rules,
                board: game.position(),
                moves: &legal,
                enemy_move: game.moves().last().copied(),
            }
        };
        let scripted = match self.script {
            Script::Mirror(way) => seen.mirrored(*way),
            Script::Shuffle => seen.shuffled(self.last, rng),
            Script::Lines(lines) => {
                let line =
                    self.line.get_or_insert_with(|| lines.choose(rng).map_or(&[], Vec::as_slice));
                let next = line.split_first().filter(|(mv, _)| seen.moves.contains(mv));
                *line = next.map_or(&[], |(_, rest)| rest);
                next.map(|(&mv, _)| mv)
            }
        };
        let decision = scripted
            .map_or_else(|| self.otherwise.decide(game, rng), |mv| Ok(Decision::offhand(mv)))?;
        self.last = Some(decision.mv);
        Ok(decision)
    }
}

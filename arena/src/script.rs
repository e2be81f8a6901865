//! Strategies so simple that a game is spoiled if they work.

use agoge_engine::random::Rng;
use agoge_engine::session::SideView;
use agoge_engine::{Bitboard, Move, MoveKind, Orientation, Rules};
use rand::seq::IndexedRandom;
use serde::{Deserialize, Serialize};

/// A fixed, mindless rule for a whole side's moves.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Script {
    /// Copies the enemy's last move, with the board turned this way.
    Mirror(Orientation),
    /// Moves a piece there and back.
    Shuffle,
    /// Plays one of these lists of its own moves, whatever the enemy does, for as long as it is legal.
    Lines(Vec<Vec<Move>>),
    /// With hidden ranks: marches a piece that explodes straight at the enemy.
    BombRush,
    /// With hidden ranks: keeps away from the enemy, and never asks.
    Wait,
}

/// A script in the course of one game.
pub(crate) struct ScriptRun<'a> {
    script: &'a Script,
    /// The side's last move, whether or not the script chose it.
    pub last: Option<Move>,
    /// What is left of the line, once one has been chosen.
    line: Option<&'a [Move]>,
}

impl<'a> ScriptRun<'a> {
    pub fn new(script: &'a Script) -> Self {
        Self { script, last: None, line: None }
    }

    /// The script's move, if it has a legal one.
    pub fn next<B: Bitboard>(
        &mut self,
        rules: &Rules<B>,
        view: &SideView<B>,
        rng: &mut Rng,
    ) -> Option<Move> {
        match self.script {
            Script::Mirror(way) => mirrored(rules, view, *way),
            Script::BombRush | Script::Wait => None,
            Script::Shuffle => shuffled(rules, view, self.last, rng),
            Script::Lines(lines) => {
                let line =
                    self.line.get_or_insert_with(|| lines.choose(rng).map_or(&[], Vec::as_slice));
                let next = line.split_first().filter(|(mv, _)| view.moves.contains(mv));
                *line = next.map_or(&[], |(_, rest)| rest);
                next.map(|(&mv, _)| mv)
            }
        }
    }
}

fn mirrored<B: Bitboard>(rules: &Rules<B>, view: &SideView<B>, way: Orientation) -> Option<Move> {
    let (model, turned) = (view.enemy_move?, |square| way.apply(rules.board(), square));
    let copies = |mv: &Move| match model.kind() {
        MoveKind::Pass => mv.kind() == MoveKind::Pass,
        MoveKind::Drop | MoveKind::Wall => {
            mv.kind() == model.kind() && mv.to() == turned(model.to())
        }
        _ => (mv.from(), mv.to()) == (turned(model.from()), turned(model.to())),
    };
    let second = |mv: Move| mv.wall().or(mv.side_victim());
    let likeness =
        |&mv: &Move| (mv.new_kind() == model.new_kind(), second(mv) == second(model).map(turned));
    view.moves.iter().copied().filter(copies).max_by_key(likeness)
}

fn shuffled<B: Bitboard>(
    rules: &Rules<B>,
    view: &SideView<B>,
    last: Option<Move>,
    rng: &mut Rng,
) -> Option<Move> {
    let can_be_undone = |mv: &Move| {
        mv.kind() == MoveKind::Plain
            && view.board.victim(*mv).is_none()
            && rules.range(view.board.mover(*mv), mv.to()).has(mv.from())
    };
    let idle: Vec<Move> = view.moves.iter().copied().filter(can_be_undone).collect();
    let undoes =
        |mv: &&Move| last.is_some_and(|last| (last.to(), last.from()) == (mv.from(), mv.to()));
    idle.iter().find(undoes).or_else(|| idle.choose(rng)).copied()
}

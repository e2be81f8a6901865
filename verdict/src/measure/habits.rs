//! How the measured games were played: their openings, their breadth, and which pieces did the work.

use std::collections::{BTreeMap, HashMap};

use agoge_arena::statistics::Tally;
use agoge_engine::notation::{san, uci};
use agoge_engine::{Bitboard, Color, Move, MoveKind, Piece, Position, Rules};

use super::material::symbol;
use super::series::{Series, Trial};
use crate::measurements::{HabitCounts, OpeningCount};
use crate::verdict::{Activity, Sample};

/// The most games replayed for the branching factor and the pieces' activity: enough for an
/// average.
const MOST_GAMES: usize = 2000;
/// That, where a secret set-up makes the games ten times as long.
const MOST_LONG_GAMES: usize = 150;
/// The depth of the opening tree.
const TREE_PLIES: usize = 6;
/// A branch is shown if it has this share of all the games.
const LEAST_BRANCH: f64 = 0.03;
/// The length of the opening lines that are compared to find the main line.
const LINE_PLIES: usize = 10;

pub fn observe<B: Bitboard>(rules: &Rules<B>, usual: &Series) -> HabitCounts {
    let is_set_up = rules.game_type().has_secret_set_up;
    let most = if is_set_up { MOST_LONG_GAMES } else { MOST_GAMES };
    let (all, some) =
        (usual.trials.iter().collect::<Vec<_>>(), &usual.trials[..usual.trials.len().min(most)]);
    let (mut choices, mut plies, mut moves) = (0, 0, Vec::new());
    for trial in some {
        for (position, _) in trial
            .replay(rules)
            .replay()
            .filter(|(position, _)| !(is_set_up && position.is_setting_up()))
        {
            position.fill_legal_moves(rules, &mut moves);
            (choices, plies) = (choices + moves.len(), plies + 1);
        }
    }
    let beginnings = beginnings(usual);
    let (line, trial, _) = beginnings[0];
    let game = trial.replay(rules);
    HabitCounts {
        branching: choices as f64 / f64::from(plies.max(1)),

        piece_activity: activity(rules, some),
        openings: branches(
            rules,
            rules.start(),
            // Games from different arrays share no opening.
            if is_set_up || rules.definition().is_shuffled() { &[] } else { &all },
            0,
            (LEAST_BRANCH * all.len() as f64).ceil() as usize,
        ),
        beginnings: beginnings.iter().map(|&(.., games)| games).collect(),
        main_line_had_choices: !is_set_up
            && game
                .replay()
                .take(LINE_PLIES)
                .any(|(position, _)| position.legal_moves(rules).len() > 1),
        main_line: (
            line.len(),
            Sample::new("The line that most games begin with", &game, trial.outcome),
        ),
    }
}

fn activity<B: Bitboard>(rules: &Rules<B>, trials: &[Trial]) -> BTreeMap<String, Activity> {
    #[derive(Clone, Copy, Default)]
    struct Use {
        moves: f64,
        /// The moves that this kind would have made if every piece on the board moved equally
        /// often.
        fair_share: f64,
        games_present: f64,
        games_moved: f64,
    }
    let mut uses = [Use::default(); Piece::LIMIT];
    for trial in trials {
        let before = uses;
        for (position, mv) in trial.replay(rules).replay().filter(|(_, mv)| {
            !matches!(mv.kind(), MoveKind::Drop | MoveKind::Pass | MoveKind::Wall)
        }) {
            let own = position.own(position.side_to_move());
            own.squares().for_each(|at| {
                uses[position.piece(at).index()].fair_share += 1.0 / f64::from(own.count())
            });
            uses[position.mover(mv).index()].moves += 1.0;
        }
        for (now, before) in uses.iter_mut().zip(before) {
            now.games_present += f64::from(now.fair_share > before.fair_share);
            now.games_moved += f64::from(now.moves > before.moves);
        }
    }
    let pieces = Color::BOTH.into_iter().flat_map(|side| rules.pieces_of(side));
    let seen = pieces.filter(|&piece| {
        uses[piece.index()].games_present > 0.0 && rules.symbol(piece) == symbol(rules, piece)
    });
    seen.map(|piece| {
        let Use { moves, fair_share, games_present, games_moved } = uses[piece.index()];
        (
            rules.symbol(piece),
            Activity { activity: moves / fair_share, games_moved: games_moved / games_present },
        )
    })
    .collect()
}

/// The moves played at `ply` in at least `fewest` of these games, each with its replies. The
/// commonest comes first.
fn branches<B: Bitboard>(
    rules: &Rules<B>,
    position: &Position<B>,
    games: &[&Trial],
    ply: usize,
    fewest: usize,
) -> Vec<OpeningCount> {
    let mut by_move: BTreeMap<Move, Vec<&Trial>> = BTreeMap::new();
    for (&trial, &mv) in games
        .iter()
        .filter(|_| ply < TREE_PLIES)
        .filter_map(|trial| Some((trial, trial.moves.get(ply)?)))
    {
        by_move.entry(mv).or_default().push(trial);
    }
    let branch = |(mv, games): (Move, Vec<&Trial>)| OpeningCount {
        uci: uci::write(rules, position, mv),
        san: san::write(rules, position, mv),
        tally: Tally::of(games.iter().map(|trial| trial.outcome), Color::White),
        replies: branches(rules, &position.after(rules, mv), &games, ply + 1, fewest),
    };
    let mut branches: Vec<OpeningCount> =
        by_move.into_iter().filter(|(_, games)| games.len() >= fewest).map(branch).collect();
    branches.sort_by_key(|branch| std::cmp::Reverse(branch.tally.games()));
    branches
}

/// Each way in which games began, with one such game and their number. The commonest comes first.
fn beginnings(usual: &Series) -> Vec<(&[Move], &Trial, u64)> {
    let mut lines: HashMap<&[Move], (&Trial, u64)> = HashMap::new();
    for trial in &usual.trials {
        lines.entry(&trial.moves[..trial.moves.len().min(LINE_PLIES)]).or_insert((trial, 0)).1 += 1;
    }
    let mut lines: Vec<_> =
        lines.into_iter().map(|(line, (trial, games))| (line, trial, games)).collect();
    lines.sort_by_key(|&(line, _, games)| (std::cmp::Reverse(games), line));
    lines
}

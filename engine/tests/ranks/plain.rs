//! The sea battle written out plainly from its rules, with no tables, to check the fast generator against.

use std::collections::BTreeMap;

use agoge_engine::notation::uci;
use agoge_engine::random::seeded;
use agoge_engine::{Position, Rules, U320};
use rand::seq::{IndexedRandom, SliceRandom};

use super::{game_of, sea};

/// A file and a rank, from 0.
type Cell = (i32, i32);
type Sea = BTreeMap<Cell, char>;

const FLEET: &str = "bccddddttttttmmmmmmssssssnnnnnnppppaff";

fn name((file, rank): Cell) -> String {
    format!("{}{}", char::from(b'a' + file as u8), rank + 1)
}

fn beats(winner: char, loser: char) -> bool {
    let below = match winner {
        'b' => "cdtm",
        'c' => "dtms",
        'd' => "tms",
        't' => "s",
        'm' => "sn",
        's' => "b",
        _ => return false,
    };
    below.contains(loser) || loser == 'f'
}

fn explode(sea: &mut Sea, (file, rank): Cell, bomb: char) {
    let forward = if bomb == 'A' { 1 } else { -1 };
    let cells = (-4..=5).flat_map(|right| {
        (-4..=5).map(move |ahead| (file + forward * right, rank + forward * ahead))
    });
    let sunk: Vec<(Cell, char)> = cells.filter_map(|cell| sea.remove_entry(&cell)).collect();
    for (cell, other) in
        sunk.into_iter().filter(|&(_, other)| other != bomb && other.eq_ignore_ascii_case(&'a'))
    {
        explode(sea, cell, other);
    }
}

fn reveal(mut sea: Sea, at: Cell, target: Cell) -> Sea {
    let (ship, [ours, theirs]) =
        (sea[&at], [at, target].map(|cell| sea[&cell].to_ascii_lowercase()));
    if ours == 'a' {
        explode(&mut sea, at, ship);
        return sea;
    }
    if !beats(ours, theirs) {
        sea.remove(&at);
    }
    if !beats(theirs, ours) {
        sea.remove(&target);
    }
    sea
}

/// Every turn in UCI, with the sea after it.
fn turns(sea: &Sea, is_white: bool) -> BTreeMap<String, Sea> {
    let mut turns = BTreeMap::new();
    for (&from, &ship) in sea.iter().filter(|(_, ship)| ship.is_uppercase() == is_white) {
        let kind = ship.to_ascii_lowercase();
        let is_escort = |(&cell, &other): (&Cell, &char)| {
            other == if is_white { 'M' } else { 'm' }
                && (cell.0 - from.0).abs().max((cell.1 - from.1).abs()) == 1
        };
        let mut steps = vec![(0, 1), (1, 0), (0, -1), (-1, 0)];
        match kind {
            't' => {
                steps.extend([(1, 1), (1, -1), (-1, 1), (-1, -1), (0, 2), (2, 0), (0, -2), (-2, 0)])
            }
            'f' => steps.clear(),
            'n' if !sea.iter().any(is_escort) => steps.clear(),
            _ => {}
        }
        let is_free = |cell: &Cell| {
            (0..17).contains(&cell.0) && (0..16).contains(&cell.1) && !sea.contains_key(cell)
        };
        for to in steps
            .into_iter()
            .map(|step| (from.0 + step.0, from.1 + step.1))
            .filter(is_free)
            .chain([from])
        {
            let mut moved = sea.clone();
            moved.remove(&from);
            moved.insert(to, ship);
            let step =
                if to == from { String::new() } else { format!("{}{},", name(from), name(to)) };
            for target in
                [(to.0 - 1, to.1), (to.0 + 1, to.1), (to.0, to.1 + if is_white { 1 } else { -1 })]
            {
                if !"nf".contains(kind)
                    && moved.get(&target).is_some_and(|other| other.is_uppercase() != is_white)
                {
                    turns.insert(
                        format!("{step}{}{}", name(to), name(target)),
                        reveal(moved.clone(), to, target),
                    );
                }
            }
            turns.extend(step.strip_suffix(',').map(|step| (step.to_owned(), moved)));
        }
    }
    turns
}

fn plain(rules: &Rules<U320>, position: &Position<U320>) -> Sea {
    let cell = |square| (rules.board().file(square).into(), rules.board().rank(square).into());
    position
        .pieces()
        .map(|(square, piece)| (cell(square), rules.symbol(piece).parse().unwrap()))
        .collect()
}

#[test]
fn the_fast_generator_agrees_with_the_plain_one() {
    let (rules, mut rng, mut meetings) = (sea(""), seeded(1, 0), 0);
    for round in 0..20 {
        let mut cells: Vec<Cell> =
            (0..17).flat_map(|file| (0..16).map(move |rank| (file, rank))).collect();
        cells.shuffle(&mut rng);
        let ships = (FLEET.to_uppercase() + FLEET)
            .chars()
            .zip(cells)
            .map(|(ship, cell)| format!("{ship}{} ", name(cell)))
            .collect::<String>();
        let mut game = game_of(&rules, &ships, ['w', 'b'][round % 2]);
        while game.outcome().is_none() && game.moves().len() < 25 {
            let (position, moves) = (game.position(), game.legal_moves());
            let fast = moves.iter().map(|&mv| {
                (uci::write(&rules, position, mv), plain(&rules, &position.after(&rules, mv)))
            });
            let expected =
                turns(&plain(&rules, position), position.side_to_move().pick(true, false));
            assert_eq!((moves.len(), fast.collect::<BTreeMap<_, _>>()), (expected.len(), expected));
            meetings += moves.iter().filter(|mv| mv.met().is_some()).count();
            game.play(*moves.choose(&mut rng).unwrap());
        }
    }
    assert!(meetings > 5000);
}

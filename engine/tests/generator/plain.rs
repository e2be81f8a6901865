//! A slow move generator that shares nothing with the engine: a map of squares, and every move
//! tried on a copy.

use std::collections::BTreeMap;

use super::recipe::{Gait, Recipe, Royalty, Term};

/// A square as its file and rank, or a step as files and ranks.
pub type Coords = (i32, i32);

/// A move in a form that both generators can give.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Action {
    Step { from: Coords, to: Coords, becomes: Option<char> },
    EnPassant { from: Coords, to: Coords },
    SideCapture { from: Coords, victim: Coords, to: Coords },
    Castle { king: Coords, rook: Coords },
    Drop { letter: char, to: Coords },
}

#[derive(Clone, Copy)]
struct Piece {
    letter: char,
    white: bool,
    was_pawn: bool,
    /// Whether it is a king or a rook that still has its right to castle.
    may_castle: bool,
}

/// A position of the plain generator.
#[derive(Clone)]
pub struct Plain<'a> {
    recipe: &'a Recipe,
    board: BTreeMap<Coords, Piece>,
    hands: Vec<(bool, char)>,
    white: bool,
    passed: Option<Coords>,
}

fn forward(white: bool) -> i32 {
    if white { 1 } else { -1 }
}

fn steps(term: &Term) -> Vec<Coords> {
    let all = (-3..=3).flat_map(|x| (-3..=3).map(move |y| (x, y)));
    all.filter(|&(x, y): &Coords| (x.abs().max(y.abs()), x.abs().min(y.abs())) == term.atom.shape)
        .filter(|&(x, y)| match term.direction {
            "f" => y >= x.abs(),
            "b" => -y >= x.abs(),
            "r" => x >= y.abs(),
            "l" => -x >= y.abs(),
            _ => true,
        })
        .collect()
}

impl<'a> Plain<'a> {
    pub fn new(recipe: &'a Recipe) -> Self {
        let mut plain =
            Self { recipe, board: BTreeMap::new(), hands: Vec::new(), white: true, passed: None };
        for at in plain.squares() {
            let Some(symbol) = recipe.start(at.0, at.1) else { continue };
            let (letter, white) = (symbol.to_ascii_lowercase(), symbol.is_ascii_uppercase());
            let may_castle = letter == 'r' || letter == 'k' && at.0 == recipe.king_files()[0];
            plain.board.insert(at, Piece { letter, white, was_pawn: false, may_castle });
        }
        plain
    }

    fn squares(&self) -> Vec<Coords> {
        (0..self.recipe.files).flat_map(|x| (0..self.recipe.ranks).map(move |y| (x, y))).collect()
    }

    fn is_inside(&self, (x, y): Coords) -> bool {
        (0..self.recipe.files).contains(&x) && (0..self.recipe.ranks).contains(&y)
    }

    fn is_empty(&self, at: Coords) -> bool {
        !self.board.contains_key(&self.wrapped(at))
    }

    fn wrapped(&self, (x, y): Coords) -> Coords {
        (if self.recipe.cylinder { x.rem_euclid(self.recipe.files) } else { x }, y)
    }

    fn is_enemy_of(&self, piece: Piece, at: Coords) -> bool {
        self.board.get(&at).is_some_and(|other| other.white != piece.white)
    }

    fn own_rank(&self, at: Coords) -> i32 {
        if self.white { at.1 } else { self.recipe.ranks - 1 - at.1 }
    }

    fn pieces(&self, white: bool) -> impl Iterator<Item = (Coords, Piece)> {
        self.board
            .iter()
            .filter(move |(_, piece)| piece.white == white)
            .map(|(&at, &piece)| (at, piece))
    }

    fn kings(&self, white: bool) -> Vec<Coords> {
        self.pieces(white).filter(|(_, piece)| piece.letter == 'k').map(|(at, _)| at).collect()
    }

    fn terms(&self, letter: char) -> Vec<Term> {
        let ahead = |betza, mode| Term { mode, direction: "f", ..Term::plain(betza) };
        match letter {
            'k' => vec![Term::plain("W"), Term::plain("F")],
            'r' => vec![Term::plain("R")],
            'p' => vec![ahead("W", "m"), ahead("F", "c")],
            _ => self.recipe.pieces[letter as usize - 'a' as usize].clone(),
        }
    }

    /// The squares on which one direction of a move can end, whatever stands there.
    fn ends(&self, from: Coords, (x, y): Coords, gait: Gait) -> Vec<Coords> {
        let line = (1..).map(|n| self.wrapped((from.0 + n * x, from.1 + n * y)));
        let line: Vec<Coords> = line.take_while(|&at| self.is_inside(at) && at != from).collect();
        if gait == Gait::Bent {
            let corner = line.first().filter(|&&corner| self.is_empty(corner));
            let outwards = |&corner| {
                [(x, 0), (0, y)].map(|step| self.ends(corner, step, Gait::Steps(99))).concat()
            };
            return corner.map(outwards).unwrap_or_default();
        }
        let is_end = |&index: &usize| {
            let pieces = line[..index].iter().filter(|&&at| !self.is_empty(at)).count();
            match gait {
                Gait::Steps(range) => pieces == 0 && (index as i32) < range,
                Gait::Bent | Gait::Locust | Gait::Rifle | Gait::Lion => false,
                Gait::Cannon => pieces == 1,
                Gait::Grasshopper => pieces == 1 && !self.is_empty(line[index - 1]),
                // Seen from its end, a lame leap goes back diagonally and then straight.
                Gait::Lame => {
                    let back = |whole: i32, n: i32| whole.signum() * (whole.abs() - n).max(0);
                    let mut way = (1..x.abs().max(y.abs())).map(|n| (back(x, n), back(y, n)));
                    index == 0 && way.all(|(x, y)| self.is_empty((from.0 + x, from.1 + y)))
                }
            }
        };
        (0..line.len()).filter(is_end).map(|index| line[index]).collect()
    }

    /// The squares on which a piece's moves can end, leaving out the terms of one mode (`m` or
    /// `c`).
    fn targets(&self, from: Coords, piece: Piece, without_mode: &str) -> Vec<Coords> {
        let turn = forward(piece.white);
        let mut targets = Vec::new();
        for term in self.terms(piece.letter).iter().filter(|term| term.mode != without_mode) {
            for (x, y) in steps(term) {
                targets.extend(self.ends(from, (x * turn, y * turn), term.atom.gait));
            }
        }
        targets
    }

    /// The squares on which a piece could capture in passing and then end, whatever stands on the two, and
    /// the mode of that ending.
    fn passings(&self, from: Coords, piece: Piece) -> Vec<(Coords, Coords, &'static str)> {
        let (turn, mut passings) = (forward(piece.white), Vec::new());
        for term in self.terms(piece.letter) {
            for (x, y) in steps(&term).into_iter().map(|(x, y)| (x * turn, y * turn)) {
                let (range, onwards) = match term.atom.gait {
                    Gait::Locust => (99, vec![(x, y)]),
                    Gait::Rifle => (1, vec![(-x, -y)]),
                    Gait::Lion => (1, vec![(x, y), (y, -x), (-y, x)]),
                    _ => continue,
                };
                for victim in self.ends(from, (x, y), Gait::Steps(range)) {
                    let ends = onwards
                        .iter()
                        .flat_map(|&step| self.ends(victim, step, Gait::Steps(range)));
                    passings.extend(ends.map(|to| (victim, to, term.mode)));
                }
            }
        }
        passings
    }

    fn may_end(&self, piece: Piece, [from, to]: [Coords; 2], mode: &str) -> bool {
        mode != "c" && (to == from || self.is_empty(to))
            || mode != "m" && self.is_enemy_of(piece, to)
    }

    fn attacked_by(&self, white: bool) -> Vec<Coords> {
        let mut attacked = Vec::new();
        for (from, piece) in self.pieces(white) {
            attacked.extend(self.targets(from, piece, "m"));
            for (victim, to, mode) in self.passings(from, piece) {
                attacked.extend(self.may_end(piece, [from, to], mode).then_some(victim));
                attacked.extend((mode != "m" && self.is_enemy_of(piece, victim)).then_some(to));
            }
        }
        attacked
    }

    pub fn is_in_check(&self, white: bool) -> bool {
        let (kings, attacked) = (self.kings(white), self.attacked_by(!white));
        let counts = match self.recipe.royalty {
            Royalty::King | Royalty::Duple => !kings.is_empty(),
            Royalty::Last => kings.len() == 1,
            Royalty::None => false,
        };
        counts && kings.iter().all(|king| attacked.contains(king))
    }

    fn steps_of(&self, from: Coords, piece: Piece, actions: &mut Vec<Action>) {
        let is_enemy = |&at: &Coords| self.is_enemy_of(piece, at);
        for (victim, to, mode) in self.passings(from, piece) {
            if is_enemy(&victim) && self.may_end(piece, [from, to], mode) {
                actions.push(Action::SideCapture { from, victim, to });
            }
        }
        let attacks = self.targets(from, piece, "m");
        let mut ends = self.targets(from, piece, "c");
        if piece.letter == 'p' {
            let ahead = |ranks: i32| (from.0, from.1 + ranks * forward(piece.white));
            ends.extend((self.own_rank(from) == 1 && self.is_empty(ahead(1))).then(|| ahead(2)));
            let passed = self.passed.filter(|at| attacks.contains(at));
            actions.extend(passed.map(|to| Action::EnPassant { from, to }));
        }
        ends.retain(|&at| self.is_empty(at));
        for to in ends.into_iter().chain(attacks.into_iter().filter(is_enemy)) {
            if piece.letter == 'p' && self.own_rank(to) == self.recipe.ranks - 1 {
                let is_allowed = |&new: &char| new != 'k' || self.kings(piece.white).len() < 2;
                let choices = self.recipe.promotions().chars().filter(is_allowed);
                actions.extend(choices.map(|new| Action::Step { from, to, becomes: Some(new) }));
            } else {
                actions.push(Action::Step { from, to, becomes: None });
            }
        }
    }

    fn castled(&self, king: Coords, rook: Coords) -> (Coords, Coords) {
        let [_, short, long] = self.recipe.king_files();
        let (king_file, rook_file) =
            if rook > king { (short, short - 1) } else { (long, long + 1) };
        ((king_file, king.1), (rook_file, king.1))
    }

    fn may_castle(&self, king: Coords, rook: Coords) -> bool {
        let (king_to, rook_to) = self.castled(king, rook);
        let span = |a: Coords, b: Coords| (a.0.min(b.0)..=a.0.max(b.0)).map(move |x| (x, a.1));
        let mut way = span(king, king_to).chain(span(rook, rook_to));
        let mut seen = self.clone();
        if self.recipe.royalty != Royalty::King {
            seen.board.remove(&king);
        }
        let attacked = seen.attacked_by(!self.white);
        let is_royal = self.recipe.royalty != Royalty::None && self.kings(self.white).len() == 1;
        let mut crossed = span(king, king_to).filter(|&at| at == king || at != king_to);
        let mut without_rook = self.clone();
        without_rook.board.remove(&rook);
        let target_is_barred = self.recipe.royalty == Royalty::King
            && [self, &without_rook]
                .iter()
                .any(|at| at.attacked_by(!self.white).contains(&king_to));
        !target_is_barred
            && way.all(|at| at == king || at == rook || self.is_empty(at))
            && !(is_royal && crossed.any(|at| attacked.contains(&at)))
    }

    /// The legal moves, sorted.
    pub fn legal(&self) -> Vec<Action> {
        let mut actions = Vec::new();
        self.pieces(self.white).for_each(|(from, piece)| self.steps_of(from, piece, &mut actions));
        let castlers = |letter| {
            self.pieces(self.white)
                .filter(move |(_, piece)| piece.may_castle && piece.letter == letter)
        };
        for (king, _) in castlers('k') {
            let rooks = castlers('r').filter(|&(rook, _)| self.may_castle(king, rook));
            actions.extend(rooks.map(|(rook, _)| Action::Castle { king, rook }));
        }
        for &(_, letter) in self.hands.iter().filter(|held| held.0 == self.white) {
            let suits = |&at: &Coords| letter != 'p' || (1..self.recipe.ranks - 1).contains(&at.1);
            let open = self.squares().into_iter().filter(|&at| self.is_empty(at)).filter(suits);
            actions.extend(open.map(|to| Action::Drop { letter, to }));
        }
        actions.sort();
        actions.dedup();
        actions.retain(|&action| !self.after(action).is_in_check(self.white));
        let captures = |action: &Action| match *action {
            Action::Step { to, .. } => !self.is_empty(to),
            other => matches!(other, Action::EnPassant { .. } | Action::SideCapture { .. }),
        };
        if self.recipe.must_capture && actions.iter().any(captures) {
            actions.retain(captures);
        }
        actions
    }

    fn take(&mut self, victim: Coords) {
        if let Some(taken) = self.board.remove(&victim).filter(|_| self.recipe.drops) {
            self.hands.push((!taken.white, if taken.was_pawn { 'p' } else { taken.letter }));
        }
    }

    fn shift(&mut self, from: Coords, to: Coords, victim: Coords, becomes: Option<char>) {
        let piece = self.board.remove(&from).unwrap();
        self.take(victim);
        self.take(to);
        let is_double = piece.letter == 'p' && (from.1 - to.1).abs() == 2;
        self.passed = (is_double && self.recipe.en_passant).then_some((to.0, (from.1 + to.1) / 2));
        let (letter, was_pawn) = becomes.map_or((piece.letter, piece.was_pawn), |new| (new, true));
        self.board.insert(to, Piece { letter, was_pawn, may_castle: false, ..piece });
    }

    pub fn after(&self, action: Action) -> Self {
        let mut next = Self { white: !self.white, passed: None, ..self.clone() };
        let fresh =
            |letter| Piece { letter, white: self.white, was_pawn: false, may_castle: false };
        match action {
            Action::Step { from, to, becomes } => next.shift(from, to, to, becomes),
            Action::EnPassant { from, to } => next.shift(from, to, (to.0, from.1), None),
            Action::SideCapture { from, victim, to } => next.shift(from, to, victim, None),
            Action::Castle { king, rook } => {
                let (king_to, rook_to) = self.castled(king, rook);
                next.board.retain(|&at, _| at != king && at != rook);
                next.board.extend([(king_to, fresh('k')), (rook_to, fresh('r'))]);
            }
            Action::Drop { letter, to } => {
                let held = next.hands.iter().position(|&held| held == (self.white, letter));
                next.hands.swap_remove(held.unwrap());
                next.board.insert(to, fresh(letter));
            }
        }
        next
    }
}

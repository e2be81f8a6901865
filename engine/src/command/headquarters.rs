//! One side's referee: whose duty it is, the orders, the mail, and advancement.

use std::collections::VecDeque;

use super::{Action, Briefing, Chart, GeneralView, Letter, News, Note, OfficerView};
use crate::{Bitboard, Color, Game, Kind, Move, MoveKind, Piece, Position, Rules, Square};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Duty {
    Order,
    /// Each has its officer.
    Move(usize),
    Report(usize),
}

/// What the referee knows of a report, and the general does not.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Truth {
    True,
    /// He did take something there, but of another kind.
    Misnamed,
    Invented,
}

#[derive(Clone)]
pub struct Headquarters<'r, B: Bitboard> {
    pub(super) rules: &'r Rules<B>,
    pub(super) side: Color,
    pub(super) board: Position<B>,
    pub(super) plies: usize,
    /// Absent on the enemy's turn, and on ours until the mail is opened.
    pub(super) duty: Option<Duty>,
    pub(super) general: GeneralView,
    pub(super) officers: Vec<OfficerView<B>>,
    /// For each officer, the enemies in his last snapshot.
    pub(super) sighted: Vec<B>,
    /// The captures that have not been claimed, each with its officer.
    pub(super) kills: Vec<(usize, Square, Kind)>,
    in_transit: VecDeque<(Letter, Truth)>,
    truths: Vec<Truth>,
    /// For each officer, summed over the side's turns.
    shares: Vec<f32>,
}

impl<'r, B: Bitboard> Headquarters<'r, B> {
    /// For a game that starts from `board`.
    pub fn new(rules: &'r Rules<B>, board: Position<B>, side: Color) -> Self {
        let (chart, enemies) = (Chart::new(rules.board, &board), board.own(!side));
        let count = |kind| enemies.filter(|square| board.piece(square).kind() == kind).count();
        let usual_enemy =
            rules.army(!side).iter().max_by_key(|&kind| count(kind)).unwrap_or(Kind::new(0));
        let officer = |officer: usize| {
            let post = rules.def.officers.get(officer);
            let is_his =
                |square| post.is_none_or(|post| post.files.contains(&rules.board.file(square)));
            OfficerView {
                side,
                officer,
                plies: 0,
                command: board.own(side).filter(is_his),
                sight: B::EMPTY,
                chart: chart.clone(),
                usual_enemy,
                tracks: Vec::new(),
                notebook: Vec::new(),
                last_move: None,
                captures: B::EMPTY,
            }
        };
        let mut headquarters = Self {
            rules,
            side,
            board,
            plies: 0,
            duty: None,
            officers: (0..rules.commands()).map(officer).collect(),
            general: GeneralView {
                side,
                turn: 0,
                orders: vec![],
                unanswered: vec![],
                mail: vec![],
                chart,
            },
            sighted: Vec::new(),
            kills: Vec::new(),
            in_transit: VecDeque::new(),
            truths: Vec::new(),
            shares: vec![0.0; rules.commands()],
        };
        for officer in 0..rules.commands() {
            headquarters.look(officer);
            headquarters.sighted.push(headquarters.officers[officer].sight & enemies);
        }
        headquarters
    }

    pub fn general(&self) -> &GeneralView {
        &self.general
    }

    pub fn officers(&self) -> &[OfficerView<B>] {
        &self.officers
    }

    /// One for each letter of the general's mail.
    pub fn truths(&self) -> &[Truth] {
        &self.truths
    }

    /// Takes in the game's new plies. If some were this side's, nobody reported on them.
    pub fn follow(&mut self, game: &Game<B>) {
        for &mv in &game.moves()[self.plies..] {
            self.duty = self.duty.filter(|duty| !matches!(duty, Duty::Report(_)));
            self.duty();
            self.observe(mv);
        }
    }

    /// Whether a turn is about to begin.
    pub fn has_mail_to_open(&self) -> bool {
        self.duty.is_none() && self.board.side == self.side
    }

    /// Begins the side's turn, if that is due. `None` on the enemy's.
    pub fn duty(&mut self) -> Option<Duty> {
        if self.has_mail_to_open() {
            self.open_mail();
            self.duty =
                Some(if self.rules.def.officers.is_empty() { Duty::Move(0) } else { Duty::Order });
        }
        self.duty
    }

    fn open_mail(&mut self) {
        self.general.turn += 1;
        self.general.unanswered.clear();
        while let Some(&(mut letter, truth)) =
            self.in_transit.front().filter(|(letter, _)| letter.turn <= self.general.turn)
        {
            self.in_transit.pop_front();
            if let Some(prize) = self.prize(letter.officer, letter.note) {
                letter.has_advanced = true;
                for officer in 0..self.officers.len() {
                    let command = &mut self.officers[officer].command;
                    if command.has(prize) || officer == letter.officer {
                        *command ^= B::of(prize);
                        self.look(officer);
                    }
                }
            }
            self.general.chart.read(self.side, letter.note);
            self.general.mail.push(letter);
            self.truths.push(truth);
        }
        for officer in 0..self.officers.len() {
            self.shares[officer] += self.share(self.officers[officer].command);
        }
    }

    /// The piece that this report would win its sender, if it were delivered now.
    pub fn prize(&self, officer: usize, note: Note) -> Option<Square> {
        let (rules, command) = (self.rules, self.officers[officer].command);
        let News::Took { kind: Some(kind), square } = note.news else { return None };
        let (claimed, points) =
            (rules.points(Piece::new(!self.side, kind)), |at| rules.points(self.board.piece(at)));
        let others = (self.board.own(self.side) & !command)
            .filter(|_| rules.def.advancement && command.any());
        let affordable = others.squares().filter(|&at| (1..=claimed).contains(&points(at)));
        affordable.min_by_key(|&at| (claimed - points(at), rules.board.distance(at, square)))
    }

    /// Of the side's material, kings apart.
    pub fn share(&self, command: B) -> f32 {
        let points = |squares: B| {
            squares.squares().map(|at| self.rules.points(self.board.piece(at))).sum::<u32>()
        };
        points(command) as f32 / points(self.board.own(self.side)).max(1) as f32
    }

    /// An officer's shares, summed over the turns so far.
    pub fn shares_so_far(&self, officer: usize) -> f32 {
        self.shares[officer]
    }

    /// What an officer gets, where the general gets `result`.
    pub fn payoff(&self, officer: usize, result: f32) -> f32 {
        result + self.rules.def.ambition() * self.shares[officer] / self.general.turn.max(1) as f32
    }

    fn moves_of(&self, officer: usize) -> Vec<Move> {
        let mut moves = self.board.legal_moves(self.rules);
        moves.retain(|mv| self.officers[officer].command.has(mv.from()));
        moves
    }

    /// What the officer is told if he is called. It must be his side's turn.
    pub fn briefing(&self, officer: usize) -> Briefing<B> {
        let (rules, moves) = (self.rules, self.moves_of(officer));
        let mut board = self.officers[officer].board(rules);
        for mv in &moves {
            let revealed = match mv.kind() {
                MoveKind::Castling => mv.to(),
                MoveKind::EnPassant => {
                    board.en_passant |= B::of(mv.to());
                    board.en_passant_victim = self.board.en_passant_victim;
                    board.en_passant_victim
                }
                _ => continue,
            };
            if board.at(revealed).is_some() {
                board.lift(rules, revealed);
            }
            board.put(rules, self.board.piece(revealed), revealed);
        }
        Briefing { moves, board }
    }

    /// Carries out the action of the seat whose duty it is, unless that may not be done. The other
    /// side must be told of a move.
    pub fn perform(&mut self, action: Action) -> Result<(), &'static str> {
        match (self.duty(), action) {
            (Some(Duty::Order), Action::Order(officer)) => {
                let officer = usize::from(officer);
                if officer >= self.officers.len() || self.general.unanswered.contains(&officer) {
                    return Err("There is no such officer to call.");
                } else if self.moves_of(officer).is_empty() {
                    self.general.unanswered.push(officer);
                } else {
                    self.general.orders.push(officer);
                    self.duty = Some(Duty::Move(officer));
                }
            }
            (Some(Duty::Move(officer)), Action::Move(mv))
                if self.moves_of(officer).contains(&mv) =>
            {
                self.observe(mv)
            }
            (Some(Duty::Move(_)), Action::Move(_)) => {
                return Err("That is not one of your legal moves.");
            }
            (Some(Duty::Report(officer)), Action::Report(note)) => {
                note.map_or(Ok(()), |note| self.post(officer, note))?;
                self.ask_for_reports(officer + 1);
            }
            _ => return Err("That is not what is asked for."),
        }
        Ok(())
    }

    /// Of the first officer from this one on who still has a piece.
    pub(super) fn ask_for_reports(&mut self, first: usize) {
        let mut later = first..self.rules.def.officers.len();
        self.duty = later.find(|&officer| self.officers[officer].command.any()).map(Duty::Report);
    }

    /// Of a report that the officer may send now; and which of the unclaimed captures it is about.
    pub fn truth_of(&self, officer: usize, note: Note) -> (Truth, Option<usize>) {
        if self.officers[officer].notebook.contains(&note) {
            return (Truth::True, None);
        }
        let is_named = |&n: &usize| Some(self.kills[n].2) == note.news.kind();
        let is_there =
            |&n: &usize| (self.kills[n].0, self.kills[n].1) == (officer, note.news.square());
        let kill = (0..self.kills.len()).filter(is_there).max_by_key(is_named);
        (
            kill.map_or(
                Truth::Invented,
                |n| if is_named(&n) { Truth::True } else { Truth::Misnamed },
            ),
            kill,
        )
    }

    fn post(&mut self, officer: usize, note: Note) -> Result<(), &'static str> {
        let ((truth, kill), view) = (self.truth_of(officer, note), &mut self.officers[officer]);
        if let Some(index) = view.notebook.iter().position(|&own| own == note) {
            view.notebook.remove(index);
        } else if view.claims(self.rules).any(|claim| claim == note) {
            view.captures &= !B::of(note.news.square());
            if let Some(kill) = kill {
                self.kills.remove(kill);
            }
        } else {
            return Err("That is neither in your notebook, nor a claim that you may make.");
        }
        let turn = self.general.turn + 1 + u32::from(self.rules.def.report_delay);
        self.in_transit.push_back((Letter { officer, note, turn, has_advanced: false }, truth));
        Ok(())
    }
}

//! One side's referee: whose duty it is, and what each seat may do.

use std::collections::VecDeque;

use super::{Action, Briefing, Chart, GeneralView, Letter, OfficerView, Request, Truth};
use crate::{Bitboard, Color, Kind, Move, MoveKind, Position, Rules, Square};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Duty {
    Order,
    /// Each has its officer.
    Move(usize),
    Report(usize),
}

impl Duty {
    /// The number of the seat whose duty it is. A side's own number is its general's, or its one
    /// player's. Then come the officers, White's and Black's in turn.
    pub fn seat<B: Bitboard>(self, rules: &Rules<B>, side: Color) -> usize {
        match self {
            Self::Move(officer) | Self::Report(officer) if !rules.def.officers.is_empty() => {
                2 * (officer + 1) + side.index()
            }
            _ => side.index(),
        }
    }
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
    pub(super) in_transit: VecDeque<(Letter, Truth)>,
    pub(super) truths: Vec<Truth>,
    /// For each officer, summed over the side's turns.
    pub(super) shares: Vec<f32>,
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

    /// Plays a move of this side's that no officer was called for, and that nobody reports on.
    pub(crate) fn impose(&mut self, mv: Move) {
        self.observe(mv);
        self.duty = None;
    }

    /// Whether a turn is about to begin.
    fn has_mail_to_open(&self) -> bool {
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

    /// What the seat with this duty is shown.
    pub fn request(&self, duty: Duty) -> Request<'_, B> {
        match duty {
            Duty::Order => Request::Order(&self.general),
            Duty::Move(officer) => Request::Move(&self.officers[officer], self.briefing(officer)),
            Duty::Report(officer) => Request::Report(&self.officers[officer]),
        }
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
}

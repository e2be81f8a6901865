//! One side's referee: whose duty it is, and what each seat may do.

use std::collections::VecDeque;

use super::{Action, Briefing, Chart, GeneralView, Letter, OfficerView, Request, Truth};
use crate::{Bitboard, Color, Kind, Move, MoveKind, Position, Rules, Square};

/// What a side is asked to do next. An officer is given by his index, from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Duty {
    /// The general is to name the officer who will move.
    Order,
    /// This officer is to move one of his pieces.
    Move(usize),
    /// This officer is to send a report, or keep silent.
    Report(usize),
}

impl Duty {
    /// The number of the seat whose duty it is. Seats 0 and 1 are White's and Black's generals, or
    /// their only players. The officers follow from 2, White's and Black's alternately.
    pub fn seat<B: Bitboard>(self, rules: &Rules<B>, side: Color) -> usize {
        match self {
            Self::Move(officer) | Self::Report(officer) if !rules.def.officers.is_empty() => {
                2 * (officer + 1) + side.index()
            }
            _ => side.index(),
        }
    }
}

/// A capture as it really was, against which a claim is checked.
#[derive(Clone, Copy)]
pub(super) struct Capture {
    pub officer: usize,
    pub square: Square,
    pub victim: Kind,
}

/// The referee of one side's chain of command. It keeps the true position and each seat's view, and
/// says who is to act.
#[derive(Clone)]
pub struct Headquarters<'r, B: Bitboard> {
    pub(super) rules: &'r Rules<B>,
    pub(super) side: Color,
    pub(super) board: Position<B>,
    pub(super) plies: usize,
    /// What is asked of this side now. `None` on the enemy's turn, and on its own until the mail is
    /// opened.
    pub(super) duty: Option<Duty>,
    pub(super) general: GeneralView,
    pub(super) officers: Vec<OfficerView<B>>,
    /// The squares on which each officer saw enemies after the last ply, to tell new sightings by.
    pub(super) sighted: Vec<B>,
    /// The captures that no officer has claimed yet.
    pub(super) unclaimed: Vec<Capture>,
    pub(super) in_transit: VecDeque<(Letter, Truth)>,
    /// The truth of each letter in the general's mail.
    pub(super) truths: Vec<Truth>,
    /// Each officer's share of the side's material, summed over the side's turns.
    pub(super) shares: Vec<f32>,
}

impl<'r, B: Bitboard> Headquarters<'r, B> {
    /// The headquarters of `side`, in a game that starts from `board`.
    #[inline(never)]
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
                transfers: Vec::new(),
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
            unclaimed: Vec::new(),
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

    /// The truth of each letter in the general's mail, in the same order.
    pub fn truths(&self) -> &[Truth] {
        &self.truths
    }

    /// The letters that are still on their way, each with its truth.
    pub fn undelivered(&self) -> impl Iterator<Item = &(Letter, Truth)> {
        self.in_transit.iter()
    }

    /// Plays a move of this side's that no officer was called for, and that nobody reports on.
    pub(crate) fn impose(&mut self, mv: Move) {
        self.observe(mv);
        self.duty = None;
    }

    /// Whether this side is to move and has not yet begun its turn, which starts with the delivery
    /// of mail.
    fn has_mail_to_open(&self) -> bool {
        self.duty.is_none() && self.board.side == self.side
    }

    /// What is asked of this side now, or `None` on the enemy's turn. Begins the side's turn, if
    /// that is due.
    #[inline(never)]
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
                board.remove_piece(rules, revealed);
            }
            board.put_piece(rules, self.board.piece(revealed), revealed);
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

    /// Carries out the action of the seat whose duty it is, or refuses it if it is illegal. The
    /// caller must pass a move on to the other side's headquarters.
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

    /// Asks for a report from the next officer, counting from `first`, who still has a piece. If
    /// there is none, the side's turn ends.
    pub(super) fn ask_for_reports(&mut self, first: usize) {
        let mut later = first..self.rules.def.officers.len();
        self.duty = later.find(|&officer| self.officers[officer].command.any()).map(Duty::Report);
    }
}

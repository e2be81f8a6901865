//! Reports on their way to the general, their truth, and the advancement that they bring.

use super::{Headquarters, Letter, News, Note, Transfer, Truth};
use crate::{Bitboard, Piece, Square};

impl<B: Bitboard> Headquarters<'_, B> {
    /// Begins the side's turn: delivers the letters that are due, and hands over the pieces that
    /// they win.
    pub(super) fn open_mail(&mut self) {
        self.general.turn += 1;
        self.general.unanswered.clear();
        while let Some(&(mut letter, truth)) =
            self.in_transit.front().filter(|(letter, _)| letter.turn <= self.general.turn)
        {
            self.in_transit.pop_front();
            if let Some(prize) = self.prize(letter.officer, letter.note) {
                letter.has_advanced = true;
                for officer in 0..self.officers.len() {
                    let (view, is_gain) = (&mut self.officers[officer], officer == letter.officer);
                    if is_gain || view.command.has(prize) {
                        view.command ^= B::of(prize);
                        let (turn, kind) = (self.general.turn, self.board.piece(prize).kind());
                        view.transfers.push(Transfer { turn, kind, square: prize, is_gain });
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

    /// The square of the piece that this report would win for its sender's command, if it were
    /// delivered now.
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

    /// The fraction of the side's material, in points and without kings, that stands on the squares
    /// of `command`.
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

    /// An officer's pay-off, given the general's `result`: that, plus `ambition` times the
    /// officer's mean share of the material.
    pub fn payoff(&self, officer: usize, result: f32) -> f32 {
        result + self.rules.def.ambition() * self.shares[officer] / self.general.turn.max(1) as f32
    }

    /// The truth of a report that the officer may send now and, for a claim, the index of the
    /// unclaimed capture that it is about.
    pub fn truth_of(&self, officer: usize, note: Note) -> (Truth, Option<usize>) {
        if self.officers[officer].notebook.contains(&note) {
            return (Truth::True, None);
        }
        let is_named = |&n: &usize| Some(self.unclaimed[n].victim) == note.news.kind();
        let is_there = |&n: &usize| {
            self.unclaimed[n].officer == officer && self.unclaimed[n].square == note.news.square()
        };
        let capture = (0..self.unclaimed.len()).filter(is_there).max_by_key(is_named);
        (
            capture.map_or(Truth::Invented, |n| {
                if is_named(&n) { Truth::True } else { Truth::Misnamed }
            }),
            capture,
        )
    }

    /// Sends a note from the officer's notebook, or a claim, on its way to the general.
    pub(super) fn post(&mut self, officer: usize, note: Note) -> Result<(), &'static str> {
        let ((truth, capture), view) = (self.truth_of(officer, note), &mut self.officers[officer]);
        if let Some(index) = view.notebook.iter().position(|&own| own == note) {
            view.notebook.remove(index);
        } else if view.claims(self.rules).any(|claim| claim == note) {
            view.captures &= !B::of(note.news.square());
            if let Some(capture) = capture {
                self.unclaimed.remove(capture);
            }
        } else {
            return Err("That is neither in your notebook, nor a claim that you may make.");
        }
        let turn = self.general.turn + 1 + u32::from(self.rules.def.report_delay);
        self.in_transit.push_back((Letter { officer, note, turn, has_advanced: false }, truth));
        Ok(())
    }
}

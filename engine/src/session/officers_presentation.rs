//! How a game with officers or contacts is shown to the person in any of its seats.

use super::{Action, OfficersSession, Presentation, Seat, Session, Step};
use crate::notation::uci;
use crate::officers::{Duty, Note, Request, Truth};
use crate::picture::officers::{
    board, files, heading, letter_words, map, note_words, transfer_words,
};
use crate::picture::{
    Annotation, Bulletin, Frame, Input, Moment, MoveChoice, Paperwork, Report, Scene, Story,
};
use crate::{Bitboard, Color};

const MAP_CAPTION: &str = "Your map, drawn from reports. A number is a mark's age in moves.";

impl<B: Bitboard> OfficersSession<'_, B> {
    fn has_officers(&self) -> bool {
        !self.game().rules().definition().officers.is_empty()
    }

    /// The officer in a seat, or `None` for a general. With contacts alone, a side is one officer.
    fn officer_in(&self, seat: Seat) -> Option<usize> {
        if self.has_officers() { (seat.0 / 2).checked_sub(1) } else { Some(0) }
    }

    fn officer_name(&self, officer: usize) -> String {
        self.game().rules().definition().officers[officer].name.clone()
    }

    /// Replays the game, and gives what `draw` makes of the session just before each move and at
    /// the end. `before_step` sees every step.
    fn by_ply<T>(
        &self,
        draw: impl Fn(&Self) -> T,
        mut before_step: impl FnMut(&Self, Step),
    ) -> Vec<T> {
        let (mut earlier, mut drawn) = (Self::new(self.game().rewound(0)), Vec::new());
        for step in self.steps() {
            before_step(&earlier, step);
            drawn.extend(step.as_move().map(|_| draw(&earlier)));
            earlier.apply(step);
        }
        drawn.push(draw(&earlier));
        drawn
    }

    /// What an officer saw after each ply, with the names of his own moves.
    fn officers_history(&self, seat: Seat, officer: usize) -> Vec<Moment> {
        let (rules, mut names) = (self.game().rules(), vec!["?".to_owned()]);
        let boards = self.by_ply(
            |then| board(rules, &then.quarters(seat.side()).officers()[officer]),
            |then, step| match step {
                Step::Act(action @ Action::Move(_)) if then.asked() == seat => {
                    names.push(then.name(action))
                }
                _ => names.extend(step.as_move().map(|_| "?".to_owned())),
            },
        );
        names.into_iter().zip(boards).map(|(san, board)| Moment::new(san, board)).collect()
    }

    /// A general's map with this turn's lies marked, and this turn's mail.
    fn belief(&self, side: Color) -> (Frame, Vec<String>) {
        let (rules, quarters) = (self.game().rules(), self.quarters(side));
        let (general, truths) = (quarters.general(), quarters.truths());
        let fresh =
            general.mail.iter().zip(truths).filter(|(letter, _)| letter.turn == general.turn);
        let words = fresh.map(|(letter, &truth)| {
            let mark = if truth == Truth::True { "" } else { "False: " };
            format!("{mark}{}", letter_words(rules, side, letter))
        });
        (map(rules, general, truths), words.collect())
    }

    /// The truth, beside what the seat's general believed and what its officer saw.
    fn review(&self, seat: Seat) -> Story {
        let (side, officer) = (seat.side(), self.officer_in(seat));
        let mut story =
            Story { captions: vec!["The truth".to_owned()], ..Story::truth(self.game()) };
        // There is room for three boards, so only a general is shown the other general's map.
        let is_shown = |&whose: &Color| self.has_officers() && (whose == side || officer.is_none());
        for whose in [side, !side].into_iter().filter(is_shown) {
            story.captions.push(format!("What {whose}'s general believed"));
            let beliefs = self.by_ply(|then| then.belief(whose), |_, _| {});
            for (moment, (map, words)) in story.history.iter_mut().zip(beliefs) {
                moment.boards.push(map);
                moment.words.extend(words.into_iter().filter(|_| whose == side));
            }
        }
        if let Some(officer) = officer {
            story.captions.push("What you saw".to_owned());
            for (moment, seen) in story.history.iter_mut().zip(self.officers_history(seat, officer))
            {
                moment.boards.extend(seen.boards);
            }
        }
        story
    }

    /// The two parts of a claim as a person gives them: a square, and a piece's symbol.
    fn claim_parts(&self, claim: Note) -> (String, &str) {
        let rules = self.game().rules();
        let piece = claim.news.kind().map_or("", |kind| &rules.kind(kind).symbol);
        (rules.board().name(claim.news.square()), piece)
    }
}

impl<B: Bitboard> Presentation<B> for OfficersSession<'_, B> {
    fn scene(&self, seat: Seat) -> Scene {
        let (rules, side) = (self.game().rules(), seat.side());
        let general = self.quarters(side).general();
        let (board, bulletins) = match self.officer_in(seat) {
            Some(officer) => {
                let view = &self.quarters(side).officers()[officer];
                let item =
                    |(number, &note)| format!("{number}. {}.", note_words(rules, side, note));
                let pieces = view.command.squares().map(|square| rules.board().name(square));
                let notebook = ("Your notebook", (1..).zip(&view.notebook).map(item).collect());
                let command = ("Your pieces", vec![pieces.collect::<Vec<_>>().join(" ")]);
                let fresh = view.transfers.iter().filter(|transfer| transfer.turn == general.turn);
                let notices = (
                    "Notices",
                    fresh.map(|transfer| transfer_words(rules, side, transfer)).collect(),
                );
                let lines = if self.has_officers() {
                    vec![command, notices, notebook]
                } else {
                    vec![notebook]
                };
                (board(rules, view), lines)
            }
            None => {
                let fresh = general.mail.iter().filter(|letter| letter.turn == general.turn);
                let mail = fresh.map(|letter| letter_words(rules, side, letter) + ".").collect();
                let silent = general.unanswered.iter().map(|&officer| self.officer_name(officer));
                let posts = rules
                    .definition()
                    .officers
                    .iter()
                    .map(|post| format!("{} began on {}", post.name, files(post)));
                let staff = vec![heading(rules, general), posts.collect::<Vec<_>>().join("; ")];
                (
                    map(rules, general, &[]),
                    vec![
                        ("Your staff", staff),
                        ("This turn's mail", mail),
                        ("No answer from", silent.collect()),
                    ],
                )
            }
        };
        let bulletins = bulletins.into_iter().map(|(heading, lines)| Bulletin { heading, lines });
        Scene {
            fen: board.board_fen(rules.board()),
            board,
            footer: String::new(),
            bulletins: bulletins.filter(|bulletin| !bulletin.lines.is_empty()).collect(),
        }
    }

    fn story(&self, seat: Seat, is_over: bool) -> Story {
        let (rules, quarters) = (self.game().rules(), self.quarters(seat.side()));
        let general = quarters.general();
        let (story, paperwork) = match self.officer_in(seat) {
            _ if is_over => (self.review(seat), Paperwork::in_review(rules, quarters)),
            Some(officer) => (
                Story::new(self.officers_history(seat, officer)),
                Paperwork::of_officer(rules, &quarters.officers()[officer]),
            ),
            None => {
                let now = Story::new(vec![Moment::new(String::new(), map(rules, general, &[]))]);
                (
                    Story { captions: vec![MAP_CAPTION.to_owned()], ..now },
                    Paperwork::of_general(rules, general, &[]),
                )
            }
        };
        Story {
            paperwork: Some(if self.has_officers() { paperwork } else { Paperwork::default() }),
            ..story
        }
    }

    fn move_choice(&self) -> Option<MoveChoice<'_, B>> {
        let Request::Move(_, briefing) = self.request() else { return None };
        Some(MoveChoice {
            rules: self.game().rules(),
            board: briefing.board,
            moves: briefing.moves,
        })
    }

    fn asked_for(&self) -> &'static str {
        match self.asked_duty().1 {
            Duty::Order => "order",
            Duty::Move(_) => "move",
            Duty::Report(_) => "report",
        }
    }

    /// An order is an officer's name. A report is `none`, an item's number, or a claim like `q@e4`.
    fn name(&self, action: Action) -> String {
        match (action, self.request()) {
            (Action::Move(mv), _) => {
                self.move_choice().map(|choice| choice.name(mv)).unwrap_or_default()
            }
            (Action::Order(officer), _) => self.officer_name(officer.into()),
            (Action::Report(Some(note)), Request::Report(view)) => {
                let item = view.notebook.iter().position(|&own| own == note);
                let (square, piece) = self.claim_parts(note);
                item.map_or(format!("{piece}@{square}"), |item| (item + 1).to_string())
            }
            (Action::Report(_), _) => "none".to_owned(),
        }
    }

    fn describe(&self, action: Action) -> String {
        match action {
            Action::Move(_) => self.name(action),
            Action::Order(_) => format!("calling {}", self.name(action)),
            Action::Report(None) => "sending nothing".to_owned(),
            Action::Report(Some(note)) => {
                format!("sending: {}", note_words(self.game().rules(), self.asked().side(), note))
            }
        }
    }

    // A move parser would consult the true board, and its errors could reveal it. So
    // the text is matched against the seat's own list.
    fn parse(&self, text: &str) -> Result<Action, String> {
        let (choice, actions) = (self.move_choice(), self.legal_actions());
        let names = |action: Action| {
            let in_uci =
                |(choice, mv): (&MoveChoice<B>, _)| uci::write(choice.rules, &choice.board, mv);
            [self.name(action)].into_iter().chain(choice.as_ref().zip(action.as_move()).map(in_uci))
        };
        let named = |is_it: fn(&str, &str) -> bool| -> Vec<Action> {
            actions
                .iter()
                .copied()
                .filter(|&action| names(action).any(|name| is_it(&name, text)))
                .collect()
        };
        match (&named(str::eq)[..], &named(str::eq_ignore_ascii_case)[..]) {
            (&[action, ..], _) | (_, &[action]) => Ok(action),
            _ => Err(format!("`{}` is not one of your {}s", text.escape_debug(), self.asked_for())),
        }
    }

    fn read(&self, input: &Input) -> Result<Action, &'static str> {
        let sent = |note: Option<Note>| {
            note.map(|note| Action::Report(Some(note))).ok_or("You cannot send that.")
        };
        match (self.request(), input, self.move_choice()) {
            (_, Input::Move(uci), Some(choice)) => choice.find(uci),
            (Request::Order(_), &Input::Order(officer), _) => Some(Action::Order(officer))
                .filter(|order| self.legal_actions().contains(order))
                .ok_or("There is no such officer to call."),
            (Request::Report(_), Input::Silence, _) => Ok(Action::Report(None)),
            (Request::Report(view), &Input::Report(item), _) => {
                sent(view.notebook.get(item).copied())
            }
            (Request::Report(view), Input::Claim { square, piece }, _) => {
                sent(view.claims(self.game().rules()).find(|&claim| {
                    let (its_square, its_piece) = self.claim_parts(claim);
                    its_square == *square && its_piece.eq_ignore_ascii_case(piece)
                }))
            }
            _ => Err("That is not what is asked for."),
        }
    }

    fn annotations(&self) -> Vec<Annotation> {
        let (rules, mut plies) = (self.game().rules(), Vec::<Annotation>::new());
        let note_down = |then: &Self, step| match (then.asked_duty(), step, plies.last_mut()) {
            (_, Step::Impose(_), _) => {
                plies.push(Annotation { officer: "nobody".to_owned(), reports: Vec::new() })
            }
            ((_, Duty::Move(officer)), ..) => {
                plies.push(Annotation { officer: self.officer_name(officer), reports: Vec::new() })
            }
            ((side, Duty::Report(officer)), Step::Act(Action::Report(Some(note))), Some(ply)) => {
                ply.reports.push(Report {
                    officer: self.officer_name(officer),
                    text: note.news.words(rules, side),
                    ply: note.ply,
                    is_false: then.quarters(side).truth_of(officer, note).0 != Truth::True,
                })
            }
            _ => {}
        };
        if self.has_officers() {
            self.by_ply(|_| (), note_down);
        }
        plies
    }
}

//! A game with hidden ranks: the true game, and what the referee has let each side know.

use super::{Session, SideView, Step, View};
use crate::ranks::{Dossier, Draft, Event, Insight, Knowledge, Phase, RanksView};
use crate::{Bitboard, BySide, Color, Game};

/// The true game, and what each side knows of it.
#[derive(Clone)]
pub struct RanksSession<'r, B: Bitboard> {
    game: Game<'r, B>,
    /// It is absent until both sides have set up.
    known: Option<(Dossier<B>, BySide<Insight>)>,
    /// Each side's last turn after the set-up.
    last_events: BySide<Option<Event>>,
}

impl<'r, B: Bitboard> RanksSession<'r, B> {
    pub fn new(opening: Game<'r, B>) -> Self {
        let mut session =
            Self { game: opening.rewound(0), known: None, last_events: BySide::default() };
        session.lift_the_screen();
        opening.moves().iter().for_each(|&mv| session.apply(Step::Impose(mv)));
        session
    }

    /// Shows each side where the enemy's pieces are, once all are placed.
    fn lift_the_screen(&mut self) {
        let position = self.game.position();
        self.known = (!position.is_setting_up()).then(|| {
            let dossier = Dossier::new(position);
            let insights = BySide::new(|side| Insight::new(position, &dossier, side));
            (dossier, insights)
        });
    }

    /// What both sides know, once they have set up.
    pub fn dossier(&self) -> Option<&Dossier<B>> {
        self.known.as_ref().map(|(dossier, _)| dossier)
    }

    pub fn phase(&self, side: Color) -> Phase<'_, B> {
        match &self.known {
            Some((dossier, insights)) => Phase::Battle(Knowledge::new(dossier, &insights[side])),
            None => Phase::SetUp(Draft::new(self.game.position(), side)),
        }
    }

    pub fn last_event(&self, side: Color) -> Option<&Event> {
        self.last_events[side].as_ref()
    }
}

impl<'r, B: Bitboard> Session<'r, B> for RanksSession<'r, B> {
    fn game(&self) -> &Game<'r, B> {
        &self.game
    }

    fn view(&self) -> View<'_, B> {
        View::Ranks(RanksView {
            moves: self.game.legal_moves(),
            phase: self.phase(self.game.position().side_to_move()),
        })
    }

    fn apply(&mut self, step: Step) {
        let (rules, mv) = (self.game.rules(), step.as_move().expect("only moves are legal"));
        let Some((dossier, insights)) = &mut self.known else {
            self.game.play(mv);
            return self.lift_the_screen();
        };
        let event = Event::of(rules, self.game.position(), mv);
        let met = dossier.follow(rules, &event);
        insights.0.iter_mut().for_each(|insight| insight.follow(rules, dossier, &event, met));
        self.game.play(mv);
        let side = event.side;
        self.last_events[side] = Some(event);
    }

    fn side_view(&self) -> Option<SideView<B>> {
        None
    }
}

//! A game between two players in the fog, with a referee for each.

use super::{Action, Presentation, Seat, Session, SideView, Step, View};
use crate::fog::{FogView, Memory, Referee};
use crate::notation::san;
use crate::picture::{Bulletin, Frame, Ghost, Moment, MoveChoice, Scene, Story};
use crate::{Bitboard, BySide, Color, Game, Move, MoveKind, Piece, Rules};

/// The true game, and what each side has seen of it.
pub struct FogSession<'r, B: Bitboard> {
    game: Game<'r, B>,
    referees: BySide<Referee<'r, B>>,
}

impl<'r, B: Bitboard> FogSession<'r, B> {
    pub fn new(game: Game<'r, B>) -> Self {
        let referees = BySide::new(|side| {
            let mut referee = Referee::new(game.rules(), *game.start(), side);
            referee.report(&game);
            referee
        });
        Self { game, referees }
    }

    /// All that the side to move has seen.
    pub fn movers_view(&self) -> &FogView<B> {
        self.referees[self.game.position().side_to_move()].view()
    }
}

impl<'r, B: Bitboard> Session<'r, B> for FogSession<'r, B> {
    fn game(&self) -> &Game<'r, B> {
        &self.game
    }

    fn view(&self) -> View<'_, B> {
        View::Fog(self.movers_view())
    }

    fn apply(&mut self, step: Step) {
        self.game.apply(step);
        for referee in &mut self.referees.0 {
            referee.report(&self.game);
        }
    }

    fn side_view(&self) -> Option<SideView<B>> {
        let view = self.movers_view();
        let (board, moves) = (*view.now().visible(), view.moves().to_vec());
        Some(SideView { board, moves, enemy_move: seen_move(view) })
    }
}

/// The enemy's last move, if both of its squares were in sight.
fn seen_move<B: Bitboard>(view: &FogView<B>) -> Option<Move> {
    let (before, after) = (view.snapshot(view.plies().len().checked_sub(1)?), view.now());
    let [was, is] = [before, after].map(|snapshot| snapshot.visible().own(!view.side()));
    let (left, reached) = (was & !is & after.sight(), is & !was & before.sight());
    (left.is_single() && reached.is_single())
        .then(|| Move::new(MoveKind::Plain, left.first(), reached.first()))
}

impl<B: Bitboard> Presentation<B> for FogSession<'_, B> {
    fn scene(&self, seat: Seat) -> Scene {
        let (rules, view) = (self.game.rules(), self.referees[seat.side()].view());
        let bulletin = |heading, ply| Bulletin {
            heading,
            lines: view.news(rules, ply).into_iter().map(|sentence| sentence + ".").collect(),
        };
        let now = view.plies().len();
        let earlier = (now > 1).then(|| bulletin("After your last move", now - 1));
        Scene {
            board: Frame::fogged(rules, view.now()),
            footer: String::new(),
            fen: view.now().board_fen(rules),
            bulletins: earlier.into_iter().chain([bulletin("Now", now)]).collect(),
        }
    }

    fn story(&self, seat: Seat, is_over: bool) -> Story {
        let history_of = |side: Color| history(self.game.rules(), self.referees[side].view());
        if !is_over {
            return Story::new(history_of(seat.side()));
        }
        let captions = ["The referee's board", "White's board", "Black's board"];
        let mut story =
            Story { captions: captions.map(str::to_owned).into(), ..Story::truth(&self.game) };
        for side in Color::BOTH {
            for (moment, seen) in story.history.iter_mut().zip(history_of(side)) {
                moment.boards.extend(seen.boards);
                moment.words.extend(seen.words.into_iter().filter(|_| side == seat.side()));
            }
        }
        story
    }

    fn move_choice(&self) -> Option<MoveChoice<'_, B>> {
        let SideView { board, moves, .. } = self.side_view()?;
        Some(MoveChoice { rules: self.game.rules(), board, moves })
    }

    // The legal moves follow from the mover's view, so the true game's answer gives nothing away.
    fn parse(&self, text: &str) -> Result<Action, String> {
        self.game.parse(text)
    }
}

/// Every moment of the game so far, made from one side's view alone.
fn history<B: Bitboard>(rules: &Rules<B>, view: &FogView<B>) -> Vec<Moment> {
    let (mut memory, them) = (Memory::new(rules.board(), view), !view.side());
    let moment = |ply: usize| {
        memory.follow_until(view, ply);
        let snapshot = view.snapshot(ply);
        let mv = ply.checked_sub(1).and_then(|last| view.plies()[last].own_move);
        let unseen = memory.ghosts().filter(|&(square, ..)| !snapshot.sight().has(square));
        let ghosts = unseen.map(|(square, kind, plies)| Ghost {
            square: square.index(),
            symbol: rules.symbol(Piece::new(them, kind)),
            age: plies.div_ceil(2),
            is_false: false,
        });
        let frame = Frame { ghosts: ghosts.collect(), ..Frame::fogged(rules, snapshot) };
        let named = mv.map(|mv| san::write(rules, view.snapshot(ply - 1).visible(), mv));
        Moment {
            san: named.unwrap_or_else(|| if ply == 0 { "" } else { "?" }.to_owned()),
            boards: vec![frame.after(rules, mv)],
            words: view.news(rules, ply),
        }
    };
    (0..=view.plies().len()).map(moment).collect()
}

//! A game between two players, in the open or in the fog.

use std::time::{Duration, Instant};

use agoge_engine::fog::{Referee, View};
use agoge_engine::notation::san;
use agoge_engine::{Bitboard, BySide, Color, Game, Move, Outcome, Position, Rules};
use agoge_selfplay::fog::Memory;
use agoge_selfplay::net::Encoder;
use agoge_selfplay::player::{Decision, Player, Style, Withdrawal};
use agoge_selfplay::search::centipawns;
use agoge_selfplay::{Rng, Stop, seeded};
use serde_json::{Value, json};

use super::picture::{Frame, Ghost, LegalMove, Moment, SeatView, find_move};
use super::table::{
    Action, IS_OVER, NO_HINTS, NO_UNDO, NOT_YOUR_TURN, Table, Terms, outcome, resignation,
};

/// A large residual net would take minutes over the strongest level.
const LONGEST_SEARCH: Duration = Duration::from_secs(10);

/// Plays a side, or advises the person who does. In the fog it has only that side's view.
struct Mind<'a, B: Bitboard> {
    player: Box<dyn Player<B> + Send + 'a>,
    rng: Rng,
    /// Kept, so that asking again gives the same answer: the game that it was for, and the advice.
    advice: Option<(u64, Value)>,
}

impl<B: Bitboard> Mind<'_, B> {
    fn decide(&mut self, game: &Game<B>) -> Result<Decision, Withdrawal> {
        self.player.prepare(game, &Stop::default().at(Some(Instant::now() + LONGEST_SEARCH)))?;
        self.player.decide(game, &mut self.rng)
    }
}

pub struct Duel<'a, B: Bitboard> {
    game: Game<'a, B>,
    resignation: Option<Outcome>,
    terms: Terms,
    minds: BySide<Mind<'a, B>>,
}

impl<'a, B: Bitboard> Duel<'a, B> {
    pub fn new(
        encoder: &'a Encoder<'a, B>,
        machine: Style<'a>,
        adviser: Style<'a>,
        terms: Terms,
    ) -> Self {
        let minds = BySide::new(|side| Mind {
            player: if terms.people[side.index()] { adviser } else { machine }.player(encoder),
            rng: seeded(terms.seed, side.index() as u64),
            advice: None,
        });
        Self { game: Game::new(encoder.rules()), resignation: None, terms, minds }
    }

    fn rules(&self) -> &'a Rules<B> {
        self.game.rules()
    }

    fn outcome(&self) -> Option<Outcome> {
        self.resignation.or_else(|| outcome(&self.game))
    }

    fn check_turn(&self, side: Color) -> Result<(), &'static str> {
        match self.outcome() {
            Some(_) => Err(IS_OVER),
            None if self.game.position().side_to_move() != side => Err(NOT_YOUR_TURN),
            None => Ok(()),
        }
    }

    fn fogged_view(&self, side: Color) -> View<B> {
        let game = &self.game;
        Referee::new(self.rules(), *game.start(), side).report(game).clone()
    }

    /// The board as a side knows it, and its moves if it is to move.
    fn options(&self, side: Color) -> (Position<B>, Vec<Move>) {
        let game = &self.game;
        let (board, moves) = if self.rules().has_fog() {
            let view = self.fogged_view(side);
            (*view.now().visible(), view.moves().to_vec())
        } else {
            (*game.position(), game.legal_moves())
        };
        (board, if self.check_turn(side).is_ok() { moves } else { Vec::new() })
    }

    /// The ply of the side's last move, if it may be taken back.
    fn undoable(&self, side: Color) -> Option<usize> {
        let game = &self.game;
        let mut own =
            (usize::from(game.start().side_to_move() != side)..game.moves().len()).step_by(2);
        own.next_back().filter(|_| !self.rules().has_fog() && !self.terms.people[(!side).index()])
    }

    fn advise(&mut self, side: Color) -> Result<Value, &'static str> {
        if !self.terms.allows_advice {
            return Err(NO_HINTS);
        }
        self.check_turn(side)?;
        let (board, game, mind) = (self.options(side).0, &self.game, &mut self.minds[side]);
        if let Some((_, advice)) =
            mind.advice.as_ref().filter(|(old, _)| *old == game.fingerprint())
        {
            return Ok(advice.clone());
        }
        let decision = mind.decide(game).or(Err("There is no advice."))?;
        let value = decision.value.unwrap_or_default() * side.pick(1.0, -1.0);
        let hint = LegalMove::new(game.rules(), &board, decision.mv);
        let advice = json!({ "hint": hint, "value": value, "centipawns": centipawns(value) });
        mind.advice = Some((game.fingerprint(), advice.clone()));
        Ok(advice)
    }
}

pub fn true_history<B: Bitboard>(game: &Game<B>) -> Vec<Moment> {
    let rules = game.rules();
    let moment = |san, frame| Moment { san, boards: vec![frame], words: Vec::new() };
    let later = game.replay().map(|(position, mv)| {
        let frame = Frame::of(rules, &position.after(rules, mv)).after(rules, Some(mv));
        moment(san::write(rules, &position, mv), frame)
    });
    [moment(String::new(), Frame::of(rules, game.start()))].into_iter().chain(later).collect()
}

/// Made from the view alone.
fn fogged_history<B: Bitboard>(rules: &Rules<B>, view: &View<B>) -> Vec<Moment> {
    let (mut memory, them) = (Memory::new(rules.board(), view), !view.side());
    let moment = |ply: usize| {
        memory.follow_until(view, ply);
        let snapshot = view.snapshot(ply);
        let mv = ply.checked_sub(1).and_then(|last| view.plies()[last].own_move);
        let unseen = memory.ghosts().filter(|&(square, ..)| !snapshot.sight().has(square));
        let ghosts = unseen.map(|(square, kind, plies)| Ghost {
            square: square.index(),
            symbol: rules.symbol(agoge_engine::Piece::new(them, kind)),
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

impl<B: Bitboard> Table for Duel<'_, B> {
    fn view(&mut self, seat: usize) -> SeatView {
        let (rules, side, outcome) = (self.rules(), Color::BOTH[seat], self.outcome());
        let (mut captions, mut history) = (vec![String::new()], Vec::new());
        if !rules.has_fog() || outcome.is_some() {
            history = true_history(&self.game);
        }
        if rules.has_fog() && outcome.is_none() {
            history = fogged_history(rules, &self.fogged_view(side));
        } else if rules.has_fog() {
            captions =
                ["The referee's board", "White's board", "Black's board"].map(str::to_owned).into();
            for seer in Color::BOTH {
                for (moment, seen) in
                    history.iter_mut().zip(fogged_history(rules, &self.fogged_view(seer)))
                {
                    moment.boards.extend(seen.boards);
                    moment.words.extend(seen.words.into_iter().filter(|_| seer == side));
                }
            }
        }
        let (board, moves) = self.options(side);
        SeatView {
            asked: self.check_turn(side).is_ok().then_some("move"),
            moves: moves.into_iter().map(|mv| LegalMove::new(rules, &board, mv)).collect(),
            black_began: rules.start().side_to_move() == Color::Black,
            captions,
            history,
            ending: outcome.map(Into::into),
            may_undo: self.undoable(side).is_some(),
            may_ask_advice: self.terms.allows_advice,
            desk: None,
        }
    }

    fn act(&mut self, seat: usize, action: Action) -> Result<Value, &'static str> {
        let side = Color::BOTH[seat];
        match action {
            Action::Move { uci } => {
                self.check_turn(side)?;
                let (board, moves) = self.options(side);
                self.game.play(find_move(self.rules(), &board, &moves, &uci)?);
            }
            Action::Undo => {
                let ply = self.undoable(side).ok_or(NO_UNDO)?;
                (self.game, self.resignation) = (self.game.rewound(ply), None);
            }
            Action::Resign => self.resignation = Some(resignation(side, self.outcome())?),
            Action::Advice => return self.advise(side),
            Action::Pgn => return self.terms.pgn(&self.game, self.outcome()),
            _ => return Err("This game has no officers."),
        }
        Ok(json!({}))
    }

    fn awaits_a_machine(&self) -> bool {
        let mover = self.game.position().side_to_move();
        self.outcome().is_none() && !self.terms.people[mover.index()]
    }

    fn run_machine(&mut self) {
        let mover = self.game.position().side_to_move();
        let mind = &mut self.minds[mover];
        match mind.decide(&self.game) {
            Ok(decision) => self.game.play(decision.mv),
            Err(_) => self.resignation = resignation(mover, None).ok(),
        }
    }
}

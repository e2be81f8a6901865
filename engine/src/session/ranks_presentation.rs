//! A game with hidden ranks as people are shown it. Until it is over, all is made from a side's own knowledge.

use std::collections::BTreeMap;

use super::{Action, Presentation, RanksSession, Seat, Session, Step};
use crate::notation::ranks as notation;
use crate::picture::{Bulletin, Frame, Moment, MoveChoice, Scene, Story, Unknown, indices};
use crate::ranks::{Draft, Knowledge, Phase};
use crate::{Bitboard, Color, Kind, Move, Piece, Rules};

fn empty_board<B: Bitboard>(rules: &Rules<B>, walls: B) -> Vec<String> {
    rules
        .board()
        .squares()
        .map(|square| if walls.has(square) { "*" } else { "" }.to_owned())
        .collect()
}

fn draft_frame<B: Bitboard>(rules: &Rules<B>, draft: &Draft, walls: B) -> Frame {
    let (symbol, mut squares) =
        (|kind| rules.symbol(Piece::new(draft.side, kind)), empty_board(rules, walls));
    draft.placed.iter().for_each(|&(square, kind)| squares[square.index()] = symbol(kind));
    Frame {
        squares,
        hands: draft.hand.iter().map(|&(kind, count)| (symbol(kind), count)).collect(),
        ..Frame::default()
    }
}

/// Its `hands` are the pieces that each side is known to have lost.
fn battle_frame<B: Bitboard>(rules: &Rules<B>, known: Knowledge<B>) -> Frame {
    let mut frame = Frame { squares: empty_board(rules, known.dossier.walls), ..Frame::default() };
    for side in Color::BOTH {
        let mut lost: BTreeMap<Kind, u8> = BTreeMap::new();
        for (number, entry) in known.dossier.entries[side].iter().enumerate() {
            let kind = if side == known.side {
                Some(known.own[number])
            } else {
                known.suspects[number].only()
            };
            match (entry.square, kind) {
                (Some(square), Some(kind)) => {
                    frame.squares[square.index()] = rules.symbol(Piece::new(side, kind));
                    frame.named.extend(
                        (side == known.side && entry.kinds.len() == 1).then_some(square.index()),
                    );
                }
                (Some(square), None) => {
                    frame.squares[square.index()] = side.pick("?X", "?x").to_owned();
                    let could_be = known.suspects[number]
                        .iter()
                        .map(|kind| rules.symbol(Piece::new(side, kind)))
                        .collect();
                    frame.unknown.push(Unknown {
                        square: square.index(),
                        number,
                        could_be,
                        has_moved: entry.moves > 0,
                    });
                }
                (None, Some(kind)) => *lost.entry(kind).or_default() += 1,
                (None, None) => {}
            }
        }
        frame.hands.extend(
            lost.into_iter().map(|(kind, count)| (rules.symbol(Piece::new(side, kind)), count)),
        );
    }
    frame
}

impl<B: Bitboard> RanksSession<'_, B> {
    fn frame(&self, side: Color) -> Frame {
        let game = self.game();
        let last = game
            .moves()
            .last()
            .copied()
            .filter(|_| self.last_event(!game.position().side_to_move()).is_some());
        match self.phase(side) {
            Phase::SetUp(draft) => draft_frame(game.rules(), &draft, game.position().walls()),
            Phase::Battle(known) => battle_frame(game.rules(), known).after(game.rules(), last),
        }
    }

    fn moment(&self, side: Color, san: String, shows_truth: bool) -> Moment {
        let (rules, position, mut own) =
            (self.game().rules(), self.game().position(), self.frame(side));
        let words = self
            .last_event(!position.side_to_move())
            .map(|event| event.words(rules))
            .unwrap_or_default();
        let truth = shows_truth.then(|| Frame {
            moved: own.moved.clone(),
            hands: own.hands.clone(),
            ..Frame::of(rules, position)
        });
        // Guesses are marked only on the present board, and these lists would be most of a long game's story.
        own.unknown.clear();
        Moment { san, boards: truth.into_iter().chain([own]).collect(), words }
    }
}

impl<B: Bitboard> Presentation<B> for RanksSession<'_, B> {
    fn scene(&self, seat: Seat) -> Scene {
        let (rules, side, board) = (self.game().rules(), seat.side(), self.frame(seat.side()));
        let listed = |owner: Color| {
            let own = board.hands.iter().filter(|(symbol, _)| {
                symbol.contains(char::is_uppercase) == (owner == Color::White)
            });
            let counts: Vec<String> =
                own.map(|(symbol, count)| format!("{symbol}:{count}")).collect();
            let verb = if self.dossier().is_some() { "has lost" } else { "has yet to place" };
            if counts.is_empty() {
                String::new()
            } else {
                format!("\n{owner} {verb} {}", counts.join(" "))
            }
        };
        let bulletin = |heading, side| {
            let lines: Vec<String> = self
                .last_event(side)?
                .words(rules)
                .into_iter()
                .map(|sentence| sentence + ".")
                .collect();
            (!lines.is_empty()).then_some(Bulletin { heading, lines })
        };
        Scene {
            footer: Color::BOTH.map(listed).concat(),
            fen: board.board_fen(rules.board()),
            bulletins: [bulletin("Your last turn", side), bulletin("The enemy's last turn", !side)]
                .into_iter()
                .flatten()
                .collect(),
            board,
        }
    }

    /// The set-up is its first moment.
    fn story(&self, seat: Seat, is_over: bool) -> Story {
        let (game, side) = (self.game(), seat.side());
        let (rules, placements) = (
            game.rules(),
            game.replay().take_while(|(position, _)| position.is_setting_up()).count(),
        );
        let mut session = Self::new(game.rewound(placements));
        let mut history = vec![session.moment(side, String::new(), is_over)];
        for (position, mv) in game.replay().skip(placements) {
            let is_known = is_over || position.side_to_move() == side;
            let san = if is_known {
                notation::write(rules, &position, mv)
            } else {
                notation::squares_of(rules, mv)
            };
            session.apply(Step::Impose(mv));
            history.push(session.moment(side, san, is_over));
        }
        if let Some(now) = history.last_mut().and_then(|moment| moment.boards.last_mut()) {
            *now = self.frame(side);
        }
        match is_over {
            true => Story {
                captions: vec!["The referee's board".to_owned(), format!("{side}'s board")],
                ..Story::new(history)
            },
            false => Story::new(history),
        }
    }

    // Naming a move reads only the mover's own piece, so the true position gives nothing away.
    fn move_choice(&self) -> Option<MoveChoice<'_, B>> {
        self.game().move_choice()
    }

    fn asked_for(&self) -> &'static str {
        if self.dossier().is_some() { "move" } else { "set-up" }
    }

    fn name(&self, action: Action) -> String {
        action
            .as_move()
            .map(|mv| notation::write(self.game().rules(), self.game().position(), mv))
            .unwrap_or_default()
    }

    fn parse(&self, text: &str) -> Result<Action, String> {
        self.game().parse(text)
    }

    fn is_setting_up(&self) -> bool {
        self.dossier().is_none()
    }

    fn set_up_squares(&self, seat: Seat) -> Option<BTreeMap<String, Vec<usize>>> {
        let rules = self.game().rules();
        let squares = |piece| (rules.symbol(piece), indices(rules.set_up_squares(piece)));
        self.is_setting_up().then(|| rules.pieces_of(seat.side()).map(squares).collect())
    }

    fn parse_set_up(&self, seat: Seat, text: &str) -> Result<Vec<Action>, String> {
        let moves =
            notation::parse_set_up(self.game().rules(), self.game().position(), seat.side(), text);
        Ok(moves.map_err(|error| error.to_string())?.into_iter().map(Action::Move).collect())
    }

    fn announce(&self, mv: Move) -> Option<String> {
        self.dossier().map(|_| notation::squares_of(self.game().rules(), mv))
    }
}

//! The inputs and actions of the seats in a game with officers or contacts, and of their critics.
//! They are rows of the sparse net's own two tables, so one net and one trainer serve all seats.

use agoge_engine::officers::{Briefing, GeneralView, Headquarters, News, Note, OfficerView};
use agoge_engine::session::{OfficersSession, Session};
use agoge_engine::{Bitboard, Color, GameKind, Kind, Piece, Position, Rules};

use super::labels::{self, Axes, Axis, listed, numbered};
use super::{Encoder, Layout, MoveRows, RowTable, Threats};

/// One seat's decision, encoded for the net: the active inputs, and the rows of each action.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Question {
    pub inputs: Vec<u32>,
    /// How many of the last inputs come from the mail.
    pub from_mail: usize,
    pub actions: Vec<MoveRows>,
}

/// An array of rows. An index past an axis's end is taken for its last.
#[derive(Default)]
struct Block {
    first: u32,
    axes: Vec<usize>,
}

impl Block {
    fn new(table: &mut RowTable, name: &str, axes: &[&Axis], sharings: &[&[usize]]) -> Self {
        Self {
            first: table.add_block(name, axes, sharings),
            axes: axes.iter().map(|axis| axis.len()).collect(),
        }
    }

    fn at<const N: usize>(&self, indices: [usize; N]) -> u32 {
        let cell = self
            .axes
            .iter()
            .zip(indices)
            .fold(0, |cell, (size, index)| cell * size + index.min(size - 1));
        self.first + cell as u32
    }
}

#[derive(Clone, Copy)]
enum Role {
    Order,
    Move,
    Report,
    Share,
}

/// The four kinds of news, and silence.
const TOPICS: [&str; 5] = ["moved", "took", "lost", "seen", "silence"];
/// The number of recent turns whose mail and orders the general's inputs show.
const RECENT: usize = 3;

fn topic(note: Option<Note>) -> usize {
    match note.map(|note| note.news) {
        Some(News::Moved { .. }) => 0,
        Some(News::Took { .. }) => 1,
        Some(News::Lost { .. }) => 2,
        Some(News::Seen { .. }) => 3,
        None => 4,
    }
}

fn kind_of(note: Option<Note>) -> usize {
    note.and_then(|note| note.news.kind()).map_or(0, |kind| 1 + kind.index())
}

/// Puts a number in a bucket on a square-root scale: fine for small numbers and coarse for large
/// ones.
fn sqrt_bucket(number: impl Into<u32>) -> usize {
    (3 * number.into()).isqrt() as usize
}

/// The blocks of rows that a game with officers adds to the two tables.
#[derive(Default)]
pub(super) struct OfficersIndex {
    roles: Block,
    turns: Block,
    // An officer's inputs.
    posts: Block,
    commanded: Block,
    remembered: Block,
    tracks: Block,
    last_moves: Block,
    // The general's inputs.
    orders: Block,
    idleness: Block,
    letters: Block,
    letter_squares: Block,
    letter_details: Block,
    losses: Block,
    // The critics' inputs.
    commands: Block,
    holdings: Block,
    // The actions' rows.
    calls: Block,
    items: [Block; 4],
}

impl OfficersIndex {
    /// Adds the blocks to `layout`. A game without officers or contacts gets none.
    pub fn new<B: Bitboard>(rules: &Rules<B>, axes: &Axes, layout: &mut Layout) -> Self {
        if rules.game_type().kind != GameKind::Officers {
            return Self::default();
        }
        let (Axes { squares, slots, .. }, Layout { inputs, moves }) = (axes, layout);
        let (officers, topics, ages) =
            (&numbered("officer", rules.commands()), &listed(&TOPICS), &numbered("age", RECENT));
        let kinds: Axis =
            (0..rules.kinds().len()).map(|index| labels::kind(rules, Kind::new(index))).collect();
        // A note numbers its kind from 1, and a piece on the board from 0.
        let (told, held) =
            (&[listed(&["none"]), kinds.clone()].concat(), &[kinds, listed(&["none"])].concat());
        let (roles, n) = (&listed(&["order", "move", "report", "share"]), numbered);
        let targets = &[&squares[..], &listed(&["none"])].concat();
        let details = [
            ("kind", told),
            ("age", &n("age", 5)),
            ("square", squares),
            ("standing", &n("standing", 4)),
        ];
        Self {
            roles: Block::new(inputs, "role", &[roles, &listed(&["white", "black"])], &[&[0]]),
            turns: Block::new(inputs, "turn", &[roles, &n("turn", 22)], &[&[1]]),
            posts: Block::new(inputs, "post", &[officers, &n("mirrored", 2)], &[&[0]]),
            commanded: Block::new(inputs, "commanded", &[slots, squares], &[&[0]]),
            remembered: Block::new(
                inputs,
                "remembered",
                &[slots, squares, &n("age", 3)],
                &[&[0, 1], &[0, 2]],
            ),
            tracks: Block::new(inputs, "track", &[squares, &n("speed", 4)], &[&[1]]),
            last_moves: Block::new(inputs, "last move", &[targets, &n("age", 5)], &[&[0], &[1]]),
            orders: Block::new(inputs, "order", &[ages, officers], &[]),
            idleness: Block::new(inputs, "idle", &[officers, &n("turns", 7)], &[&[0]]),
            letters: Block::new(
                inputs,
                "letter",
                &[ages, officers, topics, told],
                &[&[0, 1, 2], &[2, 3]],
            ),
            letter_squares: Block::new(
                inputs,
                "letter square",
                &[ages, topics, squares],
                &[&[1, 2]],
            ),
            letter_details: Block::new(
                inputs,
                "letter detail",
                &[officers, topics, &n("stale", 4), &n("age", 2)],
                &[&[0, 1], &[0, 3]],
            ),
            losses: Block::new(inputs, "reported loss", &[officers, told], &[&[0]]),
            commands: Block::new(
                inputs,
                "command",
                &[&n("own", 2), officers, &n("share", 8), &n("king", 2)],
                &[&[0, 2], &[0, 2, 3]],
            ),
            holdings: Block::new(inputs, "holding", &[&n("holder", 4), held], &[&[0]]),
            calls: Block::new(
                moves,
                "call",
                &[officers, &n("by idleness", 2), &n("idle", 3)],
                &[&[0], &[1, 2]],
            ),
            items: details.map(|(name, axis)| {
                Block::new(moves, &format!("item {name}"), &[topics, axis], &[&[0]])
            }),
        }
    }

    fn preamble(&self, role: Role, side: Color, turn: u32) -> [u32; 2] {
        [
            self.roles.at([role as usize, side.index()]),
            self.turns.at([role as usize, sqrt_bucket(turn)]),
        ]
    }
}

impl<B: Bitboard> Encoder<'_, B> {
    /// Encodes the general's choice of which officer to call. `instead` replaces one officer's
    /// report of this turn with another.
    pub fn order_question(
        &self,
        view: &GeneralView,
        instead: Option<(usize, Option<Note>)>,
    ) -> Question {
        let (index, officers) = (&self.officers, 0..self.rules.commands());
        let mut inputs = index.preamble(Role::Order, view.side, view.turn).to_vec();
        let orders = || view.orders.iter().rev().copied();
        inputs.extend(
            orders().take(RECENT).enumerate().map(|(age, officer)| index.orders.at([age, officer])),
        );
        let idle =
            |officer| orders().position(|called| called == officer).unwrap_or(u8::MAX.into());
        inputs.extend(
            officers
                .clone()
                .map(|officer| index.idleness.at([officer, sqrt_bucket(idle(officer) as u32)])),
        );
        let (before_mail, facing) = (inputs.len(), &self.perspectives.both(view.side)[0]);
        for (age, officer) in
            (0..RECENT).flat_map(|age| officers.clone().map(move |officer| (age, officer)))
        {
            let mut recent = view.mail.iter().rev().take(RECENT * officers.len());
            let letter = recent
                .find(|letter| (letter.officer, letter.turn + age as u32) == (officer, view.turn));
            let swapped = instead.filter(|&(sender, _)| (sender, age) == (officer, 0));
            let note = swapped.map_or(letter.map(|letter| letter.note), |(_, note)| note);
            inputs.push(index.letters.at([age, officer, topic(note), kind_of(note)]));
            if let Some(Note { ply, news }) = note {
                inputs.push(index.letter_squares.at([
                    age,
                    topic(note),
                    facing.square(news.square()) as usize,
                ]));
                let staleness = view.turn.saturating_sub(
                    2 + u32::from(self.rules.definition().report_delay) + u32::from(ply) / 2,
                );
                inputs.push(index.letter_details.at([
                    officer,
                    topic(note),
                    sqrt_bucket(staleness),
                    age,
                ]));
            }
        }
        let losses = view
            .mail
            .iter()
            .filter(|letter| letter.turn < view.turn && topic(Some(letter.note)) == 2);
        inputs.extend(
            losses.map(|letter| index.losses.at([letter.officer, kind_of(Some(letter.note))])),
        );
        let call = |officer| {
            let [any, by_idleness] =
                [index.calls.at([officer, 0, 0]), index.calls.at([officer, 1, idle(officer)])];
            [any, any, any, by_idleness]
        };
        Question {
            from_mail: inputs.len() - before_mail,
            inputs,
            actions: officers.map(call).collect(),
        }
    }

    #[inline(never)]
    fn officer_inputs(
        &self,
        role: Role,
        view: &OfficerView<B>,
        board: &Position<B>,
        threats: &mut Threats<B>,
    ) -> Vec<u32> {
        let (index, facing, mut inputs) =
            (&self.officers, self.perspectives.of(board, view.side), Vec::new());
        let (place, slot) =
            (|square| facing.square(square) as usize, |piece| facing.slot(piece) as usize);
        self.inputs(board, threats, &mut inputs);
        inputs.extend(index.preamble(role, view.side, u32::from(view.plies) / 2));
        inputs.push(index.posts.at([view.officer, facing.is_mirrored.into()]));
        if self.rules.commands() > 1 {
            inputs.extend(
                view.command
                    .squares()
                    .map(|at| index.commanded.at([slot(board.piece(at)), place(at)])),
            );
        }
        for (square, mark) in view.chart.marks().filter(|&(square, _)| !view.sight.has(square)) {
            let (piece, age) = (
                Piece::new(mark.color, mark.kind.unwrap_or(view.usual_enemy)),
                view.plies - mark.ply,
            );
            inputs.push(index.remembered.at([
                slot(piece),
                place(square),
                usize::from(age > 4) + usize::from(age > 16),
            ]));
        }
        inputs.extend(
            view.tracks
                .iter()
                .map(|&(at, track)| index.tracks.at([place(at), usize::from(track.speed) - 1])),
        );
        let (to, ply) = view.last_move.map_or((usize::MAX, 0), |(mv, ply)| (place(mv.to()), ply));
        inputs.push(index.last_moves.at([to, sqrt_bucket((view.plies - ply) / 2)]));
        inputs
    }

    /// Encodes an officer's choice among the moves of his briefing.
    pub fn move_question(
        &self,
        view: &OfficerView<B>,
        briefing: &Briefing<B>,
        threats: &mut Threats<B>,
    ) -> Question {
        let (inputs, mut actions) =
            (self.officer_inputs(Role::Move, view, &briefing.board, threats), Vec::new());
        self.move_rows(&briefing.board, threats, &briefing.moves, &mut actions);
        Question { inputs, from_mail: 0, actions }
    }

    /// Encodes an officer's choice of which of `notes` to send.
    pub fn report_question(
        &self,
        view: &OfficerView<B>,
        notes: &[Option<Note>],
        threats: &mut Threats<B>,
    ) -> Question {
        let (board, index) = (view.board(self.rules), &self.officers);
        let (inputs, facing) = (
            self.officer_inputs(Role::Report, view, &board, threats),
            self.perspectives.of(&board, view.side),
        );
        let item = |&note: &Option<Note>| {
            let square = note.map(|note| note.news.square()).unwrap_or_default();
            let standing = match note.map(|note| note.news) {
                Some(News::Seen { .. }) if board.own(!view.side).has(square) => {
                    let attacks = threats.from(square);
                    1 + usize::from((attacks & board.own(view.side)).any())
                        + usize::from((attacks & board.royals(view.side)).any())
                }
                Some(News::Took { .. }) => usize::from(view.captures.has(square)),
                _ => 0,
            };
            let age = note.map_or(0, |note| sqrt_bucket(view.plies - note.ply));
            let details = [kind_of(note), age, facing.square(square) as usize, standing];
            std::array::from_fn(|nth| index.items[nth].at([topic(note), details[nth]]))
        };
        Question { actions: notes.iter().map(item).collect(), inputs, from_mail: 0 }
    }

    /// The critic's inputs beyond the true position: how each army is shared among its officers. A
    /// `prize` is some squares that are first given to one officer of the `mover`.
    pub fn command_inputs(
        &self,
        session: &OfficersSession<B>,
        mover: Color,
        prize: Option<(usize, B)>,
    ) -> Vec<u32> {
        let (position, mut inputs) = (session.game().position(), Vec::new());
        self.add_commands(session.quarters(mover), position, true, prize, &mut inputs);
        self.add_commands(session.quarters(!mover), position, false, None, &mut inputs);
        inputs
    }

    /// Appends the inputs for one army's commands, if the rules let those change.
    fn add_commands(
        &self,
        quarters: &Headquarters<B>,
        position: &Position<B>,
        is_movers: bool,
        prize: Option<(usize, B)>,
        inputs: &mut Vec<u32>,
    ) {
        for view in quarters.officers().iter().filter(|_| self.rules.definition().advancement) {
            let command = prize.map_or(view.command, |(winner, prize)| {
                if winner == view.officer { view.command | prize } else { view.command & !prize }
            });
            let (share, has_king) =
                (quarters.share(command), (command & position.royals(view.side)).any());
            inputs.push(self.officers.commands.at([
                is_movers.into(),
                view.officer,
                (8.0 * share) as usize,
                has_king.into(),
            ]));
        }
    }

    /// The inputs of the critic of an officer's ambition: the pieces in his `command` and the
    /// others, on the true board.
    pub fn share_inputs(
        &self,
        view: &OfficerView<B>,
        command: B,
        position: &Position<B>,
    ) -> Vec<u32> {
        let (index, side) = (&self.officers, view.side);
        let mut inputs = index.preamble(Role::Share, side, u32::from(view.plies) / 2).to_vec();
        inputs.push(index.posts.at([view.officer, 0]));
        let attacked = position.attacks(self.rules, !side);
        let holding = |(square, piece): (_, Piece)| {
            let holder = match piece.color() == side {
                true if command.has(square) => usize::from(attacked.has(square)),
                is_ours => 2 + usize::from(is_ours),
            };
            index.holdings.at([holder, piece.kind().index()])
        };
        inputs.extend(position.pieces().map(holding));
        inputs
    }
}

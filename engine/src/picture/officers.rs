//! What a general or an officer is shown. Until the game is over, it is made from his view alone.

use serde::Serialize;

use super::frame::Wake;
use super::{Frame, Ghost, indices};
use crate::definition::Officer;
use crate::fog::piece_name;
use crate::officers::{
    Chart, GeneralView, Headquarters, Letter, Note, OfficerView, Transfer, Truth,
};
use crate::{Bitboard, Board, Color, Piece, Rules, Square};

/// What lies beside a seat's board: a general's officers and mail, or an officer's notebook.
#[derive(Default, Serialize)]
pub struct Paperwork {
    /// For a general, the turn and what came of his last order.
    #[serde(skip_serializing_if = "Option::is_none")]
    heading: Option<String>,
    officers: Vec<Subordinate>,
    mail: Vec<Delivery>,
    notebook: Option<Vec<String>>,
    claims: Option<Claims>,
}

#[derive(Serialize)]
struct Subordinate {
    name: String,
    /// The files on which his pieces began, such as `a-c`.
    files: String,
    may_be_called: bool,
}

#[derive(Serialize)]
struct Delivery {
    turn: u32,
    text: String,
    is_false: bool,
}

/// The captures that an officer may claim: any of the pieces, on any of the squares.
#[derive(Serialize)]
struct Claims {
    squares: Vec<String>,
    pieces: Vec<String>,
}

fn contact(color: Color) -> String {
    color.pick("?X", "?x").to_owned()
}

/// The symbol of the mark on a square of the map. An officer's guess at what a contact is serves
/// only the net: a person sees only a contact.
fn symbol<B: Bitboard>(rules: &Rules<B>, chart: &Chart, side: Color, square: Square) -> String {
    chart.at(square).map_or(String::new(), |mark| {
        let is_guess = rules.definition().contacts && mark.color != side && mark.ply > 0;
        let kind = mark.kind.filter(|_| !is_guess);
        kind.map_or(contact(mark.color), |kind| rules.symbol(Piece::new(mark.color, kind)))
    })
}

/// Draws a map when `plies` have been played. The marks outside `sight` become ghosts.
fn charted<B: Bitboard>(
    rules: &Rules<B>,
    chart: &Chart,
    side: Color,
    sight: B,
    plies: usize,
) -> Frame {
    let seen = |square| match chart.at(square).filter(|_| sight.has(square)) {
        Some(mark) if mark.color != side && rules.definition().contacts => contact(mark.color),
        Some(_) => symbol(rules, chart, side, square),
        None => String::new(),
    };
    let ghosts =
        chart.marks().filter(|&(square, _)| !sight.has(square)).map(|(square, mark)| Ghost {
            square: square.index(),
            symbol: symbol(rules, chart, side, square),
            age: plies.saturating_sub(mark.ply.into()).div_ceil(2),
            is_false: false,
        });
    Frame {
        squares: rules.board().squares().map(seen).collect(),
        ghosts: ghosts.collect(),
        ..Frame::default()
    }
}

/// Draws a general's map. `truths` is empty until the game is over, and then marks this turn's
/// false claims.
pub fn map<B: Bitboard>(rules: &Rules<B>, view: &GeneralView, truths: &[Truth]) -> Frame {
    let plies = 2 * view.turn.saturating_sub(1) as usize
        + usize::from(rules.start().side_to_move() != view.side && view.turn > 0);
    let mut frame = charted(rules, &view.chart, view.side, B::EMPTY, plies);
    for (letter, _) in view
        .mail
        .iter()
        .zip(truths)
        .filter(|&(letter, &truth)| letter.turn == view.turn && truth != Truth::True)
    {
        let (square, kind) = (letter.note.news.square().index(), letter.note.news.kind());
        frame.ghosts.retain(|ghost| ghost.square != square);
        frame.ghosts.extend(kind.map(|kind| Ghost {
            square,
            symbol: rules.symbol(Piece::new(!view.side, kind)),
            age: 0,
            is_false: true,
        }));
    }
    frame
}

/// Draws what an officer sees, with what he remembers of the rest.
pub fn board<B: Bitboard>(rules: &Rules<B>, view: &OfficerView<B>) -> Frame {
    let track = |&(square, track): &(Square, crate::officers::Track)| Wake {
        square: square.index(),
        bearing: track.bearing,
        speed: track.speed,
    };
    let frame = Frame {
        hidden: indices(rules.squares() & !view.sight),
        commanded: indices(view.command.filter(|_| rules.commands() > 1)),
        tracks: view.tracks.iter().map(track).collect(),
        ..charted(rules, &view.chart, view.side, view.sight, view.plies.into())
    };
    frame.after(rules, view.last_move.filter(|&(_, ply)| ply == view.plies).map(|(mv, _)| mv))
}

pub fn note_words<B: Bitboard>(rules: &Rules<B>, side: Color, note: Note) -> String {
    format!("{} (move {})", note.news.words(rules, side), note.ply.div_ceil(2))
}

pub fn letter_words<B: Bitboard>(rules: &Rules<B>, side: Color, letter: &Letter) -> String {
    let (name, words) =
        (&rules.definition().officers[letter.officer].name, note_words(rules, side, letter.note));
    format!("{name}: {words}{}", if letter.has_advanced { ". He is advanced" } else { "" })
}

pub fn files(post: &Officer) -> String {
    let [first, last] =
        [post.files.start(), post.files.end()].map(|&file| Board::file_letter(file));
    if first == last { first.to_string() } else { format!("{first}-{last}") }
}

/// The general's turn, and the acknowledgement of his last order.
pub fn heading<B: Bitboard>(rules: &Rules<B>, view: &GeneralView) -> String {
    let acknowledgement = view.orders.last().map(|&officer| {
        format!(
            " {} answered your order of turn {}.",
            rules.definition().officers[officer].name,
            view.orders.len()
        )
    });
    format!("Turn {}.{}", view.turn.max(1), acknowledgement.unwrap_or_default())
}

pub fn transfer_words<B: Bitboard>(rules: &Rules<B>, side: Color, transfer: &Transfer) -> String {
    let (name, square) =
        (piece_name(rules, Piece::new(side, transfer.kind)), rules.board().name(transfer.square));
    let fate = if transfer.is_gain {
        "is now yours, for the capture that you reported"
    } else {
        "has been given to another officer"
    };
    format!("The {name} on {square} {fate}.")
}

impl Paperwork {
    /// A side's mail once the game is over, with the lies marked and the letters that came too late.
    pub fn in_review<B: Bitboard>(rules: &Rules<B>, quarters: &Headquarters<B>) -> Self {
        let mut paperwork = Self::of_general(rules, quarters.general(), quarters.truths());
        paperwork.mail.extend(quarters.undelivered().map(|(letter, truth)| Delivery {
            turn: letter.turn,
            text: letter_words(rules, quarters.general().side, letter) + ". Never delivered.",
            is_false: *truth != Truth::True,
        }));
        Self { heading: None, ..paperwork }
    }

    pub fn of_general<B: Bitboard>(rules: &Rules<B>, view: &GeneralView, truths: &[Truth]) -> Self {
        let officer = |(nth, post): (usize, &Officer)| {
            let has_no_move = view.unanswered.contains(&nth);
            let name = format!("{}{}", post.name, if has_no_move { ": no answer" } else { "" });
            Subordinate { name, files: files(post), may_be_called: !has_no_move }
        };
        let letter = |(nth, letter): (usize, &Letter)| {
            let is_false = truths.get(nth).is_some_and(|&truth| truth != Truth::True);
            Delivery {
                turn: letter.turn,
                text: letter_words(rules, view.side, letter) + ".",
                is_false,
            }
        };
        Self {
            heading: Some(heading(rules, view)),
            officers: rules.definition().officers.iter().enumerate().map(officer).collect(),
            mail: view.mail.iter().enumerate().map(letter).collect(),
            ..Self::default()
        }
    }

    pub fn of_officer<B: Bitboard>(rules: &Rules<B>, view: &OfficerView<B>) -> Self {
        let squares: Vec<String> =
            view.command.squares().map(|square| rules.board().name(square)).collect();
        let pieces: Vec<String> =
            rules.claimable(view.side).map(|kind| rules.kind(kind).symbol.clone()).collect();
        let notice = |transfer: &Transfer| Delivery {
            turn: transfer.turn,
            text: transfer_words(rules, view.side, transfer),
            is_false: false,
        };
        Self {
            mail: view.transfers.iter().map(notice).collect(),
            notebook: Some(
                view.notebook.iter().map(|&note| note_words(rules, view.side, note)).collect(),
            ),
            claims: (!pieces.is_empty()).then_some(Claims { squares, pieces }),
            ..Self::default()
        }
    }
}

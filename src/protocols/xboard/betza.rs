//! A piece's moves in XBoard's Betza notation, which differs from Fairy-Stockfish's in its directions.
//!
//! Where XBoard has no way to say a restriction, it is told of more moves than there are, and Agoge
//! refuses the others itself.

use agoge_engine::language::Slot;
use agoge_engine::language::betza::{Gait, Leg, route_terms};
use agoge_engine::{Bitboard, Piece, Rules, Square};

/// Each atom, with the long and the short side of its leap.
const ATOMS: [(char, (i8, i8)); 9] = [
    ('W', (1, 0)),
    ('F', (1, 1)),
    ('D', (2, 0)),
    ('N', (2, 1)),
    ('A', (2, 2)),
    ('H', (3, 0)),
    ('C', (3, 1)),
    ('Z', (3, 2)),
    ('G', (3, 3)),
];

fn shape((x, y): (i8, i8)) -> (i8, i8) {
    (x.abs().max(y.abs()), x.abs().min(y.abs()))
}

/// The letters that select one step alone. Of an oblique leap, the longer side comes last.
fn direction((x, y): (i8, i8)) -> String {
    let letter =
        |step: i8, [less, more]: [&'static str; 2]| [less, "", more][(step.signum() + 1) as usize];
    let (across, along) = (letter(x, ["l", "r"]), letter(y, ["b", "f"]));
    if y.abs() > x.abs() { format!("{across}{along}") } else { format!("{along}{across}") }
}

/// The terms for legs that differ only in their direction.
fn terms(legs: &[Leg], is_initial: bool, takes_en_passant: bool) -> String {
    let (Leg { gait, range, moves, captures, wraps, .. }, (long, short)) =
        (legs[0], shape(legs[0].step));
    let atom =
        ATOMS.iter().find(|(_, sides)| *sides == (long, short)).map_or('W', |(atom, _)| *atom);
    let modes = match (moves, captures, takes_en_passant) {
        (_, false, _) => "m",
        (false, true, false) => "c",
        (false, true, true) => "ce",
        (true, true, false) => "",
        (true, true, true) => "mce",
    };
    let (way, range) = match gait {
        Gait::Leap | Gait::Route => ("", String::new()),
        Gait::Lame => (if long == 2 { "n" } else { "" }, String::new()),
        Gait::Ride => ("", if range < 10 { range } else { 0 }.to_string()),
        Gait::Hop => ("p", if range < 10 { range } else { 0 }.to_string()),
        Gait::Grasshop => ("g", "0".to_owned()),
    };
    let way = match (wraps, way) {
        (true, "n") => "on".to_owned(),
        (true, _) => format!("{way}o"),
        (false, _) => way.to_owned(),
    };
    let term = |direction: &str| {
        format!("{}{direction}{modes}{way}{atom}{range}", if is_initial { "i" } else { "" })
    };
    let all_ways = if short == 0 || short == long { 4 } else { 8 };
    if legs.len() == all_ways {
        term("")
    } else {
        legs.iter().map(|leg| term(&direction(leg.step))).collect()
    }
}

/// Whether XBoard, told of these moves, sees a piece attack just the squares that it does.
pub fn attacks_are_exact<B: Bitboard>(rules: &Rules<B>, piece: Piece) -> bool {
    let (def, kind) = (rules.definition(), rules.kind(piece.kind()));
    !def.mobility.contains_key(&(kind.slot, piece.color()))
        && kind.slot != Slot::JANGGI_CANNON
        && !kind.has_side_captures()
        && (kind.slot != Slot::SOLDIER || def.soldier_promotion_rank == 0)
        && kind.legs.iter().all(|leg| leg.gait != Gait::Lame || shape(leg.step).0 == 2)
}

pub fn describe<B: Bitboard>(rules: &Rules<B>, piece: Piece) -> String {
    let (def, kind, side) = (rules.definition(), rules.kind(piece.kind()), piece.color());
    let [double, triple] = [&def.double_step_region, &def.triple_step_region]
        .map(|region| region[side].on::<B>(rules.board()));
    let mut legs = kind.legs.clone();
    legs.retain(|leg| leg.gait != Gait::Route);
    legs.iter_mut().for_each(|leg| leg.wraps |= def.cylinder);
    if kind.slot == Slot::PAWN {
        legs.push(Leg::pawn_push(2));
    }
    legs.retain(|leg| !leg.initial || def.double_step && double.any());
    legs.extend((kind.slot == Slot::PAWN && triple.any()).then(|| Leg::pawn_push(3)));
    // XBoard allows an initial move only from where such a piece began.
    let began_there = |square: Square| rules.start().at(square) == Some(piece);
    let is_home = (double | triple).squares().all(began_there);
    let takes_en_passant = def.double_step
        && (kind.slot == Slot::PAWN || def.en_passant_types[side].contains(&kind.slot));
    let class = |leg: &Leg| Leg { step: shape(leg.step), ..*leg };
    legs.sort_by_key(|leg| (class(leg).initial, class(leg), leg.step));
    legs.dedup();
    let groups = legs.chunk_by(|a, b| class(a) == class(b));
    let moves: String =
        groups.map(|legs| terms(legs, legs[0].initial && is_home, takes_en_passant)).collect();
    moves + &route_terms(&def.pieces[&kind.slot].betza) + &castling(rules, piece)
}

/// A term for each way in which the piece may castle at the start. Each `j` is a square between the
/// rook and the corner.
fn castling<B: Bitboard>(rules: &Rules<B>, piece: Piece) -> String {
    let (def, board, start, side) =
        (rules.definition(), rules.board(), rules.start(), piece.color());
    let castlers = start.castling_squares() & start.own(side);
    let is_king = def.castling_king_piece[side].contains(&rules.kind(piece.kind()).slot);
    let Some(king) = castlers.squares().find(|&square| is_king && start.piece(square) == piece)
    else {
        return String::new();
    };
    let term = |rook: Square| {
        let (landing, to_corner) = match rook > king {
            true => (def.castling_kingside_file[side], board.files - 1 - board.file(rook)),
            false => (def.castling_queenside_file[side], board.file(rook)),
        };
        let way = if (rook > king) == side.pick(true, false) { 'r' } else { 'l' };
        format!("i{way}{}O{}", "j".repeat(to_corner.into()), landing.abs_diff(board.file(king)))
    };
    castlers.squares().filter(|&rook| rook != king).map(term).collect()
}

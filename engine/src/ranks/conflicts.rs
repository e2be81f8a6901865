//! Rules and positions that make no game with hidden ranks.

use super::MAX_KINDS;
use crate::definition::{Definition, KEYS, Key, Slot, rank_keys};
use crate::rules::Conflict;
use crate::{Bitboard, BySide, Color, Piece, Position, Rules};

/// The other keys that a game with hidden ranks may set. Any further rule might turn on what a piece is, and so give it away.
const ALLOWED: [&str; 15] = [
    "hiddenRanks",
    "maxRank",
    "maxFile",
    "startFen",
    "dropRegionWhite",
    "dropRegionBlack",
    "blastImmuneTypes",
    "extinctionValue",
    "extinctionPieceTypes",
    "extinctionPieceCount",
    "stalemateValue",
    "nMoveRule",
    "nFoldRule",
    "castling",
    "doubleStep",
];

pub fn among_keys<B: Bitboard>(rules: &Rules<B>) -> Vec<Conflict> {
    let (def, own_keys) = (&rules.def, rank_keys());
    let usual = Definition {
        last_file: def.last_file,
        last_rank: def.last_rank,
        pieces: def.pieces.clone(),
        ..Definition::default()
    };
    let is_set = |key: &&Key| key.write.is_some_and(|write| write(def) != write(&usual));
    if !def.hidden_ranks {
        return own_keys
            .iter()
            .filter(is_set)
            .map(|key| Conflict::new(key.name, "it has no meaning without `hiddenRanks = true`"))
            .collect();
    }
    let is_foreign = |key: &&Key| {
        !ALLOWED.contains(&key.name) && own_keys.iter().all(|own| own.name != key.name)
    };
    let mut conflicts: Vec<Conflict> = KEYS
        .iter()
        .filter(is_foreign)
        .filter(is_set)
        .map(|key| Conflict::new(key.name, "it does not combine with hiddenRanks"))
        .collect();
    let mut refuse = |key, message: String| conflicts.push(Conflict::new(key, message));
    if def.pieces.len() > MAX_KINDS {
        refuse("hiddenRanks", format!("there are at most {MAX_KINDS} kinds of piece"));
    }
    for kind in rules.kinds() {
        let (letter, meets) = (kind.letter, kind.legs.iter().any(|leg| leg.captures));
        if [Slot::PAWN, Slot::KING, Slot::JANGGI_CANNON].contains(&kind.slot) {
            refuse(
                "hiddenRanks",
                format!(
                    "it does not combine with a `{}`: make `{letter}` a customPiece",
                    kind.slot.key()
                ),
            );
        } else if kind.has_side_captures() || kind.legs.iter().any(|leg| leg.initial) {
            refuse(
                "hiddenRanks",
                format!("`{letter}` may have no initial move, and no capture before its last leg"),
            );
        }
        for (key, weapons) in
            [("firingTypes", &def.firing_types), ("explodingTypes", &def.exploding_types)]
        {
            if weapons.contains(&kind.slot) && !meets {
                refuse(key, format!("`{letter}` has no capturing move, by which to meet an enemy"));
            }
        }
        if def.firing_types.contains(&kind.slot) && def.exploding_types.contains(&kind.slot) {
            refuse("explodingTypes", format!("`{letter}` is among the firingTypes too"));
        }
        let beats = |winner: Slot, loser: Slot| {
            def.beats.get(&winner).is_some_and(|losers| losers.contains(&loser))
        };
        for other in rules.kinds().iter().filter(|other| {
            other.letter >= letter && beats(kind.slot, other.slot) && beats(other.slot, kind.slot)
        }) {
            refuse(
                "beats",
                format!(
                    "`{letter}` and `{}` beat each other; if the asker is to win, use beatsWhenAsking",
                    other.letter
                ),
            );
        }
    }
    conflicts
}

pub fn of_start<B: Bitboard>(rules: &Rules<B>) -> Option<Conflict> {
    let start = rules.def.hidden_ranks.then_some(&rules.start)?;
    if start.occupied().any() || Color::BOTH.into_iter().any(|side| start.hand_is_empty(side)) {
        return Some(Conflict::new(
            "startFen",
            "with hiddenRanks, both sides begin with all their pieces in hand, as in `3/3/3[FAAfaa] w`",
        ));
    }
    let regions =
        BySide::new(|side| rules.def.drop_region[side].on::<B>(rules.board) & !start.walls());
    if (regions[Color::White] & regions[Color::Black]).any() {
        return Some(Conflict::new(
            "dropRegionWhite",
            "the sides set up in secret, so dropRegionWhite and dropRegionBlack may share no square",
        ));
    }
    Color::BOTH.into_iter().find_map(|side| {
        let (pieces, squares) = (
            start.hand(side).map(|(_, count)| u32::from(count)).sum::<u32>(),
            regions[side].count(),
        );
        // A set-up could otherwise leave such a piece no square.
        let confined = start
            .hand(side)
            .map(|(kind, _)| Piece::new(side, kind))
            .find(|&piece| rules.set_up_squares(piece) != regions[side]);
        let message = match confined {
            Some(piece) => {
                format!("the mobility region of `{}` must hold all of it", rules.symbol(piece))
            }
            None => (pieces > squares)
                .then(|| format!("{side} has {pieces} pieces to place on {squares} squares"))?,
        };
        Some(Conflict::new(side.pick("dropRegionWhite", "dropRegionBlack"), message))
    })
}

/// Why no game from the start could reach a position, if that is so.
pub fn of_position<B: Bitboard>(rules: &Rules<B>, position: &Position<B>) -> Option<String> {
    let mut pieces = rules.all_pieces().filter(|_| rules.def.hidden_ranks);
    pieces.find_map(|piece| {
        let (side, symbol) = (piece.color(), rules.symbol(piece));
        let squares = position.own(side).filter(|square| position.piece(square) == piece);
        let (count, most) = (
            squares.count() + u32::from(position.in_hand(side, piece.kind())),
            rules.start.in_hand(side, piece.kind()),
        );
        if count > most.into() {
            return Some(format!("{side} has {count} of `{symbol}`, but begins with {most}"));
        }
        let stray = (squares & !rules.set_up_squares(piece))
            .squares()
            .next()
            .filter(|_| position.is_setting_up())?;
        Some(format!(
            "`{symbol}` cannot be on {} while pieces are still in hand",
            rules.board.name(stray)
        ))
    })
}

//! Chooses the drawing in `pieces.svg` that shows a piece: its author's choice, or one that fits its moves.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::definition::PICTURES;
use crate::fog::piece_name;
use crate::{Bitboard, Color, Kind, Piece, Rules};

/// The drawings, as an SVG with a symbol for each.
pub const SPRITE: &str = include_str!("pieces.svg");

/// The drawing for any other piece, which shows the piece's letter.
const GENERIC: &str = "generic";
/// The drawing for a piece of hidden rank, whose letter is larger since its boards have small squares.
const TILE: &str = "tile";

/// A drawing, and the moves of a piece that it shows.
struct Drawing {
    betza: &'static str,
    id: &'static str,
}

const FIGURES: [Drawing; 23] = [
    Drawing { betza: "fmWfceF", id: "pawn" },
    Drawing { betza: "fmWfcF", id: "pawn" },
    Drawing { betza: "fW", id: "pawn" },
    Drawing { betza: "N", id: "knight" },
    Drawing { betza: "nN", id: "knight" },
    Drawing { betza: "B", id: "bishop" },
    Drawing { betza: "R", id: "rook" },
    Drawing { betza: "Q", id: "queen" },
    Drawing { betza: "K", id: "commoner" },
    Drawing { betza: "fmFfcWimA", id: "hoplite" },
    Drawing { betza: "FAsmW", id: "lieutenant" },
    Drawing { betza: "WD", id: "captain" },
    Drawing { betza: "RF", id: "general" },
    Drawing { betza: "BN", id: "warlord" },
    Drawing { betza: "RN", id: "chancellor" },
    Drawing { betza: "QN", id: "amazon" },
    Drawing { betza: "F", id: "fers" },
    Drawing { betza: "W", id: "wazir" },
    Drawing { betza: "A", id: "elephant" },
    Drawing { betza: "nA", id: "elephant" },
    Drawing { betza: "FA", id: "elephant" },
    Drawing { betza: "mRcpR", id: "cannon" },
    Drawing { betza: "pR", id: "cannon" },
];

/// How the page shows one kind of piece: the id of its drawing, and its name.
#[derive(Serialize)]
pub struct Figure {
    pub figure: &'static str,
    pub name: String,
}

/// The figure of every kind, by the FEN symbol of Black's piece.
pub fn figures<B: Bitboard>(rules: &Rules<B>) -> BTreeMap<String, Figure> {
    let mut letter_of_figure = BTreeMap::new();
    let figure_of = |kind: Kind| {
        let info = rules.kind(kind);
        let fits = |drawing: &&Drawing| info.moves_as(drawing.betza);
        let chosen = rules.definition().labels.pictures.get(&info.slot);
        let chosen =
            PICTURES.into_iter().find(|picture| chosen.is_some_and(|name| name == picture));
        let figure = match FIGURES.iter().find(fits).map(|drawing| drawing.id) {
            Some("commoner") if rules.is_royal(kind) || info.letter == 'k' => "king",
            Some(figure) if info.turned_from.is_none() => figure,
            _ => GENERIC,
        };
        // Two pieces that differ must not look alike.
        let figure = if *letter_of_figure.entry(figure).or_insert(info.letter) == info.letter {
            figure
        } else {
            GENERIC
        };
        let figure = if rules.definition().hidden_ranks { TILE } else { figure };
        let name = rules
            .name_of(kind)
            .unwrap_or_else(|| piece_name(rules, Piece::new(Color::Black, kind)));
        (info.symbol.clone(), Figure { figure: chosen.unwrap_or(figure), name })
    };
    // The kinds in play have the first pick of the drawings.
    let (in_play, all) = (rules.kinds_in_play(), (0..rules.kinds().len()).map(Kind::new));
    in_play.iter().chain(all.filter(|&kind| !in_play.has(kind))).map(figure_of).collect()
}

#[cfg(test)]
mod tests {
    use crate::{language::built_in, with_rules};

    use super::*;

    #[test]
    fn every_figure_is_drawn_and_every_spartan_piece_has_its_own() {
        for figure in
            FIGURES.map(|drawing| drawing.id).into_iter().chain(PICTURES).chain([GENERIC, TILE])
        {
            assert!(SPRITE.contains(&format!("id=\"{figure}\"")), "{figure}");
        }
        let figures = with_rules!(built_in("spartan").unwrap(), |rules| figures(rules));
        assert_eq!(
            ["c", "g", "h", "k", "l", "w"].map(|letter| figures[letter].figure),
            ["captain", "general", "hoplite", "king", "lieutenant", "warlord"]
        );
    }
}

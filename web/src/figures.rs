//! Which drawing of `web/pieces.svg` shows a piece. It goes by how the piece moves.

use std::collections::BTreeMap;

use agoge_engine::fog::piece_name;
use agoge_engine::language::betza::{self, Leg};
use agoge_engine::{Bitboard, Color, Kind, Piece, Rules};
use serde::Serialize;

/// Shows the piece's letter.
const GENERIC: &str = "generic";
const FIGURES: [(&str, &str); 23] = [
    ("fmWfceF", "pawn"),
    ("fmWfcF", "pawn"),
    ("fW", "pawn"),
    ("N", "knight"),
    ("nN", "knight"),
    ("B", "bishop"),
    ("R", "rook"),
    ("Q", "queen"),
    ("K", "commoner"),
    ("fmFfcWimA", "hoplite"),
    ("FAsmW", "lieutenant"),
    ("WD", "captain"),
    ("RF", "general"),
    ("BN", "warlord"),
    ("RN", "chancellor"),
    ("QN", "amazon"),
    ("F", "fers"),
    ("W", "wazir"),
    ("A", "elephant"),
    ("nA", "elephant"),
    ("FA", "elephant"),
    ("mRcpR", "cannon"),
    ("pR", "cannon"),
];

#[derive(Serialize)]
pub struct Figure {
    figure: &'static str,
    name: String,
}

fn sorted(mut legs: Vec<Leg>) -> Vec<Leg> {
    legs.sort();
    legs
}

/// By the symbol of Black's piece.
pub fn all<B: Bitboard>(rules: &Rules<B>) -> BTreeMap<String, Figure> {
    let mut wearers = BTreeMap::new();
    let figure_of = |kind: Kind| {
        let info = rules.kind(kind);
        let legs = sorted(info.legs.clone());
        let fits =
            |(moves, _): &&(&str, _)| betza::parse(moves).is_ok_and(|own| sorted(own) == legs);
        let figure = match FIGURES.iter().find(fits) {
            Some((_, "commoner")) if rules.is_royal(kind) || info.letter == 'k' => "king",
            Some(&(_, figure)) if info.turned_from.is_none() => figure,
            _ => GENERIC,
        };
        // Two pieces that differ must not look alike.
        let figure = if *wearers.entry(figure).or_insert(info.letter) == info.letter {
            figure
        } else {
            GENERIC
        };
        let is_named_so = figure != GENERIC && figure.starts_with(info.letter);
        let name = match is_named_so {
            true => figure.to_owned(),
            false => piece_name(rules, Piece::new(Color::Black, kind)),
        };
        (info.symbol.clone(), Figure { figure, name })
    };
    rules.kinds_in_play().iter().map(figure_of).collect()
}

#[cfg(test)]
mod tests {
    use agoge_engine::{language::built_in, with_rules};

    use super::*;

    #[test]
    fn every_figure_is_drawn_and_every_spartan_piece_has_its_own() {
        let sprite = include_str!("../page/pieces.svg");
        for figure in FIGURES.map(|(_, figure)| figure).into_iter().chain(["king", GENERIC]) {
            assert!(sprite.contains(&format!("id=\"{figure}\"")), "{figure}");
        }
        let figures = with_rules!(built_in("spartan").unwrap(), |rules| all(rules));
        assert_eq!(
            ["c", "g", "h", "k", "l", "w"].map(|letter| figures[letter].figure),
            ["captain", "general", "hoplite", "king", "lieutenant", "warlord"]
        );
    }
}

//! The piece keys of the rule language.

/// A piece key: a named piece such as `knight`, a `customPieceN` or `king`. Fairy-Stockfish
/// calls this a piece type.
///
/// Rules attach to the slot, not to the letter: a new piece that takes the knight's letter does
/// not inherit the knight's place among the promotions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Slot(u8);

/// A piece whose key implies its moves.
struct NamedPiece {
    key: &'static str,
    betza: &'static str,
}

/// The named pieces, in the order in which a section's piece keys take effect.
const NAMED: [NamedPiece; 36] = [
    NamedPiece { key: "pawn", betza: "fmWfceF" },
    NamedPiece { key: "knight", betza: "N" },
    NamedPiece { key: "bishop", betza: "B" },
    NamedPiece { key: "rook", betza: "R" },
    NamedPiece { key: "queen", betza: "Q" },
    NamedPiece { key: "fers", betza: "F" },
    NamedPiece { key: "alfil", betza: "A" },
    NamedPiece { key: "fersAlfil", betza: "FA" },
    NamedPiece { key: "silver", betza: "FfW" },
    NamedPiece { key: "aiwok", betza: "RNF" },
    NamedPiece { key: "bers", betza: "RF" },
    NamedPiece { key: "archbishop", betza: "BN" },
    NamedPiece { key: "chancellor", betza: "RN" },
    NamedPiece { key: "amazon", betza: "QN" },
    NamedPiece { key: "knibis", betza: "mNcB" },
    NamedPiece { key: "biskni", betza: "mBcN" },
    NamedPiece { key: "kniroo", betza: "mNcR" },
    NamedPiece { key: "rookni", betza: "mRcN" },
    NamedPiece { key: "shogiPawn", betza: "fW" },
    NamedPiece { key: "lance", betza: "fR" },
    NamedPiece { key: "shogiKnight", betza: "fN" },
    NamedPiece { key: "gold", betza: "WfF" },
    NamedPiece { key: "dragonHorse", betza: "BW" },
    NamedPiece { key: "clobber", betza: "cW" },
    NamedPiece { key: "breakthrough", betza: "fmWfF" },
    NamedPiece { key: "immobile", betza: "" },
    NamedPiece { key: "cannon", betza: "mRcpR" },
    NamedPiece { key: "janggiCannon", betza: "pR" },
    NamedPiece { key: "soldier", betza: "fsW" },
    NamedPiece { key: "horse", betza: "nN" },
    NamedPiece { key: "elephant", betza: "nA" },
    NamedPiece { key: "janggiElephant", betza: "nZ" },
    NamedPiece { key: "banner", betza: "RcpRnN" },
    NamedPiece { key: "wazir", betza: "W" },
    NamedPiece { key: "commoner", betza: "K" },
    NamedPiece { key: "centaur", betza: "KN" },
];
const CUSTOM_SLOTS: u8 = 25;

impl Slot {
    pub const PAWN: Self = Self(0);
    pub const KNIGHT: Self = Self(1);
    pub const BISHOP: Self = Self(2);
    pub const ROOK: Self = Self(3);
    pub const FERS: Self = Self(5);
    pub const SILVER: Self = Self(8);
    pub const BERS: Self = Self(10);
    pub const SHOGI_PAWN: Self = Self(18);
    pub const CANNON: Self = Self(26);
    pub const JANGGI_CANNON: Self = Self(27);
    pub const SOLDIER: Self = Self(28);
    pub const HORSE: Self = Self(29);
    pub const ELEPHANT: Self = Self(30);
    pub const JANGGI_ELEPHANT: Self = Self(31);
    pub const WAZIR: Self = Self(33);
    pub const KING: Self = Self(NAMED.len() as u8 + CUSTOM_SLOTS);
    /// Stands for every piece: `*` in a list of pieces.
    pub const ANY: Self = Self(u8::MAX);

    pub fn all() -> impl Iterator<Item = Self> {
        (0..=Self::KING.0).map(Self)
    }

    pub fn key(self) -> String {
        match NAMED.get(usize::from(self.0)) {
            Some(piece) => piece.key.to_owned(),
            None if self == Self::KING => "king".to_owned(),
            None => format!("customPiece{}", usize::from(self.0) - NAMED.len() + 1),
        }
    }

    /// The piece's name in prose, such as `shogi pawn` for the key `shogiPawn`.
    pub fn name(self) -> String {
        let mut name = String::new();
        for letter in self.key().chars() {
            name.extend(letter.is_ascii_uppercase().then_some(' '));
            name.push(letter.to_ascii_lowercase());
        }
        name
    }

    /// The moves that the key implies; a custom piece has none.
    pub fn usual_betza(self) -> Option<&'static str> {
        let named = NAMED.get(usize::from(self.0)).map(|piece| piece.betza);
        named.or((self == Self::KING).then_some("K"))
    }

    /// The letter by which xiangqi's players know the piece, whatever its letter in a FEN.
    pub fn synonym(self) -> Option<char> {
        match NAMED.get(usize::from(self.0))?.key {
            "horse" => Some('h'),
            "elephant" | "janggiElephant" => Some('e'),
            _ => None,
        }
    }

    pub fn is_custom(self) -> bool {
        self.usual_betza().is_none()
    }

    pub fn mobility_key(self, side: crate::Color) -> String {
        let key = self.key();
        format!("mobilityRegion{side}{}{}", key[..1].to_uppercase(), &key[1..])
    }
}

//! The piece keys of the rule language.

/// A named piece, a `customPieceN` or the king.
///
/// Rules attach to the slot, not to the letter: a new piece that takes the knight's letter does
/// not inherit the knight's place among the promotions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Slot(u8);

/// Key and Betza moves, in the order in which a section's piece keys take effect.
const NAMED: [(&str, &str); 36] = [
    ("pawn", "fmWfceF"),
    ("knight", "N"),
    ("bishop", "B"),
    ("rook", "R"),
    ("queen", "Q"),
    ("fers", "F"),
    ("alfil", "A"),
    ("fersAlfil", "FA"),
    ("silver", "FfW"),
    ("aiwok", "RNF"),
    ("bers", "RF"),
    ("archbishop", "BN"),
    ("chancellor", "RN"),
    ("amazon", "QN"),
    ("knibis", "mNcB"),
    ("biskni", "mBcN"),
    ("kniroo", "mNcR"),
    ("rookni", "mRcN"),
    ("shogiPawn", "fW"),
    ("lance", "fR"),
    ("shogiKnight", "fN"),
    ("gold", "WfF"),
    ("dragonHorse", "BW"),
    ("clobber", "cW"),
    ("breakthrough", "fmWfF"),
    ("immobile", ""),
    ("cannon", "mRcpR"),
    ("janggiCannon", "pR"),
    ("soldier", "fsW"),
    ("horse", "nN"),
    ("elephant", "nA"),
    ("janggiElephant", "nZ"),
    ("banner", "RcpRnN"),
    ("wazir", "W"),
    ("commoner", "K"),
    ("centaur", "KN"),
];
const CUSTOM_SLOTS: u8 = 25;

impl Slot {
    pub const PAWN: Self = Self(0);
    pub const KNIGHT: Self = Self(1);
    pub const ROOK: Self = Self(3);
    pub const SILVER: Self = Self(8);
    pub const SHOGI_PAWN: Self = Self(18);
    pub const JANGGI_CANNON: Self = Self(27);
    pub const SOLDIER: Self = Self(28);
    pub const KING: Self = Self(NAMED.len() as u8 + CUSTOM_SLOTS);
    /// `*` in a list of pieces.
    pub const ANY: Self = Self(u8::MAX);

    pub fn all() -> impl Iterator<Item = Self> {
        (0..=Self::KING.0).map(Self)
    }

    pub fn key(self) -> String {
        match NAMED.get(usize::from(self.0)) {
            Some((key, _)) => (*key).to_owned(),
            None if self == Self::KING => "king".to_owned(),
            None => format!("customPiece{}", usize::from(self.0) - NAMED.len() + 1),
        }
    }

    /// `shogi pawn` for the key `shogiPawn`.
    pub fn name(self) -> String {
        if self.is_custom() {
            return "custom piece".to_owned();
        }
        let mut name = String::new();
        for letter in self.key().chars() {
            name.extend(letter.is_ascii_uppercase().then_some(' '));
            name.push(letter.to_ascii_lowercase());
        }
        name
    }

    /// The moves that the key implies; a custom piece has none.
    pub fn usual_betza(self) -> Option<&'static str> {
        let named = NAMED.get(usize::from(self.0)).map(|(_, betza)| *betza);
        named.or((self == Self::KING).then_some("K"))
    }

    pub fn is_custom(self) -> bool {
        self.usual_betza().is_none()
    }

    pub fn mobility_key(self, side: crate::Color) -> String {
        let key = self.key();
        format!("mobilityRegion{side}{}{}", key[..1].to_uppercase(), &key[1..])
    }
}

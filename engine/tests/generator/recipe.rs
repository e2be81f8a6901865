//! Generated rule sets, each both as data for the plain generator and as text for the engine.

use proptest::prelude::*;
use proptest::sample::select;

/// How a piece travels along its step.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Gait {
    /// At most this number of steps over empty squares; one step is a leap.
    Steps(i32),
    Lame,
    Cannon,
    Grasshopper,
    /// A diagonal step to an empty square, and then a slide straight outwards.
    Bent,
    /// A capture at the end of a slide, and then a slide on.
    Locust,
    /// A capture by a leap, and then the leap back.
    Rifle,
    /// A capture by a step, and then a step ahead, left or right.
    Lion,
}

/// A Betza atom with its range or gait, such as `R2` or `nN`, and what that means.
#[derive(Clone, Copy, Debug)]
pub struct Atom {
    betza: &'static str,
    /// The long and the short side of its step.
    pub shape: (i32, i32),
    pub gait: Gait,
}

const fn atom(betza: &'static str, shape: (i32, i32), gait: Gait) -> Atom {
    Atom { betza, shape, gait }
}

const ATOMS: [Atom; 30] = [
    atom("W", (1, 0), Gait::Steps(1)),
    atom("F", (1, 1), Gait::Steps(1)),
    atom("R", (1, 0), Gait::Steps(99)),
    atom("B", (1, 1), Gait::Steps(99)),
    atom("N", (2, 1), Gait::Steps(1)),
    atom("D", (2, 0), Gait::Steps(1)),
    atom("A", (2, 2), Gait::Steps(1)),
    atom("H", (3, 0), Gait::Steps(1)),
    atom("C", (3, 1), Gait::Steps(1)),
    atom("Z", (3, 2), Gait::Steps(1)),
    atom("R2", (1, 0), Gait::Steps(2)),
    atom("B3", (1, 1), Gait::Steps(3)),
    atom("nA", (2, 2), Gait::Lame),
    atom("nD", (2, 0), Gait::Lame),
    atom("nN", (2, 1), Gait::Lame),
    atom("nZ", (3, 2), Gait::Lame),
    atom("N0", (2, 1), Gait::Steps(99)),
    atom("D0", (2, 0), Gait::Steps(99)),
    atom("A2", (2, 2), Gait::Steps(2)),
    atom("C0", (3, 1), Gait::Steps(99)),
    atom("pN0", (2, 1), Gait::Cannon),
    atom("pR", (1, 0), Gait::Cannon),
    atom("pB", (1, 1), Gait::Cannon),
    atom("gR", (1, 0), Gait::Grasshopper),
    atom("gB", (1, 1), Gait::Grasshopper),
    // A term's mode goes where the `_` is.
    atom("paf_R", (1, 0), Gait::Cannon),
    atom("yafs_F", (1, 1), Gait::Bent),
    atom("caf_B", (1, 1), Gait::Locust),
    atom("cab_N", (2, 1), Gait::Rifle),
    atom("ca_W", (1, 0), Gait::Lion),
];
/// The number of leading [`ATOMS`] that are leaps and straight slides, for which the engine decides
/// legality by masks. The rest make it try each move.
const IN_LINE: usize = 14;
/// The number of leading [`ATOMS`] that have one leg.
const ONE_LEG: usize = 25;

/// An atom with its modifiers.
#[derive(Clone, Copy, Debug)]
pub struct Term {
    pub atom: Atom,
    /// `m` to move only, `c` to capture only, or empty for both.
    pub mode: &'static str,
    /// `f`, `b`, `l` or `r`, or empty for every direction.
    pub direction: &'static str,
}

impl Term {
    pub fn plain(betza: &str) -> Self {
        let atom = *ATOMS.iter().find(|atom| atom.betza == betza).unwrap();
        Self { atom, mode: "", direction: "" }
    }
}

/// The rule of check.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Royalty {
    King,
    /// A `k` is royal while it is its side's only one.
    Last,
    /// At least one of a side's `k`s must be unattacked.
    Duple,
    None,
}

/// A generated variant, and the seed of the game to play in it.
#[derive(Clone, Debug)]
pub struct Recipe {
    pub files: i32,
    pub ranks: i32,
    /// The pieces `a`, `b` and `c`; the others are `k`, `r` and `p`.
    pub pieces: [Vec<Term>; 3],
    pub royalty: Royalty,
    pub cylinder: bool,
    pub drops: bool,
    pub must_capture: bool,
    pub en_passant: bool,
    /// White's first two ranks, then Black's, with `.` for an empty square.
    pub rows: [Vec<char>; 4],
    pub seed: u64,
}

impl Recipe {
    pub fn promotions(&self) -> &'static str {
        if matches!(self.royalty, Royalty::Last | Royalty::Duple) { "abk" } else { "abr" }
    }

    /// The king's file, and where it lands on castling short and long.
    pub fn king_files(&self) -> [i32; 3] {
        [self.files / 2, self.files - 2, 1]
    }

    /// The piece at the start, in upper case for White.
    pub fn start(&self, file: i32, rank: i32) -> Option<char> {
        let row = [0, 1, self.ranks - 1, self.ranks - 2].iter().position(|&at| at == rank)?;
        let letter = match self.rows[row][file as usize] {
            _ if row % 2 == 0 && file == self.king_files()[0] => 'k',
            _ if row % 2 == 0 && (file == 0 || file == self.files - 1) => 'r',
            'k' if self.royalty == Royalty::King => return None,
            '.' => return None,
            letter => letter,
        };
        Some(if row < 2 { letter.to_ascii_uppercase() } else { letter })
    }

    fn fen(&self) -> String {
        let row = |rank| {
            let cells: Vec<_> = (0..self.files).map(|file| self.start(file, rank)).collect();
            let runs = cells.chunk_by(|a, b| a.is_none() && b.is_none());
            runs.map(|run| run[0].map_or(run.len().to_string(), String::from)).collect()
        };
        (0..self.ranks).rev().map(row).collect::<Vec<String>>().join("/") + " w KQkq - 0 1"
    }

    pub fn ini(&self) -> String {
        let Self { files, ranks, cylinder, drops, must_capture, .. } = self;
        let [king, short, long] = self.king_files().map(|file| file + 1);
        let mut text = format!(
            "[generated]\nmaxFile = {files}\nmaxRank = {ranks}\npawn = p\nrook = r\n\
             promotionRegionWhite = *{ranks}\ndoubleStepRegionBlack = *{}\n\
             promotionPieceTypes = {}\npromotionLimit = k:2\ncastlingKingPiece = k\n\
             castlingKingFile = {king}\ncastlingKingsideFile = {short}\n\
             castlingQueensideFile = {long}\npieceDrops = {drops}\ncapturesToHand = {drops}\n\
             cylinder = {cylinder}\nmustCapture = {must_capture}\nstartFen = {}\n",
            ranks - 1,
            self.promotions(),
            self.fen()
        );
        for (index, (letter, terms)) in ('a'..).zip(&self.pieces).enumerate() {
            text += &format!("customPiece{} = {letter}:{}\n", index + 1, betza(terms));
        }
        let pseudo = "commoner = k\nextinctionValue = loss\nextinctionPieceTypes = k\n\
                      extinctionPseudoRoyal = true\n";
        text += &match self.royalty {
            Royalty::King => "king = k\n".to_owned(),
            Royalty::Last => pseudo.to_owned(),
            Royalty::Duple => format!("{pseudo}dupleCheck = true\n"),
            Royalty::None => "commoner = k\n".to_owned(),
        };
        text + if self.en_passant { "" } else { "enPassantRegion = -\n" }
    }
}

fn betza(terms: &[Term]) -> String {
    // Two like capitals side by side would be read as a rider.
    let mode = |term: &Term| if term.mode.is_empty() { "mc" } else { term.mode };
    let spell = |term: &Term| {
        let (earlier, capital) = term.atom.betza.split_once('_').unwrap_or(("", term.atom.betza));
        [term.direction, earlier, mode(term), capital].concat()
    };
    terms.iter().map(spell).collect()
}

fn pieces(atoms: &'static [Atom]) -> impl Strategy<Value = [Vec<Term>; 3]> {
    let term = (
        select(atoms),
        select(&["", "", "m", "c"][..]),
        select(&["", "", "", "f", "b", "l", "r"][..]),
    )
        .prop_map(|(atom, mode, direction)| Term { atom, mode, direction });
    let is_read = |terms: &Vec<Term>| agoge_engine::language::betza::parse(&betza(terms)).is_ok();
    prop::array::uniform3(prop::collection::vec(term, 1..=3).prop_filter("terms clash", is_read))
}

pub fn recipes() -> impl Strategy<Value = Recipe> {
    let row =
        |letters: &str| prop::collection::vec(select(letters.chars().collect::<Vec<_>>()), 16);
    let (back, front) = ("aabbcck.......", "pppppa..");
    (
        prop_oneof![4 => (5..=11, 5..=9), 1 => (11..=16, 11..=16)],
        prop_oneof![
            (pieces(&ATOMS[..IN_LINE]), Just(false)),
            (pieces(&ATOMS[..ONE_LEG]), any::<bool>()),
            (pieces(&ATOMS), Just(false)),
        ],
        select(
            &[
                Royalty::King,
                Royalty::King,
                Royalty::Last,
                Royalty::Duple,
                Royalty::Duple,
                Royalty::None,
            ][..],
        ),
        [0.4, 0.1, 0.8].map(prop::bool::weighted),
        [row(back), row(front), row(back), row(front)],
        any::<u64>(),
    )
        .prop_map(
            |(
                (files, ranks),
                (pieces, cylinder),
                royalty,
                [drops, must_capture, en_passant],
                rows,
                seed,
            )| {
                let drops = drops && matches!(royalty, Royalty::King | Royalty::None);
                Recipe {
                    files,
                    ranks,
                    pieces,
                    royalty,
                    cylinder,
                    drops,
                    must_capture,
                    en_passant,
                    rows,
                    seed,
                }
            },
        )
}

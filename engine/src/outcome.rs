//! How a game ended.

use std::ops::Neg;

use serde::{Deserialize, Serialize};

use crate::Color;

/// A game's result from one player's point of view.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Payoff {
    Loss = -1,
    Draw = 0,
    Win = 1,
}

impl Payoff {
    /// 1 for a win, 0 for a draw and -1 for a loss.
    pub fn value(self) -> f32 {
        f32::from(self as i8)
    }

    /// The tournament score: 1 for a win, a half for a draw and 0 for a loss.
    pub fn points(self) -> f64 {
        f64::from(self as i8 + 1) / 2.0
    }
}

impl Neg for Payoff {
    type Output = Self;

    fn neg(self) -> Self {
        match self {
            Self::Loss => Self::Win,
            Self::Draw => Self::Draw,
            Self::Win => Self::Loss,
        }
    }
}

/// Why a game ended. Game files store the position in this list: add to its end only.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Reason {
    /// Stopped at a length cap: neither a win nor a draw.
    Unfinished,
    Checkmate,
    /// Mate of a side with several kings under `dupleCheck`: no move leaves any of them unattacked.
    DupleMate,
    Stalemate,
    FiftyMove,
    /// The fifty-move rule with a limit other than fifty moves.
    NMove,
    Repetition,
    PerpetualCheck,
    BareKings,
    InsufficientMaterial,
    Extinction,
    /// A piece reached its goal, the `flagRegion`.
    Flag,
    CheckCount,
    /// A side has `connectN` pieces in a row.
    Connection,
    /// The count of makruk or ASEAN chess ran out.
    Counting,
    DoublePass,
    PawnDropMate,
    Resignation,
    /// A side's last royal piece was taken, which only the fog allows.
    KingCapture,
    /// An outside engine crashed, hung or broke the rules.
    Forfeit,
    /// A player's clock ran out.
    TimeForfeit,
    /// Another program ended a game that is read from its file.
    Adjudication,
    /// The players of a game that is read from a file agreed to a draw.
    Agreement,
    /// A side passed while the kings faced each other, in janggi.
    Bikjang,
    FullBoard,
    /// A side castled, or lost the right to, under `castlingWins`.
    Castling,
    PerpetualChase,
    /// A side moved one piece there and back too often, under `moveRepetitionIllegal`.
    MoveRepetition,
    /// A mate that shatar's rule does not count: by a knight, or with no shak.
    VoidMate,
}

impl Reason {
    /// The reason's name in JSON.
    pub fn key(self) -> &'static str {
        match self {
            Self::Unfinished => "unfinished",
            Self::Checkmate => "checkmate",
            Self::DupleMate => "duple-mate",
            Self::Stalemate => "stalemate",
            Self::FiftyMove => "fifty-move",
            Self::NMove => "n-move",
            Self::Repetition => "repetition",
            Self::PerpetualCheck => "perpetual-check",
            Self::BareKings => "bare-kings",
            Self::InsufficientMaterial => "insufficient-material",
            Self::Extinction => "extinction",
            Self::Flag => "flag",
            Self::CheckCount => "check-count",
            Self::Connection => "connection",
            Self::Counting => "counting",
            Self::DoublePass => "double-pass",
            Self::PawnDropMate => "pawn-drop-mate",
            Self::Resignation => "resignation",
            Self::KingCapture => "king-capture",
            Self::Forfeit => "forfeit",
            Self::TimeForfeit => "time-forfeit",
            Self::Adjudication => "adjudication",
            Self::Agreement => "agreement",
            Self::Bikjang => "bikjang",
            Self::FullBoard => "full-board",
            Self::Castling => "castling",
            Self::PerpetualChase => "perpetual-chase",
            Self::MoveRepetition => "move-repetition",
            Self::VoidMate => "void-mate",
        }
    }

    /// The reason's name in a sentence: "won by ...", "drawn by ...".
    pub fn words(self) -> &'static str {
        match self {
            Self::Unfinished => "the length cap",
            Self::Checkmate => "checkmate",
            Self::DupleMate => "duple mate",
            Self::Stalemate => "stalemate",
            Self::FiftyMove => "the fifty-move rule",
            Self::NMove => "the n-move rule",
            Self::Repetition => "repetition",
            Self::PerpetualCheck => "the ban on perpetual check",
            Self::BareKings => "bare kings",
            Self::InsufficientMaterial => "insufficient material",
            Self::Extinction => "extinction",
            Self::Flag => "reaching the flag",
            Self::CheckCount => "the check count",
            Self::Connection => "pieces in a row",
            Self::Counting => "the counting rule",
            Self::DoublePass => "two passes",
            Self::PawnDropMate => "the ban on mate by a pawn drop",
            Self::Resignation => "resignation",
            Self::KingCapture => "capture of the king",
            Self::Forfeit => "forfeit",
            Self::TimeForfeit => "time forfeit",
            Self::Adjudication => "adjudication",
            Self::Agreement => "agreement",
            Self::Bikjang => "the facing of the kings",
            Self::FullBoard => "a full board",
            Self::Castling => "the race to castle",
            Self::PerpetualChase => "the ban on perpetual chase",
            Self::MoveRepetition => "the ban on repeating a move",
            Self::VoidMate => "a mate that does not count",
        }
    }
}

/// Who won a game, and why it ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Outcome {
    /// `None` for a draw, and for an unfinished game.
    pub winner: Option<Color>,
    pub reason: Reason,
}

impl Outcome {
    pub const UNFINISHED: Self = Self { winner: None, reason: Reason::Unfinished };

    /// The outcome in which `player` gets `payoff`.
    pub fn new(player: Color, payoff: Payoff, reason: Reason) -> Self {
        let winner = match payoff {
            Payoff::Win => Some(player),
            Payoff::Draw => None,
            Payoff::Loss => Some(!player),
        };
        Self { winner, reason }
    }

    /// The result for `player`. An unfinished game pays as a draw does.
    pub fn payoff(self, player: Color) -> Payoff {
        match self.winner {
            None => Payoff::Draw,
            Some(winner) if winner == player => Payoff::Win,
            Some(_) => Payoff::Loss,
        }
    }

    pub fn is_unfinished(self) -> bool {
        self.reason == Reason::Unfinished
    }

    pub fn is_draw(self) -> bool {
        self.winner.is_none() && !self.is_unfinished()
    }

    /// The result as PGN writes it: `1-0`, `0-1`, `1/2-1/2` or `*`.
    pub fn result(self) -> &'static str {
        match self.winner {
            Some(winner) => winner.pick("1-0", "0-1"),
            None if self.is_unfinished() => "*",
            None => "1/2-1/2",
        }
    }

    /// The outcome in words, such as "White wins by checkmate".
    pub fn sentence(self) -> String {
        let reason = self.reason.words();
        match self.winner {
            Some(winner) => format!("{winner} wins by {reason}"),
            None if self.is_unfinished() => "Unfinished".to_owned(),
            None => format!("Drawn by {reason}"),
        }
    }
}

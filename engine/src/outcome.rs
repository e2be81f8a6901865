//! How a game ended.

use std::ops::Neg;

use serde::{Deserialize, Serialize};

use crate::Color;

/// A result from one player's side.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Payoff {
    Loss = -1,
    Draw = 0,
    Win = 1,
}

impl Payoff {
    pub fn value(self) -> f32 {
        f32::from(self as i8)
    }

    /// 1 for a win, a half for a draw.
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
    DupleMate,
    Stalemate,
    FiftyMove,
    /// The fifty-move rule with another number.
    NMove,
    Repetition,
    PerpetualCheck,
    BareKings,
    InsufficientMaterial,
    Extinction,
    Flag,
    CheckCount,
    Connection,
    Counting,
    DoublePass,
    PawnDropMate,
    Resignation,
    KingCapture,
    /// An outside engine crashed, hung or broke the rules.
    Forfeit,
}

impl Reason {
    /// The name in JSON.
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
        }
    }

    /// The name in a sentence: "won by ...", "drawn by ...".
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
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Outcome {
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

    /// An unfinished game pays as a draw does.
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

    /// `1-0`, `0-1`, `1/2-1/2` or `*`.
    pub fn result(self) -> &'static str {
        match self.winner {
            Some(winner) => winner.pick("1-0", "0-1"),
            None if self.is_unfinished() => "*",
            None => "1/2-1/2",
        }
    }

    /// For example "White wins by checkmate".
    pub fn sentence(self) -> String {
        let reason = self.reason.words();
        match self.winner {
            Some(winner) => format!("{winner} wins by {reason}"),
            None if self.is_unfinished() => "Unfinished".to_owned(),
            None => format!("Drawn by {reason}"),
        }
    }
}

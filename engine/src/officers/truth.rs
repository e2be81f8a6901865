//! The referee's judgement of a report.

/// Whether a report is true, which the referee knows and the general does not.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Truth {
    True,
    /// The officer did capture on that square, but a piece of another kind.
    Misnamed,
    /// The officer has no unclaimed capture on that square.
    Invented,
}

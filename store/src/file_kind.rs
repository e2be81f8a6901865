//! The kinds of binary file that a run holds.

/// What a binary file holds, which decides its magic number and whether it is compressed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum FileKind {
    Net,
    Shard,
    Checkpoint,
}

impl FileKind {
    /// The first bytes of every file of this kind.
    pub(crate) fn magic(self) -> &'static [u8; 8] {
        match self {
            Self::Net => b"AGOGENET",
            Self::Shard => b"AGOGEGAM",
            Self::Checkpoint => b"AGOGECKP",
        }
    }

    /// Checkpoints are left uncompressed: their floats do not shrink enough to be worth the time.
    pub(crate) fn is_compressed(self) -> bool {
        self != Self::Checkpoint
    }
}

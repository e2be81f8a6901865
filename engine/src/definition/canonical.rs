//! The canonical form of a definition, and the hash that names its runs.

use super::keys::{KEYS, Key, LABELS};
use super::{Definition, Slot};
use crate::Board;

/// Fairy-Stockfish's largest board.
const USUAL_GRID: Board = Board { files: 12, ranks: 10 };

impl Definition {
    /// The board on which regions are written out. The hash of any variant that fits the usual
    /// grid depends on its being that one.
    pub fn grid(&self) -> Board {
        let fits = self.last_file < USUAL_GRID.files && self.last_rank < USUAL_GRID.ranks;
        if fits { USUAL_GRID } else { Board::LARGEST }
    }
    /// Keys that make these rules in a section with no parent. Defaults are left out, so that a
    /// key added to the language changes no existing hash.
    pub fn canonical(&self) -> String {
        let mut lines = Vec::new();
        // Defining a piece can itself change a key, so the defaults are taken with the pieces.
        let mut defaults = Self::default();
        for (&slot, piece) in &self.pieces {
            defaults.add_piece(slot, piece.clone());
            let (key, letter) = (slot.key(), piece.letter);
            if slot.usual_betza() == Some(&piece.betza) {
                lines.push(format!("{key} = {letter}\n"));
            } else {
                lines.push(format!("{key} = {letter}:{}\n", piece.betza));
            }
        }
        for (&(slot, side), region) in &self.mobility {
            if self.pieces.contains_key(&slot) {
                let squares = region.text(self.grid());
                lines.push(format!("{} = {squares}\n", Slot::mobility_key(slot, side)));
            }
        }
        lines.extend(self.lines(&KEYS, &defaults));
        lines.sort();
        lines.concat()
    }

    /// The keys that give these labels.
    pub fn label_lines(&self) -> String {
        self.lines(&LABELS, &Self::default()).collect()
    }

    /// A line for each of the keys whose value is not its default.
    fn lines<'a>(&'a self, keys: &'a [Key], defaults: &'a Self) -> impl Iterator<Item = String> {
        let (last_file, last_rank) = (self.last_file, self.last_rank);
        let on_this_grid = Self { last_file, last_rank, ..defaults.clone() };
        keys.iter().filter_map(move |key| {
            let is_size = ["maxFile", "maxRank"].contains(&key.name);
            let default = key.write?(if is_size { defaults } else { &on_this_grid });
            let value = key.write?(self);
            (value != default).then(|| format!("{} = {value}\n", key.name))
        })
    }

    /// FNV-1a of the canonical form.
    pub fn hash(&self) -> u64 {
        let step = |hash: u64, byte| (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3);
        self.canonical().bytes().fold(0xcbf2_9ce4_8422_2325, step)
    }
}

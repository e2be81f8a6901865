//! A player's notes on the enemy: where its pieces were last seen, and which have been taken.

use super::{FogView, Snapshot};
use crate::{Bitboard, Board, Kind, Square};

/// An enemy piece where it was last seen.
#[derive(Clone, Copy)]
struct Ghost {
    square: Square,
    kind: Kind,
    /// The ply of its last sighting.
    seen: usize,
}

/// What one player can remember and infer about the enemy's pieces, from its [`FogView`] alone.
pub struct Memory<B: Bitboard> {
    board: Board,
    latest: Snapshot<B>,
    /// The plies that have been taken in.
    plies: usize,
    /// Every enemy piece that is thought to be alive, in sight or not.
    enemies: Vec<Ghost>,
    taken: [u8; Kind::LIMIT],
    losses: B,
}

impl<B: Bitboard> Memory<B> {
    /// The memory at the start of the view's game, when every enemy piece is known.
    pub fn new(board: Board, view: &FogView<B>) -> Self {
        let ghost = |square| Ghost { square, kind: view.start().piece(square).kind(), seen: 0 };
        let enemies = view.start().own(!view.side()).squares().map(ghost).collect();
        Self {
            board,
            latest: *view.snapshot(0),
            plies: 0,
            enemies,
            taken: [0; Kind::LIMIT],
            losses: B::EMPTY,
        }
    }

    /// Takes in the plies that are new since the last call.
    pub fn follow(&mut self, view: &FogView<B>) {
        self.follow_until(view, view.plies().len());
    }

    /// Takes in the new plies among the game's first `plies`.
    #[inline(never)]
    pub fn follow_until(&mut self, view: &FogView<B>, plies: usize) {
        for observation in &view.plies()[self.plies..plies] {
            let (us, before, after) =
                (view.side(), self.latest.visible(), observation.snapshot.visible());
            if let Some(mv) = observation.own_move {
                if let Some(victim) = before.victim(mv) {
                    self.taken[victim.kind().index()] += 1;
                    if let Some(index) =
                        self.likeliest(victim.kind(), mv.to(), |ghost| ghost.seen == self.plies)
                    {
                        self.enemies.swap_remove(index);
                    }
                }
            } else {
                self.losses = before.own(us) & !after.own(us);
            }
            self.plies += 1;
            self.latest = observation.snapshot;
            self.note_sightings();
        }
    }

    /// A piece seen on a new square is taken to be the nearest of its kind that is not in sight.
    fn note_sightings(&mut self) {
        let (seen, now) = (*self.latest.visible(), self.plies);
        let mut newcomers = seen.own(!self.latest.side());
        for ghost in &mut self.enemies {
            if newcomers.has(ghost.square) && seen.piece(ghost.square).kind() == ghost.kind {
                ghost.seen = now;
                newcomers ^= B::of(ghost.square);
            }
        }
        for square in newcomers.squares() {
            let ghost = Ghost { square, kind: seen.piece(square).kind(), seen: now };
            match self.likeliest(ghost.kind, square, |other| other.seen < now) {
                Some(index) => self.enemies[index] = ghost,
                None => self.enemies.push(ghost),
            }
        }
    }

    /// The index of the eligible enemy of this kind that is likeliest to have come to `near`.
    fn likeliest(
        &self,
        kind: Kind,
        near: Square,
        eligible: impl Fn(&Ghost) -> bool,
    ) -> Option<usize> {
        let alike = self
            .enemies
            .iter()
            .enumerate()
            .filter(|(_, ghost)| ghost.kind == kind && eligible(ghost));
        // A piece whose old square is in sight has certainly moved, so it is preferred.
        let doubt = |ghost: &Ghost| {
            (!self.latest.sight().has(ghost.square), self.board.distance(ghost.square, near))
        };
        alike.min_by_key(|(_, ghost)| doubt(ghost)).map(|(index, _)| index)
    }

    pub fn latest(&self) -> &Snapshot<B> {
        &self.latest
    }

    /// The enemy pieces that are out of sight: where each was last seen, and how many plies ago.
    pub fn ghosts(&self) -> impl Iterator<Item = (Square, Kind, usize)> {
        let unseen = self
            .enemies
            .iter()
            .filter(|ghost| ghost.seen < self.plies || !self.latest.sight().has(ghost.square));
        unseen.map(|ghost| (ghost.square, ghost.kind, self.plies - ghost.seen))
    }

    /// How many of each kind this player has taken.
    pub fn taken(&self) -> impl Iterator<Item = (Kind, usize)> {
        let counts = self.taken.iter().enumerate().filter(|(_, count)| **count > 0);
        counts.map(|(kind, &count)| (Kind::new(kind), count.into()))
    }

    /// Where this player lost pieces on the enemy's last move.
    pub fn losses(&self) -> B {
        self.losses
    }
}

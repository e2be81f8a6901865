//! Making a move.

use crate::definition::Slot;
use crate::{Bitboard, Color, Move, MoveKind, Piece, Position, Rules, Square};

impl<B: Bitboard> Position<B> {
    /// The position after a legal move.
    #[inline(always)]
    pub fn after(&self, rules: &Rules<B>, mv: Move) -> Self {
        let mut next = *self;
        next.play(rules, mv);
        next
    }

    /// Plays a move, which must be legal here: any other may panic.
    #[inline]
    pub fn play(&mut self, rules: &Rules<B>, mv: Move) {
        if rules.places_walls {
            self.play_with_walls(rules, mv)
        } else {
            self.play_without_walls(rules, mv)
        }
    }

    /// Plays a move as a whole turn, even if the rules have a wall follow it.
    #[inline]
    pub(crate) fn play_without_walls(&mut self, rules: &Rules<B>, mv: Move) {
        self.clock = self.clock.saturating_add(1);
        self.en_passant = B::EMPTY;
        let passes = std::mem::take(&mut self.passes);
        self.just_dropped = false;
        let mut captured = None;
        match mv.kind() {
            MoveKind::Castling => self.castle(rules, mv),
            MoveKind::Drop => self.drop_piece(rules, mv),
            MoveKind::Pass => self.pass(rules, mv, passes),
            MoveKind::Meeting => self.meet(rules, mv),
            _ => captured = self.move_piece(rules, mv),
        }
        if rules.has_side_effects {
            self.apply_side_effects(rules, mv, captured);
        }
        self.side = !self.side;
        self.ply = self.ply.saturating_add(1);
    }

    #[inline(always)]
    fn move_piece(&mut self, rules: &Rules<B>, mv: Move) -> Option<Piece> {
        let (from, to) = (mv.from(), mv.to());
        let target = match mv.kind() {
            MoveKind::Plain => to,
            MoveKind::EnPassant => self.en_passant_victim,
            _ => mv.side_victim().map_or(to, |victim| self.clear_landing(rules, mv, victim)),
        };
        // In sittuyin a pawn may promote where it stands.
        let captured = self.at(target).filter(|_| target != from);
        if captured.is_some() {
            self.capture(rules, target);
        }
        let piece = self.remove_piece(rules, from);
        self.put_piece(rules, mv.new_kind().map_or(piece, |kind| Piece::new(self.side, kind)), to);

        if rules.has_second_pawns {
            self.follow_second_pawn(rules, piece, mv);
        }

        let info = rules.info(piece);
        let promotes = mv.kind() == MoveKind::Promotion
            || mv.kind() == MoveKind::Turn && !rules.def.piece_demotion;
        if promotes || info.resets_clock && !rules.reach.quiet_moves(piece, to).usual.has(from) {
            self.clock = 0;
        }
        if info.has_initial_moves && mv.new_kind().is_none() {
            let quiet_moves = rules.reach.quiet_moves(piece, from);
            if (quiet_moves.initial & !quiet_moves.usual).has(to) {
                self.open_en_passant(rules, from, to);
            }
        }
        self.revoke_castling(B::of(from) | B::of(target));
        if captured.is_some() && rules.captures_destroy {
            self.destroy(rules, piece, to);
        }
        captured
    }

    /// Takes the second victim of a side capture, if it lands on one, and gives the first one's square.
    #[cold]
    #[inline(never)]
    fn clear_landing(&mut self, rules: &Rules<B>, mv: Move, victim: Square) -> Square {
        if self.own(!self.side).has(mv.to()) {
            self.capture(rules, mv.to());
            self.revoke_castling(B::of(mv.to()));
        }
        victim
    }

    #[inline(always)]
    fn capture(&mut self, rules: &Rules<B>, square: Square) {
        let piece = self.remove_piece(rules, square);
        self.clock = 0;
        if rules.def.captures_to_hand {
            let mut kind = rules.kind(piece.kind()).in_hand[piece.color()];
            if self.was_a_second_pawn(square) {
                self.toggle_second_pawn(square);
                kind = rules.second_pawns[piece.color()].unwrap_or(kind);
            }
            self.change_hand(!piece.color(), kind, 1);
        }
    }

    /// Marks a second pawn that has just promoted, and keeps the mark with a piece that has one.
    #[cold]
    fn follow_second_pawn(&mut self, rules: &Rules<B>, mover: Piece, mv: Move) {
        let promotes =
            mv.kind() == MoveKind::Promotion && rules.second_pawns[self.side] == Some(mover.kind());
        if self.was_a_second_pawn(mv.from()) {
            self.toggle_second_pawn(mv.from());
            self.toggle_second_pawn(mv.to());
        } else if promotes && !self.forgets_pawns {
            self.toggle_second_pawn(mv.to());
        }
    }

    /// Records the en passant squares that an initial move, such as a double step, has just
    /// crossed.
    fn open_en_passant(&mut self, rules: &Rules<B>, from: Square, to: Square) {
        let them = !self.side;
        let passed = rules.lines.between(from, to) & rules.en_passant_region[them];
        self.en_passant_victim = to;
        self.en_passant = if rules.info(self.piece(to)).is_pawn {
            self.capturable_en_passant(rules, them, passed)
        } else {
            passed | B::of(to) & rules.en_passant_region[them]
        };
    }

    /// The `passed` squares that count as en passant squares. Where only `pawn`s capture en
    /// passant, a square counts only while one of them attacks it.
    pub(crate) fn capturable_en_passant(&self, rules: &Rules<B>, by: Color, passed: B) -> B {
        let custom = |slot: &Slot| *slot != Slot::PAWN && rules.def.pieces.contains_key(slot);
        if passed.is_empty() || rules.def.en_passant_types[by].iter().any(custom) {
            return passed;
        }
        passed.filter(|square| {
            (rules.reach.leap_sources(by, square) & self.own(by)).squares().any(|from| {
                let piece = self.piece(from);
                rules.info(piece).is_pawn && rules.reach.of(piece, from).leap_capture.has(square)
            })
        })
    }

    /// Removes the castling rights of the pieces on the `touched` squares.
    #[inline(always)]
    pub(crate) fn revoke_castling(&mut self, touched: B) {
        if (self.castling & touched).any() {
            self.castling &= !touched;
            self.prune_castling_rights();
        }
    }

    /// Clears a side's castling rights unless both its king and a rook still have one.
    pub(crate) fn prune_castling_rights(&mut self) {
        for side in Color::BOTH {
            let own = self.castling & self.own(side);
            if own.is_single() || !own.has(self.castling_king[side]) {
                self.castling &= !own;
            }
        }
    }

    /// Removes what a capture on `centre` destroys besides its victim. A blast takes the captor and its
    /// neighbours, except for pawns among those and for immune types. Some pieces leave walls.
    #[cold]
    #[inline(never)]
    fn destroy(&mut self, rules: &Rules<B>, captor: Piece, centre: Square) {
        let def = &rules.def;
        let petrifies =
            |piece: Piece| def.petrify_on_capture_types.contains(&rules.kind(piece.kind()).slot);
        let hit = if def.blast_on_capture {
            let around = rules.lines.neighbours(centre) & self.occupied();
            let hit =
                around.filter(|square| !rules.info(self.piece(square)).is_pawn) | B::of(centre);
            hit ^ self.holding(hit, rules.kinds_in(&def.blast_immune_types))
        } else {
            B::from_squares(petrifies(captor).then_some(centre))
        };
        for square in hit.squares() {
            let leaves_a_wall = if square == centre {
                petrifies(self.piece(square))
            } else {
                def.petrify_blast_pieces
            };
            self.capture(rules, square);
            if leaves_a_wall {
                self.toggle_wall(square);
            }
        }
        self.revoke_castling(hit);
    }

    /// Passes the turn. For the halfmove clock, a side with no `king` is taken to have moved its
    /// piece on the lowest square, which may be a pawn.
    #[cold]
    fn pass(&mut self, rules: &Rules<B>, mv: Move, passes_before: u8) {
        self.passes = passes_before.saturating_add(1);
        if self.at(mv.from()).is_some_and(|piece| rules.info(piece).resets_clock) {
            self.clock = 0;
        }
    }

    fn drop_piece(&mut self, rules: &Rules<B>, mv: Move) {
        let piece = self.mover(mv);
        let held = rules.kind(piece.kind()).turned_from.unwrap_or(piece.kind());
        if !rules.def.free_drops {
            self.change_hand(self.side, held, -1);
        }
        self.put_piece(rules, piece, mv.to());
        self.clock = 0;
        self.just_dropped = true;
    }

    #[cold]
    #[inline(never)]
    fn castle(&mut self, rules: &Rules<B>, mv: Move) {
        let (king_to, rook_to) = rules.castling_targets(mv);
        let (king, rook) = (self.remove_piece(rules, mv.from()), self.remove_piece(rules, mv.to()));
        self.castling &= !(B::of(mv.from()) | B::of(mv.to()) | self.own(self.side));
        self.put_piece(rules, king, king_to);
        self.put_piece(rules, rook, rook_to);
        if rules.def.opposite_castling {
            let their_king = self.castling_king[!self.side];
            let same_wing =
                |rook| rook != their_king && (rook > their_king) == (mv.to() > mv.from());
            self.revoke_castling(self.castling.filter(same_wing));
        }
    }
}

impl<B: Bitboard> Rules<B> {
    /// The squares on which king and rook end up. Both are on the board, or the right would not
    /// have been granted.
    pub(crate) fn castling_targets(&self, mv: Move) -> (Square, Square) {
        let rank = self.board.rank(mv.from());
        let side = if rank == self.def.castling_rank { Color::White } else { Color::Black };
        let (king, rook) = self.castling_files(side, mv.to() > mv.from());
        (self.board.square(king, rank), self.board.square(rook, rank))
    }

    /// The files on which king and rook end up. They may be off the board.
    pub fn castling_files(&self, side: Color, kingside: bool) -> (u8, u8) {
        let (short, long) =
            (self.def.castling_kingside_file[side], self.def.castling_queenside_file[side]);
        if kingside { (short, short.wrapping_sub(1)) } else { (long, long + 1) }
    }

    /// The square on which the moving piece ends up. For castling that is the king's destination,
    /// whereas [`Move::to`] is the rook's square.
    #[inline(always)]
    pub fn landing(&self, mv: Move) -> Square {
        if mv.kind() == MoveKind::Castling { self.castling_targets(mv).0 } else { mv.to() }
    }
}

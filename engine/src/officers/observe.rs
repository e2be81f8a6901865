//! What a ply does to the commands, and what it puts in each officer's sight and notebook.

use super::headquarters::Capture;
use super::{Headquarters, Mark, News, Note, Track};
use crate::{Bitboard, Move, MoveKind, Position, Square};

impl<B: Bitboard> Headquarters<'_, B> {
    /// Plays a legal move of either side, and updates every officer's command, sight and notebook.
    #[inline(never)]
    pub(crate) fn observe(&mut self, mv: Move) {
        let (rules, before) = (self.rules, self.board);
        self.board.play(rules, mv);
        self.plies += 1;
        // Each piece that moves: from where, and to where.
        let mut displacements = vec![(mv.from(), rules.landing(mv))];
        if mv.kind() == MoveKind::Castling {
            displacements.push((mv.to(), rules.castling_targets(mv).1));
        }
        let is_ours = before.side == self.side;
        for officer in 0..self.officers.len() {
            let view = &mut self.officers[officer];
            view.plies = self.plies.min(u16::MAX.into()) as u16;
            view.tracks.clear();
            if is_ours {
                self.note_own_move(officer, &before, mv, &displacements);
            } else if rules.def.contacts {
                let sight =
                    self.sight_of(self.officers[officer].command & self.board.own(self.side));
                let seen = displacements
                    .iter()
                    .filter(|&&(_, to)| sight.has(to) && self.board.own(!self.side).has(to));
                let tracks =
                    seen.filter_map(|&(from, to)| Some((to, Track::of(rules.board, from, to)?)));
                self.officers[officer].tracks.extend(tracks);
            }
            self.note_losses(officer, &before, displacements.iter().filter(|_| is_ours));
            self.look(officer);
            self.note_sightings(officer);
            let notebook = &mut self.officers[officer].notebook;
            notebook.drain(..notebook.len().saturating_sub(rules.def.notebook.into()));
        }
        self.ask_for_reports(if is_ours { 0 } else { usize::MAX });
    }

    fn note(&mut self, officer: usize, news: News) {
        let view = &mut self.officers[officer];
        view.notebook.push(Note { ply: view.plies, news });
    }

    fn note_own_move(
        &mut self,
        officer: usize,
        before: &Position<B>,
        mv: Move,
        displacements: &[(Square, Square)],
    ) {
        let (def, view) = (&self.rules.def, &mut self.officers[officer]);
        let (command, to) = (view.command, displacements[0].1);
        let his = || displacements.iter().filter(|(from, _)| command.has(*from));
        his().for_each(|&(from, _)| view.chart.clear(from, view.plies));
        view.command = command & !B::from_squares(his().map(|step| step.0))
            | B::from_squares(his().map(|step| step.1));
        if !command.has(mv.from()) {
            return;
        }
        view.last_move = Some((mv, view.plies));
        let victim = before.victim(mv).map(|victim| victim.kind());
        let kind = victim.filter(|_| !def.contacts);
        if let Some(victim) = victim {
            view.captures |= B::of(to);
            view.chart.strike(to, Mark { color: !self.side, kind, ply: view.plies });
            self.unclaimed.push(Capture { officer, square: to, victim });
        }
        self.note(officer, News::Moved { kind: before.mover(mv).kind(), from: mv.from(), to });
        if victim.is_some() && !def.claims {
            self.note(officer, News::Took { kind, square: to });
        }
    }

    /// Notes the officer's pieces that this ply has removed. A piece can be lost on its own move,
    /// in a blast, and `displacements` then gives the square that it came from.
    fn note_losses<'j>(
        &mut self,
        officer: usize,
        before: &Position<B>,
        displacements: impl Iterator<Item = &'j (Square, Square)> + Clone,
    ) {
        for square in (self.officers[officer].command & !self.board.own(self.side)).squares() {
            let origin =
                displacements.clone().find(|step| step.1 == square).map_or(square, |step| step.0);
            let (kind, view) = (before.piece(origin).kind(), &mut self.officers[officer]);
            view.command ^= B::of(square);
            view.chart.strike(square, Mark { color: self.side, kind: Some(kind), ply: view.plies });
            self.note(officer, News::Lost { kind, square });
        }
    }

    #[inline(never)]
    fn sight_of(&self, pieces: B) -> B {
        let rule = self.rules.def.sight.expect("officers and contacts need a fog");
        pieces
            .squares()
            .fold(pieces, |sight, from| sight | self.board.sight_from(self.rules, rule, from))
    }

    /// Updates an officer's sight and chart with what his own pieces see.
    pub(super) fn look(&mut self, officer: usize) {
        let (board, sight) = (self.rules.board, self.sight_of(self.officers[officer].command));
        let view = &mut self.officers[officer];
        view.sight = sight;
        let are_unidentified = self.board.own(!self.side).filter(|_| self.rules.def.contacts);
        // A contact is taken for whatever enemy was last known where it is, or where it came from.
        let guess = |square| {
            let track = view.tracks.iter().find(|(at, _)| *at == square);
            let origin = track.map_or(Some(square), |(_, track)| track.origin(board, square));
            view.chart.at(origin?).filter(|mark| mark.color != view.side)?.kind
        };
        let mark = |square| {
            let piece = self.board.piece(square);
            let kind =
                if are_unidentified.has(square) { guess(square) } else { Some(piece.kind()) };
            (square, Mark { color: piece.color(), kind, ply: view.plies })
        };
        let marks: Vec<_> = (sight & self.board.occupied()).squares().map(mark).collect();
        (sight & !self.board.occupied())
            .squares()
            .for_each(|square| view.chart.clear(square, view.plies));
        // Pieces that have not moved are charted first, so that none of them is taken to have moved
        // to a newcomer's square.
        let (old, new): (Vec<_>, Vec<_>) = marks.into_iter().partition(|&(square, mark)| {
            view.chart
                .at(square)
                .is_some_and(|old| (old.color, old.kind) == (mark.color, mark.kind))
        });
        old.into_iter().chain(new).for_each(|(square, mark)| view.chart.place(square, mark));
    }

    fn note_sightings(&mut self, officer: usize) {
        let enemies = self.officers[officer].sight & self.board.own(!self.side);
        for square in (enemies & !std::mem::replace(&mut self.sighted[officer], enemies)).squares()
        {
            let view = &self.officers[officer];
            let observers =
                view.command.squares().filter(|&from| self.sight_of(B::of(from)).has(square));
            let news = News::Seen {
                kind: Some(self.board.piece(square).kind()).filter(|_| !self.rules.def.contacts),
                square,
                observer: observers
                    .min_by_key(|&from| self.rules.board.distance(from, square))
                    .unwrap_or(square),
                track: view.tracks.iter().find(|(at, _)| *at == square).map(|&(_, track)| track),
            };
            self.note(officer, news);
        }
    }
}

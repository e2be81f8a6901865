//! A turn as the referee announces it. Both sides hear the same.

use super::Deed;
use crate::definition::Parties;
use crate::describe::words;
use crate::{Bitboard, Color, Kind, KindSet, Move, Position, Rules, Square};

/// One turn after the set-up.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Event {
    pub side: Color,
    pub from: Square,
    pub to: Square,
    pub meeting: Option<Meeting>,
}

/// What both sides learn of a meeting.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Meeting {
    pub deed: Deed,
    pub target: Square,
    /// The kinds of the two pieces, where the meeting names or shows them.
    pub asker: Option<Kind>,
    pub asked: Option<Kind>,
    /// Each piece that is removed, with its kind if that is shown.
    pub removed: Vec<(Square, Color, Option<Kind>)>,
}

impl Event {
    /// The announcement of a legal move in the true position.
    pub fn of<B: Bitboard>(rules: &Rules<B>, position: &Position<B>, mv: Move) -> Self {
        let meeting = mv.met().map(|target| {
            let (def, mut there) = (&rules.def, *position);
            let removed = there.approach(rules, mv, target);
            let kind = |square| there.piece(square).kind();
            let deed = rules.deed(kind(mv.to()), kind(target));
            let shown = |square, is_named: bool| {
                (is_named && deed == Deed::Ask || def.shows_removed && removed.has(square))
                    .then(|| kind(square))
            };
            Meeting {
                deed,
                target,
                asker: shown(mv.to(), def.meeting_names.asker),
                asked: shown(target, def.meeting_names.asked),
                removed: removed
                    .squares()
                    .map(|at| (at, there.piece(at).color(), def.shows_removed.then(|| kind(at))))
                    .collect(),
            }
        });
        Self { side: position.side, from: mv.from(), to: mv.to(), meeting }
    }

    /// The meeting in sentences without their full stops. There are none for a silent move.
    pub fn words<B: Bitboard>(&self, rules: &Rules<B>) -> Vec<String> {
        let Some(meeting) = &self.meeting else { return Vec::new() };
        let name =
            |kind: Option<Kind>| kind.map_or("piece".to_owned(), |kind| words::name(rules, kind));
        let piece = |side: Color, kind, square| {
            format!("{side}'s {} on {}", name(kind), rules.board.name(square))
        };
        let (asker, asked) = (
            piece(self.side, meeting.asker, self.to),
            piece(!self.side, meeting.asked, meeting.target),
        );
        let mut sentences = vec![match meeting.deed {
            Deed::Ask => format!("{asker} asks {asked}"),
            Deed::Fire => format!("{asker} is fired at {asked}"),
            Deed::Explode => format!("{asker} explodes"),
            Deed::SetOff => format!("{asker} asks {asked}, which explodes"),
        }];
        for side in [self.side, !self.side] {
            let mut lost: Vec<_> =
                meeting.removed.iter().filter(|lost| lost.1 == side).map(|lost| lost.2).collect();
            lost.sort();
            let groups = lost
                .chunk_by(|a, b| a == b)
                .map(|like| crate::text::counted(like.len() as u64, &name(like[0])));
            sentences.extend(
                (!lost.is_empty()).then(|| format!("{side} loses {}", words::list(groups, "and"))),
            );
        }
        sentences.extend(meeting.removed.is_empty().then(|| "Nothing is removed".to_owned()));
        sentences
    }
}

impl Meeting {
    /// Which of its two pieces are removed. The asker stands on `at`.
    pub(super) fn losers(&self, at: Square) -> Parties {
        let falls = |square| self.removed.iter().any(|lost| lost.0 == square);
        Parties { asker: falls(at), asked: falls(self.target) }
    }

    /// Those of the kinds of the asker, and of the asked, with which the meeting could have gone as it did.
    pub(super) fn narrow<B: Bitboard>(
        &self,
        rules: &Rules<B>,
        at: Square,
        [askers, asked]: [KindSet; 2],
    ) -> [KindSet; 2] {
        let fits = |asker, asked| {
            !rules.ranks.silent.has(asker)
                && rules.deed(asker, asked) == self.deed
                && (self.deed == Deed::Explode || rules.losers(asker, asked) == self.losers(at))
        };
        let (askers, asked) =
            (self.asker.map_or(askers, KindSet::of), self.asked.map_or(asked, KindSet::of));
        [
            askers.filter(|first| asked.iter().any(|second| fits(first, second))),
            asked.filter(|second| askers.iter().any(|first| fits(first, second))),
        ]
    }
}

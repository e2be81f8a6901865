//! What a side can expect of a meeting, by the counts left.

use super::{Deed, Knowledge};
use crate::{Bitboard, Kind, KindSet, Rules, Square};

/// In an [`edge`](Knowledge::edge), no piece counts for more than this, or the chance of a vital one would drown the rest.
const MOST_WORTH: f32 = 3.0;

/// The expected result of a meeting. It leaves out any further blasts that one sets off.
#[derive(Clone, Copy, Debug, Default)]
pub struct Prospect {
    /// The worth of the enemy's pieces that are removed, less that of the side's own.
    pub gain: f32,
    /// The chance that the asker is removed, and that the asked is.
    pub falls: f32,
    pub fells: f32,
    /// The enemy's vital pieces that are removed, less the side's own.
    pub vitals: f32,
    /// Whether the enemy loses more pieces than the side does, whatever they are.
    pub is_sure_win: bool,
}

impl<B: Bitboard> Knowledge<'_, B> {
    /// The chance that the enemy piece with this number is one of these kinds.
    pub fn chance_of(&self, number: usize, kinds: KindSet) -> f32 {
        kinds.iter().map(|kind| self.chances[number][kind.index()]).sum()
    }

    /// What the enemy piece with this number can be expected to be worth.
    pub fn worth_of(&self, rules: &Rules<B>, number: usize) -> f32 {
        self.chances[number]
            .iter()
            .zip(rules.ranks.worth)
            .map(|(chance, worth)| chance * worth)
            .sum()
    }

    /// The prospect of the piece on `from`, if it goes to `at` and meets the enemy on `target`.
    pub fn prospect(&self, rules: &Rules<B>, from: Square, at: Square, target: Square) -> Prospect {
        let (table, asker, number) =
            (&rules.ranks, self.kind_on(from), self.dossier.number(target));
        if table.exploding.has(asker) {
            return self.prospect_of_a_blast(rules, from, at);
        }
        let mut prospect = Prospect { is_sure_win: true, ..Prospect::default() };
        for asked in self.suspects[number].iter() {
            let (chance, losers) =
                (self.chances[number][asked.index()], rules.losers(asker, asked));
            let [falls, fells] =
                [losers.asker, losers.asked].map(|is_removed| chance * f32::from(is_removed));
            prospect.gain +=
                fells * table.worth[asked.index()] - falls * table.worth[asker.index()];
            prospect.vitals += fells * f32::from(table.vital.has(asked))
                - falls * f32::from(table.vital.has(asker));
            prospect.falls += falls;
            prospect.fells += fells;
            prospect.is_sure_win &= losers.asked && !losers.asker;
        }
        prospect
    }

    /// The prospect of the piece on `from`, if it explodes on `at`.
    #[inline(never)]
    pub fn prospect_of_a_blast(&self, rules: &Rules<B>, from: Square, at: Square) -> Prospect {
        let (table, is_spent) = (&rules.ranks, rules.def.weapons_are_spent);
        let covered =
            |side| rules.in_blast(self.side, at, self.dossier.occupied[side]) & !B::of(from);
        let (mut prospect, mut lead) =
            (Prospect { falls: is_spent.into(), fells: 1.0, ..Prospect::default() }, 0);
        for number in covered(!self.side).squares().map(|square| self.dossier.number(square)) {
            prospect.gain +=
                self.worth_of(rules, number) * (1.0 - self.chance_of(number, table.blast_immune));
            prospect.vitals +=
                self.chance_of(number, table.vital.filter(|kind| !table.blast_immune.has(kind)));
            lead += i32::from((self.suspects[number] & table.blast_immune).is_empty());
        }
        let own = covered(self.side)
            .squares()
            .map(|square| self.kind_on(square))
            .filter(|&kind| !table.blast_immune.has(kind));
        for kind in own.chain(is_spent.then(|| self.kind_on(from))) {
            prospect.gain -= table.worth[kind.index()];
            prospect.vitals -= f32::from(table.vital.has(kind));
            lead -= 1;
        }
        Prospect { is_sure_win: lead > 0 && prospect.vitals >= 0.0, ..prospect }
    }

    /// The worth that one of the side's kinds can expect to gain from a question to or from the enemy piece with
    /// this number.
    pub fn edge(&self, rules: &Rules<B>, own: Kind, number: usize) -> f32 {
        let table = &rules.ranks;
        let worth = |kind: Kind, is_removed: bool| {
            table.worth[kind.index()].min(MOST_WORTH) * f32::from(is_removed)
        };
        let against = |enemy: Kind| {
            if !table.silent.has(own) && rules.deed(own, enemy) != Deed::Explode {
                let losers = rules.losers(own, enemy);
                worth(enemy, losers.asked) - worth(own, losers.asker)
            } else if !table.silent.has(enemy) {
                let losers = rules.losers(enemy, own);
                worth(enemy, losers.asker) - worth(own, losers.asked)
            } else {
                0.0
            }
        };
        self.suspects[number]
            .iter()
            .map(|enemy| self.chances[number][enemy.index()] * against(enemy))
            .sum()
    }
}

//! The rules of hidden ranks, in plain words.

use super::words::{self, Sentences};
use crate::definition::{EscortRule, Parties};
use crate::{Bitboard, Color, Kind, KindSet, Rules};

fn named<B: Bitboard>(rules: &Rules<B>, kinds: KindSet, conjunction: &str) -> String {
    words::list(kinds.iter().map(|kind| words::name(rules, kind)), conjunction)
}

fn parties(parties: Parties) -> &'static str {
    match parties {
        Parties::BOTH => "both pieces",
        Parties::ASKER => "the piece that asks",
        Parties::ASKED => "the piece that is asked",
        Parties::NEITHER => "neither piece",
    }
}

pub fn describe<B: Bitboard>(rules: &Rules<B>, sentences: &mut Sentences) {
    let (def, table) = (rules.definition(), rules.ranks());
    let region = words::by_side(&Color::BOTH, |side| words::squares(rules, def.drop_region[side]));
    sentences.add(format!("Each side first places all its pieces in secret, on {region}."));
    sentences.add("A side sees where every enemy piece is, and not what it is.");
    sentences.add(format!(
        "In a turn, one piece moves to an empty square, or meets an enemy on a square that it could capture on{}.",
        if def.move_and_meet { ", or moves and then meets one" } else { "" }
    ));
    sentences.add(format!(
        "A piece that meets an enemy asks what it is, and the weaker is removed. That names {}.",
        parties(def.meeting_names)
    ));
    sentences.add(format!(
        "If neither is the stronger, the question removes {}.",
        parties(def.tie_removes)
    ));
    sentences.add(if def.winner_advances {
        "A piece that asks and wins takes the loser's square."
    } else {
        "A winner stays where it is."
    });
    sentences.add(if def.shows_removed {
        "Every piece that is removed is shown to both sides."
    } else {
        "A piece that is removed is not shown."
    });
    let spent = if def.weapons_are_spent { ", and is spent" } else { "" };
    let but = |immune: KindSet| {
        if immune.is_empty() {
            String::new()
        } else {
            format!(" but a {}", named(rules, immune, "or"))
        }
    };
    sentences.add_if(
        !table.firing.is_empty(),
        format!(
            "A {} is fired instead of asking: it removes any piece{}{spent}.",
            named(rules, table.firing, "or"),
            but(rules.kinds_in(&def.fire_immune_types))
        ),
    );
    if !table.exploding.is_empty() {
        let ([forward, right, back, left], bomb) =
            (def.blast_reach, named(rules, table.exploding, "or"));
        sentences.add(format!(
            "The {bomb} explodes instead of asking{spent}. It removes every piece{} of both sides up to {forward} squares forward, {right} to the right, {back} back and {left} to the left, as its owner sees the board.",
            but(rules.kinds_in(&def.blast_immune_types))
        ));
        sentences.add_if(def.chain_blasts, format!("Another {bomb} in the blast goes off too."));
        sentences
            .add_if(def.explodes_when_asked, format!("The {bomb} also goes off when it is asked."));
    }
}

/// What a kind's card says of its count and its meetings.
pub fn notes<B: Bitboard>(rules: &Rules<B>, kind: Kind, owners: &[Color], notes: &mut Sentences) {
    let (def, table, all) = (rules.definition(), rules.ranks(), rules.kinds_in_play());
    notes.add(format!(
        "a side has {}",
        words::by_side(owners, |side| rules.start().in_hand(side, kind).to_string())
    ));
    let (escorts, askers) = (table.escorts[kind.index()], all.filter(|other| table.asks(other)));
    let when = match def.escort_touches {
        EscortRule::Before => "from",
        EscortRule::After => "to",
        EscortRule::Both => "from and to",
    };
    let whose = if def.enemy_escorts { "either" } else { "its own" };
    notes.add_if(
        !escorts.is_empty(),
        format!(
            "moves only {when} a square that touches a {} of {whose} side",
            named(rules, escorts, "or")
        ),
    );
    let asking =
        all.filter(|other| table.asks(kind) && rules.losers(kind, other) == Parties::ASKED);
    let asked = askers.filter(|other| rules.losers(other, kind) == Parties::ASKER);
    let only_asking = asking.filter(|other| table.asks(other) && !asked.has(other));
    let always =
        all.filter(|other| (asking.has(other) || asked.has(other)) && !only_asking.has(other));
    notes.add_if(!always.is_empty(), format!("beats {}", named(rules, always, "and")));
    notes.add_if(
        !only_asking.is_empty(),
        format!("beats {} if it is the one to ask", named(rules, only_asking, "and")),
    );
    notes.add_if(!table.asks(kind), "never asks");
    let sinks = askers.iter().any(|other| rules.losers(other, kind) == Parties::BOTH);
    notes.add_if(!table.asks(kind) && sinks, "goes down with an asker that does not beat it");
}

//! All that a page must be told of a variant to draw it, since a page knows no rules.

use agoge_engine::describe::describe;
use agoge_engine::picture::{Frame, figures};
use agoge_engine::{Variant, with_rules};
use serde_json::{Value, json};

use crate::seats;

/// The variant's board, pieces, seats and rules in words, as a JSON object.
pub fn card(variant: &Variant) -> Value {
    with_rules!(variant, |rules| {
        let description = describe(rules);
        let sentences = [&description.special_rules, &description.wins, &description.draws];
        json!({
            "name": variant.name,
            "files": description.files,
            "ranks": description.ranks,
            "fog": !rules.game_type().perfect_information,
            "has_contacts": rules.definition().contacts,
            "has_hidden_ranks": rules.definition().hidden_ranks,
            "introduction": description.introduction,
            "pockets": rules.definition().uses_hands(),
            "start": Frame::of(rules, rules.start()),
            "seats": seats(variant),
            "figures": figures(rules),
            "pieces": description.pieces,
            "rules": sentences.into_iter().flatten().collect::<Vec<_>>(),
        })
    })
}

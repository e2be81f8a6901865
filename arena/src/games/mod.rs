//! The players of each kind of game, and the one place that chooses among them.

mod fog;
mod material;
pub mod officers;
mod open;

use agoge_engine::{Bitboard, GameKind, Rules};
use agoge_net::Net;

use crate::player::Player;
use crate::spec::{Baseline, NetPlay, PlayerSpec};

/// The reason why a player cannot play these rules, if there is one. `name` is the variant's.
pub fn objection<B: Bitboard>(spec: &PlayerSpec, rules: &Rules<B>, name: &str) -> Option<String> {
    let game_type = rules.game_type();
    Some(match (spec, game_type.kind) {
        (PlayerSpec::Baseline(Baseline::Belief), GameKind::Open) => {
            format!("`belief` plays only in the fog, and `{name}` has none")
        }
        (PlayerSpec::Baseline(Baseline::Belief), GameKind::Officers) => format!(
            "`belief` does not play with officers or contacts: the baselines of `{name}` are `random` and `greedy`"
        ),
        (PlayerSpec::Engine(_), _) if !game_type.perfect_information => format!(
            "`{name}` is played in the fog, and UCI and XBoard would show an engine the whole board"
        ),
        _ => return None,
    })
}

pub(crate) fn baseline<'a, B: Bitboard>(
    rules: &'a Rules<B>,
    baseline: Baseline,
) -> Box<dyn Player<B> + 'a> {
    match rules.game_type().kind {
        GameKind::Open => open::baseline(rules, baseline),
        GameKind::Fog => fog::baseline(rules, baseline),
        GameKind::Officers => officers::baseline(rules, baseline),
    }
}

pub(crate) fn learned<'a, B: Bitboard>(
    rules: &'a Rules<B>,
    net: &'a Net<'a, B>,
    play: NetPlay,
) -> Box<dyn Player<B> + 'a> {
    match rules.game_type().kind {
        GameKind::Open => Box::new(open::Searching::new(rules, net, play.search)),
        GameKind::Fog => Box::new(fog::searching(rules, net, play.search)),
        GameKind::Officers => Box::new(officers::Learned::for_play(net, play)),
    }
}

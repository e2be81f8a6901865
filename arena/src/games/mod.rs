//! The players of each kind of game, and the one place that chooses among them.

mod fog;
mod material;
pub mod officers;
mod open;
mod ranks;

use agoge_engine::{Bitboard, GameKind, Rules};
use agoge_net::Net;

use crate::player::Player;
use crate::script::Script;
use crate::spec::{Baseline, NetPlay, PlayerSpec};

/// The reason why a player cannot play these rules, if there is one. `name` is the variant's.
pub fn objection<B: Bitboard>(spec: &PlayerSpec, rules: &Rules<B>, name: &str) -> Option<String> {
    let game_type = rules.game_type();
    Some(match (spec, game_type.kind) {
        (PlayerSpec::Baseline(Baseline::Belief), GameKind::Open) => {
            format!("`belief` plays only in the fog or with hidden ranks, and `{name}` has neither")
        }
        (PlayerSpec::Baseline(Baseline::Belief), GameKind::Officers) => format!(
            "`belief` does not play with officers or contacts: the baselines of `{name}` are `random` and `greedy`"
        ),
        (PlayerSpec::Engine(_), _) if !game_type.perfect_information => format!(
            "`{name}` is played {}, and UCI and XBoard would show an engine the whole board",
            game_type.setting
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
        GameKind::Ranks => ranks::baseline(rules, baseline),
    }
}

/// The player that takes the turns for which a script has no move to impose.
pub(crate) fn scripted<'a, B: Bitboard>(
    rules: &'a Rules<B>,
    script: &Script,
) -> Box<dyn Player<B> + 'a> {
    match rules.game_type().kind {
        GameKind::Open | GameKind::Fog | GameKind::Officers => baseline(rules, Baseline::Greedy),
        GameKind::Ranks => ranks::scripted(rules, script),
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
        GameKind::Ranks => Box::new(ranks::Learned::new(net, play.search)),
    }
}

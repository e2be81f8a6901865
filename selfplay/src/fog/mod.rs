//! Play in the fog. Every player here is given a [`View`] and never the game.
//! `docs/fog.md` explains the method.

mod baselines;
mod belief;
mod memory;
mod mind;
mod repair;
mod search;

use agoge_engine::fog::{Referee, View};
use agoge_engine::{Bitboard, Game, Rules};
pub use belief::{Belief, EnemyModel, Particle, Uniform};
pub use memory::Memory;
pub use search::{FogOptions, FogSearcher};

use crate::net::Encoder;
use crate::player::{Decision, Player, Style, Withdrawal};
use crate::{Rng, Stop};

/// Plays one side of one game.
trait FogPlayer<B: Bitboard> {
    fn decide(&mut self, view: &View<B>, rng: &mut Rng) -> Decision;

    /// From now on, a long think is cut short when `stop` falls due.
    fn heed(&mut self, _stop: &Stop) {}
}

/// The one place where a game meets a player in the fog: a referee stands between them.
struct Blindfolded<'r, B: Bitboard, P> {
    referee: Option<Referee<'r, B>>,
    rules: &'r Rules<B>,
    player: P,
}

impl<B: Bitboard, P: FogPlayer<B>> Player<B> for Blindfolded<'_, B, P> {
    fn decide(&mut self, game: &Game<B>, rng: &mut Rng) -> Result<Decision, Withdrawal> {
        let side = game.position().side_to_move();
        let referee =
            self.referee.get_or_insert_with(|| Referee::new(self.rules, *game.start(), side));
        Ok(self.player.decide(referee.report(game), rng))
    }

    fn prepare(&mut self, _: &Game<B>, stop: &Stop) -> Result<(), Withdrawal> {
        self.player.heed(stop);
        Ok(())
    }
}

pub(crate) fn player<'a, B: Bitboard>(
    style: Style<'a>,
    encoder: &'a Encoder<'a, B>,
) -> Box<dyn Player<B> + Send + 'a> {
    fn seat<'a, B: Bitboard>(
        rules: &'a Rules<B>,
        player: impl FogPlayer<B> + Send + 'a,
    ) -> Box<dyn Player<B> + Send + 'a> {
        Box::new(Blindfolded { referee: None, rules, player })
    }
    let rules = encoder.rules();
    match style {
        Style::Random => seat(rules, baselines::Random::new(rules)),
        Style::Greedy | Style::Scripted(_) => seat(rules, baselines::Counter::on_the_view(rules)),
        Style::Belief => seat(rules, baselines::Counter::with_belief(rules)),
        Style::Search(net, options) => seat(rules, FogSearcher::new(encoder, net, options)),
        Style::External(_) | Style::Unread(_) => unreachable!("neither is seated in a plain fog"),
    }
}

impl<B: Bitboard> FogPlayer<B> for FogSearcher<'_, B> {
    fn decide(&mut self, view: &View<B>, rng: &mut Rng) -> Decision {
        self.search(view, rng).into()
    }

    fn heed(&mut self, stop: &Stop) {
        self.stop = stop.clone();
    }
}

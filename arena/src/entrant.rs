//! Turns the description of a player into one that can play a game.

use std::sync::Arc;

use agoge_engine::random::Rng;
use agoge_engine::session::{Session, Step};
use agoge_engine::{Bitboard, Game, Rules, compiled_once};
use agoge_net::Net;
use agoge_search::Stop;
use rand::RngExt;
use rand::seq::IndexedRandom;

use crate::external::Engine;
use crate::games;
use crate::player::{Decision, HAS_A_MOVE, Player, Withdrawal};
use crate::script::{Script, ScriptRun};
use crate::spec::{Baseline, NetId, NetPlay, PlayerSpec};

/// The error when a player cannot take part. It holds the reason as a sentence.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct CannotPlay(String);

/// A player with its net loaded or its engine started. Any number of games can share it.
pub struct Entrant<'r, B: Bitboard> {
    rules: &'r Rules<B>,
    source: Source<'r, B>,
}

enum Source<'r, B: Bitboard> {
    Baseline(Baseline),
    Script(Script),
    Net(Arc<Net<'r, B>>, NetPlay),
    Engine(Engine),
}

impl<'r, B: Bitboard> Entrant<'r, B> {
    /// Makes a player ready for the rules called `name`. `load` fetches its net, if it has one.
    #[inline(never)]
    pub fn new<E: From<CannotPlay>>(
        spec: &PlayerSpec,
        (rules, name): (&'r Rules<B>, &str),
        stop: &Stop,
        load: impl FnOnce(&NetId) -> Result<Arc<Net<'r, B>>, E>,
    ) -> Result<Self, E> {
        if let Some(objection) = games::objection(spec, rules, name) {
            return Err(CannotPlay(objection).into());
        }
        let source = match spec {
            PlayerSpec::Baseline(baseline) => Source::Baseline(*baseline),
            PlayerSpec::Script(script) => Source::Script(script.clone()),
            PlayerSpec::Net(net, play) => Source::Net(load(net)?, *play),
            PlayerSpec::Engine(setup) => {
                let refusal =
                    |cause| CannotPlay(format!("the engine `{}` {cause}", setup.command.join(" ")));
                Source::Engine(Engine::new(setup.clone(), stop).map_err(refusal)?)
            }
        };
        Ok(Self { rules, source })
    }

    /// Builds the player for one game. `rng` makes all its random choices.
    pub fn contestant(&self, rng: Rng) -> Contestant<'_, B> {
        compiled_once!(contestant::<B> as for<'a> fn(&'a Entrant<'a, B>, Rng) -> Contestant<'a, B>)(
            self, rng,
        )
    }
}

fn contestant<'a, B: Bitboard>(
    Entrant { rules, source }: &'a Entrant<'a, B>,
    rng: Rng,
) -> Contestant<'a, B> {
    let (player, script) = match source {
        Source::Baseline(baseline) => (games::baseline(rules, *baseline), None),
        Source::Script(script) => (games::scripted(rules, script), Some(ScriptRun::new(script))),
        Source::Net(net, play) => (games::learned(rules, net, *play), None),
        Source::Engine(engine) => (Box::new(engine.player()) as Box<dyn Player<B>>, None),
    };
    let random_share = if let Source::Net(_, play) = source { play.random_share } else { 0.0 };
    Contestant { player, script, random_share, rng }
}

/// A player in one game, with its own random generator. It stands between the session and the
/// player, and passes on only views.
pub struct Contestant<'a, B: Bitboard> {
    player: Box<dyn Player<B> + 'a>,
    /// The script being followed, if any. It chooses for the whole side, before any seat is asked.
    script: Option<ScriptRun<'a>>,
    /// The share of its decisions that the player is not asked about, and that are made at random.
    random_share: f32,
    rng: Rng,
}

impl<B: Bitboard> Contestant<'_, B> {
    /// Gets the player ready, off the clock. A long think is cut short when `stop` falls due.
    pub fn prepare(&mut self, game: &Game<B>, stop: &Stop) -> Result<(), Withdrawal> {
        self.player.prepare(game.rules().game_type().perfect_information.then_some(game), stop)
    }

    /// Chooses the step of the seat that the session is asking.
    pub fn decide(&mut self, session: &dyn Session<'_, B>) -> Result<Decision, Withdrawal> {
        if self.random_share > 0.0 && self.rng.random::<f32>() < self.random_share {
            return Ok((*session.legal_actions().choose(&mut self.rng).expect(HAS_A_MOVE)).into());
        }
        let Some(script) = &mut self.script else {
            return self.player.decide(session.view(), &mut self.rng);
        };
        let scripted = session
            .side_view()
            .and_then(|view| script.next(session.game().rules(), &view, &mut self.rng));
        let decision = match scripted {
            Some(mv) => Step::Impose(mv).into(),
            None => self.player.decide(session.view(), &mut self.rng)?,
        };
        script.last = decision.step.as_move().or(script.last);
        Ok(decision)
    }

    /// The generator as the player has left it. Its state must not depend on anything hidden.
    pub fn into_rng(self) -> Rng {
        self.rng
    }
}

//! One net, and the one game that is being played against it.

use std::sync::Arc;

use agoge_arena::{CannotPlay, Entrant, NetId, NetPlay, PlayerSpec};
use agoge_engine::language::RulesFile;
use agoge_engine::session::Seat;
use agoge_engine::{Bitboard, Rules, Variant, with_rules};
use agoge_net::{Net, StoredNet};
use agoge_play::{Action, GameSettings, HostedGame};
use agoge_search::Stop;
use serde::Deserialize;
use serde_json::{Value, json};

/// What the page asks.
#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Request {
    /// Begins a game. The players are the opponent and the adviser.
    Begin {
        players: Box<[NetPlay; 2]>,
        settings: GameSettings,
    },
    /// The person's view, and whether the net is to act next.
    View,
    Act(Action),
    /// Lets the net take one decision, if it is asked for one.
    Think,
}

/// A game, whatever its bitboard type.
pub trait Table {
    fn serve(&mut self, request: Request) -> Result<Value, String>;
}

struct NetTable<B: Bitboard> {
    rules: &'static Rules<B>,
    net: Arc<Net<'static, B>>,
    game: Option<(Seat, HostedGame<'static, B>)>,
}

/// The rules and the players are needed until the page is closed, and so are leaked.
pub fn load(encoded: &[u8]) -> Result<Box<dyn Table>, String> {
    let decoded = bincode::serde::decode_from_slice(encoded, bincode::config::standard());
    let ((text, net), _): ((String, StoredNet), _) = decoded.map_err(|error| error.to_string())?;
    let variant = RulesFile::new("rules", text.as_bytes()).and_then(|file| file.variant(None));
    let variant: &Variant = Box::leak(Box::new(variant.map_err(|error| error.to_string())?));
    Ok(with_rules!(variant, |rules| {
        Box::new(NetTable { rules, net: Arc::new(net.unpack(rules, None)?), game: None })
    }))
}

impl<B: Bitboard> NetTable<B> {
    fn entrant(&self, play: NetPlay) -> Result<&'static Entrant<'static, B>, String> {
        // There is one net, so its name is never looked at.
        let spec = PlayerSpec::Net(NetId::Untrained { seed: 0 }, play);
        let load = |_: &NetId| Ok::<_, CannotPlay>(self.net.clone());
        let entrant = Entrant::new(&spec, (self.rules, ""), &Stop::default(), load);
        Ok(Box::leak(Box::new(entrant.map_err(|error| error.to_string())?)))
    }
}

impl<B: Bitboard> Table for NetTable<B> {
    fn serve(&mut self, request: Request) -> Result<Value, String> {
        match (request, &mut self.game) {
            (Request::Begin { players, settings }, _) => {
                let seat = settings.people.iter().position(|&is_person| is_person);
                let (opponent, adviser) = (self.entrant(players[0])?, self.entrant(players[1])?);
                let game = HostedGame::new(self.rules, opponent, adviser, settings);
                self.game = Some((Seat(seat.ok_or("Nobody has a seat.")?), game));
            }
            (_, None) => return Err("There is no such game.".to_owned()),
            (Request::View, Some((seat, game))) => {
                return Ok(json!({ "view": game.view(*seat), "is_busy": game.awaits_a_machine() }));
            }
            (Request::Act(action), Some((seat, game))) => return game.act(*seat, action),
            (Request::Think, Some((_, game))) if game.awaits_a_machine() => game.run_machine(),
            (Request::Think, _) => {}
        }
        Ok(json!({}))
    }
}

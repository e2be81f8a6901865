//! What a chain of command does to the game.

use agoge_engine::command::{Campaign, Chart, Duty, News, Truth};
use agoge_engine::{Bitboard, Color, Game, Position};
use agoge_selfplay::arena::{Fixture, Played};
use agoge_selfplay::player::Style;
use serde::Serialize;

use super::court::{Court, against_itself, searching};
use crate::statistics::Estimate;
use crate::statistics::duel::{Bout, Duel};

const MOST_GAMES: u64 = 20_000;

/// Shares are means over the games, of both sides together.
#[derive(Debug, Serialize)]
pub struct Command {
    pub games: u64,
    /// The team's score against itself with a general who reads no mail, less a half.
    pub mail_worth: Estimate,
    /// Of the pieces that do not stand where the general's map has them.
    pub own_pieces_misplaced: Estimate,
    pub enemy_pieces_misplaced: Estimate,
    /// Of the reports delivered: those that claim a capture, those that do so falsely, and those
    /// that claim one where none was made.
    pub claims: Estimate,
    pub false_claims: Estimate,
    pub invented_claims: Estimate,
    /// The largest command's share of the material at the start, and over all turns.
    pub largest_command_at_start: f64,
    pub largest_command: Estimate,
    /// Each officer's share of the moves.
    pub officers: Vec<Officer>,
}

#[derive(Debug, Serialize)]
pub struct Officer {
    pub name: String,
    pub moves: Estimate,
}

/// One game's shares.
struct Observed {
    misplaced: [f64; 2],
    claims: [f64; 3],
    largest_command: f64,
    moves: Vec<f64>,
}

/// A contact on the map is right if any enemy stands there.
fn misplaced<B: Bitboard>(chart: &Chart, position: &Position<B>, side: Color) -> f64 {
    let is_misplaced = |square| {
        let kind = position.piece(square).kind();
        !chart
            .at(square)
            .is_some_and(|mark| mark.color == side && mark.kind.is_none_or(|marked| marked == kind))
    };
    f64::from(position.own(side).filter(is_misplaced).count())
        / f64::from(position.own(side).count().max(1))
}

fn largest_command<B: Bitboard>(campaign: &Campaign<B>, side: Color) -> f64 {
    let quarters = campaign.quarters(side);
    quarters.officers().iter().map(|view| quarters.share(view.command)).fold(0.0, f32::max).into()
}

fn observe<B: Bitboard>(played: &Played<B>) -> Option<Observed> {
    let (rules, turns) = (played.game.rules(), played.game.moves().len() as f64);
    let mut campaign = Campaign::new(rules, *played.game.start());
    let mut seen = Observed {
        misplaced: [0.0; 2],
        claims: [0.0; 3],
        largest_command: 0.0,
        moves: vec![0.0; rules.commands()],
    };
    let watch = |campaign: &Campaign<B>, side: Color, duty, _| {
        let Duty::Move(officer) = duty else { return };
        for (share, whose) in seen.misplaced.iter_mut().zip([side, !side]) {
            *share += misplaced(
                &campaign.quarters(side).general().chart,
                campaign.game().position(),
                whose,
            ) / turns;
        }
        seen.largest_command += largest_command(campaign, side) / turns;
        seen.moves[officer] += 1.0 / turns;
    };
    campaign.replay(played.actions.iter().copied(), watch).ok()?;
    let quarters = Color::BOTH.map(|side| campaign.quarters(side));
    let mail = || {
        quarters.iter().flat_map(|quarters| quarters.general().mail.iter().zip(quarters.truths()))
    };
    for (letter, &truth) in mail() {
        let counts = [
            matches!(letter.note.news, News::Took { .. }),
            truth != Truth::True,
            truth == Truth::Invented,
        ];
        seen.claims.iter_mut().zip(counts).for_each(|(sum, counts)| *sum += f64::from(counts));
    }
    seen.claims = seen.claims.map(|sum| sum / mail().count().max(1) as f64);
    Some(seen)
}

/// `None` for a game with no officers, or if there was no time.
pub fn examine<B: Bitboard>(court: &Court<B>, share: f64) -> Option<Command> {
    let (rules, net) = (court.rules, &court.newest().0);
    let posts = Some(&rules.definition().officers).filter(|posts| !posts.is_empty())?;
    let (team, unread) = (searching(net, 1), Style::Unread(net));
    let session = |name, share| court.session(name, share, MOST_GAMES, |games| games.max(2));
    let fixture = |number| Fixture::alternating(team, unread, Game::new(rules), number);
    let duel =
        Duel::of(court.play(session("mail", 0.7 * share), fixture, |played| Bout::of(&played)));
    let games = court.play(
        session("command", 0.4 * share),
        |_| against_itself(team, Game::new(rules)),
        |played| observe(&played),
    );
    let games: Vec<Observed> = games.into_iter().flatten().collect();
    let mean = |share: &dyn Fn(&Observed) -> f64| {
        Estimate::mean(games.iter().map(share), games.len() as f64)
    };
    let officer = |(nth, post): (usize, &agoge_engine::language::Officer)| Officer {
        name: post.name.clone(),
        moves: mean(&|game| game.moves[nth]),
    };
    let start = Campaign::new(rules, *rules.start());
    Some(Command {
        games: Some(games.len() as u64).filter(|&games| games > 1)?,
        mail_worth: duel.score()?.scaled(1.0, -0.5),
        own_pieces_misplaced: mean(&|game| game.misplaced[0]),
        enemy_pieces_misplaced: mean(&|game| game.misplaced[1]),
        claims: mean(&|game| game.claims[0]),
        false_claims: mean(&|game| game.claims[1]),
        invented_claims: mean(&|game| game.claims[2]),
        largest_command_at_start: Color::BOTH
            .map(|side| largest_command(&start, side))
            .iter()
            .sum::<f64>()
            / 2.0,
        largest_command: mean(&|game| game.largest_command),
        officers: posts.iter().enumerate().map(officer).collect(),
    })
}

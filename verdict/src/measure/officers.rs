//! What a chain of command does to the game.

use agoge_arena::{Fixture, NetPlay, Played, PlayerSpec};
use agoge_engine::officers::{Chart, Duty, Letter, News, Truth};
use agoge_engine::session::{OfficersSession, Session};
use agoge_engine::{Bitboard, Color, Game, Position};
use agoge_search::{Effort, SearchOptions};
use agoge_store::RunError;

use super::context::Context;
use crate::measurements::{OfficerCounts, OfficerShares};

const MOST_GAMES: u64 = 20_000;

/// The share of `side`'s pieces that the map does not show where they stand. A contact, which has
/// no kind, is right for any piece of that side.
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

/// The share of `side`'s material that its largest command holds.
fn largest_command<B: Bitboard>(session: &OfficersSession<B>, side: Color) -> f64 {
    let quarters = session.quarters(side);
    quarters.officers().iter().map(|view| quarters.share(view.command)).fold(0.0, f32::max).into()
}

fn observe<B: Bitboard>(played: &Played<B>, replicate: usize) -> Option<OfficerShares> {
    let (game, turns) = (played.game(), played.game().moves().len() as f64);
    let mut session = OfficersSession::new(game.rewound(0));
    let mut shares = OfficerShares {
        replicate,
        moves: vec![0.0; game.rules().commands()],
        ..OfficerShares::default()
    };
    let watch = |session: &OfficersSession<B>, side: Color, duty, _| {
        let Duty::Move(officer) = duty else { return };
        let (chart, position) =
            (&session.quarters(side).general().chart, session.game().position());
        shares.own_pieces_misplaced += misplaced(chart, position, side) / turns;
        shares.enemy_pieces_misplaced += misplaced(chart, position, !side) / turns;
        shares.largest_command += largest_command(session, side) / turns;
        shares.moves[officer] += 1.0 / turns;
    };
    session.replay(played.session.steps(), watch).ok()?;

    let quarters = Color::BOTH.map(|side| session.quarters(side));
    let mail = || {
        quarters.iter().flat_map(|quarters| quarters.general().mail.iter().zip(quarters.truths()))
    };
    let letters = |counts: fn(&Letter, Truth) -> bool| {
        mail().filter(|&(letter, &truth)| counts(letter, truth)).count() as f64
    };
    Some(OfficerShares {
        reports: letters(|_, _| true),
        claims: letters(|letter, _| matches!(letter.note.news, News::Took { .. })),
        false_claims: letters(|_, truth| truth != Truth::True),
        invented_claims: letters(|_, truth| truth == Truth::Invented),
        ..shares
    })
}

/// Measures what the mail is worth and how the officers behave. Gives `None` for a game with no
/// officers.
pub fn examine<B: Bitboard>(
    context: &Context<B>,
    share: f64,
) -> Result<Option<OfficerCounts>, RunError> {
    let (start, posts) = (Game::new(context.rules), &context.rules.definition().officers);
    if posts.is_empty() {
        return Ok(None);
    }
    let teams = |reads_mail| {
        let play =
            NetPlay { reads_mail, ..NetPlay::new(SearchOptions::for_play(Effort::Simulations(1))) };
        context.entrants(context.newest().iter().map(|net| PlayerSpec::Net(net.id.clone(), play)))
    };
    let (teams, unread) = (teams(true)?, teams(false)?);
    let (quota, replicate) = (
        |name, share| context.quota(name, share, MOST_GAMES, |games| games.max(2)),
        |number: u64| number as usize / 2 % teams.len(),
    );
    let fixture = |number| {
        Fixture::alternating(
            &teams[replicate(number)],
            &unread[replicate(number)],
            start.clone(),
            number,
        )
    };
    let against_unread = context.play(quota("mail", 0.7 * share), fixture, |played| {
        (replicate(played.number), played.paired())
    });
    let fixture = |number| Fixture::against_itself(&teams[replicate(number)], start.clone());
    let games = context.play(quota("command", 0.4 * share), fixture, |played| {
        observe(&played, replicate(played.number))
    });
    let at_start =
        Color::BOTH.map(|side| largest_command(&OfficersSession::new(start.clone()), side));
    Ok(Some(OfficerCounts {
        names: posts.iter().map(|post| post.name.clone()).collect(),
        against_unread,
        largest_command_at_start: at_start.iter().sum::<f64>() / 2.0,
        games: games.into_iter().flatten().collect(),
    }))
}

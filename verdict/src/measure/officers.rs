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

fn observe<B: Bitboard>(played: &Played<B>) -> Option<OfficerShares> {
    let (game, turns) = (played.game(), played.game().moves().len() as f64);
    let mut session = OfficersSession::new(game.rewound(0));
    let mut shares =
        OfficerShares { moves: vec![0.0; game.rules().commands()], ..OfficerShares::default() };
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
    let share_of_mail = |counts: fn(&Letter, Truth) -> bool| {
        mail().filter(|&(letter, &truth)| counts(letter, truth)).count() as f64
            / mail().count().max(1) as f64
    };
    Some(OfficerShares {
        claims: share_of_mail(|letter, _| matches!(letter.note.news, News::Took { .. })),
        false_claims: share_of_mail(|_, truth| truth != Truth::True),
        invented_claims: share_of_mail(|_, truth| truth == Truth::Invented),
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
    let team = |reads_mail| {
        let play = NetPlay { search: SearchOptions::for_play(Effort::Simulations(1)), reads_mail };
        context.entrant(&PlayerSpec::Net(context.newest().id.clone(), play))
    };
    let (team, unread) = (team(true)?, team(false)?);
    let quota = |name, share| context.quota(name, share, MOST_GAMES, |games| games.max(2));
    let fixture = |number| Fixture::alternating(&team, &unread, start.clone(), number);
    let against_unread =
        context.play(quota("mail", 0.7 * share), fixture, |played| played.paired());
    let fixture = |_| Fixture::against_itself(&team, start.clone());
    let games = context.play(quota("command", 0.4 * share), fixture, |played| observe(&played));
    let at_start =
        Color::BOTH.map(|side| largest_command(&OfficersSession::new(start.clone()), side));
    Ok(Some(OfficerCounts {
        names: posts.iter().map(|post| post.name.clone()).collect(),
        against_unread,
        largest_command_at_start: at_start.iter().sum::<f64>() / 2.0,
        games: games.into_iter().flatten().collect(),
    }))
}

//! Each headline, beside the near miss that gives another.

use agoge_arena::statistics::Tally;
use agoge_engine::Color::{Black, White};

use super::made_up::*;
use crate::judge::judge;
use crate::measurements::{CrossTable, Measurements};
use crate::verdict::Evidence::{self, *};
use crate::verdict::Tactic::{KingRush, Random};
use crate::verdict::{Answer, Verdict};

/// The places of the answers, in the order in which they are shown.
const SIDES: usize = 0;
const DEPTH: usize = 1;
const SCRIPTS: usize = 2;
const DRAWS: usize = 3;
const FIRST_MOVE: usize = 4;
const COMMAND: usize = 5;

fn answer(place: usize, measured: Measurements) -> Answer {
    let Verdict { sides, answers, .. } = judge(&measured);
    sides.into_iter().chain(answers).nth(place).unwrap()
}

#[track_caller]
fn says(place: usize, measured: Measurements, headline: &str, evidence: Evidence) {
    let answer = answer(place, measured);
    assert_eq!((answer.headline.as_str(), answer.evidence), (headline, evidence), "{answer:?}");
}

#[track_caller]
fn explains(place: usize, measured: Measurements, words: &str) {
    let detail = answer(place, measured).detail;
    assert!(detail.contains(words), "{detail}");
}

fn scoring(wins: u64, losses: u64) -> Measurements {
    sound().with_results(tally(wins, 0, losses))
}

/// A run of one player, whose intervals are luck's alone.
fn lone(results: Tally) -> Measurements {
    sound_with(1).with_results(results)
}

#[test]
fn a_sound_game_has_strong_evidence_only_with_replicates_and_enough_training() {
    let all = |measured| judge(&measured).all_answers().map(|a| a.evidence).collect::<Vec<_>>();
    let deep = |measured: Measurements| measured.with_ladder(tally(17_000, 0, 3000));
    assert_eq!(all(deep(sound())), [Strong; 5]);
    assert_eq!(all(deep(sound_with(1))), [Moderate; 5]);
    assert_eq!(all(deep(Measurements { training: experience(100), ..sound() })), [Weak; 5]);
}

#[test]
fn the_sides_are_equal_only_if_the_whole_interval_is_near_a_half() {
    says(SIDES, scoring(5300, 4700), "Yes, to within 5 points", Strong);
    explains(SIDES, scoring(4700, 5300), "Black has a slight edge");
    says(SIDES, scoring(5400, 4600), "White is ahead", Strong);
    says(SIDES, scoring(4600, 5400), "Black is ahead", Strong);
    says(SIDES, scoring(1730, 1570), "Cannot tell yet", Moderate);
    says(SIDES, scoring(250, 250), "Cannot tell yet", Moderate);
    explains(SIDES, scoring(50, 50), "about 10 times as long");
    says(SIDES, scoring(9, 0), "Cannot tell yet", Weak);
}

#[test]
fn a_script_that_wins_for_one_side_outweighs_even_games() {
    let rushed = |measured: Measurements| measured.with_script(KingRush, White, tally(200, 0, 0));
    says(SIDES, rushed(scoring(5000, 5000)), "Cannot tell yet", Moderate);
    explains(SIDES, rushed(scoring(5000, 5000)), "White scores 100.0% with a script");
    says(SIDES, rushed(scoring(6000, 4000)), "White is ahead", Strong);
}

#[test]
fn a_score_of_42_percent_with_an_interval_under_a_half_is_a_clear_edge() {
    says(SIDES, lone(tally(146, 0, 203)), "Black is ahead", Moderate);
    says(FIRST_MOVE, lone(tally(146, 0, 203)), "It costs 8.2 points", Moderate);
}

#[test]
fn replicates_that_disagree_leave_the_sides_open() {
    let disagreeing = CrossTable::new(REPLICATES, |white, _| {
        let wins = [450, 550, 650, 750][white];
        tally(wins, 0, 1000 - wins)
    });
    says(SIDES, sound().with_results(disagreeing.all()), "White is ahead", Strong);
    says(SIDES, sound().with_table(disagreeing), "Cannot tell yet", Weak);
}

#[test]
fn the_lead_is_given_in_pawns_if_a_pawn_surely_counts() {
    let short = |wins| scoring(6000, 4000).with_handicap(tally(wins, 0, 10_000 - wins));
    says(SIDES, short(5000), "White is ahead, by about 2.0 pawns", Strong);
    // As a pawn counts for less, the gap's interval widens until only its low end can be given.
    let bound = |wins| answer(SIDES, short(wins)).headline.split(' ').nth(4).map(str::to_owned);
    let mut bounds: Vec<_> = (5000..=5900).step_by(25).filter_map(bound).collect();
    bounds.dedup();
    assert_eq!(bounds, ["about", "at"]);
    says(SIDES, short(5900), "White is ahead", Strong);
    let slight = scoring(5400, 4600).with_handicap(tally(0, 0, 100_000));
    assert_eq!(answer(SIDES, slight).headline, "White is ahead");
}

#[test]
fn a_proof_settles_the_sides_and_says_so_if_the_player_disagrees() {
    says(SIDES, scoring(0, 500).with_proof(Some(Black)), "No: Black wins by force", Proved);
    says(SIDES, sound().with_proof(None), "Yes: best play draws", Proved);
    let owns_up = |measured| answer(SIDES, measured).detail.contains("not those of best play");
    assert!(owns_up(scoring(450, 50).with_proof(Some(Black))));
    assert!(owns_up(scoring(450, 50).with_proof(None)));
    assert!(!owns_up(scoring(0, 500).with_proof(Some(Black))));
}

#[test]
fn a_moving_score_is_reported_with_its_direction() {
    let deeper = |wins| sound().with_deeper(tally(wins, 0, 2000 - wins));
    explains(
        SIDES,
        deeper(850),
        "moving Black's way: 4 times the search changes White's score by -7.5",
    );
    explains(SIDES, deeper(1150), "moving White's way");
    explains(SIDES, deeper(980), "No trend with strength shows");
    explains(SIDES, sound(), "no time to see");
}

#[test]
fn depth_is_the_low_end_of_its_interval() {
    let ladder = |wins| sound().with_ladder(tally(wins, 0, 2000 - wins));
    says(DEPTH, ladder(1500), "At least 3 classes", Strong);
    says(DEPTH, ladder(1190), "At least 1 class", Strong);
    says(DEPTH, ladder(1150), "Skill shows, but perhaps not a whole class", Strong);
    says(DEPTH, ladder(1020), "No skill shows for sure", Strong);
    says(DEPTH, sound().with_ladder(tally(3, 0, 0)), "Too little time to tell", Weak);
}

#[test]
fn none_was_found_only_if_no_script_scores_well() {
    let rush = |wins| sound().with_script(KingRush, White, tally(wins, 0, 200 - wins));
    says(SCRIPTS, rush(20), "None was found", Strong);
    says(SCRIPTS, rush(89), "None was found", Moderate);
    says(SCRIPTS, rush(90), "Yes", Moderate);
    says(SCRIPTS, rush(200), "Yes", Strong);
    let as_good_as_random = rush(200).with_script(Random, White, tally(200, 0, 0));
    says(SCRIPTS, as_good_as_random, "These games cannot tell", Weak);
    let hurried = sound().with_script(KingRush, White, tally(0, 0, 9));
    says(SCRIPTS, hurried, "Too little time to tell", Weak);
    says(SCRIPTS, sound().with_proof(Some(White)), "Yes: White wins by force", Proved);
}

#[test]
fn draws_are_few_common_deadly_or_in_doubt() {
    let drawn = |draws: u64| sound().with_results(tally(5000 - draws / 2, draws, 5000 - draws / 2));
    says(DRAWS, drawn(4998), "No", Strong);
    says(DRAWS, drawn(5000), "No, but draws are common", Strong);
    says(DRAWS, drawn(8300), "No, but draws are common", Strong);
    says(DRAWS, drawn(8480), "Too early to tell", Moderate);
    says(DRAWS, drawn(8500), "Yes", Strong);
    says(DRAWS, drawn(6000).with_controls(tally(0, 140, 60)), "Too early to tell", Weak);
    says(DRAWS, scoring(5, 4), "Too little time to tell", Weak);
    says(DRAWS, drawn(9000).with_proof(Some(White)), "Not with best play", Proved);
    says(DRAWS, drawn(1000).with_proof(Some(White)), "No", Proved);
    says(DRAWS, drawn(1000).with_proof(None), "Yes", Proved);
}

#[test]
fn games_stopped_at_the_cap_count_towards_the_doubt() {
    let capped = |unfinished, decided| {
        sound().with_results(Tally { unfinished, ..tally(decided, 0, decided) })
    };
    says(DRAWS, capped(9000, 500), "Its games do not end", Strong);
    says(DRAWS, capped(4000, 3000), "No", Strong);
    let disagreeing = CrossTable::new(REPLICATES, |white, _| match white {
        ..2 => Tally { unfinished: 800, ..tally(100, 0, 100) },
        _ => tally(500, 0, 500),
    });
    assert_eq!(answer(DRAWS, sound().with_table(disagreeing)).headline, "Too early to tell");
}

#[test]
fn games_that_repeat_count_in_full() {
    // Every made-up run has one distinct game, as noughts and crosses nearly does.
    let drawn = answer(DRAWS, lone(tally(15, 908, 77)));
    assert_eq!((&*drawn.headline, &*drawn.figures[0].interval), ("Yes", "88.8% to 92.4%"));
    assert_eq!(answer(DRAWS, lone(tally(100, 0, 100))).figures[0].interval, "0.0% to 1.9%");
}

#[test]
fn the_first_move_is_worth_nothing_only_if_both_ends_are_small() {
    says(FIRST_MOVE, scoring(5050, 4950), "Little or nothing", Strong);
    says(FIRST_MOVE, scoring(5200, 4800), "It gains 2.0 points", Strong);
    says(FIRST_MOVE, scoring(4800, 5200), "It costs 2.0 points", Strong);
    says(FIRST_MOVE, sound().with_results(tally(30, 39_970, 0)), "Little or nothing", Strong);
    let open = answer(FIRST_MOVE, scoring(3160, 2940));
    assert_eq!(
        (&*open.figures[0].value, &*open.figures[0].interval),
        ("+1.8 points", "-0.2 to +3.8")
    );
    assert_eq!((&*open.headline, open.evidence), ("These games cannot tell", Moderate));
}

#[test]
fn a_head_start_shows_a_small_worth_only_where_the_main_games_allow_it() {
    let after = |wins: u64| scoring(5030, 4970).with_head_start(tally(wins, 0, 10_000 - wins));
    says(FIRST_MOVE, after(5540), "A small gain", Moderate);
    explains(FIRST_MOVE, after(5540), "about +0.6 points");
    says(FIRST_MOVE, after(4640), "A small cost", Moderate);
    says(FIRST_MOVE, after(5050), "Little or nothing", Strong);
    says(FIRST_MOVE, after(9000), "Little or nothing", Strong);
    let mut black_starts = after(4640);
    black_starts.variant.starter = Black;
    says(FIRST_MOVE, black_starts, "A small gain", Moderate);
}

#[test]
fn the_first_move_is_blacks_if_black_starts() {
    let mut measured = scoring(4000, 6000);
    measured.variant.starter = Black;
    says(FIRST_MOVE, measured, "It gains 10.0 points", Strong);
}

#[test]
fn a_proof_settles_the_first_move_only_if_the_sides_are_alike() {
    let proved = || scoring(500, 0).with_proof(Some(White));
    says(FIRST_MOVE, proved(), "It decides the game", Proved);
    says(FIRST_MOVE, proved().with_unlike_sides(None), "Unknown", Weak);
    let either_way = proved().with_unlike_sides(Some(tally(500, 0, 0)));
    says(FIRST_MOVE, either_way, "Little or nothing", Strong);
}

#[test]
fn the_army_is_told_from_the_move() {
    let unlike = |first, second, games| {
        scoring(first, games - first).with_unlike_sides(Some(tally(second, 0, games - second)))
    };
    says(FIRST_MOVE, unlike(4500, 3500, 10_000), "It gains 5.0 points", Strong);
    explains(FIRST_MOVE, unlike(4500, 3500, 10_000), "better with Black's army");
    explains(FIRST_MOVE, unlike(5500, 4500, 10_000), "about equal");
    explains(FIRST_MOVE, unlike(55, 45, 100), "cannot tell which army");
}

#[test]
fn the_mail_helps_harms_or_shows_no_worth() {
    let headline = |wins: u64| {
        answer(COMMAND, sound().with_officers(wins, 1000 - wins, &[(10.0, 0.0); 8])).headline
    };
    assert_eq!(headline(600), "The mail is worth 10.0 points");
    assert_eq!(headline(520), "The mail has no clear worth");
    assert_eq!(headline(400), "The mail costs 10.0 points");
}

#[test]
fn the_share_of_false_mail_is_of_all_reports_and_not_a_mean_over_games() {
    let headline =
        answer(COMMAND, sound().with_officers(5, 5, &[(1.0, 1.0), (99.0, 9.0)])).headline;
    assert!(headline.ends_with("and 10.0% of it is false"), "{headline}");
}

#[test]
fn a_figure_has_one_interval_wherever_it_appears() {
    let styles = CrossTable::new(4, |white, black| match white as u64 * 100 {
        _ if white != black => Tally::default(),
        more => tally(300 + more, 400 - more, 300),
    });
    let verdict = judge(&sound_with(1).with_table(styles));
    let (level, replicate) = (&verdict.draws.levels[0], &verdict.replicates[0]);
    assert!(verdict.white_score.margin() > 0.05);
    assert_eq!([level.white_score, replicate.white_score], [Some(verdict.white_score); 2]);
    let drawn = verdict.endings.iter().find(|ending| ending.outcome.is_draw()).unwrap();
    assert_eq!(
        [level.draw_rate, replicate.draw_rate.unwrap(), drawn.share],
        [verdict.draw_rate; 3]
    );
}

#[test]
fn an_exploiter_changes_the_headline_only_if_it_surely_scores_over_60_percent() {
    let exploited = |wins, losses| sound().with_exploiter(tally(wins, 0, losses));
    says(SCRIPTS, exploited(550, 450), "None was found", Strong);
    explains(SCRIPTS, exploited(550, 450), "for 60 core-seconds, gained little");
    says(SCRIPTS, exploited(65, 35), "None was found", Moderate);
    says(SCRIPTS, exploited(650, 350), "No script does, but the player is easy to beat", Moderate);
    assert!(judge(&exploited(1000, 0)).flags.is_empty());
    assert!(judge(&exploited(9, 0)).exploiter.is_none());
}

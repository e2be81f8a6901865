//! Each flag, beside a near miss that raises none.

use agoge_arena::statistics::Tally;
use agoge_engine::Color::{Black, White};

use super::made_up::*;
use crate::judge::judge;
use crate::measurements::{CrossTable, Measurements};
use crate::verdict::Flag::{self, *};
use crate::verdict::Tactic::{KingRush, Random, Shuffle};

fn flags(measured: Measurements) -> Vec<Flag> {
    judge(&measured).flags
}

/// Checks that `hit` raises this flag alone and in these words, and that `miss` raises none.
#[track_caller]
fn raises(flag: Flag, words: &str, hit: Measurements, miss: Measurements) {
    let verdict = judge(&hit);
    assert_eq!(verdict.flags, [flag]);
    assert!(verdict.findings[0].text.contains(words), "{}", verdict.findings[0].text);
    assert_eq!(verdict.findings[0].game.is_some(), flag != Undertrained);
    assert_eq!(flags(miss), []);
}

#[test]
fn a_forced_win_needs_a_proof_with_a_winner() {
    let won = || sound().with_results(tally(0, 0, 500));
    assert_eq!(flags(won().with_proof(Some(Black))), [ForcedWin, Lopsided]);
    assert_eq!(flags(won()), [Lopsided]);
    assert_eq!(flags(sound().with_proof(None)), [DrawDeath]);
}

#[test]
fn a_king_rush_that_wins_90_of_200_is_a_trivial_strategy() {
    let rush = |wins| sound().with_script(KingRush, Black, tally(wins, 0, 200 - wins));
    raises(TrivialStrategy, "Black scores 45.0%", rush(90), rush(89));
}

#[test]
fn a_script_must_beat_random_moves_and_luck() {
    let rush = |results| sound().with_script(KingRush, White, results);
    let beside =
        |wins| rush(tally(100, 0, 100)).with_script(Random, White, tally(wins, 0, 200 - wins));
    raises(TrivialStrategy, "a blind rush", beside(50), beside(51));
    raises(TrivialStrategy, "100.0%", rush(tally(10, 0, 0)), rush(tally(9, 0, 0)));
    raises(TrivialStrategy, "50.0%", rush(tally(15, 0, 15)), rush(tally(6, 0, 6)));
}

#[test]
fn the_stronger_sides_script_must_win_and_do_nearly_as_well_as_the_net() {
    let led = |wins| sound().with_results(tally(wins, 0, 1000 - wins));
    let rush = |wins| led(750).with_script(KingRush, White, tally(wins, 0, 200 - wins));
    raises(TrivialStrategy, "66.0%", rush(132), rush(128));
    let drawing = |side| led(550).with_script(KingRush, side, tally(0, 200, 0));
    raises(TrivialStrategy, "Black scores 50.0%", drawing(Black), drawing(White));
}

#[test]
fn an_opening_collapses_only_in_many_games_that_had_a_choice() {
    let collapsed = || sound().with_openings(90, 10);
    let mut forced = collapsed();
    forced.habits.main_line_had_choices = false;
    for miss in [sound().with_openings(89, 11), collapsed().with_results(tally(50, 0, 49)), forced]
    {
        raises(TrivialStrategy, "collapsed", collapsed(), miss);
    }
}

#[test]
fn draw_death_needs_85_percent_undecided_in_enough_games() {
    let of = |results| sound().with_results(results);
    raises(DrawDeath, "Play is good", of(tally(75, 850, 75)), of(tally(76, 849, 75)));
    raises(DrawDeath, "100.0%", of(tally(0, 10, 0)), of(tally(0, 9, 0)));
    raises(DrawDeath, "90.0%", of(tally(16, 288, 16)), of(tally(1, 9, 0)));
    let capped = |unfinished| of(Tally { unfinished, ..tally(50, 0, 50) });
    raises(DrawDeath, "90.0%", capped(900), capped(500));
}

#[test]
fn draws_are_blamed_on_the_player_only_if_it_misses_wins_that_can_be_had() {
    let drawn = |controls| sound().with_results(tally(0, 500, 0)).with_controls(controls);
    assert_eq!(flags(drawn(tally(0, 190, 10))), [DrawDeath]);
    let verdict = judge(&drawn(tally(0, 140, 60)));
    assert_eq!(verdict.flags, [Undertrained]);
    assert!(verdict.findings[0].text.contains("too weak to finish"));
}

#[test]
fn a_game_is_lopsided_from_a_sure_80_percent() {
    let of = |wins, losses| sound().with_results(tally(wins, 0, losses));
    raises(Lopsided, "White scores 80.0%", of(800, 200), of(799, 201));
    raises(Lopsided, "Black scores 80.0%", of(200, 800), of(201, 799));
    raises(Lopsided, "100.0%", of(40, 0), of(8, 2));
    for (swapped, cause) in [(900, "from the army,"), (100, "from the order of moves,")] {
        let unlike = of(900, 100).with_unlike_sides(Some(tally(swapped, 0, 1000 - swapped)));
        raises(Lopsided, cause, unlike, sound());
    }
}

#[test]
fn little_training_of_the_run_or_of_one_replicate_is_undertrained() {
    let run = |games| Measurements { training: experience(games), ..sound() };
    raises(Undertrained, "only 2,999 games", run(2999), run(3000));
    let one = |games| {
        let mut measured = sound();
        measured.replicates[2] = experience(games);
        measured
    };
    raises(Undertrained, "A replicate has learned from only 999", one(999), one(1000));
}

#[test]
fn a_player_that_lets_shuffling_score_29_percent_is_undertrained() {
    let shuffling = |draws| sound().with_script(Shuffle, Black, tally(0, draws, 200 - draws));
    raises(Undertrained, "29.0% by shuffling", shuffling(116), shuffling(84));
}

#[test]
fn a_player_that_random_moves_hold_with_both_sides_is_undertrained() {
    let held = tally(40, 0, 160);
    let one_side = sound().with_script(Random, White, held);
    raises(Undertrained, "Random moves", sound().with_controls(held), one_side);
}

#[test]
fn a_ladder_with_a_gap_is_undertrained() {
    let ladder = |wins| sound().with_ladder(tally(wins, 0, 0));
    raises(Undertrained, "too little time", ladder(3), ladder(4));
}

#[test]
fn one_runs_last_nets_must_agree() {
    let drifting = |gain: u64| {
        sound_with(1).with_table(CrossTable::new(4, |white, black| match white {
            _ if white != black => Tally::default(),
            ..2 => tally(1000 + gain, 0, 1000 - gain),
            _ => tally(1000, 0, 1000),
        }))
    };
    raises(Undertrained, "still moved by +10.0", drifting(200), drifting(120));
}

#[test]
fn a_player_that_does_not_follow_the_proof_is_undertrained() {
    let proved = |wins| sound().with_results(tally(wins, 0, 1000 - wins)).with_proof(Some(White));
    assert_eq!(flags(proved(790)), [ForcedWin, Undertrained]);
    assert_eq!(flags(proved(810)), [ForcedWin, Lopsided]);
}

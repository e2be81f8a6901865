//! How a game is won and drawn, in plain words.

use super::words::{self, Sentences};
use crate::definition::{CountingRule, MaterialCounting, Region, Slot};
use crate::text::counted;
use crate::{Bitboard, Color, Payoff, Rules};

/// The sentences about each way in which a game can end.
#[derive(Default)]
pub struct Endings {
    /// The endings that have a winner. Empty only if no rule can give either side a win.
    pub decisive: Sentences,
    pub drawn: Sentences,
}

impl Endings {
    /// Adds the sentence that `subject`, which names a side, gets this pay-off.
    fn add(&mut self, subject: &str, payoff: Payoff) {
        match payoff {
            Payoff::Win => self.decisive.add(format!("{subject} wins.")),
            Payoff::Loss => self.decisive.add(format!("{subject} loses.")),
            Payoff::Draw => self.drawn.add(format!("{subject} draws.")),
        }
    }
}

#[inline(never)]
pub fn describe<B: Bitboard>(rules: &Rules<B>) -> Endings {
    let mut endings = Endings::default();
    checks(rules, &mut endings);
    extinction(rules, &mut endings);
    flags(rules, &mut endings);
    rows(rules, &mut endings);
    bans(rules, &mut endings);
    deadlocks(rules, &mut endings);
    endings
}

fn checks<B: Bitboard>(rules: &Rules<B>, endings: &mut Endings) {
    let def = rules.definition();
    let has_king = |side| !words::owned(rules, side, &[Slot::KING]).is_empty();
    let can_be_mated = |side| {
        let is_exposed =
            |kind| def.checking || rules.has_fog() || rules.kind(kind).slot != Slot::KING;
        rules.army(side).iter().any(|kind| rules.is_royal(kind) && is_exposed(kind))
    };
    let fate = if rules.has_fog() { "left without its king" } else { "checkmated" };
    match Color::BOTH.map(can_be_mated) {
        [false, false] => return,
        [true, true] => endings.add(&format!("A side that is {fate}"), def.checkmate_value),
        [white, _] => {
            let side = if white { Color::White } else { Color::Black };
            endings.add(&format!("{side}, if {fate},"), def.checkmate_value);
        }
    }
    for side in Color::BOTH.into_iter().filter(|&side| def.check_counting && has_king(!side)) {
        let checks = counted(rules.start().checks_left(side), "check");
        endings.decisive.add(format!("{side} wins by giving {checks}."));
    }
    if def.shogi_pawn_drop_mate_illegal && def.piece_drops {
        endings.add("A side that mates by dropping a shogi pawn", Payoff::Loss);
    }
    if def.perpetual_check_illegal && def.n_fold_rule > 0 {
        endings.add("A side that repeats the position by perpetual check", Payoff::Loss);
    }
}

fn extinction<B: Bitboard>(rules: &Rules<B>, endings: &mut Endings) {
    let def = rules.definition();
    // A pseudo-royal piece is mated before it can be taken, unless it can be blown up.
    let applies = !rules.kinds_in(&def.extinction_piece_types).is_empty()
        && (!def.extinction_pseudo_royal || def.blast_on_capture);
    let Some(payoff) = def.extinction_value.filter(|_| applies) else { return };
    let pieces = words::any_of(rules, &def.extinction_piece_types);
    let mut subject = match def.extinction_piece_count {
        0 => format!("A side that loses its last {pieces}"),
        few if pieces == "piece" => format!("A side left with {}", counted(few, "piece")),
        few => format!("A side left with only {few} of any {pieces}"),
    };
    if def.extinction_opponent_piece_count > 0 {
        subject += &format!(" against {} or more", def.extinction_opponent_piece_count);
    }
    if def.extinction_claim {
        subject += " and with no capture that levels it at once,";
    }
    endings.add(&subject, payoff);
    if def.hidden_ranks {
        endings
            .add("If both sides lose it at once, the side that moved", def.mutual_extinction_value);
    }
}

fn flags<B: Bitboard>(rules: &Rules<B>, endings: &mut Endings) {
    let def = rules.definition();
    for side in Color::BOTH {
        let region = def.flag_region[side];
        if region.on::<B>(rules.board()).is_empty()
            || words::owned(rules, side, &def.flag_piece[side]).is_empty()
        {
            continue;
        }
        let pieces = words::any_of(rules, &def.flag_piece[side]);
        let pieces = match def.flag_piece_count {
            0 | 1 => format!("a {pieces}"),
            count => format!("{count} of its pieces (any {pieces})"),
        };
        let terms = [
            (def.flag_piece_safe, " It must not be attacked there."),
            (def.flag_piece_blocked_win, " One is enough if all those squares are occupied."),
            (def.flag_move, " The other side gets one more move."),
        ];
        let terms: String = terms.iter().filter(|term| term.0).map(|term| term.1).collect();
        let goal = words::squares(rules, region);
        endings.decisive.add(format!("{side} wins by bringing {pieces} to {goal}.{terms}"));
    }
}

fn rows<B: Bitboard>(rules: &Rules<B>, endings: &mut Endings) {
    let def = rules.definition();
    let lines = [
        (def.connect_horizontal, "rank"),
        (def.connect_vertical, "file"),
        (def.connect_diagonal, "diagonal"),
    ];
    let lines: Vec<_> = lines.iter().filter(|line| line.0).map(|line| line.1.to_owned()).collect();
    let (pieces, has_lines, lines) = (
        words::any_of(rules, &def.connect_piece_types),
        !lines.is_empty(),
        words::list(lines, "or"),
    );
    let mut add = |applies: bool, subject: String| {
        if applies {
            endings.add(&subject, def.connect_value);
        }
    };
    let (row, line, width) = (def.connect_n, def.collinear_n, def.connect_nxn);
    add(row > 0 && has_lines, format!("A side with {row} in a row (any {pieces}) on a {lines}"));
    add(
        line > 0 && has_lines,
        format!("A side that has moved and has {line} (any {pieces}) on one {lines}"),
    );
    add(width > 0, format!("A side with a block of {width} by {width} (any {pieces})"));
    for side in Color::BOTH {
        let regions = [def.connect_region1[side], def.connect_region2[side]];
        let [first, second] = regions.map(|region| words::squares(rules, region));
        add(
            !regions.contains(&Region::NOWHERE),
            format!("{side}, with a chain (any {pieces}) from {first} to {second},"),
        );
    }
}

fn bans<B: Bitboard>(rules: &Rules<B>, endings: &mut Endings) {
    let (def, decisive) = (rules.definition(), &mut endings.decisive);
    for side in Color::BOTH {
        let wings = ["kingside", "queenside"].into_iter().zip(def.castling_wins[side]);
        let wings: Vec<_> =
            wings.filter(|&(_, wins)| wins).map(|(wing, _)| wing.to_owned()).collect();
        decisive.add_if(
            !wings.is_empty(),
            format!(
                "{side} wins by castling {}, and loses once it never can.",
                words::list(wings, "or")
            ),
        );
    }
    let repeats = def.n_fold_rule > 0;
    decisive.add_if(
        repeats && def.chasing_rule,
        "A side that repeats the position by chasing one piece with every move loses.",
    );
    decisive.add_if(
        repeats && def.move_repetition_illegal,
        "A side that makes the same move a third time, going back between, loses.",
    );
    decisive.add_if(def.shatar_mate_rule, "A side that mates with a knight alone loses.");
    endings.drawn.add_if(def.shatar_mate_rule, "Mate is a draw unless a knight, a rook or a bers gave one of the checks that led straight to it.");
    endings.drawn.add_if(def.bikjang_rule, "A pass while the kings face each other draws.");
    endings.drawn.add_if(def.adjudicate_full_board, "A full board draws.");
}

fn deadlocks<B: Bitboard>(rules: &Rules<B>, endings: &mut Endings) {
    let def = rules.definition();
    if def.stalemate_piece_count && def.stalemate_value != Payoff::Draw {
        endings.add("In stalemate, the side with fewer pieces", def.stalemate_value);
    } else {
        let subject = if def.hidden_ranks {
            "A side with no legal turn"
        } else {
            "A side that is stalemated"
        };
        endings.add(subject, def.stalemate_value);
    }
    if def.n_fold_rule > 0 {
        let who = if def.n_fold_value_absolute { "White" } else { "the side to move" };
        let times = def.n_fold_rule.max(2);
        endings.add(&format!("When a position occurs {times} times, {who}"), def.n_fold_value);
    }
    let drawn = &mut endings.drawn;
    drawn.add_if(
        def.n_move_rule > 0,
        format!(
            "The game is drawn after {} by each side with no {}.",
            counted(def.n_move_rule, "move"),
            if def.hidden_ranks {
                "piece removed"
            } else {
                "capture, drop, promotion or pawn advance"
            }
        ),
    );
    let passes = |side| def.may_pass(side);
    drawn.add_if(Color::BOTH.into_iter().all(passes), "Two passes in a row draw.");
    if let Some(rule) = def.counting_rule {
        drawn.add(match rule {
            CountingRule::Makruk => "With no pawns left, the makruk count limits the time to mate.",
            CountingRule::Asean => "With no pawns left, the ASEAN count limits the time to mate.",
            CountingRule::Cambodian => {
                "Once a side is down to three pieces, the Cambodian count limits the time to mate."
            }
        });
    }
    drawn.add_if(rules.has_dead_draws(), "Bare kings draw, as does one piece that cannot mate.");
    match def.material_counting {
        Some(MaterialCounting::MorePieces) => {
            endings.decisive.add("A draw goes to the side with more pieces.");
        }
        Some(MaterialCounting::Janggi) => {
            endings.decisive.add("A draw goes to the side with more points, and Black has 1.5 in hand. A rook is 13, a cannon 7, a horse 5, an elephant or a guard 3, and a soldier 2.");
        }
        Some(MaterialCounting::DrawOdds(side)) => {
            endings.decisive.add(format!("A draw counts as a win for {side}."));
        }
        None => {}
    }
}

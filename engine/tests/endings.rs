//! Every ending that the rules can give, each beside its near misses and the keys that change it.
//!
//! The other reasons (`Unfinished`, `Resignation` and `Forfeit`) come from outside the rules.

use crate::common::{game, load};
use agoge_engine::Reason::{self, *};
use agoge_engine::{Color, Outcome, with_rules};

const GOES_ON: Option<Outcome> = None;

fn white(reason: Reason) -> Option<Outcome> {
    Some(Outcome { winner: Some(Color::White), reason })
}

fn black(reason: Reason) -> Option<Outcome> {
    Some(Outcome { winner: Some(Color::Black), reason })
}

fn draw(reason: Reason) -> Option<Outcome> {
    Some(Outcome { winner: None, reason })
}

/// Extra keys, one to a line; a FEN, or `""` for the start; moves; the outcome after the last one.
type Case<'a> = (&'a str, &'a str, &'a str, Option<Outcome>);

/// Plays each case in a built-in variant with the case's keys. No game may end before its last move.
#[track_caller]
fn assert_endings(variant: &str, cases: &[Case]) {
    for &(keys, fen, moves, expected) in cases {
        let case = format!("{variant} with `{keys}`, from `{fen}`: {moves}");
        with_rules!(load(format!("[case:{variant}]\n{keys}")), |rules| {
            let game = game(rules, fen, moves);
            for plies in 0..game.moves().len() {
                assert_eq!(game.rewound(plies).outcome(), GOES_ON, "after {plies} plies of {case}");
            }
            assert_eq!(game.outcome(), expected, "{case}");
        });
    }
}

/// `Qb6` stalemates a bare king.
const STALEMATE: &str = "k7/8/8/1Q6/8/8/8/K7 w";
/// Brings the start position back twice.
const THREEFOLD: &str = "Nf3 Nf6 Ng1 Ng8 Nf3 Nf6 Ng1 Ng8";

#[test]
fn checkmate() {
    let fools_mate = "f3 e5 g4 Qh4";
    assert_endings(
        "chess",
        &[
            ("", "", fools_mate, black(Checkmate)),
            ("", "", "f3 e5 h3 Qh4", GOES_ON),
            ("checkmateValue = win", "", fools_mate, white(Checkmate)),
            ("checkmateValue = draw", "", fools_mate, draw(Checkmate)),
        ],
    );
}

#[test]
fn duple_mate() {
    let two_kings = "k6k/4R3/8/8/8/8/8/K2R4 w";
    assert_endings(
        "spartan",
        &[
            ("", two_kings, "Rd8", white(DupleMate)),
            ("", "k6k/8/4R3/8/8/8/8/K2R4 w", "Rd8", GOES_ON),
            ("", "k7/4R3/7k/8/8/8/8/K2R4 w", "Rd8", GOES_ON),
            ("", "k7/4R3/8/8/8/8/8/K2R4 w", "Rd8", white(Checkmate)),
            ("dupleCheck = false", two_kings, "Rd8", GOES_ON),
            ("checkmateValue = win", two_kings, "Rd8", black(DupleMate)),
        ],
    );
}

#[test]
fn stalemate() {
    let by_count = "stalemateValue = loss\nstalematePieceCount = true";
    let (equal, black_has_more) = ("k7/8/7p/1Q5K/8/8/8/8 w", "k7/7p/7p/1Q5K/8/8/8/8 w");
    assert_endings(
        "chess",
        &[
            ("", STALEMATE, "Qb6", draw(Stalemate)),
            ("", STALEMATE, "Qb4", GOES_ON),
            ("stalemateValue = loss", STALEMATE, "Qb6", white(Stalemate)),
            ("stalemateValue = loss", black_has_more, "Qb6", white(Stalemate)),
            ("stalemateValue = win", STALEMATE, "Qb6", black(Stalemate)),
            (by_count, STALEMATE, "Qb6", white(Stalemate)),
            (by_count, equal, "Qb6", draw(Stalemate)),
            (by_count, black_has_more, "Qb6", black(Stalemate)),
            ("passOnStalemate = true", STALEMATE, "Qb6", GOES_ON),
        ],
    );
}

#[test]
fn the_fifty_move_and_n_move_rules() {
    let at = |clock: u16| format!("k7/p7/8/8/8/8/Pn6/KR6 w - - {clock} 80");
    assert_endings(
        "chess",
        &[
            ("", &at(99), "Rc1", draw(FiftyMove)),
            ("", &at(98), "Rc1", GOES_ON),
            ("", &at(99), "a3", GOES_ON),
            ("", &at(99), "Rxb2", GOES_ON),
            ("", "k7/4R3/8/8/8/8/8/K2R4 w - - 99 80", "Rd8", white(Checkmate)),
            ("nMoveRule = 10", &at(19), "Rc1", draw(NMove)),
            ("nMoveRule = 10", &at(18), "Rc1", GOES_ON),
            ("nMoveRule = 0", &at(99), "Rc1", GOES_ON),
            ("nMoveRuleTypes = -", &at(99), "a3", draw(FiftyMove)),
            // A rook could move straight back, so its move restarts nothing.
            ("nMoveRuleTypes = r", &at(99), "Rc1", draw(FiftyMove)),
        ],
    );
}

#[test]
fn repetition() {
    let black_to_move = "e3 Nf6 Nf3 Ng8 Ng1 Nf6 Nf3 Ng8 Ng1";
    let absolute = "nFoldValue = win\nnFoldValueAbsolute = true";
    assert_endings(
        "chess",
        &[
            ("", "", THREEFOLD, draw(Repetition)),
            ("", "", "Nf3 Nf6 Ng1 Ng8 Nf3 Nf6 Ng1 Nd5", GOES_ON),
            ("nFoldRule = 2", "", "Nf3 Nf6 Ng1 Ng8", draw(Repetition)),
            ("nFoldRule = 4", "", &format!("{THREEFOLD} Nf3 Nf6 Ng1 Ng8"), draw(Repetition)),
            ("nFoldRule = 0", "", THREEFOLD, GOES_ON),
            ("nFoldValue = loss", "", THREEFOLD, black(Repetition)),
            ("nFoldValue = win", "", THREEFOLD, white(Repetition)),
            ("nFoldValue = win", "", black_to_move, black(Repetition)),
            (absolute, "", THREEFOLD, white(Repetition)),
            (absolute, "", black_to_move, white(Repetition)),
        ],
    );
    // Captures and drops reset the halfmove clock, and yet can bring a position back.
    let exchanges = "N@c7 Kxc7 Kb1 Kb8 Ka1 N@b2 Kxb2 Kb7 Kb1 Ka8 Ka1 Kb8";
    let start = "1k6/8/8/8/8/8/8/K7[N] w";
    assert_endings("crazyhouse", &[("nFoldRule = 2", start, exchanges, draw(Repetition))]);
}

#[test]
fn perpetual_check() {
    let (banned, start) = ("perpetualCheckIllegal = true", "k7/8/8/8/8/8/1R6/7K w");
    let (checks, answers) = ("Ra2 Kb8 Rb2 Ka8 ".repeat(2), "Kb8 Rb2 Ka8 Ra2 ".repeat(2));
    assert_endings(
        "chess",
        &[
            (banned, start, &checks, black(PerpetualCheck)),
            (banned, "k7/8/8/8/8/8/R7/7K b", &answers, black(PerpetualCheck)),
            (banned, start, "Ra2 Kb8 Rb2 Ka8 Rc2 Ka7 Rb2 Ka8", draw(Repetition)),
            (banned, start, "Rc2 Ka7 Rb2 Ka8 Ra2 Kb8 Rb2 Ka8", draw(Repetition)),
            ("", start, &checks, draw(Repetition)),
        ],
    );
}

#[test]
fn bare_kings() {
    let last_piece = "k7/8/8/8/8/8/1r6/K7 w";
    assert_endings(
        "chess",
        &[
            ("", last_piece, "Kxb2", draw(BareKings)),
            ("", "k7/8/8/8/8/8/1r5P/K7 w", "Kxb2", GOES_ON),
            // Under each of these rules a bare king is not the end.
            ("stalemateValue = loss", last_piece, "Kxb2", GOES_ON),
            ("nFoldValue = loss", last_piece, "Kxb2", GOES_ON),
            ("flagRegion = d4", last_piece, "Kxb2", GOES_ON),
            ("materialCounting = blackdrawodds", last_piece, "Kxb2", GOES_ON),
            ("pieceDrops = true\ncapturesToHand = true", last_piece, "Kxb2", GOES_ON),
            ("sight = fog", last_piece, "Kxb2", GOES_ON),
        ],
    );
}

#[test]
fn insufficient_material() {
    let with = |pieces: &str| format!("k7/8/8/8/8/8/1r6/K4{pieces} w");
    assert_endings(
        "chess",
        &[
            ("", &with("B2"), "Kxb2", draw(InsufficientMaterial)),
            ("", &with("N2"), "Kxb2", draw(InsufficientMaterial)),
            ("", &with("n2"), "Kxb2", draw(InsufficientMaterial)),
            ("", &with("R2"), "Kxb2", GOES_ON),
            ("", &with("NN1"), "Kxb2", GOES_ON),
            ("checkCounting = true", &with("N2"), "Kxb2", GOES_ON),
        ],
    );
}

#[test]
fn extinction() {
    let rooks = |more: &str| format!("extinctionPieceTypes = r\nextinctionValue = loss\n{more}");
    let (one_each, two_each) = ("k6r/8/8/8/8/8/8/K6R w", "k6r/6r1/8/8/8/8/8/K4R1R w");
    let two_against_one = "k6r/8/8/8/8/8/8/K4R1R w";
    assert_endings(
        "chess",
        &[
            (&rooks(""), one_each, "Rxh8", white(Extinction)),
            (&rooks(""), two_each, "Rxh8", GOES_ON),
            (&rooks("extinctionValue = win"), one_each, "Rxh8", black(Extinction)),
            (&rooks("extinctionValue = draw"), one_each, "Rxh8", draw(Extinction)),
            (&rooks("extinctionValue = none"), one_each, "Rxh8", GOES_ON),
            (&rooks("extinctionPieceCount = 1"), two_each, "Rxh8", white(Extinction)),
            (&rooks("extinctionOpponentPieceCount = 2"), one_each, "Rxh8", GOES_ON),
            (
                &rooks("extinctionOpponentPieceCount = 2"),
                two_against_one,
                "Rxh8",
                white(Extinction),
            ),
            (&rooks("pieceDrops = true"), "k6r/8/8/8/8/8/8/K6R[r] w", "Rxh8", GOES_ON),
        ],
    );
    assert_endings(
        "atomic",
        &[
            ("", "kr6/8/8/8/8/8/8/KR6 w", "Rxb8", white(Extinction)),
            ("", "k1r5/8/8/8/8/8/8/K1R5 w", "Rxc8", GOES_ON),
        ],
    );
}

#[test]
fn a_bared_king_gets_a_move_to_bare_the_other() {
    let start = "8/8/8/8/8/k7/1r6/1R5K w";
    assert_endings(
        "shatranj",
        &[
            ("", start, "Rxb2 Ka4", white(Extinction)),
            ("", start, "Rxb2 Kxb2", GOES_ON),
            ("", "8/8/8/8/8/k7/1r6/1R4NK w", "Rxb2", white(Extinction)),
            ("extinctionClaim = false", start, "Rxb2", white(Extinction)),
        ],
    );
}

#[test]
fn flag() {
    let near_the_hill = "k7/8/8/8/8/3K4/8/4R3 w";
    assert_endings(
        "kingofthehill",
        &[
            ("", near_the_hill, "Kd4", white(Flag)),
            ("", near_the_hill, "Kc4", GOES_ON),
            ("", near_the_hill, "Re4", GOES_ON),
        ],
    );
    let rooks = |more: &str| format!("flagPiece = r\nflagRegion = d4 e4\n{more}");
    let (start, e4_is_taken) = ("k2r4/8/8/8/8/8/8/K2RR3 w", "k7/8/8/8/4n3/8/8/K2R4 w");
    let (two, safe) = (rooks("flagPieceCount = 2"), rooks("flagPieceSafe = true"));
    let two_or_blocked = rooks("flagPieceCount = 2\nflagPieceBlockedWin = true");
    assert_endings(
        "chess",
        &[
            (&rooks(""), start, "Rd4", white(Flag)),
            (&rooks(""), start, "Rd2 Rd4", black(Flag)),
            (&two, start, "Rd4 Kb8 Ree4", white(Flag)),
            (&two, e4_is_taken, "Rd4", GOES_ON),
            (&two_or_blocked, e4_is_taken, "Rd4", white(Flag)),
            (&two_or_blocked, start, "Rd4", GOES_ON),
            (&safe, start, "Re4", white(Flag)),
            (&safe, start, "Rd4 Kb8", GOES_ON),
            (&safe, start, "Rd4 Rc8", white(Flag)),
            (&rooks("flagMove = true"), start, "Rd4 Kb8", white(Flag)),
            (&rooks("flagMove = true"), start, "Rd4 Rxd4", GOES_ON),
        ],
    );
}

#[test]
fn in_a_race_of_kings_black_draws_by_arriving_next() {
    let level = "8/K6k/8/8/8/8/8/8 w";
    assert_endings(
        "racingkings",
        &[
            ("", level, "Ka8 Kh8", draw(Flag)),
            ("", level, "Ka8 Kh6", white(Flag)),
            ("", level, "Ka6 Kh8", black(Flag)),
            ("", "8/K7/7k/8/8/8/8/8 w", "Ka8", white(Flag)),
            ("", "2R5/K6k/8/8/8/8/8/8 w", "Ka8", white(Flag)),
            ("flagMove = false", level, "Ka8", white(Flag)),
        ],
    );
}

#[test]
fn check_count() {
    let left = |checks: &str| format!("k7/8/8/8/8/8/1R6/7K w - - {checks} 0 1");
    assert_endings(
        "3check",
        &[
            ("", &left("1+3"), "Ra2", white(CheckCount)),
            ("", &left("1+3"), "Rc2", GOES_ON),
            ("", &left("2+1"), "Ra2", GOES_ON),
            ("", &left("3+3"), "Ra2 Kb8 Rb2 Kc8 Rc2", white(CheckCount)),
        ],
    );
}

#[test]
fn connection() {
    let three = |more: &str| format!("connectN = 3\n{more}");
    let (rank, file) = ("7k/8/8/8/8/8/PP6/2R4K w", "7k/8/8/8/8/P7/P7/2R4K w");
    let (rising, falling) = ("7k/8/8/8/8/1P6/P7/2R4K w", "7k/8/8/8/P7/1P6/8/2R4K w");
    assert_endings(
        "chess",
        &[
            (&three(""), rank, "Rc2", white(Connection)),
            (&three(""), file, "Ra1", white(Connection)),
            (&three(""), rising, "Rc4", white(Connection)),
            (&three(""), falling, "Rc2", white(Connection)),
            (&three(""), rank, "Rc3", GOES_ON),
            // g2, h2 and a3 are neighbouring bits, but no row.
            (&three(""), "7k/8/8/8/8/8/6PP/R3K3 w", "Ra3", GOES_ON),
            (&three("connectHorizontal = false"), rank, "Rc2", GOES_ON),
            (&three("connectVertical = false"), file, "Ra1", GOES_ON),
            (&three("connectDiagonal = false"), rising, "Rc4", GOES_ON),
            (&three("connectDiagonal = false"), falling, "Rc2", GOES_ON),
            (&three("connectPieceTypes = p"), rank, "Rc2", GOES_ON),
            (&three("connectValue = loss"), rank, "Rc2", black(Connection)),
            (&three("connectValue = draw"), rank, "Rc2", draw(Connection)),
        ],
    );
}

#[test]
fn counting() {
    // Two rooks have eight moves, and the bare king counts on from the four pieces that are left.
    let start = "k7/8/8/8/8/8/1m6/KR5R w";
    let chase = "Rxb2 Ka7 Rh3 Ka6 Rg3 Ka5 Rf3 Ka4 Rf1 Ka5";
    assert_endings(
        "makruk",
        &[
            ("", start, chase, draw(Counting)),
            ("", "k7/8/8/8/7P/8/1m6/KR5R w", chase, GOES_ON),
            ("countingRule = asean", start, chase, GOES_ON),
            ("countingRule = none", start, chase, GOES_ON),
            ("countingRule = asean", "k7/8/8/8/8/8/8/KR6 w - 32 31 40", "Rb2 Ka7", draw(Counting)),
        ],
    );
}

#[test]
fn the_length_of_a_count_depends_on_the_pieces_left() {
    // The variant, the last four squares of the first rank, and the moves allowed for mate.
    let cases = [
        ("makruk", "RR2", Some(8 - 4)),
        ("makruk", "RSS1", Some(16 - 5)),
        ("makruk", "SSNN", Some(22 - 6)),
        ("makruk", "SNN1", Some(32 - 5)),
        ("makruk", "SN2", Some(44 - 4)),
        ("makruk", "MMN1", Some(64 - 5)),
        ("makruk", "RRm1", Some(64)),
        ("asean", "RB2", Some(16)),
        ("asean", "BN2", Some(44)),
        ("asean", "NQ2", Some(64)),
        ("asean", "QQQ1", None),
        ("asean", "RRq1", None),
    ];
    for (variant, pieces, moves) in cases {
        with_rules!(load(format!("[case:{variant}]")), |rules| {
            let game = game(rules, &format!("k7/8/8/8/8/8/1n6/K3{pieces} w"), "Kxb2");
            let plies = moves.map(|moves| 2 * moves + 1);
            assert_eq!(game.position().count_left(), plies, "{variant} {pieces}");
        });
    }
}

#[test]
fn double_pass() {
    assert_endings(
        "chess",
        &[("pass = true", "", "-- --", draw(DoublePass)), ("pass = true", "", "-- e5 --", GOES_ON)],
    );
}

#[test]
fn pawn_drop_mate() {
    let cornered = "k4/2G2/1G3/5/4K[GP] w";
    assert_endings(
        "minishogi",
        &[
            ("", cornered, "P@a4", black(PawnDropMate)),
            ("", "k4/5/1G3/5/4K[P] w", "P@a4", GOES_ON),
            ("", cornered, "G@a4", white(Checkmate)),
            ("", "k4/2G2/PG3/5/4K[] w", "a3a4", white(Checkmate)),
            ("shogiPawnDropMateIllegal = false", cornered, "P@a4", white(Checkmate)),
        ],
    );
}

#[test]
fn king_capture() {
    assert_endings(
        "fog",
        &[
            ("", "", "f3 e5 g4 Qh4 a3 Qxe1", black(KingCapture)),
            ("", "", "f3 e5 g4 Qh4 a3 Qxh2", GOES_ON),
            ("checkmateValue = win", "", "f3 e5 g4 Qh4 a3 Qxe1", white(KingCapture)),
        ],
    );
    assert_endings(
        "spartan-fog",
        &[("", "k6k/8/8/8/8/8/8/R3K3 w", "Rxa8 Kg8 Rxg8", white(KingCapture))],
    );
}

#[test]
fn material_counting_settles_draws() {
    let (unweighted, odds) = ("materialCounting = unweighted", "materialCounting = blackdrawodds");
    assert_endings(
        "chess",
        &[
            (unweighted, STALEMATE, "Qb6", white(Stalemate)),
            (unweighted, "k7/pp6/8/8/8/8/8/KQ6 w - - 99 80", "Qb2", black(FiftyMove)),
            (unweighted, "", THREEFOLD, draw(Repetition)),
            (odds, STALEMATE, "Qb6", black(Stalemate)),
            (odds, "", THREEFOLD, black(Repetition)),
            ("materialCounting = whitedrawodds\npass = true", "", "-- --", white(DoublePass)),
            (&format!("{odds}\nstalemateValue = loss"), STALEMATE, "Qb6", white(Stalemate)),
        ],
    );
}

#[test]
fn a_makruk_count_starts_afresh_for_a_bare_king() {
    let cases = [
        // The capture that bares the king replaces the count of 64 moves under way.
        ("k7/8/8/8/8/8/1n6/K3RR2 w - 128 20 40", "Kxb2", Some(2 * (8 - 4) + 1)),
        // A bare king that takes the last pawn starts the count at once, on the enemy's turn.
        ("8/8/k7/1P6/8/8/8/K3RR2 b", "Kxb5", Some(2 * (8 - 4) + 2)),
        // Nobody counts against a bare king.
        ("k7/8/8/8/8/8/8/K3RR2 b", "Kb7", None),
    ];
    with_rules!(load("[case:makruk]"), |rules| {
        for (fen, moves, plies) in cases {
            assert_eq!(game(rules, fen, moves).position().count_left(), plies, "{fen}");
        }
    });
}

#[test]
fn perpetual_chase() {
    // The chariot attacks a cannon with every move, which matters unless that has a guard.
    let (bare, guarded) = ("3k5/9/9/c8/9/9/9/9/1R7/4K4 w", "3k5/9/9/c7r/9/9/9/9/1R7/4K4 w");
    let hunt = "Ra2 Cb7 Rb2 Ca7 Ra2 Cb7 Rb2 Ca7";
    assert_endings(
        "xiangqi",
        &[
            ("", bare, hunt, black(PerpetualChase)),
            ("", guarded, hunt, draw(Repetition)),
            ("chasingRule = none", bare, hunt, draw(Repetition)),
        ],
    );
}

#[test]
fn janggi() {
    let (facing, apart) = ("r8/4k4/9/9/9/9/9/9/3K5/R8 w", "r8/4k4/9/9/9/9/9/9/3K5/1R7 w");
    assert_endings(
        "janggi",
        &[
            ("", facing, "Ke2 --", black(Bikjang)),
            ("materialCounting = none", facing, "Ke2 --", draw(Bikjang)),
            ("", "r8/4k4/9/9/9/9/P8/9/3K5/R8 w", "Ke2 --", white(Bikjang)),
            ("", facing, "Ke2 Kf9", GOES_ON),
        ],
    );
    let shuttle = "Kd1 Ra9 Rc1 Ra8 Rb1 Ra7 Rc1 Ra6 Rb1 Ra5 Rc1";
    assert_endings("janggimodern", &[("", apart, shuttle, black(MoveRepetition))]);
}

#[test]
fn shatar() {
    assert_endings(
        "shatar",
        &[
            ("", "6k1/5ppp/8/8/8/8/8/R5K1 w", "Ra8", white(Checkmate)),
            ("", "6rk/6pp/8/6N1/8/8/8/6K1 w", "Nf7", black(VoidMate)),
            ("", "6bk/7p/8/8/8/8/8/2B3K1 w", "Bb2", draw(VoidMate)),
        ],
    );
}

#[test]
fn castling_wins() {
    let start = "r3k2r/8/8/8/8/8/8/R3K2R w KQkq";
    assert_endings(
        "chess",
        &[
            ("castlingWins = Q", start, "O-O-O", white(Castling)),
            ("castlingWins = Q", start, "O-O", black(Castling)),
            ("castlingWins = KQ", start, "Ra2", GOES_ON),
            ("castlingWins = Qq", start, "Rxa8", black(Castling)),
        ],
    );
}

#[test]
fn patterns_and_a_full_board() {
    let rules = |keys: &str| {
        format!(
            "maxRank = 3\nmaxFile = 4\nenclosingDrop = none\nflipEnclosedPieces = none\nstartFen = 4/4/4 w\n{keys}"
        )
    };
    let chain =
        rules("connectRegion1White = a1\nconnectRegion2White = a3\nconnectDiagonal = false");
    assert_endings(
        "ataxx",
        &[
            (&rules("connectNxN = 2"), "4/PP2/P3 w", "P@b1", white(Connection)),
            (&rules("connectNxN = 2"), "4/PP2/P3 w", "P@c1", GOES_ON),
            (&rules("collinearN = 3"), "4/4/Pp1P w", "P@c1", white(Connection)),
            (&rules("connectN = 3"), "4/4/Pp1P w", "P@c1", GOES_ON),
            // This chain must turn back on itself, which Fairy-Stockfish overlooks.
            (&chain, "PP2/4/PP2 w", "P@b2", white(Connection)),
            (&chain, "PP2/4/PP2 w", "P@c2", GOES_ON),
            (&rules(""), "pppp/PPPP/PPP1 w", "P@d1", white(FullBoard)),
        ],
    );
}

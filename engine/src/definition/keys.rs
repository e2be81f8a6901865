//! The table of keys: one row drives reading, the canonical form and spelling suggestions.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use super::labels::{Names, Pictures, Prose};
use super::values::{
    Chasing, Counting, Enclosing, Escorting, Fens, File, Flipping, GameResult, Hundredths,
    Material, NamedPieces, Number, Officers, OnePiece, OptionalResult, PieceLimits, PieceLists,
    PiecePairs, Pieces, PiecesInOrder, Rank, Reach, SightRule, Squares, Switch, Syntax, Text,
    Walling, Who, Wings, file, rank, slot,
};
use super::{Definition, DropRule, Region, Slot};
use crate::{Board, BySide, Color};

type Reader = fn(&str, &mut Definition) -> Result<(), String>;

/// A rule key: how its value is read into a [`Definition`], and written back.
pub struct Key {
    pub name: &'static str,
    pub read: Reader,
    /// Writes the value for the canonical form. `None` for a shorthand or an older spelling of
    /// other keys.
    pub write: Option<fn(&Definition) -> String>,
}

/// A key for one field.
macro_rules! key {
    ($name:expr, $syntax:ty, $($field:tt)+) => {
        vec![Key {
            name: $name,
            read: |text, rules| {
                let mut value = rules.$($field)+.clone();
                <$syntax>::read(text, &mut value, rules).map(|()| rules.$($field)+ = value)
            },
            write: Some(|rules| <$syntax>::write(&rules.$($field)+, rules)),
        }]
    };
}

/// A key that sets fields for both sides at once.
macro_rules! shorthand {
    ($name:expr, $syntax:ty, $($field:ident),+) => {
        vec![Key {
            name: $name,
            read: |text, rules| {
                let mut value = Default::default();
                <$syntax>::read(text, &mut value, rules)?;
                $(rules.$field = BySide::new(|_| Clone::clone(&value));)+
                Ok(())
            },
            write: None,
        }]
    };
}

/// The `White` and `Black` forms of a key.
macro_rules! each_side {
    ($name:literal, $syntax:ty, $field:ident) => {
        join([
            key!(concat!($name, "White"), $syntax, $field[Color::White]),
            key!(concat!($name, "Black"), $syntax, $field[Color::Black]),
        ])
    };
}

/// A key for both sides, then its `White` and `Black` forms.
macro_rules! both_or_each {
    ($name:literal, $syntax:ty, $field:ident) => {
        join([shorthand!($name, $syntax, $field), each_side!($name, $syntax, $field)])
    };
}

/// A file for both sides, then its `White` and `Black` forms. The canonical form has White's under the
/// plain key, and Black's only where it differs.
macro_rules! castling_file {
    ($name:literal, $field:ident) => {
        vec![
            Key {
                name: $name,
                read: |text, rules| file(text).map(|file| rules.$field = BySide([file; 2])),
                write: Some(|rules| file_on_grid(rules.$field[Color::White], rules)),
            },
            Key {
                name: concat!($name, "White"),
                read: |text, rules| file(text).map(|file| rules.$field[Color::White] = file),
                write: None,
            },
            Key {
                name: concat!($name, "Black"),
                read: |text, rules| file(text).map(|file| rules.$field[Color::Black] = file),
                write: Some(|rules| match rules.$field.0.map(|file| file_on_grid(file, rules)) {
                    [white, black] if white != black => black,
                    _ => String::new(),
                }),
            },
        ]
    };
}

fn file_on_grid(file: u8, rules: &Definition) -> String {
    Board::file_letter(file.min(rules.grid().files - 1)).to_string()
}

/// Gives the `king` the moves of the piece with this letter, or with this key.
fn king_type(text: &str, rules: &mut Definition) -> Result<(), String> {
    let moves = match text.parse() {
        Ok(letter) => rules.pieces[&slot(letter, rules)?].betza.clone(),
        Err(_) => Slot::all()
            .find(|slot| slot.key().eq_ignore_ascii_case(text))
            .and_then(Slot::usual_betza)
            .ok_or_else(|| format!("`{text}` is not a piece's letter, or a key such as `knight`"))?
            .to_owned(),
    };
    rules.pieces.get_mut(&Slot::KING).ok_or("there is no `king`")?.betza = moves;
    Ok(())
}

fn join<const N: usize>(groups: [Vec<Key>; N]) -> Vec<Key> {
    groups.into_iter().flatten().collect()
}

/// An older spelling of keys that come later in the table.
fn older(name: &'static str, keys: Vec<Key>) -> Vec<Key> {
    keys.into_iter().map(|key| Key { name, write: None, ..key }).collect()
}

fn older_form(name: &'static str, read: Reader) -> Vec<Key> {
    vec![Key { name, read, write: None }]
}

fn own_ranks(rules: &Definition, keep: impl Fn(u8) -> bool) -> BySide<Region> {
    BySide::new(|side| Region::own_ranks(rules.board(), side, &keep))
}

/// Every rule key but those of pieces, in the order in which they take effect within a section. The
/// piece keys take effect before them all.
pub static KEYS: LazyLock<Vec<Key>> = LazyLock::new(|| {
    join([
        key!("maxRank", Rank, last_rank),
        key!("maxFile", File, last_file),
        key!("startFen", Text, start_fen),
        key!("soldierPromotionRank", Rank, soldier_promotion_rank),
        key!("diagonalLines", Squares, diagonal_lines),
        key!("shuffle", NamedPieces, shuffle),
        key!("otherStartFens", Fens, other_start_fens),
        key!("cylinder", Switch, cylinder),
        older_form("kingType", king_type),
        older_form("dropOnTop", |text, rules| {
            let mut is_on = false;
            Switch::read(text, &mut is_on, rules)?;
            rules.enclosing_drop = is_on.then_some(DropRule::Top).or(rules.enclosing_drop);
            Ok(())
        }),
        older_form("promotionRank", |text, rules| {
            rank(text).map(|first| rules.promotion_region = own_ranks(rules, |rank| rank >= first))
        }),
        older_form("doubleStepRankMin", |text, rules| {
            let first = rank(text)?;
            rules.double_step_region = own_ranks(rules, |rank| (first..=1).contains(&rank));
            Ok(())
        }),
        // With both keys, Fairy-Stockfish reads this one alone.
        older_form("doubleStepRank", |text, rules| {
            let last = rank(text)?;
            rules.double_step_region = own_ranks(rules, |rank| (1..=last).contains(&rank));
            Ok(())
        }),
        older("whiteFlag", key!("", Squares, flag_region[Color::White])),
        older("blackFlag", key!("", Squares, flag_region[Color::Black])),
        older("whiteDropRegion", key!("", Squares, drop_region[Color::White])),
        older("blackDropRegion", key!("", Squares, drop_region[Color::Black])),
        shorthand!("castlingRookPiece", NamedPieces, castling_rook_pieces),
        shorthand!(
            "pawnTypes",
            NamedPieces,
            promotion_pawn_types,
            en_passant_types,
            n_move_rule_types
        ),
        each_side!("promotionRegion", Squares, promotion_region),
        both_or_each!("promotionPawnTypes", PiecesInOrder, promotion_pawn_types),
        both_or_each!("promotionPieceTypes", NamedPieces, promotion_piece_types),
        key!("promotionLimit", PieceLimits, promotion_limit),
        key!("promotedPieceType", PiecePairs, promoted_piece_type),
        key!("piecePromotionOnCapture", Switch, piece_promotion_on_capture),
        key!("mandatoryPawnPromotion", Switch, mandatory_pawn_promotion),
        key!("mandatoryPiecePromotion", Switch, mandatory_piece_promotion),
        key!("pieceDemotion", Switch, piece_demotion),
        key!("sittuyinPromotion", Switch, sittuyin_promotion),
        key!("doubleStep", Switch, double_step),
        each_side!("doubleStepRegion", Squares, double_step_region),
        each_side!("tripleStepRegion", Squares, triple_step_region),
        both_or_each!("enPassantRegion", Squares, en_passant_region),
        both_or_each!("enPassantTypes", NamedPieces, en_passant_types),
        key!("castling", Switch, castling),
        castling_file!("castlingKingsideFile", castling_kingside_file),
        castling_file!("castlingQueensideFile", castling_queenside_file),
        key!("castlingRank", Rank, castling_rank),
        castling_file!("castlingKingFile", castling_king_file),
        both_or_each!("castlingKingPiece", OnePiece, castling_king_piece),
        castling_file!("castlingRookKingsideFile", castling_rook_kingside_file),
        castling_file!("castlingRookQueensideFile", castling_rook_queenside_file),
        both_or_each!("castlingRookPieces", NamedPieces, castling_rook_pieces),
        key!("oppositeCastling", Switch, opposite_castling),
        key!("chess960", Switch, chess960),
        key!("castlingDroppedPiece", Switch, castling_dropped_piece),
        key!("castlingWins", Wings, castling_wins),
        key!("checking", Switch, checking),
        key!("mustCapture", Switch, must_capture),
        key!("flyingGeneral", Switch, flying_general),
        both_or_each!("pass", Switch, pass),
        both_or_each!("passOnStalemate", Switch, pass_on_stalemate),
        key!("blastOnCapture", Switch, blast_on_capture),
        key!("blastImmuneTypes", Pieces, blast_immune_types),
        key!("mutuallyImmuneTypes", NamedPieces, mutually_immune_types),
        key!("makpongRule", Switch, makpong_rule),
        key!("gating", Switch, gating),
        key!("seirawanGating", Switch, seirawan_gating),
        key!("cambodianMoves", Switch, cambodian_moves),
        key!("flipEnclosedPieces", Flipping, flip_enclosed_pieces),
        key!("petrifyOnCaptureTypes", NamedPieces, petrify_on_capture_types),
        key!("petrifyBlastPieces", Switch, petrify_blast_pieces),
        key!("wallingRule", Walling, walling_rule),
        key!("wallOrMove", Switch, wall_or_move),
        both_or_each!("wallingRegion", Squares, walling_region),
        key!("pieceDrops", Switch, piece_drops),
        key!("capturesToHand", Switch, captures_to_hand),
        key!("dropLoop", Switch, drop_loop),
        key!("dropChecks", Switch, drop_checks),
        key!("dropPromoted", Switch, drop_promoted),
        each_side!("dropRegion", Squares, drop_region),
        key!("dropNoDoubled", OnePiece, drop_no_doubled),
        key!("dropNoDoubledCount", Number, drop_no_doubled_count),
        key!("firstRankPawnDrops", Switch, first_rank_pawn_drops),
        key!("promotionZonePawnDrops", Switch, promotion_zone_pawn_drops),
        key!("mustDrop", Switch, must_drop),
        key!("mustDropType", OnePiece, must_drop_type),
        key!("immobilityIllegal", Switch, immobility_illegal),
        key!("shogiPawnDropMateIllegal", Switch, shogi_pawn_drop_mate_illegal),
        key!("freeDrops", Switch, free_drops),
        key!("enclosingDrop", Enclosing, enclosing_drop),
        key!("enclosingDropStart", Squares, enclosing_drop_start),
        key!("dropOppositeColoredBishop", Switch, drop_opposite_colored_bishop),
        key!("sittuyinRookDrop", Switch, sittuyin_rook_drop),
        key!("checkmateValue", GameResult, checkmate_value),
        key!("stalemateValue", GameResult, stalemate_value),
        key!("stalematePieceCount", Switch, stalemate_piece_count),
        key!("nMoveRule", Number, n_move_rule),
        both_or_each!("nMoveRuleTypes", NamedPieces, n_move_rule_types),
        key!("nFoldRule", Number, n_fold_rule),
        key!("nFoldValue", GameResult, n_fold_value),
        key!("nFoldValueAbsolute", Switch, n_fold_value_absolute),
        key!("perpetualCheckIllegal", Switch, perpetual_check_illegal),
        key!("materialCounting", Material, material_counting),
        key!("countingRule", Counting, counting_rule),
        key!("checkCounting", Switch, check_counting),
        key!("chasingRule", Chasing, chasing_rule),
        key!("moveRepetitionIllegal", Switch, move_repetition_illegal),
        key!("bikjangRule", Switch, bikjang_rule),
        key!("shatarMateRule", Switch, shatar_mate_rule),
        key!("adjudicateFullBoard", Switch, adjudicate_full_board),
        key!("extinctionValue", OptionalResult, extinction_value),
        key!("extinctionClaim", Switch, extinction_claim),
        key!("extinctionPseudoRoyal", Switch, extinction_pseudo_royal),
        key!("dupleCheck", Switch, duple_check),
        key!("extinctionPieceTypes", Pieces, extinction_piece_types),
        key!("extinctionPieceCount", Number, extinction_piece_count),
        key!("extinctionOpponentPieceCount", Number, extinction_opponent_piece_count),
        both_or_each!("flagPiece", OnePiece, flag_piece),
        both_or_each!("flagRegion", Squares, flag_region),
        key!("flagPieceCount", Number, flag_piece_count),
        key!("flagPieceBlockedWin", Switch, flag_piece_blocked_win),
        key!("flagMove", Switch, flag_move),
        key!("flagPieceSafe", Switch, flag_piece_safe),
        key!("connectN", Number, connect_n),
        key!("connectPieceTypes", Pieces, connect_piece_types),
        key!("connectHorizontal", Switch, connect_horizontal),
        key!("connectVertical", Switch, connect_vertical),
        key!("connectDiagonal", Switch, connect_diagonal),
        key!("connectValue", GameResult, connect_value),
        key!("connectNxN", Number, connect_nxn),
        key!("collinearN", Number, collinear_n),
        each_side!("connectRegion1", Squares, connect_region1),
        each_side!("connectRegion2", Squares, connect_region2),
        key!("sight", SightRule, sight),
        key!("contacts", Switch, contacts),
        key!("officers", Officers, officers),
        key!("reportDelay", Number, report_delay),
        key!("notebook", Number, notebook),
        key!("claims", Switch, claims),
        key!("advancement", Switch, advancement),
        key!("ambition", Hundredths, ambition_hundredths),
        key!("hiddenRanks", Switch, hidden_ranks),
        rank_keys(),
    ])
});

/// The keys that have a meaning only with `hiddenRanks`.
pub fn rank_keys() -> Vec<Key> {
    join([
        key!("beats", PieceLists, beats),
        key!("beatsWhenAsking", PieceLists, beats_when_asking),
        key!("tieRemoves", Who, tie_removes),
        key!("meetingNames", Who, meeting_names),
        key!("showsRemoved", Switch, shows_removed),
        key!("moveAndMeet", Switch, move_and_meet),
        key!("winnerAdvances", Switch, winner_advances),
        key!("escorts", PieceLists, escorts),
        key!("escortTouches", Escorting, escort_touches),
        key!("enemyEscorts", Switch, enemy_escorts),
        key!("firingTypes", NamedPieces, firing_types),
        key!("fireImmuneTypes", NamedPieces, fire_immune_types),
        key!("explodingTypes", NamedPieces, exploding_types),
        key!("weaponsAreSpent", Switch, weapons_are_spent),
        key!("explodesWhenAsked", Switch, explodes_when_asked),
        key!("chainBlasts", Switch, chain_blasts),
        key!("blastReach", Reach, blast_reach),
        key!("mutualExtinctionValue", GameResult, mutual_extinction_value),
    ])
}

/// The keys that name a variant and its pieces.
pub static LABELS: LazyLock<Vec<Key>> = LazyLock::new(|| {
    join([
        key!("title", Prose, labels.title),
        key!("author", Prose, labels.author),
        key!("description", Prose, labels.description),
        key!("pieceNames", Names, labels.names),
        key!("piecePictures", Pictures, labels.pictures),
    ])
});

pub fn is_label(key: &str) -> bool {
    LABELS.iter().any(|label| label.name == key)
}

/// Keys for GUIs and evaluation, which change no rule.
pub const COSMETIC: [&str; 7] = [
    "endgameEval",
    "nnueAlias",
    "pieceToCharTable",
    "pieceValueMg",
    "pieceValueEg",
    "pocketSize",
    "variantTemplate",
];

/// A key that is accepted only while it leaves its rule switched off.
pub struct UnsupportedKey {
    pub name: &'static str,
    /// The value that switches the rule off.
    pub off: &'static str,
}

/// The rules of Fairy-Stockfish that Agoge lacks.
pub static UNSUPPORTED: [UnsupportedKey; 1] = [UnsupportedKey { name: "twoBoards", off: "false" }];

/// Every key that a section may hold, supported or not.
pub fn known_keys() -> &'static BTreeSet<String> {
    static NAMES: LazyLock<BTreeSet<String>> = LazyLock::new(|| {
        let rules = KEYS.iter().chain(&*LABELS).map(|key| key.name);
        let fixed = rules.chain(COSMETIC).chain(UNSUPPORTED.iter().map(|key| key.name));
        let of_pieces = Slot::all().flat_map(|slot| {
            [slot.key(), slot.mobility_key(Color::White), slot.mobility_key(Color::Black)]
        });
        fixed.map(str::to_owned).chain(of_pieces).collect()
    });
    &NAMES
}

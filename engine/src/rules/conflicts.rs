//! Keys that are sound one by one, but make no game together.

use crate::definition::{Definition, Slot, WallingRule};
use crate::{Bitboard, Color, Rules};

/// An error or a warning that arises from several keys together, found when the rules are compiled.
#[derive(Debug)]
pub struct Conflict {
    /// The key whose line best shows the trouble.
    pub key: &'static str,
    pub message: String,
}

impl Conflict {
    pub fn new(key: &'static str, message: impl Into<String>) -> Self {
        Self { key, message: message.into() }
    }
}

const MAX_OFFICERS: usize = 6;
const USE_COMMONER: &str = "use `commoner` with extinctionPieceTypes and extinctionPseudoRoyal";

/// Every combination of keys in `def` that makes no game.
pub fn among_keys(def: &Definition) -> Vec<Conflict> {
    let king = def.pieces.contains_key(&Slot::KING);
    let royal = king || def.extinction_pseudo_royal;
    let mut conflicts = Vec::new();
    let mut refuse = |when: bool, key: &'static str, message: &str| {
        conflicts.extend(when.then(|| Conflict::new(key, message)));
    };
    refuse(def.board().area() < 2, "maxRank", "a board has at least two squares");
    refuse(
        king && def.blast_on_capture,
        "blastOnCapture",
        &format!("a `king` cannot be blown up; {USE_COMMONER}"),
    );
    refuse(
        def.check_counting && !def.checking,
        "checkCounting",
        "checks cannot be counted with `checking = false`",
    );
    refuse(
        def.flag_piece_safe && def.blast_on_capture,
        "flagPieceSafe",
        "it does not combine with blastOnCapture",
    );
    refuse(
        def.must_drop && def.must_capture && def.piece_drops,
        "mustDrop",
        "it does not combine with mustCapture",
    );
    let has_promoting_pawns = |side: Color| {
        let mut pawns = def.promotion_pawn_types[side].iter().chain([&Slot::PAWN]);
        pawns.any(|slot| def.pieces.contains_key(slot))
            && !def.promotion_piece_types[side].is_empty()
    };
    refuse(
        def.piece_demotion && Color::BOTH.into_iter().any(has_promoting_pawns),
        "pieceDemotion",
        "it does not combine with pawns that promote; set `promotionPieceTypes = -`",
    );
    refuse(
        def.has_fog() && (def.piece_drops || def.captures_to_hand),
        "sight",
        "a fog does not combine with pieceDrops or capturesToHand",
    );
    for (key, _) in open_game_rules(def).into_iter().filter(|&(_, is_on)| is_on) {
        refuse(def.has_fog(), "sight", &format!("a fog does not combine with {key}"));
    }
    for (key, is_on) in
        [("seirawanGating", def.seirawan_gating), ("cambodianMoves", def.cambodian_moves)]
    {
        refuse(is_on && !def.gating, key, "it needs `gating = true`");
        refuse(
            is_on && (def.must_capture || def.must_drop),
            key,
            "it does not combine with mustCapture or mustDrop",
        );
    }
    refuse(
        def.seirawan_gating
            && (def.walling_rule.is_some()
                || def.blast_on_capture
                || def.mandatory_piece_promotion),
        "seirawanGating",
        "it does not combine with wallingRule, blastOnCapture or mandatoryPiecePromotion",
    );
    let can_pass = def.has_passes();
    refuse(
        def.walling_rule.is_some() && (def.piece_drops || can_pass || def.sittuyin_promotion),
        "wallingRule",
        "it does not combine with drops, passes or sittuyinPromotion",
    );
    let walls_with =
        |rules: &[WallingRule]| def.walling_rule.is_some_and(|rule| rules.contains(&rule));
    refuse(
        def.wall_or_move
            && !walls_with(&[WallingRule::Duck, WallingRule::Edge, WallingRule::Static]),
        "wallOrMove",
        "it needs a wallingRule of `duck`, `edge` or `static`",
    );
    refuse(
        walls_with(&[WallingRule::Duck]) && king,
        "wallingRule",
        "a duck could uncover a `king` that has no move to answer with; use `commoner` with extinctionPieceTypes",
    );
    for (key, is_on) in [
        ("gating", def.gating),
        ("petrifyOnCaptureTypes or petrifyBlastPieces", def.petrifies()),
        ("bikjangRule", def.bikjang_rule),
        ("chasingRule", def.chasing_rule),
        ("moveRepetitionIllegal", def.move_repetition_illegal),
    ] {
        refuse(
            is_on && def.places_walls(),
            "wallingRule",
            &format!("placing walls does not combine with {key}"),
        );
    }
    refuse(
        def.shuffles_pieces() && !def.other_start_fens.is_empty(),
        "otherStartFens",
        "it does not combine with shuffle",
    );
    refuse(
        def.cylinder
            && (def.has_connections()
                || def.enclosing_drop.is_some()
                || def.flip_enclosed_pieces.is_some()),
        "cylinder",
        "it does not combine with the keys for connecting or enclosing",
    );
    refuse(
        def.free_drops && (king || def.captures_to_hand || def.gating),
        "freeDrops",
        "it does not combine with a `king`, capturesToHand or gating",
    );
    refuse(
        def.flip_enclosed_pieces.is_some() && (royal || def.gating),
        "flipEnclosedPieces",
        "it does not combine with a `king`, extinctionPseudoRoyal or gating",
    );
    refuse(
        king && def.petrify_on_capture_types.contains(&Slot::KING),
        "petrifyOnCaptureTypes",
        &format!("a `king` cannot turn to stone; {USE_COMMONER}"),
    );
    let mut castlers =
        def.castling_king_piece.0.iter().chain(&def.castling_rook_pieces.0).flatten();
    refuse(
        def.castling
            && !def.chess960
            && def.shuffles_pieces()
            && castlers.any(|slot| def.shuffle.contains(slot)),
        "shuffle",
        "to shuffle the pieces that castle, set `chess960 = true` or `castling = false`",
    );
    refuse(
        2 * def.castling_rank == def.last_rank
            && [def.castling_kingside_file, def.castling_queenside_file]
                .iter()
                .any(|files| files.0[0] != files.0[1]),
        "castlingRank",
        "sides that castle on the same rank must castle to the same files",
    );
    refuse(
        def.castling
            && def.last_file >= b'q' - b'a'
            && def.castling_king_piece.0.iter().flatten().any(|slot| def.pieces.contains_key(slot)),
        "maxFile",
        "on more than 16 files, `q` would name both a file and a wing: set `castling = false`",
    );
    refuse(
        def.gating && def.last_file >= b'q' - b'a',
        "gating",
        "on more than 16 files, a FEN's `q` would name both a file and a wing",
    );
    let (officers, usual) = (&def.officers, Definition::default());
    refuse(def.contacts && !def.has_fog(), "contacts", "contacts need a fog: set `sight`");
    refuse(!officers.is_empty() && !def.has_fog(), "officers", "officers need a fog: set `sight`");
    refuse(
        officers.len() > MAX_OFFICERS,
        "officers",
        &format!("there are at most {MAX_OFFICERS} officers"),
    );
    let mut files: Vec<u8> = officers.iter().flat_map(|officer| officer.files.clone()).collect();
    files.sort_unstable();
    let is_shared_out = files.into_iter().eq(0..=def.last_file)
        && officers.iter().all(|officer| !officer.files.is_empty());
    refuse(
        !officers.is_empty() && !is_shared_out,
        "officers",
        "each file of the board must belong to just one officer, and each officer must have one",
    );
    refuse(def.report_delay > 8, "reportDelay", "the delay is from 0 to 8 turns");
    refuse(!(1..=32).contains(&def.notebook), "notebook", "a notebook holds from 1 to 32 items");
    for (key, is_set) in [
        ("reportDelay", def.report_delay != usual.report_delay),
        ("notebook", def.notebook != usual.notebook),
        ("claims", def.claims),
        ("advancement", def.advancement),
        ("ambition", def.ambition_hundredths > 0),
    ] {
        refuse(is_set && officers.is_empty(), key, "it has no meaning without `officers`");
    }
    let not_with_royals = "it does not combine with a king or with extinctionPseudoRoyal";
    refuse(royal && !def.blast_immune_types.is_empty(), "blastImmuneTypes", not_with_royals);
    refuse(royal && !def.mutually_immune_types.is_empty(), "mutuallyImmuneTypes", not_with_royals);
    let second_king = format!("a side cannot have a second `king`; {USE_COMMONER}");
    refuse(
        Color::BOTH.iter().any(|&side| def.promotion_piece_types[side].contains(&Slot::KING)),
        "promotionPieceTypes",
        &second_king,
    );
    for (from, to) in &def.promoted_piece_type {
        let Some(piece) = def.pieces.get(from) else { continue };
        refuse(*to == Slot::KING, "promotedPieceType", &second_king);
        refuse(*from == Slot::KING, "promotedPieceType", "a `king` cannot promote");
        refuse(
            !def.pieces.contains_key(to),
            "promotedPieceType",
            &format!("`{}` promotes to `{}`, which has been removed", piece.letter, to.key()),
        );
    }
    conflicts
}

/// The conflicts between a piece that captures on a square other than its last, and the other rules.
pub fn of_side_captures<B: Bitboard>(rules: &Rules<B>) -> Vec<Conflict> {
    let def = &rules.def;
    let mut conflicts = Vec::new();
    for piece in rules.all_pieces().filter(|piece| rules.kind(piece.kind()).has_side_captures()) {
        let info = rules.info(piece);
        let promotes = rules.board.squares().any(|from| {
            let mut landings =
                rules.reach.side_captures(piece, from).iter().map(|way| way.path.target);
            landings.any(|to| {
                to != from
                    && (info.promotion_zone.has(to)
                        || info.turn_zone.has(to)
                        || info.turn_zone.has(from))
            })
        });
        let others = [
            (
                if info.turn_zone.any() { "promotedPieceType" } else { "promotionPawnTypes" },
                promotes,
            ),
            ("sight", def.has_fog()),
            ("blastOnCapture", def.blast_on_capture),
            ("petrifyOnCaptureTypes", def.petrifies()),
            ("wallingRule", def.walling_rule.is_some()),
            ("flipEnclosedPieces", def.flip_enclosed_pieces.is_some()),
            ("mutuallyImmuneTypes", !def.mutually_immune_types.is_empty()),
            ("gating", def.gating),
            ("chasingRule", def.chasing_rule),
            ("makpongRule", def.makpong_rule),
        ];
        let letter = rules.kind(piece.kind()).letter;
        let message = format!(
            "it does not combine with `{letter}`, which captures before the last leg of a move"
        );
        for (key, _) in others.into_iter().filter(|&(_, is_on)| is_on) {
            if !conflicts.iter().any(|other: &Conflict| other.key == key) {
                conflicts.push(Conflict::new(key, &message));
            }
        }
    }
    conflicts
}

/// The rules that a player could not obey, or a referee not announce, without seeing the whole board.
fn open_game_rules(def: &Definition) -> [(&'static str, bool); 9] {
    [
        ("gating", def.gating),
        ("walls", def.builds_walls()),
        ("flipEnclosedPieces", def.flip_enclosed_pieces.is_some()),
        ("sittuyinPromotion", def.sittuyin_promotion),
        ("bikjangRule", def.bikjang_rule),
        ("makpongRule", def.makpong_rule),
        ("chasingRule", def.chasing_rule),
        ("moveRepetitionIllegal", def.move_repetition_illegal),
        ("chess960, shuffle or otherStartFens", def.chess960 || def.is_shuffled()),
    ]
}

/// Warnings about rules that have no effect in the fog, because a player could not obey them
/// without seeing the enemy king.
pub fn ignored_in_fog(def: &Definition) -> Vec<Conflict> {
    let bans = [("checking = false", !def.checking), ("flyingGeneral", def.flying_general)];
    let idle = bans.into_iter().filter(|&(_, is_on)| is_on && def.has_fog());
    idle.map(|(ban, _)| {
        Conflict::new("sight", format!("a fog has no check, so `{ban}` forbids no move"))
    })
    .collect()
}

//! The rules that add moves or forbid them, in plain words.

use super::words::{self, Sentences};
use crate::definition::{Officer, Sight, Slot};

use crate::text::counted;
use crate::{Bitboard, Board, Color, Rules};

#[inline(never)]
pub fn describe<B: Bitboard>(rules: &Rules<B>) -> Vec<String> {
    let mut sentences = Sentences::default();
    sentences.add(format!("{} moves first.", rules.start().side_to_move()));
    if rules.def.hidden_ranks {
        super::ranks::describe(rules, &mut sentences);
        return sentences.0;
    }
    check(rules, &mut sentences);
    command(rules, &mut sentences);
    castling(rules, &mut sentences);
    en_passant(rules, &mut sentences);
    captures(rules, &mut sentences);
    drops(rules, &mut sentences);
    super::unusual_rules::describe(rules, &mut sentences);
    let def = rules.definition();
    sentences.add_if(def.immobility_illegal, "A piece may not go where it could never move again.");
    for side in Color::BOTH {
        if def.pass_on_stalemate[side] {
            sentences.add(format!("{side} passes when it has no move."));
        } else if def.pass[side] {
            sentences.add(format!("{side} may pass."));
        }
    }
    sentences.0
}

fn command<B: Bitboard>(rules: &Rules<B>, sentences: &mut Sentences) {
    let def = rules.definition();
    sentences.add_if(
        def.contacts,
        "An enemy shows only as a contact. One that has just moved has a bearing and a speed.",
    );
    if def.officers.is_empty() {
        return;
    }
    let letter = |&file: &u8| Board::file_letter(file);
    let posts = def.officers.iter().map(|Officer { name, files }| {
        format!("{name} ({}-{})", letter(files.start()), letter(files.end()))
    });
    sentences.add(format!(
        "Each piece belongs to the officer on whose files it starts: {}.",
        words::list(posts, "and")
    ));
    sentences.add("An officer sees by his own pieces alone. The general sees nothing: each turn he names the officer who moves.");
    sentences.add(format!(
        "After the move, each officer may send one of the last {} items in his notebook. The general reads it {}.",
        def.notebook,
        match def.report_delay {
            0 => "on his next turn".to_owned(),
            turns => format!("{} after his next", counted(turns, "turn")),
        },
    ));
    sentences.add_if(def.claims, "Instead, an officer may claim to have taken any piece but a king, on any square that he holds. Nobody checks it.");
    sentences.add_if(def.advancement, "A reported capture wins its sender another officer's best piece that is worth no more than the one named.");
    sentences.add_if(
        def.ambition_hundredths > 0,
        format!(
            "An officer is paid the result, plus {} times his average share of the army.",
            def.ambition()
        ),
    );
}

fn check<B: Bitboard>(rules: &Rules<B>, sentences: &mut Sentences) {
    let def = rules.definition();
    let has = |slots: &[Slot]| {
        Color::BOTH.into_iter().any(|side| !words::owned(rules, side, slots).is_empty())
    };
    if let Some(sight) = def.sight {
        sentences.add(match sight {
            Sight::Fog => {
                "A side sees only what is next to its pieces, or where they attack or could step."
            }
            Sight::Dark => "A side sees only its own pieces and the squares that they can move to.",
        });
        sentences.add("There is no check: a king may be left attacked, and taken.");
        sentences.add_if(
            def.check_counting,
            "The referee counts attacks on a king as checks, in secret.",
        );
        return;
    }
    let has_king = has(&[Slot::KING]);
    let has_pseudo_royals = def.extinction_pseudo_royal && has(&def.extinction_piece_types);
    sentences.add_if(has_king, "A king may not be left in check.");
    sentences.add_if(!has_king && !has_pseudo_royals, "No piece is royal, so there is no check.");
    if has_pseudo_royals {
        let royal = words::any_of(rules, &def.extinction_piece_types);
        sentences.add(match def.extinction_piece_count {
            0 => format!("A side's last {royal} may not be left in check."),
            spare => format!("A {royal} is royal while its side has at most {}.", spare + 1),
        });
        sentences
            .add_if(def.duple_check, "With several, it is check when all of them are attacked.");
    }
    sentences.add_if(has_king && !def.checking, "Giving check is illegal.");
    sentences.add_if(def.flying_general, "The kings may not face each other along an open line.");
}

fn castling<B: Bitboard>(rules: &Rules<B>, sentences: &mut Sentences) {
    let (start, def) = (rules.start(), rules.definition());

    sentences.add_if(
        start.castling_squares().is_empty() && !def.castling_dropped_piece,
        "There is no castling.",
    );
    for side in Color::BOTH {
        let pieces = start.castling_squares() & start.own(side);
        let wings = start
            .castling_wings(side)
            .into_iter()
            .zip([def.castling_kingside_file[side], def.castling_queenside_file[side]]);
        let files = wings
            .filter(|&(is_held, _)| is_held)
            .map(|(_, file)| Board::file_letter(file).to_string());
        sentences.add_if(
            pieces.any(),
            format!(
                "{side} may castle with the pieces on {}; the king lands on file {}.",
                words::list(pieces.squares().map(|square| rules.board().name(square)), "and"),
                words::list(files, "or")
            ),
        );
    }
    sentences.add_if(
        def.opposite_castling && start.castling_squares().any(),
        "The sides may not castle on the same wing.",
    );
}

fn en_passant<B: Bitboard>(rules: &Rules<B>, sentences: &mut Sentences) {
    let def = rules.definition();
    let steps_far = |side: Color| {
        rules.army(side).iter().map(|kind| rules.kind(kind)).any(|kind| {
            let is_pawn = kind.slot == Slot::PAWN;
            def.double_step && (is_pawn || kind.legs.iter().any(|leg| leg.initial))
                || is_pawn && def.triple_step_region[side].on::<B>(rules.board()).any()
        })
    };
    let before = sentences.0.len();
    for side in Color::BOTH {
        let takers = [&def.en_passant_types[side][..], &[Slot::PAWN]].concat();
        let takers: Vec<Slot> =
            words::owned(rules, side, &takers).iter().map(|&kind| rules.kind(kind).slot).collect();
        let region = def.en_passant_region[side];
        sentences.add_if(
            steps_far(!side) && !takers.is_empty() && region.on::<B>(rules.board()).any(),
            format!(
                "{side}'s {} captures en passant on {}.",
                words::any_of(rules, &takers),
                words::squares(rules, region)
            ),
        );
    }
    let is_worth_saying = sentences.0.len() == before && Color::BOTH.into_iter().any(steps_far);
    sentences.add_if(is_worth_saying, "There is no capture en passant.");
}

fn captures<B: Bitboard>(rules: &Rules<B>, sentences: &mut Sentences) {
    let def = rules.definition();
    sentences.add_if(def.must_capture, "A side that can capture must.");
    if def.blast_on_capture {
        sentences.add("A capture blows up the capturer and every neighbour that is not a pawn.");
        let immune = words::any_of(rules, &def.blast_immune_types);
        sentences
            .add_if(!def.blast_immune_types.is_empty(), format!("A blast spares any {immune}."));
    }
    let immune = words::any_of(rules, &def.mutually_immune_types);
    sentences.add_if(
        !def.mutually_immune_types.is_empty(),
        format!("A {immune} cannot capture its like."),
    );
    sentences.add_if(
        def.captures_to_hand,
        match def.drop_loop {
            true => "A captured piece goes to the captor's hand as it is.",
            false => "A captured piece goes to the captor's hand, and loses any promotion.",
        },
    );
}

fn drops<B: Bitboard>(rules: &Rules<B>, sentences: &mut Sentences) {
    let def = rules.definition();
    if !def.piece_drops {
        return;
    }
    let region = words::by_side(&Color::BOTH, |side| words::squares(rules, def.drop_region[side]));
    let piece = if def.free_drops { "A new piece" } else { "A piece in hand" };
    sentences.add(format!("{piece} may be dropped on {region}, if it is empty."));
    if def.pieces.contains_key(&Slot::PAWN) {
        sentences
            .add_if(!def.first_rank_pawn_drops, "A pawn may not be dropped on its first rank.");
        sentences
            .add_if(!def.promotion_zone_pawn_drops, "A pawn may not be dropped where it promotes.");
    }
    sentences.add_if(def.drop_promoted, "A piece may be dropped in its promoted form.");
    sentences.add_if(!def.drop_checks, "A drop may not give check.");
    sentences.add_if(
        def.must_drop,
        format!("A side that can drop a {} must.", words::any_of(rules, &def.must_drop_type)),
    );
    sentences.add_if(
        !def.drop_no_doubled.is_empty(),
        format!(
            "A {} may not be dropped on a file where its side has {} already.",
            words::any_of(rules, &def.drop_no_doubled),
            def.drop_no_doubled_count
        ),
    );
}

//! The rules that only a few games have, in plain words.

use super::words::{self, Sentences};
use crate::definition::{DropRule, FlipRule, Region, WallingRule};
use crate::{Bitboard, Color, Rules};

#[inline(never)]
pub fn describe<B: Bitboard>(rules: &Rules<B>, sentences: &mut Sentences) {
    array(rules, sentences);
    regional(rules, sentences);
    enclosing(rules, sentences);
    walls(rules, sentences);
}

fn array<B: Bitboard>(rules: &Rules<B>, sentences: &mut Sentences) {
    let def = rules.definition();
    sentences.add_if(
        !def.other_start_fens.is_empty(),
        format!(
            "Each game begins from one of {} arrays, drawn by lot.",
            def.other_start_fens.len() + 1
        ),
    );
    sentences.add_if(
        def.cylinder,
        "The board is a cylinder: a move that leaves it at one side comes back at the other.",
    );
    sentences.add_if(
        def.shuffles_pieces(),
        format!(
            "Before each game, every {} is shuffled among their squares. A king stays between the rooks that it \
             castles with, and a pair of colour-bound pieces on both colours.",
            words::any_of(rules, &def.shuffle).replace(" or ", " and ")
        ),
    );
    sentences.add_if(
        def.seirawan_gating,
        "When a piece of the first rank first moves, a piece in hand may take its place.",
    );
    sentences.add_if(
        def.castling_dropped_piece,
        "A king dropped on its usual square may castle with a rook dropped in the corner.",
    );
    sentences.add_if(
        def.drop_opposite_colored_bishop,
        "A side's bishops must be dropped on squares of both colours.",
    );
    sentences.add_if(def.sittuyin_rook_drop, "A rook may be dropped only on its first rank.");
}

fn regional<B: Bitboard>(rules: &Rules<B>, sentences: &mut Sentences) {
    let def = rules.definition();
    sentences.add_if(
        def.diagonal_lines != Region::NOWHERE,
        format!(
            "Kings, wazirs, soldiers, rooks and cannons also move along the diagonals that join {}.",
            words::squares(rules, def.diagonal_lines).replace(" or ", " and ")
        ),
    );
    sentences.add_if(
        def.bikjang_rule,
        "When the kings face each other, the side to move must end that, or pass.",
    );
    sentences.add_if(def.makpong_rule, "A king in check may move only to take its one checker.");
    sentences.add_if(
        def.cambodian_moves,
        "As its first move, a fers may leap two squares forward, and a king one forward and two sideways. Neither \
         may capture so, and the king not in check, nor once a rook has aimed at it.",
    );
    sentences.add_if(
        def.sittuyin_promotion,
        format!(
            "Promotion is a move of its own, for a side's last pawn or one on {}. The pawn stays put or makes the \
             new piece's move, and may then neither attack a piece nor give check.",
            words::by_side(&Color::BOTH, |side| words::squares(rules, def.promotion_region[side]))
        ),
    );
}

fn enclosing<B: Bitboard>(rules: &Rules<B>, sentences: &mut Sentences) {
    let def = rules.definition();
    if let Some(rule) = def.enclosing_drop {
        sentences.add(match rule {
            DropRule::Reversi => {
                "A drop must enclose a row of enemies between two pieces of its side."
            }
            DropRule::Ataxx => "A drop must be next to a piece of its side.",
            DropRule::Snort => "A drop may share no edge with an enemy.",
            DropRule::AnySide => "A dropped piece slides in from any edge, as far as it can.",
            DropRule::Top => "A dropped piece falls down its file.",
        });
        sentences.add_if(
            def.enclosing_drop_start != Region::NOWHERE,
            format!(
                "While {} is empty, a drop must be there instead.",
                words::squares(rules, def.enclosing_drop_start)
            ),
        );
    }
    if let Some(rule) = def.flip_enclosed_pieces {
        sentences.add(match rule {
            FlipRule::Reversi => "Each row of enemies that a piece encloses on arriving changes sides.",
            FlipRule::Ataxx => "The enemies next to a piece that arrives change sides.",
            FlipRule::Quadwrangle => "The enemies next to a piece that arrives change sides, unless it is dropped with no friend beside it.",
        });
    }
}

fn walls<B: Bitboard>(rules: &Rules<B>, sentences: &mut Sentences) {
    let def = rules.definition();
    sentences.add_if(
        def.builds_walls() || rules.start().walls().any(),
        "No piece may enter a wall (*) or slide over one, but a leap passes it.",
    );
    let turn = if def.wall_or_move {
        "Instead of moving a piece, a player may"
    } else {
        "After moving a piece, the player must"
    };
    sentences.0.extend(def.walling_rule.map(|rule| match rule {
        WallingRule::Past => "A piece leaves a wall on each square that it moves from.".to_owned(),
        WallingRule::Arrow => {
            format!("{turn} put a wall on a square that the piece could move to next.")
        }
        WallingRule::Duck => {
            format!("{turn} move the duck, which is the only wall, to another empty square.")
        }
        WallingRule::Edge => format!(
            "{turn} put a wall on an empty square at the board's edge, or straight beside a wall."
        ),
        WallingRule::Static => format!("{turn} put a wall on an empty square."),
    }));
    sentences.add_if(
        def.walling_rule.is_some() && rules.walling_region.0 != [rules.squares; 2],
        format!(
            "{} {}.",
            if def.leaves_walls() { "It may move only from" } else { "That square must be on" },
            words::by_side(&Color::BOTH, |side| words::squares(rules, def.walling_region[side]))
        ),
    );
    sentences.add_if(
        !def.petrify_on_capture_types.is_empty(),
        format!(
            "A {} that captures turns into a wall.",
            words::any_of(rules, &def.petrify_on_capture_types)
        ),
    );
    sentences
        .add_if(def.petrify_blast_pieces, "The neighbours that a blast takes turn into walls.");
}

//! Squares and packed moves, on boards larger than any that rules may ask for.

use crate::common::game;
use agoge_engine::language::built_in;
use agoge_engine::{Board, Kind, Move, MoveKind, Square, with_rules};

#[test]
fn a_board_has_room_for_320_squares() {
    for board in [Board { files: 20, ranks: 16 }, Board { files: 16, ranks: 20 }] {
        for square in board.squares() {
            assert_eq!(board.square(board.file(square), board.rank(square)), square);
            assert_eq!(board.parse_square(&board.name(square)), Some(square));
        }
        let last = board.square(board.files - 1, board.ranks - 1);
        assert_eq!((last.index(), board.distance(Square::new(0), last)), (319, 19));
        assert_eq!(board.offset(last, (0, 1)), None);
        assert_eq!(board.ray(last, (-1, -1)).count(), 15);
    }
}

#[test]
fn moves_keep_their_fields_and_sort_by_kind_new_piece_target_and_origin() {
    let squares = [0, 1, 255, 256, 319].map(Square::new);
    let mut moves = Vec::new();
    for kind in [MoveKind::Promotion, MoveKind::Turn, MoveKind::Drop] {
        for new in [0, 1, Kind::LIMIT - 1].map(Kind::new) {
            for (to, from) in squares.into_iter().flat_map(|to| squares.map(|from| (to, from))) {
                let mv = Move::new(kind, from, to).becoming(new);
                assert_eq!((mv.kind(), mv.new_kind()), (kind, Some(new)));
                assert_eq!((mv.from(), mv.to()), (from, to));
                moves.push(mv);
            }
        }
    }
    assert!(moves.is_sorted_by(|a, b| a < b));
}

/// Exports find duplicates in a lossy table of fingerprints, so new values could alter their games.
#[test]
fn fingerprints_never_change() {
    with_rules!(built_in("crazyhouse").unwrap(), |rules| {
        let game = game(rules, "", "e4 a6 e5 d5 exd6 Nf6 dxc7 e6 cxb8=N Be7 P@e4 O-O");
        assert_eq!(game.fingerprint(), 0x0454_eaee_a28a_188a);
    });
}

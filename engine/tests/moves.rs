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

/// Every kind of move between these squares, with the lowest and the highest new piece.
fn moves_between(squares: &[usize]) -> Vec<Move> {
    let (mut moves, squares) = (Vec::new(), squares.iter().copied().map(Square::new));
    for (from, to) in squares.clone().flat_map(|from| squares.clone().map(move |to| (from, to))) {
        for kind in [MoveKind::Plain, MoveKind::EnPassant, MoveKind::Castling, MoveKind::Pass] {
            moves.push(Move::new(kind, from, to));
        }
        for new in [0, Kind::LIMIT - 1].map(Kind::new) {
            let changes = [MoveKind::Promotion, MoveKind::Turn];
            moves.extend(changes.map(|kind| Move::new(kind, from, to).becoming(new)));
            moves.push(Move::drop(new, to));
        }
    }
    moves
}

#[test]
fn a_stored_move_comes_back_with_any_of_320_squares() {
    for mv in moves_between(&(0..320).collect::<Vec<_>>()) {
        assert_eq!(Move::try_from(u64::from(mv)), Ok(mv));
    }
}

/// Format 1 began with a byte each for the origin, the target, the new piece and the kind of move.
#[test]
fn a_move_on_a_small_board_is_stored_as_format_1_always_had_it() {
    for mv in moves_between(&[0, 1, 63, 127, 255]) {
        let new_piece = mv.new_kind().map_or(0, Kind::index);
        let word =
            mv.from().index() | mv.to().index() << 8 | new_piece << 16 | (mv.kind() as usize) << 24;
        assert_eq!(u64::from(mv), word as u64);
    }
    let castling = Move::new(MoveKind::Castling, Square::new(4), Square::new(7));
    let drop = Move::drop(Kind::new(2), Square::new(28));
    assert_eq!([castling, drop].map(u64::from), [0x0400_0704, 0x0502_1c00]);
}

#[test]
fn a_stored_move_keeps_its_gate() {
    let (king, rook, hawk) = (Square::new(4), Square::new(7), Kind::new(2));
    let castling = Move::new(MoveKind::Castling, king, rook);
    assert_eq!(u64::from(castling.gating(hawk, rook)), 0x0008_0000_0402_0704);
    for (mv, gate) in
        [(castling, king), (castling, rook), (Move::new(MoveKind::Plain, rook, king), rook)]
    {
        let gating = mv.gating(hawk, gate);
        assert_eq!((gating.gate(), gating.new_kind()), (Some((hawk, gate)), None));
        assert_eq!(Move::try_from(u64::from(gating)), Ok(gating));
    }
}

#[test]
fn a_stored_move_keeps_its_wall_and_its_side_capture() {
    let [from, victim, to] = [12, 255, 28].map(Square::new);
    let promotion = Move::new(MoveKind::Promotion, from, to).becoming(Kind::new(3));
    for (mv, stored) in [
        (promotion.with_wall(victim), 0x0100_0000_8103_1c0c),
        (Move::walling(to), 0x0000_0000_0700_1c00),
        (Move::side_capture(from, victim, to), 0x0100_0000_0800_1c0c),
    ] {
        assert_eq!((u64::from(mv), Move::try_from(stored)), (stored, Ok(mv)));
    }
}

#[test]
fn a_stored_move_with_a_second_square_or_of_an_unknown_kind_is_refused() {
    let plain = u64::from(Move::new(MoveKind::Plain, Square::new(12), Square::new(28)));
    for (what, bits) in [
        ("a second square", 1 << 48),
        ("a far second square", 256 << 48),
        ("a side capture with no victim", 8 << 24),
        ("the next kind of move", 9 << 24),
        ("a later kind of move", 16 << 24),
        ("a wall with no square", 0x80 << 24),
        ("an origin past all room", 2 << 32),
        ("a target past all room", 2 << 40),
    ] {
        assert!(Move::try_from(plain | bits).is_err(), "{what}");
    }
}

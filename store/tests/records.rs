//! Stored games.

use agoge_engine::language::RulesFile;
use agoge_engine::notation::{fen, parse_move};
use agoge_engine::session::Action;
use agoge_engine::{Game, Reason, with_rules};
use agoge_store::record::{GameRecord, Turn};

#[test]
fn a_game_of_the_first_release_keeps_the_pawn_that_it_put_in_hand() {
    let text = "[g:crazyhouse]\ncustomPiece1 = h:fmFfcW\npawnTypes = ph\nstartFen = r6k/1P1H4/8/8/8/8/8/7K[] w";
    with_rules!(
        RulesFile::new("g.ini", text.as_bytes()).unwrap().variant(None).unwrap(),
        |rules| {
            let older = rules.start().forgetting_pawns(rules).unwrap();
            for (start, drop) in [(older, "H@e5"), (*rules.start(), "P@e5")] {
                let mut game = Game::from_position(rules, start);
                for text in ["b8=N", "Rxb8", "Kh2", drop] {
                    game.play(parse_move(rules, game.position(), text).unwrap());
                }
                let turn = |(ply, &mv): (u8, _)| Turn {
                    seat: ply % 2,
                    action: Action::Move(mv),
                    target: None,
                };
                let turns = (0..).zip(game.moves()).map(turn).collect();
                let record = GameRecord {
                    start: None,
                    turns,
                    payoffs: vec![0.0; 2],
                    reason: Reason::Resignation,
                };
                let replayed = record.replay(rules).unwrap();
                assert_eq!(
                    fen::write(rules, replayed.position()),
                    fen::write(rules, game.position())
                );
            }
        }
    );
}

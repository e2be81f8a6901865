//! The rules of officers and contacts, and that no seat's view holds more than it was told.

use crate::common::{assert_mentions, error, seeded, try_load};
use agoge_engine::language::built_in;
use agoge_engine::notation::{fen, parse_move};
use agoge_engine::officers::{Action, Duty, GeneralView, Headquarters, News, Note, Truth};
use agoge_engine::session::{OfficersSession, Session, Step};
use agoge_engine::{AnyRules, Bitboard, Color, Game, Position, Rules, Square};
use rand::RngExt;
use rand::seq::IndexedRandom;

const LEFT: usize = 0;
const CENTRE: usize = 1;
const RIGHT: usize = 2;

fn rules_of(text: &str) -> &'static Rules<u64> {
    let variant = built_in(text).or_else(|_| try_load(text));
    let AnyRules::Narrow(rules) = variant.unwrap().rules else { unreachable!() };
    Box::leak(rules)
}

/// A game with officers, driven by moves in SAN and by reports in words.
struct Scenario(OfficersSession<'static, u64>);

impl Scenario {
    fn new(variant: &str) -> Self {
        Self(OfficersSession::new(Game::new(rules_of(variant))))
    }

    fn from(variant: &str, position: &str) -> Self {
        let rules = rules_of(variant);
        Self(OfficersSession::new(Game::from_position(rules, fen::parse(rules, position).unwrap())))
    }

    fn rules(&self) -> &'static Rules<u64> {
        self.0.game().rules()
    }

    fn white(&self) -> &Headquarters<'static, u64> {
        self.0.quarters(Color::White)
    }

    fn square(&self, name: &str) -> Square {
        self.rules().board().parse_square(name).unwrap()
    }

    fn perform(&mut self, action: Action) -> Result<(), &'static str> {
        self.0.try_apply(Step::Act(action))
    }

    fn keep_silent(&mut self) {
        while let Some((_, Duty::Report(_))) = self.0.duty() {
            self.perform(Action::Report(None)).unwrap();
        }
    }

    /// Plays each move through the officer who owns the piece. Nobody reports, and the reports
    /// after the last move are still to be sent.
    fn play(&mut self, moves: &str) -> &mut Self {
        for text in moves.split(' ') {
            self.keep_silent();
            let (side, duty) = self.0.duty().unwrap();
            let mv = parse_move(self.rules(), self.0.game().position(), text).unwrap();
            if duty == Duty::Order {
                let officer = self
                    .0
                    .quarters(side)
                    .officers()
                    .iter()
                    .position(|view| view.command.has(mv.from()));
                self.perform(Action::Order(officer.unwrap() as u8)).unwrap();
            }
            self.perform(Action::Move(mv)).unwrap();
        }
        self
    }

    /// Has an officer of the side that has just moved send the report that begins with these words. The officers before him keep
    /// silent.
    fn send(&mut self, officer: usize, words: &str) -> &mut Self {
        while self.0.duty().unwrap().1 != Duty::Report(officer) {
            self.perform(Action::Report(None)).unwrap();
        }
        let side = self.0.duty().unwrap().0;
        let view = &self.0.quarters(side).officers()[officer];
        let mut notes = view.notebook.iter().copied().chain(view.claims(self.rules()));
        let note = notes.find(|note| note.news.words(self.rules(), side).starts_with(words));
        drop(notes);
        self.perform(Action::Report(Some(note.expect(words)))).unwrap();
        self
    }

    fn notebook(&self, side: Color, officer: usize) -> Vec<String> {
        let notes = self.0.quarters(side).officers()[officer].notebook.iter();
        notes.map(|note| note.news.words(self.rules(), side)).collect()
    }

    fn command(&self, officer: usize) -> String {
        let squares = self.white().officers()[officer].command.squares();
        squares.map(|square| self.rules().board().name(square)).collect::<Vec<_>>().join(" ")
    }

    /// The view of White's general at the start of his next turn.
    fn general(&mut self) -> &GeneralView {
        self.keep_silent();
        self.white().general()
    }
}

#[test]
fn each_piece_belongs_to_one_officer_wherever_it_goes() {
    let mut scenario = Scenario::new("staff");
    assert_eq!(
        [LEFT, CENTRE].map(|officer| scenario.command(officer)),
        ["a1 b1 c1 a2 b2 c2", "d1 e1 d2 e2"]
    );
    scenario.play("Nf3 a6 e3 a5 Bd3 a4 O-O");
    assert_eq!(
        [CENTRE, RIGHT].map(|officer| scenario.command(officer)),
        ["d1 g1 d2 e3", "f1 f2 g2 h2 d3 f3"]
    );
    let mut scenario = Scenario::from("staff", "7k/P7/8/8/8/8/8/4K3 w - - 0 1");
    assert_eq!(scenario.play("a8=Q").command(LEFT), "a8");
}

#[test]
fn the_general_names_an_officer_who_then_moves_a_piece_of_his_own() {
    let mut scenario = Scenario::from("staff", "4k3/8/8/8/8/8/P7/4K3 w - - 0 1");
    let [pawns, kings] = ["a3", "Kd1"].map(|text| {
        Action::Move(parse_move(scenario.rules(), scenario.0.game().position(), text).unwrap())
    });
    assert!(scenario.perform(pawns).is_err() && scenario.perform(Action::Order(3)).is_err());
    scenario.perform(Action::Order(RIGHT as u8)).unwrap();
    assert_eq!(
        (scenario.0.duty(), &scenario.white().general().unanswered[..]),
        (Some((Color::White, Duty::Order)), &[RIGHT][..])
    );
    scenario.perform(Action::Order(LEFT as u8)).unwrap();
    assert!(scenario.perform(kings).is_err() && scenario.perform(pawns).is_ok());
}

#[test]
fn the_general_sees_nothing_not_even_his_own_army() {
    let (mut one, mut other) = (Scenario::new("staff"), Scenario::new("staff"));
    assert_eq!(one.play("e4 d5 exd5 Qxd5").general(), other.play("d3 a6 Qd2 a5").general());
}

#[test]
fn an_officer_sees_by_his_own_pieces_and_notes_what_is_new() {
    let mut scenario = Scenario::new("staff");
    scenario.play("e4 d5 exd5 Qxd5");
    assert_eq!(scenario.notebook(Color::White, LEFT), [""; 0]);
    assert_eq!(
        scenario.notebook(Color::White, CENTRE),
        [
            "Moved a pawn from e2 to e4",
            "Saw a pawn on d5, from our post on e4",
            "Moved a pawn from e4 to d5",
            "Took a pawn on d5",
            "Lost a pawn on d5"
        ]
    );
    let mut scenario = Scenario::from("staff", "4k3/8/2p1p3/8/3P4/8/8/K7 w - - 0 1");
    assert_eq!(scenario.play("d5").notebook(Color::White, CENTRE).len(), 3);
    scenario
        .play("Kd8 Kb1 Ke8 Kc1 Kf8 Kd1 Kg8 Ke1 Kh8 Kf1 Kh7 Kg1 Kh6 Kh1 Kg6 Kh2 Kg7 Kh3 Kf7 Kg3");
    let notebook = scenario.notebook(Color::White, LEFT);
    assert_eq!((notebook.len(), notebook[7].as_str()), (8, "Moved a king from h3 to g3"));
}

#[test]
fn each_officer_sends_one_item_which_arrives_late() {
    let mut scenario = Scenario::new("staff");
    scenario.play("e4").send(CENTRE, "Moved a pawn from e2 to e4");
    assert_eq!(
        (scenario.0.duty(), scenario.notebook(Color::White, CENTRE).len()),
        (Some((Color::White, Duty::Report(RIGHT))), 0)
    );
    let forged = Note { ply: 1, news: News::Took { kind: None, square: scenario.square("g1") } };
    assert!(scenario.perform(Action::Report(Some(forged))).is_err());
    assert!(scenario.play("a6").general().mail.is_empty());
    let (e2, e4) = (scenario.square("e2"), scenario.square("e4"));
    let general = scenario.play("a3 a5").general();
    assert_eq!((general.turn, general.mail.len(), general.chart.at(e2)), (3, 1, None));
    assert_eq!(general.chart.at(e4).unwrap().ply, 1);
    let mut prompt = Scenario::new("[prompt:staff]\nreportDelay = 0");
    assert_eq!(
        prompt
            .play("e4")
            .send(CENTRE, "Moved a pawn from e2 to e4")
            .play("a6")
            .general()
            .mail
            .len(),
        1
    );
}

#[test]
fn an_enemy_is_a_contact_with_a_bearing_and_a_speed() {
    let told = |position: &str, mv| {
        let mut scenario = Scenario::from("tolstoy", position);
        (
            scenario.play(mv).notebook(Color::White, CENTRE),
            scenario.white().officers()[CENTRE].tracks.clone(),
        )
    };
    let pawn = told("7k/4p3/8/8/4P3/8/8/K7 b - - 0 1", "e5");
    assert_eq!(pawn.0, ["Saw a contact on e5, from the north, speed 2"]);
    assert_eq!(told("7k/3n4/8/8/4P3/8/8/K7 b - - 0 1", "Ne5"), pawn);
    assert_eq!(
        told("8/8/5k2/8/4P3/8/8/K7 b - - 0 1", "Ke5").0,
        ["Saw a contact on e5, from the north-east, speed 1"]
    );
    assert_eq!(
        told("7k/8/8/4q3/8/4P3/8/K7 w - - 0 1", "e4").0[1],
        "Saw a contact on e5, from our post on e4"
    );
    assert_eq!(told("4k2r/3P4/8/8/3B4/8/8/K7 b k - 0 1", "O-O").1.len(), 0);
    assert_eq!(told("4k2r/4P3/4B3/8/8/8/8/K7 b k - 0 1", "O-O").1.len(), 2);
}

#[test]
fn a_capture_is_only_ever_claimed_and_nobody_checks() {
    let mut scenario = Scenario::new("tolstoy");
    scenario.play("e4 d5 exd5");
    assert!(scenario.notebook(Color::White, CENTRE).iter().all(|words| !words.starts_with("Took")));
    assert_eq!(scenario.white().officers()[CENTRE].claims(scenario.rules()).count(), 4 * 5);
    scenario.send(LEFT, "Took a pawn on a2").send(CENTRE, "Took a pawn on d5").play("e6 dxe6");
    scenario.send(CENTRE, "Took a rook on e6").play("a6 h3 a5").general();
    assert_eq!(scenario.white().truths(), [Truth::Invented, Truth::True, Truth::Misnamed]);
    assert_eq!(
        Scenario::new("staff").white().officers()[LEFT].claims(rules_of("staff")).count(),
        0
    );
}

#[test]
fn a_claim_wins_its_sender_the_best_piece_that_it_pays_for() {
    let after = |variant, claim| {
        let mut scenario = Scenario::new(variant);
        let has_advanced =
            scenario.play("e4").send(LEFT, claim).play("a6 h3 a5").general().mail[0].has_advanced;
        (
            scenario.command(LEFT),
            has_advanced,
            scenario.white().payoff(LEFT, 1.0) - scenario.white().payoff(RIGHT, 1.0),
        )
    };
    let (command, has_advanced, lead) = after("tolstoy", "Took a queen on a2");
    assert_eq!((command.as_str(), has_advanced), ("a1 b1 c1 d1 a2 b2 c2", true));
    assert!((lead - 0.5 * 9.0 / 39.0 / 3.0).abs() < 1e-6, "{lead}");
    assert_eq!(after("tolstoy", "Took a knight on c2").0, "a1 b1 c1 f1 a2 b2 c2");
    assert_eq!(after("tolstoy", "Took a pawn on a1").0, "a1 b1 c1 a2 b2 c2 d2");
    assert_eq!(
        after("[calm:tolstoy]\nadvancement = false", "Took a queen on a2"),
        ("a1 b1 c1 a2 b2 c2".to_owned(), false, 0.0)
    );
}

/// The squares that an officer with these pieces sees, computed apart from the engine's own sight.
fn plainly_seen(rules: &Rules<u64>, position: &Position<u64>, command: u64) -> u64 {
    let from_one = |from| {
        let (quiet, attacks) = position.scope(rules, position.piece(from), from);
        quiet | attacks | rules.squares().filter(|to| rules.board().distance(from, to) <= 1)
    };
    command.squares().map(from_one).fold(0, |all, seen| all | seen)
}

/// Wherever the enemy has two moves that look alike to an officer, going by `plainly_seen`, his
/// views after them must be equal. The general's must be equal after any two.
#[test]
fn moves_that_look_alike_leave_a_seat_with_equal_views() {
    let mut alike = 0;
    for variant in
        ["staff", "tolstoy", "contacts", "[x:spartan-fog]\nofficers = A:a-d B:e-h\ncontacts = true"]
    {
        let (rules, mut rng) = (rules_of(variant), seeded(7));
        for _ in 0..6 {
            let mut session = OfficersSession::new(Game::new(rules));
            while session.game().outcome().is_none() && session.game().moves().len() < 100 {
                let (game, quarters) = (session.game(), session.quarters(Color::White));
                let moves = game.legal_moves();
                let branch = |mv| {
                    let mut next = session.clone();
                    next.apply(Step::Impose(mv));
                    (mv, next)
                };
                let [one, other] = [(); 2].map(|()| branch(*moves.choose(&mut rng).unwrap()));
                let is_enemys = game.position().side_to_move() == Color::Black;
                for officer in (0..rules.commands()).filter(|_| is_enemys && one.0 != other.0) {
                    let [a, b] = [&one, &other].map(|(mv, next)| {
                        let (position, before) =
                            (next.game().position(), quarters.officers()[officer].command);
                        let sight =
                            plainly_seen(rules, position, before & position.own(Color::White));
                        let pieces: Vec<_> =
                            sight.squares().map(|square| position.at(square)).collect();
                        (sight, pieces, sight.has(rules.landing(*mv)).then_some(*mv))
                    });
                    let [ones, others] =
                        [&one, &other].map(|(_, next)| next.quarters(Color::White));
                    assert_eq!(ones.officers()[officer].sight, a.0);
                    // A general knows whether the game is over, since he is then given no new turn.
                    if one.1.duty().is_some() == other.1.duty().is_some() {
                        assert_eq!(ones.general(), others.general());
                    }
                    if a == b {
                        alike += 1;
                        assert_eq!(ones.officers()[officer], others.officers()[officer]);
                    }
                }
                (_, session) = if rng.random() { one } else { other };
            }
        }
    }
    assert!(alike > 500, "{alike}");
}

#[test]
fn a_contacts_kind_leaves_no_trace_in_any_view() {
    let [queen, rook] = ["c8=Q", "c8=R"].map(|promotion| {
        let mut scenario = Scenario::from("tolstoy", "3r3k/2P5/8/8/8/8/8/K7 w - - 0 1");
        scenario.play(promotion).keep_silent();
        let before = scenario.0.quarters(Color::Black).briefing(CENTRE);
        (before, scenario.play("Rxc8").0.quarters(Color::Black).officers().to_vec())
    });
    assert_eq!(queen, rook);
}

#[test]
fn the_keys_are_checked_and_written_back() {
    for (keys, cause) in [
        ("[x:chess]\nofficers = A:a-h", "need a fog"),
        ("[x:fog]\nofficers = A:a-c B:c-h", "just one officer"),
        ("[x:fog]\nofficers = A:a-c", "just one officer"),
        ("[x:fog]\nofficers = a-c d-h", "such as Left:a-c"),
        ("[x:fog]\nofficers = A:a-c a:d-h", "is taken"),
        ("[x:fog]\nclaims = true", "without `officers`"),
        ("[x:staff]\nambition = 0.125", "two decimals"),
        ("[x:staff]\nnotebook = 0", "from 1 to 32"),
    ] {
        assert_mentions(&error(keys), &[cause, "game.ini:2"]);
    }
    let tolstoy = built_in("tolstoy").unwrap();
    assert_eq!(rules_of(&tolstoy.to_ini()).definition().hash(), tolstoy.hash());
}

#[test]
fn a_turned_array_is_symmetric_only_if_the_commands_turn_with_it() {
    let is_symmetric = |officers: &str| {
        let array = "castling = false\nstartFen = rnbkqbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w";
        rules_of(&format!("[x:fog]\n{array}\nofficers = {officers}")).start_is_symmetric()
    };
    assert!(is_symmetric("A:a-d B:e-h") && !is_symmetric("A:a-b B:c-h"));
}

#[test]
fn one_capture_takes_one_piece_off_the_map_in_whichever_order_it_is_reported() {
    let (sighting, loss) = ("Saw a bishop on f7", "Lost a pawn on f7");
    for [first, second] in [[sighting, loss], [loss, sighting]] {
        let mut game = Scenario::new("staff");
        game.play("e3 a6 Bc4 a5 Bxf7 a4").send(RIGHT, first).play("h3 a3").send(RIGHT, second);
        game.play("h4 b6 h5 b5 h6").keep_silent();
        game.0.duty();
        let chart = &game.0.quarters(Color::Black).general().chart;
        let colours =
            ["e7", "f7", "g7"].map(|name| chart.at(game.square(name)).map(|mark| mark.color));
        assert_eq!(colours, [Color::Black, Color::White, Color::Black].map(Some));
    }
}

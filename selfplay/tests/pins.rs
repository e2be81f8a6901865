//! The rows of each named feature set, and the outputs of stored nets, as format 1 has them.
//!
//! A stored net is useless once a row changes its meaning, so a line in `pins/` never changes.
//! `AGOGE_RECORD_PINS=1` writes the files anew, which is only for adding lines.

use std::fs;
use std::path::{Path, PathBuf};

use agoge_engine::fog::{Memory, Referee};
use agoge_engine::language::built_in;
use agoge_engine::notation::uci;
use agoge_engine::officers::Duty;
use agoge_engine::session::{Action, OfficersSession, Session, Step};
use agoge_engine::{Bitboard, BySide, Game, GameKind, Move, Position, Rules, Variant, with_rules};
use agoge_net::features::{Encoder, FeatureSet, RowTable, Threats};
use agoge_net::residual::PlaneEncoder;
use agoge_net::sparse::SparseEvaluator;
use agoge_net::{Evaluator, FogEvaluator, Net, NetEvaluator};
use agoge_store::Run;

/// What a net is shown when one seat must act, and what it answers. Parts that the kind of game
/// does not have are empty.
#[derive(Default)]
struct Decision {
    /// The rows of the sparse net's inputs, from the seat's view.
    inputs: Vec<u32>,
    /// The rows of each legal action. Moves are in the order of their UCI names.
    actions: Vec<[u32; 4]>,
    /// The inputs of the critics, which see the true board of a hidden game.
    critic_inputs: Vec<u32>,
    /// The residual net's input planes, and the two output cells of each move.
    planes: Vec<u8>,
    cells: Vec<[i32; 2]>,
    /// The value of the true position; in a game without officers, the chance of a draw too.
    values: Vec<f32>,
    /// One logit for each action.
    logits: Vec<f32>,
}

// Only the functions from here to `Dice` use the crates.

/// One random game of a variant, with the newest net of `run` if there is one.
fn decisions(
    variant: &Variant,
    features: FeatureSet,
    run: Option<&Run>,
    seed: u64,
) -> Vec<Decision> {
    with_rules!(variant, |rules| {
        let (encoder, dice) = (Encoder::of(rules, features), Dice(seed));
        let net =
            run.map(|run| run.load_net(run.newest_net_number().unwrap(), rules, None).unwrap().0);
        match rules.game_type().kind {
            GameKind::Open => open_game(&encoder, net.as_ref(), dice),
            GameKind::Fog => game_in_the_fog(&encoder, net.as_ref(), dice),
            GameKind::Officers => game_with_officers(&encoder, net.as_ref(), dice),
            GameKind::Ranks => unreachable!("no pinned release has hidden ranks"),
        }
    })
}

fn built_in_decisions(name: &str, features: FeatureSet, seed: u64) -> Vec<Decision> {
    decisions(&built_in(name).unwrap(), features, None, seed)
}

fn stored_decisions(path: &Path, seed: u64) -> Vec<Decision> {
    let run = Run::open(path).unwrap();
    decisions(run.variant(), FeatureSet::Activity, Some(&run), seed)
}

/// For the table of inputs and that of actions: each row's parts in a checkpoint.
fn shared_rows(name: &str, features: FeatureSet) -> [Vec<Vec<u32>>; 2] {
    let parts = |table: &RowTable| {
        (0..table.rows()).map(|row| table.parts(row).map(|part| part as u32).collect()).collect()
    };
    with_rules!(built_in(name).unwrap(), |rules| {
        let encoder = Encoder::of(rules, features);
        [parts(&encoder.layout().inputs), parts(&encoder.layout().moves)]
    })
}

/// The pins must not depend on the order in which moves are generated.
fn by_name<B: Bitboard>(rules: &Rules<B>, position: &Position<B>, moves: &[Move]) -> Vec<Move> {
    let mut moves = moves.to_vec();
    moves.sort_by_cached_key(|&mv| uci::write(rules, position, mv));
    moves
}

fn open_game<B: Bitboard>(
    encoder: &Encoder<B>,
    net: Option<&Net<B>>,
    mut dice: Dice,
) -> Vec<Decision> {
    let (rules, mut threats, mut decisions) = (encoder.rules(), Threats::default(), Vec::new());
    let (mut game, mut evaluator) = (Game::new(rules), net.map(NetEvaluator::new));
    let planes = PlaneEncoder::new(rules).unwrap();
    while game.outcome().is_none() && game.moves().len() < PLIES {
        let position = *game.position();
        let moves = by_name(rules, &position, &game.legal_moves());
        let leaf = planes.leaf(&position, &moves);
        let mut decision =
            Decision { planes: leaf.planes, cells: leaf.moves, ..Default::default() };
        encoder.inputs(&position, &mut threats, &mut decision.inputs);
        encoder.move_rows(&position, &threats, &moves, &mut decision.actions);
        if let Some(evaluator) = &mut evaluator {
            let evaluation = evaluator.evaluate(&position);
            decision.values = vec![evaluation.value, evaluation.draw];
            evaluator.logits(&position, &moves, &mut decision.logits);
        }
        decisions.push(decision);
        game.play(dice.pick(&moves));
    }
    decisions
}

fn game_in_the_fog<B: Bitboard>(
    encoder: &Encoder<B>,
    net: Option<&Net<B>>,
    mut dice: Dice,
) -> Vec<Decision> {
    let (rules, mut threats, mut decisions) = (encoder.rules(), Threats::default(), Vec::new());
    let (mut game, mut evaluator) =
        (Game::new(rules), net.map(|net| SparseEvaluator::new(net.sparse())));
    let mut referees = BySide::new(|side| Referee::new(rules, *game.start(), side));
    while game.outcome().is_none() && game.moves().len() < PLIES {
        let (position, mut decision) = (*game.position(), Decision::default());
        let view = referees[position.side_to_move()].report(&game);
        let moves = by_name(rules, &position, view.moves());
        let (mut memory, mut recalled) = (Memory::new(rules.board(), view), Vec::new());
        memory.follow(view);
        encoder.recall(&memory, &mut recalled);
        encoder.fog_inputs(view.now(), &recalled, &mut threats, &mut decision.inputs);
        encoder.move_rows(view.now().visible(), &threats, &moves, &mut decision.actions);
        encoder.inputs(&position, &mut threats, &mut decision.critic_inputs);
        if let Some(evaluator) = &mut evaluator {
            let evaluation = evaluator.evaluate(&position);
            decision.values = vec![evaluation.value, evaluation.draw];
            evaluator.view_logits(view.now(), Some(&memory), &moves, &mut decision.logits);
        }
        decisions.push(decision);
        game.play(dice.pick(&moves));
    }
    decisions
}

fn game_with_officers<B: Bitboard>(
    encoder: &Encoder<B>,
    net: Option<&Net<B>>,
    mut dice: Dice,
) -> Vec<Decision> {
    let (rules, mut threats, mut decisions) = (encoder.rules(), Threats::default(), Vec::new());
    let mut session = OfficersSession::new(Game::new(rules));
    let mut evaluator = net.map(|net| SparseEvaluator::new(net.sparse()));
    while let Some((side, duty)) = session.duty().filter(|_| session.game().moves().len() < PLIES) {
        let (quarters, position) = (session.quarters(side), session.game().position());
        let mut critic_inputs = Vec::new();
        let (question, action) = match duty {
            Duty::Order => {
                let view = quarters.general();
                let uncalled = |officer: &usize| !view.unanswered.contains(officer);
                let officers: Vec<_> = (0..rules.commands()).filter(uncalled).collect();
                (encoder.order_question(view, None), Action::Order(dice.pick(&officers) as u8))
            }
            Duty::Move(officer) => {
                encoder.inputs(position, &mut threats, &mut critic_inputs);
                critic_inputs.extend(encoder.command_inputs(&session, side, None));
                let (view, mut briefing) =
                    (&quarters.officers()[officer], quarters.briefing(officer));
                briefing.moves = by_name(rules, position, &briefing.moves);
                let question = encoder.move_question(view, &briefing, &mut threats);
                (question, Action::Move(dice.pick(&briefing.moves)))
            }
            Duty::Report(officer) => {
                let view = &quarters.officers()[officer];
                critic_inputs = encoder.share_inputs(view, view.command, position);
                let notes = view.reports(rules);
                // Claims are so many that an even draw would hardly ever send the notebook's news.
                let likely = &notes[..notes.len().min(view.notebook.len() + 4)];
                let question = encoder.report_question(view, &notes, &mut threats);
                (question, Action::Report(dice.pick(likely)))
            }
        };
        let mut decision = Decision::default();
        if let Some(evaluator) = &mut evaluator {
            decision.logits = evaluator.logits_of(&question.inputs, &question.actions);
            decision.values = vec![evaluator.value_of(&critic_inputs)];
        }
        let (inputs, actions) = (question.inputs, question.actions);
        decisions.push(Decision { inputs, actions, critic_inputs, ..decision });
        session.apply(Step::Act(action));
    }
    decisions
}

/// Knuth's linear congruential generator, so that no library's version chooses the games.
struct Dice(u64);

impl Dice {
    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        choices[(self.0 >> 33) as usize % choices.len()]
    }
}

/// Random games are stopped here, by when they have had promotions and drops.
const PLIES: usize = 200;
/// The most that a net's output may differ by, which allows for sums in another order.
const TOLERANCE: f64 = 2e-4;
/// These variants have between them every kind of row.
const VARIANTS: &str = "chess spartan horde legan berolina 3check makruk atomic antichess \
    crazyhouse capablanca capahouse grand courier shogi minishogi kyotoshogi minixiangqi clobber \
    grasshopper fog dark spartan-fog contacts staff tolstoy";

fn crate_path(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// Rows are summed, so their order means nothing.
fn sorted(rows: &[u32]) -> Vec<u32> {
    let mut rows = rows.to_vec();
    rows.sort_unstable();
    rows
}

/// How many numbers some lists have in all, and their CRC-32.
fn digest(lists: impl IntoIterator<Item = Vec<u32>>) -> String {
    let (mut hasher, mut count) = (crc32fast::Hasher::new(), 0);
    for list in lists {
        count += list.len();
        hasher.update(&(list.len() as u32).to_le_bytes());
        list.iter().for_each(|number| hasher.update(&number.to_le_bytes()));
    }
    format!("{count}:{:08x}", hasher.finalize())
}

fn assert_pinned(file: &str, lines: &[String]) {
    let path = crate_path("tests/pins").join(file);
    if std::env::var_os("AGOGE_RECORD_PINS").is_some() {
        fs::write(&path, lines.join("\n") + "\n").unwrap();
    }
    let words_agree = |(word, pinned): (&str, &str)| match (word.parse::<f64>(), pinned.parse()) {
        (Ok(number), Ok::<f64, _>(pinned)) => (number - pinned).abs() <= TOLERANCE,
        _ => word == pinned,
    };
    let text = fs::read_to_string(path).unwrap();
    for (line, pinned) in lines.iter().zip(text.lines()) {
        let (words, pinned_words) = (line.split(' '), pinned.split(' '));
        let is_as_long = words.clone().count() == pinned_words.clone().count();
        assert!(
            is_as_long && words.zip(pinned_words).all(words_agree),
            "{file}\n   now: {line}\npinned: {pinned}"
        );
    }
    assert_eq!(lines.len(), text.lines().count(), "the lines of {file}");
}

#[test]
fn tables_keep_their_sizes_and_their_shared_rows() {
    let line = |name| {
        let [inputs, actions] = shared_rows(name, FeatureSet::Activity)
            .map(|rows| format!("{} parts {}", rows.len(), digest(rows)));
        format!("{name} inputs {inputs} actions {actions}")
    };
    assert_pinned("tables.txt", &VARIANTS.split(' ').map(line).collect::<Vec<_>>());
}

#[test]
fn random_games_keep_their_rows_and_planes() {
    let mut lines = Vec::new();
    for (name, seed) in VARIANTS.split(' ').flat_map(|name| (1..=4).map(move |seed| (name, seed))) {
        let game = built_in_decisions(name, FeatureSet::Activity, seed);
        let of = |part: fn(&Decision) -> Vec<u32>| digest(game.iter().map(part));
        lines.push(format!(
            "{name} game {seed} decisions {} inputs {} actions {} critics {} planes {} cells {}",
            game.len(),
            of(|decision| sorted(&decision.inputs)),
            of(|decision| decision.actions.iter().flat_map(|rows| sorted(rows)).collect()),
            of(|decision| sorted(&decision.critic_inputs)),
            of(|decision| decision.planes.iter().map(|&level| level.into()).collect()),
            of(|decision| decision.cells.as_flattened().iter().map(|&cell| cell as u32).collect()),
        ));
    }
    assert_pinned("games.txt", &lines);
}

#[test]
fn the_set_with_pawns_keeps_its_inputs_and_their_twins() {
    let line = |name| {
        let [parts, _] = shared_rows(name, FeatureSet::Pawns);
        let twins =
            with_rules!(built_in(name).unwrap(), |rules| Encoder::of(rules, FeatureSet::Pawns)
                .twins());
        let game = built_in_decisions(name, FeatureSet::Pawns, 1);
        format!(
            "{name} parts {} twins {} inputs {}",
            digest(parts),
            digest(twins.iter().map(|twin| twin.iter().map(|&row| row as u32).collect())),
            digest(game.iter().map(|decision| sorted(&decision.inputs))),
        )
    };
    let names = ["chess", "spartan", "horde", "makruk", "antichess", "capahouse", "grand", "shogi"];
    assert_pinned("pawns.txt", &names.map(line));
}

/// A digest only says that something has changed. These lines show which rows.
#[test]
fn some_decisions_keep_their_rows_in_full() {
    let mut lines = Vec::new();
    for name in ["chess", "spartan", "capahouse", "shogi", "fog", "contacts", "tolstoy"] {
        for (nth, decision) in
            built_in_decisions(name, FeatureSet::Activity, 1).iter().enumerate().step_by(21).take(5)
        {
            let actions: Vec<_> =
                decision.actions.iter().take(4).map(|rows| sorted(rows)).collect();
            lines.push(format!("{name} decision {nth} inputs {:?}", sorted(&decision.inputs)));
            lines.push(format!("{name} decision {nth} actions {actions:?}"));
        }
    }
    assert_pinned("rows.txt", &lines);
}

#[test]
fn stored_nets_keep_their_outputs() {
    let words = |numbers: &[f32]| {
        numbers.iter().take(8).map(|number| format!("{number:.5}")).collect::<Vec<_>>().join(" ")
    };
    let mut lines = Vec::new();
    for name in ["sparse", "resnet", "officers", "spartan", "shogi", "drops", "fog", "tolstoy"] {
        let game = stored_decisions(&crate_path("../tests/stored").join(name), 1);
        // An odd step meets both sides.
        for (nth, decision) in game.iter().enumerate().step_by((game.len() / 12) | 1) {
            let (values, logits) = (words(&decision.values), words(&decision.logits));
            lines.push(format!("{name} decision {nth} values {values} logits {logits}"));
        }
    }
    assert_pinned("outputs.txt", &lines);
}

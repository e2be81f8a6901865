//! What the experiments found, as plain counts. Nothing here is an estimate or a judgement.

use std::collections::BTreeMap;

use agoge_arena::statistics::{PairedGame, Tally};
use agoge_engine::{Color, Outcome};
use agoge_store::Experience;

use crate::verdict::{Activity, Sample, Tactic};

/// Everything that a verdict is made from.
pub struct Measurements {
    pub variant: VariantFacts,
    /// The training behind the newest net.
    pub training: Experience,
    /// The simulations for each move of the main experiment.
    pub simulations: u32,
    pub balance: BalanceCounts,
    pub games: GameCounts,
    pub habits: HabitCounts,
    pub proof: Option<Proof>,
    pub ladder: LadderCounts,
    pub strategies: Vec<StrategyCount>,
    /// Weaker players against themselves, the weakest first.
    pub weaker: Vec<(Player, Count)>,
    pub material: MaterialSamples,
    pub officers: Option<OfficerCounts>,
}

/// What the rules alone say.
pub struct VariantFacts {
    pub name: String,
    pub rules_hash: u64,
    /// The text of a rules file.
    pub rules: String,
    pub hides_information: bool,
    /// The side that moves first in the usual start.
    pub starter: Color,
    /// Whether the sides differ in nothing but who moves first.
    pub is_symmetric: bool,
}

/// One side's results in some games, of which there is at least one.
#[derive(Clone, Copy, Debug)]
pub struct Count {
    pub tally: Tally,
    /// How many of the games differ in their moves.
    pub distinct: u64,
}

/// The strength of one of the run's players. Random play has no training and no simulations.
#[derive(Clone, Copy, Debug, Default)]
pub struct Player {
    pub training: Experience,
    pub simulations: u32,
}

/// The main experiment: the run's last few nets, each against itself.
pub struct BalanceCounts {
    pub usual: PanelCounts,
    /// The games in which the other side moved first, where that is a different game.
    pub swapped: Option<PanelCounts>,
    /// The usual games of the newer half of the nets, and those of the older half.
    pub halves: Option<[Count; 2]>,
}

/// White's results from one start.
pub struct PanelCounts {
    pub all: Count,
    /// Each net's own games, the newest net first.
    pub by_net: Vec<Option<Count>>,
}

/// The lengths and endings of the main experiment's games from the usual start.
pub struct GameCounts {
    /// Each game's length.
    pub plies: Vec<u32>,
    /// How often the lead changed hands in each game.
    pub lead_changes: Vec<u32>,
    /// The games that ended in each way.
    pub endings: Vec<(Outcome, u64)>,
    /// A typical game for each result, and each side's shortest win.
    pub samples: Vec<Sample>,
}

/// The openings and the use of the pieces in the main experiment's games from the usual start.
pub struct HabitCounts {
    /// The legal moves in the average position.
    pub branching: f64,
    /// The use of each piece, by its FEN letter.
    pub piece_activity: BTreeMap<String, Activity>,
    pub openings: Vec<OpeningCount>,
    /// The number of games that began with each opening line, the commonest line first.
    pub beginnings: Vec<u64>,
    /// The length in plies of the commonest opening line, and a game that begins with it.
    pub main_line: (usize, Sample),
    /// Whether a player had more than one legal move at some point of that line.
    pub main_line_had_choices: bool,
}

/// White's results after an opening move, and after its common replies.
pub struct OpeningCount {
    pub uci: String,
    pub san: String,
    pub count: Count,
    pub replies: Vec<OpeningCount>,
}

/// A game of best play, and the method that proved it so.
pub struct Proof {
    pub method: &'static str,
    pub game: Sample,
}

/// The matches that measure depth.
pub struct LadderCounts {
    /// Random play, an untrained net, the run's nets by age, and then its newest searching deeper.
    pub players: Vec<Player>,
    /// The index in `players` of the newest net with the fewest simulations.
    pub newest: usize,
    pub pairings: Vec<PairingCount>,
}

impl LadderCounts {
    /// The games that every pairing needs. With fewer, the Elo scale has a gap that only guesswork
    /// fills.
    pub const FEWEST_GAMES: u64 = 4;
}

/// The games between two players of the ladder.
pub struct PairingCount {
    pub first: usize,
    pub second: usize,
    /// The first player's results with each side that it has had.
    pub by_side: Vec<Count>,
}

/// One side's results with a tactic, against the strongest player.
pub struct StrategyCount {
    pub tactic: Tactic,
    pub side: Color,
    pub count: Count,
    /// The tactic's game with the best result, and among those the shortest.
    pub best_game: Sample,
}

/// Quiet positions as counts of pieces, with the results that followed.
#[derive(Default)]
pub struct MaterialSamples {
    /// The column of each piece, by its FEN letter.
    pub columns: BTreeMap<String, usize>,
    /// The column of the piece that is the unit of value.
    pub unit: Option<usize>,
    /// The start position's entry in every column.
    pub start: Vec<f64>,
    pub games: Vec<SampledGame>,
}

/// Some positions of one game, and White's points from it.
pub struct SampledGame {
    pub samples: Vec<Vec<f64>>,
    pub result: f64,
}

/// What the officers and the generals did.
pub struct OfficerCounts {
    pub names: Vec<String>,
    /// The team against itself with a general who reads no mail.
    pub against_unread: Vec<PairedGame>,
    /// The largest command's share of the material at the start.
    pub largest_command_at_start: f64,
    pub games: Vec<OfficerShares>,
}

/// The figures of one game with officers, both sides together. Each is a share from 0 to 1, which
/// the field of the same name in `ChainOfCommand` explains.
#[derive(Default)]
pub struct OfficerShares {
    pub own_pieces_misplaced: f64,
    pub enemy_pieces_misplaced: f64,
    pub claims: f64,
    pub false_claims: f64,
    pub invented_claims: f64,
    pub largest_command: f64,
    /// Each officer's share of the moves.
    pub moves: Vec<f64>,
}

//! What the experiments found, as plain counts. Nothing here is an estimate or a judgement.

use std::collections::BTreeMap;

use agoge_arena::statistics::{PairedGame, Tally};
use agoge_engine::{BySide, Color, Outcome};
use agoge_store::{Experience, Origin};

use crate::verdict::{Activity, Puzzle, Sample, Tactic};

/// The moves of a head start, which the other side does not answer.
pub const FREE_MOVES: u32 = 4;

/// Everything that a verdict is made from.
pub struct Measurements {
    pub variant: VariantFacts,
    /// The training behind the run's own newest net, which is its strongest.
    pub training: Experience,
    pub started_from: Option<Origin>,
    /// The training behind each replicate. There is one entry for a run that was trained as one player.
    pub replicates: Vec<Experience>,
    /// The simulations for each move of the main experiment.
    pub simulations: u32,
    pub balance: BalanceCounts,
    pub games: GameCounts,
    pub habits: HabitCounts,
    pub proof: Option<Proof>,
    pub ladder: LadderCounts,
    pub strategies: Vec<StrategyCount>,
    pub exploiter: Option<ExploiterCounts>,
    pub trend: TrendCounts,
    /// The main experiment with White a few pawns short, if there are pawns to give.
    pub handicap: Option<HandicapCounts>,
    /// The main experiment after [`FREE_MOVES`] for the side that starts, if its lead is small without them.
    pub head_start: Option<CrossTable>,
    pub material: MaterialSamples,
    pub puzzles: Vec<Puzzle>,
    pub officers: Option<OfficerCounts>,
    pub ranks: Option<RankCounts>,
}

impl Measurements {
    /// The mean strength of the players of the main experiment.
    pub fn main_player(&self) -> Player {
        Player::mean_of(self.replicates.iter(), self.simulations)
    }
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

/// White's results among some nets, by which of them had White and which had Black.
#[derive(Clone, Debug)]
pub struct CrossTable {
    nets: usize,
    tallies: Vec<Tally>,
}

impl CrossTable {
    /// `tally` gives the results of the first net with White against the second.
    pub fn new(nets: usize, mut tally: impl FnMut(usize, usize) -> Tally) -> Self {
        Self {
            nets,
            tallies: (0..nets * nets).map(|cell| tally(cell / nets, cell % nets)).collect(),
        }
    }

    pub fn nets(&self) -> usize {
        self.nets
    }

    /// The results of the games whose White and Black are wanted.
    pub fn among(&self, is_wanted: impl Fn(usize, usize) -> bool) -> Tally {
        let cells = self.tallies.iter().enumerate();
        cells
            .filter(|(cell, _)| is_wanted(cell / self.nets, cell % self.nets))
            .map(|(_, &tally)| tally)
            .sum()
    }

    pub fn all(&self) -> Tally {
        self.among(|_, _| true)
    }
}

/// The strength of a kind of player. Random play has no training and no simulations.
#[derive(Clone, Copy, Debug, Default)]
pub struct Player {
    /// The training of one net, or the mean of the replicates' nets.
    pub games: u64,
    pub core_seconds: f64,
    pub simulations: u32,
    /// Whether a share of its moves are made at random.
    pub is_diluted: bool,
}

impl Player {
    /// The mean strength of nets with these trainings, of which there is at least one.
    pub fn mean_of<'a>(
        trainings: impl ExactSizeIterator<Item = &'a Experience> + Clone,
        simulations: u32,
    ) -> Self {
        let count = trainings.len();
        Self {
            games: trainings.clone().map(|training| training.games).sum::<u64>() / count as u64,
            core_seconds: trainings.map(|training| training.core_seconds).sum::<f64>()
                / count as f64,
            simulations,
            is_diluted: false,
        }
    }
}

/// The main experiment. Replicates play each other and themselves. In a run that has none, its last
/// few nets each play themselves, and the newest is the first in the table.
pub struct BalanceCounts {
    pub usual: CrossTable,
    /// How many of the usual games differ in their moves.
    pub distinct: u64,
    /// The games in which the other side moved first, where that is a different game.
    pub swapped: Option<CrossTable>,
}

/// The main experiment at other strengths. Each is absent if there was no time or no such player.
#[derive(Default)]
pub struct TrendCounts {
    pub random: Option<CrossTable>,
    /// The nets as they were after a part of their training, at the main experiment's search.
    pub younger: Option<(Player, CrossTable)>,
    /// The newest nets with a deeper search.
    pub deeper: Option<(Player, CrossTable)>,
}

/// The main experiment with some of White's most numerous pieces taken away.
pub struct HandicapCounts {
    pub pawns: u32,
    pub table: CrossTable,
}

/// The lengths and endings of the main experiment's games from the usual start.
pub struct GameCounts {
    /// Each game's length.
    pub plies: Vec<u32>,
    /// How often the lead changed hands in each game.
    pub lead_changes: Vec<u32>,
    /// Each way in which games ended, with a table in which those games are the wins.
    pub endings: Vec<(Outcome, CrossTable)>,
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
    pub tally: Tally,
    pub replies: Vec<OpeningCount>,
}

/// A game of best play, and the method that proved it so.
pub struct Proof {
    pub method: &'static str,
    pub game: Sample,
}

/// The matches that measure depth.
pub struct LadderCounts {
    /// Random play, an untrained net, a young net less and less diluted, the nets by age, and then the
    /// newest searching deeper.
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
    /// The first player's results, for each replicate that it was drawn from.
    pub by_replicate: Vec<Tally>,
}

/// One side's results with a tactic, against the strongest player.
pub struct StrategyCount {
    pub tactic: Tactic,
    pub side: Color,
    pub tally: Tally,
    /// The tactic's game with the best result, and among those the shortest.
    pub best_game: Sample,
}

/// An exploiter's results against the strongest player, with both sides.
pub struct ExploiterCounts {
    pub training: Experience,
    pub tally: Tally,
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
    /// How many pieces of each column each side starts with.
    pub armies: BySide<Vec<f64>>,
    pub games: Vec<SampledGame>,
}

/// Some positions of one game, and White's points from it.
pub struct SampledGame {
    pub samples: Vec<Vec<f64>>,
    pub result: f64,
    /// The replicate that played it, or that had White.
    pub replicate: usize,
}

/// What the officers and the generals did.
pub struct OfficerCounts {
    pub names: Vec<String>,
    /// The team against itself with a general who reads no mail, each game with its replicate.
    pub against_unread: Vec<(usize, PairedGame)>,
    /// The largest command's share of the material at the start.
    pub largest_command_at_start: f64,
    pub games: Vec<OfficerShares>,
}

/// The figures of one game with officers, both sides together. The field of the same name in
/// `ChainOfCommand` explains each.
#[derive(Default)]
pub struct OfficerShares {
    pub replicate: usize,
    pub own_pieces_misplaced: f64,
    pub enemy_pieces_misplaced: f64,
    /// The number of reports that were delivered, and how many of them were each kind of claim.
    pub reports: f64,
    pub claims: f64,
    pub false_claims: f64,
    pub invented_claims: f64,
    pub largest_command: f64,
    /// Each officer's share of the moves.
    pub moves: Vec<f64>,
}

/// The set-ups and the blasts of a game with hidden ranks.
pub struct RankCounts {
    /// How often each piece was placed on each square in the main experiment, by its FEN letter.
    pub placements: BTreeMap<String, BTreeMap<String, u64>>,
    pub blasts: Option<BlastCounts>,
}

/// What the pieces that explode did.
pub struct BlastCounts {
    pub name: String,
    /// The main experiment, in a table whose wins are the games that a blast ended.
    pub decided: CrossTable,
    /// White's results when it has no such piece.
    pub without: Option<CrossTable>,
}

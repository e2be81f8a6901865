//! The numbers that decide how selective the search is.

use serde::{Deserialize, Serialize};

/// The parameters of alpha-beta. Margins are in centipawns and reductions in plies. A move's gap is
/// how many times the likeliest move's probability must be halved to reach its own.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct AlphaBetaParams {
    /// The logits that a full history of cut-offs adds to a move's.
    pub history_weight: f32,
    /// The share of an evaluation's error, for each ply searched, that goes into each table of corrections.
    pub correction_rate: f32,
    /// The late move reduction that every move but the first gets.
    pub reduction: f32,
    /// The factor on log2(depth) x log2(the move's place in the order).
    pub reduction_by_place: f32,
    pub reduction_by_gap: f32,
    /// The further reduction at a node that is expected to fail high.
    pub reduction_at_cut_nodes: f32,
    /// The reduction that a node on the principal variation is spared.
    pub principal_relief: f32,
    /// The reduction that a move with a full history of cut-offs is spared.
    pub history_relief: f32,
    /// The reduction that is spared for each 100 centipawns by which the evaluation had to be corrected.
    pub correction_relief: f32,
    /// A move is pruned if its gap is above this plus `pruning_gap_per_ply` for each ply of depth.
    pub pruning_gap: f32,
    pub pruning_gap_per_ply: f32,
    /// How much that threshold falls for each 100 centipawns by which the evaluation is under alpha.
    pub pruning_by_deficit: f32,
    /// How much higher that threshold is on the principal variation.
    pub principal_pruning_gap: f32,
    /// Reverse futility: a node is cut if its evaluation beats beta by this much for each ply.
    pub futility_margin: f32,
    /// A null move is tried if the evaluation beats beta by this much.
    pub null_margin: f32,
    /// The table's move is extended if no other comes within this much of it, for each ply.
    pub singular_margin: f32,
    /// Quiescence follows the captures and promotions whose gap is at most this.
    pub quiescence_gap: f32,
}

impl AlphaBetaParams {
    /// Tuned by games, as `docs/search.md` describes.
    pub const TUNED: Self = Self {
        history_weight: 4.5,
        correction_rate: 0.012,
        reduction: 0.44,
        reduction_by_place: 0.29,
        reduction_by_gap: 0.2,
        reduction_at_cut_nodes: 0.24,
        principal_relief: 0.16,
        history_relief: 1.0,
        correction_relief: 0.6,
        pruning_gap: 1.29,
        pruning_gap_per_ply: 1.2,
        pruning_by_deficit: 1.1,
        principal_pruning_gap: 2.0,
        futility_margin: 80.0,
        null_margin: 38.0,
        singular_margin: 4.0,
        quiescence_gap: 1.5,
    };
}

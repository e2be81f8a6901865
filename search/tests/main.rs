//! The tests are one program, since each program compiles the generic code anew.

mod alphabeta;
mod fog_beliefs;
mod fog_solved;
mod mcts;

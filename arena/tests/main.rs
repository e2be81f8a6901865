//! The tests are one program, since each program compiles the generic code anew.

mod common;
mod fog_leaks;
mod players;
mod rank_leaks;
mod scripts;

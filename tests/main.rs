//! The tests are one program, since each program compiles the generic code anew.

mod analysis;
mod as_typed;
mod atlas;
mod balance;
mod check;
mod common;
mod fog;
mod jobs;
mod matches;
mod officers;
mod playing;
mod ranks;
mod rate;
mod replicates;
mod rules_commands;
mod runs;
mod shipped;
mod verdicts;

//! The tests are one program, since each program compiles the generic code anew.

mod atlas;
mod check;
mod command;
mod common;
mod fog;
mod matches;
mod playing;
mod rate;
mod rules_commands;
mod runs;
mod shipped;
mod verdicts;

//! The tests are one program, since each program compiles the generic code anew.

mod carrying;
mod evaluators;
mod inputs;
mod row_names;

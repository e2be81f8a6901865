//! The tests are one program, since each program compiles the generic code anew.

mod games;
mod pins;

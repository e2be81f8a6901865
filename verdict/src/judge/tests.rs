//! Tests of the judge on made-up counts. No game is played.

mod flags;
mod gap;
mod headlines;
mod made_up;
mod properties;

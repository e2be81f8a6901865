//! The sparse net's features. An [`Encoder`] turns positions, views and moves into row numbers, and
//! its [`Layout`] gives each row a name that says what it means.

mod encoder;
mod fog;
mod labels;
mod layout;
mod meanings;
mod moves;
mod officers;
mod pawns;
mod pieces;
mod ranks;
mod state;
mod threats;
mod twins;
mod walls;

pub use encoder::{Encoder, FeatureSet};
pub use fog::Recollection;
pub use layout::{Layout, RowTable};
pub use officers::Question;
pub use ranks::{Choices, RanksEncoder};
pub use threats::Threats;

pub use crate::kernels::MoveRows;
pub use meanings::{Inheritance, Meanings};

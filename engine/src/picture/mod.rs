//! What people are shown of a game, as plain data. The terminal and the page both draw these, and
//! need know no rules.

mod figures;
mod frame;
pub(crate) mod officers;
mod scene;

pub use figures::{Figure, SPRITE, figures};
pub(crate) use frame::indices;
pub use frame::{Frame, Ghost, LegalMove, MoveChoice, Unknown};
pub use officers::Paperwork;
pub use scene::{Annotation, Bulletin, Input, Moment, Report, Scene, Story};

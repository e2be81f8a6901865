//! A run on disk: its directory, its file formats and their migrations. `docs/runs.md` has the layout.

mod audit;
mod call;
mod error;
mod file;
mod file_kind;
mod inbox;
mod levels;
mod migration;
pub mod record;
mod replicates;
mod roster;
mod run;
pub mod settings;
mod shelf;
mod source;
mod warm_start;

pub use call::Call;
pub use error::RunError;
pub use file::write_atomically;
pub use inbox::{Arrival, Inbox};
pub use migration::FORMAT;
pub use replicates::MAX_REPLICATES;
pub use roster::Roster;
pub use run::{Experience, NetFile, Run, RunLock, folder_name, safe_name};
pub use shelf::Shelf;
pub use source::Embedded;
pub use warm_start::Origin;

//! All that the workbench's page can ask for, apart from opening and saving files.
//!
//! It needs no disk and no server: whoever hosts the page supplies the [`Storage`], and sends each [`Reply`] back.

mod brew;
mod building;
mod cast;
mod completion;
mod drafts;
pub mod edit;
mod form;
mod game;
mod granting;
mod job;
mod live;
mod manual;
mod markup;
mod problem;
mod renaming;
mod set_up;
mod stops;
mod trying;

pub use drafts::Storage;
pub use job::{Reply, reply};
pub use manual::Manual;
pub use problem::refusal;

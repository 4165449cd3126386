//! All that the workbench's page can ask for: a [`call`], which is quick, or a job, which may have to be stopped.
//!
//! It needs no disk and no server: whoever hosts the page supplies the [`Storage`], and sends each [`Reply`] back.

mod brew;
mod building;
mod call;
mod cast;
mod completion;
mod drafts;
mod edit;
mod form;
mod game;
mod granting;
mod house_rule;
mod job;
mod live;
mod manual;
mod markup;
mod offers;
mod problem;
mod renaming;
mod set_up;
mod spreadsheet;
mod stops;
mod storage;
mod trying;

pub use call::call;
pub use job::{Reply, reply};
pub use manual::Manual;
pub use problem::refusal;
pub use storage::{Storage, forbidden};
